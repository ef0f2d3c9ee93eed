//! A scene as it is written. What can be checked here is, so that the error has a line number.

use anyhow::{Context, Error, Result, bail};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::formats::in_range;
use crate::geometry::{Bounds, Vec3};
use crate::mesh::{AreaFlags, Direction};
use crate::words;

/// The names of [`Direction::ALL`].
pub(super) const COMPASS: [&str; 4] = ["north", "east", "south", "west"];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Scene {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    pub boxes: Vec<Block>,
    pub areas: Vec<Area>,
    pub links: Vec<Link>,
    pub spawns: Vec<Marker>,
    pub objectives: Vec<Marker>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Block {
    pub min: Point,
    pub max: Point,
    pub kind: Option<Kind>,
    /// Makes it a ramp that is highest on this side.
    pub rises: Option<Compass>,
    pub ladder: Option<Ladder>,
    pub health: Option<Length>,
    /// What a `hurt` takes in a second.
    pub damage: Option<Length>,
    /// Where a `teleport` leads.
    pub to: Option<Point>,
    /// What a `push` adds to a bot's motion.
    pub velocity: Option<Point>,
    #[serde(default)]
    pub name: String,
}

impl Block {
    pub fn bounds(&self) -> Bounds {
        Bounds::between(self.min.0, self.max.0)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(super) enum Kind {
    Solid,
    PlayerClip,
    NpcClip,
    Grate,
    Water,
    Slime,
    Ladder,
    Breakable,
    Door,
    OpenDoor,
    Prop,
    NavBlocker,
    Hurt,
    Teleport,
    Push,
}

impl TryFrom<String> for Kind {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        let kinds = [
            ("solid", Self::Solid),
            ("player-clip", Self::PlayerClip),
            ("npc-clip", Self::NpcClip),
            ("grate", Self::Grate),
            ("water", Self::Water),
            ("slime", Self::Slime),
            ("ladder", Self::Ladder),
            ("breakable", Self::Breakable),
            ("door", Self::Door),
            ("open-door", Self::OpenDoor),
            ("prop", Self::Prop),
            ("nav-blocker", Self::NavBlocker),
            ("hurt", Self::Hurt),
            ("teleport", Self::Teleport),
            ("push", Self::Push),
        ];
        choose("kind", &name, &kinds)
    }
}

/// The mesh's ladder on one face of a box. Its areas are given by id, and 0 is none.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Ladder {
    pub id: Option<u32>,
    pub faces: Compass,
    /// The height of its top, if that is not the box's.
    pub top_z: Option<Length>,
    #[serde(default)]
    pub bottom: u32,
    #[serde(default)]
    pub forward: u32,
    #[serde(default)]
    pub left: u32,
    #[serde(default)]
    pub right: u32,
    #[serde(default)]
    pub behind: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Area {
    pub id: Option<u32>,
    pub min: Corner,
    pub max: Corner,
    #[serde(default)]
    pub z: Heights,
    #[serde(default)]
    pub flags: Vec<Flag>,
}

/// A spawn or an objective.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Marker {
    pub at: Point,
    pub class: Option<String>,
}

/// `1>2` or `1<>2`, and then the side of the first area if geometry is not to choose it.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Link {
    pub from: u32,
    pub to: u32,
    pub both_ways: bool,
    pub side: Option<Direction>,
}

impl TryFrom<String> for Link {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let (ids, side) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let ends = || {
            let (from, to) = ids.split_once("<>").or(ids.split_once('>'))?;
            Some((from.trim().parse().ok()?, to.trim().parse().ok()?))
        };
        let (from, to) = ends().with_context(|| {
            format!("{text:?} is not a link; write \"1>2\" for one way or \"1<>2\" for both")
        })?;
        let side = (!side.is_empty()).then(|| Compass::try_from(side.to_owned())).transpose()?;
        Ok(Self { from, to, both_ways: ids.contains("<>"), side: side.map(|side| side.0) })
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Compass(pub Direction);

impl TryFrom<String> for Compass {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        let sides: Vec<_> = COMPASS.into_iter().zip(Direction::ALL).collect();
        choose("direction", &name, &sides).map(Self)
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Flag(pub AreaFlags);

impl TryFrom<String> for Flag {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        let flags = AreaFlags::all().iter_names().map(|(name, flag)| (plain(name), flag));
        choose("flag", &name, &flags.collect::<Vec<_>>()).map(Self)
    }
}

/// A name as scenes spell it: `no-jump` for `NO_JUMP`.
pub(super) fn plain(name: &str) -> String {
    name.trim().to_lowercase().replace(['_', ' '], "-")
}

fn choose<T: Copy>(what: &str, name: &str, choices: &[(impl AsRef<str>, T)]) -> Result<T> {
    let wanted = plain(name);
    match choices.iter().find(|(known, _)| known.as_ref() == wanted) {
        Some(&(_, choice)) => Ok(choice),
        None => Err(words::unknown(what, name, choices.iter().map(|(known, _)| known.as_ref()))),
    }
}

/// A number within the range of coordinates.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f32")]
pub(super) struct Length(pub f32);

impl TryFrom<f32> for Length {
    type Error = Error;

    fn try_from(number: f32) -> Result<Self> {
        Ok(Self(in_range(Vec3::ZERO.with_z(number))?.z))
    }
}

#[derive(Deserialize)]
#[serde(try_from = "Vec<f32>")]
pub(super) struct Point(pub Vec3);

impl TryFrom<Vec<f32>> for Point {
    type Error = Error;

    fn try_from(numbers: Vec<f32>) -> Result<Self> {
        in_range(Vec3::from_array(exactly(&numbers, "[x, y, z]")?)).map(Self)
    }
}

/// A point seen from above.
#[derive(Deserialize)]
#[serde(try_from = "Vec<f32>")]
pub(super) struct Corner(pub Vec3);

impl TryFrom<Vec<f32>> for Corner {
    type Error = Error;

    fn try_from(numbers: Vec<f32>) -> Result<Self> {
        let [x, y] = exactly(&numbers, "[x, y]")?;
        in_range(Vec3::new(x, y, 0.0)).map(Self)
    }
}

/// The floor's height at the north-west, north-east, south-east and south-west corners.
#[derive(Default, Deserialize)]
#[serde(try_from = "WrittenHeights")]
pub(super) struct Heights(pub [f32; 4]);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected one height, or a list of four")]
enum WrittenHeights {
    Level(f32),
    Corners(Vec<f32>),
}

impl TryFrom<WrittenHeights> for Heights {
    type Error = Error;

    fn try_from(written: WrittenHeights) -> Result<Self> {
        let heights = match written {
            WrittenHeights::Level(z) => [z; 4],
            WrittenHeights::Corners(list) => exactly(&list, "the heights [NW, NE, SE, SW]")?,
        };
        heights.into_iter().try_for_each(|z| Length::try_from(z).map(drop))?;
        Ok(Self(heights))
    }
}

fn exactly<const N: usize>(numbers: &[f32], form: &str) -> Result<[f32; N]> {
    let hint = if numbers.len() > N { "; a decimal takes a point, not a comma" } else { "" };
    match numbers.try_into() {
        Ok(numbers) => Ok(numbers),
        Err(_) => {
            bail!("expected {form}, but found {}{hint}", words::count(numbers.len(), "number"))
        }
    }
}
