//! The console lines of a list, typed into a model of the game's editor.

mod support;

use std::collections::BTreeSet;

use support::{linkwalk, read, repo};

/// The console lines of the first site of a scene's list.
fn lines(scene: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    linkwalk(&folder, ["walk", &repo(scene), "--kind", "all", "--out", "run"]).exits(0);
    let list = read(support::files(folder.path().join("run/maps"), ".md").remove(0));
    let block = list.split("```").nth(1).unwrap();
    block.lines().filter(|line| !line.starts_with("//")).map(str::to_owned).collect()
}

/// The links that are left between two areas, of which area 1 lies west of x = 0.
fn links_after(lines: &[String], mut links: BTreeSet<(u32, u32)>) -> BTreeSet<(u32, u32)> {
    let (mut selected, mut marked, mut aimed) = (Vec::new(), None, 0);
    for command in lines.iter().flat_map(|line| line.split(';')) {
        match command.split_whitespace().collect::<Vec<_>>()[..] {
            ["nav_clear_selected_set"] => selected.clear(),
            ["nav_unmark"] => marked = None,
            ["nav_add_to_selected_set_by_id", id] => selected.push(id.parse().unwrap()),
            ["nav_mark", id] => marked = Some(id.parse().unwrap()),
            ["setpos", x, ..] => aimed = if x.starts_with('-') { 1 } else { 2 },
            ["nav_connect"] => drop(links.insert((marked.unwrap(), aimed))),
            ["nav_disconnect"] => {
                let pair = marked.map_or(selected.clone(), |marked| vec![marked, aimed]);
                links.retain(|(from, to)| !pair.contains(from) || !pair.contains(to));
            }
            _ => {}
        }
    }
    links
}

//   1 ──┐      the way up is too high for some; the way down is good
//       └── 2
#[test]
fn cutting_one_direction_keeps_the_other() {
    let lines = lines("tests/data/scenes/pit.scene.toml");
    assert_eq!(links_after(&lines, [(1, 2), (2, 1)].into()), [(1, 2)].into(), "{lines:#?}");
    assert_eq!(lines.last().unwrap(), "nav_save");
}

#[test]
fn a_split_ends_with_an_analysis_since_a_save_would_blind_the_bots() {
    let lines = lines("maps/roof_hatch.scene.toml");
    assert_eq!(lines.last().unwrap(), "nav_edit 1; nav_analyze");
    assert!(lines.iter().all(|line| !line.contains("nav_save")), "{lines:#?}");
}
