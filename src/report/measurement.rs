//! What was measured at a failure, in words.

use super::wording::{listing, size, whole};
use crate::audit::causes::{Evidence, Measurement, Sizes};
use crate::load::{Effect, Level};
use crate::movement::{HULL_WIDTH, STEP_HEIGHT};

/// What was measured, as a clause that starts in lower case.
pub fn describe(measurement: &Measurement, level: &Level) -> String {
    let name = |solid| level.world.body_of(solid).source.to_string();
    let measured = measurement.measured.map_or(String::new(), name);
    let hit = measurement.blocker.map(name).filter(|hit| *hit != measured);
    let hit = hit.map_or(String::new(), |hit| format!("; the hull is stopped by {hit}"));
    evidence(measurement, &measured, level) + &hit
}

/// `blocker` names the solid that was measured, and is empty if there is none.
fn evidence(measurement: &Measurement, blocker: &str, level: &Level) -> String {
    let Sizes { class, standing, ducked, .. } = measurement.bot;
    let who = class.title();
    let with =
        |word: &str| if blocker.is_empty() { String::new() } else { format!("{word} {blocker}") };
    let thing = if blocker.is_empty() { "something" } else { blocker };
    match measurement.evidence {
        Evidence::Low { clearance } => {
            format!("clearance {}, {who} ducks to {ducked}{}", size(clearance), with(", under"))
        }
        Evidence::LowOverStep { clearance } => format!(
            "taking the step lifts a hull {STEP_HEIGHT}, which leaves {}{}, and {who} ducks to {ducked}",
            size(clearance),
            with(" under")
        ),
        Evidence::Narrow { width } => {
            format!(
                "the widest lane is {}{}, and a hull needs over {HULL_WIDTH}",
                size(width),
                with(", beside")
            )
        }
        Evidence::Upright { clearance } => format!(
            "clearance {}{}; {who} ducks to {ducked}, but comes upright at {standing}",
            size(clearance),
            with(" under"),
        ),
        Evidence::Breakable => format!("{thing} is in the way, and {who} does not break through"),
        Evidence::Door => format!("{thing} is shut, and bots never press the use key"),
        Evidence::FloorAtDrop => format!("the drop point is on solid floor{}", with(":")),
        Evidence::Barrier { height } => {
            format!(
                "{thing} stands {} high across the way, and a step is {STEP_HEIGHT}",
                size(height)
            )
        }
        Evidence::Ledge { height } => {
            format!(
                "{thing} is a ledge {} high, which {who} can reach but does not get up",
                size(height)
            )
        }
        Evidence::Wall { height } => format!("{thing}, {} high, shuts the way", height.round()),
        Evidence::High { rise } => {
            format!(
                "rise {}, {who} reaches {}{}",
                size(rise),
                size(measurement.bot.jump_height()),
                with(", at")
            )
        }
        Evidence::Gap { width, reach } => {
            format!("the gap is {} wide, and {who} jumps {}", size(width), reach.floor())
        }
        Evidence::Hazard(index) => {
            let hazard = &level.features[index];
            match hazard.effect {
                Effect::Hurt(_) => format!("{} kills {who}", hazard.source),
                Effect::Teleport(_) => format!("{} teleports {who} away", hazard.source),
                Effect::Push(_) => format!("{} pushes {who} off course", hazard.source),
            }
        }
        Evidence::Fall { height } => format!("{who} falls {} and dies", height.round()),
        Evidence::Corner => format!("there is a free way through, but {who} catches on {thing}"),
        Evidence::NoFace => "there is nothing to climb where the mesh has its ladder".to_owned(),
        Evidence::FacesAway => format!("the mesh's ladder faces the wrong way{}", with(", toward")),
        Evidence::FootOutOfReach { height } => {
            format!("the climbable face{} starts {} above the floor", with(" of"), height.round())
        }
        Evidence::WayBarred => format!("{thing} holds {who} short of getting on the ladder"),
        Evidence::ShaftCovered => format!("{thing} covers the way down in front of the ladder"),
        Evidence::NeverCaught { distance } => format!(
            "{who} comes within {} of where one climbs, and never catches the ladder",
            distance.ceil().max(1.0)
        ),
        Evidence::TurnedBack { climbed } if climbed < 1.0 => {
            format!("{who} catches the ladder, but never goes along it")
        }
        Evidence::TurnedBack { climbed } => {
            format!("{who} gets on the ladder, goes {} along it, and turns back", whole(climbed))
        }
        Evidence::OffRim { distance } => format!(
            "the top area ends {} short of the rim of the shaft, and {who} does not get down it",
            distance.round()
        ),
        Evidence::FellPast => {
            format!("{who} falls past the ladder, climbs back up it, and ends on the top floor")
        }
        Evidence::ClimbedBack => {
            format!("{who} gets to the foot, climbs back up, and ends on the top floor")
        }
        Evidence::Stalled { climbed } => {
            format!("{who} gets {} along the ladder and stops{}", whole(climbed), with(" at"))
        }
        Evidence::Wedged => format!("the climb begins by putting {who} inside {thing}"),
        Evidence::LowExit { opening } => format!(
            "the way off is {} high{}; {who} stands {standing} and ducks to {ducked}",
            size(opening),
            with(", under"),
        ),
        Evidence::ExitBarred => format!("{thing} keeps {who} from getting off the ladder"),
        Evidence::FellBack => format!("{who} gets to the top, jumps off and falls back"),
        Evidence::NoFloor => "the area that the link leads to has no floor under it".to_owned(),
        Evidence::LandedElsewhere { above, aside } => {
            format!("{who} comes down {} the area{}", offset(above, aside), with(", on"))
        }
        Evidence::OffLevel { under } => format!(
            "{who} has left its path's level, and circles {} {} the point that it is making for",
            under.abs().round(),
            if under > 0.0 { "under" } else { "over" }
        ),
        Evidence::Nothing => {
            format!("no measurement shows why {who} fails{}", with("; it pushes at"))
        }
    }
}

/// "40 below and 12 beside".
fn offset(above: f32, aside: f32) -> String {
    let height = (above.abs() >= 1.0).then(|| {
        format!("{} {}", above.abs().round(), if above > 0.0 { "above" } else { "below" })
    });
    let beside = (aside > 0.0 || height.is_none()).then(|| format!("{} beside", aside.ceil()));
    listing(height.into_iter().chain(beside))
}
