//! The causes of failure, and the measurements that show each.

use std::fmt;

use super::sizes::Sizes;
use crate::geometry::Vec3;
use crate::load::{HazardIndex, Level};
use crate::mesh::AreaIndex;
use crate::movement::{HULL_WIDTH, STEP_HEIGHT};
use crate::world::{SolidId, Traits};

/// What a bot expects to open or to break.
pub(super) const GIVES_WAY: Traits = Traits::DOOR.union(Traits::BREAKABLE);

/// As in the `cause` column of `links.csv`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cause {
    TooLow,
    TooNarrow,
    NotDucking,
    Breakable,
    Door,
    NoDropColumn,
    Obstacle,
    TooHigh,
    GapTooWide,
    Hazard,
    Snagged,
    LadderMount,
    LadderStall,
    LadderExit,
    MissedLanding,
    Unknown,
}

impl Cause {
    pub fn name(self) -> &'static str {
        match self {
            Self::TooLow => "too-low",
            Self::TooNarrow => "too-narrow",
            Self::NotDucking => "not-ducking",
            Self::Breakable => "breakable",
            Self::Door => "door",
            Self::NoDropColumn => "no-drop-column",
            Self::Obstacle => "obstacle",
            Self::TooHigh => "too-high",
            Self::GapTooWide => "gap-too-wide",
            Self::Hazard => "hazard",
            Self::Snagged => "snagged",
            Self::LadderMount => "ladder-mount",
            Self::LadderStall => "ladder-stall",
            Self::LadderExit => "ladder-exit",
            Self::MissedLanding => "missed-landing",
            Self::Unknown => "unknown",
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What was measured. Sizes are in units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Evidence {
    /// The tallest hull that gets through is lower than the ducked one.
    Low {
        clearance: f32,
    },
    /// There is too little room above a step's full height for the ducked hull to take the step.
    LowOverStep {
        clearance: f32,
    },
    /// The widest hull that gets through is narrower than a player.
    Narrow {
        width: f32,
    },
    /// The bot was held upright by something that it passes ducked.
    Upright {
        clearance: f32,
    },
    /// The way is free once this is taken out.
    Breakable,
    Door,
    /// The bot stayed on solid floor where its path told it to drop.
    FloorAtDrop,
    /// Every way through goes over something higher than a step.
    Barrier {
        height: f32,
    },
    /// A ledge is within the class's reach, and the bot did not get up it.
    Ledge {
        height: f32,
    },
    /// The way is shut to a hull of any size, and free once the blocker is taken out.
    Wall {
        height: f32,
    },
    /// The least jump that gets up is beyond the class.
    High {
        rise: f32,
    },
    /// The bot went down a gap that is wider than its jump.
    Gap {
        width: f32,
        reach: f32,
    },
    /// A trigger killed, teleported or pushed it. This is its index among the level's hazards.
    Hazard(HazardIndex),
    /// It died of a fall from this height.
    Fall {
        height: f32,
    },
    /// A free path exists, and the bot was held beside it.
    Corner,
    /// There is nothing to climb where the mesh has its ladder.
    NoFace,
    /// The climbable face is on the other side.
    FacesAway,
    /// The climbable face begins over the bot's head.
    FootOutOfReach {
        height: f32,
    },
    /// Something held the bot short of the ladder.
    WayBarred,
    /// Floor covers the spot where a bot would go down.
    ShaftCovered,
    /// The bot came this near the face, and never attached.
    NeverCaught {
        distance: f32,
    },
    /// It got on, and went back to where it began.
    TurnedBack {
        climbed: f32,
    },
    /// It never got going down, from an area that ends this far short of the rim of the shaft.
    OffRim {
        distance: f32,
    },
    /// On a descent it fell past the ladder, and then climbed back up it.
    FellPast,
    /// It climbed down, and then back up.
    ClimbedBack,
    /// It stopped part of the way along the ladder.
    Stalled {
        climbed: f32,
    },
    /// The climb's teleport put the bot inside a solid.
    Wedged,
    /// The way off at the top is lower than the standing hull.
    LowExit {
        opening: f32,
    },
    /// Something held the bot at the far end.
    ExitBarred,
    /// It got to the top, and came down again.
    FellBack,
    /// The destination has no floor within a step of it.
    NoFloor,
    /// It came down this far over the destination, and this far to the side.
    LandedElsewhere {
        above: f32,
        aside: f32,
    },
    /// It milled about this far under the node that it was making for, or over it. Why is not known.
    OffLevel {
        under: f32,
    },
    /// No test showed a cause.
    Nothing,
}

impl Evidence {
    /// For a way that is shut only by a body with these traits.
    pub(super) fn of_entity(traits: Traits) -> Option<Self> {
        let kinds = [(Traits::BREAKABLE, Self::Breakable), (Traits::DOOR, Self::Door)];
        kinds.into_iter().find(|&(kind, _)| traits.contains(kind)).map(|(_, evidence)| evidence)
    }

    pub fn cause(self) -> Cause {
        match self {
            Self::Low { .. } | Self::LowOverStep { .. } => Cause::TooLow,
            Self::Narrow { .. } => Cause::TooNarrow,
            Self::Upright { .. } => Cause::NotDucking,
            Self::Breakable => Cause::Breakable,
            Self::Door => Cause::Door,
            Self::FloorAtDrop => Cause::NoDropColumn,
            Self::Barrier { .. } | Self::Ledge { .. } | Self::Wall { .. } => Cause::Obstacle,
            Self::High { .. } => Cause::TooHigh,
            Self::Gap { .. } => Cause::GapTooWide,
            Self::Hazard(_) => Cause::Hazard,
            Self::Corner => Cause::Snagged,
            Self::NoFace
            | Self::FacesAway
            | Self::FootOutOfReach { .. }
            | Self::WayBarred
            | Self::ShaftCovered
            | Self::NeverCaught { .. }
            | Self::TurnedBack { .. }
            | Self::OffRim { .. }
            | Self::FellPast => Cause::LadderMount,
            Self::Stalled { .. } | Self::Wedged => Cause::LadderStall,
            Self::LowExit { .. } | Self::ExitBarred | Self::FellBack | Self::ClimbedBack => {
                Cause::LadderExit
            }
            Self::NoFloor | Self::Fall { .. } | Self::LandedElsewhere { .. } => {
                Cause::MissedLanding
            }
            Self::OffLevel { .. } | Self::Nothing => Cause::Unknown,
        }
    }
}

/// A gap's size as it is reported. The engine keeps a hull off each face, so a gap of the hull's own
/// size stops it, and is given as a little less.
pub(super) fn short_of(gap: f32, hull: f32) -> f32 {
    const MARGINS: f32 = 0.1;
    gap.min(hull - MARGINS)
}

/// A measurement, and where it was made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measurement {
    pub evidence: Evidence,
    /// What the hull hit in the trial.
    pub blocker: Option<SolidId>,
    /// What the evidence is about, such as the ceiling that a clearance is under. It is the blocker,
    /// unless the bot was stopped before it got there.
    pub measured: Option<SolidId>,
    /// The feet of a hull that is up against the trouble.
    pub spot: Vec3,
    /// The level direction in which the trouble lies from there.
    pub facing: Vec3,
    /// Of the bot that failed.
    pub bot: Sizes,
}

impl Measurement {
    /// The `have` and `need` columns.
    pub fn sizes(&self) -> Option<(f32, f32)> {
        let Sizes { ducked, standing, .. } = self.bot;
        match self.evidence {
            Evidence::Low { clearance } | Evidence::LowOverStep { clearance } => {
                Some((clearance, ducked))
            }
            Evidence::Narrow { width } => Some((width, HULL_WIDTH)),
            Evidence::Upright { clearance } => Some((clearance, standing)),
            Evidence::Barrier { height }
            | Evidence::Ledge { height }
            | Evidence::Wall { height } => Some((height, STEP_HEIGHT)),
            Evidence::High { rise } => Some((rise, self.bot.jump_height())),
            Evidence::Gap { width, reach } => Some((width, reach)),
            Evidence::LowExit { opening } => {
                Some((opening, if opening < ducked { ducked } else { standing }))
            }
            _ => None,
        }
    }

    /// The `blocker` column, as a mapper would look it up. It may be empty.
    pub fn blocker_name(&self, level: &Level) -> String {
        match (self.evidence, self.blocker) {
            (Evidence::Hazard(index), _) => level.features[index].source.to_string(),
            (_, Some(solid)) => level.world.body_of(solid).source.to_string(),
            (_, None) => String::new(),
        }
    }
}

/// Why one result fails.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnosis {
    pub(super) measurement: Measurement,
    /// The area that the bot believed it was in when it failed.
    pub area: AreaIndex,
    /// The rules under which all its trials are clean, each added to its rule set alone.
    pub mended_by: Vec<&'static str>,
    /// The rules under which the planner refuses the link, and so keeps the class away.
    pub refused_by: Vec<&'static str>,
}

impl Diagnosis {
    pub fn measurement(&self) -> &Measurement {
        &self.measurement
    }

    pub fn cause(&self) -> Cause {
        self.measurement.evidence.cause()
    }
}
