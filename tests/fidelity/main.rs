//! The model against what was recorded from the game's own code.
//!
//! The counts asserted here are exact, and `docs/fidelity.md` quotes them.

mod replay;
#[path = "../support/mod.rs"]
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

/// The folders of the maps that the recordings were made on.
fn recorded_maps() -> Vec<String> {
    [own_maps(), vec![shared("corpus/maps")]].concat()
}

fn own_maps() -> Vec<String> {
    ["cases", "october", "routes"].map(|name| repo(&format!("tests/data/{name}"))).to_vec()
}

/// Replays the text of a file of trials or routes.
fn replay(text: &str, maps: &[String], flags: &[&str]) -> Vec<Row> {
    let folder = tempdir().unwrap();
    std::fs::write(folder.path().join("rows.csv"), text).unwrap();
    let maps = maps.iter().flat_map(|maps| ["--maps", maps]);
    let ran = linkwalk(
        &folder,
        ["replay", "rows.csv"].into_iter().chain(maps).chain(flags.iter().copied()),
    );
    assert!(ran.code < 2, "{}", ran.stderr);
    rows(&ran.stdout)
}

/// Each recorded row, and ours for it.
struct Pairs(Vec<(Row, Row)>);

impl Pairs {
    fn of(recorded: &str, maps: &[String]) -> Self {
        let (game, ours) = (rows(recorded), replay(recorded, maps, &[]));
        assert_eq!(game.len(), ours.len());
        Self(game.into_iter().zip(ours).collect())
    }

    /// How many agree, of the recorded rows that are wanted.
    fn count(
        &self,
        wanted: impl Fn(&Row) -> bool,
        agree: fn(&Row, &Row) -> bool,
    ) -> (usize, usize) {
        count(self.0.iter().filter(|(game, _)| wanted(game)).map(|(game, ours)| agree(game, ours)))
    }

    /// On floors, on ladders, among those that fail, and to the tick among those that are clean.
    fn of_trials(&self) -> [(usize, usize); 4] {
        [
            self.count(|row| !is_by_ladder(row), are_as_clean),
            self.count(is_by_ladder, are_as_clean),
            self.count(|row| !is_clean(row), are_as_clean),
            self.count(is_clean, end_alike),
        ]
    }

    /// In the plan; then among robust rows in being clean, in the first stuck place, and to the tick.
    fn of_routes(&self) -> [(usize, usize); 4] {
        let is_robust = |row: &Row| row["robust"] == "1";
        let stick_alike = |game: &Row, ours: &Row| {
            let off = |axis| (number(game, axis) - number(ours, axis)).powi(2);
            !ours["stuck_x"].is_empty()
                && (off("stuck_x") + off("stuck_y") + off("stuck_z")).sqrt() <= 64.0
        };
        [
            self.count(|_| true, |game, ours| game["planned"] == ours["planned"]),
            self.count(is_robust, are_as_clean),
            self.count(|row| is_robust(row) && !row["stuck_x"].is_empty(), stick_alike),
            self.count(|row| is_robust(row) && is_clean(row), end_alike),
        ]
    }
}

/// All the CSV files of a folder under one header.
fn joined(folder: impl AsRef<Path>) -> String {
    let texts: Vec<String> = files(folder, ".csv").iter().map(read).collect();
    let bodies = texts.iter().flat_map(|text| text.lines().skip(1));
    texts[0].lines().take(1).chain(bodies).map(|line| format!("{line}\n")).collect()
}

/// How many are true, and how many there are.
fn count(agreements: impl Iterator<Item = bool>) -> (usize, usize) {
    agreements.fold((0, 0), |(agreeing, all), agrees| (agreeing + usize::from(agrees), all + 1))
}

fn is_clean(row: &Row) -> bool {
    ["crossed", "clean"].contains(&row["outcome"].as_str())
}

fn are_as_clean(game: &Row, ours: &Row) -> bool {
    is_clean(game) == is_clean(ours)
}

