//! `path-breakables`: look for breakables along the path, with nearly the whole body.

use super::definition::{Definition, Provenance, Stage, parameters};
use crate::bot::{Bot, Deadline, Hook, Memory, PathSweep, Rule};
use crate::movement::Stance;
use crate::world::BodyId;

pub const RULE: Definition = Definition {
    name: "path-breakables",
    summary: "Attacks a breakable that its body would meet on the next stretch of path, and no other.",
    provenance: Provenance::UpstreamUnchecked,
    stage: Stage::Trial,
    implies: &[],
    parameters: PathBreakables::PARAMETERS,
    build: PathBreakables::build,
};

parameters! {
    struct PathBreakables {
        /// The least time between searches, in seconds.
        interval: f32 = 0.3, 0.0..=10.0;
        /// How far along the path it searches, in units.
        reach: f32 = 128.0, 0.0..=1024.0;
        /// Half the width of the box that is swept, in units.
        half_width: f32 = 15.0, 1.0..=64.0;
    }
}

/// When the next search is due on one path.
#[derive(Clone, Copy, Default)]
struct Due {
    plan: u32,
    at: Deadline,
}

impl Rule for PathBreakables {
    fn hooks(&self) -> &'static [Hook] {
        &[Hook::BreakableOnPath]
    }

    fn breakable_on_path(
        &self,
        bot: &Bot,
        found: Option<BodyId>,
        memory: &Memory,
    ) -> Option<Option<BodyId>> {
        let (due, plan) = (memory.of::<Due>(), bot.plans());
        let is_following =
            bot.target().is_some_and(|target| target > 0) && !bot.is_in_ladder_routine();
        let is_due = is_following && (due.get().plan != plan || due.get().at.has_passed(bot.now));
        let own = is_due.then(|| {
            due.set(Due { plan, at: bot.now.after(self.interval) });
            let Self { reach, half_width, .. } = *self;
            bot.search_path(PathSweep {
                reach,
                half_width,
                stance: Stance::Standing,
                ends_at_drop: false,
            })
        });
        Some(own.flatten()).filter(|&own| own != found)
    }
}
