//! Reading scenes, and writing a mesh back into one.

use std::fs;

use super::*;
use crate::load::{builtin_maps, read_text, scene_edit, scene_from_text};
use crate::mesh::edit::{self, MeshEdit};
use crate::mesh::{AreaFlags, AreaId, Direction, LadderId, Way};
use crate::world::{Contents, Traits};

const AREA: &str = "areas = [{ min = [0, 0], max = [64, 64] }]\n";

#[test]
fn the_built_in_maps_are_those_of_the_maps_folder() {
    let on_disk = discover(&[project("maps")], Need::Geometry).maps;
    let built_in = builtin_maps();
    assert!(built_in.iter().map(|map| map.name()).eq(on_disk.iter().map(|map| map.name())));
    for map in on_disk {
        assert!(
            read_text(map.paths()[0]).unwrap().starts_with("# "),
            "{} says nothing",
            map.name()
        );
    }
}

#[test]
fn each_compiled_case_has_a_scene_with_the_same_solids_and_mesh() {
    let solids = |map: &Map| -> Vec<_> {
        let (world, matter) = (&map.level.world, Contents::BLOCKS_PLAYERS | Contents::LADDER);
        let describe = |id| {
            let solid = world.solid(id);
            (world.planes(id), solid.contents & matter, solid.traits)
        };
        world.solids().map(describe).collect()
    };
    let mesh = |map: &Map| format!("{:?} {:?}", map.mesh.areas(), map.mesh.ladders());
    let cases = discover(&[project("tests/data/cases")], Need::Geometry).maps;
    assert_eq!(cases.len(), 17);
    for case in cases {
        let (compiled, scene) =
            (Loader::new(&[]).unwrap().load(&case).unwrap(), crate::load::scene(case.name()));
        assert_eq!(solids(&compiled), solids(&scene), "{}", case.name());
        assert_eq!(mesh(&compiled), mesh(&scene), "{}", case.name());
    }
}

#[test]
fn the_manuals_examples_load() {
    let manual = fs::read_to_string(project("docs/scenes.md")).unwrap();
    let examples: Vec<&str> = manual.split("```toml").skip(1).collect();
    assert!(!examples.is_empty());
    for example in examples {
        let map = scene_from_text("example", example.split("```").next().unwrap()).unwrap();
        assert!(map.mesh.links().count() > 0);
    }
}

#[test]
fn a_ramp_and_its_area_rise_together() {
    let text = r#"boxes = [{ min = [0, 0, 0], max = [128, 64, 32], rises = "East" }]
        areas = [{ min = [0, 0], max = [128, 64], z = [0, 32, 32, 0], flags = ["NO_JUMP"] }]"#;
    let map = scene_from_text("ramp", text).unwrap();
    let area = &map.mesh.areas()[0];
    assert_eq!(area.flags, AreaFlags::NO_JUMP);
    for (x, z) in [(16.0, 4.0), (112.0, 28.0)] {
        assert_eq!(height(&map, x, 10.0), z);
        assert_eq!(area.height_at(Vec3::new(x, 10.0, 0.0)).round(), z);
    }
}

#[test]
fn a_link_leaves_by_the_side_that_faces_its_target_unless_told() {
    let text = r#"areas = [
          { min = [0, 0], max = [64, 64] },
          { min = [60, -32], max = [900, 0] },
          { min = [-64, 0], max = [-8, 64] },
        ]
        links = ["1<>2", "1 > 3", "3>2 south"]"#;
    let map = scene_from_text("links", text).unwrap();
    let links: Vec<_> = map.mesh.links().map(|link| (link.id.to_string(), link.way)).collect();
    let expected = [
        ("1>2", Direction::North),
        ("1>3", Direction::West),
        ("2>1", Direction::South),
        ("3>2", Direction::South),
    ];
    assert_eq!(links, expected.map(|(id, side)| (id.to_owned(), Way::Floor(side))));
}

