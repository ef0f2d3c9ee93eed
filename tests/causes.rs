//! Each cause has a scene that shows it, and the edit that the cause calls for mends that scene.

mod support;

use std::collections::BTreeMap;

use support::{Row, key, linkwalk, read, repo, rows, shared};

struct Walked {
    results: Vec<Row>,
    list: String,
}

/// Walks a scene of `maps/` or of the tests, after replacing some of its text.
fn walk(scene: &str, edits: &[(&str, &str)], class: &str) -> Walked {
    let paths =
        ["maps", "tests/data/scenes"].map(|folder| repo(&format!("{folder}/{scene}.scene.toml")));
    let mut text = read(paths.iter().find(|path| std::path::Path::new(path).exists()).unwrap());
    for (old, new) in edits {
        assert!(text.contains(old), "{scene} has no {old:?}");
        text = text.replace(old, new);
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.scene.toml"), text).unwrap();
    linkwalk(&folder, ["walk", "a.scene.toml", "--kind", "all", "--class", class, "--out", "run"])
        .exits(0);
    let run = folder.path().join("run");
    Walked { results: rows(&read(run.join("links.csv"))), list: read(run.join("maps/a.md")) }
}

impl Walked {
    #[track_caller]
    fn row(&self, link: &str) -> &Row {
        self.results.iter().find(|row| row["link"] == link).unwrap()
    }

    /// `why` is the cause, blocker, have and need of a link, joined by commas.
    #[track_caller]
    fn fails(self, link: &str, why: &str) -> Self {
        assert_eq!(key(self.row(link), &["cause", "blocker", "have", "need"]), why);
        self
    }

    /// The same without the blocker.
    #[track_caller]
    fn measures(self, link: &str, why: &str) -> Self {
        assert_eq!(key(self.row(link), &["cause", "have", "need"]), why);
        self
    }

    #[track_caller]
    fn says(self, text: &str) -> Self {
        assert!(self.list.contains(text), "no {text:?} in:\n{}", self.list);
        self
    }

    #[track_caller]
    fn crosses(self, link: &str) -> Self {
        assert_eq!(key(self.row(link), &["verdict", "cause"]), "crossed,", "{}", self.list);
        self
    }
}

#[test]
fn the_compiled_cases_give_their_known_causes() {
    let folder = tempfile::tempdir().unwrap();
    linkwalk(&folder, ["walk", &repo("tests/data/cases"), "--kind", "all", "--out", "run"])
        .exits(0);
    let results = rows(&read(folder.path().join("run/links.csv")));
    let why = |wanted: &str| {
        let row = results.iter().find(|row| key(row, &["map", "link", "class"]) == wanted);
        key(row.unwrap(), &["cause", "have", "need"])
    };
    assert_eq!(why("crouch_gap_57,1>2,support"), "too-low,57,59");
    assert_eq!(why("lintel_60,1>2,assault"), "not-ducking,60,65");
    assert_eq!(why("roof_hatch,1>2,recon"), "no-drop-column,,");
    assert_eq!(why("ladder_window,1>L1>2,recon"), "ladder-exit,52,64");
    assert_eq!(why("vent_cover,1>2,assault"), "breakable,,");
    for row in &results {
        let is_failing = ["flaky", "failed"].contains(&row["verdict"].as_str());
        assert_eq!(is_failing, !["", "unknown"].contains(&row["cause"].as_str()), "{row:?}");
    }
}

#[test]
fn too_low_is_mended_by_raising_the_ceiling() {
    walk("crouch_gap_57", &[], "support")
        .fails("1>2", "too-low,brush 3,57,59")
        .says("clearance 57, Support ducks to 59, under brush 3")
        .says("raise the ceiling to over 59")
        .says("the rule crouch-gap makes the planner refuse the link for Support");
    walk("crouch_gap_57", &[(", 57]", ", 59.5]")], "support").crosses("1>2");
}

#[test]
fn a_gap_of_exactly_the_hulls_height_is_too_low() {
    walk("crouch_gap_57", &[(", 57]", ", 59]")], "support").fails("1>2", "too-low,brush 3,58.9,59");
}

#[test]
fn too_narrow_is_mended_by_widening() {
    walk("narrow_doorway", &[], "assault")
        .fails("1>2", "too-narrow,brush 3 (jamb),28,32")
        .says("widen the gap");
    walk("narrow_doorway", &[("14,", "48,")], "assault").crosses("1>2");
}

#[test]
fn not_ducking_is_mended_by_marking_the_named_areas_crouch() {
    walk("lintel_60", &[], "assault")
        .fails("1>2", "not-ducking,brush 3,60,65")
        .says("the rule headroom-duck makes every trial clean for Assault.");
    let marked = [("z = 0 }", "z = 0, flags = ['crouch'] }")];
    walk("lintel_60", &marked, "assault").crosses("1>2").crosses("2>1");
}

#[test]
fn a_breakable_is_mended_by_putting_it_where_a_standing_bot_meets_it() {
    walk("vent_cover", &[], "assault")
        .fails("1>2", "breakable,func_breakable,,")
        .says("where a standing bot meets it first")
        .says("the rule break-cover makes every trial clean");
    let in_front =
        [("min = [0, -32, 0], max = [2, 32, 62]", "min = [-10, -32, 0], max = [-8, 32, 62]")];
    walk("vent_cover", &in_front, "assault").crosses("1>2");
}

#[test]
fn a_breakable_that_outlasts_the_attack_is_named_though_never_touched() {
    walk("shut_door", &[("\"door\"", "'breakable', health = 5000")], "assault")
        .fails("1>2", "breakable,func_breakable gate,,");
}

#[test]
fn a_door_is_mended_by_opening_it_on_touch() {
    walk("shut_door", &[], "assault").fails("1>2", "door,func_door gate,,").says("open by touch");
    walk("shut_door", &[("\"door\"", "'open-door'")], "assault").crosses("1>2");
}

#[test]
fn no_drop_column_is_mended_by_linking_only_the_opening() {
    walk("roof_hatch", &[], "assault")
        .fails("1>2", "no-drop-column,brush 2,,")
        .says("the rule drop-column makes every trial clean");
    let split =
        "{ id = 3, min = [-160, -128], max = [0, 64], z = 128 }, { id = 1, min = [-160, 64]";
    walk("roof_hatch", &[("{ id = 1, min = [-160, -128]", split)], "assault").crosses("1>2");
}

#[test]
fn an_obstacle_is_mended_by_lowering_it_or_by_an_area_on_top() {
    walk("railing", &[], "assault")
        .fails("1>2", "obstacle,models/railing.mdl,30,18")
        .says("lower it to 18");
    walk("railing", &[("64, 30]", "64, 18]")], "assault").crosses("1>2");
    let on_top = [
        (
            "max = [0, 64] },",
            "max = [-2, 64] }, { id = 3, min = [-2, -64], max = [2, 64], z = 30 },",
        ),
        ("min = [0, -64]", "min = [2, -64]"),
        ("\"1>2\"", "'1>3', '3>2'"),
    ];
    walk("railing", &on_top, "assault").crosses("1>3").crosses("3>2");
}

#[test]
fn a_wall_is_an_obstacle_that_is_mended_by_taking_it_out() {
    walk("clip_wall", &[], "assault")
        .fails("1>2", "obstacle,brush 3 (tools/toolsplayerclip),200,18")
        .says("take it out");
    walk("clip_wall", &[("\"player-clip\"", "'npc-clip'")], "assault").crosses("1>2");
}

#[test]
fn too_high_is_mended_by_lowering_the_ledge() {
    walk("high_ledge", &[], "assault").fails("1>2", "too-high,brush 3,52,45.2");
    walk("high_ledge", &[("64, 52]", "64, 36]")], "assault").crosses("1>2");
}

#[test]
fn snagged_is_mended_by_fitting_the_portal_to_the_opening() {
    walk("side_opening", &[], "assault").fails("1>2", "snagged,brush 3,,");
    let split = "{ id = 3, min = [0, -64], max = [128, 16] }, { id = 2, min = [0, 16]";
    walk("side_opening", &[("{ id = 2, min = [0, -64]", split)], "assault").crosses("1>2");
}

#[test]
fn ladder_mount_with_nothing_to_climb_is_mended_by_a_ladder_brush() {
    walk("ladder_bare_wall", &[], "assault")
        .fails("1>L1>2", "ladder-mount,,,")
        .says("nothing to climb")
        .says("nav_mark ladder 1; nav_warp_to_mark");
    walk("ladder_bare_wall", &[("kind = \"solid\", ", "")], "assault").crosses("1>L1>2");
}

#[test]
fn ladder_mount_behind_a_crate_is_mended_by_clearing_the_way() {
    let crated = "{ min = [-32, -80, 0], max = [-4, 80, 90], name = 'crate' }";
    let pipe = "{ min = [-24, -80, 200], max = [-12, 80, 212], kind = \"prop\", name = \"models/pipe.mdl\" }";
    walk("ladder_under_pipe", &[(pipe, crated)], "assault")
        .fails("1>L1>2", "ladder-mount,brush 3 (crate),,")
        .says("clear a space");
    walk("ladder_under_pipe", &[(&format!("{pipe},"), "")], "assault").crosses("1>L1>2");
}

#[test]
fn ladder_stall_is_mended_by_clearing_the_shaft() {
    walk("ladder_under_pipe", &[], "assault")
        .fails("1>L1>2", "ladder-stall,models/pipe.mdl,,")
        .says("clear the shaft");
    let moved = [("[-24, -80, 200], max = [-12,", "[-72, -80, 200], max = [-60,")];
    walk("ladder_under_pipe", &moved, "assault").crosses("1>L1>2");
}

#[test]
fn ladder_exit_is_mended_by_a_top_area_on_the_sill() {
    walk("ladder_window", &[], "recon")
        .measures("1>L1>2", "ladder-exit,52,64")
        .says("the way off is 52 high, under brush 5")
        .says("the rule crawl-exit makes every trial clean for Recon.");
    let on_the_sill =
        ("[-176, -116], max = [0, -52], z = 168", "[-48, -52], max = [0, -36], z = 200");
    for (class, need) in [("assault", 65), ("support", 59)] {
        walk("ladder_window", &[], class).measures("1>L1>2", &format!("ladder-exit,52,{need}"));
        walk("ladder_window", &[on_the_sill, ("-52, 252]", "-52, 260]")], class).crosses("1>L1>2");
    }
}

#[test]
fn missed_landing_is_mended_by_linking_to_where_bots_land() {
    walk("drop_over_chasm", &[], "assault").fails("1>2", "missed-landing,brush 1,,");
    walk("drop_over_chasm", &[("\"1>2\"", "'1>3'")], "assault").crosses("1>3");
}

#[test]
fn a_cause_does_not_depend_on_what_else_is_walked() {
    let folder = tempfile::tempdir().unwrap();
    let walk = |flags: &[&str]| {
        linkwalk(&folder, [&["walk", "--out", "run"], flags].concat()).exits(0);
        let results = rows(&read(folder.path().join("run/links.csv")));
        let is_wanted = |row: &Row| key(row, &["class", "rules"]) == "support,headroom-duck";
        results.into_iter().filter(is_wanted).collect::<Vec<_>>()
    };
    let alone = walk(&["--class", "support", "--rules", "headroom-duck"]);
    assert!(alone.iter().any(|row| row["cause"] == "too-low"));
    assert_eq!(alone, walk(&["--rules", "stock,all,headroom-duck"]));
}

#[test]
#[ignore = "needs the corpus"]
fn on_the_corpus_few_causes_are_unknown_and_none_is_a_catch_all() {
    let folder = tempfile::tempdir().unwrap();
    linkwalk(&folder, ["walk", &shared("corpus/maps"), "--out", "run"]).exits(0);
    let results = rows(&read(folder.path().join("run/links.csv")));
    let failing: Vec<_> = results
        .iter()
        .filter(|row| ["flaky", "failed"].contains(&row["verdict"].as_str()))
        .collect();
    let mut shares: BTreeMap<&str, f64> = BTreeMap::new();
    for row in &failing {
        *shares.entry(&row["cause"]).or_default() += 1.0 / failing.len() as f64;
        let size = |column: &str| row[column].parse::<f32>().unwrap();
        match row["cause"].as_str() {
            "too-low" | "too-narrow" | "not-ducking" => {
                assert!(size("have") < size("need"), "{row:?}")
            }
            "obstacle" | "too-high" | "gap-too-wide" => {
                assert!(size("have") > size("need"), "{row:?}")
            }
            cause => assert!(!cause.is_empty(), "{row:?}"),
        }
    }
    println!("{shares:#.3?}");
    assert!(shares.get("unknown").is_none_or(|&share| share <= 0.1), "{shares:?}");
    assert!(shares.len() >= 10 && shares.values().all(|&share| share < 0.4), "{shares:?}");
    let size = std::fs::metadata(folder.path().join("run/report.html")).unwrap().len();
    assert!(size < 15_000_000, "report.html is {size} bytes");
}

#[test]
#[ignore = "needs the corpus"]
fn on_the_corpus_causes_name_what_stopped_the_bot() {
    let why = |map: &str, link: &str, class: &str, rules: &str| {
        let (folder, map) =
            (tempfile::tempdir().unwrap(), shared(&format!("corpus/maps/{map}.bsp")));
        linkwalk(
            &folder,
            ["walk", &map, "--link", link, "--class", class, "--rules", rules, "--out", "run"],
        )
        .exits(0);
        key(&rows(&read(folder.path().join("run/links.csv")))[0], &["cause", "blocker"])
    };
    // This ladder faces in under a grating, and is climbed cleanly once it is flipped.
    let grating = ",brush 360 (de_chateau/{fence2)";
    assert_eq!(
        why("de_invasion", "648-L3-92", "juggernaut", "all"),
        format!("ladder-mount{grating}")
    );
    assert!(why("de_invasion", "648-L3-92", "support", "all").ends_with(grating));
    assert_eq!(why("de_invasion", "153-L2-110", "support", "stock"), "ladder-mount,");
    assert!(why("bam4", "3426-3584", "juggernaut", "stock").starts_with("not-ducking,"));
}
