//! Meshes and text. The other readers are tested in `load`, on whole maps.

use serde::Deserialize;

use super::nav::{self, NavArea, NavFile, NavLadder};
use super::table::Table;
use super::{keyvalues, settings};
use crate::geometry::Vec3;

/// The one line of a result's error.
#[track_caller]
pub fn message<T>(result: anyhow::Result<T>) -> String {
    let message = format!("{:#}", result.err().expect("an error"));
    assert!(!message.contains('\n'), "{message}");
    message
}

#[track_caller]
pub fn assert_says<T>(result: anyhow::Result<T>, words: &str) {
    let message = message(result);
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}

fn one_area() -> NavFile {
    let area = NavArea {
        id: 7,
        attributes: 1,
        south_east: Vec3::new(64.0, 32.0, 2.0),
        links: [vec![], vec![8], vec![], vec![]],
        ..NavArea::default()
    };
    NavFile { bsp_size: 99, areas: vec![area], ..NavFile::default() }
}

/// `one_area` as a game of some age would have saved it, with a hiding spot and a place.
fn saved_as(version: u32, subversion: u32, area_tail: &[u8]) -> Vec<u8> {
    let since = |first, bytes: &[u8]| if version >= first { bytes.to_vec() } else { Vec::new() };
    let words = |values: &[u32]| values.iter().flat_map(|v| v.to_le_bytes()).collect::<Vec<u8>>();
    [
        words(&[0xFEED_FACE, version]),
        since(10, &words(&[subversion])),
        words(&[99]),
        since(14, &[1]),
        b"\x01\0\x04\0Pit\0".to_vec(),
        since(12, &[0]),
        words(&[1, 7]),
        [vec![1], since(9, &[0]), since(13, &[0, 0])].concat(),
        words(&[0.0, 0.0, 0.0, 64.0, 32.0, 2.0, 0.0, 0.0].map(f32::to_bits)),
        words(&[0, 1, 8, 0, 0]),
        vec![1; 1 + 17],
        if version < 15 { vec![1; 1 + 14] } else { Vec::new() },
        [words(&[1]), vec![1; 10 + 1 + 5], vec![1, 0]].concat(),
        [since(7, &[0; 8]), since(8, &[9; 8]), since(11, &[9; 16])].concat(),
        since(16, &[words(&[1]), vec![9; 5 + 4]].concat()),
        area_tail.to_vec(),
        since(6, &[0; 4]),
    ]
    .concat()
}

#[test]
fn a_mesh_of_every_version_and_known_game_is_read_and_written_back() {
    let old = (5..=16).map(|version| saved_as(version, 0, &[]));
    let games = [(1, &[1; 15][..]), (2, &[9; 4]), (123_456, &[0])];
    for bytes in old.chain(games.map(|(subversion, tail)| saved_as(16, subversion, tail))) {
        let file = nav::read(&bytes).unwrap();
        let (area, wanted) = (&file.areas[0], &one_area().areas[0]);
        assert_eq!((area.id, area.attributes, area.place), (7, 1, 1));
        assert_eq!((area.south_east, &area.links), (wanted.south_east, &wanted.links));
        assert_eq!(file.places, [b"Pit\0"]);
        assert_eq!(nav::write(&file), bytes, "version {}", file.version);

        // The same again once every list has been unpacked and packed.
        let mut repacked = file.clone();
        let area = &mut repacked.areas[0];
        area.hiding_spots.retain(|_| true);
        area.approaches.retain(|_| true);
        area.encounters.retain(|path| path.spots.len() == 1);
        area.visible.retain(|_| true);
        assert_eq!(repacked, file);
    }
}

