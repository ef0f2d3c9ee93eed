//! Ladders. Two pieces of the bot climb them and can both be at work: an approach and a climb that
//! the monitor starts, and an older routine that the path follower starts.

mod approach;
mod climb;
mod routine;
mod style;

pub(super) use approach::Approach;
pub use approach::{ApproachStyle, MOUNT_RANGE, StockApproach, line_up_distance};
pub(super) use climb::Climb;
pub use routine::{Descent, Routine};
pub use style::{Arrival, ClimbStyle, Exit, StockStyle, WayOff};

use super::{Action, Bot};
use crate::geometry::Vec3;
use crate::mesh::{AreaIndex, LadderIndex, Way};

/// The monitor takes over within this of the end where one gets on, in units.
const APPROACH_RANGE: f32 = 100.0;
/// A direction whose cosine with a ladder's normal is below this runs squarely at its face.
pub const SQUARE_ON: f32 = -0.9;

/// A ladder as a bot climbs it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rungs {
    pub top: Vec3,
    pub bottom: Vec3,
    pub length: f32,
    pub width: f32,
    /// Points out of the face that is climbed.
    pub normal: Vec3,
}

impl Rungs {
    /// The point of its centre line at a height, or the end nearest that height.
    pub fn at_height(&self, z: f32) -> Vec3 {
        if z <= self.bottom.z {
            self.bottom
        } else if z >= self.top.z {
            self.top
        } else {
            self.bottom.lerp(self.top, (z - self.bottom.z) / (self.top.z - self.bottom.z))
        }
    }

    /// The end where one gets on, then the other.
    pub fn ends(&self, going: Going) -> (Vec3, Vec3) {
        match going {
            Going::Up => (self.bottom, self.top),
            Going::Down => (self.top, self.bottom),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Going {
    Up,
    Down,
}

/// The stretch of a path that a ladder covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LadderLeg {
    pub ladder: LadderIndex,
    pub rungs: Rungs,
    pub going: Going,
    /// The area at its far end.
    pub landing: AreaIndex,
    /// The area of the path's next node that is no ladder's: the one after the landing, if the path goes on.
    pub beyond: AreaIndex,
}

impl<'a> Bot<'a> {
    /// The ladder that the target node stands for.
    fn target_ladder(&self) -> Option<LadderLeg> {
        let nodes = self.nodes_ahead();
        let (ladder, going) = match nodes.first()?.link? {
            (_, Way::Up(ladder)) => (ladder, Going::Up),
            (_, Way::Down(ladder)) => (ladder, Going::Down),
            (_, Way::Floor(_)) => return None,
        };
        let beyond = nodes.iter().find(|node| !node.is_ladder())?.area;
        let rungs = self.probes.terrain.rungs(ladder);
        Some(LadderLeg { ladder, rungs, going, landing: nodes[0].area, beyond })
    }

    pub(super) fn notice_ladder(&mut self) -> Option<Action<'a>> {
        let leg = self.target_ladder()?;
        if self.player.ladder.is_some() {
            return Some(Action::Climb(Climb::start(self, leg)));
        }
        let is_near = leg.rungs.ends(leg.going).0.distance(self.feet()) < APPROACH_RANGE;
        is_near.then(|| Action::Approach(Approach::start(self, leg)))
    }
}
