//! The model against what was recorded from the game's own code.
//!
//! The floors asserted here are the agreement reached; `docs/fidelity.md` quotes them.

mod support;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use support::{Row, files, key, linkwalk, read, repo, rows, shared};
use tempfile::{TempDir, tempdir};

const TRIAL: [&str; 4] = ["map", "link", "class", "trial"];
const RESULT: [&str; 4] = ["map", "link", "class", "rules"];

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

/// The greatest difference between two rows in the columns `PREFIXx`, `PREFIXy` and `PREFIXz`.
fn gap(a: &Row, b: &Row, prefix: &str) -> f64 {
    let columns = ["x", "y", "z"].map(|axis| format!("{prefix}{axis}"));
    columns.iter().map(|name| (number(a, name) - number(b, name)).abs()).fold(0.0, f64::max)
}

fn walk(args: &[&str]) -> TempDir {
    let folder = tempdir().unwrap();
    linkwalk(&folder, [&["walk", "--no-report", "--out", "run"], args].concat()).exits(0);
    folder
}

fn table(folder: &TempDir, name: &str) -> Vec<Row> {
    rows(&read(folder.path().join("run").join(name)))
}

/// Replays the text of a trials file on the recorded maps.
fn replay(trials: &str, flags: &[&str]) -> Vec<Row> {
    let folder = tempdir().unwrap();
    std::fs::write(folder.path().join("trials.csv"), trials).unwrap();
    let (cases, corpus) = (shared("cases"), shared("corpus/maps"));
    let args = [&["replay", "trials.csv", "--maps", &cases, "--maps", &corpus], flags].concat();
    let ran = linkwalk(&folder, args);
    assert!(ran.code < 2, "{}", ran.stderr);
    rows(&ran.stdout)
}

/// All the CSV files of a folder under one header.
fn joined(folder: impl AsRef<Path>) -> String {
    let texts: Vec<String> = files(folder, ".csv").iter().map(read).collect();
    let bodies = texts.iter().flat_map(|text| text.lines().skip(1));
    texts[0].lines().take(1).chain(bodies).map(|line| format!("{line}\n")).collect()
}

#[track_caller]
fn assert_share(what: &str, agreements: impl Iterator<Item = bool>, least_percent: f64) {
    let agreements: Vec<bool> = agreements.collect();
    let agreeing = agreements.iter().filter(|&&agrees| agrees).count();
    let percent = 100.0 * agreeing as f64 / agreements.len() as f64;
    println!("{what}: {agreeing} of {} ({percent:.3} %)", agreements.len());
    assert!(percent >= least_percent, "{what}: {percent:.3} % is under {least_percent} %");
}

fn is_clean(row: &Row) -> bool {
    row["outcome"] == "crossed"
}

fn is_by_ladder(row: &Row) -> bool {
    row["link"].contains('L')
}

#[test]
fn every_recorded_trajectory_replays_tick_for_tick() {
    let recordings = files(repo("tests/data/movement"), ".json");
    assert_eq!(recordings.len(), 128);
    for path in recordings {
        let ran = linkwalk(repo(""), ["replay".as_ref(), path.as_os_str()]).exits(0);
        assert!(ran.stderr.contains("ticks agree"), "{}: {}", path.display(), ran.stderr);
    }
}

#[test]
fn the_cases_get_their_expected_verdicts_as_compiled_maps_and_as_scenes() {
    let expected = rows(&read(repo("tests/data/cases/expected.csv")));
    let sets: BTreeSet<&str> = expected.iter().map(|row| row["rules"].as_str()).collect();
    let sets = Vec::from_iter(sets).join(",");
    for maps in [repo("tests/data/cases"), repo("maps")] {
        let run = walk(&[&maps, "--kind", "all", "--rules", &sets]);
        let results = table(&run, "links.csv");
        let verdicts: BTreeMap<_, _> =
            results.iter().map(|row| (key(row, &RESULT), row["verdict"].as_str())).collect();
        let wrong: Vec<_> = (expected.iter())
            .map(|row| (key(row, &RESULT), row["expect"].as_str()))
            .map(|(name, expect)| (verdicts[&name], expect, name))
            .filter(|&(verdict, expect, _)| match expect {
                "failing" => !["flaky", "failed"].contains(&verdict),
                _ => verdict != expect,
            })
            .collect();
        assert!(wrong.is_empty(), "{maps}: {wrong:#?}");
    }
}

