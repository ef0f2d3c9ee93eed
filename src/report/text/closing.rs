//! What the terminal says when a walk is over: errors first, then the totals, then the worst sites.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use super::{faults, verdicts};
use crate::audit::lint::{Check, Fault, Severity};
use crate::audit::sites::RouteTotals;
use crate::audit::tally::Tally;
use crate::load::Map;
use crate::movement::Class;
use crate::report::escape;
use crate::report::overview::{self, Overview};
use crate::report::table::Table;
use crate::report::wording::some_of;
use crate::store::manifest::Manifest;
use crate::walk::{Doubts, MapResults, Plan, SetIndex};
use crate::words::count;

/// The terminal names no more of a map's errors, and no more maps in one warning.
const MOST_NAMED: usize = 3;
/// It gives no more warnings than this a line each.
const MOST_WARNINGS: usize = 4;
const WORST_SITES: usize = 5;

/// What the terminal says of one map.
pub struct Headlines {
    map: String,
    /// The faults that keep bots from playing it, each with its subject and message.
    pub errors: Vec<(Check, String)>,
    /// The warning about missing models, which is gathered apart since its words differ from map to map.
    missing_models: Option<String>,
    warnings: Vec<String>,
    routes: BTreeMap<(SetIndex, Class), RouteTotals>,
}

impl Headlines {
    pub fn new(map: &Map, results: &MapResults, faults: &[Fault]) -> Self {
        let mut warnings: Vec<String> =
            map.warnings.iter().cloned().chain(map.stale_mesh_warning()).collect();
        if results.links.iter().any(|result| result.confidence.contains(Doubts::UNMODELLED_LADDER))
        {
            warnings.push(
                "a ladder there is not modelled; its links are marked unmodelled-ladder".to_owned(),
            );
        }
        let errors = faults.iter().filter(|fault| fault.severity() == Severity::Error);
        let words = |fault: &Fault| {
            format!("{}: {}", faults::subject(&fault.subject), faults::message(fault))
        };
        Self {
            map: map.name.clone(),
            errors: errors.map(|fault| (fault.check, words(fault))).collect(),
            missing_models: map.missing_models_warning(),
            warnings,
            routes: RouteTotals::by_bot(&results.routes),
        }
    }

    /// Each warning, after the map's name.
    pub fn named_warnings(&self) -> impl Iterator<Item = String> {
        self.missing_models
            .iter()
            .chain(&self.warnings)
            .map(|warning| format!("{}: {warning}", self.map))
    }
}

/// The maps' warnings, with those that several maps share on one line.
pub fn gathered_warnings(maps: &[Headlines]) -> Vec<String> {
    let lacking: Vec<&Headlines> = maps.iter().filter(|map| map.missing_models.is_some()).collect();
    let mut lines: Vec<String> = match lacking[..] {
        [] => Vec::new(),
        [only] => only.named_warnings().take(1).collect(),
        _ => vec![format!(
            "{} lack solid models, which summary.md lists; name the game's folder with --game",
            some_of(lacking.iter().map(|map| &map.map), MOST_NAMED)
        )],
    };
    let mut sharing: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for map in maps {
        map.warnings.iter().for_each(|warning| sharing.entry(warning).or_default().push(&map.map));
    }
    let mut sharing = Vec::from_iter(sharing);
    sharing.sort_by_key(|(_, maps)| std::cmp::Reverse(maps.len()));
    lines.extend(sharing.into_iter().map(|(warning, maps)| match maps[..] {
        [map] => format!("{map}: {warning}"),
        _ => format!("each of {}: {warning}", some_of(maps, MOST_NAMED)),
    }));
    if maps.len() > 1 && lines.len() > MOST_WARNINGS {
        let rest = lines.drain(MOST_WARNINGS - 1..).count();
        lines.push(format!("summary.md has {rest} more"));
    }
    lines
}

/// A walk that is over.
pub struct Closing<'a> {
    pub plan: &'a Plan,
    pub manifest: &'a Manifest,
    pub tally: &'a Tally,
    pub maps: &'a [Headlines],
    /// Empty under `--no-report`.
    pub overviews: &'a [Overview],
    /// Nobody chose the rule set.
    pub has_default_rules: bool,
    /// The run's folder.
    pub out: &'a Path,
}

