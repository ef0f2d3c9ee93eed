//! Carries a job through: loads each map, walks it, and writes the run.

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, bail};

use super::job::Job;
use super::map_output::{MapOutput, absolute};
use super::progress::{Progress, STEPS_A_MAP};
use super::reports;
use crate::audit::tally::Tally;
use crate::load::{Loader, MapSource};
use crate::pool::Pool;
use crate::report::entry::Commands;
use crate::report::overview::Overview;
use crate::report::text::closing::Headlines;
use crate::store::draft::Draft;
use crate::store::manifest::{self, Manifest, Settings, Unread};
use crate::store::{links, routes, trials};
use crate::words;

/// A run that has been written.
pub struct Completed {
    pub manifest: Manifest,
    pub tally: Tally,
    /// For each map that was walked.
    pub headlines: Vec<Headlines>,
    /// Likewise, if there are reports.
    pub overviews: Vec<Overview>,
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

/// Walks a job's maps into the folder `out`. If no map can be walked, the error is
/// [`NothingWalked`] and `out` stays as it was.
///
/// `mend_arguments` gives, for a map's name, the arguments of the `mend` command in its reports.
pub fn walk(
    job: &Job,
    out: &Path,
    mend_arguments: &(dyn Fn(&str) -> Vec<String> + Sync),
    progress: &dyn Progress,
) -> Result<Completed> {
    let (began, mut manifest) = (Instant::now(), blank_manifest(job));
    if job.found.maps.is_empty() {
        return Err(nothing_walked(job, manifest).into());
    }
    let (loader, pool) = (Loader::new(&job.game)?, Pool::new(job.threads));
    let mut draft = Draft::begin(out)?;
    draft.append(links::FILE, links::HEADER.as_bytes())?;
    draft.append(trials::FILE, trials::HEADER.as_bytes())?;
    if job.plan.routes > 0 {
        draft.append(routes::ROUTES_FILE, routes::ROUTES_HEADER.as_bytes())?;
        draft.append(routes::STUCK_FILE, routes::STUCK_HEADER.as_bytes())?;
    }

    let (mut tally, mut digests, mut headlines) = (Tally::default(), Vec::new(), Vec::new());
    let work = |source: &MapSource| {
        progress.begin_map(source.name());
        let commands = Commands { run: out, mend: &mend_arguments(source.name()) };
        let output = loader
            .load(source)
            .and_then(|map| MapOutput::new(job, &map, &commands, &pool, progress));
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
                manifest.warnings.extend(output.headlines.named_warnings());
                headlines.push(output.headlines);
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
    let overviews = Vec::from_iter(digests.iter().map(|digest| digest.overview.clone()));
    for (name, bytes) in reports::for_run(job, &manifest, &tally, digests)? {
        draft.append(&name, &bytes)?;
    }
    manifest.seconds = began.elapsed().as_millis() as f64 / 1000.0;
    draft.commit(&mut manifest)?;
    Ok(Completed { errors: errors(job, &manifest), manifest, tally, headlines, overviews })
}

fn nothing_walked(job: &Job, manifest: Manifest) -> NothingWalked {
    let mut errors: Vec<String> = manifest.unread.into_iter().map(|unread| unread.error).collect();
    if job.found.maps.len() > 1 {
        errors.push("no map could be read, so nothing was written".to_owned());
    }
    let last_error = errors.pop().unwrap_or_else(|| match &job.only[..] {
        [] => format!("{}: there is no map to walk", job.inputs.name),
        patterns => format!("no map matches {}", patterns.join(" or ")),
    });
    NothingWalked { skipped: manifest.skipped, earlier_errors: errors, last_error }
}

fn errors(job: &Job, manifest: &Manifest) -> Vec<String> {
    let lacking = manifest.maps.iter().filter(|map| !map.missing_models.is_empty()).count();
    let strict = (job.options.strict && lacking > 0)
        .then(|| format!("--strict: solid models are missing on {}", words::count(lacking, "map")));
    manifest.unread.iter().map(|unread| unread.error.clone()).chain(strict).collect()
}

fn blank_manifest(job: &Job) -> Manifest {
    let game = job.game.iter().map(|path| absolute(path)).collect();
    Manifest {
        format: manifest::FORMAT,
        tool: manifest::TOOL.to_owned(),
        version: manifest::VERSION.to_owned(),
        settings: Settings::new(
            &job.inputs.name,
            &job.plan,
            job.only.clone(),
            game,
            !job.options.no_report,
        ),
        inputs: Vec::new(),
        maps: Vec::new(),
        unread: job
            .found
            .errors()
            .map(|error| Unread { map: None, error: error.to_string() })
            .collect(),
        skipped: job.found.skipped().map(ToString::to_string).collect(),
        warnings: job.warnings.clone(),
        trials: 0,
        ticks: 0,
        seconds: 0.0,
        files: Vec::new(),
    }
}
