//! From the logical partitions of the input to those of the full container.
//!
//! Multiplying is right only for the heavy values of a random sample. A light value is drawn toward what
//! values like it suggest, a unique one stays one document, and one that the sample holds whole stays as it is.
//!
//! `expected` gives the best single figures, `range` their bounds, and `distinct` the number of values. A
//! constant that is said to be calibrated was chosen on the populations of `cargo bench --bench calibration`.

mod distinct;
mod estimator;
mod expected;
mod range;

use std::sync::Arc;

use super::Scale;
use crate::data::{Level, Value};
use crate::infer::{Leader, Lifetime, Lifetimes, Sampling};
use crate::model::index_of_largest;
use crate::profile::{LogicalPartitions, Totals};
use crate::sketch::{Estimate, Point, Weight};
use estimator::Estimator;
pub(super) use estimator::HEAVY_DOCUMENTS;
pub(super) use range::rows_needed;

/// The input's leading value is named as the largest only if it is within rounding of the estimate.
const NAMED_SHARE_OF_LARGEST: f64 = 0.99;

/// What the input shows of one grouping of its documents.
pub struct Observed {
    pub partitions: Arc<LogicalPartitions>,
    pub lifetimes: Lifetimes,
    pub leaders: Vec<Leader>,
    /// The grouping includes the documents' id. If it is unique, that is by design and not by luck.
    pub includes_id: bool,
    /// No rows were left out of the input, so a value that has ended is as large as it gets.
    pub is_whole_table: bool,
    /// The sample has every document of the values that it has at all.
    pub has_whole_values: bool,
    /// How many values of the path that it was sampled by the input has, if it was sampled so.
    pub sampled_groups: Option<f64>,
    /// How many documents of one value come into the sample together.
    pub clump_documents: f64,
    /// For a grouping with a suffix that is computed from the id: the most of the data that one value can have.
    pub most_share_with_suffix: Option<f64>,
}

/// A logical partition at full size.
#[derive(Clone, Copy, Debug)]
pub struct FullSize {
    pub bytes: f64,
    pub documents: f64,
    pub stored_bytes: f64,
}

/// One grouping's logical partitions at full size.
pub struct Projection {
    observed: Observed,
    /// There is one for each of the input's listed partitions, in their order.
    pub listed: Vec<FullSize>,
    /// The index of the listed partition that is the largest at full size.
    top: usize,
    pub largest_bytes: Estimate,
    pub largest_stored_bytes: Estimate,
    pub distinct: Estimate,
    /// The largest share of the documents that one value has.
    pub top_share: f64,
    /// Whether the largest partition grows in step with the container.
    pub grows_with_container: bool,
    /// How many sampled rows would settle whether the largest partition fits, if these do not.
    pub rows_needed: Option<f64>,
    /// The largest of the values that keep gaining documents, if any do.
    pub lasting: Option<LastingValue>,
    /// For values that are taken to end or to be unique, and may not: the most that one would then store.
    pub stored_bytes_if_lasting: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub struct LastingValue {
    /// Its place among the input's listed partitions.
    pub index: usize,
    pub stored_bytes: Estimate,
}

/// The candidates for the largest logical partition, for its best figure and for each end of its range.
struct Contenders {
    expected: Vec<FullSize>,
    /// The top value, had the sample flattered it.
    low: FullSize,
    /// The value that a random document has, which the largest cannot be under.
    typical: Option<FullSize>,
    high: Vec<FullSize>,
}

impl Projection {
    pub fn new(observed: Observed, input: &Totals, scale: Scale, sampling: &Sampling) -> Self {
        let estimator = Estimator::new(&observed, input, scale, sampling);
        let most = estimator.most_with_suffix();
        let capped =
            |size: FullSize| most.filter(|most| most.stored_bytes < size.stored_bytes).unwrap_or(size);
        let listed: Vec<FullSize> =
            estimator.listed().map(|value| capped(estimator.expected_size(value))).collect();
        let top = index_of_largest(listed.iter().map(|size| size.stored_bytes))
            .expect("an input has a logical partition");
        let top_value = estimator.listed_value(top);

        let unseen = [estimator.largest_light_value(), estimator.largest_lone_document(listed[top])];
        let contenders = Contenders {
            expected: listed.iter().copied().chain(unseen.into_iter().flatten().map(capped)).collect(),
            low: estimator.lower_bound(top_value),
            typical: estimator.typical_light_value(),
            high: estimator.upper_bounds().into_iter().map(capped).collect(),
        };
        let most_documents = largest(&contenders.expected, |size| size.documents);
        let largest_stored_bytes = contenders.estimate(|size| size.stored_bytes, scale.stored_bytes());
        Self {
            largest_bytes: contenders.estimate(|size| size.bytes, scale.bytes),
            largest_stored_bytes,
            distinct: estimator.distinct_values(),
            top_share: (most_documents / scale.documents).min(1.0),
            grows_with_container: !estimator.is_complete(top_value),
            rows_needed: rows_needed(largest_stored_bytes, 1.0, input, scale, sampling),
            lasting: lasting_value(
                &estimator,
                &listed,
                LastingValue { index: top, stored_bytes: largest_stored_bytes },
            ),
            stored_bytes_if_lasting: stored_bytes_if_lasting(&estimator, largest_stored_bytes),
            top,
            listed,
            observed,
        }
    }

