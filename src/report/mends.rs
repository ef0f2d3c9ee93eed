//! What to change for each kind of evidence, and what to type for it.

use std::collections::BTreeSet;

use serde::Serialize;

use super::wording::{listing, position, some_of};
use crate::audit::causes::{Diagnosis, Evidence};
use crate::audit::sites::Site;
use crate::geometry::Vec3;
use crate::mesh::{Area, AreaFlags, AreaId, LadderId, LinkId, Mesh};
use crate::movement::{Class, Stance};
use crate::words;

/// Without this, `nav_mark` may ignore its id.
const FORGET_MARKS: &str = "nav_clear_selected_set; nav_unmark";
/// A longer selection would overrun the console's line.
const MOST_SELECTED: usize = 5;
const THEN_ANALYSE: &str = "Then run nav_analyze.";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Mender {
    Mesh,
    Map,
    Bot,
}

#[derive(Clone, Debug, Serialize)]
pub struct Mend {
    pub who: Mender,
    /// A sentence that starts in lower case.
    pub what: String,
}

/// One thing to change.
#[derive(Clone, Debug, Serialize)]
pub struct Tip {
    pub who: Mender,
    /// A sentence that starts in lower case.
    pub what: String,
    /// A simulated bot has shown that it works.
    pub is_proved: bool,
}

impl Tip {
    pub fn untried(who: Mender, what: impl Into<String>) -> Self {
        Self { who, what: what.into(), is_proved: false }
    }

    pub fn proved(who: Mender, what: impl Into<String>) -> Self {
        Self { who, what: what.into(), is_proved: true }
    }
}

/// What a list says to do about one site.
pub struct SiteAdvice {
    /// The best first.
    pub mends: Vec<Tip>,
    pub lines: Vec<Line>,
    pub proved: Option<Proved>,
}

/// The part of the mesh round a site, before and after the edits that were proved there.
pub struct Proved {
    pub before: Mesh,
    pub after: Mesh,
}

/// The advice for each site of a map, in order.
pub fn advise(audit: &crate::audit::map_audit::MapAudit, _: &crate::pool::Pool) -> Vec<SiteAdvice> {
    let advise = |site| {
        let Advice { mends, lines } = Advice::on(site, audit.walker.terrain.mesh);
        let tip = |Mend { who, what }| Tip { who, what, is_proved: who == Mender::Bot };
        SiteAdvice { mends: mends.into_iter().map(tip).collect(), lines, proved: None }
    };
    audit.sites.iter().map(advise).collect()
}

/// A line for the game's console. Only numbers go into one.
#[derive(Clone, Debug, Serialize)]
pub struct Line {
    pub purpose: String,
    pub text: String,
}

impl Line {
    pub fn stand_at(feet: Vec3, yaw: f32) -> Self {
        let text = format!(
            "setpos {}; setang 0 {} 0",
            position(feet.with_z(feet.z.ceil())),
            yaw.round() + 0.0
        );
        Self { purpose: "go there".to_owned(), text }
    }

    pub fn mark_area(area: AreaId) -> Self {
        let text = format!("{FORGET_MARKS}; nav_mark {area}; nav_warp_to_mark");
        Self { purpose: format!("go to area {area}"), text }
    }

    pub fn mark_ladder(ladder: LadderId) -> Self {
        let text = format!("{FORGET_MARKS}; nav_mark ladder {ladder}; nav_warp_to_mark");
        Self { purpose: format!("go to ladder {ladder}"), text }
    }

    /// Looks straight down at an area, so that the editor's cursor rests on it.
    fn aim_at(area: &Area) -> String {
        let over = area.level(area.centre());
        format!("setpos {}; setang 89 0 0; nav_corner_select", position(over.with_z(over.z.ceil())))
    }

    fn on_areas(purpose: String, areas: &[AreaId], command: &str) -> Self {
        let select = |id| format!("nav_add_to_selected_set_by_id {id}; ");
        let selection: String = areas.iter().map(select).collect();
        Self { purpose, text: format!("{FORGET_MARKS}; {selection}{command}") }
    }
}

#[derive(Default)]
pub struct Advice {
    /// The likeliest first.
    pub mends: Vec<Mend>,
    pub lines: Vec<Line>,
}

impl Advice {
    pub fn on(site: &Site, mesh: &Mesh) -> Self {
        let mut advice = Self::default();
        advice.edits(site, mesh);
        advice.finish();
        advice.rules(site, |diagnosis| &diagnosis.mended_by, "makes every trial clean");
        advice.rules(site, |diagnosis| &diagnosis.refused_by, "makes the planner refuse the link");
        advice
    }

