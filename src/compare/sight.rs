//! How what areas see of each other has changed between two meshes.

use std::collections::HashSet;

use super::matching::{Matching, View};
use super::{BASE, HEAD};
use crate::formats::nav::NavFile;
use crate::mesh::{Area, AreaId};

/// Each pair is the old mesh's and the new one's.
pub struct SightChange<'a> {
    /// Areas that see nothing, not even themselves. Bots there are blind.
    pub blind_areas: [usize; 2],
    /// How many areas each sees, summed over all.
    pub sight_lines: [usize; 2],
    pub is_analysed: [bool; 2],
    /// The new mesh's unchanged areas that have gained or lost sight of other unchanged areas.
    pub changed: Vec<AreaSight<'a>>,
}

pub struct AreaSight<'a> {
    pub area: &'a Area,
    pub gained: usize,
    pub lost: usize,
}

impl<'a> SightChange<'a> {
    /// `files` are those that the two meshes were read from.
    pub fn new(matching: &'a Matching, files: [&NavFile; 2]) -> Self {
        let seen = files.map(|file| {
            let sight = file.sight();
            let ids = |area| sight.from(area).iter().map(|seen| AreaId(seen.id)).collect();
            file.areas.iter().map(ids).collect::<Vec<Vec<AreaId>>>()
        });
        let (forward, backward) = (matching.forward(), matching.backward());
        let twin = |view: View<'a>, &id: &AreaId| view.area_twin(view.mesh().area_by_id(id)?.index);
        let change = |area: &'a Area| {
            let old = &seen[BASE][backward.area_twin(area.index)?.index.get()];
            let old: HashSet<AreaId> =
                old.iter().filter_map(|id| Some(twin(forward, id)?.id)).collect();
            let new = seen[HEAD][area.index.get()].iter().filter(|id| twin(backward, id).is_some());
            let (kept, gained): (Vec<&AreaId>, Vec<_>) = new.partition(|id| old.contains(id));
            let (gained, lost) = (gained.len(), old.len().saturating_sub(kept.len()));
            (gained + lost > 0).then_some(AreaSight { area, gained, lost })
        };
        Self {
            blind_areas: seen
                .each_ref()
                .map(|lists| lists.iter().filter(|list| list.is_empty()).count()),
            sight_lines: seen.each_ref().map(|lists| lists.iter().map(Vec::len).sum()),
            is_analysed: files.map(|file| file.analysed),
            changed: backward.mesh().areas().iter().filter_map(change).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.changed.is_empty()
            && self.blind_areas[BASE] == self.blind_areas[HEAD]
            && self.sight_lines[BASE] == self.sight_lines[HEAD]
            && self.is_analysed[BASE] == self.is_analysed[HEAD]
    }
}
