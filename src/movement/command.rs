//! What a player asks for in one tick.

use std::fmt;

use bitflags::bitflags;

use crate::geometry::{Vec3, sin_cos};

bitflags! {
    /// Prints as `forward+jump`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Buttons: u8 {
        const FORWARD = 1 << 0;
        const BACK = 1 << 1;
        const LEFT = 1 << 2;
        const RIGHT = 1 << 3;
        const JUMP = 1 << 4;
        const DUCK = 1 << 5;
        const SPRINT = 1 << 6;
        const WALK = 1 << 7;
    }
}

impl Buttons {
    pub const SIDEWAYS: Self = Self::LEFT.union(Self::RIGHT);
    pub const DIRECTIONS: Self = Self::FORWARD.union(Self::BACK).union(Self::SIDEWAYS);

    /// 1 for `positive` alone, −1 for `negative` alone, and 0 for both or neither.
    pub fn axis(self, positive: Self, negative: Self) -> f32 {
        f32::from(i8::from(self.contains(positive)) - i8::from(self.contains(negative)))
    }
}

impl fmt::Display for Buttons {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<String> = self.iter_names().map(|(name, _)| name.to_lowercase()).collect();
        f.pad(&names.join("+"))
    }
}

/// Where a player looks. Angles are in degrees, and a positive pitch looks down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pitch: f32,
    yaw: f32,
    forward: Vec3,
    level_forward: Vec3,
}

impl View {
    pub fn new(pitch: f32, yaw: f32) -> Self {
        let ((sin_pitch, cos_pitch), (sin_yaw, cos_yaw)) = (sin_cos(pitch), sin_cos(yaw));
        let forward = Vec3::new(cos_pitch * cos_yaw, cos_pitch * sin_yaw, -sin_pitch);
        Self { pitch, yaw, forward, level_forward: Vec3::new(cos_yaw, sin_yaw, 0.0) }
    }

    pub fn pitch(&self) -> f32 {
        self.pitch
    }

    pub fn yaw(&self) -> f32 {
        self.yaw
    }

    pub fn forward(&self) -> Vec3 {
        self.forward
    }

    pub fn level_forward(&self) -> Vec3 {
        self.level_forward
    }

    pub fn right(&self) -> Vec3 {
        Vec3::new(self.level_forward.y, -self.level_forward.x, 0.0)
    }
}

/// Walking and swimming follow the three amounts, which are in units a second.
/// Climbing and the super jump follow the direction buttons.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Command {
    pub forward: f32,
    /// Positive to the right.
    pub side: f32,
    pub up: f32,
    pub view: View,
    pub buttons: Buttons,
}
