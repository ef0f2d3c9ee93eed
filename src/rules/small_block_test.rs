//! `small-block-test`: the round-start test is sized for the smallest class, not for Support.

use super::definition::{Definition, Provenance, Stage, parameters};
use crate::bot::Rule;

pub const RULE: Definition = Definition {
    name: "small-block-test",
    summary: "Blocks an area at round start only if a ducked Recon would not fit. All classes share the verdict.",
    provenance: Provenance::Checked,
    stage: Stage::Planner,
    implies: &[],
    parameters: SmallBlockTest::PARAMETERS,
    build: SmallBlockTest::build,
};

parameters! {
    struct SmallBlockTest {
        /// How far above an area's centre the test's box reaches, in units. Stock is 59.
        top: f32 = 46.0, 35.5..=128.0;
    }
}

impl Rule for SmallBlockTest {
    fn block_test_top(&self) -> Option<f32> {
        Some(self.top)
    }
}

#[cfg(test)]
mod tests {
    use crate::load::scene;
    use crate::movement::Class::*;
    use crate::walk::Verdict::*;
    use crate::walk::testing::verdict;

    //        ▓▓▓▓▓▓▓▓  duct 47 high
    //  R →  ──────────  Recon ducks to 46, Support to 59
    #[test]
    fn a_duct_opens_to_every_class_whether_it_fits_or_not() {
        let map = scene("duct_47");
        assert_eq!(verdict(&map, "2>3", Recon, "stock"), CrossedAnyway);
        assert_eq!(verdict(&map, "2>3", Recon, "small-block-test"), Crossed);
        assert_eq!(verdict(&map, "2>3", Support, "small-block-test"), Failed);
        assert_eq!(verdict(&map, "2>3", Support, "small-block-test.top = 48"), Refused);
    }
}
