//! What it means when one link goes from one state to another.

use super::Effect;
use super::chance::{Chance, Score};
use super::side::{LinkRecord, State};
use crate::walk::Verdict::{Crossed, CrossedAnyway, Failed, Flaky, NoStart, Refused};

/// None if the change is of no interest.
pub fn effect(base: &State, head: &State, chance: Chance) -> Option<Effect> {
    match (base, head) {
        (State::Walked(base), State::Walked(head)) => between_walked(base, head, chance),
        (State::Absent | State::Unwalked { is_refused: true }, State::Walked(head)) => {
            newly_taken(head, chance)
        }
        // It may have failed before too.
        (State::Unwalked { .. }, _) => head.is_failing().then_some(Effect::Unsure),
        (State::Walked(base), State::Unwalked { is_refused: true }) => newly_refused(base),
        (_, State::Unwalked { .. }) => base.is_failing().then_some(Effect::Unsure),
        (_, State::Absent) => base.is_failing().then_some(Effect::Mended),
    }
}

fn between_walked(base: &LinkRecord, head: &LinkRecord, chance: Chance) -> Option<Effect> {
    match (base.verdict, head.verdict) {
        (_, Refused | CrossedAnyway) => newly_refused(base),
        (Refused | CrossedAnyway | Failed | NoStart, Crossed) => Some(Effect::Mended),
        (Refused | CrossedAnyway, NoStart) => Some(Effect::Unsure),
        (Refused | CrossedAnyway, Failed | Flaky) => newly_taken(head, chance),
        (Crossed, Failed | NoStart) => Some(Effect::Harm),
        (Crossed, Crossed) | (Failed, Failed) | (NoStart, NoStart) => None,
        (NoStart, Failed | Flaky) | (Failed | Flaky, NoStart) => Some(Effect::Unsure),
        (Flaky, Crossed | Flaky | Failed) | (Crossed | Failed, Flaky) => {
            if chance.is_surely_better(base.clean(), head.clean()) {
                Some(Effect::Harm)
            } else if chance.is_surely_better(head.clean(), base.clean()) {
                Some(Effect::Mended)
            } else {
                (base.verdict != head.verdict).then_some(Effect::Unsure)
            }
        }
    }
}

/// No bot used to be sent this way, so its trials are set against as many clean ones.
fn newly_taken(head: &LinkRecord, chance: Chance) -> Option<Effect> {
    let spotless = Score { good: head.counts.trials, trials: head.counts.trials };
    match head.verdict {
        Failed => Some(Effect::Harm),
        Flaky if chance.is_surely_better(spotless, head.clean()) => Some(Effect::Harm),
        Flaky => Some(Effect::Unsure),
        Crossed | NoStart | Refused | CrossedAnyway => None,
    }
}

fn newly_refused(base: &LinkRecord) -> Option<Effect> {
    match base.verdict {
        Crossed => Some(Effect::Harm),
        Flaky => Some(Effect::Unsure),
        Failed => Some(Effect::Mended),
        NoStart | Refused | CrossedAnyway => None,
    }
}

/// Whether a link that no bot gets through now may have been as bad before, for all the base shows.
pub fn may_have_been_as_bad(base: &State, head: &LinkRecord, chance: Chance) -> bool {
    let Some(tried) = base.record().filter(|base| base.counts.trials > 0) else {
        return base.is_passable();
    };
    base.is_passable()
        && (tried.verdict == Flaky || tried.counts.arrived < tried.counts.trials)
        && !chance.is_surely_better(tried.arrived(), head.arrived())
}

#[cfg(test)]
mod tests {
    use super::Effect::{Harm, Mended, Unsure};
    use super::*;
    use crate::walk::{Counts, Doubts, Verdict};

    fn walked(is_refused: bool, clean: u32, trials: u32) -> State {
        let counts = Counts { trials, clean, arrived: clean };
        let verdict = Verdict::of(is_refused, counts);
        State::Walked(LinkRecord { verdict, counts, confidence: Doubts::empty(), why: None })
    }

    fn allowed(clean: u32, trials: u32) -> State {
        walked(false, clean, trials)
    }

    fn judged(base: State, head: State) -> Option<Effect> {
        effect(&base, &head, Chance::among(1000, 1))
    }

    #[test]
    fn a_crossed_link_is_harmed_by_failing_having_no_start_or_being_refused() {
        for head in [allowed(0, 3), allowed(0, 0), walked(true, 0, 3), walked(true, 3, 3)] {
            assert_eq!(judged(allowed(3, 3), head), Some(Harm));
        }
    }

    #[test]
    fn a_link_that_bots_were_kept_from_is_harm_only_if_it_fails() {
        for base in [walked(true, 0, 3), State::Absent] {
            assert_eq!(judged(base.clone(), allowed(0, 3)), Some(Harm));
            assert_eq!(judged(base.clone(), allowed(1, 3)), Some(Unsure));
            assert_eq!(judged(base.clone(), allowed(8, 24)), Some(Harm));
            assert_ne!(judged(base, allowed(3, 3)), Some(Harm));
        }
    }

    #[test]
    fn a_change_to_or_from_flaky_needs_enough_trials() {
        for (base, head) in [(3, 1), (2, 0), (1, 3), (0, 2)] {
            assert_eq!(judged(allowed(base, 3), allowed(head, 3)), Some(Unsure));
        }
        assert_eq!(judged(allowed(24, 24), allowed(20, 24)), Some(Unsure));
        assert_eq!(judged(allowed(24, 24), allowed(8, 24)), Some(Harm));
        assert_eq!(judged(allowed(22, 24), allowed(2, 24)), Some(Harm));
        assert_eq!(judged(allowed(2, 24), allowed(24, 24)), Some(Mended));
        assert_eq!(judged(allowed(14, 24), allowed(10, 24)), None);
    }

    #[test]
    fn a_failure_that_only_one_side_walked_is_neither_harm_nor_mended() {
        let unwalked = State::Unwalked { is_refused: false };
        assert_eq!(judged(unwalked.clone(), allowed(0, 3)), Some(Unsure));
        assert_eq!(judged(allowed(0, 3), unwalked), Some(Unsure));
    }
}
