//! Following a path: which node to make for, and when the path is lost.

use super::{Bot, Events, Hook, Node, NodeKind};
use crate::geometry::{Flat, Vec3};
use crate::mesh::AreaFlags;
use crate::movement::{Class, STEP_HEIGHT, Stance};

// Distances, in units.
/// A node this near, seen from above, is reached at any height.
pub const NODE_TOLERANCE: f32 = 25.0;
const LOOK_AHEAD: f32 = 300.0;
/// Within this of a climb node the feelers would only find the ledge.
const CLIMB_RUN_UP: f32 = 50.0;
const PASSED_TOLERANCE: f32 = 0.0001;

/// A rule's change to where the follower is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Redirect {
    /// To the node with this index.
    Target(usize),
    /// The path is dropped, and the bot stays stuck if it is.
    Replan,
    /// As when the bot has fallen off its path.
    FallOff,
}

/// A rule's verdict on what the stock bot takes for falling off its path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fall {
    Spared,
    /// The path fails, but that does not end being stuck.
    StaysStuck,
}

impl Bot<'_> {
    /// One think of making for the goal.
    pub(super) fn travel(&mut self) {
        if self.path.target.is_some() && !self.follow_ladder_node() {
            self.advance_target();
            if let Some(target) = self.path.target {
                return self.make_for(target);
            }
        }
        if self.path.target.is_none() {
            // A route's path is complete without the goal being reached only on another floor.
            if self.journey().is_some() { self.replan() } else { self.head_for(self.goal()) }
        }
    }

    fn head_for(&mut self, point: Vec3) {
        if self.player.on_ground {
            self.face(point);
        }
        self.steer(point);
    }

    fn make_for(&mut self, target: usize) {
        let node = self.path.nodes[target];
        let aim = if node.kind == NodeKind::Climb { self.path.nodes[target + 1] } else { node };
        if aim.position.flat() == self.feet().flat() {
            self.penalise_area();
            return self.lose_path();
        }
        if !self.try_ledge_jump(target) {
            self.try_gap_jump();
        }
        if !self.keeps_to_path() {
            return;
        }
        let Some(node) = self.path.target_node() else { return };
        let is_running_up = node.kind == NodeKind::Climb
            && node.position.flat_distance(self.feet()) <= CLIMB_RUN_UP;
        let point = if is_running_up { node.position } else { self.feel_toward(node.position) };
        self.head_for(point);
    }

    /// The tests of whether the path still holds. Returns whether it does.
    fn keeps_to_path(&mut self) -> bool {
        let is_grounded = self.player.on_ground;
        if std::mem::replace(&mut self.was_airborne, !is_grounded) && is_grounded {
            let redirect = self.hooks.ask(Hook::Landed, |rule, _| rule.landed(self));
            if !self.redirect(redirect) {
                return false;
            }
        }
        if self.path.target.is_some_and(|target| self.has_fallen_off(target)) {
            let redirect =
                match self.hooks.ask(Hook::FellOff, |rule, memory| rule.fell_off(self, memory)) {
                    None => Some(Redirect::FallOff),
                    Some(Fall::StaysStuck) => Some(Redirect::Replan),
                    Some(Fall::Spared) => None,
                };
            if !self.redirect(redirect) {
                return false;
            }
        }
        !self.feelers_due.has_passed(self.now)
            || self
                .redirect(self.hooks.ask(Hook::Recheck, |rule, memory| rule.recheck(self, memory)))
    }

    /// Returns whether the bot still has the same path.
    fn redirect(&mut self, redirect: Option<Redirect>) -> bool {
        match redirect {
            None => return true,
            Some(Redirect::Target(target)) => {
                self.path.target = Some(target);
                return true;
            }
            Some(Redirect::Replan) => {}
            Some(Redirect::FallOff) => self.stuck.clear(self.player.feet, self.now),
        }
        self.lose_path();
        false
    }

    fn lose_path(&mut self) {
        self.events |= Events::FELL_OFF_PATH;
        self.replan();
    }

    fn advance_target(&mut self) {
        if self.hooks.any(Hook::SkipsTarget, |rule| rule.skips_target(self)) {
            self.path.target = self.path.target.map(|target| target + 1);
        }
        let Some(target) = self.path.target else { return };
        let has_reached = self.has_reached(target);
        let by_rule =
            self.hooks.ask(Hook::AdvancesTarget, |rule, _| rule.advances_target(self, has_reached));
        if by_rule.is_some() || !has_reached {
            self.path.target = by_rule.or(self.path.target);
            return;
        }
        if target + 1 < self.path.nodes.len() {
            self.path.target = Some(self.look_ahead(target).max(target + 1));
        } else if self.player.on_ground {
            self.path.target = None;
        }
    }

    fn has_reached(&self, target: usize) -> bool {
        let (nodes, feet) = (&self.path.nodes, self.feet());
        let node = &nodes[target];
        match node.kind {
            _ if target == 0 => true,
            NodeKind::Drop => feet.z - nodes[target + 1].position.z < STEP_HEIGHT,
            NodeKind::Climb => feet.z > node.position.z + STEP_HEIGHT,
            _ => {
                node.position.flat_distance(feet) < NODE_TOLERANCE
                    || nodes
                        .get(target + 1)
                        .is_some_and(|next| self.has_passed(&nodes[target - 1], node, next))
            }
        }
    }

    fn has_passed(&self, previous: &Node, node: &Node, next: &Node) -> bool {
        let incoming = if previous.is_ladder() { Vec3::ZERO } else { previous.direction };
        let to_node = node.position - self.feet();
        to_node.flat().dot(incoming + node.direction) < PASSED_TOLERANCE
            && to_node.z < STEP_HEIGHT
            && -to_node.z < self.probes.height(Stance::Standing)
            && self.probes.is_safe_line(self.feet(), next.position)
    }

    /// The furthest node that the bot would cut straight to, by a probe half as wide as itself.
    /// The Juggernaut's own behaviour cuts no corners.
    fn look_ahead(&self, reached: usize) -> usize {
        if self.player.class == Class::Juggernaut && self.journey().is_some() {
            return reached;
        }
        let feet = self.feet();
        let nodes = &self.path.nodes[reached..];
        let is_in_reach = |pair: &&[Node]| {
            self.player.on_ground
                && pair.iter().all(|node| node.kind == NodeKind::Ground)
                && pair[0].position.distance(feet) < LOOK_AHEAD
                && pair[1].position.z <= feet.z + STEP_HEIGHT
        };
        let is_open = |pair: &&[Node]| {
            self.probes.is_safe_line(feet, pair[1].position)
                && !self
                    .hooks
                    .any(Hook::HoldsLookAhead, |rule| rule.holds_look_ahead(self, &pair[0]))
        };
        // The target moves on by one in any case, so nothing is swept unless it could go further.
        match nodes.windows(2).take_while(is_in_reach).count() {
            0 | 1 => reached,
            most => reached + nodes.windows(2).take(most).take_while(is_open).count(),
        }
    }

    /// Whether the target is out of reach overhead, with no way on from under it.
    fn has_fallen_off(&mut self, target: usize) -> bool {
        let (node, feet) = (self.path.nodes[target], self.feet());
        let jump_limit = self.probes.beliefs.jump_limit;
        let is_overhead = |node: &Node| node.position.z - feet.z > jump_limit;
        if node.is_ladder()
            || self.is_jumping()
            || !is_overhead(&node)
            || self.area_flags().contains(AreaFlags::STAIRS)
        {
            return false;
        }
        let leads_on =
            |next: &Node| !is_overhead(next) && self.probes.is_clear_line(feet, next.position);
        self.stuck.is_stuck
            || (node.position.flat_distance(feet) < NODE_TOLERANCE
                && !self.path.nodes.get(target + 1).is_some_and(leads_on))
    }
}
