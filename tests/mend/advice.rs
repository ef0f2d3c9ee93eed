//! A list's console lines, typed into a model of the game's editor.

use std::collections::BTreeSet;
use std::fs;

use linkwalk::unstable::edit::{self, Editor, MeshEdit};
use linkwalk::unstable::formats::nav::{NavArea, NavFile};
use linkwalk::unstable::{AreaFlags, AreaId, Direction, LadderId, Vec3, scene_edit};

use crate::scenes::{reported, with};
use crate::support::{Row, built_in, read};
use crate::{folder_with, is_failing, run, walked};

const EYE_HEIGHT: f32 = 60.0;

/// The game's editor, with the habits that damage a mesh.
#[derive(Default)]
struct Console {
    mesh: NavFile,
    selected: Vec<u32>,
    marked: Option<u32>,
    feet: Vec3,
    yaw: f32,
    is_blind: bool,
    is_saved: bool,
}

impl Console {
    fn area(&self, id: u32) -> &NavArea {
        self.mesh.areas.iter().find(|area| area.id == id).expect("the script names a missing area")
    }

    /// The first area under the eye.
    fn aimed(&self) -> u32 {
        let editor = Editor::new(self.mesh.clone());
        let areas = self.mesh.areas.iter().map(|area| editor.shape(AreaId(area.id)).unwrap());
        let below = areas
            .filter(|a| a.covers(self.feet) && a.height_at(self.feet) < self.feet.z + EYE_HEIGHT);
        below.max_by(|a, b| a.height_at(self.feet).total_cmp(&b.height_at(self.feet))).unwrap().id.0
    }

    fn edit(&mut self, edit: MeshEdit) {
        self.mesh = edit::apply(&self.mesh, &[edit]).unwrap();
    }

    fn split(&mut self) {
        let (whole, axis) = (self.area(self.aimed()).clone(), usize::from(self.yaw == 0.0));
        for area in &mut self.mesh.areas {
            for side in (0..4).filter(|side| whole.links[(side + 2) % 4].is_empty()) {
                area.links[side].retain(|&id| id != whole.id);
            }
        }
        self.edit(MeshEdit::Split { area: AreaId(whole.id), axis, at: self.feet[axis] });
        self.is_blind = true;
    }

    fn connect(&mut self, from: u32, to: u32) {
        let (a, b) = (self.area(from), self.area(to));
        let gap = |side: &Direction| match side {
            Direction::East | Direction::South => (b.north_west - a.south_east)[side.axis()],
            Direction::West | Direction::North => (a.north_west - b.south_east)[side.axis()],
        };
        let side = Direction::ALL.into_iter().max_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap();
        self.edit(MeshEdit::Connect { from: AreaId(from), to: AreaId(to), side });
    }

    fn obey(&mut self, command: &str) {
        let words: Vec<&str> = command.split_whitespace().collect();
        let number = |at: usize| words[at].parse::<f32>().unwrap();
        match words[..] {
            ["nav_clear_selected_set"] => self.selected.clear(),
            ["nav_unmark"] => self.marked = None,
            ["nav_add_to_selected_set_by_id", _] => {
                self.selected.push(self.area(number(1) as u32).id)
            }
            ["nav_mark", "ladder", _] => {}
            ["nav_mark", ..] if self.marked.is_some() => self.marked = None,
            ["nav_mark", _] => self.marked = Some(self.area(number(1) as u32).id),
            ["nav_mark"] => self.marked = Some(self.aimed()),
            ["setpos", ..] => self.feet = Vec3::new(number(1), number(2), number(3)),
            ["setang", ..] => self.yaw = number(2),
            ["nav_split"] => self.split(),
            ["nav_connect"] => self.connect(self.marked.unwrap(), self.aimed()),
            ["nav_disconnect"] => {
                let pair = self.marked.map_or(self.selected.clone(), |id| vec![id, self.aimed()]);
                for area in self.mesh.areas.iter_mut().filter(|area| pair.contains(&area.id)) {
                    area.links.iter_mut().for_each(|side| side.retain(|id| !pair.contains(id)));
                }
            }
            ["nav_mark_attribute", "CROUCH"] => {
                let area = AreaId(self.selected.pop().unwrap_or_else(|| self.aimed()));
                self.edit(MeshEdit::Mark { area, flags: AreaFlags::CROUCH });
            }
            ["nav_ladder_flip"] => self.edit(MeshEdit::FlipLadder(LadderId(1))),
            ["nav_save"] => self.is_saved = true,
            ["nav_analyze"] => (self.is_saved, self.is_blind) = (true, false),
            [
                "noclip" | "nav_corner_select" | "nav_warp_to_mark" | "nav_snap_to_grid"
                | "nav_edit",
                ..,
            ] => {}
            _ => panic!("the editor has no command {command:?}"),
        }
    }
}

