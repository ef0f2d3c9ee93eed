//! Mends one task on its patch: edit after edit, each proved on top of those before it.

use std::collections::HashSet;

use anyhow::Result;

use super::bench::{Batch, Bench, Score, Scores, Terms};
use super::draft::Lineage;
use super::propose::Proposer;
use super::prove::{Beyond, Proved, prove};
use super::reach::{Rewiring, TesterView, Ways};
use super::task::{Aim, Goal, Passage, Task, Trouble};
use super::{Objection, Remedy, Step, Tried};
use crate::bot::Terrain;
use crate::load::Map;
use crate::mesh::edit::Editor;
use crate::mesh::{AreaId, AreaIndex, Link, LinkId, Way};
use crate::world::Tracer;

/// With fewer failing trials than this on a link, any edit may seem to cure it by luck.
const LEAST_FAILING: u32 = 3;

/// What the search made of a task. Its ids are the whole mesh's, and those of its new areas.
pub(super) struct Found {
    pub steps: Vec<Step>,
    pub rewiring: Rewiring,
    pub is_done: bool,
    /// What was tried in vain.
    pub tried: Vec<Tried>,
    /// The trials of a site's links before the first step and after the last.
    pub figures: [Score; 2],
    /// The patch after the last step.
    pub map: Map,
    pub editor: Editor,
}

pub(super) struct TaskSearch<'a> {
    pub terms: &'a Terms<'a>,
    pub ways: &'a Ways<'a>,
    pub tracer: &'a Tracer<'a>,
    pub task: &'a Task,
}

/// The patch between two steps.
struct Stage<'a> {
    search: &'a TaskSearch<'a>,
    bench: Bench<'a>,
    /// From the patch's ids to the whole mesh's.
    lineage: &'a Lineage,
    rewiring: &'a Rewiring,
}

impl TaskSearch<'_> {
    pub fn run(&self, editor: Editor) -> Result<Found> {
        let map = self.ways.walker.terrain.map.with_nav(editor.nav().clone())?;
        let (steps, tried, figures, rewiring) = Default::default();
        let mut found = Found { steps, rewiring, is_done: false, tried, figures, map, editor };
        let (mut lineage, mut scores) = (Lineage::default(), Scores::new());
        let (mut attempted, mut standing) = (HashSet::new(), Vec::new());
        loop {
            let terrain = Terrain::new(&found.map);
            let bench = Bench::new(self.terms, &terrain, self.tracer, scores);
            let stage = Stage { search: self, bench, lineage: &lineage, rewiring: &found.rewiring };
            let earlier = std::mem::replace(&mut standing, stage.standing());
            found.figures[1] = standing.iter().copied().sum();
            match found.steps.last_mut() {
                Some(step) => self.credit(step, &earlier, &standing),
                None => found.figures[0] = found.figures[1],
            }
            let aims = stage.aims();
            found.is_done = aims.is_empty();
            let mut aims = aims.into_iter().filter(|(key, _)| attempted.insert(*key));
            let next = aims.find_map(|(_, aim)| stage.best(&aim, &found.editor, &mut found.tried));
            drop(stage);
            let Some(Proved { draft, map, scores: known, rewiring, places, added }) = next else {
                break;
            };
            let mut step = Step::plain(draft.remedy, self.task.position, found.editor.next_id());
            if self.troubles().is_empty() {
                step.figures[1] = added;
            }
            lineage.extend(&draft.lineage);
            found.steps.push(Step { edits: draft.edits, lineage: lineage.clone(), places, ..step });
            found.rewiring.extend(&rewiring);
            (found.map, found.editor, scores) = (map, draft.editor, known);
        }
        Ok(found)
    }

    fn troubles(&self) -> &[Trouble] {
        if let Goal::Cure(troubles) = &self.task.goal { troubles } else { &[] }
    }

    /// Gives a step the figures of the site's links that it made better.
    fn credit(&self, step: &mut Step, before: &[Score], after: &[Score]) {
        for (trouble, (&before, &after)) in self.troubles().iter().zip(before.iter().zip(after)) {
            if after.failing < before.failing {
                if step.links.is_empty() {
                    step.position = trouble.spot;
                }
                step.links.push(trouble.link.id);
                step.figures = [step.figures[0] + before, step.figures[1] + after];
            }
        }
    }
}

impl<'a> Stage<'a> {
    fn original(&self, area: AreaId) -> AreaId {
        self.search.ways.lineage.area(self.lineage.area(area))
    }

    fn original_link(&self, link: LinkId) -> LinkId {
        self.search.ways.lineage.link(self.lineage.link(link))
    }

