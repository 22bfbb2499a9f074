//! What can be wrong with a key, or with the input as a whole. An assumption of ours can warn, never fail.

mod constraints;
mod heat;
mod input;
mod storage;
mod values;

pub use heat::{has_too_few_values, throttling};
pub use input::of_input;

use super::growth::Pace;
use super::{Context, Scored};
use crate::finding::{Finding, Severity};

/// The worst first.
pub fn of_key(context: &Context, scored: &Scored, pace: Option<&Pace>) -> Vec<Finding> {
    let mut findings = constraints::check(context, scored);
    findings.extend(values::check(context, scored));
    findings.extend(storage::check(context, scored, pace));
    findings.extend(heat::check(context, scored));
    findings.sort_by_key(|finding| finding.severity);
    findings
}

fn error_unless(is_assumed: bool) -> Severity {
    if is_assumed { Severity::Warning } else { Severity::Error }
}
