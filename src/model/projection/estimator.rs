//! What every part of a projection starts from: the counts, and a model of the light values among them.

use std::collections::BTreeMap;

use super::{FullSize, Observed};
use crate::cosmos::limits::ITEM_BYTES;
use crate::infer::{Lifetime, Sampling};
use crate::model::Scale;
use crate::profile::{LogicalPartitions, Totals};
use crate::sketch::mixture::Mixture;
use crate::sketch::{Weight, poisson};

/// From this many sampled documents on, a value is simply multiplied: its count is known to about 13%.
pub const HEAVY_DOCUMENTS: u64 = 60;
/// An id with fewer documents than this is a stray duplicate, provided that nine documents in ten have an id
/// of their own. Both figures are our own judgement.
const STRAY_DUPLICATE_DOCUMENTS: u64 = 4;
const DISTINCT_IDS_IN_TEN: u64 = 9;
/// The luckiest of a month's days is about this many deviations above their mean.
const LUCKY_PERIOD_Z: f64 = 2.0;
/// Hill's estimator looks at this many of the largest documents. It is calibrated.
const TAIL_DOCUMENTS: usize = 30;

/// One value, as the input has it.
#[derive(Clone, Copy)]
pub struct SampledValue {
    pub weight: Weight,
    pub lifetime: Lifetime,
}

pub struct Estimator<'a> {
    pub observed: &'a Observed,
    pub partitions: &'a LogicalPartitions,
    pub input: &'a Totals,
    pub scale: Scale,
    pub sampling: &'a Sampling,
    /// No value has more than one document in the input.
    pub is_unique: bool,
    /// This is `None` if there are no light values, or if they will not grow.
    pub light: Option<LightValues>,
}

/// The fitted spread of the values that have too few sampled documents to be taken at face value.
pub struct LightValues {
    pub mixture: Mixture,
    /// For each sampled count, the count to expect of the same value in another sample.
    pub expected_counts: Vec<f64>,
    /// The share of the variance in document size that lies between values rather than within them.
    pub size_correlation: f64,
}

impl SampledValue {
    pub fn documents(self) -> f64 {
        self.weight.documents as f64
    }

    pub fn mean_bytes(self) -> f64 {
        self.weight.bytes as f64 / self.documents()
    }
}

impl<'a> Estimator<'a> {
    pub fn new(observed: &'a Observed, input: &'a Totals, scale: Scale, sampling: &'a Sampling) -> Self {
        let partitions = &*observed.partitions;
        let is_unique = partitions.is_one_document_each();
        let estimator = Self { observed, partitions, input, scale, sampling, is_unique, light: None };
        Self { light: estimator.fit_light_values(), ..estimator }
    }

    pub fn listed(&self) -> impl Iterator<Item = SampledValue> {
        (0..self.partitions.listed.len()).map(|index| self.listed_value(index))
    }

    pub fn listed_value(&self, index: usize) -> SampledValue {
        SampledValue {
            weight: self.partitions.listed[index].weight,
            lifetime: self.observed.lifetimes.listed[index],
        }
    }

    /// The light ones among a fair sample of the values.
    pub fn light_sample(&self) -> impl Iterator<Item = &Weight> {
        self.partitions.sample.iter().filter(|weight| weight.documents < HEAVY_DOCUMENTS)
    }

    /// Whether a value is as large in the input as it will ever be.
    pub fn is_complete(&self, value: SampledValue) -> bool {
        let ended_in_window = *self.sampling == Sampling::Window && value.lifetime.ends();
        let ended_in_table = self.observed.is_whole_table && value.lifetime == Lifetime::Bounded;
        self.is_lone_document(value) || self.observed.has_whole_values || ended_in_window || ended_in_table
    }

    /// A repeated id is a duplicate, not a group. But documents that lack an id do pile up.
    pub fn is_lone_document(&self, value: SampledValue) -> bool {
        let is_stray_duplicate = self.observed.includes_id
            && value.weight.documents < STRAY_DUPLICATE_DOCUMENTS
            && self.partitions.distinct.high * 10 > self.input.weight.documents * DISTINCT_IDS_IN_TEN;
        self.is_unique || is_stray_duplicate
    }

