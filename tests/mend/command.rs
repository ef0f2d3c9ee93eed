//! What `mend` reads, writes and leaves alone.

use std::fs;
use std::path::Path;

use linkwalk::unstable::formats::nav;
use tempfile::{TempDir, tempdir};

use crate::scenes::{with, with_box};
use crate::support::{built_in, files, key, read, repo};
use crate::{folder_with, run, table};

/// A folder with some of the compiled cases in `maps`.
fn cases(names: &[&str]) -> TempDir {
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join("maps")).unwrap();
    for file in names.iter().flat_map(|name| [format!("{name}.bsp"), format!("{name}.nav")]) {
        let bytes = fs::read(repo(&format!("tests/data/cases/{file}"))).unwrap();
        fs::write(folder.path().join("maps").join(file), bytes).unwrap();
    }
    folder
}

fn contents(folder: impl AsRef<Path>) -> Vec<(String, Vec<u8>)> {
    let each = |path: std::path::PathBuf| {
        (path.file_name().unwrap().to_string_lossy().into_owned(), fs::read(&path).unwrap())
    };
    files(folder, "").into_iter().map(each).collect()
}

fn names(folder: impl AsRef<Path>) -> Vec<String> {
    contents(folder).into_iter().map(|(name, _)| name).collect()
}

#[test]
fn only_a_map_with_an_edit_gets_a_mesh_and_the_inputs_stay_as_they_were() {
    let folder = cases(&["lintel_60", "crouch_gap_57"]);
    let before = contents(folder.path().join("maps"));
    run(&folder, "mend maps --rules stock").exits(0);
    assert_eq!(names(folder.path().join("out/mended")), ["lintel_60.nav", "mends.csv", "mends.md"]);
    assert!(contents(folder.path().join("maps")) == before);
    let edit = &table(&folder, "out/mended/mends.csv")[0];
    assert_eq!(key(edit, &["map", "site", "edit", "failing_after"]), "lintel_60,1,mark-crouch,0");
    assert!(edit["subjects"].contains("1>2") && edit["failing_before"] != "0");
}

#[test]
fn in_place_keeps_every_backup_and_a_second_mend_changes_nothing() {
    let folder = cases(&["roof_hatch"]);
    let file = |name: &str| fs::read(folder.path().join(name)).unwrap();
    let original = file("maps/roof_hatch.nav");
    fs::write(folder.path().join("maps/roof_hatch.nav.bak"), "mine").unwrap();
    run(&folder, "mend maps --rules stock --in-place").exits(0);
    let mended = file("maps/roof_hatch.nav");
    assert!(mended != original && mended == file("out/mended/roof_hatch.nav"));
    assert!(
        file("maps/roof_hatch.nav.bak") == b"mine" && file("maps/roof_hatch.nav.bak2") == original
    );

    let again = run(&folder, "mend maps --rules stock --in-place").exits(0);
    assert!(again.stdout.contains("nothing to mend"), "{}", again.stdout);
    assert!(file("maps/roof_hatch.nav") == mended && names(folder.path().join("maps")).len() == 4);
    assert_eq!(names(folder.path().join("out/mended")), ["mends.csv", "mends.md"]);
}

#[test]
fn an_input_is_never_overwritten_by_way_of_out() {
    let folder = cases(&["roof_hatch"]);
    let before = contents(folder.path().join("maps"));
    let ran = run(&folder, "mend maps --rules stock --out maps/../maps").exits(2);
    assert!(ran.stderr.contains("roof_hatch.nav: it is an input"), "{}", ran.stderr);
    assert!(contents(folder.path().join("maps")) == before);
}

#[test]
fn if_one_file_cannot_be_written_none_is() {
    let folder = cases(&["roof_hatch"]);
    let before = contents(folder.path().join("maps"));
    fs::create_dir_all(folder.path().join("out/mended/mends.md")).unwrap();
    let ran = run(&folder, "mend maps --rules stock --in-place").exits(2);
    assert!(ran.stderr.contains("mends.md"), "{}", ran.stderr);
    assert!(contents(folder.path().join("maps")) == before);
    assert_eq!(files(folder.path().join("out/mended"), "").len(), 1);
}

