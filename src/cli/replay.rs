//! `linkwalk replay`.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::{Status, console};
use crate::bot::{Rule, Terrain};
use crate::formats::rows::{self, Rows};
use crate::formats::table::Table;
use crate::load::{self, Loader, MapSource, Need};
use crate::movement::Stance;
use crate::pool::Pool;
use crate::report::text::thinks;
use crate::rules::{NamedSets, RuleSet, Setting};
use crate::run::job;
use crate::run::trajectory::Trajectory;
use crate::store::manifest::Manifest;
use crate::store::trials::{self, RecordedTrial};
use crate::walk::{Think, Thinks, Trial};
use crate::words;
use crate::world::Tracer;

#[derive(clap::Args)]
#[command(
    after_help = "A trials.csv that still lies in its run takes that run's seed, rule sets, maps \
    and game folders unless the flags say otherwise."
)]
pub struct Args {
    /// Trials (.csv), or recorded inputs for the movement model (.json)
    file: PathBuf,
    /// The trials' maps, or a folder of them (repeatable) [default: the built-in maps]
    #[arg(long, value_name = "DIR")]
    maps: Vec<PathBuf>,
    /// A mod folder, a folder of models or a VPK to seek models in (repeatable)
    #[arg(long, value_name = "DIR")]
    game: Vec<PathBuf>,
    /// Seed of the bots' random choices [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print a row for each think of each trial instead of a row for each trial
    #[arg(long)]
    thinks: bool,
    /// Threads [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

pub fn run(mut args: Args) -> Result<Status> {
    args.file = load::local_path(&args.file);
    let text = load::read_text(&args.file)?;
    let is_json = args.file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"));
    if is_json || text.trim_start().starts_with('{') {
        return replay_inputs(&text).with_context(|| args.file.display().to_string());
    }
    replay_trials(&text, &args)
}

fn replay_inputs(text: &str) -> Result<Status> {
    let trajectory = Trajectory::parse(text)?;
    let states = trajectory.replay()?;
    let mut rows = Rows::new("tick,x,y,z,vx,vy,vz,on_ground,ducked,on_ladder\n");
    for (tick, player) in states.iter().enumerate() {
        rows.value(tick).point(player.feet).point(player.velocity);
        for flag in [player.on_ground, player.stance() == Stance::Ducked, player.ladder.is_some()] {
            rows.value(u8::from(flag));
        }
        rows.end_row();
    }
    console::print(rows.into_bytes())?;
    let verdict = trajectory.check(&states);
    match &verdict {
        Some(Ok(off)) => {
            console::note(format_args!("all {} ticks agree, within {off:.4} units", states.len()))
        }
        Some(Err(difference)) => console::note(format_args!("disagreement: {difference}")),
        None => {}
    }
    Ok(Status::found_if(matches!(verdict, Some(Err(_)))))
}

struct Entry {
    line: u64,
    map: String,
    rules: String,
    recorded: RecordedTrial,
}

#[derive(Clone)]
struct Replayed {
    trial: Trial,
    /// Empty unless they were asked for.
    thinks: Vec<Think>,
}

/// What the rows are run with.
struct Setup {
    maps: Vec<MapSource>,
    loader: Loader,
    rule_sets: BTreeMap<String, Vec<Box<dyn Rule>>>,
    seed: u64,
    keeps_thinks: bool,
    pool: Pool,
}

fn replay_trials(text: &str, args: &Args) -> Result<Status> {
    let file = args.file.display();
    let entries = entries(text).with_context(|| file.to_string())?;
    let setup = Setup::new(args, &entries)?;
    let mut by_map: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (index, entry) in entries.iter().enumerate() {
        by_map.entry(entry.map.to_lowercase()).or_default().push(index);
    }
    let groups: Vec<_> = by_map.into_values().collect();
    let (mut trials, mut status) = (vec![None; entries.len()], Status::Done);
    setup.pool.stream(
        &groups,
        |group| setup.run_map(&entries, group, &args.file),
        |results| {
            match results {
                Ok(results) => {
                    results.into_iter().for_each(|(index, trial)| trials[index] = Some(trial))
                }
                Err(error) => {
                    console::error(&error);
                    status = Status::Incomplete;
                }
            }
            anyhow::Ok(())
        },
    )?;

    let done: Vec<(&Entry, Replayed)> =
        entries.iter().zip(trials).filter_map(|(e, trial)| Some((e, trial?))).collect();
    let mut rows = Rows::new(if args.thinks { thinks::HEADER } else { trials::HEADER });
    for (Entry { map, rules, recorded, .. }, replayed) in &done {
        if args.thinks {
            replayed
                .thinks
                .iter()
                .for_each(|think| thinks::add(&mut rows, map, rules, recorded, think));
        } else {
            trials::write(
                &mut rows,
                map,
                rules,
                (recorded.link, recorded.class),
                recorded.goal,
                &[replayed.trial],
            );
        }
    }
    console::print(rows.into_bytes())?;
    Ok(status.max(report_agreement(&done)))
}

fn entries(text: &str) -> Result<Vec<Entry>> {
    let table = Table::parse(text, "link")?;
    let entry = |row| {
        let recorded = RecordedTrial::parse(&row)?;
        let (map, rules) = (row.text("map")?, row.optional("rules").unwrap_or("stock"));
        Ok(Entry {
            line: row.line(),
            map: rows::uncell(map).to_owned(),
            rules: rules.to_owned(),
            recorded,
        })
    };
    let entries: Vec<Entry> = table.rows().map(entry).collect::<Result<_>>()?;
    ensure!(!entries.is_empty(), "it holds no trial");
    Ok(entries)
}

impl Setup {
    fn new(args: &Args, entries: &[Entry]) -> Result<Self> {
        let folder = args.file.parent().filter(|folder| !folder.as_os_str().is_empty());
        let run = Manifest::read(folder.unwrap_or(Path::new("."))).ok();
        let (mut paths, mut game) = (args.maps.clone(), args.game.clone());
        if let Some(run) = &run {
            if paths.is_empty() {
                paths.extend(run.maps.iter().filter_map(|map| run.path_of(map)));
            }
            if game.is_empty() {
                game = run.game();
            }
        }
        let mut rule_sets = BTreeMap::new();
        for Entry { rules, line, .. } in entries {
            if !rule_sets.contains_key(rules) {
                let set = match &run {
                    Some(run) => run.rule_set(rules),
                    None => RuleSet::parse(rules, &NamedSets::new()),
                };
                let set = set.with_context(|| format!("{}: line {line}", args.file.display()))?;
                rule_sets.insert(rules.clone(), set.settings.iter().map(Setting::build).collect());
            }
        }
        let found = job::find_maps(&paths, Need::Geometry);
        if let Some(error) = found.errors.into_iter().next() {
            return Err(error);
        }
        Ok(Self {
            maps: found.maps,
            loader: Loader::new(&game)?,
            rule_sets,
            seed: args.seed.or(run.map(|run| run.settings.seed)).unwrap_or_default(),
            keeps_thinks: args.thinks,
            pool: Pool::new(job::threads(args.jobs)),
        })
    }

