//! Moving on foot: gravity, jumping, the ground, the air, and telling which of the two it is.

use super::{Buttons, GRAVITY, HULL_HALF_WIDTH, Move, Player, STEP_HEIGHT, TICK, WaterLevel};
use crate::geometry::{Flat, Limited, Vec3};
use crate::world::{Filter, Hull};

/// Half a tick of gravity, in units a second. It is a hair under 6, and bots depend on that:
/// a jump whose speed is a multiple of 6 still counts as rising at its very top.
const HALF_GRAVITY: f64 = GRAVITY as f64 / 2.0 * TICK as f64;
/// The share of its speed that a player loses each second.
pub(super) const FRICTION: f32 = 4.0;
/// The multiple of the wished speed that a player gains each second.
pub(super) const ACCELERATION: f32 = 10.0;
const BACKWARD_FACTOR: f32 = 0.75;
const RISING_GRIP: f32 = 0.25;

// Speeds, in units a second.
/// Friction treats a slower player as going this fast.
const STOP_SPEED: f32 = 100.0;
pub(super) const NEGLIGIBLE_SPEED: f32 = 0.1;
const LEAST_GROUND_SPEED: f32 = 1.0;
const MOST_AIR_STEERING: f32 = 30.0;
const FASTEST_ON_AN_AXIS: f32 = 3500.0;
/// A player who rises faster cannot be on the ground.
const TAKE_OFF_SPEED: f32 = 140.0;
const SAFE_FALL_SPEED: f32 = 580.0;
const DAMAGE_PER_FALL_SPEED: f32 = 25.0 / 444.0;

/// How far below the feet ground is sought, in units.
const GROUND_REACH: f32 = 2.0;
/// A smaller change of height, in units, is not worth a snap.
const LEAST_SNAP: f32 = 1.0 / 64.0;

/// Where a tick's move on the ground has left the player.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stride {
    OnOpenFloor,
    Elsewhere,
}

