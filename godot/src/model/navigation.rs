//! Navigation regions over footways, baked by the engine on the calling thread.
//!
//! The navigation classes are called by name, since Godot marks them as experimental and they may be
//! left out of a build.

use godot::classes::{ClassDb, Engine, ProjectSettings};
use godot::prelude::*;
use groundwork_core::level::Plan;
use groundwork_core::traffic::WalkableSquare;
use groundwork_core::world::Tile;
use groundwork_core::{DVec3, Job};

use super::Step;
use crate::convert::Mirror;
use crate::worker::Outcome;

// In metres.
const LONGEST_SIDE: f64 = 128.0;
/// The baker works this far past a square, so that neighbours meet at the border.
const BORDER: f32 = 1.5;
/// The baker widens the ground by up to a cell, and then smooths its edge by another.
const AGENT_RADIUS: f32 = 0.5;
const AGENT_CLIMB: f32 = 0.5;
const AGENT_HEIGHT: f32 = 1.5;

/// The engine's default partition takes hundreds of times as long on a net of narrow strips.
const MONOTONE_PARTITION: i32 = 1;

pub struct Region {
    position: Vector3,
    mesh: Variant,
    links: Vec<[Vector3; 2]>,
}

pub fn of_city(plan: &Plan, job: Job) -> Outcome<Vec<Step>> {
    bake_all(&plan.ways().walkable_squares(LONGEST_SIDE, None), DVec3::ZERO, job)
}

pub fn of_tile(tile: &Tile, job: Job) -> Outcome<Vec<Step>> {
    let size = tile.terrain().cell_size() * (tile.terrain().columns() - 1) as f64;
    let min = tile.terrain().origin();
    let within = [min, min.map(|at| at + size)];
    let squares =
        tile.plan().ways().walkable_squares(size / (size / LONGEST_SIDE).ceil(), Some(within));
    bake_all(&squares, tile.origin(), job)
}

fn bake_all(squares: &[WalkableSquare], origin: DVec3, job: Job) -> Outcome<Vec<Step>> {
    let server = Engine::singleton().get_singleton("NavigationServer3D");
    let mut server = server.ok_or("navigation is set, and this build of Godot has none")?;
    let bake = |(done, square): (usize, &WalkableSquare)| {
        job.reached(done, squares.len()).map_err(|error| error.to_string())?;
        let corners = square.triangles.iter().flat_map(|&[a, b, c]| [a, c, b]);
        let faces = PackedVector3Array::from_iter(corners.map(Vector3::from_array));
        let mut source = instance_of::<Resource>("NavigationMeshSourceGeometryData3D");
        source.call("add_faces", vslice![faces, Transform3D::IDENTITY]);
        let mesh = empty_mesh(square.side as f32, faces.as_slice());
        server.call("bake_from_source_geometry_data", vslice![mesh, source]);
        let links = square.links.iter().map(|ends| ends.map(Vector3::from_array)).collect();
        Ok(Step::Region(Region { position: (square.corner - origin).mirrored(), mesh, links }))
    };
    squares.iter().enumerate().map(bake).collect()
}

fn instance_of<T: GodotClass>(class: &str) -> Gd<T>
where
    Gd<T>: FromGodot,
{
    ClassDb::singleton().instantiate(class).to()
}

/// Its cells are those of the project's navigation map, as the server demands.
fn empty_mesh(side: f32, corners: &[Vector3]) -> Variant {
    let [cell_size, cell_height] = ["size", "height"].map(|measure| {
        ProjectSettings::singleton()
            .get_setting(&format!("navigation/3d/default_cell_{measure}"))
            .to::<f32>()
    });
    let in_cells = |metres: f32, cell: f32| (metres / cell).ceil() * cell;
    let border = in_cells(BORDER, cell_size);
    let heights = corners.iter().map(|corner| corner.y);
    let low = in_cells(heights.clone().fold(f32::MAX, f32::min) - AGENT_HEIGHT, cell_height);
    let high = heights.fold(f32::MIN, f32::max) + 2.0 * AGENT_HEIGHT;
    let bounds = Aabb::new(
        Vector3::new(-border, low, -border),
        Vector3::new(side + 2.0 * border, high - low, side + 2.0 * border),
    );
    let mut mesh = instance_of::<Resource>("NavigationMesh");
    let numbers = [
        ("cell_size", cell_size),
        ("cell_height", cell_height),
        ("border_size", border),
        ("agent_radius", in_cells(AGENT_RADIUS, cell_size)),
        ("agent_height", in_cells(AGENT_HEIGHT, cell_height)),
        ("agent_max_climb", in_cells(AGENT_CLIMB, cell_height)),
        // In cells. With more, a border would not stay straight.
        ("edge_max_error", 1.0),
        ("region_min_size", 0.0),
    ];
    numbers.into_iter().for_each(|(property, value)| mesh.set(property, &value.to_variant()));
    mesh.set("sample_partition_type", &MONOTONE_PARTITION.to_variant());
    mesh.set("filter_baking_aabb", &bounds.to_variant());
    mesh.to_variant()
}

impl Region {
    /// Links join it to its neighbours. The server's own search for near edges would take seconds.
    pub(super) fn into_node(self) -> Gd<Node3D> {
        let mut region = instance_of::<Node3D>("NavigationRegion3D");
        region.set_position(self.position);
        region.set("use_edge_connections", &false.to_variant());
        region.set("navigation_mesh", &self.mesh);
        for (index, [start, end]) in self.links.into_iter().enumerate() {
            let mut link = instance_of::<Node3D>("NavigationLink3D");
            link.set_name(&format!("link_{index}"));
            link.set("start_position", &start.to_variant());
            link.set("end_position", &end.to_variant());
            region.add_child(&link);
        }
        region
    }
}
