//! Edits of a mesh, applied to a .nav's data so that the file stays fit for the game.
//!
//! What an edit does not touch keeps its bytes, its id and its order in the file. New areas go last,
//! with ids above the highest.

mod analysis;
mod slot;
mod split;
mod touched;

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};

pub use slot::Slot;
pub use touched::Touched;

use super::{Area, AreaFlags, AreaId, Direction, LadderId};
use crate::formats::nav::{NavArea, NavFile, NavLadder};
use crate::geometry::Vec3;
use analysis::Upkeep;

/// An area's north-west, north-east, south-east and south-west corners.
pub type Corners = [Vec3; 4];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MeshEdit {
    /// Removes one direction of a floor link.
    Cut {
        from: AreaId,
        to: AreaId,
    },
    /// Adds one direction, across a side of `from`.
    Connect {
        from: AreaId,
        to: AreaId,
        side: Direction,
    },
    /// Sets attributes, and keeps the others.
    Mark {
        area: AreaId,
        flags: AreaFlags,
    },
    /// Cuts an area in two at a value of x (axis 0) or y (axis 1). Its id goes, and the halves take
    /// the next two, that of lesser x or y first.
    Split {
        area: AreaId,
        axis: usize,
        at: f32,
    },
    Delete(AreaId),
    /// A new area without links, which takes the next id.
    Add {
        corners: Corners,
        flags: AreaFlags,
    },
    Reshape {
        area: AreaId,
        corners: Corners,
    },
    /// Reverses its facing, and swaps forward with behind and left with right.
    FlipLadder(LadderId),
    MoveLadder {
        ladder: LadderId,
        by: Vec3,
    },
    /// Fills or empties a slot, and keeps the areas' lists of ladders in step.
    Attach {
        ladder: LadderId,
        slot: Slot,
        area: Option<AreaId>,
    },
    /// Keeps bots from getting on a ladder from an area. They may still get off there.
    Bar {
        area: AreaId,
        ladder: LadderId,
    },
    /// Removes every reference to an area or a ladder that the file does not hold.
    DropDangling,
}

impl MeshEdit {
    /// The areas that it names.
    pub fn areas(&self) -> Vec<AreaId> {
        let mut edit = *self;
        edit.areas_mut().into_iter().map(|area| *area).collect()
    }

    /// The same edit with a new id for each area that it names.
    pub fn renumbered(mut self, new: impl Fn(AreaId) -> AreaId) -> Self {
        self.areas_mut().into_iter().for_each(|area| *area = new(*area));
        self
    }

    fn areas_mut(&mut self) -> Vec<&mut AreaId> {
        match self {
            Self::Cut { from, to } | Self::Connect { from, to, .. } => vec![from, to],
            Self::Mark { area, .. }
            | Self::Split { area, .. }
            | Self::Delete(area)
            | Self::Reshape { area, .. }
            | Self::Attach { area: Some(area), .. }
            | Self::Bar { area, .. } => vec![area],
            _ => Vec::new(),
        }
    }
}

/// A copy of a file with some edits made, in order.
pub fn apply(nav: &NavFile, edits: &[MeshEdit]) -> Result<NavFile> {
    let mut editor = Editor::new(nav.clone());
    edits.iter().try_for_each(|edit| editor.apply(edit))?;
    Ok(editor.finish())
}

/// A file that is being edited. Its visibility is put right once, at the end.
#[derive(Clone)]
pub struct Editor {
    nav: NavFile,
    next_id: u32,
    upkeep: Upkeep,
}

impl Editor {
    pub fn new(nav: NavFile) -> Self {
        Self { next_id: Self::first_free_id(&nav).0, nav, upkeep: Upkeep::default() }
    }

    /// One more than the highest id of an area.
    pub fn first_free_id(nav: &NavFile) -> AreaId {
        AreaId(nav.areas.iter().map(|area| area.id).max().unwrap_or(0).saturating_add(1))
    }

    /// The id that the next new area will take.
    pub fn next_id(&self) -> AreaId {
        AreaId(self.next_id)
    }

    /// Gives no new area an id below this one.
    pub fn number_from(&mut self, id: AreaId) {
        self.next_id = self.next_id.max(id.0);
    }

    /// The areas, links and ladders so far.
    pub fn nav(&self) -> &NavFile {
        &self.nav
    }

    /// An area's surface and attributes so far. It has no index, links or ladders.
    pub fn shape(&self, id: AreaId) -> Result<Area> {
        self.index(id).map(|index| self.nav.areas[index].shape())
    }

    pub fn finish(mut self) -> NavFile {
        self.upkeep.finish(&mut self.nav);
        self.nav
    }

