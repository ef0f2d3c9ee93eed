//! What `diff` prints.

use serde_json::{Value, json};

use super::comparison::wording;
use crate::audit::lint::Fault;
use crate::compare::diff::{Consequences, Diff, Sorting};
use crate::compare::reach::Loss;
use crate::compare::sight::{AreaSight, SightChange};
use crate::compare::{Change, Comparison};
use crate::geometry::Vec3;
use crate::mesh::{Area, AreaFlags, Ladder, Link};
use crate::report::table::Table;
use crate::report::text::faults;
use crate::report::wording::{position, whole};
use crate::words;

const JSON_FORMAT: u32 = 1;
/// A reviewer reads no more of one table than this.
const MOST_ROWS: usize = 40;

/// One line of a table.
struct Entry {
    change: &'static str,
    id: String,
    position: Vec3,
    detail: String,
}

/// What `diff` needs to say of an area, a link or a ladder.
trait Part {
    fn id(&self) -> String;
    fn position(&self) -> Vec3;
    fn description(&self) -> String;

    /// How it differs from what it was.
    fn change_from(&self, old: &Self) -> String {
        let (before, after) = (old.description(), self.description());
        let moved = old.position().distance(self.position());
        let moved = (moved > 0.0).then(|| format!("moved by {moved:.1}"));
        let other = (before != after).then(|| format!("{before} → {after}"));
        let parts: Vec<String> = other.into_iter().chain(moved).collect();
        if parts.is_empty() {
            format!("{after}; its corners or ends differ")
        } else {
            parts.join("; ")
        }
    }
}

impl Part for Area {
    fn id(&self) -> String {
        self.id.to_string()
    }

    fn position(&self) -> Vec3 {
        self.centre()
    }

    fn description(&self) -> String {
        let size = format!("{:.0} × {:.0}", self.size().x, self.size().y);
        if self.flags.is_empty() { size } else { format!("{size}, {}", flag_names(self.flags)) }
    }
}

impl Part for Link {
    fn id(&self) -> String {
        self.id.to_string()
    }

    fn position(&self) -> Vec3 {
        self.point
    }

    fn description(&self) -> String {
        format!("{}, rise {}", self.kinds, whole(self.rise))
    }
}

impl Part for Ladder {
    fn id(&self) -> String {
        format!("L{}", self.id)
    }

    fn position(&self) -> Vec3 {
        self.bottom
    }

    fn description(&self) -> String {
        let facing = format!("{:?}", self.facing).to_lowercase();
        let foot = if self.bottom_area.is_some() { "" } else { ", no bottom area" };
        let exits = words::count(self.exits().count(), "exit");
        format!("{:.0} high, faces {facing}, {exits}{foot}", self.top.z - self.bottom.z)
    }
}

fn flag_names(flags: AreaFlags) -> String {
    let mut names = String::new();
    // Writing to memory cannot fail.
    bitflags::parser::to_writer(&flags, &mut names).ok();
    names.replace(" | ", " ")
}

fn entries<T: Part>(sorting: &Sorting<T>) -> Vec<Entry> {
    let entry = |change, part: &T, detail| Entry {
        change,
        id: part.id(),
        position: part.position(),
        detail,
    };
    let removed = sorting.removed.iter().map(|old| entry("removed", old, old.description()));
    let added = sorting.added.iter().map(|new| entry("added", new, new.description()));
    let changed =
        sorting.changed.iter().map(|(old, new)| entry("changed", new, new.change_from(old)));
    removed.chain(added).chain(changed).collect()
}

fn flag_entries(diff: &Diff) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (change, is_gain) in [("cleared", false), ("set", true)] {
        for (old, new) in &diff.flags {
            let flags = if is_gain { new.flags - old.flags } else { old.flags - new.flags };
            let detail = flag_names(flags);
            if !flags.is_empty() {
                entries.push(Entry { change, id: new.id(), position: new.centre(), detail });
            }
        }
    }
    entries
}

fn reach_entries(change: &'static str, losses: &[Loss], verb: &str, fate: &str) -> Vec<Entry> {
    let mut losses: Vec<&Loss> = losses.iter().collect();
    losses.sort_by_key(|loss| std::cmp::Reverse(loss.areas.len()));
    let entries = |Loss { ways_in, areas, deleted }: &Loss| {
        let gone = if *deleted > 0 { format!(" ({deleted} {fate})") } else { String::new() };
        let entry = |way_in: &Link| Entry {
            change,
            id: way_in.id.to.to_string(),
            position: way_in.point,
            detail: format!(
                "{}{gone}; the way in {verb} {}",
                words::count(areas.len(), "area"),
                way_in.id
            ),
        };
        ways_in.iter().map(entry).collect::<Vec<_>>()
    };
    losses.into_iter().flat_map(entries).collect()
}

fn sight_entries(sight: Option<&SightChange>) -> Vec<Entry> {
    let entry = |&AreaSight { area, gained, lost }: &AreaSight| Entry {
        change: if lost > 0 { "sees less" } else { "sees more" },
        id: area.id(),
        position: area.centre(),
        detail: format!("{} out of sight, {gained} newly in sight", words::count(lost, "area")),
    };
    let mut changed: Vec<&AreaSight> = sight.iter().flat_map(|sight| &sight.changed).collect();
    changed.sort_by_key(|area| std::cmp::Reverse((area.lost, area.gained)));
    changed.into_iter().map(entry).collect()
}

