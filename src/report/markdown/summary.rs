//! `summary.md`: a run on one page.
//!
//! The prose is in `summary.md.j2`. This gathers what it names.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;

use super::template;
use crate::audit::causes::Cause;
use crate::audit::sites::RouteTotals;
use crate::audit::tally::Tally;
use crate::report::cost::figure;
use crate::report::overview::{Headline, Overview, worst_sites};
use crate::report::table::Table;
use crate::report::text::verdicts;
use crate::report::wording::{percent, position};
use crate::store::manifest::Manifest;
use crate::walk::{Plan, SetIndex};

/// A list in the summary names so many things. `run.json` has them all.
const MOST_ITEMS: usize = 40;
const MOST_MODELS: usize = 400;
/// So many errors and sites fit on the first screen.
const MOST_ERRORS: usize = 6;
const MOST_SITES: usize = 8;
const MOST_UNFOUND: usize = 15;

pub struct Summary<'a> {
    pub plan: &'a Plan,
    pub manifest: &'a Manifest,
    pub tally: &'a Tally,
    /// Empty when only verdicts were asked for.
    pub overviews: &'a [Overview],
}

#[derive(Serialize)]
struct Page<'a> {
    name: &'a str,
    has_reports: bool,
    maps: usize,
    links: usize,
    trials: u32,
    untried: Share,
    maps_with_errors: usize,
    errors: Vec<&'a Headline>,
    more_errors: usize,
    sites: usize,
    leading: usize,
    /// The leading sites for which an edit of the mesh was proved.
    proved: usize,
    /// Those of them that are in doubt.
    proved_in_doubt: usize,
    logged: Option<Share>,
    sets: Vec<UnderSet<'a>>,
    worst: Option<String>,
    unfound: Option<String>,
    routes: Option<String>,
    maps_table: Option<String>,
    causes: Option<String>,
    missing: Vec<Missing<'a>>,
    unread: Vec<&'a str>,
    skipped: &'a [String],
    warnings: &'a [String],
    most_items: usize,
    most_models: usize,
}

#[derive(Serialize)]
struct Share {
    part: usize,
    all: usize,
    share: String,
}

impl Share {
    fn new(part: usize, all: usize) -> Self {
        Self { part, all, share: percent(part as f32 / all.max(1) as f32) }
    }
}

#[derive(Serialize)]
struct UnderSet<'a> {
    name: &'a str,
    failing: Share,
    doubtful: usize,
    verdicts: Option<String>,
}

/// The models that one map lacks.
#[derive(Serialize)]
struct Missing<'a> {
    map: &'a str,
    models: &'a [String],
    searched: &'a [String],
}

fn unless_empty(table: Table) -> Option<String> {
    (!table.is_empty()).then(|| table.markdown())
}

