//! `routes.csv` and `stuck.csv`: a row for each route, and one for each of its stuck events.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::trials::{point, start_yaw, whole};
use crate::bot::THINK_INTERVAL;
use crate::formats::rows::{Rows, uncell};
use crate::formats::table::{Row, Table};
use crate::geometry::Vec3;
use crate::load::{self, Map};
use crate::mesh::AreaId;
use crate::walk::{RouteOutcome, RouteResult, RouteSpec};

pub const ROUTES_FILE: &str = "routes.csv";
pub const ROUTES_HEADER: &str = "map,route,class,rules,start_x,start_y,start_z,start_yaw,think_phase,\
    entity,clock,route_type,goal_x,goal_y,goal_z,planned,outcome,ticks,first_stuck_tick,stuck_x,\
    stuck_y,stuck_z,stuck_events,end_x,end_y,end_z,health\n";
pub const STUCK_FILE: &str = "stuck.csv";
pub const STUCK_HEADER: &str = "map,route,class,rules,tick,x,y,z,area,site\n";

/// The engine has no more entities than this.
const MOST_ENTITIES: u32 = 8192;
/// The game's clock is a 32-bit float, which counts whole ticks up to here.
const MOST_CLOCK: u32 = 1 << 24;

fn subject<'a>(rows: &'a mut Rows, map: &Map, rules: &str, spec: &RouteSpec) -> &'a mut Rows {
    rows.text(&map.name).count(spec.number).word(spec.class.name()).text(rules)
}

/// Adds a route's row of `routes.csv`.
pub fn write(rows: &mut Rows, map: &Map, rules: &str, route: &RouteResult) {
    let spec = &route.spec;
    subject(rows, map, rules, spec).point(spec.start).number(spec.yaw).count(spec.think_phase);
    rows.count(spec.entity).count(spec.clock).word(spec.route_type.name()).point(spec.goal);
    let mut planned = String::new();
    for &area in &route.planned {
        planned.extend([itoa::Buffer::new().format(map.mesh[area].id.0), " "]);
    }
    rows.word(planned.trim_end()).word(route.outcome.name()).count(route.ticks);
    match route.stuck.first() {
        Some(first) => rows.count(first.tick).point(first.position),
        None => rows.word("").word("").word("").word(""),
    };
    rows.value(route.stuck.len()).point(route.end).value(route.health).end_row();
}

/// Adds a route's rows of `stuck.csv`. `site` gives the site of the event with an index.
pub fn write_stuck(
    rows: &mut Rows,
    map: &Map,
    rules: &str,
    route: &RouteResult,
    site: impl Fn(usize) -> Option<usize>,
) {
    for (index, event) in route.stuck.iter().enumerate() {
        subject(rows, map, rules, &route.spec).count(event.tick).point(event.position);
        rows.count(map.mesh[event.area].id.0).optional(site(index)).end_row();
    }
}

/// A row of `routes.csv` in which every result is optional, as `replay` reads it.
pub struct RecordedRoute {
    pub spec: RouteSpec,
    /// None if the file does not say, and empty if the plan failed.
    pub planned: Option<Vec<AreaId>>,
    pub outcome: Option<RouteOutcome>,
    pub first_stuck: Option<Vec3>,
    /// False where the file's `robust` column says that only the plan is to be relied on.
    pub is_robust: bool,
}

impl RecordedRoute {
    pub fn parse(row: &Row) -> Result<Self> {
        let planned = row.optional("planned").unwrap_or_default().split_whitespace();
        let planned = planned.map(|id| id.parse().map(AreaId)).collect::<Result<Vec<_>, _>>();
        let planned = planned.with_context(|| {
            format!("line {}, column planned: expected area ids and spaces", row.line())
        })?;
        let never_set_out = row.optional("ticks").is_some() && row.number("ticks")? == 0.0;
        let stuck = row.optional("stuck_x").map(|_| point(row, ["stuck_x", "stuck_y", "stuck_z"]));
        Ok(Self {
            spec: RouteSpec {
                number: whole(row, "route", u32::MAX)?,
                class: row.parse("class")?,
                start: point(row, ["start_x", "start_y", "start_z"])?,
                yaw: start_yaw(row)?,
                think_phase: whole(row, "think_phase", THINK_INTERVAL - 1)?,
                entity: whole(row, "entity", MOST_ENTITIES)?,
                clock: whole(row, "clock", MOST_CLOCK)?,
                route_type: row.parse("route_type")?,
                goal: point(row, ["goal_x", "goal_y", "goal_z"])?,
            },
            planned: (!planned.is_empty() || never_set_out).then_some(planned),
            outcome: row.optional("outcome").map(|_| row.parse("outcome")).transpose()?,
            first_stuck: stuck.transpose()?,
            is_robust: row.optional("robust").is_none() || whole(row, "robust", 1)? == 1,
        })
    }
}

