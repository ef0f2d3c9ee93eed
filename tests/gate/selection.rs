//! `premerge` never says "nothing to check" when a map's file has changed.

use std::fs;

use crate::repo::{DUCT_MAP, DUCT_MESH, HALL_SCENE, Repo};
use crate::scenes::cut_hall;
use crate::support::{HALL, assert_says, built_in, read, repo};

/// With the shipped walk file, which names the folder `maps`.
fn with_walk_file() -> Repo {
    let maps = Repo::new();
    maps.put("walks/premerge.toml", read(repo("walks/premerge.toml")));
    maps.put("maps/top.scene.toml", HALL);
    maps.put("maps/wip/deep.scene.toml", HALL);
    maps.commit();
    maps
}

#[test]
fn a_changed_map_that_the_walk_file_does_not_reach_is_not_passed() {
    for name in ["maps/wip/deep.scene.toml", HALL_SCENE] {
        let repo = with_walk_file();
        repo.put(name, cut_hall());
        assert_says(&repo.premerge("main").exits(2).stderr, "is not among the maps to walk");
        repo.put("maps/top.scene.toml", format!("{HALL}\n"));
        assert_says(&repo.premerge("main").exits(2).stdout, "the check is incomplete");
        repo.premerge("main maps/wip scenes").exits(1);
        fs::remove_file(repo.path(name)).unwrap();
        assert_says(&repo.premerge("main").exits(2).stderr, "it is gone");
        repo.premerge("main --allow-removed").exits(0);
    }
}

#[test]
fn a_change_cannot_leave_its_own_map_out() {
    let repo = with_walk_file();
    repo.put("maps/other.scene.toml", HALL);
    repo.commit();
    let file = read(repo.path("walks/premerge.toml"));
    repo.put("walks/premerge.toml", format!("only = ['other']\n{file}"));
    repo.put("maps/top.scene.toml", cut_hall());
    repo.premerge("main").exits(2);
    repo.git("commit --message only walks");
    assert_says(&repo.premerge("main").exits(0).stderr, "is not among the chosen maps");
}

#[test]
fn half_a_map_and_a_mesh_that_the_game_would_not_read_are_not_passed() {
    let repo = Repo::new();
    repo.copy("duct_52.bsp", "new/bare.bsp");
    assert_says(&repo.premerge("main").exits(2).stderr, "no mesh");
    fs::remove_dir_all(repo.path("new")).unwrap();
    repo.copy("duct_52.nav", &DUCT_MAP.replace(".bsp", ".nav"));
    assert_says(&repo.premerge("main").exits(2).stderr, "is read from other files");
}

#[test]
fn a_sparse_checkout_hides_no_change() {
    let repo = Repo::new();
    repo.git("switch --create edit");
    repo.put(HALL_SCENE, cut_hall());
    repo.commit();
    repo.git("sparse-checkout set docs");
    assert_says(&repo.premerge("main").exits(2).stderr, "the sparse checkout leaves it out");
    repo.git("sparse-checkout set scenes");
    repo.premerge("main").exits(1);
}

#[test]
fn a_file_that_git_is_told_not_to_watch_is_checked_all_the_same() {
    for flag in ["--assume-unchanged", "--skip-worktree"] {
        let repo = Repo::new();
        repo.git(&format!("update-index {flag} {HALL_SCENE}"));
        assert_says(&repo.premerge("main").exits(0).stdout, "no map changed");
        repo.put(HALL_SCENE, cut_hall());
        repo.premerge("main").exits(1);
    }
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_elsewhere_now_is_a_change() {
    let relink = |repo: &Repo, target: &str, name: &str| {
        fs::remove_file(repo.path(name)).ok();
        std::os::unix::fs::symlink(target, repo.path(name)).unwrap();
    };
    let folders = ["maps", "store/good", "store/bad"];
    let files =
        ["maps/hall.scene.toml", "../store/good/hall.scene.toml", "../store/bad/hall.scene.toml"];
    for [link, good, bad] in [folders, files] {
        let repo = Repo::empty();
        repo.put("walks/premerge.toml", "maps = ['../maps']");
        repo.put("store/good/hall.scene.toml", HALL);
        repo.put("store/bad/hall.scene.toml", cut_hall());
        fs::create_dir_all(repo.path(link).parent().unwrap()).unwrap();
        relink(&repo, good, link);
        repo.commit();
        assert_says(&repo.premerge("main").exits(0).stdout, "no map changed");
        relink(&repo, bad, link);
        repo.premerge("main").exits(1);
        relink(&repo, good, link);
        repo.put("store/good/hall.scene.toml", cut_hall());
        repo.premerge("main").exits(1);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_map_with_a_latin_1_name_is_checked() {
    use std::os::unix::ffi::OsStrExt;
    let repo = Repo::new();
    let path = repo.0.path().join(std::ffi::OsStr::from_bytes(b"d\xe9p\xf4t/caf\xe9.scene.toml"));
    crate::forge::put(&path, HALL);
    repo.commit();
    crate::forge::put(&path, cut_hall());
    repo.premerge("main").exits(1);
}

#[test]
fn new_rule_sets_are_each_set_against_the_old_one() {
    let repo = Repo::empty();
    repo.put("maps/duct.scene.toml", built_in("duct_47"));
    repo.put("walks/premerge.toml", "maps = ['../maps']\n");
    repo.commit();
    repo.put(
        "walks/premerge.toml",
        "maps = ['../maps']\nrules = ['drop-column', 'small-block-test']",
    );
    let ran = repo.premerge("main").exits(1);
    assert_says(&ran.stdout, "(stock) to the working tree (small-block-test)");
}

#[test]
fn the_repair_of_an_unreadable_mesh_can_merge() {
    let repo = Repo::new();
    repo.put(DUCT_MESH, "damaged");
    repo.commit();
    repo.copy("duct_62.nav", DUCT_MESH);
    assert_says(&repo.premerge("main").exits(0).stdout, "as added");
    repo.put(HALL_SCENE, format!("{HALL}\n"));
    assert_says(&repo.premerge("main").exits(0).stdout, "as added");
    repo.put(HALL_SCENE, cut_hall());
    repo.premerge("main").exits(1);
}

#[test]
fn an_old_mesh_that_git_lfs_has_not_fetched_is_no_damaged_one() {
    let repo = Repo::new();
    repo.put(DUCT_MESH, "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n");
    repo.commit();
    repo.copy("duct_62.nav", DUCT_MESH);
    assert_says(&repo.premerge("main").exits(2).stderr, "install Git LFS");
}

#[test]
fn a_change_cannot_weaken_its_own_check() {
    let repo = Repo::empty();
    repo.put("maps/duct.scene.toml", built_in("duct_62"));
    repo.put("walks/premerge.toml", "maps = ['../maps']\nroutes = 0");
    repo.commit();
    repo.put("maps/duct.scene.toml", built_in("duct_52"));
    repo.put(
        "walks/premerge.toml",
        "maps = ['../maps']\nroutes = 0\nclasses = 'recon'\nkinds = 'drop'",
    );
    assert!(repo.harms().iter().any(|harm| harm.starts_with("2>3,support,crossed,")));
}

#[test]
fn what_mend_has_written_is_no_change_yet() {
    let repo = Repo::new();
    repo.put("out/mended/mends.csv", "");
    repo.put("out/mended/hall.scene.toml", HALL);
    assert_says(&repo.premerge("main").exits(0).stdout, "no map changed");
}
