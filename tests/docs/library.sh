groundwork bundle site plains --size 60 --label "The old hall" --out library/hall
tr -d '\n' < library/hall/scene.json |
  sed 's|^{|{"attributions": [{"title": "Hall", "author": "Us", "source": "https://example.org", "license": "CC0-1.0"}],|' > scene.json
mv scene.json library/hall
{
	:
  # example: bundle find
} | grep "1 bundle found"
