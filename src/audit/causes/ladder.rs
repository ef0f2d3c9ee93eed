//! Why a ladder link fails: how far along it the bot got, and what is there.

use super::evidence::{Evidence, Measurement};
use super::failed_trial::FailedTrial;
use super::trial_summary::Hold;
use crate::bot::{Events, Rungs, SOLID};
use crate::geometry::{Bounds, Flat, Vec3};
use crate::mesh::{LadderIndex, Way};
use crate::movement::{HULL_HALF_WIDTH, STEP_HEIGHT, Stance};
use crate::world::{Contents, Hull, SolidId};

// Distances, in units.
/// The bot itself counts this as being at an end of a ladder.
const NEAR_END: f32 = 36.0;
/// A climber's feet are this far out from the face.
const CLIMBING_OFFSET: f32 = HULL_HALF_WIDTH + 1.0;
/// A climbable brush this near the mesh's ladder is that ladder.
const FACE_REACH: f32 = 24.0;
/// A bot further than this from the climbing line has left the ladder.
const SHAFT_RADIUS: f32 = 40.0;
/// The way off must be free as far as the destination, within these limits.
const EXIT_DEPTH: (f32, f32) = (8.0, 48.0);
/// An opening is sought up to this far over the ladder's top.
const EXIT_HEIGHT: f32 = 112.0;
const TALLEST_SCAN: f32 = 512.0;
/// A lower slit is no opening.
const LEAST_OPENING: f32 = 16.0;

struct Shaft<'a> {
    failed: &'a FailedTrial<'a>,
    rungs: Rungs,
}

pub fn examine(failed: &FailedTrial, ladder: LadderIndex) -> Option<Measurement> {
    let shaft = Shaft { failed, rungs: failed.attempt.terrain.rungs(ladder) };
    shaft.wedged().or_else(|| match failed.attempt.link.way {
        Way::Down(_) => shaft.going_down(),
        _ => shaft.going_up(),
    })
}

