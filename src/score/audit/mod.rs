//! Everything in the documents that would break a migration, counted exactly, and the plan for the load.

mod checks;
mod duplicates;
mod findings;
mod load_plan;
mod offences;
mod sorter;
mod spellings;

use schemars::JsonSchema;
use serde::Serialize;

pub(crate) use checks::Checker;
pub use load_plan::LoadPlan;

use crate::error::Result;
use crate::finding::{Finding, Rule, Severity};
use crate::ingest::{Coverage, Source};
use crate::score::Context;
use crate::score::advice::{Advice, KeyAdvice};
use offences::Offences;
use spellings::SecondLook;

/// What to do in an audit.
#[derive(Clone, Debug, Default)]
pub struct AuditOptions {
    /// Rules whose findings are reported and do not stop the migration.
    pub accept: Vec<Rule>,
    /// Keep every offending place, for [`Audit::write_places`].
    pub keep_places: bool,
}

/// The result of checking every document against one key.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Audit {
    /// The key's name.
    pub key: String,
    /// No error is left, apart from accepted ones.
    pub go: bool,
    /// The worst first.
    pub findings: Vec<AuditFinding>,
    /// The chance that two documents close together in the input go to one partition, beyond that of any two.
    #[serde(skip)]
    pub(crate) clustering: f64,
    #[serde(skip)]
    places: offences::Places,
}

/// A finding, with the documents behind it.
#[derive(Debug, Serialize, JsonSchema)]
pub struct AuditFinding {
    /// What was found.
    #[serde(flatten)]
    pub finding: Finding,
    /// The exact number of documents; 0 for a finding about the key as a whole.
    pub count: u64,
    /// The first few of them.
    pub examples: Vec<Example>,
    /// The user accepted this rule.
    pub accepted: bool,
}

/// Where a document starts.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Example {
    /// As it was named or found.
    pub file: String,
    /// From 1. For Parquet it is the row, and for BSON the document.
    pub line: u64,
}

impl Audit {
    /// `checkers` have read the whole input in order.
    pub(crate) fn new(
        input: &dyn Source,
        context: &Context,
        advice: &Advice,
        key: &KeyAdvice,
        checkers: Vec<Checker>,
        options: &AuditOptions,
    ) -> Result<Self> {
        let checked = Checker::merge(checkers);
        let mut offences = checked.offences;
        offences.merge(duplicates::find(checked.identities, options.keep_places)?);
        let mut merged = None;
        if let Some(look) = SecondLook::if_needed(&key.key, &checked.levels, options.keep_places) {
            let (more, merging) = SecondLook::finish(input.read_into(Coverage::InOrder, || look.fresh())?.0)?;
            offences.merge(more);
            merged = merging;
        }

        let mut findings = findings::describe(input, context, &key.key, &offences, merged);
        let about_key =
            key.findings.iter().filter(|finding| !Offences::RULES.contains(&finding.rule)).map(|finding| {
                // An assumption of ours never fails a build.
                let severity =
                    if advice.assumptions.underlie(finding) { Severity::Note } else { finding.severity };
                AuditFinding {
                    finding: Finding { severity, ..finding.clone() },
                    count: 0,
                    examples: Vec::new(),
                    accepted: false,
                }
            });
        findings.extend(about_key);
        findings.iter_mut().for_each(|found| found.accepted = options.accept.contains(&found.finding.rule));
        findings.sort_by_key(|found| (found.accepted, found.finding.severity));
        Ok(Self {
            key: key.name.clone(),
            go: findings.iter().all(|found| found.accepted || found.finding.severity != Severity::Error),
            findings,
            clustering: checked.order.clustering(),
            places: offences.into_places(input),
        })
    }

    /// Writes a JSON line with the file, line and rule of every offence, in input order.
    /// It needs [`AuditOptions::keep_places`].
    pub fn write_places(&mut self, out: &mut dyn std::io::Write) -> Result<()> {
        std::mem::take(&mut self.places).write(out)
    }
}
