//! Known harms that are accepted.

use std::collections::BTreeSet;

use super::{Change, Effect, SAME_PLACE, gather};
use crate::geometry::Vec3;
use crate::load::names;
use crate::mesh::locator::Locator;
use crate::movement::Class;

/// Whose harm a waiver accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

    /// Such as `assault+support`.
    pub fn names(scopes: &BTreeSet<Self>) -> String {
        scopes.iter().map(|scope| scope.name()).collect::<Vec<_>>().join("+")
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Waiver {
    pub map: String,
    pub scopes: BTreeSet<Scope>,
    pub position: Vec3,
    pub reason: String,
    /// In its file, from 1.
    pub line: u64,
}

impl Waiver {
    /// Spaces round a name do not count, since a waiver file drops them.
    pub fn is_for(&self, map: &str) -> bool {
        names::key(self.map.trim()) == names::key(map.trim())
    }

    /// Whether it is for a change's map and class, wherever the change is.
    fn covers(&self, map: &str, change: &Change) -> bool {
        [Scope::All, Scope::of(change)].iter().any(|s| self.scopes.contains(s)) && self.is_for(map)
    }
}

/// Waivers, and which of them have matched a harm.
pub struct Waivers<'a> {
    all: &'a [Waiver],
    is_used: Vec<bool>,
    places: Locator,
}

impl<'a> Waivers<'a> {
    pub fn new(all: &'a [Waiver]) -> Self {
        let places = Locator::of_points(all.iter().map(|waiver| waiver.position));
        Self { all, is_used: vec![false; all.len()], places }
    }

    /// Marks the harms that are covered as waived, each with the reason of the nearest waiver.
    pub fn apply(&mut self, map: &str, changes: &mut [Change]) {
        for change in changes.iter_mut().filter(|change| change.effect == Effect::Harm) {
            let covers = |&index: &usize| self.all[index].covers(map, change);
            let near = self.places.near(change.position, SAME_PLACE).filter(covers);
            let distance = |index: usize| self.all[index].position.distance(change.position);
            let nearest = near
                .inspect(|&index| self.is_used[index] = true)
                .min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
            if let Some(index) = nearest {
                change.effect = Effect::Waived;
                change.excuse = Some(self.all[index].reason.clone());
            }
        }
    }

    pub fn unused(&self) -> Vec<Waiver> {
        let unused = self.all.iter().zip(&self.is_used).filter(|(_, is_used)| !**is_used);
        unused.map(|(waiver, _)| waiver.clone()).collect()
    }
}

/// Places, in whole units, at which waivers would cover all of a map's harms, and whose harm is at each.
pub fn places_to_waive<'a>(
    changes: impl Iterator<Item = &'a Change>,
) -> Vec<(Vec3, BTreeSet<Scope>)> {
    let harms: Vec<&Change> = changes.filter(|change| change.effect == Effect::Harm).collect();
    let positions: Vec<Vec3> = harms.iter().map(|harm| harm.position).collect();
    let place = |members: Vec<usize>| {
        let mut scopes: BTreeSet<Scope> = members.iter().map(|&i| Scope::of(harms[i])).collect();
        if Class::USUAL.iter().all(|&class| scopes.contains(&Scope::Class(class))) {
            scopes = [Scope::All].into();
        }
        (positions[members[0]].round(), scopes)
    };
    // Rounding moves a place by less than a unit.
    gather(&positions, SAME_PLACE - 1.0).into_iter().map(place).collect()
}
