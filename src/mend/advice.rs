//! What a list advises for a site: the edits that were proved there, and what was not tried.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::bench::Terms;
use super::draft::Lineage;
use super::patch::Patch;
use super::reach::{self, Ways};
use super::search::TaskSearch;
use super::task::Task;
use super::{Remedy, Score, Step, Tried};
use crate::audit::causes::{Diagnosis, Evidence};
use crate::audit::map_audit::MapAudit;
use crate::audit::sites::Site;
use crate::formats::nav::NavFile;
use crate::mesh::edit::Editor;
use crate::movement::{Class, STEP_HEIGHT, Stance};
use crate::pool::Pool;

/// What came of trying to mend one site alone, on the mesh as it is.
pub struct SiteTrial {
    pub steps: Vec<Step>,
    /// The trials of all the site's links, before and after.
    pub figures: [Score; 2],
    pub tried: Vec<Tried>,
    /// The part of the mesh round the site.
    pub before: Editor,
    pub after: NavFile,
}

/// Tries to mend each leading site, and gives the trials by site number. A site with nothing to try
/// has none.
pub fn try_leading_sites(audit: &MapAudit, pool: &Pool) -> BTreeMap<usize, SiteTrial> {
    let (map, terms) = (audit.walker.terrain.map, Terms::of(audit));
    let (lineage, unsound) = (Lineage::default(), reach::unsound(audit.results));
    let ways = Ways::new(audit.walker, map, &lineage, &unsound);
    let next_id = Editor::first_free_id(&map.nav);
    let search = |search: TaskSearch| -> Result<SiteTrial> {
        let before = Patch::around(search.task, &ways).cut_from(map, next_id)?;
        let found = search.run(before.clone())?;
        let after = found.editor.nav().clone();
        Ok(SiteTrial {
            steps: found.steps,
            figures: found.figures,
            tried: found.tried,
            before,
            after,
        })
    };
    let trials = pool.map(
        audit.leading(),
        || audit.walker.tracer(),
        |tracer, site| {
            let task = Task::of_site(site, &terms, audit.walker).ok()?;
            let trial = search(TaskSearch { terms: &terms, ways: &ways, tracer, task: &task });
            Some((site.number, trial.ok().filter(|t| !t.steps.is_empty() || !t.tried.is_empty())?))
        },
    );
    trials.into_iter().flatten().collect()
}

/// The edit that most often cures what was measured, for a site that was not tried.
pub fn likely_remedy(site: &Site) -> Option<Remedy> {
    Some(match site.witness().diagnosis.measurement().evidence {
        Evidence::Upright { .. } => Remedy::Crouch,
        Evidence::FloorAtDrop | Evidence::Corner | Evidence::Barrier { .. } => Remedy::Lanes,
        Evidence::Narrow { .. }
        | Evidence::Door
        | Evidence::Wall { .. }
        | Evidence::High { .. }
        | Evidence::Gap { .. }
        | Evidence::Hazard(_) => Remedy::Cut,
        Evidence::FacesAway => Remedy::FlipLadder,
        Evidence::OffRim { .. } | Evidence::FellPast | Evidence::ClimbedBack => Remedy::FitRim,
        Evidence::NoFace | Evidence::NeverCaught { .. } => Remedy::MoveLadder,
        Evidence::WayBarred
        | Evidence::ShaftCovered
        | Evidence::ExitBarred
        | Evidence::FellBack => Remedy::ReconnectLadder,
        Evidence::NoFloor | Evidence::LandedElsewhere { .. } => Remedy::Relink,
        _ => return None,
    })
}

/// A change to the map's geometry or entities. Heights are in units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MapChange {
    RaiseCeiling { over: f32 },
    Widen,
    MoveBreakable,
    OpenByTouch,
    LowerObstacle,
    AddStep,
    RemoveWall,
    Bridge,
    SmoothCorner,
    AddLadderBrush,
    ExtendLadder,
    ClearWayOn,
    ClearShaft,
    ClearWayOff,
    HeightenExit { over: f32 },
}

pub fn map_change(site: &Site) -> Option<MapChange> {
    let ducked = |class: &Class| class.height(Stance::Ducked);
    let tallest = site.classes().iter().map(ducked).fold(0.0, f32::max);
    Some(match site.witness().diagnosis.measurement().evidence {
        Evidence::Low { .. } => MapChange::RaiseCeiling { over: tallest },
        Evidence::LowOverStep { .. } => MapChange::RaiseCeiling { over: tallest + STEP_HEIGHT },
        Evidence::Narrow { .. } => MapChange::Widen,
        Evidence::Breakable => MapChange::MoveBreakable,
        Evidence::Door => MapChange::OpenByTouch,
        Evidence::Barrier { .. } => MapChange::LowerObstacle,
        Evidence::Ledge { .. } | Evidence::High { .. } => MapChange::AddStep,
        Evidence::Wall { .. } => MapChange::RemoveWall,
        Evidence::Gap { .. } => MapChange::Bridge,
        Evidence::Corner => MapChange::SmoothCorner,
        Evidence::NoFace => MapChange::AddLadderBrush,
        Evidence::FootOutOfReach { .. } => MapChange::ExtendLadder,
        Evidence::WayBarred | Evidence::ShaftCovered => MapChange::ClearWayOn,
        Evidence::Stalled { .. } | Evidence::Wedged => MapChange::ClearShaft,
        Evidence::ExitBarred => MapChange::ClearWayOff,
        // The game blocks an area with less room than a ducked Support's.
        Evidence::LowExit { .. } => {
            MapChange::HeightenExit { over: tallest.max(ducked(&Class::Support)) }
        }
        _ => return None,
    })
}

/// A rule that was tried at a site, and helps.
pub struct BotChange {
    pub rule: &'static str,
    /// It keeps bots away, where another would get them through.
    pub refuses: bool,
    pub classes: BTreeSet<Class>,
    /// How many of the site's failing results it helps.
    pub helped: usize,
}

pub fn bot_changes(site: &Site) -> Vec<BotChange> {
    let mut changes = BTreeMap::new();
    for failure in &site.failures {
        let Diagnosis { mended_by, refused_by, .. } = &failure.diagnosis;
        let mending = mended_by.iter().map(|&rule| (false, rule));
        for (refuses, rule) in mending.chain(refused_by.iter().map(|&rule| (true, rule))) {
            let blank = BotChange { rule, refuses, classes: BTreeSet::new(), helped: 0 };
            let change = changes.entry((refuses, rule)).or_insert(blank);
            change.classes.insert(failure.result.class);
            change.helped += 1;
        }
    }
    changes.into_values().collect()
}
