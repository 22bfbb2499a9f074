//! What one thread or cluster task has counted so far.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::paths::PathCounters;
use super::sample::RowSample;
use crate::cosmos::charge::{SIZE_CLASSES, size_class};
use crate::data::{Batch, Grouping, Level, Sink};
use crate::error::Result;
use crate::sketch::{Tally, Weight};

/// Values that a one-level grouping counts exactly. Longer groupings get a share, as their labels are longer.
const EXACT_VALUES: usize = 28_000;

/// What a pass is to measure, beyond the paths and the row sample that every pass takes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    /// Each with the values to count exactly.
    pub(super) groupings: Vec<(Grouping, Vec<u64>)>,
    /// Kept however many other paths there are.
    pub(super) pinned_paths: BTreeSet<u64>,
    /// Spares copying rows that would only be pushed out of the sample later.
    pub(super) sample_ceiling: u64,
    /// An earlier pass has settled the paths and the sample.
    pub is_for_groupings_only: bool,
}

impl Plan {
    /// The same plan for a part of the input, which a ceiling meant for the whole would leave almost unsampled.
    pub fn with_whole_sample(&self) -> Self {
        Self { sample_ceiling: u64::MAX, ..self.clone() }
    }

    pub fn survey() -> Self {
        Self {
            groupings: Vec::new(),
            pinned_paths: BTreeSet::new(),
            sample_ceiling: u64::MAX,
            is_for_groupings_only: false,
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Totals {
    pub weight: Weight,
    pub leaves: u64,
    pub largest_document: u32,
    pub by_size: [u64; SIZE_CLASSES],
    squared_bytes: u128,
}

impl Totals {
    pub fn mean_bytes(&self) -> f64 {
        self.weight.bytes as f64 / self.weight.documents as f64
    }

    pub fn mean_leaves(&self) -> f64 {
        self.leaves as f64 / self.weight.documents as f64
    }

    /// How many documents of varying size tell as much about bytes as one would if all were equal.
    pub fn size_dispersion(&self) -> f64 {
        self.squared_bytes as f64 / self.weight.documents as f64 / self.mean_bytes().powi(2)
    }

    fn merge(&mut self, other: &Self) {
        self.weight += other.weight;
        self.leaves += other.leaves;
        self.largest_document = self.largest_document.max(other.largest_document);
        self.by_size.iter_mut().zip(other.by_size).for_each(|(mine, theirs)| *mine += theirs);
        self.squared_bytes += other.squared_bytes;
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct GroupingCounter {
    grouping: Grouping,
    pub tally: Tally,
    /// Documents with the same value as the one before them.
    pub repeats: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Partial {
    pub(super) totals: Totals,
    pub(super) paths: PathCounters,
    pub(super) sample: RowSample,
    pub(super) groupings: Vec<GroupingCounter>,
    is_for_groupings_only: bool,
    /// Each level of any grouping, with its hashes for the batch in hand.
    #[serde(skip)]
    levels: Vec<(Level, Vec<u64>)>,
}

impl Partial {
    pub fn new(plan: &Plan) -> Self {
        let counter = |(grouping, watch): &(Grouping, Vec<u64>)| GroupingCounter {
            grouping: grouping.clone(),
            tally: Tally::new(EXACT_VALUES / grouping.levels().len(), watch.clone()),
            repeats: 0,
        };
        let levels: BTreeSet<&Level> =
            plan.groupings.iter().flat_map(|(grouping, _)| grouping.levels()).collect();
        Self {
            is_for_groupings_only: plan.is_for_groupings_only,
            totals: Totals::default(),
            paths: PathCounters::new(plan.pinned_paths.clone()),
            sample: RowSample::new(plan.sample_ceiling),
            groupings: plan.groupings.iter().map(counter).collect(),
            levels: levels.into_iter().map(|level| (level.clone(), Vec::new())).collect(),
        }
    }

    pub fn documents(&self) -> u64 {
        self.totals.weight.documents
    }

    /// There must be at least one.
    pub fn merge_all(partials: Vec<Self>) -> Self {
        let merge = |mut all: Self, other| {
            all.absorb(other);
            all
        };
        partials.into_par_iter().reduce_with(merge).expect("at least one")
    }

    /// Both must have followed the same plan.
    pub fn absorb(&mut self, other: Self) {
        self.totals.merge(&other.totals);
        let merge_groupings = || {
            self.groupings.par_iter_mut().zip(other.groupings).for_each(|(mine, theirs)| {
                mine.tally.merge(theirs.tally);
                mine.repeats += theirs.repeats;
            });
        };
        rayon::join(merge_groupings, || {
            self.paths.merge(other.paths);
            self.sample.merge(other.sample);
        });
    }
}

impl Sink for Partial {
    fn take(&mut self, batch: &Batch) -> Result<()> {
        let sizes: Vec<u32> = batch.documents.iter().map(|document| document.bytes).collect();
        let mut totals = Totals::default();
        for document in batch.documents {
            totals.weight += Weight { bytes: document.bytes.into(), documents: 1 };
            totals.leaves += u64::from(document.leaves);
            totals.largest_document = totals.largest_document.max(document.bytes);
            totals.by_size[size_class(document.bytes)] += 1;
            totals.squared_bytes += u128::from(u64::from(document.bytes).pow(2));
        }
        self.totals.merge(&totals);
        if !self.is_for_groupings_only {
            self.sample.add(batch, &self.paths.add(batch));
        }

        let columns: Vec<_> = self.levels.iter().map(|(level, _)| batch.column(level.source())).collect();
        self.levels
            .iter_mut()
            .zip(&columns)
            .for_each(|((level, hashes), column)| level.hashes(*column, sizes.len(), hashes));
        let index = |level: &Level| {
            let is_same = |known: &Level| known.source().id() == level.source().id() && known == level;
            self.levels.iter().position(|(known, _)| is_same(known)).expect("planned")
        };
        let mut hashes = Vec::with_capacity(sizes.len());
        for GroupingCounter { grouping, tally, repeats } in &mut self.groupings {
            let indices: Vec<usize> = grouping.levels().iter().map(index).collect();
            hashes.clone_from(&self.levels[indices[0]].1);
            indices[1..].iter().for_each(|&next| Grouping::combine(&mut hashes, &self.levels[next].1));
            *repeats += hashes.windows(2).filter(|pair| pair[0] == pair[1]).count() as u64;
            tally.add(&hashes, &sizes, &|row, out| {
                grouping.label(indices.iter().map(|&index| columns[index]), row, out)
            });
        }
        Ok(())
    }
}
