<?xml version="1.0" encoding="UTF-8" ?>
<class name="GroundworkCity" inherits="Node3D">
	<brief_description>
		Roads, lots and buildings that follow the land, with colliders.
	</brief_description>
	<description>
		Builds itself on a thread when it first enters the tree and whenever its recipe changes, in the editor and in the game. The old city stands until the new one is whole. Only the properties are saved with the scene; [b]Groundwork &gt; Bake to Plain Nodes[/b] above the 3D view turns it into nodes that you can edit. A [SceneGround] in the same world learns its terrain and roads. Use it from the main thread.
		Each [Path3D] child is a road, which changes only the streets and lots near it. Its metadata may give a [code]road_class[/code] (String) and a [code]road_width[/code] (metres), and set [code]road_is_minor[/code] and [code]road_is_one_way[/code]. Its heights are ignored unless [code]road_has_heights[/code] is set. With [code]road_is_routed[/code], its points are waypoints between which a road is found.
		[codeblock]
		await city.built
		car.global_transform = city.spawn_transform()
		var way := city.route(car.global_position, city.lots()[0].entrance)
		[/codeblock]
	</description>
	<methods>
		<method name="bake" qualifiers="const">
			<return type="Node3D" />
			<description>
				Returns the city that stands as a new tree of plain nodes that needs no addon, ready for [method PackedScene.pack]. It has any navigation regions, and [method GroundworkPlan.of_baked] answers questions about it. It is yours to add or free. Without a city, logs an error and returns [code]null[/code].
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
				Builds again, as a change of property does. Call it when a file or a path's curve has changed; the editor sees those by itself.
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
				Returns the global height of the carved terrain, which lies a little under the roads. It is [code]null[/code] off the terrain, before the first build, and if the node is tilted.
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
		<method name="lock">
			<return type="bool" />
			<description>
				Keeps the streets and lots that stand, whatever later happens to the seed, the land or the release of Groundwork. Paths, [member edits] and [member zones] still apply on top. While the city is building or has failed, logs an error and returns [code]false[/code].
			</description>
		</method>
		<method name="lot_at" qualifiers="const">
			<return type="Dictionary" />
			<param index="0" name="point" type="Vector3" />
			<description>
				Returns the lot whose building covers a global point, as [method lots] describes it, or an empty Dictionary.
			</description>
		</method>
		<method name="lots" qualifiers="const">
			<return type="Dictionary[]" />
			<description>
				Returns every lot, as [method GroundworkPlan.lots] describes it.
			</description>
		</method>
		<method name="nearest_road_point" qualifiers="const">
			<return type="Variant" />
			<param index="0" name="point" type="Vector3" />
			<description>
				Returns the global point on a road's middle line that is nearest seen from above, or [code]null[/code] if there is no road.
			</description>
		</method>
		<method name="plan" qualifiers="const">
			<return type="GroundworkPlan" />
			<description>
				Returns the streets and lots that stand now. It is empty before the first build.
			</description>
		</method>
		<method name="problems" qualifiers="const">
			<return type="Dictionary[]" />
			<description>
				Returns what the city's check found. Each problem has the keys of [method GroundworkSite.problems]. The editor shows them as warnings.
			</description>
		</method>
		<method name="progress" qualifiers="const">
			<return type="float" />
			<description>
				Returns how far the newest build has come, from 0 to 1.
			</description>
		</method>
		<method name="route" qualifiers="const">
			<return type="PackedVector3Array" />
			<param index="0" name="from" type="Vector3" />
			<param index="1" name="to" type="Vector3" />
			<description>
				Returns the way along the roads' middle lines between the road points nearest to two global points. It favours major roads, and is empty if no road joins them.
			</description>
		</method>
		<method name="spawn_transform" qualifiers="const">
			<return type="Transform3D" />
			<description>
				Returns a global transform on a road near the middle, with -Z along it. Without a road it is the node's own.
			</description>
		</method>
		<method name="street_map" qualifiers="const">
			<return type="GroundworkStreets" />
			<description>
				Returns the lanes and footways, which follow the node as it is built again or moved.
			</description>
		</method>
		<method name="to_glb" qualifiers="const">
			<return type="PackedByteArray" />
			<description>
				Returns the city that stands as a binary glTF file. Without a city, logs an error and returns no bytes.
			</description>
		</method>
		<method name="to_json" qualifiers="const">
			<return type="String" />
			<description>
				Returns the roads, blocks and lots as the text of [code]city.json[/code], in the node's own space. It is empty before the first build.
			</description>
		</method>
		<method name="unlock">
			<return type="void" />
			<description>
				Forgets the town that [method lock] kept, and builds one from the seed and the land.
			</description>
		</method>
		<method name="write_bundle" qualifiers="const">
			<return type="Dictionary" />
			<param index="0" name="path" type="String" />
			<param index="1" name="manifest" type="Variant" default="null" />
			<param index="2" name="budgets" type="Variant" default="null" />
			<description>
				Writes the city that stands as a bundle for [SceneBundle]: a zip if [param path] ends in [code].zip[/code], and otherwise a folder. It blocks, and returns a report like that of [method SceneBundle.validate]. A bundle that would fail strict validation is not written, and only one that Groundwork wrote is replaced, with the additions to its manifest kept. The city is moved along x and z if its spawn is 24 m or more from the origin, and the manifest's [code]modelOffset[/code] says how far.
				The entries of the dictionary [param manifest] replace those of [code]scene.json[/code], such as [code]sceneId[/code], [code]label[/code] and [code]attributions[/code]. Give any places in the node's own space. [param budgets] is like [member SceneBundle.budgets].
			</description>
		</method>
	</methods>
	<members>
		<member name="amplitude" type="float" setter="set_amplitude" getter="get_amplitude" default="36.0">
			How far the land's noise rises and falls, in metres. 0 is flat.
		</member>
		<member name="cell_size" type="float" setter="set_cell_size" getter="get_cell_size" default="0.0">
			The metres between the terrain's samples. 0 takes a heightmap's own, which a file that states none cannot give, and is 4 for noise.
		</member>
		<member name="collision_layer" type="int" setter="set_collision_layer" getter="get_collision_layer" default="1">
			The physics layers of the colliders.
		</member>
		<member name="drives_on_left" type="bool" setter="set_drives_on_left" getter="get_drives_on_left" default="false">
			Whether traffic keeps to the left.
		</member>
		<member name="edits" type="Dictionary[]" setter="set_edits" getter="get_edits" default="[]">
			Changes to single lots and streets, made in order after any in the recipe. The town tools above the 3D view add to it. Each names its target by [code]id[/code], or by a point [code]at[/code] in the node's own space. One whose target is gone is listed in [method problems].
			[codeblock]
			city.edits = [
				{"remove_lot": {"id": lot.id}},
				{"set_lot": {"at": [40, -12], "height": 30, "zone": "shop"}},
				{"remove_street": {"id": lane.id}},
				{"set_street": {"id": high_street.id, "class": "avenue", "width": 14}},
			]
			[/codeblock]
		</member>
		<member name="format_version" type="int" setter="set_format_version" getter="get_format_version" default="0">
			Saved with the scene, so that a later Groundwork can convert the other properties. It is set when the node is loaded or enters the tree; leave it alone.
		</member>
		<member name="has_buildings" type="bool" setter="set_has_buildings" getter="get_has_buildings" default="true">
			If [code]false[/code], the lots are levelled and left empty, for your own script to fill.
		</member>
		<member name="has_water" type="bool" setter="set_has_water" getter="get_has_water" default="false">
			Whether there is water up to [member water_level].
		</member>
		<member name="height_range" type="Vector2" setter="set_height_range" getter="get_height_range" default="Vector2(0, 0)">
			The heights of a heightmap's black and white, for formats that do not hold metres. In a file of floats they are the heights of 0 and 1. (0, 0) gives none.
		</member>
		<member name="heightmap_file" type="String" setter="set_heightmap_file" getter="get_heightmap_file" default="&quot;&quot;">
			A heightmap, which takes the place of the noise. Its first sample lies at (0, 0), and it runs towards +X and +Z, with north at the least z. For a window or any other option of reading, name the file in a recipe instead.
		</member>
		<member name="kit" type="GroundworkKit" setter="set_kit" getter="get_kit">
			Your own models, in place of the greybox. They are added to any that a recipe's kit lists.
		</member>
		<member name="locked_town" type="PackedByteArray" setter="set_locked_town" getter="get_locked_town" default="PackedByteArray()">
			The town that [method lock] has kept, which is saved with the scene. It is empty unless the town is locked.
		</member>
		<member name="major_spacing" type="float" setter="set_major_spacing" getter="get_major_spacing" default="90.0">
			The metres between major roads: 10 to 2,000.
		</member>
		<member name="major_width" type="float" setter="set_major_width" getter="get_major_width" default="7.0">
			The width of a major road from kerb to kerb: 1 to 40 m.
		</member>
		<member name="materials" type="Dictionary" setter="set_materials" getter="get_materials" default="{}">
			A [Material] for any other surface, by its name, such as [code]"roof"[/code], [code]"water"[/code] or [code]"marking"[/code]. It wins over the three slots. An unknown name fails the build, with a message that lists the known ones.
		</member>
		<member name="max_building_height" type="float" setter="set_max_building_height" getter="get_max_building_height" default="45.0">
			The height of the tallest buildings: 3 to 500 m.
		</member>
		<member name="max_grade" type="float" setter="set_max_grade" getter="get_max_grade" default="0.15">
			A road's steepest rise over run: 0.01 to 1.
		</member>
		<member name="minor_spacing" type="float" setter="set_minor_spacing" getter="get_minor_spacing" default="48.0">
			The metres between minor roads: 10 to 2,000.
		</member>
		<member name="minor_width" type="float" setter="set_minor_width" getter="get_minor_width" default="6.0">
			The width of a minor road from kerb to kerb: 1 to 40 m.
		</member>
		<member name="navigation" type="bool" setter="set_navigation" getter="get_navigation" default="false">
			Whether to bake [NavigationRegion3D] nodes over pavements, crossings and the paths to doors, so that a [NavigationAgent3D] keeps to them. They are baked off the main thread, in the game but not in the editor's preview.
		</member>
		<member name="pavement_material" type="Material" setter="set_pavement_material" getter="get_pavement_material">
			Takes the place of the materials [code]pavement[/code] and [code]paving[/code]. UVs are in metres.
		</member>
		<member name="recipe_file" type="String" setter="set_recipe_file" getter="get_recipe_file" default="&quot;&quot;">
			A JSON recipe, which has every setting and takes the place of the properties that shape the land and the streets. Relative paths in it start at its folder.
		</member>
		<member name="recipe_json" type="String" setter="set_recipe_json" getter="get_recipe_json" default="&quot;&quot;">
			A recipe as text, which takes the place of [member recipe_file]. Relative paths in it start at [code]res://[/code].
		</member>
		<member name="road_material" type="Material" setter="set_road_material" getter="get_road_material">
			Takes the place of the materials of carriageways and tracks. UVs are in metres. Road markings are meshes of their own, and stay.
		</member>
		<member name="seed" type="int" setter="set_seed" getter="get_seed" default="0">
			Picks one variation of the land and the streets: 0 or more.
		</member>
		<member name="size" type="Vector2" setter="set_size" getter="get_size" default="Vector2(1024, 1024)">
			The metres of noise along X and Z, centred on the node. A heightmap has its own size.
		</member>
		<member name="terrain_material" type="Material" setter="set_terrain_material" getter="get_terrain_material">
			Takes the place of the material [code]terrain[/code]. UVs are in metres, and [code]CUSTOM0[/code] holds how much of each vertex is grass, rock, sand and earth.
		</member>
		<member name="water_level" type="float" setter="set_water_level" getter="get_water_level" default="0.0">
			Lower ground is under water, if [member has_water]. Roads go round it or bridge it.
		</member>
		<member name="wavelength" type="float" setter="set_wavelength" getter="get_wavelength" default="650.0">
			The size of the noise's largest features in metres.
		</member>
		<member name="zones" type="Dictionary[]" setter="set_zones" getter="get_zones" default="[]">
			Painted zones, of which a later one covers an earlier. Each has a [code]zone[/code], such as [code]"park"[/code], and [code]points[/code] as [code][lb]x, z[rb][/code] arrays in the node's own space. With a [code]radius[/code] it is a disc round each point, and otherwise their polygon.
		</member>
	</members>
	<signals>
		<signal name="built">
			<description>
				Emitted when a new city stands. Rays find its colliders from the next physics frame. A build that a newer one replaces emits nothing.
			</description>
		</signal>
		<signal name="failed">
			<param index="0" name="message" type="String" />
			<description>
				Emitted when a recipe cannot be built. The last city stays. If nothing is connected, a game logs the message as an error.
			</description>
		</signal>
	</signals>
</class>
