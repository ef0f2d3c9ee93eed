//! One entry of a map's list, in plain text, for the Markdown and the HTML to lay out.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use serde::Serialize;

use super::console_lines::Line;
use super::cost::{self, Cost};
use super::measurement::describe;
use super::mends::{Mender, SiteAdvice, Tip};
use super::text::faults;
use super::{escape, wording};
use crate::audit::causes::{Diagnosis, witness};
use crate::audit::lint::{Fault, Subject};
use crate::audit::map_audit::MapAudit;
use crate::audit::refusals::LostWay;
use crate::audit::sites::{Fate, Fates, Site, Source, Witness};
use crate::bot::{DEEPEST_DROP, Refusal};
use crate::geometry::{Vec3, yaw_of};
use crate::mesh::Kinds;
use crate::movement::Class;
use crate::walk::{LinkResult, SetIndex};

/// A site, a refusal of crossable links, or a fault of the mesh.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry<'a> {
    /// In its own list, from 1.
    pub number: usize,
    /// A cause, a refusal or a lint check.
    pub title: String,
    #[serde(skip)]
    pub position: Vec3,
    pub severity: String,
    /// The classes that it concerns. A fault with none concerns them all.
    pub classes: Vec<&'static str>,
    /// What it costs in a few words or, for a fault, its subject.
    pub brief: String,
    /// What it costs, in sentences. Empty for a fault.
    pub cost: String,
    /// Why a site does not lead its list.
    pub folded: Option<&'static str>,
    /// The most telling first. There is at least one.
    pub examples: Vec<Example>,
    /// Only a site has any.
    pub accounts: Vec<Account>,
    pub mends: Vec<Tip>,
    /// The console lines that make the mend.
    pub lines: Vec<Line>,
    /// The command that writes the proved edit, or empty if there is none.
    pub mend_command: String,
    #[serde(skip)]
    pub results: Vec<&'a LinkResult>,
}

/// What one bot met. An entry has one for each choice that the page's filters can tell apart.
#[derive(Default, Serialize)]
pub struct Example {
    /// The rule set's index.
    pub set: usize,
    pub class: &'static str,
    pub kinds: String,
    /// Empty for a route.
    pub verdict: &'static str,
    /// A link, or "route 12".
    pub subject: String,
    /// A clause that starts in lower case.
    pub finding: String,
    /// Empty where the geometry is complete.
    pub doubts: String,
    /// The console lines that go there.
    pub lines: Vec<Line>,
    /// The command that tells what the bot did.
    pub explain: String,
    /// Its index among its site's witnesses.
    #[serde(skip)]
    pub witness: usize,
}

/// What a site costs under one rule set, for one class or for all.
#[derive(Default, Serialize)]
pub struct Account {
    pub set: usize,
    pub class: Option<&'static str>,
    pub fate: Option<WordedFate>,
    /// These three are empty if the rule set does away with the site.
    pub severity: String,
    pub brief: String,
    pub cost: String,
}

#[derive(Serialize)]
pub struct WordedFate {
    pub name: &'static str,
    pub words: String,
    /// The site to which it moved, or from which.
    pub site: Option<usize>,
}

impl Entry<'_> {
    /// "stops", or "stops, in doubt" where the geometry is incomplete.
    pub fn marked_severity(&self) -> String {
        let mark = if self.examples[0].doubts.is_empty() { "" } else { ", in doubt" };
        format!("{}{mark}", self.severity)
    }

    /// Such as "Map (untried): widen the gap.", or nothing.
    pub fn first_advice(&self) -> String {
        let words = |tip: &Tip| format!("{:?} ({}): {}", tip.who, tip.proof.name(), tip.what);
        self.mends.first().map_or(String::new(), words)
    }
}

/// A map's entries.
pub struct Entries<'a> {
    /// In the order of the audit's sites.
    pub sites: Vec<Entry<'a>>,
    pub refused: Vec<Entry<'a>>,
    /// The gravest first.
    pub faults: Vec<Entry<'a>>,
}

/// What the commands that an entry prints must name.
pub struct Commands<'c> {
    /// The run's folder, as the user gave it.
    pub run: &'c Path,
    /// The arguments with which `mend` finds the same sites on this map.
    pub mend: &'c [String],
}

impl<'a> Entries<'a> {
    /// `advice` is for the audit's sites, in order.
    pub fn new(audit: &MapAudit<'a>, advice: &[SiteAdvice], commands: &Commands) -> Self {
        let writer = Writer { audit, fates: audit.fates(), commands };
        let mut faults: Vec<&Fault> = audit.faults.iter().collect();
        faults.sort_by_key(|fault| fault.severity());
        Self {
            sites: audit
                .sites
                .iter()
                .zip(advice)
                .map(|(site, advice)| writer.site(site, advice))
                .collect(),
            refused: (1..)
                .zip(&audit.lost_ways)
                .map(|(number, way)| writer.lost_way(number, way))
                .collect(),
            faults: (1..).zip(faults).map(|(number, one)| fault(number, one)).collect(),
        }
    }
}

