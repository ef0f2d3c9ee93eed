//! A map as the game leaves it after loading: stairs marked afresh, and ladders faced by their brushes.

use std::sync::OnceLock;

use super::probes::SIGHT;
use super::{Rungs, stairs};
use crate::geometry::Vec3;
use crate::load::Map;
use crate::mesh::{AreaFlags, AreaIndex, Ladder, LadderIndex, Mesh};
use crate::world::{Contents, Hull, Tracer};

// The ray that finds a ladder's face, in units.
const FACE_RAY_START: f32 = 5.0;
const FACE_RAY_LENGTH: f32 = 32.0;

pub struct Terrain<'a> {
    pub map: &'a Map,
    pub mesh: &'a Mesh,
    /// Found on first use, since the test for stairs is slow and few areas are asked about.
    flags: Vec<OnceLock<AreaFlags>>,
    ladders: Vec<Rungs>,
}

impl<'a> Terrain<'a> {
    pub fn new(map: &'a Map) -> Self {
        let tracer = Tracer::new(&map.level.world);
        Self {
            map,
            mesh: &map.mesh,
            flags: vec![OnceLock::new(); map.mesh.areas().len()],
            ladders: map.mesh.ladders().iter().map(|ladder| rungs(ladder, &tracer)).collect(),
        }
    }

    /// An area's flags in play. One that is found to be stairs loses all its others.
    pub fn flags(&self, area: AreaIndex) -> AreaFlags {
        *self.flags[area.get()].get_or_init(|| {
            let area = &self.mesh[area];
            let is_stairs = stairs::is_stairs(area, &Tracer::new(&self.map.level.world));
            if is_stairs { AreaFlags::STAIRS } else { area.flags - AreaFlags::STAIRS }
        })
    }

    pub fn rungs(&self, ladder: LadderIndex) -> Rungs {
        self.ladders[ladder.get()]
    }
}

fn rungs(ladder: &Ladder, tracer: &Tracer) -> Rungs {
    let stored = ladder.facing.vector();
    let from = (ladder.top + ladder.bottom) * 0.5 + stored * FACE_RAY_START;
    let ray = tracer.sweep(Hull::RAY, from, from - stored * FACE_RAY_LENGTH, SIGHT);
    let is_climbable = |solid| tracer.world().solid(solid).contents.contains(Contents::LADDER);
    let has_face = ray.normal != Vec3::ZERO && ray.solid.is_some_and(is_climbable);
    let normal = if has_face { ray.normal } else { stored };
    Rungs {
        top: ladder.top,
        bottom: ladder.bottom,
        length: ladder.length,
        width: ladder.width,
        normal,
    }
}
