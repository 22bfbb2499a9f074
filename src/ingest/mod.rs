//! Input to batches. Every source and every format ends in the same batch, so profiling and auditing are
//! written once.
//!
//! [`Source`] is all that the later steps know of this folder. `files` and `arrow::Batches` implement it. The
//! rest serves `files`: `locate` finds them, `format` recognises them, `schedule` divides a pass into units,
//! `reader` runs those in parallel, and `worker` decodes each with the module of its format.

pub mod arrow;
mod avro;
mod block;
mod bson;
mod csv;
mod files;
mod folder_columns;
mod format;
pub mod json;
mod locate;
mod options;
mod own_output;
mod panics;
mod parquet;
mod reader;
mod schedule;
mod source;
mod spelling;
mod steps;
mod worker;

pub use locate::ByteSource;
pub use options::{CsvOptions, Header, Progress, ReadOptions, Unwrap};
pub use own_output::is_own_output;
pub use panics::silence_caught_panics;
pub use parquet::read_both_ways;
pub use source::{Coverage, Note, Reading, Source};
pub use steps::Step;

use crate::error::Result;

/// The largest record that is read. Cosmos DB stops at 2 MB; an audit has to be able to say so.
pub const MOST_RECORD_BYTES: usize = 64 << 20;
/// The deepest nesting that is read. Cosmos DB stops at 128.
pub const MOST_DEPTH: u32 = 1000;

/// The source that these inputs name. A new kind of source is recognised here, before they are taken for files.
pub fn open(inputs: &[String], options: &ReadOptions) -> Result<Box<dyn Source>> {
    Ok(Box::new(files::Files::open(inputs, options)?))
}
