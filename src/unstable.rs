//! What benchmarks, fuzz targets and tests need. Any release may change or remove it.

use std::path::PathBuf;

use anyhow::Result;

use crate::bot::Terrain;
use crate::load::{self, Loader, Map, MapSource, Need};
use crate::mesh::Kinds;
use crate::pool::Pool;
use crate::walk::{Plan, Walker};
use crate::world::{Query, Tracer, Traits};

pub use crate::geometry::{Bounds, Vec3};
pub use crate::load::scene_edit;
pub use crate::mesh::{AreaFlags, AreaId, Direction, LadderId, edit};

/// The readers and writers of files.
pub mod formats {
    pub use crate::formats::{bsp, keyvalues, mdl, nav, phy, settings, table, text, vpk};
}

/// A map that has been found and not yet read.
pub struct Found(MapSource);

impl Found {
    /// The maps in a folder or, with none, the built-in maps.
    pub fn all(folder: Option<PathBuf>) -> Vec<Self> {
        let in_folder = |folder| load::discover(&[folder], Need::Geometry).maps;
        folder.map_or_else(load::builtin_maps, in_folder).into_iter().map(Self).collect()
    }

    pub fn name(&self) -> &str {
        self.0.name()
    }

    pub fn load(&self) -> Result<Loaded> {
        Loader::new(&[])?.load(&self.0).map(Loaded)
    }
}

pub struct Loaded(Map);

/// The sweeps of a walk, in order.
pub struct Recording(Vec<Query>);

/// A sweep as plain data: a box's centre goes from one point to another.
pub struct PlainSweep {
    pub from: glam::Vec3,
    pub to: glam::Vec3,
    pub half: glam::Vec3,
    /// It can hit a solid that has any of `contents` and none of `ignored`.
    pub contents: u32,
    pub ignored: u16,
}

pub struct PlainSolid {
    pub min: glam::Vec3,
    pub max: glam::Vec3,
    pub contents: u32,
    pub traits: u16,
    pub shape: Shape,
}

pub enum Shape {
    Triangle([glam::Vec3; 3]),
    /// Each plane is a normal and a distance. The first six are the bounds.
    Convex(Vec<(glam::Vec3, f32)>),
}

fn every_link() -> Plan {
    Plan { kinds: Kinds::all(), ..Plan::default() }
}

impl Loaded {
    /// Walks every link on one thread, and returns the ticks that this took.
    pub fn walk(&self) -> u64 {
        Walker::new(&Terrain::new(&self.0), &every_link()).walk(&Pool::new(1), || {}).ticks
    }

    /// Records the walks of about so many links, spread evenly over the mesh.
    pub fn record(&self, links: usize) -> Recording {
        let (terrain, plan) = (Terrain::new(&self.0), every_link());
        let walker = Walker::new(&terrain, &plan);
        let chosen = walker.links.iter().step_by(walker.links.len().div_ceil(links).max(1));
        Recording(Tracer::record(&self.0.level.world, |tracer| {
            chosen.for_each(|link| drop(walker.walk_link(tracer, link)));
        }))
    }

    /// Makes the sweeps again, and hands over the fraction of each: 0 if it starts in a solid.
    pub fn sweep(&self, recording: &Recording, mut take: impl FnMut(f32)) {
        let tracer = Tracer::new(&self.0.level.world);
        for query in &recording.0 {
            let sweep = tracer.sweep(query.hull, query.from, query.to, query.filter);
            take(if sweep.start_solid { 0.0 } else { sweep.fraction });
        }
    }

    pub fn solids(&self) -> Vec<PlainSolid> {
        let world = &self.0.level.world;
        let plain = |id| {
            let (solid, bounds) = (world.solid(id), world.solid(id).bounds());
            let planes =
                || world.planes(id).iter().map(|p| (p.normal.into(), p.distance)).collect();
            PlainSolid {
                min: bounds.min.into(),
                max: bounds.max.into(),
                contents: solid.contents.bits(),
                traits: solid.traits.bits(),
                shape: world.triangle(id).map_or_else(
                    || Shape::Convex(planes()),
                    |corners| Shape::Triangle(corners.map(Into::into)),
                ),
            }
        };
        world.solids().map(plain).collect()
    }
}

impl Recording {
    pub fn sweeps(&self) -> Vec<PlainSweep> {
        let plain = |query: &Query| {
            let half = query.hull.at(Vec3::ZERO).size() / 2.0;
            let unseen = if half == Vec3::ZERO { Traits::NO_RAY } else { Traits::NO_HULL };
            PlainSweep {
                from: query.hull.at(query.from).centre().into(),
                to: query.hull.at(query.to).centre().into(),
                half: half.into(),
                contents: query.filter.contents.bits(),
                ignored: (query.filter.ignored | unseen).bits(),
            }
        };
        self.0.iter().map(plain).collect()
    }
}
