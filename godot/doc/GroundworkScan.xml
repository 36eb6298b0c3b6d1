<?xml version="1.0" encoding="UTF-8" ?>
<class name="GroundworkScan" inherits="Node3D">
	<brief_description>
		A room that is fused from depth frames or a point cloud, with colours and colliders.
	</brief_description>
	<description>
		Builds itself on a thread when it first enters the tree and whenever its recipe changes, in the editor and in the game. The old scan stands until the new one is whole. Only the properties are saved with the scene; [b]Groundwork &gt; Bake to Plain Nodes[/b] above the 3D view turns it into nodes that you can edit. A [SceneGround] in the same world answers on its floor. Use it from the main thread.
		[codeblock]
		scan.scan_file = "res://hall/transforms.json"
		await scan.built
		player.global_transform = scan.spawn_transform()
		[/codeblock]
	</description>
	<methods>
		<method name="bake" qualifiers="const">
			<return type="Node3D" />
			<description>
				Returns the scan that stands as a new tree of plain nodes that needs no addon, ready for [method PackedScene.pack]. It is yours to add or free. Without a scan, logs an error and returns [code]null[/code].
			</description>
		</method>
		<method name="build">
			<return type="bool" />
			<description>
				Builds now, blocks until done and returns whether it worked. It emits [signal built] or [signal failed] before it returns, and works outside the tree.
			</description>
		</method>
		<method name="build_in_background">
			<return type="void" />
			<description>
				Builds again, as a change of property does. Call it when a file that the recipe names has changed; the editor sees that by itself. A build advances only while the node can process.
			</description>
		</method>
		<method name="generated" qualifiers="const">
			<return type="Node3D" />
			<description>
				Returns the internal child that holds [code]Meshes[/code], [code]Colliders[/code] and [code]Markers[/code], or [code]null[/code] before the first build. The next build frees it.
			</description>
		</method>
		<method name="height_at" qualifiers="const">
			<return type="Variant" />
			<param index="0" name="x" type="float" />
			<param index="1" name="z" type="float" />
			<description>
				Returns [code]null[/code], since a scan has no terrain. Ask a [SceneGround] for the height of its floor.
			</description>
		</method>
		<method name="is_building" qualifiers="const">
			<return type="bool" />
			<description>
				Returns whether [signal built] or [signal failed] is still to come.
			</description>
		</method>
		<method name="last_error" qualifiers="const">
			<return type="String" />
			<description>
				Returns why the last build failed, or an empty string if it did not.
			</description>
		</method>
		<method name="problems" qualifiers="const">
			<return type="Dictionary[]" />
			<description>
				Returns what is wrong with the scan, such as a hole in its floor. Each problem has a stable [code]code[/code], a [code]message[/code], its [code]place[/code] (x and z in the node's own space, or null) and [code]is_warning[/code]. The editor shows them as warnings.
			</description>
		</method>
		<method name="progress" qualifiers="const">
			<return type="float" />
			<description>
				Returns how far the newest build has come, from 0 to 1.
			</description>
		</method>
		<method name="spawn_transform" qualifiers="const">
			<return type="Transform3D" />
			<description>
				Returns the global transform of the spawn: on the most open part of the floor, with -Z along the longest view. Before the first build it is the node's own.
			</description>
		</method>
		<method name="to_glb" qualifiers="const">
			<return type="PackedByteArray" />
			<description>
				Returns the scan that stands as a binary glTF file. Without a scan, logs an error and returns no bytes.
			</description>
		</method>
		<method name="write_bundle" qualifiers="const">
			<return type="Dictionary" />
			<param index="0" name="path" type="String" />
			<param index="1" name="manifest" type="Variant" default="null" />
			<param index="2" name="budgets" type="Variant" default="null" />
			<description>
				Writes the scan that stands as a bundle for [SceneBundle]: a zip if [param path] ends in [code].zip[/code], and otherwise a folder. It blocks, and returns a report like that of [method SceneBundle.validate]. A bundle that would fail strict validation is not written, and only one that Groundwork wrote is replaced, with the additions to its manifest kept. The scan is moved along x and z if its spawn is 24 m or more from the origin, and the manifest's [code]modelOffset[/code] says how far.
				The entries of the dictionary [param manifest] replace those of [code]scene.json[/code], such as [code]sceneId[/code], [code]label[/code] and [code]attributions[/code]. Give any places in the node's own space. [param budgets] is like [member SceneBundle.budgets].
			</description>
		</method>
	</methods>
	<members>
		<member name="collision_layer" type="int" setter="set_collision_layer" getter="get_collision_layer" default="1">
			The physics layers of the colliders.
		</member>
		<member name="format_version" type="int" setter="set_format_version" getter="get_format_version" default="0">
			Saved with the scene, so that a later Groundwork can convert the other properties. It is set when the node is loaded or enters the tree; leave it alone.
		</member>
		<member name="kit" type="GroundworkKit" setter="set_kit" getter="get_kit">
			It has no effect on a scan.
		</member>
		<member name="materials" type="Dictionary" setter="set_materials" getter="get_materials" default="{}">
			A [Material] under the key [code]"scan"[/code] takes the place of the plain one. The scan's colours are vertex colours.
		</member>
		<member name="max_triangles" type="int" setter="set_max_triangles" getter="get_max_triangles" default="0">
			The budget of triangles. With 0, it is 150 for each square metre of surface.
		</member>
		<member name="pavement_material" type="Material" setter="set_pavement_material" getter="get_pavement_material">
			It has no effect on a scan.
		</member>
		<member name="recipe_file" type="String" setter="set_recipe_file" getter="get_recipe_file" default="&quot;&quot;">
			A JSON recipe, which takes the place of [member scan_file], [member up] and [member max_triangles]. Relative paths in it start at its folder.
		</member>
		<member name="recipe_json" type="String" setter="set_recipe_json" getter="get_recipe_json" default="&quot;&quot;">
			A recipe as text, which takes the place of [member recipe_file]. Relative paths in it start at [code]res://[/code].
		</member>
		<member name="road_material" type="Material" setter="set_road_material" getter="get_road_material">
			It has no effect on a scan.
		</member>
		<member name="scan_file" type="String" setter="set_scan_file" getter="get_scan_file" default="&quot;&quot;">
			A [code]transforms.json[/code] of depth frames as Nerfstudio writes it, or a [code].ply[/code] point cloud.
		</member>
		<member name="terrain_material" type="Material" setter="set_terrain_material" getter="get_terrain_material">
			It has no effect on a scan.
		</member>
		<member name="up" type="int" setter="set_up" getter="get_up" default="0">
			The input's axis that points up: 1 for Y and 2 for Z. With 0, the floor is found, levelled and put at a height of 0.
		</member>
	</members>
	<signals>
		<signal name="built">
			<description>
				Emitted when a new scan stands. Rays find its colliders from the next physics frame. A build that a newer one replaces emits nothing, and setting a property to the value that it has starts none.
			</description>
		</signal>
		<signal name="failed">
			<param index="0" name="message" type="String" />
			<description>
				Emitted when a recipe cannot be built. The last scan stays. If nothing is connected, a game logs the message as an error.
			</description>
		</signal>
	</signals>
</class>
