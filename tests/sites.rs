//! Sites with routes: where stuck events belong, severity, rank, and servers' logs.

mod support;

use std::collections::BTreeMap;
use std::path::Path;

use linkwalk::unstable::edit::{self, MeshEdit};
use linkwalk::unstable::formats::nav;
use linkwalk::unstable::{AreaId, Vec3};
use support::{Ran, Row, key, linkwalk, read, repo, rows};
use tempfile::TempDir;

const STAMP: &str = "L 01/01/2026 - 00:00:00:";

//   spawn ──1──┼────2──?────┼──3── objective     `?` is far from any portal
fn corridor(thing: &str) -> String {
    format!(
        "boxes = [
          {{ min = [-16, -48, -16], max = [1216, 48, 0] }},
          {{ min = [-16, -48, 0], max = [1216, -32, 200] }},
          {{ min = [-16, 32, 0], max = [1216, 48, 200] }},
          {thing},
        ]
        areas = [
          {{ id = 1, min = [0, -32], max = [200, 32] }},
          {{ id = 2, min = [200, -32], max = [1000, 32] }},
          {{ id = 3, min = [1000, -32], max = [1200, 32] }},
        ]
        links = ['1<>2', '2<>3']
        spawns = [{{ at = [50, 0, 0] }}]
        objectives = [{{ at = [1150, 0, 0] }}]"
    )
}

fn two_gaps() -> String {
    read(repo("tests/data/scenes/two_gaps.scene.toml"))
}

/// A folder with one scene, the map `a`.
struct Place(TempDir);

