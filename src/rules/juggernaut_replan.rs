//! `juggernaut-replan`: a stuck Juggernaut plans again, as the other classes do.

use super::definition::{Definition, Provenance, Stage, parameters};
use crate::bot::{Hook, Rule};

pub const RULE: Definition = Definition {
    name: "juggernaut-replan",
    summary: "Makes a stuck Juggernaut plan again at each stuck event at which it does not crouch.",
    provenance: Provenance::Upstream,
    stage: Stage::Trial,
    implies: &[],
    parameters: JuggernautReplan::PARAMETERS,
    build: JuggernautReplan::build,
};

parameters! {
    struct JuggernautReplan {}
}

impl Rule for JuggernautReplan {
    fn hooks(&self) -> &'static [Hook] {
        &[Hook::ReplansWhenStuck]
    }

    fn replans_when_stuck(&self) -> bool {
        true
    }
}
