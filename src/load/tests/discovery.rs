//! Which files make a map, and which mesh goes with it.

use super::forge::bzip2;
use super::*;
use crate::load::{Discovery, load_mesh};

fn bsp() -> Vec<u8> {
    Bsp::new(&[FLOOR]).bytes()
}

fn names(found: &Discovery) -> Vec<&str> {
    found.maps.iter().map(|map| map.name()).collect()
}

#[test]
fn a_mesh_is_sought_in_nav_then_beside_the_map_then_in_its_pakfile() {
    let folder = tempfile::tempdir().unwrap();
    let packed = Bsp::new(&[FLOOR]).pack("Maps/Embed.nav", &mesh_bytes(1));
    put(folder.path().join("maps/Dawn.BSP"), packed.bytes());
    let area = || {
        let found = discover(&[folder.path().to_owned()], Need::Geometry);
        assert_eq!(
            (names(&found), found.skipped().count(), found.errors().count()),
            (vec!["Dawn"], 0, 0)
        );
        load_mesh(&found.maps[0]).unwrap().areas()[0].id.0
    };
    assert_eq!(area(), 1);
    put(folder.path().join("maps/dawn.nav"), mesh_bytes(2));
    assert_eq!(area(), 2);
    put(folder.path().join("maps/Nav/dawn.nav.bz2"), bzip2(&mesh_bytes(3)));
    assert_eq!(area(), 3);
}

#[test]
fn a_downloaded_map_finds_its_mesh_in_the_mods_own_folder() {
    let neo = tempfile::tempdir().unwrap();
    put(neo.path().join("gameinfo.txt"), "SearchPaths {}");
    put(neo.path().join("maps/nav/a.nav"), mesh_bytes(4));
    let map = load_path(&put(neo.path().join("download/maps/a.bsp"), bsp()), &[]).unwrap();
    assert_eq!(map.mesh.areas()[0].id.0, 4);
}

#[test]
fn a_checkouts_root_gives_the_mods_maps_and_its_downloads() {
    for (neo, has_gameinfo) in [("game/neo", true), ("Neo", false)] {
        let root = tempfile::tempdir().unwrap();
        let at = |path: &str| root.path().join(neo).join(path);
        if has_gameinfo {
            put(at("gameinfo.txt"), "SearchPaths {}");
        }
        for (path, id) in [("maps/nav/a", 1), ("maps/nav/b", 2), ("download/maps/nav/b", 3)] {
            put(at(&format!("{path}.nav")), mesh_bytes(id));
        }
        put(at("maps/a.bsp"), bsp());
        put(at("download/maps/A.bsp"), "an older copy");
        put(at("download/maps/b.bsp"), bsp());
        put_map(at("download/maps/c.bsp"), &bsp());
        for input in [root.path().to_owned(), at("")] {
            let found = discover(&[input], Need::Geometry);
            assert_eq!(
                (names(&found), found.problems.len()),
                (vec!["a", "b", "c"], 0),
                "{found:?}"
            );
            let load = |map| Loader::new(&[]).unwrap().load(map).unwrap().mesh.areas()[0].id.0;
            assert!(found.maps.iter().map(load).eq([1, 2, 1]));
        }
        assert_eq!(load_path(&at("maps/nav/b.nav"), &[]).unwrap().mesh.areas()[0].id.0, 2);
    }
}

#[test]
fn a_mesh_that_ntre_would_not_read_is_walked_with_a_warning() {
    let ntre = "GameInfo { game \"NEOTOKYO;REBUILD\" FileSystem { SearchPaths {} } }";
    for (gameinfo, map, mesh, is_read) in [
        (ntre, "maps/a.bsp", "Maps/Nav/A.nav", true),
        (ntre, "download/maps/a.bsp", "maps/nav/a.nav", true),
        (ntre, "maps/a.bsp", "maps/a.nav", false),
        (ntre, "download/maps/a.bsp", "download/maps/nav/a.nav", false),
        (ntre, "maps/a.bsp", "packed maps/embed.nav", true),
        (ntre, "download/maps/a.bsp", "packed maps/nav/a.nav", true),
        (ntre, "maps/a.bsp", "packed maps/a.nav", false),
        ("GameInfo { game CS FileSystem { SearchPaths {} } }", "maps/a.bsp", "maps/a.nav", true),
    ] {
        let home = tempfile::tempdir().unwrap();
        put(home.path().join("gameinfo.txt"), gameinfo);
        let (mut bsp, packed) = (Bsp::new(&[FLOOR]), mesh.strip_prefix("packed "));
        match packed {
            Some(name) => bsp = bsp.pack(name, &mesh_bytes(1)),
            None => drop(put(home.path().join(mesh.replace("Maps", "maps")), mesh_bytes(1))),
        }
        let map = load_path(&put(home.path().join(map), bsp.bytes()), &[]).unwrap();
        let warned = map.warnings.iter().filter(|line| line.contains("would not read"));
        assert_eq!(warned.count(), usize::from(!is_read), "{mesh}: {:?}", map.warnings);
        assert_eq!(map.saved_for_another_build, packed.is_none(), "{mesh}");
    }
}

