//! Whether two runs walked the same things, so that a difference between them means something.

use anyhow::{Result, ensure};

use super::pairing::Entry;
use crate::store::manifest::{Manifest, Settings};

/// A message names no more than this many models.
const MOST_NAMED: usize = 5;

/// Refuses sides that did not walk the same things.
pub fn require(base: &Settings, head: &Settings) -> Result<()> {
    let lists = [
        ("class", "--class", &names(base.classes()), &names(head.classes())),
        ("kind", "--kind", &names(base.kinds()), &names(head.kinds())),
        ("link", "--link", &names(base.links()), &names(head.links())),
    ];
    for (what, flag, base, head) in lists {
        for (side, own, other) in [("base", base, head), ("head", head, base)] {
            let alone: Vec<&str> =
                own.iter().filter(|item| !other.contains(item)).map(String::as_str).collect();
            ensure!(
                alone.is_empty(),
                "only the {side} was walked with the {what} {}; walk both sides with the same {flag}",
                alone.join(", ")
            );
        }
    }
    Ok(())
}

fn names<T: ToString>(items: impl IntoIterator<Item = T>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

/// Differences that do not stop a comparison, as warnings.
pub fn differences(base: &Manifest, head: &Manifest) -> Vec<String> {
    let (old, new) = (&base.settings, &head.settings);
    let mut warnings = Vec::new();
    if base.version != head.version {
        warnings.push(format!(
            "the base was walked by linkwalk {} and the head by {}, so a change may be the tool's",
            base.version, head.version
        ));
    }
    if (old.seed, old.trials) != (new.seed, new.trials) {
        warnings.push("the sides differ in --seed or --trials, so more changes are chance".into());
    }
    match (old.routes, new.routes) {
        (0, 0) => {}
        (0, _) => warnings.push("the base has no routes, so routes are not compared".into()),
        (_, 0) => warnings.push("the head has no routes, so routes are not compared".into()),
        (base, head) if base != head => {
            warnings.push(format!(
                "the sides differ in --routes, so only {} are paired",
                base.min(head)
            ));
        }
        _ => {}
    }
    let unlinted = match (old.report, new.report) {
        (true, true) => None,
        (false, true) => Some("the base was"),
        (true, false) => Some("the head was"),
        (false, false) => Some("both sides were"),
    };
    warnings.extend(unlinted.map(|who| {
        format!("{who} walked with --no-report, which skips lint, so mesh faults are not compared")
    }));
    if !new.links().is_empty() {
        warnings.push(format!("only these links were walked: {}", names(new.links()).join(", ")));
    }
    warnings
}

/// Why a map cannot be compared, if its sides lack different models. A side that lost its models
/// would show the failures at props as mended.
pub fn model_gap([old, new]: &[Entry; 2], may_find_models: bool) -> Option<String> {
    let only_lacked_by = |own: &Entry, other: &Entry| {
        let models = own.map.missing_models.iter();
        models.filter(|model| !other.map.missing_models.contains(model)).cloned().collect()
    };
    let (lost, found): (Vec<_>, Vec<_>) = (only_lacked_by(new, old), only_lacked_by(old, new));
    let (side, models) =
        if lost.is_empty() && !may_find_models { ("base", found) } else { ("head", lost) };
    if models.is_empty() || !old.is_same_file(new) {
        return None;
    }
    let mut named = models[..models.len().min(MOST_NAMED)].join(", ");
    if models.len() > MOST_NAMED {
        named += &format!(" and {} more", models.len() - MOST_NAMED);
    }
    Some(format!(
        "{} is not compared: the .bsp is the same, but only the {side} is missing the models {named}",
        new.map.name
    ))
}
