//! Health, which comes off in whole points and does not return.

use super::Bot;

pub(super) struct Health {
    points: i32,
    /// The fractions of earlier damage, which cost a point once they come to 1.
    saved_up: f32,
}

impl Health {
    pub fn new(points: i32) -> Self {
        Self { points, saved_up: 0.0 }
    }

    /// Returns whether the damage cost a point.
    fn take(&mut self, damage: f32) -> bool {
        self.saved_up += damage.fract();
        let points = damage.trunc() + self.saved_up.trunc();
        self.saved_up = self.saved_up.fract();
        self.points = self.points.saturating_sub(points as i32);
        points > 0.0
    }
}

impl Bot<'_> {
    pub fn health(&self) -> i32 {
        self.health.points
    }

    pub fn is_dead(&self) -> bool {
        self.health.points <= 0
    }

    /// Returns whether the damage cost a point.
    pub(super) fn hurt(&mut self, damage: f32) -> bool {
        self.jump.note_damage(self.now);
        self.health.take(damage)
    }

    pub(super) fn take_fall_damage(&mut self) {
        // Trials were recorded without the knock to the view.
        if self.hurt(self.player.fall_damage) && self.journey().is_some() {
            self.head.knock();
        }
        if self.is_dead() {
            self.hazards.latest = None;
        }
    }
}
