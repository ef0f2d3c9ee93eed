//! `report.html` in a browser.
//!
//! Run with `cargo test --test report_page -- --ignored`. `CHROMIUM` names the browser, if it is
//! not `chromium` on the PATH.

#![cfg(unix)]

mod browser;
#[path = "../support/mod.rs"]
mod support;

use std::collections::{BTreeMap, BTreeSet};

use browser::Browser;
use serde_json::json;
use support::{Row, linkwalk, read, repo, rows};
use tempfile::TempDir;

/// Walks into `run`, and opens the page.
fn walk(arguments: &[&str]) -> (TempDir, Browser) {
    let folder = tempfile::tempdir().unwrap();
    linkwalk(&folder, [&["walk", "--out", "run"], arguments].concat()).exits(0);
    let page = Browser::open(&folder.path().join("run/report.html"));
    (folder, page)
}

fn scene(name: &str) -> String {
    repo(&format!("maps/{name}.scene.toml"))
}

#[test]
#[ignore = "needs Chromium"]
fn one_can_filter_open_a_site_and_move_through_time_by_keyboard() {
    let (_folder, mut page) = walk(&["--rules", "stock,all"]);
    assert_eq!(page.texts("tbody tr:first-child .failing").len(), 8);
    page.filter("rules", "stock");
    assert_eq!(page.texts("tbody tr:first-child .failing").len(), 4);

    page.press("a[href*='map=lintel_60']", "Enter", 13);
    assert_eq!(page.text("h2"), "1. not-ducking");
    assert_eq!(page.eval("document.activeElement === $('a.item')"), true, "the list has the focus");
    page.press("#fold", "Enter", 13);
    page.press("ol a[aria-current]", "ArrowDown", 40);
    assert_eq!(page.text("h2"), "2. too-low");
    assert_eq!(page.eval("location.hash"), "#rules=stock&map=lintel_60&site=2");
    page.filter("class", "assault");
    assert_eq!(page.texts("a.item b"), ["not-ducking"]);
    assert!(page.text(".entry").starts_with("The filters leave nothing of site 2."));
    page.filter("verdict", "flaky");
    assert_eq!(page.eval("$$('.view').length"), 0);
    page.filter("verdict", "failed");
    page.filter("kind", "walk");

    let in_each_view = "['.blocker', '.trail'].map(kind => $$('.pictures .view ' + kind).length)";
    assert_eq!(page.eval(in_each_view), json!([2, 6]));
    let hull = "['x', 'width', 'height'].map(name => Math.round($('.side .hull:not(.other)').getAttribute(name)))";
    assert_eq!(page.eval(hull), json!([-16, 32, 65]), "Assault's hull is against the lintel");
    page.press("#time", "Home", 36);
    assert_eq!(page.eval(hull), json!([-44, 32, 65]));
    assert_eq!(page.text(".clock"), "0.00 s, upright");

    page.eval("navigator.clipboard.writeText = async text => { window.copied = text; }");
    page.press(".command .copy", "Enter", 13);
    assert_eq!(page.eval("copied"), page.text(".command code"));
    page.assert_quiet();
}

// The Juggernaut does not fit under the lintel, and the others do not duck for it: two sites at one spot.
#[test]
#[ignore = "needs Chromium"]
fn each_marker_of_a_stack_can_be_chosen_and_zoom_keeps_the_chosen_one() {
    let classes = "recon,juggernaut";
    let (_folder, mut page) =
        walk(&[&scene("lintel_60"), "--kind", "all", "--class", classes, "--link", "1-2"]);
    page.go("map=lintel_60&site=2");
    assert_eq!(page.texts(".marker"), ["2+1"]);
    page.click(".marker");
    assert!(page.text("h2").starts_with("2. "), "a click opens the marker that is seen");
    for number in [1, 2, 1] {
        page.click(&format!(".chooser [value='site {number}']"));
        assert!(page.text("h2").starts_with(&format!("{number}. ")));
        assert_eq!(page.texts(".marker"), [format!("{number}+1")]);
        assert_eq!(page.text(".chooser [aria-current=true] b"), number.to_string());
    }

    let [x, y] = page.middle(".marker");
    let plan = page.eval("$('canvas').toDataURL()");
    (0..4).for_each(|_| page.press("canvas", "+", 187));
    let [after_x, after_y] = page.middle(".marker");
    assert!((x - after_x).hypot(y - after_y) < 1.0 && plan != page.eval("$('canvas').toDataURL()"));
    let nudge = "(before => ($('.sheet').dispatchEvent(new WheelEvent('wheel', { deltaY: 4 })), before / mapPage.plan.scale))(mapPage.plan.scale)";
    assert!((1.001..1.02).contains(&page.eval(nudge).as_f64().unwrap()), "a trackpad zooms gently");
    page.assert_quiet();
}

