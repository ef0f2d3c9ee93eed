//! Walks and audits one map, and keeps only what the run needs of it.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::focus::Focus;
use super::job::Job;
use super::progress::{Progress, STEPS_A_MAP, Stage};
use super::reports::{self, MapReport};
use crate::audit::lint;
use crate::audit::tally::Tally;
use crate::bot::Terrain;
use crate::formats::rows::Rows;
use crate::load::{InputFile, Map};
use crate::pool::Pool;
use crate::report::entry::Commands;
use crate::report::text::closing::Headlines;
use crate::report::text::faults;
use crate::store::links::{self, LinkRow};
use crate::store::manifest::{Input, WalkedMap};
use crate::store::mesh_record::MeshRecord;
use crate::store::{routes, trials};
use crate::walk::{LinkResult, MapResults, Plan, Walker, journeys};

/// The share of a map's steps of progress that is left for lint, causes and reports.
const AUDIT_STEPS: u64 = STEPS_A_MAP / 5;
/// The rows of so many results are rendered as one task.
const RESULTS_A_PART: usize = 512;

/// What to add to the run's files, by name.
type Files = Vec<(String, Vec<u8>)>;

pub struct MapOutput {
    pub record: WalkedMap,
    pub inputs: Vec<Input>,
    pub headlines: Headlines,
    pub tally: Tally,
    pub trials: u64,
    pub ticks: u64,
    pub files: Files,
    pub digest: Option<reports::Digest>,
}

impl MapOutput {
    pub fn new(
        job: &Job,
        map: &Map,
        commands: &Commands,
        pool: &Pool,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let terrain = Terrain::new(map);
        let walker = Walker::new(&terrain, &job.plan);
        let results = walk(&walker, &job.focus, pool, progress, STEPS_A_MAP - AUDIT_STEPS);

        let _auditing = Stage::new(progress, AUDIT_STEPS, 1);
        let faults = job.is_linted.then(|| lint::of_map(&terrain, pool));
        let reported = faults.as_ref().filter(|_| !job.options.no_report);
        let report = reported
            .map(|faults| reports::of_map(job, &walker, &results, faults, commands, pool))
            .transpose()?;
        let mut files = link_files(&walker, &results, report.as_ref(), pool);
        files.extend(route_files(&walker, &results, report.as_ref()));
        let record = MeshRecord::of_walk(&walker, faults.as_deref(), faults::message, pool);
        files.push((MeshRecord::file_name(&map.name), record.to_bytes()));
        let headlines = Headlines::new(map, &results, faults.as_deref().unwrap_or_default());
        let digest = report.map(|report| {
            files.extend(report.files);
            report.digest
        });
        let input = |file: &InputFile| Input {
            map: map.name.clone(),
            path: absolute(&file.path),
            hash: file.hash.clone(),
        };
        let missing_models = map.level.missing_models.iter().map(|model| model.name.clone());
        Ok(Self {
            record: WalkedMap {
                name: map.name.clone(),
                links: walker.links.len(),
                routes: results.routes.len() as u32,
                missing_models: missing_models.collect(),
                searched: map.level.searched.clone(),
                acted: acted(&job.plan, &results.links),
            },
            inputs: map.files.iter().map(input).collect(),
            headlines,
            tally: Tally::of(&results.links),
            trials: results.links.iter().map(|result| result.trials.len() as u64).sum(),
            ticks: results.ticks,
            files,
            digest,
        })
    }
}

/// Walks the plan's links and then its routes, over so many steps of progress.
pub fn walk(
    walker: &Walker,
    focus: &Focus,
    pool: &Pool,
    progress: &dyn Progress,
    steps: u64,
) -> MapResults {
    let journeys = journeys::draw(walker.terrain, walker.plan, walker.plan.routes);
    let specs: Vec<_> = journeys.iter().map(|journey| journey.spec).collect();
    let stage = Stage::new(progress, steps, walker.links.len() + specs.len());
    let links = focus.walk(walker, pool, || stage.finish_task());
    let routes = walker.walk_routes(&specs, pool, || stage.finish_task());
    MapResults { routes: routes.routes, ticks: links.ticks + routes.ticks, ..links }
}

fn link_files(
    walker: &Walker,
    results: &MapResults,
    report: Option<&MapReport>,
    pool: &Pool,
) -> Files {
    let map = &walker.terrain.map.name;
    let render = |(): &mut (), &(part, results): &(usize, &[LinkResult])| {
        let (mut links, mut trials) = (Rows::new(""), Rows::new(""));
        for (index, result) in (part * RESULTS_A_PART..).zip(results) {
            let rules = &walker.plan.roster.set(result.set).name;
            let why = report.and_then(|report| report.why.get(index)?.as_ref());
            LinkRow::of(map, rules, result, why).write(&mut links);
            let subject = (result.link.id, result.class);
            trials::write(&mut trials, map, rules, subject, result.goal, &result.trials);
        }
        [
            (links::FILE.to_owned(), links.into_bytes()),
            (trials::FILE.to_owned(), trials.into_bytes()),
        ]
    };
    let parts: Vec<_> = results.links.chunks(RESULTS_A_PART).enumerate().collect();
    pool.map(&parts, || (), render).into_iter().flatten().collect()
}

fn route_files(walker: &Walker, results: &MapResults, report: Option<&MapReport>) -> Files {
    if results.routes.is_empty() {
        return Vec::new();
    }
    let (mut rows, mut stuck, map) = (Rows::new(""), Rows::new(""), walker.terrain.map);
    for (index, route) in results.routes.iter().enumerate() {
        let rules = &walker.plan.roster.set(route.set).name;
        routes::write(&mut rows, map, rules, route);
        let site = |event: usize| report?.event_sites.get(index)?.get(event).copied();
        routes::write_stuck(&mut stuck, map, rules, route, site);
    }
    vec![
        (routes::ROUTES_FILE.to_owned(), rows.into_bytes()),
        (routes::STUCK_FILE.to_owned(), stuck.into_bytes()),
    ]
}

/// By rule set and rule, the number of trials in which the rule acted.
fn acted(plan: &Plan, results: &[LinkResult]) -> BTreeMap<String, BTreeMap<String, u64>> {
    let counts = |set| {
        let rules = plan.roster.set(set).settings.iter().map(|setting| setting.definition());
        let mut counts: BTreeMap<&str, u64> =
            rules.filter(|rule| rule.stage.changes_trials()).map(|rule| (rule.name, 0)).collect();
        let trials =
            results.iter().filter(|result| result.set == set).flat_map(|result| &result.trials);
        for name in trials.flat_map(|trial| plan.roster.names_in(set, trial.acted)) {
            *counts.entry(name).or_default() += 1;
        }
        counts.into_iter().map(|(name, count)| (name.to_owned(), count)).collect()
    };
    plan.roster.indices().map(|set| (plan.roster.set(set).name.clone(), counts(set))).collect()
}

/// A path that names no file, as a built-in map's does, becomes empty.
pub fn absolute(path: &Path) -> String {
    let whole = std::path::absolute(path).ok().filter(|whole| whole.exists());
    whole.unwrap_or_default().to_string_lossy().into_owned()
}
