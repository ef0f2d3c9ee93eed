//! `class-sizes`: other hulls and jumps, to ask what a class would gain by them.

use super::definition::{Definition, Provenance, Stage, parameters};
use crate::bot::{Physique, Rule};
use crate::movement::{Class, GRAVITY, Stance};

pub const RULE: Definition = Definition {
    name: "class-sizes",
    summary: "Sets the height of each class's hulls and of its jump. The defaults are the game's.",
    provenance: Provenance::Question,
    stage: Stage::Both,
    implies: &[],
    parameters: ClassSizes::PARAMETERS,
    build: ClassSizes::build,
};

/// Jumps that differ by less, in units, are the same but for rounding.
const SAME_JUMP: f32 = 0.001;

parameters! {
    struct ClassSizes {
        /// The standing hull of Recon, in units.
        recon_standing: f32 = 64.0, 24.0..=128.0;
        /// Its ducked hull, in units.
        recon_ducked: f32 = 46.0, 24.0..=128.0;
        /// How high it jumps without ducking, in units. Its jump limit moves by as much.
        recon_jump: f32 = 54.0, 18.0..=128.0;
        /// The standing hull of Assault and the VIP, in units.
        assault_standing: f32 = 65.0, 24.0..=128.0;
        /// Its ducked hull, in units.
        assault_ducked: f32 = 48.0, 24.0..=128.0;
        /// How high it jumps without ducking, in units. Its jump limit moves by as much.
        assault_jump: f32 = 36.0, 18.0..=128.0;
        /// The standing hull of Support, in units.
        support_standing: f32 = 70.0, 24.0..=128.0;
        /// Its ducked hull, in units.
        support_ducked: f32 = 59.0, 24.0..=128.0;
        /// How high it jumps without ducking, in units. Its jump limit moves by as much.
        support_jump: f32 = 36.0, 18.0..=128.0;
        /// The standing hull of the Juggernaut, in units.
        juggernaut_standing: f32 = 88.0, 24.0..=128.0;
        /// Its ducked hull, in units.
        juggernaut_ducked: f32 = 75.0, 24.0..=128.0;
        /// How high it jumps without ducking, in units. Its jump limit moves by as much.
        juggernaut_jump: f32 = 50.4, 18.0..=128.0;
    }
}

impl ClassSizes {
    /// The standing hull, the ducked hull and the jump.
    fn of(&self, class: Class) -> [f32; 3] {
        match class {
            Class::Recon => [self.recon_standing, self.recon_ducked, self.recon_jump],
            Class::Assault | Class::Vip => {
                [self.assault_standing, self.assault_ducked, self.assault_jump]
            }
            Class::Support => [self.support_standing, self.support_ducked, self.support_jump],
            Class::Juggernaut => {
                [self.juggernaut_standing, self.juggernaut_ducked, self.juggernaut_jump]
            }
        }
    }
}

impl Rule for ClassSizes {
    fn mistake(&self) -> Option<String> {
        Class::USUAL.into_iter().find_map(|class| {
            let [standing, ducked, _] = self.of(class);
            (ducked > standing).then(|| format!("{class}_ducked is {ducked}, but must be at most {class}_standing, which is {standing}"))
        })
    }

    fn reshapes(&self, class: Class, Physique { build, beliefs }: &mut Physique) -> bool {
        let ([standing, ducked, jump], before) = (self.of(class), *build);
        if [standing, ducked]
            != [Stance::Standing, Stance::Ducked].map(|stance| build.height(stance))
        {
            build.resize([standing, ducked]);
        }
        let gain = jump - build.jump_speed * build.jump_speed / (2.0 * GRAVITY);
        if gain.abs() > SAME_JUMP {
            build.jump_speed = (2.0 * GRAVITY * jump).sqrt();
            beliefs.jump_limit += gain;
        }
        *build != before
    }
}

#[cfg(test)]
mod tests {
    use crate::load::scene;
    use crate::movement::Class::*;
    use crate::walk::Verdict::*;
    use crate::walk::testing::verdict;

    //        ▓▓▓  lintel, underside at 57
    //  S →  ─────────  Support ducks to 59
    #[test]
    fn a_lower_support_gets_through_and_is_no_longer_refused() {
        let (map, lower) = (scene("crouch_gap_57"), "class-sizes.support_ducked = 56");
        assert_eq!(verdict(&map, "1>2", Support, "class-sizes"), Failed);
        assert_eq!(verdict(&map, "1>2", Support, lower), Crossed);
        assert_eq!(verdict(&map, "1>2", Support, &format!("{lower}\ncrouch-gap = {{}}")), Crossed);
    }
}
