//! Recorded inputs for the movement model alone, with the states that the game gave for them.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use crate::formats::in_range;
use crate::geometry::{Bounds, Vec3};
use crate::movement::{Buttons, Class, Command, Player, Stance, TICK, View};
use crate::words;
use crate::world::{Body, Contents, Plane, Source, Tracer, Traits, World, WorldBuilder};

/// A quarter of an hour.
const MOST_TICKS: u64 = 60_000;
const MOST_PLANES: usize = 10_000;
const PLANES_A_BOX: usize = 6;
/// How far a plane's normal may be from length 1.
const NORMAL_TOLERANCE: f32 = 0.01;
/// The recorded player holds no weapon that slows it.
const FULL_SPEED: f32 = 1.0;
// How far a state may be from the recorded one: in units, in units a second, and in health.
const POSITION_TOLERANCE: f32 = 0.1;
const VELOCITY_TOLERANCE: f32 = 0.5;
const DAMAGE_TOLERANCE: f32 = 0.1;

#[derive(Deserialize)]
pub struct Trajectory {
    class: String,
    tick_interval: Option<f32>,
    start_origin: Vec3,
    brushes: Vec<Brush>,
    inputs: Vec<Input>,
    /// x, y, z, vx, vy, vz, on ground, ducked, hull height, on ladder, water level.
    expected: Option<Vec<[f32; 11]>>,
    /// Each is a tick and the health lost in it.
    fall_damage: Option<Vec<(usize, f32)>>,
}

/// Ticks, forward, side, up, pitch, yaw, buttons.
#[derive(Deserialize)]
struct Input(u32, f32, f32, f32, f32, f32, Vec<String>);

#[derive(Deserialize)]
struct Brush {
    contents: String,
    mins: Option<Vec3>,
    maxs: Option<Vec3>,
    planes: Option<Vec<[f32; 4]>>,
}

impl Trajectory {
    pub fn parse(text: &str) -> Result<Self> {
        let trajectory: Self = serde_json::from_str(text)?;
        let interval = trajectory.tick_interval.unwrap_or(TICK);
        ensure!(interval == TICK, "tick_interval is {interval}, but the game's is {TICK}");
        let ticks: u64 = trajectory.inputs.iter().map(|input| u64::from(input.0)).sum();
        ensure!(ticks <= MOST_TICKS, "it has {ticks} ticks; the limit is {MOST_TICKS}");
        let planes: usize = trajectory
            .brushes
            .iter()
            .map(|b| b.planes.as_ref().map_or(PLANES_A_BOX, Vec::len))
            .sum();
        ensure!(planes <= MOST_PLANES, "it has {planes} planes; the limit is {MOST_PLANES}");
        in_range(trajectory.start_origin).context("start_origin")?;
        Ok(trajectory)
    }

    /// The player after each tick.
    pub fn replay(&self) -> Result<Vec<Player>> {
        let world = self.world()?;
        let tracer = Tracer::new(&world);
        let mut player = Player::new(
            self.class.parse::<Class>()?,
            FULL_SPEED,
            self.start_origin,
            Stance::Standing,
        );
        let mut states = Vec::new();
        for (index, input) in self.inputs.iter().enumerate() {
            let command = input.command().with_context(|| format!("input {index}"))?;
            for _ in 0..input.0 {
                player.tick(&command, &tracer);
                states.push(player.clone());
            }
        }
        Ok(states)
    }

    fn world(&self) -> Result<World> {
        let mut world = WorldBuilder::default();
        for (number, brush) in (0..).zip(&self.brushes) {
            let (contents, planes) = brush.solid().with_context(|| format!("brush {number}"))?;
            let source = Source::Brush { number, material: String::new() };
            let body = world.add_body(Body::new(source, Traits::empty()));
            world.add_convex(body, contents, &planes);
        }
        Ok(world.build())
    }

