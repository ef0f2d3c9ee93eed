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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Check {
    WrongMesh,
    NoVisibility,
    SpawnOffMesh,
    ObjectiveOffMesh,
    ObjectiveUnreachable,
    LadderBackwards,
    LadderMisplaced,
    LadderNoFoot,
    LadderNoExit,
    LadderDeadEnd,
    LadderMismatch,
    DanglingLink,
    Trap,
    BarrierInArea,
    HoleInArea,
    Hazard,
    SavedBlocker,
    UnmarkedCrouch,
    LadderUnmeshed,
    MissingLink,
}

impl Check {
    pub const ALL: [Self; 20] = [
        Self::WrongMesh,
        Self::NoVisibility,
        Self::SpawnOffMesh,
        Self::ObjectiveOffMesh,
        Self::ObjectiveUnreachable,
        Self::LadderBackwards,
        Self::LadderMisplaced,
        Self::LadderNoFoot,
        Self::LadderNoExit,
        Self::LadderDeadEnd,
        Self::LadderMismatch,
        Self::DanglingLink,
        Self::Trap,
        Self::BarrierInArea,
        Self::HoleInArea,
        Self::Hazard,
        Self::SavedBlocker,
        Self::UnmarkedCrouch,
        Self::LadderUnmeshed,
        Self::MissingLink,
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

    /// That of its faults as a rule. A single fault can be less grave.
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

    /// What mends it, as a sentence.
    pub fn mend(self) -> &'static str {
        match self {
            Self::WrongMesh => {
                "Put this map's own mesh in its place, or make one with nav_generate."
            }
            Self::NoVisibility => "Run nav_edit 1; nav_analyze, which also saves the mesh.",
            Self::SpawnOffMesh => {
                "Mesh the floor under the spawn and run nav_analyze, or move the spawn."
            }
            Self::ObjectiveOffMesh => {
                "Mesh the floor by the objective and run nav_analyze, or move the objective."
            }
            Self::ObjectiveUnreachable => {
                "Link the parts of the mesh by a way that every class can take."
            }
            Self::LadderBackwards => "Aim at the ladder and use nav_ladder_flip.",
            Self::LadderMisplaced => "Delete the ladder, and build it again with nav_build_ladder.",
            Self::LadderNoFoot => "Connect the ladder to an area at its foot, or delete it.",
            Self::LadderNoExit => "Connect the ladder to an area ahead of or beside its top.",
            Self::LadderDeadEnd => "Link the areas at the top to the floor beyond them.",
            Self::LadderMismatch => "Disconnect the area from the ladder, then connect them again.",
            Self::DanglingLink => {
                "Run linkwalk mend, which drops the reference. The game crashes on a link or a ladder list that names nothing."
            }
            Self::Trap => "Add a way out, or cut the links that lead in.",
            Self::BarrierInArea => {
                "Split the area at the barrier, disconnect the halves and run nav_analyze; or clear the way."
            }
            Self::HoleInArea => {
                "Split the area round the hole, delete the part over it and run nav_analyze."
            }
            Self::Hazard => "Cut the links that lead in, or move the trigger.",
            Self::SavedBlocker => {
                "Nothing is needed: the first round clears the flag. No console command does."
            }
            Self::UnmarkedCrouch => {
                "Mark the area CROUCH. If only a part is low, split it first and end with nav_analyze."
            }
            Self::LadderUnmeshed => "Aim at the ladder and use nav_build_ladder.",
            Self::MissingLink => {
                "Connect the two areas. If they are wider than the opening, split them first and end with nav_analyze."
            }
        }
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
