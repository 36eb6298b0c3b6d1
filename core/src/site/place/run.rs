//! Runs of short tiles, which follow a bend and the ground as one long box cannot.

use glam::{DVec2, DVec3, Vec3Swizzles};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Filter;
use crate::InvalidValue;
use crate::error::check_range;
use crate::geometry::plane::{at_height, facing, length, yaw_towards};
use crate::site::earthworks::checked_path;
use crate::site::prop::check_name;
use crate::site::{Form, Prop, Stage};
use crate::terrain::check_coordinate;

// Lengths are metres.
const TILE_LENGTH: f64 = 3.0;
const DECK_THICKNESS: f64 = 0.4;
const TILES_PER_PIER: usize = 3;
const RISER: f64 = 0.18;

/// Paving shows this far above the ground, and is bedded this far into it.
const PAVING: [f64; 2] = [0.06, 0.1];

/// What a run is made of, and how its height is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Course {
    /// Slabs that lie on the ground. Grade it first, or they step against each other.
    Paving,
    /// A deck on piers, with its top at `y` while the ground falls away.
    Pinned { y: f64 },
    /// A deck on piers that climbs evenly between two heights.
    Sloped { from: f64, to: f64 },
    /// Steps between two heights, solid down to the ground.
    Stairs { from: f64, to: f64 },
    /// A wall that stands `height` above the ground.
    Wall { height: f64 },
    /// A wall with merlons on its left.
    Rampart { height: f64 },
}

/// Tiles along a path.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Run {
    /// The ids' first part.
    pub name: String,
    /// What it is.
    pub course: Course,
    /// Its middle line, as `[x, z]` points.
    pub path: Vec<[f64; 2]>,
    /// Its width.
    pub width: f64,
    /// Tiles that fail one are left out, which makes a gap in a wall where a way passes.
    #[serde(default)]
    pub filters: Vec<Filter>,
    /// Its material, if not "paving" or "wall".
    pub material: Option<String>,
    /// Its group, if not "walls" for a wall or "ways" for the rest.
    pub group: Option<String>,
}

impl Run {
    /// A run with no filter.
    pub fn new(
        name: impl Into<String>,
        course: Course,
        path: impl IntoIterator<Item = impl Into<[f64; 2]>>,
        width: f64,
    ) -> Self {
        let path = path.into_iter().map(Into::into).collect();
        Self {
            name: name.into(),
            course,
            path,
            width,
            filters: Vec::new(),
            material: None,
            group: None,
        }
    }

    pub(in crate::site) fn filtered(self, filters: impl Into<Vec<Filter>>) -> Self {
        Self { filters: filters.into(), ..self }
    }

    pub(in crate::site) fn made_of(self, material: &str) -> Self {
        Self { material: Some(material.into()), ..self }
    }

    pub(in crate::site) fn in_group(self, group: &str) -> Self {
        Self { group: Some(group.into()), ..self }
    }

    fn validate(&self) -> Result<(), InvalidValue> {
        check_name("name", &self.name)?;
        check_range("width", self.width, 0.01..=100.0)?;
        self.filters.iter().try_for_each(Filter::validate)?;
        match self.course {
            Course::Paving => Ok(()),
            Course::Pinned { y } => check_coordinate("y", y),
            Course::Sloped { from, to } | Course::Stairs { from, to } => check_coordinate(
                "from", from,
            )
            .and(check_range("to", to, from - 1000.0..=from + 1000.0)),
            Course::Wall { height } | Course::Rampart { height } => {
                check_range("height", height, 0.01..=1000.0)
            }
        }
    }

    /// A level tile over a stretch, with no height yet.
    fn tile(&self, stretch: &PathPiece) -> Prop {
        let way = !matches!(self.course, Course::Wall { .. } | Course::Rampart { .. });
        let (material, group) = if way { ("paving", "ways") } else { ("wall", "walls") };
        let form = if matches!(self.course, Course::Rampart { .. }) {
            Form::Battlement
        } else {
            Form::Box
        };
        let [from, to] = stretch.ends;
        let size = DVec3::new(self.width, 1.0, from.distance(to));
        let tile =
            Prop::standing(&self.name, form, from.midpoint(to), size, yaw_towards(to - from));
        Prop {
            way,
            ..tile
                .made_of(self.material.as_deref().unwrap_or(material))
                .in_group(self.group.as_deref().unwrap_or(group))
        }
    }
}

/// One tile's part of a path.
struct PathPiece {
    ends: [DVec2; 2],
    /// How far along the path each end is, from 0 to 1.
    shares: [f64; 2],
}