fn end_alike(game: &Row, ours: &Row) -> bool {
    game["ticks"] == ours["ticks"] && gap(game, ours, "end_") < 0.5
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
fn the_later_bots_trials_on_our_own_maps_end_as_in_the_game() {
    let pairs = Pairs::of(&read(repo("tests/data/october/trials.csv")), &own_maps());
    assert_eq!(pairs.of_trials(), [(922, 922), (999, 999), (757, 757), (1109, 1164)]);
}

/// These have what the real maps lack: the long straight, running out of aux, a plan of over 255
/// areas, fall damage and death.
#[test]
fn routes_on_our_own_maps_go_as_in_the_game() {
    let pairs = Pairs::of(&joined(repo("tests/data/routes")), &own_maps());
    assert_eq!(pairs.of_routes(), [(28, 28), (28, 28), (4, 4), (13, 18)]);
    let fare_alike = |game: &Row, ours: &Row| {
        key(game, &["outcome", "health"]) == key(ours, &["outcome", "health"])
    };
    assert_eq!(pairs.count(|row| row["map"] == "terraces", fare_alike), (12, 12));
}

#[test]
#[ignore = "needs the reference data"]
fn recorded_trials_end_as_in_the_game() {
    let counts = |folder| Pairs::of(&joined(shared(folder)), &recorded_maps()).of_trials();
    assert_eq!(
        counts("golden/bot"),
        [(21_590, 21_591), (1361, 1361), (3458, 3459), (19_126, 19_493)]
    );
    assert_eq!(counts("golden/rules/trials"), [(931, 931), (15, 15), (145, 145), (787, 801)]);
    assert_eq!(
        counts("golden/october/trials"),
        [(12_047, 12_053), (4243, 4244), (6879, 6882), (9116, 9415)]
    );
}

#[test]
#[ignore = "needs the reference data"]
fn recorded_routes_go_as_in_the_game() {
    let pairs = Pairs::of(&joined(shared("golden/routes")), &recorded_maps());
    assert_eq!(pairs.of_routes(), [(2821, 2821), (2635, 2636), (728, 728), (1681, 1843)]);
}

/// How many of a folder's traces agree up to their first stuck event, where the bot draws a random number.
fn agreeing_traces(folder: &str) -> (usize, usize) {
    let traces: Vec<String> = files(shared(folder), ".csv").iter().map(read).collect();
    let comment = |trace: &String, line| trace.lines().nth(line).unwrap()[2..].to_owned() + "\n";
    let subjects: String = traces.iter().map(|trace| comment(trace, 1)).collect();
    let thinks = replay(&(comment(&traces[0], 0) + &subjects), &recorded_maps(), &["--thinks"]);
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
    count(traces.iter().zip(ours).map(agrees))
}

#[test]
#[ignore = "needs the reference data"]
fn recorded_thinks_find_the_bot_in_the_same_place_and_press_the_same_keys() {
    let folders = ["golden/traces", "golden/october/traces", "golden/routes/traces"];
    assert_eq!(folders.map(agreeing_traces), [(41, 41), (28, 28), (13, 14)]);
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
    assert_eq!(count(recorded.iter().map(agrees)), (22_952, 22_952));
}

fn agreeing_refusals(file: &str) -> (usize, usize) {
    let recorded = rows(&read(shared(file)));
    let sets: BTreeSet<&str> = recorded.iter().map(|row| row["rules"].as_str()).collect();
    let sets = Vec::from_iter(sets).join(",");
    let maps: BTreeSet<&str> = recorded.iter().map(|row| row["map"].as_str()).collect();
    let folders = recorded_maps();
    let mut args = vec!["--kind", "all", "--trials", "1", "--rules", &sets];
    args.extend(folders.iter().map(String::as_str));
    args.extend(maps.iter().flat_map(|&map| ["--map", map]));
    let run = walk(&args);
    let mut results = csv::Reader::from_path(run.path().join("run/links.csv")).unwrap();
    let ours: BTreeMap<String, String> = (results.deserialize::<Row>().map(Result::unwrap))
        .filter(|row| !row["refusal"].is_empty())
        .map(|row| (key(&row, &RESULT), row["refusal"].clone()))
        .collect();
    let agrees = |row: &Row| ours.get(&key(row, &RESULT)).map_or("", |r| r) == row["refusal"];
    count(recorded.iter().map(agrees))
}

#[test]
#[ignore = "needs the reference data"]
fn the_planner_refuses_what_the_games_does() {
    let files = ["golden/rules/refusals.csv", "golden/october/refusals.csv"];
    assert_eq!(files.map(agreeing_refusals), [(4094, 4094), (98, 98)]);
}
