//! What a failing trial did, gathered while it is run again.

use crate::bot::{Activity, Bot, Events, Node, NodeKind};
use crate::geometry::{Bounds, Flat, Vec3};
use crate::load::{Effect, HazardIndex};
use crate::mesh::{AreaIndex, LinkIndex};
use crate::movement::{Bump, STEP_HEIGHT, Stance, WaterLevel};
use crate::walk::Watcher;
use crate::world::SolidId;

/// A bot that pushed at a solid for fewer ticks than this only brushed past it.
const LEAST_HOLD_TICKS: u32 = 14;
/// A stuck bot this near where it last touched a solid, in units, has stayed against it.
const WEDGED_RANGE: f32 = 2.0;
/// A piece of a body is sought this far round its middle, in units.
const BODY_REACH: f32 = 32.0;

/// The bot's pushing at one solid. All but `ticks` are as at the last push.
#[derive(Clone, Copy, Debug)]
pub struct Hold {
    pub solid: SolidId,
    /// Zero inside the solid.
    pub normal: Vec3,
    pub feet: Vec3,
    pub stance: Stance,
    pub is_on_ladder: bool,
    pub ticks: u32,
}

/// The summary ends at the first stuck event: what a bot does after that is chance.
pub struct TrialSummary {
    link: Option<LinkIndex>,
    holds: Vec<Hold>,
    pub start: Vec3,
    pub end: Vec3,
    end_area: AreaIndex,
    /// Where the feet last were on the ground.
    pub rest: Vec3,
    /// Where the last jump or fall that changed the bot's level by over a step ended.
    pub landing: Option<Vec3>,
    /// The height of the fall that killed it.
    pub fatal_fall: Option<f32>,
    /// The hazard that killed it or else the first that moved it, and where the feet were before that.
    pub hazard: Option<(HazardIndex, Vec3)>,
    pub lowest: Vec3,
    pub highest: Vec3,
    /// The feet at each think, and the area that the bot believed they were in.
    pub trail: Vec<(Vec3, AreaIndex)>,
    /// The feet at each tick in the air.
    pub flight: Vec<Vec3>,
    /// The highest that the feet were on a ladder.
    pub highest_rung: Option<Vec3>,
    /// Whether it had been on a ladder by the time that it was at `lowest`.
    pub climbed_to_lowest: bool,
    /// The node that it was making for at its last think before it was stuck.
    pub target: Option<Vec3>,
    /// The top of the drop on the bot's first path.
    pub drop_node: Option<Vec3>,
    pub was_dismounting: bool,
    pub events: Events,
    was_grounded: bool,
}

impl TrialSummary {
    /// On a route, `link` is the one to examine.
    pub fn new(start: Vec3, area: AreaIndex, link: Option<LinkIndex>) -> Self {
        Self {
            link,
            holds: Vec::new(),
            fatal_fall: None,
            hazard: None,
            start,
            end: start,
            end_area: area,
            rest: start,
            landing: None,
            lowest: start,
            highest: start,
            trail: Vec::new(),
            target: None,
            drop_node: None,
            flight: Vec::new(),
            highest_rung: None,
            climbed_to_lowest: false,
            was_dismounting: false,
            events: Events::empty(),
            was_grounded: true,
        }
    }

    pub fn was_attached(&self) -> bool {
        self.highest_rung.is_some()
    }

    /// What the bot pushed at for longest, if that was more than a moment.
    pub fn hold(&self) -> Option<Hold> {
        self.longest_hold(|_| true)
    }

    pub fn longest_hold(&self, wanted: impl Fn(&Hold) -> bool) -> Option<Hold> {
        // A bot that is wedged makes no move, and so does not bump again.
        let is_wedged = |hold: &Hold| {
            self.events.contains(Events::STUCK) && hold.feet.distance(self.end) <= WEDGED_RANGE
        };
        let held = self.touches().filter(|hold| hold.ticks >= LEAST_HOLD_TICKS || is_wedged(hold));
        held.filter(wanted).max_by_key(|hold| hold.ticks)
    }

    /// The area that the bot believed it was in when it last was nearest a spot.
    pub fn area_at(&self, spot: Vec3) -> AreaIndex {
        let latest_first = self.trail.iter().copied().chain([(self.end, self.end_area)]).rev();
        let nearest = latest_first.min_by(|a, b| a.0.distance(spot).total_cmp(&b.0.distance(spot)));
        nearest.map_or(self.end_area, |(_, area)| area)
    }

