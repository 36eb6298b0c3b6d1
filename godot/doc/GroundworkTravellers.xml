<?xml version="1.0" encoding="UTF-8" ?>
<class name="GroundworkTravellers" inherits="RefCounted">
	<brief_description>
		Many cars or people, which one call moves along their lanes or footways.
	</brief_description>
	<description>
		It comes from [method GroundworkStreets.travellers]. Each traveller has an index from 0, and your game chooses its speed. Use it from one thread at a time.
		[codeblock]
		var cars := streets.travellers(multimesh.instance_count)
		cars.place(0, streets.nearest_lane(Vector3.ZERO).way, 0)
		multimesh.buffer = cars.advance(speeds, delta)
		[/codeblock]
	</description>
	<methods>
		<method name="advance">
			<return type="PackedFloat32Array" />
			<param index="0" name="speeds" type="PackedFloat32Array" />
			<param index="1" name="delta" type="float" />
			<description>
				Moves each traveller on for [param delta] seconds at its speed in metres a second. None goes backwards. Returns 12 floats for each: its global transform as [member MultiMesh.buffer] holds one, with -Z along its way and its position at 3, 7 and 11. They are zeros for a traveller on no way, which a [MultiMesh] does not show.
				Unless there is one speed for each traveller, it logs an error and returns zeros.
			</description>
		</method>
		<method name="along" qualifiers="const">
			<return type="float" />
			<param index="0" name="index" type="int" />
			<description>
				Returns how many metres along its way a traveller is.
			</description>
		</method>
		<method name="count" qualifiers="const">
			<return type="int" />
			<description>
				Returns how many travellers there are.
			</description>
		</method>
		<method name="follow">
			<return type="bool" />
			<param index="0" name="index" type="int" />
			<param index="1" name="route" type="Dictionary" />
			<description>
				Puts a traveller at the start of a route from [method GroundworkStreets.driving_route] or [method GroundworkStreets.walking_route], which it follows to the end. Returns whether the traveller and the first way exist.
			</description>
		</method>
		<method name="gaps" qualifiers="const">
			<return type="PackedFloat32Array" />
			<param index="0" name="most" type="float" />
			<description>
				Returns for each traveller the metres from its middle to that of the one ahead, up to [param most]. It looks along its own way and those that it will take. Ways that leave one point count as one.
			</description>
		</method>
		<method name="keep_aside">
			<return type="void" />
			<param index="0" name="index" type="int" />
			<param index="1" name="metres" type="float" />
			<description>
				Keeps a traveller so far to the right of its way, so that people can pass one another.
			</description>
		</method>
		<method name="left" qualifiers="const">
			<return type="float" />
			<param index="0" name="index" type="int" />
			<description>
				Returns the metres to the end of its way, or of its route if that ends there.
			</description>
		</method>
		<method name="next_way" qualifiers="const">
			<return type="int" />
			<param index="0" name="index" type="int" />
			<description>
				Returns the id of the way that a traveller will take next, or 0 if there is none.
			</description>
		</method>
		<method name="place">
			<return type="bool" />
			<param index="0" name="index" type="int" />
			<param index="1" name="way" type="int" />
			<param index="2" name="along" type="float" />
			<description>
				Puts a traveller so many metres along a way, from which it takes each turn at random. Returns whether the traveller and the way exist.
			</description>
		</method>
		<method name="status" qualifiers="const">
			<return type="int" />
			<param index="0" name="index" type="int" />
			<description>
				Returns one of the constants, as of the last call that could move the traveller.
			</description>
		</method>
		<method name="way" qualifiers="const">
			<return type="int" />
			<param index="0" name="index" type="int" />
			<description>
				Returns the id of the way that a traveller is on, or was last on.
			</description>
		</method>
		<method name="ways_ahead" qualifiers="const">
			<return type="PackedInt64Array" />
			<param index="0" name="index" type="int" />
			<param index="1" name="count" type="int" />
			<description>
				Returns the ids of the next [param count] ways that a traveller will take, up to 10,000. There are fewer if its route or the loaded ways end first. [method place] gives it other turns.
			</description>
		</method>
	</methods>
	<constants>
		<constant name="UNPLACED" value="0">
			It has not been put on a way.
		</constant>
		<constant name="TRAVELLING" value="1">
			It is on its way.
		</constant>
		<constant name="ARRIVED" value="2">
			It stands at the end of its route.
		</constant>
		<constant name="BLOCKED" value="3">
			It stands at the end of a way that leads to none that is loaded, and goes on when one is.
		</constant>
		<constant name="LOST" value="4">
			Its way is gone, with its tile or its city. It stays so until it is placed again.
		</constant>
	</constants>
</class>
