## A car of boxes, 4 m by 1.7 m, whose front is -Z.

## White parts take each instance's own paint.
const PAINT := preload("paint.gdshader")
const DARK := Color("1c1c20")
const GLASS := Color("27323f")


static func multimesh() -> MultiMesh:
	var parts := SurfaceTool.new()
	parts.begin(Mesh.PRIMITIVE_TRIANGLES)
	add_box(parts, Vector3(1.66, 0.55, 3.96), Vector3(0, 0.55, 0), Color.WHITE)
	add_box(parts, Vector3(1.48, 0.45, 2.0), Vector3(0, 1.05, 0.3), GLASS)
	add_box(parts, Vector3(1.52, 0.07, 2.04), Vector3(0, 1.31, 0.3), Color.WHITE)
	for side: int in [-1, 1]:
		var lamp := Vector3(0.34, 0.12, 0.04)
		add_box(parts, lamp, Vector3(side * 0.56, 0.66, -1.98), Color("ffe9b0"))
		add_box(parts, lamp, Vector3(side * 0.56, 0.66, 1.98), Color("c01818"))
		add_box(parts, Vector3(1.7, 0.58, 0.58), Vector3(0, 0.29, side * 1.25), DARK)
	var material := ShaderMaterial.new()
	material.shader = PAINT
	parts.set_material(material)
	var instances := MultiMesh.new()
	instances.transform_format = MultiMesh.TRANSFORM_3D
	instances.mesh = parts.commit()
	return instances


static func add_box(parts: SurfaceTool, size: Vector3, place: Vector3, colour: Color) -> void:
	var arrays := BoxMesh.new().get_mesh_arrays()
	parts.set_color(colour)
	for index: int in arrays[Mesh.ARRAY_INDEX]:
		parts.set_normal(arrays[Mesh.ARRAY_NORMAL][index])
		parts.add_vertex(arrays[Mesh.ARRAY_VERTEX][index] * size + place)
