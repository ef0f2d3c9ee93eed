//! Where a bot looks. Its keys are relative to its view, so a slow head bends its course.

use super::{Bot, Clock, Deadline, Tick};
use crate::geometry::{Flat, Limited, Vec3, unit, yaw_of};
use crate::movement::{TICK, View};

/// The usual length of a look, in seconds.
pub const GLANCE: f32 = 0.1;
/// In degrees a second. The pitch turns half as fast.
const YAW_RATE: f32 = 1000.0;
const EASE_IN_SECONDS: f32 = 0.25;
/// The most that a steady head turns in a tick, in degrees.
const STEADY_TURN: f32 = 1.5;
/// How long a head must be steady before it takes a new look of the same priority,
/// in seconds. That is exactly 20 ticks, so the rounding of the game's clock decides.
const SETTLING_SECONDS: f32 = 0.3;
// Cosines between the view and the point looked at.
const SIGHTED: f32 = 0.98;
const EASE_OUT_FROM: f32 = 0.7;
/// The share of a quarter turn of a sine by which the rate falls as the view comes on target.
const EASE_OUT_DEPTH: f32 = 0.98;
/// The game's own, slightly short, quarter turn in radians.
const QUARTER_TURN: f32 = 1.57;
/// A point nearer than this to the last, in units, is the same point.
const SAME_POINT: f32 = 1.0;
const ANGLE_STEPS: f32 = 65536.0;
/// More than rounding and the game's steps can take off a turn, in degrees.
const TURN_ROUNDING: f32 = 0.02;
/// How far a fall that hurts knocks the pitch, in degrees, and the spring that brings it back.
const PUNCH: f32 = -2.0;
const PUNCH_DAMPING: f32 = 9.0;
const PUNCH_SPRING: f32 = 65.0;
/// A punch is over once the squares of its angle and its speed are no more than this.
const PUNCH_AT_REST: f32 = 0.001;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    Lowest,
    High,
    Top,
}

pub(super) struct Head {
    pub view: View,
    pub clock: Clock,
    /// The angle and the speed of a knock to the pitch. Only the turning of the head notices it.
    punch: Option<(f32, f32)>,
    /// Pitch and yaw before the latest turn.
    before: (f32, f32),
    steady_since: Option<Tick>,
    point: Vec3,
    priority: Priority,
    /// The clock's reading when it took the point, in seconds.
    began: f32,
    expires: Deadline,
    has_sighted: bool,
}

impl Head {
    pub fn new(view: View, clock: Clock) -> Self {
        Self {
            view,
            clock,
            punch: None,
            before: (view.pitch(), view.yaw()),
            steady_since: Some(Tick::LONG_AGO),
            point: Vec3::ZERO,
            priority: Priority::Lowest,
            began: clock.at(Tick::LONG_AGO),
            expires: Deadline::PAST,
            has_sighted: true,
        }
    }

    fn request(&mut self, point: Vec3, priority: Priority, seconds: f32, now: Tick) {
        let has_settled = self
            .steady_since
            .is_some_and(|since| self.clock.at(now) - self.clock.at(since) >= SETTLING_SECONDS);
        let is_accepted = match priority.cmp(&self.priority) {
            std::cmp::Ordering::Greater => true,
            std::cmp::Ordering::Equal => has_settled,
            std::cmp::Ordering::Less => self.expires.has_passed(now),
        };
        if is_accepted {
            (self.priority, self.expires) = (priority, now.after(seconds));
            if point.distance(self.point) >= SAME_POINT {
                (self.point, self.began, self.has_sighted) = (point, self.clock.at(now), false);
            }
        }
    }

