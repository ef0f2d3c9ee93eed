//! The part of a mesh round a task. Candidates are walked on it, so that trying one costs the same
//! on a mesh of any size.

use std::collections::BTreeSet;

use anyhow::Result;

use super::reach::Ways;
use super::task::Task;
use crate::formats::nav::NavFile;
use crate::geometry::Vec3;
use crate::load::Map;
use crate::mesh::edit::{Editor, MeshEdit};
use crate::mesh::{AreaId, AreaIndex, LadderIndex, Mesh};

// Distances, in units.
/// An edit may change any area that comes this near a place of its task.
pub(super) const EDIT_RANGE: f32 = 100.0;
/// A bot in a trial seldom strays further than this to the side.
const STRAY_RANGE: f32 = 256.0;

pub(super) struct Patch {
    /// The areas that an edit may change.
    pub core: BTreeSet<AreaIndex>,
    /// Those, and the areas that they have a link with.
    pub claim: BTreeSet<AreaIndex>,
    places: Vec<Vec3>,
}

impl Patch {
    pub fn around(task: &Task, ways: &Ways) -> Self {
        let (mesh, (named, places)) = (ways.walker.terrain.mesh, task.scope(ways.original));
        let areas = named.iter().filter_map(|&id| ways.original.area_by_id(id)).flat_map(|whole| {
            let near = mesh.areas_near(whole.centre(), whole.size().max_element() / 2.0);
            near.filter(|part| ways.lineage.area(part.id) == whole.id).map(|part| part.index)
        });
        let near = places.iter().flat_map(|&place| {
            let is_level = move |z: f32| (z - place.z).abs() <= EDIT_RANGE;
            mesh.areas_near(place, EDIT_RANGE).filter(move |area| is_level(area.height_at(place)))
        });
        let core: BTreeSet<AreaIndex> = near.map(|area| area.index).chain(areas).collect();
        let mut claim = core.clone();
        for &area in &core {
            claim.extend(mesh.links_from(&mesh[area]).iter().map(|link| link.to));
            claim.extend(mesh.links_into(area).map(|link| link.from));
        }
        for ladder in ladders(mesh, &core) {
            claim.extend(mesh[ladder].top_areas().chain(mesh[ladder].bottom_area));
        }
        Self { core, claim, places }
    }

    /// An editor of the patch alone, whose new areas take ids that the whole mesh does not use.
    pub fn cut_from(&self, map: &Map, next_id: AreaId) -> Result<Editor> {
        let near = self.places.iter().flat_map(|&place| map.mesh.areas_near(place, STRAY_RANGE));
        let areas: BTreeSet<AreaIndex> =
            near.map(|area| area.index).chain(self.claim.clone()).collect();
        let ladders = ladders(&map.mesh, &areas).into_iter();
        let mut editor = Editor::new(NavFile {
            areas: areas.iter().map(|area| map.nav.areas[area.get()].clone()).collect(),
            ladders: ladders.map(|ladder| map.nav.ladders[ladder.get()].clone()).collect(),
            ..NavFile::default()
        });
        editor.apply(&MeshEdit::DropDangling)?;
        editor.number_from(next_id);
        Ok(editor)
    }
}

/// The ladders that name, or are listed by, any of some areas.
fn ladders(mesh: &Mesh, areas: &BTreeSet<AreaIndex>) -> BTreeSet<LadderIndex> {
    let naming = mesh.ladders().iter().filter(|ladder| {
        ladder.top_areas().chain(ladder.bottom_area).any(|area| areas.contains(&area))
    });
    let listed = areas.iter().flat_map(|&a| mesh[a].ladders_up.iter().chain(&mesh[a].ladders_down));
    naming.map(|ladder| ladder.index).chain(listed.copied()).collect()
}
