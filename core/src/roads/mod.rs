//! Roads, from lines traced over the land to their meshes.
//!
//! ```text
//! field ─► trace ─► rationalize ─► network/ ─► Roads ─► streets | blocks | clearances
//!                                                 └► kerbs/ ─► carve | layout/ ─► mesh/ | ways/
//! ```
//!
//! `network/` only ever leaves streets out, so what remains is sound by construction. `router/` finds
//! one road between given places, and `graft` lays drawn roads over finished ones.

mod blocks;
mod carve;
mod class;
mod clearances;
mod field;
mod graft;
mod graph;
mod kerbs;
mod layout;
mod mesh;
mod network;
mod outskirts;
mod profile;
mod rationalize;
mod router;
mod settings;
mod streets;
mod trace;
mod ways;
mod welder;

pub use self::blocks::{Block, blocks};
pub use self::carve::Carved;
pub(crate) use self::carve::{
    Pad, carve, carve_with_kerbs, fine_enough_for_roads, parts_for_roads,
};
pub(crate) use self::class::Design;
pub use self::class::{ClassSettings, DrivingSide, RoadClass};
pub(crate) use self::clearances::Clearances;
pub(crate) use self::graft::Graft;
pub use self::graph::{Edge, Roads};
pub(crate) use self::graph::{HalfEdge, MAX_WIDTH};
pub(crate) use self::kerbs::Kerbs;
pub(crate) use self::layout::Layout;
pub(crate) use self::mesh::{Paver, surfaces};
pub(crate) use self::network::{EDGE_LENGTH, LANDING_GRADE_SHARE, landing_grade_share};
pub(crate) use self::outskirts::Outskirts;
pub(crate) use self::profile::{Profile, heights_along};
pub(crate) use self::rationalize::rationalize;
pub(crate) use self::router::{Course, End, Meeting, Router};
pub(crate) use self::settings::RoadSettings;
pub use self::settings::{
    BasisField, CarveSettings, Disc, DrawnRoad, FieldSettings, MeshSettings, RationalizeSettings,
    TraceSettings,
};
pub use self::streets::{Junction, Street, Streets};
pub(crate) use self::trace::{streets_round, trace};
pub(crate) use self::ways::{Door, PATH_WIDTH, Share, Surroundings, WaysFile};
pub use self::ways::{Phase, Signal, WalkableSquare, Way, WayKind, Ways};
pub(crate) use self::welder::Welder;
