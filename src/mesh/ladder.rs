//! A ladder of the mesh.

use std::fmt;

use super::{AreaIndex, Direction};
use crate::geometry::Vec3;

/// A ladder's number in the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LadderId(pub u32);

impl fmt::Display for LadderId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A ladder's index in its mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LadderIndex(pub(super) u32);

impl LadderIndex {
    pub fn get(self) -> usize {
        self.0 as usize
    }
}

/// Its areas say where one gets off. Who may get on is in the areas' own lists, which can disagree.
#[derive(Clone, Debug)]
pub struct Ladder {
    pub index: LadderIndex,
    pub id: LadderId,
    pub width: f32,
    /// The middle of the face's upper edge.
    pub top: Vec3,
    pub bottom: Vec3,
    pub length: f32,
    /// The way its face looks, toward the climber.
    pub facing: Direction,
    pub top_forward: Option<AreaIndex>,
    pub top_left: Option<AreaIndex>,
    pub top_right: Option<AreaIndex>,
    pub top_behind: Option<AreaIndex>,
    pub bottom_area: Option<AreaIndex>,
}

impl Ladder {
    /// The top areas that the planner climbs to: forward, left and right, never behind. May repeat.
    pub fn exits(&self) -> impl Iterator<Item = AreaIndex> + use<> {
        [self.top_forward, self.top_left, self.top_right].into_iter().flatten()
    }

    /// The exits, then the area behind.
    pub fn top_areas(&self) -> impl Iterator<Item = AreaIndex> + use<> {
        self.exits().chain(self.top_behind)
    }
}
