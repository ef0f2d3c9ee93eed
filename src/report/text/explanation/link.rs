//! One link's trials in words, think by think.

use std::fmt::{self, Display, Write};

use super::{Narrator, Spot, seconds};
use crate::bot::{Crossing, Events, RuleMask};
use crate::geometry::Flat;
use crate::movement::HULL_WIDTH;
use crate::report::escape;
use crate::report::wording::whole;
use crate::walk::{LinkResult, Outcome, Think, Trial, Verdict};
use crate::words;

/// One result with its trials run again.
pub struct LinkExplanation<'a> {
    pub narrator: Narrator<'a>,
    pub crossing: Crossing<'a>,
    /// Of the hull, standing and ducked, in units.
    pub heights: [f32; 2],
    pub result: &'a LinkResult,
    /// What the run says of the cause, if anything.
    pub cause: Option<String>,
    pub trials: Vec<(Trial, Vec<Think>)>,
}

impl Display for LinkExplanation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.opening(f)?;
        self.trials.iter().try_for_each(|(trial, thinks)| self.trial(f, trial, thinks))
    }
}

impl LinkExplanation<'_> {
    fn opening(&self, out: &mut impl Write) -> fmt::Result {
        let LinkResult { link, class, set, .. } = self.result;
        let (counts, verdict) = (self.result.counts(), self.result.verdict());
        let (map, rules) =
            (escape::line(&self.narrator.map.name), &self.narrator.roster.set(*set).name);
        let (id, kinds, title) = (link.id, link.kinds, class.title());
        writeln!(out, "== {map} {id} ({kinds}), {title} under {rules}: {verdict}")?;
        match self.result.refusal {
            Some(refusal) => write!(out, "The planner refuses the link ({refusal}). ")?,
            None => write!(out, "The planner allows the link. ")?,
        }
        if verdict == Verdict::NoStart || counts.trials == 0 {
            writeln!(out, "No trial was made: {title} fits nowhere in area {}.", id.from)?;
        } else {
            let trials = words::count(counts.trials as usize, "trial");
            writeln!(out, "Of {trials}, {} clean and {} arrived.", counts.clean, counts.arrived)?;
        }
        let [standing, ducked] = self.heights;
        writeln!(out, "The link is at {} and rises {}.", Spot(link.point), whole(link.rise))?;
        writeln!(
            out,
            "The hull is {HULL_WIDTH} wide, {standing} high standing and {ducked} ducked."
        )?;
        if let Some(cause) = &self.cause {
            writeln!(out, "Cause: {}.", escape::line(cause))?;
        }
        if !self.result.confidence.is_empty() {
            writeln!(out, "The geometry may be incomplete here: {}.", self.result.confidence)?;
        }
        Ok(())
    }

    fn trial(&self, out: &mut impl Write, trial: &Trial, thinks: &[Think]) -> fmt::Result {
        let (start, goal) = (Spot(trial.start.feet), Spot(self.crossing.goal));
        writeln!(out, "\nTrial {}: {}. From {start} to {goal}.", trial.number, trial.outcome)?;
        self.narrator.tell(out, thinks, RuleMask::NONE)?;
        writeln!(out, "{}", self.ending(trial, thinks))
    }

    fn ending(&self, trial: &Trial, thinks: &[Think]) -> String {
        let stuck = thinks.iter().filter(|think| think.events.contains(Events::STUCK)).count();
        let stuck = words::count(stuck, "stuck event");
        let (area, to_goal) = (self.crossing.to.id, self.crossing.goal - trial.end);
        let (when, end) = (seconds(trial.ticks), Spot(trial.end));
        let side = if to_goal.z > 0.0 { "below" } else { "above" };
        let (across, height) = (to_goal.flat_length(), to_goal.z.abs());
        let short = format!("{across:.0} from the goal and {height:.0} {side} it");
        let ending = match trial.outcome {
            Outcome::Crossed => return format!("It is in area {area} after {when}, at {end}."),
            Outcome::Recovered => {
                return format!("It is in area {area} after {when}, at {end}, but had {stuck}.");
            }
            Outcome::Fell => format!("It has fallen too far to get back after {when}"),
            Outcome::Stuck => format!("Time runs out after {when} and {stuck}"),
            Outcome::Died => format!("It is dead after {when}"),
            Outcome::Timeout => format!("Time runs out after {when}, though it was never stuck"),
        };
        let last = thinks.iter().rev().find_map(|think| think.bump);
        let last = last
            .map_or(String::new(), |bump| format!(" Last, the hull {}.", self.narrator.hit(bump)));
        format!("{ending}. It ends at {end}, {short}.{last}")
    }
}
