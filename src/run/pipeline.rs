//! Carries a job through: loads each map, walks it, and writes the run.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, bail};

use super::job::Job;
use super::progress::{Progress, STEPS_A_MAP, Stage};
use super::reports::{self, MapReport};
use crate::audit::lint;
use crate::audit::tally::Tally;
use crate::bot::Terrain;
use crate::formats::rows::Rows;
use crate::load::{Loader, Map, MapSource};
use crate::pool::Pool;
use crate::report::text::faults;
use crate::store::draft::Draft;
use crate::store::links::{self, LinkRow};
use crate::store::manifest::{self, Input, Manifest, Settings, Unread, WalkedMap};
use crate::store::mesh_record::MeshRecord;
use crate::store::trials;
use crate::walk::{Doubts, LinkResult, MapResults, Plan, Walker};
use crate::words;

/// A run that has been written.
pub struct Completed {
    pub manifest: Manifest,
    pub tally: Tally,
    /// Why it is not the whole job: inputs that could not be read, and models that `--strict` misses.
    pub errors: Vec<String>,
}

/// No map could be walked, so nothing was written.
#[derive(Debug, thiserror::Error)]
#[error("{last_error}")]
pub struct NothingWalked {
    pub skipped: Vec<String>,
    pub earlier_errors: Vec<String>,
    last_error: String,
}

/// All that is kept of a map once it has been walked.
struct MapOutput {
    record: WalkedMap,
    inputs: Vec<Input>,
    warnings: Vec<String>,
    tally: Tally,
    trials: u64,
    ticks: u64,
    /// What to add to the run's files, by name.
    files: Vec<(String, Vec<u8>)>,
    digest: Option<reports::Digest>,
}

/// Walks a job's maps into the folder `out`. If no map can be walked, the error is
/// [`NothingWalked`] and `out` stays as it was.
pub fn walk(job: &Job, out: &Path, progress: &dyn Progress) -> Result<Completed> {
    let (began, mut manifest) = (Instant::now(), blank_manifest(job));
    if job.found.maps.is_empty() {
        return Err(nothing_walked(job, manifest).into());
    }
    let (loader, pool) = (Loader::new(&job.game)?, Pool::new(job.jobs));
    let mut draft = Draft::begin(out)?;
    draft.append(links::FILE, links::HEADER.as_bytes())?;
    draft.append(trials::FILE, trials::HEADER.as_bytes())?;

    let (mut tally, mut digests) = (Tally::default(), Vec::new());
    let work = |source: &MapSource| {
        progress.begin_map(source.name());
        let output = loader.load(source).map(|map| walk_map(job, &map, out, &pool, progress));
        output.map_err(|error| Unread {
            map: Some(source.name().to_owned()),
            error: format!("{error:#}"),
        })
    };
    pool.stream(&job.found.maps, work, |output| {
        match output {
            Ok(output) => {
                output.files.iter().try_for_each(|(name, bytes)| draft.append(name, bytes))?;
                tally.add(&output.tally);
                digests.extend(output.digest);
                manifest.maps.push(output.record);
                manifest.inputs.extend(output.inputs);
                manifest.warnings.extend(output.warnings);
                manifest.trials += output.trials;
                manifest.ticks += output.ticks;
            }
            Err(unread) => {
                progress.advance(STEPS_A_MAP);
                manifest.unread.push(unread);
            }
        }
        anyhow::Ok(())
    })?;
    if manifest.maps.is_empty() {
        return Err(nothing_walked(job, manifest).into());
    }
    if !job.plan.links.is_empty() && manifest.maps.iter().all(|map| map.links == 0) {
        let ids: Vec<String> = job.plan.links.iter().map(|id| id.for_shell()).collect();
        bail!("--link {}: no chosen map has such a link of the chosen kinds", ids.join(","));
    }
    for (name, bytes) in reports::for_run(job, &manifest, &tally, digests)? {
        draft.append(&name, &bytes)?;
    }
    manifest.seconds = (began.elapsed().as_secs_f64() * 1000.0).round() / 1000.0;
    draft.commit(&mut manifest)?;
    Ok(Completed { errors: errors(job, &manifest), manifest, tally })
}

fn nothing_walked(job: &Job, manifest: Manifest) -> NothingWalked {
    let mut errors: Vec<String> = manifest.unread.into_iter().map(|unread| unread.error).collect();
    if job.found.maps.len() > 1 {
        errors.push("no map could be read, so nothing was written".to_owned());
    }
    let last_error = errors.pop().unwrap_or_else(|| match &job.only[..] {
        [] => format!("{}: there is no map to walk", job.name),
        patterns => format!("no map matches {}", patterns.join(" or ")),
    });
    NothingWalked { skipped: manifest.skipped, earlier_errors: errors, last_error }
}

