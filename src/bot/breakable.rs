//! Stopping to break what is in the way.

use super::{Action, Bot, Deadline, Events, Hook, NodeKind, Priority, SOLID, THINK_INTERVAL};
use crate::geometry::{Flat, Vec3};
use crate::movement::{STEP_HEIGHT, Stance, TICK};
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

/// A sweep of a box from step height up, from the feet along the path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PathSweep {
    /// How far it goes, flat, and half the box's width, in units.
    pub reach: f32,
    pub half_width: f32,
    /// Gives the height of the box's top.
    pub stance: Stance,
    /// It goes through ground nodes alone, unless it may end at a drop node.
    pub ends_at_drop: bool,
}

impl<'a> Bot<'a> {
    pub(super) fn notice_breakable(&self) -> Option<Action<'a>> {
        let found = self.breakable_before_target();
        let by_rule = self
            .hooks
            .ask(Hook::BreakableOnPath, |rule, memory| rule.breakable_on_path(self, found, memory));
        let body = by_rule.unwrap_or(found)?;
        Some(Action::Attack(Attack { body, damage: 0.0, gives_up: self.now.after(LONGEST_ATTACK) }))
    }

    /// The bot sweeps its standing hull, so a cover inside a low opening hides behind the wall above.
    fn breakable_before_target(&self) -> Option<BodyId> {
        let target = self.path.target_node().map_or(self.goal(), |node| node.position);
        let hull = self.probes.hull(Stance::Standing);
        let (from, to) = (self.feet().raised(SWEEP_LIFT), target.raised(SWEEP_LIFT));
        let region = hull.at(from).union(hull.at(to)).union(hull.at(target)).grown(Vec3::ONE);
        if !self.probes.tracer.may_meet(region, Traits::BREAKABLE) {
            return None;
        }
        let standing = self.probes.tracer.sweep(hull, from, to, Filter::NPC);
        self.breakable_hit_by(&standing).or_else(|| {
            self.hooks
                .ask(Hook::BreakableAhead, |rule, _| rule.breakable_ahead(self, target, &standing))
        })
    }

    /// What a sweep along the path finds or, failing that, what a rule adds to it.
    pub fn search_path(&self, sweep: PathSweep) -> Option<BodyId> {
        self.breakable_along(sweep).or_else(|| {
            self.hooks.ask(Hook::CoverOnPath, |rule, _| rule.cover_on_path(self, sweep))
        })
    }

    /// The first thing that a sweep along the path meets, if that can be broken.
    pub fn breakable_along(&self, sweep: PathSweep) -> Option<BodyId> {
        let hull = Hull::column(sweep.half_width, STEP_HEIGHT, self.probes.height(sweep.stance));
        let (tracer, mut from, mut left) = (self.probes.tracer, self.feet(), sweep.reach);
        if !tracer.may_meet(hull.at(from).grown(Vec3::new(left, left, f32::MAX)), Traits::BREAKABLE)
        {
            return None;
        }
        for node in self.nodes_ahead() {
            let is_last = node.kind == NodeKind::Drop && sweep.ends_at_drop;
            if node.kind != NodeKind::Ground && !is_last {
                break;
            }
            let length = node.position.flat_distance(from);
            let to =
                if length > left { from.lerp(node.position, left / length) } else { node.position };
            let leg = tracer.sweep(hull, from, to, SOLID);
            if leg.start_solid {
                // What the box starts inside is met first, whatever stops it later.
                return self.breakable_hit_by(&tracer.sweep(hull, from, from, SOLID));
            }
            if leg.hit() || is_last || length >= left {
                return self.breakable_hit_by(&leg);
            }
            (from, left) = (to, left - length);
        }
        None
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
