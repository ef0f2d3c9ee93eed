//! What there is to mend on a map: its sites, and those of its faults that an edit can remove.

use super::bench::{Batch, Bench, Score, Terms, Tester};
use super::trips::Trip;
use super::{Left, Subject};
use crate::audit::causes::{Evidence, Measurement};
use crate::audit::lint::{self, Facts, Fault};
use crate::audit::sites::Site;
use crate::geometry::Vec3;
use crate::load::Map;
use crate::mesh::{AreaId, Direction, LadderId, Link, LinkId, Mesh};
use crate::movement::Class;
use crate::walk::Walker;

/// So many of a site's held-up routes are walked again.
const MOST_TRIPS: usize = 4;
/// A trap of more areas than this is a part of the map, which needs a way out and not shutting.
const LARGEST_PIT: usize = 16;

/// One failing link of a site, or the link that held-up routes were taking. Its ids are the original mesh's.
pub(super) struct Trouble {
    pub link: Link,
    /// Those that fail on it and play the map.
    pub testers: Vec<Tester>,
    pub evidence: Evidence,
    /// The feet of a bot that is up against it.
    pub spot: Vec3,
    /// The area in which a failing bot ended.
    pub landing: AreaId,
    /// At a site that only routes show, stretches of those routes. They stand in for trials.
    pub trips: Vec<Trip>,
}

impl Trouble {
    /// The usual trials and another batch, on the links that have come of its own.
    pub fn score(&self, bench: &Bench, heirs: &[&Link], batch: Batch) -> Score {
        self.parts(bench, heirs, batch).sum()
    }

    /// The same a few trials at a time, for a caller who may not need them all.
    pub fn parts(
        &self,
        bench: &Bench,
        heirs: &[&Link],
        batch: Batch,
    ) -> impl Iterator<Item = Score> {
        let trials = [Batch::Usual, batch].into_iter().flat_map(move |batch| {
            let by = move |&tester| heirs.iter().map(move |link| bench.score(link, tester, batch));
            self.testers.iter().flat_map(by)
        });
        trials.chain(self.trips.iter().map(move |trip| trip.score(bench, batch, batch.numbers())))
    }
}

/// A way between two areas that has no link, through an opening in the first one's edge.
#[derive(Clone, Copy)]
pub(super) struct Passage {
    pub from: AreaId,
    pub to: AreaId,
    pub side: Direction,
    pub opening: [Vec3; 2],
}

impl Passage {
    pub fn link(&self) -> LinkId {
        LinkId { from: self.from, to: self.to, ladder: None }
    }
}

/// Tasks are done in this order. A trap comes last, since another mend may open a way out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    DropDangling,
    Cure,
    Connect,
    Seal,
}

pub(super) enum Goal {
    /// The links stop failing.
    Cure(Vec<Trouble>),
    /// Bots can cross between two areas.
    Join(Passage),
    /// Bots can get up a ladder.
    Climb(LadderId),
    /// No link leads into some areas. A trap is sealed only while it has no way out.
    Seal {
        areas: Vec<AreaId>,
        ways_in: Vec<LinkId>,
        is_trap: bool,
    },
    DropDangling,
}

pub(super) struct Task {
    pub subject: Subject,
    pub position: Vec3,
    pub goal: Goal,
}

impl Task {
    /// The error says why there is nothing to try.
    pub fn of_site(site: &Site, terms: &Terms, walker: &Walker) -> Result<Self, Left> {
        let mesh = walker.terrain.mesh;
        let mut troubles: Vec<Trouble> = Vec::new();
        for failure in &site.failures {
            let (link, diagnosis) = (failure.result.link, &failure.diagnosis);
            let tester = Tester { class: failure.result.class, set: failure.result.set };
            if !terms.plays(tester) {
                continue;
            } else if let Some(known) = troubles.iter_mut().find(|known| known.link.id == link.id) {
                known.testers.push(tester);
                continue;
            }
            let Measurement { evidence, .. } = *diagnosis.measurement();
            let (spot, landing) = (failure.position(), mesh[diagnosis.area].id);
            let (testers, trips) = (vec![tester], Vec::new());
            troubles.push(Trouble { link, testers, evidence, spot, landing, trips });
        }
        if !site.classes().iter().any(|class| terms.playing.contains(class)) {
            return Err(Left::NotPlayed);
        } else if troubles.is_empty() {
            troubles.push(Self::trouble_on_routes(site, terms, walker).ok_or(Left::Unshown)?);
        }
        let (subject, position) = (Subject::Site(site.number), site.position());
        Ok(Self { subject, position, goal: Goal::Cure(troubles) })
    }

