//! Carries `mend` through: mends each map, and then puts the files in place.

mod files;
mod map;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::job::Job;
use super::progress::{Progress, STEPS_A_MAP};
use crate::load::{Loader, MapSource};
use crate::pool::Pool;
use crate::report::markdown::mends::{self, MendedMap};
use map::Work;

pub const REPORT: &str = "mends.md";
pub const TABLE: &str = "mends.csv";

pub struct Request<'a> {
    pub job: &'a Job,
    /// If any, only these sites of each map are mended.
    pub sites: &'a [usize],
    pub out: &'a Path,
    pub is_in_place: bool,
}

#[derive(Default)]
pub struct Completed {
    pub maps: Vec<MendedMap>,
    /// Each input that was replaced, and its backup.
    pub backups: Vec<(PathBuf, PathBuf)>,
    pub warnings: Vec<String>,
    /// Why it is not the whole job.
    pub errors: Vec<String>,
}

/// Nothing is written until every map is done, and then each file appears whole.
pub fn mend(request: &Request, progress: &dyn Progress) -> Result<Completed> {
    let job = request.job;
    ensure!(!job.found.maps.is_empty(), "no map was found or chosen");
    request.check_output_folder()?;
    let (loader, pool) = (Loader::new(&job.game)?, Pool::new(job.threads));
    let whole_plan = map::whole_plan(&job.plan)?;
    let (mut done, mut files) = (Completed::default(), Vec::new());
    let work = |source: &MapSource| {
        progress.begin_map(source.name());
        let map = loader.load(source).inspect_err(|_| progress.advance(STEPS_A_MAP))?;
        let work = Work { request, source, whole_plan: whole_plan.as_ref(), pool: &pool, progress };
        work.mend(&map).with_context(|| map.name.clone())
    };
    pool.stream(&job.found.maps, work, |output| match output {
        Ok(output) => request.add(output, &mut done, &mut files),
        Err(error) => {
            done.errors.push(format!("{error:#}"));
            Ok(())
        }
    })?;
    if done.maps.is_empty() {
        return Ok(done);
    }
    let most = done.maps.iter().map(|map| map.sites.len()).max().unwrap_or(0);
    for site in request.sites {
        ensure!(*site <= most, "--site {site}: there is no such site; the list has {most}");
    }
    let unread = job.found.errors().map(ToString::to_string).chain(done.errors.iter().cloned());
    let report = mends::render(&done.maps, &unread.collect::<Vec<_>>());
    files.push((request.out.join(TABLE), mends::csv(&done.maps)));
    files.push((request.out.join(REPORT), report.into_bytes()));
    let stale = request.stale_meshes(&done.maps);
    files::place(&files, &stale)?;
    Ok(done)
}
