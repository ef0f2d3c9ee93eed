//! One entity's keys, read as leniently as the game reads them.

use anyhow::{Context, Result};

use crate::formats::keyvalues::Block;
use crate::formats::{in_range, text};
use crate::geometry::Vec3;
use crate::world::{Placement, Source};

/// What an entity's `model` key names.
pub(super) enum Shape {
    None,
    /// The number of one of the map's own models.
    Brushes(usize),
    /// The name of a .mdl.
    Model(String),
}

pub(super) struct Entity<'a> {
    /// In lower case.
    pub class: String,
    keys: &'a Block,
}

impl<'a> Entity<'a> {
    pub fn new(keys: &'a Block) -> Self {
        Self { class: text::game_name(keys.text("classname").unwrap_or_default()), keys }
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
        self.text(key).parse().ok().filter(|number: &f32| number.is_finite()).unwrap_or(0.0)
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

    pub fn placement(&self, scale: f32) -> Result<Placement> {
        Ok(Placement::new(self.vector("origin")?, self.vector("angles")?, scale))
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
            Some(Output { event, target: fields.next()?, input: fields.next()? })
        })
    }
}

/// When `event` happens to an entity, it sends `input` to those named `target`.
pub(super) struct Output<'a> {
    /// In lower case.
    pub event: &'a str,
    pub target: &'a str,
    pub input: &'a str,
}
