//! Faults of the mesh itself, which need no trial to find.

mod check;
mod fault;
mod headroom;
mod ladders;
mod novelty;
mod traps;

pub use check::{Check, Severity};
pub use fault::{Fault, Subject};
pub use novelty::{Linted, only_in};

use crate::bot::Terrain;
use crate::mesh::{AreaFlags, Dangling, Link, Mesh};
use crate::pool::Pool;

/// The faults that show without the map, by check and then by subject.
pub fn of_mesh(mesh: &Mesh) -> Vec<Fault> {
    let links: Vec<Link> = mesh.links().collect();
    let mut faults = ladders::broken(mesh);
    faults.extend(mesh.dangling().iter().map(|&reference| dangling(mesh, reference)));
    faults.extend(traps::find(mesh, &links));
    let blocked = mesh.areas().iter().filter(|area| area.flags.contains(AreaFlags::BLOCKED));
    faults.extend(blocked.map(|area| {
        let message = "the blocked flag, which the game sets in play, was saved in the file";
        Fault::on_area(Check::SavedBlocker, area, message.to_owned())
    }));
    sorted(faults)
}

/// Those, and the faults that show against the map's geometry.
pub fn of_map(terrain: &Terrain, pool: &Pool) -> Vec<Fault> {
    let mut faults = of_mesh(terrain.mesh);
    faults.extend(headroom::unmarked(terrain, pool));
    faults.extend(ladders::unmeshed(&terrain.map.level.world, terrain.mesh));
    sorted(faults)
}

fn sorted(mut faults: Vec<Fault>) -> Vec<Fault> {
    faults.sort_by_cached_key(|fault| (fault.check, fault.subject.clone()));
    faults.dedup();
    faults
}

fn dangling(mesh: &Mesh, reference: Dangling) -> Fault {
    let check = Check::DanglingLink;
    let absent = "which is not in the mesh";
    match reference {
        Dangling::AreaToArea(area, to) => {
            Fault::on_area(check, &mesh[area], format!("it links to area {to}, {absent}"))
        }
        Dangling::AreaToLadder(area, to) => {
            Fault::on_area(check, &mesh[area], format!("it lists ladder {to}, {absent}"))
        }
        Dangling::LadderToArea(ladder, to) => {
            let ladder = &mesh[ladder];
            Fault::on_ladder(check, ladder, ladder.bottom, format!("it names area {to}, {absent}"))
        }
    }
}
