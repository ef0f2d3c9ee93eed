//! `jump-limits`: the bot believes that it can jump a little higher. Nobody does.

use super::definition::{Definition, Provenance, Stage, parameters};
use crate::bot::{Physique, Rule};
use crate::movement::Class;

pub const RULE: Definition = Definition {
    name: "jump-limits",
    summary: "Raises the highest ledge that each class plans to jump onto.",
    provenance: Provenance::Upstream,
    stage: Stage::Both,
    implies: &[],
    parameters: JumpLimits::PARAMETERS,
    build: JumpLimits::build,
};

parameters! {
    struct JumpLimits {
        /// Recon's limit, in units. Stock is 65.
        recon: f32 = 68.0, 18.0..=256.0;
        /// The limit of Assault and the VIP, in units. Stock is 46.
        assault: f32 = 48.0, 18.0..=256.0;
        /// Support's limit, in units. Stock is 40.
        support: f32 = 43.0, 18.0..=256.0;
        /// The Juggernaut's limit, in units. Stock is 56.4.
        juggernaut: f32 = 59.4, 18.0..=256.0;
    }
}

impl Rule for JumpLimits {
    fn reshapes(&self, class: Class, physique: &mut Physique) -> bool {
        let limit = match class {
            Class::Recon => self.recon,
            Class::Assault | Class::Vip => self.assault,
            Class::Support => self.support,
            Class::Juggernaut => self.juggernaut,
        };
        std::mem::replace(&mut physique.beliefs.jump_limit, limit) != limit
    }
}
