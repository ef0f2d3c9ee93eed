//! The keys that a think presses and the next seven ticks hold.

use super::{Bot, Deadline, Hook};
use crate::geometry::{Flat, Vec3};
use crate::movement::{Buttons, Command, View};

const CROUCH_SECONDS: f32 = 0.3;
/// The part of a unit direction, along the view or across it, that presses a key in full.
const KEY_THRESHOLD: f32 = 0.25;

#[derive(Default)]
pub(super) struct Keys {
    down: Buttons,
    /// What they ask for, forward and to the right.
    amounts: (f32, f32),
    /// Pressed for this tick alone, unless it has a think.
    tapped: Buttons,
    crouch_until: Deadline,
    /// A level direction that overrides the direction keys until the next think.
    exact: Option<Vec3>,
    /// For how many more ticks the command asks to go down.
    sinking_ticks: u8,
}

impl Keys {
    pub fn begin_think(&mut self) {
        (self.down, self.exact) = (self.tapped, None);
    }

    /// A jump asks to go up only on the tick of its press.
    #[inline]
    pub fn command(&mut self, view: View, speed: f32, is_think: bool) -> Command {
        let (mut buttons, (mut forward, mut side)) = (self.down, self.amounts);
        let mut up = if is_think && buttons.contains(Buttons::JUMP) { speed } else { 0.0 };
        if !self.tapped.is_empty() {
            buttons |= std::mem::take(&mut self.tapped);
            (forward, side) = amounts(buttons, speed);
        }
        if let Some(way) = self.exact {
            (forward, side) =
                (speed * way.dot(view.level_forward()), speed * way.dot(view.right()));
        }
        if self.sinking_ticks > 0 {
            self.sinking_ticks -= 1;
            up = if up > 0.0 { up } else { -speed };
        }
        Command { forward, side, up, view, buttons }
    }
}

/// How fast some keys ask to go forward and to the right. Forward beats back and left beats right.
fn amounts(buttons: Buttons, speed: f32) -> (f32, f32) {
    let amount = |first, second| match buttons {
        down if down.contains(first) => speed,
        down if down.contains(second) => -speed,
        _ => 0.0,
    };
    (amount(Buttons::FORWARD, Buttons::BACK), -amount(Buttons::LEFT, Buttons::RIGHT))
}

impl Bot<'_> {
    /// The keys of the latest think.
    pub fn buttons(&self) -> Buttons {
        self.keys.down
    }

    pub(super) fn end_think(&mut self) {
        if !self.keys.crouch_until.has_passed(self.now) {
            self.keys.down |= Buttons::DUCK;
        }
        if self.keys.down.contains(Buttons::JUMP)
            && let Some(keys) = self.hooks.ask(Hook::KeysOfJump, |rule, _| rule.keys_of_jump(self))
        {
            self.keys.down = keys;
        }
        self.keys.amounts = amounts(self.keys.down, self.probes.beliefs.run_speed);
    }

    /// Presses keys for this think. A jump cancels any crouch so far.
    pub fn press(&mut self, buttons: Buttons) {
        if buttons.contains(Buttons::JUMP) {
            self.release(Buttons::DUCK);
        }
        self.keys.down |= buttons;
    }

    /// Cancels the presses of some keys so far.
    pub fn release(&mut self, buttons: Buttons) {
        self.keys.down -= buttons;
        if buttons.contains(Buttons::DUCK) {
            self.keys.crouch_until = Deadline::PAST;
        }
    }

    /// Presses keys between thinks, for one tick.
    pub fn tap(&mut self, buttons: Buttons) {
        self.keys.tapped = buttons;
    }

    /// Asks to go down for so many ticks, this one included. On a ladder that overrides the view.
    pub fn sink(&mut self, ticks: u8) {
        self.keys.sinking_ticks = ticks;
    }

    /// Presses crouch for this think and the next two.
    pub fn crouch(&mut self) {
        self.keys.crouch_until = self.now.after(CROUCH_SECONDS);
    }

    /// Presses whichever of the eight directions is nearest to a point. There is no braking.
    pub fn steer(&mut self, point: Vec3) {
        self.stuck.note_steering(self.now);
        let ducks = self.hooks.ask(Hook::Ducks, |rule, memory| rule.ducks(self, point, memory));
        if let Some(seconds) = ducks.or(self.hooks.keeps_ducked().then_some(CROUCH_SECONDS)) {
            self.keys.crouch_until = self.now.after(seconds);
        }
        let keys = self.ladder_routine_keys().unwrap_or_else(|| {
            let exact =
                self.hooks.ask(Hook::ExactDirection, |rule, _| rule.exact_direction(self, point));
            self.keys.exact = exact.or(self.keys.exact);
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
