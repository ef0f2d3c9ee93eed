//! Reasons to doubt a result: places where the map in the game differs from the map here.

use std::fmt;
use std::str::FromStr;

use bitflags::bitflags;

use crate::bot::{Bot, SOLID, Terrain};
use crate::geometry::{Bounds, Flat, Vec3};
use crate::load::Map;
use crate::mesh::{Area, Link};
use crate::movement::{HULL_HALF_WIDTH, STEP_HEIGHT};
use crate::words;
use crate::world::{Hull, Tracer};

// Distances, in units.
/// A missing model's size is not known. It is taken to reach this far from its origin.
pub const MISSING_MODEL_REACH: f32 = 128.0;
/// A hull this near something that moves has touched it.
const TOUCHING: f32 = 1.0;
/// A `func_useableladder` this near a ladder of the mesh is that ladder.
const SAME_LADDER: f32 = 48.0;

bitflags! {
    /// Prints as `full` when there is no doubt, and otherwise as `missing-model+stale-mesh`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Doubts: u8 {
        const MISSING_MODEL = 1 << 0;
        const MOVING_ENTITY = 1 << 1;
        const STALE_MESH = 1 << 2;
        const UNMODELLED_LADDER = 1 << 3;
    }
}

impl Doubts {
    const FULL: &str = "full";

    pub fn is_full(self) -> bool {
        self.is_empty()
    }

    /// The doubts that come of what happened to a bot. The flight after an upward push is a guess.
    pub(super) fn of_bot(bot: &Bot) -> Self {
        if bot.was_lifted() { Self::MOVING_ENTITY } else { Self::empty() }
    }

    fn name(self) -> &'static str {
        let names = ["missing-model", "moving-entity", "stale-mesh", "unmodelled-ladder"];
        names.get(self.bits().trailing_zeros() as usize).unwrap_or(&Self::FULL)
    }
}

impl fmt::Display for Doubts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_full() {
            return f.pad(Self::FULL);
        }
        f.pad(&self.iter().map(Self::name).collect::<Vec<_>>().join("+"))
    }
}

impl FromStr for Doubts {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let choices: Vec<Self> = Self::all().iter().chain([Self::empty()]).collect();
        let doubt = |name| words::choose("confidence", name, choices.iter().copied(), Self::name);
        text.split('+').map(doubt).collect()
    }
}

/// The doubtful places of one map.
pub(super) struct DoubtfulPlaces<'a> {
    map: &'a Map,
    /// Where missing models stand, from west to east.
    missing: Vec<Vec3>,
}

impl<'a> DoubtfulPlaces<'a> {
    pub fn new(map: &'a Map) -> Self {
        let mut missing: Vec<Vec3> =
            map.level.missing_models.iter().flat_map(|m| &m.origins).copied().collect();
        missing.sort_by(|a, b| a.x.total_cmp(&b.x));
        Self { map, missing }
    }

    /// The doubts that hold however a link is tried.
    pub fn of_link(&self, terrain: &Terrain, tracer: &Tracer, link: &Link) -> Doubts {
        let mut doubts = Doubts::empty();
        doubts.set(
            Doubts::MISSING_MODEL,
            self.passes_missing_model(&[link.point; 2], Bounds::at(link.point)),
        );
        let lacks_floor = |area| !has_floor(&terrain.mesh[area], tracer);
        doubts.set(
            Doubts::STALE_MESH,
            self.map.saved_for_another_build && (lacks_floor(link.from) || lacks_floor(link.to)),
        );
        if let Some(ladder) = link.way.ladder() {
            let rungs = terrain.rungs(ladder);
            let is_this = |&[a, b]: &[Vec3; 2]| {
                let middle = a.midpoint(b);
                middle.distance(rungs.at_height(middle.z)) <= SAME_LADDER
            };
            let line = Bounds::between(rungs.bottom, rungs.top).grown(Vec3::splat(HULL_HALF_WIDTH));
            let features = &self.map.level.features;
            doubts.set(
                Doubts::UNMODELLED_LADDER,
                features.useable_ladders.iter().any(is_this)
                    || features.unsure_ladders.iter().any(|brush| brush.overlaps(line)),
            );
        }
        doubts
    }

    /// The doubts along the way that a hull's feet went.
    pub fn of_trail(&self, trail: &[Vec3], hull: Hull) -> Doubts {
        let mut doubts = Doubts::empty();
        let moving = &self.map.level.features.moving;
        if self.missing.is_empty() && moving.is_empty() {
            return doubts;
        }
        let Some(extent) = Bounds::around(trail.iter().copied()) else { return doubts };
        doubts.set(Doubts::MISSING_MODEL, self.passes_missing_model(trail, extent));
        let swept = |a: Vec3, b: Vec3| hull.at(a).union(hull.at(b)).grown(Vec3::splat(TOUCHING));
        let whole = swept(extent.min, extent.max);
        let is_touched = |thing: &Bounds| {
            thing.overlaps(whole)
                && trail.windows(2).any(|leg| thing.overlaps(swept(leg[0], leg[1])))
        };
        doubts.set(Doubts::MOVING_ENTITY, moving.iter().any(is_touched));
        doubts
    }

    fn passes_missing_model(&self, trail: &[Vec3], extent: Bounds) -> bool {
        let region = extent.grown(Vec3::splat(MISSING_MODEL_REACH));
        let first = self.missing.partition_point(|origin| origin.x < region.min.x);
        let near = self.missing[first..].iter().take_while(|origin| origin.x <= region.max.x);
        near.filter(|&&origin| region.contains(origin)).any(|&origin| {
            trail
                .windows(2)
                .any(|leg| distance_to_leg(origin, leg[0], leg[1]) <= MISSING_MODEL_REACH)
        })
    }
}

fn distance_to_leg(point: Vec3, start: Vec3, end: Vec3) -> f32 {
    let leg = end - start;
    let share = (point - start).dot(leg) / leg.length_squared().max(f32::MIN_POSITIVE);
    point.distance(start + leg * share.clamp(0.0, 1.0))
}

/// Whether there is floor within a step of an area, at its middle or halfway to any corner.
pub fn has_floor(area: &Area, tracer: &Tracer) -> bool {
    let toward = std::iter::once(area.centre()).chain(area.corners());
    toward.map(|corner| area.level(area.centre().midpoint(corner))).any(|point| {
        let probe = Hull::column(1.0, 0.0, 1.0);
        tracer.sweep(probe, point.raised(STEP_HEIGHT), point.raised(-STEP_HEIGHT), SOLID).landed()
    })
}
