cp -r files/frames capture
cp files/room.ply .
# example: groundwork scan
test -s room/scene.glb
groundwork bundle validate room.zip --strict
