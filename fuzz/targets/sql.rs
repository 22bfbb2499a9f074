//! Any text is a workload or an error.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| drop(pkadvise::Workload::from_sql(text)));
