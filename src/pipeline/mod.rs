//! The steps of a run, in order, for files and for a cluster.
//!
//! `passes` decides what to measure next, whoever does the reading. `reading` drives it over a source, and
//! `cluster` lets another program drive it. `conclusion` takes what was measured on to the report.

mod advisor;
pub mod cluster;
mod conclusion;
mod conflicts;
mod measured;
mod options;
mod passes;
mod reading;
mod record;
mod threads;
mod wire;

pub use advisor::Advisor;
pub use options::{AuditOptions, MOST_THREADS, Options, Scenario};
