//! One failing trial under examination, and the tests that suit a link of any kind.

use super::evidence::{Evidence, GIVES_WAY, Measurement, short_of};
use super::ladder_face::is_climbable;
use super::sizes::Sizes;
use super::trial_summary::{Hold, TrialSummary};
use super::{floor, ladder};
use crate::bot::{Bot, Crossing, Probes, Rules, SOLID, Start};
use crate::geometry::{Bounds, Flat, Vec3};
use crate::mesh::{Kinds, Way};
use crate::movement::{Class, HULL_HALF_WIDTH, STEP_HEIGHT, Stance};
use crate::walk::{Attempt, TrialSpec, UntilStuck, Watcher};
use crate::world::{Hull, SolidId, Sweep};

// Distances, in units.
/// How far a hull is pushed into a blocker to measure the room under it.
const NUDGE: f32 = 2.0;
/// What a hull keeps from the floor and the ceiling together.
const SKINS: f32 = 1.0 / 16.0;
/// A hull this near a solid is in contact with it.
const CONTACT: f32 = 0.5;
/// What is this near where a bot was held may be a part of the same trouble.
const NEARBY: f32 = 48.0;
/// A door or a breakable is in the way if it is this near the box round the start, link and goal.
const WAY_MARGIN: f32 = 24.0;

pub struct FailedTrial<'a> {
    pub attempt: &'a Attempt<'a>,
    pub crossing: Crossing<'a>,
    pub rules: Rules<'a>,
    pub sizes: Sizes,
    /// What runs it again. There is none for a stretch of a route, where measurements must do.
    pub spec: Option<TrialSpec<'a>>,
    /// Whether this trial or another of its result arrived, which shows that the hull has a way.
    pub has_a_trial_arrived: bool,
    pub summary: &'a TrialSummary,
}

/// Notes the feet after each tick of a second trial.
#[derive(Default)]
struct Trail(Vec<Vec3>);

impl Watcher for Trail {
    const STOPS_WHEN_STUCK: bool = true;

    fn moved(&mut self, bot: &Bot) {
        self.0.push(bot.feet());
    }
}

impl<'a> FailedTrial<'a> {
    /// One that cannot be run again, as on a route.
    pub fn new(
        attempt: &'a Attempt<'a>,
        rules: Rules<'a>,
        class: Class,
        summary: &'a TrialSummary,
    ) -> Self {
        let crossing = Crossing::new(attempt.terrain, attempt.link, attempt.goal.point);
        let sizes = Sizes::of(&rules.probes(attempt.terrain, attempt.tracer, class));
        Self { attempt, crossing, rules, sizes, spec: None, has_a_trial_arrived: false, summary }
    }

    /// Makes the tests in turn, and takes the first that shows a cause.
    pub fn conclude(&self) -> Measurement {
        let link = self.attempt.link;
        let by_way = || match link.way {
            // A route's bot had no link in hand, and its goal is in another area.
            _ if link.from == link.to && !self.crossing.to.covers(self.crossing.goal) => None,
            Way::Floor(_) => floor::examine(self),
            Way::Up(index) | Way::Down(index) => ladder::examine(self, index),
        };
        let found = (self.met_a_hazard().or_else(|| self.died_of_a_fall()))
            .or_else(|| self.clean_without_entity())
            .or_else(|| self.clean_if_ducked())
            .or_else(by_way)
            .or_else(|| self.went_under_it())
            .or_else(|| self.off_level());
        let found = found.unwrap_or_else(|| match self.summary.hold() {
            Some(hold) => self.at_hold(Evidence::Nothing, hold),
            None => self.at(Evidence::Nothing, self.summary.end, None),
        });
        let is_vague = matches!(
            found.evidence,
            Evidence::Corner | Evidence::Stalled { .. } | Evidence::WayBarred | Evidence::Nothing
        );
        let found = is_vague.then(|| self.ducks_under_something()).flatten().unwrap_or(found);
        let blocker = match found.measured {
            Some(solid) if !self.has_hit(solid) => self.hit_near(found.spot),
            hit => hit,
        };
        Measurement { blocker, ..found }
    }

    /// Where a search for a way sets off: a trial's start or, on a route, where the bot last stood.
    pub fn origin(&self) -> Vec3 {
        if self.spec.is_some() { self.summary.start } else { self.summary.rest }
    }

    pub fn is(&self, kind: Kinds) -> bool {
        self.attempt.link.kinds.contains(kind)
    }

