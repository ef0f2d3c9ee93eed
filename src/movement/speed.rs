//! The speed limit, sprinting, aux power and Recon's super jump.

use super::{Buttons, Class, Move, Player, Stance, TICK, View, WaterLevel};
use crate::geometry::{Flat, Limited, Vec3};

/// What a super jump costs.
pub const SUPER_JUMP_AUX: f32 = 45.0;
const FULL_AUX: f32 = 100.0;
const AUX_TO_START_SPRINT: f32 = 2.0;
const AUX_TO_KEEP_SPRINT: f32 = 0.01;
const AUX_TO_END_SPRINT: f32 = 1.0;
const SPRINT_AUX_PER_SECOND: f32 = 5.0;
/// Seconds from the end of a sprint until aux comes back.
const RECHARGE_DELAY: f32 = 0.5;
/// Speeds in units a second.
const LEAST_SPRINT_SPEED: f32 = 0.5;
const LOWEST_LIMIT: f32 = 55.0;
const LOWEST_LIMIT_AFTER_JUMP: f32 = 75.0;
const HIGHEST_LIMIT: f32 = 320.0;
/// The factor on the limit for ducking, and again for the walk button.
const CAREFUL_FACTOR: f32 = 0.75;
/// Seconds for which a jump slows all but Recon.
const JUMP_RECOVERY: f32 = 1.15;
/// The share of the limit lost for each second of recovery still to go.
const JUMP_SLOWING: f32 = 1.75;
/// An Assault that has run out of aux recovers for at least and at most so many seconds.
const RECOVERY_SECONDS: (f32, f32) = (10.0, 40.0);
const AUX_TO_BE_RECOVERED: f32 = 70.0;

#[derive(Clone, Debug)]
pub(super) struct Stamina {
    pub aux: f32,
    sprinting: bool,
    ticks_since_sprint: u16,
    /// Its last sprint ended for lack of aux, and it has not tried to start another.
    has_run_out: bool,
    pub ticks_since_jump: u16,
}

impl Stamina {
    pub const FULL: Self = Self {
        aux: FULL_AUX,
        sprinting: false,
        has_run_out: false,
        ticks_since_sprint: u16::MAX,
        ticks_since_jump: u16::MAX,
    };
}

impl Player {
    /// Whether it is an Assault that waits for its aux to come back.
    pub fn is_recovering(&self) -> bool {
        let (stamina, (least, most)) = (&self.stamina, RECOVERY_SECONDS);
        let seconds = f32::from(stamina.ticks_since_sprint) * TICK;
        stamina.has_run_out
            && self.class == Class::Assault
            && (seconds < least || (seconds < most && stamina.aux < AUX_TO_BE_RECOVERED))
    }

    /// What a super jump adds to the velocity.
    pub fn super_jump_boost(&self, view: &View, buttons: Buttons) -> Vec3 {
        let strafing = buttons.intersects(Buttons::SIDEWAYS);
        let share = if strafing { std::f32::consts::FRAC_1_SQRT_2 } else { 1.0 };
        let way = buttons.axis(Buttons::FORWARD, Buttons::BACK);
        view.forward().flat() * (self.speed_limit * way * share)
    }
}

impl Move<'_> {
    /// Everything that is settled from the state that the tick before left.
    pub(super) fn update_speed(&mut self) {
        let stamina = &mut self.player.stamina;
        stamina.ticks_since_jump = stamina.ticks_since_jump.saturating_add(1);
        stamina.ticks_since_sprint = stamina.ticks_since_sprint.saturating_add(1);
        let ran_out_of_speed = self.update_sprint();
        self.player.speed_limit = self.speed_limit();
        if !ran_out_of_speed {
            self.super_jump();
        }
        self.limit_amounts();
        self.update_aux();
    }

    /// Returns whether a sprint ended because the player had stopped.
    fn update_sprint(&mut self) -> bool {
        let wanted = self.holds(Buttons::SPRINT) && self.player.build.sprint_factor.is_some();
        let stamina = &mut self.player.stamina;
        if !wanted && !stamina.sprinting {
            return false;
        }
        let moving = self.player.velocity.length() > LEAST_SPRINT_SPEED;
        let needed = if stamina.sprinting { AUX_TO_KEEP_SPRINT } else { AUX_TO_START_SPRINT };
        let sprinting = wanted && moving && stamina.aux >= needed;
        let ended = stamina.sprinting && !sprinting;
        (stamina.sprinting, stamina.has_run_out) = (sprinting, ended && wanted && moving);
        if ended && self.player.class != Class::Recon {
            stamina.aux = (stamina.aux - AUX_TO_END_SPRINT).max(0.0);
            stamina.ticks_since_sprint = 0;
        }
        ended && !moving
    }

    fn speed_limit(&self) -> f32 {
        let player = &*self.player;
        let build = &player.build;
        let mut limit = build.base_speed * player.weapon_scale;
        if player.stance() == Stance::Ducked {
            limit *= CAREFUL_FACTOR;
        }
        if self.holds(Buttons::WALK) {
            limit *= CAREFUL_FACTOR;
        }
        if player.stamina.sprinting {
            limit *= build.sprint_factor.unwrap_or(1.0);
        }
        limit = limit.at_least(LOWEST_LIMIT);
        let to_recover = JUMP_RECOVERY - f32::from(player.stamina.ticks_since_jump) * TICK;
        if player.class != Class::Recon && to_recover > 0.0 {
            limit = (limit * (1.0 - JUMP_SLOWING * to_recover)).max(LOWEST_LIMIT_AFTER_JUMP);
        }
        limit.at_most(HIGHEST_LIMIT)
    }

    fn super_jump(&mut self) {
        let asked = self.fresh.contains(Buttons::JUMP)
            && self.holds(Buttons::SPRINT)
            && self.buttons.intersects(Buttons::DIRECTIONS);
        let player = &mut *self.player;
        let able = player.class == Class::Recon
            && player.on_ground
            && player.water.level < WaterLevel::Eyes
            && player.stamina.aux >= SUPER_JUMP_AUX;
        if asked && able {
            player.stamina.aux -= SUPER_JUMP_AUX;
            player.velocity += player.super_jump_boost(self.view, self.buttons);
        }
    }

    /// The upward amount takes its share of the limit even on land.
    fn limit_amounts(&mut self) {
        let amounts = &mut self.amounts;
        let asked = Vec3::new(amounts.forward, amounts.side, amounts.up).length();
        if asked > self.player.speed_limit {
            let share = self.player.speed_limit / asked;
            amounts.forward *= share;
            amounts.side *= share;
            amounts.up *= share;
        }
    }

    fn update_aux(&mut self) {
        let player = &mut *self.player;
        let recharge = player.build.aux_recharge;
        let stamina = &mut player.stamina;
        if stamina.aux == FULL_AUX && !stamina.sprinting {
            return;
        }
        let per_second = match (player.class, stamina.sprinting) {
            (Class::Recon, true) => recharge / 2.0,
            (_, true) if player.velocity.flat() != Vec3::ZERO => -SPRINT_AUX_PER_SECOND,
            (_, false) if f32::from(stamina.ticks_since_sprint) * TICK > RECHARGE_DELAY => recharge,
            _ => 0.0,
        };
        stamina.aux = (stamina.aux + per_second * TICK).clamp(0.0, FULL_AUX);
    }
}
