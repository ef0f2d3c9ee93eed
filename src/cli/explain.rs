//! `linkwalk explain`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{Status, console};
use crate::bot::{Crossing, Terrain};
use crate::load::{self, Loader, Map, MapSource, Need};
use crate::mesh::{Kinds, LinkId};
use crate::movement::Class;
use crate::pool::Pool;
use crate::report::text::explanation::Explanation;
use crate::rules::RuleSet;
use crate::run::job;
use crate::store::manifest::{Manifest, VERSION, WalkedMap};
use crate::store::verdicts::{self, StoredVerdict};
use crate::walk::{Attempt, LinkResult, MOST_TRIALS, Plan, Roster, Thinks, Trial, Walker};
use crate::words;

#[derive(clap::Args)]
#[command(after_help = "The trials are run again, so the map must be the one that the run walked.")]
pub struct Args {
    /// A run's folder
    run: PathBuf,
    /// The name of one of its maps, or the map's file
    map: PathBuf,
    /// Such as 12-13, or 12-L7-13 by ladder 7
    link: LinkId,
    /// Classes [default: the run's]
    #[arg(long = "class", value_delimiter = ',', value_name = "CLASSES")]
    classes: Vec<Class>,
    /// Rule sets, which need not be the run's [default: the run's]
    #[arg(long, value_delimiter = ',', value_name = "SETS")]
    rules: Vec<String>,
    /// Only this trial, counting from 0
    #[arg(long, value_name = "K")]
    trial: Option<u32>,
    /// Tell even the thinks in which nothing changed
    #[arg(long)]
    every_think: bool,
    /// Where the map is now, if it has moved (repeatable)
    #[arg(long, value_name = "DIR")]
    maps: Vec<PathBuf>,
    /// Where to seek models (repeatable) [default: the run's]
    #[arg(long, value_name = "DIR")]
    game: Vec<PathBuf>,
}

pub fn run(args: Args) -> Result<Status> {
    let folder = load::local_path(&args.run);
    let manifest = Manifest::read(&folder)?;
    let (source, walked) = find(&args, &manifest).with_context(|| folder.display().to_string())?;
    let game = if args.game.is_empty() { manifest.game() } else { args.game.clone() };
    let map = Loader::new(&game)?.load(&source)?;
    check_is_the_runs(&map, walked, &manifest)?;
    map.mesh.link(args.link).with_context(|| map.name.clone())?;

    let (terrain, plan) = (Terrain::new(&map), plan(&args, &manifest)?);
    let walker = Walker::new(&terrain, &plan);
    let stored = verdicts::of_link(&folder, &walked.name, args.link)?;
    if stored.is_empty() {
        console::note("note: the run did not walk this link; it is walked now in the same way");
    }
    let results = walker.walk(&Pool::new(1), || {}).links;
    let told = results.iter().map(|result| explain(&args, &walker, result, &stored).to_string());
    console::print(Vec::from_iter(told).join("\n"))?;
    Ok(Status::Done)
}

/// The map that the user means, and the run's record of it.
fn find<'a>(args: &Args, manifest: &'a Manifest) -> Result<(MapSource, &'a WalkedMap)> {
    let walked = |name: &str| {
        let mut maps = manifest.maps.iter();
        maps.find(|map| map.name.to_lowercase() == name.to_lowercase()).ok_or_else(|| {
            words::unknown("map", name, manifest.maps.iter().map(|map| map.name.as_str()))
        })
    };
    let given = load::local_path(&args.map);
    let (name, paths) = match walked(&args.map.to_string_lossy()) {
        Ok(map) if args.maps.is_empty() => {
            (Some(&map.name), manifest.path_of(map).into_iter().collect())
        }
        Ok(map) => (Some(&map.name), args.maps.clone()),
        Err(_) if given.is_file() => (None, vec![given]),
        Err(unknown) => return Err(unknown),
    };
    let found = job::find_maps(&paths, Need::Geometry);
    let is_wanted =
        |map: &MapSource| name.is_none_or(|name| name.to_lowercase() == map.name().to_lowercase());
    let Some(source) = found.maps.into_iter().find(is_wanted) else {
        let error = found.errors.into_iter().next();
        let error = error.unwrap_or_else(|| anyhow!("{} was not found", args.map.display()));
        bail!("{error:#}; say where the map is with --maps");
    };
    let walked = walked(source.name())?;
    Ok((source, walked))
}

