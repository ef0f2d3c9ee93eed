//! From inputs, a walk file and flags to a job: the maps to walk and the plan for them.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use globset::{GlobBuilder, GlobSetBuilder};

use super::focus::Focus;
use super::walk_file::{self, WalkFile};
use crate::formats::stuck_log::ServerLogs;
use crate::load::{self, Discovery, MapSource, Need, names};
use crate::mesh::{Kinds, LinkId};
use crate::movement::Class;
use crate::rules::RuleSet;
use crate::walk::{Plan, Roster};

const BUILT_IN_NAME: &str = "built-in";
const AUDIT_ROUTES: u32 = 200;
const MOST_JOBS: usize = 256;

/// What the user asks of a walk. It overrides the walk file; an empty list leaves that to decide.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub rules: Vec<String>,
    pub classes: Vec<Class>,
    pub kinds: Vec<Kinds>,
    /// Patterns for the names of the maps to walk.
    pub only: Vec<String>,
    /// Only these links are walked, whatever their kind.
    pub links: Vec<LinkId>,
    pub trials: Option<u32>,
    pub routes: Option<u32>,
    /// Servers' logs of stuck events.
    pub stuck_logs: Vec<PathBuf>,
    pub seed: Option<u64>,
    pub jobs: Option<NonZeroUsize>,
    pub game: Vec<PathBuf>,
    /// A missing solid model makes the job incomplete.
    pub strict: bool,
    pub no_report: bool,
    pub no_reuse: bool,
}

/// What a command walks when neither flags nor a walk file say.
#[derive(Clone, Copy)]
pub struct Defaults {
    pub kinds: Kinds,
    pub trials: u32,
    pub routes: u32,
    /// The name of a rule set. With none it is `stock`, and the closing lines say so.
    pub rules: Option<&'static str>,
}

impl Default for Defaults {
    fn default() -> Self {
        let Plan { kinds, trials, routes, .. } = Plan::default();
        Self { kinds, trials, routes, rules: None }
    }
}

impl Defaults {
    /// A mapper's: every kind of link, whole routes, and today's bot.
    pub fn audit() -> Self {
        Self { kinds: Kinds::all(), routes: AUDIT_ROUTES, rules: Some("latest"), ..Self::default() }
    }
}

pub struct Job {
    /// After the walk file or the first input.
    pub name: String,
    pub plan: Plan,
    /// The maps that were found and chosen, and what was wrong with the other inputs.
    pub found: Discovery,
    pub only: Vec<String>,
    pub game: Vec<PathBuf>,
    pub jobs: usize,
    pub is_strict: bool,
    pub writes_reports: bool,
    /// Reports need lint, and so does an exit status that depends on it.
    pub is_linted: bool,
    /// Neither the flags, the walk file nor the command chose the rule set.
    pub has_default_rules: bool,
    pub logs: ServerLogs,
    pub focus: Focus,
    /// About the job's own inputs.
    pub warnings: Vec<String>,
    /// The inputs and flags that give `mend` the same plan, models and logs.
    mend_arguments: Vec<String>,
}

/// A command's inputs: at most one walk file, and any maps or folders, which take the place of its maps.
pub struct Inputs {
    /// After the walk file or the first input.
    name: String,
    /// Empty if there is none.
    pub file: WalkFile,
    given: Vec<PathBuf>,
    /// As the user wrote them.
    all: Vec<PathBuf>,
}

impl Inputs {
    pub fn read(inputs: &[PathBuf]) -> Result<Self> {
        let (files, given): (Vec<_>, Vec<_>) =
            inputs.iter().cloned().partition(|path| WalkFile::is_named_by(path));
        let file = match &files[..] {
            [] => WalkFile::default(),
            [path] => WalkFile::read(&load::local_path(path))?,
            [_, second, ..] => {
                bail!("{}: only one walk file can be given at a time", second.display())
            }
        };
        let first = files.first().or(given.first());
        Ok(Self {
            name: first.map_or(BUILT_IN_NAME.to_owned(), |path| name_of(path)),
            file,
            given,
            all: inputs.to_vec(),
        })
    }

    /// With none, the built-in maps are meant.
    fn paths(&self) -> &[PathBuf] {
        or(&self.given, &self.file.maps)
    }

