//! Links that the planner refuses though every trial crosses them, gathered by what refuses them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::causes::Planners;
use super::lint::{Check, Fault, Subject};
use crate::bot::Refusal;
use crate::mesh::AreaIndex;
use crate::walk::{LinkResult, Verdict, Walker};

/// One blocked area, or one pair of areas refused for one reason.
pub struct LostWay<'a> {
    pub refusal: Refusal,
    pub blocked: Option<AreaIndex>,
    /// By link, class and rule set. There is at least one.
    pub results: Vec<&'a LinkResult>,
    /// The rise under which the planner takes a link, for the class of each result, in units.
    pub jump_limits: Vec<f32>,
    /// The rules under which the planner allows all of them.
    pub allowed_by: Vec<&'static str>,
}

/// Those with the most results come first. An area with a barrier in it is rightly blocked, though
/// each of its links can be crossed, and is left out.
pub fn lost_ways<'a>(
    walker: &Walker,
    planners: &Planners,
    results: &'a [LinkResult],
    faults: &[Fault],
) -> Vec<LostWay<'a>> {
    let (terrain, roster, tracer) = (walker.terrain, &walker.plan.roster, walker.tracer());
    let barriers = faults.iter().filter(|fault| fault.check == Check::BarrierInArea);
    let barred: BTreeSet<&Subject> = barriers.map(|fault| &fault.subject).collect();
    let mut ways = BTreeMap::new();
    for result in results.iter().filter(|result| result.verdict() == Verdict::CrossedAnyway) {
        let (Some(refusal), link) = (result.refusal, &result.link) else { continue };
        let is_blocked = |&area: &AreaIndex| walker.planner(result.set).is_blocked(area, &tracer);
        let blocked = [link.to, link.from].into_iter().find(is_blocked);
        let ends =
            blocked.map_or((link.from.min(link.to), link.from.max(link.to)), |area| (area, area));
        if blocked.is_some_and(|area| barred.contains(&Subject::Area(terrain.mesh[area].id))) {
            continue;
        }
        let probes = roster.rules(result.set).probes(terrain, &tracer, result.class);
        let allowing = planners.overturning(&probes, result);
        let way = ways.entry((ends, refusal.to_string())).or_insert_with(|| LostWay {
            refusal,
            blocked,
            results: Vec::new(),
            jump_limits: Vec::new(),
            allowed_by: allowing.clone(),
        });
        way.results.push(result);
        way.jump_limits.push(probes.beliefs.jump_limit);
        way.allowed_by.retain(|rule| allowing.contains(rule));
    }
    let mut ways: Vec<LostWay> = ways.into_values().collect();
    ways.sort_by_key(|way| Reverse(way.results.len()));
    ways
}
