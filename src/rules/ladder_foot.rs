//! `ladder-foot`: stand up to reach a ladder that ends above the floor.

use super::definition::{Definition, Provenance, Stage, parameters};
use crate::bot::{ApproachStyle, Bot, Going, Hook, LadderLeg, Rule, StockApproach};
use crate::movement::{Buttons, Stance};

pub const RULE: Definition = Definition {
    name: "ladder-foot",
    summary: "Stands up under a ladder that ends above the floor, and climbs as soon as it is attached.",
    provenance: Provenance::Upstream,
    stage: Stage::Trial,
    implies: &[],
    parameters: LadderFoot::PARAMETERS,
    build: LadderFoot::build,
};

parameters! {
    struct LadderFoot {
        /// A ladder whose foot is more than this above the feet is too high for a ducked bot, in units.
        least_height: f32 = 18.0, 0.0..=256.0;
        /// A ducked bot waits this far out from the foot until it stands, in units.
        standoff: f32 = 18.0, 0.0..=128.0;
    }
}

impl Rule for LadderFoot {
    fn hooks(&self) -> &'static [Hook] {
        &[Hook::ApproachStyle, Hook::SkipsMount]
    }

    fn approach_style(&self, _bot: &Bot, leg: &LadderLeg) -> Option<Box<dyn ApproachStyle + '_>> {
        (leg.going == Going::Up).then(|| Box::new(self) as _)
    }

    fn skips_mount(&self, going: Going) -> bool {
        going == Going::Up
    }
}

impl ApproachStyle for &LadderFoot {
    fn think(&mut self, bot: &mut Bot, leg: &LadderLeg) -> bool {
        StockApproach::look(bot, leg);
        if leg.rungs.bottom.z - bot.feet().z > self.least_height {
            bot.release(Buttons::DUCK);
            if bot.player.stance() == Stance::Ducked {
                bot.steer(leg.rungs.bottom + leg.rungs.normal * self.standoff);
                return false;
            }
        }
        StockApproach::walk(bot, leg)
    }
}
