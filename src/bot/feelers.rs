//! Two short probes that turn a bot away from what is just ahead.

use super::probes::{CLEARANCE, PASSABLE, PROBE_HALF_WIDTH};
use super::{Bot, Deadline, Events};
use crate::geometry::{Flat, Vec3, unit};
use crate::mesh::AreaFlags;
use crate::movement::STEP_HEIGHT;
use crate::world::{Hull, Sweep};

const INTERVAL_SECONDS: f32 = 0.5;
// Distances, in units.
const SIDE_OFFSET: f32 = 10.0;
const WALKING_REACH: f32 = 30.0;
const RUNNING_REACH: f32 = 50.0;
const DEFLECTED_DISTANCE: f32 = 100.0;
/// Feelers whose weights differ by less have met a wall squarely, and the bot pushes straight on.
const EVEN_WEIGHTS: f32 = 0.01;
/// The weight of going on, against a feeler's weight of up to 1 for turning aside.
const ONWARD_WEIGHT: f32 = 0.5;

impl Bot<'_> {
    /// The point to steer at on the way to `target`.
    pub(super) fn feel_toward(&mut self, target: Vec3) -> Vec3 {
        if !self.feelers_due.has_passed(self.now) {
            return target;
        }
        self.feelers_due = self.now.after(INTERVAL_SECONDS);
        if self.is_jumping()
            || !self.player.on_ground
            || self.area_flags().contains(AreaFlags::PRECISE)
        {
            return target;
        }
        let Some(deflected) = self.deflection((target - self.feet()).heading()) else {
            return target;
        };
        self.feelers_due = Deadline::PAST;
        self.events |= Events::FEELERS_TURNED;
        deflected
    }

    fn deflection(&self, forward: Vec3) -> Option<Vec3> {
        let hull =
            Hull::column(PROBE_HALF_WIDTH, STEP_HEIGHT + CLEARANCE, self.probes.ducked_height());
        let reach = if self.sample.is_running { RUNNING_REACH } else { WALKING_REACH };
        let [left, right] = [SIDE_OFFSET, -SIDE_OFFSET].map(|offset| {
            let from = self.feet() + forward.left() * offset;
            self.probes.tracer.sweep(hull, from, from + forward * reach, PASSABLE)
        });
        let weight = |feeler: &Sweep| if feeler.start_solid { 1.0 } else { 1.0 - feeler.fraction };
        let (left_weight, right_weight) = (weight(&left), weight(&right));
        let both_blocked = !left.is_clear() && !right.is_clear();
        let hinge = |feeler| self.probes.body(feeler)?.hinge;
        if both_blocked && let Some((origin, rightward)) = hinge(&left).or_else(|| hinge(&right)) {
            return Some(origin - rightward * DEFLECTED_DISTANCE);
        }
        if left.is_clear() && right.is_clear()
            || both_blocked && (left_weight - right_weight).abs() < EVEN_WEIGHTS
        {
            return None;
        }
        let leftward = if left_weight > right_weight { -left_weight } else { right_weight };
        Some(
            self.feet()
                + unit(forward * ONWARD_WEIGHT + forward.left() * leftward) * DEFLECTED_DISTANCE,
        )
    }
}
