use groundwork_core::finalize::MatchedBy::{self, *};
use groundwork_core::finalize::{Options, repair_materials};

use crate::tree::{Material, Tree};

type Meshes<'a> = &'a [(&'static str, &'a [Option<Material>])];

/// The id of the material on each target surface afterwards, and how it was matched.
fn repair(target: Meshes, source: Meshes, match_by_name: bool) -> Vec<(Option<u32>, MatchedBy)> {
    let mut tree = Tree::default();
    let [target, source] = [target, source].map(|meshes| {
        let meshes: Vec<_> =
            meshes.iter().map(|(name, surfaces)| tree.mesh(name, surfaces)).collect();
        tree.group(&meshes)
    });
    let mut options = Options::default();
    options.match_by_name = match_by_name;
    let report = repair_materials(&mut tree, &target, &source, options).unwrap();
    let mut drawn =
        |mesh, surface: usize| tree.node(mesh).surfaces.as_ref().unwrap()[surface].map(|m| m.1);
    (report.into_iter())
        .map(|line| {
            let id = drawn(line.mesh, line.surface);
            assert!(line.source.is_none_or(|(mesh, surface)| drawn(mesh, surface) == id));
            (id, line.matched_by)
        })
        .collect()
}

const fn plain(id: u32) -> Option<Material> {
    Some(("", id))
}

#[test]
fn meshes_pair_by_position_and_the_last_source_serves_the_rest() {
    let target: Meshes = &[("b", &[None, plain(9)]), ("a", &[None]), ("c", &[None])];
    let source: Meshes = &[("a", &[plain(1), plain(2)]), ("b", &[plain(3)])];
    assert_eq!(repair(target, source, false), [1, 2, 3, 3].map(|id| (Some(id), Position)));
}

#[test]
fn a_missing_surface_takes_the_first_of_its_mesh_and_then_of_the_tree() {
    let target: Meshes = &[("", &[None]), ("", &[None]), ("", &[None, None, None])];
    let source: Meshes = &[("", &[]), ("", &[plain(1)]), ("", &[None, plain(2)])];
    let expected =
        [(1, FirstOfTree), (1, Position), (2, FirstOfMesh), (2, Position), (2, FirstOfMesh)];
    assert_eq!(repair(target, source, false), expected.map(|(id, by)| (Some(id), by)));
}

#[test]
fn with_no_material_in_the_source_nothing_changes() {
    for source in [&[][..], &[("", &[None][..])]] {
        assert_eq!(
            repair(&[("", &[plain(9), None])], source, true),
            [(Some(9), Unmatched), (None, Unmatched)]
        );
    }
}

#[test]
fn names_survive_a_reordered_export() {
    let target: Meshes = &[
        ("hat", &[plain(9)]),
        ("torso", &[Some(("cloth", 9)), Some(("skin", 9))]),
        ("new", &[None]),
    ];
    let source: Meshes = &[
        ("body", &[Some(("skin", 1)), Some(("cloth", 2))]),
        ("hat", &[plain(3)]),
        ("", &[plain(4)]),
    ];
    let expected = [(3, MeshName), (2, MaterialName), (1, MaterialName), (4, Position)];
    assert_eq!(repair(target, source, true), expected.map(|(id, by)| (Some(id), by)));
}

#[test]
fn repeated_names_pair_in_order() {
    let target: Meshes = &[
        ("leg", &[None]),
        ("leg", &[Some(("fur", 9))]),
        ("leg", &[None]),
        ("", &[Some(("fur", 9))]),
    ];
    let source: Meshes = &[
        ("", &[Some(("fur", 1))]),
        ("leg", &[plain(2)]),
        ("leg", &[Some(("fur", 3))]),
        ("", &[plain(4)]),
    ];
    let expected = [(2, MeshName), (3, MaterialName), (3, MeshName), (1, MaterialName)];
    assert_eq!(repair(target, source, true), expected.map(|(id, by)| (Some(id), by)));
}
