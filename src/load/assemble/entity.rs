//! Entities' keys, read as leniently as the game reads them.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use crate::formats::keyvalues::Block;
use crate::formats::{in_range, text};
use crate::geometry::Vec3;
use crate::world::{Placement, Source};

/// How many steps of `parentname` are followed, since they can go round in a ring.
const LONGEST_CHAIN_OF_PARENTS: usize = 8;

/// What an entity's `model` key names.
pub(super) enum Shape {
    None,
    /// The number of one of the map's own models.
    Brushes(usize),
    /// The name of a .mdl.
    Model(String),
}

/// The indices of the entities under each lower-case key.
type Indices = BTreeMap<String, Vec<usize>>;

/// A map's entities, in the order of the file.
pub(super) struct Entities<'a> {
    all: Vec<Entity<'a>>,
    by_name: Indices,
    by_class: Indices,
}

impl<'a> Entities<'a> {
    pub fn new(lump: &'a Block) -> Self {
        let all: Vec<Entity> =
            lump.blocks().enumerate().map(|(index, (_, keys))| Entity::new(index, keys)).collect();
        let (mut by_name, mut by_class) = <(Indices, Indices)>::default();
        for entity in &all {
            by_class.entry(entity.class.clone()).or_default().push(entity.index);
            if !entity.name().is_empty() {
                by_name.entry(entity.name().to_lowercase()).or_default().push(entity.index);
            }
        }
        Self { all, by_name, by_class }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Entity<'a>> {
        self.all.iter()
    }

    /// Those with a name, in any case. A `*` at its end stands for any ending.
    pub fn named(&self, pattern: &str) -> impl Iterator<Item = &Entity<'a>> + use<'_, 'a> {
        let (start, is_open) =
            (pattern.trim_end_matches('*').to_lowercase(), pattern.ends_with('*'));
        let from = self.by_name.range(start.clone()..);
        from.take_while(
            move |(name, _)| if is_open { name.starts_with(&start) } else { **name == start },
        )
        .flat_map(|(_, indices)| indices.iter().map(|&index| &self.all[index]))
    }

    /// Those that an output reaches: its sender, those of a name or, with none, those of a class.
    pub fn targets<'e>(&'e self, sender: &'e Entity, target: &str) -> Vec<&'e Entity<'e>> {
        if target.eq_ignore_ascii_case("!self") {
            return vec![sender];
        }
        let mut found: Vec<&Entity> = self.named(target).collect();
        if found.is_empty() {
            let of_class = self.by_class.get(&target.to_lowercase()).into_iter().flatten();
            found.extend(of_class.map(|&index| &self.all[index]));
        }
        found
    }

    /// What an entity is fastened to, and what that is fastened to.
    pub fn parents(&self, entity: &Entity) -> impl Iterator<Item = &Entity<'a>> {
        // An attachment point may follow the name, after a comma.
        let parent =
            |child: &Entity| self.named(child.text("parentname").split(',').next()?).next();
        std::iter::successors(parent(entity), move |child| parent(child))
            .take(LONGEST_CHAIN_OF_PARENTS)
    }
}

pub(super) struct Entity<'a> {
    /// Counted from 0 in the order of the file.
    pub index: usize,
    /// In lower case.
    pub class: String,
    keys: &'a Block,
}

impl<'a> Entity<'a> {
    fn new(index: usize, keys: &'a Block) -> Self {
        Self { index, class: text::game_name(keys.text("classname").unwrap_or_default()), keys }
    }

    /// Empty if the key is absent.
    pub fn text(&self, key: &str) -> &'a str {
        self.keys.text(key).unwrap_or_default().trim()
    }

    pub fn name(&self) -> &'a str {
        self.text("targetname")
    }

    /// Zero if the key is absent or no number.
    pub fn number(&self, key: &str) -> f32 {
        self.keys.number(key).unwrap_or(0.0)
    }

    pub fn integer(&self, key: &str) -> i64 {
        self.text(key).parse().unwrap_or_else(|_| self.number(key) as i64)
    }

    pub fn is_set(&self, key: &str) -> bool {
        self.integer(key) != 0
    }

    /// Whether `spawnflags` has any of these bits.
    pub fn has_flag(&self, bits: i64) -> bool {
        self.integer("spawnflags") & bits != 0
    }

    /// A part that is absent or no number is zero.
    pub fn vector(&self, key: &str) -> Result<Vec3> {
        let mut parts = self.text(key).split_whitespace().map(|part| part.parse().unwrap_or(0.0));
        let vector = Vec3::from_array(std::array::from_fn(|_| parts.next().unwrap_or(0.0)));
        in_range(vector).with_context(|| format!("its {key}"))
    }

    /// The unit vector along the angles in a key.
    pub fn direction(&self, key: &str) -> Result<Vec3> {
        Ok(Placement::new(Vec3::ZERO, self.vector(key)?, 1.0).direction(Vec3::X))
    }

    pub fn placement(&self) -> Result<Placement> {
        Ok(Placement::new(self.vector("origin")?, self.vector("angles")?, 1.0))
    }

    pub fn shape(&self) -> Shape {
        let model = text::game_name(self.text("model"));
        match model.strip_prefix('*').map(str::parse) {
            Some(Ok(number)) => Shape::Brushes(number),
            None if model.ends_with(".mdl") => Shape::Model(model),
            _ => Shape::None,
        }
    }

    pub fn source(&self) -> Source {
        let model = match self.shape() {
            Shape::Model(model) => model,
            Shape::Brushes(_) | Shape::None => String::new(),
        };
        let name = self.name().replace(char::is_control, "?");
        Source::Entity { class: self.class.clone(), name, model }
    }

    pub fn outputs(&self) -> impl Iterator<Item = Output<'a>> + use<'a> {
        self.keys.texts().filter(|(key, _)| key.starts_with("on")).filter_map(|(event, value)| {
            // Later games part the fields with an escape character, so that they may hold commas.
            let mut fields = value.split([',', '\x1b']).map(str::trim);
            let (target, input) = (fields.next()?, fields.next()?);
            let delay = fields.nth(1).and_then(|delay| delay.parse().ok()).unwrap_or(0.0);
            let most_times = fields.next().and_then(|times| times.parse().ok()).filter(|&n| n > 0);
            Some(Output { event, target, input, delay, most_times })
        })
    }
}

/// When `event` happens to an entity, it sends `input` to those named `target`.
pub(super) struct Output<'a> {
    /// In lower case.
    pub event: &'a str,
    pub target: &'a str,
    pub input: &'a str,
    /// In seconds.
    pub delay: f32,
    /// How often it may fire, if there is a limit.
    pub most_times: Option<u32>,
}
