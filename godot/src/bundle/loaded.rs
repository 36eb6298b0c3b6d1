//! A bundle on its way from a path to nodes that are ready for the tree.

use godot::classes::base_material_3d::ShadingMode;
use godot::classes::{AnimationPlayer, MeshInstance3D, QuadMesh, StandardMaterial3D};
use godot::prelude::*;
use groundwork_core::bundle::manifest::Plane;
use groundwork_core::bundle::{Bundle, Manifest, Settings};
use groundwork_core::finalize::{self, Role};
use groundwork_core::model::Texture;
use groundwork_core::model::steps::Abilities;
use groundwork_core::{DVec3, Job};

use super::import::{self, Import, Imported, Renderer};
use super::report::{NOT_LOADED, Report};
use super::source;
use crate::convert::Mirror;
use crate::finalize::Nodes;
use crate::model::{ABILITIES, Step, steps_of};
use crate::worker::Outcome;

/// In metres. Beyond it, single precision cannot place anything.
const REACH: f64 = 1e9;

const BLANK_SCREEN: Color = Color::from_rgb(0.05, 0.05, 0.06);

/// What is kept of a bundle to answer questions.
pub struct BundleSummary {
    pub manifest: Manifest,
    pub preview: Option<Texture>,
    pub report: Report,
}

/// Who makes the model's nodes.
enum Importing {
    Done(Imported),
    LeftToMainThread(Import),
}

pub struct Loaded {
    facts: BundleSummary,
    colliders: Vec<Step>,
    nodes: Importing,
    is_animated: bool,
}

impl Loaded {
    /// All that a worker can do.
    pub fn read(
        path: &str,
        settings: &Settings,
        renderer: Renderer,
        job: Job,
    ) -> Result<Self, Report> {
        let bundle = job.part(0.0, 0.5, |job| {
            source::with_input(path, settings, |input| {
                Bundle::load(input, settings, job)
                    .map_err(|error| Report::of_failure(error, NOT_LOADED, path))
            })
        })?;
        let report = Report::from(bundle.report.clone());
        job.part(0.5, 1.0, |job| Self::prepare(bundle, renderer, job))
            .map_err(|cause| report.with_error(NOT_LOADED, path, cause))
    }

    fn prepare(bundle: Bundle, renderer: Renderer, job: Job) -> Outcome<Self> {
        let Bundle { manifest, report, glb, mut model, materials, preview, .. } = bundle;
        check_reach(&manifest, model.bounds())?;
        let json = import::json_of(&glb).ok_or("the model's JSON cannot be read back")?;
        let is_animated = !import::items(&json["animations"]).is_empty();
        // A static collider would stay behind when its mesh moved.
        for (instance, is_moving) in model.instances.iter_mut().zip(bundle.is_moving) {
            instance.solid &= !is_moving;
        }
        let abilities = Abilities { only_colliders: true, ..ABILITIES };
        let colliders = job.part(0.0, 0.3, |job| steps_of(&model, abilities, job))?;
        drop(model);

        job.reached(3, 10).map_err(|error| error.to_string())?;
        let import = Import { glb, json, materials, movers: bundle.moving_nodes };
        let nodes = match renderer {
            Renderer::Headless => Importing::LeftToMainThread(import),
            _ => Importing::Done(import.run(renderer)?),
        };
        let facts = BundleSummary { manifest, preview, report: report.into() };
        Ok(Self { facts, colliders, nodes, is_animated })
    }

    /// The main thread's part, after which nothing can fail.
    pub fn finish(self, path: &str) -> Result<(BundleSummary, Vec<Step>, Imported), Report> {
        let failed = |cause: String| self.facts.report.clone().with_error(NOT_LOADED, path, cause);
        let imported = match self.nodes {
            Importing::Done(imported) => imported,
            Importing::LeftToMainThread(import) => {
                import.run(Renderer::Headless).map_err(failed)?
            }
        };
        if self.is_animated {
            let root = imported.root.clone();
            let options = finalize::Options::default();
            finalize::finalize_candidate(&mut Nodes::default(), root, options)
                .map_err(|rejection| failed(rejection.to_string()))?;
        }
        Ok((self.facts, self.colliders, imported))
    }
}

fn check_reach(manifest: &Manifest, model: Option<[DVec3; 2]>) -> Outcome<()> {
    let spawns =
        manifest.spawn_points.iter().map(|spawn| ("a spawn point", DVec3::from(&spawn.position)));
    let planes = manifest.media_surfaces.iter().map(|surface| surface.plane()).flat_map(|plane| {
        [plane.position, DVec3::new(plane.size[0], plane.size[1], 0.0)]
            .map(|point| ("a media surface", point))
    });
    let corners = model.into_iter().flatten().map(|corner| ("the model", corner));
    match spawns.chain(planes).chain(corners).find(|(_, point)| point.abs().max_element() > REACH) {
        Some((what, _)) => Err(format!("{what} reaches further than {REACH:e} m")),
        None => Ok(()),
    }
}

/// A blank screen with a material of its own, for the game to put a picture on.
pub fn screen(plane: &Plane) -> Gd<MeshInstance3D> {
    let mut quad = QuadMesh::new_gd();
    let mut material = StandardMaterial3D::new_gd();
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_albedo(BLANK_SCREEN);
    quad.set_size(Vector2::from_array(plane.size.map(|side| side as f32)));
    quad.set_material(&material);

    let [x, y, z] = [DVec3::X, DVec3::Y, DVec3::Z].map(|axis| (plane.rotation * axis).mirrored());
    let mut node = MeshInstance3D::new_alloc();
    node.set_name(&plane.id);
    node.set_mesh(&quad);
    node.set_transform(Transform3D::new(Basis::from_cols(x, y, z), plane.position.mirrored()));
    node.set_visible(plane.visible);
    node
}

pub fn players(root: &Gd<Node>) -> Array<Gd<AnimationPlayer>> {
    let found = finalize::inventory(&mut Nodes::default(), root, Role::Player);
    found.unwrap_or_default().into_iter().map(Gd::cast).collect()
}
