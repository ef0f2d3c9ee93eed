//! Carries `mend` through: audits each map, mends it, checks the file, and puts the files in place.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::job::Job;
use super::map_output;
use super::progress::{Progress, STEPS_A_MAP, Stage};
use crate::audit::lint;
use crate::audit::map_audit::MapAudit;
use crate::bot::Terrain;
use crate::formats::nav::{self, NavFile};
use crate::load::{self, Loader, Map, MapSource, MeshOrigin, names, scene_edit};
use crate::mend::{self, Mender, Walked, advice};
use crate::mesh::Kinds;
use crate::movement::Class;
use crate::pool::Pool;
use crate::report::markdown::mends::{self, MendedMap, Verdict};
use crate::report::mends::{bot_change, map_change};
use crate::store::interrupt::Uninterrupted;
use crate::walk::{Plan, Roster, Walker};

pub const REPORT: &str = "mends.md";
pub const TABLE: &str = "mends.csv";
/// A map's steps of progress go in equal shares to the audit, the search and the first check.
const STAGE_STEPS: u64 = STEPS_A_MAP / 3;
/// For each check that a mended mesh fails, how many edits near each harm are taken back.
/// After the last the mesh is not written.
const ROLLBACKS: [usize; 9] = [1, 1, 1, 1, 2, 3, 6, 12, 24];

pub struct Request<'a> {
    pub job: &'a Job,
    /// If any, only these sites of each map are mended.
    pub sites: &'a [usize],
    pub out: &'a Path,
    pub is_in_place: bool,
}

#[derive(Default)]
pub struct Completed {
    pub maps: Vec<MendedMap>,
    /// Each input that was replaced, and its backup.
    pub backups: Vec<(PathBuf, PathBuf)>,
    pub warnings: Vec<String>,
    /// Why it is not the whole job.
    pub errors: Vec<String>,
}

struct Output {
    map: MendedMap,
    /// The mended mesh.
    bytes: Option<Vec<u8>>,
    /// The file that holds the original, unless that is packed in a map or built in.
    source: Option<PathBuf>,
    warnings: Vec<String>,
    lacks_models: bool,
}

/// Nothing is written until every map is done, and then each file appears whole.
pub fn mend(request: &Request, progress: &dyn Progress) -> Result<Completed> {
    let job = request.job;
    ensure!(!job.found.maps.is_empty(), "no map was found or chosen");
    request.check_out()?;
    let (loader, pool) = (Loader::new(&job.game)?, Pool::new(job.jobs));
    let whole_plan = whole_plan(&job.plan)?;
    let (mut done, mut files) = (Completed::default(), Vec::new());
    let work = |source: &MapSource| {
        progress.begin_map(source.name());
        let map = loader.load(source).inspect_err(|_| progress.advance(STEPS_A_MAP))?;
        let work = Work { request, source, whole_plan: whole_plan.as_ref(), pool: &pool, progress };
        work.mend(&map).with_context(|| map.name.clone())
    };
    pool.stream(&job.found.maps, work, |output| match output {
        Ok(output) => request.add(output, &mut done, &mut files),
        Err(error) => {
            done.errors.push(format!("{error:#}"));
            Ok(())
        }
    })?;
    if done.maps.is_empty() {
        return Ok(done);
    }
    let most = done.maps.iter().map(|map| map.sites.len()).max().unwrap_or(0);
    for site in request.sites {
        ensure!(*site <= most, "--site {site}: there is no such site; the list has {most}");
    }
    let unread = job.found.errors().map(ToString::to_string).chain(done.errors.iter().cloned());
    let report = mends::render(&done.maps, &unread.collect::<Vec<_>>());
    files.push((request.out.join(TABLE), mends::csv(&done.maps)));
    files.push((request.out.join(REPORT), report.into_bytes()));
    let stale = request.stale_meshes(&done.maps);
    place(&files, &stale)?;
    Ok(done)
}

