//! Models in the world: static props, and the entities that take their shape from a model.

use std::sync::Arc;

use anyhow::Result;

use super::classes::Presence;
use super::entity::Entity;
use super::logic::State;
use super::{Assembler, doors};
use crate::formats::bsp::{LARGEST_SCALE, StaticProp};
use crate::geometry::Vec3;
use crate::load::game::Model;
use crate::world::{Body, Contents, Hull, Placement, Source, Traits};

// Bits of `spawnflags`.
const DYNAMIC_NO_COLLISION: i64 = 0x100;
const PHYSICS_DEBRIS: i64 = 0x4;
const PHYSICS_PINNED: i64 = 0x8;
const PHYSICS_KEPT_ON_SERVER: i64 = 0x2000;

// Values of `solid`.
const SOLID_BBOX: i64 = 2;
const SOLID_VPHYSICS: i64 = 6;

// Values of `physicsmode`.
const MODE_BY_SIZE: f32 = 0.0;
const MODE_CLIENT_ONLY: f32 = 3.0;
/// A multiplayer prop with smaller bounds than this, in cubic units, exists only on clients.
const SMALLEST_SERVER_PROP: f32 = 15.0 * 15.0 * 15.0;

/// A practice target, which is solid by this box and not by its model.
const DUMMY: &str = "neo_npc_dummy";
const DUMMY_HULL: Hull = Hull::column(13.0, 0.0, 72.0);

const MODEL_ENTITY: Traits = Traits::ENTITY.union(Traits::MODEL_ENTITY);

/// What of a model stops a player.
#[derive(Clone, Copy)]
enum Collision {
    Bounds,
    Pieces,
}

