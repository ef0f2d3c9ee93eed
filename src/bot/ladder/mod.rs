//! Ladders. Two pieces of the bot climb them and can both be at work: an approach and a climb that
//! the monitor starts, and an older routine that the path follower starts.

mod approach;
mod climb;
mod routine;

pub(super) use approach::Approach;
pub(super) use climb::Climb;
pub use climb::{Arrival, Ascent, Exit, StockAscent, WayOff};
pub(super) use routine::Routine;

use super::{Action, Bot, NodeKind};
use crate::geometry::Vec3;

/// The monitor takes over within this of the end where one gets on, in units.
const APPROACH_RANGE: f32 = 100.0;
/// A direction whose cosine with a ladder's normal is below this runs squarely at its face.
const SQUARE_ON: f32 = -0.9;

/// A ladder as a bot climbs it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rungs {
    pub top: Vec3,
    pub bottom: Vec3,
    pub length: f32,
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
    fn ends(&self, going: Going) -> (Vec3, Vec3) {
        match going {
            Going::Up => (self.bottom, self.top),
            Going::Down => (self.top, self.bottom),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Going {
    Up,
    Down,
}

impl<'a> Bot<'a> {
    /// The ladder that the target node stands for.
    fn target_ladder(&self) -> Option<(Rungs, Going)> {
        let going = match self.path.target_node()?.kind {
            NodeKind::LadderUp => Going::Up,
            NodeKind::LadderDown => Going::Down,
            _ => return None,
        };
        Some((self.probes.terrain.rungs(self.route.way.ladder()?), going))
    }

    pub(super) fn notice_ladder(&mut self) -> Option<Action<'a>> {
        let (rungs, going) = self.target_ladder()?;
        if self.player.ladder.is_some() {
            return Some(Action::Climb(Climb::start(self, rungs, going)));
        }
        let is_near = rungs.ends(going).0.distance(self.feet()) < APPROACH_RANGE;
        is_near.then(|| Action::Approach(Approach::start(rungs, going, self.now)))
    }
}
