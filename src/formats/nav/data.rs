//! All that a .nav holds. Ids are as stored: 0 means none, and any may dangle.

use super::{Approach, Encounter, HidingSpot, List, Visible};
use crate::geometry::{Bounds, Vec3};

pub(super) const MAGIC: u32 = 0xFEED_FACE;
pub(super) const NEWEST_VERSION: u32 = 16;

/// The first version that has each part.
pub(super) mod since {
    pub const LADDERS: u32 = 6;
    pub const AREA_LADDERS: u32 = 7;
    pub const OCCUPY_TIMES: u32 = 8;
    pub const SHORT_ATTRIBUTES: u32 = 9;
    pub const SUBVERSION: u32 = 10;
    pub const LIGHT: u32 = 11;
    pub const UNNAMED_AREAS: u32 = 12;
    pub const LONG_ATTRIBUTES: u32 = 13;
    pub const ANALYSED: u32 = 14;
    /// From here on approaches are Counter-Strike's own, and follow the area.
    pub const NO_APPROACHES: u32 = 15;
    pub const VISIBILITY: u32 = 16;
}

/// What a game adds to the end of each area.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Nothing, as in NT;RE.
    Plain,
    /// Approaches.
    CounterStrike,
    /// Flags.
    TeamFortress,
}

/// A field that the file's version lacks has its default value, and is not written.
#[derive(Clone, Debug, PartialEq)]
pub struct NavFile {
    pub version: u32,
    pub subversion: u32,
    pub layout: Layout,
    /// The size in bytes of the .bsp that the mesh was saved for.
    pub bsp_size: u32,
    /// Set when an analysis ends. It does not prove that the areas have visibility.
    pub analysed: bool,
    /// The names of places, each with its closing NUL.
    pub places: Vec<Vec<u8>>,
    pub has_unnamed_areas: bool,
    pub areas: Vec<NavArea>,
    pub ladders: Vec<NavLadder>,
}

/// An empty mesh as NT;RE writes it.
impl Default for NavFile {
    fn default() -> Self {
        Self {
            version: NEWEST_VERSION,
            subversion: 0,
            layout: Layout::Plain,
            bsp_size: 0,
            analysed: true,
            places: Vec::new(),
            has_unnamed_areas: true,
            areas: Vec::new(),
            ladders: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NavArea {
    pub id: u32,
    pub attributes: u32,
    /// The corner with the least x and y.
    pub north_west: Vec3,
    pub south_east: Vec3,
    pub north_east_z: f32,
    pub south_west_z: f32,
    /// The areas that it leads to: north, east, south, west.
    pub links: [Vec<u32>; 4],
    pub ladders_up: Vec<u32>,
    pub ladders_down: Vec<u32>,
    pub hiding_spots: List<HidingSpot>,
    /// Before version 15.
    pub approaches: List<Approach>,
    pub encounters: List<Encounter>,
    /// Counted from 1 in the file's `places`; 0 is none.
    pub place: u16,
    /// The seconds that each team needs to get here.
    pub occupy_times: [f32; 2],
    /// At the north-west, north-east, south-east and south-west corners, from 0 to 1.
    pub light: [f32; 4],
    /// The areas that it sees, or with `inherits_from`, how they differ from that area's.
    pub visible: List<Visible>,
    pub inherits_from: u32,
    /// Only in [`Layout::CounterStrike`].
    pub game_approaches: List<Approach>,
    /// Only in [`Layout::TeamFortress`].
    pub game_flags: u32,
}

impl NavArea {
    /// The box between its north-west and south-east corners.
    pub fn extent(&self) -> Bounds {
        Bounds::between(self.north_west, self.south_east)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NavLadder {
    pub id: u32,
    pub width: f32,
    pub top: Vec3,
    pub bottom: Vec3,
    pub length: f32,
    /// The way its face looks, toward the climber: 0 north, 1 east, 2 south, 3 west.
    pub direction: u32,
    pub top_forward: u32,
    pub top_left: u32,
    pub top_right: u32,
    pub top_behind: u32,
    pub bottom_area: u32,
    /// Only in version 6.
    pub dangling: bool,
}