impl Collision {
    /// From the `solid` of a static prop or an entity.
    fn from_key(solid: i64) -> Option<Self> {
        match solid {
            SOLID_BBOX => Some(Self::Bounds),
            SOLID_VPHYSICS => Some(Self::Pieces),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    Dynamic,
    Physics,
    /// A physics prop that the server may leave to its clients.
    Multiplayer,
    Door,
}

impl Family {
    fn of(class: &str) -> Option<Self> {
        match class {
            "prop_dynamic" | "prop_dynamic_override" | "dynamic_prop" => Some(Self::Dynamic),
            "prop_physics" | "prop_physics_respawnable" | "physics_prop" => Some(Self::Physics),
            "prop_physics_multiplayer" | "prop_physics_override" => Some(Self::Multiplayer),
            doors::PROP_DOOR => Some(Self::Door),
            _ => None,
        }
    }

    /// Nothing if the entity's own keys rule out collision, so that its model is not needed.
    fn collision(self, entity: &Entity, state: State) -> Option<Collision> {
        match self {
            Self::Dynamic if !state.collides.unwrap_or(!entity.has_flag(DYNAMIC_NO_COLLISION)) => {
                None
            }
            Self::Dynamic => Collision::from_key(entity.integer("solid")),
            Self::Physics | Self::Multiplayer if entity.has_flag(PHYSICS_DEBRIS) => None,
            Self::Physics | Self::Multiplayer | Self::Door => Some(Collision::Pieces),
        }
    }

    /// Whether the server may leave it to the clients, so that no bot meets it.
    fn may_be_left_to_clients(self, entity: &Entity) -> bool {
        self == Self::Multiplayer && !entity.has_flag(PHYSICS_KEPT_ON_SERVER)
    }
}

/// What an entity with a model is, if that model turns out to be solid.
pub(super) fn presence(entity: &Entity, opens: bool) -> Presence {
    match Family::of(&entity.class) {
        Some(Family::Door) if opens => Presence::Open,
        Some(Family::Door) => Presence::Moving(MODEL_ENTITY | Traits::DOOR),
        Some(Family::Physics | Family::Multiplayer) if !entity.has_flag(PHYSICS_PINNED) => {
            Presence::Moving(MODEL_ENTITY | Traits::MOVABLE)
        }
        Some(_) => Presence::Fixed(MODEL_ENTITY),
        None if entity.class == DUMMY => Presence::Fixed(MODEL_ENTITY),
        None if entity.class.starts_with("prop_") && entity.class != "prop_ragdoll" => {
            Presence::Unknown
        }
        None => Presence::Absent,
    }
}

impl Assembler<'_, '_> {
    pub(super) fn static_prop(&mut self, prop: &StaticProp) -> Result<()> {
        let Some(collision) = Collision::from_key(prop.solid.into()) else { return Ok(()) };
        let Some(model) = self.model(&prop.model, prop.origin) else { return Ok(()) };
        let placement = Placement::new(prop.origin, prop.angles, usable_scale(prop.scale));
        let body = Body::new(Source::StaticProp { model: prop.model.to_string() }, Traits::empty());
        self.place(&prop.model, &model, collision, &placement, body)
    }

    pub(super) fn model_entity(
        &mut self,
        entity: &Entity,
        name: &str,
        presence: Presence,
    ) -> Result<()> {
        let Some(family) = Family::of(&entity.class) else { return self.dummy(entity, presence) };
        let Some(collision) = family.collision(entity, self.states[entity.index]) else {
            return Ok(());
        };
        let (origin, angles) =
            (entity.vector("origin")?, entity.vector(doors::angles_key(entity))?);
        let placement = Placement::new(origin, angles, usable_scale(entity.number("modelscale")));
        // Such a prop is solid only if its model says so, and few do. A missing model is thus no hole.
        let is_meant_for_clients = family.may_be_left_to_clients(entity)
            && entity.number("physicsmode") == MODE_CLIENT_ONLY;
        let model =
            if is_meant_for_clients { self.assets.model(name) } else { self.model(name, origin) };
        let Some(model) = model else { return Ok(()) };
        let is_shapeless =
            matches!(collision, Collision::Pieces) && model.pieces.is_empty() && !model.is_jointed;
        if is_shapeless || self.is_deleted(entity, family, &model) {
            return Ok(());
        }
        let bounds = placement.bounds(model.hull);
        let Some(traits) = self.admit(presence, bounds) else { return Ok(()) };
        let mut body = Body { centre: bounds.centre(), ..Body::new(entity.source(), traits) };
        if family == Family::Door {
            body.hinge = Some((origin, placement.direction(Vec3::NEG_Y)));
        } else if let Some(health) = self.prop_health(entity, &model) {
            (body.health, body.traits) = (health, traits | Traits::BREAKABLE);
        }
        self.place(name, &model, collision, &placement, body)
    }

    fn dummy(&mut self, entity: &Entity, presence: Presence) -> Result<()> {
        let bounds = DUMMY_HULL.at(entity.vector("origin")?);
        let Some(traits) = self.admit(presence, bounds) else { return Ok(()) };
        let body = self.solids.body(Body::new(entity.source(), traits));
        self.solids.block(body, Contents::SOLID, bounds)
    }

    /// Whether the game removes a prop as it spawns.
    fn is_deleted(&mut self, entity: &Entity, family: Family, model: &Model) -> bool {
        if family.may_be_left_to_clients(entity) {
            let mode = self.assets.prop_number(model, "physicsmode");
            let mode = mode.unwrap_or(entity.number("physicsmode"));
            let is_small = model.hull.size().element_product() < SMALLEST_SERVER_PROP;
            return mode == MODE_CLIENT_ONLY || mode == MODE_BY_SIZE && is_small;
        }
        match entity.class.as_str() {
            "prop_physics" | "physics_prop" => model.prop_data().is_none(),
            "prop_dynamic" | "dynamic_prop" if model.prop_data().is_some() => {
                self.assets.prop_number(model, "allowstatic").is_none_or(|allows| allows == 0.0)
            }
            _ => false,
        }
    }

    /// Notes where a model stands if it cannot be had.
    fn model(&mut self, name: &str, origin: Vec3) -> Option<Arc<Model>> {
        let model = self.assets.model(name);
        if model.is_none() {
            self.missing.entry(name.to_owned()).or_default().push(origin);
        }
        model
    }

    fn place(
        &mut self,
        name: &str,
        model: &Model,
        collision: Collision,
        placement: &Placement,
        body: Body,
    ) -> Result<()> {
        let bounds = placement.bounds(model.hull);
        let body = self.solids.body(body);
        match collision {
            Collision::Bounds => self.solids.block(body, model.contents, bounds)?,
            Collision::Pieces if model.is_jointed => {
                self.features.moving.push(bounds);
                self.jointed.insert(name.to_owned());
            }
            Collision::Pieces => {
                for piece in &model.pieces {
                    self.solids.shape(body, model.contents, piece, placement)?;
                }
            }
        }
        Ok(())
    }
}

/// A scale that is absent or not above zero is 1.
fn usable_scale(scale: f32) -> f32 {
    if scale > 0.0 { scale.min(LARGEST_SCALE) } else { 1.0 }
}
