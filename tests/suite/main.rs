//! The command as its users run it. One binary, because each takes seconds to link.

mod audit;
mod bad_input;
mod calibration;
mod delta;
mod docs;
mod formats;
mod histories;
mod layout;
mod library;
mod life;
mod measurement;
mod naming;
mod no_flags;
mod one_story;
mod overruling;
mod parquet;
mod plans;
mod projection;
mod reference;
mod reports;
mod saved;
mod scanner;
mod snapshots;
mod stories;
mod support;
mod workloads;
