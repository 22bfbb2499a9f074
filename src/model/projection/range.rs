//! How small and how large the largest logical partition could be, given the luck of the sample.

use super::FullSize;
use super::estimator::{Estimator, SampledValue, tail_index};
use crate::cosmos::limits::LOGICAL_PARTITION_BYTES;
use crate::infer::{Lifetime, Sampling};
use crate::model::Scale;
use crate::profile::Totals;
use crate::sketch::poisson::{self, CAUTIOUS_Z};
use crate::sketch::{Estimate, Weight};
use crate::units::round_numbers;

// The constants of this file are calibrated, unless they say otherwise.

/// A window cut some values short, and the rest of history will have larger ones.
const ENDED_VALUE_MARGIN: f64 = 3.0;
/// The top of the range for the largest document takes this multiple of the fitted tail.
const HIGH_TAIL_CAUTION: f64 = 1.5;
/// Rows in one block are alike, beyond the runs of equal values that were counted.
const BLOCK_MARGIN: f64 = 2.0;
/// The bound from pairs is on a mean, and this leaves room for the sizes of the documents.
const TYPICAL_VALUE_MARGIN: f64 = 0.9;
/// The lower bound is this many deviations below the top value's count, after allowing for its rivals.
const LOW_Z: f64 = 2.0;
/// This is the one-sided 99.5% point of the normal distribution.
const LEAST_LOW_Z: f64 = 2.6;
/// For a sample of whole values, the bound is this many deviations beyond the expected largest.
const UNSEEN_VALUE_DEVIATIONS: f64 = 1.5;
const LEAST_UNSEEN_VALUE_MULTIPLE: f64 = 1.5;
/// For a power-law tail, the bound allows this many deviations in its index, and this chance of a larger value.
const TAIL_INDEX_Z: f64 = 1.3;
const UNSEEN_VALUE_CHANCE: f64 = 0.03;
/// The luckiest of a million suffixes is about this many deviations above their mean.
const SUFFIX_Z: f64 = 5.3;
/// Fewer whole values than this show no spread, and one of the others could be the rest of the container.
const LEAST_VALUES_FOR_A_SPREAD: f64 = 5.0;

