//! Damaged and hostile files: each is refused in one line or loads, and nothing panics.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use super::forge::{self, Dice, Model, Prop, SOLID, floats, ints, lump_at};
use super::*;
use crate::formats::bsp::{self, Pak};
use crate::formats::{phy, vpk};
use crate::load::scene_from_text;
use crate::mesh::Mesh;

/// A map with something of everything.
fn furnished() -> Bsp {
    let mut bsp = Bsp::new(&[FLOOR, CUBE])
        .brush_entity(CUBE, SOLID, "classname=func_door; targetname=d; angles=5 9 0; spawnpos=1")
        .entity("classname=trigger_once; OnTrigger=d*,Open")
        .entity("classname=prop_physics; model=a.mdl; origin=1 2 3; parentname=d")
        .prop(Prop { angles: [10.0, 20.0, 30.0], ..Prop::at("a.mdl", [0.0; 3]) })
        .pack_model("a", &Model::with_keys(&[CUBE, FLOOR], "prop_data { base x }", "wood"));
    bsp.has_mound = true;
    bsp
}

#[test]
fn a_faulty_map_is_refused_with_its_name_and_the_cause() {
    let whole = furnished().bytes();
    let patched = |at: usize, new: Vec<u8>| [&whole[..at], &new, &whole[at + new.len()..]].concat();
    let lump = |number| lump_at(&whole, number).start;
    let bomb = [b"LZMA".into(), ints(&[i32::MAX, 8])].concat();
    for (bytes, words) in [
        (vec![], "the file is empty"),
        (b"IBSP and more".into(), "not a Source map"),
        (patched(4, ints(&[29])), "the map is of version 29"),
        (whole[..500].into(), "the file is cut short"),
        (whole[..whole.len() - 1].into(), "the file is cut short"),
        (patched(lump(5) + 4, ints(&[0])), "model 0: its tree has a cycle"),
        (patched(lump(1) + 12, floats(&[f32::NAN])), "brush 0: the coordinates"),
        (patched(lump(18) + 4, ints(&[-1])), "brush 0: 4294967295 sides; the limit"),
        (patched(lump(26) + 20, ints(&[30])), "displacement 0: its power is 30"),
        (patched(lump(1), bomb), "the plane lump: its unpacked size: 2147483647 bytes is over"),
        (patched(lump(0), vec![b'{'; 40]), "the entities: line 1: blocks nest deeper"),
    ] {
        assert_says(load_bytes(&bytes), &format!("test.bsp: {words}"));
    }
    let lost = Bsp::new(&[FLOOR]).brush_entity(CUBE, SOLID, "classname=func_wall; origin=nan 0 0");
    assert_says(load_bytes(&lost.bytes()), "entity 1 (func_wall): its origin");
}

#[test]
fn a_cyclic_collision_tree_is_refused() {
    let mut bytes = Model::new(&[CUBE, CUBE, CUBE]).phy;
    let inner_node = ints(&[56, 0, 0, 0]);
    let last = bytes.windows(16).rposition(|window| window == inner_node).unwrap();
    bytes[last..last + 4].copy_from_slice(&ints(&[-56]));
    assert_says(phy::read(&bytes), "its tree has a cycle");
}

/// Counts the bytes that are read through it.
struct Meter(Cursor<Vec<u8>>, usize);

impl Read for Meter {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|count| self.1 += count)
    }
}

impl Seek for Meter {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.0.seek(target)
    }
}

#[test]
fn the_bulk_of_a_pakfile_is_never_read() {
    let mut file = Meter(Cursor::new(furnished().pack("a.vtf", &vec![7; 8 << 20]).bytes()), 0);
    bsp::read(&mut file).unwrap();
    let packed = Pak::open(&mut file).unwrap().unwrap().read("a.phy", 1 << 20).unwrap();
    assert!(phy::read(&packed.unwrap()).is_ok());
    assert!(file.1 < 200_000, "{} bytes were read", file.1);
}

/// Reads damaged copies, of which some must get through and some must not.
fn survives(original: &[u8], copies: usize, read: impl Fn(&[u8]) -> Result<()>) {
    read(original).unwrap();
    let mut dice = Dice(original.len() as u64);
    let results = (0..copies).map(|_| read(&dice.mutate(original, 0..original.len())));
    let refused = results.filter(Result::is_err).map(message).count();
    assert!(refused > 0 && refused < copies, "{refused} of {copies} were refused");
}

#[test]
fn mutated_maps_never_panic() {
    for is_compressed in [false, true] {
        let mut bsp = furnished();
        bsp.is_compressed = is_compressed;
        survives(&bsp.bytes(), 1000, |bytes| {
            load_bytes(bytes).map(|map| assert!(height(&map, 1.0, 1.0).is_finite()))
        });
    }
}

#[test]
fn mutated_meshes_and_scenes_never_panic() {
    let uses = |mesh: Mesh| assert!(mesh.links().all(|link| link.point.is_finite()));
    let read = |path| std::fs::read(project(path)).unwrap();
    for case in ["tests/data/cases/duct_52.nav", "tests/data/cases/ladder_plain.nav"] {
        survives(&read(case), 2000, |bytes| Mesh::new(&nav::read(bytes)?).map(uses));
    }
    survives(&read("maps/ladder_hatch.scene.toml"), 2000, |bytes| {
        scene_from_text("a", &String::from_utf8_lossy(bytes)).map(|map| uses(map.mesh))
    });
}

#[test]
fn mutated_models_and_archives_never_panic() {
    let model = Model::new(&[CUBE, FLOOR]);
    let parse = |mdl: &[u8], phy: &[u8]| crate::load::game::Model::parse(mdl, Some(phy)).map(drop);
    survives(&model.mdl, 2000, |mdl| parse(mdl, &model.phy));
    survives(&model.phy, 2000, |phy| parse(&model.mdl, phy));
    let (directory, _) = forge::vpk(&[("models/a.mdl", &model.mdl), ("a.txt", b"text")], false);
    survives(&directory, 2000, |bytes| vpk::read(bytes, &["mdl", "txt"]).map(drop));
}
