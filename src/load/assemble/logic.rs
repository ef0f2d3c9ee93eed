//! What map logic has done by the time bots set off. It plays the outputs of each `logic_auto`
//! through relays, in order of time, until the round's freeze ends.

use std::collections::BTreeMap;

use super::doors;
use super::entity::{Entities, Entity};

/// Bots are frozen for this long when a round starts, in milliseconds.
const FREEZE_MS: u32 = 15_000;
/// Relays can fire each other for ever, so no more inputs than this are sent or received.
const MOST_STEPS: usize = 200_000;
/// The bit of a relay's `spawnflags` that removes it once it has fired.
const RELAY_FIRES_ONCE: i64 = 0x1;
/// The bit of a `func_wall_toggle`'s `spawnflags` that starts it off.
const TOGGLE_STARTS_OFF: i64 = 0x1;

/// An entity when the freeze ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct State {
    /// It was killed or broken, or what it is fastened to was.
    pub is_gone: bool,
    pub is_enabled: bool,
    pub is_locked: bool,
    pub door: DoorPosition,
    /// Whether a prop was told to collide, or not to.
    pub collides: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum DoorPosition {
    /// Where it was built.
    Shut,
    SpawnedOpen,
    Opened,
}

impl State {
    fn at_spawn(entity: &Entity) -> Self {
        let starts_off = entity.class == "func_wall_toggle" && entity.has_flag(TOGGLE_STARTS_OFF);
        let is_open = doors::is_door(entity) && doors::starts_open(entity);
        Self {
            is_gone: false,
            is_enabled: !entity.is_set("startdisabled") && !starts_off,
            is_locked: doors::starts_locked(entity),
            door: if is_open { DoorPosition::SpawnedOpen } else { DoorPosition::Shut },
            collides: None,
        }
    }
}

/// The state of each entity, by its index.
pub(super) fn at_round_start(entities: &Entities) -> Vec<State> {
    let states = entities.iter().map(State::at_spawn).collect();
    let mut logic =
        Logic { entities, states, queue: BTreeMap::new(), sent: BTreeMap::new(), now: 0, steps: 0 };
    for entity in entities.iter() {
        match entity.class.as_str() {
            // One that waits on a global state does not fire unless that was set on an earlier map.
            "logic_auto" if entity.text("globalstate").is_empty() => {
                // The game fires one of these two: the first for a map's first round only.
                let has_round = entity.outputs().any(|output| output.event == "onmultinewround");
                let either = if has_round { "onmultinewround" } else { "onmultinewmap" };
                for event in ["onnewgame", "onmapspawn", either] {
                    logic.fire(entity, event);
                }
            }
            "logic_relay" => logic.fire(entity, "onspawn"),
            _ => {}
        }
    }
    while let Some(((time, _), message)) = logic.queue.pop_first() {
        logic.now = time;
        logic.deliver(&message);
    }
    let with_its_parents = |entity: &Entity| {
        let mut state = logic.states[entity.index];
        state.is_gone |= entities.parents(entity).any(|parent| logic.states[parent.index].is_gone);
        state
    };
    entities.iter().map(with_its_parents).collect()
}

struct Message<'e> {
    sender: &'e Entity<'e>,
    target: &'e str,
    /// In lower case.
    input: String,
}

struct Logic<'e> {
    entities: &'e Entities<'e>,
    states: Vec<State>,
    /// By the time at which each is due, then in the order of sending.
    queue: BTreeMap<(u32, usize), Message<'e>>,
    /// How often each output has fired, by its entity's index and its own.
    sent: BTreeMap<(usize, usize), u32>,
    /// In milliseconds.
    now: u32,
    steps: usize,
}

impl<'e> Logic<'e> {
    /// Counts one step, and says whether there is room for it.
    fn step(&mut self) -> bool {
        self.steps += 1;
        self.steps <= MOST_STEPS
    }

    fn fire(&mut self, sender: &'e Entity, event: &str) {
        for (number, output) in sender.outputs().enumerate() {
            if !self.step() {
                return;
            } else if output.event != event {
                continue;
            }
            let sent = self.sent.entry((sender.index, number)).or_default();
            *sent += 1;
            if output.most_times.is_none_or(|most| *sent <= most) {
                self.send(sender, output.target, output.input, output.delay);
            }
        }
    }

    /// `delay` is in seconds.
    fn send(&mut self, sender: &'e Entity, target: &'e str, input: &str, delay: f32) {
        let due = self.now.saturating_add((delay * 1000.0) as u32);
        if due <= FREEZE_MS && self.step() {
            let message = Message { sender, target, input: input.to_lowercase() };
            self.queue.insert((due, self.steps), message);
        }
    }

    fn deliver(&mut self, message: &Message<'e>) {
        for receiver in self.entities.targets(message.sender, message.target) {
            if !self.step() {
                return;
            } else if !self.states[receiver.index].is_gone {
                self.receive(receiver, &message.input);
            }
        }
    }

    fn receive(&mut self, entity: &'e Entity, input: &str) {
        let state = &mut self.states[entity.index];
        match (input, entity.class.as_str()) {
            ("kill" | "killhierarchy", _) => state.is_gone = true,
            ("break" | "shatter", class) if can_be_broken(class) => {
                state.is_gone = true;
                self.fire(entity, "onbreak");
            }
            ("lock" | "unlock", _) => state.is_locked = input == "lock",
            ("enablecollision" | "disablecollision", _) => {
                state.collides = Some(input == "enablecollision");
            }
            ("fireuser1" | "fireuser2" | "fireuser3" | "fireuser4", _) => {
                self.fire(entity, &input.replace("fire", "on"));
            }
            ("trigger", "logic_relay") if state.is_enabled => {
                state.is_gone = entity.has_flag(RELAY_FIRES_ONCE);
                self.fire(entity, "ontrigger");
            }
            ("cancelpending", "logic_relay") => {
                self.steps += self.queue.len();
                self.queue.retain(|_, message| message.sender.index != entity.index);
            }
            _ if doors::is_door(entity) => self.move_door(entity, input),
            ("enable" | "blocknav", _) => state.is_enabled = true,
            ("disable" | "unblocknav", _) => state.is_enabled = false,
            ("toggle", _) => state.is_enabled = !state.is_enabled,
            _ => {}
        }
    }

    /// A door is taken to get there at once.
    fn move_door(&mut self, door: &'e Entity, input: &str) {
        let state = &mut self.states[door.index];
        let is_reversed = doors::has_reversed_ends(door);
        let counts_as_open = (state.door != DoorPosition::Shut) != is_reversed;
        let opens = match input {
            "open" | "openawayfrom" if !state.is_locked => true,
            "toggle" if !state.is_locked => !counts_as_open,
            "close" => false,
            _ => return,
        };
        if opens == counts_as_open {
            return;
        }
        state.door = if opens != is_reversed { DoorPosition::Opened } else { DoorPosition::Shut };
        let events = if opens { ["onopen", "onfullyopen"] } else { ["onclose", "onfullyclosed"] };
        events.into_iter().for_each(|event| self.fire(door, event));
        if let Some(delay) = doors::return_delay(door).filter(|_| opens) {
            self.send(door, "!self", "close", delay);
        }
    }
}

fn can_be_broken(class: &str) -> bool {
    let starts = ["func_breakable", "func_physbox", "prop_physics", "prop_dynamic"];
    starts.iter().any(|start| class.starts_with(start))
}
