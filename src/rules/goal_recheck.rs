//! `goal-recheck`: a bot that has lost sight of its target goes back along its path.

use super::definition::{Definition, Provenance, Stage, parameters};
use crate::bot::{Bot, Hook, Memory, NODE_TOLERANCE, NodeKind, Redirect, Rule, Tick};
use crate::geometry::{Flat, Vec3};

pub const RULE: Definition = Definition {
    name: "goal-recheck",
    summary: "Goes back to an earlier node, or plans again, when something has come between it and its target.",
    provenance: Provenance::Upstream,
    stage: Stage::Trial,
    implies: &[],
    parameters: GoalRecheck::PARAMETERS,
    build: GoalRecheck::build,
};

parameters! {
    struct GoalRecheck {
        /// A target this near the one last acted on, in units, is a repeat.
        same_target: f32 = 16.0, 0.0..=512.0;
        /// So are feet this near where they then were, in units.
        same_place: f32 = 32.0, 0.0..=512.0;
        /// A repeat is skipped for this long after acting, in seconds.
        pause: f32 = 3.0, 0.0..=60.0;
        /// And for good after this many actions in a row.
        tries: f32 = 2.0, 1.0..=100.0;
    }
}

/// The last time that the rule acted.
#[derive(Clone, Copy)]
struct Action {
    target: Vec3,
    feet: Vec3,
    at: Tick,
    in_a_row: f32,
}

impl Rule for GoalRecheck {
    fn hooks(&self) -> &'static [Hook] {
        &[Hook::Recheck]
    }

    fn recheck(&self, bot: &Bot, memory: &Memory) -> Option<Redirect> {
        let (nodes, index, feet) = (bot.nodes(), bot.target()?, bot.feet());
        let (node, previous) = (&nodes[index], &nodes[index.checked_sub(1)?]);
        if node.kind != NodeKind::Ground
            || !bot.player.on_ground
            || bot.is_mid_jump()
            || [node.area, previous.area].contains(&bot.area())
            || bot.probes.is_clear_line(feet, node.position)
        {
            return None;
        }
        let (last, target) = (memory.of::<Option<Action>>(), node.position);
        let repeated = last.get().filter(|last| {
            last.target.distance(target) < self.same_target
                || last.feet.distance(feet) < self.same_place
        });
        if repeated.is_some_and(|last| {
            last.in_a_row >= self.tries || bot.now.seconds_since(last.at) < self.pause
        }) {
            return None;
        }
        let in_a_row = repeated.map_or(1.0, |last| last.in_a_row + 1.0);
        last.set(Some(Action { target, feet, at: bot.now, in_a_row }));
        let earlier = (1..index)
            .rev()
            .take_while(|&earlier| nodes[earlier].kind == NodeKind::Ground)
            .find(|&earlier| bot.probes.is_safe_line(feet, nodes[earlier].position))
            .filter(|&earlier| nodes[earlier].position.flat_distance(feet) >= NODE_TOLERANCE);
        Some(earlier.map_or(Redirect::Replan, Redirect::Target))
    }
}
