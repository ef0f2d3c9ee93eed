//! `break-cover`: find a breakable inside a gap too low for the standing hull.
//!
//! Upstream's change extends the search of `path-breakables`. For a bot without that search, the rule
//! is a guess at the same effect.

use super::definition::{Definition, Provenance, Stage, parameters};
use crate::bot::{Bot, Hook, NodeKind, PathSweep, Rule};
use crate::geometry::Vec3;
use crate::movement::Stance;
use crate::world::{BodyId, Filter, Sweep};

pub const RULE: Definition = Definition {
    name: "break-cover",
    summary: "Looks for a breakable with the ducked hull when the standing hull meets a wall.",
    provenance: Provenance::Inferred,
    stage: Stage::Trial,
    implies: &[],
    parameters: BreakCover::PARAMETERS,
    build: BreakCover::build,
};

parameters! {
    struct BreakCover {
        /// How far toward the target the ducked hull is swept without path-breakables, in units.
        reach: f32 = 128.0, 0.0..=1024.0;
    }
}

impl Rule for BreakCover {
    fn hooks(&self) -> &'static [Hook] {
        &[Hook::BreakableAhead, Hook::CoverOnPath]
    }

    fn breakable_ahead(&self, bot: &Bot, target: Vec3, standing: &Sweep) -> Option<BodyId> {
        if standing.is_clear() {
            return None;
        }
        let (hull, feet) = (bot.probes.hull_above_step(Stance::Ducked), bot.feet());
        let ahead = feet + (target - feet).clamp_length_max(self.reach);
        bot.breakable_hit_by(&bot.probes.tracer.sweep(hull, feet, ahead, Filter::NPC))
    }

    fn cover_on_path(&self, bot: &Bot, sweep: PathSweep) -> Option<BodyId> {
        let is_dropping =
            bot.nodes_ahead().first()?.kind == NodeKind::Drop || !bot.player.on_ground;
        let sweep = PathSweep { ends_at_drop: is_dropping, ..sweep };
        let standing = is_dropping.then(|| bot.breakable_along(sweep)).flatten();
        standing.or_else(|| bot.breakable_along(PathSweep { stance: Stance::Ducked, ..sweep }))
    }
}

#[cfg(test)]
mod tests {
    use crate::load::{scene, scene_from_text};
    use crate::movement::Class::*;
    use crate::walk::Verdict::*;
    use crate::walk::testing::verdict;

    //        ▓▓▓▓▓▓  a gap 62 high
    //  R →  ──░─────  a cover 8 inside it
    #[test]
    fn a_recessed_cover_is_broken_only_under_the_rule() {
        let map = scene("vent_cover");
        assert_eq!(verdict(&map, "1>2", Recon, "stock"), Failed);
        for class in [Recon, Assault, Support] {
            assert_eq!(verdict(&map, "1>2", class, "break-cover"), Crossed);
        }
        assert_eq!(verdict(&map, "1>2", Juggernaut, "break-cover"), Failed);
        assert_eq!(verdict(&map, "1>2", Recon, "october"), Failed);
        assert_eq!(verdict(&map, "1>2", Recon, "october+break-cover"), Crossed);
    }

    //         ░     the same cover with no wall over it
    //  R →  ──░─────
    #[test]
    fn the_stock_bot_breaks_a_cover_that_it_meets_first_if_it_has_the_time() {
        let text =
            include_str!("../../maps/vent_cover.scene.toml").replace("-32, 62]", "-32, 150]");
        let with = |health| scene_from_text("pane", &text.replace("health = 10", health)).unwrap();
        assert_eq!(verdict(&with("health = 10"), "1>2", Recon, "stock"), Crossed);
        assert_eq!(verdict(&with("health = 10"), "1>2", Recon, "october"), Crossed);
        assert_eq!(verdict(&with("health = 1000"), "1>2", Recon, "stock"), Failed);
    }
}
