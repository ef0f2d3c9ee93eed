//! `maps/NAME.md`: one map's ranked list, short enough to paste into an issue.
//!
//! The prose is in `list.md.j2`. This gathers what it names.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde::Serialize;

use super::template;
use crate::audit::map_audit::MapAudit;
use crate::audit::sites::{Logged, Site};
use crate::report::entry::{Entries, Entry};
use crate::report::mends::Tip;
use crate::report::table::Table;
use crate::report::wording::{classes, listing, percent, position, some_of};
use crate::walk::{LinkResult, SetIndex};
use crate::words::count;

// These keep a list within the 65,536 characters of a GitHub issue.
const MOST_ERRORS: usize = 20;
const MOST_FOLDED_ROWS: usize = 30;
/// The characters of all the console lines that make mends.
const ROOM_FOR_LINES: usize = 12_000;
const MOST_OTHER_ROWS: usize = 20;
const MOST_UNFOUND_ROWS: usize = 10;
const MOST_LINKS_NAMED: usize = 8;
/// More leading sites than this are also shown at a glance.
const FEW_SITES: usize = 3;

#[derive(Serialize)]
struct Page<'e> {
    map: &'e str,
    links: usize,
    kinds: String,
    sets: String,
    /// These two are counted under the first rule set.
    routes: usize,
    no_path: usize,
    untried: usize,
    missing_models: usize,
    error_count: usize,
    errors: &'e [Entry<'e>],
    sites: usize,
    leading: Vec<Leading<'e>>,
    /// The leading sites' share of the time that routes lose.
    leading_share: Option<String>,
    at_a_glance: Option<String>,
    logged: Option<SeenInPlay>,
    folded: Option<Part<'e>>,
    refused: Option<Part<'e>>,
    faults: Option<Part<'e>>,
}

#[derive(Serialize)]
struct Leading<'e> {
    entry: &'e Entry<'e>,
    position: String,
    who: String,
    /// Whether its console lines fit in the list. They are given whole or not at all.
    has_lines: bool,
    fates: Vec<FateUnder<'e>>,
}

#[derive(Serialize)]
struct FateUnder<'e> {
    set: &'e str,
    words: &'e str,
}

#[derive(Serialize)]
struct SeenInPlay {
    events: usize,
    at_sites: usize,
    share: String,
    unfound: Option<String>,
}

/// A table of some entries, and what mends each sort of them.
#[derive(Serialize)]
struct Part<'e> {
    table: String,
    left_out: usize,
    mends: Vec<TitledMend<'e>>,
}

#[derive(Serialize)]
struct TitledMend<'e> {
    title: &'e str,
    #[serde(flatten)]
    mend: &'e Tip,
}

pub fn render(audit: &MapAudit, entries: &Entries) -> Result<String> {
    let (map, plan) = (audit.walker.terrain.map, audit.walker.plan);
    let sites: Vec<_> = audit.sites.iter().zip(&entries.sites).collect();
    let (leading, folded) = sites.split_at(audit.leading().len());
    let (errors, faults) = entries.faults.split_at(audit.errors().count());
    let by_link = audit.results.chunk_by(|a, b| a.link.id == b.link.id);
    let walked = audit.walked(SetIndex::FIRST, None);
    let mut room = ROOM_FOR_LINES;
    let page = Page {
        map: &map.name,
        links: audit.walker.links.len(),
        kinds: listing(plan.kinds.names()),
        sets: listing(plan.roster.indices().map(|set| &plan.roster.set(set).name)),
        routes: walked.routes,
        no_path: walked.no_path,
        untried: by_link.filter(|results| results.iter().any(|r| r.trials.is_empty())).count(),
        missing_models: map.level.missing_models.len(),
        error_count: errors.len(),
        errors: &errors[..errors.len().min(MOST_ERRORS)],
        sites: sites.len(),
        leading: leading
            .iter()
            .map(|&(site, entry)| in_full(audit, site, entry, &mut room))
            .collect(),
        leading_share: audit.leading_share().map(percent),
        at_a_glance: (leading.len() > FEW_SITES).then(|| at_a_glance(audit, leading)),
        logged: audit.logged.as_ref().map(seen_in_play),
        folded: (!folded.is_empty()).then(|| lesser(audit, folded)),
        refused: others(&entries.refused, ["refusal", "classes and links"], |entry| {
            let refused: BTreeSet<_> = entry.results.iter().map(|result| result.class).collect();
            format!("{}: {}", classes(&refused), links(&entry.results, 2))
        }),
        faults: others(faults, ["check", "subject"], |entry| {
            format!("{} ({})", entry.brief, entry.severity)
        }),
    };
    template::render(include_str!("list.md.j2"), &page)
}

