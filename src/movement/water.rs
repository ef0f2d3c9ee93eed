//! How deep the player is, swimming, and jumping out of the water.

use super::walk::{ACCELERATION, FRICTION, NEGLIGIBLE_SPEED};
use super::{Amounts, Buttons, Move, STEP_HEIGHT, TICK};
use crate::geometry::{Flat, Vec3};
use crate::world::Contents;

const SWIM_FACTOR: f32 = 0.8;
// Speeds, in units a second.
const SINK_SPEED: f32 = 60.0;
const WATER_KICK_SPEED: f32 = 100.0;
const SLIME_KICK_SPEED: f32 = 80.0;
const JUMP_OUT_SPEED: f32 = 256.0;
const JUMP_OUT_FORWARD_SPEED: f32 = 50.0;
/// A swimmer who sinks faster cannot jump out.
const MOST_SINKING_FOR_JUMP: f32 = 180.0;
// Distances, in units.
const BANK_REACH: f32 = 24.0;
const BANK_ABOVE_EYE: f32 = 8.0;
const BANK_DEPTH: f32 = 1024.0;
/// Within a tick, a point this near the last one sampled is not sampled again.
const SAMPLE_REUSE: f32 = 1.0;
const JUMP_OUT_SECONDS: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WaterLevel {
    Dry,
    Feet,
    Waist,
    Eyes,
}

#[derive(Clone, Debug)]
pub(super) struct Water {
    pub level: WaterLevel,
    is_slime: bool,
    pub jump: Option<JumpOut>,
}

impl Water {
    pub const DRY: Self = Self { level: WaterLevel::Dry, is_slime: false, jump: None };
}

#[derive(Clone, Copy, Debug)]
pub(super) struct JumpOut {
    velocity: Vec3,
    ticks: u16,
}

/// This tick's latest sample at the feet, the waist and the eyes.
#[derive(Default)]
pub(super) struct WaterSamples([Option<(Vec3, Contents)>; 3]);

impl Move<'_> {
    #[inline]
    pub(super) fn sample_water(&mut self) {
        if self.tracer.world().contents().intersects(Contents::LIQUID) {
            self.find_water_level();
        }
    }

    fn find_water_level(&mut self) {
        self.player.water.level = WaterLevel::Dry;
        if !self.player.waterless.contains(self.player.feet) {
            self.player.waterless = self.clear_of(Contents::LIQUID);
        }
        if self.player.waterless.contains(self.player.feet) {
            self.samples = WaterSamples::default();
            return;
        }
        let waist = self.player.build.height(self.player.stance()) / 2.0;
        let heights = [1.0, waist, self.player.duck.eye_height];
        let levels = [WaterLevel::Feet, WaterLevel::Waist, WaterLevel::Eyes];
        for (slot, (height, level)) in heights.into_iter().zip(levels).enumerate() {
            let liquid = self.liquid_at(slot, self.player.feet.raised(height));
            if liquid.is_empty() {
                break;
            }
            self.player.water.level = level;
            if level == WaterLevel::Feet {
                self.player.water.is_slime = !liquid.contains(Contents::WATER);
            }
        }
    }

    fn liquid_at(&mut self, slot: usize, point: Vec3) -> Contents {
        if let Some((sampled, liquid)) = self.samples.0[slot]
            && sampled.distance_squared(point) <= SAMPLE_REUSE * SAMPLE_REUSE
        {
            return liquid;
        }
        let liquid = self.tracer.contents_at(point) & Contents::LIQUID;
        self.samples.0[slot] = Some((point, liquid));
        liquid
    }

    /// Returns whether a jump out of the water took up this tick.
    pub(super) fn continue_water_jump(&mut self) -> bool {
        let water = &mut self.player.water;
        let Some(jump) = &mut water.jump else { return false };
        jump.ticks += 1;
        self.player.velocity = jump.velocity.with_z(self.player.velocity.z);
        if water.level == WaterLevel::Dry || f32::from(jump.ticks) * TICK >= JUMP_OUT_SECONDS {
            water.jump = None;
        }
        self.slide();
        self.sample_water();
        true
    }

    pub(super) fn swim(&mut self) {
        if let Some(bank) = self.bank_ahead() {
            let velocity = bank * -JUMP_OUT_FORWARD_SPEED;
            self.player.water.jump = Some(JumpOut { velocity, ticks: 0 });
            self.player.velocity.z = JUMP_OUT_SPEED;
        } else if self.holds(Buttons::JUMP) {
            self.player.on_ground = false;
            self.player.velocity.z =
                if self.player.water.is_slime { SLIME_KICK_SPEED } else { WATER_KICK_SPEED };
        }
        self.accelerate_in_water();
        self.move_in_water();
        self.categorise();
        if self.player.on_ground {
            self.player.fall_speed = 0.0;
        }
    }

    /// The normal of a bank that the swimmer faces and could get out onto.
    fn bank_ahead(&self) -> Option<Vec3> {
        let (player, facing) = (&*self.player, self.view.level_forward());
        if player.water.level != WaterLevel::Waist
            || player.velocity.z < -MOST_SINKING_FOR_JUMP
            || player.velocity.dot(facing) < 0.0
        {
            return None;
        }
        let ahead = |from: Vec3| self.sweep(from, from + facing * BANK_REACH);
        let wall = ahead(player.feet.raised(player.build.height(player.stance()) / 2.0));
        if !wall.hit() {
            return None;
        }
        let over = ahead(player.eye().raised(BANK_ABOVE_EYE));
        let has_top = !over.hit() && self.sweep(over.end, over.end.raised(-BANK_DEPTH)).hit_floor();
        has_top.then_some(wall.normal)
    }

    fn accelerate_in_water(&mut self) {
        let (Amounts { forward, side, up }, limit) = (self.amounts, self.player.speed_limit);
        let upward = if self.holds(Buttons::JUMP) {
            limit
        } else if forward == 0.0 && side == 0.0 && up == 0.0 {
            -SINK_SPEED
        } else {
            up + (2.0 * forward * self.view.forward().z).clamp(0.0, limit)
        };
        let wish = self.view.forward() * forward + self.view.right() * side;
        let wish = wish.raised(upward);
        let wished_speed = SWIM_FACTOR * wish.length().min(limit);

        let player = &mut *self.player;
        player.velocity *= 1.0 - FRICTION * player.grip * TICK;
        if player.velocity.length() < NEGLIGIBLE_SPEED {
            player.velocity = Vec3::ZERO;
        }
        let lacking = wished_speed - player.velocity.length();
        if wished_speed >= NEGLIGIBLE_SPEED && lacking > 0.0 {
            let gain = lacking.min(ACCELERATION * player.grip * TICK * wished_speed);
            player.velocity += wish * (gain / wish.length());
        }
    }

    fn move_in_water(&mut self) {
        let ahead = self.sweep_one_tick();
        if ahead.hit() && self.player.on_ground {
            return self.step_or_slide(ahead);
        }
        let pressed_down = (!ahead.hit())
            .then(|| self.sweep(ahead.end.raised(STEP_HEIGHT + 1.0), ahead.end))
            .filter(|sweep| !sweep.start_solid);
        match pressed_down {
            Some(sweep) => self.player.feet = sweep.end,
            None => self.slide(),
        }
    }
}
