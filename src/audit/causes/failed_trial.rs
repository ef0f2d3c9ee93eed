//! One failing trial under examination, and the tests that suit a link of any kind.

use super::evidence::{Evidence, GIVES_WAY, Measurement, short_of};
use super::trial_summary::{Hold, TrialSummary};
use super::{floor, ladder};
use crate::bot::{Crossing, Probes, SOLID, Start};
use crate::geometry::{Bounds, Flat, Vec3};
use crate::mesh::{Kinds, Way};
use crate::movement::{Class, HULL_HALF_WIDTH, STEP_HEIGHT, Stance};
use crate::walk::{Attempt, TrialSpec, Watcher};
use crate::world::Hull;

// Distances, in units.
/// How far a hull is pushed into a blocker to measure the room under it.
const NUDGE: f32 = 2.0;
/// What a hull keeps from the floor and the ceiling together.
const SKINS: f32 = 1.0 / 16.0;
/// The destination's floor is sought this far inside its border.
const FLOOR_INSET: f32 = 4.0;
/// What is further than this from the start, the link and the goal only holds a bot that has strayed.
const WAY_MARGIN: f32 = 24.0;

pub struct FailedTrial<'a> {
    pub attempt: &'a Attempt<'a>,
    pub crossing: Crossing<'a>,
    pub class: Class,
    /// What runs it again.
    pub spec: TrialSpec<'a>,
    /// This one or any other of the result's, which shows that the hull can get there.
    pub has_a_trial_arrived: bool,
    pub summary: &'a TrialSummary,
}

/// For a second trial, of which all that matters is whether it is clean.
pub struct UntilStuck;

impl Watcher for UntilStuck {
    const STOPS_WHEN_STUCK: bool = true;
}

impl<'a> FailedTrial<'a> {
    pub fn conclude(&self) -> Measurement {
        let by_way = || match self.attempt.link.way {
            Way::Floor(_) => floor::examine(self),
            Way::Up(index) | Way::Down(index) => ladder::examine(self, index),
        };
        (self.clean_without_entity().or_else(|| self.clean_if_ducked()).or_else(by_way))
            .unwrap_or_else(|| match self.summary.hold() {
                Some(hold) => self.at_hold(Evidence::Nothing, hold),
                None => self.at_end(Evidence::Nothing),
            })
    }

    pub fn is(&self, kind: Kinds) -> bool {
        self.attempt.link.kinds.contains(kind)
    }

