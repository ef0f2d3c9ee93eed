//! A run's rows, read for a comparison and checked against its manifest and its mesh records.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::Run;
use crate::audit::causes::Cause;
use crate::compare::{LinkRecord, LinkRecords, RouteRecord, Side};
use crate::store::links::{self, LinkRow};
use crate::store::manifest::{self, StoredRuleSet, WalkedMap};
use crate::store::mesh_record::{MeshRecord, StoredMap};
use crate::store::routes::{self, ROUTES_FILE, StoredRoute};

/// A run's results under some of its rule sets.
pub struct Results<'a> {
    run: &'a Run,
    /// By map, then by rule set.
    rows: HashMap<&'a str, HashMap<&'a str, Rows>>,
}

#[derive(Clone, Default)]
struct Rows {
    links: LinkRecords,
    routes: Vec<StoredRoute>,
}

/// The results of one map, with its mesh.
pub struct MapResults<'a> {
    run: &'a Run,
    /// Of the mesh record.
    path: PathBuf,
    stored: StoredMap,
    rows: &'a HashMap<&'a str, Rows>,
}

impl<'a> Results<'a> {
    pub fn read(run: &'a Run, sets: impl Iterator<Item = &'a StoredRuleSet>) -> Result<Self> {
        let blank: HashMap<_, _> = sets.map(|set| (&*set.name, Rows::default())).collect();
        let rows = run.manifest.maps.iter().map(|map| (&*map.name, blank.clone())).collect();
        let mut results = Self { run, rows };
        links::read(&run.folder, |row| {
            if let Some(rows) = results.rows_of(row.map, row.rules)? {
                rows.links.insert((row.link, row.class), link_record(&row));
            }
            Ok(())
        })?;
        let about_routes = || run.folder.join(ROUTES_FILE).display().to_string();
        for route in routes::read(&run.folder)? {
            if let Some(rows) =
                results.rows_of(&route.map, &route.rules).with_context(about_routes)?
            {
                rows.routes.push(route);
            }
        }
        run.manifest.maps.iter().try_for_each(|map| results.check_counts(map))?;
        Ok(results)
    }

    /// None under a rule set that is not being read.
    fn rows_of(&mut self, map: &str, rules: &str) -> Result<Option<&mut Rows>> {
        let sets = self.rows.get_mut(map);
        Ok(sets.with_context(|| format!("{} has no map {map}", manifest::FILE))?.get_mut(rules))
    }

    fn check_counts(&self, map: &WalkedMap) -> Result<()> {
        let (settings, name) = (&self.run.manifest.settings, &map.name);
        let links = map.links.saturating_mul(settings.classes().len());
        let routes = map.routes as usize / settings.rule_sets.len().max(1);
        for rows in self.rows[&**name].values() {
            let counts =
                [(links::FILE, rows.links.len(), links), (ROUTES_FILE, rows.routes.len(), routes)];
            for (file, held, made) in counts {
                let path = self.run.folder.join(file);
                ensure!(
                    held == made,
                    "{}: it has {held} rows for {name}, but the run made {made}",
                    path.display()
                );
            }
        }
        Ok(())
    }

    /// `map` is one of the run's own.
    pub fn map(&self, map: &WalkedMap) -> Result<MapResults<'_>> {
        let path = self.run.path_of(&MeshRecord::file_name(&map.name))?;
        let stored = MeshRecord::read(&path)?;
        let settings = &self.run.manifest.settings;
        let (kinds, chosen) = (settings.kinds(), HashSet::<_>::from_iter(settings.links()));
        let links = stored.mesh.all_links().iter().filter(|link| kinds.intersects(link.kinds));
        let held = links.filter(|link| chosen.is_empty() || chosen.contains(&link.id)).count();
        let results = MapResults { run: self.run, path, stored, rows: &self.rows[&*map.name] };
        results.rows.values().try_for_each(|rows| results.check_links(rows))?;
        let (path, walked) = (results.path.display(), map.links);
        ensure!(held == walked, "{path}: it has {held} links to walk, but the run walked {walked}");
        Ok(results)
    }
}

impl MapResults<'_> {
    /// A row for another link or class would be passed over, and its own link taken as not walked.
    fn check_links(&self, rows: &Rows) -> Result<()> {
        let classes = self.run.manifest.settings.classes();
        let is_stray = |&&(link, class): &&_| {
            self.stored.mesh.link(link).is_err() || !classes.contains(&class)
        };
        match rows.links.keys().filter(is_stray).min() {
            Some((link, class)) => {
                bail!("{}: no link {link} for {class}", self.mismatch(links::FILE))
            }
            None => Ok(()),
        }
    }

    fn mismatch(&self, file: &str) -> String {
        format!("{} does not fit {}", self.run.folder.join(file).display(), self.path.display())
    }

    /// `rules` is one of the sets that were read.
    pub fn side(&self, rules: &StoredRuleSet) -> Result<Side<'_>> {
        let rows = &self.rows[&*rules.name];
        let side =
            self.stored.side(&rules.name).with_context(|| self.path.display().to_string())?;
        let routes: Result<_> = rows.routes.iter().map(|route| self.route_record(route)).collect();
        let routes = routes.with_context(|| self.mismatch(ROUTES_FILE))?;
        Ok(Side { links: rows.links.clone(), routes, ..side })
    }

    fn route_record(&self, route: &StoredRoute) -> Result<RouteRecord> {
        let stuck =
            route.stuck.iter().map(|event| Ok((event.position, self.stored.area(event.area)?)));
        Ok(RouteRecord {
            spec: route.spec,
            planned: route.planned.iter().map(|&id| self.stored.area(id)).collect::<Result<_>>()?,
            outcome: route.outcome,
            ticks: route.ticks,
            end: route.end,
            stuck: stuck.collect::<Result<_>>()?,
        })
    }
}

fn link_record(row: &LinkRow) -> LinkRecord {
    let refusal = (!row.refusal.is_empty()).then(|| row.refusal.into());
    let cause = row.why.as_ref().filter(|why| why.cause != Cause::Unknown.name());
    let why = refusal.or_else(|| cause.map(|why| why.to_string().into()));
    LinkRecord { verdict: row.verdict, counts: row.counts, confidence: row.doubts, why }
}