    /// The one way in which a command chooses maps. Any `patterns` take the place of the walk file's.
    pub fn choose(&self, patterns: &[String], need: Need) -> Result<Discovery> {
        let mut found = find_maps(self.paths(), need);
        keep_matching(&mut found.maps, or(patterns, &self.file.only))?;
        Ok(found)
    }
}

impl Job {
    pub fn new(inputs: &[PathBuf], options: &Options, mut defaults: Defaults) -> Result<Self> {
        let inputs = Inputs::read(inputs)?;
        if inputs.paths().is_empty() {
            defaults.kinds = Kinds::all();
        }
        Self::of_maps(inputs.choose(&options.only, Need::Geometry)?, &inputs, options, defaults)
    }

    /// For maps that the caller has found. The inputs lend only their settings and their name.
    pub fn of_maps(
        mut found: Discovery,
        inputs: &Inputs,
        options: &Options,
        mut defaults: Defaults,
    ) -> Result<Self> {
        if !options.links.is_empty() {
            defaults.kinds = Kinds::all();
        }
        let only = or(&options.only, &inputs.file.only).to_vec();
        keep_matching(&mut found.maps, &only)?;
        let plan = plan(options, &inputs.file, defaults)?;
        let (logs, mut warnings) = read_logs(&options.stuck_logs, &found.maps)?;
        warnings.extend(plan.roster.indices().flat_map(|set| plan.roster.set(set).notes()));
        ensure!(
            !options.no_report || options.stuck_logs.is_empty(),
            "--stuck-log is for the reports, which --no-report leaves out"
        );
        Ok(Self {
            name: inputs.name.clone(),
            mend_arguments: mend_arguments(&plan, inputs, options)?,
            plan,
            found,
            only,
            game: [&options.game[..], &inputs.file.game].concat(),
            jobs: threads(options.jobs),
            is_strict: options.strict,
            writes_reports: !options.no_report,
            is_linted: !options.no_report,
            has_default_rules: or(&options.rules, &inputs.file.rules).is_empty()
                && defaults.rules.is_none(),
            logs,
            focus: Focus::default(),
            warnings,
        })
    }

    /// The arguments, not yet quoted, with which `linkwalk mend` finds this job's sites on one map.
    pub fn mend_arguments(&self, map: &str) -> Vec<String> {
        let is_chosen = self.found.maps.len() > 1 || !self.only.is_empty();
        let choice = is_chosen.then(|| flag("map", &globset::escape(map)));
        self.mend_arguments.iter().cloned().chain(choice.into_iter().flatten()).collect()
    }
}

/// A value that starts with a dash is joined to its flag, or it would be taken for another.
fn flag(name: &str, value: &str) -> Vec<String> {
    match value.starts_with('-') {
        true => vec![format!("--{name}={value}")],
        false => vec![format!("--{name}"), value.to_owned()],
    }
}

/// The inputs, and a flag for each setting that `mend` would not arrive at by itself.
fn mend_arguments(own: &Plan, inputs: &Inputs, options: &Options) -> Result<Vec<String>> {
    let settings = |plan: &Plan| {
        let rules = plan.roster.indices().map(|set| plan.roster.set(set).name.clone());
        let classes = plan.classes.iter().filter(|_| plan.are_classes_named).map(Class::to_string);
        [
            ("rules", Vec::from_iter(rules).join(",")),
            ("kind", Vec::from_iter(plan.kinds.names()).join(",")),
            ("class", Vec::from_iter(classes).join(",")),
            ("link", Vec::from_iter(plan.links.iter().map(|id| id.for_shell())).join(",")),
            ("trials", plan.trials.to_string()),
            ("routes", plan.routes.to_string()),
            ("seed", plan.seed.to_string()),
        ]
    };
    let usual = settings(&plan(&Options::default(), &inputs.file, Defaults::audit())?);
    let text = |path: &PathBuf| path.to_string_lossy().into_owned();
    let game = options.game.iter().map(|path| ("game", text(path)));
    let logs = options.stuck_logs.iter().map(|path| ("stuck-log", text(path)));
    let flags =
        settings(own).into_iter().filter(|own| !usual.contains(own)).chain(game).chain(logs);
    Ok(inputs
        .all
        .iter()
        .map(text)
        .chain(flags.flat_map(|(name, value)| flag(name, &value)))
        .collect())
}