    /// A window holds only a part of a calendar's value if it is shorter than the period, or slower than the writes
    /// will be. This multiple makes the value whole.
    pub fn rest_of_period(&self, value: SampledValue, pace_multiple: f64) -> f64 {
        let (Lifetime::Calendar { days }, Some(span_days)) =
            (value.lifetime, self.observed.lifetimes.span_days)
        else {
            return 1.0;
        };
        if *self.sampling != Sampling::Window || self.is_unique {
            return 1.0;
        }
        // The largest of many periods has been lucky, and faster writes would not repeat its luck.
        let without_luck = poisson::lower(value.documents(), LUCKY_PERIOD_Z) / value.documents();
        let faster = (pace_multiple * without_luck).max(1.0);
        ((days / span_days).max(1.0) * faster / self.scale.reach.share).min(self.scale.factor)
    }

    /// Whether more data brings more values, rather than more documents for the values that there are.
    pub fn gains_only_values(&self) -> bool {
        let seen_once = Weight { bytes: 0, documents: 1 };
        self.is_complete(SampledValue { weight: seen_once, lifetime: self.observed.lifetimes.overall })
    }

    pub fn full_size(&self, mean_bytes: f64, documents: f64) -> FullSize {
        let bytes = mean_bytes * documents;
        FullSize { bytes, documents, stored_bytes: self.scale.stored(bytes, documents) }
    }

    /// How many times larger than the sample's largest document the container's may be.
    ///
    /// If sizes have a power-law tail of index `t`, the largest of `f` times as many documents is `f^t` times
    /// as large. The result is `multiple` raised to the index, and no document passes the service's limit.
    pub fn largest_document_multiple(&self, multiple: f64) -> f64 {
        let sample = &self.partitions.sample;
        let tail_index = tail_index(&sample[..sample.len().min(TAIL_DOCUMENTS)]);
        let to_limit = f64::from(ITEM_BYTES) / f64::from(self.input.largest_document);
        multiple.powf(tail_index).min(to_limit).max(1.0)
    }

    fn fit_light_values(&self) -> Option<LightValues> {
        if self.scale.factor <= 1.0 || self.gains_only_values() {
            return None;
        }
        let mut values_by_count = BTreeMap::<u64, f64>::new();
        for weight in self.light_sample() {
            *values_by_count.entry(weight.documents).or_default() += 1.0 / self.partitions.sampling_rate;
        }
        let largest_count = *values_by_count.keys().next_back()?;
        // A value has one document at least, and so is expected in the sample no less often than this.
        let least_rate = 1.0 / self.scale.factor;
        let mixture = Mixture::fit(&Vec::from_iter(values_by_count), least_rate);
        Some(LightValues {
            expected_counts: (0..=largest_count).map(|count| mixture.mean_rate(count)).collect(),
            size_correlation: self.size_correlation(),
            mixture,
        })
    }

    /// The intraclass correlation of document sizes, by the method of moments.
    ///
    /// Measured in mean documents, the bytes of a value with `n` documents vary by `n v + n (n - 1) v r`,
    /// where `v` is the variance of one document's size and `r` is the correlation. So whatever the totals
    /// vary by beyond `n v`, divided by the number of pairs and by `v`, is `r`.
    fn size_correlation(&self) -> f64 {
        let partitions = self.partitions;
        let variance = self.input.size_dispersion() - 1.0;
        let sampled = partitions.sample.iter().map(|&weight| (weight, 1.0 / partitions.sampling_rate));
        // A partial sample of the values would miss the few heavy ones, which say the most.
        let heavy = if partitions.sampling_rate < 1.0 { &partitions.listed[..] } else { &[] };

        let mut excess = 0.0;
        let mut pairs = 0.0;
        for (weight, stands_for) in sampled.chain(heavy.iter().map(|listed| (listed.weight, 1.0))) {
            if (2..HEAVY_DOCUMENTS).contains(&weight.documents) {
                let documents = weight.documents as f64;
                let deviation = weight.bytes as f64 / self.input.mean_bytes() - documents;
                excess += stands_for * (deviation.powi(2) - documents * variance);
                pairs += stands_for * documents * (documents - 1.0);
            }
        }
        if pairs > 0.0 && variance > 0.0 { (excess / pairs / variance).clamp(0.0, 1.0) } else { 0.0 }
    }
}

/// Hill's estimator (1975) of a power-law tail's index: the mean log ratio of the largest sizes to the least of them.
pub fn tail_index(largest_first: &[Weight]) -> f64 {
    let least_bytes = largest_first.last().map_or(1.0, |weight| weight.bytes as f64);
    let log_ratios = largest_first.iter().map(|weight| (weight.bytes as f64 / least_bytes).ln());
    log_ratios.sum::<f64>() / largest_first.len() as f64
}
