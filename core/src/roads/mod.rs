//! Roads, from lines traced over the land to their meshes.
//!
//! ```text
//! field ─► trace ─► rationalize ─► network/ ─► Roads ─► streets | blocks | carve | mesh/
//! ```
//!
//! `network/` only ever leaves streets out, so what remains is sound by construction.

mod blocks;
mod carve;
mod field;
mod graph;
mod mesh;
mod network;
mod profile;
mod rationalize;
mod settings;
mod streets;
mod trace;
mod welder;

pub use self::blocks::{Block, blocks};
pub use self::carve::Carved;
pub(crate) use self::carve::{Pad, carve, fine_enough_for_roads, parts_for_roads};
pub(crate) use self::graph::HalfEdge;
pub use self::graph::{Edge, RoadClass, Roads};
pub(crate) use self::mesh::meshes_of;
pub(crate) use self::network::{EDGE_LENGTH, Freedom, LANDING_GRADE_SHARE, Line};
pub(crate) use self::profile::{Profile, heights_along};
pub(crate) use self::rationalize::{engineer, rationalize};
pub(crate) use self::settings::RoadSettings;
pub use self::settings::{
    BasisField, CarveSettings, Disc, DrawnRoad, FieldSettings, MeshSettings, RationalizeSettings,
    TraceSettings,
};
pub use self::streets::{Junction, Street, Streets};
pub(crate) use self::trace::{Tracer, trace};
pub(crate) use self::welder::Welder;