fn list_of(scene: &str) -> String {
    let folder = folder_with(scene);
    run(&folder, "audit a.scene.toml --rules stock --routes 0 --out run").exits(0);
    read(folder.path().join("run/maps/a.md"))
}

/// Types the lines of a list's first site, and walks the mesh that the editor saves.
fn after_following(scene: &str) -> Vec<Row> {
    let list = list_of(scene);
    let mut console = Console { mesh: scene_edit::mesh_of(scene).unwrap(), ..Console::default() };
    let lines = list.split("```").nth(1).unwrap().lines().filter(|line| !line.starts_with("//"));
    for line in lines.filter(|line| !line.is_empty()) {
        assert!(line.len() <= 255 && !console.is_saved, "{list}");
        line.split(';').for_each(|command| console.obey(command));
    }
    assert!(console.is_saved && !console.is_blind, "{list}");
    let folder = folder_with(&scene_edit::with_mesh(scene, &console.mesh).unwrap());
    walked(&folder, "a.scene.toml", "stock")
}

// Each direction over the gap is a site of its own, and the first one's lines cut only that.
#[test]
fn cutting_one_direction_keeps_the_other() {
    let results = after_following(&reported("gap-too-wide"));
    let links: BTreeSet<&str> = results.iter().map(|row| row["link"].as_str()).collect();
    let list = list_of(&reported("gap-too-wide"));
    let first_cut = &list.split_once("**Mesh:** cut ").unwrap().1[..3];
    assert!(links.len() == 1 && !links.contains(first_cut), "{links:?} after {list}");
}

#[test]
fn a_split_keeps_the_one_way_links_and_ends_with_an_analysis() {
    let more =
        ("areas = [", "areas = [{ id = 3, min = [-240, -128], max = [-160, 128], z = 128 },");
    let results =
        after_following(&with(&built_in("roof_hatch"), &[more, ("\"1>2\"", "'1>2', '3>1'")]));
    assert!(results.iter().any(|row| row["link"].starts_with("3>")));
    assert!(results.iter().any(|row| row["kinds"] == "drop") && !results.iter().any(is_failing));
}

#[test]
fn the_lines_cover_every_link_of_a_site() {
    for scene in [built_in("lintel_60"), reported("crouch-from-16"), reported("ladder-backwards")] {
        let results = after_following(&scene);
        let fails = |row: &Row| row["verdict"] == "failed" && row["class"] != "juggernaut";
        assert!(!results.is_empty() && !results.iter().any(fails), "{results:#?}");
    }
}

#[test]
fn a_list_gives_no_lines_for_an_edit_that_does_not_stand() {
    let list = list_of(&built_in("crouch_gap_57"));
    assert!(
        list.contains("no edit of the mesh mends it") && !list.contains("nav_disconnect"),
        "{list}"
    );
    assert!(!list.contains("linkwalk mend"), "{list}");
}

#[test]
fn the_mend_command_of_a_list_makes_its_edit() {
    let (scene, list) = (built_in("roof_hatch"), list_of(&built_in("roof_hatch")));
    let command = list.lines().find_map(|line| line.strip_prefix("linkwalk mend ")).expect(&list);
    let folder = folder_with(&scene);
    run(&folder, &format!("mend {command}")).exits(0);
    assert!(fs::exists(folder.path().join("out/mended/a.scene.toml")).unwrap(), "{command}");
}
