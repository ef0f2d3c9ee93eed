//! Candidates for ladders. A scene's ladder lies on a face of its box and is listed by just the
//! areas that it names, so some are not for scenes.

use anyhow::{Context, Result, ensure};

use super::Proposer;
use crate::bot::SOLID;
use crate::geometry::{Flat, Vec3};
use crate::mend::Remedy;
use crate::mend::draft::Draft;
use crate::mend::patch::EDIT_RANGE;
use crate::mesh::edit::{MeshEdit, Slot};
use crate::mesh::regions::by_position;
use crate::mesh::{Area, AreaId, AreaIndex, Direction, Ladder, LadderId, LadderIndex, Link, Way};
use crate::movement::{HULL_HALF_WIDTH, STEP_HEIGHT};
use crate::world::{Contents, Hull, SKIN};

// Distances, in units.
/// The climbable face is sought from this far in front of the ladder to as far behind it.
const FACE_SEARCH: f32 = 32.0;
/// Moving a ladder out from its wall keeps a climber clear of what juts out beside it.
const MOVES_OUT: [f32; 2] = [4.0, 8.0];
const RIM_STEP: f32 = 2.0;
const MOST_RIM_STEPS: u8 = 40;
const STEPS_SHORT_OF_RIM: [usize; 3] = [0, 1, 2];
/// An area can serve an end of a ladder from this far above or below it.
const END_HEIGHT: f32 = 72.0;
const MOST_AREAS_TRIED: usize = 3;
const EXITS: [Slot; 3] = [Slot::Forward, Slot::Left, Slot::Right];

