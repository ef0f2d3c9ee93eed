//! `ladder-cap`: jump onto the narrow top of a wall that a ladder leads down from.

use super::definition::{Definition, Provenance, Stage, parameters};
use crate::bot::{Bot, Hook, Memory, Rule};
use crate::geometry::{Flat, Vec3};

pub const RULE: Definition = Definition {
    name: "ladder-cap",
    summary: "Jumps onto a narrow area at the top of a ladder without looking for a ledge.",
    provenance: Provenance::Upstream,
    stage: Stage::Trial,
    implies: &[],
    parameters: LadderCap::PARAMETERS,
    build: LadderCap::build,
};

parameters! {
    struct LadderCap {
        /// An area that is shorter than this on the axis of approach is a cap, in units.
        longest: f32 = 32.0, 0.0..=512.0;
        /// The jump is made within this of the climb node, in units.
        range: f32 = 32.0, 0.0..=75.0;
        /// How often it is made for one node of one path.
        tries: f32 = 3.0, 0.0..=100.0;
    }
}

/// The jumps made so far at one node of one path.
#[derive(Clone, Copy, Default)]
struct Tries {
    plan_and_node: (u32, Option<usize>),
    count: f32,
}

impl Rule for LadderCap {
    fn hooks(&self) -> &'static [Hook] {
        &[Hook::Ledge]
    }

    fn ledge(&self, bot: &Bot, memory: &Memory) -> Option<Vec3> {
        let [node, next, ..] = bot.nodes_ahead() else { return None };
        let (cap, feet) = (&bot.probes.terrain.mesh[next.area], bot.feet());
        let toward = (cap.centre() - feet).abs();
        let length = if toward.x > toward.y { cap.size().x } else { cap.size().y };
        if node.position.flat_distance(feet) >= self.range
            || cap.ladders_down.is_empty()
            || length >= self.longest
        {
            return None;
        }
        let (tries, plan_and_node) = (memory.of::<Tries>(), (bot.plans(), bot.target()));
        let earlier =
            if tries.get().plan_and_node == plan_and_node { tries.get().count } else { 0.0 };
        tries.set(Tries { plan_and_node, count: earlier + 1.0 });
        (earlier < self.tries).then(|| cap.nearest(feet))
    }
}