/// A route of a stored run.
#[derive(Clone, Debug, PartialEq)]
pub struct StoredRoute {
    pub map: String,
    pub rules: String,
    pub spec: RouteSpec,
    /// Empty if the first plan failed.
    pub planned: Vec<AreaId>,
    pub outcome: RouteOutcome,
    pub ticks: u32,
    pub end: Vec3,
    pub health: i32,
    pub stuck: Vec<StoredStuck>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StoredStuck {
    pub tick: u32,
    pub position: Vec3,
    pub area: AreaId,
    pub site: Option<usize>,
}

/// A run's routes in the order of their rows, each with its stuck events. A run may have none.
pub fn read(folder: &Path) -> Result<Vec<StoredRoute>> {
    let (routes_path, stuck_path) = (folder.join(ROUTES_FILE), folder.join(STUCK_FILE));
    if !routes_path.exists() && !stuck_path.exists() {
        return Ok(Vec::new());
    }
    let (mut routes, mut counts, mut indices) = (Vec::new(), Vec::new(), HashMap::new());
    let key = |row: &Row| -> Result<_> {
        let names = [row.text("map")?, row.text("rules")?, row.text("class")?].map(str::to_owned);
        Ok((names, whole(row, "route", u32::MAX)?))
    };
    for_each_row(&routes_path, |row| {
        let is_new = indices.insert(key(row)?, routes.len()).is_none();
        ensure!(is_new, "line {}: the route has another row too", row.line());
        counts.push(whole(row, "stuck_events", u32::MAX)? as usize);
        routes.push(StoredRoute::parse(row)?);
        Ok(())
    })?;
    for_each_row(&stuck_path, |row| {
        let unknown = || format!("line {}: {ROUTES_FILE} has no such route", row.line());
        let index = *indices.get(&key(row)?).with_context(unknown)?;
        routes[index].stuck.push(StoredStuck::parse(row)?);
        Ok(())
    })?;
    for (route, count) in routes.iter().zip(counts) {
        ensure!(
            route.stuck.len() == count,
            "{}: route {} of {} on {} has {} rows, but {ROUTES_FILE} gives it {count} stuck events",
            stuck_path.display(),
            route.spec.number,
            route.spec.class,
            route.map,
            route.stuck.len()
        );
    }
    Ok(routes)
}

fn for_each_row(path: &Path, mut take: impl FnMut(&Row) -> Result<()>) -> Result<()> {
    let text = load::read_text(path)?;
    Table::parse(&text, "route")
        .and_then(|table| table.rows().try_for_each(|row| take(&row)))
        .with_context(|| path.display().to_string())
}

impl StoredRoute {
    fn parse(row: &Row) -> Result<Self> {
        let RecordedRoute { spec, planned, .. } = RecordedRoute::parse(row)?;
        Ok(Self {
            map: uncell(row.text("map")?).to_owned(),
            rules: uncell(row.text("rules")?).to_owned(),
            spec,
            planned: planned.unwrap_or_default(),
            outcome: row.parse("outcome")?,
            ticks: whole(row, "ticks", u32::MAX)?,
            // A bot that falls out of a map ends far outside the range of a start.
            end: Vec3::new(row.number("end_x")?, row.number("end_y")?, row.number("end_z")?),
            health: row.number("health")? as i32,
            stuck: Vec::new(),
        })
    }
}

impl StoredStuck {
    fn parse(row: &Row) -> Result<Self> {
        let site = row.optional("site").map(|_| whole(row, "site", u32::MAX)).transpose()?;
        Ok(Self {
            tick: whole(row, "tick", u32::MAX)?,
            position: Vec3::new(row.number("x")?, row.number("y")?, row.number("z")?),
            area: AreaId(whole(row, "area", u32::MAX)?),
            site: site.map(|site| site as usize),
        })
    }
}
