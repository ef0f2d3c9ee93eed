//! Puts the mends of a map together, in rank order, each proved on the mesh as the others left it.
//!
//! The work goes in rounds. A round takes the waiting tasks that lie apart from each other, searches
//! them in parallel and makes their edits in order, so the result is the same at any `--jobs`.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;

use super::bench::{Terms, Tester};
use super::check::Harm;
use super::draft::Lineage;
use super::patch::Patch;
use super::reach::{Rewiring, TesterView, WAY_ROUND_RANGE, Ways};
use super::search::{Found, TaskSearch};
use super::task::{Goal, Phase, Task};
use super::{Left, Objection, Outcome, Remedy, Step, Subject};
use crate::audit::map_audit::MapAudit;
use crate::bot::Terrain;
use crate::formats::nav::NavFile;
use crate::load::Map;
use crate::mesh::edit::{Editor, MeshEdit};
use crate::mesh::{AreaId, AreaIndex, LinkId};
use crate::pool::Pool;
use crate::walk::{LinkResult, Walker};

/// A task that is left is taken up again after a mend beside it, up to this many times in all.
const MOST_SEARCHES: u32 = 3;

/// The mends of one map.
pub struct Mender<'a> {
    map: &'a Map,
    terms: Terms<'a>,
    unsound: HashSet<(LinkId, Tester)>,
    entries: Vec<Entry>,
    /// The sites that get no task.
    passed_over: Vec<Outcome>,
    /// In the order in which they were made.
    mends: Vec<Mend>,
    editor: Editor,
    /// From the edited mesh's ids to the original's.
    lineage: Lineage,
}

struct Entry {
    task: Task,
    is_waiting: bool,
    searches: u32,
    /// The original's areas that its last search could have changed.
    core: BTreeSet<AreaId>,
    left: Option<Left>,
}

/// A task's phase, and how often it has been searched.
type Turn = (Phase, u32);

impl Entry {
    fn turn(&self) -> Option<Turn> {
        self.is_waiting.then(|| (self.task.phase(), self.searches))
    }
}

/// The edits of one search.
struct Mend {
    entry: usize,
    steps: Vec<Step>,
    /// The original's areas that it may have changed, and those that it claimed.
    core: BTreeSet<AreaId>,
    claim: BTreeSet<AreaId>,
}

impl<'a> Mender<'a> {
    /// `results` are of every link and class. With any `sites`, only those are mended, even if they are in doubt.
    pub fn new(audit: &MapAudit<'a>, results: &[LinkResult], sites: &[usize]) -> Self {
        let (map, terms) = (audit.walker.terrain.map, Terms::of(audit));
        let (mut tasks, mut passed_over) = (Vec::new(), Vec::new());
        for site in audit.sites.iter().filter(|s| sites.is_empty() || sites.contains(&s.number)) {
            let left = match Task::of_site(site, &terms, audit.walker) {
                Err(left) => left,
                Ok(_) if sites.is_empty() && !site.is_sure() => Left::InDoubt,
                Ok(task) => {
                    tasks.push(task);
                    continue;
                }
            };
            let (subject, position) = (Subject::Site(site.number), site.position());
            passed_over.push(Outcome { subject, position, steps: Vec::new(), left: Some(left) });
        }
        // A mesh with a dangling reference crashes the game, so none is ever written.
        let faults = audit.faults.iter().filter_map(|fault| Task::of_fault(fault, &terms, map));
        let (dangling, others): (Vec<_>, Vec<_>) =
            faults.partition(|task| matches!(task.goal, Goal::DropDangling));
        tasks.extend(dangling.into_iter().take(1));
        for task in others.into_iter().filter(|_| sites.is_empty()) {
            match task.reason_to_leave(audit.walker) {
                None => tasks.push(task),
                left => {
                    let Task { subject, position, .. } = task;
                    passed_over.push(Outcome { subject, position, steps: Vec::new(), left });
                }
            }
        }
        tasks.sort_by_key(Task::phase);
        let entry =
            |task| Entry { task, is_waiting: true, searches: 0, core: BTreeSet::new(), left: None };
        Self {
            map,
            terms,
            unsound: super::reach::unsound(results),
            entries: tasks.into_iter().map(entry).collect(),
            passed_over,
            mends: Vec::new(),
            editor: Editor::new(NavFile::clone(&map.nav)),
            lineage: Lineage::default(),
        }
    }

