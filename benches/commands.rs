//! Whole commands, each in a process of its own, for their time and peak memory.
//! They take turns, so that a busy moment on the machine falls on all of them alike.

mod corpus;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Instant;

const ROUNDS: usize = 2;
const COPIES: usize = 10;
const EACH_RULE: &str = "stock,crouch-gap,drop-column,small-block-test,headroom-duck,\
    ladder-rework,crawl-exit,break-cover";
/// A map of the corpus that is of middling size.
const MIDDLING: &str = "cs_crackhouse";
/// Set for the child, which is this program acting as linkwalk.
const CHILD: &str = "LINKWALK_BENCH_CHILD";
const PEAK: &str = "VmHWM:";

fn main() -> ExitCode {
    if std::env::var_os(CHILD).is_some() {
        let status = linkwalk::main();
        // Only Linux has this file.
        print!("{}", fs::read_to_string("/proc/self/status").unwrap_or_default());
        return status;
    }
    if !std::env::args().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let scratch = tempfile::tempdir().unwrap();
    let built_in = || PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/maps"));
    let maps = corpus::folder().unwrap_or_else(built_in);
    let one = if corpus::folder().is_some() { MIDDLING } else { "ladder_parapet" };
    let copies = copy(&maps, &scratch.path().join("copies"));
    let cases = [
        (&maps, "walk --no-report --jobs 2 --kind all".to_owned()),
        (&maps, "walk --no-report --jobs 2".to_owned()),
        (&maps, format!("walk --no-report --jobs 2 --rules {EACH_RULE}")),
        (&maps, "walk --jobs 2".to_owned()),
        (&copies, "walk --jobs 2".to_owned()),
        (&maps, "audit --jobs 1".to_owned()),
        (&maps, "audit --jobs 2".to_owned()),
        (&maps, format!("audit --jobs 2 --map {one}")),
        (&maps, format!("audit --jobs 2 --map {one} --routes 2000")),
        (&maps, format!("mend --jobs 2 --map {one}")),
        (&maps, format!("mend --jobs 2 --map {one} --routes 2000")),
        (&maps, "mend --jobs 2".to_owned()),
    ];
    let mut best = vec![(f64::INFINITY, 0); cases.len()];
    for _ in 0..ROUNDS {
        for ((folder, flags), best) in cases.iter().zip(&mut best) {
            let (seconds, megabytes) = run(folder, flags, &scratch.path().join("run"));
            *best = (best.0.min(seconds), best.1.max(megabytes));
        }
    }
    println!("least seconds  most MB  input and command");
    for ((folder, flags), (seconds, megabytes)) in cases.iter().zip(best) {
        let input = if **folder == maps { "MAPS".to_owned() } else { format!("{COPIES}xMAPS") };
        println!(
            "{seconds:13.2}  {megabytes:7}  {input} {}",
            flags.replace(EACH_RULE, "stock,EACH")
        );
    }
    ExitCode::SUCCESS
}

/// Returns the seconds and the peak megabytes, which are 0 where the system does not tell.
fn run(maps: &Path, flags: &str, out: &Path) -> (f64, u64) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.env(CHILD, "1").args(flags.split(' ')).arg(maps).arg("--out").arg(out);
    fs::remove_dir_all(out).ok();
    let began = Instant::now();
    let output = command.output().unwrap();
    let seconds = began.elapsed().as_secs_f64();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8_lossy(&output.stdout);
    let kilobytes = text.split_whitespace().skip_while(|&word| word != PEAK).nth(1);
    (seconds, kilobytes.map_or(0, |number| number.parse::<u64>().unwrap() / 1024))
}

/// Fills a folder with copies of each map under new names.
fn copy(maps: &Path, folder: &Path) -> PathBuf {
    fs::create_dir(folder).unwrap();
    for path in
        fs::read_dir(maps).unwrap().map(|entry| entry.unwrap().path()).filter(|p| p.is_file())
    {
        for number in 0..COPIES {
            let copy = folder.join(format!("{number}_{}", path.file_name().unwrap().display()));
            fs::hard_link(&path, &copy).or_else(|_| fs::copy(&path, &copy).map(drop)).unwrap();
        }
    }
    folder.to_owned()
}
