//! Jumping: at a ledge, across a gap, and Recon's super jump.

use super::{Bot, Deadline, Events, Hook, NodeKind, Priority, Tick};
use crate::geometry::{Flat, Vec3};
use crate::mesh::AreaFlags;
use crate::movement::{Buttons, Class, HULL_HALF_WIDTH, SUPER_JUMP_AUX, WaterLevel};

// Times, in seconds.
const SHORTEST_JUMP: f32 = 0.5;
const GAP_LOOK: f32 = 1.0;
const FLIGHT_LOOK: f32 = 0.25;
const ALARM_AFTER_DAMAGE: f32 = 2.0;
const STRAIGHT_INTERVAL: f32 = 1.0;
// Distances, in units.
const LONG_STRAIGHT: f32 = 4096.0;
const GAP_RANGE: f32 = 64.0;
const FLIGHT_LOOK_DISTANCE: f32 = 100.0;
/// The least cosine between two directions that a Recon takes for the same before it leaps.
pub const IN_LINE: f32 = 0.96;
/// A Recon does not leap along a path through an area with any of these.
pub const NO_LEAPING: AreaFlags = AreaFlags::CROUCH
    .union(AreaFlags::JUMP)
    .union(AreaFlags::PRECISE)
    .union(AreaFlags::NO_JUMP)
    .union(AreaFlags::STOP)
    .union(AreaFlags::AVOID)
    .union(AreaFlags::TRANSIENT)
    .union(AreaFlags::STAIRS)
    .union(AreaFlags::OBSTACLE_TOP)
    .union(AreaFlags::CLIFF)
    .union(AreaFlags::HAS_ELEVATOR)
    .union(AreaFlags::BLOCKED);

/// Whether and how a Recon starts a super jump of its own accord.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SuperJump {
    No,
    /// It gets the boost once at this think for nothing, and again from the keys.
    Doubled,
    /// It only presses the keys, with this one of forward and back.
    ByKeys(Buttons),
}

pub(super) struct Jump {
    /// From a jump until the bot is found grounded after this deadline.
    lasts_until: Option<Deadline>,
    leap: Option<Leap>,
    alarmed_until: Deadline,
    /// When a Recon may next look for a long straight.
    straight_due: Deadline,
    /// Before the latest tick's move.
    pub was_grounded: bool,
}

/// A jump that is aimed at a landing point.
#[derive(Clone, Copy)]
struct Leap {
    landing: Vec3,
    is_across_gap: bool,
    has_taken_off: bool,
}

impl Default for Jump {
    fn default() -> Self {
        Self {
            lasts_until: None,
            leap: None,
            alarmed_until: Deadline::PAST,
            straight_due: Deadline::PAST,
            was_grounded: true,
        }
    }
}

impl Jump {
    pub fn forget(&mut self) {
        (self.lasts_until, self.leap) = (None, None);
    }

    pub fn note_damage(&mut self, now: Tick) {
        self.alarmed_until = now.after(ALARM_AFTER_DAMAGE);
    }
}

