//! The tables of numbers that set two sides next to each other.

use std::cmp::Reverse;

use crate::compare::{Comparison, Figures, Ratio, RouteRatios, StuckPlace};
use crate::mesh::{AreaId, Kinds};
use crate::movement::TICK;
use crate::report::table::Table;
use crate::report::wording::position;
use crate::words;

/// So many places where stuck events rose are listed, and so many where they fell.
const MOST_PLACES: usize = 5;

pub fn links(comparison: &Comparison) -> Table {
    let classes = comparison.figures.iter().map(|(class, _)| class.title());
    let mut table = Table::new(["Base → head"].into_iter().chain(classes), 1);
    let mut row = |name: &str, cell: &dyn Fn(&Figures) -> String| {
        let cells = comparison.figures.iter().map(|(_, figures)| cell(figures));
        table.push([name.to_owned()].into_iter().chain(cells));
    };
    let any = |count: fn(&Figures) -> usize| comparison.figures.iter().any(|(_, f)| count(f) > 0);
    let both = |[base, head]: [usize; 2]| format!("{base} → {head}");
    row("Links walked", &|f| both(f.walked_links));
    row("Failing links", &|f| both(f.failing_links));
    row("Failing trials", &|f| both(f.failing_trials));
    if any(|f| f.ladders.as_flattened().iter().map(|trials| trials.all).sum()) {
        for (way, name) in
            ["Failing trials up ladders", "Failing trials down ladders"].iter().enumerate()
        {
            row(name, &|f| {
                f.ladders[way].map(|t| format!("{} of {}", t.failing, t.all)).join(" → ")
            });
        }
    }
    row("Refused, and had failed", &|f| f.refused_failed.to_string());
    row("Refused, got through after sticking", &|f| f.refused_recovered.to_string());
    row("Refused, though crossed", &|f| f.refused_crossed.to_string());
    if any(|f| f.refused_untried) {
        row("Refused, never tried", &|f| f.refused_untried.to_string());
    }
    if any(|f| f.newly_allowed) {
        row("Allowed, had been refused", &|f| f.newly_allowed.to_string());
    }
    row("Planning changes", &|f| match f.planning_changes() {
        0 => "none".to_owned(),
        count => count.to_string(),
    });
    table
}

/// The failing trials of all classes, and then those on ladders.
pub fn totals(comparison: &Comparison, all: &Figures) -> String {
    let [base, head] = all.failing_trials;
    let pooled = comparison.failing_trials().map(|r| format!(", a ratio of {}", ratio(&r)));
    let mut text =
        format!("Failing trials of all classes: {base} → {head}{}.", pooled.unwrap_or_default());
    for (way, sides) in ["Up", "Down"].into_iter().zip(all.ladders) {
        if sides.iter().any(|trials| trials.all > 0) {
            let sides = sides.map(|trials| format!("{} of {}", trials.failing, trials.all));
            text += &format!(" {way} ladders: {}.", sides.join(" → "));
        }
    }
    text + "\n"
}

/// What was walked, and what was not.
pub fn coverage(comparison: &Comparison) -> String {
    let amount = |sides: [u32; 2], noun: &str| match sides {
        [base, head] if base == head => words::count(head as usize, noun),
        [base, head] => format!("{base} and {head} {noun}s"),
    };
    let trials = amount(comparison.trials, "trial");
    let list = |kinds: Kinds| kinds.names().collect::<Vec<_>>().join(", ");
    let mut links = match comparison.kinds.filter(|kinds| !kinds.is_all()) {
        None => format!("Links of every kind were walked, with {trials} each."),
        Some(kinds) => format!(
            "Kinds walked, with {trials} a link: {}. Kinds not walked: {}; \
             on those only the planner's verdict counts.",
            list(kinds),
            list(kinds.complement())
        ),
    };
    links.extend(
        comparison.brief_trials.map(|n| format!(" Those far from a mesh's edit got only {n}.")),
    );
    match comparison.routes {
        [0, 0] => format!("{links} No routes were walked.\n"),
        routes => format!(
            "{links} Each class that plays a map walked {} on it.\n",
            amount(routes, "route")
        ),
    }
}

