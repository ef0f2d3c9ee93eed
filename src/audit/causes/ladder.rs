//! Why a ladder link fails: how far along it the bot got, and what is there.

use super::evidence::{Evidence, Measurement};
use super::failed_trial::FailedTrial;
use super::ladder_face;
use super::trial_summary::Hold;
use crate::bot::{Events, Rungs, SOLID, Terrain};
use crate::geometry::{Flat, Vec3};
use crate::mesh::edit::{self, MeshEdit};
use crate::mesh::{Ladder, LadderIndex, Way};
use crate::movement::{HULL_HALF_WIDTH, STEP_HEIGHT, Stance};
use crate::walk::{Attempt, UntilStuck};
use crate::world::{Hull, SolidId};

// Distances, in units.
/// The bot itself counts this as being at an end of a ladder.
const NEAR_END: f32 = 36.0;
/// A climber's feet are this far out from the face.
const CLIMBING_OFFSET: f32 = HULL_HALF_WIDTH + 1.0;
/// An area that ends further than this from the rim of a shaft stands back from it.
const NEAR_RIM: f32 = 12.0;
/// A bot further than this from the climbing line has left the ladder.
const SHAFT_RADIUS: f32 = 40.0;
/// The way off must be free as far as the destination, within these limits.
const EXIT_DEPTH: (f32, f32) = (8.0, 48.0);
/// An opening is sought up to this far over the ladder's top.
const EXIT_HEIGHT: f32 = 112.0;
/// The most height that is searched for one, however far the top is over the goal.
const TALLEST_SCAN: f32 = 512.0;
/// A lower slit is no opening.
const LEAST_OPENING: f32 = 16.0;

struct Shaft<'a> {
    failed: &'a FailedTrial<'a>,
    ladder: &'a Ladder,
    rungs: Rungs,
}

pub fn examine(failed: &FailedTrial, ladder: LadderIndex) -> Option<Measurement> {
    let terrain = failed.attempt.terrain;
    let shaft = Shaft { failed, ladder: &terrain.mesh[ladder], rungs: terrain.rungs(ladder) };
    if let Some(wall) = ladder_face::wall_faced(failed.attempt.tracer, shaft.ladder) {
        return Some(failed.at(Evidence::FacesAway, failed.summary.end, Some(wall)));
    }
    let found = shaft.wedged().or_else(|| match failed.attempt.link.way {
        Way::Down(_) => shaft.going_down(),
        _ => shaft.going_up(),
    })?;
    let is_short = matches!(found.evidence, Evidence::Stalled { .. } | Evidence::Wedged);
    let faces_away = is_short && shaft.is_clean_flipped() == Some(true);
    Some(if faces_away { Measurement { evidence: Evidence::FacesAway, ..found } } else { found })
}