impl Summary<'_> {
    pub fn render(&self) -> Result<String> {
        let (manifest, overviews) = (self.manifest, self.overviews);
        // Whether a link can be tried does not depend on the rules, so the first set speaks for all.
        let first = self.tally.totals(|group| group.set == SetIndex::FIRST);
        let leading = || overviews.iter().flat_map(|map| &map.leading);
        let mut errors: Vec<&Headline> = overviews.iter().flat_map(|map| &map.errors).collect();
        // Every map's first error comes before any map's second.
        errors.sort_by_key(|error| error.number);
        let more_errors = errors.split_off(errors.len().min(MOST_ERRORS)).len();
        let logs = overviews.iter().filter_map(|map| map.logged.as_ref());
        let logged =
            logs.map(|log| (log.at_sites, log.events)).reduce(|a, b| (a.0 + b.0, a.1 + b.1));
        let lacking = manifest.maps.iter().filter(|map| !map.missing_models.is_empty());
        let page = Page {
            name: &manifest.settings.name,
            has_reports: !overviews.is_empty(),
            maps: manifest.maps.len(),
            links: manifest.maps.iter().map(|map| map.links).sum(),
            trials: self.plan.trials,
            untried: Share::new(first.untried, first.all()),
            maps_with_errors: overviews.iter().filter(|map| !map.errors.is_empty()).count(),
            errors,
            more_errors,
            sites: overviews.iter().map(|map| map.sites).sum(),
            leading: leading().count(),
            proved: leading().filter(|site| site.has_proved_edit).count(),
            proved_in_doubt: leading().filter(|site| site.has_proved_edit && !site.is_sure).count(),
            logged: logged.map(|(at_sites, events)| Share::new(at_sites, events)),
            sets: self.plan.roster.indices().map(|set| self.under(set)).collect(),
            worst: unless_empty(self.worst_table()),
            unfound: unless_empty(self.unfound_table()),
            routes: unless_empty(self.routes_table()),
            maps_table: unless_empty(self.maps_table()),
            causes: unless_empty(self.causes_table()),
            missing: lacking
                .map(|map| Missing {
                    map: &map.name,
                    models: &map.missing_models,
                    searched: &map.searched,
                })
                .collect(),
            unread: manifest.unread.iter().map(|unread| unread.error.as_str()).collect(),
            skipped: &manifest.skipped,
            warnings: &manifest.warnings,
            most_items: MOST_ITEMS,
            most_models: MOST_MODELS,
        };
        template::render(include_str!("summary.md.j2"), &page)
    }

    fn under(&self, set: SetIndex) -> UnderSet<'_> {
        let totals = self.tally.totals(|group| group.set == set);
        UnderSet {
            name: &self.plan.roster.set(set).name,
            failing: Share::new(totals.failing(), totals.all()),
            doubtful: totals.doubtful_failures,
            verdicts: unless_empty(verdicts::by_kind_and_class(self.tally, self.plan, set)),
        }
    }

    fn set_names(&self) -> impl Iterator<Item = &str> {
        self.plan.roster.indices().map(|set| self.plan.roster.set(set).name.as_str())
    }

    fn worst_table(&self) -> Table {
        let mut table = Table::new(["map", "site", "cause", "severity", "position", "cost"], 6);
        for site in worst_sites(self.overviews, MOST_SITES) {
            table.push([
                &site.map,
                &site.number.to_string(),
                &site.title,
                &site.severity,
                &site.position,
                &site.brief,
            ]);
        }
        table
    }

    fn unfound_table(&self) -> Table {
        let mut spots = Vec::new();
        for map in self.overviews {
            spots.extend(
                map.logged.iter().flat_map(|log| &log.unfound).map(|spot| (&map.name, spot)),
            );
        }
        spots.sort_by_key(|(_, spot)| Reverse(spot.events));
        let mut table = Table::new(["map", "not found at", "events"], 2);
        for (map, spot) in spots.into_iter().take(MOST_UNFOUND) {
            table.push([map, &position(spot.position), &spot.events.to_string()]);
        }
        table
    }

    fn routes_table(&self) -> Table {
        let mut by_bot: BTreeMap<_, RouteTotals> = BTreeMap::new();
        for (&bot, &totals) in self.overviews.iter().flat_map(|map| &map.routes) {
            by_bot.entry(bot).and_modify(|sum| *sum = sum.plus(totals)).or_insert(totals);
        }
        let heading = [
            "rules",
            "class",
            "routes",
            "arrive",
            "no path",
            "deaths",
            "stuck events",
            "seconds lost",
        ];
        let mut table = Table::new(heading, 2);
        for ((set, class), totals) in by_bot {
            let share = |part: usize| Share::new(part, totals.routes).share;
            let per_100 = |amount: f32| figure(totals.per_100(amount).unwrap_or(0.0));
            table.push([
                self.plan.roster.set(set).name.clone(),
                class.to_string(),
                totals.routes.to_string(),
                share(totals.arrived),
                share(totals.no_path),
                per_100(totals.deaths as f32),
                per_100(totals.events as f32),
                per_100(totals.lost_seconds),
            ]);
        }
        table
    }

    fn maps_table(&self) -> Table {
        let heading = ["map", "first site", "links"].into_iter().chain(self.set_names());
        let mut table =
            Table::new(heading.chain(["leading sites", "all sites", "errors", "lint faults"]), 2);
        for map in self.overviews {
            let failing =
                self.plan.roster.indices().map(|set| map.tally.totals(|g| g.set == set).failing());
            let counts = [map.leading.len(), map.sites, map.errors.len(), map.faults];
            let numbers = [map.links].into_iter().chain(failing).chain(counts);
            let first = map
                .leading
                .first()
                .map(|site| format!("{} at {}: {}", site.title, site.position, site.brief));
            let words = [map.name.clone(), first.unwrap_or_default()];
            table.push(words.into_iter().chain(numbers.map(|number| number.to_string())));
        }
        table
    }

    fn causes_table(&self) -> Table {
        let mut by_cause: BTreeMap<Cause, Vec<usize>> = BTreeMap::new();
        for (&(cause, set), number) in self.overviews.iter().flat_map(|map| &map.causes) {
            by_cause.entry(cause).or_insert_with(|| vec![0; self.set_names().count()])
                [set.get()] += number;
        }
        let mut rows: Vec<_> = by_cause.into_iter().collect();
        rows.sort_by(|a, b| b.1.cmp(&a.1));
        let mut table = Table::new(["cause"].into_iter().chain(self.set_names()), 1);
        for (cause, numbers) in rows {
            let cell = |(set, number): (SetIndex, usize)| {
                let all = self.tally.totals(|group| group.set == set).failing();
                format!("{number} ({})", Share::new(number, all).share)
            };
            table.push(
                [cause.to_string()]
                    .into_iter()
                    .chain(self.plan.roster.indices().zip(numbers).map(cell)),
            );
        }
        table
    }
}
