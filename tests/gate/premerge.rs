//! `premerge` on changes to a small repository of maps.

use std::fs;

use linkwalk::unstable::Vec3;
use linkwalk::unstable::formats::nav::{self, NavArea, NavFile};
use tempfile::tempdir;

use crate::edits::{self, CROUCH, EAST, SOUTH};
use crate::forge::{Bsp, CLIFF_MESH, CORRIDOR_MESH, Model, Prop, cliff, corridor, pipe};
use crate::repo::{DUCT_MAP, DUCT_MESH, HALL_SCENE, Repo};
use crate::scenes::{ROOF, changes, cut_hall, with};
use crate::support::{HALL, assert_says, built_in, linkwalk, read, rows, run};

impl Repo {
    /// Commits a map with a pipe high above a corridor. The model is in `models`.
    fn commit_pipe(&self, models: &str) {
        CORRIDOR_MESH.put_with(&piped(100.0), self.path("game/maps"), "pipe");
        pipe().put(self.path(&format!("{models}/models/pipe")));
        self.commit();
    }
}

fn piped(height: f32) -> Bsp {
    corridor().prop(Prop::at("models/pipe.mdl", [0.0, 0.0, height]))
}

#[test]
fn lowering_a_ducts_ceiling_fails() {
    let repo = Repo::new();
    repo.copy("duct_52.bsp", DUCT_MAP);
    assert!(repo.harms().iter().any(|harm| harm.starts_with("2>3,support,crossed,")));
}

#[test]
fn clearing_a_ducts_crouch_flag_fails() {
    let repo = Repo::new();
    repo.edit_duct(|mesh| mesh.areas.iter_mut().for_each(|area| area.attributes &= !CROUCH));
    repo.git("add --all");
    assert!(repo.harms().contains(&"2,,absent,unmarked-crouch".into()));
}

