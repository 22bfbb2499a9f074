//! One report value, and its views: a table, JSON, Markdown, HTML and container definitions.
//!
//! [`Report::render`] shows or saves it, [`Report::from_json`] loads it again, and a [`Gate`] says whether it
//! should fail a build.

// Data flows down this list: plain types, the sentences that go in them, a run put into them, and their uses.
mod schema;

mod wording;

mod assemble;

mod gate;
mod load;
mod render;

// This is made from the guesses alone, and needs no report.
mod starter;

pub(crate) use assemble::{AuditOutcome, Outcome};
pub use gate::{Failure, Gate, Gated};
pub use render::{Format, Language, Style, rules_manual};
pub(crate) use render::{explain, printable};
pub use schema::*;
pub(crate) use starter::starter_workload;
pub(crate) use wording::Masking;

pub use crate::cosmos::price::Prices;
pub use crate::data::KeyKind;
pub use crate::infer::Role;
pub use crate::model::Route;
pub use crate::rules::{Assumption, Explanation, Severity, Verdict};
pub use crate::sketch::Estimate;
pub use crate::workload::OperationKind;
