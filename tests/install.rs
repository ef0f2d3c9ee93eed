//! A game install as Steam lays it out, and the copy of its models that stands in for it.

mod forge;
mod support;

use std::fs;
use std::path::{Path, PathBuf};

use forge::{Bsp, CORRIDOR_MESH, Model, Prop, corridor, pipe, put, vpk};
use support::{Ran, key, linkwalk, read, rows};
use tempfile::{TempDir, tempdir};

const NEO: &str = "Steam/steamapps/sourcemods/neo";
const PIPE: &str = "Jeux vidéo/steamapps/common/NEOTOKYO/NeotokyoSource/Models/NT/Pipe";
const GAMEINFO: &str = "\"GameInfo\"\r\n{\r\n FileSystem\r\n {\r\n  SteamAppId 243750\r\n\
    SearchPaths\r\n  {\r\n\
    game+mod hl2mp/custom/*\r\n\
    game+mod+mod_write |gameinfo_path|.\r\n\
    game |appid_244630|NeotokyoSource // The original game.\r\n\
    game |all_source_engine_paths|hl2\\hl2_misc.vpk\r\n  }\r\n }\r\n}\r\n";

/// A model across the corridor, 57 above its floor. Support ducks to 59.
fn across(model: &str) -> Bsp {
    corridor().prop(Prop::at(model, [0.0, 0.0, 57.0]))
}

/// `ntre_pipe` has a model from a second library, `ntre_beam` one from a VPK, and `ntre_clear` none.
fn install() -> TempDir {
    let root = tempdir().unwrap();
    let (apps, library) = (root.path().join("Steam/steamapps"), root.path().join("Jeux vidéo"));
    let manifest = |name: &str| format!("\"AppState\"\n{{\n\t\"installdir\"\t\t\"{name}\"\n}}\n");
    let escaped = library.display().to_string().replace('\\', r"\\");
    let libraries = format!("\"libraryfolders\" {{ \"1\" {{ \"path\" \"{escaped}\" }} }}");
    put(apps.join("libraryfolders.vdf"), libraries);
    put(apps.join("appmanifest_243750.acf"), manifest("Source SDK Base 2013 Multiplayer"));
    put(library.join("steamapps/appmanifest_244630.acf"), manifest("NEOTOKYO"));
    pipe().put(root.path().join(PIPE));

    let Model { mdl, phy } = pipe();
    let packed = [("models/beam.mdl", &*mdl), ("models/beam.phy", &phy), ("models/fern.mdl", &mdl)];
    let (directory, part) = vpk(&packed, false);
    let hl2 = apps.join("common/Source SDK Base 2013 Multiplayer/hl2");
    put(hl2.join("hl2_misc_dir.vpk"), directory);
    put(hl2.join("hl2_misc_000.vpk"), part);

    let maps = root.path().join(NEO).join("maps");
    put(root.path().join(NEO).join("gameinfo.txt"), GAMEINFO);
    let fern = Prop { solid: 0, ..Prop::at("models/fern.mdl", [0.0; 3]) };
    CORRIDOR_MESH.put_with(&across(r"models\nt\pipe.mdl"), &maps, "ntre_pipe");
    CORRIDOR_MESH.put_with(&across("models/beam.mdl"), &maps, "ntre_beam");
    CORRIDOR_MESH.put_with(&corridor().prop(fern), &maps, "ntre_clear");
    root
}

fn tables(run: PathBuf) -> [String; 2] {
    ["links.csv", "trials.csv"].map(|name| read(run.join(name)))
}

/// Map, verdict and confidence of one class on the link 1>2.
fn verdicts(run: PathBuf, class: &str) -> Vec<String> {
    let all = rows(&read(run.join("links.csv")));
    let chosen = all.iter().filter(|row| row["link"] == "1>2" && row["class"] == class);
    chosen.map(|row| key(row, &["map", "verdict", "confidence"])).collect()
}

/// The files under a folder, by their relative names in lower case.
fn tree(folder: &Path) -> Vec<String> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap().to_lowercase();
        if entry.path().is_dir() {
            names.extend(tree(&entry.path()).iter().map(|inner| format!("{name}/{inner}")));
        } else {
            names.push(name);
        }
    }
    names.sort();
    names
}

