//! What a rule says about itself: its name, its provenance and its parameters.

use std::fmt;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use crate::bot::Rule;

pub struct Definition {
    pub name: &'static str,
    /// One sentence.
    pub summary: &'static str,
    pub provenance: Provenance,
    pub stage: Stage,
    /// The rules that this one switches on.
    pub implies: &'static [&'static str],
    pub parameters: &'static [Parameter],
    /// Takes one value for each parameter, in order.
    pub build: fn(&[Value]) -> Box<dyn Rule>,
}

impl Definition {
    /// Whether it is one of the proposed changes that make up `all`.
    pub fn is_proposed(&self) -> bool {
        matches!(self.provenance, Provenance::Checked | Provenance::Inferred)
    }

    pub fn implies_any(&self, names: &[&str]) -> bool {
        self.implies.iter().any(|implied| names.contains(implied))
    }
}

/// How far a rule can be trusted to be what was proposed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provenance {
    /// Checked against the game's bot code with the rule added.
    Checked,
    /// Written from a description of its effect alone.
    Inferred,
    /// Checked, but tried and dropped upstream, so not part of `all`.
    Dropped,
    /// Merged upstream, and checked against the game's bot code with it added.
    Upstream,
    /// Merged upstream, and written from reading it alone.
    UpstreamUnchecked,
    /// Nobody's proposal: its parameters are there to ask a question with.
    Question,
}

/// What a rule can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Which links are refused, or what they cost. Trials stay as they are.
    Planner,
    Trial,
    Both,
}

impl Stage {
    pub fn changes_planner(self) -> bool {
        self != Self::Trial
    }

    pub fn changes_trials(self) -> bool {
        self != Self::Planner
    }
}

pub struct Parameter {
    pub name: &'static str,
    pub default: Value,
    /// The least and the most that a number may be.
    pub range: (f64, f64),
    /// What it means, with its unit.
    pub about: &'static str,
}

impl Parameter {
    pub fn check(&self, value: Value) -> Result<()> {
        let (least, most) = self.range;
        match (self.default, value) {
            (Value::Switch(_), Value::Switch(_)) => Ok(()),
            (Value::Switch(_), _) => bail!("{} is {value}, but must be true or false", self.name),
            (_, Value::Number(number)) if (least..=most).contains(&number) => Ok(()),
            _ => bail!("{} is {value}, but must be a number from {least} to {most}", self.name),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a number such as 0.5, or true or false")]
pub enum Value {
    Switch(bool),
    Number(f64),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Switch(on) => on.fmt(f),
            Self::Number(number) => number.fmt(f),
        }
    }
}

impl From<Value> for f32 {
    fn from(value: Value) -> Self {
        match value {
            Value::Switch(on) => on.into(),
            Value::Number(number) => number as f32,
        }
    }
}

impl From<Value> for bool {
    fn from(value: Value) -> Self {
        value == Value::Switch(true)
    }
}

/// Declares a rule's struct from its parameters, with `PARAMETERS` and `build` for its [`Definition`].
/// A parameter is `name: f32 = DEFAULT, LEAST..=MOST;` or `name: bool = DEFAULT;` under one doc line.
macro_rules! parameters {
    (struct $rule:ident {
        $(#[doc = $about:literal] $name:ident: $type:ident = $default:literal $(, $range:expr)?;)*
    }) => {
        struct $rule {
            $(#[doc = $about] $name: $type,)*
        }

        impl $rule {
            const PARAMETERS: &[super::definition::Parameter] = &[$(super::definition::Parameter {
                name: stringify!($name),
                default: parameters!(@default $type $default),
                range: parameters!(@range $($range)?),
                about: $about.trim_ascii(),
            },)*];

            fn build(values: &[super::Value]) -> Box<dyn crate::bot::Rule> {
                #[allow(unused, reason = "a rule may have no parameter")]
                let mut values = values.iter().copied();
                Box::new(Self { $($name: values.next().map_or($default, $type::from),)* })
            }
        }
    };
    (@default f32 $default:literal) => { super::Value::Number($default) };
    (@default bool $default:literal) => { super::Value::Switch($default) };
    (@range) => { (0.0, 1.0) };
    (@range $range:expr) => { (*$range.start(), *$range.end()) };
}
pub(super) use parameters;
