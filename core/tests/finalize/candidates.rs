use groundwork_core::finalize::{
    Clips, Options, Rejection, Role, SceneHost, finalize_candidate, finalize_scene,
    instantiate_candidate, inventory,
};

use crate::tree::{Node, Tree};

fn strict() -> Options {
    let mut options = Options::default();
    options.strict = true;
    options
}

#[test]
fn inventories_are_in_preorder_with_the_root() {
    let mut tree = Tree::default();
    let [deep, middle, last, root] =
        ["deep", "middle", "last", "root"].map(|name| tree.mesh(name, &[]));
    let group = tree.group(&[deep]);
    tree.node(middle).children = vec![group];
    tree.node(root).children = vec![middle, last];
    assert_eq!(inventory(&mut tree, &root, Role::Mesh), Ok(vec![root, middle, deep, last]));
}

#[test]
fn an_animated_candidate_comes_back_with_its_player_count() {
    let mut tree = Tree::default();
    let players = [Clips::Playable, Clips::None].map(|clips| tree.player(clips));
    let root = tree.group(&players);
    let accepted = finalize_candidate(&mut tree, root, Options::default()).unwrap();
    assert_eq!((accepted.root, accepted.player_count, tree.alive()), (root, 2, 3));
}

#[test]
fn every_rejection_of_a_scene_frees_it() {
    let with_player = |clips, is_flat| {
        move |tree: &mut Tree| {
            let children = vec![tree.player(Clips::Playable), tree.player(clips)];
            Some(tree.add(Node { is_flat, children, ..Node::default() }))
        }
    };
    let cyclic = |tree: &mut Tree| {
        let child = tree.player(Clips::Playable);
        let root = tree.group(&[child]);
        tree.node(child).children.push(root);
        Some(root)
    };
    let scenes: [(&<Tree as SceneHost>::Scene, _); 6] = [
        (&|_| None, Rejection::NotAScene),
        (&with_player(Clips::Playable, true), Rejection::RootNotSpatial),
        (&|tree| Some(tree.mesh("rock", &[None])), Rejection::NoPlayer),
        (&with_player(Clips::None, false), Rejection::NoClips),
        (&with_player(Clips::WithoutTargets, false), Rejection::NoTargets),
        (&cyclic, Rejection::Cycle),
    ];
    for (scene, expected) in scenes {
        let mut tree = Tree::default();
        assert_eq!(finalize_scene(&mut tree, scene, None, strict()), Err(expected));
        assert_eq!(tree.alive(), 0, "{expected}");
    }
}

#[test]
fn instantiation_frees_a_flat_root() {
    let mut tree = Tree::default();
    let flat = |tree: &mut Tree| Some(tree.add(Node { is_flat: true, ..Node::default() }));
    assert_eq!(instantiate_candidate(&mut tree, &flat), Err(Rejection::RootNotSpatial));
    assert_eq!(instantiate_candidate(&mut tree, &|tree| Some(tree.group(&[]))), Ok(1));
    assert_eq!(tree.alive(), 1);
}

#[test]
fn an_attached_candidate_is_refused_and_not_freed() {
    let mut tree = Tree::default();
    let child = tree.group(&[]);
    tree.group(&[child]);
    assert_eq!(finalize_candidate(&mut tree, child, Options::default()), Err(Rejection::Attached));
    assert_eq!(tree.alive(), 2);
}

#[test]
fn a_broken_material_source_costs_the_candidate_but_is_not_freed() {
    let mut tree = Tree::default();
    let source = tree.group(&[0]);
    let scene = |tree: &mut Tree| Some(tree.player(Clips::Playable));
    assert_eq!(finalize_scene(&mut tree, &scene, Some(&source), strict()), Err(Rejection::Cycle));
    assert_eq!(tree.alive(), 1);
}

#[test]
fn depth_costs_no_stack_and_size_is_limited() {
    let mut tree = Tree::default();
    let player = tree.player(Clips::Playable);
    let root = (0..200_000).fold(player, |child, _| tree.group(&[child]));
    assert_eq!(inventory(&mut tree, &root, Role::Player), Ok(vec![player]));
    let wide = tree.group(&vec![player; 1 << 20]);
    assert_eq!(inventory(&mut tree, &wide, Role::Player), Err(Rejection::TooLarge));
}
