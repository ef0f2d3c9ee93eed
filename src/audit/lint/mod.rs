//! Faults of the mesh that no single link's trials show. `docs/lint.md` describes each check.

mod check;
mod facts;
mod fault;
mod file;
mod hazards;
mod headroom;
mod inside;
mod ladders;
mod landmarks;
mod missing_links;
mod novelty;
mod plans;
mod survey;
mod traps;

use anyhow::Result;

pub use check::{Check, Severity};
pub use facts::{End, Facts, Goal, Misplacement, Reference};
pub use fault::{Fault, Subject};
pub use novelty::{Linted, only_in};

use crate::bot::{Beliefs, Refusal, Terrain};
use crate::formats::nav::NavFile;
use crate::load::{self, Loader, MapSource};
use crate::mesh::Mesh;
use crate::movement::Class;
use crate::pool::Pool;
use landmarks::Landmarks;
use plans::Plans;
use survey::Survey;
use traps::Anchors;

/// The classes that play every map.
pub const PLAYERS: [Class; 3] = [Class::Recon, Class::Assault, Class::Support];

/// The faults that show in a mesh's areas and ladders alone. All lists come gravest first.
pub fn of_mesh(mesh: &Mesh) -> Vec<Fault> {
    if let Some(wrong) = file::empty(mesh) {
        return vec![wrong];
    }
    let by_height = |class| {
        let beliefs = Beliefs::of(class);
        Plans::new(mesh, class, |link| Refusal::by_height(link, &beliefs))
    };
    let mut faults = ladders::broken(mesh, None);
    faults.extend(file::dangling(mesh).chain(file::saved_blockers(mesh)));
    faults.extend(traps::find(mesh, &PLAYERS.map(by_height), &Anchors::default()));
    sorted(faults)
}

/// Those, and the visibility of the .nav that the mesh was read from.
pub fn of_nav(mesh: &Mesh, nav: &NavFile) -> Vec<Fault> {
    sorted(of_mesh(mesh).into_iter().chain(file::blind(mesh, nav)).collect())
}

/// The faults of every check. A mesh of the wrong map has that one only, as the rest would be noise.
pub fn of_map(terrain: &Terrain, pool: &Pool) -> Vec<Fault> {
    let (map, mesh, survey) = (terrain.map, terrain.mesh, Survey::new(terrain));
    if let Some(wrong) = file::empty(mesh).or_else(|| file::floorless(&survey)) {
        return vec![wrong];
    }
    let (plans, landmarks) = (survey.plans(), Landmarks::new(&survey));
    let anchors = landmarks.anchors();
    let mut faults = ladders::broken(mesh, Some(&survey));
    faults.extend(file::dangling(mesh).chain(file::saved_blockers(mesh)));
    faults.extend((!map.is_scene()).then(|| file::blind(mesh, &map.nav)).flatten());
    faults.extend(landmarks.off_mesh());
    faults.extend(landmarks.unreachable(&plans));
    faults.extend(traps::find(mesh, &plans, &anchors));
    faults.extend(inside::find(&survey, pool));
    faults.extend(hazards::find(&survey));
    faults.extend(headroom::unmarked(&survey, pool));
    faults.extend(missing_links::find(&survey, &plans[0], &anchors, pool));
    faults.extend(ladders::unmeshed(&map.level.world, mesh));
    sorted(faults)
}

/// The faults of a map, or of a mesh whose map was not found, and the warnings from reading it.
pub fn of_source(
    loader: &Loader,
    source: &MapSource,
    pool: &Pool,
) -> Result<(Vec<Fault>, Vec<String>)> {
    Ok(if source.has_geometry() {
        let map = loader.load(source)?;
        (of_map(&Terrain::new(&map), pool), map.warnings)
    } else {
        let loaded = load::load_nav(source)?;
        (of_nav(&loaded.mesh, &loaded.nav), Vec::new())
    })
}

fn sorted(mut faults: Vec<Fault>) -> Vec<Fault> {
    faults.sort_by_cached_key(|fault| (fault.severity(), fault.check, fault.subject.clone()));
    faults.dedup();
    faults
}