impl Closing<'_> {
    pub fn text(&self) -> String {
        let mut text = self.errors();
        for set in self.plan.roster.indices() {
            let tables =
                [verdicts::by_kind_and_class(self.tally, self.plan, set), self.routes(set)];
            let tables =
                Vec::from_iter(tables.iter().filter(|table| !table.is_empty()).map(Table::text));
            if !tables.is_empty() {
                let name = escape::line(&self.plan.roster.set(set).name);
                writeln!(text, "Rules: {name}\n{}", tables.join("\n")).ok();
            }
        }
        text += &self.worst_sites();
        text += &self.totals();
        if self.has_default_rules {
            text += "This was the bot of August 2026; --rules latest is today's.\n";
        }
        let first_to_open = if self.manifest.settings.report { "report.html" } else { "links.csv" };
        text + &format!(
            "Results: {}\n",
            escape::line(&self.out.join(first_to_open).to_string_lossy())
        )
    }

    fn errors(&self) -> String {
        let mut text = String::new();
        for map in self.maps.iter().filter(|map| !map.errors.is_empty()) {
            let (name, errors) = (escape::line(&map.map), count(map.errors.len(), "error"));
            writeln!(text, "{name} has {errors}, and bots cannot play it as it is:").ok();
            for (check, message) in map.errors.iter().take(MOST_NAMED) {
                writeln!(text, "  {check}, {}", escape::line(message)).ok();
            }
            if map.errors.len() > MOST_NAMED {
                writeln!(
                    text,
                    "  and {} more, which linkwalk lint lists",
                    map.errors.len() - MOST_NAMED
                )
                .ok();
            }
        }
        if text.is_empty() { text } else { text + "\n" }
    }

    fn routes(&self, set: SetIndex) -> Table {
        let heading = [
            "class",
            "routes",
            "arrived",
            "no path",
            "died",
            "stuck events in 100",
            "seconds lost in 100",
        ];
        let mut table = Table::new(heading, 1);
        for &class in &self.plan.classes {
            let of_maps = self.maps.iter().filter_map(|map| map.routes.get(&(set, class)));
            if let Some(sum) = of_maps.copied().reduce(RouteTotals::plus) {
                let counts =
                    [sum.routes, sum.arrived, sum.no_path, sum.deaths].map(|n| n.to_string());
                let rates = [sum.events as f32, sum.lost_seconds]
                    .into_iter()
                    .flat_map(|all| sum.per_100(all));
                table.push(
                    [class.to_string()]
                        .into_iter()
                        .chain(counts)
                        .chain(rates.map(|rate| format!("{rate:.0}"))),
                );
            }
        }
        table
    }

    fn worst_sites(&self) -> String {
        let worst = overview::worst_sites(self.overviews, WORST_SITES);
        if worst.is_empty() {
            return String::new();
        }
        let sites = count(self.overviews.iter().map(|map| map.sites).sum(), "site");
        let mut text = format!("The worst of {sites}:\n");
        for site in &worst {
            let proof = match site.has_proved_edit {
                true => format!("; mend --site {} has an edit", site.number),
                false => String::new(),
            };
            let line = format!(
                "{} site {}, {} ({}) at {}: {}{proof}",
                site.map, site.number, site.title, site.severity, site.position, site.brief
            );
            writeln!(text, "  {}", escape::line(&line)).ok();
        }
        text + "\n"
    }

    fn totals(&self) -> String {
        let Manifest { maps, trials, seconds, .. } = self.manifest;
        let links = count(maps.iter().map(|map| map.links).sum(), "link");
        let routes = match maps.iter().map(|map| map.routes as usize).sum() {
            0 => String::new(),
            routes => format!(" and {}", count(routes, "route")),
        };
        let (maps, trials) = (count(maps.len(), "map"), count(*trials as usize, "trial"));
        format!("Walked {links} of {maps} in {trials}{routes}, {seconds:.1} s.\n")
    }
}
