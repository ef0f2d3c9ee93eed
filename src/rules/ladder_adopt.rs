//! `ladder-adopt`: a bot that keeps catching a ladder by accident climbs it.

use super::definition::{Definition, Provenance, Stage, parameters};
use crate::bot::{Bot, Going, Hook, Memory, Routine, Rule, Rungs, Tick};
use crate::geometry::Flat;
use crate::movement::{STEP_HEIGHT, Stance};

pub const RULE: Definition = Definition {
    name: "ladder-adopt",
    summary: "Climbs to the nearer end of a ladder that it cannot let go of.",
    provenance: Provenance::Upstream,
    stage: Stage::Trial,
    implies: &["ladder-rework", "ladder-descent"],
    parameters: LadderAdopt::PARAMETERS,
    build: LadderAdopt::build,
};

parameters! {
    struct LadderAdopt {
        /// For this long after it first catches the ladder, in seconds, the bot is let go.
        patience: f32 = 0.5, 0.0..=60.0;
        /// A longer time off the ladder, in seconds, begins the count afresh.
        pause: f32 = 1.0, 0.0..=60.0;
        /// A ladder of the mesh is sought within this of the feet, in units.
        range: f32 = 64.0, 0.0..=512.0;
    }
}

/// A run of thinks that found the bot attached with nothing climbing for it.
#[derive(Clone, Copy)]
struct Bout {
    began: Tick,
    latest: Tick,
    /// A change in the bot's count ends the bout.
    handovers: u32,
}

impl Rule for LadderAdopt {
    fn hooks(&self) -> &'static [Hook] {
        &[Hook::AdoptsLadder]
    }

    fn adopts_ladder(&self, bot: &Bot, memory: &Memory) -> Option<Routine> {
        let (bout, handovers) = (memory.of::<Option<Bout>>(), bot.ladder_handovers());
        let goes_on = |bout: &Bout| {
            bout.handovers == handovers && bot.now.seconds_since(bout.latest) <= self.pause
        };
        let began = bout.get().filter(goes_on).map_or(bot.now, |bout| bout.began);
        bout.set(Some(Bout { began, latest: bot.now, handovers }));
        if bot.now.seconds_since(began) < self.patience {
            return None;
        }
        let (terrain, feet) = (bot.probes.terrain, bot.feet());
        let distance = |rungs: &Rungs| rungs.at_height(feet.z).flat_distance(feet);
        let is_at_hand = |rungs: &Rungs| {
            let lowest = rungs.bottom.z - bot.probes.height(Stance::Standing);
            (lowest..=rungs.top.z + STEP_HEIGHT).contains(&feet.z) && distance(rungs) < self.range
        };
        let (ladder, rungs) = (terrain.mesh.ladders().iter())
            .map(|ladder| (ladder, terrain.rungs(ladder.index)))
            .filter(|(_, rungs)| is_at_hand(rungs))
            .min_by(|(_, a), (_, b)| distance(a).total_cmp(&distance(b)))?;
        Some(if (rungs.top.z - feet.z).abs() < (rungs.bottom.z - feet.z).abs() {
            Routine::under_way(rungs, Going::Up, ladder.top_areas().next()?)
        } else {
            Routine::under_way(rungs, Going::Down, ladder.bottom_area?)
        })
    }
}