/// Each reaches a little past a bend, to close the gap on its outside.
fn stretches(path: &[DVec2], longest: f64, width: f64) -> Vec<PathPiece> {
    let heading = |at: usize| (path[at + 1] - path[at]).normalize_or_zero();
    let mitre = |at: usize| {
        let inner =
            (1..path.len() - 1).contains(&at).then(|| heading(at - 1).angle_to(heading(at)).abs());
        inner.map_or(0.0, |turn| width / 2.0 * libm::tan(turn / 2.0).min(1.0))
    };
    let total = length(path);
    let mut walked = 0.0;
    let mut all = Vec::new();
    for at in 0..path.len() - 1 {
        let side = path[at].distance(path[at + 1]);
        let count = (side / longest - 1e-9).ceil().max(1.0);
        let mut marks: Vec<_> =
            (0..=count as usize).map(|mark| side * mark as f64 / count).collect();
        marks[0] -= mitre(at);
        marks[count as usize] += mitre(at + 1);
        all.extend(marks.windows(2).filter(|pair| pair[1] - pair[0] > 0.002).map(|pair| {
            PathPiece {
                ends: [0, 1].map(|end| path[at] + heading(at) * pair[end]),
                shares: [0, 1].map(|end| (walked + pair[end]) / total),
            }
        }));
        walked += side;
    }
    all
}

/// Tilts a level tile so that its top passes through `top` at its middle with a rise over run.
fn tilted(tile: Prop, top: f64, slope: f64, thickness: f64) -> Prop {
    let size = DVec3::new(tile.size.x, thickness, tile.size.z * libm::hypot(1.0, slope));
    let tile = Prop { size, pitch: libm::atan(slope), ..tile };
    Prop { position: tile.position.with_y(top) - tile.rotation() * DVec3::Y * thickness, ..tile }
}

impl Stage {
    /// Lays a run's tiles.
    pub fn lay(&mut self, run: &Run) -> Result<(), InvalidValue> {
        run.validate()?;
        let path = checked_path(&run.path)?;
        let longest = match run.course {
            Course::Stairs { from, to } => {
                let tread = length(&path) / ((to - from).abs() / RISER).ceil().max(1.0);
                check_range("the depth of a stair's treads", tread, 0.01..=50_000.0)?;
                tread
            }
            _ => TILE_LENGTH.max(run.width),
        };
        for (index, stretch) in stretches(&path, longest, run.width).iter().enumerate() {
            let tile = run.tile(stretch);
            if !self.admits(&tile, &run.filters)? {
                continue;
            }
            let [low, high] = self.terrain().range_under(&tile.footprint());
            let upright = |top: f64| Prop {
                position: tile.position.with_y(low),
                size: tile.size.with_y(top - low),
                ..tile.clone()
            };
            let level_at =
                |from: f64, to: f64| stretch.shares.map(|share| from + (to - from) * share);
            let laid = match run.course {
                // Tilting a slab lengthens its footprint.
                Course::Paving => {
                    let slab = self.slab(tile, stretch);
                    self.admits(&slab, &run.filters)?.then_some(slab)
                }
                Course::Pinned { y } => self.deck(tile, [y; 2], index)?,
                Course::Sloped { from, to } => self.deck(tile, level_at(from, to), index)?,
                Course::Stairs { from, to } => {
                    let [near, far] = level_at(from, to);
                    (near.max(far) > low + 0.1).then(|| upright(near.max(far)))
                }
                Course::Wall { height } | Course::Rampart { height } => {
                    Some(upright(high + height))
                }
            };
            if let Some(tile) = laid {
                let id = self.next_id(&run.name);
                self.add(Prop { id, ..tile })?;
            }
        }
        Ok(())
    }

    fn slab(&self, tile: Prop, stretch: &PathPiece) -> Prop {
        let [near, far] = stretch.ends.map(|end| self.terrain().height_near(end));
        let slope = (far - near) / tile.size.z;
        let [low, high] = self.range_under_slope(&tile, slope);
        tilted(tile, high + PAVING[0], slope, high - low + PAVING[0] + PAVING[1])
    }

    /// The ground under a tile, measured from a plane that slopes along it through height 0.
    fn range_under_slope(&self, tile: &Prop, slope: f64) -> [f64; 2] {
        let middle = tile.position.xz();
        let ahead = facing(tile.yaw);
        self.terrain().range_over_plane(&tile.footprint(), |at| slope * (at - middle).dot(ahead))
    }

    /// A deck's tile, unless the ground hides it. Every few have a pier, where no way passes below.
    fn deck(
        &mut self,
        tile: Prop,
        [near, far]: [f64; 2],
        index: usize,
    ) -> Result<Option<Prop>, InvalidValue> {
        let top = near.midpoint(far);
        let slope = (far - near) / tile.size.z;
        if top <= self.range_under_slope(&tile, slope)[0] {
            return Ok(None);
        }
        let size = DVec3::new(0.5 * tile.size.x, 1.0, (0.2 * tile.size.x).min(tile.size.z));
        let pier = Prop { id: format!("{}-pier", tile.id), size, way: false, ..tile.clone() };
        let outline = pier.footprint();
        let ground = self.terrain().range_under(&outline)[0];
        let height = top - DECK_THICKNESS / 2.0 - ground;
        let blocks_way = !self.ways.clear_of(&outline, 0.1, |_| false);
        if index % TILES_PER_PIER == 1 && height > DECK_THICKNESS && !blocks_way {
            let position = at_height(pier.position.xz(), ground);
            self.rest_numbered(Prop { position, size: size.with_y(height), ..pier })?;
        }
        Ok(Some(tilted(tile, top, slope, DECK_THICKNESS)))
    }
}
