//! `maps/NAME.md`: one map's ranked list, short enough to paste into an issue.

use std::collections::BTreeSet;

use crate::audit::map_audit::MapAudit;
use crate::report::entry::{Entries, Entry};
use crate::report::escape::markdown;
use crate::report::table::Table;
use crate::report::wording::{listing, position, some_of};
use crate::walk::{LinkResult, Plan, Verdict};
use crate::words::count;

/// How many entries of a section are set in full, and how many more as rows of a table.
/// Together they keep a list within the 65,536 characters of a GitHub issue.
const SURE: (usize, usize) = (15, 50);
const DOUBTFUL: (usize, usize) = (5, 20);
const MOST_OTHER_ROWS: usize = 20;
const MOST_LINKS_NAMED: usize = 8;
/// So many of the first sites are shown at a glance.
const AT_A_GLANCE: usize = 5;

/// A site's entry with its rank, from 1.
type Ranked<'e> = (usize, &'e Entry<'e>);

pub fn render(audit: &MapAudit, entries: &Entries) -> String {
    let (map, plan) = (audit.walker.terrain.map, audit.walker.plan);
    let ranked: Vec<Ranked> = (1..).zip(&entries.sites).collect();
    let (sure, doubtful) = ranked.split_at(audit.sites.partition_point(|site| site.is_sure()));
    let mut text = format!("# {}: where bots fail\n\n", markdown(&map.name));
    text += &opening(audit, sure.len(), doubtful.len());
    if sure.len() > AT_A_GLANCE {
        text += &format!("\n## Mend these first\n\n{}", rows(&sure[..AT_A_GLANCE]));
    }
    if !sure.is_empty() {
        text += &format!("\n## Sites\n{}", sites(sure, SURE, plan));
    }
    if !doubtful.is_empty() {
        text += "\n## Sites where the geometry is incomplete\n\n";
        text += "These may not fail in the game. Look before you mend.\n";
        text += &sites(doubtful, DOUBTFUL, plan);
    }
    if !entries.refused.is_empty() {
        text += "\n## Refused, though crossable\n\n";
        text += "Every trial crosses these links, but the planner never takes them.\n\n";
        text += &others(&entries.refused, ["refusal", "classes and links"], |entry| {
            format!("{}: {}", entry.classes, links(&entry.results, 2))
        });
    }
    if !entries.faults.is_empty() {
        text += "\n## Faults of the mesh (lint)\n\n";
        text += &others(&entries.faults, ["check", "subject"], |entry| entry.brief.clone());
    }
    text
}

fn opening(audit: &MapAudit, sure: usize, doubtful: usize) -> String {
    let (map, plan, results) = (audit.walker.terrain.map, audit.walker.plan, audit.results);
    let links_that = |wanted: fn(&LinkResult) -> bool| {
        let by_link = results.chunk_by(|a, b| a.link.id == b.link.id);
        by_link.filter(|results| results.iter().any(wanted)).count()
    };
    let sets = plan.roster.indices().map(|set| markdown(&plan.roster.set(set).name));
    let mut text = format!(
        "A simulated bot of each class tried {} ({}) under the rules {}. ",
        count(audit.walker.links.len(), "link"),
        listing(plan.kinds.names()),
        listing(sets),
    );
    text += &match links_that(|result| result.verdict().is_failing()) {
        0 => "None fails.".to_owned(),
        failing => format!("Some class fails on {failing}, at {}.", count(sure + doubtful, "site")),
    };
    if doubtful > 0 {
        text += &format!(" The geometry is incomplete at {doubtful} of those.");
    }
    let untried = links_that(|result| result.trials.is_empty());
    if untried > 0 {
        text += &format!(" On {} some class had no room to start.", count(untried, "link"));
    }
    if !map.level.missing_models.is_empty() {
        let missing = count(map.level.missing_models.len(), "solid model");
        text += &format!(" {missing} could not be found; see `summary.md`.");
    }
    if sure + doubtful > 0 {
        text += "\n\nThe console lines need a listen server with `sv_cheats 1; nav_edit 1`. \
            Keep edits with `nav_save`, but after a split, a delete or a new area with `nav_analyze`, \
            or the bots are left blind. `report.html` has a picture of each site, by the same number.";
    }
    text + "\n"
}

