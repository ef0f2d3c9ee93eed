//! Faults that only a compiled map can show.

use std::fs;
use std::path::Path;

use linkwalk::unstable::formats::nav::{self, NavArea, NavFile};
use tempfile::{TempDir, tempdir};

use crate::forge::{Bsp, Prop, put};
use crate::remake::Remake;
use crate::scenes::{assert_all, edited_mesh, lint, run};
use crate::support::{key, read, repo, rows};

/// A reported map as it is, and larger and turned.
fn remade(name: &str) -> [TempDir; 2] {
    [([1.0; 3], 0), ([1.5, 1.25, 1.0], 1)].map(|(stretch, quarter_turns)| {
        let (folder, map) = (tempdir().unwrap(), repo(&format!("tests/data/faults/{name}.bsp")));
        Remake { stretch, quarter_turns }.put(Path::new(&map), folder.path());
        folder
    })
}

#[test]
fn a_lethal_trigger_is_a_hazard_and_the_cause_of_the_deaths_in_it() {
    for folder in remade("hurt-trigger") {
        let faults = lint(&folder, ". --check hazard");
        assert_eq!(key(&faults[0], &["check", "subject", "severity"]), "hazard,2,warning");
        assert_all(&faults, "hazard", "message", "trigger_hurt kills");
        run(&folder, "walk . --kind all --routes 3 --class assault --out run").exits(0);
        let sites = rows(&read(folder.path().join("run/sites.csv")));
        assert!(!sites.is_empty());
        for site in sites {
            assert_eq!(key(&site, &["cause", "blocker"]), "hazard,trigger_hurt");
        }
    }
}

#[test]
fn a_ladder_with_two_feet_is_at_most_a_note() {
    for folder in remade("ladder-two-feet") {
        let faults = lint(&folder, ".");
        assert!(faults.iter().all(|fault| fault["severity"] == "note"), "{faults:?}");
        assert_all(&faults, "ladder-mismatch", "subject", "L1");
    }
}

//   1 ─ 2 ─ 3   4        the walkway has a gap in 2, and 3 and 4 have no link
fn walkway() -> (Bsp, NavFile) {
    let bsp = Bsp::new(&[
        [[-300.0, -48.0, -16.0], [-150.0, 48.0, 0.0]],
        [[150.0, -48.0, -16.0], [900.0, 48.0, 0.0]],
    ]);
    let folder = edited_mesh("cases/crouch_gap_62", |mesh| {
        let first = mesh.areas[0].clone();
        let area = |id, west: f32, east: f32, ahead: &[u32], behind: &[u32]| NavArea {
            id,
            attributes: 0,
            north_west: first.north_west.with_x(west),
            south_east: first.south_east.with_x(east),
            links: [vec![], ahead.to_vec(), vec![], behind.to_vec()],
            ..first.clone()
        };
        mesh.areas = vec![
            area(1, -300.0, -200.0, &[2], &[]),
            area(2, -200.0, 200.0, &[3], &[1]),
            area(3, 200.0, 600.0, &[], &[2]),
            area(4, 610.0, 900.0, &[], &[]),
        ];
    });
    (bsp, nav::read(&fs::read(folder.path().join("a.nav")).unwrap()).unwrap())
}

#[test]
fn what_a_missing_model_could_explain_is_not_raised() {
    let checks = |missing: &[f32]| {
        let (folder, (bsp, mesh)) = (tempdir().unwrap(), walkway());
        let place = |bsp: Bsp, &x: &f32| bsp.prop(Prop::at("models/absent.mdl", [x, 0.0, 0.0]));
        put(folder.path().join("a.bsp"), missing.iter().fold(bsp, place).bytes());
        put(folder.path().join("a.nav"), nav::write(&mesh));
        let faults = lint(&folder, "a.bsp --check hole-in-area,missing-link");
        faults.iter().map(|fault| fault["check"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(checks(&[]), ["hole-in-area", "missing-link"]);
    assert_eq!(checks(&[-100.0, 100.0]), ["missing-link"]);
    assert_eq!(checks(&[605.0]), ["hole-in-area"]);
}