    /// None if nothing was recorded. Otherwise the greatest distance from the recorded positions,
    /// in units, or the first disagreement.
    pub fn check(&self, states: &[Player]) -> Option<Result<f32>> {
        Some(self.compare(self.expected.as_ref()?, states))
    }

    fn compare(&self, expected: &[[f32; 11]], states: &[Player]) -> Result<f32> {
        let (recorded, run) = (expected.len(), states.len());
        ensure!(recorded == run, "{recorded} ticks are expected, but the inputs last {run}");
        let mut furthest = 0.0f32;
        for (tick, (row, player)) in expected.iter().zip(states).enumerate() {
            let (feet, velocity) = (Vec3::from_slice(row), Vec3::from_slice(&row[3..]));
            let off = feet.distance(player.feet);
            ensure!(off <= POSITION_TOLERANCE, "tick {tick}: at {}, expected {feet}", player.feet);
            let has_velocity = velocity.distance(player.velocity) <= VELOCITY_TOLERANCE;
            ensure!(has_velocity, "tick {tick}: velocity {}, expected {velocity}", player.velocity);
            let flags = [
                ("on_ground", player.on_ground.into()),
                ("ducked", (player.stance() == Stance::Ducked).into()),
                ("hull_height", player.class.height(player.stance())),
                ("on_ladder", player.ladder.is_some().into()),
                ("water_level", f32::from(player.water_level() as u8)),
            ];
            for ((name, ours), &theirs) in flags.into_iter().zip(&row[6..]) {
                ensure!(ours == theirs, "tick {tick}: {name} is {ours}, expected {theirs}");
            }
            if let Some(falls) = &self.fall_damage {
                let (ours, theirs) = (
                    player.fall_damage,
                    falls.iter().find(|fall| fall.0 == tick).map_or(0.0, |fall| fall.1),
                );
                ensure!(
                    (ours - theirs).abs() <= DAMAGE_TOLERANCE,
                    "tick {tick}: fall damage {ours}, expected {theirs}"
                );
            }
            furthest = furthest.max(off);
        }
        Ok(furthest)
    }
}

impl Input {
    fn command(&self) -> Result<Command> {
        let Self(_, forward, side, up, pitch, yaw, ref names) = *self;
        in_range(Vec3::new(forward, side, up))?;
        in_range(Vec3::new(pitch, yaw, 0.0))?;
        let known = ["forward", "back", "left", "right", "jump", "duck", "sprint", "walk"];
        let button = |name: &String| {
            Buttons::from_name(&name.to_uppercase())
                .ok_or_else(|| words::unknown("button", name, known))
        };
        let buttons = names.iter().map(button).collect::<Result<_>>()?;
        Ok(Command { forward, side, up, view: View::new(pitch, yaw), buttons })
    }
}

impl Brush {
    fn solid(&self) -> Result<(Contents, Vec<Plane>)> {
        let kinds = [
            ("solid", Contents::SOLID),
            ("playerclip", Contents::PLAYER_CLIP),
            ("ladder", Contents::LADDER | Contents::GRATE),
            ("water", Contents::WATER),
        ];
        let (_, contents) = words::choose("contents", &self.contents, kinds, |(name, _)| name)?;
        let plane = |&[x, y, z, distance]: &[f32; 4]| {
            let normal = in_range(Vec3::new(x, y, z))?;
            ensure!(
                (normal.length() - 1.0).abs() < NORMAL_TOLERANCE,
                "the normal {normal} is not of length 1"
            );
            Ok(Plane { normal, distance: in_range(Vec3::X * distance)?.x })
        };
        let planes = match (self.mins, self.maxs, &self.planes) {
            (Some(min), Some(max), None) => {
                Plane::of_box(Bounds::between(in_range(min)?, in_range(max)?)).to_vec()
            }
            (None, None, Some(planes)) => planes.iter().map(plane).collect::<Result<_>>()?,
            _ => bail!("give either mins and maxs, or planes"),
        };
        Ok((contents, planes))
    }
}
