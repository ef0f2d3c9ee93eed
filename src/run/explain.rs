//! Runs one link's trials, or one route, of a stored run again, and tells what happened.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};

use super::inputs;
use crate::bot::{Crossing, Terrain};
use crate::load::{self, Loader, Map, MapSource, Need, names};
use crate::mesh::{Kinds, LinkId};
use crate::movement::{Class, Stance};
use crate::pool::Pool;
use crate::report::text::explanation::{LinkExplanation, Narrator, RouteExplanation};
use crate::rules::RuleSet;
use crate::store::manifest::{Manifest, VERSION, WalkedMap};
use crate::store::{links, routes};
use crate::walk::{Attempt, MOST_TRIALS, Plan, Roster, SetIndex, Thinks, Trial, Walker};
use crate::words;

#[derive(Clone, Copy)]
pub enum Subject {
    Link(LinkId),
    /// By its number in `routes.csv`.
    Route(u32),
}

/// A number alone is a route's, and may have "route" or "R" in front.
impl FromStr for Subject {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.to_lowercase();
        let number = lower.strip_prefix("route").or(lower.strip_prefix('r')).unwrap_or(&lower);
        let route = number.trim_start_matches([' ', '-', ':']).parse().map(Self::Route);
        route.or_else(|_| text.parse().map(Self::Link))
    }
}

/// An empty list stands for the run's own.
pub struct Request {
    pub run: PathBuf,
    /// The name of one of the run's maps, or its file.
    pub map: PathBuf,
    pub subject: Subject,
    pub classes: Vec<Class>,
    pub rules: Vec<String>,
    pub trial: Option<u32>,
    /// Whether to tell even the thinks in which nothing changed.
    pub is_unabridged: bool,
    /// Where the map is now.
    pub maps: Vec<PathBuf>,
    pub game: Vec<PathBuf>,
}

#[derive(Default)]
pub struct Told {
    /// One for each class and rule set.
    pub accounts: Vec<String>,
    /// Where what is told may not be what the run found.
    pub warnings: Vec<String>,
}

pub fn explain(request: &Request) -> Result<Told> {
    let folder = load::local_path(&request.run);
    let manifest = Manifest::read(&folder)?;
    let (source, walked) =
        find(request, &manifest).with_context(|| folder.display().to_string())?;
    let game = if request.game.is_empty() { manifest.game() } else { request.game.clone() };
    let map = Loader::new(&game)?.load(&source)?;
    check_unchanged(&map, walked, &manifest)?;
    let mut told = Told::default();
    if !map.level.missing_models.iter().map(|model| &model.name).eq(&walked.missing_models) {
        told.warnings
            .push("other models are missing now than when the run was made; see --game".into());
    }
    let (terrain, plan) = (Terrain::new(&map), plan(request, &manifest)?);
    let teller = Teller {
        request,
        folder: &folder,
        map: &walked.name,
        walker: &Walker::new(&terrain, &plan),
    };
    match request.subject {
        Subject::Link(link) => teller.link(link, &mut told)?,
        Subject::Route(number) => teller.route(number, &mut told)?,
    }
    Ok(told)
}

struct Teller<'a> {
    request: &'a Request,
    folder: &'a Path,
    /// As the run names it.
    map: &'a str,
    walker: &'a Walker<'a>,
}

