//! What a walk writes for people: the ranked lists, the stuck log, the summary and `junit.xml`.

mod support;

use support::{files, linkwalk, read, repo};
use tempfile::TempDir;

const HOSTILE: &str = "</script><script>alert(1)</script>|=1+1";

fn scene(name: &str) -> String {
    read(repo(&format!("tests/data/scenes/{name}.scene.toml")))
}

/// Walks one scene, as the map `a`, into `run`.
fn walk(text: &str, flags: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.scene.toml"), text).unwrap();
    let kinds: &[&str] = if flags.contains(&"--kind") { &[] } else { &["--kind", "all"] };
    linkwalk(&folder, [&["walk", "a.scene.toml", "--out", "run"], kinds, flags].concat()).exits(0);
    folder
}

fn file(folder: &TempDir, name: &str) -> String {
    read(folder.path().join("run").join(name))
}

/// The entries of a list, in order.
fn sites(folder: &TempDir) -> Vec<String> {
    file(folder, "maps/a.md").split("\n### ").skip(1).map(str::to_owned).collect()
}

#[test]
fn a_list_reads_as_it_should() {
    insta::assert_snapshot!(file(&walk(&scene("two_gaps"), &[]), "maps/a.md"));
}

#[test]
fn of_two_equal_failures_the_one_on_the_way_to_the_objective_ranks_first() {
    for (objective, first, second) in [("[400,", "east", "west"), ("[-400,", "west", "east")] {
        let sites = sites(&walk(&scene("two_gaps").replace("[400,", objective), &[]));
        assert_eq!(sites.len(), 2, "both directions and both classes are one site");
        assert!(sites[0].contains(first) && sites[1].contains(second), "{sites:#?}");
        assert!(sites[0].contains("cuts off an objective for Support."));
        assert!(sites[0].contains("% of planned routes") && !sites[1].contains("cuts off"));
    }
}

#[test]
fn a_site_with_a_way_round_cuts_nothing_off_and_gives_the_detour() {
    let text = scene("two_gaps")
        .replace(
            "{ min = [-528, 32, 0], max = [528, 48, 160] },",
            "{ min = [0, 48, -16], max = [528, 400, 0] },",
        )
        .replace("areas = [", "areas = [{ id = 4, min = [0, 32], max = [512, 400] },")
        .replace("\"1<>3\"", "'1<>3', '1<>4', '4<>2'");
    let sites = sites(&walk(&text, &["--kind", "crouch", "--link", "1-2"]));
    assert!(sites[0].contains("The way round is 202 units longer"), "{}", sites[0]);
    assert!(!sites[0].contains("cuts off"));
}

#[test]
fn a_pit_traps_only_the_classes_that_cannot_jump_out() {
    let sites = sites(&walk(&scene("pit"), &[]));
    assert!(sites[0].contains("It traps Assault and Support:"), "{sites:#?}");
}

#[test]
fn with_no_spawns_routes_join_seeded_pairs_of_areas() {
    let text = scene("two_gaps");
    let sites = sites(&walk(&text[..text.find("spawns =").unwrap()], &[]));
    assert!(sites.iter().all(|site| site.contains("% of planned routes run into it")));
    assert_eq!(sites.len(), 2);
}

#[test]
fn a_site_in_doubt_that_many_routes_meet_ranks_with_the_sure_ones_and_is_marked() {
    let door = "boxes = [{ min = [220, -32, 0], max = [224, 32, 100], kind = 'open-door' },";
    let sites = sites(&walk(&scene("two_gaps").replace("boxes = [", door), &["--link", "1-2,1-3"]));
    assert!(sites[0].contains("(east)") && sites[0].contains("(stops, in doubt)"), "{sites:#?}");
    assert!(sites[0].contains("something here can move") && !sites[1].contains("doubt"));
}