fn sight_in_brief(sight: &SightChange) -> String {
    let both = |[old, new]: [usize; 2]| format!("{old} → {new}");
    let analysed = sight.is_analysed.map(|is_set| if is_set { "yes" } else { "no" }).join(" → ");
    format!(
        "\nVisibility has changed. Areas that see nothing, where bots are blind: {}. \
         Areas in sight, summed over all: {}. Marked as analysed: {analysed}.\n",
        both(sight.blind_areas),
        both(sight.sight_lines)
    )
}

fn fault_entries(consequences: &Consequences) -> Vec<Entry> {
    let entry = |change, fault: &Fault| Entry {
        change,
        id: faults::subject(&fault.subject),
        position: fault.position,
        detail: format!("{}: {}", fault.check, faults::message(fault)),
    };
    let new = consequences.new_faults.iter().map(|fault| entry("new", fault));
    new.chain(consequences.mended_faults.iter().map(|fault| entry("mended", fault))).collect()
}

fn unreachable(consequences: &Consequences) -> Vec<Entry> {
    reach_entries("unreachable", &consequences.unreachable, "was", "deleted")
}

fn reachable(consequences: &Consequences) -> Vec<Entry> {
    reach_entries("reachable", &consequences.reachable, "is", "new")
}

pub fn markdown(diff: &Diff, consequences: &Consequences, lists_all: bool) -> String {
    fn counts<T>(name: &str, sorting: &Sorting<T>) -> [String; 5] {
        let Sorting { kept, added, removed, changed } = sorting;
        let numbers = [*kept, changed.len(), added.len(), removed.len()].map(|n| n.to_string());
        let [kept, changed, added, removed] = numbers;
        [name.to_owned(), kept, changed, added, removed]
    }
    let mut table = Table::new(["", "kept", "of those, changed", "added", "removed"], 1);
    table.push(counts("areas", &diff.areas));
    table.push(counts("links", &diff.links));
    table.push(counts("ladders", &diff.ladders));
    let mut text = table.markdown();
    if diff.is_empty() && consequences.is_empty() {
        return text + "\nNo change. Ids and order do not count.\n";
    }
    if consequences.unreachable.is_empty() {
        text += "\nEvery place is still reached.\n";
    }
    text.extend(consequences.sight.iter().filter(|sight| !sight.is_empty()).map(sight_in_brief));
    let sections = [
        ("Now unreachable", "Area", unreachable(consequences)),
        ("Now reachable", "Area", reachable(consequences)),
        ("Faults", "Subject", fault_entries(consequences)),
        ("Flags", "Area", flag_entries(diff)),
        ("Ladders", "Ladder", entries(&diff.ladders)),
        ("Areas", "Area", entries(&diff.areas)),
        ("Links", "Link", entries(&diff.links)),
        ("Visibility", "Area", sight_entries(consequences.sight.as_ref())),
    ];
    for (title, noun, entries) in sections.iter().filter(|(.., entries)| !entries.is_empty()) {
        text += &format!("\n### {title}\n\n{}", listing(noun, entries, lists_all));
    }
    text + "\nWhat is removed or unreachable has the old mesh's ids; the rest has the new mesh's.\n"
}

/// Each sort of change gets an equal share of the rows.
fn listing(noun: &str, entries: &[Entry], lists_all: bool) -> String {
    let mut table = Table::new(["Change", noun, "Position", "Details"], 4);
    let sorts: Vec<&[Entry]> = entries.chunk_by(|a, b| a.change == b.change).collect();
    let is_whole = lists_all || entries.len() <= MOST_ROWS;
    let share = if is_whole { entries.len() } else { MOST_ROWS / sorts.len() };
    let mut hidden = entries.len();
    for entry in sorts.iter().flat_map(|sort| sort.iter().take(share)) {
        table.push([entry.change, &entry.id, &position(entry.position), &entry.detail]);
        hidden -= 1;
    }
    let more = format!("\nAnd {hidden} more, which `--all` lists.\n");
    table.markdown() + if hidden > 0 { &more } else { "" }
}

/// `check` is the verdict on the same two meshes, if one was asked for.
pub fn json(diff: &Diff, consequences: &Consequences, check: Option<&Comparison>) -> String {
    fn list(entries: Vec<Entry>) -> Value {
        let item = |Entry { change, id, position, detail }| {
            let [x, y, z] = position.to_array().map(|c| (f64::from(c) * 1000.0).round() / 1000.0);
            json!({ "change": change, "id": id, "x": x, "y": y, "z": z, "detail": detail })
        };
        entries.into_iter().map(item).collect()
    }
    fn part<T: Part>(sorting: &Sorting<T>) -> Value {
        json!({
            "kept": sorting.kept,
            "added": sorting.added.len(),
            "removed": sorting.removed.len(),
            "changed": sorting.changed.len(),
            "changes": list(entries(sorting)),
        })
    }
    let sight = consequences.sight.as_ref().map(|sight| {
        json!({
            "blind_areas": sight.blind_areas,
            "in_sight": sight.sight_lines,
            "analysed": sight.is_analysed,
            "changes": list(sight_entries(Some(sight))),
        })
    });
    let mut all = json!({
        "format": JSON_FORMAT,
        "areas": part(&diff.areas),
        "links": part(&diff.links),
        "ladders": part(&diff.ladders),
        "flags": list(flag_entries(diff)),
        "unreachable": list(unreachable(consequences)),
        "reachable": list(reachable(consequences)),
        "faults": list(fault_entries(consequences)),
        "visibility": sight,
    });
    if let Some(check) = check {
        let entry = |change: &Change| Entry {
            change: change.effect.name(),
            id: wording::brief(change),
            position: change.position,
            detail: wording::detail(change),
        };
        all["check"] =
            list(check.changes_by_map().flat_map(|(_, changes)| changes).map(entry).collect());
    }
    format!("{all:#}\n")
}
