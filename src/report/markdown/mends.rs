//! `mends.md`, for the pull request, and `mends.csv`.

use super::comparison::wording::brief;
use crate::formats::rows::Rows;
use crate::mend::{Harm, HarmKind, Left, Outcome, PROOF_TRIALS, Remedy, Step, Subject, Totals};
use crate::report::edits;
use crate::report::escape::markdown;
use crate::report::mends::{Mender, Tip};
use crate::report::table::Table;
use crate::report::wording::{listing, position, some_of};
use crate::words::count;

pub const CSV_HEADER: &str = "map,site,edit,subjects,x,y,z,failing_before,failing_after,fault\n";
/// A map's tables of edits and of places left each have so many rows. `mends.csv` has every edit.
const MOST_ROWS: usize = 100;
/// A sentence names so many places that were left alone, and counts the rest.
const MOST_NAMED: usize = 30;

/// What came of mending one map.
pub struct MendedMap {
    pub name: String,
    pub outcomes: Vec<Outcome>,
    /// By site number from 1: its cause, and what else than the mesh could mend it.
    pub sites: Vec<(String, Vec<Tip>)>,
    /// For each rule set its name, and the totals before and after.
    pub totals: Vec<(String, [Totals; 2])>,
    pub verdict: Verdict,
}

pub enum Verdict {
    NoEdit,
    Written {
        file: String,
        needs_analysis: bool,
    },
    /// The last mesh that was checked still did this harm.
    Withheld(Harm),
}

impl MendedMap {
    /// The edits in the written mesh.
    pub fn edits(&self) -> impl Iterator<Item = (Subject, &Step)> {
        let is_written = matches!(self.verdict, Verdict::Written { .. });
        let outcomes = self.outcomes.iter().filter(move |_| is_written);
        outcomes.flat_map(|outcome| outcome.steps.iter().map(|step| (outcome.subject, step)))
    }

    /// One line, without the map's name.
    pub fn headline(&self) -> String {
        let left = self.outcomes.iter().filter(|outcome| outcome.left.is_some()).count();
        match &self.verdict {
            Verdict::NoEdit if left == 0 => "nothing to mend".to_owned(),
            Verdict::NoEdit => format!("no edit, and {} left", count(left, "place")),
            Verdict::Withheld(why) => format!("not written, since {}", harm(why)),
            Verdict::Written { .. } => {
                let [before, after] = [0, 1].map(|side| {
                    self.totals.iter().map(|(_, totals)| totals[side].failing_trials).sum::<u32>()
                });
                let edits = count(self.edits().count(), "edit");
                let left = count(left, "place");
                format!("{edits}, failing trials from {before} to {after}, and {left} left")
            }
        }
    }

    pub fn needs_analysis(&self) -> bool {
        matches!(self.verdict, Verdict::Written { needs_analysis: true, .. })
    }

    fn title(&self, subject: Subject) -> String {
        match subject {
            Subject::Site(number) => format!("site {number}, {}", self.sites[number - 1].0),
            Subject::Fault(check) => check.to_string(),
        }
    }
}

pub fn csv(maps: &[MendedMap]) -> Vec<u8> {
    let mut rows = Rows::new(CSV_HEADER);
    for map in maps {
        for (subject, step) in map.edits() {
            let (site, fault) = match subject {
                Subject::Site(number) => (Some(number), None),
                Subject::Fault(check) => (None, Some(check)),
            };
            rows.text(&map.name).optional(site).word(step.remedy.name());
            rows.text(&edits::subjects(step).join(" ")).point(step.position);
            rows.count(step.figures[0].failing).count(step.figures[1].failing);
            rows.optional(fault).end_row();
        }
    }
    rows.into_bytes()
}

/// `unread` are the inputs that could not be mended, each with its reason.
pub fn render(maps: &[MendedMap], unread: &[String]) -> String {
    let mut text = "# Mended meshes\n\n".to_owned();
    let unanalysed: Vec<_> = maps.iter().filter(|map| map.needs_analysis()).collect();
    if !unanalysed.is_empty() {
        text += &format!(
            "**Load {} in the game and run `nav_edit 1; nav_analyze` before you commit.** An area \
            was added or enlarged, and until then it sees only what its neighbours see.\n\n",
            listing(unanalysed.iter().map(|map| markdown(&map.name))),
        );
    }
    text += &format!(
        "Each edit was proved by a simulated bot: {PROOF_TRIALS} trials of each link by each class \
        that failed there, on a seed that played no part in choosing it. Each written file was then \
        read again, walked whole, and found to do no harm. Nothing here was tried in the game. \
        Ids and site numbers are those of the original mesh.\n"
    );
    maps.iter().for_each(|map| text += &chapter(map));
    if !unread.is_empty() {
        text += "\n## Not read\n\n";
        unread.iter().for_each(|error| text += &format!("- {}\n", markdown(error)));
    }
    text
}

fn chapter(map: &MendedMap) -> String {
    let mut text = format!("\n## {}\n\n", markdown(&map.name));
    let mut headline = map.headline();
    headline[..1].make_ascii_uppercase();
    text += &format!("{}.\n", markdown(&headline));
    if let Verdict::Written { file, .. } = &map.verdict {
        text += &format!("The mesh is {}.\n\n{}\n{}", markdown(file), totals(map), edits_made(map));
    }
    text + &left(map)
}