    pub fn tasks(&self) -> usize {
        self.entries.len()
    }

    /// Searches until no task waits. `on_task` is called after each task's first search.
    pub fn work(&mut self, pool: &Pool, on_task: impl Fn() + Sync) -> Result<()> {
        while let Some(turn) = self.entries.iter().filter_map(Entry::turn).min() {
            self.round(turn, pool, &on_task)?;
        }
        Ok(())
    }

    fn round(&mut self, turn: Turn, pool: &Pool, on_task: &(impl Fn() + Sync)) -> Result<()> {
        let map = self.map.with_nav(self.editor.nav().clone())?;
        let terrain = Terrain::new(&map);
        let walker = Walker::new(&terrain, self.terms.plan);
        let lineage = self.lineage.clone();
        let ways = Ways::new(&walker, self.map, &lineage, &self.unsound);
        let (chosen, next_id) = (self.lying_apart(turn, &ways), self.editor.next_id());
        let found = pool.map(
            &chosen,
            || walker.tracer(),
            |tracer, (index, patch)| {
                let Entry { task, searches, .. } = &self.entries[*index];
                let search = TaskSearch { terms: &self.terms, ways: &ways, tracer, task };
                let found = search.run(patch.cut_from(&map, next_id)?);
                if *searches == 0 {
                    on_task();
                }
                found
            },
        );
        // Each search took the others' links for granted, so two cuts can each be the other's way round.
        let (mut done, mut standing, tracer) = (Rewiring::default(), Vec::new(), walker.tracer());
        for ((index, patch), found) in chosen.into_iter().zip(found) {
            let found = found?;
            let still_has = |&(link, tester, need)| {
                let rewirings = [&done, &found.rewiring];
                TesterView { ways: &ways, tracer: &tracer, rewirings, tester }.has(need, link)
            };
            if done.closed.is_empty() || found.rewiring.needs.iter().all(still_has) {
                done.extend(&found.rewiring);
                standing.push((index, patch, found));
            }
        }
        for (index, patch, found) in standing {
            let original = |areas: &BTreeSet<AreaIndex>| {
                areas.iter().map(|&a| lineage.area(map.mesh[a].id)).collect()
            };
            self.keep(index, found, next_id, [&patch.core, &patch.claim].map(original))?;
        }
        Ok(())
    }

    /// The tasks whose turn it is, less each that could change what an earlier one depends on.
    fn lying_apart(&self, turn: Turn, ways: &Ways) -> Vec<(usize, Patch)> {
        let (mut claimed, mut chosen) = (HashSet::new(), Vec::new());
        for (index, entry) in self.entries.iter().enumerate() {
            if entry.turn() == Some(turn) {
                let patch = Patch::around(&entry.task, ways);
                if patch.core.iter().all(|area| !claimed.contains(area)) {
                    claimed.extend(patch.claim.iter().copied());
                    chosen.push((index, patch));
                }
            }
        }
        chosen
    }

    /// Makes a search's edits, whose new areas were numbered from `first_id`.
    fn keep(
        &mut self,
        index: usize,
        found: Found,
        first_id: AreaId,
        [core, claim]: [BTreeSet<AreaId>; 2],
    ) -> Result<()> {
        let entry = &mut self.entries[index];
        (entry.is_waiting, entry.searches, entry.core) = (false, entry.searches + 1, core.clone());
        // A site that needs nothing because an earlier edit cured it is not left.
        let is_unshown = found.figures[0].failing > 0 || entry.task.is_on_routes();
        entry.left = match found.is_done {
            true if found.steps.is_empty() && is_unshown => Some(Left::Unshown),
            true => None,
            false => Some(Left::Unmended(found.tried)),
        };
        let mut steps = found.steps;
        if matches!(entry.task.goal, Goal::DropDangling) {
            steps.push(Step::plain(Remedy::DropDangling, entry.task.position, first_id));
            steps[0].edits.push(MeshEdit::DropDangling);
        }
        if steps.is_empty() {
            return Ok(());
        }
        let shift = self.editor.next_id().0 - first_id.0;
        let new = |id: AreaId| if id >= first_id { AreaId(id.0 + shift) } else { id };
        for step in &mut steps {
            step.edits.iter_mut().for_each(|edit| *edit = edit.renumbered(new));
            (step.first_id, step.lineage) = (new(step.first_id), step.lineage.renumbered(new));
        }
        let edits = steps.iter().flat_map(|step| &step.edits);
        let edited: BTreeSet<AreaId> =
            edits.flat_map(MeshEdit::areas).map(|id| self.lineage.area(id)).collect();
        for (other, entry) in self.entries.iter_mut().enumerate() {
            let Some(Left::Unmended(tried)) = &entry.left else { continue };
            let may_have_way_round = !found.rewiring.opened.is_empty()
                && entry.task.position.distance(steps[0].position) <= WAY_ROUND_RANGE
                && tried.iter().any(|tried| matches!(tried.objection, Objection::CutsOff { .. }));
            let may_gain = may_have_way_round || !entry.core.is_disjoint(&edited);
            entry.is_waiting |= may_gain && other != index && entry.searches < MOST_SEARCHES;
        }
        self.make(Mend { entry: index, steps, core, claim })
    }

