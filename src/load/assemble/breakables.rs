//! Which brushes and props a bot can break, and how much damage that takes.

use super::entity::Entity;
use super::{Assembler, filters};
use crate::formats::keyvalues::Block;
use crate::load::game::Model;

/// An assumption, since weapons are not modelled: the damage of one hit of a knife or a pistol.
const HIT_DAMAGE: f32 = 25.0;
/// The health of what breaks at the first hit.
const FRAGILE: f32 = 1.0;
/// The `material` of a brush that takes no damage.
const UNBREAKABLE_GLASS: i64 = 7;
/// The bit of a brush's `spawnflags` that leaves breaking it to map logic.
const BREAKS_ONLY_ON_TRIGGER: i64 = 0x1;
/// The types of `propdata.txt` that a brush's `propdata` counts, from 1.
#[rustfmt::skip]
const BRUSH_TYPES: [&str; 24] = [
    "wooden.tiny", "wooden.small", "wooden.medium", "wooden.large", "wooden.huge",
    "metal.small", "metal.medium", "metal.large",
    "cardboard.small", "cardboard.medium", "cardboard.large",
    "stone.small", "stone.medium", "stone.large", "stone.huge",
    "glass.small",
    "plastic.small", "plastic.medium", "plastic.large",
    "pottery.small", "pottery.medium", "pottery.large", "pottery.huge",
    "glass.window",
];
/// Each lets a prop break though it has no pieces to break into: a block, a key and its value.
const INTERACTIONS: [[&str; 3]; 5] = [
    ["physgun_interactions", "onfirstimpact", "break"],
    ["physgun_interactions", "onbreak", "explode_fire"],
    ["fire_interactions", "flammable", "yes"],
    ["fire_interactions", "explosive_resist", "yes"],
    ["fire_interactions", "ignite", "halfhealth"],
];

impl Assembler<'_, '_> {
    /// Nothing if a bot cannot break it.
    pub(super) fn brush_health(&mut self, entity: &Entity) -> Option<f32> {
        match entity.class.as_str() {
            "func_breakable_surf" => {
                filters::takes_damage(self.entities, entity).then_some(FRAGILE)
            }
            "func_breakable"
                if entity.integer("material") != UNBREAKABLE_GLASS
                    && !entity.has_flag(BREAKS_ONLY_ON_TRIGGER)
                    && self.is_hurt_by_bots(entity) =>
            {
                let number = usize::try_from(entity.integer("propdata")).ok();
                let kind = number.and_then(|number| BRUSH_TYPES.get(number.checked_sub(1)?));
                let of_kind =
                    kind.and_then(|kind| self.assets.in_type(kind, |t| t.number("health")));
                Some(of_kind.unwrap_or(entity.number("health"))).filter(|&health| health > 0.0)
            }
            _ => None,
        }
    }

    /// Nothing if a bot cannot break it.
    pub(super) fn prop_health(&mut self, entity: &Entity, model: &Model) -> Option<f32> {
        let health = match entity.class.ends_with("_override") {
            true => entity.number("health"),
            false => self.assets.prop_number(model, "health")?,
        };
        (health > 0.0 && self.is_hurt_by_bots(entity) && self.can_break(model)).then_some(health)
    }

    fn is_hurt_by_bots(&self, entity: &Entity) -> bool {
        entity.number("minhealthdmg") <= HIT_DAMAGE && filters::takes_damage(self.entities, entity)
    }

    /// The game lets a prop break only if it has pieces to break into, or an interaction.
    fn can_break(&mut self, model: &Model) -> bool {
        let names_pieces = |data: &Block| data.text("breakable_model").map(|name| !name.is_empty());
        model.has_break_pieces
            || has_interaction(&model.keys)
            || self.assets.in_prop_data(model, |data| has_interaction(data).then_some(())).is_some()
            || (self.assets.in_prop_data(model, names_pieces) == Some(true)
                && self
                    .assets
                    .prop_number(model, "breakable_count")
                    .is_some_and(|count| count > 0.0))
    }
}

fn has_interaction(keys: &Block) -> bool {
    INTERACTIONS.iter().any(|[block, key, value]| {
        let mut entries = keys.find(block).into_iter().flat_map(Block::texts);
        entries.any(|(name, text)| name == *key && text.eq_ignore_ascii_case(value))
    })
}