#[track_caller]
fn assert_says(ran: &Ran, words: &str) {
    assert!(ran.stderr.contains(words), "{:?} lacks {words:?}", ran.stderr);
}

#[test]
fn an_install_needs_no_flag_and_its_pipes_stop_support() {
    let root = install();
    let ran = linkwalk(&root, ["walk", NEO, "--strict"]).exits(0);
    assert_eq!(ran.stderr, "");
    assert_eq!(
        verdicts(root.path().join("out/neo"), "support"),
        ["ntre_beam,failed,full", "ntre_clear,crossed,full", "ntre_pipe,failed,full"]
    );
    let links = rows(&read(root.path().join("out/neo/links.csv")));
    let failure = links.iter().find(|row| key(row, &["map", "class"]) == "ntre_pipe,support");
    assert!(failure.unwrap()["blocker"].contains("models/nt/pipe.mdl"));
    assert_eq!(
        verdicts(root.path().join("out/neo"), "recon"),
        ["ntre_beam,crossed,full", "ntre_clear,crossed,full", "ntre_pipe,crossed,full"]
    );
}

#[test]
fn the_copied_models_alone_give_the_same_tables() {
    let (root, elsewhere) = (install(), tempdir().unwrap());
    linkwalk(&root, ["walk", NEO]).exits(0);
    let copy = elsewhere.path().join("collision");
    let ran =
        linkwalk(&root, ["models", NEO, "--strict", "--out", copy.to_str().unwrap()]).exits(0);
    assert!(ran.stdout.starts_with("Copied 4 files"), "{}", ran.stdout);
    assert_eq!(
        tree(&copy),
        ["models/beam.mdl", "models/beam.phy", "models/nt/pipe.mdl", "models/nt/pipe.phy"]
    );

    let expected = tables(root.path().join("out/neo"));
    fs::rename(root.path().join(NEO).join("maps"), elsewhere.path().join("maps")).unwrap();
    drop(root);
    linkwalk(&elsewhere, ["walk", "maps", "--game", "collision", "--strict"]).exits(0);
    assert_eq!(tables(elsewhere.path().join("out/maps")), expected);
    linkwalk(&elsewhere, ["walk", "maps"]).exits(0);
    assert_ne!(tables(elsewhere.path().join("out/maps")), expected);
}

#[test]
fn a_missing_model_is_named_and_is_an_error_only_when_strict() {
    let root = install();
    fs::remove_file(root.path().join(PIPE).with_extension("mdl")).unwrap();
    let ran = linkwalk(&root, ["walk", NEO]).exits(0);
    assert_says(&ran, "warning: ntre_pipe: it lacks 1 solid model, such as models/nt/pipe.mdl");
    assert_says(&linkwalk(&root, ["walk", NEO, "--strict", "--out", "run"]).exits(2), "--strict");
    assert_eq!(
        verdicts(root.path().join("run"), "support"),
        ["ntre_beam,failed,full", "ntre_clear,crossed,full", "ntre_pipe,crossed,missing-model"]
    );

    let summary = read(root.path().join("run/summary.md"));
    assert!(
        summary.contains("models/nt/pipe.mdl") && summary.contains("NeotokyoSource"),
        "{summary}"
    );

    let ran = linkwalk(&root, ["models", NEO, "--out", "copy"]).exits(0);
    assert_says(&ran, "ntre_pipe: models/nt/pipe.mdl was not found");
    assert_says(&ran, "hl2_misc_dir.vpk");
    assert_says(&ran, "warning: the copy lacks 1 solid model");
    linkwalk(&root, ["models", NEO, "--out", "copy", "--strict"]).exits(2);
    linkwalk(&root, ["models", NEO, "--out", "copy", "--strict", "--map", "*beam"]).exits(0);
}

#[test]
fn a_run_that_lost_its_models_is_not_taken_for_a_mend() {
    let root = install();
    linkwalk(&root, ["walk", NEO, "--out", "base"]).exits(0);
    fs::remove_file(root.path().join(PIPE).with_extension("mdl")).unwrap();
    linkwalk(&root, ["walk", NEO, "--out", "head"]).exits(0);
    assert_says(&linkwalk(&root, ["compare", "base", "head"]).exits(2), "models/nt/pipe.mdl");
    linkwalk(&root, ["compare", "head", "head"]).exits(0);
}

