//! The ways that bots went, for a picture.

use super::Frame;
use crate::audit::causes::witness;
use crate::audit::sites::Failure;
use crate::bot::{Bot, Events};
use crate::geometry::Vec3;
use crate::movement::Stance;
use crate::walk::{Attempt, Trial, Walker, Watcher};
use crate::world::Tracer;

/// So many of a result's trials are drawn.
const MOST_PATHS: usize = 3;

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub tick: u32,
    pub feet: Vec3,
    pub stance: Stance,
    pub is_stuck: bool,
}

pub struct Path {
    pub trial: Trial,
    /// One for each think, and one for the end.
    pub samples: Vec<Sample>,
}

struct Recorder(Frame, Vec<Sample>);

impl Watcher for Recorder {
    fn thought(&mut self, bot: &Bot) {
        let (stance, is_stuck) = (bot.player.stance(), bot.events.contains(Events::STUCK));
        self.1.push(Sample {
            tick: bot.now.get(),
            feet: self.0.point(bot.feet()),
            stance,
            is_stuck,
        });
    }
}

pub(super) fn paths(
    walker: &Walker,
    tracer: &Tracer,
    failure: &Failure,
    frame: Frame,
) -> Vec<Path> {
    let (result, plan) = (failure.result, walker.plan);
    let attempt = Attempt::new(walker.terrain, tracer, &result.link);
    let first = witness(result);
    let others = result.trials.iter().filter(|&trial| Some(trial) != first);
    let path = |&trial: &Trial| {
        let mut recorder = Recorder(frame, Vec::new());
        plan.again(result, &trial).run(&attempt, &mut recorder);
        let mut samples = recorder.1;
        let end = samples.last().map(|&last| Sample {
            tick: trial.ticks,
            feet: frame.point(trial.end),
            is_stuck: false,
            ..last
        });
        samples.extend(end);
        Path { trial, samples }
    };
    first.into_iter().chain(others).take(MOST_PATHS).map(path).collect()
}
