//! A run appears whole or not at all, and never at the cost of the user's files.

mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

use support::{files, linkwalk, read};
use tempfile::tempdir;

const QUICK: [&str; 5] = ["walk", "--out", "run", "--map", "ledge"];
const SLOW: [&str; 8] =
    ["walk", "--out", "run", "--trials", "1000", "--rules", "stock,all", "--no-reuse"];

/// Starts a walk, and returns once its draft holds a file or it has ended.
fn start_until_drafted(folder: &Path, args: &[&str], file: &str) -> Child {
    let mut command = support::command(folder);
    let mut walk = command.args(args).stdout(Stdio::null()).spawn().unwrap();
    let has_it = |draft: &PathBuf| draft.join("new").join(file).exists();
    while !files(folder, "").iter().any(has_it) && walk.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    walk
}

/// Asserts that a run has every file that it lists, and returns how many maps it has.
#[track_caller]
fn maps_of_whole_run(run: &Path) -> usize {
    let manifest: serde_json::Value = serde_json::from_str(&read(run.join("run.json"))).unwrap();
    for name in manifest["files"].as_array().unwrap() {
        assert!(run.join(name.as_str().unwrap()).is_file(), "{name} is lost");
    }
    assert_eq!(manifest["trials"], read(run.join("trials.csv")).lines().count() - 1);
    let maps = manifest["maps"].as_array().unwrap().len();
    assert_eq!(files(run.join("meshes"), "").len(), maps);
    maps
}

#[test]
fn a_folder_that_is_not_a_run_is_never_overwritten() {
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join("mine")).unwrap();
    fs::write(folder.path().join("mine/links.csv"), "my own").unwrap();
    let ran = linkwalk(&folder, ["walk", "--out", "mine"]).exits(2);
    assert!(ran.stderr.contains("not a run"));
    assert_eq!(read(folder.path().join("mine/links.csv")), "my own");
}

#[test]
fn a_new_run_drops_the_old_runs_files_and_keeps_the_users() {
    let folder = tempdir().unwrap();
    let run = folder.path().join("run");
    linkwalk(&folder, QUICK).exits(0);
    fs::write(run.join("notes.txt"), "mine").unwrap();
    linkwalk(&folder, ["walk", "--out", "run", "--map", "duct_52"]).exits(0);
    assert_eq!(read(run.join("notes.txt")), "mine");
    assert_eq!(files(run.join("meshes"), "").len(), 1);
}

#[test]
fn a_killed_walk_leaves_the_run_before_it_and_the_next_walk_tidies_up() {
    let folder = tempdir().unwrap();
    linkwalk(&folder, QUICK).exits(0);
    let before = read(folder.path().join("run/links.csv"));
    let mut walk = start_until_drafted(folder.path(), &SLOW, "trials.csv");
    walk.kill().unwrap();
    walk.wait().unwrap();
    assert_eq!(read(folder.path().join("run/links.csv")), before);
    linkwalk(&folder, QUICK).exits(0);
    assert_eq!(files(&folder, ""), [folder.path().join("run")]);
}

/// A limit on the size of files fails a write as a full disk does.
#[test]
#[cfg(unix)]
fn a_write_that_fails_leaves_the_run_before_it() {
    let folder = tempdir().unwrap();
    linkwalk(&folder, QUICK).exits(0);
    let before = read(folder.path().join("run/trials.csv"));
    let script = "trap '' XFSZ; ulimit -f 16; exec \"$0\" walk --out run";
    let mut shell = std::process::Command::new("sh");
    shell.current_dir(&folder).args(["-c", script, env!("CARGO_BIN_EXE_linkwalk")]);
    let output = shell.output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("File too large"));
    assert_eq!(read(folder.path().join("run/trials.csv")), before);
    assert_eq!(files(&folder, ""), [folder.path().join("run")]);
}

