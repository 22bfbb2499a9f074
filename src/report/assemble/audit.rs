//! The audit's entry in the report.

use std::sync::Arc;

use super::finding;
use crate::audit::{Counts, Offenders};
use crate::data::Key;
use crate::report::schema::OffendingPlaces;
use crate::report::wording::Masking;
use crate::report::{Audit, AuditFinding, Example, Gate, Gated, Severity};
use crate::rules::{self, Rule, Subject};

pub struct AuditOutcome {
    pub findings: Vec<rules::Finding>,
    pub counts: Counts,
    /// The names of the source's parts, which places refer to by index.
    pub files: Vec<String>,
    pub accept: Vec<Rule>,
}

impl AuditOutcome {
    pub(super) fn assemble(mut self, key: &Key, masking: &Masking) -> Audit {
        self.files =
            self.files.iter().enumerate().map(|(index, name)| masking.numbered_file(name, index)).collect();
        let mut findings: Vec<AuditFinding> =
            self.findings.iter().map(|found| self.finding(found, masking)).collect();
        findings.sort_by_key(|found| (found.accepted, found.finding.severity));
        let gate = Gate { fail_on: Severity::Error, accept: self.accept, gated: Gated::Audit };
        let places = self.counts.every_offence.map(|offences| OffendingPlaces {
            offences,
            files: self.files,
            rules: rules::audit_rules(),
        });
        Audit {
            key: key.to_string(),
            go: !findings.iter().any(|found| gate.stops(&found.finding)),
            findings,
            places: places.map(Arc::new),
        }
    }

    fn finding(&self, found: &rules::Finding, masking: &Masking) -> AuditFinding {
        let offenders = match &found.subject {
            Subject::Documents(offenders) => offenders,
            Subject::Whole | Subject::Path(_) => &Offenders::default(),
        };
        let examples = offenders
            .first
            .iter()
            .map(|place| Example { file: self.files[place.file()].clone(), line: place.line() });
        AuditFinding {
            finding: finding(found, masking),
            count: offenders.count,
            examples: examples.collect(),
            accepted: self.accept.contains(&found.rule()),
        }
    }
}