/// Three rows for each class that walked routes, and three for all together.
pub fn routes(comparison: &Comparison, all: &Figures) -> Table {
    let mut table = Table::new(["Class", "Measure", "Base", "Head", "Ratio (95 % interval)"], 2);
    let classes = comparison.figures.iter().map(|(class, figures)| (class.title(), figures));
    let of = |(name, figures): (&'static str, &Figures)| {
        Some((name, figures.route_ratios(comparison.seed)?))
    };
    let mut rows: Vec<(&str, RouteRatios)> = classes.filter_map(of).collect();
    if rows.len() > 1 {
        rows.extend(of(("All", all)));
    }
    for (class, ratios) in rows {
        let mut row = |measure: &str, of: &Ratio, scale: f64, decimals: usize| {
            let [base, head] =
                of.totals.map(|total| format!("{:.decimals$}", total as f64 * scale));
            table.push([class, measure, &base, &head, &ratio(of)]);
        };
        row("Stuck events in 100 routes", &ratios.stuck_events, 100.0 / ratios.routes as f64, 1);
        row("Routes with no path", &ratios.no_path, 1.0, 0);
        let seconds = f64::from(TICK) / ratios.arriving.max(1) as f64;
        row("Travel time, mean seconds", &ratios.travel_time, seconds, 1);
    }
    table
}

fn ratio(ratio: &Ratio) -> String {
    let number =
        |value: f64| if value.is_finite() { format!("{value:.2}") } else { "∞".to_owned() };
    format!(
        "{} ({} to {})",
        number(ratio.value),
        number(ratio.interval[0]),
        number(ratio.interval[1])
    )
}

/// The places where stuck events rose most, and then those where they fell most.
pub fn stuck_places(comparison: &Comparison) -> Table {
    let of_maps = comparison
        .maps
        .iter()
        .flat_map(|map| map.stuck_places.iter().map(move |p| (&*map.name, p)));
    let mut places: Vec<(&str, &StuckPlace)> = of_maps.collect();
    places.sort_by_key(|(_, place)| Reverse(place.events[0].abs_diff(place.events[1])));
    let mut table = Table::new(["Change", "Map", "Position", "Base", "Head"], 3);
    for (change, has_risen) in [("rose", true), ("fell", false)] {
        let alike =
            places.iter().filter(|(_, place)| (place.events[1] > place.events[0]) == has_risen);
        for (map, place) in alike.take(MOST_PLACES) {
            let [base, head] = place.events.map(|events| events.to_string());
            table.push([change, map, &position(place.position), &base, &head]);
        }
    }
    table
}

pub fn acts(comparison: &Comparison) -> Table {
    let mut table = Table::new(["Rule", "Base", "Head"], 1);
    for acts in &comparison.acts {
        let [base, head] =
            acts.trials.map(|trials| trials.map_or("–".to_owned(), |n| n.to_string()));
        table.push([&acts.rule, &base, &head]);
    }
    table
}

/// Only where the bot or the blocked areas differ, since a map's own are no news in a pull request.
pub fn blocked_areas(comparison: &Comparison) -> Table {
    let heading = ["Map", "Base → head", "Only in the base", "Only in the head", "In both"];
    let mut table = Table::new(heading, heading.len());
    let ids = |ids: &[AreaId]| ids.iter().map(AreaId::to_string).collect::<Vec<_>>().join(" ");
    for (map, blocked) in
        comparison.maps.iter().filter_map(|map| Some((map, map.blocked.as_ref()?)))
    {
        let [gone, new, both] = [&blocked.only_base, &blocked.only_head, &blocked.both];
        if gone.len() + new.len() > 0 || (!both.is_empty() && !comparison.is_same_bot) {
            let counts = format!("{} → {}", gone.len() + both.len(), new.len() + both.len());
            table.push([&map.name, &counts, &ids(gone), &ids(new), &ids(both)]);
        }
    }
    table
}