#[test]
#[ignore = "needs the reference data"]
fn recorded_trials_end_as_in_the_game() {
    let recorded = joined(shared("golden/bot"));
    let pairs: Vec<(Row, Row)> = rows(&recorded).into_iter().zip(replay(&recorded, &[])).collect();
    assert_eq!(pairs.len(), recorded.lines().count() - 1);
    let among = |wanted: fn(&Row) -> bool| pairs.iter().filter(move |(game, _)| wanted(game));
    let agrees = |(game, ours): &(Row, Row)| is_clean(game) == is_clean(ours);
    assert_share("floor links", among(|row| !is_by_ladder(row)).map(agrees), 99.99);
    assert_share("ladders", among(is_by_ladder).map(agrees), 99.9);
    assert_share("failing in the game", among(|row| !is_clean(row)).map(agrees), 99.9);
    let is_exact =
        |(game, ours): &(Row, Row)| game["ticks"] == ours["ticks"] && gap(game, ours, "end_") < 0.5;
    assert_share("clean, on the same tick and spot", among(is_clean).map(is_exact), 98.0);
}

#[test]
#[ignore = "needs the reference data"]
fn recorded_trials_under_rules_end_as_in_the_game() {
    let recorded = joined(shared("golden/rules/trials"));
    let pairs = rows(&recorded).into_iter().zip(replay(&recorded, &[]));
    assert_share("rules", pairs.map(|(game, ours)| is_clean(&game) == is_clean(&ours)), 100.0);
}

/// A trace is compared up to its first stuck event, where the bot draws a random number.
#[test]
#[ignore = "needs the reference data"]
fn recorded_thinks_find_the_bot_in_the_same_place_and_press_the_same_keys() {
    let traces: Vec<String> = files(shared("golden/traces"), ".csv").iter().map(read).collect();
    let comment = |trace: &String, line| trace.lines().nth(line).unwrap()[2..].to_owned() + "\n";
    let trials: String = traces.iter().map(|trace| comment(trace, 1)).collect();
    let thinks = replay(&(comment(&traces[0], 0) + &trials), &["--thinks"]);
    let ours = thinks.chunk_by(|_, next| next["tick"] != "0");
    let keys = |row: &Row| row["buttons"].split('+').map(str::to_owned).collect::<BTreeSet<_>>();
    let agrees = |(trace, ours): (&String, &[Row])| {
        let lines: Vec<&str> = trace.lines().filter(|line| !line.starts_with('#')).collect();
        let game = rows(&lines.join("\n"));
        let state = ["tick", "ducked", "on_ground", "on_ladder", "area", "action"];
        (game.iter().zip(ours).take_while(|(game, _)| game["stuck_event"] == "0")).all(|(a, b)| {
            gap(a, b, "") < 0.1 && key(a, &state) == key(b, &state) && keys(a) == keys(b)
        })
    };
    assert_share("traces", traces.iter().zip(ours).map(agrees), 97.5);
}

#[test]
#[ignore = "needs the reference data"]
fn a_walk_chooses_the_recorded_starts_and_goals() {
    let run = walk(&[&shared("cases"), &shared("corpus/maps"), "--kind", "all"]);
    let recorded = rows(&joined(shared("golden/bot")));
    let mut ours: BTreeMap<String, Option<Row>> =
        recorded.iter().map(|row| (key(row, &TRIAL), None)).collect();
    let mut trials = csv::Reader::from_path(run.path().join("run/trials.csv")).unwrap();
    for row in trials.deserialize::<Row>().map(Result::unwrap) {
        ours.entry(key(&row, &TRIAL)).and_modify(|found| *found = Some(row));
    }
    let agrees = |game: &Row| {
        ours[&key(game, &TRIAL)].as_ref().is_some_and(|ours| {
            let manner = ["start_ducked", "think_phase"];
            let turn = (number(game, "start_yaw") - number(ours, "start_yaw")).abs();
            gap(game, ours, "start_").max(gap(game, ours, "goal_")) <= 0.1
                && turn.min(360.0 - turn) <= 0.1
                && key(game, &manner) == key(ours, &manner)
        })
    };
    assert_share("starts and goals", recorded.iter().map(agrees), 100.0);
}

#[test]
#[ignore = "needs the reference data"]
fn the_planner_refuses_what_the_games_does() {
    let recorded = rows(&read(shared("golden/rules/refusals.csv")));
    let sets: BTreeSet<&str> = recorded.iter().map(|row| row["rules"].as_str()).collect();
    let sets = Vec::from_iter(sets).join(",");
    let maps: BTreeSet<&str> = recorded.iter().map(|row| row["map"].as_str()).collect();
    let (cases, corpus) = (shared("cases"), shared("corpus/maps"));
    let mut args = vec![&cases, &corpus, "--kind", "all", "--trials", "1", "--rules", &sets];
    args.extend(maps.iter().flat_map(|&map| ["--map", map]));
    let run = walk(&args);
    let mut results = csv::Reader::from_path(run.path().join("run/links.csv")).unwrap();
    let ours: BTreeMap<String, String> = (results.deserialize::<Row>().map(Result::unwrap))
        .filter(|row| !row["refusal"].is_empty())
        .map(|row| (key(&row, &RESULT), row["refusal"].clone()))
        .collect();
    let agrees = |row: &Row| ours.get(&key(row, &RESULT)).map_or("", |r| r) == row["refusal"];
    assert_share("refusals", recorded.iter().map(agrees), 100.0);
}
