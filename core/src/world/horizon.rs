//! The land beyond the loaded tiles, as one coarse mesh.
//!
//! Where tiles may stand on it, it is sunk a little under them. So it need not know which have loaded,
//! and it goes on under their edge, which leaves no crack.

use glam::{DVec2, Vec3};

use super::{Tile, TileError, TileMaker};
use crate::geometry::plane::smoothstep;
use crate::model::{Instance, Material, Model, Role};
use crate::placement::Forests;
use crate::terrain::{Heightfield, WATER};

/// The cells from its middle to its rim.
const CELLS: f64 = 72.0;

// In metres.
/// It is sunk by this, which is more than a road's cutting.
const LEAST_SINKING: f64 = 6.0;
/// Water, which is flat, is sunk by less.
const WATER_SINKING: f64 = 1.0;
/// It comes up to its true height over this distance.
const RISE_OVER: f64 = 500.0;

/// It is sunk further by this share of how sharply the land bends from one sample to the next.
const BEND_SHARE: f64 = 0.5;
const WOODS: Vec3 = Vec3::new(0.05, 0.14, 0.04);

/// Where the tiles are while one horizon stands.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct View {
    /// It is centred on the first.
    pub focuses: Vec<DVec2>,
    pub radius: f64,
    /// Tiles surely cover the land this near a focus, and may cover it out to the second.
    pub covered: [f64; 2],
}

impl View {
    fn distance_to(&self, point: DVec2) -> f64 {
        self.focuses.iter().map(|focus| focus.distance(point)).fold(f64::MAX, f64::min)
    }
}

impl TileMaker {
    pub(super) fn horizon(&self, view: &View) -> Result<Tile, TileError> {
        let cell = (view.radius / CELLS).max(self.land.cell_size).ceil();
        let middle = (view.focuses[0] / cell).round();
        let mut cells = [middle - CELLS, middle + CELLS];
        if let Some([_, far]) = self.land.bounds {
            cells = cells.map(|corner| corner.clamp(DVec2::ZERO, (far / cell).floor()));
        }
        let land = self.land.sampler.coarse_samples(cells, cell)?;
        let mut mesh = land.whole_mesh(self.land.colour_range);
        let scatter = &self.settings.dressing.scatter;
        let forests = Forests::new(self.rules.seed, scatter)?;
        for (index, (position, colour)) in
            mesh.positions.iter_mut().zip(&mut mesh.colours).enumerate()
        {
            let point = land.point(index);
            let sunk =
                1.0 - smoothstep((view.distance_to(point) - view.covered[1] - cell) / RISE_OVER);
            let y = f64::from(position[1]);
            if y < self.rules.water() {
                *colour = WATER;
                position[1] = (self.rules.water() - sunk * WATER_SINKING) as f32;
            } else {
                let woods = forests.cover(point) * scatter.density.min(1.0);
                *colour = Vec3::from(*colour).lerp(WOODS, woods as f32).into();
                position[1] =
                    (y - sunk * (LEAST_SINKING + BEND_SHARE * bend_at(&land, point))) as f32;
            }
        }
        let is_seen = |&&corners: &&[u32; 3]| {
            let points = corners.map(|at| land.point(at as usize));
            points.iter().any(|&point| view.distance_to(point) > view.covered[0] - cell)
                && points.iter().any(|point| point.distance(view.focuses[0]) < view.radius)
        };
        let mesh = mesh.part(mesh.triangles.iter().filter(is_seen).copied());

        let mut model = Model::default();
        if !mesh.triangles.is_empty() {
            model
                .materials
                .push(Material { casts_shadow: false, ..Material::new("terrain", [1.0; 3]) });
            model.meshes.push(mesh);
            model.instances.push(Instance {
                solid: false,
                role: Role::Scenery,
                ..Instance::new("horizon", 0, Default::default())
            });
        }
        self.settings.look().repaint(&mut model);
        Ok(Tile::of_horizon(land, model))
    }
}

/// The greater of the land's second differences along x and z.
fn bend_at(land: &Heightfield, point: DVec2) -> f64 {
    let along = |axis: DVec2| {
        let [before, here, after] =
            [-1.0, 0.0, 1.0].map(|step| land.height_near(point + axis * step * land.cell_size()));
        (before - 2.0 * here + after).abs()
    };
    along(DVec2::X).max(along(DVec2::Y))
}
