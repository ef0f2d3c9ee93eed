//! Whether a filter entity lets a bot, or the damage that it deals, through.

use super::entity::{Entities, Entity};

/// The damage types of a bullet, a knife and a blow.
const BOT_DAMAGE: [i64; 3] = [0x2, 0x4, 0x80];
/// A `filter_multi` has up to this many filters.
const MOST_PARTS: usize = 10;
/// Filters are followed no deeper, since they can name each other in a ring.
const DEEPEST: usize = 3;
/// The `filtertype` of a `filter_multi` that passes what any of its filters does.
const ANY: i64 = 1;

/// In rising order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Passes {
    Never,
    /// It depends on something that is not modelled, such as the bot's team.
    Sometimes,
    Always,
}

impl Passes {
    fn when(condition: bool) -> Self {
        if condition { Self::Always } else { Self::Never }
    }

    fn negated(self) -> Self {
        if self == Self::Sometimes { self } else { Self::when(self == Self::Never) }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Subject {
    Bot,
    /// Damage of this type, from a bot.
    Damage(i64),
}

/// A name that is empty or names no filter lets everything through.
pub(super) fn passes(entities: &Entities, name: &str, subject: Subject) -> Passes {
    by_name(entities, name, subject, 0).unwrap_or(Passes::Always)
}

/// Whether any of a bot's weapons gets past an entity's `damagefilter`.
pub(super) fn takes_damage(entities: &Entities, entity: &Entity) -> bool {
    let filter = entity.text("damagefilter");
    BOT_DAMAGE.iter().any(|&kind| passes(entities, filter, Subject::Damage(kind)) > Passes::Never)
}

fn by_name(entities: &Entities, name: &str, subject: Subject, depth: usize) -> Option<Passes> {
    let filter = entities.named(name).next().filter(|entity| entity.class.contains("filter_"))?;
    let passes = match (filter.class.as_str(), subject) {
        ("filter_activator_class", _) => {
            let class = filter.text("filterclass").to_lowercase();
            let start = class.strip_suffix('*');
            Passes::when(start.map_or(class == "player", |start| "player".starts_with(start)))
        }
        // A player has no name until map logic gives it one.
        ("filter_activator_name", _) => {
            Passes::when(filter.text("filtername").eq_ignore_ascii_case("!player"))
        }
        ("filter_damage_type", Subject::Damage(kind)) => {
            Passes::when(filter.integer("damagetype") == kind)
        }
        ("filter_multi", _) if depth < DEEPEST => {
            let parts = (1..=MOST_PARTS).filter_map(|number| {
                by_name(entities, filter.text(&format!("filter{number:02}")), subject, depth + 1)
            });
            match filter.integer("filtertype") {
                ANY => parts.fold(Passes::Never, Passes::max),
                _ => parts.fold(Passes::Always, Passes::min),
            }
        }
        _ => Passes::Sometimes,
    };
    Some(if filter.is_set("negated") { passes.negated() } else { passes })
}
