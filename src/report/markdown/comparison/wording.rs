//! One change in words.

use crate::compare::{Change, ChangeKind, Effect, LostPlace, State};
use crate::mesh::{Kinds, LinkId};
use crate::report::text::faults;
use crate::walk::Verdict;
use crate::words;

pub fn link(id: LinkId, kinds: Kinds) -> String {
    format!("{kinds} link {id}")
}

pub fn subject(change: &Change) -> String {
    match &change.what {
        ChangeKind::Link { id, kinds, .. } => link(*id, *kinds),
        ChangeKind::Reach(LostPlace { way_in, areas: 1, .. }) => format!("area {}", way_in.to),
        ChangeKind::Reach(LostPlace { way_in, areas, .. }) => {
            format!("area {} and {} more", way_in.to, areas - 1)
        }
        ChangeKind::Fault(fault) => faults::subject(&fault.subject),
    }
}

/// In the base and in the head.
pub fn sides(change: &Change) -> [String; 2] {
    match &change.what {
        ChangeKind::Link { base, head, .. } => [base, head].map(state),
        ChangeKind::Reach(_) => ["reachable", "unreachable"].map(str::to_owned),
        ChangeKind::Fault(fault) if change.effect == Effect::Mended => {
            [fault.check.name(), "no fault"].map(str::to_owned)
        }
        ChangeKind::Fault(fault) => ["no fault", fault.check.name()].map(str::to_owned),
    }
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
        ChangeKind::Fault(fault) => vec![faults::message(fault)],
    };
    parts.extend(change.excuse.clone());
    parts.join("; ")
}

fn of_place(place: &LostPlace) -> Vec<String> {
    let mut parts = vec![format!("the way in was {}", place.way_in)];
    if place.deleted > 0 {
        parts.push(format!("{} deleted", words::count(place.deleted, "area")));
    }
    if !place.landmarks.is_empty() {
        parts.push(format!("holds {}", place.landmarks.join(", ")));
    }
    parts
}

/// A few words, such as "drop link 1>2: failed".
pub fn brief(change: &Change) -> String {
    let now = match &change.what {
        ChangeKind::Link { head, .. } => head.name(),
        ChangeKind::Reach(_) => "unreachable",
        ChangeKind::Fault(fault) => fault.check.name(),
    };
    format!("{}: {now}", subject(change))
}
