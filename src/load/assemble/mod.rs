//! From the contents of a .bsp to the world at the start of a round.

mod breakables;
mod brushes;
mod classes;
mod doors;
mod entity;
mod filters;
mod logic;
mod props;
mod solids;
mod triggers;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};

use super::game::{Assets, Surface};
use super::{Features, Landmark, MissingModel, Team, features};
use crate::formats::bsp::{BrushModel, Bsp};
use crate::geometry::{Bounds, Vec3};
use crate::world::{Traits, World};
use classes::Presence;
use doors::Doors;
use entity::{Entities, Entity, Shape};
use logic::State;
use solids::Solids;

pub(super) struct Assembly {
    pub world: World,
    pub features: Features,
    pub missing_models: Vec<MissingModel>,
    pub warnings: Vec<String>,
}

pub(super) fn assemble(bsp: &Bsp, assets: &mut Assets) -> Result<Assembly> {
    let entities = &Entities::new(&bsp.entities);
    let states = &logic::at_round_start(entities);
    let mut assembler = Assembler {
        bsp,
        entities,
        states,
        surfaces: bsp.materials.iter().map(|material| assets.surface(material)).collect(),
        assets,
        solids: Solids::default(),
        features: Features::default(),
        missing: BTreeMap::new(),
        unknown_classes: BTreeSet::new(),
        jointed: BTreeSet::new(),
    };
    assembler.terrain()?;
    for prop in &bsp.static_props {
        assembler.static_prop(prop)?;
    }
    let doors = Doors::new(entities, states);
    let presences: Vec<Presence> =
        entities.iter().map(|each| presence(each, states[each.index], &doors)).collect();
    for entity in entities.iter().filter(|entity| !states[entity.index].is_gone) {
        let carriers = || entities.parents(entity).map(|carrier| presences[carrier.index]);
        let presence = carriers().fold(presences[entity.index], Presence::carried_by);
        (assembler.entity(entity, presence))
            .and_then(|()| assembler.hazard(entity, carriers().any(Presence::moves)))
            .with_context(|| format!("entity {} ({})", entity.index, entity.source()))?;
    }
    Ok(assembler.finish())
}

fn presence(entity: &Entity, state: State, doors: &Doors) -> Presence {
    match entity.shape() {
        Shape::Brushes(1..) => classes::of_brushes(entity, state, doors.opens(entity, state)),
        Shape::Model(_) => props::presence(entity, doors.opens(entity, state)),
        Shape::Brushes(0) | Shape::None => Presence::Absent,
    }
}

struct Assembler<'a, 'g> {
    bsp: &'a Bsp,
    entities: &'a Entities<'a>,
    /// By entity.
    states: &'a [State],
    /// By material.
    surfaces: Vec<Surface>,
    assets: &'a mut Assets<'g>,
    solids: Solids,
    features: Features,
    /// Where each model that was not found stands.
    missing: BTreeMap<String, Vec<Vec3>>,
    unknown_classes: BTreeSet<String>,
    /// The models that are left out for being jointed.
    jointed: BTreeSet<String>,
}

impl Assembler<'_, '_> {
    fn entity(&mut self, entity: &Entity, presence: Presence) -> Result<()> {
        self.note_feature(entity)?;
        match (presence, entity.shape()) {
            (Presence::Absent, _) | (_, Shape::None) => {}
            (Presence::Unknown, _) => drop(self.unknown_classes.insert(entity.class.clone())),
            (_, Shape::Brushes(number)) => self.brush_entity(entity, number, presence)?,
            (_, Shape::Model(name)) => self.model_entity(entity, &name, presence)?,
        }
        Ok(())
    }

    /// Notes a spawn, an objective, a nav blocker or a useable ladder.
    fn note_feature(&mut self, entity: &Entity) -> Result<()> {
        let landmark = || anyhow::Ok(Landmark::new(entity.class.clone(), entity.vector("origin")?));
        if features::is_juggernaut_start(&entity.class) {
            self.features.juggernaut_starts.push(landmark()?);
        }
        match (entity.class.as_str(), entity.shape()) {
            ("func_nav_blocker", Shape::Brushes(number))
                if self.states[entity.index].is_enabled =>
            {
                let bounds = entity.placement()?.bounds(brush_model(self.bsp, number)?.bounds);
                self.features.nav_blockers.push(bounds);
            }
            ("func_useableladder", _) => {
                let ends = [entity.vector("point0")?, entity.vector("point1")?];
                self.features.useable_ladders.push(ends);
            }
            (class, _) if features::is_spawn(class) => {
                let mut spawn = landmark()?;
                let stated = u8::try_from(entity.integer("teamnum")).ok().map(Team);
                spawn.team = spawn.team.or(stated.filter(|&team| team >= Team::ATTACKERS));
                self.features.spawns.push(spawn);
            }
            (class, _) if features::is_objective(class) => {
                self.features.objectives.push(landmark()?)
            }
            _ => {}
        }
        Ok(())
    }

    /// Notes an entity that moves, and gives its traits if it belongs in the world.
    fn admit(&mut self, presence: Presence, bounds: Bounds) -> Option<Traits> {
        if presence.moves() {
            self.features.moving.push(bounds);
        }
        match presence {
            Presence::Fixed(traits) | Presence::Moving(traits) => Some(traits),
            Presence::Liquid => Some(Traits::ENTITY),
            Presence::Absent | Presence::Open | Presence::Unknown => None,
        }
    }

    fn finish(mut self) -> Assembly {
        let world = self.solids.world.build();
        self.features.unsure_ladders.retain(|&brush| !brushes::has_ladder(&world, brush));
        let warning = |what: &str, names: BTreeSet<String>| {
            (!names.is_empty()).then(|| format!("{what}: {}", Vec::from_iter(names).join(", ")))
        };
        let warnings = [
            warning("entities of unknown classes are taken as not solid", self.unknown_classes),
            warning("jointed models are taken as not solid", self.jointed),
        ];
        let missing =
            self.missing.into_iter().map(|(name, origins)| MissingModel { name, origins });
        Assembly {
            world,
            features: self.features,
            missing_models: missing.collect(),
            warnings: warnings.into_iter().flatten().collect(),
        }
    }
}

fn brush_model(bsp: &Bsp, number: usize) -> Result<&BrushModel> {
    bsp.models.get(number).with_context(|| format!("there is no model {number}"))
}