impl Estimator<'_> {
    /// A bound for each listed value, and one for all those that were not counted exactly.
    pub fn upper_bounds(&self) -> Vec<FullSize> {
        // The bound on whole values is the same multiple for each, and is dear to work out.
        let bounded = if self.observed.has_whole_values { 1 } else { usize::MAX };
        let mut bounds: Vec<FullSize> =
            self.listed().take(bounded).map(|value| self.upper_bound(value)).collect();
        let bytes = self.partitions.unlisted_bytes;
        let is_bound_by_document_size =
            self.is_unique && self.observed.includes_id && self.scale.factor > 1.0;
        if bytes > 0 && !is_bound_by_document_size {
            let documents = (bytes as f64 / self.input.mean_bytes()).ceil() as u64;
            let unlisted = SampledValue {
                weight: Weight { bytes, documents },
                lifetime: self.observed.lifetimes.overall,
            };
            bounds.push(self.upper_bound(unlisted));
        }
        bounds
    }

    /// A value's count in a random sample is Poisson. The true largest value is no unluckier in the sample
    /// than any other, so a bound on the rate behind the sample's largest count bounds it too.
    pub fn upper_bound(&self, value: SampledValue) -> FullSize {
        let factor = self.scale.factor;
        // A thin random sample can show each value once, though the full data repeats them.
        let may_be_unique_by_luck = self.is_unique
            && !self.observed.includes_id
            && (*self.sampling == Sampling::Random || self.scale.reach.is_from_heads);
        let multiple = if factor <= 1.0 {
            1.0
        } else if self.is_unique && !may_be_unique_by_luck {
            // Even a few unseen documents can hold a much larger one, by a small chance.
            let by_chance = 1.0 + (factor - 1.0) / UNSEEN_VALUE_CHANCE;
            let multiple = self.largest_document_multiple(factor.powf(HIGH_TAIL_CAUTION).max(by_chance));
            return self.full_size(value.mean_bytes() * multiple, 1.0);
        } else if self.observed.has_whole_values {
            self.unseen_value_multiple()
        } else if self.is_complete(value) && !may_be_unique_by_luck {
            (ENDED_VALUE_MARGIN * self.rest_of_period(value, self.scale.pace_multiple.most)).min(factor)
        } else {
            let count = self.effective_count(value.weight);
            self.multiple_at_rate(count, poisson::upper(count, CAUTIOUS_Z))
        };
        self.full_size(value.mean_bytes(), value.documents() * multiple + self.documents_out_of_reach())
    }

    /// What lies behind the heads of the input may all have one value, unless the key holds the id.
    fn documents_out_of_reach(&self) -> f64 {
        let reach = self.scale.reach;
        let may_hide_a_value = reach.is_from_heads && !self.observed.includes_id;
        if may_hide_a_value { self.scale.documents * (1.0 - reach.share) } else { 0.0 }
    }

    /// A suffix divides a value evenly, so no part can be much over its share of the largest. That bounds it far
    /// better than its own few sampled documents do.
    pub fn most_with_suffix(&self) -> Option<FullSize> {
        let share = self
            .observed
            .most_share_with_suffix
            .filter(|_| self.scale.factor > 1.0 && !self.scale.reach.is_from_heads)?;
        let documents = poisson::upper(share * self.scale.documents, SUFFIX_Z);
        Some(self.full_size(self.input.mean_bytes(), documents))
    }

    /// The top value is the luckiest of its rivals, which are the values with half its bytes or more. The
    /// luckiest of `n` is about `sqrt(2 ln n)` deviations above its rate, so the bound goes that much lower.
    pub fn lower_bound(&self, top: SampledValue) -> FullSize {
        let may_have_ended = *self.sampling == Sampling::Window && top.lifetime != Lifetime::Lasting;
        let multiple = if self.scale.factor <= 1.0 || may_have_ended || self.is_complete(top) {
            1.0
        } else {
            let sampled_rivals =
                self.partitions.sample.iter().take_while(|weight| weight.bytes * 2 >= top.weight.bytes);
            let rivals = (sampled_rivals.count() as f64 / self.partitions.sampling_rate).max(1.0);
            let z = (LOW_Z + expected_maximum_z(rivals)).max(LEAST_LOW_Z);
            let count = self.effective_count(top.weight);
            self.multiple_at_rate(count, poisson::lower(count, z)).max(1.0)
        };
        // One huge document may be all that put the value on top, and it need have no like among the rest.
        let excess_bytes = top.weight.bytes as f64 - top.documents() * self.input.mean_bytes();
        let outlier_bytes =
            excess_bytes.min(f64::from(self.input.largest_document) - top.mean_bytes()).max(0.0);
        let documents = top.documents() * multiple;
        let bytes = (top.weight.bytes as f64 - outlier_bytes) * multiple + outlier_bytes;
        self.full_size(bytes / documents, documents)
    }

    /// The largest value is no smaller than the one that a random document has. In a random sample, that
    /// one's expected count is twice the number of pairs of documents that share a value, over the documents.
    pub fn typical_light_value(&self) -> Option<FullSize> {
        if self.light.is_none() || self.scale.is_read_in_blocks() || *self.sampling == Sampling::Window {
            return None;
        }
        let pairs =
            self.light_sample().map(|weight| (weight.documents * (weight.documents - 1) / 2) as f64).sum();
        let count = TYPICAL_VALUE_MARGIN * 2.0 * poisson::lower(pairs, CAUTIOUS_Z) / self.light_documents();
        Some(self.full_size(self.light_mean_bytes(), count * self.scale.factor))
    }

    /// How many independent documents of one size would say as much about a value's bytes as its own do.
    /// This is Kish's effective sample size, lowered again if the rows came in runs or clumps.
    fn effective_count(&self, weight: Weight) -> f64 {
        let allowing_for_sizes = (weight.documents as f64 / self.input.size_dispersion())
            .max(weight.bytes as f64 / f64::from(self.input.largest_document));
        let alike_rows =
            if self.scale.is_read_in_blocks() { BLOCK_MARGIN * self.partitions.run_length } else { 1.0 };
        (allowing_for_sizes / alike_rows.max(self.observed.clump_documents)).max(1.0)
    }

    /// The multiple of its sampled size that a value reaches, if `rate` is the true rate behind `count`.
    /// The square root is the finite-population correction: a sample of everything leaves no doubt.
    fn multiple_at_rate(&self, count: f64, rate: f64) -> f64 {
        let factor = self.scale.factor;
        factor * (1.0 + (1.0 - 1.0 / factor).sqrt() * (rate / count - 1.0))
    }

    /// When whole values were sampled, the largest of all is rarely among them. Their sizes may be
    /// log-normal or have a power-law tail, and a sample cannot tell which, so the wider bound is taken.
    fn unseen_value_multiple(&self) -> f64 {
        // The users of one tenant are alike, so they show no more of the spread than the tenants do.
        let seen =
            (self.partitions.distinct.value as f64).min(self.observed.sampled_groups.unwrap_or(f64::MAX));
        if seen < LEAST_VALUES_FOR_A_SPREAD {
            return self.scale.factor;
        }
        self.log_normal_multiple(seen).max(self.power_law_multiple()).max(LEAST_UNSEEN_VALUE_MULTIPLE)
    }

    /// With a tail of index `t`, a value that `k` others exceed is `k^t` times smaller than the largest. So the
    /// largest of `f` times as many exceeds `(k f / p)^t` times the `k`-th seen with a chance of about `p`.
    /// Hill's estimate of `t` is the mean of `k` exponential draws, which gives its own upper bound.
    fn power_law_multiple(&self) -> f64 {
        let partitions = self.partitions;
        let sample = &partitions.sample;
        let tail = &sample[..((sample.len() as f64).sqrt() as usize * 2).clamp(2, sample.len())];
        let k = (tail.len() - 1) as f64;
        let index = tail_index(tail) * tail.len() as f64 / poisson::lower(k, TAIL_INDEX_Z);
        let others = k / partitions.sampling_rate * self.scale.factor;
        let bound_bytes = tail[tail.len() - 1].bytes as f64 * (others / UNSEEN_VALUE_CHANCE).powf(index);
        let top_bytes = partitions.listed[0].weight.bytes as f64;
        bound_bytes.min(self.scale.bytes) / top_bytes
    }

    /// The expected maximum is moved from the number of values that were seen to the number in all.
    fn log_normal_multiple(&self, seen: f64) -> f64 {
        let logs: Vec<f64> = self.partitions.sample.iter().map(|weight| (weight.bytes as f64).ln()).collect();
        let mean = logs.iter().sum::<f64>() / logs.len() as f64;
        let deviation = (logs.iter().map(|log| (log - mean).powi(2)).sum::<f64>() / logs.len() as f64).sqrt();
        let z =
            expected_maximum_z(seen * self.scale.factor) - expected_maximum_z(seen) + UNSEEN_VALUE_DEVIATIONS;
        (deviation * z).exp()
    }
}