#[test]
fn kinds_of_box_become_what_a_compiled_map_would_hold() {
    let with = |kind: &str| {
        let block = format!("boxes = [{{ min = [-8, -8, -8], max = [8, 8, 8], kind = '{kind}' }}]");
        scene_from_text("kinds", &format!("{AREA}{block}")).unwrap()
    };
    let traits = |kind| body_at(&with(kind), [0.0; 3]).map(|body| body.traits);
    assert_eq!(traits("player-clip"), Some(Traits::empty()));
    assert_eq!(traits("door"), Some(Traits::ENTITY | Traits::DOOR));
    assert_eq!([traits("npc-clip"), traits("water"), traits("open-door")], [None; 3]);
    assert_eq!(Tracer::new(&with("water").level.world).contents_at(Vec3::ZERO), Contents::WATER);
    assert_eq!(with("open-door").level.features.moving.len(), 1);
    assert_eq!(with("nav-blocker").level.features.nav_blockers.len(), 1);
}

#[test]
fn a_faulty_scene_is_told_what_is_wrong() {
    let block = |keys: &str| format!("boxes = [{{ min = [0, 0, 0], {keys} }}]");
    for (line, words) in [
        ("format = 2\nnew_key = 1".into(), "format 2 is newer than this linkwalk reads (1)"),
        ("boxs = []".into(), r#"line 2: unknown key "boxs"; did you mean "boxes"?"#),
        (block("max = [1, 1, 1], kind = 'watr'"), r#"line 2: unknown kind "watr"; did you mean"#),
        (block("max = [1,5, 1, 1]"), "line 2: expected [x, y, z], but found 4 numbers; a decimal"),
        (block("max = [1, 1, nan]"), "not finite"),
        (block("max = [1, 1, 1e30]"), "beyond the limit"),
        (block("max = [1, 1, 0]"), "no volume"),
        (block("max = [1, 1, 1], ladder = { faces = 'west', bottom = 7 }"), "there is no area 7"),
        ("links = ['1>2']".into(), "the link 1>2: there is no area 2"),
        ("links = ['1=2']".into(), "line 2: \"1=2\" is not a link"),
    ] {
        assert_says(scene_from_text("bad", &format!("{AREA}{line}")), words);
    }
}

#[test]
fn a_scene_is_the_same_however_an_editor_saved_it() {
    let text = format!("# café\n{AREA}");
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = text.chars().map(|c| c as u8).collect();
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes();
    let folder = tempfile::tempdir().unwrap();
    let hash = |bytes: Vec<u8>| {
        let path = put(folder.path().join("a.scene.toml"), bytes);
        load_path(&path, &[]).unwrap().files.remove(0).hash
    };
    let clean = hash(text.into_bytes());
    assert_eq!([utf16, latin1, windows].map(hash), [&clean; 3].map(String::clone));
}

#[test]
fn a_mesh_is_written_back_under_keys_of_any_case_and_beside_a_windows_path() {
    let text = r#"
Boxes = [{ min = [0, 0, 0], max = [2, 9, 99], name = "metal\ladder", Ladder = { Faces = "east", Behind = 2 } }]
AREAS = [{ ID = 1, min = [0, 0], max = [9, 9], Flags = [] }, { min = [9, 0], max = [18, 9] }]
Links = ["1<>2"]
"#;
    let expected = r#"
Boxes = [{ min = [0, 0, 0], max = [2, 9, 99], name = "metal\\ladder", Ladder = { Faces = "west", forward = 2 } }]
AREAS = [{ ID = 1, min = [0, 0], max = [9, 9], Flags = ["crouch"] }, { min = [9, 0], max = [18, 9] }]
Links = ["2>1"]
"#;
    let edits = [
        MeshEdit::FlipLadder(LadderId(1)),
        MeshEdit::Mark { area: AreaId(1), flags: AreaFlags::CROUCH },
        MeshEdit::Cut { from: AreaId(1), to: AreaId(2) },
    ];
    let edited = edit::apply(&scene_edit::mesh_of(text).unwrap(), &edits).unwrap();
    assert_eq!(scene_edit::with_mesh(text, &edited).unwrap(), expected);
}
