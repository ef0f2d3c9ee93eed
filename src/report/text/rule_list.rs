//! The rules and their parameters, for a terminal.

use crate::report::table::Table;
use crate::rules::{CATALOGUE, Definition, Provenance, Stage, Value};

const HOW_TO_TUNE: &str = "\
A rule set is `stock`, a rule, rules joined by `+`, or `all`. To tune one, name a set in a walk file:

    rules = [\"stock\", \"wide-lanes\"]

    [sets.wide-lanes]
    crouch-gap = { lane_spacing = 8 }
";

pub fn text() -> String {
    CATALOGUE.iter().map(|rule| describe(rule) + "\n").chain([HOW_TO_TUNE.to_owned()]).collect()
}

fn describe(rule: &Definition) -> String {
    let mut notes = vec![match rule.stage {
        Stage::Planner => "changes the planner".to_owned(),
        Stage::Trial => "changes trials".to_owned(),
    }];
    notes.extend(rule.implies.map(|other| format!("implies {other}")));
    match rule.provenance {
        Provenance::Checked => {}
        Provenance::Inferred => {
            notes.push("inferred from descriptions, never checked against the game's code".into())
        }
        Provenance::Dropped => notes.push("a dropped variant, not part of `all`".into()),
    }
    let mut table = Table::new(["parameter", "default", "range", "meaning"], 4);
    for parameter in rule.parameters {
        let range = match parameter.default {
            Value::Switch(_) => "true, false".to_owned(),
            Value::Number(_) => format!("{} to {}", parameter.range.0, parameter.range.1),
        };
        table.push([parameter.name, &parameter.default.to_string(), &range, parameter.about]);
    }
    let parameters: String = table.text().lines().map(|line| format!("    {line}\n")).collect();
    format!("{} ({})\n  {}\n{parameters}", rule.name, notes.join("; "), rule.summary)
}
