//! Runs recorded trials, routes or keys again, and compares the results with the recorded ones.

mod routes;
mod trials;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::trajectory::Trajectory;
use super::{inputs, job};
use crate::bot::Terrain;
use crate::formats::rows::{Rows, uncell};
use crate::formats::table::{Row, Table};
use crate::load::{self, Loader, MapSource, Need, names};
use crate::mesh::Kinds;
use crate::movement::Stance;
use crate::pool::Pool;
use crate::report::text::thinks;
use crate::rules::{NamedSets, RuleSet};
use crate::store::manifest::{self, Manifest};
use crate::store::routes::RecordedRoute;
use crate::store::trials::RecordedTrial;
use crate::walk::{Plan, Roster, Thinks, Walker};
use crate::words;
use crate::world::Tracer;

/// So many rows that disagree are named.
const MOST_LISTED: usize = 20;

/// A file that still lies in its run takes what is not given here from that run.
pub struct Request {
    pub file: PathBuf,
    pub maps: Vec<PathBuf>,
    pub game: Vec<PathBuf>,
    pub seed: Option<u64>,
    /// Whether to give a row for each think.
    pub thinks: bool,
    pub jobs: Option<NonZeroUsize>,
}

#[derive(Default)]
pub struct Replayed {
    pub csv: Vec<u8>,
    /// Lines on how the results compare with the recorded ones.
    pub notes: Vec<String>,
    pub disagrees: bool,
    /// One for each map whose rows could not be run.
    pub errors: Vec<anyhow::Error>,
}

/// A row that can be run again.
trait Recording: Sized + Sync {
    const NOUN: &str;
    const HEADER: &str;
    /// The columns that name it among rows of thinks.
    const SUBJECT: &str;
    /// What is compared, each as it follows "agreement on".
    const MATTERS: &[&str];

    fn parse(row: &Row) -> Result<Self>;

    fn write_subject(&self, rows: &mut Rows, map: &str, rules: &str);

    /// Runs it under the walker's only rule set, adds its row, and compares it in each matter.
    fn run(
        &self,
        map: &str,
        walker: &Walker,
        tracer: &Tracer,
        thinks: Option<&mut Thinks>,
        rows: &mut Rows,
    ) -> Result<Vec<Check>>;
}

/// How one matter compares with the recording.
enum Check {
    NotRecorded,
    Agrees,
    /// With what differs, in words.
    Differs(String),
}

impl Check {
    fn of(agrees: bool, difference: impl FnOnce() -> String) -> Self {
        if agrees { Self::Agrees } else { Self::Differs(difference()) }
    }
}

/// One row of the file.
struct Entry<R> {
    line: u64,
    map: String,
    rules: String,
    recorded: R,
}

/// What came of running an entry again.
struct Done {
    /// Of the entry.
    index: usize,
    csv: Vec<u8>,
    checks: Vec<Check>,
}

pub fn run(request: &Request) -> Result<Replayed> {
    let (file, text) = (&request.file, load::read_text(&request.file)?);
    let named = || file.display().to_string();
    let is_json = file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"));
    if is_json || text.trim_start().starts_with('{') {
        return replay_keys(&text).with_context(named);
    }
    let table = Table::parse(&text, "class").with_context(named)?;
    let has = |column| table.rows().any(|row| row.optional(column).is_some());
    if !has("link") && (has("route") || has("route_type")) {
        replay_rows::<RecordedRoute>(&table, request)
    } else {
        replay_rows::<RecordedTrial>(&table, request)
    }
}

fn replay_keys(text: &str) -> Result<Replayed> {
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
    let verdict = trajectory.check(&states);
    let note = verdict.as_ref().map(|verdict| match verdict {
        Ok(off) => format!("all {} ticks agree, within {off:.4} units", states.len()),
        Err(difference) => format!("disagreement: {difference}"),
    });
    let (notes, disagrees) = (Vec::from_iter(note), matches!(verdict, Some(Err(_))));
    Ok(Replayed { csv: rows.into_bytes(), notes, disagrees, errors: Vec::new() })
}

fn replay_rows<R: Recording>(table: &Table, request: &Request) -> Result<Replayed> {
    let entries = entries::<R>(table).with_context(|| request.file.display().to_string())?;
    let setup = Setup::new(request, &entries)?;
    let mut by_map: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (index, entry) in entries.iter().enumerate() {
        by_map.entry(names::key(&entry.map)).or_default().push(index);
    }
    let (mut replayed, mut done) = (Replayed::default(), Vec::new());
    setup.pool.stream(
        &Vec::from_iter(by_map.into_values()),
        |group| setup.run_map(&entries, group),
        |results| {
            results.map_or_else(|error| replayed.errors.push(error), |rows| done.extend(rows));
            anyhow::Ok(())
        },
    )?;
    done.sort_by_key(|done| done.index);
    let header = if request.thinks { [R::SUBJECT, thinks::COLUMNS] } else { [R::HEADER, ""] };
    replayed.csv.extend(header.concat().bytes());
    done.iter().for_each(|done| replayed.csv.extend(&done.csv));
    replayed.note_agreement(&entries, &done);
    Ok(replayed)
}

