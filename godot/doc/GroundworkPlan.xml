<?xml version="1.0" encoding="UTF-8" ?>
<class name="GroundworkPlan" inherits="RefCounted">
	<brief_description>
		The streets and lots of a city, of a baked city or of one tile of a world.
	</brief_description>
	<description>
		It comes from [method GroundworkCity.plan], [method GroundworkWorld.tile_plan] or [method of_baked]. It never changes: it describes the town as it stood, and where it stood, when you asked. Points are global, and any thread may use it.
		[codeblock]
		var plan := GroundworkPlan.of_baked($Town)
		var way := plan.route(car.global_position, plan.lots()[0].entrance)
		[/codeblock]
	</description>
	<methods>
		<method name="lot_at" qualifiers="const">
			<return type="Dictionary" />
			<param index="0" name="point" type="Vector3" />
			<description>
				Returns the lot whose building covers a point, as [method lots] describes it, or an empty Dictionary.
			</description>
		</method>
		<method name="lots" qualifiers="const">
			<return type="Dictionary[]" />
			<description>
				Returns every lot as a Dictionary with these keys:
				- [code]id[/code]: a String that outlives edits elsewhere, and [code]index[/code]: its place in this list;
				- [code]footprint[/code]: the four global corners of its building at floor level, with the front two first;
				- [code]height[/code]: the metres from its floor to its eaves;
				- [code]door[/code]: the middle of its front, and [code]entrance[/code]: the point of the road that it faces;
				- [code]zone[/code]: [code]"centre"[/code], [code]"shop"[/code], [code]"house"[/code] or [code]"works"[/code];
				- [code]model[/code]: the path of the kit's building that stands on it, or an empty String;
				- [code]shoreline[/code]: whether it reaches over water.
			</description>
		</method>
		<method name="nearest_road_point" qualifiers="const">
			<return type="Variant" />
			<param index="0" name="point" type="Vector3" />
			<description>
				Returns the point on a road's middle line that is nearest seen from above, or [code]null[/code] if there is no road.
			</description>
		</method>
		<method name="of_baked" qualifiers="static">
			<return type="GroundworkPlan" />
			<param index="0" name="city" type="Node3D" />
			<description>
				Reads the plan that a baked city keeps in its metadata [code]city_json[/code]. That takes a moment, so keep the result. For any other node, logs an error and returns [code]null[/code].
			</description>
		</method>
		<method name="route" qualifiers="const">
			<return type="PackedVector3Array" />
			<param index="0" name="from" type="Vector3" />
			<param index="1" name="to" type="Vector3" />
			<description>
				Returns the way along the roads' middle lines, as [method GroundworkCity.route] does. For lanes, see [method street_map].
			</description>
		</method>
		<method name="street_at" qualifiers="const">
			<return type="Dictionary" />
			<param index="0" name="point" type="Vector3" />
			<description>
				Returns the street whose carriageway covers a point, as [method streets] describes it, or an empty Dictionary.
			</description>
		</method>
		<method name="street_map" qualifiers="const">
			<return type="GroundworkStreets" />
			<description>
				Returns its lanes and footways.
			</description>
		</method>
		<method name="streets" qualifiers="const">
			<return type="Dictionary[]" />
			<description>
				Returns every street from junction to junction: its [code]id[/code], which outlives edits elsewhere, the [code]points[/code] of its middle line, its [code]class[/code], and its [code]width[/code] from kerb to kerb.
			</description>
		</method>
		<method name="to_json" qualifiers="const">
			<return type="String" />
			<description>
				Returns it as the text of [code]city.json[/code], in the town's own space.
			</description>
		</method>
	</methods>
</class>
