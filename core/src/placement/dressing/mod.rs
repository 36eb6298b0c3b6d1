//! Dressing a plan: its buildings, and all that stands between them.
//!
//! Each thing takes its luck from its own place, so tiles agree and an edit changes nothing far from it.

mod gardens;
mod plants;
mod roadside;
mod scatter;
mod settings;

use glam::{DQuat, DVec2, DVec3, Vec3, Vec3Swizzles};

pub(crate) use self::scatter::Forests;
pub(super) use self::settings::MaskPicture;
pub use self::settings::{DressingSettings, Mask, ScatterSettings};
use super::{BlockMap, Look, Lot, PartWriter, Piece, Zone, Zoning, buildings, windows};
use crate::geometry::plane::{at_height, bounds, distance_to_segment, sides};
use crate::geometry::{Grid, Rectangle};
use crate::model::{Chunk, Chunks, Instance, Model, Role, Surface};
use crate::roads::{Clearances, Layout, PATH_WIDTH, Paver, RoadSettings, surfaces};
use crate::terrain::Heightfield;
use crate::{Job, JobError};

const UPRIGHT: Surface =
    Surface { role: Role::Prop, casts_shadow: true, ..Surface::paved("", [0.0; 3]) };
static PATH: Surface =
    Surface { visible_within: 150.0, ..Surface::paved("path", [0.44, 0.4, 0.33]) };
static HEDGE: Surface = Surface {
    name: "hedge",
    colour: [0.04, 0.14, 0.03],
    visible_within: 200.0,
    casts_shadow: false,
    ..UPRIGHT
};
static FENCE: Surface = Surface {
    name: "fence",
    colour: [0.55, 0.5, 0.42],
    visible_within: 100.0,
    casts_shadow: false,
    ..UPRIGHT
};
static TRUNK: Surface = Surface {
    name: "trunk",
    colour: [0.13, 0.08, 0.045],
    visible_within: 250.0,
    casts_shadow: false,
    ..UPRIGHT
};
static POST: Surface = Surface {
    name: "lamp_post",
    colour: [0.04, 0.05, 0.055],
    visible_within: 120.0,
    casts_shadow: false,
    ..UPRIGHT
};
/// It is not solid, so that it is not the ground for those who walk under it.
static LANTERN: Surface = Surface {
    name: "lamp",
    colour: [0.85, 0.82, 0.7],
    is_solid: false,
    visible_within: 120.0,
    casts_shadow: false,
    ..UPRIGHT
};
pub(super) static SURFACES: [&Surface; 6] = [&PATH, &HEDGE, &FENCE, &TRUNK, &POST, &LANTERN];

/// How far things reach into the ground, in metres.
const FOOTING: f64 = 0.4;

/// Makes the model of a city or of one tile.
pub(crate) struct Dresser<'a> {
    pub layout: &'a Layout<'a>,
    pub roads: &'a RoadSettings,
    pub rules: &'a DressingSettings,
    pub look: &'a Look,
    pub zoning: Zoning<'a>,
    pub blocks: &'a BlockMap<'a>,
    /// The carved land, which reaches past the area.
    pub terrain: &'a Heightfield,
    /// The lots that get buildings, and all that are in or near the area.
    pub own_lots: &'a [Lot],
    pub lots: &'a [Lot],
    /// Its corners, and which of the points near its rim are its own.
    pub area: [DVec2; 2],
    pub owns: &'a (dyn Fn(DVec2) -> bool + Sync),
    /// Without it there is only what shows from far away.
    pub has_detail: bool,
}

/// A dresser, with the means of finding free ground.
struct Ground<'a> {
    dresser: &'a Dresser<'a>,
    clearances: Clearances<'a>,
    lots: Grid<&'a Lot>,
}

/// Something that stands by itself.
enum Item<'a> {
    Model { piece: &'a Piece, name: &'static str, base: DVec3, yaw: f64 },
    Plant(plants::Plant),
    Lamp { base: DVec3, towards: DVec2 },
}

