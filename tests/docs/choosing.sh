mkdir library
# example: bundle find

# example: groundwork site
test -s canyon/site.glb

cp -r files/frames capture
# example: groundwork scan
test -s room/scene.glb
