//! A record of a trial, think by think.

use super::Watcher;
use crate::bot::{Activity, Bot, Events, Node, RuleMask};
use crate::geometry::Vec3;
use crate::mesh::AreaId;
use crate::movement::{Bump, Buttons, Player, Stance, View};

/// How a think found the bot, what it decided, and what the bot ran into before the next one.
#[derive(Clone, Debug)]
pub struct Think {
    pub tick: u32,
    pub feet: Vec3,
    pub velocity: Vec3,
    pub view: View,
    pub stance: Stance,
    pub on_ground: bool,
    pub is_attached: bool,
    /// The area that the bot believes it is in.
    pub area: AreaId,
    pub buttons: Buttons,
    pub activity: Activity,
    /// The node that it is making for, until the path is complete.
    pub target: Option<usize>,
    pub events: Events,
    /// The nodes of a path that was planned in this think.
    pub new_path: Option<Vec<Node>>,
    /// The rules that have acted so far.
    pub acted: RuleMask,
    /// The first wall or ceiling, with its solid.
    pub bump: Option<Bump>,
}

#[derive(Default)]
pub struct Thinks {
    pub all: Vec<Think>,
    /// A think can move the player, so this is the player as the tick before left it.
    before: Option<Player>,
}

impl Watcher for Thinks {
    fn thought(&mut self, bot: &Bot) {
        let player = self.before.as_ref().unwrap_or(&bot.player);
        self.all.push(Think {
            tick: bot.now.get(),
            feet: player.feet,
            velocity: player.velocity,
            view: bot.view(),
            stance: player.stance(),
            on_ground: player.on_ground,
            is_attached: player.ladder.is_some(),
            area: bot.probes.terrain.mesh[bot.area()].id,
            buttons: bot.buttons(),
            activity: bot.activity(),
            target: bot.target(),
            events: bot.events,
            new_path: bot.events.contains(Events::PLANNED).then(|| bot.nodes().to_vec()),
            acted: bot.rules_that_acted(),
            bump: None,
        });
    }

    fn moved(&mut self, bot: &Bot) {
        self.before = Some(bot.player.clone());
        if let Some(think) = self.all.last_mut() {
            think.bump = think.bump.or(bot.player.bump);
        }
    }
}
