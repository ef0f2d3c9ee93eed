//! The gate on real maps and meshes.

use std::fs;

use serde_json::Value;
use tempfile::{TempDir, tempdir};

use crate::diff::counts;
use crate::edits::{self, CROUCH};
use crate::forge::put;
use crate::repo::Repo;
use crate::scenes::changes;
use crate::support::{Ran, assert_says, files, linkwalk, rows, run, shared};
use linkwalk::unstable::Vec3;
use linkwalk::unstable::formats::nav::{NavArea, NavFile};

const LADDER_MAPS: [&str; 3] = ["de_invasion", "cs_crackhouse", "aim_ag_texture_city_advanced"];

/// Some real maps, walked as they are.
struct Bench {
    folder: TempDir,
    maps: Vec<String>,
    flags: &'static str,
}

impl Bench {
    fn new(maps: &[&str], flags: &'static str) -> Self {
        let maps: Vec<String> = maps.iter().map(|&map| map.to_owned()).collect();
        let bench = Self { folder: tempdir().unwrap(), maps, flags };
        for map in &bench.maps {
            let bytes = fs::read(shared(&format!("corpus/maps/{map}.bsp"))).unwrap();
            put(bench.folder.path().join(format!("maps/{map}.bsp")), bytes);
        }
        bench.walk("base", |_| {});
        bench
    }

    fn of_every_map() -> Self {
        let paths = files(shared("corpus/maps"), ".nav");
        let names = paths.iter().map(|path| path.file_stem().unwrap().to_str().unwrap());
        Self::new(&names.collect::<Vec<_>>(), "")
    }

    fn walk(&self, side: &str, change: impl Fn(&mut NavFile)) {
        for map in &self.maps {
            let copy = self.folder.path().join(format!("maps/{map}.nav"));
            edits::edit(shared(&format!("corpus/maps/{map}.nav")), copy, &change);
        }
        run(&self.folder, &format!("walk maps --out {side} {}", self.flags)).exits(0);
    }

    fn after(&self, change: impl Fn(&mut NavFile)) -> Ran {
        self.walk("head", change);
        run(&self.folder, "compare base head --format csv")
    }
}

fn diff(map: &str, kinds: &str) -> Value {
    let [old, new] =
        ["ntre-before", "ntre"].map(|side| shared(&format!("corpus/{side}/{map}.nav")));
    let ran = linkwalk(".", ["diff", &old, &new, "--format", "json", "--kind", kinds]).exits(0);
    serde_json::from_str(&ran.stdout).unwrap()
}

#[test]
#[ignore = "needs the reference data"]
fn the_check_passes_three_real_edits_and_fails_two_of_them_undone() {
    let check = |old: &str, new: &str| {
        let [old, new] = [old, new].map(|name| shared(&format!("corpus/{name}.nav")));
        linkwalk(".", ["diff", "--check", &old, &new])
    };
    check("ntre/ntre_rogue_ctg", "ntre-edits/rogue_ladder_refitted").exits(0);
    for (old, new) in [
        ("ntre-before/ntre_threadplate_ctg", "ntre/ntre_threadplate_ctg"),
        ("ntre-edits/oilstain_unanalysed", "ntre-edits/oilstain_analysed"),
    ] {
        check(old, new).exits(0);
        check(new, old).exits(1);
    }
}

#[test]
#[ignore = "needs the reference data"]
fn an_empty_mesh_another_maps_mesh_and_erased_visibility_are_harm() {
    let (repo, real) = (Repo::empty(), |name: &str| shared(&format!("corpus/maps/{name}")));
    for file in ["cp_orange_x3.bsp", "cp_orange_x3.nav"] {
        repo.put(file, fs::read(real(file)).unwrap());
    }
    repo.commit();
    let faults = |from: &str, change: fn(&mut NavFile)| {
        edits::edit(real(from), repo.path("cp_orange_x3.nav"), change);
        changes(&repo.premerge("main --trials 3 --routes 20 --format csv").exits(1), "harm")
            .join(" ")
    };
    assert_says(&faults("cp_orange_x3.nav", |mesh| mesh.areas.clear()), "wrong-mesh");
    assert_says(&faults("cs_mansion.nav", |_| {}), "wrong-mesh");
    assert_says(&faults("cp_orange_x3.nav", edits::erase_visibility), "no-visibility");
}

#[test]
#[ignore = "needs the reference data"]
fn diff_finds_one_added_area_and_matches_links_across_a_regeneration() {
    assert_eq!(counts(&diff("ntre_threadplate_ctg", "all")["areas"]), [1159, 1, 0]);
    let [kept, _, removed] = counts(&diff("ntre_oilstain_ctg", "crouch,drop")["links"]);
    assert!(kept >= 80 && kept + removed == 115, "{kept} kept, {removed} removed");
}

#[test]
#[ignore = "needs the reference data"]
fn renumbering_changes_nothing_and_splitting_loses_no_reach_on_any_map() {
    let bench = Bench::of_every_map();
    assert_eq!(rows(&bench.after(edits::renumber).exits(0).stdout), []);
    let split = rows(&bench.after(|mesh| edits::halve_some(mesh, 50)).exits(0).stdout);
    assert!(!split.is_empty());
    assert_eq!(split.iter().find(|row| row["what"] == "reach"), None);
}

#[test]
#[ignore = "needs the reference data"]
fn a_shift_of_half_a_unit_is_no_harm() {
    for flags in ["", "--kind all"] {
        let bench = Bench::new(&LADDER_MAPS, flags);
        for by in [Vec3::X, Vec3::NEG_Y, Vec3::X + Vec3::Y, Vec3::ONE] {
            let ran = bench.after(|mesh| edits::shift(mesh, by * 0.5));
            assert_eq!(changes(&ran, "harm"), [""; 0], "{by} {flags}");
            assert!(!changes(&ran, "unsure").is_empty());
        }
    }
}

#[test]
#[ignore = "needs the reference data"]
fn real_harm_shows_through_a_renumbering_and_a_shift() {
    let bench = Bench::new(&["de_invasion", "cs_mansion", "aim_ag_texture_city_advanced"], "");
    let harmed = |what: &str, change: fn(&mut NavFile)| {
        let ran = bench.after(|mesh| {
            change(mesh);
            edits::shift(mesh, Vec3::X * 0.5);
            edits::renumber(mesh);
        });
        let harms = rows(&ran.exits(1).stdout).into_iter().filter(|row| row["change"] == "harm");
        let mut maps: Vec<_> =
            harms.filter(|r| r["head"] == what).map(|r| r["map"].clone()).collect();
        maps.dedup();
        assert_eq!(maps.len(), bench.maps.len(), "{what}: {maps:?}");
    };
    harmed("unmarked-crouch", |mesh| mesh.areas.iter_mut().for_each(|a| a.attributes &= !CROUCH));
    harmed("unreachable", |mesh| {
        let size = |area: &&NavArea| {
            (area.south_east - area.north_west).truncate().element_product() as u32
        };
        let largest = mesh.areas.iter().max_by_key(size).unwrap().id;
        for from in mesh.areas.iter().map(|area| area.id).collect::<Vec<_>>() {
            edits::cut(mesh, from, largest);
        }
        for ladder in mesh.ladders.iter_mut().filter(|ladder| ladder.bottom_area == largest) {
            ladder.bottom_area = 0;
        }
    });
}