impl Bot<'_> {
    pub fn jump(&mut self) {
        self.jump.lasts_until = Some(self.now.after(SHORTEST_JUMP));
        self.press(Buttons::JUMP);
    }

    /// What [`Self::is_jumping`] would say, for a rule that may only look.
    pub fn is_mid_jump(&self) -> bool {
        self.jump
            .lasts_until
            .is_some_and(|until| !self.player.on_ground || !until.has_passed(self.now))
    }

    pub fn is_jumping_gap(&self) -> bool {
        self.jump.leap.is_some_and(|leap| leap.is_across_gap)
    }

    /// A jump ends only when this is asked while the bot is on the ground.
    pub fn is_jumping(&mut self) -> bool {
        self.jump.lasts_until.take_if(|until| self.player.on_ground && until.has_passed(self.now));
        self.jump.lasts_until.is_some()
    }

    pub(super) fn jump_onto(&mut self, landing: Vec3) {
        self.events |= Events::LEDGE_JUMP;
        self.jump();
        self.jump.leap = Some(Leap { landing, is_across_gap: false, has_taken_off: false });
    }

    pub(super) fn try_gap_jump(&mut self) {
        if self.is_jumping() || !self.player.on_ground {
            return;
        }
        let Some(target) = self.path.target_node() else { return };
        let to_target = target.position.flat_distance(self.feet());
        let Some(gap) = self.path.find_along(to_target, GAP_RANGE, NodeKind::Gap) else { return };
        if self.probes.is_over_hole(self.feet() + self.path.nodes[gap].direction * HULL_HALF_WIDTH)
        {
            let landing = self.path.nodes[gap + 1].position;
            self.jump();
            self.look_at(landing, Priority::Top, GAP_LOOK);
            self.jump.leap = Some(Leap { landing, is_across_gap: true, has_taken_off: false });
            self.path.target = Some(gap + 1);
            self.events |= Events::GAP_JUMP;
        }
    }

    /// Steers at the landing point of a leap, on top of whatever else has steered.
    pub(super) fn steer_jump(&mut self) {
        let Some(leap) = self.jump.leap else { return };
        let toward = (leap.landing - self.feet()).heading();
        if leap.has_taken_off {
            self.look_at(
                self.player.eye() + toward * FLIGHT_LOOK_DISTANCE,
                Priority::Top,
                FLIGHT_LOOK,
            );
            self.jump.leap.take_if(|_| self.player.on_ground);
        } else {
            if !self.is_jumping() {
                self.jump();
            }
            if leap.is_across_gap {
                let velocity = &mut self.player.velocity;
                *velocity = (toward * self.probes.beliefs.run_speed).with_z(velocity.z);
            }
            self.jump.leap = Some(Leap { has_taken_off: !self.player.on_ground, ..leap });
        }
        self.steer(leap.landing);
    }

    /// A Recon leaps whenever it finds itself backing up, and forward after being hurt or before a
    /// long straight.
    pub(super) fn consider_super_jump(&mut self) {
        let player = &self.player;
        let is_able = player.class == Class::Recon
            && player.aux() >= SUPER_JUMP_AUX
            && player.water_level() < WaterLevel::Eyes
            && self.jump.was_grounded;
        if !is_able {
            return;
        }
        let way = player.buttons.axis(Buttons::FORWARD, Buttons::BACK);
        let leaps = way < 0.0 || way > 0.0 && (self.is_alarmed() || self.sees_long_straight());
        let stock = if leaps { SuperJump::Doubled } else { SuperJump::No };
        let by_rule =
            self.hooks.ask(Hook::SuperJump, |rule, memory| rule.super_jump(self, stock, memory));
        match by_rule.unwrap_or(stock) {
            SuperJump::No => return,
            SuperJump::Doubled => {
                let boost = self.player.super_jump_boost(&self.head.view, self.player.buttons);
                self.player.velocity += boost;
            }
            SuperJump::ByKeys(key) => {
                self.release(Buttons::FORWARD | Buttons::BACK);
                self.press(key);
            }
        }
        self.press(Buttons::SPRINT);
        self.jump();
        self.events |= Events::SUPER_JUMP;
    }

    /// Whether it was hurt a moment ago.
    pub fn is_alarmed(&self) -> bool {
        !self.jump.alarmed_until.has_passed(self.now)
    }

    /// Only the nodes are examined, and not the way to them.
    fn sees_long_straight(&mut self) -> bool {
        if self.journey().is_none() || !self.jump.straight_due.has_passed(self.now) {
            return false;
        }
        self.jump.straight_due = self.now.after(STRAIGHT_INTERVAL);
        let is_in_line = |direction: Vec3| direction.dot(self.sample.flat_travel) >= IN_LINE;
        let ahead = self.nodes_ahead().iter().map(|node| (node.area, node.position - self.feet()));
        is_in_line(self.view().level_forward())
            && ahead
                .take_while(|&(area, to_node)| {
                    is_in_line(to_node.heading()) && !self.probes.flags(area).intersects(NO_LEAPING)
                })
                .any(|(_, to_node)| to_node.flat_length() >= LONG_STRAIGHT)
    }
}
