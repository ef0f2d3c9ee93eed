//! Lines for the game's console: going to a place, and making edits in the game's own editor.
//!
//! The editor differs from [`Editor`] in ways that damage a mesh, and the lines make up for each:
//! `nav_disconnect` cuts both directions, a split loses one-way links into the area, and after a
//! split only `nav_analyze` gives the bots their sight back.

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

use super::wording::{position, size, whole};
use crate::formats::nav::{NavArea, NavLadder};
use crate::geometry::{Vec3, yaw_of};
use crate::mesh::edit::{Editor, MeshEdit, Slot};
use crate::mesh::{AreaId, Direction, LadderId};

/// Without this, `nav_mark` may ignore its id.
const FORGET_MARKS: &str = "nav_clear_selected_set; nav_unmark";
/// With the feet so many units under a point, in noclip, the eye is just over it and below any ceiling.
const FEET_BELOW_AIM: f32 = 40.0;
/// A ladder is aimed at from so many units in front of it.
const LADDER_AIM_DISTANCE: f32 = 24.0;

/// A line for the game's console. It holds no name from a map, so it needs no escaping.
#[derive(Clone, Debug, Serialize)]
pub struct Line {
    pub purpose: String,
    pub text: String,
}

impl Line {
    fn new(purpose: impl Into<String>, text: impl Into<String>) -> Self {
        Self { purpose: purpose.into(), text: text.into() }
    }

    pub fn stand_at(feet: Vec3, yaw: f32) -> Self {
        let feet = position(feet.with_z(feet.z.ceil()));
        Self::new("go there", format!("setpos {feet}; setang 0 {} 0", whole(yaw)))
    }

    pub fn mark_area(area: AreaId) -> Self {
        let text = format!("{FORGET_MARKS}; nav_mark {area}; nav_warp_to_mark");
        Self::new(format!("go to area {area}"), text)
    }

    pub fn mark_ladder(ladder: LadderId) -> Self {
        let text = format!("{FORGET_MARKS}; nav_mark ladder {ladder}; nav_warp_to_mark");
        Self::new(format!("go to ladder {ladder}"), text)
    }
}

/// The lines that make some edits of a mesh and keep them, or None if the editor cannot make them.
/// Moving a ladder is left out: the editor cannot do it, and no other edit depends on it.
pub fn of_edits(mesh: &Editor, edits: &[MeshEdit]) -> Option<Vec<Line>> {
    let mut script = Script { mesh: mesh.clone(), first_new: mesh.next_id(), lines: Vec::new() };
    for (index, edit) in edits.iter().enumerate() {
        script.add(edit, &edits[..index], &edits[index + 1..]).ok()?;
    }
    let mut lines = script.lines;
    if lines.is_empty() {
        return None;
    }
    if lines.iter().any(|line| line.text.contains("setpos")) {
        lines
            .insert(0, Line::new("fly, unless you already do: the next lines aim by it", "noclip"));
    }
    lines.push(match script.mesh.next_id() == script.first_new {
        true => Line::new("keep the edits", "nav_save"),
        false => Line::new(
            "keep the edits; after a split, a plain save would leave the bots blind",
            "nav_edit 1; nav_analyze",
        ),
    });
    Some(lines)
}

/// The lines so far, and the mesh as they leave it.
struct Script {
    mesh: Editor,
    /// The ids from here on depend on what else the user has edited, so those areas are aimed at.
    first_new: AreaId,
    lines: Vec<Line>,
}

impl Script {
    fn add(&mut self, edit: &MeshEdit, earlier: &[MeshEdit], later: &[MeshEdit]) -> Result<()> {
        match *edit {
            MeshEdit::Cut { from, to } => {
                let back = MeshEdit::Cut { from: to, to: from };
                if !earlier.contains(&back) {
                    self.cut(from, to, !later.contains(&back))?;
                }
            }
            MeshEdit::Connect { from, to, .. } => self.connect(from, to, "link")?,
            MeshEdit::Mark { area, flags } => {
                for (name, _) in flags.iter_names() {
                    let choose = match area < self.first_new {
                        true => format!("nav_add_to_selected_set_by_id {area}"),
                        false => self.aim(area)?,
                    };
                    let purpose = format!("mark {} {name}", self.name(area));
                    self.push(purpose, format!("{choose}; nav_mark_attribute {name}"));
                }
            }
            MeshEdit::Split { area, axis, at } => return self.split(area, axis, at),
            MeshEdit::FlipLadder(ladder) => {
                self.mesh.apply(edit)?;
                let aim = aim_at_ladder(self.ladder(ladder)?);
                self.push(format!("flip ladder {ladder}"), format!("{aim}; nav_ladder_flip"));
                return Ok(());
            }
            MeshEdit::MoveLadder { .. } => {}
            MeshEdit::Attach { ladder, slot, area } => self.attach(ladder, slot, area)?,
            MeshEdit::Bar { area, ladder } => {
                self.on_ladder(area, ladder, "disconnect", "nav_disconnect")?;
                let holds = |slot: &Slot| self.ladder(ladder).is_ok_and(|l| slot.of(l) == area.0);
                if let Some(slot) = Slot::ALL.into_iter().find(holds) {
                    self.fill(ladder, slot, area)?;
                }
            }
            _ => bail!("the editor has no command for it"),
        }
        self.mesh.apply(edit)
    }

    fn push(&mut self, purpose: String, commands: String) {
        self.lines.push(Line::new(purpose, format!("{FORGET_MARKS}; {commands}")));
    }

    fn name(&self, area: AreaId) -> String {
        if area < self.first_new {
            format!("area {area}")
        } else {
            "the new area aimed at".to_owned()
        }
    }

