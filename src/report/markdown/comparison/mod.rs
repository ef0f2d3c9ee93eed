//! A comparison as Markdown for a pull request, and as CSV.

mod figures;
mod page;
pub mod wording;

use crate::compare::waivers::{Scope, Waiver};
use crate::compare::{Amounts, Change, Comparison, Edit, Effect, Figures, State};
use crate::formats::rows::Rows;
use crate::report::escape;
use crate::report::table::Table;
use crate::report::wording::position;
use crate::words;
use page::Page;

/// The most that GitHub shows as a step's summary.
pub const STEP_SUMMARY_BYTES: usize = 1 << 20;
pub const CSV_HEADER: &str = "map,link,class,change,base,head,x,y,z,what,rules,detail\n";
/// A comparison's page gets at least so many bytes. Pages that then find no room are only counted.
const LEAST_PAGE_BYTES: usize = 1536;
/// Kept free for that count, in bytes.
const LEFT_OUT_BYTES: usize = 192;
/// A side's title is cut to so many characters.
const LONGEST_TITLE: usize = 100;

pub fn csv(comparisons: &[Comparison]) -> Vec<u8> {
    let mut rows = Rows::new(CSV_HEADER);
    comparisons.iter().for_each(|comparison| write_rows(&mut rows, comparison));
    rows.into_bytes()
}

fn write_rows(rows: &mut Rows, comparison: &Comparison) {
    for (map, change) in Effect::ALL.into_iter().flat_map(|effect| comparison.changes(effect)) {
        let (what, subject, [base, head]) = wording::cells(change);
        // It goes to a terminal as often as to a file, so no control character is kept.
        let [map, subject, rules, detail] =
            [map, &subject, &comparison.rules, &wording::detail(change)].map(escape::line);
        rows.text(&map).text(&subject).optional(change.class).value(change.effect.name());
        rows.value(base).value(head).point(change.position);
        rows.value(what).text(&rules).text(&detail).end_row();
    }
}

pub fn unused_waiver(waiver: &Waiver) -> String {
    let Waiver { map, scopes, position: at, reason, line } = waiver;
    format!("line {line}: {map}, {}, at {}: {reason}", Scope::names(scopes), position(*at))
}

/// A page for each comparison. `waiver_lines` gives the lines that would accept one's harm.
pub fn markdown(
    comparisons: &[Comparison],
    waiver_lines: fn(&Comparison) -> Vec<String>,
    most_bytes: usize,
) -> String {
    let room = most_bytes - LEFT_OUT_BYTES;
    let count = comparisons.len().min(room / LEAST_PAGE_BYTES).max(1);
    let mut gravest: Vec<usize> = (0..comparisons.len()).collect();
    gravest.sort_by_cached_key(|&index| !comparisons[index].has_harm());
    let left_out = gravest.split_off(count.min(comparisons.len()));
    gravest.sort_unstable();
    let page_of =
        |&i: &usize| page(&comparisons[i], &waiver_lines(&comparisons[i]), room / count - 1);
    let mut pages: Vec<String> = gravest.iter().map(page_of).collect();
    if !left_out.is_empty() {
        let harmful = left_out.iter().filter(|&&index| comparisons[index].has_harm()).count();
        let sets = words::count(left_out.len(), "more rule set");
        pages.push(format!(
            "**Cut to fit:** {sets}, {harmful} with harm. `--format csv` lists every change.\n"
        ));
    }
    pages.join("\n")
}

/// At most `most_bytes` long. Harm is the last to be cut.
fn page(comparison: &Comparison, waivers: &[String], most_bytes: usize) -> String {
    let mut page = Page::new(most_bytes, opening(comparison));
    page.list("Why the check is incomplete", &comparison.gaps);
    page.list("Warnings", &comparison.warnings);
    page.harm_table("Harm", &changes(comparison, Effect::Harm), waivers);
    page.code(
        "To accept this harm",
        "Add these lines to the file that `--waivers` names, and write your reason on each.",
        waivers,
    );
    if comparison.kinds.is_some() && !comparison.maps.is_empty() {
        let mut all = Figures::default();
        comparison.figures.iter().for_each(|(_, figures)| all.add(figures));
        page.table("Links", &figures::links(comparison));
        page.paragraph(&figures::totals(comparison, &all));
        page.paragraph(&figures::coverage(comparison));
        page.table("Routes", &figures::routes(comparison, &all));
        page.table("Where stuck events rose and fell most", &figures::stuck_places(comparison));
    }
    let unused: Vec<String> = comparison.unused_waivers.iter().map(unused_waiver).collect();
    page.list("Waivers that match nothing", &unused);
    page.table("What was edited", &edits(comparison));
    page.list("Removed maps", &comparison.removed);
    page.list("Added maps", &added_maps(comparison));
    page.table("Trials in which each rule acted", &figures::acts(comparison));
    page.table("Blocked areas", &figures::blocked_areas(comparison));
    page.table("Waived", &changes(comparison, Effect::Waived));
    page.table("Pruned", &changes(comparison, Effect::Pruned));
    page.table("Mended", &changes(comparison, Effect::Mended));
    page.table("Notes", &changes(comparison, Effect::Note));
    page.table("Unsure", &changes(comparison, Effect::Unsure));
    page.table("Failures of the added maps", &added_failures(comparison));
    page.finish()
}