/// Ctrl-C's handler must not delete the draft while the main thread is swapping it in.
#[test]
#[cfg(unix)]
fn interrupts_aimed_at_the_swap_leave_one_whole_run_and_the_users_files() {
    use std::io::Write;
    const INTERRUPTS: u64 = 200;
    let folder = tempdir().unwrap();
    let run = folder.path().join("run");
    linkwalk(&folder, QUICK).exits(0);
    let notes: Vec<_> = (0..20).map(|number| run.join(format!("notes-{number}.txt"))).collect();
    notes.iter().for_each(|path| fs::write(path, "mine").unwrap());
    for interrupt in 0..INTERRUPTS {
        let (pattern, maps) = [("duct_*", 4), ("lintel_*", 2)][interrupt as usize % 2];
        let before = maps_of_whole_run(&run);
        let args = [
            "walk",
            "--out",
            "run",
            "--map",
            pattern,
            "--class",
            "recon",
            "--trials",
            "1",
            "--no-report",
        ];
        // The shell is started first, so that the signal follows its cue within microseconds.
        let mut shell = std::process::Command::new("sh");
        let mut shell =
            shell.args(["-c", "read pid && kill -INT $pid"]).stdin(Stdio::piped()).spawn().unwrap();
        let mut walk = start_until_drafted(folder.path(), &args, "run.json");
        std::thread::sleep(std::time::Duration::from_micros(interrupt * 5));
        if walk.try_wait().unwrap().is_none() {
            writeln!(shell.stdin.as_ref().unwrap(), "{}", walk.id()).unwrap();
        }
        shell.wait().unwrap();
        let is_done = walk.wait().unwrap().success();
        let after = maps_of_whole_run(&run);
        assert!(after == maps || (after == before && !is_done));
        assert!(notes.iter().all(|path| read(path) == "mine"));
        assert_eq!(files(&folder, ""), std::slice::from_ref(&run));
    }
}

#[test]
fn drafts_of_dead_runs_are_cleared_and_folders_that_only_look_like_one_are_not() {
    let folder = tempdir().unwrap();
    for dead in [".run.draft-a1b2c3/new/maps", ".other.draft-Zz9y8x/new", ".run.draft-backup/mine"]
    {
        fs::create_dir_all(folder.path().join(dead)).unwrap();
    }
    linkwalk(&folder, QUICK).exits(0);
    assert_eq!(
        files(&folder, ""),
        [".run.draft-backup", "run"].map(|name| folder.path().join(name))
    );
}

#[test]
fn a_second_walk_into_a_folder_is_refused_while_the_first_runs() {
    let folder = tempdir().unwrap();
    let mut first = start_until_drafted(folder.path(), &SLOW, "trials.csv");
    let second = linkwalk(&folder, QUICK);
    first.kill().unwrap();
    first.wait().unwrap();
    assert!(second.exits(2).stderr.contains("another linkwalk is writing"));
}

/// A mount point cannot be swapped either, and is filled in the same way.
#[test]
fn a_run_is_moved_into_a_folder_that_must_stay_where_it_is() {
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join("lost+found")).unwrap();
    linkwalk(&folder, ["walk", "--out", ".", "--map", "duct_*"]).exits(0);
    fs::write(folder.path().join("maps/notes.txt"), "mine").unwrap();
    linkwalk(&folder, ["walk", "--out", ".", "--map", "ledge"]).exits(0);
    assert_eq!(maps_of_whole_run(folder.path()), 1);
    assert_eq!(read(folder.path().join("maps/notes.txt")), "mine");
    assert!(files(&folder, "").iter().all(|path| !path.to_string_lossy().contains(".draft-")));
}

#[test]
fn a_move_that_was_cut_short_is_finished_by_the_next_run() {
    let folder = tempdir().unwrap();
    let (run, draft) = (folder.path().join("run"), folder.path().join("run/.run.draft-a1b2c3"));
    linkwalk(&folder, ["walk", "--out", "whole", "--map", "duct_*"]).exits(0);
    fs::create_dir_all(&draft).unwrap();
    fs::rename(folder.path().join("whole"), draft.join("new")).unwrap();
    fs::write(draft.join("outgoing.json"), "[]").unwrap();
    fs::rename(draft.join("new/links.csv"), run.join("links.csv")).unwrap();
    linkwalk(&folder, ["walk", "--out", "run", "--link", "98-99"]).exits(2);
    assert_eq!(maps_of_whole_run(&run), 4);
}
