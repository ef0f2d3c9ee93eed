//! `drop-overrun`: a bot that flies past the top of a drop does not turn back for it.

use super::definition::{Definition, Provenance, Stage, parameters};
use crate::bot::{Bot, Hook, NodeKind, Redirect, Rule};
use crate::geometry::Flat;
use crate::movement::STEP_HEIGHT;

pub const RULE: Definition = Definition {
    name: "drop-overrun",
    summary: "Goes on past the landing of a drop that it takes in the air, and comes back if it lands part way.",
    provenance: Provenance::Upstream,
    stage: Stage::Trial,
    implies: &[],
    parameters: DropOverrun::PARAMETERS,
    build: DropOverrun::build,
};

parameters! {
    struct DropOverrun {
        /// Make for the drop again after landing between its top and its bottom.
        comes_back: bool = true;
    }
}

impl Rule for DropOverrun {
    fn hooks(&self) -> &'static [Hook] {
        &[Hook::AdvancesTarget, Hook::Landed]
    }

    fn advances_target(&self, bot: &Bot, has_reached: bool) -> Option<usize> {
        let (nodes, target) = (bot.nodes(), bot.target()?);
        if nodes[target].kind != NodeKind::Drop || bot.player.on_ground {
            return None;
        }
        let to_node = (nodes[target].position - bot.feet()).flat();
        let has_passed = to_node.dot(nodes[target - 1].direction) < 0.0;
        (has_reached || has_passed).then(|| (target + 2).min(nodes.len() - 1))
    }

    fn landed(&self, bot: &Bot) -> Option<Redirect> {
        let (index, height) = (bot.target()?.checked_sub(2)?, bot.feet().z);
        let [drop, landing] = [index, index + 1].map(|index| &bot.nodes()[index]);
        let is_part_way = drop.kind == NodeKind::Drop
            && drop.position.z - height > STEP_HEIGHT
            && height - landing.position.z > STEP_HEIGHT;
        (self.comes_back && is_part_way).then_some(Redirect::Target(index))
    }
}