#[test]
fn a_map_that_cannot_be_read_is_exit_2_and_the_others_are_mended() {
    let folder = cases(&["roof_hatch", "lintel_60"]);
    fs::write(folder.path().join("maps/lintel_60.nav"), "junk").unwrap();
    run(&folder, "mend maps --rules stock").exits(2);
    assert!(folder.path().join("out/mended/roof_hatch.nav").exists());
    assert!(read(folder.path().join("out/mended/mends.md")).contains("## Not read"));
}

#[test]
fn a_site_in_doubt_is_mended_only_by_its_number_in_the_audit() {
    let door = "{ min = [-60, -64, 0], max = [60, 64, 50], kind = 'open-door' }";
    let folder = folder_with(&with_box(&built_in("lintel_60"), door));
    run(&folder, "mend a.scene.toml --rules stock").exits(0);
    assert!(table(&folder, "out/mended/mends.csv").is_empty());
    assert!(read(folder.path().join("out/mended/mends.md")).contains("geometry is incomplete"));

    run(&folder, "audit a.scene.toml --rules stock --out run").exits(0);
    let sites = table(&folder, "run/sites.csv");
    let site = &sites.iter().find(|site| site["cause"] == "not-ducking").unwrap()["site"];
    run(&folder, &format!("mend a.scene.toml --rules stock --site {site}")).exits(0);
    assert_eq!(table(&folder, "out/mended/mends.csv")[0]["site"], *site);
    let ran = run(&folder, "mend a.scene.toml --rules stock --site 99").exits(2);
    assert!(ran.stderr.contains("--site 99"), "{}", ran.stderr);
}

#[test]
fn dangling_references_go_and_nothing_else_changes() {
    let folder = cases(&["ledge"]);
    let path = folder.path().join("maps/ledge.nav");
    let sound = fs::read(&path).unwrap();
    let mut mesh = nav::read(&sound).unwrap();
    mesh.areas[0].links[0].extend([99, 0]);
    mesh.areas[1].ladders_up.push(7);
    fs::write(&path, nav::write(&mesh)).unwrap();
    run(&folder, "mend maps --rules stock").exits(0);
    assert!(fs::read(folder.path().join("out/mended/ledge.nav")).unwrap() == sound);
    assert_eq!(table(&folder, "out/mended/mends.csv")[0]["edit"], "drop-dangling");
}

#[test]
fn a_scene_keeps_its_comments_its_line_ends_and_its_other_areas_ids() {
    let edits = [
        ("id = 1, ", ""),
        ("id = 2, ", ""),
        ("z = 128 },", "z = 128 }, # the roof"),
        ("z = 0 },", "z = 0 }, # the floor"),
        ("\n", "\r\n"),
    ];
    let scene = with(&built_in("roof_hatch"), &edits);
    let folder = folder_with(&scene);
    run(&folder, "mend a.scene.toml --rules stock").exits(0);
    let mended = read(folder.path().join("out/mended/a.scene.toml"));
    assert!(mended.starts_with(&scene[..scene.find("areas = [").unwrap()]), "{mended}");
    assert!(
        mended.contains("# the roof\r\n") && mended.contains("id = 2 }, # the floor\r\n"),
        "{mended}"
    );
}

#[test]
fn the_output_is_the_same_at_any_number_of_jobs() {
    let written = |jobs: usize| {
        let folder = tempdir().unwrap();
        run(&folder, &format!("mend --rules stock --routes 5 --jobs {jobs}")).exits(0);
        contents(folder.path().join("out/mended"))
    };
    let alone = written(1);
    assert!(alone.len() > 3 && alone == written(4));
}
