//! `meshes/NAME.json`: what `compare` needs of a mesh as it was walked. `docs/compare.md` describes it.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::audit::lint::Fault;
use crate::compare::{self, LinkRecords, Side};
use crate::formats::nav::{NavArea, NavFile, NavLadder};
use crate::formats::{in_range, version};
use crate::geometry::{Bounds, Vec3};
use crate::load::{self, Landmark};
use crate::mesh::{Area, AreaIndex, Direction, Ladder, LadderIndex, Link, Mesh};
use crate::pool::Pool;
use crate::walk::Walker;

const FORMAT: u32 = 1;

/// Link ids, by rule set and then by class.
pub type Refused = BTreeMap<String, BTreeMap<String, Vec<String>>>;

#[derive(Serialize, Deserialize)]
pub struct MeshRecord {
    format: u32,
    /// Hexadecimal.
    world: String,
    areas: Vec<StoredArea>,
    ladders: Vec<StoredLadder>,
    spawns: Vec<StoredLandmark>,
    objectives: Vec<StoredLandmark>,
    /// Only links that were not walked. `links.csv` has the others.
    refused: Refused,
    faults: Option<Vec<StoredFault>>,
}

#[derive(Deserialize)]
struct Stamp {
    format: u32,
}

#[derive(Serialize, Deserialize)]
struct StoredArea {
    id: u32,
    flags: u32,
    nw: Vec3,
    se: Vec3,
    ne_z: f32,
    sw_z: f32,
    links: [Vec<u32>; 4],
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    up: Vec<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    down: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
struct StoredLadder {
    id: u32,
    width: f32,
    length: f32,
    top: Vec3,
    bottom: Vec3,
    facing: u32,
    /// Forward, left, right, behind and bottom; 0 for none.
    areas: [u32; 5],
}

#[derive(Serialize, Deserialize)]
struct StoredLandmark {
    class: String,
    at: Vec3,
}

#[derive(Serialize, Deserialize)]
struct StoredFault {
    check: String,
    subject: String,
    at: Vec3,
    message: String,
    extent: Vec<[Vec3; 2]>,
}

impl MeshRecord {
    /// Its name within a run.
    pub fn file_name(map: &str) -> String {
        format!("meshes/{map}.json")
    }

    /// `faults` is None if the map was not linted, and `word` puts one into words.
    pub fn of_walk(
        walker: &Walker,
        faults: Option<&[Fault]>,
        word: fn(&Fault) -> String,
        pool: &Pool,
    ) -> Self {
        Self::worded(walker.terrain.map, refused_by_name(walker, pool), faults, word)
    }

    pub fn new(map: &load::Map, refused: Refused, faults: Option<&[Fault]>) -> Self {
        Self::worded(map, refused, faults, crate::report::text::faults::message)
    }

