//! `summary.md`: a run on one page.

use std::collections::BTreeMap;

use crate::audit::causes::Cause;
use crate::audit::map_audit::MapAudit;
use crate::audit::tally::{Tally, Totals};
use crate::report::entry::Entries;
use crate::report::escape::markdown;
use crate::report::table::Table;
use crate::report::text::verdicts;
use crate::report::wording::{percent, position, some_of};
use crate::walk::{Plan, SetIndex};
use crate::words::count;

/// A list in the summary names so many things. `run.json` has them all.
const MOST_ITEMS: usize = 40;
const MOST_MODELS: usize = 400;
/// A longer list of models is folded away.
const MOST_MODELS_IN_VIEW: usize = 4;

/// What the summary keeps of a map's audit.
pub struct Overview {
    name: String,
    links: usize,
    tally: Tally,
    /// Sure sites, doubtful sites and lint faults.
    counts: [usize; 3],
    first_site: String,
    causes: BTreeMap<(Cause, SetIndex), usize>,
}

impl Overview {
    pub fn of(audit: &MapAudit, entries: &Entries) -> Self {
        let mut causes = BTreeMap::new();
        for failure in audit.sites.iter().flat_map(|site| &site.failures) {
            *causes.entry((failure.diagnosis.cause(), failure.result.set)).or_default() += 1;
        }
        let sure = audit.sites.iter().filter(|site| site.is_sure()).count();
        let first = entries.sites.first();
        Self {
            name: audit.walker.terrain.map.name.clone(),
            links: audit.walker.links.len(),
            tally: Tally::of(audit.results),
            counts: [sure, audit.sites.len() - sure, audit.faults.len()],
            first_site: first.map_or(String::new(), |entry| {
                format!("{} at {}: {}", entry.title, position(entry.position), entry.brief)
            }),
            causes,
        }
    }
}

/// The models that one map lacks.
pub struct Missing<'a> {
    pub map: &'a str,
    pub models: &'a [String],
    pub searched: &'a [String],
}

pub struct Summary<'a> {
    pub name: &'a str,
    pub plan: &'a Plan,
    pub tally: &'a Tally,
    pub maps: usize,
    pub links: usize,
    /// Empty when only verdicts were asked for.
    pub overviews: Vec<Overview>,
    pub missing: Vec<Missing<'a>>,
    pub unread: Vec<&'a str>,
    pub skipped: &'a [String],
    pub warnings: &'a [String],
}

impl Summary<'_> {
    pub fn render(&self) -> String {
        let mut text = format!("# Audit of {}\n\n{}\n", markdown(self.name), self.opening());
        text += &section("Not read", self.unread.iter().map(|error| markdown(error)));
        for set in self.plan.roster.indices() {
            let table = verdicts::by_kind_and_class(self.tally, self.plan, set);
            if !table.is_empty() {
                let name = markdown(&self.plan.roster.set(set).name);
                text += &format!("\n## Verdicts under {name}\n\n{}", table.markdown());
            }
        }
        if !self.overviews.is_empty() {
            text += "\n## Maps\n\nFailing results by rule set, then sites. ";
            text += "Each map's list is in `maps/`, and `report.html` has the pictures.\n\n";
            text += &self.maps_table().markdown();
            let causes = self.causes_table();
            if !causes.is_empty() {
                text += &format!(
                    "\n## Causes\n\nFailing results by rule set.\n\n{}",
                    causes.markdown()
                );
            }
        }
        text += &section("Missing models", self.missing.iter().map(missing_models));
        text += &section("Skipped", self.skipped.iter().map(|line| markdown(line)));
        text + &section("Warnings", self.warnings.iter().map(|line| markdown(line)))
    }

    /// Whether a link can be tried does not depend on the rules, so the first set speaks for all.
    fn opening(&self) -> String {
        let first = self.tally.totals(|group| group.set.get() == 0);
        let share =
            |part: usize, totals: &Totals| percent(part as f32 / totals.all().max(1) as f32);
        let mut text = format!(
            "**{} of links could not be tried** ({} of {}, counting each class): \
            the class fits nowhere at the source, often for want of a model.\n\n",
            share(first.untried, &first),
            first.untried,
            first.all(),
        );
        text += &format!(
            "Walked {} of {}, with {} for each class.",
            count(self.links, "link"),
            count(self.maps, "map"),
            count(self.plan.trials as usize, "trial"),
        );
        if !self.unread.is_empty() {
            text += &format!(" **{} could not be read.**", count(self.unread.len(), "input"));
        }
        text += " A result is one link for one class, and is failing if it is flaky or failed.\n";
        for set in self.plan.roster.indices() {
            let totals = self.tally.totals(|group| group.set == set);
            text += &format!(
                "\n- Under {}: {} failing ({})",
                markdown(&self.plan.roster.set(set).name),
                count(totals.failing(), "result"),
                share(totals.failing(), &totals),
            );
            if totals.doubtful_failures > 0 {
                text += &format!(
                    ", {} of them where the geometry is incomplete",
                    totals.doubtful_failures
                );
            }
            text += ".";
        }
        text
    }

    fn set_names(&self) -> impl Iterator<Item = &str> {
        self.plan.roster.indices().map(|set| self.plan.roster.set(set).name.as_str())
    }

    fn maps_table(&self) -> Table {
        let heading = ["map", "first site", "links"].into_iter().chain(self.set_names());
        let mut table = Table::new(heading.chain(["sure sites", "doubtful", "lint faults"]), 2);
        for map in &self.overviews {
            let failing =
                self.plan.roster.indices().map(|set| map.tally.totals(|g| g.set == set).failing());
            let numbers = [map.links].into_iter().chain(failing).chain(map.counts);
            let words = [map.name.clone(), map.first_site.clone()];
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
                format!("{number} ({})", percent(number as f32 / all.max(1) as f32))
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

fn missing_models(missing: &Missing) -> String {
    let names = |names: &[String]| some_of(names.iter().map(|name| markdown(name)), MOST_MODELS);
    let mut models = names(missing.models);
    if missing.models.len() > MOST_MODELS_IN_VIEW {
        models = format!("<details><summary>Which</summary>\n\n  {models}\n\n  </details>");
    }
    format!(
        "{} lacks {}. Sought in: {}.\n  {models}",
        markdown(missing.map),
        count(missing.models.len(), "solid model"),
        names(missing.searched),
    )
}

/// A list under a heading, or nothing if it is empty. The items are Markdown.
fn section(heading: &str, items: impl ExactSizeIterator<Item = String>) -> String {
    let rest = items.len().saturating_sub(MOST_ITEMS);
    let mut list: String = items.take(MOST_ITEMS).map(|item| format!("- {item}\n")).collect();
    if rest > 0 {
        list += &format!("- `run.json` has {rest} more.\n");
    }
    if list.is_empty() { list } else { format!("\n## {heading}\n\n{list}") }
}
