//! Carries a job through: loads each map, walks it, and writes the run.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;
use std::time::Instant;

use anyhow::{Result, anyhow, bail};
use indicatif::{ProgressBar, ProgressStyle};

use super::job::Job;
use super::records;
use super::reports::{self, MapReport};
use crate::audit::lint;
use crate::audit::tally::Tally;
use crate::bot::Terrain;
use crate::cli::{Status, console};
use crate::formats::rows::Rows;
use crate::load::{Loader, Map, MapSource};
use crate::pool::Pool;
use crate::rules::Stage;
use crate::store::draft::Draft;
use crate::store::manifest::{self, Input, Manifest, Settings, StoredRuleSet, Unread, WalkedMap};
use crate::store::{links, trials};
use crate::walk::{Doubts, LinkResult, MapResults, Plan, Walker};
use crate::words;

/// The steps of the progress bar for each map.
const STEPS_A_MAP: u64 = 1000;

/// A run that has been written.
pub struct Completed {
    pub manifest: Manifest,
    pub tally: Tally,
    /// `Done`, or `Incomplete` if a map could not be read or `--strict` missed a model.
    pub status: Status,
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

/// Walks a job's maps into the folder `out`. Errors and warnings about single maps go to stderr.
/// If no map can be walked, that is an error and `out` stays as it was.
pub fn run(job: &Job, out: &Path) -> Result<Completed> {
    let began = Instant::now();
    job.found.skipped.iter().for_each(console::skipped);
    if job.found.maps.is_empty() {
        return Err(nothing_to_walk(job));
    }
    job.found.errors.iter().for_each(console::error);
    let loader = Loader::new(&job.game)?;
    let mut draft = Draft::begin(out)?;
    draft.append("links.csv", links::HEADER.as_bytes())?;
    draft.append("trials.csv", trials::HEADER.as_bytes())?;

    let (mut manifest, mut tally, mut digests) =
        (blank_manifest(job), Tally::default(), Vec::new());
    let (pool, bar) = (Pool::new(job.jobs), progress_bar(job));
    let mut last_error = None;
    let work = |source: &MapSource| {
        bar.set_message(crate::report::escape::line(source.name()));
        (
            source.name().to_owned(),
            loader.load(source).map(|map| walk_map(job, &map, out, &pool, &bar)),
        )
    };
    let streamed = pool.stream(&job.found.maps, work, |(name, output)| {
        match output {
            Ok(output) => {
                bar.suspend(|| output.warnings.iter().for_each(console::warn));
                output.files.iter().try_for_each(|(name, bytes)| draft.append(name, bytes))?;
                tally.add(&output.tally);
                digests.extend(output.digest);
                manifest.maps.push(output.record);
                manifest.inputs.extend(output.inputs);
                manifest.warnings.extend(output.warnings);
                manifest.trials += output.trials;
                manifest.ticks += output.ticks;
            }
            Err(error) => {
                bar.inc(STEPS_A_MAP);
                manifest.unread.push(Unread { map: Some(name), error: format!("{error:#}") });
                if job.found.maps.len() > 1 {
                    bar.suspend(|| console::error(&error));
                } else {
                    last_error = Some(error);
                }
            }
        }
        anyhow::Ok(())
    });
    bar.finish_and_clear();
    streamed?;
    if manifest.maps.is_empty() {
        return Err(
            last_error.unwrap_or_else(|| anyhow!("no map could be read, so nothing was written"))
        );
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
    Ok(Completed { status: status_of(job, &manifest), manifest, tally })
}

/// Prints all the errors but the last, and returns that one.
fn nothing_to_walk(job: &Job) -> anyhow::Error {
    match job.found.errors.split_last() {
        Some((last, others)) => {
            others.iter().for_each(console::error);
            anyhow!("{last:#}")
        }
        None if job.only.is_empty() => anyhow!("{}: there is no map to walk", job.name),
        None => anyhow!("no map matches {}", job.only.join(" or ")),
    }
}

fn status_of(job: &Job, manifest: &Manifest) -> Status {
    let lacking = manifest.maps.iter().filter(|map| !map.missing_models.is_empty()).count();
    let fails_strict = job.is_strict && lacking > 0;
    if fails_strict {
        console::error(&anyhow!(
            "--strict: solid models are missing on {}",
            words::count(lacking, "map")
        ));
    }
    if fails_strict || !manifest.unread.is_empty() { Status::Incomplete } else { Status::Done }
}

fn walk_map(job: &Job, map: &Map, out: &Path, pool: &Pool, bar: &ProgressBar) -> MapOutput {
    let terrain = Terrain::new(map);
    let walker = Walker::new(&terrain, &job.plan);
    let (links, done) = (walker.links.len() as u64, Mutex::new(0));
    let advance = || {
        if let (false, Ok(mut done)) = (bar.is_hidden(), done.lock()) {
            bar.inc((*done + 1) * STEPS_A_MAP / links - *done * STEPS_A_MAP / links);
            *done += 1;
        }
    };
    let results = walker.walk(pool, advance);
    let faults = job.writes_reports.then(|| lint::of_map(&terrain, pool));
    let report =
        faults.as_ref().map(|faults| reports::for_map(&walker, &results, faults, out, pool));
    let mut files = csv_files(&walker, &results, report.as_ref(), pool);
    files.push(records::mesh_record(&walker, faults.as_deref(), pool));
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
                links::write(
                    &mut links,
                    map,
                    rules,
                    result,
                    report.and_then(|report| report.why.get(index)?.as_ref()),
                );
                let subject = (result.link.id, result.class);
                trials::write(&mut trials, map, rules, subject, result.goal, &result.trials);
            }
            [
                ("links.csv".to_owned(), links.into_bytes()),
                ("trials.csv".to_owned(), trials.into_bytes()),
            ]
        },
    );
    rendered.into_iter().flatten().collect()
}