impl Teller<'_> {
    fn narrator(&self, set: SetIndex) -> Narrator<'_> {
        let (map, roster) = (self.walker.terrain.map, &self.walker.plan.roster);
        Narrator { map, roster, set, is_unabridged: self.request.is_unabridged }
    }

    /// Every rule set walks the same route, so any of its rows gives the inputs.
    fn route(&self, number: u32, told: &mut Told) -> Result<()> {
        let (plan, tracer) = (self.walker.plan, self.walker.tracer());
        let mut stored = routes::read(self.folder)?;
        ensure!(
            !stored.is_empty(),
            "{}: the run walked no routes; a link is written as 12-13",
            self.folder.display()
        );
        stored.retain(|row| row.map == self.map && row.spec.number == number);
        for &class in &plan.classes {
            let rows = || stored.iter().filter(move |row| row.spec.class == class);
            let Some(spec) = rows().next().map(|row| row.spec) else { continue };
            for set in plan.roster.indices() {
                let (rules, mut thinks) = (&plan.roster.set(set).name, Thinks::default());
                let route = &self.walker.router(&tracer, set).run(&spec, &mut thinks);
                let row = rows().find(|row| row.rules == *rules);
                if let Some(row) = row.filter(|row| row.outcome != route.outcome) {
                    told.warnings.push(differs(
                        class,
                        rules,
                        row.outcome.name(),
                        route.outcome.name(),
                    ));
                }
                let sites = row.iter().flat_map(|row| &row.stuck).map(|event| event.site).collect();
                let explanation = RouteExplanation {
                    narrator: self.narrator(set),
                    route,
                    thinks: &thinks.all,
                    sites,
                };
                told.accounts.push(explanation.to_string());
            }
        }
        ensure!(
            !told.accounts.is_empty(),
            "{}: the run has no route {number} on {} for the chosen classes",
            self.folder.display(),
            self.map
        );
        Ok(())
    }

    fn link(&self, link: LinkId, told: &mut Told) -> Result<()> {
        let (terrain, plan, tracer) = (self.walker.terrain, self.walker.plan, self.walker.tracer());
        terrain.mesh.link(link).with_context(|| self.map.to_owned())?;
        let mut stored = HashMap::new();
        links::read(self.folder, |row| {
            if row.link == link && row.map == self.map {
                let cause = row.why.map(|why| why.to_string());
                stored.insert((row.class, row.rules.to_owned()), (row.verdict, cause));
            }
            Ok(())
        })?;
        if stored.is_empty() {
            told.warnings
                .push("the run did not walk this link; it is walked now in the same way".into());
        }
        for result in &self.walker.walk(&Pool::new(1), || {}).links {
            let (class, rules) = (result.class, &plan.roster.set(result.set).name);
            let row = stored.get(&(class, rules.clone()));
            if let Some((verdict, _)) = row
                && *verdict != result.verdict()
            {
                told.warnings.push(differs(class, rules, verdict.name(), result.verdict().name()));
            }
            let attempt = Attempt::new(terrain, &tracer, &result.link);
            let again = |trial: &Trial| {
                let mut thinks = Thinks::default();
                (plan.again(result, trial).run(&attempt, &mut thinks), thinks.all)
            };
            let probes = plan.roster.rules(result.set).probes(terrain, &tracer, class);
            let is_chosen = |trial: &&Trial| self.request.trial.is_none_or(|k| k == trial.number);
            let explanation = LinkExplanation {
                narrator: self.narrator(result.set),
                crossing: Crossing::new(terrain, &result.link, result.goal),
                heights: [Stance::Standing, Stance::Ducked].map(|stance| probes.height(stance)),
                result,
                cause: row.and_then(|(_, cause)| cause.clone()),
                trials: result.trials.iter().filter(is_chosen).map(again).collect(),
            };
            told.accounts.push(explanation.to_string());
        }
        Ok(())
    }
}

fn differs(class: Class, rules: &str, stored: &str, found: &str) -> String {
    format!(
        "the run has {class} under {rules} as {stored}, but linkwalk {VERSION} finds it {found}"
    )
}

/// The map that the user means, and the run's record of it.
fn find<'a>(request: &Request, manifest: &'a Manifest) -> Result<(MapSource, &'a WalkedMap)> {
    let walked = |name: &str| {
        let mut maps = manifest.maps.iter();
        maps.find(|map| names::key(&map.name) == names::key(name)).ok_or_else(|| {
            words::unknown("map", name, manifest.maps.iter().map(|map| map.name.as_str()))
        })
    };
    let given = load::local_path(&request.map);
    let (name, paths) = match walked(&request.map.to_string_lossy()) {
        Ok(map) if request.maps.is_empty() => {
            (Some(&map.name), manifest.path_of(map).into_iter().collect())
        }
        Ok(map) => (Some(&map.name), request.maps.clone()),
        Err(_) if given.is_file() => (None, vec![given]),
        Err(unknown) => return Err(unknown),
    };
    let mut found = inputs::find_maps(&paths, Need::Geometry);
    let is_wanted =
        |map: &MapSource| name.is_none_or(|name| names::key(name) == names::key(map.name()));
    let Some(index) = found.maps.iter().position(is_wanted) else {
        let error = found.errors().next().map(ToString::to_string);
        let error = error.unwrap_or_else(|| format!("{} was not found", request.map.display()));
        bail!("{error}; say where the map is with --maps");
    };
    let source = found.maps.swap_remove(index);
    let walked = walked(source.name())?;
    Ok((source, walked))
}

/// Refuses a map whose files are not those that the run walked.
fn check_unchanged(map: &Map, walked: &WalkedMap, manifest: &Manifest) -> Result<()> {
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
    Ok(())
}

fn plan(request: &Request, manifest: &Manifest) -> Result<Plan> {
    let settings = &manifest.settings;
    let own_sets = || settings.rule_sets.iter().map(|set| set.name.clone()).collect();
    let chosen: Vec<String> =
        if request.rules.is_empty() { own_sets() } else { request.rules.clone() };
    let sets: Vec<RuleSet> =
        chosen.iter().map(|name| manifest.rule_set(name)).collect::<Result<_>>()?;
    let mut classes = request.classes.clone();
    if classes.is_empty() {
        classes = settings.classes();
    }
    let trials = settings.trials.min(MOST_TRIALS);
    let last = trials.saturating_sub(1);
    ensure!(request.trial.is_none_or(|k| k < trials), "--trial: the run's trials are 0 to {last}");
    Ok(Plan {
        kinds: Kinds::all(),
        classes,
        roster: Roster::new(sets)?,
        links: match request.subject {
            Subject::Link(link) => vec![link],
            Subject::Route(_) => Vec::new(),
        },
        trials,
        seed: settings.seed,
        reuses_trials: false,
        ..Plan::default()
    })
}
