//! What to do when no plain key serves every need, as data.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::{JudgedKey, Ranking};
use crate::data::Key;
use crate::infer::Inferences;
use crate::model::{Conditions, Route, SecondCopy};
use crate::rules::{Rule, Verdict};

const MOST_COPIES: usize = 3;
/// A copy is read-only, so what the workload declares of its writes does not bind the copy's key.
const WAIVED_FOR_A_COPY: [Rule; 3] = [Rule::SplitTransaction, Rule::UnenforcedUniqueness, Rule::MutableKey];

pub enum Remedy {
    SyntheticKey(Key),
    /// Nothing tells the documents apart, so there is no finest level to end a key with.
    AddId,
    SplitContainer,
    /// A time to live of less than this keeps the largest value under the limit.
    Expiry {
        days: f64,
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
        if inferences.id.is_none() && best.verdict() != Verdict::Pass {
            remedies.push(Remedy::AddId);
        } else if best.fails() {
            remedies.push(Remedy::SplitContainer);
        }
        remedies.extend(expiry(best, conditions));
        if !conditions.workload.is_assumed && best.evaluation.physical_partitions() > 1 {
            remedies.extend(self.second_copies(best, conditions));
        }
        remedies
    }

    fn synthetic_key(&self, best: &JudgedKey) -> Option<Remedy> {
        let is_wanted = best.evaluation.key.is_synthetic()
            || best.evaluation.share_routed(Route::FanOut) > 0.0
            || self.keys.iter().any(|key| key.is_asked && key.fails());
        let synthetic = self.keys.iter().find(|key| key.evaluation.key.is_synthetic() && !key.fails())?;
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

/// Only with no stated size does the container start about empty, which makes the days to fill a time to live.
fn expiry(best: &JudgedKey, conditions: &Conditions) -> Option<Remedy> {
    let days = best.evaluation.filling?.days?;
    let fills = best.findings.iter().any(|finding| finding.rule() == Rule::PartitionFills);
    (fills && conditions.scale.is_assumed).then_some(Remedy::Expiry { days })
}
