//! `sites.csv`: a row for each site and each rule set under which bots fail there.

use std::collections::BTreeSet;

use super::links::Reason;
use crate::audit::causes::Diagnosis;
use crate::audit::map_audit::MapAudit;
use crate::audit::sites::Site;
use crate::formats::rows::Rows;

pub const FILE: &str = "sites.csv";
pub const HEADER: &str = "map,site,rules,cause,severity,x,y,z,classes,links,blocker,have,need,confidence,\
    stuck_per_100_routes,seen_in_logs,mend,seconds_lost_per_100_routes,leading\n";

/// `why` words a diagnosis, and `mend` is the site's first advice.
pub fn write(
    rows: &mut Rows,
    audit: &MapAudit,
    site: &Site,
    why: impl Fn(&Diagnosis) -> Reason<'static>,
    mend: &str,
) {
    let roster = &audit.walker.plan.roster;
    for set in roster.indices() {
        let Some((witness, toll)) =
            site.witnesses_of(set, None).next().zip(audit.toll(site, set, None))
        else {
            continue;
        };
        let results = site.failures.iter().map(|failure| failure.result);
        let links: BTreeSet<_> = results.filter(|r| r.set == set).map(|r| r.link.id).collect();
        let links: Vec<String> = links.iter().map(ToString::to_string).collect();
        let classes: Vec<&str> = toll.classes.keys().map(|class| class.name()).collect();
        let why = why(&witness.diagnosis);
        rows.text(&audit.walker.terrain.map.name).value(site.number).text(&roster.set(set).name);
        rows.word(site.cause().name()).value(toll.severity).point(site.position());
        rows.word(&classes.join("+")).word(&links.join(" ")).text(&why.blocker);
        rows.rounded(why.have, 1).rounded(why.need, 1).value(witness.doubts);
        rows.rounded(toll.stuck_per_100_routes(), 3);
        rows.optional(audit.logged.as_ref().map(|_| site.seen_in_logs)).text(mend);
        rows.rounded(toll.lost_per_100_routes(), 3);
        rows.count(site.folded.is_none().into()).end_row();
    }
}