#[test]
fn an_error_comes_first_in_the_list_and_in_the_summary() {
    let folder = walk(&scene("two_gaps").replace("[400, 0, 0]", "[400, 900, 0]"), &[]);
    for name in ["maps/a.md", "summary.md"] {
        let text = file(&folder, name);
        assert!(text.lines().nth(2).unwrap().contains("error"), "{text}");
        assert!(text.contains("**objective-off-mesh**, neo_ghostspawnpoint: no area"), "{text}");
        assert!(text.find("objective-off-mesh").unwrap() < text.find("too-low").unwrap());
    }
}

#[test]
fn advice_neither_calls_a_failed_edit_proved_nor_promises_one_that_mend_lacks() {
    let sites = file(
        &walk(&scene("ladder_under_pipe"), &["--rules", "latest", "--routes", "20"]),
        "sites.csv",
    );
    assert!(sites.contains("Mesh (tried in vain): no edit of the mesh mends it"), "{sites}");
    let parapet = read(repo("maps/ladder_parapet.scene.toml"));
    let list = file(&walk(&parapet, &["--rules", "latest", "--routes", "20"]), "maps/a.md");
    assert!(list.contains("often mends this, but linkwalk mend can prove no edit here"), "{list}");
}

#[test]
fn refusals_of_crossable_links_and_lint_faults_have_their_own_sections() {
    let list = file(&walk(&read(repo("maps/hanging_lamp.scene.toml")), &[]), "maps/a.md");
    let refused = list.split_once("## Refused, though crossable").unwrap().1;
    assert!(
        refused.contains("area 2 is blocked") && refused.contains("small-block-test allows it")
    );
    let list = file(&walk(&read(repo("maps/lintel_60.scene.toml")), &[]), "maps/a.md");
    assert!(list.split_once("## Faults of the mesh").unwrap().1.contains("unmarked-crouch"));
}

#[test]
fn the_explain_command_of_a_list_runs() {
    let folder = walk(&scene("two_gaps"), &["--rules", "drop-column,stock"]);
    let list = file(&folder, "maps/a.md");
    let command = list.lines().find(|line| line.starts_with("linkwalk explain")).unwrap();
    assert_eq!(command, "linkwalk explain run a 1-2 --class support --rules drop-column");
    linkwalk(&folder, command.split(' ').skip(1)).exits(0);
}

#[test]
fn the_stuck_log_has_a_bot_of_its_own_for_each_class_at_each_site() {
    let log = file(&walk(&scene("two_gaps"), &[]), "maps/a.stuck.log");
    let bots: Vec<_> = log.lines().filter_map(|line| line.split(['<', '>']).nth(1)).collect();
    assert_eq!(bots, ["1", "2", "3", "4"]);
    let stamp = "L 01/01/2026 - 00:00:00:";
    let line = format!(
        r#"{stamp} "support<1><BOT><NSF>" stuck (position "235.97 0.20 0.03") (duration "10.01") {stamp}    path_goal ( "288.00 0.00 0.03" )"#
    );
    assert_eq!(
        log.lines().take(2).collect::<Vec<_>>(),
        [&format!("{stamp} Loading map \"a\""), &line]
    );
}

#[test]
fn the_stuck_log_leaves_out_a_bot_that_only_falls() {
    let folder = walk(&scene("drop_over_chasm"), &[]);
    assert!(file(&folder, "trials.csv").contains(",fell,"));
    assert!(!file(&folder, "maps/a.stuck.log").contains("stuck"));
}

#[test]
fn junit_has_a_suite_for_each_map_and_an_error_for_one_that_cannot_be_read() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.scene.toml"), scene("two_gaps")).unwrap();
    std::fs::write(folder.path().join("b.scene.toml"), "areas = 3").unwrap();
    linkwalk(&folder, ["walk", "a.scene.toml", "b.scene.toml", "--out", "run"]).exits(2);
    let xml = file(&folder, "junit.xml");
    let suite = |name: &str| {
        xml.lines().find(|line| line.contains(&format!("<testsuite name=\"{name}\""))).unwrap()
    };
    assert!(suite("a").contains("tests=\"5\"") && suite("a").contains("failures=\"2\""), "{xml}");
    assert!(suite("b").contains("errors=\"1\""));
    assert!(xml.contains("1&gt;2 failed, site 1, too-low: clearance 57"));
    assert!(
        file(&folder, "summary.md").split_once("## Not read").unwrap().1.contains("b.scene.toml")
    );
}

