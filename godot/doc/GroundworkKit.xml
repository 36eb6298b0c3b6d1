<?xml version="1.0" encoding="UTF-8" ?>
<class name="GroundworkKit" inherits="Resource">
	<brief_description>
		Your own buildings, street furniture and plants, which take the place of the greybox.
	</brief_description>
	<description>
		Give it to the [code]kit[/code] of a [GroundworkSite], a [GroundworkCity] or a [GroundworkWorld]. A list that is empty leaves its greybox as it is, and a list may have up to 256 entries. The editor builds again when a kit changes. In a game, assign the kit to its node again after you change it.
		[codeblock]
		var kit := GroundworkKit.new()
		var house := GroundworkKitEntry.new()
		house.scene = preload("res://house.glb")
		kit.buildings.append(house)
		city.kit = kit
		[/codeblock]
	</description>
	<members>
		<member name="add_buildings" type="String" setter="set_add_buildings" getter="get_add_buildings" default="&quot;&quot;">
			Setting it to a folder adds an entry to [member buildings] for each model and scene there that the list lacks. Subfolders are not searched. The folder is not kept, so this always reads as empty.
		</member>
		<member name="add_furniture" type="String" setter="set_add_furniture" getter="get_add_furniture" default="&quot;&quot;">
			Like [member add_buildings], for [member furniture].
		</member>
		<member name="add_plants" type="String" setter="set_add_plants" getter="get_add_plants" default="&quot;&quot;">
			Like [member add_buildings], for [member plants].
		</member>
		<member name="buildings" type="GroundworkKitEntry[]" setter="set_buildings" getter="get_buildings" default="[]">
			The buildings. Lots are cut to fit them, and each collides as the box round it.
		</member>
		<member name="furniture" type="GroundworkKitEntry[]" setter="set_furniture" getter="get_furniture" default="[]">
			The things that line the streets, in place of lamps. They do not collide.
		</member>
		<member name="plants" type="GroundworkKitEntry[]" setter="set_plants" getter="get_plants" default="[]">
			The plants for streets, gardens, parks and the country. They do not collide.
		</member>
		<member name="scale" type="float" setter="set_scale" getter="get_scale" default="1.0">
			Multiplies every entry's [member GroundworkKitEntry.scale], for a set of models that is not in metres.
		</member>
	</members>
</class>