fn entries<R: Recording>(table: &Table) -> Result<Vec<Entry<R>>> {
    let entry = |row| {
        let recorded = R::parse(&row)?;
        let (map, rules) = (row.text("map")?, row.optional("rules").unwrap_or("stock"));
        Ok(Entry {
            line: row.line(),
            map: uncell(map).to_owned(),
            rules: rules.to_owned(),
            recorded,
        })
    };
    let entries: Vec<_> = table.rows().map(entry).collect::<Result<_>>()?;
    ensure!(!entries.is_empty(), "it holds no trial and no route");
    Ok(entries)
}

impl Replayed {
    fn note_agreement<R: Recording>(&mut self, entries: &[Entry<R>], done: &[Done]) {
        let differences = done.iter().filter_map(|Done { index, checks, .. }| {
            let Entry { line, map, .. } = &entries[*index];
            checks.iter().find_map(|check| match check {
                Check::Differs(how) => Some(format!("line {line}: {map} {how}")),
                _ => None,
            })
        });
        self.notes.extend(differences.take(MOST_LISTED));
        self.disagrees = !self.notes.is_empty();
        for (column, matter) in R::MATTERS.iter().enumerate() {
            let checks = || done.iter().map(|done| &done.checks[column]);
            let compared = checks().filter(|check| !matches!(check, Check::NotRecorded)).count();
            let agreeing = checks().filter(|check| matches!(check, Check::Agrees)).count();
            if compared > 0 {
                let share = 100.0 * agreeing as f64 / compared as f64;
                let of = words::count(compared, R::NOUN);
                self.notes
                    .push(format!("agreement on {matter}: {agreeing} of {of} ({share:.2} %)"));
            }
        }
    }
}

/// What the rows are run with.
struct Setup<'a> {
    request: &'a Request,
    maps: Vec<MapSource>,
    loader: Loader,
    /// By the name of its one rule set.
    plans: BTreeMap<String, Plan>,
    pool: Pool,
}

impl<'a> Setup<'a> {
    fn new<R>(request: &'a Request, entries: &[Entry<R>]) -> Result<Self> {
        let run = run_of(&request.file)?;
        let (mut paths, mut game) = (request.maps.clone(), request.game.clone());
        if let Some(run) = &run {
            if paths.is_empty() {
                paths.extend(run.maps.iter().filter_map(|map| run.path_of(map)));
            }
            if game.is_empty() {
                game = run.game();
            }
        }
        let seed = request.seed.or(run.as_ref().map(|run| run.settings.seed)).unwrap_or_default();
        let mut plans = BTreeMap::new();
        for Entry { rules, line, .. } in entries {
            if !plans.contains_key(rules) {
                let set = match &run {
                    Some(run) => run.rule_set(rules),
                    None => RuleSet::parse(rules, &NamedSets::new()),
                };
                let set =
                    set.with_context(|| format!("{}: line {line}", request.file.display()))?;
                let roster = Roster::new(vec![set])?;
                plans.insert(
                    rules.clone(),
                    Plan { kinds: Kinds::empty(), roster, seed, ..Plan::default() },
                );
            }
        }
        let found = inputs::find_maps(&paths, Need::Geometry);
        if let Some(problem) = found.errors().next() {
            bail!("{problem}");
        }
        let pool = Pool::new(job::threads(request.jobs));
        Ok(Self { request, maps: found.maps, loader: Loader::new(&game)?, plans, pool })
    }

    /// Runs the entries at `group`, which are all of one map.
    fn run_map<R: Recording>(&self, entries: &[Entry<R>], group: &[usize]) -> Result<Vec<Done>> {
        let at = |entry: &Entry<R>| format!("{}: line {}", self.request.file.display(), entry.line);
        let first = &entries[group[0]];
        let source = self.maps.iter().find(|map| names::key(map.name()) == names::key(&first.map));
        let map = self.loader.load(source.with_context(|| {
            format!("{}: no map {:?} was found; give its folder with --maps", at(first), first.map)
        })?)?;
        let terrain = Terrain::new(&map);
        let mut walkers = BTreeMap::new();
        for rules in group.iter().map(|&index| &entries[index].rules) {
            walkers.entry(rules).or_insert_with(|| Walker::new(&terrain, &self.plans[rules]));
        }
        let run = |tracer: &mut Tracer, &index: &usize| {
            let entry @ Entry { map: name, rules, recorded, .. } = &entries[index];
            let (mut rows, mut thinks) = (Rows::new(""), self.request.thinks.then(Thinks::default));
            let checks = (recorded.run(name, &walkers[rules], tracer, thinks.as_mut(), &mut rows))
                .with_context(|| format!("{}: {}", at(entry), map.name))?;
            if let Some(thinks) = thinks {
                rows = Rows::new("");
                for think in &thinks.all {
                    recorded.write_subject(&mut rows, name, rules);
                    thinks::add(&mut rows, think);
                }
            }
            Ok(Done { index, csv: rows.into_bytes(), checks })
        };
        self.pool.map(group, || Tracer::new(&map.level.world), run).into_iter().collect()
    }
}

/// The run that a file lies in. Without its seed and rule sets the rows would come out otherwise,
/// so a `run.json` that cannot be read is an error, unless it is some other program's.
fn run_of(file: &Path) -> Result<Option<Manifest>> {
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    let path = folder.join(manifest::FILE);
    let is_anothers = |text: String| {
        serde_json::from_str::<serde_json::Value>(&text)
            .is_ok_and(|json| json["tool"] != manifest::TOOL)
    };
    if !path.is_file() || is_anothers(load::read_text(&path)?) {
        return Ok(None);
    }
    Manifest::read(folder).map(Some)
}
