//! `drop-column`: when there is no opening straight ahead, look for one along the edge.

use super::definition::{Definition, Provenance, Stage, parameters};
use crate::bot::{Column, DropSearch, Hook, Rule};
use crate::geometry::Flat;

pub const RULE: Definition = Definition {
    name: "drop-column",
    summary: "Searches sideways along the portal for a free column when a drop has none straight ahead.",
    provenance: Provenance::Checked,
    stage: Stage::Trial,
    implies: &[],
    parameters: DropColumn::PARAMETERS,
    build: DropColumn::build,
};

parameters! {
    struct DropColumn {
        /// The distance between the sideways shifts that are tried, in units.
        spacing: f32 = 10.0, 1.0..=256.0;
        /// The greatest shift, as a share of the portal's width.
        widest: f32 = 1.0, 0.0..=1.0;
    }
}

impl Rule for DropColumn {
    fn hooks(&self) -> &'static [Hook] {
        &[Hook::DropColumn]
    }

    fn drop_column(&self, search: &DropSearch) -> Option<Column> {
        let portal = search.from.portal(search.to, search.direction);
        let side = search.direction.vector().left();
        let shifts = (2.0 * portal.half_width * self.widest / self.spacing) as u32;
        (1..=shifts)
            .flat_map(|count| [-1.0, 1.0].map(|sign| sign * count as f32 * self.spacing))
            .map(|shift| search.crossing + side * shift)
            .filter(|&point| (point - portal.middle).dot(side).abs() <= portal.half_width)
            .find_map(|point| search.free_column(point))
    }
}

#[cfg(test)]
mod tests {
    use crate::load::scene;
    use crate::movement::Class::*;
    use crate::walk::Verdict::*;
    use crate::walk::testing::verdict;

    //  from above:  A ┆ roof  □ ← the hatch, 90 to the side
    //           S →   ┆ roof
    #[test]
    fn a_hatch_to_the_side_is_found_if_the_search_goes_far_enough() {
        let map = scene("roof_hatch");
        assert_eq!(verdict(&map, "1>2", Support, "stock"), Failed);
        assert_eq!(verdict(&map, "1>2", Support, "drop-column"), Crossed);
        assert_eq!(verdict(&map, "1>2", Support, "drop-column.widest = 0.1"), Failed);
    }
}
