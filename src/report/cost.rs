//! What a site costs, in a mapper's words. The words follow its severity.

use super::wording::{classes, percent};
use crate::audit::impact::Detour;
use crate::audit::sites::{Fate, Folded, Severity, Site, Toll};
use crate::movement::Class;
use crate::walk::SetIndex;
use crate::words::count;

/// One site under one rule set, for one class or for all.
pub struct Cost<'s> {
    pub site: &'s Site<'s>,
    pub set: SetIndex,
    pub class: Option<Class>,
    pub toll: &'s Toll,
}

impl Cost<'_> {
    /// The few words that explain a site's rank.
    pub fn in_brief(&self) -> String {
        let (site, [cut_off, trapped]) = (self.site, self.fatal_to());
        let routes = match (self.toll.lost_per_100_routes(), self.planned_share()) {
            (Some(0.0), _) => "no route is held up".to_owned(),
            (Some(lost), _) => format!("{} s lost in 100 routes", figure(lost)),
            (None, Some(0.0)) => "off the routes".to_owned(),
            (None, Some(share)) => format!("on {} of routes", percent(share)),
            (None, None) => {
                format!("{} of {} trials fail", self.toll.failed_trials, self.toll.trials)
            }
        };
        let parts = [
            (site.seen_in_logs > 0)
                .then(|| format!("{} in server logs", count(site.seen_in_logs, "event"))),
            (!cut_off.is_empty()).then(|| "cuts off an objective".to_owned()),
            (!trapped.is_empty()).then(|| "a trap".to_owned()),
            Some(routes),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    pub fn in_sentences(&self) -> String {
        let (site, [cut_off, trapped]) = (self.site, self.fatal_to());
        let of = |severity| {
            let found: Vec<_> = self
                .toll
                .counted()
                .filter(|&(_, &its)| its == severity)
                .map(|(&class, _)| class)
                .collect();
            (!found.is_empty()).then(|| classes(&found))
        };
        let delay = match self.toll.delay.map(|seconds| seconds.round().max(1.0)) {
            Some(seconds) if self.toll.ended > 0 => {
                format!("those that get through are stuck for about {seconds} s")
            }
            Some(seconds) => format!("bots get through after being stuck for about {seconds} s"),
            None => "bots get through on some tries only".to_owned(),
        };
        let sentences = [
            (site.seen_in_logs > 0).then(|| {
                format!("Servers logged {} here.", count(site.seen_in_logs, "stuck event"))
            }),
            of(Severity::Stops).map(|who| format!("It stops {who}.")),
            of(Severity::Delays).map(|who| format!("It delays {who}: {delay}.")),
            of(Severity::Rare).map(|who| format!("It seldom troubles {who}.")),
            (!cut_off.is_empty())
                .then(|| format!("It cuts off an objective for {}.", classes(&cut_off))),
            (!trapped.is_empty()).then(|| {
                format!("It traps {}: there is a way in and none out.", classes(&trapped))
            }),
            self.routes(),
            self.detour(),
            (!self.toll.absent.is_empty()).then(|| {
                format!(
                    "{} would fail too, but does not play this map.",
                    classes(&self.toll.absent)
                )
            }),
        ];
        sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// Whether the site's `impact` applies. It was measured under the first rule set that fails there.
    fn has_impact(&self) -> bool {
        self.set == self.site.witness().set
    }

    fn planned_share(&self) -> Option<f32> {
        (self.has_impact() && self.class.is_none()).then_some(self.site.impact.planned_share)
    }

    /// The classes that it cuts off from an objective, and those that it traps.
    fn fatal_to(&self) -> [Vec<Class>; 2] {
        let counts = |class: &Class| {
            self.has_impact()
                && self.toll.classes.contains_key(class)
                && !self.toll.absent.contains(class)
        };
        [&self.site.impact.cuts_off, &self.site.impact.traps]
            .map(|all| all.iter().copied().filter(counts).collect())
    }

    fn routes(&self) -> Option<String> {
        let toll = self.toll;
        let Some((stuck, lost)) = toll.stuck_per_100_routes().zip(toll.lost_per_100_routes())
        else {
            return self.planned_share().map(|share| match share {
                0.0 => "No planned route runs into it.".to_owned(),
                _ => format!("{} of planned routes run into it.", percent(share)),
            });
        };
        let routes = count(toll.walked.routes, "route");
        let ended = match (toll.ended, toll.deaths) {
            (0, _) => String::new(),
            (ended, 0) => format!(", ending {ended} of them"),
            (ended, deaths) => format!(", ending {ended} of them, {deaths} by death"),
        };
        Some(match toll.held {
            0 => format!("It holds up none of {routes}."),
            held => format!(
                "It holds up {held} of {routes}{ended}. In 100 routes that is {} s lost and {} stuck events.",
                figure(lost),
                figure(stuck),
            ),
        })
    }

    /// Only a bot that is stopped needs a way round.
    fn detour(&self) -> Option<String> {
        let is_stopped =
            self.toll.classes.get(&self.site.witness().class) == Some(&Severity::Stops);
        Some(match self.site.impact.detour.filter(|_| is_stopped && self.has_impact())? {
            Detour::Extra(extra) if extra < 1.0 => "The way round is no longer.".to_owned(),
            Detour::Extra(extra) => format!("The way round is {} units longer.", extra.round()),
            Detour::NoneNear => "No way round was found nearby.".to_owned(),
            Detour::Impossible => "There is no way round.".to_owned(),
        })
    }
}

/// A whole number, or to a tenth if it is under ten. Only zero itself is shown as 0.
pub fn figure(number: f32) -> String {
    match number {
        0.0 => "0".to_owned(),
        ..9.95 => format!("{:.1}", number.max(0.1)),
        _ => format!("{number:.0}"),
    }
}

/// Why a site does not lead its list, as a clause.
pub fn folded(reason: Folded) -> &'static str {
    match reason {
        Folded::ClassAbsent => "its class does not play this map",
        Folded::OffRoutes => "no route runs into it",
        Folded::Rare => "bots seldom fail there",
        Folded::InDoubt => "it is in doubt and few routes meet it",
        Folded::Minor => "others cost more",
    }
}

/// What a rule set makes of a site, as a clause.
pub fn fate(fate: Fate) -> String {
    match fate {
        Fate::Mended => "mended, and no bot fails here".to_owned(),
        Fate::Refused => "refused, so the planner sends no bot this way".to_owned(),
        Fate::StillFailing => "still failing".to_owned(),
        Fate::Moved(site) => format!("moved, and bots now fail at site {site}"),
        Fate::New(Some(site)) => format!("new, in place of site {site}"),
        Fate::New(None) => "new".to_owned(),
    }
}
