//! `nightly`: what is recorded, compared and accepted from night to night.

use std::fs;

use tempfile::{TempDir, tempdir};

use crate::forge::put;
use crate::scenes::{cut_hall, one_way_hall, with};
use crate::support::{HALL, assert_says, built_in, command, read, repo, run};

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
    assert_says(&run(&folder, "nightly --accept").exits(2).stderr, "tonight lacks duct");
    run(&folder, "nightly --class recon --accept --allow-removed").exits(0);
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

#[test]
fn an_added_map_is_watched_from_its_first_night_unless_it_has_an_error() {
    let folder = after_the_first_night();
    let added = folder.path().join("maps/added.scene.toml");
    put(&added, cut_hall());
    run(&folder, "nightly").exits(1);
    run(&folder, "nightly").exits(1);
    put(&added, HALL);
    assert_says(&run(&folder, "nightly").exits(0).stderr, "added is new, and is watched");
    assert_says(&run(&folder, "nightly").exits(0).stdout, "on 3 maps. No change.");
    put(&added, one_way_hall());
    assert_says(&run(&folder, "nightly").exits(1).stdout, "the way in was 2>3");
}

#[cfg(target_os = "linux")]
#[test]
fn a_night_whose_report_cannot_be_written_is_not_accepted() {
    let folder = after_the_first_night();
    let first = accepted(&folder);
    put(folder.path().join(DUCT), built_in("duct_52"));
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    let ran = command(folder.path()).args(["nightly", "--accept"]).stdout(full).output().unwrap();
    assert_eq!((ran.status.code(), accepted(&folder)), (Some(2), first));
}

#[test]
fn a_second_check_in_one_folder_is_refused() {
    let folder = after_the_first_night();
    let held = fs::File::open(folder.path().join("out/nightly/.lock")).unwrap();
    held.lock().unwrap();
    assert_says(&run(&folder, "nightly --accept").exits(2).stderr, "another linkwalk is using it");
    held.unlock().unwrap();
    run(&folder, "nightly").exits(0);
}
