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

#[cfg(test)]
mod tests {
    use crate::load::scene_from_text;
    use crate::walk::testing::route;

    //  from above:  ┌───┬─2─┬───┐  2 is marked AVOID
    //           A → │ 1 ├───┤ 3 │
    //               └───┴─4─┴───┘
    #[test]
    fn an_avoid_area_is_gone_round() {
        let text = "boxes = [{ min = [-400, -400, -16], max = [400, 400, 0] }]
            areas = [
                { min = [-200, -50], max = [-50, 150] },
                { min = [-50, -50], max = [50, 70], flags = ['avoid'] },
                { min = [50, -50], max = [200, 150] },
                { min = [-50, 130], max = [50, 150] },
            ]
            links = ['1>2', '2>3', '1>4', '4>3']";
        let map = scene_from_text("fork", text).unwrap();
        let ends = [[-150.0, 0.0, 0.0], [150.0, 0.0, 0.0]];
        let by = |rules| map.mesh[route(&map, ends, rules).planned[1]].id.0;
        assert_eq!((by("stock"), by("path-costs")), (2, 4));
    }
}
