<?xml version="1.0" encoding="UTF-8" ?>
<class name="GroundworkKitEntry" inherits="Resource">
	<brief_description>
		One scene of a [GroundworkKit], and where it belongs.
	</brief_description>
	<description>
		The scene is measured by the box round its visible [MeshInstance3D] nodes, so its origin may be anywhere. It stands on its lowest point with its +Z towards the street, and is never stretched.
	</description>
	<members>
		<member name="scale" type="float" setter="set_scale" getter="get_scale" default="1.0">
			It is scaled evenly by this and by [member GroundworkKit.scale]. A building must then be at least 2 m wide and deep.
		</member>
		<member name="scene" type="PackedScene" setter="set_scene" getter="get_scene">
			An imported model or a scene. An entry without one fails the build, with a message that names the entry.
		</member>
		<member name="weight" type="float" setter="set_weight" getter="get_weight" default="1.0">
			How often it is chosen beside the others of its list. With 0 it is never chosen.
		</member>
		<member name="whole_scene" type="bool" setter="set_whole_scene" getter="get_whole_scene" default="false">
			If [code]true[/code], each place gets an instance of the scene, with its scripts, lights and own colliders, and Groundwork adds no collider. Otherwise only its meshes are drawn, in [MultiMesh] batches, which costs much less.
		</member>
		<member name="yaw" type="float" setter="set_yaw" getter="get_yaw" default="0.0">
			A turn about +Y, in radians, that brings its front to +Z.
		</member>
		<member name="zones" type="int" setter="set_zones" getter="get_zones" default="0">
			The zones where it belongs, as a sum of constants such as [constant ZONE_HOUSE]. With none it belongs everywhere.
		</member>
	</members>
	<constants>
		<constant name="ZONE_CENTRE" value="1">
			The middle of a town, where fronts join and the ground is paved.
		</constant>
		<constant name="ZONE_SHOP" value="2">
			Shopping streets.
		</constant>
		<constant name="ZONE_HOUSE" value="4">
			Houses with gardens.
		</constant>
		<constant name="ZONE_WORKS" value="8">
			Workshops and warehouses.
		</constant>
		<constant name="ZONE_PARK" value="16">
			A green block with no buildings.
		</constant>
		<constant name="ZONE_SQUARE" value="32">
			A paved block with no buildings.
		</constant>
		<constant name="ZONE_COUNTRY" value="64">
			The land outside towns.
		</constant>
	</constants>
</class>