    fn make(&mut self, mend: Mend) -> Result<()> {
        for step in &mend.steps {
            self.editor.number_from(step.first_id);
            step.edits.iter().try_for_each(|edit| self.editor.apply(edit))?;
            self.lineage.extend(&step.lineage);
        }
        self.mends.push(mend);
        Ok(())
    }

    /// The mended mesh, or None if no edit stands.
    pub fn nav(&self) -> Option<NavFile> {
        (!self.mends.is_empty()).then(|| self.editor.clone().finish())
    }

    /// Takes back the `count` mends most to blame for each harm, for good. Those that were proved on top
    /// of them go too, and their tasks wait again.
    pub fn roll_back(&mut self, harms: &[Harm], count: usize) -> Result<()> {
        let mut blamed: Vec<Option<&Harm>> = vec![None; self.mends.len()];
        for harm in harms {
            let remoteness = |mend: &Mend| {
                mend.steps.iter().map(|step| harm.remoteness(step)).fold(f32::INFINITY, f32::min)
            };
            let suspects = self.mends.iter().enumerate();
            let suspects =
                suspects.filter(|(_, mend)| mend.steps[0].remedy != Remedy::DropDangling);
            let mut suspects: Vec<(usize, f32)> =
                suspects.map(|(turn, mend)| (turn, remoteness(mend))).collect();
            suspects.sort_by(|a, b| a.1.total_cmp(&b.1));
            suspects.iter().take(count).for_each(|&(turn, _)| _ = blamed[turn].get_or_insert(harm));
        }
        (self.editor, self.lineage) =
            (Editor::new(NavFile::clone(&self.map.nav)), Lineage::default());
        let mut undone = BTreeSet::new();
        for (mend, harm) in std::mem::take(&mut self.mends).into_iter().zip(blamed) {
            let entry = &mut self.entries[mend.entry];
            if let Some(harm) = harm {
                (entry.is_waiting, entry.left) = (false, Some(Left::RolledBack(harm.clone())));
            } else if mend.claim.is_disjoint(&undone) {
                self.make(mend)?;
                continue;
            } else {
                entry.is_waiting = !matches!(entry.left, Some(Left::RolledBack(_)));
            }
            undone.extend(mend.core);
        }
        // A site that needed no edit of its own may have owed that to one that is gone.
        for entry in self.entries.iter_mut().filter(|entry| entry.left.is_none()) {
            entry.is_waiting |= !entry.core.is_disjoint(&undone);
        }
        Ok(())
    }

    /// Sites by number, and then faults.
    pub fn outcomes(self) -> Vec<Outcome> {
        let outcome = |Entry { task, left, .. }| Outcome {
            subject: task.subject,
            position: task.position,
            steps: Vec::new(),
            left,
        };
        let mut outcomes: Vec<Outcome> = self.entries.into_iter().map(outcome).collect();
        for Mend { entry, steps, .. } in self.mends {
            outcomes[entry].steps.extend(steps.into_iter().map(|step| Step {
                lineage: self.lineage.of(step.edits.iter().flat_map(MeshEdit::areas)),
                ..step
            }));
        }
        outcomes.extend(self.passed_over);
        outcomes.sort_by_key(|outcome| outcome.subject);
        outcomes
    }
}
