//! Known harms that are accepted.

use std::collections::HashMap;

use super::{Change, Effect, SAME_PLACE};
use crate::geometry::Vec3;
use crate::movement::Class;

/// Whose harm a waiver accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    Class(Class),
    /// Faults of the mesh, which have no class.
    Mesh,
    All,
}

impl Scope {
    pub fn every() -> impl Iterator<Item = Self> + Clone {
        Class::ALL.into_iter().map(Self::Class).chain([Self::Mesh, Self::All])
    }

    pub fn of(change: &Change) -> Self {
        change.class.map_or(Self::Mesh, Self::Class)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Class(class) => class.name(),
            Self::Mesh => "mesh",
            Self::All => "all",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Waiver {
    pub map: String,
    pub scope: Scope,
    pub position: Vec3,
    pub reason: String,
    /// In its file, from 1.
    pub line: usize,
}

impl Waiver {
    pub fn is_for(&self, map: &str) -> bool {
        self.map.to_lowercase() == map.to_lowercase()
    }

    fn covers(&self, change: &Change) -> bool {
        [Scope::All, Scope::of(change)].contains(&self.scope)
            && self.position.distance(change.position) <= SAME_PLACE
    }
}

/// Waivers, and which of them have matched a harm.
#[derive(Default)]
pub struct Waivers(Vec<(Waiver, bool)>);

impl Waivers {
    pub fn new(waivers: Vec<Waiver>) -> Self {
        Self(waivers.into_iter().map(|waiver| (waiver, false)).collect())
    }

    /// Marks the harms that are covered as waived, each with the reason of the nearest waiver.
    pub fn apply(&mut self, map: &str, changes: &mut [Change]) {
        let mut own: Vec<_> = self.0.iter_mut().filter(|(waiver, _)| waiver.is_for(map)).collect();
        for change in changes.iter_mut().filter(|change| change.effect == Effect::Harm) {
            let mut nearest = f32::INFINITY;
            for (waiver, is_used) in own.iter_mut().map(|entry| &mut **entry) {
                let distance = waiver.position.distance(change.position);
                *is_used |= waiver.covers(change);
                if waiver.covers(change) && distance < nearest {
                    nearest = distance;
                    (change.effect, change.excuse) = (Effect::Waived, Some(waiver.reason.clone()));
                }
            }
        }
    }

    pub fn into_unused(self) -> Vec<Waiver> {
        self.0.into_iter().filter(|(_, is_used)| !is_used).map(|(waiver, _)| waiver).collect()
    }
}

/// Enough of a map's harms that a waiver at each, rounded to whole units, covers them all.
pub fn harms_to_waive(changes: &[Change]) -> Vec<&Change> {
    let mut chosen: HashMap<Scope, Vec<Vec3>> = HashMap::new();
    let is_uncovered = |change: &&Change| {
        let places = chosen.entry(Scope::of(change)).or_default();
        let is_far = places.iter().all(|place| place.distance(change.position) > SAME_PLACE);
        places.extend(is_far.then(|| change.position.round()));
        is_far
    };
    changes.iter().filter(|change| change.effect == Effect::Harm).filter(is_uncovered).collect()
}
