//! Where models are sought.

use std::fs;

use super::forge::{Model, Prop, vpk};
use super::*;

/// A model told from others by its height.
fn post(height: f32) -> Model {
    Model::new(&[[[-8.0, -8.0, 0.0], [8.0, 8.0, height]]])
}

fn map_with(model: &str) -> Bsp {
    Bsp::new(&[FLOOR]).prop(Prop::at(model, [0.0; 3]))
}

fn archive(model: &Model, in_one_file: bool) -> (Vec<u8>, Vec<u8>) {
    vpk(&[("Models/Dir/Post.mdl", &model.mdl), ("Models/Dir/Post.phy", &model.phy)], in_one_file)
}

#[test]
fn the_first_mount_on_the_search_path_wins() {
    let root = tempfile::tempdir().unwrap();
    let (apps, library) = (root.path().join("Steam/steamapps"), root.path().join("Jeux vidéo"));
    let (neo, sdk) = (apps.join("sourcemods/mod"), apps.join("common/SDK"));
    let manifest = |name: &str| format!("\"AppState\" {{ \"installdir\" \"{name}\" }}");
    let escaped = library.display().to_string().replace('\\', r"\\");
    put(
        apps.join("libraryfolders.vdf"),
        format!("libraryfolders {{ 1 {{ label \"my 3.5\\\" disk\" path \"{escaped}\" }} }}"),
    );
    put(apps.join("appmanifest_2.acf"), manifest("SDK"));
    put(library.join("steamapps/appmanifest_1.acf"), manifest("Old Game"));
    let gameinfo =
        "\u{feff}\"GameInfo\" { FileSystem { SteamAppId 2 // The engine.\r\n SearchPaths {
        gamebin |gameinfo_path|bin
        Game+Mod |gameinfo_path|custom/*
        mod+game \"|gameinfo_path|.\"
        game |appid_1|Source
        game |appid_3|Absent [$WIN32]
        game |all_source_engine_paths|HL2\\hl2_misc.vpk
        game hl2 } } }";
    put(neo.join("GameInfo.txt"), gameinfo);
    let path = put_map(neo.join("maps/a.bsp"), &map_with("models/dir/post.mdl").bytes());

    let loose = |folder: PathBuf, height| {
        post(height).put(folder.join("MODELS/dir/post"));
        folder.join("MODELS/dir/post.mdl")
    };
    loose(neo.join("bin"), 99.0);
    let (directory, part) = archive(&post(50.0), false);
    put(sdk.join("hl2/hl2_misc_000.vpk"), part);
    let in_order = [
        put(neo.join("custom/a.vpk"), archive(&post(10.0), true).0),
        loose(neo.join("custom/B"), 20.0),
        loose(neo.clone(), 30.0),
        loose(library.join("steamapps/common/Old Game/source"), 40.0),
        put(sdk.join("hl2/hl2_misc_dir.vpk"), directory),
        loose(sdk.join("hl2"), 60.0),
    ];
    for (tens, file) in (1..).zip(in_order) {
        let map = load_path(&path, &[]).unwrap();
        assert_eq!((height(&map, 0.0, 0.0), map.warnings), (tens as f32 * 10.0, vec![]));
        fs::remove_file(&file).unwrap();
        fs::remove_file(file.with_extension("phy")).ok();
    }
    let map = load_path(&path, &[]).unwrap();
    assert_eq!(map.level.missing_models[0].name, "models/dir/post.mdl");
    assert_eq!(map.level.searched[0], "the map's pakfile");
    assert!(
        map.level.searched.contains(&"|appid_3|Absent (not found)".to_owned()),
        "{:?}",
        map.level.searched
    );
}

#[test]
fn a_game_path_is_a_mod_a_folder_or_a_vpk() {
    let folder = tempfile::tempdir().unwrap();
    let at = |path: &str| folder.path().join(path);
    let map = put_map(at("maps/a.bsp"), &map_with("models/dir/post.mdl").bytes());
    post(10.0).put(at("plain/models/dir/post"));
    put(at("server/neo/gameinfo.txt"), "GameInfo { FileSystem { SearchPaths { game ../plain } } }");
    put(at("packs/one.vpk"), archive(&post(20.0), true).0);
    for (game, expected) in [
        ("plain", 10.0),
        (r"PLAIN\models", 10.0),
        ("server/neo", 10.0),
        ("packs/one.vpk", 20.0),
        ("packs", 20.0),
    ] {
        assert_eq!(height(&load_path(&map, &[at(game)]).unwrap(), 0.0, 0.0), expected, "{game}");
    }
    assert_says(Loader::new(&[at("nowhere")]), "nowhere: no such file or folder");
    assert_says(Loader::new(&[map]), "a.bsp: not a folder, a gameinfo.txt or a VPK");
    assert_says(Loader::new(&[put(at("bad.vpk"), "text")]), "bad.vpk: not a VPK");
}

#[test]
fn one_maps_models_never_stand_in_for_anothers() {
    let folder = tempfile::tempdir().unwrap();
    let at = |path: &str| folder.path().join(path);
    let bsp = map_with("models/post.mdl");
    post(10.0).put(at("one/models/post"));
    post(30.0).put(at("two/models/post"));
    let paths = [
        put_map(at("one/maps/a.bsp"), &bsp.bytes()),
        put_map(at("one/maps/b.bsp"), &bsp.clone().pack_model("models/post", &post(20.0)).bytes()),
        put_map(at("one/maps/c.bsp"), &bsp.bytes()),
        put_map(at("two/maps/d.bsp"), &bsp.bytes()),
    ];
    let (loader, maps) = (Loader::new(&[]).unwrap(), discover(&paths, Need::Geometry).maps);
    let height_in = |index: usize| height(&loader.load(&maps[index]).unwrap(), 0.0, 0.0);
    assert_eq!([height_in(0), height_in(1)], [10.0, 20.0]);
    // It was read once, and is not read again.
    fs::remove_file(at("one/models/post.phy")).unwrap();
    assert_eq!([height_in(2), height_in(3)], [10.0, 30.0]);
}

#[test]
fn a_model_outside_the_games_folder_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    post(10.0).put(folder.path().join("outside"));
    post(10.0).put(folder.path().join("game/models/inside"));
    let path = put_map(folder.path().join("game/maps/a.bsp"), &map_with("../outside.mdl").bytes());
    let map = load_path(&path, &[]).unwrap();
    assert_eq!((height(&map, 0.0, 0.0), map.level.missing_models.len()), (-64.0, 1));
    assert!(map.warnings[0].ends_with("its path climbs out of the game's folder"));
}

#[test]
fn a_damaged_archive_or_gameinfo_in_an_install_is_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let path = put_map(folder.path().join("maps/a.bsp"), &map_with("models/a.mdl").bytes());
    put(folder.path().join("a_dir.vpk"), "text");
    for (gameinfo, words) in [
        ("SearchPaths { game |gameinfo_path|a.vpk }", "a_dir.vpk: not a VPK"),
        ("SearchPaths {\n game", "gameinfo.txt: line 2: the key \"game\" has no value"),
    ] {
        put(folder.path().join("gameinfo.txt"), gameinfo);
        let warnings = load_path(&path, &[]).unwrap().warnings;
        assert!(warnings[0].contains(words), "{warnings:?}");
    }
}