/// `room` is the number of characters that the list still has for console lines.
fn in_full<'e>(
    audit: &'e MapAudit,
    site: &Site,
    entry: &'e Entry,
    room: &mut usize,
) -> Leading<'e> {
    let left =
        room.checked_sub(entry.lines.iter().map(|line| line.purpose.len() + line.text.len()).sum());
    *room = left.unwrap_or(*room);
    let (roster, set) = (&audit.walker.plan.roster, site.witness().set);
    let results: Vec<_> =
        entry.results.iter().copied().filter(|result| result.set == set).collect();
    let who = audit.first_toll(site).map(|toll| match toll.trials {
        0 => format!(
            "{}, on routes only: no link that was tried from rest explains it.",
            classes(toll.classes.keys())
        ),
        trials => format!(
            "{}, on {}; {} of {} fail.",
            classes(toll.classes.keys()),
            links(&results, MOST_LINKS_NAMED),
            toll.failed_trials,
            count(trials as usize, "trial"),
        ),
    });
    let fate = |set: SetIndex| {
        let account = entry.accounts.iter().find(|a| a.set == set.get() && a.class.is_none())?;
        Some(FateUnder { set: &roster.set(set).name, words: &account.fate.as_ref()?.words })
    };
    Leading {
        entry,
        position: position(entry.position),
        who: who.unwrap_or_default(),
        has_lines: left.is_some(),
        fates: roster.indices().filter_map(fate).collect(),
    }
}

fn links(results: &[&LinkResult], most: usize) -> String {
    let links: BTreeSet<_> = results.iter().map(|result| result.link.id).collect();
    some_of(links, most)
}

/// The cells with which every row about a site begins.
fn first_cells(audit: &MapAudit, site: &Site, entry: &Entry) -> [String; 5] {
    let who = audit.first_toll(site).map(|toll| classes(toll.counted().map(|(class, _)| class)));
    [
        entry.number.to_string(),
        entry.title.clone(),
        entry.marked_severity(),
        position(entry.position),
        who.unwrap_or_default(),
    ]
}

fn at_a_glance(audit: &MapAudit, sites: &[(&Site, &Entry)]) -> String {
    let mut table =
        Table::new(["site", "cause", "severity", "position", "classes", "cost", "proved edit"], 7);
    for (site, entry) in sites {
        let proved = if entry.mend_command.is_empty() { "" } else { "yes" };
        table.push(
            first_cells(audit, site, entry)
                .into_iter()
                .chain([entry.brief.clone(), proved.to_owned()]),
        );
    }
    table.markdown()
}

fn lesser<'e>(audit: &MapAudit, sites: &[(&Site, &Entry)]) -> Part<'e> {
    let mut table = Table::new(
        ["site", "cause", "severity", "position", "classes", "finding", "lesser because"],
        7,
    );
    for (site, entry) in sites.iter().take(MOST_FOLDED_ROWS) {
        let rest = [entry.examples[0].finding.clone(), entry.folded.unwrap_or_default().to_owned()];
        table.push(first_cells(audit, site, entry).into_iter().chain(rest));
    }
    Part {
        table: table.markdown(),
        left_out: sites.len().saturating_sub(MOST_FOLDED_ROWS),
        mends: Vec::new(),
    }
}

fn seen_in_play(logged: &Logged) -> SeenInPlay {
    let mut table = Table::new(["not found", "events"], 1);
    for spot in logged.unfound.iter().take(MOST_UNFOUND_ROWS) {
        table.push([format!("setpos {}", position(spot.position)), spot.events.to_string()]);
    }
    SeenInPlay {
        events: logged.events,
        at_sites: logged.at_sites,
        share: percent(logged.at_sites as f32 / logged.events.max(1) as f32),
        unfound: (!table.is_empty()).then(|| table.markdown()),
    }
}

/// A table of refusals or of faults, if there are any.
fn others<'e>(
    entries: &'e [Entry],
    [title, about]: [&str; 2],
    subject: fn(&Entry) -> String,
) -> Option<Part<'e>> {
    let mut shown: Vec<_> = entries.iter().collect();
    // Take the sorts in turn, so that hundreds of one do not hide the only one of another.
    let mut seen = BTreeMap::new();
    shown
        .sort_by_cached_key(|entry| *seen.entry(&entry.title).and_modify(|n| *n += 1).or_insert(0));
    shown.truncate(MOST_OTHER_ROWS);
    shown.sort_by_key(|entry| entry.number);
    let mut table = Table::new([title, about, "finding", "go there"], 4);
    let mut mends = BTreeMap::new();
    for entry in shown {
        let go_there = format!("setpos {}", position(entry.position));
        table.push([&entry.title, &subject(entry), &entry.examples[0].finding, &go_there]);
        mends.extend(
            entry
                .mends
                .iter()
                .map(|mend| ((&entry.title, &mend.what), TitledMend { title: &entry.title, mend })),
        );
    }
    (!entries.is_empty()).then(|| Part {
        table: table.markdown(),
        left_out: entries.len().saturating_sub(MOST_OTHER_ROWS),
        mends: mends.into_values().collect(),
    })
}