fn check_is_the_runs(map: &Map, walked: &WalkedMap, manifest: &Manifest) -> Result<()> {
    let then = manifest.inputs.iter().filter(|input| input.map == walked.name);
    let then: Vec<&str> = then.map(|input| input.hash.as_str()).collect();
    let changed = map.files.iter().find(|file| !then.contains(&file.hash.as_str()));
    if changed.is_some() || then.len() != map.files.len() {
        let file = changed.map(|file| file.path.as_path()).filter(|path| *path != Path::new(""));
        bail!(
            "{}: its hash is not the run's, so it has changed since; walk it again",
            file.unwrap_or(Path::new(&map.name)).display()
        );
    }
    if !map.level.missing_models.iter().map(|model| &model.name).eq(&walked.missing_models) {
        console::warn("other models are missing now than when the run was made; see --game");
    }
    Ok(())
}

fn plan(args: &Args, manifest: &Manifest) -> Result<Plan> {
    let settings = &manifest.settings;
    let own_sets = || settings.rule_sets.iter().map(|set| set.name.clone()).collect();
    let names: Vec<String> = if args.rules.is_empty() { own_sets() } else { args.rules.clone() };
    let sets: Vec<RuleSet> =
        names.iter().map(|name| manifest.rule_set(name)).collect::<Result<_>>()?;
    let mut classes = args.classes.clone();
    if classes.is_empty() {
        classes = settings.classes.iter().map(|name| name.parse()).collect::<Result<_>>()?;
    }
    let trials = settings.trials.min(MOST_TRIALS);
    let last = trials.saturating_sub(1);
    ensure!(args.trial.is_none_or(|k| k < trials), "--trial: the run's trials are 0 to {last}");
    Ok(Plan {
        kinds: Kinds::all(),
        classes,
        roster: Roster::new(sets)?,
        links: vec![args.link],
        trials,
        seed: settings.seed,
        reuses_trials: false,
        ..Plan::default()
    })
}

fn explain<'a>(
    args: &Args,
    walker: &'a Walker,
    result: &'a LinkResult,
    stored: &[StoredVerdict],
) -> Explanation<'a> {
    let (terrain, plan, tracer) = (walker.terrain, walker.plan, walker.tracer());
    let rules = &plan.roster.set(result.set).name;
    let stored = stored.iter().find(|row| row.class == result.class.name() && row.rules == *rules);
    if let Some(row) = stored.filter(|row| row.verdict != result.verdict().name()) {
        console::warn(format_args!(
            "the run has {} under {rules} as {}, but linkwalk {VERSION} finds it {}",
            result.class,
            row.verdict,
            result.verdict()
        ));
    }
    let attempt = Attempt::new(terrain, &tracer, &result.link);
    let again = |trial: &Trial| {
        let (rules, mut thinks) = (plan.roster.trial_rules(result.set), Thinks::default());
        let draw = (trial.number, plan.seed);
        (attempt.run(result.class, draw, trial.start, rules, &mut thinks), thinks.all)
    };
    let chosen = result.trials.iter().filter(|trial| args.trial.is_none_or(|k| k == trial.number));
    Explanation {
        map: terrain.map,
        route: Crossing::new(terrain, &result.link, result.goal),
        roster: &plan.roster,
        result,
        cause: stored.and_then(StoredVerdict::cause),
        trials: chosen.map(again).collect(),
        is_unabridged: args.every_think,
    }
}
