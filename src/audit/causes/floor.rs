//! Why a floor link fails: the least change to the hull or the map that opens a way.

use super::evidence::{Evidence, GIVES_WAY, Measurement, short_of};
use super::failed_trial::FailedTrial;
use super::passage::{Flood, Passage, Pinch, TestHull};
use super::trial_summary::Hold;
use crate::bot::{Events, SOLID};
use crate::geometry::Flat;
use crate::mesh::Kinds;
use crate::movement::{HULL_HALF_WIDTH, HULL_WIDTH, STEP_HEIGHT, Stance};
use crate::world::Hull;

// Sizes, in units.
/// Sizes are measured to this.
const RESOLUTION: f32 = 0.5;
/// A hull must be this much smaller than a gap to pass it.
const SLACK: f32 = 0.125;
/// A lower gap is more likely the space under a railing or a car than a way through.
const CRAWLWAY_HEIGHT: f32 = 32.0;
/// Failing all else, gaps down to this are tried.
const LOWEST_GAP: f32 = 16.0;
/// A narrower gap is more likely the space between bars than a way through.
const DOORWAY_WIDTH: f32 = 16.0;
/// Failing all else, gaps down to this are tried.
const NARROWEST_GAP: f32 = 8.0;
/// A bot that is already ducking as it jumps gets this much higher than its reach.
const LUCKY_JUMP: f32 = 2.0;
/// Anything higher is a wall.
const HIGHEST_BARRIER: f32 = 96.0;
/// A bot whose path tells it to drop mills about within this of the spot.
const MILLING_RANGE: f32 = 48.0;
/// What lies behind a face is felt this far past it.
const PAST_A_FACE: f32 = 2.0;
/// A wall may be built of this many bodies, one behind another.
const MOST_WALL_LAYERS: usize = 4;

/// One size of a test hull, to be changed until it gets through.
#[derive(Clone, Copy)]
enum Size {
    Height,
    Width,
    Rise,
}

impl Size {
    /// The test hull that just passes a gap or a ledge of this size.
    fn set(self, test_hull: TestHull, size: f32) -> TestHull {
        match self {
            Self::Height => TestHull { height: size - SLACK, ..test_hull },
            Self::Width => TestHull { width: size - SLACK, ..test_hull },
            Self::Rise => TestHull { rise: size, ..test_hull },
        }
    }

    fn of(self, test_hull: TestHull) -> f32 {
        match self {
            Self::Height => test_hull.height,
            Self::Width => test_hull.width,
            Self::Rise => test_hull.rise,
        }
    }
}

/// A failed trial of a floor link, and the surroundings in which to seek a way.
struct FloorLink<'a> {
    failed: &'a FailedTrial<'a>,
    passage: Passage<'a>,
    /// The ducked hull, which jumps only where the link is a climb.
    test_hull: TestHull,
}

pub fn examine(failed: &FailedTrial) -> Option<Measurement> {
    if let Some(measurement) = failed.came_down_off_both_levels() {
        return Some(measurement);
    }
    let rise = if failed.is(Kinds::CLIMB) { failed.sizes.jump_height() } else { STEP_HEIGHT };
    let height = failed.sizes.ducked;
    let link = FloorLink {
        failed,
        passage: Passage::new(failed.attempt, failed.origin()),
        test_hull: TestHull { width: HULL_WIDTH, height, rise, filter: SOLID },
    };
    let flood = link.passage.search(link.test_hull);
    let no_column = || floor_at_drop(failed);
    if flood.has_arrived() {
        no_column().or_else(|| link.way_is_free())
    } else if failed.summary.hold().is_some() {
        (link.way_is_shut(flood)).or_else(no_column).or_else(|| failed.missed_landing())
    } else {
        (no_column().or_else(|| link.way_is_shut(flood))).or_else(|| failed.missed_landing())
    }
}

/// The bot never went down, and there is floor at the source's height where it was told to.
fn floor_at_drop(failed: &FailedTrial) -> Option<Measurement> {
    let (summary, crossing, probes) = (failed.summary, &failed.crossing, &failed.probes());
    if !failed.is(Kinds::DROP) || crossing.is_at_far_level(summary.rest) {
        return None;
    }
    let aim = summary.drop_node.unwrap_or(crossing.goal);
    let has_come_near = summary.rest.flat_distance(aim) <= MILLING_RANGE;
    let floor = probes.lower_plate(aim.with_z(summary.rest.z), SOLID);
    let is_on_floor = floor.landed() && !crossing.is_at_far_level(floor.end);
    let has_no_column = !crossing.has_free_column(probes, summary.start);
    (is_on_floor && (has_come_near || (has_no_column && summary.hold().is_none())))
        .then(|| failed.at(Evidence::FloorAtDrop, floor.end, floor.solid))
}

