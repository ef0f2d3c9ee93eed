//! `junit.xml`: a suite for each map, with a case for each rule set, class and kind of link.
//!
//! Those names last from one mesh to the next, as area ids do not, so a dashboard can follow them.

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::entry::finding;
use super::escape;
use crate::audit::map_audit::MapAudit;
use crate::audit::sites::Failure;
use crate::walk::LinkResult;
use crate::words;

/// A case's text names so many failures, those of the highest sites.
const MOST_LINES: usize = 20;

pub fn suite(audit: &MapAudit) -> TestSuite {
    let (plan, map) = (audit.walker.plan, escape::line(&audit.walker.terrain.map.name));
    let mut suite = TestSuite::new(&map);
    for (set, &class) in
        plan.roster.indices().flat_map(|set| plan.classes.iter().map(move |c| (set, c)))
    {
        for kind in plan.kinds.iter() {
            let is_here =
                |r: &LinkResult| r.set == set && r.class == class && r.link.kinds.contains(kind);
            let links = audit.results.iter().filter(|result| is_here(result)).count();
            if links > 0 {
                let name = format!("{class} {kind} links under {}", plan.roster.set(set).name);
                let mut case = TestCase::new(name, status(audit, is_here, links));
                case.set_classname(&map);
                suite.add_test_case(case);
            }
        }
    }
    suite
}

fn status(audit: &MapAudit, is_here: impl Fn(&LinkResult) -> bool, links: usize) -> TestCaseStatus {
    let sites = (1..).zip(&audit.sites);
    let failures = sites.flat_map(|(rank, site)| site.failures.iter().map(move |f| (rank, f)));
    let failures: Vec<(usize, &Failure)> = failures.filter(|(_, f)| is_here(f.result)).collect();
    if failures.is_empty() {
        return TestCaseStatus::success();
    }
    let line = |&(rank, failure): &(usize, &Failure)| {
        let (result, diagnosis) = (failure.result, &failure.diagnosis);
        let why = finding(audit, diagnosis);
        let (id, verdict, cause) = (result.link.id, result.verdict(), diagnosis.cause());
        escape::line(&format!("{id} {verdict}, site {rank}, {cause}: {why}")) + "\n"
    };
    let mut text: String = failures.iter().take(MOST_LINES).map(line).collect();
    if failures.len() > MOST_LINES {
        text += &format!("links.csv has {} more.\n", failures.len() - MOST_LINES);
    }
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status.set_message(format!("{} of {} failing", failures.len(), words::count(links, "link")));
    status.set_description(text);
    status
}

/// The suite of a map, or of an input, that could not be read.
pub fn unread_suite(name: &str, error: &str) -> TestSuite {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    status.set_message(escape::line(error));
    let mut suite = TestSuite::new(escape::line(name));
    suite.add_test_case(TestCase::new("reading", status));
    suite
}

pub fn render(suites: impl IntoIterator<Item = TestSuite>) -> Result<Vec<u8>> {
    let mut report = Report::new(env!("CARGO_PKG_NAME"));
    report.add_test_suites(suites);
    Ok(report.to_string()?.into_bytes())
}
