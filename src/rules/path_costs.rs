//! `path-costs`: climbs cost less, and AVOID areas more.

use super::definition::{Definition, Provenance, Stage, parameters};
use crate::bot::{Probes, Rule};
use crate::mesh::{AreaFlags, AreaIndex, Link};

pub const RULE: Definition = Definition {
    name: "path-costs",
    summary: "Makes the planner readier to climb, and keeps it out of AVOID areas. It refuses no link.",
    provenance: Provenance::UpstreamUnchecked,
    stage: Stage::Planner,
    implies: &[],
    parameters: PathCosts::PARAMETERS,
    build: PathCosts::build,
};

parameters! {
    struct PathCosts {
        /// The factor on the length of a climb as high as the jump limit. Stock is 100000.
        climb: f32 = 1000.0, 1.0..=1000000.0;
        /// The factor for entering an AVOID area, or leaving one by a ladder.
        avoid: f32 = 20.0, 1.0..=1000000.0;
    }
}

impl Rule for PathCosts {
    fn climb_cost_factor(&self) -> Option<f32> {
        Some(self.climb)
    }

    fn cost_factor(&self, probes: &Probes, link: &Link) -> f32 {
        // The stored flag comes first, since the test for stairs that may clear it is slow.
        let is_avoided = |area: AreaIndex| {
            probes.terrain.mesh[area].flags.contains(AreaFlags::AVOID)
                && probes.flags(area).contains(AreaFlags::AVOID)
        };
        if is_avoided(link.to) || (link.way.ladder().is_some() && is_avoided(link.from)) {
            self.avoid
        } else {
            1.0
        }
    }
}
