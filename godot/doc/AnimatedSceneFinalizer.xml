<?xml version="1.0" encoding="UTF-8" ?>
<class name="AnimatedSceneFinalizer" inherits="RefCounted">
	<brief_description>
		Turns a loaded animated scene into a prototype, or rejects it without leaking a node.
	</brief_description>
	<description>
		A candidate is a detached [Node3D]. It is accepted if it has an [AnimationPlayer], and is then yours to free. Use it on the main thread. It loads nothing and logs nothing.
		[codeblock]
		var result := AnimatedSceneFinalizer.new().finalize_scene(scene, static_model)
		if result:
		    add_child(result.root)
		[/codeblock]
		See also [AnimatedSceneQueue] and [AnimatedSceneCache].
	</description>
	<methods>
		<method name="animation_players_in_subtree">
			<return type="AnimationPlayer[]" />
			<param index="0" name="root" type="Variant" />
			<description>
				Returns the players at or under [param root], in depth-first preorder. It is empty for [code]null[/code].
			</description>
		</method>
		<method name="finalize_candidate">
			<return type="Dictionary" />
			<param index="0" name="candidate_root" type="Variant" />
			<description>
				Returns [code]{ root, player_count }[/code] with the very node given. Otherwise it frees the candidate at once and returns an empty [Dictionary]. A candidate that has a parent is refused but not freed.
			</description>
		</method>
		<method name="finalize_scene">
			<return type="Dictionary" />
			<param index="0" name="resource" type="Variant" />
			<param index="1" name="material_source_root" type="Variant" default="null" />
			<description>
				Instantiates, repairs and finalizes in one call. Returns [code]{ root, player_count, materials }[/code], where [code]materials[/code] is the report of [method repair_materials], or an empty [Dictionary].
			</description>
		</method>
		<method name="instantiate_candidate">
			<return type="Node3D" />
			<param index="0" name="resource" type="Variant" />
			<description>
				Returns a detached instance of a [PackedScene], or [code]null[/code] for anything else. A root that is not a [Node3D] is freed.
			</description>
		</method>
		<method name="last_rejection">
			<return type="Dictionary" />
			<description>
				Returns [code]{ reason, message }[/code] if the last candidate was rejected, and otherwise an empty [Dictionary]. The reasons are [code]no_node[/code], [code]not_a_scene[/code], [code]root_not_spatial[/code], [code]attached[/code], [code]no_player[/code], [code]no_clips[/code], [code]no_targets[/code] and [code]too_large[/code].
			</description>
		</method>
		<method name="mesh_instances_in_subtree">
			<return type="MeshInstance3D[]" />
			<param index="0" name="root" type="Variant" />
			<description>
				Returns the meshes at or under [param root], in depth-first preorder. It is empty for [code]null[/code].
			</description>
		</method>
		<method name="repair_materials">
			<return type="Dictionary[]" />
			<param index="0" name="animated_root" type="Variant" />
			<param index="1" name="material_source_root" type="Variant" />
			<description>
				Overrides each surface under [param animated_root] with the material that the source draws there. Mesh i is paired with the source's mesh i, or its last. A target's own [member GeometryInstance3D.material_override] still wins over them. Shared meshes are not changed, and with a [code]null[/code] root nothing is. Returns [code]{ mesh, surface, matched_by, source_mesh, source_surface }[/code] for each surface; [code]matched_by[/code] is [code]material_name[/code], [code]mesh_name[/code], [code]position[/code], [code]first_of_mesh[/code], [code]first_of_tree[/code] or [code]unmatched[/code].
			</description>
		</method>
	</methods>
	<members>
		<member name="match_by_name" type="bool" setter="set_match_by_name" getter="get_match_by_name" default="false">
			If [code]true[/code], materials are matched by their resource name, then by their node's name, and only then by position. That survives a reordered export.
		</member>
		<member name="strict" type="bool" setter="set_strict" getter="get_strict" default="false">
			If [code]true[/code], a candidate is rejected if any player has no clip but [code]RESET[/code], or only tracks that name missing nodes.
		</member>
	</members>
</class>
