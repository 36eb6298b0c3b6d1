<?xml version="1.0" encoding="UTF-8" ?>
<class name="AnimatedSceneCache" inherits="RefCounted">
	<brief_description>
		Keeps the most recently used prototypes, and remembers which scenes are static.
	</brief_description>
	<description>
		The cache owns its prototypes: it frees those it evicts, and the rest when it is freed. Put a [method Node.duplicate] of one in the scene. It remembers the last 65,536 static scenes.
	</description>
	<methods>
		<method name="clear">
			<return type="void" />
			<description>
				Frees every prototype and forgets every scene.
			</description>
		</method>
		<method name="is_static">
			<return type="bool" />
			<param index="0" name="key" type="String" />
			<description>
				Returns whether the scene was stored with no prototype.
			</description>
		</method>
		<method name="prototype">
			<return type="Node3D" />
			<param index="0" name="key" type="String" />
			<description>
				Returns the scene's prototype or [code]null[/code]. A later [method store] may free it.
			</description>
		</method>
		<method name="size">
			<return type="int" />
			<description>
				Returns how many prototypes are held.
			</description>
		</method>
		<method name="store">
			<return type="void" />
			<param index="0" name="key" type="String" />
			<param index="1" name="prototype" type="Variant" />
			<description>
				Takes ownership of a detached [Node3D], or with [code]null[/code] remembers that the scene is static. A prototype that another key held moves to this one.
			</description>
		</method>
	</methods>
	<members>
		<member name="capacity" type="int" setter="set_capacity" getter="get_capacity" default="64">
			How many prototypes are kept: 1 to 65,536.
		</member>
	</members>
</class>