#[test]
fn adding_a_drop_onto_solid_roof_fails() {
    let repo = Repo::new();
    repo.git("switch --create edit");
    repo.put("scenes/roof.scene.toml", with(ROOF, r#""1<>3""#, r#""1<>3", "1>2 east""#));
    repo.commit();
    assert!(repo.harms().contains(&"1>2,recon,absent,failed".into()));
}

#[test]
fn cutting_the_only_walk_link_to_a_room_fails() {
    let repo = Repo::new();
    repo.put(HALL_SCENE, cut_hall());
    let classes = ["recon", "assault", "support", "juggernaut"];
    let harms = repo.harms();
    assert!(
        classes.iter().all(|class| harms.contains(&format!("3,{class},reachable,unreachable")))
    );
}

#[test]
fn only_the_changed_map_is_walked_with_every_kind_and_24_trials() {
    let repo = Repo::new();
    repo.edit_duct(edits::renumber);
    repo.put("other/broken.bsp", "not a map");
    repo.git("add other");
    repo.git("commit --message broken");
    let ran = run(repo.path("scenes"), "premerge main").exits(0);
    assert_says(&ran.stdout, "on 1 map. No change.");
    assert_says(&ran.stdout, "every kind were walked, with 24 trials");
    assert_says(&repo.premerge("main scenes").exits(0).stdout, "Nothing to check");
}

#[test]
fn with_nothing_changed_it_says_so() {
    let repo = Repo::new();
    repo.put("README.md", "maps");
    repo.copy("duct_62.nav", DUCT_MESH);
    assert_says(&repo.premerge("main").exits(0).stdout, "no map changed since main");
}

#[test]
fn what_the_target_branch_gained_since_is_not_the_changes_doing() {
    let repo = Repo::new();
    repo.put(HALL_SCENE, cut_hall());
    repo.commit();
    repo.git("branch edit");
    repo.put(HALL_SCENE, HALL);
    repo.commit();
    repo.git("switch edit");
    repo.premerge("main").exits(0);
}

#[test]
fn an_untracked_map_is_added_and_a_deleted_one_is_removed() {
    let repo = Repo::new();
    repo.put("new/hatch.scene.toml", built_in("roof_hatch"));
    assert_says(&repo.premerge("main").exits(0).stdout, "hatch, with 4 failures");
    fs::remove_dir_all(repo.path("new")).unwrap();
    fs::remove_file(repo.path(DUCT_MESH)).unwrap();
    assert_says(&repo.premerge("main").exits(2).stderr, "lacks the map duct é");
    repo.premerge("main --allow-removed").exits(0);
}

#[test]
fn a_moved_or_renamed_map_is_still_compared() {
    let repo = Repo::new();
    repo.git("mv scenes moved");
    assert_says(&repo.premerge("main").exits(0).stdout, "on 2 maps. No change.");
    repo.commit();
    fs::rename(repo.path(DUCT_MAP), repo.path("duct_b2.bsp")).unwrap();
    repo.edit_duct(|mesh| edits::cut(mesh, 2, 3));
    fs::rename(repo.path(DUCT_MESH), repo.path("duct_b2.nav")).unwrap();
    assert_says(&repo.premerge("main").exits(2).stderr, "now named duct_b2");
    repo.premerge("main --allow-removed").exits(1);
}

#[test]
fn a_map_that_git_ignores_serves_both_sides_and_a_mesh_without_one_is_not_passed() {
    let repo = Repo::new();
    repo.put(".gitignore", "*.bsp");
    repo.git("rm --cached *.bsp");
    repo.commit();
    repo.edit_duct(|mesh| edits::area(mesh, 4).links[EAST].push(99));
    assert_eq!(repo.harms(), ["4,,absent,dangling-link"]);
    fs::remove_file(repo.path(DUCT_MAP)).unwrap();
    assert_says(&repo.premerge("main").exits(2).stderr, "cannot be walked without its .bsp");
}

#[test]
fn a_changed_map_finds_the_same_models_on_both_sides() {
    let repo = Repo::new();
    repo.commit_pipe("game");
    CORRIDOR_MESH.put_with(&piped(57.0), repo.path("game/maps"), "pipe");
    assert!(repo.harms().contains(&"1>2,support,crossed,failed".into()));
    repo.commit();
    repo.put("game/maps/pipe.bsp", piped(57.0).entity("classname=info_target").bytes());
    assert_says(&repo.premerge("main").exits(0).stdout, "No change.");
}

#[test]
fn a_changed_model_selects_every_map() {
    for (models, flags) in [("game", ""), ("collision", "--game collision")] {
        let repo = Repo::new();
        repo.commit_pipe(models);
        let sagging = Model::new(&[[[-4.0, -64.0, -43.0], [4.0, 64.0, 0.0]]]);
        sagging.put(repo.path(&format!("{models}/models/pipe")));
        let ran = repo.premerge(&format!("main {flags}")).exits(1);
        assert_says(&ran.stdout, "on 4 maps");
    }
}

#[test]
fn a_changed_material_selects_every_map_and_each_side_has_its_own() {
    let (repo, mut wall) = (Repo::empty(), cliff());
    wall.west_material = "metal/rungs";
    CLIFF_MESH.put_with(&wall, repo.path("maps"), "cliff");
    repo.put("game/materials/metal/rungs.vmt", "a { $surfaceprop ladder }");
    pipe().put(repo.path("game/models/pipe"));
    repo.commit();
    repo.put("game/materials/metal/rungs.vmt", "a { $surfaceprop metal }");
    let check = "main --game game --trials 3 --routes 0 --format csv";
    let harm = "1>L1>2,recon,crossed,failed".to_owned();
    assert!(changes(&repo.premerge(check).exits(1), "harm").contains(&harm));
    // The base keeps its materials when it is a model that has changed.
    repo.git("checkout game");
    pipe().put(repo.path("game/models/another"));
    assert_eq!(rows(&repo.premerge(check).exits(0).stdout), []);
}

#[test]
fn the_mend_command_in_the_heads_report_names_the_map() {
    let (repo, out) = (Repo::of_edit(HALL, &built_in("roof_hatch")), tempdir().unwrap());
    let flags = ["--trials", "3", "--routes", "0", "--out", out.path().to_str().unwrap()];
    linkwalk(&repo.0, [&["premerge", "main"], &flags[..]].concat()).exits(1);
    let list = read(out.path().join("head/maps/map.md"));
    assert_says(
        list.lines().find(|line| line.starts_with("linkwalk mend ")).unwrap(),
        "map.scene.toml",
    );
}

#[test]
fn models_fetched_into_the_working_tree_are_no_part_of_the_change() {
    let repo = Repo::new();
    pipe().put(repo.path("collision/models/pipe"));
    assert_says(&repo.premerge("main --game collision").exits(0).stdout, "Nothing to check");
}

#[test]
fn a_changed_walk_file_selects_every_map_and_sets_its_old_rules_against_its_new() {
    let (maps, file) = (Repo::new(), "maps = ['../maps']\nroutes = 0\n".to_owned());
    maps.put("maps/duct.scene.toml", built_in("duct_47"));
    maps.put("maps/ledge.scene.toml", built_in("ledge"));
    maps.put("walks/premerge.toml", &file);
    maps.commit();
    maps.put("walks/premerge.toml", file.clone() + "classes = ['recon']\n");
    assert_says(&maps.premerge("main").exits(0).stdout, "on 2 maps. No change.");
    maps.put("walks/premerge.toml", file + "rules = ['small-block-test']\n");
    assert_says(&maps.premerge("main").exits(1).stdout, "the working tree (small-block-test)");
}

#[cfg(unix)]
#[test]
fn a_map_whose_mesh_is_a_link_to_a_changed_one_is_walked_too() {
    let repo = Repo::new();
    repo.copy("duct_62.bsp", "night/duct_night.bsp");
    let link = repo.path("night/duct_night.nav");
    std::os::unix::fs::symlink(format!("../{DUCT_MESH}"), link).unwrap();
    repo.commit();
    repo.edit_duct(|mesh| edits::cut(mesh, 2, 3));
    assert_says(&repo.premerge("main --format csv").exits(1).stdout, "duct_night,3,recon,harm");
}

#[test]
fn waivers_of_maps_that_did_not_change_are_not_reported() {
    let repo = Repo::new();
    repo.put(HALL_SCENE, cut_hall());
    repo.put(
        "w.csv",
        "hall,all,256,0,0,closed\nroof,all,0,0,0,old\nrof,all,0,0,0,typo\nhall,mesh,480,0,0,closed",
    );
    let ran = repo.premerge("main --waivers w.csv").exits(0);
    assert!(ran.stdout.contains("line 3: rof") && !ran.stdout.contains("line 2"), "{ran:?}");
}

#[test]
fn mistakes_are_named() {
    let repo = Repo::new();
    assert_says(&repo.premerge("mian").exits(2).stderr, "mian: git knows no such commit");
    assert_says(&repo.premerge("main mpas").exits(2).stderr, "mpas: no such file or folder");
    repo.put("docs/a.md", "");
    assert_says(&repo.premerge("main docs").exits(2).stderr, "docs: there is no map to walk");
    assert_says(&repo.premerge("main --map none*").exits(2).stderr, "no map matches none*");
    assert_says(
        &run(tempdir().unwrap(), "premerge main").exits(2).stderr,
        "inside a git repository",
    );
    repo.put(DUCT_MESH, "version https://git-lfs.github.com/spec/v1\n");
    assert_says(&repo.premerge("main").exits(2).stderr, "duct é.nav: it is only a Git LFS pointer");
    repo.commit();
    repo.git("clone --depth 1 --no-local . shallow");
    let ran = run(repo.path("shallow"), "premerge HEAD~1").exits(2);
    assert_says(&ran.stderr, "this clone is shallow");
}

//   1 ─ 2 ▪ 3 ─ 4 ─ 5 ─ 6       ▪ is a pipe that Support cannot pass
//   │       ▓▓▓▓▓▓▓     │       ▓ is a wall
//   7 ─ 8 ─ 9 ─ 10 ─ 11 ─ 12
#[test]
fn walking_only_what_an_edit_can_have_touched_finds_the_same_harm() {
    let (floor, wall) = (
        [[-64.0, -96.0, -16.0], [2464.0, 160.0, 0.0]],
        [[800.0, 28.0, 0.0], [1600.0, 36.0, 200.0]],
    );
    let level = Bsp::new(&[floor, wall]).prop(Prop::at("models/pipe.mdl", [800.0, 0.0, 57.0]));
    let area = |id: u32| {
        let (row, column) = ((id - 1) / 6, (id - 1) % 6);
        let north_west = Vec3::new(column as f32 * 400.0, row as f32 * 64.0 - 32.0, 0.0);
        let is_end = column == 0 || column == 5;
        let sides =
            [(is_end && row == 1, -6), (column < 5, 1), (is_end && row == 0, 6), (column > 0, -1)];
        let links = sides
            .map(|(is_linked, step)| Vec::from_iter(is_linked.then(|| id.strict_add_signed(step))));
        NavArea {
            id,
            north_west,
            south_east: north_west + Vec3::new(400.0, 64.0, 0.0),
            links,
            ..Default::default()
        }
    };
    let base = NavFile { areas: (1..=12).map(area).collect(), ..Default::default() };
    let repo = Repo::empty();
    repo.put("maps/ring.bsp", level.bytes());
    repo.put("maps/ring.nav", nav::write(&base));
    pipe().put(repo.path("models/pipe"));
    repo.commit();
    let harmful: [fn(&mut NavFile); 4] = [
        |mesh| edits::cut(mesh, 11, 12),
        |mesh| edits::cut(mesh, 4, 3),
        |mesh| edits::cut(mesh, 7, 1),
        |mesh| edits::area(mesh, 4).links[SOUTH].push(10),
    ];
    let check = |flags: &str| {
        repo.premerge(&format!("main --routes 0 --class support --game . {flags}")).exits(1).stdout
    };
    for edit in harmful {
        let mut mesh = base.clone();
        edit(&mut mesh);
        repo.put("maps/ring.nav", nav::write(&mesh));
        assert_eq!(check("--format csv"), check("--format csv --no-reuse"));
    }
    assert_says(&check(""), "got only 3");
}