    fn note(&mut self, bot: &Bot, bump: Bump) {
        let hold = Hold {
            solid: bump.solid,
            normal: bump.normal,
            feet: bot.feet(),
            stance: bot.player.stance(),
            is_on_ladder: bot.player.ladder.is_some(),
            ticks: 1,
        };
        let is_same = |known: &&mut Hold| {
            known.solid == hold.solid && known.is_over_a_climber() == hold.is_over_a_climber()
        };
        match self.holds.iter_mut().find(is_same) {
            Some(known) => *known = Hold { ticks: known.ticks + 1, ..hold },
            None => self.holds.push(hold),
        }
    }

    /// All that it touched, however briefly.
    pub fn touches(&self) -> impl Iterator<Item = Hold> {
        self.holds.iter().copied()
    }
}

impl Hold {
    /// Whether it met a ceiling while on a ladder. That is kept apart from other holds at the same
    /// solid, whose side a climber may meet at the top.
    pub fn is_over_a_climber(&self) -> bool {
        self.is_on_ladder && self.normal.z < 0.0
    }

    pub fn is_upright_on_foot(&self) -> bool {
        self.stance == Stance::Standing && !self.is_on_ladder
    }

    /// The level direction of the push, if the surface has a side.
    pub fn direction(&self) -> Option<Vec3> {
        Some(-self.normal.heading()).filter(|&direction| direction != Vec3::ZERO)
    }
}

impl Watcher for TrialSummary {
    const STOPS_WHEN_STUCK: bool = true;

    fn thought(&mut self, bot: &Bot) {
        if self.trail.is_empty() {
            let is_ours =
                |node: &&Node| self.link.is_none() || node.link.map(|(link, _)| link) == self.link;
            let drop = bot.nodes().iter().filter(is_ours).find(|node| node.kind == NodeKind::Drop);
            self.drop_node = drop.map(|node| node.position);
        }
        self.trail.push((bot.feet(), bot.area()));
        self.events |= bot.events;
        if !self.events.contains(Events::STUCK) {
            self.target = bot.target().and_then(|index| Some(bot.nodes().get(index)?.position));
        }
        self.was_dismounting |= bot.activity() == Activity::Dismounting;
    }

    fn moved(&mut self, bot: &Bot) {
        if self.events.contains(Events::STUCK) {
            return;
        }
        let (player, feet) = (&bot.player, bot.feet());
        if let Some(index) = bot.hazard() {
            let effect = bot.probes.terrain.map.level.features[index].effect;
            if bot.is_dead() || (self.hazard.is_none() && !matches!(effect, Effect::Hurt(_))) {
                self.hazard = Some((index, self.end));
            }
        }
        (self.end, self.end_area) = (feet, bot.area());
        if player.ladder.is_some() {
            self.highest_rung = self.highest_rung.filter(|rung| rung.z > feet.z).or(Some(feet));
        } else if !player.on_ground {
            self.flight.push(feet);
        }
        if feet.z < self.lowest.z {
            (self.lowest, self.climbed_to_lowest) = (feet, self.was_attached());
        } else if feet.z > self.highest.z {
            self.highest = feet;
        }
        if player.on_ground {
            if !self.was_grounded && (feet.z - self.rest.z).abs() > STEP_HEIGHT {
                self.landing = Some(feet);
            }
            if bot.is_dead() && player.fall_damage > 0.0 {
                self.fatal_fall = Some(self.rest.z - feet.z);
            }
            self.rest = feet;
        }
        self.was_grounded = player.on_ground;
        // A swimmer slides along a bank, and is not held by it.
        let is_bank =
            |bump: &Bump| player.water_level() >= WaterLevel::Waist && bump.normal.z > 0.0;
        if let Some(bump) = player.bump.filter(|bump| !is_bank(bump)).or_else(|| attacked(bot)) {
            self.note(bot, bump);
        }
    }
}

/// A breakable holds a bot that stands and attacks it, without a touch.
fn attacked(bot: &Bot) -> Option<Bump> {
    let (world, body) = (bot.probes.tracer.world(), bot.attacked()?);
    let centre = world.body(body).centre;
    let near = world.solids_in(Bounds::at(centre).grown(Vec3::splat(BODY_REACH)));
    let solid = near.into_iter().find(|&solid| world.solid(solid).body == body)?;
    let toward = bot.goal() - bot.feet();
    Some(Bump { solid, normal: -toward.heading() })
}
