//! Audits one map, mends it, and checks the mended file as a user would load it.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use super::Request;
use super::files::file_name;
use crate::audit::lint;
use crate::audit::map_audit::MapAudit;
use crate::bot::Terrain;
use crate::formats::nav::{self, NavFile};
use crate::load::{self, Map, MapSource, MeshOrigin, scene_edit};
use crate::mend::{self, Mender, Walked, advice};
use crate::mesh::Kinds;
use crate::movement::Class;
use crate::pool::Pool;
use crate::report::markdown::mends::{MendedMap, Verdict};
use crate::report::mends::{bot_change, map_change};
use crate::run::map_output;
use crate::run::progress::{Progress, STEPS_A_MAP, Stage};
use crate::walk::{MapResults, Plan, Roster, Walker};

/// A map's steps of progress go in equal shares to the audit, the search and the first check.
const STAGE_STEPS: u64 = STEPS_A_MAP / 3;
/// For each check that a mended mesh fails, how many edits near each harm are taken back.
/// After the last the mesh is not written.
const ROLLBACKS: [usize; 9] = [1, 1, 1, 1, 2, 3, 6, 12, 24];

pub struct Output {
    pub map: MendedMap,
    /// The mended mesh.
    pub bytes: Option<Vec<u8>>,
    /// The file that holds the original, unless that is packed in a map or built in.
    pub source: Option<PathBuf>,
    pub warnings: Vec<String>,
    pub lacks_models: bool,
}

/// The plan of the last check, which covers every link and class. None if the job's own does.
pub fn whole_plan(plan: &Plan) -> Result<Option<Plan>> {
    let classes = mend::guarded_classes(plan);
    if plan.kinds == Kinds::all() && plan.links.is_empty() && plan.classes == classes {
        return Ok(None);
    }
    let sets = plan.roster.indices().map(|set| plan.roster.set(set).clone());
    Ok(Some(Plan {
        kinds: Kinds::all(),
        classes,
        are_classes_named: plan.are_classes_named && plan.classes.contains(&Class::Juggernaut),
        roster: Roster::new(sets.collect())?,
        links: Vec::new(),
        ..*plan
    }))
}

pub struct Work<'a> {
    pub request: &'a Request<'a>,
    pub source: &'a MapSource,
    pub whole_plan: Option<&'a Plan>,
    pub pool: &'a Pool,
    pub progress: &'a dyn Progress,
}

impl Work<'_> {
    pub fn mend(&self, map: &Map) -> Result<Output> {
        let (job, pool, progress) = (self.request.job, self.pool, self.progress);
        let terrain = Terrain::new(map);
        let walker = Walker::new(&terrain, &job.plan);
        let results = self.walk(&walker, STAGE_STEPS);
        let faults = lint::of_map(&terrain, pool);
        let audit = MapAudit::new(&walker, &results, &faults, job.logs.on(&map.name), pool);
        let whole = self.whole_plan.map(|plan| {
            let walker = Walker::new(&terrain, plan);
            (self.walk(&walker, 0), walker)
        });
        let (whole_results, whole_walker) =
            whole.as_ref().map_or((&results, &walker), |w| (&w.0, &w.1));
        let original = Walked { walker: whole_walker, results: whole_results, faults: &faults };

        let mut mender = Mender::new(&audit, &whole_results.links, self.request.sites);
        let stage = Stage::new(progress, STAGE_STEPS, mender.tasks());
        mender.work(pool, || stage.finish_task())?;
        drop(stage);
        let other_advice = |site| {
            let bots =
                advice::bot_changes(site).into_iter().map(move |change| bot_change(&change, site));
            advice::map_change(site).map(map_change).into_iter().chain(bots).collect()
        };
        let mut mended = MendedMap {
            name: map.name.clone(),
            outcomes: Vec::new(),
            sites: audit
                .sites
                .iter()
                .map(|site| (site.cause().to_string(), other_advice(site)))
                .collect(),
            totals: Vec::new(),
            verdict: Verdict::NoEdit,
        };
        let bytes = self.settle(&original, &mut mender, &mut mended)?;
        mended.outcomes = mender.outcomes();
        Ok(Output {
            map: mended,
            bytes,
            source: match &map.mesh_origin {
                MeshOrigin::Loose(path) => Some(path.clone()),
                MeshOrigin::Scene => self.source.paths().first().map(PathBuf::from),
                MeshOrigin::Packed(_) => None,
            },
            warnings: map
                .warnings
                .iter()
                .cloned()
                .chain(map.missing_models_warning())
                .chain(map.stale_mesh_warning())
                .collect(),
            lacks_models: !map.level.missing_models.is_empty(),
        })
    }

    fn walk(&self, walker: &Walker, steps: u64) -> MapResults {
        map_output::walk(walker, &self.request.job.focus, self.pool, self.progress, steps)
    }

    /// Checks the mended file and takes edits back until it does no harm. Returns that file.
    fn settle(
        &self,
        original: &Walked,
        mender: &mut Mender,
        mended: &mut MendedMap,
    ) -> Result<Option<Vec<u8>>> {
        let (plan, map) = (original.walker.plan, original.walker.terrain.map);
        let (mut steps, mut rollbacks) = (STEPS_A_MAP - 2 * STAGE_STEPS, ROLLBACKS.into_iter());
        while let Some(nav) = mender.nav() {
            let (bytes, reread) = self.write_and_read(map, &nav)?;
            let terrain = Terrain::new(&reread);
            let walker = Walker::new(&terrain, plan);
            let results = self.walk(&walker, std::mem::take(&mut steps));
            let faults = lint::of_map(&terrain, self.pool);
            let head = Walked { walker: &walker, results: &results, faults: &faults };
            let mut harms = original.harms_in(&head, self.pool);
            if harms.is_empty() {
                let totals = |set| {
                    (plan.roster.set(set).name.clone(), [original.totals(set), head.totals(set)])
                };
                mended.totals = plan.roster.indices().map(totals).collect();
                let file = file_name(&map.name, map.is_scene());
                let needs_analysis = !map.is_scene() && map.nav.analysed && !nav.analysed;
                mended.verdict = Verdict::Written { file, needs_analysis };
                return Ok(Some(bytes));
            }
            let Some(count) = rollbacks.next() else {
                mended.verdict = Verdict::Withheld(harms.swap_remove(0));
                break;
            };
            mender.roll_back(&harms, count)?;
            mender.work(self.pool, || {})?;
        }
        self.progress.advance(steps);
        Ok(None)
    }

    /// The bytes of a mended mesh's file, and the map that a user gets from them.
    fn write_and_read(&self, map: &Map, nav: &NavFile) -> Result<(Vec<u8>, Map)> {
        let Some(text) = self.source.scene_text() else {
            let bytes = nav::write(nav);
            let reread = map.with_nav(nav::read(&bytes)?)?;
            return Ok((bytes, reread));
        };
        let mut text = scene_edit::with_mesh(&text?, nav)?;
        let reread = load::scene_from_text(&map.name, &text)?;
        let original = self.source.paths().first().map(fs::read).transpose()?.unwrap_or_default();
        if original.contains(&b'\r') {
            text = text.replace('\n', "\r\n");
        }
        Ok((text.into_bytes(), reread))
    }
}