impl Request<'_> {
    /// The names that a map's mesh can have in the output folder.
    fn destinations(&self, map: &str) -> [PathBuf; 2] {
        [false, true].map(|is_scene| self.out.join(file_name(map, is_scene)))
    }

    fn is_input(&self, path: &Path) -> bool {
        let mut inputs = self.job.found.maps.iter().flat_map(MapSource::paths);
        path.canonicalize()
            .is_ok_and(|path| inputs.any(|i| i.canonicalize().is_ok_and(|i| i == path)))
    }

    fn check_out(&self) -> Result<()> {
        let out = self.out.display();
        ensure!(self.out.is_dir() || !self.out.exists(), "{out}: it is not a folder");
        for path in self.job.found.maps.iter().flat_map(|map| self.destinations(map.name())) {
            ensure!(
                self.is_in_place || !self.is_input(&path),
                "{}: it is an input; choose another --out, or say --in-place",
                path.display()
            );
        }
        Ok(())
    }

    /// Adds a map's files to those that are to be written. A backup goes before what replaces it.
    fn add(
        &self,
        output: Output,
        done: &mut Completed,
        files: &mut Vec<(PathBuf, Vec<u8>)>,
    ) -> Result<()> {
        let Output { map, bytes, source, mut warnings, lacks_models } = output;
        if let (Some(bytes), Verdict::Written { file, .. }) = (bytes, &map.verdict) {
            match source.filter(|_| self.is_in_place) {
                Some(source) => {
                    let about = || source.display().to_string();
                    let (backup, original) =
                        (free_backup(&source), fs::read(&source).with_context(about)?);
                    let replacement =
                        if names::is_packed(&source) { bzipped(&bytes)? } else { bytes.clone() };
                    files.push((backup.clone(), original));
                    files.push((source.canonicalize().with_context(about)?, replacement));
                    done.backups.push((source, backup));
                }
                None if self.is_in_place => warnings.push(format!(
                    "its mesh is no file of its own, so it is only in {}",
                    self.out.display()
                )),
                None => {}
            }
            let copy = self.out.join(file);
            files.extend((!self.is_input(&copy)).then_some((copy, bytes)));
        }
        if lacks_models && self.job.is_strict {
            done.errors.push(format!("--strict: solid models are missing on {}", map.name));
        }
        done.warnings.extend(warnings.iter().map(|warning| format!("{}: {warning}", map.name)));
        done.maps.push(map);
        Ok(())
    }

    /// What an earlier `mend` wrote here for maps that now have no edit. It would pass for theirs.
    fn stale_meshes(&self, maps: &[MendedMap]) -> Vec<PathBuf> {
        let rows = csv::Reader::from_path(self.out.join(TABLE)).into_iter();
        let earlier: Vec<_> = rows.flat_map(csv::Reader::into_records).flatten().collect();
        let was_mended = |name: &str| earlier.iter().any(|row| row.get(0) == Some(name));
        let unmended =
            maps.iter().filter(|map| map.edits().next().is_none() && was_mended(&map.name));
        let paths = unmended.flat_map(|map| self.destinations(&map.name));
        paths.filter(|path| path.is_file() && !self.is_input(path)).collect()
    }
}

fn file_name(map: &str, is_scene: bool) -> String {
    format!("{map}.{}", if is_scene { "scene.toml" } else { "nav" })
}

/// `NAME.nav.bak`, or `.bak2` and so on, so that no earlier backup is lost.
fn free_backup(file: &Path) -> PathBuf {
    let endings =
        ["bak".to_owned()].into_iter().chain((2..).map(|number: u32| format!("bak{number}")));
    let mut paths = endings.map(|ending| file.with_added_extension(ending));
    paths.find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}

fn bzipped(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::best());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

/// Writes every file beside its place before it renames any, so a full disk changes nothing.
fn place(files: &[(PathBuf, Vec<u8>)], stale: &[PathBuf]) -> Result<()> {
    let _held = Uninterrupted::begin();
    let stage = |(path, bytes): &(PathBuf, Vec<u8>)| {
        let folder = std::path::absolute(path)?.parent().context("it has no folder")?.to_owned();
        ensure!(!path.is_dir(), "it is a folder");
        fs::create_dir_all(&folder)?;
        let create = |name: &Path| fs::File::create_new(name);
        let mut staged = tempfile::Builder::new().prefix(".mend-").make_in(folder, create)?;
        staged.write_all(bytes)?;
        staged.as_file().sync_all()?;
        if let Ok(old) = fs::metadata(path) {
            staged.as_file().set_permissions(old.permissions())?;
        }
        Ok(staged.into_temp_path())
    };
    let about = |path: &Path| format!("cannot write {}", path.display());
    let staged = files.iter().map(|file| stage(file).with_context(|| about(&file.0)));
    for (staged, (path, _)) in staged.collect::<Result<Vec<_>>>()?.into_iter().zip(files) {
        staged.persist(path).with_context(|| about(path))?;
    }
    stale.iter().try_for_each(|path| fs::remove_file(path).with_context(|| about(path)))
}

/// The plan of the last check, which covers every link and class. None if the job's own does.
fn whole_plan(plan: &Plan) -> Result<Option<Plan>> {
    let classes = mend::guarded_classes(plan);
    if plan.kinds == Kinds::all() && plan.links.is_empty() && plan.classes == classes {
        return Ok(None);
    }
    let sets = plan.roster.indices().map(|set| plan.roster.set(set).clone());
    Ok(Some(Plan {
        kinds: Kinds::all(),
        classes,
        are_classes_named: plan.are_classes_named && plan.classes.contains(&Class::Juggernaut),
        roster: Roster::new(sets.collect())?,
        links: Vec::new(),
        ..*plan
    }))
}