fn sites(ranked: &[Ranked], (in_full, as_rows): (usize, usize), plan: &Plan) -> String {
    let (first, rest) = ranked.split_at(in_full.min(ranked.len()));
    let mut text: String = first.iter().map(|&(rank, entry)| site(rank, entry, plan)).collect();
    if !rest.is_empty() {
        text += &format!("\n### The rest\n\n{}", rows(&rest[..as_rows.min(rest.len())]));
    }
    text + &left_out(rest.len(), as_rows)
}

fn left_out(all: usize, shown: usize) -> String {
    if all > shown { format!("\n`report.html` has {} more.\n", all - shown) } else { String::new() }
}

fn site(rank: usize, entry: &Entry, plan: &Plan) -> String {
    let mut text = format!("\n### {rank}. {} at {}\n\n", entry.title, position(entry.position));
    let mut item = |label: &str, plain: &str| {
        if !plain.is_empty() {
            text += &format!("- **{label}:** {}\n", markdown(plain));
        }
    };
    item("Cause", &format!("{}.", entry.finding));
    item("Who", &who(entry, plan));
    item("Impact", &entry.impact);
    item("In doubt", &entry.doubts);
    entry.mends.iter().for_each(|mend| item(&format!("{:?}", mend.who), &mend.what));
    text += "\n```\n";
    for line in &entry.lines {
        text += &format!("// {}\n{}\n", line.purpose, line.text);
    }
    text + &format!("```\n\nThink by think:\n\n```sh\n{}\n```\n", entry.explain)
}

fn who(entry: &Entry, plan: &Plan) -> String {
    let counts = entry.results.iter().map(|result| result.counts());
    let (trials, clean) =
        counts.fold((0, 0), |(t, c), counts| (t + counts.trials, c + counts.clean));
    let is_flaky = entry.results.iter().all(|result| result.verdict() == Verdict::Flaky);
    let mut text = format!(
        "{}, on {}; {} of {} fail{}.",
        entry.classes,
        links(&entry.results, MOST_LINKS_NAMED),
        trials - clean,
        count(trials as usize, "trial"),
        if is_flaky { " (flaky)" } else { "" },
    );
    if plan.roster.indices().len() > 1 {
        let sets: BTreeSet<_> = entry.results.iter().map(|result| result.set).collect();
        text +=
            &format!(" Under {}.", listing(sets.into_iter().map(|set| &plan.roster.set(set).name)));
    }
    text
}

fn links(results: &[&LinkResult], most: usize) -> String {
    let links: BTreeSet<_> = results.iter().map(|result| result.link.id).collect();
    some_of(links, most)
}

fn rows(ranked: &[Ranked]) -> String {
    let mut table =
        Table::new(["site", "cause", "position", "links", "classes", "impact", "mend in"], 7);
    for (rank, entry) in ranked {
        let mut menders: Vec<_> =
            entry.mends.iter().map(|mend| format!("{:?}", mend.who)).collect();
        menders.dedup();
        table.push([
            &rank.to_string(),
            &entry.title,
            &position(entry.position),
            &links(&entry.results, 1),
            &entry.classes,
            &entry.brief,
            &menders.join(", ").to_lowercase(),
        ]);
    }
    table.markdown()
}

/// The entries that are no sites, as a table, and then what mends each sort.
fn others(entries: &[Entry], [title, about]: [&str; 2], subject: fn(&Entry) -> String) -> String {
    let mut shown: Vec<_> = entries.iter().enumerate().collect();
    // Take the sorts in turn, so that hundreds of one do not hide the only one of another.
    let mut seen = std::collections::BTreeMap::new();
    shown.sort_by_cached_key(|(_, entry)| {
        *seen.entry(&entry.title).and_modify(|n| *n += 1).or_insert(0)
    });
    shown.truncate(MOST_OTHER_ROWS);
    shown.sort_by_key(|&(place, _)| place);
    let mut table = Table::new([title, about, "finding", "go there"], 4);
    let mut mends = BTreeSet::new();
    for (_, entry) in shown {
        let go_there = format!("setpos {}", position(entry.position));
        table.push([&entry.title, &subject(entry), &entry.finding, &go_there]);
        mends.extend(entry.mends.iter().map(|mend| {
            format!("- **{}, {:?}:** {}\n", entry.title, mend.who, markdown(&mend.what))
        }));
    }
    let mends: String = mends.into_iter().collect();
    format!("{}{}\n{mends}", table.markdown(), left_out(entries.len(), MOST_OTHER_ROWS))
}
