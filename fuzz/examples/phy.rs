#![no_main]

use linkwalk::unstable::formats::phy;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for piece in phy::read(bytes).iter().flat_map(|file| &file.solids).flatten() {
        assert!(piece.triangles.as_flattened().iter().all(|&n| piece.points[n].is_finite()));
    }
});
