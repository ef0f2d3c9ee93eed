//! Waiver files, from the lines that a check prints to the harm that they accept.

use std::path::Path;

use tempfile::tempdir;

use crate::compare::walked;
use crate::forge::put;
use crate::scenes::{changes, one_way_hall, waiver_lines, with};
use crate::support::{HALL, Ran, assert_says, built_in, run};

const COMPARE: &str = "compare r:stock r:small-block-test";

fn waived(folder: &Path, file: impl AsRef<[u8]>) -> Ran {
    put(folder.join("w.csv"), file);
    run(folder, &format!("{COMPARE} --waivers w.csv --format csv"))
}

#[test]
fn the_lines_that_a_failing_check_prints_make_it_pass() {
    let folder = walked("duct_47", "small-block-test");
    let failed = run(&folder, COMPARE).exits(1);
    let ran = waived(folder.path(), waiver_lines(&failed)).exits(0);
    assert_eq!((changes(&ran, "waived").len(), &*ran.stderr), (6, ""));
    let printed = failed.stdout.split("```\n").nth(1).unwrap();
    assert_eq!(printed, "duct_47,assault+support+juggernaut,0,0,0,YOUR REASON HERE\n");
    assert_says(&waived(folder.path(), "").exits(1).stderr, printed);
    assert_says(&waived(folder.path(), printed).exits(2).stderr, "line 1: put your reason");
    waived(folder.path(), format!("Our waivers,,,,,\n{}", waiver_lines(&failed))).exits(0);
}

#[test]
fn waiver_lines_cover_lost_places_and_faults_on_maps_with_odd_names() {
    let folder = tempdir().unwrap();
    let duct = built_in("duct_62");
    let edited = [one_way_hall(), with(&duct, r#", flags = ["crouch"]"#, "")];
    for (side, scenes) in [("base", [HALL.to_owned(), duct]), ("head", edited)] {
        for (name, scene) in ["#1; é, `x`", "=duct "].iter().zip(scenes) {
            put(folder.path().join(format!("maps/{name}.scene.toml")), scene);
        }
        run(&folder, &format!("walk maps --out {side}")).exits(0);
    }
    put(folder.path().join("w.csv"), waiver_lines(&run(&folder, "compare base head").exits(1)));
    assert_eq!(run(&folder, "compare base head --waivers w.csv").exits(0).stderr, "");
}

#[test]
fn a_waiver_holds_for_its_map_and_class_within_64_and_is_reported_if_it_matches_nothing() {
    let folder = walked("duct_47", "small-block-test");
    let count = |line: &str| {
        let ran = waived(folder.path(), line);
        let count = changes(&ran, "waived").len();
        assert_eq!(ran.stderr.contains("matches nothing: line 1"), count == 0, "{line}");
        count
    };
    assert_eq!(count("duct_47,all,0,63,0,known"), 6);
    assert_eq!(count("duct_47,support,0,63,0,known"), 2);
    for other in ["duct_47,all,0,65,0,far", "duct_47,recon,0,0,0,fits", "duct_44,all,0,0,0,other"] {
        assert_eq!(count(other), 0);
    }
}

#[test]
fn a_file_from_a_spreadsheet_or_notepad_gives_the_clean_result() {
    let folder = walked("duct_47", "small-block-test");
    let clean = waived(folder.path(), "duct_47,all,0.5,0,0,trop étroit\n").exits(0).stdout;
    let saved = "\u{feff}Map;Class;X;Y;Z;Reason\r\n;;;;;\r\nDUCT_47;All;0,5;0;0;trop étroit\r\n";
    assert_eq!(waived(folder.path(), saved).exits(0).stdout, clean);
    let utf16: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(waived(folder.path(), utf16).exits(0).stdout, clean);
    let ran = waived(folder.path(), "\nduct_47,suport,0,0,0,x").exits(2);
    assert_says(&ran.stderr, "w.csv: line 2: unknown class \"suport\"; did you mean \"support\"?");
}