impl Shaft<'_> {
    /// A second trial with the ladder flipped, where it has a climbable face on each side.
    fn is_clean_flipped(&self) -> Option<bool> {
        let attempt = self.failed.attempt;
        let spec = self
            .failed
            .spec
            .filter(|_| ladder_face::has_a_face_behind(attempt.tracer, self.ladder))?;
        let map = attempt.terrain.map;
        let nav = edit::apply(&map.nav, &[MeshEdit::FlipLadder(self.ladder.id)]).ok()?;
        let map = map.with_nav(nav).ok()?;
        let (terrain, link) = (Terrain::new(&map), map.mesh.link(attempt.link.id).ok()?);
        let flipped = Attempt::new(&terrain, attempt.tracer, &link);
        Some(spec.run(&flipped, &mut UntilStuck).outcome.is_clean())
    }

    fn going_up(&self) -> Option<Measurement> {
        let (failed, summary) = (self.failed, self.failed.summary);
        let Some(highest) = summary.highest_rung else {
            return self.face_fault().or_else(|| self.barred()).or_else(|| self.never_caught());
        };
        let far_end = self.rungs.top.z.min(failed.crossing.goal.z);
        let is_overhead =
            |hold: &Hold| hold.is_over_a_climber() && hold.feet.z < far_end - NEAR_END;
        // A bot that stalls slides off, and may get higher later by another side.
        let is_longest = |hold: &Hold| summary.hold().is_some_and(|it| it.solid == hold.solid);
        let is_stopped_under =
            |hold: &Hold| is_overhead(hold) && (highest.z < far_end - NEAR_END || is_longest(hold));
        let stalled = |spot: Vec3, blocker| {
            Some(failed.at(Evidence::Stalled { climbed: spot.z - summary.start.z }, spot, blocker))
        };
        let climbed = summary.highest.z - summary.start.z;
        if let Some(hold) = summary.longest_hold(is_stopped_under) {
            stalled(hold.feet, Some(hold.solid))
        } else if summary.was_dismounting || summary.highest.z >= far_end - NEAR_END {
            self.exit_at_top()
        } else if let Some(blocker) = self.in_the_shaft(summary.highest, Vec3::Z) {
            stalled(summary.highest, Some(blocker))
        } else if climbed > NEAR_END {
            stalled(summary.highest, None)
        } else {
            let turned_back = || failed.at(Evidence::TurnedBack { climbed }, summary.highest, None);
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
            let turned_back =
                || self.failed.at(Evidence::TurnedBack { climbed }, summary.lowest, None);
            (self.covered().or_else(|| self.barred()).or_else(|| self.off_rim()))
                .or_else(|| summary.was_attached().then(turned_back))
                .or_else(|| self.never_caught())
        } else if is_back_on_top
            && summary.lowest.z <= failed.crossing.goal.z.max(self.rungs.bottom.z) + NEAR_END
        {
            let evidence =
                if summary.climbed_to_lowest { Evidence::ClimbedBack } else { Evidence::FellPast };
            Some(failed.at(evidence, summary.lowest, None))
        } else if self.is_in_shaft(summary.lowest) && summary.lowest.z > self.rungs.bottom.z {
            let blocker = self.in_the_shaft(summary.lowest, Vec3::NEG_Z);
            let evidence = if blocker.is_none() && summary.end.z > summary.lowest.z + STEP_HEIGHT {
                Evidence::TurnedBack { climbed }
            } else {
                Evidence::Stalled { climbed }
            };
            Some(self.failed.at(evidence, summary.lowest, blocker))
        } else {
            failed.missed_landing()
        }
    }

    /// Where a climber's feet are at a height.
    fn climbing_spot(&self, z: f32) -> Vec3 {
        self.rungs.at_height(z).with_z(z) + self.rungs.normal.heading() * CLIMBING_OFFSET
    }

    fn is_in_shaft(&self, feet: Vec3) -> bool {
        feet.flat_distance(self.climbing_spot(feet.z)) <= SHAFT_RADIUS
    }

    fn is_climbable(&self, solid: SolidId) -> bool {
        ladder_face::is_climbable(self.failed.attempt.tracer.world(), solid)
    }

    fn wedged(&self) -> Option<Measurement> {
        let (failed, end) = (self.failed, self.failed.summary.end);
        let inside = failed.sweep(Stance::Ducked, end, end);
        (failed.summary.events.contains(Events::TELEPORTED) && inside.start_solid)
            .then(|| self.failed.at(Evidence::Wedged, end, inside.solid))
    }

    /// What stops a hull that goes on up or down from a spot.
    fn in_the_shaft(&self, feet: Vec3, direction: Vec3) -> Option<SolidId> {
        self.failed.sweep(Stance::Ducked, feet, feet + direction * (STEP_HEIGHT + 1.0)).solid
    }

    /// There is nothing to climb, or it begins over the bot's head.
    fn face_fault(&self) -> Option<Measurement> {
        let (failed, world) = (self.failed, self.failed.attempt.tracer.world());
        let foot = |&id: &SolidId| world.solid(id).bounds().min.z;
        let faces = ladder_face::faces(world, self.ladder).into_iter();
        let spot = self.climbing_spot(failed.summary.start.z);
        let Some(lowest) = faces.min_by(|a, b| foot(a).total_cmp(&foot(b))) else {
            return Some(failed.at(Evidence::NoFace, spot, None));
        };
        let height = foot(&lowest) - failed.summary.rest.z;
        (height >= failed.sizes.standing)
            .then(|| failed.at(Evidence::FootOutOfReach { height }, spot, Some(lowest)))
    }

    /// Floor lies between the area that a descent starts from and the open shaft.
    fn off_rim(&self) -> Option<Measurement> {
        let (failed, from) = (self.failed, self.failed.crossing.from);
        let border = from.nearest(self.climbing_spot(failed.summary.start.z));
        let shaft = self.climbing_spot(border.z).raised(-1.0);
        let rim = failed.attempt.tracer.sweep(Hull::RAY, shaft, border.raised(-1.0), SOLID);
        let distance = rim.end.flat_distance(border);
        (rim.landed() && distance > NEAR_RIM)
            .then(|| failed.at(Evidence::OffRim { distance }, border, None))
    }

    /// Something held the bot on its way to the ladder.
    fn barred(&self) -> Option<Measurement> {
        // A bot that pushes at the ladder or its wall from the shaft, or away from it, is not kept from it.
        let is_bar = |hold: &Hold| {
            let toward = self.climbing_spot(hold.feet.z) - hold.feet;
            let is_ahead = hold.direction().is_none_or(|push| push.dot(toward) > 1.0);
            !hold.is_on_ladder && is_ahead
        };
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
            .then(|| self.failed.at(Evidence::ShaftCovered, plate.end, plate.solid))
    }

    fn never_caught(&self) -> Option<Measurement> {
        let off = |feet: &Vec3| feet.flat_distance(self.climbing_spot(feet.z));
        let trail = self.failed.summary.trail.iter().map(|(feet, _)| feet);
        let nearest = trail.min_by(|a, b| off(a).total_cmp(&off(b)))?;
        Some(self.failed.at(Evidence::NeverCaught { distance: off(nearest) }, *nearest, None))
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
                .map(|_| self.failed.at(Evidence::ExitBarred, summary.highest, blocker))
        };
        let fell_back = || {
            (!is_up(summary.rest))
                .then(|| self.failed.at(Evidence::FellBack, summary.highest, None))
        };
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
            if run >= failed.sizes.standing {
                return None;
            }
        }
        let (opening, spot, blocker) =
            best.filter(|&(opening, ..)| opening >= LEAST_OPENING.max(run))?;
        let is_through =
            |feet: Vec3| feet.z >= spot.z && (feet - spot).dot(facing) > way_off.length();
        let got_through = failed.summary.trail.iter().any(|&(feet, _)| is_through(feet));
        let has_come_up_to_it = failed.summary.was_dismounting
            || failed.summary.highest_rung.is_some_and(|rung| rung.z >= base.z - STEP_HEIGHT);
        let is_what_held = has_come_up_to_it || blocker.is_some_and(|solid| failed.has_hit(solid));
        (!got_through && is_what_held).then(|| Measurement {
            facing,
            ..failed.at(Evidence::LowExit { opening }, spot, blocker)
        })
    }
}