/// If the range spans the limit, this is the first round number of random rows, at twice the input or more, whose
/// range would lie wholly on the side of the limit that the best figure is on. The range is of a container that
/// is `multiple` times the full size.
pub fn rows_needed(
    stored_bytes: Estimate,
    multiple: f64,
    input: &Totals,
    scale: Scale,
    sampling: &Sampling,
) -> Option<f64> {
    let range = stored_bytes.low as f64..stored_bytes.high as f64;
    if !range.contains(&LOGICAL_PARTITION_BYTES) || *sampling != Sampling::Random || scale.reach.is_from_heads
    {
        return None;
    }
    let would_settle = |rows: f64| {
        let bytes_a_count = multiple * scale.stored_bytes() / rows * input.size_dispersion();
        // Some value is seen twice in almost any sample, however light they all are.
        let count = (stored_bytes.value as f64 / bytes_a_count).max(2.0);
        if (stored_bytes.value as f64) < LOGICAL_PARTITION_BYTES {
            poisson::upper(count, CAUTIOUS_Z) * bytes_a_count < LOGICAL_PARTITION_BYTES
        } else {
            poisson::lower(count, CAUTIOUS_Z) * bytes_a_count > LOGICAL_PARTITION_BYTES
        }
    };
    let least_rows = (2.0 * input.weight.documents as f64).max(100.0);
    let enough = round_numbers(15).find(|&rows| rows >= least_rows && would_settle(rows));
    Some(enough.unwrap_or(f64::MAX).min(scale.documents))
}

/// About how many deviations above their mean the largest of this many normal draws is.
fn expected_maximum_z(draws: f64) -> f64 {
    (2.0 * draws.ln()).sqrt()
}
