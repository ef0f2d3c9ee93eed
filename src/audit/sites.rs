//! Gathers failures at one place with one cause, across links, directions and classes.

use std::collections::HashMap;

use super::causes::{Cause, Diagnosis, Evidence};
use crate::geometry::Vec3;
use crate::mesh::{AreaId, LadderId};
use crate::walk::LinkResult;
use crate::world::{BodyId, World};

// Distances, in units.
/// Bots on the two sides of a thick beam are this far apart.
const SAME_SPOT: f32 = 64.0;
/// Failures at one body, or between the same two areas, may be further apart.
const SAME_THING: f32 = 160.0;
/// A row of failures along a long railing breaks into sites no longer than this each way.
const WIDEST_SITE: f32 = 256.0;
/// A failure this near an earlier one of its site brings no new ground to it.
const SAME_ANCHOR: f32 = 8.0;

#[derive(Clone, Copy)]
pub struct Failure<'a> {
    pub result: &'a LinkResult,
    pub diagnosis: &'a Diagnosis,
}

impl Failure<'_> {
    /// Where to mend it. Landings scatter, so a missed one belongs to its link.
    pub fn position(&self) -> Vec3 {
        match self.diagnosis.finding.evidence {
            Evidence::LandedElsewhere { .. } | Evidence::Nothing => self.result.link.point,
            _ => self.diagnosis.finding.spot,
        }
    }

    /// The share of its trials that are not clean.
    pub fn rate(&self) -> f32 {
        let counts = self.result.counts();
        (counts.trials - counts.clean) as f32 / counts.trials.max(1) as f32
    }
}

/// What failures must share to be one site: the cause, and whether the geometry is complete.
type Kind = (Cause, bool);

struct Anchor {
    position: Vec3,
    body: Option<BodyId>,
    ends: (AreaId, AreaId, Option<LadderId>),
    site: usize,
}

impl Anchor {
    fn is_with(&self, other: &Self) -> bool {
        let is_one_thing =
            self.ends == other.ends || (self.body.is_some() && self.body == other.body);
        self.position.distance(other.position) <= if is_one_thing { SAME_THING } else { SAME_SPOT }
    }
}

/// Each site's failures keep their order, and the sites are in the order of their first ones.
pub fn gather<'a>(failures: &[Failure<'a>], world: &World) -> Vec<Vec<Failure<'a>>> {
    let mut sites: Vec<Vec<Failure>> = Vec::new();
    let mut cells: HashMap<(Kind, i32, i32), Vec<Anchor>> = HashMap::new();
    for &failure in failures {
        let (id, position) = (failure.result.link.id, failure.position());
        let kind = (failure.diagnosis.cause(), failure.result.confidence.is_full());
        let mut anchor = Anchor {
            position,
            body: failure.diagnosis.finding.blocker.map(|solid| world.solid(solid).body),
            ends: (id.from.min(id.to), id.from.max(id.to), id.ladder),
            site: sites.len(),
        };
        let cell = (position / SAME_THING).floor().as_ivec3();
        let around = (-1..=1).flat_map(|x| (-1..=1).map(move |y| (kind, cell.x + x, cell.y + y)));
        let distance = |other: &Anchor| other.position.distance(position);
        let nearest = (around.filter_map(|key| cells.get(&key)).flatten())
            .filter(|other| anchor.is_with(other))
            .filter(|other| sites[other.site][0].position().distance(position) <= WIDEST_SITE)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let is_new_ground =
            nearest.is_none_or(|other| other.ends != anchor.ends || distance(other) > SAME_ANCHOR);
        match nearest {
            Some(other) => anchor.site = other.site,
            None => sites.push(Vec::new()),
        }
        sites[anchor.site].push(failure);
        if is_new_ground {
            cells.entry((kind, cell.x, cell.y)).or_default().push(anchor);
        }
    }
    sites
}