    /// One tick of turning toward the accepted point.
    pub fn turn(&mut self, eye: Vec3, now: Tick) {
        let punch = self.punch.map_or(0.0, |(angle, _)| angle);
        let (pitch, yaw) = (self.view.pitch() + punch, self.view.yaw());
        let is_steady =
            |turn: f32| turn.abs() <= STEADY_TURN || short_way(turn).abs() <= STEADY_TURN;
        if is_steady(pitch - self.before.0) && is_steady(yaw - self.before.1) {
            self.steady_since.get_or_insert(now);
        } else {
            self.steady_since = None;
        }
        self.before = (pitch, yaw);
        if self.has_sighted && self.expires.has_passed(now) {
            return;
        }
        let toward = unit(self.point - eye);
        let alignment = self.view.forward().dot(toward);
        self.has_sighted |= alignment > SIGHTED;
        // The rounding of the game's clock shows in the turn.
        let age = self.clock.at(now) - self.began;
        let mut rate = YAW_RATE * (age / EASE_IN_SECONDS).at_most(1.0);
        if alignment > EASE_OUT_FROM {
            let closeness = (alignment - EASE_OUT_FROM) / (1.0 - EASE_OUT_FROM);
            rate *= libm::sinf(QUARTER_TURN * (1.0 - EASE_OUT_DEPTH * closeness));
        }
        // A turn is longer than its sine. One that cannot end in this tick needs no arc tangent.
        let (sine, most) = (self.view.right().truncate().dot(toward.truncate()), rate * TICK);
        let yaw = if sine.abs().to_degrees() > most + TURN_ROUNDING {
            short_way(stepped(yaw) - most.copysign(sine))
        } else {
            turned(yaw, yaw_of(toward), most)
        };
        let pitch = if toward.z == 0.0 && pitch == 0.0 {
            0.0
        } else {
            let wanted = libm::atan2f(-toward.z, toward.flat_length()).to_degrees();
            turned(pitch, wanted, rate * 0.5 * TICK)
        };
        if (pitch, yaw) != self.before {
            self.view = View::new(pitch - punch, yaw);
        }
    }

    pub fn knock(&mut self) {
        self.punch = Some((PUNCH, self.punch.map_or(0.0, |(_, speed)| speed)));
    }

    /// One tick of springing back from a knock.
    pub fn recover(&mut self) {
        let Some((angle, speed)) = self.punch else { return };
        self.punch = (angle * angle > PUNCH_AT_REST || speed * speed > PUNCH_AT_REST).then(|| {
            let angle = angle + speed * TICK;
            (angle, speed * (1.0 - PUNCH_DAMPING * TICK) - PUNCH_SPRING * angle * TICK)
        });
    }
}

/// The same angle from −180 to 180, given one that is within a turn of that.
fn short_way(degrees: f32) -> f32 {
    match degrees {
        degrees if degrees > 180.0 => degrees - 360.0,
        degrees if degrees < -180.0 => degrees + 360.0,
        degrees => degrees,
    }
}

/// An angle cut toward zero to the steps in which the game turns heads, then taken from 0 to 360.
fn stepped(degrees: f32) -> f32 {
    f32::from((degrees * (ANGLE_STEPS / 360.0)) as i32 as u16) * (360.0 / ANGLE_STEPS)
}

/// An angle after turning by at most `most` toward another. The game holds the view from −180 to
/// 180 and its aim from 0 to 360, so the two round differently.
fn turned(angle: f32, wanted: f32, most: f32) -> f32 {
    let (from, to) = (stepped(angle), stepped(if wanted < 0.0 { wanted + 360.0 } else { wanted }));
    let way = short_way(to - from);
    short_way(if way.abs() > most { from + most.copysign(way) } else { to })
}

impl Bot<'_> {
    /// Asks the head to turn to a point. It may well refuse.
    pub fn look_at(&mut self, point: Vec3, priority: Priority, seconds: f32) {
        self.head.request(point, priority, seconds, self.now);
    }

    /// A top-priority look that lasts one think.
    pub fn glance_at(&mut self, point: Vec3) {
        self.look_at(point, Priority::Top, GLANCE);
    }

    /// The follower's look: level, and of the lowest priority.
    pub(super) fn face(&mut self, point: Vec3) {
        self.look_at(point.with_z(self.player.eye().z), Priority::Lowest, GLANCE);
    }

    /// Turns the view at once to look level along a direction.
    pub fn snap_view(&mut self, direction: Vec3) {
        self.head.view = View::new(0.0, yaw_of(direction));
    }

    pub(super) fn has_sighted(&self, point: Vec3) -> bool {
        self.head.has_sighted && self.head.point.distance(point) < SAME_POINT
    }
}
