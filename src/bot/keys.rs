//! The keys that a think presses and the next seven ticks hold.

use super::{Bot, Deadline, Tick};
use crate::geometry::{Flat, Vec3};
use crate::movement::{Buttons, Command, View};

const CROUCH_SECONDS: f32 = 0.3;
/// The part of a unit direction, along the view or across it, that presses a key in full.
const KEY_THRESHOLD: f32 = 0.25;

#[derive(Default)]
pub(super) struct Keys {
    down: Buttons,
    crouch_until: Deadline,
}

impl Keys {
    pub fn begin_think(&mut self) {
        self.down = Buttons::empty();
    }

    pub fn end_think(&mut self, now: Tick) {
        if !self.crouch_until.has_passed(now) {
            self.down |= Buttons::DUCK;
        }
    }

    /// Forward beats back and left beats right. A jump asks to go up only on the tick of its press.
    pub fn command(&self, view: View, speed: f32, is_think: bool) -> Command {
        let amount = |first, second| match self.down {
            down if down.contains(first) => speed,
            down if down.contains(second) => -speed,
            _ => 0.0,
        };
        Command {
            forward: amount(Buttons::FORWARD, Buttons::BACK),
            side: -amount(Buttons::LEFT, Buttons::RIGHT),
            up: if is_think && self.down.contains(Buttons::JUMP) { speed } else { 0.0 },
            view,
            buttons: self.down,
        }
    }
}

impl Bot<'_> {
    /// The keys of the latest think.
    pub fn buttons(&self) -> Buttons {
        self.keys.down
    }

    /// Presses keys for this think. A jump cancels any crouch so far.
    pub fn press(&mut self, buttons: Buttons) {
        if buttons.contains(Buttons::JUMP) {
            self.keys.down -= Buttons::DUCK;
            self.keys.crouch_until = Deadline::PAST;
        }
        self.keys.down |= buttons;
    }

    /// Presses crouch for this think and the next two.
    pub fn crouch(&mut self) {
        self.keys.crouch_until = self.now.after(CROUCH_SECONDS);
    }

    /// Presses whichever of the eight directions is nearest to a point. There is no braking.
    pub fn steer(&mut self, point: Vec3) {
        self.stuck.note_steering(self.now);
        if let Some(seconds) = self.hooks.ask(|rule, timer| rule.ducks(self, point, timer)) {
            self.keys.crouch_until = self.now.after(seconds);
        } else if self.keeps_ducked {
            self.crouch();
        }
        let keys = self.ladder_routine_keys().unwrap_or_else(|| {
            let (toward, view) = ((point - self.feet()).heading(), &self.head.view);
            let key = |part: f32, positive, negative| match part {
                part if part > KEY_THRESHOLD => positive,
                part if part < -KEY_THRESHOLD => negative,
                _ => Buttons::empty(),
            };
            key(toward.dot(view.level_forward()), Buttons::FORWARD, Buttons::BACK)
                | key(toward.dot(view.right()), Buttons::RIGHT, Buttons::LEFT)
        });
        self.press(keys);
        if self.sample.is_running {
            self.press(Buttons::SPRINT);
        }
    }
}