/// What was measured, as a clause that starts in lower case.
pub fn finding(audit: &MapAudit, diagnosis: &Diagnosis) -> String {
    describe(diagnosis.measurement(), &audit.walker.terrain.map.level)
}

struct Writer<'w, 'a> {
    audit: &'w MapAudit<'a>,
    fates: Fates<'w>,
    commands: &'w Commands<'w>,
}

impl<'a> Writer<'_, 'a> {
    fn site(&self, site: &Site<'a>, advice: &SiteAdvice) -> Entry<'a> {
        let classes: Vec<_> =
            [None].into_iter().chain(site.classes().into_iter().map(Some)).collect();
        let sets = self.audit.walker.plan.roster.indices();
        let accounts =
            sets.flat_map(|set| classes.iter().filter_map(move |&c| self.account(site, set, c)));
        let first = self.account(site, site.witness().set, None).unwrap_or_default();
        let mut seen = HashSet::new();
        let is_distinct = |(_, witness): &(usize, &Witness)| {
            let verdict = match witness.source {
                Source::Link(result) => Some(result.verdict()),
                Source::Route(..) => None,
            };
            seen.insert((witness.set, witness.class, witness.link.map(|link| link.kinds), verdict))
        };
        let witnesses = site.witnesses.iter().enumerate().filter(is_distinct);
        let mend = self.commands.mend.iter().map(|argument| escape::argument(argument));
        let mend_command =
            format!("linkwalk mend {} --site {}", mend.collect::<Vec<_>>().join(" "), site.number);
        Entry {
            number: site.number,
            title: site.cause().to_string(),
            position: site.position(),
            severity: first.severity,
            classes: site.classes().into_iter().map(Class::name).collect(),
            brief: first.brief,
            cost: first.cost,
            folded: site.folded.map(cost::folded),
            examples: witnesses
                .map(|(index, witness)| Example { witness: index, ..self.example(witness) })
                .collect(),
            accounts: accounts.collect(),
            mends: advice.mends.clone(),
            lines: advice.lines.clone(),
            mend_command: if advice.proved.is_some() { mend_command } else { String::new() },
            results: site.failures.iter().map(|failure| failure.result).collect(),
        }
    }

    fn account(&self, site: &Site, set: SetIndex, class: Option<Class>) -> Option<Account> {
        let fate = self.fates.of(site, set, class).map(|fate| WordedFate {
            name: fate.name(),
            words: cost::fate(fate),
            site: match fate {
                Fate::Moved(other) | Fate::New(Some(other)) => Some(other),
                _ => None,
            },
        });
        let gone =
            Account { set: set.get(), class: class.map(Class::name), fate, ..Account::default() };
        let Some(toll) = self.audit.toll(site, set, class) else {
            return gone.fate.is_some().then_some(gone);
        };
        let cost = Cost { site, set, class, toll: &toll };
        Some(Account {
            severity: toll.severity.to_string(),
            brief: cost.in_brief(),
            cost: cost.in_sentences(),
            ..gone
        })
    }

    fn example(&self, of: &Witness) -> Example {
        let finding = finding(self.audit, &of.diagnosis);
        let route = match of.source {
            Source::Link(result) => return self.link_example(result, finding),
            Source::Route(route, _) => route,
        };
        let measured = of.diagnosis.measurement();
        let area = self.audit.walker.terrain.mesh[of.diagnosis.area].id;
        Example {
            set: of.set.get(),
            class: of.class.name(),
            kinds: of.link.map_or(Kinds::empty(), |link| link.kinds).to_string(),
            subject: format!("route {}", route.spec.number),
            finding,
            doubts: wording::doubts(of.doubts),
            lines: vec![
                Line::stand_at(measured.spot, yaw_of(measured.facing)),
                Line::mark_area(area),
            ],
            explain: self.explain(&route.spec.number.to_string(), of.class, of.set),
            ..Example::default()
        }
    }

    fn link_example(&self, result: &LinkResult, finding: String) -> Example {
        let (id, trial) = (result.link.id, witness(result).or(result.trials.first()));
        let stand = trial.map(|trial| Line::stand_at(trial.start.feet, trial.start.yaw));
        let mark = id.ladder.map_or_else(|| Line::mark_area(id.from), Line::mark_ladder);
        Example {
            set: result.set.get(),
            class: result.class.name(),
            kinds: result.link.kinds.to_string(),
            verdict: result.verdict().name(),
            subject: id.to_string(),
            finding,
            doubts: wording::doubts(result.confidence),
            lines: stand.into_iter().chain([mark]).collect(),
            explain: self.explain(&id.for_shell(), result.class, result.set),
            witness: 0,
        }
    }

    fn lost_way(&self, number: usize, way: &LostWay<'a>) -> Entry<'a> {
        let (first, mesh) = (way.results[0], self.audit.walker.terrain.mesh);
        let mend = match way.refusal {
            Refusal::BlockedArea => {
                Some((Mender::Mesh, "split the area so that no centre lies under or in anything."))
            }
            Refusal::TooHigh => Some((
                Mender::Mesh,
                "fit the areas' edges to the floor, or add an area between them.",
            )),
            Refusal::TooDeep => None,
            Refusal::Rule(_) => Some((Mender::Bot, "the rule's test is stricter than the gap.")),
        };
        let mend = mend.map(|(who, what)| Tip::untried(who, what));
        let by_rule = |rule| Tip::proved(Mender::Bot, format!("the rule {rule} allows it."));
        let mut seen = HashSet::new();
        let distinct = way
            .results
            .iter()
            .zip(&way.jump_limits)
            .filter(|(r, _)| seen.insert((r.set, r.class, r.link.kinds)));
        let example = |(result, &jump_limit): (&&LinkResult, &f32)| {
            let mut example = self.link_example(result, self.refusal(way, result, jump_limit));
            example.lines.extend(
                way.blocked
                    .filter(|&area| area != result.link.from)
                    .map(|area| Line::mark_area(mesh[area].id)),
            );
            example
        };
        let classes: BTreeSet<Class> = way.results.iter().map(|result| result.class).collect();
        Entry {
            number,
            title: way.refusal.to_string(),
            position: way.blocked.map_or(first.link.point, |area| mesh[area].centre()),
            classes: classes.into_iter().map(Class::name).collect(),
            brief: "refused, though crossable".to_owned(),
            cost: "Every trial crosses, but the planner never sends a bot this way.".to_owned(),
            examples: distinct.map(example).collect(),
            mends: mend.into_iter().chain(way.allowed_by.iter().map(by_rule)).collect(),
            results: way.results.clone(),
            ..Entry::default()
        }
    }

    /// Why the planner refuses one of a lost way's results, as a clause.
    fn refusal(&self, way: &LostWay, result: &LinkResult, jump_limit: f32) -> String {
        let (link, mesh) = (&result.link, self.audit.walker.terrain.mesh);
        match way.refusal {
            Refusal::BlockedArea => format!(
                "area {} is blocked at round start, by something over its centre or a nav blocker",
                mesh[way.blocked.unwrap_or(link.from)].id
            ),
            Refusal::TooHigh => format!(
                "the mesh rises {} from {} to {}, and {} plans for under {jump_limit}",
                wording::size(link.rise),
                link.id.from,
                link.id.to,
                result.class.title(),
            ),
            Refusal::TooDeep => {
                format!(
                    "the drop is {}, and the planner takes none over {DEEPEST_DROP}",
                    -link.rise.round()
                )
            }
            Refusal::Rule(rule) => format!("the rule {rule} refuses {}", link.id),
        }
    }

    /// `subject` is a link or a route's number.
    fn explain(&self, subject: &str, class: Class, set: SetIndex) -> String {
        let (roster, map) = (&self.audit.walker.plan.roster, &self.audit.walker.terrain.map.name);
        let mut command = format!(
            "linkwalk explain {} {} {subject} --class {class}",
            escape::argument(&self.commands.run.to_string_lossy()),
            escape::argument(map),
        );
        if roster.indices().len() > 1 {
            command += &format!(" --rules {}", escape::argument(&roster.set(set).name));
        }
        command
    }
}

fn fault<'a>(number: usize, fault: &Fault) -> Entry<'a> {
    let mark = match &fault.subject {
        Subject::Area(id) => Some(Line::mark_area(*id)),
        Subject::Ladder(id) => Some(Line::mark_ladder(*id)),
        _ => None,
    };
    let mut what = faults::mend(fault.check).to_owned();
    what[..1].make_ascii_lowercase();
    let lines = [Line::stand_at(fault.position, 0.0)].into_iter().chain(mark).collect();
    Entry {
        number,
        title: fault.check.to_string(),
        position: fault.position,
        severity: fault.severity().to_string(),
        classes: fault.classes().iter().map(|class| class.name()).collect(),
        brief: faults::subject(&fault.subject),
        examples: vec![Example { finding: faults::message(fault), lines, ..Example::default() }],
        mends: vec![Tip::untried(Mender::Mesh, what)],
        ..Entry::default()
    }
}
