//! Bytes to batches. Every format ends in the same batch, so profiling and auditing are written once.

pub mod arrow;
mod block;
mod bson;
mod csv;
mod format;
mod input;
pub mod json;
mod locate;
mod parquet;
mod reader;
mod schedule;
mod worker;

pub use input::{Header, Input, Note, Progress, ReadOptions, Unwrap};
pub use locate::Source;
pub use parquet::is_guarding_against_panics;
pub use reader::Reading;
pub use schedule::Coverage;

/// The largest record that is read. Cosmos DB stops at 2 MB; an audit has to be able to say so.
pub const MOST_RECORD_BYTES: usize = 64 << 20;
/// The deepest nesting that is read. Cosmos DB stops at 128.
pub const MOST_DEPTH: u32 = 1000;