#[test]
fn an_area_sees_its_own_entries_and_then_those_that_it_inherits() {
    let area = |id, inherits_from, entries: &[(u32, u8)]| NavArea {
        id,
        inherits_from,
        visible: entries.iter().map(|&(id, value)| nav::Visible { id, value }).collect(),
        ..NavArea::default()
    };
    let areas = vec![
        area(1, 0, &[(1, 2), (2, 2), (3, 1)]),
        area(2, 1, &[(3, 0), (2, 3), (4, 1)]),
        area(3, 2, &[]),
        area(4, 99, &[(1, 0)]),
    ];
    let file = NavFile { areas, ..NavFile::default() };
    let sight = file.sight();
    let seen =
        |index| Vec::from_iter(sight.from(&file.areas[index]).iter().map(|v| (v.id, v.value)));
    assert_eq!(seen(1), [(2, 3), (4, 1), (1, 2)]);
    assert_eq!(seen(2), [(2, 3), (4, 1)], "inheritance is one step deep");
    assert!(file.areas.iter().map(|area| sight.sees_any(area)).eq([true, true, true, false]));
}

#[test]
fn a_written_mesh_reads_back() {
    let mut file = one_area();
    file.areas[0].ladders_up.push(3);
    let ladder = NavLadder { id: 3, width: 32.0, top: Vec3::Z, direction: 2, ..Default::default() };
    file.ladders.push(NavLadder { top_left: 8, top_behind: 9, bottom_area: 7, ..ladder });
    assert_eq!(nav::read(&nav::write(&file)).unwrap(), file);
}

#[test]
fn a_faulty_or_foreign_mesh_is_refused_with_the_cause() {
    let whole = nav::write(&one_area());
    let patched =
        |at: usize, value: u32| [&whole[..at], &value.to_le_bytes(), &whole[at + 4..]].concat();
    assert_says(nav::read(b""), "empty");
    assert_says(nav::read(b"// Some text"), "not a Source navigation mesh");
    assert_says(nav::read(&whole[..40]), "area 1 of 1: it ends too soon");
    assert_says(nav::read(&patched(4, 35)), "version 35");
    assert_says(nav::read(&patched(20, u32::MAX)), "4294967295 areas; the limit is");
    assert_says(nav::read(&patched(32, f32::NAN.to_bits())), "not finite");
    assert_says(nav::read(&saved_as(16, 14, &[0; 6])), "Left 4 Dead's");
}

