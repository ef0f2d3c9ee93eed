//! `junit.xml`: a suite for each map. It has a case for the lint errors and, for each rule set and
//! class, one for each kind of link and one for the routes.
//!
//! Those names last from one mesh to the next, as area ids do not, so a dashboard can follow them.

use std::collections::BTreeSet;

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::entry::finding;
use super::escape;
use super::text::faults;
use crate::audit::lint::Fault;
use crate::audit::map_audit::MapAudit;
use crate::audit::sites::{Failure, Site};
use crate::mesh::Kinds;
use crate::movement::Class;
use crate::walk::{LinkResult, SetIndex};
use crate::words::count;

/// A case's text names so many failures, those of the highest sites.
const MOST_LINES: usize = 20;

pub fn suite(audit: &MapAudit) -> TestSuite {
    let (plan, map) = (audit.walker.plan, escape::line(&audit.walker.terrain.map.name));
    let mut suite = TestSuite::new(&map);
    let mut add = |name: String, status: Option<TestCaseStatus>| {
        if let Some(status) = status {
            let mut case = TestCase::new(name, status);
            case.set_classname(&map);
            suite.add_test_case(case);
        }
    };
    add("lint errors".to_owned(), Some(errors(audit)));
    for set in plan.roster.indices() {
        let rules = &plan.roster.set(set).name;
        for &class in &plan.classes {
            for kind in plan.kinds.iter() {
                add(format!("{class} {kind} links under {rules}"), links(audit, set, class, kind));
            }
            add(format!("{class} routes under {rules}"), routes(audit, set, class));
        }
    }
    suite
}

fn errors(audit: &MapAudit) -> TestCaseStatus {
    let line = |fault: &Fault| {
        format!("{}, {}: {}", fault.check, faults::subject(&fault.subject), faults::message(fault))
    };
    let lines: Vec<String> = audit.errors().map(line).collect();
    status(count(lines.len(), "error"), &lines, "linkwalk lint")
}

/// None if the map has no link of the kind.
fn links(audit: &MapAudit, set: SetIndex, class: Class, kind: Kinds) -> Option<TestCaseStatus> {
    let is_here = |r: &LinkResult| r.set == set && r.class == class && r.link.kinds.contains(kind);
    let line = |site: &Site, Failure { result, diagnosis }: &Failure| {
        let (id, verdict, cause) = (result.link.id, result.verdict(), diagnosis.cause());
        format!("{id} {verdict}, site {}, {cause}: {}", site.number, finding(audit, diagnosis))
    };
    let failures = audit.sites.iter().flat_map(|site| site.failures.iter().map(move |f| (site, f)));
    let lines: Vec<String> =
        failures.filter(|(_, f)| is_here(f.result)).map(|(site, f)| line(site, f)).collect();
    let links = audit.results.iter().filter(|result| is_here(result)).count();
    let message = format!("{} of {} failing", lines.len(), count(links, "link"));
    (links > 0).then(|| status(message, &lines, "links.csv"))
}

/// None if the class walked no route.
fn routes(audit: &MapAudit, set: SetIndex, class: Class) -> Option<TestCaseStatus> {
    let walked = audit.route_totals.get(&(set, class))?.routes;
    let line = |site: &Site| {
        let held = audit.toll(site, set, Some(class)).map(|toll| toll.held).filter(|&n| n > 0)?;
        let why = finding(audit, &site.witnesses_of(set, Some(class)).next()?.diagnosis);
        Some(format!(
            "{} held up, site {}, {}: {why}",
            count(held, "route"),
            site.number,
            site.cause()
        ))
    };
    let lines: Vec<String> = audit.sites.iter().filter_map(line).collect();
    let held = audit.sites.iter().flat_map(|site| &site.holdups).map(|holdup| holdup.route);
    let held = held.filter(|route| route.set == set && route.spec.class == class);
    let held: BTreeSet<u32> = held.map(|route| route.spec.number).collect();
    let message = format!("{} of {} held up", held.len(), count(walked, "route"));
    Some(status(message, &lines, "sites.csv"))
}

/// A case fails if it has any lines. `rest` is where to find those that are left out.
fn status(message: String, lines: &[String], rest: &str) -> TestCaseStatus {
    if lines.is_empty() {
        return TestCaseStatus::success();
    }
    let mut text: String =
        lines.iter().take(MOST_LINES).map(|line| escape::line(line) + "\n").collect();
    if lines.len() > MOST_LINES {
        text += &format!("{rest} has {} more.\n", lines.len() - MOST_LINES);
    }
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status.set_message(message);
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
