//! Which triggers fire for a bot, and those of them that hurt, teleport or push it.

use anyhow::Result;

use super::entity::{Entities, Entity, Shape};
use super::filters::{self, Passes, Subject};
use super::logic::State;
use super::{Assembler, brush_model};
use crate::load::{Effect, Hazard, Hurt, Teleport};

// Bits of a trigger's `spawnflags`.
/// Clients, everything, and clients not in vehicles.
const FIRES_ON_FOOT: i64 = 0x1 | 0x40 | 0x200;
const ONLY_IN_VEHICLES: i64 = 0x20;
const NOT_FOR_BOTS: i64 = 0x1000;
/// A push that gives one shove and is gone.
const PUSHES_ONCE: i64 = 0x80;
/// The speed of a push that gives none, in units a second.
const USUAL_PUSH: f32 = 100.0;
/// A faster push, in units a second, is taken as this. It crosses any map in a moment.
const FASTEST_PUSH: f32 = 1.0e6;
/// The `damagemodel` whose damage doubles with each hit.
const DOUBLING: i64 = 1;

/// Whether an entity is a trigger that fires when a bot walks into it.
pub(super) fn fires(entities: &Entities, entity: &Entity, state: State) -> Passes {
    let is_for_bots = entity.class.starts_with("trigger_")
        && entity.has_flag(FIRES_ON_FOOT)
        && !entity.has_flag(ONLY_IN_VEHICLES | NOT_FOR_BOTS);
    if is_for_bots && state.is_enabled && !state.is_gone {
        filters::passes(entities, entity.text("filtername"), Subject::Bot)
    } else {
        Passes::Never
    }
}

impl Assembler<'_, '_> {
    /// Notes a trigger that acts on bots. One that is carried about, or that acts on only some
    /// bots, is noted as a doubt instead.
    pub(super) fn hazard(&mut self, trigger: &Entity, is_carried: bool) -> Result<()> {
        let fires = fires(self.entities, trigger, self.states[trigger.index]);
        let (Shape::Brushes(number @ 1..), true) = (trigger.shape(), fires > Passes::Never) else {
            return Ok(());
        };
        let Some(effect) = effect(self.entities, trigger)? else { return Ok(()) };
        let brushes = brush_model(self.bsp, number)?.brushes.iter();
        let brushes = brushes.map(|&number| &self.bsp.brushes[number]);
        let volume = self.solids.volume(trigger.source(), brushes, &trigger.placement()?)?;
        let Some(volume) = volume else { return Ok(()) };
        if fires == Passes::Always && !acts_once(trigger) && !is_carried {
            self.features.hazards.push(Hazard { source: trigger.source(), volume, effect });
        } else {
            self.features.moving.push(volume.bounds());
        }
        Ok(())
    }
}

/// Whether a trigger is gone once the first bot has met it.
fn acts_once(trigger: &Entity) -> bool {
    trigger.class == "trigger_push" && trigger.has_flag(PUSHES_ONCE)
}

/// What a trigger does to a bot in it, if anything.
fn effect(entities: &Entities, trigger: &Entity) -> Result<Option<Effect>> {
    let position_of = |key| {
        let named = entities.named(trigger.text(key)).next();
        named.map(|entity| entity.vector("origin")).transpose()
    };
    Ok(match trigger.class.as_str() {
        "trigger_hurt" => {
            let damage = trigger.number("damage");
            let doubles = trigger.integer("damagemodel") == DOUBLING;
            let cap = doubles.then(|| trigger.number("damagecap").max(0.0));
            // Damage below zero heals.
            (damage > 0.0).then_some(Effect::Hurt(Hurt { damage, cap }))
        }
        "trigger_teleport" => {
            let landmark = position_of("landmark")?;
            position_of("target")?.map(|target| Effect::Teleport(Teleport { target, landmark }))
        }
        "trigger_push" => {
            let speed =
                if trigger.number("speed") == 0.0 { USUAL_PUSH } else { trigger.number("speed") };
            let speed = speed.clamp(-FASTEST_PUSH, FASTEST_PUSH);
            Some(Effect::Push(trigger.direction("pushdir")? * speed))
        }
        _ => None,
    })
}
