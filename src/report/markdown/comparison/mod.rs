//! A comparison as Markdown for a pull request, and as CSV.

mod page;
pub mod wording;

use crate::compare::waivers::Waiver;
use crate::compare::{Amounts, Change, ChangeKind, Comparison, Edit, Effect, Figures, State};
use crate::formats::rows::Rows;
use crate::mesh::Kinds;
use crate::report::escape;
use crate::report::table::Table;
use crate::report::wording::position;
use crate::words;
use page::Page;

/// The most that GitHub shows as a step's summary.
pub const STEP_SUMMARY_BYTES: usize = 1 << 20;
pub const CSV_HEADER: &str = "map,link,class,change,base,head,x,y,z,what,rules,detail\n";
const EFFECTS: [Effect; 4] = [Effect::Harm, Effect::Waived, Effect::Unsure, Effect::Mended];

pub fn csv(comparisons: &[Comparison]) -> Vec<u8> {
    let mut rows = Rows::new(CSV_HEADER);
    comparisons.iter().for_each(|comparison| write_rows(&mut rows, comparison));
    rows.into_bytes()
}

fn write_rows(rows: &mut Rows, comparison: &Comparison) {
    for (map, change) in EFFECTS.into_iter().flat_map(|effect| comparison.changes(effect)) {
        let (what, subject, [base, head]) = match &change.what {
            ChangeKind::Link { id, base, head, .. } => {
                ("link", id.to_string(), [base.name(), head.name()])
            }
            ChangeKind::Reach(place) => {
                ("reach", place.way_in.to.to_string(), ["reachable", "unreachable"])
            }
            ChangeKind::Fault(fault) => {
                let (check, is_mended) = (fault.check.name(), change.effect == Effect::Mended);
                let sides = if is_mended { [check, "absent"] } else { ["absent", check] };
                ("fault", fault.subject.to_string(), sides)
            }
        };
        rows.text(map).text(&subject).optional(change.class).value(change.effect.name());
        rows.value(base).value(head).point(change.position);
        rows.value(what).text(&comparison.rules).text(&wording::detail(change)).end_row();
    }
}

pub fn unused_waiver(waiver: &Waiver) -> String {
    let Waiver { map, scope, position: at, reason, line } = waiver;
    format!("line {line}: {map}, {}, at {}: {reason}", scope.name(), position(*at))
}

/// A page for each comparison. `waiver_lines` gives the lines that would accept one's harm.
pub fn markdown(
    comparisons: &[Comparison],
    waiver_lines: fn(&Comparison) -> Vec<String>,
    most_bytes: usize,
) -> String {
    let share = most_bytes / comparisons.len().max(1) - 1;
    let pages: Vec<_> = comparisons.iter().map(|c| page(c, &waiver_lines(c), share)).collect();
    pages.join("\n")
}

/// At most `most_bytes` long, if that leaves room for the verdict. Harm is the last to be cut.
fn page(comparison: &Comparison, waivers: &[String], most_bytes: usize) -> String {
    let mut page = Page::new(most_bytes, opening(comparison));
    page.list("Why the check is incomplete", &comparison.gaps);
    page.list("Warnings", &comparison.warnings);
    if !comparison.maps.is_empty() {
        page.paragraph(&by_class(comparison).markdown());
        page.paragraph(&coverage(comparison));
    }
    page.harm_table("Harm", &changes(comparison, Effect::Harm), waivers);
    page.code(
        "To accept this harm",
        "Add these lines to the file that `--waivers` names, and put your reason at the end of each.",
        waivers,
    );
    let unused: Vec<String> = comparison.unused_waivers.iter().map(unused_waiver).collect();
    page.list("Waivers that match nothing", &unused);
    page.table("What was edited", &edits(comparison));
    page.list("Removed maps", &comparison.removed);
    page.list("Added maps", &added_maps(comparison));
    page.table("Waived", &changes(comparison, Effect::Waived));
    page.table("Mended", &changes(comparison, Effect::Mended));
    page.table("Unsure", &changes(comparison, Effect::Unsure));
    page.table("Failures of the added maps", &added_failures(comparison));
    page.finish()
}

fn opening(comparison: &Comparison) -> String {
    let [harm, waived, unsure, mended] = EFFECTS.map(|effect| comparison.changes(effect).count());
    let verdict = match (harm, comparison.gaps.is_empty()) {
        (0, true) => "no harm".to_owned(),
        (0, false) => "the check is incomplete".to_owned(),
        (_, true) => words::count(harm, "harm"),
        (_, false) => format!("the check is incomplete, and found {}", words::count(harm, "harm")),
    };
    let [base, head] = comparison.titles.each_ref().map(|title| escape::markdown(title));
    let others = [(waived, "waived"), (unsure, "unsure"), (mended, "mended")];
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

fn by_class(comparison: &Comparison) -> Table {
    let classes = comparison.figures.iter().map(|(class, _)| class.title());
    let mut table = Table::new(["Base → head"].into_iter().chain(classes), 1);
    let mut row = |name: &str, cell: &dyn Fn(&Figures) -> String| {
        let cells = comparison.figures.iter().map(|(_, figures)| cell(figures));
        table.push([name.to_owned()].into_iter().chain(cells));
    };
    let both = |[base, head]: [usize; 2]| format!("{base} → {head}");
    row("Links walked", &|f| both(f.walked_links));
    row("Failing links", &|f| both(f.failing_links));
    row("Failing trials", &|f| both(f.failing_trials));
    row("Refused, and had failed", &|f| f.refused_failed.to_string());
    row("Refused, got through after sticking", &|f| f.refused_recovered.to_string());
    row("Refused, though crossed", &|f| f.refused_crossed.to_string());
    let any = |count: fn(&Figures) -> usize| comparison.figures.iter().any(|(_, f)| count(f) > 0);
    if any(|f| f.refused_untried) {
        row("Refused, never tried", &|f| f.refused_untried.to_string());
    }
    if any(|f| f.newly_allowed) {
        row("Allowed, had been refused", &|f| f.newly_allowed.to_string());
    }
    row("Planning changes", &|f| match f.planning_changes() {
        0 => "none".to_owned(),
        count => count.to_string(),
    });
    table
}

/// What was walked, and what was not.
fn coverage(comparison: &Comparison) -> String {
    let trials = match comparison.trials {
        [base, head] if base == head => words::count(head as usize, "trial"),
        [base, head] => format!("{base} and {head} trials"),
    };
    let list = |kinds: Kinds| kinds.names().collect::<Vec<_>>().join(", ");
    match comparison.kinds.filter(|kinds| !kinds.is_all()) {
        None => format!("Links of every kind were walked, with {trials} each.\n"),
        Some(kinds) => format!(
            "Kinds walked, with {trials} a link: {}. Kinds not walked: {}; \
             on those only the planner's verdict counts.\n",
            list(kinds),
            list(kinds.complement())
        ),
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
