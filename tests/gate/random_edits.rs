//! Seeded edits of two sorts: those that change nothing for bots, and those that a flood fill shows to
//! part a spawn from its goal. `LINKWALK_EDITS` sets how many of each sort are made on each map.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use linkwalk::unstable::formats::nav::{self, NavArea, NavFile};
use linkwalk::unstable::{AreaId, Vec3, edit};
use serde_json::Value;
use tempfile::{TempDir, tempdir};

use crate::edits;
use crate::forge::{Block, Dice, Model, put};
use crate::support::{read, rows, run, shared};
use crate::town::Town;

enum Level {
    Scene(Town),
    /// The bytes of a .bsp.
    Compiled(Vec<u8>),
}

/// A map that has been walked as it is.
struct Subject {
    folder: TempDir,
    level: Level,
    mesh: NavFile,
    /// The areas that a Support can get to from each, by the base's own results.
    passable: BTreeMap<u32, Vec<u32>>,
    /// Each spawn with each objective or spawn of another team.
    trips: Vec<[Vec3; 2]>,
}

/// A mesh, and walls to build round one point.
struct Edit {
    name: String,
    mesh: NavFile,
    cage: Option<(Vec3, Vec<Block>)>,
}

impl Subject {
    fn new(level: Level, mesh: NavFile) -> Self {
        let folder = tempdir().unwrap();
        let mut subject =
            Self { folder, level, mesh, passable: BTreeMap::new(), trips: Vec::new() };
        subject.walk("base", &Edit { name: String::new(), mesh: subject.mesh.clone(), cage: None });
        let base = subject.folder.path().join("base");
        for row in
            rows(&read(base.join("links.csv"))).iter().filter(|row| row["class"] == "support")
        {
            if row["refusal"].is_empty() && (row["arrived"] != "0" || row["trials"] == "0") {
                let ids: Vec<u32> = row["link"].split('>').flat_map(str::parse).collect();
                subject.passable.entry(ids[0]).or_default().push(ids[1]);
            }
        }
        let record: Value = serde_json::from_str(&read(base.join("meshes/map.json"))).unwrap();
        let marks = |key: &str| record[key].as_array().unwrap().iter();
        let at = |mark: &Value| serde_json::from_value::<Vec3>(mark["at"].clone()).unwrap();
        for spawn in marks("spawns") {
            let goals =
                marks("objectives").chain(marks("spawns").filter(|s| s["class"] != spawn["class"]));
            subject.trips.extend(goals.map(|goal| [at(spawn), at(goal)]));
        }
        subject
    }

    fn walk(&self, side: &str, edit: &Edit) {
        let path = |name: &str| self.folder.path().join(name);
        match &self.level {
            Level::Scene(town) => {
                let placed = |(at, walls): &(Vec3, Vec<Block>)| {
                    walls
                        .iter()
                        .map(|wall| wall.map(|end| (*at + Vec3::from(end)).into()))
                        .collect()
                };
                let walls: Vec<Block> = edit.cage.as_ref().map_or(Vec::new(), placed);
                put(path("maps/map.scene.toml"), town.text(&edit.mesh, &walls));
            }
            Level::Compiled(bsp) => {
                put(path("maps/map.nav"), nav::write(&edit.mesh));
                put(
                    path("maps/map.bsp"),
                    edit.cage.as_ref().map_or(bsp.clone(), |(at, _)| with_cage(bsp, *at)),
                );
                edit.cage
                    .iter()
                    .for_each(|(_, walls)| Model::new(walls).put(path("game/models/cage")));
            }
        }
        fs::create_dir_all(path("game")).unwrap();
        run(&self.folder, &format!("walk maps --kind all --routes 200 --game game --out {side}"))
            .exits(0);
    }

    /// The check's report, if its exit status is not the expected one.
    fn misjudges(&self, edit: &Edit, expected: i32) -> Option<String> {
        self.walk("head", edit);
        let ran = run(&self.folder, "compare base head --format csv");
        let harms: Vec<&str> =
            ran.stdout.lines().filter(|line| line.contains(",harm,")).take(6).collect();
        (ran.code != expected)
            .then(|| format!("{}: exit {}\n{}", edit.name, ran.code, harms.join("\n")))
    }

