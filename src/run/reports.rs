//! The part of a walk that explains failures and writes the reports.

use anyhow::Result;
use quick_junit::TestSuite;

use super::job::Job;
use crate::audit::causes::Diagnosis;
use crate::audit::lint::Fault;
use crate::audit::map_audit::MapAudit;
use crate::audit::picture::Drawings;
use crate::audit::sites::Failure;
use crate::audit::tally::Tally;
use crate::formats::rows::Rows;
use crate::mend::advice;
use crate::pool::Pool;
use crate::report::entry::{Commands, Entries};
use crate::report::html::{self, Chapter};
use crate::report::markdown::list;
use crate::report::markdown::summary::Summary;
use crate::report::overview::Overview;
use crate::report::{junit, mends, stuck_log};
use crate::store::links::Reason;
use crate::store::manifest::Manifest;
use crate::store::sites;
use crate::walk::{MapResults, Walker};

pub struct MapReport {
    /// For each of the map's results, in order.
    pub why: Vec<Option<Reason<'static>>>,
    /// For each of its routes in order, the site of each stuck event.
    pub event_sites: Vec<Vec<usize>>,
    /// The map's own files in the run, by name.
    pub files: Vec<(String, Vec<u8>)>,
    pub digest: Digest,
}

/// What the reports on the whole run keep of a map once it is out of memory.
pub struct Digest {
    pub overview: Overview,
    site_rows: Vec<u8>,
    suite: TestSuite,
    chapter: Chapter,
}

pub fn of_map(
    job: &Job,
    walker: &Walker,
    results: &MapResults,
    faults: &[Fault],
    commands: &Commands,
    pool: &Pool,
) -> Result<MapReport> {
    let (name, level) = (&walker.terrain.map.name, &walker.terrain.map.level);
    let audit = MapAudit::new(walker, results, faults, job.logs.on(name), pool);
    let advice = mends::advise(&audit, advice::try_leading_sites(&audit, pool));
    let entries = Entries::new(&audit, &advice, commands);
    let mended = advice
        .iter()
        .map(|advice| advice.proved.as_ref().map(|proved| [&proved.before, &proved.after]));
    let drawings = Drawings::of(&audit, mended, pool);
    let why = |diagnosis: &Diagnosis| {
        let measurement = diagnosis.measurement();
        let (have, need) = measurement.sizes().unzip();
        Reason {
            cause: diagnosis.cause().name(),
            blocker: measurement.blocker_name(level),
            have,
            need,
        }
    };
    let mut site_rows = Rows::new("");
    for (site, entry) in audit.sites.iter().zip(&entries.sites) {
        sites::write(&mut site_rows, &audit, site, why, &entry.first_advice());
    }
    let why_it_fails = |failure: Option<&Failure>| Some(why(&failure?.diagnosis));
    Ok(MapReport {
        why: audit.failures_by_result().into_iter().map(why_it_fails).collect(),
        event_sites: audit.sites_by_event(),
        files: vec![
            (format!("maps/{name}.md"), list::render(&audit, &entries)?.into_bytes()),
            (format!("maps/{name}.stuck.log"), stuck_log::render(name, &audit.sites).into_bytes()),
        ],
        digest: Digest {
            overview: Overview::of(&audit, &entries),
            site_rows: site_rows.into_bytes(),
            suite: junit::suite(&audit),
            chapter: Chapter::new(&audit, &entries, &drawings),
        },
    })
}

/// The files about the whole run. There are no digests under `--no-report`.
pub fn for_run(
    job: &Job,
    manifest: &Manifest,
    tally: &Tally,
    digests: Vec<Digest>,
) -> Result<Vec<(String, Vec<u8>)>> {
    let parts =
        digests.into_iter().map(|one| (one.overview, one.site_rows, one.suite, one.chapter));
    let (overviews, site_rows, suites, chapters): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) =
        parts.collect();
    let summary = Summary { plan: &job.plan, manifest, tally, overviews: &overviews };
    let mut files = vec![("summary.md".to_owned(), summary.render()?.into_bytes())];
    if !job.options.no_report {
        let unread = (manifest.unread.iter()).map(|unread| {
            junit::unread_suite(unread.map.as_deref().unwrap_or("inputs"), &unread.error)
        });
        files.extend([
            (sites::FILE.to_owned(), [sites::HEADER.as_bytes(), &site_rows.concat()].concat()),
            ("junit.xml".to_owned(), junit::render(suites.into_iter().chain(unread))?),
            ("report.html".to_owned(), html::render(&job.plan, manifest, chapters)),
        ]);
    }
    Ok(files)
}
