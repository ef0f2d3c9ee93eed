//! Lint's faults in words, and what `lint` prints.

use std::collections::BTreeMap;

use crate::audit::lint::{
    Check, End, Facts, Fault, Goal, Misplacement, Reference, Severity, Subject,
};
use crate::bot::Refusal;
use crate::formats::rows::Rows;
use crate::mesh::{AreaId, GOAL_REACH, LinkId, SENSED_BESIDE};
use crate::report::escape;
use crate::report::table::Table;
use crate::report::wording::{classes, listing, position, some_of};
use crate::words;

pub const CSV_HEADER: &str = "map,check,subject,x,y,z,message,severity\n";
/// A message names this many links or areas, and counts the rest.
const MOST_NAMED: usize = 3;

pub fn csv(map: &str, faults: &[Fault]) -> Vec<u8> {
    let mut rows = Rows::new("");
    for fault in faults {
        rows.text(map).value(fault.check).text(&fault.subject.to_string());
        rows.point(fault.position).text(&message(fault)).value(fault.severity()).end_row();
    }
    rows.into_bytes()
}

/// A line for each fault.
pub fn text(map: &str, faults: &[Fault]) -> String {
    let line = |fault: &Fault| {
        let (subject, at) = (subject(&fault.subject), position(fault.position));
        let (check, severity, message) = (fault.check, fault.severity(), message(fault));
        escape::line(&format!("{map}: {check}: {subject} at {at}: {message} [{severity}]"))
    };
    faults.iter().map(|fault| line(fault) + "\n").collect()
}

/// The faults of some maps, counted for the end of `lint`'s text.
#[derive(Default)]
pub struct Totals {
    pub maps: usize,
    counts: BTreeMap<(Severity, Check), usize>,
}

impl Totals {
    pub fn add_map(&mut self, faults: &[Fault]) {
        self.maps += 1;
        for fault in faults {
            *self.counts.entry((fault.severity(), fault.check)).or_default() += 1;
        }
    }

    pub fn has_harm(&self) -> bool {
        self.counts.keys().any(|(severity, _)| severity.is_harm())
    }

    /// How many faults each check found, and what mends them.
    pub fn text(&self) -> String {
        let maps = words::count(self.maps, "map");
        if self.counts.is_empty() {
            return format!("No faults in {maps}.\n");
        }
        let mut table = Table::new(["check", "severity", "faults", "mend"], 4);
        let mut by_severity: BTreeMap<Severity, usize> = BTreeMap::new();
        for (&(severity, check), count) in &self.counts {
            table.push([check.name(), severity.name(), &count.to_string(), mend(check)]);
            *by_severity.entry(severity).or_default() += count;
        }
        let total = words::count(by_severity.values().sum(), "fault");
        let parts = by_severity.iter().map(|(severity, &n)| words::count(n, severity.name()));
        format!("\n{}\n{total} in {maps}: {}.\n", table.text(), listing(parts))
    }
}

/// Says which of the `chosen` checks, or of all if none is, could not run on meshes without their maps.
pub fn checks_not_run(meshes: usize, chosen: &[Check]) -> Option<String> {
    let chosen = if chosen.is_empty() { &Check::ALL } else { chosen };
    let skipped = listing(chosen.iter().filter(|check| check.needs_map()));
    (meshes > 0 && !skipped.is_empty()).then(|| {
        format!(
            "no .bsp was found for {}, so {skipped} did not run there",
            words::count(meshes, "map")
        )
    })
}

/// "area 12", "ladder 7" or the name of a thing in the map.
pub fn subject(subject: &Subject) -> String {
    match subject {
        Subject::Area(id) => format!("area {id}"),
        Subject::Ladder(id) => format!("ladder {id}"),
        Subject::Solid(name) => name.clone(),
    }
}