impl Place {
    fn new(scene: &str) -> Self {
        let place = Self(tempfile::tempdir().unwrap());
        place.write("a.scene.toml", scene);
        place
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    fn walk(&self, flags: &str) -> Ran {
        linkwalk(
            &self.0,
            "walk a.scene.toml --kind all --out run".split(' ').chain(flags.split_whitespace()),
        )
    }

    fn file(&self, name: &str) -> String {
        read(self.0.path().join("run").join(name))
    }

    fn rows(&self, name: &str) -> Vec<Row> {
        rows(&self.file(name))
    }

    fn sites(&self, columns: &[&str]) -> Vec<String> {
        self.rows("sites.csv").iter().map(|row| key(row, columns)).collect()
    }
}

fn number(row: &Row, column: &str) -> f32 {
    row[column].parse().unwrap()
}

fn position(row: &Row) -> Vec3 {
    ["x", "y", "z"].map(|axis| number(row, axis)).into()
}

fn logged(at: Vec3) -> String {
    let [x, y, z] = at.to_array();
    format!(
        "{STAMP} \"a \"b\" <c><7><BOT>\" stuck (position \"{x:.2} {y:.2} {z:.2}\") (duration \"5.40\") \
        {STAMP}    path_goal ( \"NULL\" )\r\n{STAMP} World triggered \"Round_Start\"\r\n"
    )
}

/// Each site's events in `stuck.csv` are as many as `sites.csv` says, and none lacks a site.
fn assert_events_add_up(run: &Path) {
    let table = |name: &str| rows(&read(run.join(name)));
    let count = |name: &str, columns: &[&str]| {
        let mut counts: BTreeMap<String, f32> = BTreeMap::new();
        table(name).iter().for_each(|row| *counts.entry(key(row, columns)).or_default() += 1.0);
        counts
    };
    let (routes, mut events) =
        (count("routes.csv", &["map", "rules"]), count("stuck.csv", &["map", "rules", "site"]));
    assert!(!events.is_empty());
    for site in table("sites.csv") {
        let events = events.remove(&key(&site, &["map", "rules", "site"])).unwrap_or(0.0);
        let expected = 100.0 * events / routes[&key(&site, &["map", "rules"])];
        assert!((number(&site, "stuck_per_100_routes") - expected).abs() < 0.01, "{site:?}");
    }
    assert!(events.is_empty(), "{events:?}");
}

#[test]
fn stuck_events_at_a_failing_link_belong_to_its_site_and_rank_it() {
    for (objective, first) in [("[400,", "east"), ("[-400,", "west")] {
        let place = Place::new(&two_gaps().replace("[400,", objective));
        place.walk("--routes 30 --rules stock,crouch-gap").exits(0);
        assert_events_add_up(&place.0.path().join("run"));
        let sites = place.rows("sites.csv");
        assert_eq!(
            place.sites(&["site", "rules", "cause", "severity"]),
            ["1,stock,too-low,stops", "2,stock,too-low,stops"]
        );
        assert!(sites[0]["blocker"].contains(first), "{sites:?}");
        assert!(
            number(&sites[0], "seconds_lost_per_100_routes")
                > number(&sites[1], "seconds_lost_per_100_routes")
        );
    }
}

#[test]
fn a_place_that_no_link_explains_is_a_site_with_a_cause_and_an_explain_line() {
    let place =
        Place::new(&corridor("{ min = [700, -32, 40], max = [716, 32, 200], name = 'beam' }"));
    place.walk("--routes 10 --class assault").exits(0);
    assert!(place.rows("links.csv").iter().all(|link| link["verdict"] == "crossed"));
    assert_events_add_up(&place.0.path().join("run"));
    assert_eq!(
        place.sites(&["cause", "severity", "links", "have", "leading"]),
        ["too-low,stops,,40,1"]
    );
    let list = place.file("maps/a.md");
    let command = list.lines().find(|line| line.starts_with("linkwalk explain")).unwrap();
    assert!(linkwalk(&place.0, command.split(' ').skip(1)).exits(0).stdout.contains("stuck"));
}

#[test]
fn a_death_has_a_site_and_no_line_in_our_stuck_log() {
    let place =
        Place::new(&corridor("{ min = [660, -32, 0], max = [760, 32, 200], kind = 'hurt' }"));
    place.walk("--routes 10 --class support").exits(0);
    assert!(place.rows("routes.csv").iter().any(|route| route["outcome"] == "died"));
    let sites = place.sites(&["cause", "severity", "stuck_per_100_routes"]);
    assert!(!sites.is_empty() && sites.iter().all(|site| site == "hazard,stops,0"), "{sites:?}");
    assert!(
        place.file("maps/a.md").contains("by death")
            && !place.file("maps/a.stuck.log").contains("stuck")
    );
}

#[test]
fn a_hiccup_delays_and_a_class_that_does_not_play_folds() {
    let place = Place::new(&read(repo("maps/lintel_60.scene.toml")));
    place.walk("").exits(0);
    let columns =
        ["cause", "severity", "classes", "leading", "stuck_per_100_routes", "seen_in_logs"];
    assert_eq!(
        place.sites(&columns),
        ["not-ducking,delays,recon+assault+support,1,,", "too-low,stops,juggernaut,0,,"]
    );
    let list = place.file("maps/a.md");
    assert!(
        list.contains("bots get through after being stuck for about") && !list.contains("### 2.")
    );
    place.walk("--class juggernaut").exits(0);
    assert_eq!(place.sites(&["cause", "leading"]), ["too-low,1"]);
}

#[test]
fn a_runs_own_events_are_all_explained_and_a_made_up_spot_is_not_found() {
    let place = Place::new(&two_gaps());
    place.walk("--routes 30").exits(0);
    let events = place.rows("stuck.csv");
    let own: String = events.iter().map(|event| logged(position(event))).collect();
    let elsewhere = format!("{STAMP} Loading map \"b\"\r\n{}", logged(Vec3::ZERO));
    place.write("own.log", &format!("{elsewhere}{STAMP} Loading map \"A\"\r\n{own}{elsewhere}"));
    place.walk("--routes 30 --stuck-log own.log").exits(0);
    let all = events.len();
    assert!(
        place.file("summary.md").contains(&format!("100 % of the logged events ({all} of {all})"))
    );
    for site in place.rows("sites.csv") {
        let here = events.iter().filter(|event| event["site"] == site["site"]).count();
        assert_eq!(site["seen_in_logs"], here.to_string());
    }

    // The western gap costs less, but is the only one that was seen in play.
    let seen = logged(Vec3::new(-240.0, 9.0, 0.0)) + &logged(Vec3::new(12.0, 3.0, 0.0)).repeat(3);
    place.write("seen.log", &format!("{STAMP} Loading map \"a\"\n{seen}"));
    place.walk("--routes 30 --stuck-log seen.log").exits(0);
    assert_eq!(place.sites(&["blocker", "seen_in_logs"]), ["brush 3 (west),1", "brush 4 (east),0"]);
    let summary = place.file("summary.md");
    let unfound = summary.split_once("The busiest spots that were not found").unwrap().1;
    assert!(
        summary.contains("25 % of the logged events (1 of 4)") && unfound.contains("12 3 0"),
        "{summary}"
    );
}

#[test]
fn a_log_of_no_chosen_map_is_an_error_that_names_the_file() {
    let place = Place::new(&two_gaps());
    for (text, why) in
        [(format!("{STAMP} Loading map \"b\"\n"), "log of b"), (String::new(), "names no map")]
    {
        place.write("server.log", &(text + &logged(Vec3::ZERO)));
        let stderr = place.walk("--stuck-log server.log").exits(2).stderr;
        assert!(stderr.contains("server.log") && stderr.contains(why), "{stderr}");
    }
}

/// Halves 50 areas, scattered over the mesh, across their longer sides.
fn split_fifty(bytes: &[u8]) -> Vec<u8> {
    const STRIDE: usize = 7919;
    let mesh = nav::read(bytes).unwrap();
    let scattered =
        (0..mesh.areas.len()).map(|index| &mesh.areas[index * STRIDE % mesh.areas.len()]);
    let halve = |area: &nav::NavArea| {
        let size = area.south_east - area.north_west;
        let axis = usize::from(size.y > size.x);
        let at = area.north_west[axis] + size[axis] / 2.0;
        (size[axis] >= 50.0).then_some(MeshEdit::Split { area: AreaId(area.id), axis, at })
    };
    nav::write(
        &edit::apply(&mesh, &scattered.filter_map(halve).take(50).collect::<Vec<_>>()).unwrap(),
    )
}

#[test]
#[ignore = "needs the corpus"]
fn a_few_sites_hold_most_of_the_loss_and_stay_on_top_under_another_seed_and_after_splits() {
    /// A site is known again by a position within this many units.
    const SAME_SITE: f32 = 128.0;
    const MAPS: [&str; 5] =
        ["cs_crackhouse", "cs_mansion", "de_invasion", "de_void", "dm_city17_reborn"];
    let folder = tempfile::tempdir().unwrap();
    let audit = |name: &str, seed: &str, mesh: fn(&[u8]) -> Vec<u8>| {
        let maps = folder.path().join(name);
        std::fs::create_dir(&maps).unwrap();
        for map in MAPS {
            let original = |ending| {
                std::fs::read(support::shared(&format!("corpus/maps/{map}.{ending}"))).unwrap()
            };
            std::fs::write(maps.join(format!("{map}.bsp")), original("bsp")).unwrap();
            std::fs::write(maps.join(format!("{map}.nav")), mesh(&original("nav"))).unwrap();
        }
        linkwalk(&maps, ["audit", ".", "--seed", seed, "--out", "run"]).exits(0);
        assert_events_add_up(&maps.join("run"));
        rows(&read(maps.join("run/sites.csv")))
    };
    let sites = audit("first", "0", <[u8]>::to_vec);
    let of_map = |map| sites.iter().filter(move |site: &&Row| site["map"] == map);
    let mut leading = MAPS.map(|map| of_map(map).filter(|site| site["leading"] == "1").count());
    let mut shares = MAPS.map(|map| {
        let lost = |site| number(site, "seconds_lost_per_100_routes");
        of_map(map).filter(|site| site["leading"] == "1").map(lost).sum::<f32>()
            / of_map(map).map(lost).sum::<f32>()
    });
    leading.sort();
    shares.sort_by(f32::total_cmp);
    assert!(
        leading[MAPS.len() / 2] <= 15 && shares[MAPS.len() / 2] >= 0.8,
        "{leading:?} {shares:?}"
    );

    for other in [audit("reseeded", "1", <[u8]>::to_vec), audit("split", "0", split_fifty)] {
        let stays = |site: &&&Row| {
            let mut top =
                other.iter().filter(|row| row["map"] == site["map"] && number(row, "site") <= 8.0);
            top.any(|row| position(row).distance(position(site)) <= SAME_SITE)
        };
        let top: Vec<_> = sites.iter().filter(|site| number(site, "site") <= 5.0).collect();
        let stayed = top.iter().filter(stays).count();
        eprintln!("{stayed} of {} stay; leading {leading:?}, holding {shares:?}", top.len());
        assert!(stayed * 10 >= top.len() * 7, "{stayed} of {}", top.len());
    }
}