    /// The logical partitions as they were counted.
    pub fn in_input(&self) -> &LogicalPartitions {
        &self.observed.partitions
    }

    /// The largest logical partition when the load is in.
    pub fn stored_bytes_when_loaded(&self, point: Point, scale: Scale) -> f64 {
        if scale.is_loaded_whole() {
            point.of(self.largest_stored_bytes)
        } else {
            self.top_stored_bytes_in_input(scale)
        }
    }

    /// What the input holds of the value that is the largest at full size, as it would be stored.
    pub fn top_stored_bytes_in_input(&self, scale: Scale) -> f64 {
        let Weight { bytes, documents } = self.top_in_input();
        scale.stored(bytes as f64, documents as f64)
    }

    pub fn top_in_input(&self) -> Weight {
        self.in_input().listed[self.top].weight
    }

    /// That value, in the order of `levels`.
    pub fn top_values(&self, levels: &[Level]) -> Vec<Value<'static>> {
        self.in_input().values(&self.in_input().listed[self.top], levels)
    }

    pub fn is_top_ending(&self) -> bool {
        self.observed.lifetimes.listed[self.top].ends()
    }

    /// Whether one of the listed values keeps gaining documents.
    pub fn lasts(&self, index: usize) -> bool {
        self.lasting.is_some() && !self.observed.lifetimes.listed[index].ends()
    }

    /// The time for which a value takes writes, if values follow the calendar.
    pub fn period_days(&self) -> Option<f64> {
        if let Lifetime::Calendar { days } = self.lifetime() { Some(days) } else { None }
    }

    pub fn lifetimes(&self) -> &Lifetimes {
        &self.observed.lifetimes
    }

    pub fn leaders(&self) -> &[Leader] {
        &self.observed.leaders
    }

    pub fn has_whole_values(&self) -> bool {
        self.observed.has_whole_values
    }

    /// Whether every document has a value of its own by design, and not just in this input.
    pub fn is_unique_by_id(&self) -> bool {
        self.observed.includes_id && self.in_input().is_one_document_each()
    }

    /// Whether the grouping's values, taken together, last or come to an end.
    pub fn lifetime(&self) -> Lifetime {
        self.observed.lifetimes.overall
    }

    /// Whether the largest value is surely among those that were counted exactly.
    pub fn is_top_known(&self) -> bool {
        self.top_in_input().bytes >= self.in_input().unlisted_bytes
    }

    /// Whether the largest value at full size is expected to be the one that leads in the input.
    pub fn is_top_named(&self) -> bool {
        self.listed[self.top].stored_bytes >= NAMED_SHARE_OF_LARGEST * self.largest_stored_bytes.value as f64
    }
}

fn lasting_value(estimator: &Estimator, listed: &[FullSize], top: LastingValue) -> Option<LastingValue> {
    let lasts = |index: &usize| {
        let value = estimator.listed_value(*index);
        !value.lifetime.ends() && !estimator.is_lone_document(value)
    };
    if lasts(&top.index) {
        return Some(top);
    }
    let index = (0..listed.len()).find(lasts)?;
    let value = estimator.listed_value(index);
    let (low, high) = (estimator.lower_bound(value), estimator.upper_bound(value));
    let stored_bytes = Estimate::new(listed[index].stored_bytes, low.stored_bytes, high.stored_bytes);
    Some(LastingValue { index, stored_bytes })
}

fn stored_bytes_if_lasting(estimator: &Estimator, largest_stored_bytes: Estimate) -> Option<f64> {
    // The input's heaviest value may be one that seems to have ended, and so not the largest at full size.
    let (top, scale) = (estimator.listed_value(0).weight, estimator.scale);
    let Observed { lifetimes, includes_id, is_whole_table, .. } = estimator.observed;
    let may_be_unique_by_luck = estimator.is_unique && !lifetimes.overall.ends() && scale.factor > 1.0;
    let may_last = !includes_id && (lifetimes.may_last || may_be_unique_by_luck);
    // Only a window and a whole table have left such values as they found them.
    let is_as_found = *estimator.sampling == Sampling::Window
        || (*is_whole_table && lifetimes.overall == Lifetime::Bounded);
    may_last.then_some(match is_as_found {
        true => scale.stored(top.bytes as f64, top.documents as f64) * scale.factor,
        false => largest_stored_bytes.high as f64,
    })
}

impl Contenders {
    /// No partition is larger than the whole container, which has `container_total` of this measure.
    fn estimate(&self, measure: fn(&FullSize) -> f64, container_total: f64) -> Estimate {
        let low = measure(&self.low);
        let most = container_total.max(low);
        Estimate::new(
            largest(&self.expected, measure).min(most),
            low.max(self.typical.as_ref().map_or(0.0, measure)),
            largest(&self.high, measure).min(most),
        )
    }
}

fn largest(sizes: &[FullSize], measure: fn(&FullSize) -> f64) -> f64 {
    sizes.iter().map(measure).fold(0.0, f64::max)
}