fn errors(job: &Job, manifest: &Manifest) -> Vec<String> {
    let lacking = manifest.maps.iter().filter(|map| !map.missing_models.is_empty()).count();
    let strict = (job.is_strict && lacking > 0)
        .then(|| format!("--strict: solid models are missing on {}", words::count(lacking, "map")));
    manifest.unread.iter().map(|unread| unread.error.clone()).chain(strict).collect()
}

fn walk_map(job: &Job, map: &Map, out: &Path, pool: &Pool, progress: &dyn Progress) -> MapOutput {
    let terrain = Terrain::new(map);
    let walker = Walker::new(&terrain, &job.plan);
    let stage = Stage::new(progress, STEPS_A_MAP, walker.links.len());
    let results = walker.walk(pool, || stage.finish_task());
    let faults = job.writes_reports.then(|| lint::of_map(&terrain, pool));
    let report =
        faults.as_ref().map(|faults| reports::for_map(&walker, &results, faults, out, pool));
    let mut files = csv_files(&walker, &results, report.as_ref(), pool);
    let record = MeshRecord::of_walk(&walker, faults.as_deref(), faults::message, pool);
    files.push((MeshRecord::file_name(&map.name), record.to_bytes()));
    let digest = report.map(|report| {
        files.extend(report.files);
        report.digest
    });
    let input = |file: &crate::load::InputFile| Input {
        map: map.name.clone(),
        path: absolute(&file.path),
        hash: file.hash.clone(),
    };
    MapOutput {
        record: WalkedMap {
            name: map.name.clone(),
            links: walker.links.len(),
            routes: 0,
            missing_models: map
                .level
                .missing_models
                .iter()
                .map(|model| model.name.clone())
                .collect(),
            searched: map.level.searched.clone(),
            acted: acted(&job.plan, &results.links),
        },
        inputs: map.files.iter().map(input).collect(),
        warnings: warnings(map, &results.links),
        tally: Tally::of(&results.links),
        trials: results.links.iter().map(|result| result.trials.len() as u64).sum(),
        ticks: results.ticks,
        files,
        digest,
    }
}

fn csv_files(
    walker: &Walker,
    results: &MapResults,
    report: Option<&MapReport>,
    pool: &Pool,
) -> Vec<(String, Vec<u8>)> {
    const RESULTS_A_PART: usize = 512;
    let map = &walker.terrain.map.name;
    let parts: Vec<_> = results.links.chunks(RESULTS_A_PART).enumerate().collect();
    let rendered = pool.map(
        &parts,
        || (),
        |(), &(part, results)| {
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
        },
    );
    rendered.into_iter().flatten().collect()
}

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

fn warnings(map: &Map, results: &[LinkResult]) -> Vec<String> {
    let mut warnings: Vec<String> = map.warnings.iter().cloned().chain(map.gaps()).collect();
    if results.iter().any(|result| result.confidence.contains(Doubts::UNMODELLED_LADDER)) {
        warnings.push(
            "func_useableladder is not modelled; its links are marked unmodelled-ladder".to_owned(),
        );
    }
    warnings.iter().map(|warning| format!("{}: {warning}", map.name)).collect()
}

fn blank_manifest(job: &Job) -> Manifest {
    let game = job.game.iter().map(|path| absolute(path)).collect();
    Manifest {
        format: manifest::FORMAT,
        tool: manifest::TOOL.to_owned(),
        version: manifest::VERSION.to_owned(),
        settings: Settings::new(&job.name, &job.plan, job.only.clone(), game, job.writes_reports),
        inputs: Vec::new(),
        maps: Vec::new(),
        unread: job
            .found
            .errors()
            .map(|error| Unread { map: None, error: error.to_string() })
            .collect(),
        skipped: job.found.skipped().map(ToString::to_string).collect(),
        warnings: Vec::new(),
        trials: 0,
        ticks: 0,
        seconds: 0.0,
        files: Vec::new(),
    }
}

/// A path that names no file, as a built-in map's does, becomes empty.
fn absolute(path: &Path) -> String {
    let whole = std::path::absolute(path).ok().filter(|whole| whole.exists());
    whole.unwrap_or_default().to_string_lossy().into_owned()
}