struct Work<'a> {
    request: &'a Request<'a>,
    source: &'a MapSource,
    whole_plan: Option<&'a Plan>,
    pool: &'a Pool,
    progress: &'a dyn Progress,
}

impl Work<'_> {
    fn mend(&self, map: &Map) -> Result<Output> {
        let (job, pool, progress) = (self.request.job, self.pool, self.progress);
        let terrain = Terrain::new(map);
        let walker = Walker::new(&terrain, &job.plan);
        let results = map_output::walk(&walker, pool, progress, STAGE_STEPS);
        let faults = lint::of_map(&terrain, pool);
        let audit = MapAudit::new(&walker, &results, &faults, job.logs.on(&map.name), pool);
        let whole = self.whole_plan.map(|plan| {
            let walker = Walker::new(&terrain, plan);
            (map_output::walk(&walker, pool, progress, 0), walker)
        });
        let (whole_results, whole_walker) =
            whole.as_ref().map_or((&results, &walker), |w| (&w.0, &w.1));
        let original = Walked { walker: whole_walker, results: whole_results, faults: &faults };

        let mut mender = Mender::new(&audit, &whole_results.links, self.request.sites);
        let stage = Stage::new(progress, STAGE_STEPS, mender.tasks());
        mender.work(pool, || stage.finish_task())?;
        drop(stage);
        let others = |site| {
            let bots =
                advice::bot_changes(site).into_iter().map(move |change| bot_change(&change, site));
            advice::map_change(site).map(map_change).into_iter().chain(bots).collect()
        };
        let mut mended = MendedMap {
            name: map.name.clone(),
            outcomes: Vec::new(),
            sites: audit
                .sites
                .iter()
                .map(|site| (site.cause().to_string(), others(site)))
                .collect(),
            totals: Vec::new(),
            verdict: Verdict::NoEdit,
        };
        let bytes = self.settle(&original, &mut mender, &mut mended)?;
        mended.outcomes = mender.outcomes();
        Ok(Output {
            map: mended,
            bytes,
            source: match &map.mesh_origin {
                MeshOrigin::Loose(path) => Some(path.clone()),
                MeshOrigin::Scene => self.source.paths().first().map(PathBuf::from),
                MeshOrigin::Packed(_) => None,
            },
            warnings: map.warnings.iter().cloned().chain(map.gaps()).collect(),
            lacks_models: !map.level.missing_models.is_empty(),
        })
    }

    /// Checks the mended file and takes edits back until it does no harm. Returns that file.
    fn settle(
        &self,
        original: &Walked,
        mender: &mut Mender,
        mended: &mut MendedMap,
    ) -> Result<Option<Vec<u8>>> {
        let (plan, map) = (original.walker.plan, original.walker.terrain.map);
        let (mut steps, mut rollbacks) = (STEPS_A_MAP - 2 * STAGE_STEPS, ROLLBACKS.into_iter());
        while let Some(nav) = mender.nav() {
            let (bytes, reread) = self.write_and_read(map, &nav)?;
            let terrain = Terrain::new(&reread);
            let walker = Walker::new(&terrain, plan);
            let results =
                map_output::walk(&walker, self.pool, self.progress, std::mem::take(&mut steps));
            let faults = lint::of_map(&terrain, self.pool);
            let head = Walked { walker: &walker, results: &results, faults: &faults };
            let mut harms = original.harms_in(&head, self.pool);
            if harms.is_empty() {
                let totals = |set| {
                    (plan.roster.set(set).name.clone(), [original.totals(set), head.totals(set)])
                };
                mended.totals = plan.roster.indices().map(totals).collect();
                let file = file_name(&map.name, map.is_scene());
                let needs_analysis = !map.is_scene() && map.nav.analysed && !nav.analysed;
                mended.verdict = Verdict::Written { file, needs_analysis };
                return Ok(Some(bytes));
            }
            let Some(count) = rollbacks.next() else {
                mended.verdict = Verdict::Withheld(harms.swap_remove(0));
                break;
            };
            mender.roll_back(&harms, count)?;
            mender.work(self.pool, || {})?;
        }
        self.progress.advance(steps);
        Ok(None)
    }

    /// The bytes of a mended mesh's file, and the map that a user gets from them.
    fn write_and_read(&self, map: &Map, nav: &NavFile) -> Result<(Vec<u8>, Map)> {
        let Some(text) = self.source.scene_text() else {
            let bytes = nav::write(nav);
            let reread = map.with_nav(nav::read(&bytes)?)?;
            return Ok((bytes, reread));
        };
        let mut text = scene_edit::with_mesh(&text?, nav)?;
        let reread = load::scene_from_text(&map.name, &text)?;
        let original = self.source.paths().first().map(fs::read).transpose()?.unwrap_or_default();
        if original.contains(&b'\r') {
            text = text.replace('\n', "\r\n");
        }
        Ok((text.into_bytes(), reread))
    }
}
