//! Which doors let a bot by. Bots never press use, so only touch and triggers open one.

use std::collections::HashSet;

use anyhow::Result;

use super::entity::{Entities, Entity};
use super::filters::Passes;
use super::logic::{DoorPosition, State};
use super::triggers;
use crate::geometry::{Bounds, Vec3};

const SLIDING_DOOR: &str = "func_door";
pub(super) const PROP_DOOR: &str = "prop_door_rotating";
// Bits of a door's `spawnflags`.
const STARTS_OPEN: i64 = 0x1;
const STAYS_UNTIL_TOLD: i64 = 0x20;
const OPENS_BY_TOUCH: i64 = 0x400;
const LOCKED: i64 = 0x800;
// Values of `spawnpos`.
const OPEN_FORWARD: i64 = 1;
const OPEN_BACKWARD: i64 = 2;
/// A prop door that stands at its `ajarangles`.
const AJAR: i64 = 3;

/// What players can bring about just by walking.
#[derive(Default)]
pub(super) struct Doors {
    /// The indices of the entities that are told to open, and to unlock.
    opened: HashSet<usize>,
    unlocked: HashSet<usize>,
}

impl Doors {
    /// Follows the outputs of every live trigger, through relays and filters.
    pub fn new(entities: &Entities, states: &[State]) -> Self {
        let mut doors = Self::default();
        let fires =
            |each: &&Entity| triggers::fires(entities, each, states[each.index]) > Passes::Never;
        let mut pending: Vec<&Entity> = entities.iter().filter(fires).collect();
        let (mut sent, mut relays) = (HashSet::new(), HashSet::new());
        while let Some(sender) = pending.pop() {
            for output in sender.outputs().filter(|output| !output.event.starts_with("onendtouch"))
            {
                let (target, input) = (output.target.to_lowercase(), output.input.to_lowercase());
                let (reached, passes_on) = match input.as_str() {
                    "open" | "openawayfrom" | "toggle" => (&mut doors.opened, false),
                    "unlock" => (&mut doors.unlocked, false),
                    "trigger" | "testactivator" => (&mut relays, true),
                    _ => continue,
                };
                if !sent.insert((target, input)) {
                    continue;
                }
                for receiver in entities.named(output.target) {
                    let State { is_enabled, is_gone, .. } = states[receiver.index];
                    if reached.insert(receiver.index) && passes_on && is_enabled && !is_gone {
                        pending.push(receiver);
                    }
                }
            }
        }
        doors
    }

    /// Whether a door is out of a bot's way by the time it gets there.
    pub fn opens(&self, door: &Entity, state: State) -> bool {
        let is_locked = state.is_locked && !self.unlocked.contains(&door.index);
        let opens_by_touch = door.class != PROP_DOOR && door.has_flag(OPENS_BY_TOUCH);
        let is_out_of_the_way = match state.door {
            DoorPosition::Shut => false,
            // Which way a hinged door swings is not worked out, so it is left out.
            DoorPosition::SpawnedOpen => door.class != SLIDING_DOOR,
            DoorPosition::Opened => true,
        };
        is_out_of_the_way || (opens_by_touch || self.opened.contains(&door.index)) && !is_locked
    }
}

pub(super) fn starts_open(door: &Entity) -> bool {
    door.has_flag(STARTS_OPEN) || matches!(door.integer("spawnpos"), OPEN_FORWARD | OPEN_BACKWARD)
}

pub(super) fn is_door(entity: &Entity) -> bool {
    matches!(entity.class.as_str(), SLIDING_DOOR | "func_door_rotating" | PROP_DOOR)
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
pub(super) fn slide_at_spawn(entity: &Entity, state: State, bounds: Bounds) -> Result<Vec3> {
    if entity.class != SLIDING_DOOR || state.door != DoorPosition::SpawnedOpen {
        return Ok(Vec3::ZERO);
    }
    let way = entity.direction("movedir")?;
    crate::formats::in_range(way * (way.abs().dot(bounds.size()) - entity.number("lip")))
}

/// The key that holds the angles at which a prop spawns.
pub(super) fn angles_key(entity: &Entity) -> &'static str {
    if entity.integer("spawnpos") == AJAR { "ajarangles" } else { "angles" }
}
