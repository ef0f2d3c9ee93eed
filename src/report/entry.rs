//! One entry of a map's list, in plain text, for the Markdown and the HTML to set.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;

use super::measurement::describe;
use super::mends::{Advice, Line, Mend, Mender};
use super::text::faults;
use super::{escape, wording};
use crate::audit::causes::witness;
use crate::audit::impact::Site;
use crate::audit::lint::{Fault, Subject};
use crate::audit::map_audit::MapAudit;
use crate::audit::refusals::LostWay;
use crate::bot::{Beliefs, Refusal};
use crate::geometry::Vec3;
use crate::movement::Class;
use crate::walk::{Doubts, LinkResult};

#[derive(Serialize)]
pub struct Entry<'a> {
    /// A cause, a refusal or a lint check.
    pub title: String,
    #[serde(serialize_with = "whole_units")]
    pub position: Vec3,
    /// A clause that starts in lower case.
    pub finding: String,
    pub classes: String,
    /// In a few words, and in sentences.
    pub brief: String,
    pub impact: String,
    /// Empty where the geometry is complete.
    pub doubts: String,
    pub mends: Vec<Mend>,
    pub lines: Vec<Line>,
    /// The command that tells its trials.
    pub explain: String,
    #[serde(skip)]
    pub results: Vec<&'a LinkResult>,
}

fn whole_units<S: serde::Serializer>(point: &Vec3, serializer: S) -> Result<S::Ok, S::Error> {
    point.round().as_ivec3().to_array().serialize(serializer)
}

/// A map's entries.
pub struct Entries<'a> {
    /// In the order of the audit' sites: the sure ones first.
    pub sites: Vec<Entry<'a>>,
    pub refused: Vec<Entry<'a>>,
    pub faults: Vec<Entry<'a>>,
}

impl<'a> Entries<'a> {
    /// `run` is the run's folder as the user gave it.
    pub fn new(audit: &MapAudit<'a>, run: &Path) -> Self {
        let writer = Writer { audit, run };
        Self {
            sites: audit.sites.iter().map(|site| writer.site(site)).collect(),
            refused: audit.lost_ways.iter().map(|way| writer.lost_way(way)).collect(),
            faults: audit.faults.iter().map(fault).collect(),
        }
    }
}

struct Writer<'w, 'a> {
    audit: &'w MapAudit<'a>,
    run: &'w Path,
}

impl<'a> Writer<'_, 'a> {
    fn site(&self, site: &Site<'a>) -> Entry<'a> {
        let (result, finding) = (site.lead.result, &site.lead.diagnosis.measurement());
        let results: Vec<_> = site.failures.iter().map(|failure| failure.result).collect();
        let Advice { mends, lines } = Advice::on(site, self.audit.walker.terrain.mesh);
        let stand = witness(result).map(|trial| Line::stand_at(trial.start.feet, trial.start.yaw));
        let id = result.link.id;
        let mark = id.ladder.map_or_else(|| Line::mark_area(id.from), Line::mark_ladder);
        let doubts: Doubts = results.iter().map(|result| result.confidence).collect();
        Entry {
            title: site.cause().to_string(),
            position: site.lead.position(),
            finding: describe(finding, &self.audit.walker.terrain.map.level),
            classes: classes(&results),
            brief: wording::impact_in_brief(&site.impact),
            impact: wording::impact(&site.impact),
            doubts: wording::doubts(doubts),
            mends,
            lines: stand.into_iter().chain([mark]).chain(lines).collect(),
            explain: self.explain(result),
            results,
        }
    }

    fn lost_way(&self, way: &LostWay<'a>) -> Entry<'a> {
        let (first, mesh) = (way.results[0], self.audit.walker.terrain.mesh);
        let (link, area) = (&first.link, &mesh[way.blocked.unwrap_or(first.link.from)]);
        let (finding, mend) = match way.refusal {
            Refusal::BlockedArea => (
                format!(
                    "area {} is blocked at round start, by something over its centre or a nav blocker",
                    area.id
                ),
                Some((Mender::Mesh, "split the area so that no centre lies under or in anything.")),
            ),
            Refusal::TooHigh => (
                format!(
                    "the mesh rises {} from {} to {}, and {} plans for under {}",
                    wording::size(link.rise),
                    link.id.from,
                    link.id.to,
                    first.class.title(),
                    Beliefs::of(first.class).jump_limit,
                ),
                Some((
                    Mender::Mesh,
                    "fit the areas' edges to the floor, or add an area between them.",
                )),
            ),
            Refusal::TooDeep => {
                (format!("the drop is {}, and the planner takes 1000", -link.rise.round()), None)
            }
            Refusal::Rule(rule) => (
                format!("the rule {rule} refuses {}", link.id),
                Some((Mender::Bot, "the rule's test is stricter than the gap.")),
            ),
        };
        let by_rule = |rule| Mend { who: Mender::Bot, what: format!("the rule {rule} allows it.") };
        let mend = mend.map(|(who, what)| Mend { who, what: what.to_owned() });
        let stand =
            first.trials.first().map(|trial| Line::stand_at(trial.start.feet, trial.start.yaw));
        Entry {
            title: way.refusal.to_string(),
            position: way.blocked.map_or(link.point, |_| area.centre()),
            finding,
            classes: classes(&way.results),
            brief: "refused, though crossable".to_owned(),
            impact: "Every trial crosses, but the planner never sends a bot this way.".to_owned(),
            doubts: wording::doubts(way.results.iter().map(|result| result.confidence).collect()),
            mends: mend.into_iter().chain(way.allowed_by.iter().map(by_rule)).collect(),
            lines: stand.into_iter().chain([Line::mark_area(area.id)]).collect(),
            explain: self.explain(first),
            results: way.results.clone(),
        }
    }

    fn explain(&self, result: &LinkResult) -> String {
        let (roster, map) = (&self.audit.walker.plan.roster, &self.audit.walker.terrain.map.name);
        let mut command = format!(
            "linkwalk explain {} {} {} --class {}",
            escape::argument(&self.run.to_string_lossy()),
            escape::argument(map),
            result.link.id.for_shell(),
            result.class,
        );
        if roster.indices().len() > 1 {
            command += &format!(" --rules {}", escape::argument(&roster.set(result.set).name));
        }
        command
    }
}

fn classes(results: &[&LinkResult]) -> String {
    let classes: BTreeSet<Class> = results.iter().map(|result| result.class).collect();
    wording::listing(classes.into_iter().map(Class::title))
}

fn fault<'a>(fault: &Fault) -> Entry<'a> {
    let (subject, mark) = match &fault.subject {
        Subject::Area(id) => (format!("area {id}"), Some(Line::mark_area(*id))),
        Subject::Ladder(id) => (format!("ladder {id}"), Some(Line::mark_ladder(*id))),
        Subject::Solid(name) => (name.clone(), None),
    };
    let mut what = faults::mend(fault.check).to_owned();
    what[..1].make_ascii_lowercase();
    Entry {
        title: fault.check.to_string(),
        position: fault.position,
        finding: faults::message(fault),
        classes: String::new(),
        brief: subject,
        impact: String::new(),
        doubts: String::new(),
        mends: vec![Mend { who: Mender::Mesh, what }],
        lines: [Line::stand_at(fault.position, 0.0)].into_iter().chain(mark).collect(),
        explain: String::new(),
        results: Vec::new(),
    }
}
