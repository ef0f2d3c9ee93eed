//! The ways that bots went, for a picture. Each trial or route is run again to record its own.

use super::Frame;
use crate::audit::causes::witness;
use crate::audit::sites::Source;
use crate::bot::{Bot, Events};
use crate::geometry::Vec3;
use crate::movement::{HULL_WIDTH, Stance};
use crate::walk::{Attempt, Outcome, RouteOutcome, RouteResult, Trial, Walker, Watcher};
use crate::world::Tracer;

/// So many of a result's trials are drawn.
const MOST_PATHS: usize = 3;
/// Of a route, what is drawn lies within this many units of the failure, and so many ticks before
/// and after it.
const APPROACH_RANGE: f32 = 160.0;
const TICKS_BEFORE: u32 = 800;
const TICKS_AFTER: u32 = 270;
// How much further from a spot than at its nearest a bot may be, in units.
const AT_A_SPOT: f32 = 2.0;
/// A bot slides along what holds it before it finds that it is stuck.
const BESIDE_A_SPOT: f32 = HULL_WIDTH;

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
    /// When the bot fails at `spot`: its first stuck event there, or else its first beside it, or
    /// else its last moment there.
    pub(super) fn moment_at(&self, spot: Vec3) -> Sample {
        let off = |sample: &Sample| sample.feet.distance(spot);
        let least = self.samples.iter().map(off).fold(f32::MAX, f32::min);
        let within = |range: f32| self.samples.iter().filter(move |s| off(s) <= least + range);
        let stuck = |range| within(range).find(|sample| sample.is_stuck);
        let best = stuck(AT_A_SPOT).or(stuck(BESIDE_A_SPOT)).or(within(AT_A_SPOT).next_back());
        *best.unwrap_or(&self.samples[0])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A bot goes through these values of x, one a tick, and is stuck at one tick.
    fn moment(xs: &[f32], stuck_at: u32) -> u32 {
        let sample = |(tick, &x)| Sample {
            tick,
            feet: Vec3::X * x,
            stance: Stance::Standing,
            is_stuck: tick == stuck_at,
        };
        let samples = (0..).zip(xs).map(sample).collect();
        let path = Path { trip: Trip::Trial(0, Outcome::Stuck), samples, is_to_the_end: true };
        path.moment_at(Vec3::ZERO).tick
    }

    #[test]
    fn a_bot_that_starts_at_the_spot_and_sticks_beside_it_is_shown_stuck() {
        assert_eq!(moment(&[0.0, 8.0, 15.0, 15.0], 2), 2);
    }

    #[test]
    fn a_bot_that_sticks_far_off_is_shown_as_it_leaves_the_spot() {
        assert_eq!(moment(&[-20.0, 0.0, 1.0, 100.0], 3), 2);
    }
}
