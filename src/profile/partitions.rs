//! The logical partitions that a grouping makes of the input.

use super::partial::{GroupingCounter, Totals};
use super::sample::Sample;
use super::timeline::{Lifetime, Timeline};
use crate::data::{Grouping, Level, Value};
use crate::sketch::{Estimate, Group, Weight};

/// A value this common in the row sample is counted exactly, even if it is light in bytes.
const COMMON_ROWS: u64 = 8;
const COMMON_VALUES: usize = 5;

/// One logical partition.
pub struct Listed {
    label: Vec<u8>,
    pub weight: Weight,
    /// If not, only its largest document is known.
    pub is_exact: bool,
    pub lifetime: Lifetime,
}

pub struct Partitions {
    grouping: Grouping,
    pub distinct: Estimate,
    /// The heaviest first. Never empty.
    pub listed: Vec<Listed>,
    /// A fair sample of all the partitions, heaviest first.
    pub sample: Vec<Weight>,
    pub sampling_rate: f64,
    /// The most that a partition without an exact total can plausibly weigh.
    pub unlisted_bytes: u64,
    pub lifetime: Lifetime,
    /// How many neighbouring documents share a value, on average.
    pub run_length: f64,
    pub(super) missed: Vec<u64>,
}

impl Partitions {
    pub(super) fn new(
        counter: GroupingCounter,
        grouping: &Grouping,
        totals: &Totals,
        sample: &Sample,
        timeline: Option<&Timeline>,
    ) -> Self {
        let hashes = sample.hashes(grouping);
        let common = sample.tally_of(&hashes, 0..sample.rows()).into_iter().take(COMMON_VALUES);
        let required: Vec<u64> =
            common.filter(|(.., weight)| weight.documents >= COMMON_ROWS).map(|(hash, ..)| hash).collect();
        let summary = counter.tally.summarise(totals.weight, &required);
        let (lifetime, own) =
            timeline.map_or((Lifetime::Unknown, Default::default()), |timeline| timeline.lifetimes(&hashes));

        let list = |Group { hash, weight, label }, is_exact| Listed {
            label,
            weight,
            is_exact,
            lifetime: *own.get(&hash).unwrap_or(&lifetime),
        };
        let mut listed: Vec<Listed> = summary.listed.into_iter().map(|group| list(group, true)).collect();
        if let Some(stray) = summary
            .stray
            .filter(|stray| listed.first().is_none_or(|top| stray.weight.bytes > top.weight.bytes))
        {
            listed.insert(0, list(stray, false));
        }
        Self {
            grouping: grouping.clone(),
            distinct: summary.distinct,
            listed,
            sample: summary.sample,
            sampling_rate: summary.sampling_rate,
            unlisted_bytes: summary.unlisted_bytes,
            lifetime,
            run_length: totals.weight.documents as f64 / (totals.weight.documents - counter.repeats) as f64,
            missed: summary.missed,
        }
    }

    /// A partition's values, in the order of `levels`.
    pub fn values<'a>(&self, listed: &'a Listed, levels: &[Level]) -> Vec<Value<'a>> {
        let mut label = &listed.label[..];
        let unpacked: Vec<(&Level, Value)> =
            self.grouping.levels().iter().map(|level| (level, Value::unpack(&mut label))).collect();
        levels
            .iter()
            .filter_map(|level| unpacked.iter().find(|(own, _)| *own == level))
            .map(|(_, value)| value.clone())
            .collect()
    }

    /// The bytes of the partition that this share of all partitions do not exceed.
    pub fn percentile(&self, share: f64) -> Estimate {
        let count = self.sample.len() as f64;
        let at = |share: f64| match (share * count).ceil().max(1.0) as usize {
            rank if rank > self.sample.len() => self.listed[0].weight.bytes.max(self.unlisted_bytes) as f64,
            rank => self.sample[self.sample.len() - rank].bytes as f64,
        };
        let error = 3.0 * (share * (1.0 - share) * (1.0 - self.sampling_rate) / count).sqrt();
        Estimate::new(at(share), at(share - error), at(share + error))
    }

    pub fn is_one_document_each(&self) -> bool {
        self.listed
            .iter()
            .map(|listed| &listed.weight)
            .chain(&self.sample)
            .all(|weight| weight.documents == 1)
    }
}
