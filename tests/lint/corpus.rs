//! Known faults of real meshes.

use crate::support::{Row, key, linkwalk, rows, shared};

fn lint(input: &str) -> Vec<Row> {
    let ran = linkwalk(".", ["lint", &shared(input), "--format", "csv"]);
    assert!(ran.code < 2, "{ran:?}");
    rows(&ran.stdout)
}

#[track_caller]
fn find<'a>(faults: &'a [Row], wanted: &str, words: &str) -> &'a Row {
    let is_it =
        |row: &&Row| key(row, &["map", "check"]) == wanted && row["message"].contains(words);
    faults.iter().find(is_it).unwrap_or_else(|| panic!("no {wanted} with {words:?}"))
}

#[test]
#[ignore = "needs the corpus"]
fn the_games_own_meshes_have_no_error_and_threadplate_has_its_trap() {
    let faults = lint("corpus/ntre");
    assert!(faults.iter().all(|fault| fault["severity"] != "error"));
    find(&faults, "ntre_threadplate_ctg,trap", "these 7 areas, by 242>");
}

#[test]
#[ignore = "needs the corpus"]
fn only_the_unanalysed_edit_has_lost_its_visibility() {
    let faults = lint("corpus/ntre-edits");
    let errors = faults.iter().filter(|fault| fault["severity"] == "error");
    let errors: Vec<_> = errors.map(|fault| key(fault, &["map", "check"])).collect();
    assert_eq!(errors, ["oilstain_unanalysed,no-visibility"]);
}

#[test]
#[ignore = "needs the corpus"]
fn a_ladder_1976_wide_is_misplaced() {
    let faults = lint("corpus/maps/de_invasion.bsp");
    assert_eq!(find(&faults, "de_invasion,ladder-misplaced", "1976 wide")["subject"], "L5");
}
