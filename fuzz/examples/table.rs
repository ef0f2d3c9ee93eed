#![no_main]

use linkwalk::unstable::formats::table::Table;
use linkwalk::unstable::formats::text;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(table) = Table::parse(&text::decode(bytes), "x") {
        assert!(table.rows().filter_map(|row| row.number("x").ok()).all(f32::is_finite));
    }
    if let Ok(list) = Table::parse_list(&text::decode(bytes), &["map", "x", "y", "reason"], 1) {
        assert!(list.rows().filter_map(|row| row.number("x").ok()).all(f32::is_finite));
    }
});
