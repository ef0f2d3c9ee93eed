//! The swept box beside parry3d's, on sweeps recorded from walks; ticks a second; load time.

#[path = "../corpus.rs"]
mod corpus;
mod parry;

use std::fmt;
use std::hint::black_box;
use std::sync::LazyLock;

use divan::Bencher;
use linkwalk::unstable::{Found, Loaded, PlainSweep, Recording};

/// A map of brushes, one of displacements and one of props.
const CORPUS_MAPS: [&str; 3] = ["cs_crackhouse", "koth_sawmill_team_swap", "fy_mario_quick"];
const BUILT_IN_MAPS: [&str; 3] = ["crouch_gap_57", "ladder_parapet", "roof_hatch"];
const RECORDED_LINKS: usize = 200;

struct Sample {
    found: Found,
    map: Loaded,
    recording: Recording,
    sweeps: Vec<PlainSweep>,
    parry: parry::World,
}

impl fmt::Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.found.name())
    }
}

static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    let names = if corpus::folder().is_some() { CORPUS_MAPS } else { BUILT_IN_MAPS };
    let sample = |found: Found| {
        let map = found.load().unwrap();
        let recording = map.record(RECORDED_LINKS);
        let (sweeps, parry) = (recording.sweeps(), parry::World::new(&map.solids()));
        Sample { found, map, recording, sweeps, parry }
    };
    let maps = Found::all(corpus::folder()).into_iter();
    maps.filter(|map| names.contains(&map.name())).map(sample).collect()
});

fn main() {
    // A race means nothing unless both run the same course.
    for sample in SAMPLES.iter() {
        let (mut theirs, mut agreeing) = (sample.sweeps.iter().map(|s| sample.parry.sweep(s)), 0);
        sample.map.sweep(&sample.recording, |ours| {
            agreeing +=
                usize::from(theirs.next().is_some_and(|their| (their < 1.0) == (ours < 1.0)));
        });
        println!(
            "{sample}: both agree on hit or miss in {agreeing} of {} sweeps",
            sample.sweeps.len()
        );
    }
    divan::main();
}

#[divan::bench(args = SAMPLES.iter(), sample_count = 30)]
fn sweep_by_linkwalk(bencher: Bencher, sample: &Sample) {
    bencher.counter(sample.sweeps.len()).bench(|| {
        sample.map.sweep(&sample.recording, |fraction| {
            black_box(fraction);
        });
    });
}

#[divan::bench(args = SAMPLES.iter(), sample_count = 7)]
fn sweep_by_parry(bencher: Bencher, sample: &Sample) {
    let sum = || sample.sweeps.iter().map(|sweep| sample.parry.sweep(sweep)).sum::<f32>();
    bencher.counter(sample.sweeps.len()).bench(sum);
}

#[divan::bench(args = SAMPLES.iter(), sample_count = 3)]
fn ticks(bencher: Bencher, sample: &Sample) {
    bencher.counter(sample.map.walk()).bench(|| sample.map.walk());
}

#[divan::bench(args = SAMPLES.iter(), sample_count = 10)]
fn load(bencher: Bencher, sample: &Sample) {
    bencher.bench(|| sample.found.load().unwrap());
}
