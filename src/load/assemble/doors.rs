//! Which doors let a bot by. Bots never press use, so only touch and triggers open one.

use std::collections::HashSet;

use anyhow::Result;

use super::entity::{Entities, Entity};
use crate::geometry::{Bounds, Vec3};
use crate::world::Placement;

const PROP_DOOR: &str = "prop_door_rotating";
// Bits of a door's `spawnflags`.
const STARTS_OPEN: i64 = 0x1;
const STAYS_UNTIL_TOLD: i64 = 0x20;
const OPENS_BY_TOUCH: i64 = 0x400;
const LOCKED: i64 = 0x800;
/// The bits of a trigger's `spawnflags` that let a player on foot fire it.
const FIRED_BY_PLAYERS: i64 = 0x1 | 0x40;
/// The `spawnpos` of a prop door that stands at its `ajarangles`.
const AJAR: i64 = 3;
/// A sliding door travels this much less than its own size, in units.
const TRAVEL_SHORTFALL: f32 = 2.0;

/// What players can bring about just by walking.
#[derive(Default)]
pub(super) struct Doors {
    /// The indices of the entities that are told to open, and to unlock.
    opened: HashSet<usize>,
    unlocked: HashSet<usize>,
}

impl Doors {
    /// Follows the outputs of every live trigger, through relays and filters.
    pub fn new(entities: &Entities) -> Self {
        let mut doors = Self::default();
        let mut pending: Vec<&Entity> = entities.iter().filter(|e| is_live_trigger(e)).collect();
        let (mut sent, mut relays) = (HashSet::new(), HashSet::new());
        while let Some(sender) = pending.pop() {
            for output in sender.outputs().filter(|output| !output.event.starts_with("onendtouch"))
            {
                let (target, input) = (output.target.to_lowercase(), output.input.to_lowercase());
                let reached = match input.as_str() {
                    "open" | "openawayfrom" | "toggle" => &mut doors.opened,
                    "unlock" => &mut doors.unlocked,
                    "trigger" | "testactivator" => &mut relays,
                    _ => continue,
                };
                if !sent.insert((target.clone(), input.clone())) {
                    continue;
                }
                for receiver in entities.named(&target) {
                    let passes_on = matches!(input.as_str(), "trigger" | "testactivator");
                    if reached.insert(receiver.index)
                        && passes_on
                        && !receiver.is_set("startdisabled")
                    {
                        pending.push(receiver);
                    }
                }
            }
        }
        doors
    }

    /// Whether a door is out of a bot's way by the time it gets there.
    pub fn opens(&self, door: &Entity) -> bool {
        let is_locked = door.has_flag(LOCKED) && !self.unlocked.contains(&door.index);
        let is_worked = door.has_flag(OPENS_BY_TOUCH) || self.opened.contains(&door.index);
        // Which way a hinged door swings is not worked out, so one that starts open is left out.
        is_worked && !is_locked || starts_open(door) && door.class != "func_door"
    }
}

fn is_live_trigger(entity: &Entity) -> bool {
    let is_for_players = entity.has_flag(FIRED_BY_PLAYERS) || entity.text("spawnflags").is_empty();
    entity.class.starts_with("trigger_") && is_for_players && !entity.is_set("startdisabled")
}

pub(super) fn starts_open(door: &Entity) -> bool {
    door.has_flag(STARTS_OPEN) || matches!(door.integer("spawnpos"), 1 | 2)
}

pub(super) fn is_door(entity: &Entity) -> bool {
    matches!(entity.class.as_str(), "func_door" | "func_door_rotating" | PROP_DOOR)
}

pub(super) fn starts_locked(entity: &Entity) -> bool {
    is_door(entity) && entity.has_flag(LOCKED)
}

/// Whether it counts as shut while it stands open, so that the input `Open` shuts it.
pub(super) fn has_reversed_ends(door: &Entity) -> bool {
    door.class != PROP_DOOR && door.has_flag(STARTS_OPEN)
}

/// After how many seconds a door that was opened shuts by itself, if it does.
pub(super) fn return_delay(door: &Entity) -> Option<f32> {
    let key = if door.class == PROP_DOOR { "returndelay" } else { "wait" };
    let stays = door.class != PROP_DOOR && door.has_flag(STAYS_UNTIL_TOLD);
    door.text(key).parse().ok().filter(|&delay| delay >= 0.0 && !stays)
}

/// How far from where it was built an entity spawns: nowhere, unless it is a sliding door left open.
pub(super) fn slide_at_spawn(entity: &Entity, bounds: Bounds) -> Result<Vec3> {
    if entity.class != "func_door" || !starts_open(entity) {
        return Ok(Vec3::ZERO);
    }
    let way = Placement::new(Vec3::ZERO, entity.vector("movedir")?, 1.0).direction(Vec3::X);
    let travel = way.abs().dot(bounds.size() - TRAVEL_SHORTFALL) - entity.number("lip");
    crate::formats::in_range(way * travel)
}

/// The key that holds the angles at which a prop spawns.
pub(super) fn angles_key(entity: &Entity) -> &'static str {
    if entity.integer("spawnpos") == AJAR { "ajarangles" } else { "angles" }
}