impl Shaft<'_> {
    fn going_up(&self) -> Option<Measurement> {
        let (failed, summary) = (self.failed, self.failed.summary);
        let climbed = summary.highest.z - summary.start.z;
        let far_end = self.rungs.top.z.min(failed.crossing.goal.z);
        let is_up = summary.was_dismounting || summary.highest.z >= far_end - NEAR_END;
        if !summary.was_attached {
            self.face_fault().or_else(|| self.barred()).or_else(|| self.never_caught())
        } else if is_up {
            self.exit_at_top()
        } else if let Some(blocker) = self.in_the_shaft(summary.highest, Vec3::Z) {
            Some(self.at(Evidence::Stalled { climbed }, summary.highest, Some(blocker)))
        } else if climbed > NEAR_END {
            Some(self.at(Evidence::Stalled { climbed }, summary.highest, None))
        } else {
            let turned_back = || self.at(Evidence::TurnedBack { climbed }, summary.highest, None);
            self.face_fault().or_else(|| self.barred()).or_else(|| Some(turned_back()))
        }
    }

    fn going_down(&self) -> Option<Measurement> {
        let (failed, summary) = (self.failed, self.failed.summary);
        let climbed = summary.start.z - summary.lowest.z;
        let is_back_on_top = summary.end.z > summary.start.z - NEAR_END;
        if failed.crossing.is_at_far_level(summary.rest) {
            let is_at_foot = |hold: &Hold| {
                failed.crossing.is_at_far_level(hold.feet) && self.is_in_shaft(hold.feet)
            };
            let held = summary.longest_hold(is_at_foot);
            let barred = held.map(|hold| failed.at_hold(Evidence::ExitBarred, hold));
            barred.or_else(|| failed.missed_landing())
        } else if is_back_on_top && climbed <= NEAR_END {
            let turned_back = || self.at(Evidence::TurnedBack { climbed }, summary.lowest, None);
            (self.covered().or_else(|| self.barred()))
                .or_else(|| summary.was_attached.then(turned_back))
                .or_else(|| self.never_caught())
        } else if self.is_in_shaft(summary.lowest) && summary.lowest.z > self.rungs.bottom.z {
            let blocker = self.in_the_shaft(summary.lowest, Vec3::NEG_Z);
            let evidence = if blocker.is_none() && summary.end.z > summary.lowest.z + STEP_HEIGHT {
                Evidence::TurnedBack { climbed }
            } else {
                Evidence::Stalled { climbed }
            };
            Some(self.at(evidence, summary.lowest, blocker))
        } else {
            failed.missed_landing()
        }
    }

    fn at(&self, evidence: Evidence, spot: Vec3, blocker: Option<SolidId>) -> Measurement {
        Measurement { spot, blocker, ..self.failed.at_end(evidence) }
    }

    /// Where a climber's feet are at a height.
    fn climbing_spot(&self, z: f32) -> Vec3 {
        self.rungs.at_height(z).with_z(z) + self.rungs.normal.heading() * CLIMBING_OFFSET
    }

    fn is_in_shaft(&self, feet: Vec3) -> bool {
        feet.flat_distance(self.climbing_spot(feet.z)) <= SHAFT_RADIUS
    }

    fn is_climbable(&self, solid: SolidId) -> bool {
        self.failed.attempt.tracer.world().solid(solid).contents.contains(Contents::LADDER)
    }

    fn wedged(&self) -> Option<Measurement> {
        let (failed, end) = (self.failed, self.failed.summary.end);
        let inside =
            failed.attempt.tracer.sweep(failed.class.hull(Stance::Ducked), end, end, SOLID);
        (failed.summary.events.contains(Events::TELEPORTED) && inside.start_solid)
            .then(|| self.at(Evidence::Wedged, end, inside.solid))
    }

    /// What stops a hull that goes on up or down from a spot.
    fn in_the_shaft(&self, feet: Vec3, direction: Vec3) -> Option<SolidId> {
        let hull = self.failed.class.hull(Stance::Ducked);
        let onward = feet + direction * (STEP_HEIGHT + 1.0);
        self.failed.attempt.tracer.sweep(hull, feet, onward, SOLID).solid
    }

    fn face_fault(&self) -> Option<Measurement> {
        let (failed, rungs) = (self.failed, &self.rungs);
        let (tracer, start) = (failed.attempt.tracer, failed.summary.start);
        let region = Bounds::between(rungs.top, rungs.bottom).grown(Vec3::splat(FACE_REACH).flat());
        let faces =
            tracer.world().solids_in(region).into_iter().filter(|&id| self.is_climbable(id));
        let foot = |&id: &SolidId| tracer.world().solid(id).bounds().min.z;
        let spot = self.climbing_spot(start.z);
        let Some(lowest) = faces.min_by(|a, b| foot(a).total_cmp(&foot(b))) else {
            return Some(self.at(Evidence::NoFace, spot, None));
        };
        let height = foot(&lowest) - failed.summary.rest.z;
        if height >= failed.class.height(Stance::Standing) {
            return Some(self.at(Evidence::FootOutOfReach { height }, spot, Some(lowest)));
        }
        let middle = rungs.top.midpoint(rungs.bottom);
        let is_open_from = |side: Vec3| {
            let (from, to) = (middle + side * FACE_REACH, middle - side * FACE_REACH);
            let ray = tracer.sweep(Hull::RAY, from, to, SOLID);
            ray.landed() && ray.solid.is_some_and(|solid| self.is_climbable(solid))
        };
        (!is_open_from(rungs.normal) && is_open_from(-rungs.normal))
            .then(|| self.at(Evidence::FacesAway, failed.summary.end, Some(lowest)))
    }

    fn barred(&self) -> Option<Measurement> {
        let is_bar = |hold: &Hold| !hold.is_on_ladder;
        let hold = self.failed.summary.longest_hold(is_bar)?;
        Some(self.failed.at_hold(Evidence::WayBarred, hold))
    }

    /// A hull lowered in front of the face comes to rest at the top.
    fn covered(&self) -> Option<Measurement> {
        let top = self.climbing_spot(self.failed.summary.rest.z);
        let plate = self.failed.probes().lower_plate(top, SOLID);
        let has_got_there =
            self.failed.summary.trail.iter().any(|&(feet, _)| self.is_in_shaft(feet));
        (has_got_there && plate.landed() && plate.solid.is_some_and(|id| !self.is_climbable(id)))
            .then(|| self.at(Evidence::ShaftCovered, plate.end, plate.solid))
    }

    fn never_caught(&self) -> Option<Measurement> {
        let off = |feet: &Vec3| feet.flat_distance(self.climbing_spot(feet.z));
        let trail = self.failed.summary.trail.iter().map(|(feet, _)| feet);
        let nearest = trail.min_by(|a, b| off(a).total_cmp(&off(b)))?;
        Some(self.at(Evidence::NeverCaught { distance: off(nearest) }, *nearest, None))
    }

    fn exit_at_top(&self) -> Option<Measurement> {
        let (failed, summary) = (self.failed, self.failed.summary);
        let is_up = |feet: Vec3| feet.z >= self.rungs.top.z.min(failed.crossing.goal.z) - NEAR_END;
        let is_on_the_way =
            |feet: Vec3| self.is_in_shaft(feet) || feet.z >= failed.crossing.goal.z - STEP_HEIGHT;
        let is_bar = |hold: &Hold| {
            is_up(hold.feet) && is_on_the_way(hold.feet) && !self.is_climbable(hold.solid)
        };
        let bar = summary.longest_hold(is_bar);
        let barred = || bar.map(|hold| failed.at_hold(Evidence::ExitBarred, hold));
        let overhead = || {
            let blocker = self.in_the_shaft(summary.highest, Vec3::Z);
            let is_short = summary.highest.z < failed.crossing.goal.z;
            blocker
                .filter(|_| is_short)
                .map(|_| self.at(Evidence::ExitBarred, summary.highest, blocker))
        };
        let fell_back =
            || (!is_up(summary.rest)).then(|| self.at(Evidence::FellBack, summary.highest, None));
        (self.low_exit().or_else(barred).or_else(overhead).or_else(fell_back))
            .or_else(|| failed.missed_landing())
    }

    /// The tallest opening on the side of the shaft where the destination lies, if it is a low one.
    fn low_exit(&self) -> Option<Measurement> {
        let (failed, inward) = (self.failed, -self.rungs.normal.heading());
        let base =
            self.climbing_spot(self.rungs.top.z.min(failed.crossing.goal.z).floor() - STEP_HEIGHT);
        let toward = failed.crossing.to.nearest(base) - base;
        let sides = [inward.left(), -inward.left(), -inward, inward];
        let facing = sides.into_iter().max_by(|a, b| a.dot(toward).total_cmp(&b.dot(toward)))?;
        // The plate is thinner than the unit of height that it stands for.
        let plate = Hull::column(HULL_HALF_WIDTH - 1.0, 0.25, 0.75);
        let levels = (self.rungs.top.z - base.z + EXIT_HEIGHT).min(TALLEST_SCAN) as u32;
        let way_off = facing * toward.dot(facing).clamp(EXIT_DEPTH.0, EXIT_DEPTH.1);
        let (mut run, mut best) = (0.0, None::<(f32, Vec3, Option<SolidId>)>);
        for from in (0..levels).map(|level| base.raised(level as f32)) {
            let across = failed.attempt.tracer.sweep(plate, from, from + way_off, SOLID);
            if !across.is_clear() && best.is_none_or(|(opening, ..)| run > opening) {
                best = Some((run, from.raised(-run), across.solid));
            }
            run = if across.is_clear() { run + 1.0 } else { 0.0 };
            if run >= failed.class.height(Stance::Standing) {
                return None;
            }
        }
        let (opening, spot, blocker) =
            best.filter(|&(opening, ..)| opening >= LEAST_OPENING.max(run))?;
        let is_through =
            |feet: Vec3| feet.z >= spot.z && (feet - spot).dot(facing) > way_off.length();
        let got_through = failed.summary.trail.iter().any(|&(feet, _)| is_through(feet));
        (!got_through).then_some(Measurement {
            evidence: Evidence::LowExit { opening },
            blocker,
            spot,
            facing,
            class: failed.class,
        })
    }
}