    fn add(&mut self, who: Mender, what: impl Into<String>) -> &mut Self {
        self.mends.push(Mend { who, what: what.into() });
        self
    }

    fn edits(&mut self, site: &Site, mesh: &Mesh) {
        use Mender::{Map, Mesh};
        let Some(link) = site.witness().link.map(|link| link.id) else { return };
        let ladder = link.ladder;
        let ladder = ladder.map_or(String::new(), |id| format!("ladder {id}"));
        let tallest =
            site.classes().iter().map(|class| class.height(Stance::Ducked)).fold(0.0, f32::max);
        let (from, to) = (link.from, link.to);
        match site.witness().diagnosis.measurement().evidence {
            Evidence::Low { clearance } if clearance <= Class::Recon.height(Stance::Ducked) => self
                .add(Mesh, "cut the link, since no class fits.")
                .cut(site, mesh)
                .add(Map, format!("raise the ceiling to over {tallest}.")),
            Evidence::Low { .. } => self.add(Map, format!("raise the ceiling to over {tallest}.")),
            Evidence::Narrow { .. } => {
                self.add(Map, "widen the gap to over 32.").add(Mesh, "cut the link.").cut(site, mesh)
            }
            Evidence::Upright { .. } => self.mark_crouch(site, mesh),
            Evidence::Breakable => self.add(Map, "take the breakable out, or put it where a standing bot meets it first."),
            Evidence::Door => {
                self.add(Map, "have the door open by touch.").add(Mesh, "cut the link.").cut(site, mesh)
            }
            Evidence::FloorAtDrop => self.add_reshaping(
                format!("split area {from} and keep only the link that faces the opening; with no opening over 37 wide, cut it."),
            ),
            Evidence::Barrier { .. } => self
                .add_reshaping("cut the link and relink round it, or add an area on top.")
                .cut(site, mesh)
                .add(Map, "lower it to 18, or clip it into a ramp."),
            Evidence::Ledge { .. } => self.add(Map, "clip it into a ramp, or add a step.").add(Mesh, "cut the upward link.").cut_one_way(link, mesh),
 Evidence::Wall { .. } => {
                self.add(Mesh, "cut the link.").cut(site, mesh).add(Map, "take it out, if bots should pass.")
            }
            Evidence::High { .. } => self
                .add(Mesh, "cut the upward link.")
                .cut_one_way(link, mesh)
                .add(Map, "add a step, or lower the ledge."),
            Evidence::Corner => self
                .add_reshaping("split the areas so that the portal matches the opening.")
                .add(Map, "clip the corner smooth."),
            Evidence::NoFace => self
                .add_reshaping(format!("delete {ladder}, or rebuild it on the climbable face."))
                .add(Map, "add a ladder brush there."),
            Evidence::FacesAway => self.add(Mesh, format!("flip {ladder} with nav_ladder_flip.")),
            Evidence::FootOutOfReach { .. } => self
                .add(Map, "bring the ladder brush down to the floor.")
                .add(Mesh, format!("disconnect area {from} from {ladder}.")),
            Evidence::WayBarred | Evidence::ShaftCovered => self
                .add(Map, "clear a space over 32 square in front of the ladder, and the way to it.")
                .add_reshaping(format!("connect {ladder} to an area with a clear way to it, or delete it.")),
            Evidence::NeverCaught { .. } | Evidence::TurnedBack { .. } => self.add_reshaping(
                format!("rebuild {ladder} to match its brush, or disconnect area {from} from it."),
            ),
            Evidence::Stalled { .. } | Evidence::Wedged => {
                self.add(Map, "clear the shaft: a climber needs over 32 square all the way.")
            }
            Evidence::LowExit { .. } => self
                .add_reshaping(format!("give {ladder} a top area that fits the opening's sill, since bots jump off at that area's height and toward its centre."))
.add(Map, format!("keep the opening over {} high, for the ducked hull and so that the game does not block that area.", tallest.max(Class::Support.height(Stance::Ducked)))),
            Evidence::ExitBarred | Evidence::FellBack => self
                .add(Mesh, format!("connect {ladder} to an area that one can step straight onto, in place of {to}."))
                .add(Map, "clear the way off."),
            Evidence::NoFloor => self.add_reshaping(format!("delete area {to}, and link to where bots do land.")),
            Evidence::LandedElsewhere { .. } => {
 let spot = site.witness().diagnosis.measurement().spot;
 let landing = match Some(mesh[site.witness().diagnosis.area].id).filter(|id| ![from, to].contains(id)) {
 Some(area) => format!("area {area}, where bots do land"),
 None => format!("where bots do land, at {}", position(spot)),
 };
 self.add(Mesh, format!("link area {from} to {landing}, in place of {to}."))
 }
            _ => self,
        };
    }

