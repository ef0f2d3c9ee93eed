//! What `lint` reports.

use std::fmt;
use std::str::FromStr;

use anyhow::Result;

use crate::geometry::{Bounds, Vec3};
use crate::mesh::{Area, AreaId, Ladder, LadderId};
use crate::words;

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub check: Check,
    pub subject: Subject,
    /// Where to stand to see it.
    pub position: Vec3,
    /// What is wrong, as a clause that starts in lower case. It may hold names from the map.
    pub message: String,
    /// The space that it takes up, by which it is known again in another version of the mesh.
    pub extent: Vec<Bounds>,
}

impl Fault {
    pub(super) fn on_area(check: Check, area: &Area, message: String) -> Self {
        let (subject, position) = (Subject::Area(area.id), area.level(area.centre()));
        Self { check, subject, position, message, extent: vec![area.bounds()] }
    }

    pub(super) fn on_ladder(check: Check, ladder: &Ladder, end: Vec3, message: String) -> Self {
        let extent = vec![Bounds::between(end, end)];
        Self { check, subject: Subject::Ladder(ladder.id), position: end, message, extent }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Check {
    LadderNoFoot,
    LadderNoExit,
    LadderDeadEnd,
    LadderMismatch,
    DanglingLink,
    Trap,
    SavedBlocker,
    UnmarkedCrouch,
    LadderUnmeshed,
}

impl Check {
    pub const ALL: [Self; 9] = [
        Self::LadderNoFoot,
        Self::LadderNoExit,
        Self::LadderDeadEnd,
        Self::LadderMismatch,
        Self::DanglingLink,
        Self::Trap,
        Self::SavedBlocker,
        Self::UnmarkedCrouch,
        Self::LadderUnmeshed,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::LadderNoFoot => "ladder-no-foot",
            Self::LadderNoExit => "ladder-no-exit",
            Self::LadderDeadEnd => "ladder-dead-end",
            Self::LadderMismatch => "ladder-mismatch",
            Self::DanglingLink => "dangling-link",
            Self::Trap => "trap",
            Self::SavedBlocker => "saved-blocker",
            Self::UnmarkedCrouch => "unmarked-crouch",
            Self::LadderUnmeshed => "ladder-unmeshed",
        }
    }

    /// What mends it, as a sentence.
    pub fn mend(self) -> &'static str {
        match self {
            Self::LadderNoFoot => "Connect the ladder to an area at its foot, or delete it.",
            Self::LadderNoExit => "Connect the ladder to an area ahead of or beside its top.",
            Self::LadderDeadEnd => "Link the areas at the top to the floor beyond them.",
            Self::LadderMismatch => "Disconnect the area from the ladder, then connect them again.",
            Self::DanglingLink => "Load and save the mesh in the game, then relink what is lost.",
            Self::Trap => "Add a way out, or cut the links that lead in.",
            Self::SavedBlocker => "Clear the area's blocked attribute and save the mesh.",
            Self::UnmarkedCrouch => "Mark the area CROUCH, split first if only a part is low.",
            Self::LadderUnmeshed => "Aim at the ladder and use nav_build_ladder.",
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

/// Prints as `12` for an area, `L7` for a ladder, and `brush 3` for a thing in the map.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    Area(AreaId),
    Ladder(LadderId),
    /// A brush or a model of which the mesh knows nothing.
    Solid(String),
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Area(id) => write!(f, "{id}"),
            Self::Ladder(id) => write!(f, "L{id}"),
            Self::Solid(name) => f.write_str(name),
        }
    }
}

impl From<&str> for Subject {
    fn from(text: &str) -> Self {
        let ladder = || text.strip_prefix('L')?.parse().ok().map(LadderId).map(Self::Ladder);
        let area = text.parse().ok().map(AreaId).map(Self::Area);
        area.or_else(ladder).unwrap_or_else(|| Self::Solid(text.to_owned()))
    }
}
