//! Rule sets through the program.

mod support;

use std::fs;

use support::{Row, key, linkwalk, read, repo, rows, shared};
use tempfile::tempdir;

#[test]
fn the_list_gives_parameters_and_says_which_rule_is_inferred() {
    let list = linkwalk(repo(""), ["rules"]).exits(0).stdout;
    let heading = |rule: &str| list.lines().find(|line| line.starts_with(rule)).unwrap();
    assert!(heading("break-cover").contains("inferred"));
    assert!(!heading("drop-column").contains("inferred"));
    assert!(list.contains("lane_spacing"));
}

#[test]
fn the_manuals_walk_files_run_and_results_carry_the_names_of_their_sets() {
    for (page, set) in [("docs/rules.md", "far-sighted"), ("docs/walking.md", "fine-lanes")] {
        let (folder, page) = (tempdir().unwrap(), read(repo(page)).replace('\r', ""));
        let example = page.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
        for name in ["walks", "collision"] {
            fs::create_dir(folder.path().join(name)).unwrap();
        }
        fs::write(folder.path().join("walks/idea.toml"), example).unwrap();
        linkwalk(&folder, ["walk", "walks/idea.toml", &repo("maps"), "--map", "*"]).exits(0);
        let results = rows(&read(folder.path().join("out/idea/links.csv")));
        assert!(results.iter().any(|row| row["rules"] == set));
    }
}

/// `jump-limits` and `class-sizes` change both the planner and trials, and the second moves starts.
#[test]
fn sharing_trials_and_routes_between_rule_sets_changes_no_file() {
    let folder = tempdir().unwrap();
    let file = r#"rules = ["stock", "october", "latest", "latest+drop-column", "jump-limits", "low", "latest+low"]
        sets.low.class-sizes = { support_ducked = 45, support_standing = 58, recon_jump = 30 }"#;
    fs::write(folder.path().join("sets.toml"), file).unwrap();
    let maps = [repo("maps"), repo("tests/data/october")];
    let walk = |out: &str, flags: &[&str]| {
        let args = [
            "walk",
            "sets.toml",
            &maps[0],
            &maps[1],
            "--kind",
            "all",
            "--routes",
            "2",
            "--no-report",
            "--out",
            out,
        ];
        linkwalk(&folder, [&args, flags].concat()).exits(0);
        let file = |name| read(folder.path().join(out).join(name));
        let manifest: serde_json::Value = serde_json::from_str(&file("run.json")).unwrap();
        let acted = Vec::from_iter(
            manifest["maps"].as_array().unwrap().iter().map(|map| map["acted"].clone()),
        );
        (
            (["links.csv", "trials.csv", "routes.csv", "stuck.csv"].map(file), acted),
            manifest["ticks"].as_u64(),
        )
    };
    let (shared, apart) = (walk("shared", &[]), walk("apart", &["--no-reuse"]));
    assert!(shared.0 == apart.0);
    assert!(shared.1 < apart.1);
}

#[test]
fn a_planner_rule_costs_no_tick() {
    let ticks = |rules| {
        let folder = tempdir().unwrap();
        linkwalk(&folder, ["walk", "--no-report", "--rules", rules]).exits(0);
        let manifest = read(folder.path().join("out/built-in/run.json"));
        serde_json::from_str::<serde_json::Value>(&manifest).unwrap()["ticks"].as_u64().unwrap()
    };
    assert_eq!(ticks("stock"), ticks("stock,crouch-gap,small-block-test"));
}

#[test]
#[ignore = "needs the reference data"]
fn lanes_spare_the_small_classes_and_cost_far_fewer_good_links_than_a_test_at_the_centre() {
    let folder = tempdir().unwrap();
    let (file, maps) = (repo("walks/crouch-gap.toml"), shared("corpus/maps"));
    linkwalk(&folder, ["walk", &file, &maps, "--no-report"]).exits(0);
    let results = rows(&read(folder.path().join("out/crouch-gap/links.csv")));
    let of = |rules: &str, class: &str| -> Vec<&Row> {
        results.iter().filter(|row| row["rules"] == rules && row["class"] == class).collect()
    };
    for class in ["recon", "assault"] {
        let verdicts =
            |rules| of(rules, class).into_iter().map(|row| key(row, &["link", "verdict"]));
        assert!(verdicts("stock").eq(verdicts("crouch-gap")));
    }
    let wasted = |rules: &str| {
        let is_wasted = |row: &&Row| row["verdict"] == "crossed-anyway" && row["refusal"] == rules;
        of(rules, "support").into_iter().filter(is_wasted).count()
    };
    assert!(wasted("crouch-gap") > 0 && wasted("crouch-gap-centre") > 5 * wasted("crouch-gap"));
}