#[test]
fn keyvalues_keep_their_order_and_repeats() {
    let keys = keyvalues::parse("Top { Z \"a b\\\" // }\n a{} z x/y* [!$X360] }").unwrap();
    let top = keys.find("top").unwrap();
    assert!(top.texts().eq([("z", r"a b\"), ("z", "x/y*")]));
    assert_eq!(top.text("z"), Some("x/y*"));
    assert_says(keyvalues::parse("a {\n b \"c }"), "line 2: a quote is never closed");
}

#[test]
fn an_error_shows_only_the_start_of_a_long_key() {
    let expected = format!("line 1: the key \"{}\" has no value", "k".repeat(40));
    assert_eq!(message(keyvalues::parse(&"k".repeat(9999))), expected);
}

#[derive(Debug, Default, Deserialize, PartialEq)]
#[serde(default, deny_unknown_fields)]
struct Example {
    maps: Vec<String>,
    trials: f32,
    more: Vec<Example>,
}

#[test]
fn settings_take_keys_in_any_case_and_windows_paths_in_any_quotes() {
    let text = r#"# Don't mind "this\
        MAPS = ["C:\new\the map.bsp", 'a\b', "a\\b", "..\Users\", "\"caf\u00e9\""]
        [[More]]
        Trials = 3"#;
    let example: Example = settings::parse(text).unwrap();
    assert_eq!(example.maps, [r"C:\new\the map.bsp", r"a\b", r"a\b", r"..\Users\", "\"café\""]);
    assert_eq!(example.more[0].trials, 3.0);
}

#[test]
fn faulty_settings_are_told_the_line_and_the_mend() {
    for (text, words) in [
        ("\ntrails = 3", r#"line 2: unknown key "trails"; did you mean "trials"?"#),
        ("trials = 1,5", "write a decimal point"),
        ("\n\nmaps = 3", "line 3: expected a list in square brackets, but found integer 3"),
        ("trials\u{a0}= '3'", r#"expected a number, but found string "3"; leave out the quotes"#),
        ("maps = [\"maps\\\"]", "single quotes"),
        ("trials = 1\nTrials = 2", "given twice"),
    ] {
        assert_says(settings::parse::<Example>(text), words);
    }
}

#[test]
fn a_table_is_the_same_however_a_spreadsheet_saved_it() {
    for text in [
        "map,start_x\ndawn,-1.5\n",
        "sep=;\n# A note, with commas, and more\n;\nSTART X; Map;;\n\n-1,5; dawn;;\n;;;\n",
        "Map\tStart_X\r\n\"dawn\"\t-1,5",
        "map,start_x\ndawn,\"-1,5\",\n",
        "Trials, second try\n;Where\nmap;start_x\ndawn;-1,5\n",
    ] {
        let table = Table::parse(text, "map").unwrap();
        let rows =
            table.rows().map(|row| (row.text("map").unwrap(), row.number("start_x").unwrap()));
        assert!(rows.eq([("dawn", -1.5)]), "{text:?}");
    }
}

#[test]
fn a_faulty_table_is_told_the_line_and_column() {
    let table = Table::parse("a,b,c\n\n# A note.\nNaN,x,\n", "a").unwrap();
    let row = table.rows().next().unwrap();
    assert_says(row.number("a"), "line 4, column a: \"NaN\" is not a number");
    assert_says(row.parse::<u32>("b"), "line 4, column b: cannot read \"x\"");
    assert_says(row.text("c"), "line 4, column c: it is empty");
    assert_says(row.text("d"), "there is no column \"d\"");
    assert_eq!([row.optional("c"), row.optional("d")], [None, None]);
    assert_says(
        Table::parse("a,b\n1,5,2", "a"),
        "line 2: 3 values, but the header on line 1 has 2",
    );
    assert_says(Table::parse("a,A", "a"), "two columns are named \"a\"");
    assert_says(Table::parse("\n,,\n", "a"), "no header");
}

#[test]
fn a_row_whose_first_value_starts_with_a_hash_is_not_a_comment() {
    let text = "map,link,class\n#1,1>2,recon\n# dawn,1>2,recon\n#todo\n\"#2\",\"a\nb\",recon\nz,,";
    let table = Table::parse(text, "link").unwrap();
    let rows = table.rows().map(|row| (row.line(), row.text("map").unwrap()));
    assert_eq!(Vec::from_iter(rows), [(2, "#1"), (5, "#2"), (7, "z")]);
}

#[test]
fn a_list_is_the_same_however_it_was_pasted_together() {
    let read = |text| Table::parse_list(text, &["map", "class", "x", "y", "reason"], 1);
    for text in [
        "duct,all,1.5,-3,too low, and known",
        "Our waivers;;;;\nformat;1;;;\nduct;all;1,5;−3;too low, and known;;",
        "Accepted, for now\nReason\tY\tX\tClass\tMap\tBy\ntoo low, and known\t-3\t1,5\tall\tduct\tme",
        "map;class;x;y;reason\n#old,all,1,2,gone\n```\nduct, \"all\" ,1.5,'-3,\"too low, and known\"",
    ] {
        let table = read(text).unwrap();
        let [row] = table.rows().collect::<Vec<_>>()[..] else { panic!("{text}") };
        let texts = ["map", "class", "reason"].map(|name| row.text(name).unwrap());
        assert_eq!(texts, ["duct", "all", "too low, and known"], "{text}");
        assert_eq!(["x", "y"].map(|name| row.number(name).unwrap()), [1.5, -3.0], "{text}");
    }
    assert_says(read("Our waivers"), "line 1: expected map,class");
    assert_says(read("\na,all,1,5,3,r"), "line 2: it has 6 values, not 5");
    assert_says(read("map,class,x,y"), "no column \"reason\"");
    assert_says(read("Format = 2"), "format 2 is newer");
}