impl FloorLink<'_> {
    /// The hull could get through, so the fault is in what the bot did.
    fn way_is_free(&self) -> Option<Measurement> {
        let (failed, summary) = (self.failed, self.failed.summary);
        let Some(hold) = summary.hold() else {
            return failed.missed_landing().or_else(|| self.ledge());
        };
        let has_overshot = || {
            let landing = summary.landing.filter(|_| failed.is(Kinds::DROP));
            let from_there = landing.map(|landing| Passage::new(failed.attempt, landing));
            from_there.is_some_and(|passage| !passage.search(self.test_hull).has_arrived())
        };
        let world = failed.attempt.tracer.world();
        let is_what_held = |ledge: &Measurement| {
            let is_held_at = |solid| world.solid(solid).body == world.solid(hold.solid).body;
            !summary.events.contains(Events::LEDGE_JUMP) || ledge.blocker.is_some_and(is_held_at)
        };
        (failed.step_under_ceiling(hold).or_else(|| self.too_low_to_stand(hold)))
            .or_else(|| has_overshot().then(|| failed.missed_landing()).flatten())
            .or_else(|| self.ledge().filter(is_what_held))
            .or_else(|| self.ledge_to_the_goal(hold))
            .or_else(|| Some(failed.at_hold(Evidence::Corner, hold)))
    }

    /// The bot was held by a face that the goal is on top of. A steep area can hide such a ledge, and
    /// a search can get over the area's low edge without climbing it.
    fn ledge_to_the_goal(&self, hold: Hold) -> Option<Measurement> {
        let (failed, push) = (self.failed, hold.direction()?);
        let (goal, plate) = (failed.crossing.goal, Hull::column(HULL_HALF_WIDTH, 0.0, 1.0));
        let (foot, ahead) =
            (failed.summary.rest.z.min(hold.feet.z), hold.feet + push * PAST_A_FACE);
        let over = ahead.with_z(goal.z + STEP_HEIGHT);
        let top = failed.attempt.tracer.sweep(plate, over, ahead.with_z(foot), SOLID);
        let height = top.end.z - foot;
        let is_in_the_way = top.landed()
            && height > STEP_HEIGHT + RESOLUTION
            && goal.z - foot > STEP_HEIGHT
            && push.dot(goal - hold.feet) > 0.0;
        let is_in_reach = height <= failed.sizes.jump_height();
        let evidence =
            if is_in_reach { Evidence::Ledge { height } } else { Evidence::Barrier { height } };
        is_in_the_way.then(|| failed.at_hold(evidence, hold))
    }

    /// A hull that is a hair narrower gets over the border of an area that ends against a wall.
    /// That is no gap.
    fn is_a_gap(&self, found: &Measurement) -> bool {
        let ahead = found.spot + found.facing * (HULL_HALF_WIDTH + PAST_A_FACE);
        let post = Hull::column(RESOLUTION, STEP_HEIGHT, self.test_hull.height);
        found.sizes().is_none_or(|(width, _)| width < HULL_WIDTH - 1.0)
            || self.failed.attempt.tracer.fits(post, ahead, SOLID)
    }

    /// Something overhead held the bot upright, and only a lower hull gets through.
    fn too_low_to_stand(&self, hold: Hold) -> Option<Measurement> {
        let height = self.failed.sizes.standing;
        let standing = TestHull { height, ..self.test_hull };
        let is_overhead = !self.failed.is(Kinds::CLIMB) && self.failed.is_overhead(hold);
        let shut = is_overhead.then(|| self.passage.search(standing))?;
        let (clearance, pinch) = self.measure(&shut, Size::Height, self.test_hull.height)?;
        Some(self.found(Evidence::Upright { clearance }, pinch))
    }

    /// On a climb that is within reach, the ledge that the bot did not get up.
    fn ledge(&self) -> Option<Measurement> {
        let walking = TestHull { rise: STEP_HEIGHT, ..self.test_hull };
        let shut = self.failed.is(Kinds::CLIMB).then(|| self.passage.search(walking))?;
        let (height, pinch) = self.measure(&shut, Size::Rise, self.test_hull.rise)?;
        Some(self.found(Evidence::Ledge { height }, pinch))
    }

    /// The hull has no way. Tries changes to it and to the map, the likeliest explanation first.
    fn way_is_shut(&self, shut: Flood) -> Option<Measurement> {
        // A bot expects doors and breakables to give way, so what lies behind them counts.
        let test_hull = TestHull { filter: SOLID.ignoring(GIVES_WAY), ..self.test_hull };
        let past = self.passage.holds_any(GIVES_WAY).then(|| self.passage.search(test_hull));
        if let Some(found) = past.as_ref().and_then(|past| self.shut_by_entity(&shut, past)) {
            return Some(found);
        }
        let shut = past.unwrap_or(shut);
        let change = |shut: &Flood, size, limit| {
            let (measured, pinch) = self.measure(shut, size, limit)?;
            Some(self.found(self.evidence(size, measured), pinch))
        };
        let one = |size, limit| change(&shut, size, limit);
        let low_even_with = |size: Size, limit| {
            change(&self.passage.search(size.set(test_hull, limit)), Size::Height, CRAWLWAY_HEIGHT)
        };
        let failed = self.failed;
        let leads_over = failed.crossing.goal.z - failed.origin().z > STEP_HEIGHT;
        let jump =
            if leads_over { HIGHEST_BARRIER } else { failed.sizes.jump_height() + LUCKY_JUMP };
        let over = one(Size::Rise, jump);
        if failed.has_a_trial_arrived {
            // That trial shows a way which the search is too coarse, or too confined, to find.
            return over.or_else(|| self.way_is_free());
        }
        let low_on_top = || low_even_with(Size::Rise, HIGHEST_BARRIER);
        (over.or_else(|| one(Size::Height, CRAWLWAY_HEIGHT)))
            .or_else(|| leads_over.then(low_on_top).flatten())
            .or_else(|| one(Size::Width, DOORWAY_WIDTH).filter(|found| self.is_a_gap(found)))
            .or_else(|| (!leads_over).then(|| one(Size::Rise, HIGHEST_BARRIER)).flatten())
            .or_else(|| (!leads_over).then(low_on_top).flatten())
            .or_else(|| low_even_with(Size::Width, DOORWAY_WIDTH))
            .or_else(|| one(Size::Height, LOWEST_GAP))
            .or_else(|| self.wall())
            .or_else(|| one(Size::Width, NARROWEST_GAP))
    }

    fn evidence(&self, size: Size, measured: f32) -> Evidence {
        match size {
            Size::Height => Evidence::Low { clearance: measured },
            Size::Width => Evidence::Narrow { width: measured },
            Size::Rise if self.failed.is(Kinds::CLIMB) => Evidence::High { rise: measured },
            Size::Rise => Evidence::Barrier { height: measured },
        }
    }

    /// `past` is the same search as `shut`, with doors and breakables left out.
    fn shut_by_entity(&self, shut: &Flood, past: &Flood) -> Option<Measurement> {
        let pinch = past.has_arrived().then(|| self.passage.pinch(shut, past))??;
        let traits = self.failed.attempt.tracer.world().solid(pinch.solid?).traits;
        Some(self.found(Evidence::of_entity(traits)?, pinch))
    }

    /// Bisects one size of the test hull of a failed search, between its own and `limit`, for the
    /// nearest at which it gets through. There is none if it does not even at `limit`.
    fn measure(&self, shut: &Flood, size: Size, limit: f32) -> Option<(f32, Pinch)> {
        let test_hull = shut.test_hull;
        let search = |value| self.passage.search(size.set(test_hull, value));
        let mut open = (!shut.has_arrived()).then(|| search(limit)).filter(Flood::has_arrived)?;
        // A gap of exactly the hull's size does not let it through, so that size is tried too.
        let own = size.of(test_hull);
        let beyond = if limit < own { own + RESOLUTION } else { own };
        let (mut passes, mut fails, mut nearest_shut) = (limit, beyond, None);
        while (passes - fails).abs() > RESOLUTION {
            let middle = (passes.midpoint(fails) / RESOLUTION).round() * RESOLUTION;
            let flood = search(middle);
            if flood.has_arrived() {
                (passes, open) = (middle, flood);
            } else {
                (fails, nearest_shut) = (middle, Some(flood));
            }
        }
        let at_hold = || {
            let hold = self.failed.summary.hold()?;
            let facing = hold.direction().unwrap_or(self.failed.attempt.direction());
            Some(Pinch { feet: hold.feet, facing, solid: Some(hold.solid) })
        };
        let pinch =
            self.passage.pinch(nearest_shut.as_ref().unwrap_or(shut), &open).or_else(at_hold)?;
        Some((if limit < own { short_of(passes, own) } else { passes }, pinch))
    }

    /// Takes out what held the bot, and whatever stands straight behind it.
    fn wall(&self) -> Option<Measurement> {
        let (failed, hold) = (self.failed, self.failed.summary.hold()?);
        let tracer = failed.attempt.tracer;
        let hull = failed.probes().hull_above_step(Stance::Ducked);
        let beyond = failed.crossing.goal.with_z(hold.feet.z);

        let mut layer = Some(hold.solid);
        let mut is_open = false;
        for _ in 0..MOST_WALL_LAYERS {
            let Some(solid) = layer.filter(|_| !is_open) else { break };
            tracer.remove(tracer.world().solid(solid).body);
            is_open = self.passage.search(self.test_hull).has_arrived();
            layer = tracer.sweep(hull, hold.feet, beyond, SOLID).solid;
        }
        tracer.restore();
        let height = tracer.world().solid(hold.solid).bounds().max.z - hold.feet.z;
        (is_open && height > STEP_HEIGHT).then(|| failed.at_hold(Evidence::Wall { height }, hold))
    }

    fn found(&self, evidence: Evidence, pinch: Pinch) -> Measurement {
        Measurement { facing: pinch.facing, ..self.failed.at(evidence, pinch.feet, pinch.solid) }
    }
}