/// What is wrong, as a clause that starts in lower case. It may hold names from the map.
pub fn message(fault: &Fault) -> String {
    let who = classes(fault.classes());
    match &fault.facts {
        Facts::NoAreas => "it has no areas, and the game refuses such a file".to_owned(),
        Facts::NoFloor { lacking, areas } => format!(
            "the map has no floor under {lacking} of its {}, so it was made for another map or another version",
            words::count(*areas, "area")
        ),
        Facts::Dangling(reference) => dangling(*reference),
        Facts::Blind { blind, areas } if blind == areas => {
            "it holds no visibility, so bots cannot see a player in another area".to_owned()
        }
        Facts::Blind { blind, areas } => format!(
            "there is no visibility for {blind} of the mesh's {areas} areas, so bots neither see from there nor see a player there"
        ),
        Facts::SpawnOffMesh { count: 1 } => {
            format!(
                "no area is within {SENSED_BESIDE} of where a bot lands from it, so the bot makes no plan"
            )
        }
        Facts::SpawnOffMesh { count } => format!(
            "no area is within {SENSED_BESIDE} of where bots land from these {count} spawns, so they make no plan"
        ),
        Facts::ObjectiveOffMesh => {
            format!("no area is within {GOAL_REACH} of it, so no bot plans for it")
        }
        Facts::Unreachable { goal, failing, starts, example } => {
            let from = match (failing, failing == starts) {
                (1, _) => "the start at".to_owned(),
                (_, true) => format!("any of {starts} starts, such as the one at"),
                (_, false) => format!("{failing} of {starts} starts, such as the one at"),
            };
            let (to, but) = match goal {
                Goal::Objective => ("it", ""),
                Goal::OtherTeam => ("this team", ""),
                Goal::OtherTeamsSpawns => ("this team's spawns", "; the teams can meet on the way"),
                Goal::OtherSpawns => ("the other spawns", ""),
            };
            format!("there is no plan to {to} for {who} from {from} {}{but}", position(*example))
        }
        Facts::Trap { areas, ways_in, way_out } => format!(
            "{who} can enter {}, by {}, and never leave{}",
            these(areas),
            some_of(ways_in, MOST_NAMED),
            way_out.map_or(String::new(), refused_way_out)
        ),
        Facts::Barrier { way_in, way_out, blocker } => format!(
            "{blocker} stops {who} on the way across it, from area {} to area {}",
            way_in.from, way_out.to
        ),
        Facts::Hole { way_in, way_out } => format!(
            "it has no floor here, and {who} fell on the way across it, from area {} to area {}",
            way_in.from, way_out.to
        ),
        Facts::Hazard { areas, ways_in, trigger, kills } => format!(
            "{trigger} {} bots in {}, which the planner enters by {}",
            if *kills { "kills" } else { "teleports" },
            these(areas),
            if ways_in.is_empty() { "no link".to_owned() } else { some_of(ways_in, MOST_NAMED) },
        ),
        Facts::LadderNoFoot => "it has no bottom area, so no bot can climb down it".to_owned(),
        Facts::LadderNoExit { behind } => format!(
            "it has no forward, left or right top area, so no bot can climb up it{}",
            behind
                .map_or(String::new(), |area| format!("; area {area}, behind it, does not count"))
        ),
        Facts::LadderDeadEnd { tops } => match &tops[..] {
            [top] => format!("its top area {top} leads nowhere else"),
            tops => format!("its top areas {} lead nowhere else", listing(tops)),
        },
        Facts::LadderBackwards { wall } => {
            format!("it faces into {wall}, and the side that can be climbed is the other one")
        }
        Facts::LadderMisplaced(wrong) => listing(wrong.iter().copied().map(misplacement)),
        Facts::LadderNotListed { area, end } => {
            let (end, way) = end_and_way(*end);
            format!("its {end} area {area} does not list it as leading {way}")
        }
        Facts::LadderNotNaming { area, end } => {
            let role = if *end == End::Top { "one of its top areas" } else { "its bottom area" };
            format!("area {area} lists it as leading {}, but is not {role}", end_and_way(*end).1)
        }
        Facts::LadderUnmeshed { height } => {
            format!("it can be climbed for {height:.0} units, but the mesh has no ladder there")
        }
        Facts::SavedBlocker => {
            "the blocked flag, which the game sets in play, was saved in the file".to_owned()
        }
        Facts::UnmarkedCrouch { clearance, ceiling } => format!(
            "it is not marked CROUCH, but {who} must duck: there are {clearance:.0} units of headroom{}",
            ceiling.as_ref().map_or(String::new(), |ceiling| format!(" under {ceiling}"))
        ),
        Facts::MissingLink { to, way_round, .. } => format!(
            "every class crosses between it and area {to} here, but there is no link, and {}",
            way_round.map_or("no way round".to_owned(), |length| {
                format!("the way round is about {:.0} units", (length / 10.0).round() * 10.0)
            })
        ),
        Facts::Recorded { message, .. } => message.clone(),
    }
}

fn these(areas: &[AreaId]) -> String {
    match areas.len() {
        1 => "this area".to_owned(),
        count => format!("these {count} areas"),
    }
}

