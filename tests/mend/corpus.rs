//! `mend` on real maps, judged by the other commands on a seed of their own.

use std::fs;

use crate::support::shared;
use crate::{is_failing, run, table, unclean};

#[test]
#[ignore = "needs the corpus"]
fn real_meshes_lose_most_of_their_failures_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("maps")).unwrap();
    for map in ["cs_crackhouse", "ar_lego_arena", "fy_mario_quick"] {
        for file in ["bsp", "nav"].map(|ending| format!("{map}.{ending}")) {
            let bytes = fs::read(shared(&format!("corpus/maps/{file}"))).unwrap();
            fs::write(folder.path().join("maps").join(file), bytes).unwrap();
        }
    }
    let failing_trials = |out: &str| {
        run(&folder, &format!("audit maps --rules stock --seed 5 --routes 50 --out {out}"))
            .exits(0);
        let rows = table(&folder, &format!("{out}/links.csv"));
        let counted =
            rows.iter().filter(|row| row["confidence"] == "full" && row["class"] != "juggernaut");
        counted.filter(|row| is_failing(row)).map(unclean).sum::<u32>()
    };
    let before = failing_trials("before");
    run(&folder, "mend maps --rules stock --in-place --out first").exits(0);
    let after = failing_trials("after");
    assert!(after * 2 <= before, "from {before} to {after}");
    run(&folder, "compare before after").exits(0);

    run(&folder, "mend maps --rules stock --out second").exits(0);
    let [first, second] =
        ["first", "second"].map(|out| table(&folder, &format!("{out}/mends.csv")).len());
    assert!(second * 10 <= first, "{first} edits, and then {second} more");
}
