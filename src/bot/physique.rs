//! A class's sizes, and what a bot of that class believes that it can do.

use crate::movement::{Build, Class};

#[derive(Clone, Copy)]
pub struct Physique {
    pub build: Build,
    pub beliefs: Beliefs,
}

impl Physique {
    /// As it is with no rule.
    pub fn of(class: Class) -> Self {
        Self { build: *class.build(), beliefs: Beliefs::of(class) }
    }
}

/// What a bot believes of its class, which is not always what its body can do.
#[derive(Clone, Copy, Debug)]
pub struct Beliefs {
    /// The highest ledge that it plans to jump onto, in units.
    pub jump_limit: f32,
    /// The held weapon's factor on speed: the knife's, or the Juggernaut's own gun's.
    pub weapon_scale: f32,
    /// In units a second, with the weapon.
    pub walk_speed: f32,
    pub run_speed: f32,
}

impl Beliefs {
    pub fn of(class: Class) -> Self {
        let (jump_limit, walk, run, weapon_scale) = match class {
            Class::Recon => (65.0, 200.0, 270.0, 0.85),
            Class::Assault | Class::Vip => (46.0, 160.0, 256.0, 0.85),
            Class::Support => (40.0, 160.0, 216.0, 0.85),
            Class::Juggernaut => (56.4, 160.0, 270.0, 1.0),
        };
        Self {
            jump_limit,
            weapon_scale,
            walk_speed: walk * weapon_scale,
            run_speed: run * weapon_scale,
        }
    }
}
