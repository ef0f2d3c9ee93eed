//! The faults that only one side has, judged by their severity.

use super::{Change, Effect, Side};
use crate::audit::lint::{self, Check, Fault, Linted};

/// A mesh's faults, and the checks that looked for them.
#[derive(Clone, Copy)]
pub struct Lint<'a> {
    pub faults: &'a [Fault],
    /// None in a run of 0.1.0, which did not record them.
    pub checks: Option<&'a [Check]>,
}

impl<'a> Lint<'a> {
    pub fn by_every_check(faults: &'a [Fault]) -> Self {
        Self { faults, checks: Some(&Check::ALL) }
    }

    /// Whether this side ran a check as the other side did.
    fn shares(self, check: Check, other: Self) -> bool {
        match (self.checks, other.checks) {
            (None, None) => true,
            (Some(own), Some(theirs)) => own.contains(&check) && theirs.contains(&check),
            (Some(_), None) | (None, Some(_)) => Check::AS_IN_0_1.contains(&check),
        }
    }
}

pub(super) fn changes(base: &Side, head: &Side) -> Vec<Change> {
    let (Some(old), Some(new)) = (base.lint, head.lint) else { return Vec::new() };
    let before = Linted { mesh: base.mesh, faults: old.faults };
    let after = Linted { mesh: head.mesh, faults: new.faults };
    let only_in = |this, other| {
        let faults = lint::only_in(this, other, base.world == head.world).into_iter();
        faults.filter(move |fault| old.shares(fault.check, new))
    };
    let effect =
        |fault: &Fault| if fault.severity().is_harm() { Effect::Harm } else { Effect::Note };
    let new = only_in(after, before).map(|fault| Change::of_fault(effect(fault), fault));
    new.chain(only_in(before, after).map(|fault| Change::of_fault(Effect::Mended, fault))).collect()
}