    pub fn probes(&self) -> Probes<'a> {
        Probes::new(self.attempt.terrain, self.attempt.tracer, self.class)
    }

    pub fn at_hold(&self, evidence: Evidence, hold: Hold) -> Measurement {
        let facing = hold.direction().unwrap_or(self.attempt.direction());
        Measurement {
            evidence,
            blocker: Some(hold.solid),
            spot: hold.feet,
            facing,
            class: self.class,
        }
    }

    pub fn at_end(&self, evidence: Evidence) -> Measurement {
        Measurement {
            evidence,
            blocker: None,
            spot: self.summary.end,
            facing: self.attempt.direction(),
            class: self.class,
        }
    }

    fn is_clean(&self, spec: TrialSpec) -> bool {
        spec.run(self.attempt, &mut UntilStuck).outcome.is_clean()
    }

    /// A second trial without the doors and breakables that held the bot.
    fn clean_without_entity(&self) -> Option<Measurement> {
        let tracer = self.attempt.tracer;
        let solid = |hold: &Hold| tracer.world().solid(hold.solid);
        let gives_way = |hold: &Hold| solid(hold).traits.intersects(GIVES_WAY);
        let ends = [self.summary.start, self.attempt.link.point, self.crossing.goal];
        let way = Bounds::around(ends)?.grown(Vec3::splat(WAY_MARGIN));
        let way = way.union(self.class.hull(Stance::Standing).at(way.centre().with_z(way.max.z)));
        let is_in_the_way = |hold: &Hold| gives_way(hold) && solid(hold).bounds().overlaps(way);
        let hold = self.summary.longest_hold(is_in_the_way)?;
        let evidence = Evidence::of_entity(solid(&hold).traits)?;
        self.summary.touches().filter(gives_way).for_each(|hold| tracer.remove(solid(&hold).body));

        self.is_clean(self.spec).then(|| self.at_hold(evidence, hold))
    }

    /// A second trial ducked all the way, if something overhead held the bot.
    fn clean_if_ducked(&self) -> Option<Measurement> {
        let measurement = self.upright_under(self.summary.hold()?)?;
        let start = Start { stance: Stance::Ducked, ..self.spec.start };
        let ducked = TrialSpec { start, rules: self.spec.rules.kept_ducked(), ..self.spec };
        self.is_clean(ducked).then_some(measurement)
    }

    /// Whether a bot was upright, and what held it would not have touched it ducked.
    pub fn is_overhead(&self, hold: Hold) -> bool {
        let (hull, into) = (self.class.hull(Stance::Ducked), hold.feet - hold.normal * NUDGE);
        hold.stance == Stance::Standing
            && !hold.is_on_ladder
            && self.attempt.tracer.sweep(hull, hold.feet, into, SOLID).solid != Some(hold.solid)
    }

    /// The room under what held an upright bot, if that is enough for it ducked.
    fn upright_under(&self, hold: Hold) -> Option<Measurement> {
        if !self.is_overhead(hold) {
            return None;
        }
        let (tracer, ducked) = (self.attempt.tracer, self.class.hull(Stance::Ducked));
        let facing = hold.direction().unwrap_or((self.crossing.goal - hold.feet).heading());
        let ahead = hold.feet + facing * NUDGE;
        let floor = self.probes().lower_plate(ahead, SOLID);
        let under = if floor.landed() && floor.end.z > ahead.z { floor.end } else { ahead };
        let spare = self.class.height(Stance::Standing) - self.class.height(Stance::Ducked);
        let up = tracer.sweep(ducked, under, under.raised(spare), SOLID);
        let gap = self.class.height(Stance::Ducked) + up.end.z - under.z + SKINS;
        let clearance = short_of(gap, self.class.height(Stance::Standing));
        up.landed().then(|| Measurement {
            blocker: up.solid,
            ..self.at_hold(Evidence::Upright { clearance }, hold)
        })
    }

    /// The bot fell to below both areas.
    pub fn came_down_off_both_levels(&self) -> Option<Measurement> {
        let (crossing, rest) = (&self.crossing, self.summary.rest);
        let lower = crossing
            .from
            .height_at(rest)
            .min(crossing.to.height_at(rest))
            .min(self.summary.start.z);
        let has_fallen = self.summary.landing.is_some() && rest.z < lower - STEP_HEIGHT;
        let is_still_falling = self.summary.end.z < lower - 2.0 * STEP_HEIGHT;
        (has_fallen || is_still_falling).then(|| self.missed_landing()).flatten()
    }

    /// The bot left the ground and came down off the destination, or the destination has no floor.
    pub fn missed_landing(&self) -> Option<Measurement> {
        let (summary, to) = (self.summary, self.crossing.to);
        if !self.has_a_trial_arrived && self.lacks_floor() {
            return Some(Measurement {
                spot: self.crossing.goal,
                ..self.at_end(Evidence::NoFloor)
            });
        }
        let never_landed = summary.end.z < summary.rest.z - 2.0 * STEP_HEIGHT;
        let spot = if never_landed { summary.end } else { summary.landing? };
        let (above, aside) = (spot.z - to.height_at(spot), spot.flat_distance(to.nearest(spot)));
        let hull = self.class.hull(Stance::Ducked);
        let blocker = self.attempt.tracer.sweep(hull, spot, spot.raised(-STEP_HEIGHT), SOLID).solid;
        Some(Measurement {
            spot,
            blocker,
            ..self.at_end(Evidence::LandedElsewhere { above, aside })
        })
    }

    /// Nothing but air lies within a step of the destination, at the goal or where one enters it.
    fn lacks_floor(&self) -> bool {
        let entry = self.crossing.to.nearest_inside(self.attempt.link.point, FLOOR_INSET);
        let plate = Hull::column(HULL_HALF_WIDTH / 2.0, 0.0, 1.0);
        let is_air = |point: Vec3| {
            let (top, bottom) = (point.raised(STEP_HEIGHT), point.raised(-STEP_HEIGHT));
            self.attempt.tracer.sweep(plate, top, bottom, SOLID).is_clear()
        };
        is_air(self.crossing.goal) && (self.attempt.goal.is_sliver || is_air(entry))
    }
}