fn acted(plan: &Plan, results: &[LinkResult]) -> BTreeMap<String, BTreeMap<String, u64>> {
    let counts = |set| {
        let rules = plan.roster.set(set).settings.iter().map(|setting| setting.definition());
        let mut counts: BTreeMap<&str, u64> =
            rules.filter(|rule| rule.stage == Stage::Trial).map(|rule| (rule.name, 0)).collect();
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
    let plan = &job.plan;
    let sets = plan.roster.indices().map(|index| plan.roster.set(index));
    Manifest {
        format: manifest::FORMAT,
        tool: manifest::TOOL.to_owned(),
        version: manifest::VERSION.to_owned(),
        settings: Settings {
            name: job.name.clone(),
            kinds: plan.kinds.names().map(str::to_owned).collect(),
            classes: plan.classes.iter().map(ToString::to_string).collect(),
            rule_sets: sets
                .map(|set| StoredRuleSet { name: set.name.clone(), rules: set.choices() })
                .collect(),
            trials: plan.trials,
            seed: plan.seed,
            only: job.only.clone(),
            links: plan.links.iter().map(ToString::to_string).collect(),
            game: job.game.iter().map(|path| absolute(path)).collect(),
            report: job.writes_reports,
        },
        inputs: Vec::new(),
        maps: Vec::new(),
        unread: job
            .found
            .errors
            .iter()
            .map(|error| Unread { map: None, error: format!("{error:#}") })
            .collect(),
        skipped: job.found.skipped.clone(),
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

/// It shows only when stderr is a terminal.
fn progress_bar(job: &Job) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:32} {percent:>3}% {elapsed} {wide_msg}");
    ProgressBar::new(job.found.maps.len() as u64 * STEPS_A_MAP)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// Has Ctrl-C remove a folder before the program ends.
pub fn remove_on_interrupt(folder: &Path) {
    crate::store::interrupt::Uninterrupted::begin().remove_on_interrupt(folder);
}
