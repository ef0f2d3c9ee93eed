//! Huge, absurd and damaged maps through the whole program, under a cap on its memory.

mod forge;
mod support;

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use forge::{CORRIDOR_MESH, Dice, PAKFILE, Prop, corridor, ints, lump_at, lump_entry, pipe, put};
use support::{Ran, files, key, read, repo, rows, shared};
use tempfile::tempdir;
use zip::write::SimpleFileOptions;

const MIB: u64 = 1 << 20;

/// Walks into `run`. The cap on memory holds only on Linux.
fn walk_within(bytes: u64, folder: &Path, args: &[&str]) -> Ran {
    let mut command = support::command(folder);
    if cfg!(target_os = "linux") {
        let script = format!("ulimit -d {}; exec \"$0\" \"$@\"", bytes / 1024);
        command = Command::new("sh");
        command.current_dir(folder);
        command.args(["-c", &script, env!("CARGO_BIN_EXE_linkwalk")]);
    }
    let output = command.args(["walk", "--jobs", "2", "--out", "run"]).args(args).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let (stdout, stderr) = (text(output.stdout), text(output.stderr));
    Ran { code: output.status.code().unwrap_or_else(|| panic!("killed: {stderr}")), stdout, stderr }
}

/// A file from an offset on, in which each long run of zeros is left as a hole.
struct Sparse(File, u64);

impl Write for Sparse {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.len() < 4096 || bytes.iter().any(|&byte| byte != 0) {
            return self.0.write(bytes);
        }
        self.0.seek_relative(bytes.len() as i64).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Seek for Sparse {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let target = match target {
            SeekFrom::Start(offset) => SeekFrom::Start(self.1 + offset),
            relative => relative,
        };
        Ok(self.0.seek(target)? - self.1)
    }
}

#[test]
fn a_map_of_200_mb_is_walked_in_a_quarter_of_that_and_its_last_packed_prop_is_found() {
    let folder = tempdir().unwrap();
    let small = corridor().prop(Prop::at("pipe.mdl", [0.0, 0.0, 57.0])).bytes();
    let start = lump_at(&small, PAKFILE).start;
    let mut file = File::create(folder.path().join("a.bsp")).unwrap();
    file.write_all(&small[..start]).unwrap();
    let mut zip = zip::ZipWriter::new(Sparse(file, start as u64));
    let (model, zeros) = (pipe(), &mut io::repeat(0).take(200 * MIB));
    let entries: [(_, &mut dyn Read); 3] =
        [("sky.vtf", zeros), ("pipe.mdl", &mut &*model.mdl), ("pipe.phy", &mut &*model.phy)];
    for (name, bytes) in entries {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        io::copy(bytes, &mut zip).unwrap();
    }
    let Sparse(mut file, _) = zip.finish().unwrap();
    let size = file.stream_position().unwrap() as usize;
    file.seek(SeekFrom::Start(lump_entry(PAKFILE) as u64)).unwrap();
    file.write_all(&ints(&[start as i32, (size - start) as i32])).unwrap();
    drop(file);
    put(folder.path().join("a.nav"), CORRIDOR_MESH.saved_for(size));

    walk_within(50 * MIB, folder.path(), &["a.bsp", "--strict", "--class", "support"]).exits(0);
    let links = rows(&read(folder.path().join("run/links.csv")));
    assert_eq!(key(&links[0], &["verdict", "confidence"]), "failed,full");
}

#[test]
fn areas_and_ladders_of_any_size_are_walked() {
    const FAR: i32 = 999_000;
    let folder = tempdir().unwrap();
    let shapes = [("wide", FAR, FAR, 0), ("long", FAR, 1, 0), ("tall", 1, 1, FAR)];
    for (name, x, y, z) in shapes {
        let scene = format!(
            "boxes = [
              {{ min = [-{FAR}, -{FAR}, -16], max = [{FAR}, {FAR}, 0] }},
              {{ min = [-2, -{y}, -{z}], max = [0, {y}, {FAR}], ladder = {{ faces = 'west', bottom = 1, forward = 2 }} }},
            ]
            areas = [
              {{ min = [-{x}, -{y}], max = [0, {y}], z = [0, {z}, -{z}, 0], flags = ['crouch'] }},
              {{ min = [0, -{y}], max = [{x}, {y}], z = {z} }},
            ]
            links = ['1<>2']"
        );
        put(folder.path().join(format!("maps/{name}.scene.toml")), scene);
    }
    let args = ["maps", "--kind", "all", "--class", "recon", "--trials", "1"];
    walk_within(1024 * MIB, folder.path(), &args).exits(0);
    assert_eq!(rows(&read(folder.path().join("run/links.csv"))).len(), 4 * shapes.len());
}

/// Walks copies of maps in which the .bsp or the mesh is damaged. Each must be walked or named.
fn walk_mutants(maps: &[PathBuf], kinds: &str, copies: usize, dice: &mut Dice) {
    let folder = tempdir().unwrap();
    for (number, path) in maps.iter().cycle().take(copies).enumerate() {
        let [mut bsp, mut nav] =
            ["bsp", "nav"].map(|end| fs::read(path.with_extension(end)).unwrap());
        if dice.below(2) == 0 {
            nav = dice.mutate(&nav, 0..nav.len());
        } else {
            bsp = forge::mutate_map(&bsp, dice);
        }
        put(folder.path().join(format!("maps/{number}.bsp")), bsp);
        put(folder.path().join(format!("maps/{number}.nav")), nav);
    }
    let args =
        ["maps", "--class", "support", "--trials", "1", "--rules", "stock,all", "--kind", kinds];
    let ran = walk_within(1024 * MIB, folder.path(), &args).exits(2);
    assert!(!ran.stderr.contains("panicked"), "{}", ran.stderr);
    let manifest: serde_json::Value =
        serde_json::from_str(&read(folder.path().join("run/run.json"))).unwrap();
    let [walked, unread] = ["maps", "unread"].map(|list| manifest[list].as_array().unwrap().len());
    assert!(walked > copies / 4 && walked + unread == copies, "{walked} walked, {unread} unread");
    assert_eq!(ran.stderr.lines().filter(|line| line.starts_with("error: maps")).count(), unread);
}

#[test]
fn each_damaged_case_is_walked_or_refused_in_one_line() {
    walk_mutants(&files(repo("tests/data/cases"), ".bsp"), "all", 600, &mut Dice(1));
}

#[test]
#[ignore = "needs the corpus"]
fn each_damaged_real_map_is_walked_or_refused_in_one_line() {
    let (maps, mut dice) = (files(shared("corpus/maps"), ".bsp"), Dice(1));
    let copies = std::env::var("LINKWALK_MUTANTS").map_or(120, |count| count.parse().unwrap());
    // In batches, to spare the disk.
    for _ in 0..usize::div_ceil(copies, 60) {
        walk_mutants(&maps, "crouch,drop,ladder", 60, &mut dice);
    }
}
