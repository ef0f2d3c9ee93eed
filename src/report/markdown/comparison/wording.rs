//! One change in words.

use crate::audit::lint::Fault;
use crate::compare::{Change, ChangeKind, Effect, LostPlace, State, StuckRise, TripChange};
use crate::mesh::{Kinds, LinkId};
use crate::report::text::faults;
use crate::report::wording::{percent, position};
use crate::walk::Verdict;
use crate::words;

pub fn link(id: LinkId, kinds: Kinds) -> String {
    format!("{kinds} link {id}")
}

pub fn subject(change: &Change) -> String {
    match &change.what {
        ChangeKind::Link { id, kinds, .. } => link(*id, *kinds),
        ChangeKind::Reach(LostPlace { area, areas: 1, .. }) => format!("area {area}"),
        ChangeKind::Reach(LostPlace { area, areas, .. }) => {
            format!("area {area} and {} more", areas - 1)
        }
        ChangeKind::Floor { areas, .. } => words::count(*areas, "area"),
        ChangeKind::Landmark(class) => format!("every {class}"),
        ChangeKind::Trip(trip) => format!("route to {}", trip.ends[1].0),
        ChangeKind::Stuck(StuckRise { is_whole_map: true, .. }) => {
            "stuck events on the map".to_owned()
        }
        ChangeKind::Stuck(_) => "stuck events".to_owned(),
        ChangeKind::Fault(fault) => faults::subject(&fault.subject),
    }
}

/// The columns `what` and `link` of the CSV, and `base` and `head`.
pub fn cells(change: &Change) -> (&'static str, String, [String; 2]) {
    let both = |sides: [&str; 2]| sides.map(str::to_owned);
    match &change.what {
        ChangeKind::Link { id, base, head, .. } => {
            ("link", id.to_string(), both([base.name(), head.name()]))
        }
        ChangeKind::Reach(place) => ("reach", place.area.to_string(), sides(change)),
        ChangeKind::Floor { .. } => ("floor", String::new(), sides(change)),
        ChangeKind::Landmark(class) => ("landmark", class.clone(), sides(change)),
        ChangeKind::Trip(trip) => ("route", String::new(), trip_sides(trip, "")),
        ChangeKind::Stuck(_) => ("stuck", String::new(), sides(change)),
        ChangeKind::Fault(fault) => {
            ("fault", fault.subject.to_string(), fault_sides(change, fault, "absent"))
        }
    }
}

/// In the base and in the head.
pub fn sides(change: &Change) -> [String; 2] {
    let both = |sides: [&str; 2]| sides.map(str::to_owned);
    match &change.what {
        ChangeKind::Link { base, head, .. } => [base, head].map(state),
        ChangeKind::Reach(LostPlace { way_in: Some(_), .. }) => both(["reachable", "unreachable"]),
        ChangeKind::Reach(_) | ChangeKind::Floor { .. } => both(["reachable", "deleted"]),
        ChangeKind::Landmark(_) => both(["present", "absent"]),
        ChangeKind::Trip(trip) => trip_sides(trip, " s"),
        ChangeKind::Stuck(rise) => rise.events.map(|events| events.to_string()),
        ChangeKind::Fault(fault) => fault_sides(change, fault, "no fault"),
    }
}

fn trip_sides(trip: &TripChange, unit: &str) -> [String; 2] {
    let time = |seconds: f32| format!("{seconds:.1}{unit}");
    let head = trip.head.map_or_else(|outcome| outcome.name().to_owned(), time);
    [trip.base_seconds.filter(|_| trip.head.is_ok()).map_or("arrives".to_owned(), time), head]
}

fn fault_sides(change: &Change, fault: &Fault, none: &str) -> [String; 2] {
    let check = fault.check.name();
    if change.effect == Effect::Mended { [check, none] } else { [none, check] }.map(str::to_owned)
}

pub fn state(state: &State) -> String {
    match state.record() {
        Some(record) if record.verdict == Verdict::Flaky => {
            format!("flaky, {} of {} clean", record.counts.clean, record.counts.trials)
        }
        _ => state.name().to_owned(),
    }
}

/// The cause or the refusal, then any reason to doubt the result.
pub fn why(state: &State) -> Vec<String> {
    let Some(record) = state.record() else { return Vec::new() };
    let doubt = Some(record.confidence).filter(|confidence| !confidence.is_full());
    let doubt = doubt.map(|confidence| format!("in doubt: {confidence}"));
    record.why.as_deref().map(str::to_owned).into_iter().chain(doubt).collect()
}

pub fn detail(change: &Change) -> String {
    let mut parts = match &change.what {
        ChangeKind::Link { base, head, .. }
            if head.record().is_none_or(|head| head.why.is_none()) =>
        {
            let cause = base.record().and_then(|base| base.why.as_deref());
            cause.map(|cause| format!("was {cause}")).into_iter().chain(why(head)).collect()
        }
        ChangeKind::Link { head, .. } => why(head),
        ChangeKind::Reach(place) => of_place(place),
        ChangeKind::Floor { share, .. } => {
            vec![format!("{} of the reachable floor is too much to be pruning", percent(*share))]
        }
        ChangeKind::Landmark(_) => {
            vec!["the map has none left, so no route starts or ends at one".to_owned()]
        }
        ChangeKind::Trip(trip) => of_trip(trip),
        ChangeKind::Stuck(StuckRise { worse, better, .. }) => {
            vec![format!("{worse} routes stick more, and {better} less")]
        }
        ChangeKind::Fault(fault) => vec![faults::message(fault)],
    };
    parts.extend(change.excuse.clone());
    parts.join("; ")
}

fn of_place(place: &LostPlace) -> Vec<String> {
    let mut parts: Vec<String> =
        place.way_in.iter().map(|link| format!("the way in was {link}")).collect();
    if place.deleted > 0 {
        parts.push(format!("{} deleted", words::count(place.deleted, "area")));
    }
    if !place.landmarks.is_empty() {
        parts.push(format!("holds {}", place.landmarks.join(", ")));
    }
    parts
}

fn of_trip(trip: &TripChange) -> Vec<String> {
    let [(spawn, start), (_, goal)] = &trip.ends;
    let ends = format!("from {spawn} at {} to {}", position(*start), position(*goal));
    let others =
        (trip.others > 0).then(|| format!("so too {}", words::count(trip.others, "other route")));
    [ends].into_iter().chain(others).collect()
}

/// A few words, such as "drop link 1>2: failed".
pub fn brief(change: &Change) -> String {
    let (_, _, [_, head]) = cells(change);
    format!("{}: {head}", subject(change))
}
