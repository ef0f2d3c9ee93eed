//! What `lint` prints.

use std::collections::BTreeMap;

use crate::audit::lint::{Check, Fault, Subject};
use crate::formats::rows::Rows;
use crate::report::escape;
use crate::report::table::Table;
use crate::report::wording::position;

pub const CSV_HEADER: &str = "map,check,subject,x,y,z,message\n";

pub fn csv(map: &str, faults: &[Fault]) -> Vec<u8> {
    let mut rows = Rows::new("");
    for fault in faults {
        rows.text(map).value(fault.check).text(&fault.subject.to_string());
        rows.point(fault.position).text(&message(fault)).end_row();
    }
    rows.into_bytes()
}

/// A line for each fault.
pub fn text(map: &str, faults: &[Fault]) -> String {
    let line = |fault: &Fault| {
        let (subject, at) = (subject(&fault.subject), position(fault.position));
        escape::line(&format!("{map}: {}: {subject} at {at}: {}", fault.check, message(fault)))
    };
    faults.iter().map(|fault| line(fault) + "\n").collect()
}

/// How many faults each check found, and what mends them.
pub fn mends(counts: &BTreeMap<Check, usize>) -> String {
    let mut table = Table::new(["check", "faults", "mend"], 3);
    for (check, count) in counts {
        table.push([check.name(), &count.to_string(), mend(*check)]);
    }
    table.text()
}

/// "area 12", "ladder 7" or the name of a solid.
pub fn subject(subject: &Subject) -> String {
    match subject {
        Subject::Area(id) => format!("area {id}"),
        Subject::Ladder(id) => format!("ladder {id}"),
        Subject::Solid(name) => name.clone(),
    }
}

/// What is wrong, as a clause that starts in lower case. It may hold names from the map.
pub fn message(fault: &Fault) -> String {
    fault.message.clone()
}

/// What mends a check's faults, as a sentence.
pub fn mend(check: Check) -> &'static str {
    check.mend()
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
