//! The few numbers that a key is ranked by, and how the best of some keys is picked from them.

use super::JudgedKey;
use super::tie_breaks::{Contender, TIE_BREAKS};
use crate::infer::Inferences;
use crate::model::{Conditions, Evaluation};
use crate::rules::{Rule, Setback, Severity};
use crate::sketch::Point;

/// RU/s within this ratio of the least are a tie, because the modelled charges are good to about a tenth.
pub const NEAR_TIE_RATIO: f64 = 1.1;
/// Assumed rates are too rough to separate keys by less than this.
const ASSUMED_NEAR_TIE_RATIO: f64 = 2.0;
/// Two standard errors cover about 95% of samples.
const NOISE_ERRORS: f64 = 2.0;

/// A key in an earlier tier beats any key in a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    /// It has no error, and this is the worst that its warnings hold it back.
    Usable(Setback),
    Failed,
}

pub struct Standing {
    pub tier: Tier,
    pub ru: f64,
    /// What each of [`TIE_BREAKS`] measures.
    pub tie_breaks: Vec<f64>,
}

impl Standing {
    /// `point` is where in its ranges the key is judged.
    pub fn new(key: &JudgedKey, point: Point, inferences: &Inferences, conditions: &Conditions) -> Self {
        let evaluation = &key.evaluation;
        let noise = || relative_noise(evaluation, conditions.input.weight.documents);
        let ru_multiple = match point {
            Point::Low => 1.0 - noise(),
            Point::Value => 1.0,
            Point::High => 1.0 + noise(),
        };
        let contender = Contender { evaluation, inferences, conditions };
        Self {
            tier: tier(key, point, conditions),
            ru: (evaluation.needed_ru() * ru_multiple).max(conditions.least_billed_ru()),
            tie_breaks: TIE_BREAKS.iter().map(|entry| (entry.measure)(&contender)).collect(),
        }
    }
}

fn tier(key: &JudgedKey, point: Point, conditions: &Conditions) -> Tier {
    // The rule about size judged the best figure, and this may be another point of the range.
    let is_rejudged = conditions.scale.is_loaded_whole();
    if key.evaluation.overfills_when_loaded(point, conditions) {
        return Tier::Failed;
    }
    let findings =
        key.findings.iter().filter(|finding| !is_rejudged || finding.rule() != Rule::LogicalPartitionLimit);
    let tiers = findings.map(|finding| match finding.severity {
        Severity::Error => Tier::Failed,
        Severity::Warning | Severity::Note => Tier::Usable(finding.setback),
    });
    tiers.max().unwrap_or(Tier::Usable(Setback::None))
}

/// How far another sample could move the RU/s, as a share of it.
///
/// The heavy values on the busiest partition have a share `p` of `n` sampled documents, which has a standard
/// error of about `sqrt(p / n)`. That much of the routed load could move onto the partition, or off it.
fn relative_noise(evaluation: &Evaluation, sampled_documents: u64) -> f64 {
    let layout = &evaluation.simulation.layout;
    let busiest = &layout.partitions[layout.busiest_index()];
    let heavy_share: f64 =
        evaluation.values.first_level_values_on(busiest).map(|node| node.contents.request_share).sum();
    let standard_error = (heavy_share.min(busiest.contents.request_share) / sampled_documents as f64).sqrt();
    NOISE_ERRORS * standard_error * evaluation.demand.routed_ru() / layout.busiest_ru.max(f64::MIN_POSITIVE)
}

pub fn near_tie_ratio(conditions: &Conditions) -> f64 {
    if conditions.workload.is_assumed { ASSUMED_NEAR_TIE_RATIO } else { NEAR_TIE_RATIO }
}

/// Keeps the best tier, then those that tie for the least RU/s, then those that tie on each tie-break in
/// turn. The first that is left wins.
pub fn best(standings: &[Standing], near_tie_ratio: f64) -> Option<usize> {
    let best_tier = standings.iter().map(|standing| standing.tier).min()?;
    let mut left: Vec<usize> = (0..standings.len()).filter(|&key| standings[key].tier == best_tier).collect();
    // A workload of no requests needs no RU/s, which has no logarithm.
    keep_near_least(&mut left, near_tie_ratio.ln(), |key| standings[key].ru.max(1e-9).ln());
    for (index, entry) in TIE_BREAKS.iter().enumerate() {
        keep_near_least(&mut left, entry.slack, |key| standings[key].tie_breaks[index]);
    }
    left.first().copied()
}

fn keep_near_least(keys: &mut Vec<usize>, slack: f64, measure: impl Fn(usize) -> f64) {
    let least = keys.iter().map(|&key| measure(key)).fold(f64::INFINITY, f64::min);
    keys.retain(|&key| measure(key) <= least + slack);
}
