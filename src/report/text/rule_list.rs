//! The baselines, and the rules with their parameters, for a terminal.

use crate::report::table::Table;
use crate::rules::{BASELINES, Baseline, CATALOGUE, Definition, Provenance, Stage, Value};

const HOW_TO_TUNE: &str = "\
A rule set is a baseline, a rule, `all`, or some of these joined by `+`, as in `latest+drop-column`.
To tune one, name a set in a walk file:

    rules = [\"latest\", \"wide-lanes\"]

    [sets.wide-lanes]
    latest = {}
    crouch-gap = { lane_spacing = 8 }
";

pub fn text() -> String {
    let baselines = BASELINES.iter().enumerate().map(describe_baseline);
    let parts = baselines.chain(CATALOGUE.iter().copied().map(describe));
    parts.map(|part| part + "\n").chain([HOW_TO_TUNE.to_owned()]).collect()
}

fn describe_baseline((index, baseline): (usize, &Baseline)) -> String {
    let holds = index.checked_sub(1).map_or(String::new(), |before| {
        format!("  It is {} with {}.\n", BASELINES[before].name, baseline.adds.join(", "))
    });
    format!("{} (a baseline)\n  {}\n{holds}", baseline.name, baseline.summary)
}

fn describe(rule: &Definition) -> String {
    let stage = match rule.stage {
        Stage::Planner => "changes the planner",
        Stage::Trial => "changes trials",
        Stage::Both => "changes the planner and trials",
    };
    let mut notes = vec![stage.to_owned()];
    if !rule.implies.is_empty() {
        notes.push(format!("implies {}", rule.implies.join(" and ")));
    }
    let merged = BASELINES.iter().find(|baseline| baseline.adds.contains(&rule.name));
    notes.extend(merged.map(|baseline| format!("merged in {}", baseline.name)));
    notes.extend(
        match rule.provenance {
            Provenance::Checked | Provenance::Upstream => None,
            Provenance::Inferred => {
                Some("on stock, inferred from descriptions; never checked against the game's code")
            }
            Provenance::UpstreamUnchecked => {
                Some("read from upstream, never checked against the game's code")
            }
            Provenance::Dropped => Some("a dropped variant, not part of `all`"),
            Provenance::Question => Some("changes nothing until it is tuned"),
        }
        .map(str::to_owned),
    );
    let mut table = Table::new(["parameter", "default", "range", "meaning"], 4);
    for parameter in rule.parameters {
        let range = match parameter.default {
            Value::Switch(_) => "true, false".to_owned(),
            Value::Number(_) => format!("{} to {}", parameter.range.0, parameter.range.1),
        };
        table.push([parameter.name, &parameter.default.to_string(), &range, parameter.about]);
    }
    let lines = if rule.parameters.is_empty() { String::new() } else { table.text() };
    let parameters: String = lines.lines().map(|line| format!("    {line}\n")).collect();
    format!("{} ({})\n  {}\n{parameters}", rule.name, notes.join("; "), rule.summary)
}