impl Dresser<'_> {
    /// Adds roads, buildings and all else to the chunks of terrain, and swaps the materials.
    pub(crate) fn dress(
        &self,
        terrain: impl FnOnce() -> Result<Model, JobError> + Send,
        job: Job,
    ) -> Result<Model, JobError> {
        let threads = &self.roads.threads;
        let land_and_roads = || {
            let mut paver = Paver::new(self.layout, self.terrain, self.roads);
            let is_paved = |point| self.blocks.is_paved(point);
            (paver.owns, paver.is_paved, paver.has_detail) =
                (self.owns, &is_paved, self.has_detail);
            let (land, roads) =
                threads.join(|| terrain().map(|land| self.paved(land)), || paver.model(job));
            let mut model = land?;
            model.append(roads?);
            Ok::<_, JobError>(model)
        };
        let (model, standing) = threads.join(land_and_roads, || self.standing(job.quiet()));
        let mut model = model?;
        let [small_faces, instances] = standing?;
        model.append(small_faces);
        self.look.repaint(&mut model);
        model.append(instances);
        Ok(model)
    }

    /// Moves the terrain's triangles that lie in paved blocks into meshes of their own. The borders of
    /// blocks are under roads, which hide the steps of the grid.
    fn paved(&self, mut land: Model) -> Model {
        let mut paving = Model { materials: vec![surfaces::PAVING.material()], ..Model::default() };
        for chunk in land.instances.iter().filter(|chunk| chunk.role == Role::Terrain) {
            let mesh = &mut land.meshes[chunk.mesh];
            let is_paved = |corners: &[u32; 3]| {
                let middle =
                    corners.iter().map(|&at| Vec3::from(mesh.positions[at as usize])).sum::<Vec3>()
                        / 3.0;
                self.blocks.is_paved(chunk.position.xz() + middle.xz().as_dvec2())
            };
            let (paved, rest): (Vec<_>, Vec<_>) =
                mesh.triangles.iter().partition(|corners| is_paved(corners));
            // A mesh must keep a triangle.
            if !paved.is_empty() && !rest.is_empty() {
                let name = chunk.name.replace("terrain", surfaces::PAVING.name);
                paving.instances.push(Instance {
                    name,
                    mesh: paving.meshes.len(),
                    role: Role::Road,
                    ..*chunk
                });
                let mut part = mesh.part(paved.into_iter());
                (part.material, part.colours, part.blend) = Default::default();
                paving.meshes.push(part);
                mesh.triangles = rest;
            }
        }
        paving.materials.truncate(paving.meshes.len());
        land.append(paving);
        land
    }

    /// The merged meshes of small things, and the instances of large ones.
    fn standing(&self, job: Job) -> Result<[Model; 2], JobError> {
        let threads = &self.roads.threads;
        let ground = Ground::new(self);
        let of_lots = threads.map_runs(self.own_lots.len(), |run| {
            let mut chunks = Chunks::new(1.0);
            for lot in &self.own_lots[run] {
                let mut chunk = chunks.at(lot.frame().centre);
                if self.rules.buildings && self.look.building_on(lot).is_none() {
                    windows::add(lot, self.has_detail, &mut chunk);
                }
                self.has_detail.then(|| ground.garden(lot, &mut chunk));
            }
            chunks
        });
        job.go_on()?;
        let (beside_roads, scattered) = threads.join(|| ground.roadside(), || ground.scatter(job));

        let look_up = |name: &str| self.look.material(name);
        let mut writer = PartWriter::new(Model::default(), &look_up);
        for lot in self.own_lots.iter().enumerate().filter(|_| self.rules.buildings) {
            buildings::add(&mut writer, lot, self.terrain, self.look, self.has_detail);
        }
        let mut chunks = Chunks::new(1.0);
        for item in beside_roads.into_iter().chain(scattered?) {
            match item {
                Item::Model { piece, name, base, yaw } => {
                    writer.place(name, Role::Prop, piece, base, DQuat::from_rotation_y(yaw))
                }
                Item::Plant(plant) => plant.add(self.has_detail, &mut writer, &mut chunks),
                Item::Lamp { base, towards } => {
                    roadside::add_lamp(base, towards, &mut chunks.at(base.xz()))
                }
            }
        }
        Ok([
            Chunks::into_model(of_lots.into_iter().chain([chunks]).collect(), threads),
            writer.model,
        ])
    }
}

impl<'a> Ground<'a> {
    fn new(dresser: &'a Dresser<'a>) -> Self {
        let mut lots = Grid::new(dresser.terrain.corners(), 24.0);
        for lot in dresser.lots {
            let [a, b, c, d] = lot.corners();
            lots.insert(bounds(&[a, b, c, d, lot.door().road]), lot);
        }
        Self {
            dresser,
            clearances: Clearances::new(dresser.layout.roads, dresser.layout.design),
            lots,
        }
    }

    fn zone_at(&self, point: DVec2) -> Zone {
        self.dresser.zoning.painted(point).unwrap_or_else(|| self.dresser.blocks.zone_at(point))
    }

    /// The point on the ground, if it is dry and so far from every pavement, and from every building and path.
    fn free_spot(&self, point: DVec2, from_roads: f64, from_lots: f64) -> Option<DVec3> {
        let Dresser { terrain, roads, .. } = self.dresser;
        let y = terrain.height(point.x, point.y).filter(|&y| y > roads.water())?;
        let is_in_way = |lot: &Lot| {
            let door = lot.door();
            lot.frame().distance_to(point) < from_lots
                || distance_to_segment(point, door.sill.xz(), door.road)
                    < PATH_WIDTH / 2.0 + from_lots.min(from_roads)
        };
        let is_free = self.clearances.distance(point, from_roads) >= from_roads
            && !self.lots.near([point; 2], from_lots + PATH_WIDTH).any(is_in_way)
            && !roads.keeps_out(point, 0.0);
        is_free.then(|| at_height(point, y))
    }

    /// A kit's model on a spot, down at the lowest ground under it.
    fn standing_on(&self, piece: &'a Piece, name: &'static str, spot: DVec3, yaw: f64) -> Item<'a> {
        let slope = self.dresser.terrain.plane_near(spot.xz()).1.length();
        let sunk = slope * (piece.size.xz().max_element() / 2.0).min(2.0);
        Item::Model { piece, name, base: spot - DVec3::Y * sunk, yaw }
    }
}

/// The four sides of an upright post between two heights. With no top, it is never the ground.
fn add_post(
    chunk: &mut Chunk,
    surface: &'static Surface,
    outline: Rectangle,
    [low, high]: [f64; 2],
) {
    for (from, to) in sides(&outline.corners()) {
        chunk.face(
            surface,
            [at_height(from, low), at_height(to, low)],
            [at_height(from, high), at_height(to, high)],
        );
    }
}
