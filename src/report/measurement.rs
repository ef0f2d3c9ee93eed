//! What was measured at a failure, in words.

use super::wording::{listing, size};
use crate::audit::causes::{Evidence, jump_reach};
use crate::movement::{Class, Stance};

/// What was measured, as a clause that starts in lower case.
pub fn describe(found: &crate::audit::causes::Measurement, level: &crate::load::Level) -> String {
    measurement(found.evidence, found.class, &found.blocker_name(level))
}

/// What was measured, as a clause that starts in lower case. `blocker` may be empty.
pub fn measurement(evidence: Evidence, class: Class, blocker: &str) -> String {
    let (who, ducked) = (class.title(), class.height(Stance::Ducked));
    let standing = class.height(Stance::Standing);
    let with =
        |word: &str| if blocker.is_empty() { String::new() } else { format!("{word} {blocker}") };
    let thing = if blocker.is_empty() { "something" } else { blocker };
    match evidence {
        Evidence::Low { clearance } => {
            format!("clearance {}, {who} ducks to {ducked}{}", size(clearance), with(", under"))
        }
        Evidence::Narrow { width } => {
            format!(
                "the widest lane is {}, and a hull needs over 32{}",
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
            format!("{thing} stands {} high across the way, and a step is 18", size(height))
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
                size(jump_reach(class)),
                with(", at")
            )
        }
        Evidence::Corner => format!("there is a free way through, but {who} catches on {thing}"),
        Evidence::NoFace => "there is nothing to climb where the mesh has its ladder".to_owned(),
        Evidence::FacesAway => format!("the mesh's ladder faces the wrong way{}", with(" on")),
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
            format!(
                "{who} gets on the ladder, goes {} along it, and turns back",
                climbed.round() + 0.0
            )
        }
        Evidence::Stalled { climbed } => {
            format!(
                "{who} gets {} along the ladder and stops{}",
                climbed.round() + 0.0,
                with(" at")
            )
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_low_gap_reads_as_a_mapper_would_say_it() {
        let text =
            measurement(Evidence::Low { clearance: 57.0 }, Class::Support, "models/pipe01.mdl");
        assert_eq!(text, "clearance 57, Support ducks to 59, under models/pipe01.mdl");
    }
}
