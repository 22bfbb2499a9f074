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
use crate::infer::{Lifetime, Lifetimes, Sampling};
use crate::model::index_of_largest;
use crate::profile::{LogicalPartitions, Totals};
use crate::sketch::{Estimate, Weight};
use estimator::Estimator;

/// The input's leading value is named as the largest only if it is within rounding of the estimate.
const NAMED_SHARE_OF_LARGEST: f64 = 0.99;

/// What the input shows of one grouping of its documents.
pub struct Observed {
    pub partitions: Arc<LogicalPartitions>,
    pub lifetimes: Lifetimes,
    /// The grouping includes the documents' id. If it is unique, that is by design and not by luck.
    pub includes_id: bool,
    /// The sample has every document of the values that it has at all.
    pub has_whole_values: bool,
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
        let listed: Vec<FullSize> = estimator.listed().map(|value| estimator.expected_size(value)).collect();
        let top = index_of_largest(listed.iter().map(|size| size.stored_bytes))
            .expect("an input has a logical partition");
        let top_value = estimator.listed_value(top);

        let unseen = [estimator.largest_light_value(), estimator.largest_lone_document(listed[top])];
        let contenders = Contenders {
            expected: listed.iter().copied().chain(unseen.into_iter().flatten()).collect(),
            low: estimator.lower_bound(top_value),
            typical: estimator.typical_light_value(),
            high: estimator.upper_bounds(),
        };
        let most_documents = largest(&contenders.expected, |size| size.documents);
        let largest_stored_bytes = contenders.estimate(|size| size.stored_bytes, scale.stored_bytes());
        Self {
            largest_bytes: contenders.estimate(|size| size.bytes, scale.bytes),
            largest_stored_bytes,
            distinct: estimator.distinct_values(),
            top_share: (most_documents / scale.documents).min(1.0),
            grows_with_container: !estimator.is_complete(top_value),
            rows_needed: estimator.rows_needed(largest_stored_bytes),
            top,
            listed,
            observed,
        }
    }

    /// The logical partitions as they were counted.
    pub fn in_input(&self) -> &LogicalPartitions {
        &self.observed.partitions
    }

    /// What the input holds of the value that is the largest at full size.
    pub fn top_in_input(&self) -> Weight {
        self.in_input().listed[self.top].weight
    }

    /// That value, in the order of `levels`.
    pub fn top_values(&self, levels: &[Level]) -> Vec<Value<'static>> {
        self.in_input().values(&self.in_input().listed[self.top], levels)
    }

    pub fn top_lifetime(&self) -> Lifetime {
        self.observed.lifetimes.listed[self.top]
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
