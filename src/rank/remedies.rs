//! What to do when no plain key serves every need, as data.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::{JudgedKey, Ranking};
use crate::data::Key;
use crate::infer::Inferences;
use crate::model::{Conditions, Growth, Pace, Route, SecondCopy};
use crate::rules::{Finding, Rule, Severity};

const MOST_COPIES: usize = 3;
/// This is about four times the charge for a small document.
const DEAR_WRITE_RU: f64 = 30.0;
/// A copy is read-only, so what the workload declares of its writes does not bind the copy's key.
const WAIVED_FOR_A_COPY: [Rule; 3] = [Rule::SplitTransaction, Rule::UnenforcedUniqueness, Rule::MutableKey];

pub enum Remedy {
    SyntheticKey(Key),
    /// Nothing tells the documents apart, so there is no finest level to end a key with.
    AddId,
    SplitContainer,
    /// A serverless container has too few partitions for its workload.
    Provision,
    /// No key serves the workload, and the best of them serves this share of it.
    LighterLoad {
        key: Key,
        served_share: f64,
    },
    /// A time to live of less than this keeps the largest value under the limit.
    Expiry {
        days: f64,
    },
    /// The RU of writing an average document, and the part of that which is for the index.
    CheaperWrites {
        charge: f64,
        index_charge: f64,
        document_bytes: f64,
        indexed_values: f64,
    },
    SecondCopy {
        key: Key,
        copy: SecondCopy,
    },
}

impl Ranking {
    pub fn remedies(&self, inferences: &Inferences, conditions: &Conditions) -> Vec<Remedy> {
        let Some(best) = self.keys.first() else { return Vec::new() };
        let mut remedies = Vec::from_iter(self.synthetic_key(best));
        if best.evaluation.simulation.lacks_serverless_partitions(conditions) {
            remedies.push(Remedy::Provision);
        } else if inferences.id.is_none() && best.findings.iter().any(is_cured_by_an_id) {
            remedies.push(Remedy::AddId);
        } else if !best.evaluation.simulation.full.fits() && best.fails() {
            let served_share = conditions.partition_limit_ru() / best.evaluation.simulation.full.busiest_ru;
            remedies.push(Remedy::LighterLoad { key: best.evaluation.key.clone(), served_share });
        } else if best.fails() {
            remedies.push(Remedy::SplitContainer);
        }
        remedies.extend(expiry(best, conditions));
        remedies.extend(cheaper_writes(best, conditions));
        if !conditions.workload.is_assumed && best.evaluation.physical_partitions() > 1 {
            remedies.extend(self.second_copies(best, conditions));
        }
        remedies
    }

    fn synthetic_key(&self, best: &JudgedKey) -> Option<Remedy> {
        let is_wanted = best.evaluation.key.is_joined()
            || best.evaluation.share_routed(Route::FanOut) > 0.0
            || self.keys.iter().any(|key| key.is_asked && key.fails());
        let synthetic = self.keys.iter().find(|key| key.evaluation.key.is_joined() && !key.fails())?;
        is_wanted.then(|| Remedy::SyntheticKey(synthetic.evaluation.key.clone()))
    }

    /// For each set of operations that some other key would serve, the copy that saves the most.
    fn second_copies(&self, best: &JudgedKey, conditions: &Conditions) -> Vec<Remedy> {
        let mut copies: Vec<(&Key, SecondCopy)> = self
            .keys
            .iter()
            .filter(|other| other.errors().all(|rule| WAIVED_FOR_A_COPY.contains(&rule)))
            .map(|other| {
                (&other.evaluation.key, SecondCopy::new(&best.evaluation, &other.evaluation, conditions))
            })
            .filter(|(_, copy)| copy.saves_ru >= 1.0)
            .collect();
        // Rounding lets the better-ranked key win a tie.
        copies.sort_by_key(|(_, copy)| Reverse(copy.saves_ru.round() as u64));
        let mut served = HashSet::new();
        copies.retain(|(_, copy)| served.insert(copy.served.clone()));
        copies
            .into_iter()
            .take(MOST_COPIES)
            .map(|(key, copy)| Remedy::SecondCopy { key: key.clone(), copy })
            .collect()
    }
}

fn is_cured_by_an_id(finding: &Finding) -> bool {
    let rules = [Rule::LogicalPartitionLimit, Rule::PartitionFills, Rule::HotPartition, Rule::UnsuitableKey];
    finding.severity == Severity::Error
        || (finding.severity == Severity::Warning && rules.contains(&finding.rule()))
}

/// Nothing expires before one time to live has passed, so the days to fill are also the longest that would do.
fn expiry(best: &JudgedKey, conditions: &Conditions) -> Option<Remedy> {
    let is_steady = matches!(conditions.life?.rate.at(Pace::Most), Growth::Steady(_));
    best.evaluation.days_to_fill(conditions)?;
    let days = best.evaluation.filling.as_ref()?.first.fastest_days?;
    (is_steady && days >= 1.0).then_some(Remedy::Expiry { days })
}

/// A key only decides where a write goes. What it costs is down to the document and the index.
fn cheaper_writes(best: &JudgedKey, conditions: &Conditions) -> Option<Remedy> {
    let Conditions { workload, charges, input, .. } = conditions;
    let evaluation = &best.evaluation;
    let writes = workload
        .operations
        .iter()
        .zip(&evaluation.operations)
        .filter(|(operation, _)| operation.kind.is_write() && operation.ru.is_none());
    let writes_ru: f64 = writes.map(|(_, cost)| cost.per_second * cost.charge).sum();
    let is_short = evaluation.simulation.throttling.is_some() || !evaluation.simulation.full.fits();
    let matters = !workload.is_assumed
        && writes_ru * 2.0 > evaluation.simulation.layout.charged_ru()
        && (charges.create() > DEAR_WRITE_RU || (is_short && evaluation.is_unbeatable()));
    matters.then(|| Remedy::CheaperWrites {
        charge: charges.create(),
        index_charge: charges.indexing(),
        document_bytes: input.mean_bytes(),
        indexed_values: input.mean_leaves(),
    })
}