/// What `links.csv` and `sites.csv` say of one map, for one class or for any.
struct Truth<'r> {
    links: Vec<&'r Row>,
    sites: Vec<&'r Row>,
}

impl<'r> Truth<'r> {
    fn new(links: &'r [Row], sites: &'r [Row], map: &str, class: &str) -> Self {
        let of = |rows: &'r [Row], column: &str| {
            rows.iter().filter(|row| row["map"] == map && row[column].contains(class)).collect()
        };
        Self { links: of(links, "class"), sites: of(sites, "classes") }
    }

    fn sites(&self, rules: &str) -> BTreeMap<&str, &Row> {
        let under = self.sites.iter().filter(|row| row["rules"] == rules);
        under.map(|&row| (row["site"].as_str(), row)).collect()
    }

    fn failing(&self, rules: &str) -> usize {
        self.links.iter().filter(|row| row["rules"] == rules && !row["cause"].is_empty()).count()
    }

    /// What becomes, under some rules, of a site that is there under `stock` and not under them.
    fn fate(&self, site: &Row, rules: &str) -> &'static str {
        let is_here = |row: &Row| site["links"].split(' ').any(|link| link == row["link"]);
        let failed = self
            .links
            .iter()
            .filter(|row| row["rules"] == "stock" && row["cause"] == site["cause"] && is_here(row));
        let failed: BTreeSet<_> = failed.map(|row| (&row["link"], &row["class"])).collect();
        let now = self
            .links
            .iter()
            .filter(|row| row["rules"] == rules && failed.contains(&(&row["link"], &row["class"])));
        match now.map(|row| (!row["cause"].is_empty(), !row["refusal"].is_empty())).max() {
            Some((true, _)) => "moved",
            Some((false, true)) => "refused",
            _ => "mended",
        }
    }
}

/// For each map: its cells in the overview and, for each site, what the page shows when it is opened.
const READ_PAGE: &str = "maps.map(({ name }) => {
    const go = choices => { history.replaceState(null, '', address(choices)); show(); };
    go({ map: null });
    const row = $$('tbody tr').find(row => row.querySelector('a').textContent === name);
    const failing = sum([...row.querySelectorAll('.failing')], cell => parseInt(cell.textContent) || 0);
    const overview = [Number(row.querySelector('.sites').textContent), failing];
    go({ map: name, site: 'first' });
    $('#fold')?.click();
    const text = selector => $(selector)?.textContent ?? '';
    return { name, overview, tab: text('.tabs a'), sites: $$('a.item .rank').map(rank => rank.textContent).map(site => {
        go({ site });
        return { site, heading: text('h2'), fate: text('.entry .fate'), who: text('dd.who'), finding: text('.finding'),
            explain: $$('.command code').at(-1).textContent, caption: text('figcaption span') + text('.other-picture') };
    }) };
})";

#[test]
#[ignore = "needs Chromium"]
fn names_counts_and_fates_are_those_of_the_files_under_each_class_and_rule_set() {
    // A taller Recon no longer fits under the lintel, so its failure moves to the Juggernaut's site.
    let (sets, file) =
        (["stock", "all", "tall"], tempfile::Builder::new().suffix(".toml").tempfile().unwrap());
    std::fs::write(&file, format!("rules = {sets:?}\nsets.tall.class-sizes.recon_ducked = 62"))
        .unwrap();
    let maps = ["crouch_gap_57", "duct_47", "lintel_60", "roof_hatch"].map(scene);
    let inputs = [file.path().to_str().unwrap()].into_iter().chain(maps.iter().map(String::as_str));
    let (folder, mut page) = walk(&inputs.chain(["--kind", "all"]).collect::<Vec<_>>());
    let [links, sites] =
        ["links", "sites"].map(|name| rows(&read(folder.path().join(format!("run/{name}.csv")))));
    let mut fates_seen = BTreeSet::new();
    for (rules, class) in sets
        .into_iter()
        .flat_map(|set| ["", "recon", "assault", "support", "juggernaut"].map(|c| (set, c)))
    {
        page.go(&format!(
            "rules={rules}{}",
            if class.is_empty() { String::new() } else { format!("&class={class}") }
        ));
        let shown = page.eval(READ_PAGE);
        assert_eq!(shown.as_array().unwrap().len(), maps.len());
        for map in shown.as_array().unwrap() {
            let truth = Truth::new(&links, &sites, map["name"].as_str().unwrap(), class);
            let (before, now, at) =
                (truth.sites("stock"), truth.sites(rules), format!("{rules} {class}: {map}"));
            assert_eq!(map["overview"], json!([now.len(), truth.failing(rules)]), "{at}");
            assert_eq!(map["tab"], format!("Sites {}", now.len()), "{at}");
            let numbers: BTreeSet<_> = before.keys().chain(now.keys()).collect();
            assert_eq!(map["sites"].as_array().unwrap().len(), numbers.len(), "{at}");
            for site in map["sites"].as_array().unwrap() {
                let text = |name: &str| site[name].as_str().unwrap().to_lowercase();
                let (row, fate) = match (before.get(&*text("site")), now.get(&*text("site"))) {
                    (_, Some(row)) if rules == "stock" => (row, ""),
                    (Some(_), Some(row)) => (row, "still failing"),
                    (None, Some(row)) => (row, "new"),
                    (Some(row), None) => (row, truth.fate(row, rules)),
                    (None, None) => panic!("{at}"),
                };
                fates_seen.insert(fate);
                assert_eq!(
                    (text("heading"), &*text("fate")),
                    (format!("{}. {}", row["site"], row["cause"]), fate),
                    "{at}"
                );
                for name in ["recon", "assault", "support", "juggernaut"] {
                    let fails = row["classes"].contains(name) && name.contains(class);
                    assert_eq!(text("who").contains(name), fails, "{at}");
                }
                assert!(
                    text("explain").ends_with(&format!("{class} --rules {}", row["rules"])),
                    "{at}"
                );
                assert!(
                    text("caption").contains(class) && text("caption").contains(&row["rules"]),
                    "{at}"
                );
                assert!(!class.is_empty() || text("finding").contains(&row["blocker"]), "{at}");
            }
        }
    }
    assert_eq!(fates_seen, ["", "mended", "moved", "new", "refused", "still failing"].into());
    page.assert_quiet();
}

