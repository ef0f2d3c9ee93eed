//! A scene's boxes, as the solids that a compiled map would have in their place.

use anyhow::{Context, Result, ensure};

use super::form::{Block, Kind};
use crate::geometry::{Bounds, Vec3, unit};
use crate::load::{Effect, Features, Hazard, Hurt, Teleport};
use crate::mesh::Direction;
use crate::world::{Body, Contents, Plane, Source, Traits, Volume, WorldBuilder};

/// The health of a breakable that gives none.
const USUAL_HEALTH: f32 = 1.0;
/// The damage a second of a `hurt` that gives none: enough to kill any class at a touch.
const LETHAL: f32 = 10_000.0;

pub(super) fn add(
    number: u32,
    block: &Block,
    world: &mut WorldBuilder,
    features: &mut Features,
) -> Result<()> {
    let bounds = block.bounds();
    let kind =
        block.kind.unwrap_or(if block.ladder.is_some() { Kind::Ladder } else { Kind::Solid });
    ensure!(bounds.size().min_element() > 0.0, "it has no volume");
    ensure!(block.health.is_none() || kind == Kind::Breakable, "only a breakable has health");
    let health = block.health.map_or(USUAL_HEALTH, |health| health.0);
    ensure!(health > 0.0, "its health must be above 0");
    match kind {
        Kind::Door | Kind::OpenDoor => features.moving.push(bounds),
        Kind::NavBlocker => features.nav_blockers.push(bounds),
        _ => {}
    }
    let (source, traits) = identity(kind, number, block.name.clone());
    let slope = block.rises.map(|side| slope(bounds, side.0));
    let planes: Vec<Plane> = Plane::of_box(bounds).into_iter().chain(slope).collect();
    let body = Body { centre: bounds.centre(), health, ..Body::new(source.clone(), traits) };
    let fill = |world: &mut WorldBuilder, contents| {
        let body = world.add_body(body);
        world.add_convex(body, contents, &planes);
    };
    if let Some(effect) = effect(kind, block)? {
        let mut pieces = WorldBuilder::default();
        fill(&mut pieces, Contents::SOLID);
        features.hazards.extend(Volume::new(pieces).map(|volume| Hazard {
            source,
            volume,
            effect,
        }));
    } else if let Some(contents) = contents(kind) {
        fill(world, contents);
    }
    Ok(())
}

fn effect(kind: Kind, block: &Block) -> Result<Option<Effect>> {
    ensure!(block.damage.is_none() || kind == Kind::Hurt, "only a hurt has damage");
    ensure!(block.to.is_none() || kind == Kind::Teleport, "only a teleport has \"to\"");
    ensure!(block.velocity.is_none() || kind == Kind::Push, "only a push has a velocity");
    Ok(Some(match kind {
        Kind::Hurt => {
            let damage = block.damage.map_or(LETHAL, |damage| damage.0);
            ensure!(damage > 0.0, "its damage must be above 0");
            Effect::Hurt(Hurt { damage, cap: None })
        }
        Kind::Teleport => {
            let target = block.to.as_ref().context("a teleport needs to = [x, y, z]")?.0;
            Effect::Teleport(Teleport { target, landmark: None })
        }
        Kind::Push => {
            Effect::Push(block.velocity.as_ref().context("a push needs velocity = [x, y, z]")?.0)
        }
        _ => return Ok(None),
    }))
}

fn contents(kind: Kind) -> Option<Contents> {
    Some(match kind {
        Kind::Solid | Kind::Breakable | Kind::Door | Kind::Prop => Contents::SOLID,
        Kind::PlayerClip => Contents::PLAYER_CLIP,
        Kind::NpcClip => Contents::MONSTER_CLIP,
        Kind::Grate => Contents::GRATE,
        Kind::Water => Contents::WATER,
        Kind::Slime => Contents::SLIME,
        Kind::Ladder => Contents::LADDER | Contents::GRATE,
        Kind::OpenDoor | Kind::NavBlocker | Kind::Hurt | Kind::Teleport | Kind::Push => {
            return None;
        }
    })
}

fn identity(kind: Kind, number: u32, name: String) -> (Source, Traits) {
    let entity = |class: &str, name, traits| {
        (
            Source::Entity { class: class.into(), name, model: String::new() },
            Traits::ENTITY | traits,
        )
    };
    match kind {
        Kind::Breakable => entity("func_breakable", name, Traits::BREAKABLE),
        Kind::Door => entity("func_door", name, Traits::DOOR),
        Kind::Hurt => entity("trigger_hurt", name, Traits::empty()),
        Kind::Teleport => entity("trigger_teleport", name, Traits::empty()),
        Kind::Push => entity("trigger_push", name, Traits::empty()),
        Kind::Prop => {
            let model = if name.is_empty() { format!("prop {number}") } else { name };
            (Source::StaticProp { model }, Traits::empty())
        }
        _ => (Source::Brush { number, material: name }, Traits::empty()),
    }
}

/// The plane from the bottom edge on one side of a box to the top edge on the side `high`.
fn slope(bounds: Bounds, high: Direction) -> Plane {
    let size = bounds.size();
    Plane::through(bounds.centre(), unit(Vec3::Z * size[high.axis()] - high.vector() * size.z))
}
