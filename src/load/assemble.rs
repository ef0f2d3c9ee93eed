//! From the contents of a .bsp to a world.

use anyhow::{Context, Result};

use super::classes::{self, Presence};
use super::entity::{Entity, Shape};
use super::{Features, Landmark};
use crate::formats::bsp::{Brush, Bsp};
use crate::world::{Body, Contents, Convex, Plane, Source, Traits, World, WorldBuilder};

pub(super) struct Assembly {
    pub world: World,
    pub features: Features,
    pub warnings: Vec<String>,
}

fn planes(brush: &Brush) -> Vec<Plane> {
    brush.sides.iter().map(|side| Plane { normal: side.normal, distance: side.distance }).collect()
}

pub(super) fn assemble(bsp: &Bsp) -> Result<Assembly> {
    let mut world = WorldBuilder::default();
    let mut features = Features::default();
    for &number in &bsp.models[0].brushes {
        let brush = &bsp.brushes[number];
        let source = Source::Brush { number: number as u32, material: brush.material.to_string() };
        let body = world.add_body(Body::new(source, Traits::empty()));
        world.add_convex(body, Contents::from_bits_retain(brush.contents), &planes(brush));
    }
    for (number, displacement) in (0..).zip(&bsp.displacements) {
        let mut traits = Traits::empty();
        traits.set(Traits::NO_HULL, !displacement.stops_hulls);
        traits.set(Traits::NO_RAY, !displacement.stops_rays);
        let body = world.add_body(Body::new(Source::Displacement { number }, traits));
        let contents = Contents::from_bits_retain(displacement.contents);
        displacement.triangles().for_each(|corners| world.add_triangle(body, contents, corners));
    }
    for entity in bsp.entities.blocks().map(|(_, keys)| Entity::new(keys)) {
        let placement = entity.placement(1.0)?;
        let landmark = || Landmark { class: entity.class.clone(), position: placement.origin };
        if classes::SPAWNS.contains(&entity.class.as_str()) {
            features.spawns.push(landmark());
        } else if classes::OBJECTIVES.contains(&entity.class.as_str()) {
            features.objectives.push(landmark());
        }
        let Shape::Brushes(number @ 1..) = entity.shape() else { continue };
        let model = bsp.models.get(number).context("an entity names a missing model")?;
        let bounds = placement.bounds(model.bounds);
        let presence = classes::of_brushes(&entity, || entity.has_flag(1024));
        if matches!(presence, Presence::Moving(_) | Presence::Open) {
            features.moving.push(bounds);
        }
        let (Presence::Fixed(traits) | Presence::Moving(traits)) = presence else { continue };
        let (centre, health) = (bounds.centre(), entity.number("health"));
        let body = world.add_body(Body { centre, health, ..Body::new(entity.source(), traits) });
        for brush in model.brushes.iter().map(|&number| &bsp.brushes[number]) {
            let planes = Convex::from_planes(&planes(brush)).planes(&placement);
            if !planes.is_empty() {
                world.add_convex(body, Contents::from_bits_retain(brush.contents), &planes);
            }
        }
    }
    Ok(Assembly { world: world.build(), features, warnings: Vec::new() })
}