    fn area(&self, id: AreaId) -> Result<&NavArea> {
        self.mesh.nav().areas.iter().find(|area| area.id == id.0).context("no such area")
    }

    fn ladder(&self, id: LadderId) -> Result<&NavLadder> {
        self.mesh.nav().ladders.iter().find(|ladder| ladder.id == id.0).context("no such ladder")
    }

    fn aim(&self, area: AreaId) -> Result<String> {
        let area = self.mesh.shape(area)?;
        Ok(aim_down(area.level(area.centre()), 0))
    }

    /// Marks one area and aims at another.
    fn mark_and_aim(&self, marked: AreaId, aimed: AreaId) -> Result<String> {
        Ok(match marked < self.first_new {
            true => format!("{}; nav_corner_select; nav_mark {marked}", self.aim(aimed)?),
            false => format!("{}; nav_mark; {}", self.aim(marked)?, self.aim(aimed)?),
        })
    }

    fn connect(&mut self, from: AreaId, to: AreaId, verb: &str) -> Result<()> {
        let purpose = format!("{verb} {} to {}", self.name(from), self.name(to));
        self.push(purpose, format!("{}; nav_connect", self.mark_and_aim(from, to)?));
        Ok(())
    }

    fn cut(&mut self, from: AreaId, to: AreaId, keeps_way_back: bool) -> Result<()> {
        let choose = match from.max(to) < self.first_new {
            true => [from, to].map(|id| format!("nav_add_to_selected_set_by_id {id}")).join("; "),
            false => self.mark_and_aim(from.min(to), from.max(to))?,
        };
        let purpose = format!("disconnect {} and {}, both ways", self.name(from), self.name(to));
        self.push(purpose, format!("{choose}; nav_disconnect"));
        if keeps_way_back && self.area(to)?.links.iter().any(|side| side.contains(&from.0)) {
            self.connect(to, from, "put the way back again: link")?;
        }
        Ok(())
    }

    fn split(&mut self, area: AreaId, axis: usize, at: f32) -> Result<()> {
        let shape = self.mesh.shape(area)?;
        let mut cut = shape.centre();
        cut[axis] = at;
        let (name, yaw) = [("x", 90), ("y", 0)][axis];
        let aim = aim_down(shape.level(cut), yaw);
        let purpose = format!("split {} at {name} = {at}", self.name(area));
        self.push(purpose, format!("nav_snap_to_grid 3; {aim}; nav_split"));
        let halves = self.mesh.next_id().0..;
        self.mesh.apply(&MeshEdit::Split { area, axis, at })?;
        let mut one_way = Vec::new();
        for from in &self.mesh.nav().areas {
            for side in Direction::ALL {
                for &half in from.links[side as usize].iter().filter(|id| halves.contains(id)) {
                    let back = &self.area(AreaId(half))?.links[side.opposite() as usize];
                    one_way.extend((!back.contains(&from.id)).then_some((from.id, half)));
                }
            }
        }
        let verb = "the split loses one-way links: link";
        one_way.into_iter().try_for_each(|(from, to)| self.connect(AreaId(from), AreaId(to), verb))
    }

    fn attach(&mut self, ladder: LadderId, slot: Slot, area: Option<AreaId>) -> Result<()> {
        let old = AreaId(slot.of(self.ladder(ladder)?));
        if old.0 != 0 {
            self.on_ladder(old, ladder, "disconnect", "nav_disconnect")?;
        }
        let Some(area) = area else { return Ok(()) };
        self.fill(ladder, slot, area)?;
        let aim = aim_at_ladder(self.ladder(ladder)?);
        ensure!(area < self.first_new, "a ladder is aimed at before anything is marked");
        let purpose = format!("let bots onto ladder {ladder} from area {area}");
        self.push(purpose, format!("{aim}; nav_mark {area}; nav_connect"));
        Ok(())
    }

    /// Has a ladder name an area. The editor chooses the slot by where the area lies.
    fn fill(&mut self, id: LadderId, slot: Slot, area: AreaId) -> Result<()> {
        let (ladder, centre) = (self.ladder(id)?, self.mesh.shape(area)?.centre());
        let toward = |side: &Direction| (centre - ladder.top).dot(side.vector());
        let side = Direction::ALL.into_iter().max_by(|a, b| toward(a).total_cmp(&toward(b)));
        let is_top = centre.z > ladder.top.midpoint(ladder.bottom).z;
        ensure!(slot.heading(ladder) == side.filter(|_| is_top), "it would take another slot");
        self.on_ladder(area, id, "let bots off at", "nav_connect")
    }

    fn on_ladder(
        &mut self,
        area: AreaId,
        ladder: LadderId,
        verb: &str,
        command: &str,
    ) -> Result<()> {
        let purpose = format!("{verb} {} from ladder {ladder}", self.name(area));
        let aim = self.aim(area)?;
        self.push(
            purpose,
            format!("{aim}; nav_corner_select; nav_mark ladder {ladder}; {command}"),
        );
        Ok(())
    }
}

fn eye_near(point: Vec3) -> String {
    format!("setpos {} {} {}", size(point.x), size(point.y), size(point.z - FEET_BELOW_AIM))
}

fn aim_down(point: Vec3, yaw: u8) -> String {
    format!("{}; setang 89 {yaw} 0", eye_near(point))
}

/// The last command only refreshes the editor's cursor.
fn aim_at_ladder(ladder: &NavLadder) -> String {
    let out = ladder.facing().vector();
    let eye = eye_near(ladder.top.midpoint(ladder.bottom) + out * LADDER_AIM_DISTANCE);
    format!("{eye}; setang 0 {} 0; nav_corner_select", whole(yaw_of(-out)))
}
