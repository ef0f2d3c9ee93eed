//! From inputs and options to a job: the maps to walk and the plan for them.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::focus::Focus;
use super::inputs::{Inputs, find_maps, keep_matching, or};
use super::walk_file::WalkFile;
use crate::formats::stuck_log::ServerLogs;
use crate::load::{self, Discovery, MapSource, Need};
use crate::mesh::{Kinds, LinkId};
use crate::movement::Class;
use crate::rules::RuleSet;
use crate::walk::{Plan, Roster};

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

/// What a command walks when neither options nor a walk file say.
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
    pub inputs: Inputs,
    pub options: Options,
    pub plan: Plan,
    /// The maps that were found and chosen, and what was wrong with the other inputs.
    pub found: Discovery,
    /// The patterns that chose them.
    pub only: Vec<String>,
    /// Where models are sought: the options' paths, then the walk file's.
    pub game: Vec<PathBuf>,
    pub threads: usize,
    /// Reports need lint, and so does an exit status that depends on it.
    pub is_linted: bool,
    /// Neither the options, the walk file nor the command chose the rule set.
    pub has_default_rules: bool,
    pub logs: ServerLogs,
    pub focus: Focus,
    /// About the job's own inputs.
    pub warnings: Vec<String>,
}

impl Job {
    pub fn new(inputs: &[PathBuf], options: &Options, mut defaults: Defaults) -> Result<Self> {
        let inputs = Inputs::read(inputs)?;
        if inputs.paths().is_empty() {
            defaults.kinds = Kinds::all();
        }
        Self::of_maps(find_maps(inputs.paths(), Need::Geometry), &inputs, options, defaults)
    }

    /// Chooses among maps that the caller has found. The inputs lend only their settings and their name.
    pub fn of_maps(
        mut found: Discovery,
        inputs: &Inputs,
        options: &Options,
        defaults: Defaults,
    ) -> Result<Self> {
        ensure!(
            !options.no_report || options.stuck_logs.is_empty(),
            "--stuck-log is for the reports, which --no-report leaves out"
        );
        let only = or(&options.only, &inputs.file.only).to_vec();
        keep_matching(&mut found.maps, &only)?;
        let plan = plan(options, &inputs.file, defaults)?;
        let (logs, mut warnings) = read_logs(&options.stuck_logs, &found.maps)?;
        warnings.extend(plan.roster.indices().flat_map(|set| plan.roster.set(set).notes()));
        Ok(Self {
            inputs: inputs.clone(),
            options: options.clone(),
            plan,
            found,
            only,
            game: [&options.game[..], &inputs.file.game].concat(),
            threads: threads(options.jobs),
            is_linted: !options.no_report,
            has_default_rules: or(&options.rules, &inputs.file.rules).is_empty()
                && defaults.rules.is_none(),
            logs,
            focus: Focus::default(),
            warnings,
        })
    }
}

/// Each setting is the options', or else the walk file's, or else the default.
pub fn plan(options: &Options, file: &WalkFile, defaults: Defaults) -> Result<Plan> {
    let usual = Plan::default();
    let usual_rules = Vec::from_iter(defaults.rules.map(str::to_owned));
    let sets = or(or(&options.rules, &file.rules), &usual_rules)
        .iter()
        .map(|name| RuleSet::parse(name, &file.sets));
    let sets: Vec<RuleSet> = sets.collect::<Result<_>>()?;
    let mut classes = or(or(&options.classes, &file.classes), &usual.classes).to_vec();
    classes.sort();
    classes.dedup();
    // Single links are walked whatever their kind, and without routes, unless the options say otherwise.
    let (kinds, routes) = if options.links.is_empty() {
        let kinds = or(&file.kinds, &[defaults.kinds]).iter().copied().collect();
        (kinds, file.routes.unwrap_or(defaults.routes))
    } else {
        (Kinds::all(), 0)
    };
    Ok(Plan {
        kinds: or(&options.kinds, &[kinds]).iter().copied().collect(),
        classes,
        roster: if sets.is_empty() { usual.roster } else { Roster::new(sets)? },
        links: options.links.clone(),
        trials: options.trials.or(file.trials).unwrap_or(defaults.trials),
        seed: options.seed.or(file.seed).unwrap_or(usual.seed),
        reuses_trials: !options.no_reuse,
        routes: options.routes.unwrap_or(routes),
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

/// So many threads as were asked for, or else one for each core.
pub fn threads(jobs: Option<NonZeroUsize>) -> usize {
    let cores = || std::thread::available_parallelism().ok();
    jobs.or_else(cores).map_or(1, NonZeroUsize::get).min(MOST_JOBS)
}
