//! What a solid is made of and belongs to, and the filters that choose among solids.

use std::fmt;

use bitflags::bitflags;

use crate::geometry::Vec3;

bitflags! {
    /// What fills a solid, as a .bsp stores it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Contents: u32 {
        const SOLID = 0x1;
        const WINDOW = 0x2;
        const GRATE = 0x8;
        const SLIME = 0x10;
        const WATER = 0x20;
        const MOVEABLE = 0x4000;
        const PLAYER_CLIP = 0x1_0000;
        const MONSTER_CLIP = 0x2_0000;
        const MONSTER = 0x200_0000;
        const LADDER = 0x2000_0000;
        const _ = !0;
    }
}

impl Contents {
    const BLOCKS_ALL: Self = Self::SOLID
        .union(Self::WINDOW)
        .union(Self::GRATE)
        .union(Self::MOVEABLE)
        .union(Self::MONSTER);
    pub const BLOCKS_PLAYERS: Self = Self::BLOCKS_ALL.union(Self::PLAYER_CLIP);
    pub const BLOCKS_NPCS: Self = Self::BLOCKS_ALL.union(Self::MONSTER_CLIP);
    pub const LIQUID: Self = Self::WATER.union(Self::SLIME);
}

bitflags! {
    /// The properties of a body by which some of the bot's probes overlook it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u16 {
        /// Any entity, as against the world's brushes, displacements and static props.
        const ENTITY = 1 << 0;
        /// An entity whose shape is a model's and not brushes.
        const MODEL_ENTITY = 1 << 1;
        /// A shut door, of brushes or a model.
        const DOOR = 1 << 2;
        /// Damage breaks it.
        const BREAKABLE = 1 << 3;
        /// A `func_brush` that map logic can switch on and off.
        const TOGGLED = 1 << 4;
        /// A physics object that is free to move.
        const MOVABLE = 1 << 5;
        /// A displacement that boxes pass through.
        const NO_HULL = 1 << 6;
        /// A displacement that rays pass through.
        const NO_RAY = 1 << 7;
        /// A one-sided triangle. The world sets this itself.
        const SURFACE = 1 << 8;
        /// A convex solid whose faces are all upright or level. The world sets this too.
        const UPRIGHT = 1 << 9;
        /// A triangle that looks upward, and so cannot stop a box that rises by a unit or more. The
        /// world sets this too.
        const FACES_UP = 1 << 10;
    }
}

impl Traits {
    /// What a bot looks out for as it goes. A map has few such bodies.
    pub const LOOSE: Self = Self::BREAKABLE.union(Self::MOVABLE);
}

/// Which solids a sweep can hit: those with any of `contents` and none of `ignored`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filter {
    pub contents: Contents,
    pub ignored: Traits,
}

impl Filter {
    /// Everything that stops a player.
    pub const PLAYER: Self = Self { contents: Contents::BLOCKS_PLAYERS, ignored: Traits::empty() };
    /// Everything that stops an NPC: monster clips do, player clips do not.
    pub const NPC: Self = Self { contents: Contents::BLOCKS_NPCS, ignored: Traits::empty() };

    pub const fn ignoring(self, traits: Traits) -> Self {
        Self { contents: self.contents, ignored: self.ignored.union(traits) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId(pub(super) u32);

impl BodyId {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// One thing as a mapper knows it, made of one or more solids.
#[derive(Clone, Debug)]
pub struct Body {
    pub source: Source,
    pub traits: Traits,
    /// The middle of its bounds, where a bot aims to break it. Only breakables need it.
    pub centre: Vec3,
    /// The damage that breaks it. Only breakables need it.
    pub health: f32,
    /// For a door that is a model: its origin, and the unit vector to its right.
    pub hinge: Option<(Vec3, Vec3)>,
}

impl Body {
    pub fn new(source: Source, traits: Traits) -> Self {
        Self { source, traits, centre: Vec3::ZERO, health: 0.0, hinge: None }
    }
}

/// Where in the map a body comes from. It prints as a mapper would look it up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// `material` may be empty.
    Brush {
        number: u32,
        material: String,
    },
    Displacement {
        number: u32,
    },
    StaticProp {
        model: String,
    },
    /// `name` and `model` may be empty.
    Entity {
        class: String,
        name: String,
        model: String,
    },
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Brush { number, material } if material.is_empty() => write!(f, "brush {number}"),
            Self::Brush { number, material } => write!(f, "brush {number} ({material})"),
            Self::Displacement { number } => write!(f, "displacement {number}"),
            Self::StaticProp { model } => f.write_str(model),
            Self::Entity { class, name, model } => {
                f.write_str(class)?;
                if !name.is_empty() {
                    write!(f, " {name}")?;
                }
                if !model.is_empty() {
                    write!(f, " ({model})")?;
                }
                Ok(())
            }
        }
    }
}