#[test]
fn junit_fails_a_map_with_an_error_and_a_class_whose_routes_are_held_up() {
    // The east lintel is moved far from any portal, so only routes meet it.
    let text = scene("two_gaps").replace("[252,", "[150,").replace("[260,", "[158,");
    let flags = ["--link", "1-2", "--class", "recon,support", "--routes", "4"];
    let xml = file(&walk(&text, &flags), "junit.xml");
    assert_eq!(xml.matches("<failure").count(), 1, "{xml}");
    let case = xml.split_once("support routes under stock").unwrap().1;
    assert!(
        case.contains("of 4 routes held up") && case.contains("held up, site 1, too-low"),
        "{xml}"
    );

    let xml = file(&walk(&text.replace("[400, 0, 0]", "[400, 900, 0]"), &[]), "junit.xml");
    assert!(xml.contains(r#"<failure message="1 error">objective-off-mesh, "#), "{xml}");
}

#[test]
fn the_summary_opens_with_the_untried_share_and_is_all_that_no_report_adds() {
    let folder = walk(&read(repo("maps/duct_62.scene.toml")), &["--no-report"]);
    let summary = file(&folder, "summary.md");
    assert!(summary.lines().nth(2).unwrap().contains("% of links could not be tried"), "{summary}");
    assert!(summary.contains("## Verdicts under stock") && !summary.contains("## Causes"));
    for name in ["maps", "report.html", "junit.xml", "sites.csv"] {
        assert!(!folder.path().join("run").join(name).exists(), "{name}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_summary_names_missing_models_and_every_list_fits_in_an_issue() {
    let (folder, lists) = (tempfile::tempdir().unwrap(), repo("walks/lists.toml"));
    let maps = support::shared("corpus/maps");
    linkwalk(&folder, ["walk", &lists, &maps, "--map", "ar_35*", "--out", "run"]).exits(0);
    let summary = file(&folder, "summary.md");
    let missing = summary.split_once("## Missing models").unwrap().1;
    assert!(missing.contains(".mdl") && missing.contains("Sought in: "));
    for list in files(folder.path().join("run/maps"), ".md") {
        assert!(read(&list).chars().count() < 65_536, "{}", list.display());
    }
}

#[test]
fn a_models_name_stays_text_in_every_file() {
    let folder = walk(&scene("railing").replace("models/railing.mdl", HOSTILE), &[]);
    for name in ["maps/a.md", "junit.xml", "report.html"] {
        let text = file(&folder, name);
        assert!(text.contains("alert(1)") && !text.contains("<script>alert"), "{name}");
    }
    let folder = walk(&scene("railing").replace("railing.mdl", "a\u{fffe}b"), &[]);
    assert!(file(&folder, "junit.xml").contains("models/a b"));
    let folder = walk(&scene("railing").replace("models/railing.mdl", "=1+1"), &[]);
    assert!(file(&folder, "links.csv").contains(",obstacle,'=1+1,30,18,"));
    assert!(file(&folder, "sites.csv").contains(",'=1+1,30,18,"));
}

#[test]
fn reports_are_the_same_at_any_number_of_jobs() {
    let written = |jobs: &str| {
        let folder = tempfile::tempdir().unwrap();
        linkwalk(
            &folder,
            ["walk", "--rules", "stock,all", "--routes", "3", "--jobs", jobs, "--out", "run"],
        )
        .exits(0);
        let lists = files(folder.path().join("run/maps"), "").into_iter().map(read);
        let whole = ["links.csv", "sites.csv", "summary.md", "junit.xml", "report.html"]
            .map(|name| file(&folder, name));
        lists.chain(whole).collect::<Vec<_>>()
    };
    assert!(written("1") == written("4"));
}
