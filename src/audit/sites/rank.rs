//! The order of a map's sites, and which of them lead its list.

use std::cmp::Reverse;

use super::{Severity, Site, Toll};
use crate::movement::Class;

/// A list leads with up to so many sites.
const USUAL_LEADING: usize = 15;
/// It goes on to so many if that is needed to hold `MOST_OF_THE_LOSS`.
const MOST_LEADING: usize = 25;
/// A share of the time that the map's routes lose.
const MOST_OF_THE_LOSS: f32 = 0.8;
/// A site in doubt ranks with the sure ones if it holds up this share of the routes that were
/// walked or, with none walked, if this share of the planned ones takes its links.
const MANY_HELD: f32 = 0.005;
const MANY_PLANNED: f32 = 0.05;

/// Why a site is not among the leading ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Folded {
    /// No class that fails there plays the map.
    ClassAbsent,
    /// No route is held up there or, with none walked, planned through it.
    OffRoutes,
    Rare,
    /// Its geometry is incomplete, and few routes meet it.
    InDoubt,
    /// Enough others cost more.
    Minor,
}

/// Sorts and numbers sites. Each comes with its toll under the first rule set under which it fails.
pub fn rank<'a>(mut sites: Vec<(Site<'a>, Toll)>, plays: impl Fn(Class) -> bool) -> Vec<Site<'a>> {
    for (site, toll) in &mut sites {
        site.folded = reason_to_fold(site, toll, &plays);
    }
    // The bits of floats that are not negative sort as the floats do.
    sites.sort_by_key(|(site, toll)| {
        let can_lead = (site.folded.is_none(), site.folded != Some(Folded::ClassAbsent));
        let lost = toll.lost_per_100_routes().unwrap_or(0.0).to_bits();
        let planned = (!site.impact.cuts_off.is_empty(), site.impact.expected_loss.to_bits());
        let trials = (site.is_sure(), Reverse(toll.severity), toll.failed_trials);
        Reverse((site.seen_in_logs, can_lead, lost, planned, trials))
    });
    let mut unlisted: f32 = sites.iter().map(|(_, toll)| toll.lost_seconds).sum();
    let tolerable = unlisted * (1.0 - MOST_OF_THE_LOSS);
    for (number, (site, toll)) in (1..).zip(&mut sites) {
        site.number = number;
        if number > MOST_LEADING || (number > USUAL_LEADING && unlisted <= tolerable) {
            site.folded.get_or_insert(Folded::Minor);
        }
        unlisted -= toll.lost_seconds;
    }
    sites.into_iter().map(|(site, _)| site).collect()
}

fn reason_to_fold(site: &Site, toll: &Toll, plays: impl Fn(Class) -> bool) -> Option<Folded> {
    let impact = &site.impact;
    let is_fatal = site.is_sure() && impact.cuts_off.iter().chain(&impact.traps).any(|&c| plays(c));
    let (share, many) = match toll.walked.routes {
        0 => (impact.planned_share, MANY_PLANNED),
        _ => (toll.held_share(), MANY_HELD),
    };
    if site.seen_in_logs > 0 || is_fatal {
        None
    } else if !toll.classes.keys().any(|&class| plays(class)) {
        Some(Folded::ClassAbsent)
    } else if share == 0.0 {
        Some(Folded::OffRoutes)
    } else if toll.severity == Severity::Rare {
        Some(Folded::Rare)
    } else {
        (!site.is_sure() && share < many).then_some(Folded::InDoubt)
    }
}
