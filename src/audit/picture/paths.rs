//! The ways that bots went, for a picture. Each trial or route is run again to record its own.

use super::Frame;
use crate::audit::causes::witness;
use crate::audit::sites::Source;
use crate::bot::{Bot, Events};
use crate::geometry::Vec3;
use crate::movement::Stance;
use crate::walk::{Attempt, Outcome, RouteOutcome, RouteResult, Trial, Walker, Watcher};
use crate::world::Tracer;

/// So many of a result's trials are drawn.
const MOST_PATHS: usize = 3;
/// Of a route, what is drawn lies within this many units of the failure, and so many ticks before
/// and after it.
const APPROACH_RANGE: f32 = 160.0;
const TICKS_BEFORE: u32 = 800;
const TICKS_AFTER: u32 = 270;

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub tick: u32,
    pub feet: Vec3,
    pub stance: Stance,
    pub is_stuck: bool,
}

/// A trial or a route, by its number and with its outcome.
#[derive(Clone, Copy, Debug)]
pub enum Trip {
    Trial(u32, Outcome),
    Route(u32, RouteOutcome),
}

pub struct Path {
    pub trip: Trip,
    /// One for each think, and one for the end. There is at least one.
    pub samples: Vec<Sample>,
    /// The samples go on until the trip ends.
    pub is_to_the_end: bool,
}

struct Recorder {
    frame: Frame,
    last_tick: u32,
    samples: Vec<Sample>,
}

impl Watcher for Recorder {
    fn thought(&mut self, bot: &Bot) {
        self.samples.push(Sample {
            tick: bot.now.get(),
            feet: self.frame.point(bot.feet()),
            stance: bot.player.stance(),
            is_stuck: bot.events.contains(Events::STUCK),
        });
    }

    fn has_seen_enough(&self, bot: &Bot) -> bool {
        bot.now.get() >= self.last_tick
    }
}

impl Recorder {
    fn finish(mut self, tick: u32, end: Vec3) -> Vec<Sample> {
        let stance = self.samples.last().map_or(Stance::Standing, |last| last.stance);
        self.samples.push(Sample { tick, feet: self.frame.point(end), stance, is_stuck: false });
        self.samples
    }
}

/// The trip that was diagnosed comes first.
pub(super) fn paths(walker: &Walker, tracer: &Tracer, source: Source, frame: Frame) -> Vec<Path> {
    let result = match source {
        Source::Link(result) => result,
        Source::Route(route, tick) => return vec![approach(walker, tracer, route, tick, frame)],
    };
    let attempt = Attempt::new(walker.terrain, tracer, &result.link);
    let first = witness(result);
    let others = result.trials.iter().filter(|&trial| Some(trial) != first);
    let path = |trial: &Trial| {
        let mut recorder = Recorder { frame, last_tick: u32::MAX, samples: Vec::new() };
        walker.plan.again(result, trial).run(&attempt, &mut recorder);
        let samples = recorder.finish(trial.ticks, trial.end);
        Path { trip: Trip::Trial(trial.number, trial.outcome), samples, is_to_the_end: true }
    };
    first.into_iter().chain(others).take(MOST_PATHS).map(path).collect()
}

/// The stretch of a route round the tick at which it failed.
fn approach(
    walker: &Walker,
    tracer: &Tracer,
    route: &RouteResult,
    tick: u32,
    frame: Frame,
) -> Path {
    let mut recorder = Recorder { frame, last_tick: tick + TICKS_AFTER, samples: Vec::new() };
    let again = walker.router(tracer, route.set).run(&route.spec, &mut recorder);
    let all = recorder.finish(again.ticks, again.end);
    let at = all.partition_point(|sample| sample.tick < tick).min(all.len() - 1);
    let is_out = |sample: &Sample| {
        sample.tick + TICKS_BEFORE < tick || sample.feet.distance(all[at].feet) > APPROACH_RANGE
    };
    let first = all[..at].iter().rposition(is_out).unwrap_or(0);
    let last = all[at..].iter().position(is_out).map_or(all.len() - 1, |after| at + after);
    Path {
        trip: Trip::Route(route.spec.number, route.outcome),
        samples: all[first..=last].to_vec(),
        is_to_the_end: all[last].tick == route.ticks,
    }
}

impl Path {
    /// When the bot is at `spot`: the first stuck event there, or else the last moment there.
    pub(super) fn moment_at(&self, spot: Vec3) -> Sample {
        /// A sample this much further off than the nearest, in units, is as good.
        const SLACK: f32 = 2.0;
        let off = |sample: &Sample| sample.feet.distance(spot);
        let least = self.samples.iter().map(off).fold(f32::MAX, f32::min);
        let mut there = self.samples.iter().filter(|sample| off(sample) <= least + SLACK);
        let best = there.clone().find(|sample| sample.is_stuck).or(there.next_back());
        *best.unwrap_or(&self.samples[0])
    }
}
