//! What can be wrong with a key, with the input or with a document.
//!
//! Each rule is one file of `catalog/`, and implements [`Check`]. The functions here show every rule the
//! same things in turn, and collect what they find.

mod better_sample;
mod catalog;
mod check;
mod finding;
mod finer_key;
mod heat;
#[cfg(test)]
mod testing;

pub use catalog::Rule;
pub use check::{Explanation, Input, ValueNames};
pub use finding::{Assumption, Finding, Setback, Severity, Subject, Verdict};

use std::cmp::Reverse;

use crate::audit::{self, Counts};
use crate::data::Key;
use crate::infer::Inferences;
use crate::ingest::Note;
use crate::model::{Conditions, Evaluation};
use crate::profile::Totals;
use check::{AuditCheck, AuditContext, Constraints, Container, Hooks, KeyLevel};

fn every_rule() -> impl Iterator<Item = Hooks> {
    Rule::ALL.iter().map(|rule| rule.hooks())
}

/// The findings about one key, the worst first. No rule is told whether the user named it.
pub fn check_key(evaluation: &Evaluation, inferences: &Inferences, conditions: &Conditions) -> Vec<Finding> {
    let key = &evaluation.key;
    let workload = &conditions.workload;

    let constraints = Constraints { key, workload, inferences };
    let mut findings: Vec<Finding> =
        every_rule().filter_map(|rule| (rule.check_constraints)(&constraints)).collect();

    for (depth, path) in key.paths().into_iter().enumerate() {
        let level = KeyLevel { key, depth, path, found: inferences.path(path), workload, inferences };
        let found = every_rule().filter_map(|rule| (rule.check_level)(&level));
        findings.extend(found.map(|finding| finding.about(Subject::Path(path.clone()))));
    }

    let container = Container { evaluation, conditions, id_path: inferences.id_path() };
    findings.extend(every_rule().filter_map(|rule| (rule.check_container)(&container)));
    findings.sort_by_key(|finding| (finding.severity, Reverse(finding.setback), finding.rests_on.len()));
    findings
}

/// The findings about the input and the ranking as a whole, the worst first.
pub fn check_input(notes: &[Note], input: &Input) -> Vec<Finding> {
    let mut findings = Vec::new();
    for note in notes {
        findings.extend(every_rule().filter_map(|rule| (rule.check_note)(note)));
    }
    let not_counted = every_rule().filter(|rule| !input.is_audited || rule.audit.is_none());
    findings.extend(not_counted.flat_map(|rule| (rule.check_input)(input)));
    findings.sort_by_key(|finding| finding.severity);
    findings
}

fn audit_checks() -> impl Iterator<Item = (Rule, AuditCheck)> {
    Rule::ALL.iter().filter_map(|&rule| Some((rule, rule.hooks().audit?)))
}

/// The rules that an audit counts on every document, in the order of [`audit_tests`].
pub fn audit_rules() -> Vec<Rule> {
    audit_checks().map(|(rule, _)| rule).collect()
}

/// What an audit has to count.
pub fn audit_tests() -> Vec<audit::Test> {
    audit_checks().map(|(_, check)| check.test).collect()
}

/// An audit's findings: one for each rule that documents break, and then those about the key as a whole.
/// `of_key` are the key's findings in the ranking.
pub fn check_audit(
    key: &Key,
    of_key: &[Finding],
    counts: &Counts,
    inferences: &Inferences,
    input: &Totals,
) -> Vec<Finding> {
    let audited = AuditContext { key, inferences, input, merging: counts.merging.as_ref() };
    let broken = audit_checks().zip(&counts.by_test).filter(|(_, offenders)| offenders.count > 0);
    let mut findings: Vec<Finding> = broken
        .map(|((_, check), offenders)| (check.finding)(&audited).about(Subject::Documents(offenders.clone())))
        .collect();

    // Where the audit has counted a rule exactly, its count replaces what the ranking said.
    for finding in of_key.iter().filter(|finding| finding.rule().hooks().audit.is_none()) {
        // An audit is a gate, and an assumption of ours never fails a build.
        let severity = if finding.rests_on.is_empty() { finding.severity } else { Severity::Note };
        findings.push(Finding { severity, ..finding.clone() });
    }
    findings
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_file_of_places_is_known_whichever_rule_comes_first() {
        for rule in super::audit_rules() {
            let place = format!(r#"{{"file":"a","line":1,"rule":"{}"}}"#, rule.name());
            assert!(crate::ingest::is_own_output(place.as_bytes()), "add {rule:?} to ingest/own_output.rs");
        }
        assert!(!crate::ingest::is_own_output(&br#"{"file":"a","line":1,"rule":"no-tabs"}"#[..]));
    }
}
