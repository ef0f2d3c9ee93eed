#![no_main]

use std::io::Cursor;

use linkwalk::unstable::formats::bsp::{self, Pak};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(map) = bsp::read(&mut Cursor::new(bytes)) {
        let triangles = map.displacements.iter().flat_map(|each| each.triangles());
        assert!(triangles.flatten().all(|corner| corner.is_finite()));
        assert!(map.models.iter().flat_map(|model| &model.brushes).all(|&n| n < map.brushes.len()));
    }
    if let Ok(Some(mut pak)) = Pak::open(Cursor::new(bytes)) {
        let _ = pak.read("maps/embed.nav", 1 << 20);
    }
});