    fn trouble_on_routes(site: &Site, terms: &Terms, walker: &Walker) -> Option<Trouble> {
        let witness = site.witnesses.iter().find(|w| terms.playing.contains(&w.class))?;
        let (link, tracer) = (witness.link?, walker.tracer());
        let holdups = site.holdups.iter().filter(|holdup| holdup.link() == Some(link.index));
        let trips = holdups.filter_map(|holdup| Trip::past(holdup, walker, &tracer));
        let trips: Vec<Trip> =
            trips.filter(|trip| terms.plays(trip.tester)).take(MOST_TRIPS).collect();
        let (evidence, spot) = (witness.diagnosis.measurement().evidence, witness.position);
        let trouble =
            Trouble { link, testers: Vec::new(), evidence, spot, landing: link.id.from, trips };
        (!trouble.trips.is_empty()).then_some(trouble)
    }

    /// None for a fault that no edit here removes.
    pub fn of_fault(fault: &Fault, terms: &Terms, map: &Map) -> Option<Self> {
        let is_for_all = || {
            let classes = fault.classes();
            classes.is_empty() || terms.playing.iter().all(|class| classes.contains(class))
        };
        let goal = match (&fault.facts, &fault.subject) {
            (Facts::Dangling(_), _) => Goal::DropDangling,
            // With no spawn and no link out, nothing tells a trap from the floor that the map is played on.
            (Facts::Trap { way_out: None, .. }, _) if map.level.features.spawns.is_empty() => {
                return None;
            }
            (Facts::Trap { areas, ways_in, .. }, _) if is_for_all() => {
                Goal::Seal { areas: areas.clone(), ways_in: ways_in.clone(), is_trap: true }
            }
            (Facts::Hazard { areas, ways_in, kills: true, .. }, _) => {
                Goal::Seal { areas: areas.clone(), ways_in: ways_in.clone(), is_trap: false }
            }
            (&Facts::MissingLink { from, to, direction, opening, .. }, _) => {
                Goal::Join(Passage { from, to, side: direction, opening })
            }
            (
                Facts::LadderBackwards { .. } | Facts::LadderNoExit { .. } | Facts::LadderNoFoot,
                &lint::Subject::Ladder(ladder),
            ) => Goal::Climb(ladder),
            _ => return None,
        };
        Some(Self { subject: Subject::Fault(fault.check), position: fault.position, goal })
    }

    pub fn is_on_routes(&self) -> bool {
        matches!(&self.goal, Goal::Cure(troubles) if troubles.iter().any(|t| !t.trips.is_empty()))
    }

    pub fn phase(&self) -> Phase {
        match self.goal {
            Goal::DropDangling => Phase::DropDangling,
            Goal::Cure(_) => Phase::Cure,
            Goal::Join(_) | Goal::Climb(_) => Phase::Connect,
            Goal::Seal { .. } => Phase::Seal,
        }
    }

    /// Why a fault is not to be mended, if there is a reason.
    pub fn reason_to_leave(&self, walker: &Walker) -> Option<Left> {
        let mesh = walker.terrain.mesh;
        let (_, mut places) = self.scope(mesh);
        if let Goal::Seal { areas, is_trap, .. } = &self.goal {
            if *is_trap && areas.len() > LARGEST_PIT {
                return Some(Left::LargeTrap);
            }
            places.extend(areas.iter().filter_map(|&id| Some(mesh.area_by_id(id)?.centre())));
        }
        let is_doubtful =
            |&place: &Vec3| !walker.doubts_along(&[place; 2], Class::Support).is_full();
        places.iter().any(is_doubtful).then_some(Left::InDoubt)
    }

    /// The areas of the original mesh that it is about, and the places round which it may edit.
    pub fn scope(&self, mesh: &Mesh) -> (Vec<AreaId>, Vec<Vec3>) {
        let (mut areas, mut places) = (Vec::new(), Vec::new());
        let mut ladders = Vec::new();
        match &self.goal {
            Goal::Cure(troubles) => {
                for Trouble { link, spot, landing, trips, .. } in troubles {
                    let ends = trips.iter().flat_map(|trip| [trip.start, trip.goal]);
                    areas.extend(ends.filter_map(|end| Some(mesh[mesh.area_of(end)?].id)));
                    areas.extend([link.id.from, link.id.to, *landing]);
                    places.extend([link.point, *spot]);
                    ladders.extend(link.id.ladder);
                }
            }
            Goal::Join(Passage { from, to, opening, .. }) => {
                areas.extend([from, to]);
                places.extend(opening);
            }
            Goal::Climb(ladder) => ladders.push(*ladder),
            Goal::Seal { ways_in, .. } => areas.extend(ways_in.iter().flat_map(|l| [l.from, l.to])),
            Goal::DropDangling => {}
        }
        for ladder in mesh.ladders().iter().filter(|ladder| ladders.contains(&ladder.id)) {
            areas.extend(ladder.top_areas().chain(ladder.bottom_area).map(|area| mesh[area].id));
            places.extend([ladder.top, ladder.bottom]);
        }
        (areas, places)
    }
}

/// What one edit is to achieve, by the ids of the patch as it now is.
pub(super) enum Aim<'a> {
    Cure {
        link: Link,
        trouble: &'a Trouble,
        /// The site's other links that still fail.
        others: Vec<LinkId>,
    },
    Join(Passage),
    Climb(LadderId),
    Seal(Vec<LinkId>),
}
