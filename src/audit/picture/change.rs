//! The part of a mesh that an edit changes, before and after.

use std::collections::BTreeSet;

use crate::geometry::{Bounds, Flat, Vec3};
use crate::mesh::{Area, AreaFlags, AreaId, Link, LinkId, Mesh, Way};

// Distances, in units.
/// The view reaches at least so far from the site, and at most so far, to take in changed links.
const LEAST_REACH: f32 = 112.0;
const MOST_REACH: f32 = 320.0;
/// It reaches this far past a changed link.
const MARGIN: f32 = 48.0;
/// An unchanged area further than this above or below the site is on another storey.
const STOREY: f32 = 72.0;

pub struct PatchArea {
    pub id: AreaId,
    /// In plan.
    pub bounds: Bounds,
    pub is_crouch: bool,
    /// The other mesh lacks it, or has it in another shape or with other flags.
    pub is_changed: bool,
}

pub struct PatchLink {
    pub point: Vec3,
    /// The level direction in which it leads.
    pub heading: Vec3,
    /// The other mesh lacks it.
    pub is_changed: bool,
}

/// The areas are in order of height.
pub struct Patch {
    pub areas: Vec<PatchArea>,
    pub links: Vec<PatchLink>,
}

pub struct MeshChange {
    /// Both patches reach this far from the site along x and y, in units.
    pub reach: f32,
    pub before: Patch,
    pub after: Patch,
}

impl MeshChange {
    pub fn around(site: Vec3, before: &Mesh, after: &Mesh) -> Self {
        let (before, after) = (Patch::of(before, after, site), Patch::of(after, before, site));
        let changed = before.links.iter().chain(&after.links).filter(|link| link.is_changed);
        let reaches = changed.map(|link| (link.point - site).flat().abs().max_element() + MARGIN);
        Self { reach: reaches.fold(LEAST_REACH, f32::max).min(MOST_REACH), before, after }
    }
}

/// The links that lead from or to an area, if the mesh has it.
fn link_ids(mesh: &Mesh, id: AreaId) -> BTreeSet<LinkId> {
    let links = |area: &Area| {
        mesh.links_from(area)
            .iter()
            .chain(mesh.links_into(area.index))
            .map(|link| link.id)
            .collect()
    };
    mesh.area_by_id(id).map(links).unwrap_or_default()
}

impl Patch {
    fn of(mesh: &Mesh, other: &Mesh, site: Vec3) -> Self {
        let is_changed = |area: &Area| {
            let twin = other.area_by_id(area.id);
            twin.is_none_or(|twin| twin.corners() != area.corners() || twin.flags != area.flags)
        };
        let is_new = |link: &Link| other.link(link.id).is_err();
        let is_shown = |area: &&Area| {
            (area.nearest(site).z - site.z).abs() <= STOREY
                || is_changed(area)
                || link_ids(mesh, area.id) != link_ids(other, area.id)
        };
        let mut areas: Vec<&Area> = mesh.areas_near(site, MOST_REACH).filter(is_shown).collect();
        areas.sort_by(|a, b| a.centre().z.total_cmp(&b.centre().z).then(a.index.cmp(&b.index)));
        let links = areas.iter().flat_map(|area| mesh.links_from(area));
        let links = links.filter(|link| {
            is_new(link) || [link.from, link.to].iter().any(|&end| is_changed(&mesh[end]))
        });
        let link = |link: &Link| PatchLink {
            point: link.point,
            heading: match link.way {
                Way::Floor(direction) => direction.vector(),
                _ => (mesh[link.to].centre() - link.point).heading(),
            },
            is_changed: is_new(link),
        };
        let area = |area: &&Area| PatchArea {
            id: area.id,
            bounds: area.bounds(),
            is_crouch: area.flags.contains(AreaFlags::CROUCH),
            is_changed: is_changed(area),
        };
        Self { links: links.map(link).collect(), areas: areas.iter().map(area).collect() }
    }
}
