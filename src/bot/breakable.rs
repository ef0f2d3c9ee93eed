//! Stopping to break what is in the way.

use super::{Action, Bot, Deadline, Events, Priority, THINK_INTERVAL};
use crate::geometry::{Flat, Vec3};
use crate::movement::{Stance, TICK};
use crate::world::{BodyId, Contents, Filter, Hull, Sweep, Traits};

// Distances, in units.
const SWEEP_LIFT: f32 = 10.0;
const FURTHEST_TARGET: f32 = 500.0;
// Times, in seconds.
const LONGEST_ATTACK: f32 = 10.0;
const AIM_LOOK: f32 = 0.2;
/// An assumption: weapons are not modelled, and this is about what a knife or a pistol deals.
const DAMAGE_PER_SECOND: f32 = 50.0;
/// Shots pass through clips and grates, and the bot works through other breakables on the way.
const SHOTS: Filter = Filter {
    contents: Contents::SOLID.union(Contents::WINDOW).union(Contents::MOVEABLE),
    ignored: Traits::BREAKABLE,
};

pub(super) struct Attack {
    body: BodyId,
    damage: f32,
    gives_up: Deadline,
}

impl<'a> Bot<'a> {
    /// The bot sweeps its standing hull, so a cover inside a low opening hides behind the wall above.
    pub(super) fn notice_breakable(&self) -> Option<Action<'a>> {
        let target = self.path.target_node().map_or(self.goal(), |node| node.position);
        let hull = self.player.class.hull(Stance::Standing);
        let (from, to) = (self.feet().raised(SWEEP_LIFT), target.raised(SWEEP_LIFT));
        let region = hull.at(from).union(hull.at(to)).union(hull.at(target)).grown(Vec3::ONE);
        if !self.probes.tracer.may_meet(region, Traits::BREAKABLE) {
            return None;
        }
        let standing = self.probes.tracer.sweep(hull, from, to, Filter::NPC);
        let body = (self.breakable_hit_by(&standing))
            .or_else(|| self.hooks.ask(|rule, _| rule.breakable_ahead(self, target, &standing)))?;
        Some(Action::Attack(Attack { body, damage: 0.0, gives_up: self.now.after(LONGEST_ATTACK) }))
    }

    /// The breakable that it has stopped to attack.
    pub fn attacked(&self) -> Option<BodyId> {
        if let Action::Attack(attack) = &self.action { Some(attack.body) } else { None }
    }

    /// The first thing that a sweep met, if that can be broken.
    pub fn breakable_hit_by(&self, sweep: &Sweep) -> Option<BodyId> {
        let solid = self.probes.tracer.world().solid(sweep.solid?);
        solid.traits.contains(Traits::BREAKABLE).then_some(solid.body)
    }

    fn can_shoot(&self, point: Vec3) -> bool {
        self.has_sighted(point)
            && !self.probes.tracer.sweep(Hull::RAY, self.player.eye(), point, SHOTS).hit()
    }
}

impl Attack {
    /// Returns whether the attack goes on.
    pub fn update(&mut self, bot: &mut Bot) -> bool {
        let body = bot.probes.tracer.world().body(self.body);
        if self.gives_up.has_passed(bot.now) || body.centre.distance(bot.feet()) > FURTHEST_TARGET {
            return false;
        }
        if bot.can_shoot(body.centre) {
            self.damage += DAMAGE_PER_SECOND * THINK_INTERVAL as f32 * TICK;
            if self.damage >= body.health {
                bot.probes.tracer.remove(self.body);
                bot.events |= Events::BROKE_SOMETHING;
                return false;
            }
        }
        bot.look_at(body.centre, Priority::High, AIM_LOOK);
        true
    }
}
