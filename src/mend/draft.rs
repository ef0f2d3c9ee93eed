//! A candidate mend: some edits of a patch, and which area each new one comes from.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use anyhow::Result;

use super::Remedy;
use crate::load::Map;
use crate::mesh::edit::{Corners, Editor, MeshEdit};
use crate::mesh::{Area, AreaFlags, AreaId, LinkId};

/// For each area that edits made, the older area whose place it takes.
#[derive(Clone, Default)]
pub(super) struct Lineage(BTreeMap<AreaId, AreaId>);

impl Lineage {
    pub fn area(&self, id: AreaId) -> AreaId {
        self.0.get(&id).copied().unwrap_or(id)
    }

    /// A link between two parts of one area comes out as a link from that area to itself.
    pub fn link(&self, id: LinkId) -> LinkId {
        LinkId { from: self.area(id.from), to: self.area(id.to), ..id }
    }

    fn add(&mut self, child: AreaId, parent: AreaId) {
        self.0.insert(child, self.area(parent));
    }

    /// Goes on with the edits that came next.
    pub fn extend(&mut self, later: &Self) {
        later.0.iter().for_each(|(&child, &parent)| self.add(child, parent));
    }

    /// What it says of some areas alone.
    pub fn of(&self, areas: impl Iterator<Item = AreaId>) -> Self {
        Self(areas.map(|area| (area, self.area(area))).collect())
    }

    pub fn renumbered(&self, new: impl Fn(AreaId) -> AreaId) -> Self {
        Self(self.0.iter().map(|(&child, &parent)| (new(child), new(parent))).collect())
    }
}

#[derive(Clone)]
pub(super) struct Draft {
    pub remedy: Remedy,
    pub edits: Vec<MeshEdit>,
    pub lineage: Lineage,
    pub editor: Editor,
}

impl Draft {
    pub fn new(remedy: Remedy, editor: &Editor) -> Self {
        Self { remedy, edits: Vec::new(), lineage: Lineage::default(), editor: editor.clone() }
    }

    pub fn edit(&mut self, edit: MeshEdit) -> Result<()> {
        self.editor.apply(&edit)?;
        self.edits.push(edit);
        Ok(())
    }

    pub fn with(mut self, edits: impl IntoIterator<Item = MeshEdit>) -> Result<Self> {
        edits.into_iter().try_for_each(|edit| self.edit(edit))?;
        Ok(self)
    }

    /// The level of `base` with this mesh. Its visibility is not put right, since no bot reads it.
    pub fn map(&self, base: &Map) -> Result<Map> {
        base.with_nav(self.editor.nav().clone())
    }

    pub fn shape(&self, area: AreaId) -> Result<Area> {
        self.editor.shape(area)
    }

    /// Splits off what lies outside a range on one axis, where that is at least `least_rest` wide.
    /// Returns the part that holds the range, and the part beyond it if one was split off.
    pub fn carve(
        &mut self,
        mut area: AreaId,
        axis: usize,
        range: RangeInclusive<f32>,
        least_rest: f32,
    ) -> Result<(AreaId, Option<AreaId>)> {
        let shape = self.shape(area)?;
        let (low, high) = (range.start().round(), range.end().round());
        if low - shape.north_west[axis] >= least_rest {
            area = self.split(area, axis, low)?[1];
        }
        if shape.south_east[axis] - high < least_rest {
            return Ok((area, None));
        }
        self.split(area, axis, high).map(|[inside, beyond]| (inside, Some(beyond)))
    }

    fn split(&mut self, area: AreaId, axis: usize, at: f32) -> Result<[AreaId; 2]> {
        let first = self.editor.next_id();
        self.edit(MeshEdit::Split { area, axis, at })?;
        let halves = [first, AreaId(first.0 + 1)];
        halves.into_iter().for_each(|half| self.lineage.add(half, area));
        Ok(halves)
    }

    /// Adds an area that counts as a part of another.
    pub fn annex(&mut self, to: AreaId, corners: Corners, flags: AreaFlags) -> Result<AreaId> {
        let id = self.editor.next_id();
        self.edit(MeshEdit::Add { corners, flags })?;
        self.lineage.add(id, to);
        Ok(id)
    }

    /// The floor links that have come of one that the patch had.
    pub fn heirs(&self, link: LinkId) -> Vec<(AreaId, AreaId)> {
        let is_part = |id: u32, of| self.lineage.area(AreaId(id)) == of;
        let mut heirs = Vec::new();
        for area in self.editor.nav().areas.iter().filter(|area| is_part(area.id, link.from)) {
            let ends = area.links.iter().flatten().filter(|&&to| is_part(to, link.to));
            heirs.extend(ends.map(|&to| (AreaId(area.id), AreaId(to))));
        }
        heirs.sort();
        heirs.dedup();
        heirs
    }
}
