//! `meshes/NAME.json`: what `compare` needs of a mesh as it was walked. `docs/compare.md` describes it.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::audit::lint::{Check, Fault};
use crate::compare::{self, Lint, Side, fingerprint};
use crate::formats::nav::{NavArea, NavFile, NavLadder};
use crate::formats::{in_range, version};
use crate::geometry::{Bounds, Vec3};
use crate::load::{self, Features, Landmark};
use crate::mesh::{Area, AreaId, AreaIndex, Direction, Ladder, LadderIndex, Link, Mesh};
use crate::pool::Pool;
use crate::walk::Walker;

const FORMAT: u32 = 1;

/// Link ids, by rule set and then by class.
type Refused = BTreeMap<String, BTreeMap<String, Vec<String>>>;

#[derive(Serialize, Deserialize)]
pub struct MeshRecord {
    format: u32,
    /// The fingerprint of the level's solids, in hexadecimal.
    world: String,
    /// For each area, the fingerprint of the solids round it. Only a run with routes has them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    surroundings: Vec<u32>,
    areas: Vec<StoredArea>,
    ladders: Vec<StoredLadder>,
    spawns: Vec<StoredLandmark>,
    objectives: Vec<StoredLandmark>,
    /// Only links that were not walked. `links.csv` has the others.
    refused: Refused,
    /// Area ids, by rule set.
    #[serde(default)]
    blocked: BTreeMap<String, Vec<u32>>,
    /// The lint checks that were run, and what they found. Both are None under `--no-report`.
    checks: Option<Vec<String>>,
    faults: Option<Vec<StoredFault>>,
}

/// What every version of the file starts with.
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
    severity: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    classes: Vec<String>,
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
        let (map, roster) = (walker.terrain.map, &walker.plan.roster);
        let (mesh, level) = (&map.mesh, &map.level);
        let landmark =
            |mark: &Landmark| StoredLandmark { class: mark.class.clone(), at: mark.position };
        let blocked = |set| {
            let ids = compare::blocked_areas(walker, set).iter().map(|id| id.0).collect();
            (roster.set(set).name.clone(), ids)
        };
        let has_routes = walker.plan.routes > 0;
        Self {
            format: FORMAT,
            world: format!("{:016x}", fingerprint::of_level(level)),
            surroundings: if has_routes { fingerprint::of_areas(level, mesh) } else { Vec::new() },
            areas: mesh.areas().iter().map(|area| StoredArea::new(mesh, area)).collect(),
            ladders: mesh.ladders().iter().map(|ladder| StoredLadder::new(mesh, ladder)).collect(),
            spawns: level.features.spawns.iter().map(landmark).collect(),
            objectives: level.features.objectives.iter().map(landmark).collect(),
            refused: refused_by_name(walker, pool),
            blocked: roster.indices().map(blocked).collect(),
            checks: faults.map(|_| Check::ALL.map(|check| check.name().to_owned()).into()),
            faults: faults.map(|all| all.iter().map(|f| StoredFault::new(f, word(f))).collect()),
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
        // A later release may know more checks. Those were run on one side only, and are left out.
        let is_known = |check: &str| check.parse::<Check>().is_ok();
        let known = |faults: Vec<StoredFault>| -> Result<_> {
            faults.into_iter().filter(|f| is_known(&f.check)).map(StoredFault::into_fault).collect()
        };
        Ok(StoredMap {
            mesh: Mesh::new(&file)?,
            world: u64::from_str_radix(&self.world, 16).context("its world is not hexadecimal")?,
            surroundings: self.surroundings,
            features: Features {
                spawns: each(self.spawns, landmark)?,
                objectives: each(self.objectives, landmark)?,
                ..Features::default()
            },
            checks: self.checks.map(|names| names.iter().flat_map(|name| name.parse()).collect()),
            faults: self.faults.map(known).transpose()?,
            refused: self.refused,
            blocked: self.blocked,
        })
    }
}

/// A record that has been read and checked.
pub struct StoredMap {
    pub mesh: Mesh,
    world: u64,
    surroundings: Vec<u32>,
    /// Only the spawns and the objectives.
    features: Features,
    checks: Option<Vec<Check>>,
    faults: Option<Vec<Fault>>,
    refused: Refused,
    blocked: BTreeMap<String, Vec<u32>>,
}

impl StoredMap {
    /// The map under one of its run's rule sets, with no results yet.
    pub fn side(&self, rules: &str) -> Result<Side<'_>> {
        let mut refused = HashSet::new();
        let by_class = self.refused.get(rules);
        for (class, links) in by_class.with_context(|| format!("it has no rule set {rules:?}"))? {
            for link in links {
                refused.insert((self.mesh.link(link.parse()?)?.id, class.parse()?));
            }
        }
        let blocked = self
            .blocked
            .get(rules)
            .map(|ids| ids.iter().map(|&id| self.area(AreaId(id))).collect::<Result<_>>());
        Ok(Side {
            world: self.world,
            surroundings: &self.surroundings,
            spawns: self.features.spawns_in_use().collect(),
            objectives: &self.features.objectives,
            lint: self
                .faults
                .as_deref()
                .map(|faults| Lint { faults, checks: self.checks.as_deref() }),
            refused,
            blocked: blocked.transpose()?,
            ..Side::bare(&self.mesh)
        })
    }

    pub fn area(&self, id: AreaId) -> Result<AreaIndex> {
        self.mesh.area_by_id(id).map(|area| area.index).with_context(|| format!("no area {id}"))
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
            severity: Some(fault.severity().to_string()),
            classes: fault.classes().iter().map(ToString::to_string).collect(),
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
        let severity = self.severity.map(|name| name.parse()).transpose()?;
        let kind = (self.check.parse()?, severity, each(self.classes, |name| name.parse())?);
        Ok(Fault::recorded(kind, self.subject.as_str().into(), self.at, extent, self.message))
    }
}
