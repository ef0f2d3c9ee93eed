//! The part of a walk that explains failures and writes the reports.

use std::path::Path;

use anyhow::Result;
use quick_junit::TestSuite;

use super::job::Job;
use crate::audit::lint::Fault;
use crate::audit::map_audit::MapAudit;
use crate::audit::picture::Picture;
use crate::audit::sites::Failure;
use crate::audit::tally::Tally;
use crate::pool::Pool;
use crate::report::entry::Entries;
use crate::report::html::{self, Chapter};
use crate::report::markdown::list;
use crate::report::markdown::summary::{Missing, Overview, Summary};
use crate::report::{junit, stuck_log};
use crate::store::links::Why;
use crate::store::manifest::Manifest;
use crate::walk::{MapResults, Walker};

pub struct MapReport {
    /// For each of the map's results, in order.
    pub why: Vec<Option<Why>>,
    /// The map's own files in the run, by name.
    pub files: Vec<(String, Vec<u8>)>,
    pub digest: Digest,
}

/// What the reports on the whole run keep of a map once it is out of memory.
pub struct Digest {
    overview: Overview,
    suite: TestSuite,
    chapter: Chapter,
}

/// `out` is the run's folder as the user gave it.
pub fn for_map(
    walker: &Walker,
    results: &MapResults,
    faults: &[Fault],
    out: &Path,
    pool: &Pool,
) -> MapReport {
    let name = &walker.terrain.map.name;
    let audit = MapAudit::new(walker, results, faults, None, pool);
    let why = |failure: &Failure| {
        let (have, need) = failure.diagnosis.measurement().sizes().unzip();
        let (cause, blocker) = (
            failure.diagnosis.cause().name(),
            failure.diagnosis.measurement().blocker_name(&walker.terrain.map.level),
        );
        Why { cause, blocker, have, need }
    };
    let why = audit.failures_by_result().into_iter().map(|failure| failure.map(why)).collect();
    let pictured = &audit.sites[..audit.sites.len().min(html::MOST_PICTURES)];
    let pictures = pool.map(
        pictured,
        || walker.tracer(),
        |tracer, site| Picture::of(walker, tracer, &site.lead),
    );
    let entries = Entries::new(&audit, out);
    let files = vec![
        (format!("maps/{name}.md"), list::render(&audit, &entries).into_bytes()),
        (format!("maps/{name}.stuck.log"), stuck_log::render(&audit.sites).into_bytes()),
    ];
    let digest = Digest {
        overview: Overview::of(&audit, &entries),
        suite: junit::suite(&audit),
        chapter: Chapter::new(&audit, &entries, &pictures),
    };
    MapReport { why, files, digest }
}

/// The files about the whole run. There are no digests under `--no-report`.
pub fn for_run(
    job: &Job,
    manifest: &Manifest,
    tally: &Tally,
    digests: Vec<Digest>,
) -> Result<Vec<(String, Vec<u8>)>> {
    let parts = digests.into_iter().map(|digest| (digest.overview, digest.suite, digest.chapter));
    let (overviews, suites, chapters): (Vec<_>, Vec<_>, Vec<_>) = parts.collect();
    let lacking = manifest.maps.iter().filter(|map| !map.missing_models.is_empty());
    let summary = Summary {
        name: &job.name,
        plan: &job.plan,
        tally,
        maps: manifest.maps.len(),
        links: manifest.maps.iter().map(|map| map.links).sum(),
        overviews,
        missing: lacking
            .map(|map| Missing {
                map: &map.name,
                models: &map.missing_models,
                searched: &map.searched,
            })
            .collect(),
        unread: manifest.unread.iter().map(|unread| unread.error.as_str()).collect(),
        skipped: &manifest.skipped,
        warnings: &manifest.warnings,
    };
    let mut files = vec![("summary.md".to_owned(), summary.render().into_bytes())];
    if job.writes_reports {
        let unread = (manifest.unread.iter()).map(|unread| {
            junit::unread_suite(unread.map.as_deref().unwrap_or("inputs"), &unread.error)
        });
        files.push(("junit.xml".to_owned(), junit::render(suites.into_iter().chain(unread))?));
        let page = html::render(&job.name, &job.plan, chapters, &summary.unread);
        files.push(("report.html".to_owned(), page));
    }
    Ok(files)
}
