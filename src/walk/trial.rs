//! One bot tries one link from a standing start.

use super::{Doubts, Goal, Outcome, Trial};
use crate::bot::{Bot, Crossing, Events, Rules, Start, Terrain};
use crate::geometry::Vec3;
use crate::mesh::{Link, Way};
use crate::movement::{Class, Player, STEP_HEIGHT, TICK, WaterLevel};
use crate::random::Random;
use crate::world::Tracer;

const TIME_LIMIT_SECONDS: f64 = 10.0;
/// A ladder adds a second to the limit for each so many units of its length.
const LADDER_UNITS_A_SECOND: f64 = 100.0;
// Distances, in units.
const DEEPEST_SWIM: f32 = 36.0;
/// More than any class can jump back up.
const FALL_DEPTH: f32 = 72.0;

/// Sees a trial or a route as it runs.
pub trait Watcher {
    /// Ends the walk at its first stuck event, after which it can no longer be clean.
    const STOPS_WHEN_STUCK: bool = false;

    /// The bot has decided, and has not yet moved.
    fn thought(&mut self, _bot: &Bot) {}

    /// A tick is over.
    fn moved(&mut self, _bot: &Bot) {}

    /// Whether to end the walk after this tick, as if its time had run out.
    fn has_seen_enough(&self, _bot: &Bot) -> bool {
        false
    }
}

impl<W: Watcher> Watcher for Option<&mut W> {
    fn thought(&mut self, bot: &Bot) {
        self.iter_mut().for_each(|watcher| watcher.thought(bot));
    }

    fn moved(&mut self, bot: &Bot) {
        self.iter_mut().for_each(|watcher| watcher.moved(bot));
    }
}

impl Watcher for () {}

/// For a walk of which all that matters is whether it is clean.
pub struct UntilStuck;

impl Watcher for UntilStuck {
    const STOPS_WHEN_STUCK: bool = true;
}

/// Which trial of a link to run.
#[derive(Clone, Copy)]
pub struct TrialSpec<'a> {
    pub class: Class,
    /// The trial's random numbers depend on this, the seed and the class alone.
    pub number: u32,
    pub seed: u64,
    pub start: Start,
    pub rules: Rules<'a>,
}

impl TrialSpec<'_> {
    /// Bodies that the trial breaks, and any removed before it, are back in the tracer afterwards.
    pub fn run<W: Watcher>(&self, attempt: &Attempt, watcher: &mut W) -> Trial {
        let Self { class, number, seed, start, rules } = *self;
        let crossing = Crossing::new(attempt.terrain, attempt.link, attempt.goal.point);
        let probes = rules.probes(attempt.terrain, attempt.tracer, class);
        let random = Random::new(&[seed, class as u64, number.into()]);
        let mut bot = Bot::across(probes, crossing, start, rules, random);
        let fallen_below =
            crossing.from_height.min(crossing.to_height).min(start.feet.z) - FALL_DEPTH;
        let limit = attempt.tick_limit();
        let mut was_stuck = false;
        let outcome = loop {
            bot.tick(|bot| {
                was_stuck |= bot.events.contains(Events::STUCK);
                watcher.thought(bot);
            });
            watcher.moved(&bot);
            if bot.is_dead() {
                break Outcome::Died;
            } else if attempt.has_crossed(&crossing, &bot.player) {
                break if was_stuck { Outcome::Recovered } else { Outcome::Crossed };
            } else if bot.player.on_ground && bot.feet().z < fallen_below {
                break Outcome::Fell;
            } else if bot.now.get() >= limit
                || (W::STOPS_WHEN_STUCK && was_stuck)
                || watcher.has_seen_enough(&bot)
            {
                break if was_stuck { Outcome::Stuck } else { Outcome::Timeout };
            }
        };
        attempt.tracer.restore();
        let (ticks, end, acted) = (bot.now.get(), bot.feet(), bot.rules_that_acted());
        let (doubts, hazard) = (Doubts::of_bot(&bot), bot.latest_hazard());
        Trial { number, start, outcome, ticks, end, doubts, hazard, acted }
    }
}

/// A link made ready for trials on one thread.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub terrain: &'a Terrain<'a>,
    pub tracer: &'a Tracer<'a>,
    pub link: &'a Link,
    pub goal: Goal,
}

impl<'a> Attempt<'a> {
    pub fn new(terrain: &'a Terrain<'a>, tracer: &'a Tracer<'a>, link: &'a Link) -> Self {
        Self { terrain, tracer, link, goal: Goal::of(terrain, tracer, link) }
    }

    fn tick_limit(&self) -> u32 {
        let length = self.link.way.ladder().map_or(0.0, |ladder| self.terrain.mesh[ladder].length);
        let seconds = TIME_LIMIT_SECONDS + f64::from(length.max(0.0)) / LADDER_UNITS_A_SECOND;
        (seconds / f64::from(TICK) - 1e-3).ceil() as u32
    }

    /// Over the destination or, where that is a sliver, near the goal.
    pub fn is_in_place(&self, feet: Vec3) -> bool {
        self.terrain.mesh[self.link.to].covers(feet) || self.goal.is_sliver_near(feet)
    }

    /// Swimmers never land, and a jump can clear a fence with an area on top.
    #[inline]
    fn has_crossed(&self, crossing: &Crossing, player: &Player) -> bool {
        let feet = player.feet;
        if player.ladder.is_some() || !(crossing.to.covers(feet) || self.goal.is_sliver_near(feet))
        {
            return false;
        }
        let above = feet.z - crossing.to.height_at(feet);
        let is_climb = matches!(crossing.way, Way::Floor(_))
            && crossing.to_height - crossing.from_height > STEP_HEIGHT;
        (player.on_ground && crossing.is_at_far_level(feet))
            || (player.water_level() >= WaterLevel::Waist && above >= -DEEPEST_SWIM)
            || (is_climb && crossing.to.covers(feet) && above >= 0.0)
    }
}
