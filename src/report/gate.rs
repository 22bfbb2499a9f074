//! The one place that decides whether a finding stops a build or a migration.
//!
//! It reads a finding's rule, its severity and what it rests on, and never its words. So it judges a report
//! that was loaded as it does one that was just made.

use super::{Finding, KeyAdvice, Report, Severity};
use crate::data::Key;
use crate::rules::Rule;

/// What to fail on.
#[derive(Clone, Debug)]
pub struct Gate {
    /// The least severe finding that fails.
    pub fail_on: Severity,
    /// Rules that are reported without failing.
    pub accept: Vec<Rule>,
    /// What is judged, beside the input as a whole.
    pub gated: Gated,
}

/// The part of a report that a [`Gate`] judges.
#[derive(Clone, Debug, PartialEq)]
pub enum Gated {
    /// The key that ranks first.
    BestKey,
    /// Those of these keys that the report lists. A run lists every key that its options name.
    Keys(Vec<Key>),
    /// The audit, or the key that ranks first if none was made.
    Audit,
}

/// A finding that a [`Gate`] fails on.
#[derive(Clone, Copy, Debug)]
pub struct Failure<'a> {
    /// The name of the key that it is about, or `None` for the input.
    pub key: Option<&'a str>,
    /// What was found.
    pub finding: &'a Finding,
}

impl Gate {
    /// Whether this finding fails. One that rests on an assumption of ours never does.
    pub fn stops(&self, finding: &Finding) -> bool {
        finding.severity <= self.fail_on
            && finding.rests_on.is_empty()
            && !self.accept.contains(&finding.rule)
    }

    /// Every finding that fails: those about the input, and then the others in the report's order.
    pub fn failures<'a>(&self, report: &'a Report) -> Vec<Failure<'a>> {
        let mut judged: Vec<Failure> =
            report.findings.iter().map(|finding| Failure { key: None, finding }).collect();
        match (&self.gated, &report.audit) {
            (Gated::Audit, Some(audit)) => {
                judged.extend(
                    audit
                        .findings
                        .iter()
                        .map(|found| Failure { key: Some(&audit.key), finding: &found.finding }),
                );
            }
            (Gated::BestKey | Gated::Audit, _) => {
                judged.extend(report.keys.iter().take(1).flat_map(findings_of))
            }
            (Gated::Keys(keys), _) => {
                let names: Vec<String> = keys.iter().map(Key::to_string).collect();
                judged
                    .extend(report.keys.iter().filter(|key| names.contains(&key.name)).flat_map(findings_of));
            }
        }
        judged.retain(|failure| self.stops(failure.finding));
        judged
    }
}

fn findings_of(key: &KeyAdvice) -> impl Iterator<Item = Failure<'_>> {
    key.findings.iter().map(|finding| Failure { key: Some(&key.name), finding })
}
