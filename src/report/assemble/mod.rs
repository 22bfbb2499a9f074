//! Puts the outcome of a run into the report's plain types: rounded, masked and worded.

mod assumptions;
mod audit;
mod charts;
mod key;
mod load_plan;
mod paths;

use rayon::prelude::*;

pub use audit::AuditOutcome;

use super::wording::{self, Masking};
use super::{Finding, InputTotals, Recommendation, Remedy, RemedyKind, Report, Run, SCHEMA_VERSION};
use crate::infer::Inferences;
use crate::model::Conditions;
use crate::rank::{self, JudgedKey, Ranking};
use crate::rules::{self, Subject, ValueNames};
use crate::units::plural;
use crate::workload::Workload;

/// All that a run found, as data.
pub struct Outcome<'a> {
    pub run: Run,
    pub inferences: &'a Inferences,
    pub conditions: &'a Conditions,
    pub ranking: &'a Ranking,
    /// The findings about the input as a whole.
    pub findings: Vec<rules::Finding>,
    /// The key that the load plan and the audit are for.
    pub planned: Option<&'a JudgedKey>,
    pub remedies: Vec<rank::Remedy>,
    pub skipped_records: u64,
    pub audit: Option<AuditOutcome>,
}

impl Outcome<'_> {
    pub fn into_report(self) -> Report {
        let Self { inferences, conditions, ranking, .. } = self;
        let masking = &Masking::new(inferences, self.run.options.disclosure, &self.run.inputs);
        let inputs = self.run.inputs.iter().map(|name| masking.file(name)).collect();
        let clustering = self.audit.as_ref().map(|audit| audit.counts.clustering);
        let planned = self.planned.map(|planned| &planned.evaluation);
        let keys = ranking.keys.par_iter().zip(&ranking.reasons);
        let mut report = Report {
            schema_version: SCHEMA_VERSION,
            input: InputTotals {
                documents: conditions.input.weight.documents,
                bytes: conditions.input.weight.bytes,
                skipped: self.skipped_records,
            },
            recommendation: recommendation(ranking, conditions, masking),
            assumptions: assumptions::assemble(conditions, masking),
            findings: self.findings.iter().map(|found| finding(found, masking)).collect(),
            keys: keys
                .map(|(key, &reason)| {
                    key::assemble(key, reason, &ranking.keys[0].evaluation, conditions, masking)
                })
                .collect(),
            remedies: self.remedies.iter().map(|each| remedy(each, &conditions.workload, masking)).collect(),
            load_plan: planned.map(|planned| load_plan::assemble(planned, clustering, conditions, masking)),
            audit: planned.zip(self.audit).map(|(planned, audit)| audit.assemble(&planned.key, masking)),
            paths: paths::assemble(inferences),
            run: Some(Run { inputs, ..self.run.clone() }),
        };
        report.recommendation.assumptions.extend(masking.explanation());
        report
    }
}

fn recommendation(ranking: &Ranking, conditions: &Conditions, masking: &Masking) -> Recommendation {
    let best = ranking.recommended().map(|best| &best.evaluation);
    let of_interest = ranking.keys.iter().enumerate().filter(|(rank, key)| *rank == 0 || key.is_listed);
    Recommendation {
        key: best.map(|best| best.key.to_string()),
        deadlines: of_interest
            .filter_map(|(_, key)| wording::reasons::deadline(&key.evaluation, conditions, masking))
            .collect(),
        reasons: best.map(|best| wording::reasons::merits(best, conditions, masking)).unwrap_or_default(),
        assumptions: wording::assumptions::sentences(conditions, best, masking.inferences),
        would_change: best
            .map(|best| wording::reasons::would_change(best, ranking, masking.inferences))
            .unwrap_or_default(),
    }
}

fn finding(finding: &rules::Finding, masking: &Masking) -> Finding {
    let message = finding.facts.message(masking);
    let (path, message) = match &finding.subject {
        Subject::Whole => (None, message),
        Subject::Path(path) => (Some(path.to_string()), message),
        Subject::Documents(offenders) => {
            (None, format!("{}: {message}", plural(offenders.count as f64, "document")))
        }
    };
    Finding {
        rule: finding.rule(),
        severity: finding.severity,
        message,
        remedy: finding.facts.remedy(),
        path,
        rests_on: finding.rests_on.clone(),
    }
}

fn remedy(remedy: &rank::Remedy, workload: &Workload, masking: &Masking) -> Remedy {
    let (kind, key, copy) = match remedy {
        rank::Remedy::SyntheticKey(key) => (RemedyKind::SyntheticKey, Some(key), None),
        rank::Remedy::Provision => (RemedyKind::Provision, None, None),
        rank::Remedy::LighterLoad { key, .. } => (RemedyKind::LighterLoad, Some(key), None),
        rank::Remedy::AddId => (RemedyKind::AddId, None, None),
        rank::Remedy::SplitContainer => (RemedyKind::SplitContainer, None, None),
        rank::Remedy::Expiry { .. } => (RemedyKind::Expiry, None, None),
        rank::Remedy::CheaperWrites { .. } => (RemedyKind::CheaperWrites, None, None),
        rank::Remedy::SecondCopy { key, copy } => (RemedyKind::SecondCopy, Some(key), Some(copy)),
    };
    Remedy {
        kind,
        message: wording::remedies::message(remedy, workload, masking),
        key: key.map(ToString::to_string),
        saves_ru: copy.map(|copy| nearest_integer(copy.saves_ru)),
        costs_ru: copy.map(|copy| nearest_integer(copy.costs_ru)),
    }
}

fn nearest_integer(value: f64) -> u64 {
    value.round() as u64
}

/// Four significant digits are more than any model here deserves. JSON has no infinity, so a figure stops short.
fn significant_digits(value: f64) -> f64 {
    format!("{:.3e}", value.min(1e300)).parse().unwrap_or(value)
}

fn texts<T: ToString>(items: impl IntoIterator<Item = T>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}