impl Proposer<'_> {
    pub(super) fn refits(self, ladder: LadderIndex) -> Vec<Result<Draft>> {
        let ladder = &self.bench.mesh()[ladder];
        let mut drafts = vec![self.flipped(ladder)];
        drafts.extend(STEPS_SHORT_OF_RIM.map(|short| self.fitted_to_rim(ladder, short)));
        if !self.bench.map().is_scene() {
            let out = MOVES_OUT.map(|distance| ladder.facing.vector() * distance);
            let onto_face = self.way_to_face(ladder, ladder.facing).filter(|by| by.length() >= 1.0);
            drafts.extend(onto_face.into_iter().chain(out).map(|by| {
                self.draft(Remedy::MoveLadder)
                    .with([MeshEdit::MoveLadder { ladder: ladder.id, by }])
            }));
        }
        drafts
    }

    /// The move that puts a ladder on the climbable face that looks one way, if there is one.
    fn way_to_face(self, ladder: &Ladder, facing: Direction) -> Option<Vec3> {
        let (middle, out, tracer) =
            (ladder.top.midpoint(ladder.bottom), facing.vector(), self.bench.tracer);
        let ray =
            tracer.sweep(Hull::RAY, middle + out * FACE_SEARCH, middle - out * FACE_SEARCH, SOLID);
        let is_climbable = tracer.world().solid(ray.solid?).contents.contains(Contents::LADDER);
        let distance = (ray.end - middle).dot(out) - SKIN;
        (is_climbable && !ray.start_solid).then(|| out * (distance * 100.0).round() / 100.0)
    }

    /// Turned round, onto the face that looks that way. What was its forward area stays an exit.
    fn flipped(self, ladder: &Ladder) -> Result<Draft> {
        let mut draft = self.draft(Remedy::FlipLadder).with([MeshEdit::FlipLadder(ladder.id)])?;
        match self.way_to_face(ladder, ladder.facing.opposite()) {
            Some(by) if by == Vec3::ZERO => {}
            Some(by) => draft.edit(MeshEdit::MoveLadder { ladder: ladder.id, by })?,
            None => ensure!(!self.bench.map().is_scene(), "its box has no such face"),
        }
        if let Some(forward) = ladder.top_forward {
            let area = self.bench.mesh()[forward].id;
            if let Ok(slot) = free_exit(&draft, ladder.id, area) {
                draft.edit(MeshEdit::Attach { ladder: ladder.id, slot, area: Some(area) })?;
                draft.edit(MeshEdit::Attach {
                    ladder: ladder.id,
                    slot: Slot::Behind,
                    area: None,
                })?;
            }
        }
        Ok(draft)
    }

    /// Each top area grows toward the ladder for as long as there is floor, less some steps.
    fn fitted_to_rim(self, ladder: &Ladder, steps_short: usize) -> Result<Draft> {
        let (mesh, mut draft) = (self.bench.mesh(), self.draft(Remedy::FitRim));
        let climber = ladder.top + ladder.facing.vector() * HULL_HALF_WIDTH;
        for area in ladder.top_areas().map(|area| &mesh[area]) {
            let start = area.nearest_inside(climber, RIM_STEP);
            let toward = |side: &Direction| (climber - start).dot(side.vector());
            let sides = Direction::ALL.into_iter();
            let side = sides.max_by(|a, b| toward(a).total_cmp(&toward(b))).context("no side")?;
            let mut edge = start;
            edge[side.axis()] = area.edge(side);
            let is_bare_floor = |point: Vec3| {
                let (from, to) = (point.raised(STEP_HEIGHT), point.raised(-STEP_HEIGHT));
                let is_level =
                    |other: &Area| (other.height_at(point) - point.z).abs() <= STEP_HEIGHT;
                self.bench.tracer.sweep(Hull::RAY, from, to, SOLID).landed()
                    && !mesh.areas_near(point, 0.0).any(is_level)
            };
            let just_short = |step: u8| (f32::from(step) - 0.5) * RIM_STEP;
            let steps = (1..=MOST_RIM_STEPS).take_while(|&step| {
                just_short(step) < (climber - edge).dot(side.vector())
                    && is_bare_floor(edge + side.vector() * just_short(step))
            });
            let gain = side.vector() * steps.count().saturating_sub(steps_short) as f32 * RIM_STEP;
            let on_edge = |corner: Vec3| corner[side.axis()] == area.edge(side);
            let corners =
                area.corners().map(|corner| if on_edge(corner) { corner + gain } else { corner });
            if draft.shape(area.id)?.corners() != corners {
                draft.edit(MeshEdit::Reshape { area: area.id, corners })?;
            }
        }
        Ok(draft)
    }

    /// Another area takes the place of one of a link's ends.
    pub(super) fn reconnections(self, link: &Link, ladder: LadderIndex) -> Vec<Result<Draft>> {
        let ladder = &self.bench.mesh()[ladder];
        let slots = [link.from, link.to].into_iter().filter_map(|area| slot_of(ladder, area));
        let each_area = |slot| {
            self.areas_for(ladder, slot == Slot::Bottom).into_iter().map(move |area| {
                let edit = MeshEdit::Attach { ladder: ladder.id, slot, area: Some(area) };
                self.draft(Remedy::ReconnectLadder).with([edit])
            })
        };
        slots.flat_map(each_area).collect()
    }

    /// For a ladder that no bot gets up: a flip, or an area at the end that has none.
    pub(super) fn completions(self, id: LadderId) -> Vec<Result<Draft>> {
        let mesh = self.bench.mesh();
        let Some(ladder) = mesh.ladders().iter().find(|ladder| ladder.id == id) else {
            return Vec::new();
        };
        let lacks_foot = ladder.bottom_area.is_none();
        let attached = |area: AreaId| {
            let draft = self.draft(Remedy::ReconnectLadder);
            ensure!(lacks_foot || ladder.exits().next().is_none(), "it has both ends");
            let slot = if lacks_foot { Slot::Bottom } else { free_exit(&draft, id, area)? };
            draft.with([MeshEdit::Attach { ladder: id, slot, area: Some(area) }])
        };
        let others = self.areas_for(ladder, lacks_foot).into_iter().map(attached);
        [self.flipped(ladder)].into_iter().chain(others).collect()
    }

    /// The nearest areas to one end of a ladder that it does not name.
    fn areas_for(self, ladder: &Ladder, is_bottom: bool) -> Vec<AreaId> {
        let end = if is_bottom { ladder.bottom } else { ladder.top };
        let climber = end + ladder.facing.vector() * HULL_HALF_WIDTH;
        let reach = END_HEIGHT.min((ladder.top.z - ladder.bottom.z) / 2.0);
        let near = self.bench.mesh().areas_near(end, EDIT_RANGE).filter(|area| {
            (area.height_at(end) - end.z).abs() <= reach && slot_of(ladder, area.index).is_none()
        });
        let mut near: Vec<&Area> = near.collect();
        let distance = |area: &Area| area.nearest(climber).distance(climber);
        near.sort_by(|a, b| {
            distance(a).total_cmp(&distance(b)).then(by_position(a.centre(), b.centre()))
        });
        near.iter().take(MOST_AREAS_TRIED).map(|area| area.id).collect()
    }

    /// What takes a link by a ladder away, and as little else as can be.
    pub(super) fn ladder_cut(self, link: &Link) -> Result<MeshEdit> {
        let ladder = &self.bench.mesh()[link.way.ladder().context("it has no ladder")?];
        let is_up = matches!(link.way, Way::Up(_));
        let top = if is_up { link.to } else { link.from };
        let is_scene = self.bench.map().is_scene();
        match slot_of(ladder, top) {
            Some(slot) if (is_up || is_scene) && ladder.exits().any(|exit| exit != top) => {
                Ok(MeshEdit::Attach { ladder: ladder.id, slot, area: None })
            }
            _ => {
                ensure!(!is_scene, "a scene's ladder cannot lead one way only");
                Ok(MeshEdit::Bar { area: link.id.from, ladder: ladder.id })
            }
        }
    }
}

fn slot_of(ladder: &Ladder, area: AreaIndex) -> Option<Slot> {
    let Ladder { top_forward, top_left, top_right, top_behind, bottom_area, .. } = *ladder;
    let held = [top_forward, top_left, top_right, top_behind, bottom_area];
    Slot::ALL.into_iter().zip(held).find(|&(_, held)| held == Some(area)).map(|(slot, _)| slot)
}

/// The empty exit of a ladder that lies most nearly toward an area.
fn free_exit(draft: &Draft, ladder: LadderId, area: AreaId) -> Result<Slot> {
    let ladder = draft.editor.nav().ladders.iter().find(|known| known.id == ladder.0);
    let ladder = ladder.context("no such ladder")?;
    let toward = draft.shape(area)?.centre() - ladder.top;
    let lies =
        |&slot: &Slot| toward.dot(slot.heading(ladder).map_or(Vec3::ZERO, Direction::vector));
    let free = EXITS.into_iter().filter(|slot| slot.of(ladder) == 0);
    free.max_by(|a, b| lies(a).total_cmp(&lies(b))).context("the ladder has no free exit")
}