    /// The links that have come of one of the original mesh.
    fn heirs(&self, id: LinkId) -> impl Iterator<Item = &'a Link> {
        self.bench.mesh().all_links().iter().filter(move |link| self.original_link(link.id) == id)
    }

    /// The trials of each of a site's links, on the seed for proofs.
    fn standing(&self) -> Vec<Score> {
        let score = |trouble: &Trouble| {
            let heirs: Vec<&Link> = self.heirs(trouble.link.id).collect();
            trouble.score(&self.bench, &heirs, Batch::Proof)
        };
        self.search.troubles().iter().map(score).collect()
    }

    /// What is still to be done. Each aim is taken up once, and is known by its link if it has one.
    fn aims(&self) -> Vec<(Option<LinkId>, Aim<'a>)> {
        match self.search.task.goal {
            Goal::Cure(ref troubles) => {
                let failing = troubles.iter().flat_map(|trouble| {
                    let fails = |link: &&Link| {
                        trouble.score(&self.bench, &[link], Batch::Proof).failing >= LEAST_FAILING
                            && trouble
                                .parts(&self.bench, &[link], Batch::Choice)
                                .any(|part| part.failing > 0)
                    };
                    self.heirs(trouble.link.id).filter(fails).map(move |&link| (link, trouble))
                });
                let failing: Vec<(Link, &Trouble)> = failing.collect();
                let others: Vec<LinkId> = failing.iter().map(|(link, _)| link.id).collect();
                let cure = |(link, trouble): (Link, &'a Trouble)| {
                    (Some(trouble.link.id), Aim::Cure { link, trouble, others: others.clone() })
                };
                failing.into_iter().map(cure).collect()
            }
            _ => self.aim_of_fault().map(|aim| (None, aim)).into_iter().collect(),
        }
    }

    /// None if an earlier edit has removed the fault.
    fn aim_of_fault(&self) -> Option<Aim<'a>> {
        let (mesh, terms) = (self.bench.mesh(), self.search.terms);
        match self.search.task.goal {
            Goal::Join(passage) => {
                let middle = passage.opening[0].midpoint(passage.opening[1]);
                let part_of = |whole: AreaId| {
                    let parts = mesh.areas().iter().filter(|area| self.original(area.id) == whole);
                    let nearest =
                        parts.map(|area| (area.nearest(middle).distance(middle), area.id));
                    nearest.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
                };
                let (from, to) = (part_of(passage.from)?, part_of(passage.to)?);
                let is_unlinked = self.heirs(passage.link()).next().is_none();
                is_unlinked.then_some(Aim::Join(Passage { from, to, ..passage }))
            }
            Goal::Climb(ladder) => {
                let is_climbed = |link: &Link| {
                    link.id.ladder == Some(ladder)
                        && matches!(link.way, Way::Up(_))
                        && terms
                            .players()
                            .all(|t| self.bench.score(link, t, Batch::Usual).is_crossed())
                };
                (!mesh.all_links().iter().any(is_climbed)).then_some(Aim::Climb(ladder))
            }
            Goal::Seal { ref areas, ref ways_in, is_trap } => {
                let links = ways_in.iter().flat_map(|&id| self.heirs(id));
                let links: Vec<LinkId> = links
                    .filter(|link| !is_trap || self.is_trap(link, areas))
                    .map(|l| l.id)
                    .collect();
                (!links.is_empty()).then_some(Aim::Seal(links))
            }
            Goal::Cure(_) | Goal::DropDangling => None,
        }
    }

    /// Whether a link leads every class that plays into areas that it cannot leave.
    fn is_trap(&self, way_in: &Link, areas: &[AreaId]) -> bool {
        let TaskSearch { ways, tracer, terms, .. } = *self.search;
        let whole = ways.walker.terrain.mesh;
        let Some(start) = whole.area_by_id(self.lineage.area(way_in.id.to)) else { return false };
        let is_inside = |area: AreaIndex| areas.contains(&ways.lineage.area(whole[area].id));
        terms.players().all(|tester| {
            let view = TesterView { ways, tracer, rewirings: [self.rewiring; 2], tester };
            view.is_shut_in(start.index, |area| is_inside(area) && !ways.landmarks.contains(&area))
        })
    }

    /// The first candidate that stands. If none does, what was tried is added to `tried`.
    fn best(&self, aim: &Aim, editor: &Editor, tried: &mut Vec<Tried>) -> Option<Proved> {
        let beyond =
            Beyond { ways: self.search.ways, lineage: self.lineage, rewiring: self.rewiring };
        let mut in_vain: Vec<(Remedy, Objection)> = Vec::new();
        for draft in (Proposer { bench: &self.bench, editor }).candidates(aim) {
            let remedy = draft.remedy;
            match prove(&self.bench, draft, aim, &beyond) {
                Ok(proved) => return Some(proved),
                Err(objection) => in_vain.push((remedy, objection)),
            }
        }
        for (remedy, objection) in in_vain {
            let objection = objection.renamed(|id| self.original_link(id));
            // Of one remedy's objections, that it does not work at all says least.
            match tried.iter_mut().find(|known| known.remedy == remedy) {
                Some(known) if known.objection == Objection::StillFails => {
                    known.objection = objection
                }
                Some(_) => {}
                None => tried.push(Tried { remedy, objection }),
            }
        }
        None
    }
}