    fn mark_crouch(&mut self, site: &Site, mesh: &Mesh) -> &mut Self {
        let areas: BTreeSet<_> =
            site.failures.iter().map(|failure| failure.diagnosis.area).collect();
        let (marked, plain): (Vec<_>, Vec<_>) = areas
            .into_iter()
            .map(|area| &mesh[area])
            .partition(|area| area.flags.contains(AreaFlags::CROUCH));
        let ids: Vec<AreaId> = plain.iter().map(|area| area.id).collect();
        if !ids.is_empty() {
            let areas = format!(
                "area{} {}",
                if ids.len() == 1 { "" } else { "s" },
                some_of(&ids, MOST_SELECTED)
            );
            self.add(
                Mender::Mesh,
                format!("mark {areas} CROUCH, from at least 16 before the obstacle."),
            );
            let mark =
                |ids| Line::on_areas("mark CROUCH".to_owned(), ids, "nav_mark_attribute CROUCH");
            self.lines.extend(ids.chunks(MOST_SELECTED).map(mark));
        }
        if !marked.is_empty() {
            let ids = some_of(marked.iter().map(|area| area.id), MOST_SELECTED);
            self.add_reshaping(format!("the CROUCH flag on {ids} takes no effect in time. Start it sooner, and split any stairs off, since the game clears their flags."));
        }
        self
    }

    /// Cuts both directions only if both fail here.
    fn cut(&mut self, site: &Site, mesh: &Mesh) -> &mut Self {
        let Some(link) = site.witness().link.map(|link| link.id) else { return self };
        let back = LinkId { from: link.to, to: link.from, ..link };
        if link.ladder.is_some() {
            return self;
        } else if site.failures.iter().all(|failure| failure.result.link.id != back) {
            return self.cut_one_way(link, mesh);
        }
        let purpose = format!("cut {link} and {back}");
        self.lines.push(Line::on_areas(purpose, &[link.from, link.to], "nav_disconnect"));
        self
    }

    /// `nav_disconnect` always cuts both directions, so a way back must be made again.
    fn cut_one_way(&mut self, link: LinkId, mesh: &Mesh) -> &mut Self {
        let ends = [link.from, link.to];
        let Ok(back) = mesh.link(LinkId { from: link.to, to: link.from, ..link }) else {
            self.lines.push(Line::on_areas(format!("cut {link}"), &ends, "nav_disconnect"));
            return self;
        };
        let purpose = format!("cut {link}, which cuts {} as well", back.id);
        self.lines.push(Line::on_areas(purpose, &ends, "nav_disconnect"));
        let aim = Line::aim_at(&mesh[back.to]);
        self.lines.push(Line {
            purpose: format!("in noclip, put {} back", back.id),
            text: format!("{FORGET_MARKS}; {aim}; nav_mark {}; nav_connect", link.to),
        });
        self
    }

    /// Splitting or deleting an area erases the mesh's visibility, and a new area has none.
    fn add_reshaping(&mut self, what: impl Into<String>) -> &mut Self {
        self.add(Mender::Mesh, format!("{} {THEN_ANALYSE}", what.into()))
    }

    /// The line that keeps the edits.
    fn finish(&mut self) {
        let (purpose, text) = if self.mends.iter().any(|mend| mend.what.ends_with(THEN_ANALYSE)) {
            let purpose = "keep the edits; after a split, a delete or a new area, \
                a plain save would leave the bots blind";
            (purpose, "nav_edit 1; nav_analyze")
        } else if self.mends.iter().any(|mend| mend.who == Mender::Mesh) {
            ("keep the edits", "nav_save")
        } else {
            return;
        };
        self.lines.push(Line { purpose: purpose.to_owned(), text: text.to_owned() });
    }

    fn rules(&mut self, site: &Site, of: fn(&Diagnosis) -> &Vec<&'static str>, effect: &str) {
        let rules: BTreeSet<&str> =
            site.failures.iter().flat_map(|f| of(&f.diagnosis)).copied().collect();
        for rule in rules {
            let helped: Vec<_> =
                site.failures.iter().filter(|f| of(&f.diagnosis).contains(&rule)).collect();
            let classes: BTreeSet<Class> =
                helped.iter().map(|failure| failure.result.class).collect();
            let classes = listing(classes.into_iter().map(Class::title));
            let extent = match site.failures.len() {
                all if all == helped.len() => String::new(),
                all => format!(" ({} of {} here)", helped.len(), words::count(all, "result")),
            };
            self.add(Mender::Bot, format!("the rule {rule} {effect} for {classes}{extent}."));
        }
    }
}