fn plan(options: &Options, file: &WalkFile, defaults: Defaults) -> Result<Plan> {
    let usual = Plan::default();
    let usual_rules = Vec::from_iter(defaults.rules.map(str::to_owned));
    let sets = or(or(&options.rules, &file.rules), &usual_rules)
        .iter()
        .map(|name| RuleSet::parse(name, &file.sets));
    let sets: Vec<RuleSet> = sets.collect::<Result<_>>()?;
    let mut classes = or(or(&options.classes, &file.classes), &usual.classes).to_vec();
    classes.sort();
    classes.dedup();
    // Whoever asks for single links gets no other kinds and no routes unasked.
    let has_all_links = options.links.is_empty();
    let file_kinds = if has_all_links { &file.kinds[..] } else { &[] };
    Ok(Plan {
        kinds: or(or(&options.kinds, file_kinds), &[defaults.kinds]).iter().copied().collect(),
        classes,
        roster: if sets.is_empty() { usual.roster } else { Roster::new(sets)? },
        links: options.links.clone(),
        trials: options.trials.or(file.trials).unwrap_or(defaults.trials),
        seed: options.seed.or(file.seed).unwrap_or(usual.seed),
        reuses_trials: !options.no_reuse,
        routes: options
            .routes
            .or(file.routes.filter(|_| has_all_links))
            .unwrap_or(if has_all_links { defaults.routes } else { 0 }),
        are_classes_named: !or(&options.classes, &file.classes).is_empty(),
    })
}

/// The events of the chosen maps, and warnings about those that could not be placed.
fn read_logs(paths: &[PathBuf], maps: &[MapSource]) -> Result<(ServerLogs, Vec<String>)> {
    let (mut logs, mut warnings, mut read) = (ServerLogs::default(), Vec::new(), HashSet::new());
    let names: Vec<&str> = maps.iter().map(MapSource::name).collect();
    for path in paths.iter().map(|path| load::local_path(path)) {
        // A log that is named twice counts once.
        if !names.is_empty() && read.insert(path.canonicalize().unwrap_or(path.clone())) {
            let added = logs.add(&load::read_text(&path)?, &names);
            let added = added.with_context(|| path.display().to_string())?;
            warnings.extend(added.iter().map(|warning| format!("{}: {warning}", path.display())));
        }
    }
    Ok((logs, warnings))
}

/// The number of threads for a `--jobs` flag.
pub fn threads(jobs: Option<NonZeroUsize>) -> usize {
    let cores = || std::thread::available_parallelism().ok();
    jobs.or_else(cores).map_or(1, NonZeroUsize::get).min(MOST_JOBS)
}

fn or<'a, T>(preferred: &'a [T], otherwise: &'a [T]) -> &'a [T] {
    if preferred.is_empty() { otherwise } else { preferred }
}

/// The maps at some paths or, with no path, the built-in ones.
pub fn find_maps(paths: &[PathBuf], need: Need) -> Discovery {
    if paths.is_empty() {
        return Discovery { maps: load::builtin_maps(), ..Discovery::default() };
    }
    load::discover(paths, need)
}

/// Whether a map's name matches one of some patterns, in any letter case. With none, every name does.
pub fn matcher(patterns: &[String]) -> Result<impl Fn(&str) -> bool + '_> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let glob = GlobBuilder::new(pattern).case_insensitive(true).build();
        set.add(glob.with_context(|| format!("--map {pattern}"))?);
    }
    let set = set.build()?;
    Ok(move |name: &str| set.is_empty() || set.is_match(name) || patterns.iter().any(|p| p == name))
}

pub fn keep_matching(maps: &mut Vec<MapSource>, patterns: &[String]) -> Result<()> {
    let matches = matcher(patterns)?;
    maps.retain(|map| matches(map.name()));
    Ok(())
}

/// A file's name less its endings, or a folder's name.
fn name_of(path: &Path) -> String {
    let path = load::local_path(path);
    let whole = if path.file_name().is_some() {
        path.clone()
    } else {
        path.canonicalize().unwrap_or_default()
    };
    let file = whole.file_name().unwrap_or_default().to_string_lossy();
    let name = match names::map_file(&whole) {
        _ if path.is_dir() => file.into_owned(),
        Some((_, map)) => map,
        None => names::stem(&file, walk_file::ENDING).unwrap_or(&file).to_owned(),
    };
    if name.trim_matches('.').is_empty() { "maps".to_owned() } else { name }
}
