<?xml version="1.0" encoding="UTF-8" ?>
<class name="SceneGround" inherits="Node">
	<brief_description>
		Tells where every floor of your level is, from a cache of its colliders' shapes.
	</brief_description>
	<description>
		The ground at a point is the first static collider that a ray meets on its way down. Characters, rigid bodies, [AnimatableBody3D] and areas are never ground. Add one node to a scene, or as an autoload.
		[codeblock]
		var y: Variant = $SceneGround.ground_y(position.x, position.z)
		if y != null:
		    position.y = y
		[/codeblock]
		Queries work on any thread. Where no ray can be cast (on a worker, or outside the physics frame with threaded physics), a point that is not cached is unknown, and is answered after a later physics tick.
	</description>
	<methods>
		<method name="cast">
			<return type="Variant" />
			<param index="0" name="x" type="float" />
			<param index="1" name="z" type="float" />
			<description>
				Casts one ray now, past the cache, and returns the height or [code]null[/code]. It is always [code]null[/code] where no ray can be cast.
			</description>
		</method>
		<method name="default_spawn">
			<return type="Dictionary" />
			<description>
				Returns [code]position[/code], [code]yaw[/code] and [code]known[/code]. While [code]known[/code] is [code]false[/code], the ground under [member spawn] cannot be found yet, or a site, city, world or bundle is still making its first ground: ask again after a physics tick, on the main thread. See [signal choosing_spawn].
			</description>
		</method>
		<method name="extent">
			<return type="float" />
			<description>
				Returns the longer side of [member bounds].
			</description>
		</method>
		<method name="ground_at">
			<return type="Dictionary" />
			<param index="0" name="x" type="float" />
			<param index="1" name="z" type="float" />
			<description>
				Returns [code]answer[/code], one of [constant GROUND], [constant NO_GROUND] and [constant UNKNOWN]. With [constant GROUND] there are also [code]position[/code], [code]normal[/code] and [code]collider[/code].
			</description>
		</method>
		<method name="ground_y">
			<return type="Variant" />
			<param index="0" name="x" type="float" />
			<param index="1" name="z" type="float" />
			<description>
				Returns the height of the highest ground at a point, or [code]null[/code] if there is none or it is not known yet. A point that is not cached casts its own ray and asks for its tile.
			</description>
		</method>
		<method name="ground_y_below">
			<return type="Variant" />
			<param index="0" name="position" type="Vector3" />
			<description>
				Returns the height of the floor under [param position] and at most [member step_height] above it, or [code]null[/code]. Use it indoors and under bridges.
			</description>
		</method>
		<method name="ground_y_below_many">
			<return type="PackedFloat32Array" />
			<param index="0" name="positions" type="PackedVector3Array" />
			<description>
				Returns [method ground_y_below] for each position, with [constant @GDScript.NAN] in place of [code]null[/code]. It is many times faster than a loop.
			</description>
		</method>
		<method name="ground_y_many">
			<return type="PackedFloat32Array" />
			<param index="0" name="points" type="PackedVector2Array" />
			<description>
				Returns [method ground_y] for each (x, z), with [constant @GDScript.NAN] in place of [code]null[/code]. It is many times faster than a loop.
			</description>
		</method>
		<method name="inside">
			<return type="bool" />
			<param index="0" name="point" type="Vector3" />
			<description>
				Returns whether [param point] lies over [member bounds], at any height.
			</description>
		</method>
		<method name="invalidate">
			<return type="int" />
			<param index="0" name="area" type="Variant" default="null" />
			<description>
				Drops the tiles that touch [param area] and returns how many. It is a [Rect2] on the XZ plane, an [AABB], a circle such as [code]{ "at": position, "radius": 5.0 }[/code], or [code]null[/code] for all. Colliders are watched, so it is needed only with [member watch_colliders] off.
			</description>
		</method>
		<method name="load_heightfield">
			<return type="bool" />
			<param index="0" name="name" type="String" />
			<param index="1" name="path" type="String" />
			<param index="2" name="origin" type="Vector3" default="Vector3(0, 0, 0)" />
			<param index="3" name="options" type="Variant" default="null" />
			<description>
				Like [method set_heightfield], from a PNG, EXR, TIFF, [code].r16[/code], [code].raw[/code], [code].r32[/code], [code].asc[/code] or [code].hgt[/code] file. It blocks while it reads, and logs a warning if it fills gaps.
				[param options] is a [Dictionary] of what the file does not say: [code]cell_size[/code], [code]height_range[/code] (a [Vector2] with the heights of black and white), [code]height_unit[/code], [code]width[/code], [code]big_endian[/code], [code]pixel_format[/code], [code]no_data[/code] and [code]epsg[/code]. The error names any that is missing. [code]window[/code] is a [Dictionary] with the [code]size[/code] of the part to read, and its [code]centre[/code] or [code]lat_lon[/code], each as an array of two numbers.
				[b]Note:[/b] An export holds the file if a script quotes its whole path. For a path that is put together at run time, import a PNG or EXR as "Keep File (exported as is)", and name any other in the export's filter for non-resource files.
			</description>
		</method>
		<method name="nearest_road_point">
			<return type="Vector3" />
			<param index="0" name="point" type="Vector3" />
			<description>
				Returns the nearest point on the roads of a [GroundworkCity] or [GroundworkWorld] in the same world. With no road it is the ground under [param point], or the point itself where none is known.
			</description>
		</method>
		<method name="prefetch">
			<return type="int" />
			<param index="0" name="area" type="Rect2" />
			<description>
				Queues the tiles over an area of the XZ plane, and returns how many were not cached yet. Of an area larger than [member max_tiles], the middle is taken.
			</description>
		</method>
		<method name="publish">
			<return type="int" />
			<param index="0" name="topic" type="String" />
			<description>
				Drops the whole cache if [param topic] is in [member invalidate_on], and returns how many tiles went.
			</description>
		</method>
		<method name="remove_heightfield">
			<return type="bool" />
			<param index="0" name="name" type="String" />
			<description>
				Takes a heightfield away, and returns whether there was one of that name.
			</description>
		</method>
		<method name="set_heightfield">
			<return type="bool" />
			<param index="0" name="name" type="String" />
			<param index="1" name="heights" type="PackedFloat32Array" />
			<param index="2" name="columns" type="int" />
			<param index="3" name="cell_size" type="float" />
			<param index="4" name="origin" type="Vector3" default="Vector3(0, 0, 0)" />
			<description>
				Makes heights ground where no collider is loaded, in place of any heightfield of the same name. Static colliders above it still win. [param heights] run row by row: sample (i, j) lies at [param origin] + (i × [param cell_size], its height, j × [param cell_size]).
				It stays until it is removed, also through a change of scene. Call it on the main thread. Bad input logs an error, changes nothing and returns [code]false[/code].
			</description>
		</method>
		<method name="stats">
			<return type="Dictionary" />
			<description>
				Returns counters. As of now: [code]tiles[/code], [code]queued[/code], [code]in_flight[/code], [code]bytes[/code] and [code]colliders[/code]. So far: [code]calls[/code], of which [code]cached[/code] and [code]exact[/code]; [code]rays[/code]; tiles [code]filled[/code] and [code]dropped[/code]; and [code]moving[/code] bodies that rays went through.
			</description>
		</method>
		<method name="world_bounds">
			<return type="AABB" />
			<description>
				Returns [member bounds], with the span of a ray as its height.
			</description>
		</method>
	</methods>
	<members>
		<member name="accuracy" type="float" setter="set_accuracy" getter="get_accuracy" default="0.01">
			With [member sampling], how far a cached height may be from a ray's. A cell that cannot meet it casts. Zero selects a plain grid, judged by [member edge_tolerance].
		</member>
		<member name="bounds" type="Rect2" setter="set_bounds" getter="get_bounds" default="Rect2(-1024, -1024, 2048, 2048)">
			The limits of the world on the XZ plane. Queries answer outside them too.
		</member>
		<member name="cache" type="bool" setter="set_cache" getter="get_cache" default="true">
			If [code]false[/code], every query casts.
		</member>
		<member name="cell_size" type="float" setter="set_cell_size" getter="get_cell_size" default="1.0">
			The side of a cell. Match your terrain's resolution.
		</member>
		<member name="collision_mask" type="int" setter="set_collision_mask" getter="get_collision_mask" default="4294967295">
			The physics layers that can be ground.
		</member>
		<member name="debug_overlay" type="bool" setter="set_debug_overlay" getter="get_debug_overlay" default="false">
			Draws the cache around the first focus while the game runs: blue is cached, red casts, amber is queued.
		</member>
		<member name="edge_tolerance" type="float" setter="set_edge_tolerance" getter="get_edge_tolerance" default="0.5">
			With [member sampling] and an [member accuracy] of zero, a cell whose corners differ by more than this casts.
		</member>
		<member name="focus" type="NodePath[]" setter="set_focus" getter="get_focus" default="[]">
			The nodes around which tiles are filled first and never evicted, 256 at most. If it is empty, the current camera is the focus.
		</member>
		<member name="format_version" type="int" setter="set_format_version" getter="get_format_version" default="0">
			Saved with the scene, so that a later Groundwork can convert the other properties. It is set when the node is loaded or enters the tree; leave it alone.
		</member>
		<member name="ignore" type="PackedStringArray" setter="set_ignore" getter="get_ignore" default="PackedStringArray()">
			A collider is never ground if its name or a group of it, or of an ancestor, starts with one of these. Case matters.
		</member>
		<member name="invalidate_on" type="PackedStringArray" setter="set_invalidate_on" getter="get_invalidate_on" default="PackedStringArray()">
			The topics for which [method publish] drops the cache.
		</member>
		<member name="max_skips" type="int" setter="set_max_skips" getter="get_max_skips" default="64">
			How many moving and ignored colliders a ray goes through before it gives up.
		</member>
		<member name="max_tiles" type="int" setter="set_max_tiles" getter="get_max_tiles" default="1024">
			Tiles kept. The least recently read go first.
		</member>
		<member name="prefetch_radius" type="float" setter="set_prefetch_radius" getter="get_prefetch_radius" default="32.0">
			How far around each [member focus] tiles are filled.
		</member>
		<member name="ray_length" type="float" setter="set_ray_length" getter="get_ray_length" default="2000.0">
			How far under [member ray_top] ground is found, if that is set.
		</member>
		<member name="ray_top" type="float" setter="set_ray_top" getter="get_ray_top" default="inf">
			Nothing above this height is ground. While it is [constant @GDScript.INF], ground is found from 12,000 m under zero to 10,000 m over it.
		</member>
		<member name="rays_per_tick" type="int" setter="set_rays_per_tick" getter="get_rays_per_tick" default="1024">
			Rays that one physics tick may spend on points that other threads asked for, and on [member sampling].
		</member>
		<member name="sampling" type="bool" setter="set_sampling" getter="get_sampling" default="false">
			If [code]true[/code], tiles are sampled with rays and not made from shapes. Samples can miss narrow things and know only the highest floor, so use it only with a physics extension whose shapes cannot be read.
		</member>
		<member name="shape_budget_ms" type="float" setter="set_shape_budget_ms" getter="get_shape_budget_ms" default="2.0">
			The milliseconds that one physics tick may spend on reading and watching shapes.
		</member>
		<member name="spawn" type="Vector3" setter="set_spawn" getter="get_spawn" default="Vector3(0, 0, 0)">
			Where the player starts.
		</member>
		<member name="spawn_on_ground" type="bool" setter="set_spawn_on_ground" getter="get_spawn_on_ground" default="true">
			If [code]true[/code], [method default_spawn] puts [member spawn] on the ground.
		</member>
		<member name="spawn_yaw" type="float" setter="set_spawn_yaw" getter="get_spawn_yaw" default="0.0">
			The direction that the player faces at the start, in radians.
		</member>
		<member name="step_height" type="float" setter="set_step_height" getter="get_step_height" default="0.25">
			How far above a position [method ground_y_below] still finds a floor.
		</member>
		<member name="tile_cells" type="int" setter="set_tile_cells" getter="get_tile_cells" default="16">
			Cells along the edge of a tile.
		</member>
		<member name="watch_colliders" type="bool" setter="set_watch_colliders" getter="get_watch_colliders" default="true">
			If [code]true[/code], the tiles under a static collider are filled again when it comes, goes, moves or changes.
		</member>
		<member name="watch_every" type="int" setter="set_watch_every" getter="get_watch_every" default="10">
			Physics ticks between two close looks at the colliders of one place. A body that comes, goes or moves is seen sooner.
		</member>
	</members>
	<signals>
		<signal name="choosing_spawn">
			<param index="0" name="spawn" type="Dictionary" />
			<description>
				Emitted once per scene, before [method default_spawn] first answers. A handler may change [code]spawn.position[/code], which is already on the ground, and [code]spawn.yaw[/code].
			</description>
		</signal>
		<signal name="ground_changed">
			<param index="0" name="reason" type="String" />
			<param index="1" name="area" type="Variant" />
			<param index="2" name="tiles" type="int" />
			<description>
				Emitted when cached heights are dropped. [param reason] is [code]colliders[/code], [code]engine.scene.entered[/code], [code]invalidate[/code], [code]settings[/code] or a topic. [param area] is a [Rect2], or [code]null[/code] for everywhere. A handler may call this node.
			</description>
		</signal>
		<signal name="world_ready">
			<param index="0" name="bounds" type="AABB" />
			<description>
				Emitted once, on the node's first physics tick.
			</description>
		</signal>
	</signals>
	<constants>
		<constant name="GROUND" value="0">
			There is ground.
		</constant>
		<constant name="NO_GROUND" value="1">
			Nothing static lies under the point.
		</constant>
		<constant name="UNKNOWN" value="2">
			No ray could be cast yet. Ask again after a physics tick.
		</constant>
	</constants>
</class>
