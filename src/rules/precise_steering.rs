//! `precise-steering`: no shortcuts and no eight directions where the mesh asks for care.

use super::definition::{Definition, Provenance, Stage, parameters};
use crate::bot::{Bot, Hook, Node, Rule};
use crate::geometry::{Flat, Vec3};
use crate::mesh::AreaFlags;

pub const RULE: Definition = Definition {
    name: "precise-steering",
    summary: "Cuts no corners in PRECISE areas, and steers exactly in them and in CLIFF areas.",
    provenance: Provenance::Upstream,
    stage: Stage::Trial,
    implies: &[],
    parameters: PreciseSteering::PARAMETERS,
    build: PreciseSteering::build,
};

/// A steering point must be further than this, in units, to give a direction.
const LEAST_DISTANCE: f32 = 0.25;

parameters! {
    struct PreciseSteering {
        /// The look-ahead stops at a node of a PRECISE area.
        no_shortcuts: bool = true;
        /// In a PRECISE or CLIFF area, move straight at the point whatever the view.
        exact: bool = true;
    }
}

impl Rule for PreciseSteering {
    fn hooks(&self) -> &'static [Hook] {
        &[Hook::HoldsLookAhead, Hook::ExactDirection]
    }

    fn holds_look_ahead(&self, bot: &Bot, node: &Node) -> bool {
        self.no_shortcuts && bot.probes.flags(node.area).contains(AreaFlags::PRECISE)
    }

    fn exact_direction(&self, bot: &Bot, toward: Vec3) -> Option<Vec3> {
        let needs_care = bot.area_flags().intersects(AreaFlags::PRECISE | AreaFlags::CLIFF);
        if !self.exact || !needs_care || toward.flat_distance(bot.feet()) <= LEAST_DISTANCE {
            return None;
        }
        let heading = (toward - bot.feet()).heading();
        let correction = heading * bot.probes.beliefs.run_speed - bot.player.velocity;
        Some(if bot.player.on_ground { heading } else { correction.heading() })
    }
}
