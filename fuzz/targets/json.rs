//! The scanner accepts, and reads, just what serde_json does.
#![no_main]

#[path = "../oracle.rs"]
mod oracle;

libfuzzer_sys::fuzz_target!(|text: &[u8]| drop(oracle::compare(text)));