    /// Runs the entries at `group`, which are all of one map.
    fn run_map(
        &self,
        entries: &[Entry],
        group: &[usize],
        file: &Path,
    ) -> Result<Vec<(usize, Replayed)>> {
        let at = |entry: &Entry| format!("{}: line {}", file.display(), entry.line);
        let first = &entries[group[0]];
        let source =
            self.maps.iter().find(|map| map.name().to_lowercase() == first.map.to_lowercase());
        let source = source.ok_or_else(|| {
            anyhow!("{}: no map {:?} was found; give its folder with --maps", at(first), first.map)
        })?;
        let map = self.loader.load(source)?;
        let terrain = Terrain::new(&map);
        let results = self.pool.map(
            group,
            || Tracer::new(&map.level.world),
            |tracer, &index| {
                let entry = &entries[index];
                let (rules, mut thinks) = (&self.rule_sets[&entry.rules], Thinks::default());
                let mut watcher = self.keeps_thinks.then_some(&mut thinks);
                let trial = entry.recorded.run(&terrain, tracer, rules, self.seed, &mut watcher);
                let trial = trial.with_context(|| format!("{}: {}", at(entry), map.name))?;
                Ok((index, Replayed { trial, thinks: thinks.all }))
            },
        );
        results.into_iter().collect()
    }
}

/// Only whether a trial is clean is compared: after a stuck event the bot draws random numbers.
fn report_agreement(done: &[(&Entry, Replayed)]) -> Status {
    const MOST_LISTED: usize = 20;
    let compared: Vec<_> = done
        .iter()
        .filter_map(|(entry, ours)| Some((entry, entry.recorded.outcome?, ours.trial.outcome)))
        .collect();
    let differing: Vec<_> =
        compared.iter().filter(|(_, theirs, ours)| theirs.is_clean() != ours.is_clean()).collect();
    for (Entry { line, map, recorded, .. }, theirs, ours) in differing.iter().take(MOST_LISTED) {
        console::note(format_args!(
            "line {line}: {map} {} {}: {ours}, recorded as {theirs}",
            recorded.link, recorded.class
        ));
    }
    if !compared.is_empty() {
        let agreeing = compared.len() - differing.len();
        let share = 100.0 * agreeing as f64 / compared.len() as f64;
        let of = words::count(compared.len(), "trial");
        console::note(format_args!("agreement on clean or not: {agreeing} of {of} ({share:.2} %)"));
    }
    Status::found_if(!differing.is_empty())
}
