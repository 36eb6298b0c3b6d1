<?xml version="1.0" encoding="UTF-8" ?>
<class name="GroundworkWorld" inherits="Node3D">
	<brief_description>
		An endless world of terrain, towns and roads, streamed in tiles around some nodes.
	</brief_description>
	<description>
		Makes tiles on its own threads, and turns them into nodes and frees them again within [member frame_budget_msec]. Near tiles have colliders; far ones are coarse and have none. A [SceneGround] in the same world learns each tile's terrain and roads before its colliders exist. The editor shows the tiles around its camera, and saves none. Use it from the main thread.
		The world ignores the node's transform; see [member origin]. Changing the land, the streets, the radii or the memory starts it afresh, as does leaving the tree.
		[codeblock]
		world.focus = [world.get_path_to(player)]
		world.load_now()
		player.global_position = world.nearest_road_point(Vector3.ZERO)
		[/codeblock]
	</description>
	<methods>
		<method name="evict">
			<return type="void" />
			<param index="0" name="coordinates" type="Vector2i" />
			<description>
				Drops a tile in the next frame, or forgets that it failed. It is made again if it is still in range.
			</description>
		</method>
		<method name="height_at" qualifiers="const">
			<return type="Variant" />
			<param index="0" name="x" type="float" />
			<param index="1" name="z" type="float" />
			<description>
				Returns the height of the carved terrain, which lies a little under the roads, or [code]null[/code] where no tile is loaded. It needs no nodes and no ray.
			</description>
		</method>
		<method name="is_loading" qualifiers="const">
			<return type="bool" />
			<description>
				Returns whether any tile that was in range at the last frame has yet to stand or fail.
			</description>
		</method>
		<method name="is_solid_at" qualifiers="const">
			<return type="bool" />
			<param index="0" name="point" type="Vector3" />
			<description>
				Returns whether the ground at a point is final. That is when its tile stands with its colliders, and so does each neighbour whose roads or buildings may reach over it. Hold a body still until then.
			</description>
		</method>
		<method name="last_error" qualifiers="const">
			<return type="String" />
			<description>
				Returns why the world could not start, or an empty string.
			</description>
		</method>
		<method name="load_now">
			<return type="bool" />
			<description>
				Blocks until every tile in range stands or has failed, emitting their signals, and returns whether the world could start and has a focus. The node must be in the tree.
			</description>
		</method>
		<method name="lot_at" qualifiers="const">
			<return type="Dictionary" />
			<param index="0" name="point" type="Vector3" />
			<description>
				Returns the lot whose building covers a point, or an empty Dictionary. It has the keys of [method GroundworkCity.lots], and the [code]tile[/code] in which its [code]index[/code] counts.
			</description>
		</method>
		<method name="nearest_road_point" qualifiers="const">
			<return type="Variant" />
			<param index="0" name="point" type="Vector3" />
			<description>
				Returns the nearest point on the middle line of a loaded road, or [code]null[/code] if there is none.
			</description>
		</method>
		<method name="problems" qualifiers="const">
			<return type="Dictionary[]" />
			<description>
				Returns what is wrong with the world, as in [method GroundworkSite.problems]: gaps in its heightmap, and no road in the first view that loaded. The editor shows them as warnings, and a game logs them.
			</description>
		</method>
		<method name="restart">
			<return type="void" />
			<description>
				Lets every tile go and starts afresh. Call it when a file has changed, or what [member height_source] returns.
			</description>
		</method>
		<method name="route" qualifiers="const">
			<return type="PackedVector3Array" />
			<param index="0" name="from" type="Vector3" />
			<param index="1" name="to" type="Vector3" />
			<description>
				Returns the way along loaded roads between the road points nearest to two places. It is empty if no loaded road joins them. Ask [method route_reaches] whether it stops short. The first route after tiles change takes time in proportion to the loaded roads.
			</description>
		</method>
		<method name="route_reaches" qualifiers="const">
			<return type="bool" />
			<param index="0" name="point" type="Vector3" />
			<description>
				Returns whether a [method route] to or from a point gets as near to it as the world's roads do. If not, the route stops where the loaded tiles end, so ask for it again on the way.
			</description>
		</method>
		<method name="standing_tiles" qualifiers="const">
			<return type="Vector2i[]" />
			<description>
				Returns the coordinates of the tiles whose nodes are whole.
			</description>
		</method>
		<method name="stats" qualifiers="const">
			<return type="Dictionary" />
			<description>
				Returns how many tiles are [code]standing[/code], [code]waiting[/code] for a thread, [code]assembling[/code], [code]freeing[/code] and [code]failed[/code]; the [code]bytes[/code] that count against [member memory_megabytes]; and [code]frame_msec[/code], the main thread's time in the last frame without your signal handlers.
			</description>
		</method>
		<method name="street_map" qualifiers="const">
			<return type="GroundworkStreets" />
			<description>
				Returns the lanes and footways of the loaded tiles, joined across their borders. It follows the world as tiles come and go and as the origin shifts.
			</description>
		</method>
		<method name="tile_at" qualifiers="const">
			<return type="Variant" />
			<param index="0" name="point" type="Vector3" />
			<description>
				Returns the [Vector2i] coordinates of the loaded tile under a point, or [code]null[/code]. They do not depend on [member origin].
			</description>
		</method>
		<method name="tile_node" qualifiers="const">
			<return type="Node3D" />
			<param index="0" name="coordinates" type="Vector2i" />
			<description>
				Returns the node of a tile that stands, or [code]null[/code]. It lies at the tile's corner of least x and z. Add children to it if you like, but do not free it: the tile is then gone until it is evicted. Each of its bodies has the metadata [code]shape_names[/code], which names its shapes by index.
			</description>
		</method>
		<method name="tile_plan" qualifiers="const">
			<return type="GroundworkPlan" />
			<param index="0" name="coordinates" type="Vector2i" />
			<description>
				Returns a tile's streets and lots, or [code]null[/code] if it is not loaded. Ask again after the origin has shifted.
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
		<member name="far_radius" type="float" setter="set_far_radius" getter="get_far_radius" default="900.0">
			Tiles within this many metres of a focus are loaded. At most 32 tiles.
		</member>
		<member name="focus" type="NodePath[]" setter="set_focus" getter="get_focus">
			Up to 64 [Node3D]s that tiles load around. With none it is the current camera, or else (0, 0).
		</member>
		<member name="format_version" type="int" setter="set_format_version" getter="get_format_version" default="0">
			Saved with the scene, so that a later Groundwork can convert the other properties. It is set when the node is loaded or enters the tree; leave it alone.
		</member>
		<member name="frame_budget_msec" type="float" setter="set_frame_budget_msec" getter="get_frame_budget_msec" default="1.0">
			The main thread's time in a frame for making nodes, freeing them and calling [member height_source]. Each of those that is waiting takes at least one step, so a frame can run over by those steps. The time that a [SceneGround] has spent in the same frame is taken off, up to half of the budget. The world sits out a frame in which that time is well over its average.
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
		<member name="height_source" type="Callable" setter="set_height_source" getter="get_height_source">
			A [code]func(x: float, z: float) -&gt; float[/code] that takes the place of the noise or heightmap. It gets the world's own coordinates, whatever [member origin] is, and must always give a point the same height. Anything but a finite number fails that tile. It is called on the main thread within [member frame_budget_msec], unless [member height_source_threaded].
		</member>
		<member name="height_source_threaded" type="bool" setter="set_height_source_threaded" getter="get_height_source_threaded" default="false">
			Calls [member height_source] on the world's threads, several at once, which loads much sooner. The function must then not touch the scene, change shared data or wait for the main thread, and its object must live until the world leaves the tree.
		</member>
		<member name="heightmap_file" type="String" setter="set_heightmap_file" getter="get_heightmap_file" default="&quot;&quot;">
			A heightmap, which takes the place of the noise. Its first sample lies at (0, 0), and it runs towards +X and +Z, with north at the least z. For a window or any other option of reading, name the file in a recipe instead.
		</member>
		<member name="horizon" type="float" setter="set_horizon" getter="get_horizon" default="4500.0">
			Coarse land is drawn out to this many metres, where there are no tiles. With 0 there is none. A camera shows it only if its [member Camera3D.far] is as great.
		</member>
		<member name="kit" type="GroundworkKit" setter="set_kit" getter="get_kit">
			Your own models, in place of the greybox. They are added to any that a recipe's kit lists.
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
		<member name="memory_megabytes" type="float" setter="set_memory_megabytes" getter="get_memory_megabytes" default="512.0">
			The furthest tiles are left out to keep the tiles' data within this. The engine's copies are not counted.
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
		<member name="near_radius" type="float" setter="set_near_radius" getter="get_near_radius" default="320.0">
			Tiles within this many metres of a focus have all their detail, and colliders.
		</member>
		<member name="origin" type="Vector2" setter="set_origin" getter="get_origin" default="Vector2(0, 0)">
			The world's x and z at the scene's origin. Change it to keep the player near zero, where single precision is fine: the tiles move at once, and [signal origin_shifted] tells you to move the rest. Every point that a method takes or gives is in the scene's coordinates.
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
		<member name="terrain_material" type="Material" setter="set_terrain_material" getter="get_terrain_material">
			Takes the place of the material [code]terrain[/code]. UVs are in metres, and [code]CUSTOM0[/code] holds how much of each vertex is grass, rock, sand and earth.
		</member>
		<member name="tile_size" type="float" setter="set_tile_size" getter="get_tile_size" default="256.0">
			The side of a tile in metres, rounded to whole cells.
		</member>
		<member name="towns" type="float" setter="set_towns" getter="get_towns" default="0.3">
			Roughly the share of the land that is built up: 0 to 1.
		</member>
		<member name="water_level" type="float" setter="set_water_level" getter="get_water_level" default="0.0">
			Lower ground is under water, if [member has_water]. Roads go round it or bridge it.
		</member>
		<member name="wavelength" type="float" setter="set_wavelength" getter="get_wavelength" default="650.0">
			The size of the noise's largest features in metres.
		</member>
	</members>
	<signals>
		<signal name="failed">
			<param index="0" name="message" type="String" />
			<description>
				Emitted when the recipe cannot be used. If nothing is connected, a game logs the message as an error.
			</description>
		</signal>
		<signal name="origin_shifted">
			<param index="0" name="offset" type="Vector3" />
			<description>
				Emitted while [member origin] is being set. Add [param offset] to the position of each of your own nodes.
			</description>
		</signal>
		<signal name="tile_failed">
			<param index="0" name="coordinates" type="Vector2i" />
			<param index="1" name="message" type="String" />
			<description>
				Emitted when a tile cannot be made. The others go on, and it is tried again once it is evicted or has been out of range. If nothing is connected, a game logs the message as an error.
			</description>
		</signal>
		<signal name="tile_gone">
			<param index="0" name="coordinates" type="Vector2i" />
			<description>
				Emitted when a tile that stood is hidden. Its nodes are freed over the next frames.
			</description>
		</signal>
		<signal name="tile_ready">
			<param index="0" name="coordinates" type="Vector2i" />
			<param index="1" name="node" type="Node3D" />
			<param index="2" name="is_solid" type="bool" />
			<description>
				Emitted when a tile's nodes are whole. It comes again with a new node when a tile changes between far and near; the old node is then freed, with any children that you gave it. To release a body, ask [method is_solid_at], since a neighbour's road may reach over this tile.
			</description>
		</signal>
	</signals>
</class>
