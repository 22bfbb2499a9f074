//! The logical partitions that a grouping makes of the input.

use super::partial::GroupingCounter;
use super::{Sample, Totals};
use crate::data::{Grouping, Level, Value};
use crate::sketch::{Estimate, Group, Summary, Weight};

/// The few commonest values of the row sample are counted exactly even if they are light in bytes, provided
/// that they have enough rows to be more than luck.
const COMMON_VALUES: usize = 5;
const COMMON_ROWS: u64 = 8;
/// A percentile's range is this many standard errors of its rank.
const PERCENTILE_ERRORS: f64 = 3.0;

/// A logical partition whose value is known.
pub struct ListedPartition {
    pub hash: u64,
    label: Vec<u8>,
    pub weight: Weight,
    /// If not, only its largest document is known.
    pub is_exact: bool,
}

pub struct LogicalPartitions {
    pub grouping: Grouping,
    pub distinct: Estimate,
    /// The heaviest comes first, and there is one at least.
    pub listed: Vec<ListedPartition>,
    /// A fair sample of all the partitions, heaviest first.
    pub sample: Vec<Weight>,
    /// The chance that a partition is in `sample`.
    pub sampling_rate: f64,
    /// The most that a partition without an exact total can plausibly weigh.
    pub unlisted_bytes: u64,
    /// How many neighbouring documents share a value, on average.
    pub run_length: f64,
    /// The hashes of the values that another pass must watch before `listed` can be trusted.
    pub(super) missed: Vec<u64>,
}

impl ListedPartition {
    fn new(Group { hash, weight, label }: Group, is_exact: bool) -> Self {
        Self { hash, label, weight, is_exact }
    }
}

impl LogicalPartitions {
    pub(super) fn new(counter: GroupingCounter, totals: &Totals, sample: &Sample) -> Self {
        let common = sample.commonest(&counter.grouping).into_iter().take(COMMON_VALUES);
        let required: Vec<u64> =
            common.filter(|value| value.weight.documents >= COMMON_ROWS).map(|value| value.hash).collect();
        let documents = totals.weight.documents;
        let run_length = documents as f64 / (documents - counter.repeats) as f64;
        Self::from_summary(counter.grouping, counter.tally.summarise(totals.weight, &required), run_length)
    }

    pub fn from_summary(grouping: Grouping, summary: Summary, run_length: f64) -> Self {
        let mut listed: Vec<_> =
            summary.listed.into_iter().map(|group| ListedPartition::new(group, true)).collect();
        // One document can outweigh every value that was followed.
        if let Some(stray) = summary.stray
            && listed.first().is_none_or(|top| stray.weight.bytes > top.weight.bytes)
        {
            listed.insert(0, ListedPartition::new(stray, false));
        }
        Self {
            grouping,
            distinct: summary.distinct,
            listed,
            sample: summary.sample,
            sampling_rate: summary.sampling_rate,
            unlisted_bytes: summary.unlisted_bytes,
            run_length,
            missed: summary.missed,
        }
    }

    /// A partition's values, in the order of `levels`, which must be the grouping's own.
    pub fn values(&self, listed: &ListedPartition, levels: &[Level]) -> Vec<Value<'static>> {
        let mut label = &listed.label[..];
        let unpacked: Vec<(&Level, Value)> =
            self.grouping.levels().iter().map(|level| (level, Value::unpack(&mut label))).collect();
        let in_order = levels.iter().filter_map(|level| unpacked.iter().find(|(own, _)| *own == level));
        in_order.map(|(_, value)| value.clone().into_owned()).collect()
    }

    /// The bytes that this share of all the partitions do not exceed. In a sample of the partitions, the
    /// share that falls below the true percentile is binomial, which gives the range.
    pub fn percentile(&self, share: f64) -> Estimate {
        let variance = share * (1.0 - share) * (1.0 - self.sampling_rate) / self.sample.len() as f64;
        let error = PERCENTILE_ERRORS * variance.sqrt();
        Estimate::new(self.bytes_at(share), self.bytes_at(share - error), self.bytes_at(share + error))
    }

    fn bytes_at(&self, share: f64) -> f64 {
        let rank = (share * self.sample.len() as f64).ceil().max(1.0) as usize;
        match self.sample.len().checked_sub(rank) {
            Some(index) => self.sample[index].bytes as f64,
            None => self.listed[0].weight.bytes.max(self.unlisted_bytes) as f64,
        }
    }

    /// The largest partition's bytes as a multiple of the mean.
    pub fn skew(&self, totals: &Totals) -> f64 {
        self.listed[0].weight.bytes as f64 / (totals.weight.bytes as f64 / self.distinct.value as f64)
    }

    /// The first of the listed partitions that have the most documents.
    pub fn index_with_most_documents(&self) -> usize {
        (0..self.listed.len()).rev().max_by_key(|&index| self.listed[index].weight.documents).unwrap_or(0)
    }

    pub fn is_one_document_each(&self) -> bool {
        self.listed
            .iter()
            .map(|listed| &listed.weight)
            .chain(&self.sample)
            .all(|weight| weight.documents == 1)
    }
}
