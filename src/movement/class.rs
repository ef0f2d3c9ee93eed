//! The player classes and their measurements.

use std::fmt;
use std::str::FromStr;

use crate::words;
use crate::world::Hull;

/// The width of every class's hull, in units.
pub const HULL_WIDTH: f32 = 32.0;
pub const HULL_HALF_WIDTH: f32 = HULL_WIDTH / 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Class {
    Recon,
    Assault,
    Support,
    Juggernaut,
    Vip,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stance {
    Standing,
    Ducked,
}

/// Heights are in units and speeds in units a second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Build {
    /// Standing, then ducked.
    height: [f32; 2],
    eye_height: [f32; 2],
    pub base_speed: f32,
    /// None for a class that cannot sprint.
    pub sprint_factor: Option<f32>,
    pub jump_speed: f32,
    /// How far the feet rise on ducking in the air.
    pub duck_lift: f32,
    /// How far they fall on standing up in the air.
    pub unduck_drop: f32,
    /// The share of any speed above the base speed that the air takes each second.
    pub air_drag: f32,
    /// Aux regained each second.
    pub aux_recharge: f32,
    pub health: i32,
}

impl Build {
    /// The hull's height, in units.
    pub fn height(&self, stance: Stance) -> f32 {
        self.height[stance as usize]
    }

    pub fn eye_height(&self, stance: Stance) -> f32 {
        self.eye_height[stance as usize]
    }

    pub fn hull(&self, stance: Stance) -> Hull {
        Hull::column(HULL_HALF_WIDTH, 0.0, self.height(stance))
    }

    /// Gives it hulls of these heights, standing and then ducked. The eyes keep their distance from
    /// the top. Standing up in the air drops the feet by the difference, and ducking lifts them no further.
    pub fn resize(&mut self, height: [f32; 2]) {
        self.eye_height = [0, 1].map(|i| self.eye_height[i] + (height[i] - self.height[i]));
        self.height = height;
        self.unduck_drop = height[0] - height[1];
        self.duck_lift = self.duck_lift.min(self.unduck_drop);
    }
}

const RECON: Build = Build {
    height: [64.0, 46.0],
    eye_height: [57.0, 41.0],
    base_speed: 200.0,
    sprint_factor: Some(1.35),
    jump_speed: 293.938_77,
    duck_lift: 11.0,
    unduck_drop: 18.0,
    air_drag: 0.0,
    aux_recharge: 5.0,
    health: 100,
};
const ASSAULT: Build = Build {
    height: [65.0, 48.0],
    eye_height: [57.5, 41.0],
    base_speed: 160.0,
    sprint_factor: Some(1.6),
    jump_speed: 240.0,
    unduck_drop: 17.0,
    aux_recharge: 2.5,
    health: 120,
    ..RECON
};
const SUPPORT: Build = Build {
    height: [70.0, 59.0],
    eye_height: [60.0, 50.0],
    sprint_factor: None,
    unduck_drop: 11.0,
    aux_recharge: 0.0,
    health: 225,
    ..ASSAULT
};
const VIP: Build = Build { air_drag: 0.5, health: 100, ..ASSAULT };
const JUGGERNAUT: Build = Build {
    height: [88.0, 75.0],
    eye_height: [75.0, 63.0],
    jump_speed: 283.971_83,
    duck_lift: 7.0,
    unduck_drop: 13.0,
    aux_recharge: 10.0,
    health: 990,
    ..VIP
};

impl Class {
    pub const ALL: [Self; 5] =
        [Self::Recon, Self::Assault, Self::Support, Self::Juggernaut, Self::Vip];
    /// The classes that are walked unless the user chooses.
    pub const USUAL: [Self; 4] = [Self::Recon, Self::Assault, Self::Support, Self::Juggernaut];

    /// As in files and on the command line.
    pub fn name(self) -> &'static str {
        ["recon", "assault", "support", "juggernaut", "vip"][self as usize]
    }

    /// As in a sentence.
    pub fn title(self) -> &'static str {
        ["Recon", "Assault", "Support", "Juggernaut", "VIP"][self as usize]
    }

    pub fn build(self) -> &'static Build {
        [&RECON, &ASSAULT, &SUPPORT, &JUGGERNAUT, &VIP][self as usize]
    }

    /// The hull's height in the game, in units. A rule set may give it another.
    pub fn height(self, stance: Stance) -> f32 {
        self.build().height(stance)
    }

    pub fn hull(self, stance: Stance) -> Hull {
        self.build().hull(stance)
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Class {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        words::choose("class", text, Self::ALL, Self::name)
    }
}