    /// Some of splits, a nudge and a renumbering with a new order.
    fn harmless_edit(&self, dice: &mut Dice) -> Edit {
        let (mut mesh, mut name, sorts) = (self.mesh.clone(), String::new(), 1 + dice.below(7));
        if sorts & 1 != 0 {
            let count = 1 + dice.below(mesh.areas.len().min(50));
            edits::split_some(&mut mesh, count, dice);
            name += &format!("{count} splits; ");
        }
        if sorts & 2 != 0 {
            let by =
                Vec3::new(dice.between(-0.5, 0.5), dice.between(-0.5, 0.5), dice.between(0.0, 0.5));
            let share = 1 + dice.below(3);
            let chosen = mesh.areas.iter_mut().filter(|_| dice.below(share) == 0);
            chosen.for_each(|area| edits::shift_area(area, by));
            name += &format!("one area in {share} nudged by {by}; ");
        }
        if sorts & 4 != 0 {
            edits::shuffle(&mut mesh, dice);
            name += "renumbered";
        }
        Edit { name, mesh, cage: None }
    }

    /// None if the edit that was drawn does not part the two ends of its trip.
    fn harmful_edit(&self, dice: &mut Dice) -> Option<Edit> {
        let ends = self.trips[dice.below(self.trips.len())];
        let [start, goal] = [self.area_under(ends[0])?, self.area_under(ends[1])?];
        let inside = flood(&self.passable, start.id, dice.below(12));
        if !flood(&self.passable, start.id, usize::MAX).contains(&goal.id)
            || inside.contains(&goal.id)
        {
            return None;
        }
        let steps = inside
            .iter()
            .flat_map(|from| self.passable.get(from).into_iter().flatten().map(|to| (*from, *to)));
        let border: BTreeSet<(u32, u32)> = steps.filter(|(_, to)| !inside.contains(to)).collect();
        let (mut mesh, mut cage) = (self.mesh.clone(), None);
        let sort = ["cut", "deletion", "wall"][dice.below(3)];
        match sort {
            "cut" => border.iter().for_each(|&(from, to)| edits::cut(&mut mesh, from, to)),
            "deletion" => {
                let beyond: BTreeSet<u32> = border.iter().map(|&(_, to)| to).collect();
                let edits: Vec<_> =
                    beyond.into_iter().map(|id| edit::MeshEdit::Delete(AreaId(id))).collect();
                mesh = edit::apply(&mesh, &edits).unwrap();
            }
            _ => {
                let (end, half) = (dice.below(2), dice.between(40.0, 160.0));
                let feet = ends[end].with_z([start, goal][end].north_west.z);
                cage = Some((feet, walls(half, dice.between(1.0, 8.0))));
                if (ends[0] - ends[1]).truncate().abs().max_element() <= half + 32.0 {
                    return None;
                }
            }
        }
        // A ladder over the border is no floor link, and is left standing by a cut.
        let is_ladder = |&(from, to): &(u32, u32)| {
            !self.mesh.areas.iter().any(|area| area.id == from && area.links.concat().contains(&to))
        };
        if sort == "cut" && border.iter().any(is_ladder) {
            return None;
        }
        if dice.below(2) == 0 {
            edits::split_some(&mut mesh, 3, dice);
            edits::shuffle(&mut mesh, dice);
        }
        Some(Edit { name: format!("a {sort} between {} and {}", ends[0], ends[1]), mesh, cage })
    }

    fn area_under(&self, point: Vec3) -> Option<&NavArea> {
        self.mesh.areas.iter().find(|area| {
            let is_over =
                point.max(area.north_west).min(area.south_east).truncate() == point.truncate();
            is_over && (-18.0..64.0).contains(&(point.z - area.north_west.z))
        })
    }

    /// Of so many edits of each sort, the harmless ones that fail and the harmful ones that pass.
    fn mistakes(&self, count: usize, dice: &mut Dice) -> [Vec<String>; 2] {
        let reds =
            (0..count).filter_map(|_| self.misjudges(&self.harmless_edit(dice), 0)).collect();
        let harmful: Vec<Edit> =
            (0..count * 100).filter_map(|_| self.harmful_edit(dice)).take(count).collect();
        assert_eq!(harmful.len(), count);
        [reds, harmful.iter().filter_map(|edit| self.misjudges(edit, 1)).collect()]
    }
}

