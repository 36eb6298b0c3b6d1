<?xml version="1.0" encoding="UTF-8" ?>
<class name="GroundworkStreets" inherits="RefCounted">
	<brief_description>
		The lanes and footways of a city or a world, and routes along them.
	</brief_description>
	<description>
		It comes from [method GroundworkCity.street_map], [method GroundworkWorld.street_map] or [method GroundworkPlan.street_map]. That of a node follows the node as it is built again or moved, and as tiles come and go. Points are global, and any thread may use it.
		A [i]way[/i] is a lane, or one direction of a footway. Its id is never 0, and stays the same for as long as the way does not move, even if its tile is dropped and made again.
		[codeblock]
		var streets := city.street_map()
		var route := streets.driving_route(car.global_position, city.lots()[0].door)
		[/codeblock]
	</description>
	<methods>
		<method name="driving_route" qualifiers="const">
			<return type="Dictionary" />
			<param index="0" name="from" type="Vector3" />
			<param index="1" name="to" type="Vector3" />
			<description>
				Returns the quickest drive between the lanes nearest to two points: its [code]ways[/code] in order, the metres along the first at which it will [code]start[/code], those along the last at which it will [code]end[/code], and the [code]points[/code] of its whole line. The Dictionary is empty if no loaded lanes join them.
			</description>
		</method>
		<method name="footways" qualifiers="const">
			<return type="PackedInt64Array" />
			<description>
				Returns the id of every footway, in each of its two directions.
			</description>
		</method>
		<method name="is_green" qualifiers="const">
			<return type="bool" />
			<param index="0" name="lane" type="int" />
			<param index="1" name="seconds" type="float" />
			<description>
				Returns whether a junction lane may be entered at a time on your game's own clock. One without lights always may.
			</description>
		</method>
		<method name="lanes" qualifiers="const">
			<return type="PackedInt64Array" />
			<description>
				Returns the id of every lane, those through junctions included.
			</description>
		</method>
		<method name="nearest_footway" qualifiers="const">
			<return type="Dictionary" />
			<param index="0" name="point" type="Vector3" />
			<description>
				Like [method nearest_lane], for footways.
			</description>
		</method>
		<method name="nearest_lane" qualifiers="const">
			<return type="Dictionary" />
			<param index="0" name="point" type="Vector3" />
			<param index="1" name="heading" type="Vector3" default="Vector3(0, 0, 0)" />
			<description>
				Returns the nearest place on a lane, seen from above: its [code]way[/code], the metres [code]along[/code] that, its [code]point[/code] and its [code]heading[/code]. A lane that runs against [param heading] counts as 8 m further off. The Dictionary is empty if there is no lane.
			</description>
		</method>
		<method name="travellers" qualifiers="const">
			<return type="GroundworkTravellers" />
			<param index="0" name="count" type="int" />
			<description>
				Returns 0 to 1,000,000 new travellers on these ways, none of them placed yet. For any other count, logs an error and returns [code]null[/code].
			</description>
		</method>
		<method name="walking_route" qualifiers="const">
			<return type="Dictionary" />
			<param index="0" name="from" type="Vector3" />
			<param index="1" name="to" type="Vector3" />
			<description>
				Like [method driving_route], along pavements, crossings and the paths to doors.
			</description>
		</method>
		<method name="way" qualifiers="const">
			<return type="Dictionary" />
			<param index="0" name="id" type="int" />
			<description>
				Describes a way, or returns an empty Dictionary if it is not loaded.
				- [code]id[/code]: the one that was asked for;
				- [code]kind[/code]: [code]"lane"[/code], [code]"junction_lane"[/code], [code]"pavement"[/code], [code]"crossing"[/code], or [code]"path"[/code], which leads to a door;
				- [code]points[/code]: its middle line on the surface, in the direction of travel;
				- [code]length[/code] and [code]width[/code] in metres, and [code]speed[/code]: its limit or what its bend allows, in metres a second;
				- [code]next[/code]: the ids of the ways that it leads into;
				- [code]crosses[/code]: the junction lanes that cross it or merge with it, and [code]gives_way[/code]: those of them that go first;
				- [code]crossings[/code]: the pedestrian crossings that a junction lane passes over, in both their directions;
				- [code]cycle[/code]: the seconds in the cycle of its lights, or 0 if it has none. It is green from [code]green_from[/code] for [code]green_for[/code] seconds of each.
			</description>
		</method>
	</methods>
</class>
