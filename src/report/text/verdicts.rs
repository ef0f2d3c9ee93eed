//! The table of verdicts by kind of link and class.

use crate::audit::tally::Tally;
use crate::report::table::Table;
use crate::walk::{Plan, SetIndex, Verdict};

/// A link of two kinds counts under both, and once in the total.
pub fn by_kind_and_class(tally: &Tally, plan: &Plan, set: SetIndex) -> Table {
    let heading = ["kind", "class", "links"].into_iter().chain(Verdict::ALL.map(Verdict::name));
    let mut table = Table::new(heading, 2);
    let kinds = plan.kinds.iter().map(|kind| (kind.to_string(), kind));
    let total = (plan.kinds.iter().count() > 1).then(|| ("total".to_owned(), plan.kinds));
    for (name, kinds) in kinds.chain(total) {
        for &class in &plan.classes {
            let totals =
                tally.totals(|g| g.set == set && g.class == class && g.kinds().intersects(kinds));
            if totals.all() > 0 {
                let counts = [totals.all()]
                    .into_iter()
                    .chain(Verdict::ALL.map(|verdict| totals.of(verdict)));
                table.push(
                    [name.clone(), class.to_string()]
                        .into_iter()
                        .chain(counts.map(|n| n.to_string())),
                );
            }
        }
    }
    table
}
