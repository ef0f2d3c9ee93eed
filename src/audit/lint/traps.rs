//! Areas that can be entered and never left.

use std::collections::BTreeMap;

use super::{Check, Fault};
use crate::mesh::regions::{AreaSet, Network, Regions, by_position, floor_size, patches};
use crate::mesh::{AreaIndex, Link, Mesh};
use crate::words;

/// One fault for each patch of trapped areas, at an area by which it is entered.
pub(super) fn find(mesh: &Mesh, links: &[Link]) -> Vec<Fault> {
    let trapped = trapped_areas(mesh, links);
    let patches = patches(mesh, links, &trapped);
    let mut entries: BTreeMap<usize, Vec<&Link>> = BTreeMap::new();
    for link in links.iter().filter(|link| !trapped.has(link.from) && trapped.has(link.to)) {
        entries.entry(patches.of(link.to)).or_default().push(link);
    }
    let fault = |(patch, ways_in): (usize, Vec<&Link>)| {
        let first = ways_in.iter().min_by(|a, b| {
            by_position(mesh[a.to].centre(), mesh[b.to].centre())
                .then(by_position(a.point, b.point))
        })?;
        let areas = &patches.members[patch];
        let what = match areas.len() {
            1 => "this area".to_owned(),
            count => format!("these {count} areas"),
        };
        let how = match ways_in.len() {
            1 => first.id.to_string(),
            count => format!("{} and {}", first.id, words::count(count - 1, "other link")),
        };
        let message = format!("{what} can be entered, by {how}, and never left");
        let extent = areas.iter().map(|&area| mesh[area].bounds()).collect();
        Some(Fault { extent, ..Fault::on_area(Check::Trap, &mesh[first.to], message) })
    };
    entries.into_iter().filter_map(fault).collect()
}

/// The areas that can be got to from the body of the mesh and do not lead back to it and, on
/// islands that the body has no link with, the regions that nothing leads out of.
fn trapped_areas(mesh: &Mesh, links: &[Link]) -> AreaSet {
    let network = Network::new(mesh, links);
    let regions = network.regions();
    let mut has_exit = vec![false; regions.members.len()];
    for link in links.iter().filter(|link| regions.of(link.from) != regions.of(link.to)) {
        has_exit[regions.of(link.from)] = true;
    }
    let leads_to_body = network.reversed().reach(body(mesh, &regions, &has_exit));
    let returning = mesh.areas().iter().map(|a| a.index).filter(|&area| leads_to_body.has(area));
    let entered = network.reach(returning);
    AreaSet::of(mesh, |area| {
        !leads_to_body.has(area.index)
            && (entered.has(area.index) || !has_exit[regions.of(area.index)])
    })
}

/// An area of the region with the most areas. Of equals, one with an exit is taken, so that what lies
/// past the exit is a trap; but where every area stands alone, the one at the bottom is the body.
fn body(mesh: &Mesh, regions: &Regions, has_exit: &[bool]) -> Option<AreaIndex> {
    let rank = |&(members, has_exit): &(&Vec<AreaIndex>, &bool)| {
        let size: f64 = members.iter().map(|&area| floor_size(&mesh[area])).sum();
        (members.len(), *has_exit == (members.len() > 1), size.round() as u64)
    };
    regions.members.iter().zip(has_exit).max_by_key(rank).map(|(members, _)| members[0])
}
