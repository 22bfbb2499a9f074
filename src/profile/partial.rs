//! What one thread or cluster task has counted so far.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::path_counters::PathCounters;
use super::plan::PlannedGrouping;
use super::row_sample::RowSample;
use super::{Plan, Totals};
use crate::data::{Batch, Column, Grouping, Level, Path, Sink};
use crate::error::Result;
use crate::sketch::Tally;

/// A one-level grouping counts this many values exactly, which fill a table of 32,768 slots. A longer one gets
/// a share of them, because its labels are longer.
const EXACT_VALUES: usize = 28_000;

#[derive(Serialize, Deserialize)]
pub struct Partial {
    pub(super) totals: Totals,
    pub(super) paths: PathCounters,
    /// These count the levels that are filled by type, on every pass.
    pub(super) filled_paths: PathCounters,
    pub(super) sample: RowSample,
    pub(super) groupings: Vec<GroupingCounter>,
    is_for_groupings_only: bool,
    /// Each level of any grouping is hashed once a batch, however many groupings share it.
    #[serde(skip)]
    levels: Vec<HashedLevel>,
}

struct HashedLevel {
    level: Level,
    /// These are for the batch in hand.
    hashes: Vec<u64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct GroupingCounter {
    pub grouping: Grouping,
    /// The index of each of its levels among those of the [`Partial`].
    levels: Vec<usize>,
    pub tally: Tally,
    /// The documents with the same value as the one before them.
    pub repeats: u64,
}

impl Partial {
    pub fn new(plan: &Plan) -> Self {
        let levels: BTreeSet<&Level> =
            plan.groupings.iter().flat_map(|planned| planned.grouping.levels()).collect();
        let levels = Vec::from_iter(levels);
        Self {
            totals: Totals::default(),
            paths: PathCounters::new(plan.kept_paths.clone()),
            filled_paths: PathCounters::new(BTreeSet::new()),
            sample: RowSample::new(plan.sample_ceiling),
            groupings: plan.groupings.iter().map(|planned| GroupingCounter::new(planned, &levels)).collect(),
            is_for_groupings_only: plan.is_for_groupings_only,
            levels: levels
                .into_iter()
                .map(|level| HashedLevel { level: level.clone(), hashes: Vec::new() })
                .collect(),
        }
    }

    pub fn documents(&self) -> u64 {
        self.totals.weight.documents
    }

    /// There must be at least one.
    pub fn merge_all(partials: Vec<Self>) -> Self {
        let merged = partials.into_par_iter().reduce_with(|mut all, other| {
            all.merge(other);
            all
        });
        merged.expect("there is one at least")
    }

    /// Both must have followed the same plan.
    pub fn merge(&mut self, other: Self) {
        self.totals.merge(&other.totals);
        rayon::join(
            || {
                self.groupings
                    .par_iter_mut()
                    .zip(other.groupings)
                    .for_each(|(mine, theirs)| mine.merge(theirs))
            },
            || {
                self.paths.merge(other.paths);
                self.filled_paths.merge(other.filled_paths);
                self.sample.merge(other.sample);
            },
        );
    }
}

impl Sink for Partial {
    fn take(&mut self, batch: &Batch) -> Result<()> {
        self.totals.merge(&Totals::of(batch.documents));
        if !self.is_for_groupings_only {
            let document_hashes = self.paths.add(batch);
            self.sample.add(batch, &document_hashes);
        }
        let sources = self.levels.iter().map(|hashed| hashed.level.source());
        let filled: BTreeSet<Path> = sources.filter(|path| path.by_type().is_some()).cloned().collect();
        batch.with_filled(&filled, |whole| {
            if !filled.is_empty() {
                self.filled_paths
                    .add(&Batch { columns: whole.columns[batch.columns.len()..].into(), ..*whole });
            }
            self.add_to_groupings(whole);
        });
        Ok(())
    }
}

impl Partial {
    fn add_to_groupings(&mut self, batch: &Batch) {
        let sizes: Vec<u32> = batch.documents.iter().map(|document| document.bytes).collect();
        let columns: Vec<_> = self.levels.iter().map(|hashed| batch.column(hashed.level.source())).collect();
        for (hashed, &column) in self.levels.iter_mut().zip(&columns) {
            hashed.level.hashes(column, sizes.len(), &mut hashed.hashes);
        }
        let mut hashes = Vec::with_capacity(sizes.len());
        for counter in &mut self.groupings {
            hashes.clone_from(&self.levels[counter.levels[0]].hashes);
            for &next in &counter.levels[1..] {
                Grouping::combine(&mut hashes, &self.levels[next].hashes);
            }
            counter.add(&hashes, &sizes, &columns);
        }
    }
}

impl GroupingCounter {
    /// `all_levels` is sorted.
    fn new(planned: &PlannedGrouping, all_levels: &[&Level]) -> Self {
        let levels = planned.grouping.levels();
        Self {
            grouping: planned.grouping.clone(),
            levels: levels.iter().map(|level| all_levels.partition_point(|other| *other < level)).collect(),
            tally: Tally::new(EXACT_VALUES / levels.len(), planned.watched.clone()),
            repeats: 0,
        }
    }

    /// `columns` has one for each level of the [`Partial`].
    fn add(&mut self, hashes: &[u64], sizes: &[u32], columns: &[Option<Column>]) {
        self.repeats += hashes.windows(2).filter(|pair| pair[0] == pair[1]).count() as u64;
        self.tally.add(hashes, sizes, &|row, label| {
            self.grouping.label(self.levels.iter().map(|&level| columns[level]), row, label);
        });
    }

    fn merge(&mut self, other: Self) {
        self.tally.merge(other.tally);
        self.repeats += other.repeats;
    }
}