fn totals(map: &MendedMap) -> String {
    let mut table = Table::new(["rules", "whole map", "before", "after"], 2);
    for (rules, [before, after]) in &map.totals {
        let mut row = |what: &str, of: fn(&Totals) -> usize| {
            table.push([rules, what, &of(before).to_string(), &of(after).to_string()]);
        };
        row("failing trials", |totals| totals.failing_trials as usize);
        row("failing links", |totals| totals.failing_links);
        if before.routes > 0 {
            row(&format!("stuck events on {}", count(before.routes, "route")), |t| t.stuck_events);
        }
    }
    let fall = |step: &Step| step.figures[0].failing.saturating_sub(step.figures[1].failing);
    let all: u32 = map.edits().map(|(_, step)| fall(step)).sum();
    let cuts = map.edits().filter(|(_, step)| step.remedy == Remedy::Cut);
    let by_cuts: u32 = cuts.map(|(_, step)| fall(step)).sum();
    let mut text = table.markdown();
    text += "\nTrials and links count where the geometry is complete, for the classes that play the map.";
    if all > 0 {
        text += &format!(
            " Cuts give {by_cuts} of the {all} failing trials that the proofs below remove."
        );
    }
    text + "\n"
}

fn edits_made(map: &MendedMap) -> String {
    let mut table = Table::new(["for", "position", "edit", "failing before", "after"], 3);
    for (subject, step) in map.edits().take(MOST_ROWS) {
        let [before, after] = step.figures.map(|score| match score.trials {
            0 => "no trials".to_owned(),
            trials => format!("{} of {trials}", score.failing),
        });
        table.push([map.title(subject), position(step.position), edits::step(step), before, after]);
    }
    let more = map.edits().count().saturating_sub(MOST_ROWS);
    let more = if more > 0 { format!("\n`mends.csv` has {more} more.\n") } else { String::new() };
    format!("### Edits\n\n{}{more}", table.markdown())
}

fn left(map: &MendedMap) -> String {
    let mut table = Table::new(["what", "position", "why", "what would mend it"], 4);
    let (mut doubtful, mut unplayed, mut too_rare, mut rows) = (vec![], vec![], vec![], 0);
    for Outcome { subject, position: at, steps, left } in &map.outcomes {
        let (name, others) = match *subject {
            Subject::Site(number) => (format!("site {number}"), &map.sites[number - 1].1[..]),
            Subject::Fault(check) => (format!("{check} at {}", position(*at)), &[][..]),
        };
        let why = match left {
            None => continue,
            Some(Left::InDoubt) => {
                doubtful.push(name);
                continue;
            }
            Some(Left::NotPlayed) => {
                unplayed.push(name);
                continue;
            }
            Some(Left::Unshown) => {
                too_rare.push(name);
                continue;
            }
            Some(Left::LargeTrap) => {
                "it is too large to shut bots out of; give it a way out".to_owned()
            }
            Some(Left::Unmended(tried)) if steps.is_empty() => edits::in_vain(tried),
            Some(Left::Unmended(tried)) if tried.is_empty() => "mended in part".to_owned(),
            Some(Left::Unmended(tried)) => format!("mended in part; {}", edits::in_vain(tried)),
            Some(Left::RolledBack(why)) => format!("its edit was taken back, since {}", harm(why)),
        };
        let other = |tip: &Tip| {
            let what =
                if tip.who == Mender::Bot { "The bot's code" } else { "The map (not tried)" };
            format!("{what}: {}", tip.what)
        };
        let others: Vec<String> = others.iter().map(other).collect();
        rows += 1;
        if rows <= MOST_ROWS {
            table.push([map.title(*subject), position(*at), why, others.join(" ")]);
        }
    }
    let mut parts = Vec::new();
    parts.extend((rows > 0).then(|| table.markdown()));
    parts.extend((rows > MOST_ROWS).then(|| format!("{} more are left.\n", rows - MOST_ROWS)));
    let mut mention = |names: Vec<String>, why: &str| {
        parts.extend(
            (!names.is_empty()).then(|| format!("{why}: {}.\n", some_of(names, MOST_NAMED))),
        );
    };
    mention(
        doubtful,
        "Left alone because the geometry is incomplete there (`--site` mends a site even so)",
    );
    mention(unplayed, "Left alone because no class that plays the map fails there");
    mention(
        too_rare,
        "Left alone because trials and short routes fail there too seldom to prove an edit",
    );
    if parts.is_empty() { String::new() } else { format!("\n### Left\n\n{}", parts.join("\n")) }
}

fn harm(harm: &Harm) -> String {
    let place = position(harm.position);
    match &harm.kind {
        HarmKind::Gate(change) => {
            format!("the whole mesh failed the gate at {place} ({})", brief(change))
        }
        HarmKind::Spoilt { link, class } => format!("{} then failed on {link}", class.title()),
        HarmKind::MoreStuck(_) => {
            format!("bots then stuck more often on routes, as at {place}")
        }
    }
}
