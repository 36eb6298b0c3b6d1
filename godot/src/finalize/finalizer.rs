//! The `AnimatedSceneFinalizer` class.

use godot::classes::{AnimationPlayer, MeshInstance3D};
use godot::prelude::*;
use groundwork_core::finalize::{self, Accepted, Options, Rejection, Role, SurfaceMatch};

use super::nodes::{Nodes, live_node, material_source};
use crate::convert::{OrNull, variant_or_nil};

pub type Verdict = Result<Accepted<Gd<Node>>, Rejection>;

#[derive(GodotClass)]
#[class(init, tool)]
pub struct AnimatedSceneFinalizer {
    #[var]
    match_by_name: bool,
    #[var]
    strict: bool,
    rejection: Option<Rejection>,
}

// The methods leave the object unborrowed while a scene's scripts can run.
#[godot_api]
impl AnimatedSceneFinalizer {
    #[func(gd_self)]
    fn instantiate_candidate(this: Gd<Self>, resource: Variant) -> Option<Gd<Node3D>> {
        Self::note(this, finalize::instantiate_candidate(&mut Nodes::default(), &resource))
            .map(Gd::cast)
    }

    #[func(gd_self)]
    fn repair_materials(
        this: Gd<Self>,
        animated_root: Variant,
        material_source_root: Variant,
    ) -> Array<VarDictionary> {
        let Some((target, source)) =
            live_node(&animated_root).zip(live_node(&material_source_root))
        else {
            return Array::new();
        };
        let options = this.bind().options();
        report(
            &Self::note(
                this,
                finalize::repair_materials(&mut Nodes::default(), &target, &source, options),
            )
            .unwrap_or_default(),
        )
    }

    #[func(gd_self)]
    fn finalize_candidate(this: Gd<Self>, candidate_root: Variant) -> VarDictionary {
        let options = this.bind().options();
        let candidate = live_node(&candidate_root).ok_or(Rejection::NoNode);
        let verdict = candidate
            .and_then(|root| finalize::finalize_candidate(&mut Nodes::default(), root, options));
        Self::note(this, verdict).as_ref().map(summary).unwrap_or_default()
    }

    #[func(gd_self)]
    fn finalize_scene(
        this: Gd<Self>,
        resource: Variant,
        #[opt(default = OrNull::default())] material_source_root: OrNull,
    ) -> VarDictionary {
        let source = material_source(&material_source_root.0);
        let options = this.bind().options();
        let verdict =
            finalize::finalize_scene(&mut Nodes::default(), &resource, source.as_ref(), options);
        Self::note(this, verdict).as_ref().map(with_report).unwrap_or_default()
    }

    #[func(gd_self)]
    fn mesh_instances_in_subtree(_this: Gd<Self>, root: Variant) -> Array<Gd<MeshInstance3D>> {
        inventory(&root, Role::Mesh)
    }

    #[func(gd_self)]
    fn animation_players_in_subtree(_this: Gd<Self>, root: Variant) -> Array<Gd<AnimationPlayer>> {
        inventory(&root, Role::Player)
    }

    #[func]
    fn last_rejection(&self) -> VarDictionary {
        self.rejection.map(explanation).unwrap_or_default()
    }
}

impl AnimatedSceneFinalizer {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        (options.match_by_name, options.strict) = (self.match_by_name, self.strict);
        options
    }

    fn note<T>(mut this: Gd<Self>, result: Result<T, Rejection>) -> Option<T> {
        this.bind_mut().rejection = result.as_ref().err().copied();
        result.ok()
    }
}

pub fn explanation(rejection: Rejection) -> VarDictionary {
    vdict! { "reason" => rejection.code(), "message" => rejection.to_string() }
}

pub fn with_report(accepted: &Accepted<Gd<Node>>) -> VarDictionary {
    let mut result = summary(accepted);
    result.set("materials", &report(&accepted.materials));
    result
}

fn summary(accepted: &Accepted<Gd<Node>>) -> VarDictionary {
    vdict! { "root" => &accepted.root, "player_count" => accepted.player_count as i64 }
}

fn report(lines: &[SurfaceMatch<Gd<Node>>]) -> Array<VarDictionary> {
    let line = |line: &SurfaceMatch<Gd<Node>>| {
        vdict! {
            "mesh" => &line.mesh,
            "surface" => line.surface as i64,
            "matched_by" => line.matched_by.code(),
            "source_mesh" => &variant_or_nil(line.source.as_ref().map(|(mesh, _)| mesh.clone())),
            "source_surface" => line.source.as_ref().map_or(-1, |&(_, surface)| surface as i64),
        }
    };
    lines.iter().map(line).collect()
}

fn inventory<T: Inherits<Node>>(root: &Variant, role: Role) -> Array<Gd<T>> {
    let found = root
        .try_to()
        .map_or(Ok(Vec::new()), |root| finalize::inventory(&mut Nodes::default(), &root, role));
    let found = found.inspect_err(|rejection| godot_error!("AnimatedSceneFinalizer: {rejection}"));
    found.unwrap_or_default().into_iter().map(Gd::cast).collect()
}