    fn worded(
        map: &load::Map,
        refused: Refused,
        faults: Option<&[Fault]>,
        word: fn(&Fault) -> String,
    ) -> Self {
        let mesh = &map.mesh;
        let landmarks = |all: &[Landmark]| {
            all.iter().map(|l| StoredLandmark { class: l.class.clone(), at: l.position }).collect()
        };
        Self {
            format: FORMAT,
            world: format!("{:016x}", compare::fingerprint(&map.level.world)),
            areas: mesh.areas().iter().map(|area| StoredArea::new(mesh, area)).collect(),
            ladders: mesh.ladders().iter().map(|ladder| StoredLadder::new(mesh, ladder)).collect(),
            spawns: landmarks(&map.level.features.spawns),
            objectives: landmarks(&map.level.features.objectives),
            refused,
            faults: faults
                .map(|faults| faults.iter().map(|f| StoredFault::new(f, word(f))).collect()),
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        // Writing strings and numbers to memory cannot fail.
        let mut bytes = serde_json::to_vec(self).unwrap_or_default();
        bytes.push(b'\n');
        bytes
    }

    pub fn read(path: &Path) -> Result<StoredMap> {
        let text = load::read_text(path)?;
        let open = || {
            let Stamp { format } = serde_json::from_str(&text).context("not a mesh record")?;
            version::check(format, FORMAT)?;
            serde_json::from_str::<Self>(&text)?.open()
        };
        open().with_context(|| path.display().to_string())
    }

    fn open(self) -> Result<StoredMap> {
        let file = NavFile {
            areas: each(self.areas, StoredArea::into_nav)?,
            ladders: each(self.ladders, StoredLadder::into_nav)?,
            ..Default::default()
        };
        let landmark = |StoredLandmark { class, at }| Ok(Landmark::new(class, in_range(at)?));
        Ok(StoredMap {
            mesh: Mesh::new(&file)?,
            world: u64::from_str_radix(&self.world, 16).context("its world is not hexadecimal")?,
            spawns: each(self.spawns, landmark)?,
            objectives: each(self.objectives, landmark)?,
            faults: self.faults.map(|faults| each(faults, StoredFault::into_fault)).transpose()?,
            refused: self.refused,
        })
    }
}

/// A record that has been read and checked.
pub struct StoredMap {
    mesh: Mesh,
    world: u64,
    spawns: Vec<Landmark>,
    objectives: Vec<Landmark>,
    faults: Option<Vec<Fault>>,
    refused: Refused,
}

impl StoredMap {
    /// The map under one of its run's rule sets, whose results `links` are.
    pub fn side(&self, rules: &str, links: LinkRecords) -> Result<Side<'_>> {
        let mut refused = HashSet::new();
        let by_class = self.refused.get(rules);
        for (class, links) in by_class.with_context(|| format!("it has no rule set {rules:?}"))? {
            for link in links {
                refused.insert((link.parse()?, class.parse()?));
            }
        }
        Ok(Side {
            mesh: &self.mesh,
            world: self.world,
            spawns: &self.spawns,
            objectives: &self.objectives,
            faults: self.faults.as_deref(),
            links,
            refused,
        })
    }
}

/// Reach rests on the planner's verdict on every link, so those that were not walked need one too.
fn refused_by_name(walker: &Walker, pool: &Pool) -> Refused {
    let plan = walker.plan;
    let unwalked: Vec<&Link> =
        walker.terrain.mesh.all_links().iter().filter(|l| !plan.selects(l)).collect();
    let of_set = |set| {
        let refused = compare::refused_among(&unwalked, walker, set, pool).into_iter();
        let names = refused.map(|(class, links)| {
            (class.to_string(), links.iter().map(ToString::to_string).collect())
        });
        (plan.roster.set(set).name.clone(), names.collect())
    };
    plan.roster.indices().map(of_set).collect()
}

fn each<T, U>(stored: Vec<T>, convert: impl Fn(T) -> Result<U>) -> Result<Vec<U>> {
    stored.into_iter().map(convert).collect()
}

impl StoredArea {
    fn new(mesh: &Mesh, area: &Area) -> Self {
        let ladders = |all: &[LadderIndex]| all.iter().map(|&ladder| mesh[ladder].id.0).collect();
        let neighbours = |way| area.neighbours(way).iter().map(|&to| mesh[to].id.0).collect();
        Self {
            id: area.id.0,
            flags: area.flags.bits(),
            nw: area.north_west,
            se: area.south_east,
            ne_z: area.north_east_z,
            sw_z: area.south_west_z,
            links: Direction::ALL.map(neighbours),
            up: ladders(&area.ladders_up),
            down: ladders(&area.ladders_down),
        }
    }

    fn into_nav(self) -> Result<NavArea> {
        in_range(Vec3::new(0.0, self.ne_z, self.sw_z))?;
        Ok(NavArea {
            id: self.id,
            attributes: self.flags,
            north_west: in_range(self.nw)?,
            south_east: in_range(self.se)?,
            north_east_z: self.ne_z,
            south_west_z: self.sw_z,
            links: self.links,
            ladders_up: self.up,
            ladders_down: self.down,
            ..Default::default()
        })
    }
}

impl StoredLadder {
    fn new(mesh: &Mesh, ladder: &Ladder) -> Self {
        let Ladder { top_forward, top_left, top_right, top_behind, bottom_area, .. } = *ladder;
        let id = |area: Option<AreaIndex>| area.map_or(0, |area| mesh[area].id.0);
        Self {
            id: ladder.id.0,
            width: ladder.width,
            length: ladder.length,
            top: ladder.top,
            bottom: ladder.bottom,
            facing: ladder.facing as u32,
            areas: [top_forward, top_left, top_right, top_behind, bottom_area].map(id),
        }
    }

    fn into_nav(self) -> Result<NavLadder> {
        let [top_forward, top_left, top_right, top_behind, bottom_area] = self.areas;
        Ok(NavLadder {
            id: self.id,
            width: self.width,
            top: in_range(self.top)?,
            bottom: in_range(self.bottom)?,
            length: self.length,
            direction: self.facing,
            top_forward,
            top_left,
            top_right,
            top_behind,
            bottom_area,
            ..Default::default()
        })
    }
}

impl StoredFault {
    fn new(fault: &Fault, message: String) -> Self {
        Self {
            check: fault.check.to_string(),
            subject: fault.subject.to_string(),
            at: fault.position,
            message,
            extent: fault.extent.iter().map(|bounds| [bounds.min, bounds.max]).collect(),
        }
    }

    fn into_fault(self) -> Result<Fault> {
        let mut points = self.extent.iter().flatten().chain([&self.at]);
        ensure!(points.all(|point| point.is_finite()), "a fault's place is not finite");
        let extent = self.extent.iter().map(|&[a, b]| Bounds::between(a, b)).collect();
        let kind = (self.check.parse()?, None, Vec::new());
        Ok(Fault::recorded(kind, self.subject.as_str().into(), self.at, extent, self.message))
    }
}