    /// An edit that names something missing is an error, and changes nothing.
    pub fn apply(&mut self, edit: &MeshEdit) -> Result<()> {
        match *edit {
            MeshEdit::Cut { from, to } => self.cut(from, to)?,
            MeshEdit::Connect { from, to, side } => {
                ensure!(from != to, "area {from} cannot lead to itself");
                self.index(to)?;
                let links = &mut self.area(from)?.links;
                if !links.iter().any(|side| side.contains(&to.0)) {
                    links[side as usize].push(to.0);
                }
            }
            MeshEdit::Mark { area, flags } => self.area(area)?.attributes |= flags.bits(),
            MeshEdit::Split { area, axis, at } => self.split(area, axis, at)?,
            MeshEdit::Delete(area) => {
                let gone = self.nav.areas.remove(self.index(area)?);
                self.upkeep.deleted(&gone, &mut self.nav);
                self.forget(|id| id == gone.id);
            }
            MeshEdit::Add { corners, flags } => {
                let plain = NavArea { light: [1.0; 4], ..NavArea::default() };
                let mut area = NavArea { attributes: flags.bits(), ..plain };
                set_corners(&mut area, corners)?;
                [area.id] = self.take_ids()?;
                self.upkeep.grown(area.id);
                self.nav.areas.push(area);
            }
            MeshEdit::Reshape { area, corners } => {
                let index = self.index(area)?;
                let area = &mut self.nav.areas[index];
                let before = area.shape();
                set_corners(area, corners)?;
                self.upkeep.reshaped(&before, area);
            }
            MeshEdit::FlipLadder(ladder) => {
                let ladder = self.ladder(ladder)?;
                ladder.direction = ladder.facing().opposite() as u32;
                std::mem::swap(&mut ladder.top_forward, &mut ladder.top_behind);
                std::mem::swap(&mut ladder.top_left, &mut ladder.top_right);
            }
            MeshEdit::MoveLadder { ladder, by } => {
                let ladder = self.ladder(ladder)?;
                (ladder.top, ladder.bottom) = (ladder.top + by, ladder.bottom + by);
            }
            MeshEdit::Attach { ladder, slot, area } => self.attach(ladder, slot, area)?,
            MeshEdit::Bar { area, ladder } => {
                self.ladder(ladder)?;
                let area = self.area(area)?;
                area.ladders_up.retain(|&id| id != ladder.0);
                area.ladders_down.retain(|&id| id != ladder.0);
            }
            MeshEdit::DropDangling => self.drop_dangling(),
        }
        Ok(())
    }

    /// The game saves areas in order of id. Only in another file is each one looked at.
    fn index(&self, id: AreaId) -> Result<usize> {
        let areas = &self.nav.areas;
        let sorted = areas.binary_search_by_key(&id.0, |area| area.id).ok();
        let index = sorted.or_else(|| areas.iter().position(|area| area.id == id.0));
        index.with_context(|| format!("there is no area {id}"))
    }

    fn area(&mut self, id: AreaId) -> Result<&mut NavArea> {
        self.index(id).map(|index| &mut self.nav.areas[index])
    }

    fn ladder(&mut self, id: LadderId) -> Result<&mut NavLadder> {
        let ladder = self.nav.ladders.iter_mut().find(|ladder| ladder.id == id.0);
        ladder.with_context(|| format!("there is no ladder {id}"))
    }

    fn take_ids<const N: usize>(&mut self) -> Result<[u32; N]> {
        let first = self.next_id;
        self.next_id = first.checked_add(N as u32).context("no area id is left")?;
        Ok(std::array::from_fn(|offset| first + offset as u32))
    }

    fn cut(&mut self, from: AreaId, to: AreaId) -> Result<()> {
        self.index(to)?;
        let source = self.area(from)?;
        ensure!(source.links.iter().any(|side| side.contains(&to.0)), "no link {from}>{to}");
        source.links.iter_mut().for_each(|side| side.retain(|&id| id != to.0));
        source.encounters.retain(|path| path.from != to.0 && path.to != to.0);
        self.area(to)?.encounters.retain(|path| path.from != from.0);
        Ok(())
    }

    fn attach(&mut self, id: LadderId, slot: Slot, area: Option<AreaId>) -> Result<()> {
        if let Some(area) = area {
            self.index(area)?;
        }
        let ladder = self.ladder(id)?;
        let old = std::mem::replace(slot.of_mut(ladder), area.map_or(0, |area| area.0));
        let is_same_end = |other: &Slot| (*other == Slot::Bottom) == (slot == Slot::Bottom);
        let stays = Slot::ALL.into_iter().filter(is_same_end).any(|slot| slot.of(ladder) == old);
        if !stays
            && old != 0
            && let Ok(old) = self.area(AreaId(old))
        {
            slot.list_in(old).retain(|&listed| listed != id.0);
        }
        if let Some(area) = area {
            let list = slot.list_in(self.area(area)?);
            if !list.contains(&id.0) {
                list.push(id.0);
            }
        }
        Ok(())
    }

    /// Takes some area ids out of every link list and ladder slot.
    fn forget(&mut self, is_gone: impl Fn(u32) -> bool) {
        let lists = self.nav.areas.iter_mut().flat_map(|area| &mut area.links);
        lists.for_each(|side| side.retain(|&id| !is_gone(id)));
        for ladder in &mut self.nav.ladders {
            for slot in Slot::ALL {
                if is_gone(slot.of(ladder)) {
                    *slot.of_mut(ladder) = 0;
                }
            }
        }
    }

    fn drop_dangling(&mut self) {
        let areas: HashSet<u32> = self.nav.areas.iter().map(|area| area.id).collect();
        let ladders: HashSet<u32> = self.nav.ladders.iter().map(|ladder| ladder.id).collect();
        self.forget(|id| id == 0 || !areas.contains(&id));
        for area in &mut self.nav.areas {
            area.ladders_up.retain(|id| ladders.contains(id));
            area.ladders_down.retain(|id| ladders.contains(id));
        }
        self.upkeep.drops_unknown_ids = true;
    }
}

fn set_corners(area: &mut NavArea, [nw, ne, se, sw]: Corners) -> Result<()> {
    ensure!(nw.x < se.x && nw.y < se.y, "an area needs a width and a length");
    (area.north_west, area.south_east) = (nw, se);
    (area.north_east_z, area.south_west_z) = (ne.z, sw.z);
    Ok(())
}