#[test]
fn half_a_map_is_skipped_in_a_folder_and_an_error_when_named() {
    let folder = tempfile::tempdir().unwrap();
    let inputs = [folder.path().to_owned()];
    put_map(folder.path().join("whole.bsp"), &bsp());
    put(folder.path().join("._whole.bsp"), "what macOS leaves in an archive");
    let map = put(folder.path().join("bare.bsp"), bsp());
    let mesh = put(folder.path().join("lone.nav"), mesh_bytes(1));
    let found = discover(&inputs, Need::Geometry);
    assert_eq!(
        (names(&found), found.skipped().count(), found.errors().count()),
        (vec!["whole"], 2, 0)
    );
    assert_says(load_path(&map, &[]), "bare.bsp: no mesh");
    assert_says(load_path(&mesh, &[]), "lone.nav: no map");
    assert_eq!(names(&discover(&inputs, Need::GeometryOnly)), ["bare", "whole"]);
    let meshes = discover(&inputs, Need::MeshOnly).maps;
    assert!(
        meshes
            .iter()
            .map(|map| (map.name(), map.has_geometry()))
            .eq([("lone", false), ("whole", true)])
    );
}

#[test]
fn one_map_named_twice_counts_once_but_two_of_one_name_are_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let first = put_map(folder.path().join("one/dawn.bsp"), &bsp());
    let second = put_map(folder.path().join("two/DAWN.bsp"), &bsp());
    let again = [first.clone(), first.with_extension("nav"), folder.path().join("two/../one")];
    let found = discover(&again, Need::Geometry);
    assert_eq!((names(&found), found.errors().count()), (vec!["dawn"], 0));
    let errors = discover(&[first, second], Need::Geometry).problems;
    assert_eq!(errors.len(), 1);
    assert!(errors[0].to_string().contains("two maps are named DAWN"));
}

#[test]
fn a_path_may_be_written_as_on_windows() {
    let folder = tempfile::tempdir().unwrap();
    put_map(folder.path().join("Mes cartes é/dawn.bsp"), &bsp());
    let found = discover(&[folder.path().join(r"mes cartes é\DAWN.bsp")], Need::Geometry);
    assert!(found.maps[0].name().eq_ignore_ascii_case("dawn"));
    if !cfg!(windows) {
        assert_says(load_path(Path::new(r"C:\maps\dawn.bsp"), &[]), "has no drive letters");
    }
    assert_says(load_path(folder.path(), &[]), "the folder holds no .bsp");
}

#[test]
fn a_download_mirrors_copy_is_the_same_map() {
    let folder = tempfile::tempdir().unwrap();
    let plain = put_map(folder.path().join("plain/a.bsp"), &bsp());
    put(folder.path().join("mirror/a.nav.bz2"), bzip2(&mesh_bytes(1)));
    let packed = put(folder.path().join("mirror/a.bsp.bz2"), bzip2(&bsp()));
    let hashes = |path| -> Vec<String> {
        load_path(path, &[]).unwrap().files.into_iter().map(|file| file.hash).collect()
    };
    assert_eq!(hashes(&plain), hashes(&packed));
    put(&packed, "<html>404</html>");
    assert_says(load_path(&packed, &[]), "a.bsp.bz2: cannot unpack it as bzip2");
}

#[test]
fn a_bz2_beside_its_map_is_not_a_second_map() {
    let folder = tempfile::tempdir().unwrap();
    let plain = put_map(folder.path().join("a.bsp"), &bsp());
    put(folder.path().join("a.bsp.bz2"), bzip2(&bsp()));
    put(folder.path().join("a.nav.bz2"), bzip2(&mesh_bytes(1)));
    let found = discover(&[folder.path().to_owned()], Need::Geometry);
    assert_eq!((names(&found), found.problems.len()), (vec!["a"], 0), "{found:?}");
    assert_eq!(found.maps[0].paths(), [&plain, &plain.with_extension("nav")]);
}

#[test]
fn the_hash_follows_brushes_and_packed_files() {
    let hash = |bsp: Bsp| load(&bsp).files.remove(0).hash;
    let base = hash(Bsp::new(&[FLOOR]).pack("a.phy", b"one"));
    assert_eq!(base, hash(Bsp::new(&[FLOOR]).pack("a.phy", b"one")));
    assert_ne!(base, hash(Bsp::new(&[FLOOR]).pack("a.phy", b"two")));
    assert_ne!(base, hash(Bsp::new(&[CUBE]).pack("a.phy", b"one")));
}