fn dangling(reference: Reference) -> String {
    let absent = "which is not in the mesh";
    match reference {
        Reference::Link(to) => {
            format!("it links to area {to}, {absent}, and the game crashes as it loads")
        }
        Reference::Ladder(to) => format!(
            "it lists ladder {to}, {absent}, and the game crashes when a bot plans through it"
        ),
        Reference::Slot(to) => {
            format!("it names area {to}, {absent}, and the game takes that as none")
        }
    }
}

fn refused_way_out((link, refusal, rise): (LinkId, Refusal, f32)) -> String {
    match refusal {
        Refusal::TooHigh => format!(": the lowest way out, {link}, is {rise:.0} high"),
        _ => format!(": the planner refuses {link} as {refusal}"),
    }
}

/// An end of a ladder, and the way that it leads from there.
fn end_and_way(end: End) -> (&'static str, &'static str) {
    match end {
        End::Bottom => ("bottom", "up"),
        End::Top => ("top", "down"),
    }
}

fn misplacement(wrong: Misplacement) -> String {
    match wrong {
        Misplacement::Width(width) => format!("it is {width:.0} wide"),
        Misplacement::Height(height) => format!("its top is {:.0} under its bottom", height.abs()),
        Misplacement::Length { stored, real } => {
            format!("its length is given as {stored:.0} for ends {real:.0} apart")
        }
        Misplacement::FarFrom { area, end, distance } => {
            format!("its {} area {area} is {distance:.0} away", end_and_way(end).0)
        }
        Misplacement::NothingToClimb(reach) => {
            format!("there is nothing to climb within {reach} of it")
        }
    }
}

/// What mends a check's faults, as a sentence.
pub fn mend(check: Check) -> &'static str {
    match check {
        Check::WrongMesh => "Put this map's own mesh in its place, or make one with nav_generate.",
        Check::NoVisibility => "Run nav_edit 1; nav_analyze, which also saves the mesh.",
        Check::SpawnOffMesh => {
            "Mesh the floor under the spawn and run nav_analyze, or move the spawn."
        }
        Check::ObjectiveOffMesh => {
            "Mesh the floor by the objective and run nav_analyze, or move the objective."
        }
        Check::ObjectiveUnreachable => {
            "Link the parts of the mesh by a way that every class can take."
        }
        Check::LadderBackwards => "Aim at the ladder and use nav_ladder_flip.",
        Check::LadderMisplaced => "Delete the ladder, and build it again with nav_build_ladder.",
        Check::LadderNoFoot => "Connect the ladder to an area at its foot, or delete it.",
        Check::LadderNoExit => "Connect the ladder to an area ahead of or beside its top.",
        Check::LadderDeadEnd => "Link the areas at the top to the floor beyond them.",
        Check::LadderMismatch => "Disconnect the area from the ladder, then connect them again.",
        Check::DanglingLink => {
            "Run linkwalk mend, which drops the reference. The game crashes on a link or a ladder list that names nothing."
        }
        Check::Trap => "Add a way out, or cut the links that lead in.",
        Check::BarrierInArea => {
            "Split the area at the barrier, disconnect the halves and run nav_analyze; or clear the way."
        }
        Check::HoleInArea => {
            "Split the area round the hole, delete the part over it and run nav_analyze."
        }
        Check::Hazard => "Cut the links that lead in, or move the trigger.",
        Check::SavedBlocker => {
            "Nothing is needed: the first round clears the flag. No console command does."
        }
        Check::UnmarkedCrouch => {
            "Mark the area CROUCH. If only a part is low, split it first and end with nav_analyze."
        }
        Check::LadderUnmeshed => "Aim at the ladder and use nav_build_ladder.",
        Check::MissingLink => {
            "Connect the two areas. If they are wider than the opening, split them first and end with nav_analyze."
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The game crashes on loading a dangling link, has no command that clears the blocked flag,
    /// and saves a split mesh without its visibility.
    #[test]
    fn advice_asks_nothing_of_the_game_that_fails_or_does_damage() {
        assert!(!mend(Check::DanglingLink).to_lowercase().contains("save"));
        assert!(mend(Check::SavedBlocker).starts_with("Nothing is needed"));
        for check in Check::ALL {
            let advice = mend(check).to_lowercase();
            assert!(!advice.contains("split") || advice.contains("nav_analyze"), "{check}");
        }
    }
}
