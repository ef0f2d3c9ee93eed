//! Gathers failures at one place with one cause, across links, directions and classes.

use std::collections::{BTreeSet, HashMap};

use super::causes::{Cause, Diagnosis, Evidence};
use super::impact::Impact;
use crate::geometry::Vec3;
use crate::mesh::{AreaId, LadderId, Link};
use crate::movement::Class;
use crate::walk::{Doubts, LinkResult, SetIndex};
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

/// A failing link, for one class under one rule set.
#[derive(Clone)]
pub struct Failure<'a> {
    pub result: &'a LinkResult,
    pub diagnosis: Diagnosis,
}

impl Failure<'_> {
    /// Where to mend it. Landings scatter, so a missed one belongs to its link.
    pub fn position(&self) -> Vec3 {
        match self.diagnosis.measurement().evidence {
            Evidence::LandedElsewhere { .. } | Evidence::Nothing => self.result.link.point,
            _ => self.diagnosis.measurement().spot,
        }
    }

    /// The share of its trials that are not clean.
    pub fn rate(&self) -> f32 {
        let counts = self.result.counts();
        (counts.trials - counts.clean) as f32 / counts.trials.max(1) as f32
    }
}

/// The trial or the route that stands for a site.
#[derive(Clone)]
pub struct Witness {
    pub class: Class,
    pub set: SetIndex,
    pub diagnosis: Diagnosis,
    /// The link that the bot was taking, if it is known.
    pub link: Option<Link>,
    /// Where to mend it.
    pub position: Vec3,
    pub doubts: Doubts,
}

impl Witness {
    pub(super) fn of(failure: &Failure) -> Self {
        let result = failure.result;
        Self {
            class: result.class,
            set: result.set,
            diagnosis: failure.diagnosis.clone(),
            link: Some(result.link),
            position: failure.position(),
            doubts: result.confidence,
        }
    }
}

/// One place where bots fail, with one cause.
pub struct Site<'a> {
    /// Its rank on its map, from 1.
    pub number: usize,
    /// By link, class and rule set. There are none at a site that only routes show.
    pub failures: Vec<Failure<'a>>,
    pub lead: Failure<'a>,
    pub(super) witness: Witness,
    /// Under the witness's rule set.
    pub impact: Impact,
}

impl Site<'_> {
    /// It is of the first rule set under which bots fail here.
    pub fn witness(&self) -> &Witness {
        &self.witness
    }

    pub fn cause(&self) -> Cause {
        self.witness().diagnosis.cause()
    }

    pub fn position(&self) -> Vec3 {
        self.witness().position
    }

    /// Nothing is known to be missing from the geometry here.
    pub fn is_sure(&self) -> bool {
        self.witness().doubts.is_full()
    }

    /// Those that fail here under any rule set.
    pub fn classes(&self) -> BTreeSet<Class> {
        self.failures.iter().map(|failure| failure.result.class).collect()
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
pub fn gather<'a>(failures: Vec<Failure<'a>>, world: &World) -> Vec<Vec<Failure<'a>>> {
    let mut sites: Vec<Vec<Failure>> = Vec::new();
    let mut cells: HashMap<(Kind, i32, i32), Vec<Anchor>> = HashMap::new();
    for failure in failures {
        let (id, position) = (failure.result.link.id, failure.position());
        let kind = (failure.diagnosis.cause(), failure.result.confidence.is_full());
        let mut anchor = Anchor {
            position,
            body: failure.diagnosis.measurement().blocker.map(|solid| world.solid(solid).body),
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
