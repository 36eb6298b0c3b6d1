# Level land at sea level, as a tile with 121 samples a side.
head -c $((2 * 121 * 121)) /dev/zero > N43E007.hgt
cat > town.json << 'END'
# example: "lat_lon"
END
groundwork city town.json --write city.json --out town
grep -q footprint town/city.json
