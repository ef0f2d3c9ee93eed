//! Upstream's bot at some date, as the list of rules that it had merged by then.

pub struct Baseline {
    pub name: &'static str,
    /// One sentence.
    pub summary: &'static str,
    /// The rules that it adds to the baseline before it, each with its usual parameters.
    pub adds: &'static [&'static str],
}

/// From the oldest to the newest.
pub const BASELINES: &[Baseline] = &[
    Baseline { name: "stock", summary: "Upstream's bot of 22 August 2026.", adds: &[] },
    Baseline {
        name: "october",
        summary: "Upstream's bot of mid October 2026.",
        adds: &[
            "jump-limits",
            "recon-jumps",
            "ladder-rework",
            "ladder-descent",
            "ladder-foot",
            "ladder-adopt",
            "ladder-cap",
            "precise-steering",
            "fall-recovery",
            "juggernaut-replan",
            "path-breakables",
            "path-costs",
        ],
    },
    Baseline {
        name: "latest",
        summary: "The newest bot of upstream that is known.",
        adds: &[
            "crouch-gap",
            "small-block-test",
            "headroom-duck",
            "crawl-exit",
            "break-cover",
            "drop-overrun",
            "goal-recheck",
        ],
    },
];

impl Baseline {
    pub fn named(name: &str) -> Option<&'static Self> {
        BASELINES.iter().find(|baseline| baseline.name.eq_ignore_ascii_case(name))
    }

    /// The names of all its rules.
    pub fn rules(&self) -> impl Iterator<Item = &'static str> {
        let earlier = BASELINES.iter().take_while(|baseline| baseline.name != self.name);
        earlier.flat_map(|baseline| baseline.adds).chain(self.adds).copied()
    }
}
