//! What came of a route.

use std::fmt;
use std::str::FromStr;

use super::{Doubts, RouteSpec, SetIndex};
use crate::bot::RuleMask;
use crate::geometry::Vec3;
use crate::load::HazardIndex;
use crate::mesh::{AreaIndex, LinkIndex};
use crate::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RouteOutcome {
    Clean,
    /// It arrived, but was stuck on the way.
    Recovered,
    /// It had too many stuck events, or time ran out after one.
    Stuck,
    Timeout,
    /// The first plan or a later one found no way to the goal.
    NoPath,
    Died,
}

impl RouteOutcome {
    pub const ALL: [Self; 6] =
        [Self::Clean, Self::Recovered, Self::Stuck, Self::Timeout, Self::NoPath, Self::Died];

    pub fn name(self) -> &'static str {
        ["clean", "recovered", "stuck", "timeout", "no-path", "died"][self as usize]
    }

    pub fn is_clean(self) -> bool {
        self == Self::Clean
    }

    pub fn has_arrived(self) -> bool {
        matches!(self, Self::Clean | Self::Recovered)
    }
}

impl fmt::Display for RouteOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for RouteOutcome {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        words::choose("outcome", text, Self::ALL, Self::name)
    }
}

/// One of the game's reports that a bot is stuck. They repeat every second while it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StuckEvent {
    pub tick: u32,
    /// The feet.
    pub position: Vec3,
    /// The area that the bot believed it was in.
    pub area: AreaIndex,
    /// The link of its plan that it was taking. There is none in the goal's area.
    pub link: Option<LinkIndex>,
    /// The tick at which it got to this place.
    pub since: u32,
    /// The ticks from `since`, or from the event before if that is later, until the next event or
    /// until the bot got free. No tick is charged to two events.
    pub lost: u32,
    /// Those of this place and this link alone.
    pub doubts: Doubts,
}

/// One route under one rule set.
#[derive(Clone, Debug, PartialEq)]
pub struct RouteResult {
    pub spec: RouteSpec,
    pub set: SetIndex,
    /// The areas of the first plan. There are none if it failed.
    pub planned: Vec<AreaIndex>,
    pub outcome: RouteOutcome,
    pub ticks: u32,
    /// The feet after the last tick.
    pub end: Vec3,
    pub health: i32,
    pub stuck: Vec<StuckEvent>,
    /// Those of the whole way that it went.
    pub doubts: Doubts,
    /// The last that acted on the bot. If it died, that killed it; with none, a fall did.
    pub hazard: Option<HazardIndex>,
    /// The roster's rules that acted in it, or would have.
    pub acted: RuleMask,
    /// Where the feet went from the start to the end, thinned for drawing.
    pub trail: Vec<Vec3>,
}
