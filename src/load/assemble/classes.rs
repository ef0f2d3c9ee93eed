//! What each class of entity is to a player at the start of a round.

use super::entity::Entity;
use super::logic::State;
use crate::world::Traits;

/// Brush classes that only mark out a space, by the start of their names.
const VOLUMES: [&str; 29] = [
    "trigger_",
    "func_illusionary",
    "func_areaportal",
    "func_occluder",
    "func_clip_vphysics",
    "func_vehicleclip",
    "func_dust",
    "func_precipitation",
    "func_smokevolume",
    "func_nav_",
    "func_viscluster",
    "func_ladder",
    "fog_volume",
    "game_zone_player",
    "color_correction_volume",
    "env_bubbles",
    "env_embers",
    "neo_ghost_boundary",
    "neo_trigger_weapon",
    // Zones of the other games whose meshes can be read.
    "func_buyzone",
    "func_bomb_target",
    "func_hostage_rescue",
    "func_no_defuse",
    "func_respawnroom",
    "func_regenerate",
    "func_capturezone",
    "func_nobuild",
    "func_nogrenades",
    "func_combine_ball_spawner",
];

// Bits of `spawnflags`. Each class gives them its own meanings.
const BUTTON_NOT_SOLID: i64 = 0x1;
const CONVEYOR_NOT_SOLID: i64 = 0x2;
const ROTATOR_NOT_SOLID: i64 = 0x40;
const MOVER_PASSABLE: i64 = 0x8;
const PHYSBOX_DEBRIS: i64 = 0x4000;
const PHYSBOX_PINNED: i64 = 0x8000;

// Values of a func_brush's `Solidity`, whose default lets map logic switch it.
const NEVER_SOLID: i64 = 1;
const ALWAYS_SOLID: i64 = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Presence {
    /// Players pass through it.
    Absent,
    Fixed(Traits),
    /// Solid where it spawns, but it may not stay there.
    Moving(Traits),
    /// A door that lets a bot by.
    Open,
    /// Only its water counts.
    Liquid,
    Unknown,
}

impl Presence {
    pub fn moves(self) -> bool {
        matches!(self, Self::Moving(_) | Self::Open)
    }

    /// What becomes of it when it is fastened to another entity.
    pub fn carried_by(self, carrier: Self) -> Self {
        match (self, carrier) {
            (Self::Fixed(_) | Self::Moving(_), Self::Open) => Self::Open,
            (Self::Fixed(traits), Self::Moving(_)) => Self::Moving(traits),
            _ => self,
        }
    }
}

/// `opens` says whether a bot gets it to open, if it is a door.
pub(super) fn of_brushes(entity: &Entity, state: State, opens: bool) -> Presence {
    let fixed = Presence::Fixed(Traits::ENTITY);
    let moving = Presence::Moving(Traits::ENTITY);
    let unless = |flag, presence| if entity.has_flag(flag) { Presence::Absent } else { presence };
    match entity.class.as_str() {
        "func_wall" | "func_lod" | "func_button" | "func_breakable" | "func_breakable_surf" => {
            fixed
        }
        "func_plat" | "func_platrot" => moving,
        "func_brush" | "func_reflective_glass" | "func_monitor" => match entity.integer("solidity")
        {
            NEVER_SOLID => Presence::Absent,
            ALWAYS_SOLID => fixed,
            _ if !state.is_enabled => Presence::Absent,
            _ => Presence::Fixed(Traits::ENTITY | Traits::TOGGLED),
        },
        "func_wall_toggle" if state.is_enabled => fixed,
        "func_wall_toggle" => Presence::Absent,
        "func_rot_button" => unless(BUTTON_NOT_SOLID, fixed),
        "func_conveyor" => unless(CONVEYOR_NOT_SOLID, fixed),
        "func_rotating" => unless(ROTATOR_NOT_SOLID, moving),
        "func_movelinear" | "func_train" | "func_tracktrain" => unless(MOVER_PASSABLE, moving),
        "func_door" | "func_door_rotating" if opens => unless(MOVER_PASSABLE, Presence::Open),
        "func_door" | "func_door_rotating" => {
            unless(MOVER_PASSABLE, Presence::Moving(Traits::ENTITY | Traits::DOOR))
        }
        "func_physbox" | "func_physbox_multiplayer" => {
            if entity.is_set("notsolid") || entity.has_flag(PHYSBOX_DEBRIS) {
                Presence::Absent
            } else if entity.has_flag(PHYSBOX_PINNED) {
                fixed
            } else {
                Presence::Moving(Traits::ENTITY | Traits::MOVABLE)
            }
        }
        class if class.starts_with("func_water") => Presence::Liquid,
        class if VOLUMES.iter().any(|start| class.starts_with(start)) => Presence::Absent,
        _ => Presence::Unknown,
    }
}
