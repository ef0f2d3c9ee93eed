//! One thing that differs between the sides of a map, and what it means for bots.

use std::cmp::Reverse;

use super::{State, StuckRise, TripChange};
use crate::audit::lint::{Fault, Severity};
use crate::geometry::Vec3;
use crate::mesh::{AreaId, Kinds, LinkId};
use crate::movement::Class;

/// In the order in which a reviewer wants them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Harm,
    Waived,
    Unsure,
    /// Floor that bots can do without is gone.
    Pruned,
    /// A new fault that costs bots nothing.
    Note,
    Mended,
}

impl Effect {
    pub const ALL: [Self; 6] =
        [Self::Harm, Self::Waived, Self::Unsure, Self::Pruned, Self::Note, Self::Mended];

    pub fn name(self) -> &'static str {
        ["harm", "waived", "unsure", "pruned", "note", "mended"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub effect: Effect,
    /// None for what holds for every class, as a fault of the mesh does.
    pub class: Option<Class>,
    pub position: Vec3,
    pub what: ChangeKind,
    /// Why it does not count as harm, where the verdicts alone would make it so.
    pub excuse: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ChangeKind {
    /// Areas that bots could get to and now cannot. The ids are the base's.
    Reach(LostPlace),
    /// More is deleted than counts as pruning. `share` is of the reachable floor.
    Floor {
        areas: usize,
        share: f32,
    },
    /// The map has no spawn or objective of this entity class left, and none in its place.
    Landmark(String),
    Trip(TripChange),
    Stuck(StuckRise),
    /// The id is the head's, unless the link is absent there.
    Link {
        id: LinkId,
        kinds: Kinds,
        base: State,
        head: State,
    },
    /// A fault that only the head has or, if it is mended, only the base.
    Fault(Fault),
}

#[derive(Clone, Debug, PartialEq)]
pub struct LostPlace {
    /// The one by which they were entered or, if they were deleted, the largest.
    pub area: AreaId,
    /// None if they were deleted.
    pub way_in: Option<LinkId>,
    pub areas: usize,
    /// How many of those are gone from the mesh.
    pub deleted: usize,
    /// The classes of the spawns and objectives there.
    pub landmarks: Vec<String>,
}

impl Change {
    pub(super) fn new(
        effect: Effect,
        class: Option<Class>,
        position: Vec3,
        what: ChangeKind,
    ) -> Self {
        Self { effect, class, position, what, excuse: None }
    }

    pub(super) fn of_fault(effect: Effect, fault: &Fault) -> Self {
        Self::new(effect, None, fault.position, ChangeKind::Fault(fault.clone()))
    }

    /// The same change, which for some reason counts as unsure.
    pub(super) fn unsure(self, excuse: &str) -> Self {
        Self { effect: Effect::Unsure, excuse: Some(excuse.to_owned()), ..self }
    }

    /// Errors of the mesh come first. Then come lost places, the largest first; routes; links; other faults.
    pub(super) fn order(&self) -> (u8, Reverse<usize>, Option<LinkId>, [i32; 3]) {
        let place = self.position.as_ivec3().to_array();
        match &self.what {
            ChangeKind::Fault(fault) if fault.severity() == Severity::Error => {
                (0, Reverse(0), None, [0; 3])
            }
            ChangeKind::Floor { .. } | ChangeKind::Landmark(_) => (1, Reverse(0), None, place),
            ChangeKind::Reach(lost) => (2, Reverse(lost.areas), lost.way_in, place),
            ChangeKind::Trip(_) => (3, Reverse(0), None, place),
            ChangeKind::Stuck(_) => (4, Reverse(0), None, place),
            ChangeKind::Link { id, .. } => (5, Reverse(0), Some(*id), place),
            ChangeKind::Fault(_) => (6, Reverse(0), None, [0; 3]),
        }
    }
}
