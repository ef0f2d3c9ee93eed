//! The checks, and how much each one's faults matter.

use std::fmt;
use std::str::FromStr;

use anyhow::Result;

use crate::words;

/// The gravest sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// Bots cannot play the map, or the game crashes.
    Error,
    /// It costs the bots something.
    Warning,
    /// It is worth knowing, and is never harm.
    Note,
}

impl Severity {
    pub const ALL: [Self; 3] = [Self::Error, Self::Warning, Self::Note];

    pub fn name(self) -> &'static str {
        ["error", "warning", "note"][self as usize]
    }

    /// Whether it fails `lint`, and is harm when it is new.
    pub fn is_harm(self) -> bool {
        self != Self::Note
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Severity {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        words::choose("severity", text, Self::ALL, Self::name)
    }
}

/// In the order in which to mend them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Check {
    WrongMesh,
    DanglingLink,
    NoVisibility,
    SpawnOffMesh,
    ObjectiveOffMesh,
    ObjectiveUnreachable,
    Trap,
    BarrierInArea,
    HoleInArea,
    Hazard,
    LadderBackwards,
    LadderMisplaced,
    LadderNoFoot,
    LadderNoExit,
    LadderDeadEnd,
    UnmarkedCrouch,
    MissingLink,
    LadderUnmeshed,
    LadderMismatch,
    SavedBlocker,
}

impl Check {
    pub const ALL: [Self; 20] = [
        Self::WrongMesh,
        Self::DanglingLink,
        Self::NoVisibility,
        Self::SpawnOffMesh,
        Self::ObjectiveOffMesh,
        Self::ObjectiveUnreachable,
        Self::Trap,
        Self::BarrierInArea,
        Self::HoleInArea,
        Self::Hazard,
        Self::LadderBackwards,
        Self::LadderMisplaced,
        Self::LadderNoFoot,
        Self::LadderNoExit,
        Self::LadderDeadEnd,
        Self::UnmarkedCrouch,
        Self::MissingLink,
        Self::LadderUnmeshed,
        Self::LadderMismatch,
        Self::SavedBlocker,
    ];

    /// The checks that 0.1.0 ran, less `trap`, which then took no account of the planner.
    pub const AS_IN_0_1: [Self; 8] = [
        Self::LadderNoFoot,
        Self::LadderNoExit,
        Self::LadderDeadEnd,
        Self::LadderMismatch,
        Self::DanglingLink,
        Self::SavedBlocker,
        Self::UnmarkedCrouch,
        Self::LadderUnmeshed,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::WrongMesh => "wrong-mesh",
            Self::NoVisibility => "no-visibility",
            Self::SpawnOffMesh => "spawn-off-mesh",
            Self::ObjectiveOffMesh => "objective-off-mesh",
            Self::ObjectiveUnreachable => "objective-unreachable",
            Self::LadderBackwards => "ladder-backwards",
            Self::LadderMisplaced => "ladder-misplaced",
            Self::LadderNoFoot => "ladder-no-foot",
            Self::LadderNoExit => "ladder-no-exit",
            Self::LadderDeadEnd => "ladder-dead-end",
            Self::LadderMismatch => "ladder-mismatch",
            Self::DanglingLink => "dangling-link",
            Self::Trap => "trap",
            Self::BarrierInArea => "barrier-in-area",
            Self::HoleInArea => "hole-in-area",
            Self::Hazard => "hazard",
            Self::SavedBlocker => "saved-blocker",
            Self::UnmarkedCrouch => "unmarked-crouch",
            Self::LadderUnmeshed => "ladder-unmeshed",
            Self::MissingLink => "missing-link",
        }
    }

    /// The usual severity of its faults. A single fault can be less grave.
    pub fn severity(self) -> Severity {
        match self {
            Self::WrongMesh
            | Self::DanglingLink
            | Self::NoVisibility
            | Self::SpawnOffMesh
            | Self::ObjectiveOffMesh
            | Self::ObjectiveUnreachable => Severity::Error,
            Self::Trap
            | Self::BarrierInArea
            | Self::HoleInArea
            | Self::Hazard
            | Self::LadderNoFoot
            | Self::LadderNoExit
            | Self::LadderDeadEnd
            | Self::LadderBackwards
            | Self::LadderMisplaced
            | Self::UnmarkedCrouch => Severity::Warning,
            Self::LadderUnmeshed
            | Self::LadderMismatch
            | Self::SavedBlocker
            | Self::MissingLink => Severity::Note,
        }
    }

    /// Whether it can find nothing in a mesh alone.
    pub fn needs_map(self) -> bool {
        matches!(
            self,
            Self::SpawnOffMesh
                | Self::ObjectiveOffMesh
                | Self::ObjectiveUnreachable
                | Self::BarrierInArea
                | Self::HoleInArea
                | Self::Hazard
                | Self::LadderBackwards
                | Self::UnmarkedCrouch
                | Self::LadderUnmeshed
                | Self::MissingLink
        )
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Check {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        words::choose("check", text, Self::ALL, Self::name)
    }
}