fn opening(comparison: &Comparison) -> String {
    let [harm, waived, unsure, pruned, notes, mended] =
        Effect::ALL.map(|effect| comparison.changes(effect).count());
    let verdict = match (harm, comparison.gaps.is_empty()) {
        (0, true) => "no harm".to_owned(),
        (0, false) => "the check is incomplete".to_owned(),
        (_, true) => words::count(harm, "harm"),
        (_, false) => format!("the check is incomplete, and found {}", words::count(harm, "harm")),
    };
    let [base, head] =
        comparison.titles.each_ref().map(|title| escape::markdown(&shortened(title)));
    let others = [
        (waived, "waived"),
        (unsure, "unsure"),
        (pruned, "pruned"),
        (notes, "noted"),
        (mended, "mended"),
    ];
    let others = others.iter().filter(|(count, _)| *count > 0);
    let others: Vec<String> = others.map(|(count, name)| format!("{count} {name}")).collect();
    let rest = match (others.is_empty(), harm) {
        (true, 0) if !comparison.maps.is_empty() => " No change.".to_owned(),
        (true, _) => String::new(),
        (false, _) => format!(" Other changes: {}.", others.join(", ")),
    };
    let maps = words::count(comparison.maps.len(), "map");
    format!("## linkwalk: {verdict}\n\nFrom {base} to {head}, on {maps}.{rest}\n")
}

/// A long title is a path, whose end says most.
fn shortened(title: &str) -> String {
    match title.char_indices().rev().nth(LONGEST_TITLE) {
        Some((index, _)) => format!("…{}", &title[index..]),
        None => title.to_owned(),
    }
}

/// Classes with the same change share a row.
fn changes(comparison: &Comparison, effect: Effect) -> Table {
    let heading = ["Map", "What", "Class", "Position", "Base", "Head", "Details"];
    let mut table = Table::new(heading, heading.len());
    let cells = |&(map, change): &(&str, &Change)| {
        let [base, head] = wording::sides(change);
        let (subject, detail) = (wording::subject(change), wording::detail(change));
        [map.to_owned(), subject, String::new(), position(change.position), base, head, detail]
    };
    let all: Vec<_> = comparison.changes(effect).map(|c| (cells(&c), c.1.class)).collect();
    for alike in all.chunk_by(|a, b| a.0 == b.0) {
        let classes = alike.iter().filter_map(|(_, class)| Some(class.as_ref()?.title()));
        let mut row = alike[0].0.clone();
        row[2] = classes.collect::<Vec<_>>().join(", ");
        table.push(row);
    }
    table
}

fn edits(comparison: &Comparison) -> Table {
    let mut table = Table::new(["Map", "Solids", "Areas", "Links", "Ladders", "Flags"], 6);
    let amounts = |Amounts { added, removed, changed }| {
        let parts = [(added, "added"), (removed, "removed"), (changed, "changed")];
        let parts = parts.iter().filter(|(count, _)| *count > 0);
        parts.map(|(count, name)| format!("{count} {name}")).collect::<Vec<_>>().join(", ")
    };
    for map in comparison.maps.iter().filter(|map| map.edit != Edit::default()) {
        let Edit { is_world_changed, areas, links, ladders, reflagged_areas } = map.edit;
        let solids = if is_world_changed { "changed" } else { "" };
        let flags = amounts(Amounts { changed: reflagged_areas, ..Amounts::default() });
        table.push([
            &*map.name,
            solids,
            &amounts(areas),
            &amounts(links),
            &amounts(ladders),
            &flags,
        ]);
    }
    table
}

fn added_maps(comparison: &Comparison) -> Vec<String> {
    let lines = comparison.added.iter().map(|map| {
        let failures = words::count(map.failures.len(), "failure");
        format!("{}, with {failures} and {}", map.name, words::count(map.faults, "mesh fault"))
    });
    lines.collect()
}

fn added_failures(comparison: &Comparison) -> Table {
    let heading = ["Map", "What", "Class", "Position", "Verdict", "Details"];
    let mut table = Table::new(heading, heading.len());
    for map in &comparison.added {
        for failure in &map.failures {
            let state = State::Walked(failure.record.clone());
            table.push([
                map.name.clone(),
                wording::link(failure.link, failure.kinds),
                failure.class.title().to_owned(),
                position(failure.position),
                wording::state(&state),
                wording::why(&state).join("; "),
            ]);
        }
    }
    table
}
