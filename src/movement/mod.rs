//! One tick of player physics: a state and a command in, the next state out.

mod class;
mod command;
mod duck;
mod ladder;
mod slide;
mod speed;
mod unstick;
mod walk;
mod water;

pub use class::{Build, Class, HULL_HALF_WIDTH, HULL_WIDTH, Stance};
pub use command::{Buttons, Command, View};
pub use speed::SUPER_JUMP_AUX;
pub use water::WaterLevel;

use crate::geometry::{Bounds, Flat, Vec3};
use crate::world::{Contents, Filter, Hull, Patch, SolidId, Sweep, Tracer, Traits};
use duck::Duck;
use speed::Stamina;
use unstick::Wedged;
use water::{Water, WaterSamples};

/// The length of a tick, in seconds.
pub const TICK: f32 = 0.015;
/// In units a second, each second.
pub const GRAVITY: f32 = 800.0;
/// The highest step that a player walks up, in units.
pub const STEP_HEIGHT: f32 = 18.0;
/// A player who rises faster than this, in units a second, has left the ground without a test.
const LAUNCH_SPEED: f32 = 250.0;
/// Further than a ladder is caught from, or a sample of water is reused, in units.
const WELL_AWAY: f32 = 4.0;

/// A surface that stopped the hull and is not a floor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bump {
    pub solid: SolidId,
    /// Zero when the hull is inside the solid.
    pub normal: Vec3,
}

#[derive(Clone, Debug)]
pub struct Player {
    pub class: Class,
    pub build: Build,
    /// What a trigger adds to its motion in the next tick, in units a second.
    pub push: Option<Vec3>,
    /// The held weapon's factor on every speed, from 0.675 to 1.
    pub weapon_scale: f32,
    /// The middle of the hull's underside. Change it with [`Player::place`].
    pub feet: Vec3,
    pub velocity: Vec3,
    pub on_ground: bool,
    /// The normal of the face that the player is attached to.
    pub ladder: Option<Vec3>,
    /// The speed limit of the latest tick, in units a second.
    pub speed_limit: f32,
    /// The damage that the latest tick's landing did.
    pub fall_damage: f32,
    /// The first wall or ceiling that the latest tick ran into.
    pub bump: Option<Bump>,
    /// The buttons of the latest tick.
    pub buttons: Buttons,
    duck: Duck,
    /// The hull of its present stance.
    hull: Hull,
    stamina: Stamina,
    water: Water,
    wedged: Wedged,
    /// The factor on friction and acceleration.
    grip: f32,
    fall_speed: f32,
    /// Something other than movement put the player here, so the ground must be sought afresh.
    was_placed: bool,
    /// Where the present hull is known to stand on open floor.
    patch: Patch,
    /// What the latest search for ground found, if that was level.
    level_floor: Option<SolidId>,
    /// Where the feet are known to be well away from any ladder, and from any water.
    ladderless: Bounds,
    waterless: Bounds,
}

impl Player {
    /// At rest with full aux. The first tick finds out whether there is ground.
    pub fn new(class: Class, weapon_scale: f32, feet: Vec3, stance: Stance) -> Self {
        Self::built(class, class.build(), weapon_scale, feet, stance)
    }

    /// The same, with sizes that need not be the game's.
    pub fn built(
        class: Class,
        build: &Build,
        weapon_scale: f32,
        feet: Vec3,
        stance: Stance,
    ) -> Self {
        Self {
            class,
            build: *build,
            push: None,
            weapon_scale,
            feet,
            velocity: Vec3::ZERO,
            on_ground: false,
            ladder: None,
            speed_limit: build.base_speed * weapon_scale,
            fall_damage: 0.0,
            bump: None,
            buttons: Buttons::empty(),
            duck: Duck::settled(build, stance),
            hull: build.hull(stance),
            stamina: Stamina::FULL,
            water: Water::DRY,
            wedged: Wedged::default(),
            grip: 1.0,
            fall_speed: 0.0,
            was_placed: true,
            patch: Patch::NONE,
            level_floor: None,
            ladderless: Bounds::EMPTY,
            waterless: Bounds::EMPTY,
        }
    }

    /// Moves the player without any test.
    pub fn place(&mut self, feet: Vec3) {
        self.feet = feet;
        self.was_placed = true;
    }

    pub fn stance(&self) -> Stance {
        self.duck.stance
    }

    /// Standing, and not on the way down.
    pub fn is_upright(&self) -> bool {
        self.duck.is_upright()
    }

    pub fn hull(&self) -> Hull {
        self.hull
    }

    pub fn eye(&self) -> Vec3 {
        self.feet.raised(self.duck.eye_height)
    }

    pub fn water_level(&self) -> WaterLevel {
        self.water.level
    }

    pub fn aux(&self) -> f32 {
        self.stamina.aux
    }

    /// Runs one tick.
    pub fn tick(&mut self, command: &Command, tracer: &Tracer) {
        (self.fall_damage, self.bump) = (0.0, None);
        let fresh = command.buttons - self.buttons;
        let released = self.buttons - command.buttons;
        let samples = WaterSamples::default();
        let Command { forward, side, up, ref view, buttons } = *command;
        let amounts = Amounts { forward, side, up };
        Move { player: self, amounts, view, buttons, fresh, released, tracer, samples }.run();
        self.buttons = command.buttons;
    }
}

/// What a command asks for, cut down to the speed limit.
#[derive(Clone, Copy)]
struct Amounts {
    forward: f32,
    side: f32,
    up: f32,
}

/// A tick in progress.
struct Move<'a> {
    player: &'a mut Player,
    amounts: Amounts,
    view: &'a View,
    buttons: Buttons,
    /// Down now and up on the tick before.
    fresh: Buttons,
    released: Buttons,
    tracer: &'a Tracer<'a>,
    samples: WaterSamples,
}

impl Move<'_> {
    fn run(&mut self) {
        self.update_speed();
        self.player.duck.advance_clock();
        if self.is_wedged() {
            return;
        }
        if self.player.ladder.is_some() || std::mem::take(&mut self.player.was_placed) {
            self.categorise();
        } else if self.player.velocity.z > LAUNCH_SPEED {
            self.player.on_ground = false;
        }
        if !self.player.on_ground {
            self.player.fall_speed = -self.player.velocity.z;
        }
        self.duck();
        self.seek_ladder();
        if self.player.ladder.is_some() {
            self.sample_water();
            self.slide();
        } else {
            self.walk_mode();
        }
    }

    fn holds(&self, button: Buttons) -> bool {
        self.buttons.contains(button)
    }

    fn sweep(&self, from: Vec3, to: Vec3) -> Sweep {
        self.tracer.sweep(self.player.hull, from, to, Filter::PLAYER)
    }

    /// A sweep straight up, by a unit or more.
    fn lift(&self, height: f32) -> Sweep {
        let Player { hull, feet, .. } = *self.player;
        self.tracer.sweep(
            hull,
            feet,
            feet.raised(height),
            Filter::PLAYER.ignoring(Traits::FACES_UP),
        )
    }

    /// Places round the feet at which the player is well away from anything with these contents.
    #[inline(never)]
    fn clear_of(&self, contents: Contents) -> Bounds {
        let hull = self.player.build.hull(Stance::Standing);
        self.tracer.clear_of(hull, self.player.feet, WELL_AWAY, contents)
    }

    fn fits(&self, at: Vec3) -> bool {
        self.tracer.fits(self.player.hull, at, Filter::PLAYER)
    }
}
