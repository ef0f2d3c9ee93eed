//! What the summary and the terminal keep of a map once it is out of memory.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::entry::{Entries, Entry};
use super::wording::position;
use crate::audit::causes::Cause;
use crate::audit::map_audit::MapAudit;
use crate::audit::sites::{Logged, RouteTotals, Site};
use crate::audit::tally::Tally;
use crate::movement::Class;
use crate::walk::SetIndex;

#[derive(Clone)]
pub struct Overview {
    pub name: String,
    pub links: usize,
    pub tally: Tally,
    pub errors: Vec<Headline>,
    /// The leading sites, in order.
    pub leading: Vec<Headline>,
    pub sites: usize,
    pub faults: usize,
    pub causes: BTreeMap<(Cause, SetIndex), usize>,
    pub routes: BTreeMap<(SetIndex, Class), RouteTotals>,
    pub logged: Option<Logged>,
}

/// A site or an error in one line of plain text.
#[derive(Clone, Serialize)]
pub struct Headline {
    pub map: String,
    pub number: usize,
    /// A cause or a lint check.
    pub title: String,
    pub position: String,
    /// With ", in doubt" where the geometry is incomplete.
    pub severity: String,
    /// What a site costs, or an error's subject and message.
    pub brief: String,
    pub has_proved_edit: bool,
    pub is_sure: bool,
    /// Orders the sites of different maps: logged events, then the seconds lost. The bits of floats
    /// that are not negative sort as the floats do.
    #[serde(skip)]
    weight: (usize, u32),
}

impl Overview {
    pub fn of(audit: &MapAudit, entries: &Entries) -> Self {
        let name = &audit.walker.terrain.map.name;
        let mut causes = BTreeMap::new();
        for failure in audit.sites.iter().flat_map(|site| &site.failures) {
            *causes.entry((failure.diagnosis.cause(), failure.result.set)).or_default() += 1;
        }
        let headline = |entry: &Entry, brief: &str, weight| Headline {
            map: name.clone(),
            number: entry.number,
            title: entry.title.clone(),
            position: position(entry.position),
            severity: entry.marked_severity(),
            brief: brief.to_owned(),
            has_proved_edit: !entry.mend_command.is_empty(),
            is_sure: entry.examples[0].doubts.is_empty(),
            weight,
        };
        let error = |entry: &Entry| {
            headline(entry, &format!("{}: {}", entry.brief, entry.examples[0].finding), (0, 0))
        };
        let site = |(site, entry): (&Site, &Entry)| {
            let walked = audit.first_toll(site).and_then(|toll| toll.lost_per_100_routes());
            let lost = walked.unwrap_or(site.impact.expected_loss);
            headline(entry, &entry.brief, (site.seen_in_logs, lost.to_bits()))
        };
        Self {
            name: name.clone(),
            links: audit.walker.links.len(),
            tally: Tally::of(audit.results),
            errors: entries.faults[..audit.errors().count()].iter().map(error).collect(),
            leading: audit.leading().iter().zip(&entries.sites).map(site).collect(),
            sites: audit.sites.len(),
            faults: audit.faults.len(),
            causes,
            routes: audit.route_totals.clone(),
            logged: audit.logged.clone(),
        }
    }
}

/// The worst of all the maps' leading sites. Those of one map keep their order.
pub fn worst_sites(overviews: &[Overview], most: usize) -> Vec<&Headline> {
    let mut all = Vec::new();
    for map in overviews {
        // A site weighs at least as much as any that its map ranks after it.
        let mut weight = (0, 0);
        for site in map.leading.iter().rev() {
            weight = site.weight.max(weight);
            all.push((weight, site));
        }
    }
    all.sort_by_key(|&(weight, site)| (Reverse(weight), site.number));
    all.into_iter().take(most).map(|(_, site)| site).collect()
}
