//! `crouch-gap`: the planner keeps the large classes out of crouch gaps that they do not fit.

use super::definition::{Definition, Provenance, Stage, parameters};
use crate::bot::{Probes, Rule, WORLD_ONLY};
use crate::geometry::{Flat, Vec3};
use crate::mesh::{Area, AreaFlags, Direction, Link, Way};
use crate::movement::{HULL_HALF_WIDTH, Stance};
use crate::world::Hull;

pub const RULE: Definition = Definition {
    name: "crouch-gap",
    summary: "Refuses a level crouch link to a large class unless a lane across the portal is clear.",
    provenance: Provenance::Checked,
    stage: Stage::Planner,
    implies: &[],
    parameters: CrouchGap::PARAMETERS,
    build: CrouchGap::build,
};

parameters! {
    struct CrouchGap {
        /// Only a class whose ducked hull is taller than this is tested, in units.
        taller_than: f32 = 55.0, 0.0..=128.0;
        /// Links that rise or fall by more are left alone, in units. Dropped: 1000, for climbs and drops too.
        most_rise: f32 = 18.0, 0.0..=10000.0;
        /// The least distance between lanes, in units.
        lane_spacing: f32 = 4.0, 0.5..=256.0;
        /// How far a lane reaches to each side of the portal, in units.
        lane_reach: f32 = 2.0, 0.0..=256.0;
        /// How far lanes keep inside the portal and the areas, in units.
        inset: f32 = 0.5, 0.0..=32.0;
        /// The swept box starts this far above the floor, in units.
        step: f32 = 18.0, 0.0..=40.0;
        /// Dropped: test links with no CROUCH area too, with the standing hull.
        standing: bool = false;
        /// Dropped: give both directions of a link the verdict of the eastward or southward one.
        share_directions: bool = false;
    }
}

impl Rule for CrouchGap {
    fn refuses(&self, probes: &Probes, link: &Link) -> bool {
        let Way::Floor(direction) = link.way else { return false };
        if probes.ducked_height() <= self.taller_than || link.rise.abs() > self.most_rise {
            return false;
        }
        let stance =
            match (probes.flags(link.from) | probes.flags(link.to)).contains(AreaFlags::CROUCH) {
                true => Stance::Ducked,
                false if self.standing => Stance::Standing,
                false => return false,
            };
        let hull = Hull::column(HULL_HALF_WIDTH, self.step, probes.height(stance));
        let (from, to) = (&probes.terrain.mesh[link.from], &probes.terrain.mesh[link.to]);
        if self.share_directions && matches!(direction, Direction::North | Direction::West) {
            !self.has_clear_lane(probes, hull, to, from, direction.opposite())
        } else {
            !self.has_clear_lane(probes, hull, from, to, direction)
        }
    }
}

impl CrouchGap {
    fn has_clear_lane(
        &self,
        probes: &Probes,
        hull: Hull,
        from: &Area,
        to: &Area,
        direction: Direction,
    ) -> bool {
        let portal = from.portal(to, direction);
        let spread = (portal.half_width - self.inset).max(0.0);
        let gaps = (2.0 * spread / self.lane_spacing) as u32;
        let (onward, sideways) = (direction.vector() * self.lane_reach, direction.vector().left());
        (0..=gaps).any(|lane| {
            let offset =
                if gaps == 0 { 0.0 } else { spread * (2.0 * lane as f32 / gaps as f32 - 1.0) };
            let middle = portal.middle + sideways * offset;
            let start = self.on_floor(probes, from, middle - onward);
            let end = self.on_floor(probes, to, middle + onward);
            let top = start.z.max(end.z);
            let corners = [start, start.with_z(top), end.with_z(top), end];
            corners
                .windows(2)
                .all(|leg| probes.tracer.sweep(hull, leg[0], leg[1], WORLD_ONLY).is_clear())
        })
    }

    fn on_floor(&self, probes: &Probes, area: &Area, point: Vec3) -> Vec3 {
        let point = area.nearest_inside(point, self.inset);
        let plate = probes.lower_plate(point, WORLD_ONLY);
        if plate.landed() { plate.end } else { point }
    }
}

#[cfg(test)]
mod tests {
    use crate::load::scene;
    use crate::movement::Class::*;
    use crate::walk::Verdict::*;
    use crate::walk::testing::verdict;

    //        ▓▓▓  lintel, underside at 57
    //  S →  ─────────  Support ducks to 59, Assault to 48
    #[test]
    fn only_a_class_that_does_not_fit_is_refused() {
        let map = scene("crouch_gap_57");
        assert_eq!(verdict(&map, "1>2", Support, "stock"), Failed);
        assert_eq!(verdict(&map, "1>2", Support, "crouch-gap"), Refused);
        assert_eq!(verdict(&map, "1>2", Assault, "crouch-gap"), Crossed);
    }

    //        ▓▓▓  beam at 60, and no CROUCH area
    //  S →  ─────────
    #[test]
    fn an_unmarked_beam_is_seen_only_by_the_standing_variant() {
        let map = scene("lintel_60");
        assert_eq!(verdict(&map, "1>2", Support, "crouch-gap"), Failed);
        assert_eq!(verdict(&map, "1>2", Support, "crouch-gap.standing = true"), Refused);
    }
}
