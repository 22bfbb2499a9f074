//! A Parquet page that we cut into pieces gives the rows that the library finds in it whole.
#![no_main]

#[allow(dead_code)]
#[path = "../reading.rs"]
mod reading;

use pkadvise::internals::read_both_ways;

libfuzzer_sys::fuzz_target!(init: reading::allow_caught_panics(), |bytes: &[u8]| {
    if let Some([Ok(whole), Ok(in_pieces)]) = read_both_ways(bytes) {
        assert_eq!(whole, in_pieces);
    }
});
