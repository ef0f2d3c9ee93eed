//! Noticing that a bot is getting nowhere, and what it does about that.

use super::{Action, Bot, Deadline, Events, Tick};
use crate::geometry::Vec3;
use crate::movement::{Buttons, Class};

/// A bot that gets this far from its anchor, in units, is not stuck.
const ESCAPE_DISTANCE: f32 = 100.0;
/// It is given the time that this share of its running speed would take to escape.
const SLOWEST_SHARE: f32 = 0.1;
/// Added to that speed, in units a second.
const SLOWEST_SPEED: f32 = 0.1;
// Times, in seconds.
const IDLE_AFTER: f32 = 0.25;
const EVENT_INTERVAL: f32 = 1.0;
const JUGGERNAUT_PHASE: f32 = 1.0;
/// A sidestep goes left this many times in so many.
const LEFT_ODDS: (usize, usize) = (50, 101);
const EVEN_ODDS: (usize, usize) = (1, 2);

pub(super) struct StuckMonitor {
    pub is_stuck: bool,
    anchor: Vec3,
    anchored: Tick,
    steered: Tick,
    next_event: Deadline,
    /// The Juggernaut crouches at the events of every other phase.
    phase_ends: Deadline,
    is_crouching_phase: bool,
}

impl StuckMonitor {
    pub fn new(feet: Vec3) -> Self {
        Self {
            is_stuck: false,
            anchor: feet,
            anchored: Tick::ZERO,
            steered: Tick::LONG_AGO,
            next_event: Deadline::PAST,
            phase_ends: Deadline::PAST,
            is_crouching_phase: false,
        }
    }

    pub fn note_steering(&mut self, now: Tick) {
        self.steered = now;
    }

    pub fn clear(&mut self, feet: Vec3, now: Tick) {
        (self.is_stuck, self.anchor, self.anchored) = (false, feet, now);
    }

    /// Returns whether a stuck event is due.
    fn update(&mut self, feet: Vec3, run_speed: f32, now: Tick) -> bool {
        if now.seconds_since(self.steered) > IDLE_AFTER {
            (self.anchor, self.anchored) = (feet, now);
            return false;
        }
        if feet.distance(self.anchor) > ESCAPE_DISTANCE {
            self.clear(feet, now);
            return false;
        }
        if !self.is_stuck {
            let patience = ESCAPE_DISTANCE / (SLOWEST_SHARE * run_speed + SLOWEST_SPEED);
            self.is_stuck = now.seconds_since(self.anchored) > patience;
            return self.is_stuck;
        }
        let is_due = self.next_event.has_passed(now);
        if is_due {
            self.next_event = now.after(EVENT_INTERVAL);
        }
        is_due
    }
}

impl Bot<'_> {
    pub(super) fn watch_for_stuck(&mut self) {
        if !self.stuck.update(self.player.feet, self.probes.beliefs.run_speed, self.now) {
            return;
        }
        self.events |= Events::STUCK;
        self.jump();
        self.sidestep(LEFT_ODDS);
        match (&self.action, self.player.class) {
            (Action::Travel | Action::Attack(_), Class::Juggernaut) => self.wriggle(),
            (Action::Travel, _) => self.replan(),
            _ => {}
        }
    }

    fn sidestep(&mut self, (left, of): (usize, usize)) {
        let side = if self.random.below(of) < left { Buttons::LEFT } else { Buttons::RIGHT };
        self.press(side);
    }

    /// What the Juggernaut does instead of planning again.
    fn wriggle(&mut self) {
        self.sidestep(EVEN_ODDS);
        if self.stuck.phase_ends.has_passed(self.now) {
            self.stuck.phase_ends = self.now.after(JUGGERNAUT_PHASE);
            self.stuck.is_crouching_phase ^= true;
        }
        if self.stuck.is_crouching_phase {
            self.press(Buttons::DUCK);
        }
    }
}
