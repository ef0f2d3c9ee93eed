//! Mends a mesh: proposes edits for each site and fault, and keeps those that walking proves.
//!
//! A [task](task) is worked on a [patch](patch) of the mesh. [`propose`] makes candidates,
//! [`prove`] walks each, and [`search`] goes on until the task is done or nothing more works.
//! [`choose`] puts the tasks' edits together in rank order, and [`check`] judges the whole.

pub mod advice;
mod bench;
mod check;
mod choose;
mod draft;
mod patch;
mod propose;
mod prove;
mod reach;
mod search;
mod task;
mod trips;

pub use bench::{PROOF_TRIALS, Score, guarded_classes};
pub use check::{Harm, HarmKind, Totals, Walked};
pub use choose::Mender;

use crate::audit::lint::Check;
use crate::geometry::Vec3;
use crate::mesh::edit::MeshEdit;
use crate::mesh::{AreaId, LinkId};
use crate::movement::Class;
use draft::Lineage;

/// What is to be mended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    /// By its number in the map's list.
    Site(usize),
    Fault(Check),
}

/// A kind of edit, as a mapper would think of it. Each is one or more [`MeshEdit`]s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    Crouch,
    /// Split an area, and link only the lanes that work.
    Lanes,
    /// Add an area on an obstacle.
    AddArea,
    /// Link to where bots land, in place of where they do not.
    Relink,
    Link,
    FlipLadder,
    MoveLadder,
    /// Grow a ladder's top areas to the rim of the opening.
    FitRim,
    ReconnectLadder,
    DropDangling,
    Cut,
}

impl Remedy {
    /// As in the `edit` column of `mends.csv`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Crouch => "mark-crouch",
            Self::Lanes => "split",
            Self::AddArea => "add-area",
            Self::Relink => "relink",
            Self::Link => "link",
            Self::FlipLadder => "flip-ladder",
            Self::MoveLadder => "move-ladder",
            Self::FitRim => "fit-rim",
            Self::ReconnectLadder => "reconnect-ladder",
            Self::DropDangling => "drop-dangling",
            Self::Cut => "cut",
        }
    }
}

/// Why a candidate does not stand. A link from an area to itself lies inside that area.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objection {
    StillFails,
    /// The class crossed the link, and would not.
    Loses {
        link: LinkId,
        class: Class,
    },
    /// The class would fail on the link more than it did.
    Breaks {
        link: LinkId,
        class: Class,
    },
    /// Without the link the class would lose a place, or a way back.
    CutsOff {
        link: LinkId,
        class: Class,
    },
    /// More of the short routes across the edit would stick.
    Sticks,
}

impl Objection {
    fn renamed(mut self, new: impl Fn(LinkId) -> LinkId) -> Self {
        if let Self::Loses { link, .. } | Self::Breaks { link, .. } | Self::CutsOff { link, .. } =
            &mut self
        {
            *link = new(*link);
        }
        self
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Tried {
    pub remedy: Remedy,
    pub objection: Objection,
}

/// One edit that was proved.
#[derive(Clone)]
pub struct Step {
    pub remedy: Remedy,
    pub position: Vec3,
    /// The site's links that it mends, by the original mesh's ids.
    pub links: Vec<LinkId>,
    /// Their trials before and after it, on a fresh seed. For a fault, those of the links that it adds.
    pub figures: [Score; 2],
    pub edits: Vec<MeshEdit>,
    /// The id of the first area that it makes, if it makes any.
    pub first_id: AreaId,
    lineage: Lineage,
    /// Where the links lie that it changes.
    places: Vec<Vec3>,
}

impl Step {
    /// The area of the original mesh that one which it names was split from, or is.
    pub fn origin(&self, area: AreaId) -> AreaId {
        self.lineage.area(area)
    }

    /// One that has no edits or figures yet.
    fn plain(remedy: Remedy, position: Vec3, first_id: AreaId) -> Self {
        let (links, figures, edits, lineage, places) = Default::default();
        Self { remedy, position, links, figures, edits, first_id, lineage, places }
    }
}

/// What came of one site or fault.
pub struct Outcome {
    pub subject: Subject,
    pub position: Vec3,
    pub steps: Vec<Step>,
    /// None if nothing is left to mend there.
    pub left: Option<Left>,
}

/// Why a site or a fault is left, whole or in part.
#[derive(Clone)]
pub enum Left {
    /// Something is missing from the geometry there.
    InDoubt,
    /// Only a class that does not play the map fails there.
    NotPlayed,
    /// Too few trials, or short routes past the place, fail there for an edit to be proved.
    Unshown,
    /// The trap is too much of the map to shut bots out of.
    LargeTrap,
    /// No edit stood. The list is empty if there was none to try.
    Unmended(Vec<Tried>),
    /// Its edit was proved by itself, and did harm in the whole mesh.
    RolledBack(Harm),
}
