//! Whole commands, each in a process of its own, for their time and peak memory.
//! They take turns, so that a busy moment on the machine falls on all of them alike.
//! With words after `--`, it runs only the cases whose line holds them all.

#[path = "../corpus.rs"]
mod corpus;
mod town;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Instant;

const ROUNDS: usize = 2;
const COPIES: usize = 10;
/// The rooms along a side of two towns. The second has ten times the areas of the first.
const TOWN_SIDES: [i32; 2] = [12, 38];
/// A map of the corpus that is of middling size.
const MIDDLING: &str = "cs_crackhouse";
/// Set for the child, which is this program acting as linkwalk.
const CHILD: &str = "LINKWALK_BENCH_CHILD";
const PEAK: &str = "VmHWM:";

/// A map or a folder of maps, and what the table calls it.
struct Input(PathBuf, String);

struct Case<'a> {
    input: &'a Input,
    command: &'a str,
    least_seconds: f64,
    most_megabytes: u64,
}

fn main() -> ExitCode {
    if std::env::var_os(CHILD).is_some() {
        let status = linkwalk::main();
        // Only Linux has this file.
        print!("{}", fs::read_to_string("/proc/self/status").unwrap_or_default());
        return status;
    }
    let (flags, words): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|a| a == "--bench");
    if flags.is_empty() {
        return ExitCode::SUCCESS;
    }
    let scratch = tempfile::tempdir().unwrap();
    let built_in = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/maps"));
    let (maps, one) = match corpus::folder() {
        Some(maps) => (maps.clone(), maps.join(format!("{MIDDLING}.bsp"))),
        None => (built_in.to_owned(), built_in.join("ladder_parapet.scene.toml")),
    };
    let copies = Input(copy(&maps, &scratch.path().join("copies")), format!("{COPIES} x maps"));
    let (maps, one) = (Input(maps, "maps".to_owned()), Input(one, "one map".to_owned()));
    let [small, large] = TOWN_SIDES.map(|side| {
        let path = scratch.path().join(format!("town_{side}.scene.toml"));
        fs::write(&path, town::scene(side)).unwrap();
        Input(path, format!("town of {} rooms", side * side))
    });
    let cases = [
        (&maps, "walk --jobs 2 --no-report"),
        (&maps, "walk --jobs 2 --no-report --kind all"),
        (&maps, "walk --jobs 2"),
        (&copies, "walk --jobs 2"),
        (&maps, "audit --jobs 2"),
        (&maps, "audit --jobs 1"),
        (&maps, "mend --jobs 2"),
        (&one, "audit --jobs 2"),
        (&one, "audit --jobs 2 --routes 2000"),
        (&one, "mend --jobs 2"),
        (&one, "mend --jobs 2 --routes 2000"),
        (&small, "audit --jobs 2"),
        (&large, "audit --jobs 2"),
        (&small, "mend --jobs 2"),
        (&large, "mend --jobs 2"),
    ];
    let case =
        |(input, command)| Case { input, command, least_seconds: f64::MAX, most_megabytes: 0 };
    let is_chosen = |case: &Case| words.iter().all(|word| case.line().contains(word));
    let mut cases: Vec<Case> = cases.into_iter().map(case).filter(is_chosen).collect();
    for _ in 0..ROUNDS {
        cases.iter_mut().for_each(|case| case.run(&scratch.path().join("run")));
    }
    println!("least seconds  most MB  input and command");
    for case in cases {
        println!("{:13.2}  {:7}  {}", case.least_seconds, case.most_megabytes, case.line());
    }
    ExitCode::SUCCESS
}

impl Case<'_> {
    fn line(&self) -> String {
        format!("{}: {}", self.input.1, self.command)
    }

    /// The megabytes stay 0 where the system does not tell.
    fn run(&mut self, out: &Path) {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.env(CHILD, "1").args(self.command.split(' ')).arg(&self.input.0);
        fs::remove_dir_all(out).ok();
        let began = Instant::now();
        let output = command.arg("--out").arg(out).output().unwrap();
        self.least_seconds = self.least_seconds.min(began.elapsed().as_secs_f64());
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let text = String::from_utf8_lossy(&output.stdout);
        let kilobytes = text.split_whitespace().skip_while(|&word| word != PEAK).nth(1);
        let megabytes = kilobytes.map_or(0, |number| number.parse::<u64>().unwrap() / 1024);
        self.most_megabytes = self.most_megabytes.max(megabytes);
    }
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
