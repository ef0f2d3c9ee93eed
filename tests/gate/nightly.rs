use std::fs;

use tempfile::{TempDir, tempdir};

use crate::forge::put;
use crate::scenes::{HALL, assert_says, built_in, run, with};
use crate::support::{read, repo};

const DUCT: &str = "maps/duct.scene.toml";

/// A map repository with the shipped walk file, after its first night.
fn after_the_first_night() -> TempDir {
    let folder = tempdir().unwrap();
    put(folder.path().join("walks/nightly.toml"), read(repo("walks/nightly.toml")));
    put(folder.path().join(DUCT), built_in("duct_62"));
    put(folder.path().join("maps/hall.scene.toml"), HALL);
    assert_says(&run(&folder, "nightly").exits(0).stdout, "first night");
    folder
}

fn accepted(folder: &TempDir) -> String {
    read(folder.path().join("out/nightly/accepted/run.json"))
}

#[test]
fn harm_stays_red_night_after_night_until_it_is_accepted() {
    let folder = after_the_first_night();
    let first = accepted(&folder);
    assert_says(&run(&folder, "nightly").exits(0).stdout, "No change.");

    put(folder.path().join(DUCT), built_in("duct_52"));
    assert_says(&run(&folder, "nightly").exits(1).stdout, "crouch link 2>3");
    run(&folder, "nightly").exits(1);
    assert_eq!(accepted(&folder), first);

    assert_says(&run(&folder, "nightly --accept").exits(0).stdout, "### Harm");
    assert_ne!(accepted(&folder), first);
    assert_says(&run(&folder, "nightly").exits(0).stdout, "No change.");
}

#[test]
fn a_run_from_another_version_is_not_called_harm() {
    let folder = after_the_first_night();
    let version = format!("\"version\": \"{}\"", env!("CARGO_PKG_VERSION"));
    let older = with(&accepted(&folder), &version, "\"version\": \"0.0.1\"");
    put(folder.path().join("out/nightly/accepted/run.json"), older);
    put(folder.path().join(DUCT), built_in("duct_52"));
    let ran = run(&folder, "nightly").exits(2);
    assert_says(&ran.stdout, "another version of linkwalk: 0.0.1");
    assert!(!ran.stdout.to_lowercase().contains("harm"));
    run(&folder, "nightly --accept").exits(0);
    run(&folder, "nightly").exits(0);
}

#[test]
fn a_night_that_could_not_read_a_map_is_never_accepted() {
    let folder = after_the_first_night();
    let first = accepted(&folder);
    put(folder.path().join(DUCT), "areas = 3");
    run(&folder, "nightly").exits(2);
    assert_says(&run(&folder, "nightly --accept").exits(2).stderr, "stays as it was");
    assert_eq!(accepted(&folder), first);
    assert_says(&run(&folder, "nightly --out elsewhere").exits(2).stdout, "not recorded");
    assert!(!folder.path().join("elsewhere/accepted").exists());
}

#[test]
fn a_removed_map_or_other_settings_need_accepting() {
    let folder = after_the_first_night();
    fs::remove_file(folder.path().join(DUCT)).unwrap();
    run(&folder, "nightly").exits(2);
    run(&folder, "nightly --allow-removed").exits(0);
    run(&folder, "nightly --allow-removed --class recon").exits(2);
    run(&folder, "nightly --class recon --accept").exits(0);
    run(&folder, "nightly --class recon").exits(0);
}

#[test]
fn each_rule_set_is_compared_with_its_namesake() {
    let folder = tempdir().unwrap();
    let night = "nightly maps --rules stock,small-block-test";
    put(folder.path().join(DUCT), built_in("duct_44"));
    run(&folder, night).exits(0);
    put(folder.path().join(DUCT), built_in("duct_47"));
    let ran = run(&folder, night).exits(1);
    assert_says(&ran.stdout, "no harm\n\nFrom the accepted run (stock) to tonight (stock)");
    assert_says(&ran.stdout, "harms\n\nFrom the accepted run (small-block-test)");
}
