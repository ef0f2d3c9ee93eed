//! What each kind of fault knows of itself, for reports to word and for `mend` to act on.

use super::Check;
use crate::bot::Refusal;
use crate::geometry::Vec3;
use crate::mesh::{AreaId, Direction, LadderId, LinkId};

/// Sizes are in units. Names come from the map.
#[derive(Clone, Debug, PartialEq)]
pub enum Facts {
    NoAreas,
    /// So many of the mesh's areas have no floor in the map.
    NoFloor {
        lacking: usize,
        areas: usize,
    },
    Dangling(Reference),
    /// So many of the mesh's areas see nothing.
    Blind {
        blind: usize,
        areas: usize,
    },
    /// So many spawns of one class, close together.
    SpawnOffMesh {
        count: usize,
    },
    ObjectiveOffMesh,
    /// No plan leads to the fault's subject from so many of the starts that should have one.
    Unreachable {
        goal: Goal,
        failing: usize,
        starts: usize,
        example: Vec3,
    },
    Trap {
        areas: Vec<AreaId>,
        ways_in: Vec<LinkId>,
        /// The lowest of the links out, all of which the planner refuses, with its rise.
        way_out: Option<(LinkId, Refusal, f32)>,
    },
    /// A bot that comes in by one link is stopped before it gets to the other.
    Barrier {
        way_in: LinkId,
        way_out: LinkId,
        blocker: String,
    },
    /// The same, but it falls.
    Hole {
        way_in: LinkId,
        way_out: LinkId,
    },
    Hazard {
        areas: Vec<AreaId>,
        ways_in: Vec<LinkId>,
        trigger: String,
        kills: bool,
    },
    LadderNoFoot,
    LadderNoExit {
        behind: Option<AreaId>,
    },
    LadderDeadEnd {
        tops: Vec<AreaId>,
    },
    /// `wall` fills the space where a climber would be.
    LadderBackwards {
        wall: String,
    },
    LadderMisplaced(Vec<Misplacement>),
    /// The ladder names an area that does not list it.
    LadderNotListed {
        area: AreaId,
        end: End,
    },
    /// An area lists the ladder, which does not name it.
    LadderNotNaming {
        area: AreaId,
        end: End,
    },
    LadderUnmeshed {
        height: f32,
    },
    SavedBlocker,
    UnmarkedCrouch {
        clearance: f32,
        ceiling: Option<String>,
    },
    MissingLink {
        from: AreaId,
        to: AreaId,
        direction: Direction,
        /// The first and last points of `from`'s edge at which a hull's centre gets through.
        opening: [Vec3; 2],
        /// None if the mesh has no way between them.
        way_round: Option<f32>,
    },
    /// A fault from a stored run, of which only the words were kept.
    Recorded {
        check: Check,
        message: String,
    },
}

/// What a dangling reference names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reference {
    /// In an area's links.
    Link(AreaId),
    /// In an area's ladder lists.
    Ladder(LadderId),
    /// In one of a ladder's slots, which the game takes as empty.
    Slot(AreaId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Objective,
    OtherTeam,
    /// The other team, which can be met on the way but whose spawns cannot be entered.
    OtherTeamsSpawns,
    /// The rest of the spawns, on a map with no teams.
    OtherSpawns,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Bottom,
    Top,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Misplacement {
    Width(f32),
    /// How far its top is over its bottom.
    Height(f32),
    /// The length that the planner charges for, where the ends say otherwise.
    Length {
        stored: f32,
        real: f32,
    },
    FarFrom {
        area: AreaId,
        end: End,
        distance: f32,
    },
    /// Within so many units of it.
    NothingToClimb(f32),
}

impl Facts {
    pub(super) fn check(&self) -> Check {
        match self {
            Self::NoAreas | Self::NoFloor { .. } => Check::WrongMesh,
            Self::Dangling(_) => Check::DanglingLink,
            Self::Blind { .. } => Check::NoVisibility,
            Self::SpawnOffMesh { .. } => Check::SpawnOffMesh,
            Self::ObjectiveOffMesh => Check::ObjectiveOffMesh,
            Self::Unreachable { .. } => Check::ObjectiveUnreachable,
            Self::Trap { .. } => Check::Trap,
            Self::Barrier { .. } => Check::BarrierInArea,
            Self::Hole { .. } => Check::HoleInArea,
            Self::Hazard { .. } => Check::Hazard,
            Self::LadderNoFoot => Check::LadderNoFoot,
            Self::LadderNoExit { .. } => Check::LadderNoExit,
            Self::LadderDeadEnd { .. } => Check::LadderDeadEnd,
            Self::LadderBackwards { .. } => Check::LadderBackwards,
            Self::LadderMisplaced(_) => Check::LadderMisplaced,
            Self::LadderNotListed { .. } | Self::LadderNotNaming { .. } => Check::LadderMismatch,
            Self::LadderUnmeshed { .. } => Check::LadderUnmeshed,
            Self::SavedBlocker => Check::SavedBlocker,
            Self::UnmarkedCrouch { .. } => Check::UnmarkedCrouch,
            Self::MissingLink { .. } => Check::MissingLink,
            Self::Recorded { check, .. } => *check,
        }
    }
}
