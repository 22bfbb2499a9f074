//! The decoders of Parquet and Avro panic on some damage, and damage is the user's to hear about.

use std::cell::Cell;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::error::{Error, ErrorKind, Result};

thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });

/// A panic that is reported as damage must not also be printed as a crash, or stop a fuzzer.
pub fn silence_caught_panics() {
    let earlier_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !IS_GUARDED.get() {
            earlier_hook(panic);
        }
    }));
}

pub fn damaged(format: &str, why: impl Display) -> Error {
    Error::new(ErrorKind::MalformedInput, format!("the {format} data is cut short or damaged ({why})"))
        .help("copy or write the file again")
}

pub fn guarded<T, E: Display>(format: &str, decode: impl FnOnce() -> std::result::Result<T, E>) -> Result<T> {
    IS_GUARDED.set(true);
    let decoded = catch_unwind(AssertUnwindSafe(decode));
    IS_GUARDED.set(false);
    decoded.map_err(|_| damaged(format, "it cannot be decoded"))?.map_err(|why| damaged(format, why))
}
