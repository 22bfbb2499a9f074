//! For every path: how often it holds each kind of value, and how many different values it has.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::collections::hash_map::Entry;

use serde::{Deserialize, Serialize};

use super::PathProfile;
use crate::data::{Batch, Cell, Column, KindCounts, Path, ValueKind};
use crate::machine::vectorised;
use crate::sketch::{ByHash, Distinct};

/// With more paths than this, only those in [`COMMON_SHARE`] of the documents are reported.
pub const MOST_PATHS: usize = 4096;
const COMMON_SHARE: f64 = 0.01;

#[derive(Serialize, Deserialize)]
struct Counter {
    path: Path,
    kinds: KindCounts,
    distinct: Distinct,
    /// A count that fades, so that a path that starts late can outlast those that came first.
    standing: u64,
}

impl Counter {
    fn new(path: &Path) -> Self {
        Self { path: path.clone(), kinds: KindCounts::default(), distinct: Distinct::default(), standing: 0 }
    }

    #[inline(always)]
    fn add(&mut self, cells: &[Cell], document_hashes: &mut [u64]) {
        let salt = self.path.id() | 1;
        self.kinds.add(
            cells,
            #[inline(always)]
            |cell| {
                let document = &mut document_hashes[cell.row as usize];
                *document = document.wrapping_add(cell.hash.0.wrapping_mul(salt));
                cell.hash.kind()
            },
        );
        self.distinct.extend(cells.iter().map(|cell| cell.hash.0));
        self.standing += cells.len() as u64;
    }

    fn finish(self, documents: u64) -> PathProfile {
        let Self { path, kinds, distinct, .. } = self;
        // Null and non-scalars went into the sketch as one value each, which spared a branch.
        let markers =
            u64::from(kinds.of(ValueKind::Null) > 0) + u64::from(kinds.of(ValueKind::NonScalar) > 0);
        let distinct = distinct.estimate(kinds.scalars() + markers).map(|count| count - markers as f64);
        PathProfile {
            path,
            missing: documents - kinds.total(),
            kinds,
            distinct,
            has_no_repeats: false,
            top_share: 0.0,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct PathCounters {
    counters: ByHash<Counter>,
    kept: BTreeSet<u64>,
    has_evicted: bool,
}

impl PathCounters {
    pub fn new(kept: BTreeSet<u64>) -> Self {
        Self { counters: ByHash::default(), kept, has_evicted: false }
    }

    /// A column's profile, as if these rows were all the documents.
    pub fn of_sample(column: Column, rows: usize) -> PathProfile {
        let mut counter = Counter::new(column.path);
        counter.add(column.cells, &mut vec![0; rows]);
        counter.finish(rows as u64)
    }

    /// Returns a hash of each document that ignores the order of its properties.
    pub fn add(&mut self, batch: &Batch) -> Vec<u64> {
        let mut documents = vec![0u64; batch.documents.len()];
        for column in &batch.columns {
            let counter = self.counters.entry(column.path.id()).or_insert_with(|| Counter::new(column.path));
            vectorised(
                #[inline(always)]
                || counter.add(column.cells, &mut documents),
            );
        }
        self.evict();
        documents
    }

    /// When there are far too many paths, keeps those that have lately been the commonest.
    fn evict(&mut self) {
        if self.counters.len() <= 4 * MOST_PATHS {
            return;
        }
        let mut standings: Vec<(u64, u64)> =
            self.counters.iter().map(|(&id, counter)| (counter.standing, id)).collect();
        let least = *standings.select_nth_unstable_by_key(MOST_PATHS, |&standing| Reverse(standing)).1;
        self.counters.retain(|id, counter| {
            let is_kept = (counter.standing, *id) > least || self.kept.contains(id);
            counter.standing /= 2;
            is_kept
        });
        self.has_evicted = true;
    }

    pub fn merge(&mut self, other: Self) {
        for (id, theirs) in other.counters {
            match self.counters.entry(id) {
                Entry::Vacant(slot) => _ = slot.insert(theirs),
                Entry::Occupied(slot) => {
                    let mine = slot.into_mut();
                    mine.kinds.merge(theirs.kinds);
                    mine.distinct.merge(theirs.distinct);
                    mine.standing += theirs.standing;
                }
            }
        }
        self.has_evicted |= other.has_evicted;
        self.evict();
    }

    pub fn is_crowded(&self) -> bool {
        self.has_evicted || self.counters.len() > MOST_PATHS
    }

    pub fn finish(self, documents: u64) -> Vec<PathProfile> {
        let least = if self.is_crowded() {
            (documents as f64 * COMMON_SHARE).max(2.0).min(documents as f64)
        } else {
            1.0
        };
        let common = self.counters.into_values().filter(|counter| counter.kinds.total() as f64 >= least);
        let mut paths: Vec<PathProfile> = common.map(|counter| counter.finish(documents)).collect();
        paths.sort_by(|a, b| (a.missing, &a.path).cmp(&(b.missing, &b.path)));
        paths.truncate(MOST_PATHS);
        paths
    }
}
