//! The bot's way through each built-in scene, think by think. A change to the bot shows here.

mod support;

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};
use support::{key, linkwalk, rows};

const THINK_COLUMNS: [&str; 14] = [
    "trial",
    "tick",
    "x",
    "y",
    "z",
    "yaw",
    "pitch",
    "ducked",
    "on_ladder",
    "area",
    "buttons",
    "action",
    "target",
    "stuck_event",
];

/// A line for each link, class and rule set holds its trials' ends and a hash of all their thinks.
#[test]
fn the_bot_goes_through_the_built_in_scenes_as_it_did() {
    let folder = tempfile::tempdir().unwrap();
    linkwalk(&folder, ["walk", "--rules", "stock,all", "--no-report", "--out", "run"]).exits(0);
    let replayed = |flags: &[&str]| {
        rows(&linkwalk(&folder, [&["replay", "run/trials.csv"], flags].concat()).exits(0).stdout)
    };
    let subject = ["map", "link", "class", "rules"];
    let mut traces: BTreeMap<String, (String, Sha256)> = BTreeMap::new();
    for trial in replayed(&[]) {
        let ends = &mut traces.entry(key(&trial, &subject)).or_default().0;
        *ends += &format!(" {}@{}", trial["outcome"], trial["ticks"]);
    }
    for think in replayed(&["--thinks"]) {
        traces.get_mut(&key(&think, &subject)).unwrap().1.update(key(&think, &THINK_COLUMNS));
    }
    let line = |(subject, (ends, hash)): (String, (String, Sha256))| {
        let hash: String = hash.finalize()[..4].iter().map(|byte| format!("{byte:02x}")).collect();
        format!("{subject} {hash}{ends}\n")
    };
    insta::assert_snapshot!(traces.into_iter().map(line).collect::<String>());
}