#[test]
fn models_needs_no_mesh_leaves_out_what_is_packed_and_keeps_the_users_files() {
    let root = tempdir().unwrap();
    let crate_model = Model::with_keys(&[forge::DOORWAY], "prop_data { base Wooden }", "wood");
    crate_model.put(root.path().join("game/models/crate"));
    pipe().put(root.path().join("game/models/pipe"));
    put(root.path().join("game/scripts/propdata.txt"), "PropData { Wooden { health 5 } }");
    let bsp = across("models/pipe.mdl")
        .pack_model("models/pipe", &pipe())
        .entity("classname=prop_physics; model=models/crate.mdl");
    put(root.path().join("a.bsp"), bsp.bytes());
    put(root.path().join("walks/a.toml"), "maps = '../a.bsp'\ngame = '../game'");
    put(root.path().join("copy/notes.txt"), "mine");
    let outdated = put(root.path().join("copy/Models/Crate.phy"), "outdated");
    linkwalk(&root, ["models", "walks/a.toml", "--out", "copy"]).exits(0);
    assert_eq!(
        tree(&root.path().join("copy")),
        ["models/crate.mdl", "models/crate.phy", "notes.txt", "scripts/propdata.txt"]
    );
    assert_eq!(fs::read(outdated).unwrap(), crate_model.phy);
}

#[test]
fn models_refuses_what_would_lose_or_mix_files() {
    let root = install();
    let refused = |args: &[&str]| linkwalk(&root, [&["models"], args].concat()).exits(2);
    assert_says(&refused(&[NEO, "--out", NEO]), "a game's own folder");
    put(root.path().join("file"), "mine");
    assert_says(&refused(&[NEO, "--out", "file"]), "it is a file");
    assert_says(&refused(&[NEO, "--out", "copy", "--map", "none"]), "no map");
    assert!(!root.path().join("copy").exists());

    put(root.path().join("other/maps/z.bsp"), across("models/beam.mdl").bytes());
    Model::new(&[forge::DOORWAY]).put(root.path().join("other/models/beam"));
    put(root.path().join("other/maps/broken.bsp"), "VBSP");
    let ran = refused(&[NEO, "other", "--out", "copy"]);
    assert_says(&ran, "beam.mdl: two maps need different files");
    assert_says(&ran, "broken.bsp: ");
    assert_eq!(fs::read(root.path().join("copy/models/beam.mdl")).unwrap(), pipe().mdl);
}

#[test]
fn windows_paths_and_mirror_downloads_give_the_same_tables() {
    let root = install();
    linkwalk(&root, ["walk", NEO, "--map", "ntre_pipe"]).exits(0);
    let expected = tables(root.path().join("out/neo"));
    for file in ["ntre_pipe.bsp", "nav/ntre_pipe.nav"] {
        let bytes = fs::read(root.path().join(NEO).join("maps").join(file)).unwrap();
        put(root.path().join(format!("Téléchargés 2/{file}.BZ2")), forge::bzip2(&bytes));
    }
    let text = "\u{feff}Maps = \"..\\Téléchargés 2\"\r\n\r\n\
        GAME = [\"..\\steam\\steamapps\\sourcemods\\neo\"]\r\n";
    put(root.path().join("my walks/A.toml"), text);
    let as_typed: [&[&str]; 4] = [
        &[r"STEAM\SteamApps\sourcemods\neo\maps\NTRE_Pipe.BSP"],
        &[r"Steam\steamapps\sourcemods\neo\", "--map", "NTRE_PIPE"],
        &[r".\Téléchargés 2\ntre_pipe.bsp.bz2", "--game", r"Steam\steamapps\sourcemods\neo"],
        &[r"my walks\a.toml"],
    ];
    for args in as_typed {
        linkwalk(&root, [&["walk", "--strict", "--out", "my run é"], args].concat()).exits(0);
        assert_eq!(tables(root.path().join("my run é")), expected, "{args:?}");
    }
    let ran = linkwalk(&root, ["walk", r"Q:\no such game\neo"]).exits(2);
    assert_says(&ran, r"Q:\no such game\neo: no such file or folder");
}
