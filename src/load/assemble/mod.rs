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

use super::game::{Shelf, Surface};
use super::{Features, Hazard, Landmark, MissingModel, Team, features};
use crate::formats::bsp::{BrushModel, Bsp};
use crate::geometry::{Bounds, Vec3};
use crate::world::{Body, Contents, Placement, Source, Traits, World};
use classes::Presence;
use doors::Doors;
use entity::{Entities, Entity, Shape};
use filters::Passes;
use logic::State;
use solids::Solids;

pub(super) struct Assembly {
    pub world: World,
    pub features: Features,
    pub missing_models: Vec<MissingModel>,
    pub warnings: Vec<String>,
}

pub(super) fn assemble(bsp: &Bsp, shelf: &mut Shelf) -> Result<Assembly> {
    let entities = &Entities::new(&bsp.entities);
    let states = &logic::at_round_start(entities);
    let mut assembler = Assembler {
        bsp,
        entities,
        states,
        surfaces: bsp.materials.iter().map(|material| shelf.surface(material)).collect(),
        shelf,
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
    shelf: &'a mut Shelf<'g>,
    solids: Solids,
    features: Features,
    missing: BTreeMap<String, Vec<Vec3>>,
    unknown_classes: BTreeSet<String>,
    jointed: BTreeSet<String>,
}

impl Assembler<'_, '_> {
    /// The world's own brushes and displacements.
    fn terrain(&mut self) -> Result<()> {
        let as_built = Placement::new(Vec3::ZERO, Vec3::ZERO, 1.0);
        for &number in &self.bsp.models[0].brushes {
            let brush = &self.bsp.brushes[number];
            let source =
                Source::Brush { number: number as u32, material: brush.material.to_string() };
            let body = self.solids.body(Body::new(source, Traits::empty()));
            self.brush(body, Contents::all(), brush, &as_built)?;
        }
        for (number, displacement) in (0..).zip(&self.bsp.displacements) {
            let mut traits = Traits::empty();
            traits.set(Traits::NO_HULL, !displacement.stops_hulls);
            traits.set(Traits::NO_RAY, !displacement.stops_rays);
            let body = self.solids.body(Body::new(Source::Displacement { number }, traits));
            self.solids.surface(body, displacement)?;
        }
        Ok(())
    }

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
                // Numbers under 2 stand for no team and for spectators.
                let stated = u8::try_from(entity.integer("teamnum")).ok().filter(|&team| team >= 2);
                spawn.team = spawn.team.or(stated.map(Team));
                self.features.spawns.push(spawn);
            }
            (class, _) if features::is_objective(class) => {
                self.features.objectives.push(landmark()?)
            }
            _ => {}
        }
        Ok(())
    }

    /// One that is carried about, or that acts on only some bots, is left out and noted as a doubt.
    fn hazard(&mut self, trigger: &Entity, is_carried: bool) -> Result<()> {
        let fires = triggers::fires(self.entities, trigger, self.states[trigger.index]);
        let (Shape::Brushes(number @ 1..), true) = (trigger.shape(), fires > Passes::Never) else {
            return Ok(());
        };
        let Some(effect) = triggers::effect(self.entities, trigger)? else { return Ok(()) };
        let brushes = brush_model(self.bsp, number)?.brushes.iter();
        let brushes = brushes.map(|&number| &self.bsp.brushes[number]);
        let volume = self.solids.volume(trigger.source(), brushes, &trigger.placement()?)?;
        let Some(volume) = volume else { return Ok(()) };
        if fires == Passes::Always && !triggers::acts_once(trigger) && !is_carried {
            self.features.hazards.push(Hazard { source: trigger.source(), volume, effect });
        } else {
            self.features.moving.push(volume.bounds());
        }
        Ok(())
    }

    fn brush_entity(&mut self, entity: &Entity, number: usize, presence: Presence) -> Result<()> {
        let model = brush_model(self.bsp, number)?;
        let mut placement = entity.placement()?;
        let built = placement.bounds(model.bounds);
        placement.origin += doors::slide_at_spawn(entity, self.states[entity.index], built)?;
        let bounds = placement.bounds(model.bounds);
        let Some(traits) = self.admit(presence, bounds.union(built)) else { return Ok(()) };
        let mut body = Body { centre: bounds.centre(), ..Body::new(entity.source(), traits) };
        if let Some(health) = self.brush_health(entity) {
            (body.health, body.traits) = (health, traits | Traits::BREAKABLE);
        }
        let body = self.solids.body(body);
        let kept = if presence == Presence::Liquid { Contents::LIQUID } else { Contents::all() };
        for brush in model.brushes.iter().map(|&number| &self.bsp.brushes[number]) {
            self.brush(body, kept, brush, &placement)?;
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
