<?xml version="1.0" encoding="UTF-8" ?>
<class name="GroundworkSite" inherits="Node3D">
	<brief_description>
		A greybox site: terrain, and the props that stand on it, with colliders.
	</brief_description>
	<description>
		Builds itself on a thread when it first enters the tree and whenever its recipe changes, in the editor and in the game. The old site stands until the new one is whole. Only the properties are saved with the scene; [b]Groundwork &gt; Bake to Plain Nodes[/b] above the 3D view turns it into nodes that you can edit. A [SceneGround] in the same world learns its terrain. Use it from the main thread.
		[codeblock]
		site.template = "walled_town"
		site.seed = 7
		await site.built
		player.global_transform = site.spawn_transform()
		[/codeblock]
	</description>
	<methods>
		<method name="bake" qualifiers="const">
			<return type="Node3D" />
			<description>
				Returns the site that stands as a new tree of plain nodes that needs no addon, ready for [method PackedScene.pack]. It is yours to add or free. Without a site, logs an error and returns [code]null[/code].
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
				Returns the global height of the terrain at a global point, without props and without a ray. It is [code]null[/code] off the terrain, before the first build, and if the node is tilted.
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
				Returns what the scene check found. Each problem has a stable [code]code[/code], a [code]message[/code], the ids of its [code]props[/code], its [code]place[/code] (x and z in the node's own space, or null) and [code]is_warning[/code]. The editor shows them as warnings.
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
				Returns the global transform of the spawn: on the ground, with -Z towards the landmark. Before the first build it is the node's own.
			</description>
		</method>
		<method name="to_glb" qualifiers="const">
			<return type="PackedByteArray" />
			<description>
				Returns the site that stands as a binary glTF file. Without a site, logs an error and returns no bytes.
			</description>
		</method>
		<method name="write_bundle" qualifiers="const">
			<return type="Dictionary" />
			<param index="0" name="path" type="String" />
			<param index="1" name="manifest" type="Variant" default="null" />
			<param index="2" name="budgets" type="Variant" default="null" />
			<description>
				Writes the site that stands as a bundle for [SceneBundle]: a zip if [param path] ends in [code].zip[/code], and otherwise a folder. It blocks, and returns a report like that of [method SceneBundle.validate]. A bundle that would fail strict validation is not written, and only one that Groundwork wrote is replaced, with the additions to its manifest kept. The site is moved along x and z if its spawn is 24 m or more from the origin, and the manifest's [code]modelOffset[/code] says how far.
				The entries of the dictionary [param manifest] replace those of [code]scene.json[/code], such as [code]sceneId[/code], [code]label[/code] and [code]attributions[/code]. Give any places in the node's own space. [param budgets] is like [member SceneBundle.budgets].
			</description>
		</method>
	</methods>
	<members>
		<member name="collision_layer" type="int" setter="set_collision_layer" getter="get_collision_layer" default="1">
			The physics layers of the colliders.
		</member>
		<member name="foreground" type="String" setter="set_foreground" getter="get_foreground" default="&quot;own&quot;">
			What stands on the ground: the name of any template, or [code]own[/code] for that of [member template].
		</member>
		<member name="format_version" type="int" setter="set_format_version" getter="get_format_version" default="0">
			Saved with the scene, so that a later Groundwork can convert the other properties. It is set when the node is loaded or enters the tree; leave it alone.
		</member>
		<member name="kit" type="GroundworkKit" setter="set_kit" getter="get_kit">
			Your own models, in place of the greybox. They are added to any that a recipe's kit lists.
		</member>
		<member name="materials" type="Dictionary" setter="set_materials" getter="get_materials" default="{}">
			A [Material] for any other surface, by its name, such as [code]"roof"[/code], [code]"water"[/code] or [code]"marking"[/code]. It wins over the three slots. An unknown name fails the build, with a message that lists the known ones.
		</member>
		<member name="pavement_material" type="Material" setter="set_pavement_material" getter="get_pavement_material">
			Takes the place of the materials [code]pavement[/code] and [code]paving[/code]. UVs are in metres.
		</member>
		<member name="recipe_file" type="String" setter="set_recipe_file" getter="get_recipe_file" default="&quot;&quot;">
			A JSON recipe, which takes the place of [member template], [member foreground], [member size] and [member seed]. Relative paths in it start at its folder.
		</member>
		<member name="recipe_json" type="String" setter="set_recipe_json" getter="get_recipe_json" default="&quot;&quot;">
			A recipe as text, which takes the place of [member recipe_file]. Relative paths in it start at [code]res://[/code].
		</member>
		<member name="road_material" type="Material" setter="set_road_material" getter="get_road_material">
			Takes the place of the materials of carriageways and tracks. UVs are in metres. Road markings are meshes of their own, and stay.
		</member>
		<member name="seed" type="int" setter="set_seed" getter="get_seed" default="0">
			Picks one site of many: 0 or more. The same properties always give the same site.
		</member>
		<member name="size" type="float" setter="set_size" getter="get_size" default="150.0">
			The width of the site in metres: 60 to 2,000.
		</member>
		<member name="template" type="String" setter="set_template" getter="get_template" default="&quot;plains&quot;">
			The landform: [code]plains[/code], [code]hills[/code], [code]basin[/code], [code]canyon[/code], [code]walled_town[/code] or [code]city[/code].
		</member>
		<member name="terrain_material" type="Material" setter="set_terrain_material" getter="get_terrain_material">
			Takes the place of the material [code]terrain[/code]. UVs are in metres, and [code]CUSTOM0[/code] holds how much of each vertex is grass, rock, sand and earth.
		</member>
	</members>
	<signals>
		<signal name="built">
			<description>
				Emitted when a new site stands. Rays find its colliders from the next physics frame. A build that a newer one replaces emits nothing, and setting a property to the value that it has starts none.
			</description>
		</signal>
		<signal name="failed">
			<param index="0" name="message" type="String" />
			<description>
				Emitted when a recipe cannot be built. The last site stays. If nothing is connected, a game logs the message as an error.
			</description>
		</signal>
	</signals>
</class>
