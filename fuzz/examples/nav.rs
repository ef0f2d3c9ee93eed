#![no_main]

use linkwalk::unstable::formats::nav;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(file) = nav::read(bytes) {
        assert!(file.areas.iter().all(|area| (area.north_west + area.south_east).is_finite()));
        assert!(file.ladders.iter().all(|ladder| (ladder.top + ladder.bottom).is_finite()));
        let written = nav::write(&file);
        assert_eq!(written.len(), bytes.len());
        assert!(nav::write(&nav::read(&written).unwrap()) == written);
    }
});
