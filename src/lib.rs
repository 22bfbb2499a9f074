//! Measures data and ranks partition keys for an Azure Cosmos DB container.
//!
//! ```
//! use pkadvise::{Options, Size};
//!
//! let mut options = Options::default();
//! options.scenario.size = Some(Size::Bytes(400e9));
//! options.workload.add_query("SELECT * FROM c WHERE c.customerId = @id", 500.0)?;
//!
//! let report = pkadvise::advise(&["samples/orders.jsonl"], &options)?;
//! assert_eq!(report.keys[0].paths, ["/customerId"]);
//! # Ok::<(), pkadvise::Error>(())
//! ```
//!
//! [`Advisor`] does the same in steps, and [`cluster`] does it for Arrow batches that live elsewhere.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

// Data flows down this list: each module uses only those above it. A test holds them to that.
mod units;

mod machine;

mod error;

#[allow(missing_docs, reason = "public only through `internals`")]
mod cosmos;

#[allow(missing_docs, reason = "public only through `internals`")]
mod data;

#[allow(missing_docs, reason = "public only through `internals`")]
mod sketch;

mod ingest;

mod profile;

mod workload;

mod infer;

mod model;

mod audit;

mod rules;

mod rank;

pub mod report;

mod pipeline;

#[doc(hidden)]
pub mod cli;

#[cfg(feature = "python")]
mod python;

pub use cosmos::account::{Account, Capacity, Consistency};
pub use data::{Key, Path};
pub use error::{Error, ErrorKind, Result};
pub use infer::Sampling;
pub use ingest::{CsvOptions, Header, Progress, ReadOptions, Unwrap};
pub use model::{Growth, Size};
pub use pipeline::{Advisor, AuditOptions, Options, Scenario, cluster};
pub use report::{Disclosure, Report};
pub use rules::Rule;
pub use workload::Workload;

/// Ranks the keys of these files, folders, globs or URLs.
pub fn advise(inputs: &[impl AsRef<str>], options: &Options) -> Result<Report> {
    let inputs: Vec<String> = inputs.iter().map(|input| input.as_ref().into()).collect();
    Advisor::open(&inputs, options)?.advise()
}

/// What the fuzz targets, benchmarks and reference checks reach for. It is not part of the API.
#[doc(hidden)]
pub mod internals {
    pub use crate::cosmos::{charge::Charges, epk};
    pub use crate::data::{Batch, Sink, Value};
    pub use crate::ingest::json::scan_text;
    pub use crate::ingest::{Coverage, open, read_both_ways, silence_caught_panics};
    pub use crate::sketch::{Distinct, Tally};
}

/// The example in the manual is compiled with the doc tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
