//! `crouch-gap-centre`: one position test at the middle of the portal. It refuses many good links.

use super::definition::{Definition, Provenance, Stage, parameters};
use crate::bot::{Probes, Rule, WORLD_ONLY};
use crate::geometry::Vec3;
use crate::mesh::{AreaFlags, Link, Way};
use crate::movement::Stance;

pub const RULE: Definition = Definition {
    name: "crouch-gap-centre",
    summary: "Refuses a crouch link to a large class if its ducked hull is in solid at the portal's middle.",
    provenance: Provenance::Dropped,
    stage: Stage::Planner,
    implies: &[],
    parameters: CrouchGapCentre::PARAMETERS,
    build: CrouchGapCentre::build,
};

parameters! {
    struct CrouchGapCentre {
        /// Only a class whose ducked hull is taller than this is tested, in units.
        taller_than: f32 = 55.0, 0.0..=128.0;
        /// Half the side of the square over which the mesh's greatest height is taken, in units.
        half_square: f32 = 16.0, 0.0..=128.0;
        /// How far above that height the hull is put, in units.
        lift: f32 = 1.0, 0.0..=64.0;
    }
}

impl Rule for CrouchGapCentre {
    fn refuses(&self, probes: &Probes, link: &Link) -> bool {
        let applies = matches!(link.way, Way::Floor(_))
            && probes.ducked_height() > self.taller_than
            && (probes.flags(link.from) | probes.flags(link.to)).contains(AreaFlags::CROUCH);
        if !applies {
            return false;
        }
        let areas = [link.to, link.from].map(|area| &probes.terrain.mesh[area]);
        let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)].into_iter().filter_map(
            |(x, y)| {
                let corner = link.point + Vec3::new(x, y, 0.0) * self.half_square;
                areas.iter().find(|area| area.covers(corner)).map(|area| area.height_at(corner))
            },
        );
        let base =
            corners.chain(areas.map(|area| area.height_at(link.point))).fold(f32::MIN, f32::max);
        !probes.tracer.fits(
            probes.hull(Stance::Ducked),
            link.point.with_z(base + self.lift),
            WORLD_ONLY,
        )
    }
}

#[cfg(test)]
mod tests {
    use crate::load::scene;
    use crate::movement::Class::*;
    use crate::walk::Verdict::*;
    use crate::walk::testing::verdict;

    //        ▓▓▓
    //  S →  ──▄──────  a sill 8 high, which Support steps over
    #[test]
    fn a_sill_costs_a_good_link_that_lanes_would_keep() {
        let map = scene("lipped_gap");
        assert_eq!(verdict(&map, "1>2", Support, "crouch-gap-centre"), CrossedAnyway);
        assert_eq!(verdict(&map, "1>2", Support, "crouch-gap"), Crossed);
    }
}
