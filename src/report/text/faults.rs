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
        rows.point(fault.position).text(&fault.message).end_row();
    }
    rows.into_bytes()
}

/// A line for each fault.
pub fn text(map: &str, faults: &[Fault]) -> String {
    let line = |fault: &Fault| {
        let (subject, at) = (subject(&fault.subject), position(fault.position));
        escape::line(&format!("{map}: {}: {subject} at {at}: {}", fault.check, fault.message))
    };
    faults.iter().map(|fault| line(fault) + "\n").collect()
}

/// How many faults each check found, and what mends them.
pub fn mends(counts: &BTreeMap<Check, usize>) -> String {
    let mut table = Table::new(["check", "faults", "mend"], 3);
    for (check, count) in counts {
        table.push([check.name(), &count.to_string(), check.mend()]);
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
