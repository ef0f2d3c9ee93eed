//! A map's data, as the page's scripts read it.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::pack;
use crate::audit::map_audit::MapAudit;
use crate::audit::picture::{Drawings, MeshChange, Patch};
use crate::audit::sites::{Holdup, RouteTotals, Site};
use crate::audit::tally::{Group, Tally, Totals};
use crate::geometry::Vec3;
use crate::load::Landmark;
use crate::mesh::Kinds;
use crate::movement::Class;
use crate::report::entry::{Entries, Entry};
use crate::report::wording::size;
use crate::walk::{LinkResult, SetIndex, Verdict};

/// So many entries of each of a map's three lists are kept. The page says when there are more.
const MOST_ENTRIES: usize = 1000;
/// Time lost is summed over cubes of this size, in units, and shown at each one's first hold-up.
pub const LOSS_CUBE: f32 = 64.0;

pub fn map(audit: &MapAudit, entries: &Entries, drawings: &Drawings) -> Value {
    let map = audit.walker.terrain.map;
    let list = |entries: &[Entry]| entries.iter().take(MOST_ENTRIES).map(entry).collect::<Value>();
    let sites = audit.sites.iter().zip(&entries.sites).take(MOST_ENTRIES);
    let places = |landmarks: &[Landmark]| {
        landmarks.iter().map(|mark| whole(mark.position)).collect::<Value>()
    };
    let logged = audit.logged.as_ref().map(|logged| {
        pack::spots(logged.spots.iter().map(|spot| (spot.events as u32, spot.position)))
    });
    json!({
        "name": map.name,
        "missingModels": map.level.missing_models.len(),
        "counts": {
            "site": entries.sites.len(),
            "refused": entries.refused.len(),
            "lint": entries.faults.len(),
        },
        "tally": tally(&Tally::of(audit.results)),
        "plan": pack::plan(&map.mesh),
        "spawns": places(&map.level.features.spawns),
        "objectives": places(&map.level.features.objectives),
        "traffic": audit.route_totals.iter().map(|(&bot, totals)| traffic(audit, bot, totals)).collect::<Value>(),
        "logged": logged,
        "site": sites.map(|(one, entry)| site(audit, one, entry, drawings)).collect::<Value>(),
        "refused": list(&entries.refused),
        "lint": list(&entries.faults),
    })
}

fn whole(point: Vec3) -> Value {
    json!(point.round().as_ivec3().to_array())
}

fn entry(entry: &Entry) -> Value {
    let mut value = json!(entry);
    value["position"] = whole(entry.position);
    value["results"] = entry.results.iter().map(|one| result(one)).collect();
    value["holdups"] = json!([]);
    value
}

fn site(audit: &MapAudit, site: &Site, its_entry: &Entry, drawings: &Drawings) -> Value {
    let mut value = entry(its_entry);
    value["holdups"] = site.holdups.iter().map(|one| holdup(audit, one)).collect();
    value["change"] = drawings.changes.get(&site.number).map(change).into();
    for (index, example) in its_entry.examples.iter().enumerate() {
        if let Some(picture) = drawings.pictures.get(&(site.number, example.witness)) {
            value["examples"][index]["picture"] = pack::picture(picture);
        }
    }
    value
}

fn result(result: &LinkResult) -> Value {
    let counts = result.counts();
    json!({
        "set": result.set.get(),
        "class": result.class.name(),
        "kinds": result.link.kinds.to_string(),
        "verdict": result.verdict().name(),
        "link": result.link.id.to_string(),
        "clean": counts.clean,
        "trials": counts.trials,
    })
}

fn holdup(audit: &MapAudit, holdup: &Holdup) -> Value {
    let kinds = holdup.link().map_or(Kinds::empty(), |link| audit.walker.terrain.mesh[link].kinds);
    let then = match (holdup.is_death(), holdup.is_final) {
        (true, _) => "died",
        (false, true) => "got no further",
        (false, false) => "went on",
    };
    json!({
        "set": holdup.route.set.get(),
        "class": holdup.route.spec.class.name(),
        "kinds": kinds.to_string(),
        "route": holdup.route.spec.number,
        "events": holdup.events.len(),
        "seconds": size(holdup.lost_seconds()).to_string(),
        "then": then,
    })
}

/// A row for each rule set, class and combination of kinds, with the count of each verdict.
fn tally(tally: &Tally) -> Value {
    let row = |(group, totals): (&Group, &Totals)| {
        let counts = Verdict::ALL.map(|verdict| (verdict.name(), totals.of(verdict)));
        json!({
            "set": group.set.get(),
            "class": group.class.name(),
            "kinds": group.kinds().to_string(),
            "verdicts": counts.into_iter().filter(|&(_, count)| count > 0).collect::<Value>(),
        })
    };
    tally.groups().map(row).collect()
}

/// Where the first plans of one class's routes lead under one rule set, and where they lose time.
fn traffic(audit: &MapAudit, (set, class): (SetIndex, Class), totals: &RouteTotals) -> Value {
    let mesh = audit.walker.terrain.mesh;
    let mut steps: BTreeMap<_, u32> = BTreeMap::new();
    for route in audit.routes.iter().filter(|route| route.set == set && route.spec.class == class) {
        for pair in route.planned.windows(2) {
            *steps.entry((pair[0].min(pair[1]), pair[0].max(pair[1]))).or_default() += 1;
        }
    }
    let mut losses: BTreeMap<_, (f32, Vec3)> = BTreeMap::new();
    let holdups = audit.sites.iter().flat_map(|site| &site.holdups);
    for holdup in holdups.filter(|one| one.route.set == set && one.route.spec.class == class) {
        let cube = (holdup.position() / LOSS_CUBE).round().as_ivec3().to_array();
        losses.entry(cube).or_insert((0.0, holdup.position())).0 += holdup.lost_seconds();
    }
    let flows =
        steps.into_iter().map(|((a, b), routes)| (routes, [mesh[a].centre(), mesh[b].centre()]));
    let losses = losses.into_values().map(|(seconds, position)| (seconds.ceil() as u32, position));
    json!({
        "set": set.get(),
        "class": class.name(),
        "routes": totals.routes,
        "events": totals.events,
        "flows": pack::flows(flows),
        "losses": pack::spots(losses),
    })
}

fn change(change: &MeshChange) -> Value {
    let patch = |patch: &Patch| {
        let areas = patch.areas.iter().map(|area| {
            json!({
                "id": area.id.0,
                "min": whole(area.bounds.min),
                "max": whole(area.bounds.max),
                "isCrouch": area.is_crouch,
                "isChanged": area.is_changed,
            })
        });
        let links = patch.links.iter().map(|link| {
            json!({
                "point": whole(link.point),
                // In hundredths, so that whole numbers keep the direction.
                "heading": whole(link.heading * 100.0),
                "isChanged": link.is_changed,
            })
        });
        json!({ "areas": areas.collect::<Value>(), "links": links.collect::<Value>() })
    };
    json!({ "reach": change.reach.round() as i32, "before": patch(&change.before), "after": patch(&change.after) })
}