/// The areas within so many steps of one.
fn flood(links: &BTreeMap<u32, Vec<u32>>, start: u32, most_steps: usize) -> BTreeSet<u32> {
    let (mut reached, mut edge) = (BTreeSet::from([start]), vec![start]);
    for _ in 0..most_steps.min(links.len()) {
        let next = edge.iter().flat_map(|area| links.get(area)).flatten().copied();
        edge = next.filter(|&area| reached.insert(area)).collect();
    }
    reached
}

/// A closed box round the origin.
fn walls(half: f32, thickness: f32) -> Vec<Block> {
    let (outer, low, high) = (half + thickness, -256.0, 256.0);
    vec![
        [[-outer, -outer, low], [-half, outer, high]],
        [[half, -outer, low], [outer, outer, high]],
        [[-outer, -outer, low], [outer, -half, high]],
        [[-outer, half, low], [outer, outer, high]],
        [[-outer, -outer, high], [outer, outer, high + thickness]],
        [[-outer, -outer, low - thickness], [outer, outer, low]],
    ]
}

/// A .bsp with one more prop. Its entities, which are its first lump, are written anew at its end.
fn with_cage(bsp: &[u8], at: Vec3) -> Vec<u8> {
    let field = |at: usize| u32::from_le_bytes(bsp[at..at + 4].try_into().unwrap()) as usize;
    let old = bsp[field(8)..][..field(12)].split(|&byte| byte == 0).next().unwrap();
    let keys = r#""classname" "prop_dynamic" "model" "models/cage.mdl" "solid" "6""#;
    let entities =
        [old, format!("{{ {keys} \"origin\" \"{} {} {}\" }}\n\0", at.x, at.y, at.z).as_bytes()]
            .concat();
    let place = [bsp.len(), entities.len()].map(|number| (number as u32).to_le_bytes());
    [&bsp[..8], place.as_flattened(), &bsp[16..], &entities].concat()
}

/// There may be one false red in a hundred, and no false green.
fn assert_sound(subjects: impl Iterator<Item = (String, Subject)>, usual_count: usize) {
    let count = std::env::var("LINKWALK_EDITS").map_or(usual_count, |text| text.parse().unwrap());
    let (mut reds, mut greens, mut edits) = (Vec::new(), Vec::new(), 0);
    for (seed, (name, subject)) in (1..).zip(subjects) {
        let mistakes = subject.mistakes(count, &mut Dice(seed));
        let [red, green] = mistakes.map(|all| all.into_iter().map(|one| format!("{name}: {one}")));
        reds.extend(red);
        greens.extend(green);
        edits += count;
    }
    let report = format!("false reds:\n{}\nfalse greens:\n{}", reds.join("\n"), greens.join("\n"));
    println!(
        "{edits} edits of each sort: {} false reds, {} false greens\n{report}",
        reds.len(),
        greens.len()
    );
    assert!(greens.is_empty() && reds.len() <= edits / 100, "{report}");
}

#[test]
fn random_edits_of_scenes_are_judged_rightly() {
    let town = |seed| {
        let town = Town::new(&mut Dice(seed));
        let mesh = town.mesh.clone();
        (format!("town {seed}"), Subject::new(Level::Scene(town), mesh))
    };
    assert_sound((100..105).map(town), 1);
}

#[test]
#[ignore = "needs the reference data"]
fn random_edits_of_real_maps_are_judged_rightly() {
    let map = |name: &str| {
        let path = shared(&format!("corpus/maps/{name}"));
        let level = Level::Compiled(fs::read(format!("{path}.bsp")).unwrap());
        (name.to_owned(), Subject::new(level, edits::read(format!("{path}.nav"))))
    };
    assert_sound(
        ["fy_mario_quick", "ar_lego_arena", "de_invasion", "cs_apartments"].map(map).into_iter(),
        2,
    );
}