#[test]
#[ignore = "needs Chromium"]
fn an_address_that_names_nothing_gets_a_message() {
    let (_folder, mut page) = walk(&[&scene("crouch_gap_57")]);
    for (choices, part, words) in [
        ("map=nowhere", "#notices", "no map “nowhere”"),
        ("map=crouch_gap_57&site=99", ".entry", "no site 99 on crouch_gap_57"),
        ("map=crouch_gap_57&class=spy", "#notices", "no class “spy”"),
    ] {
        page.go(choices);
        assert!(page.text(part).contains(words), "{}", page.text(part));
    }
    page.assert_quiet();
}

#[test]
#[ignore = "needs Chromium"]
fn on_a_phone_a_site_opens_into_view_and_the_plan_follows_the_class() {
    let two_gaps = repo("tests/data/scenes/two_gaps.scene.toml");
    let (_folder, mut page) = walk(&[&two_gaps, "--routes", "20"]);
    page.resize(390, 844);
    page.go("map=two_gaps");
    assert_eq!(page.text(".layers .soft"), "60 routes");
    let all_classes = page.eval("$('canvas').toDataURL()");
    page.click("a.item");
    for part in ["h2", ".view.side", "#time", ".view.top"] {
        assert!((0.0..844.0).contains(&page.middle(part)[1]), "{part} is out of view");
    }
    assert_eq!(page.eval("document.documentElement.scrollWidth <= innerWidth"), true);
    page.filter("class", "recon");
    assert_eq!(page.text(".layers .soft"), "20 routes of Recon");
    assert!(all_classes != page.eval("$('canvas').toDataURL()"));
    page.assert_quiet();
}

#[test]
#[ignore = "needs Chromium"]
fn names_stay_text_and_every_entry_of_every_map_opens() {
    let inputs = tempfile::tempdir().unwrap();
    let model = "</script><img src=x onerror=alert(1)>";
    let text =
        read(repo("tests/data/scenes/railing.scene.toml")).replace("models/railing.mdl", model);
    for name in ["<script>", "=1+1"] {
        std::fs::write(inputs.path().join(format!("{name}.scene.toml")), &text).unwrap();
    }
    let inputs = inputs.path().to_str().unwrap();
    let (_folder, mut page) = walk(&[inputs, &repo("maps"), "--kind", "all", "--routes", "10"]);
    for name in ["<script>", "=1+1"] {
        page.eval(&format!("$$('tbody a').find(link => link.textContent === {name:?}).click()"));
        assert_eq!(page.text("#trail"), format!("All maps / {name}"));
        assert!(page.text(".finding").contains(model));
        page.press("#trail a", "Enter", 13);
    }
    let open_all = "maps.flatMap(map => Object.entries(map.counts).flatMap(([list, count]) =>
        Array.from({ length: count }, (_, index) => {
            history.replaceState(null, '', '#' + new URLSearchParams({ map: map.name, [list]: index + 1 }));
            show();
            return $('h2').textContent.startsWith(index + 1) && !$('img');
        })))";
    let opened = page.eval(open_all);
    assert!(
        opened.as_array().is_some_and(|all| all.len() > 20 && all.iter().all(|one| one == true))
    );
    page.assert_quiet();
}
