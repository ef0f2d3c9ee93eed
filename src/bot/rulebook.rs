//! The rules of a walk, and how a bot asks them.

use std::cell::Cell;
use std::sync::LazyLock;

use super::{Hook, Memory, Physique, Probes, Rule, Terrain};
use crate::movement::Class;
use crate::world::Tracer;

/// Some of a rulebook's rules: bit i stands for the i-th.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RuleMask(u64);

impl RuleMask {
    pub const NONE: Self = Self(0);
    /// How many rules a mask can tell apart.
    pub const CAPACITY: usize = u64::BITS as usize;

    pub fn with(self, index: usize) -> Self {
        Self(self.0 | 1 << index)
    }

    pub fn contains(self, index: usize) -> bool {
        self.0 >> index & 1 == 1
    }

    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    fn indices(self) -> impl Iterator<Item = usize> {
        let rest = |&bits: &u64| Some(bits & (bits - 1)).filter(|&rest| rest != 0);
        std::iter::successors((self.0 != 0).then_some(self.0), rest)
            .map(|bits| bits.trailing_zeros() as usize)
    }
}

/// Every rule that any bot of a walk is given, in the order that they are asked.
pub struct Rulebook {
    rules: Vec<Box<dyn Rule>>,
    by_hook: [RuleMask; Hook::COUNT],
    /// By class, the rules that change its physique. They act from the start.
    reshaping: [RuleMask; Class::ALL.len()],
}

/// Some of a rulebook's rules, and what they make of each class.
pub struct Selection {
    mask: RuleMask,
    physiques: [Physique; Class::ALL.len()],
}

impl Rulebook {
    /// There must be no more than [`RuleMask::CAPACITY`].
    pub fn new(rules: Vec<Box<dyn Rule>>) -> Self {
        let mut by_hook = [RuleMask::NONE; Hook::COUNT];
        for (index, rule) in rules.iter().enumerate() {
            for &hook in rule.hooks() {
                by_hook[hook as usize] = by_hook[hook as usize].with(index);
            }
        }
        let reshaping = Class::ALL.map(|class| {
            let reshapes = |&index: &usize| rules[index].reshapes(class, &mut Physique::of(class));
            (0..rules.len()).filter(reshapes).fold(RuleMask::NONE, RuleMask::with)
        });
        Self { rules, by_hook, reshaping }
    }

    pub fn select(&self, mask: RuleMask) -> Selection {
        let physiques = Class::ALL.map(|class| {
            let mut physique = Physique::of(class);
            for index in mask.indices() {
                self.rules[index].reshapes(class, &mut physique);
            }
            physique
        });
        Selection { mask, physiques }
    }

    pub fn rules<'a>(&'a self, selection: &'a Selection) -> Rules<'a> {
        Rules { book: self, selection, keeps_ducked: false }
    }
}

/// What one bot goes by: the rules of its set, with the other sets' rules looking on.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    book: &'a Rulebook,
    selection: &'a Selection,
    keeps_ducked: bool,
}

impl<'a> Rules<'a> {
    /// No rule at all.
    pub fn stock() -> Self {
        static STOCK: LazyLock<(Rulebook, Selection)> = LazyLock::new(|| {
            let book = Rulebook::new(Vec::new());
            let selection = book.select(RuleMask::NONE);
            (book, selection)
        });
        STOCK.0.rules(&STOCK.1)
    }

    /// The same, for a bot that crouches whenever it steers. That shows whether crouching would help.
    pub fn kept_ducked(self) -> Self {
        Self { keeps_ducked: true, ..self }
    }

    /// The rules that take part.
    pub fn mask(self) -> RuleMask {
        self.selection.mask
    }

    pub fn physique(self, class: Class) -> &'a Physique {
        &self.selection.physiques[class as usize]
    }

    /// One class's senses, with the sizes and the beliefs that these rules give it.
    pub fn probes(
        self,
        terrain: &'a Terrain<'a>,
        tracer: &'a Tracer<'a>,
        class: Class,
    ) -> Probes<'a> {
        let Physique { build, beliefs } = self.physique(class);
        Probes { terrain, tracer, class, build, beliefs: *beliefs }
    }
}

/// One bot's dealings with the rules.
pub(super) struct Hooks<'a> {
    rules: Rules<'a>,
    memories: Vec<Memory>,
    acted: Cell<RuleMask>,
}

impl<'a> Hooks<'a> {
    pub fn new(rules: Rules<'a>, class: Class) -> Self {
        let memories = rules.book.rules.iter().map(|_| Memory::default()).collect();
        Self { rules, memories, acted: rules.book.reshaping[class as usize].into() }
    }

    pub fn acted(&self) -> RuleMask {
        self.acted.get()
    }

    pub fn keeps_ducked(&self) -> bool {
        self.rules.keeps_ducked
    }

    /// Asks every rule that fills a hook, notes those that answer, and returns the first answer of
    /// one that takes part.
    #[inline]
    pub fn ask<T>(
        &self,
        hook: Hook,
        question: impl Fn(&'a dyn Rule, &Memory) -> Option<T>,
    ) -> Option<T> {
        let (book, mut decision) = (self.rules.book, None);
        for index in book.by_hook[hook as usize].indices() {
            let takes_part = self.rules.mask().contains(index);
            if !takes_part && self.acted().contains(index) {
                continue;
            }
            if let Some(answer) = question(book.rules[index].as_ref(), &self.memories[index]) {
                self.acted.set(self.acted().with(index));
                if takes_part && decision.is_none() {
                    decision = Some(answer);
                }
            }
        }
        decision
    }

    /// The same, for a question whose answer is yes or nothing.
    #[inline]
    pub fn any(&self, hook: Hook, question: impl Fn(&'a dyn Rule) -> bool) -> bool {
        self.ask(hook, |rule, _| question(rule).then_some(())).is_some()
    }
}