    pub fn probes(&self) -> Probes<'a> {
        self.rules.probes(self.attempt.terrain, self.attempt.tracer, self.sizes.class)
    }

    pub fn hull(&self, stance: Stance) -> Hull {
        Hull::column(HULL_HALF_WIDTH, 0.0, self.sizes.height(stance))
    }

    pub fn sweep(&self, stance: Stance, from: Vec3, to: Vec3) -> Sweep {
        self.attempt.tracer.sweep(self.hull(stance), from, to, SOLID)
    }

    pub fn at(&self, evidence: Evidence, spot: Vec3, solid: Option<SolidId>) -> Measurement {
        let facing = self.attempt.direction();
        Measurement { evidence, blocker: solid, measured: solid, spot, facing, bot: self.sizes }
    }

    pub fn at_hold(&self, evidence: Evidence, hold: Hold) -> Measurement {
        let facing = hold.direction().unwrap_or(self.attempt.direction());
        Measurement { facing, ..self.at(evidence, hold.feet, Some(hold.solid)) }
    }

    /// What a ducked hull stands on, or would within a step's fall.
    pub fn ground_under(&self, feet: Vec3) -> Option<SolidId> {
        self.sweep(Stance::Ducked, feet, feet.raised(-STEP_HEIGHT)).solid
    }

    /// What the hull pushed at for longest near a spot, ladders aside, or else what held it anywhere.
    fn hit_near(&self, spot: Vec3) -> Option<SolidId> {
        let world = self.attempt.tracer.world();
        let near = self
            .summary
            .touches()
            .filter(|hold| hold.feet.distance(spot) <= NEARBY && !is_climbable(world, hold.solid));
        near.max_by_key(|hold| hold.ticks).or_else(|| self.summary.hold()).map(|hold| hold.solid)
    }

    /// Whether the hull ran into a solid's body, stood on it, or met it in trying to step up.
    pub fn has_hit(&self, solid: SolidId) -> bool {
        let (world, summary) = (self.attempt.tracer.world(), self.summary);
        let is_it = |other: SolidId| world.solid(other).body == world.solid(solid).body;
        let meets = |stance, feet: Vec3, way: Vec3| {
            self.sweep(stance, feet, feet + way).solid.is_some_and(is_it)
        };
        let at_hold = |hold: Hold| {
            let stepped = self.sweep(hold.stance, hold.feet, hold.feet.raised(STEP_HEIGHT)).end;
            let is_a_step =
                world.solid(hold.solid).bounds().max.z <= hold.feet.z + STEP_HEIGHT + CONTACT;
            is_it(hold.solid)
                || meets(hold.stance, hold.feet, Vec3::Z * CONTACT)
                || (is_a_step && meets(hold.stance, hold.feet, Vec3::Z * STEP_HEIGHT))
                || (is_a_step && meets(hold.stance, stepped, -hold.normal * NUDGE))
        };
        let thinks = summary.trail.iter().map(|&(feet, _)| feet);
        let mut stands = thinks.chain([summary.rest, summary.end]).chain(summary.landing);
        summary.touches().any(at_hold)
            || stands.any(|feet| meets(Stance::Ducked, feet, Vec3::NEG_Z * NUDGE))
    }

    /// A trigger at the bottom of a fall only ends what went wrong above, so that is sought first.
    fn met_a_hazard(&self) -> Option<Measurement> {
        let (index, spot) = self.summary.hazard?;
        let lower = self.crossing.from.height_at(spot).min(self.crossing.to.height_at(spot));
        let above = (spot.z < lower - STEP_HEIGHT).then(|| self.cannot_land()).flatten();
        above.or(Some(self.at(Evidence::Hazard(index), spot, None)))
    }

    /// A bot on a route that has strayed to another level goes round and round its next node.
    fn off_level(&self) -> Option<Measurement> {
        let (target, rest) =
            (self.summary.target.filter(|_| self.spec.is_none())?, self.summary.rest);
        let under = target.z - rest.z;
        (under.abs() > STEP_HEIGHT && target.flat_distance(rest) <= NEARBY)
            .then(|| self.at(Evidence::OffLevel { under }, rest, None))
    }

    /// A second trial without the doors and breakables that held the bot.
    fn clean_without_entity(&self) -> Option<Measurement> {
        let tracer = self.attempt.tracer;
        let solid = |hold: &Hold| tracer.world().solid(hold.solid);
        let gives_way = |hold: &Hold| solid(hold).traits.intersects(GIVES_WAY);
        let ends = [self.summary.start, self.attempt.link.point, self.crossing.goal];
        let way = Bounds::around(ends)?.grown(Vec3::splat(WAY_MARGIN));
        let way = way.union(self.hull(Stance::Standing).at(way.centre().with_z(way.max.z)));
        let is_in_the_way = |hold: &Hold| gives_way(hold) && solid(hold).bounds().overlaps(way);
        let hold = self.summary.longest_hold(is_in_the_way)?;
        let evidence = Evidence::of_entity(solid(&hold).traits)?;
        let is_clean_without = |spec: TrialSpec| {
            self.summary
                .touches()
                .filter(gives_way)
                .for_each(|hold| tracer.remove(solid(&hold).body));
            spec.run(self.attempt, &mut UntilStuck).outcome.is_clean()
        };
        self.spec.is_none_or(is_clean_without).then(|| self.at_hold(evidence, hold))
    }

    /// The feet at each tick of a second trial ducked all the way, if that is clean.
    fn ducked_trail(&self) -> Option<Vec<Vec3>> {
        let (spec, mut trail) = (self.spec?, Trail::default());
        let start = Start { stance: Stance::Ducked, ..spec.start };
        let ducked = TrialSpec { start, rules: spec.rules.kept_ducked(), ..spec };
        ducked.run(self.attempt, &mut trail).outcome.is_clean().then_some(trail.0)
    }

    /// There is room to duck but not to stand just past where the bot was held, and ducked it is clean.
    fn clean_if_ducked(&self) -> Option<Measurement> {
        let hold = self.summary.hold().filter(|hold| hold.is_upright_on_foot())?;
        let facing = hold.direction().unwrap_or((self.crossing.goal - hold.feet).heading());
        let ahead = hold.feet + facing * NUDGE;
        let floor = self.probes().lower_plate(ahead, SOLID);
        let is_a_step = floor.landed() && floor.end.z > ahead.z;
        let (clearance, ceiling) = self.headroom(if is_a_step { floor.end } else { ahead })?;
        let is_shown = (is_a_step || self.is_overhead(hold))
            && (self.spec.is_none() || self.ducked_trail().is_some());
        is_shown.then(|| self.upright(clearance, ceiling, hold))
    }

    /// Ducked, the bot is clean, and it passes under something low near where it was held upright.
    fn ducks_under_something(&self) -> Option<Measurement> {
        let hold = self.summary.longest_hold(|hold| hold.is_upright_on_foot())?;
        let overhead = Hull::column(
            HULL_HALF_WIDTH + NEARBY,
            self.sizes.ducked,
            self.sizes.standing + STEP_HEIGHT,
        );
        if self.attempt.tracer.fits(overhead, hold.feet, SOLID) {
            return None;
        }
        let near =
            self.ducked_trail()?.into_iter().filter(|feet| feet.distance(hold.feet) <= NEARBY);
        let is_on_the_floor =
            |&feet: &Vec3| self.sweep(Stance::Ducked, feet, feet.raised(-NUDGE)).hit_floor();
        let rooms = near.filter(is_on_the_floor).filter_map(|feet| self.headroom(feet));
        let (clearance, ceiling) = rooms.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(self.upright(clearance, ceiling, hold))
    }

    /// The bot was held by a step under a ceiling. A hull is lifted by 18 to take a step of any height,
    /// and here there is no room for that even ducked.
    pub fn step_under_ceiling(&self, hold: Hold) -> Option<Measurement> {
        let ahead = hold.feet + hold.direction()? * NUDGE;
        let step = self.probes().lower_plate(ahead, SOLID);
        let lifted = self.sweep(Stance::Ducked, hold.feet, hold.feet.raised(STEP_HEIGHT)).end;
        let up = self.sweep(Stance::Ducked, step.end, step.end.with_z(lifted.z));
        let clearance = self.sizes.ducked + up.end.z - lifted.z + SKINS;
        (step.landed() && step.end.z > ahead.z && up.landed()).then(|| Measurement {
            measured: up.solid,
            ..self.at_hold(
                Evidence::LowOverStep { clearance: short_of(clearance, self.sizes.ducked) },
                hold,
            )
        })
    }

    fn upright(&self, clearance: f32, ceiling: SolidId, hold: Hold) -> Measurement {
        Measurement {
            measured: Some(ceiling),
            ..self.at_hold(Evidence::Upright { clearance }, hold)
        }
    }

    /// The room over some feet and what it is under, if the bot fits there ducked but not standing.
    fn headroom(&self, feet: Vec3) -> Option<(f32, SolidId)> {
        let Sizes { standing, ducked, .. } = self.sizes;
        let up = self.sweep(Stance::Ducked, feet, feet.raised(standing - ducked));
        let gap = ducked + up.end.z - feet.z + SKINS;
        up.solid.filter(|_| up.landed()).map(|ceiling| (short_of(gap, standing), ceiling))
    }

    /// Whether a bot was upright, and what held it would not have touched it ducked.
    pub fn is_overhead(&self, hold: Hold) -> bool {
        let into = hold.feet - hold.normal * NUDGE;
        hold.is_upright_on_foot()
            && self.sweep(Stance::Ducked, hold.feet, into).solid != Some(hold.solid)
    }
}