impl Move<'_> {
    pub(super) fn walk_mode(&mut self) {
        self.sample_water();
        self.fall_for_half_a_tick();
        if self.continue_water_jump() {
            return;
        }
        if self.is_swimming() {
            return self.swim();
        }
        self.jump();
        if !self.player.on_ground {
            self.move_in_air();
        } else if self.move_on_ground() == Stride::OnOpenFloor {
            // All that is left of the steps below when the ground is known.
            self.sample_water();
            self.player.grip = 1.0;
            return self.land();
        }
        self.categorise();
        self.fall_for_half_a_tick();
        if self.player.on_ground {
            self.land();
        }
    }

    fn is_swimming(&self) -> bool {
        self.player.water.level >= WaterLevel::Waist
    }

    fn fall_for_half_a_tick(&mut self) {
        if !self.is_swimming() {
            let (velocity, fastest) = (self.player.velocity, Vec3::splat(FASTEST_ON_AN_AXIS));
            let rise = (f64::from(velocity.z) - HALF_GRAVITY) as f32;
            self.player.velocity = velocity.with_z(rise).clamp(-fastest, fastest);
        }
    }

    fn jump(&mut self) {
        let player = &mut *self.player;
        if !self.fresh.contains(Buttons::JUMP) || !player.on_ground || player.duck.is_rising() {
            return;
        }
        let kept = if player.duck.is_upright() { player.velocity.z } else { 0.0 };
        player.velocity.z = kept + player.build.jump_speed;
        player.on_ground = false;
        player.stamina.ticks_since_jump = 0;
        self.fall_for_half_a_tick();
    }

    fn move_on_ground(&mut self) -> Stride {
        let player = &mut *self.player;
        let speed = player.velocity.flat_length();
        let loss = speed.at_least(STOP_SPEED) * (FRICTION * player.grip) * TICK;
        let kept =
            if speed >= NEGLIGIBLE_SPEED { (speed - loss).at_least(0.0) / speed } else { 1.0 };
        player.velocity = player.velocity.flat() * kept;
        let forward = self.amounts.forward;
        self.accelerate(if forward < 0.0 { forward * BACKWARD_FACTOR } else { forward }, f32::MAX);
        self.pushed(Self::advance_on_ground)
    }

    /// A push is added to the velocity only for as long as the move takes.
    #[inline(always)]
    fn pushed<T>(&mut self, advance: impl FnOnce(&mut Self) -> T) -> T {
        if let Some(push) = self.player.push {
            self.player.velocity += push;
        }
        let result = advance(self);
        if let Some(push) = self.player.push {
            self.player.velocity -= push;
        }
        result
    }

    #[inline(always)]
    fn advance_on_ground(&mut self) -> Stride {
        if self.player.velocity.length() < LEAST_GROUND_SPEED {
            self.player.velocity = Vec3::ZERO;
            return if self.is_on_open_floor() { Stride::OnOpenFloor } else { Stride::Elsewhere };
        }
        let Player { feet, velocity, patch, .. } = *self.player;
        let onward = feet + velocity * TICK;
        if patch.spans(feet, onward) {
            self.player.feet = onward;
            return Stride::OnOpenFloor;
        }
        let ahead = self.sweep(feet, onward);
        if ahead.hit() {
            self.step_or_slide(ahead);
        } else {
            self.player.feet = ahead.end;
        }
        if !self.is_on_open_floor() {
            self.snap_to_floor();
        } else if self.player.velocity.z == 0.0 {
            return Stride::OnOpenFloor;
        }
        Stride::Elsewhere
    }

    fn move_in_air(&mut self) {
        let player = &mut *self.player;
        let build = &player.build;
        if build.air_drag > 0.0 {
            let speed = player.velocity.flat_length();
            let excess = speed - build.base_speed * player.weapon_scale;
            if excess >= NEGLIGIBLE_SPEED {
                let share = (speed - build.air_drag * excess * TICK) / speed;
                player.velocity *= Vec3::new(share, share, 1.0);
            }
        }
        self.accelerate(self.amounts.forward, MOST_AIR_STEERING);
        self.pushed(Self::slide);
    }

    /// Speeds up along the level wish, until going `ceiling` or the wished speed that way.
    #[inline(always)]
    fn accelerate(&mut self, forward: f32, ceiling: f32) {
        let wish = self.view.level_forward() * forward + self.view.right() * self.amounts.side;
        let length = wish.length();
        if length == 0.0 {
            return;
        }
        let player = &mut *self.player;
        let (direction, speed) = (wish / length, length.at_most(player.speed_limit));
        let lacking = speed.at_most(ceiling) - player.velocity.dot(direction);
        if lacking > 0.0 {
            player.velocity +=
                direction * lacking.at_most(ACCELERATION * TICK * speed * player.grip);
        }
    }

    /// Whether the player is known to rest on a level floor, so that no sweep need look for it.
    fn is_on_open_floor(&mut self) -> bool {
        let player = &mut *self.player;
        if player.patch.holds(player.feet) {
            return true;
        }
        let Some(floor) = player.level_floor else { return false };
        player.patch = self.tracer.patch(player.hull, player.feet, floor, Filter::PLAYER);
        player.patch.holds(player.feet)
    }

    /// Keeps a walker on stairs and slopes that lead down.
    fn snap_to_floor(&mut self) {
        let feet = self.player.feet;
        let above = self.lift(GROUND_REACH).end;
        let down = self.sweep(above, feet.raised(-STEP_HEIGHT));
        let found = down.fraction > 0.0 && down.landed() && down.hit_floor();
        if found && (feet.z - down.end.z).abs() > LEAST_SNAP {
            self.player.feet = down.end;
        }
    }

    fn land(&mut self) {
        let player = &mut *self.player;
        player.velocity.z = 0.0;
        let excess = std::mem::take(&mut player.fall_speed) - SAFE_FALL_SPEED;
        if excess > 0.0 && player.water.level == WaterLevel::Dry {
            player.fall_damage = excess * DAMAGE_PER_FALL_SPEED;
        }
    }

    /// Decides whether the player is on the ground. It never moves them.
    #[inline(always)]
    pub(super) fn categorise(&mut self) {
        self.sample_water();
        self.player.grip = 1.0;
        let rise = self.player.velocity.z;
        if rise > TAKE_OFF_SPEED || (rise > 0.0 && self.player.ladder.is_some()) {
            self.player.on_ground = false;
            return;
        }
        self.player.on_ground = self.player.patch.holds(self.player.feet) || self.finds_ground();
        if self.player.on_ground {
            self.player.velocity.z = 0.0;
            self.player.water.jump = None;
        } else if rise > 0.0 {
            self.player.grip = RISING_GRIP;
        }
    }

    /// A steep face under the hull can hide a floor, which one quarter of the hull then finds.
    #[inline(never)]
    fn finds_ground(&mut self) -> bool {
        let (feet, below) = (self.player.feet, self.player.feet.raised(-GROUND_REACH));
        let whole = self.sweep(feet, below);
        self.player.level_floor = whole.solid.filter(|_| whole.normal.z == 1.0);
        if whole.hit_floor() || whole.is_clear() && !whole.grazed {
            return whole.hit_floor();
        }
        let height = self.player.build.height(self.player.stance());
        [(-1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (1.0, -1.0)].into_iter().any(|(x, y)| {
            let corner = Vec3::new(x, y, 0.0) * HULL_HALF_WIDTH;
            let quarter =
                Hull::between(corner.min(Vec3::ZERO), corner.max(Vec3::ZERO).with_z(height));
            self.tracer.sweep(quarter, feet, below, Filter::PLAYER).hit_floor()
        })
    }
}
