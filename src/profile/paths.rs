//! For every path: how often it holds each kind of value, and how many different values it has.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::collections::hash_map::Entry;

use serde::{Deserialize, Serialize};

use super::names::Hint;
use super::role::Role;
use crate::data::{Batch, Cell, Path, ValueKind};
use crate::machine::vectorised;
use crate::sketch::{ByHash, Distinct, Estimate};

/// With more paths than this, only those in [`COMMON_SHARE`] of the documents are reported.
pub const MOST_PATHS: usize = 4096;
const COMMON_SHARE: f64 = 0.01;

pub struct PathProfile {
    pub path: Path,
    pub missing: u64,
    kinds: [u64; 8],
    /// Scalars only.
    pub distinct: Estimate,
    pub role: Role,
    pub hint: Hint,
    /// Its values are masked in reports.
    pub is_personal: bool,
    /// No value was seen twice.
    pub is_unique: bool,
    pub is_identity: bool,
    /// For a time: it is a date, a month or the like, not an instant.
    pub is_coarse: bool,
    /// Only identifiers come before it in a document.
    pub is_leading: bool,
    /// The share of documents that hold its commonest scalar, in the sample.
    pub top_share: f64,
}

impl PathProfile {
    pub fn count(&self, kind: ValueKind) -> u64 {
        self.kinds[kind as usize]
    }

    pub fn scalars(&self) -> u64 {
        ValueKind::ALL.into_iter().filter(|kind| kind.is_scalar()).map(|kind| self.count(kind)).sum()
    }

    /// The share of documents that hold a scalar here.
    pub fn filled(&self) -> f64 {
        self.scalars() as f64 / (self.missing + self.kinds.iter().sum::<u64>()) as f64
    }

    pub(super) fn is_scalar(&self) -> bool {
        self.scalars() > 0 || self.count(ValueKind::NonScalar) == 0
    }
}

#[derive(Serialize, Deserialize)]
struct Counter {
    path: Path,
    kinds: [u64; 8],
    distinct: Distinct,
    /// A count that fades, so that a path that starts late can outlast those that came first.
    standing: u64,
}

impl Counter {
    #[inline(always)]
    fn add(&mut self, cells: &[Cell], document_hashes: &mut [u64]) {
        let salt = self.path.id() | 1;
        for cells in cells.chunks(255) {
            // A byte for each kind, in one register.
            let mut kinds = 0u64;
            for cell in cells {
                kinds += 1 << (8 * cell.hash.kind() as u32);
                let document = &mut document_hashes[cell.row as usize];
                *document = document.wrapping_add(cell.hash.0.wrapping_mul(salt));
            }
            self.kinds
                .iter_mut()
                .zip(kinds.to_le_bytes())
                .for_each(|(total, count)| *total += u64::from(count));
        }
        self.distinct.extend(cells.iter().map(|cell| cell.hash.0));
        self.standing += cells.len() as u64;
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct PathCounters {
    counters: ByHash<Counter>,
    pinned: BTreeSet<u64>,
    has_evicted: bool,
}

impl PathCounters {
    pub fn new(pinned: BTreeSet<u64>) -> Self {
        Self { counters: ByHash::default(), pinned, has_evicted: false }
    }

    /// Returns a hash of each document that ignores the order of its properties.
    pub fn add(&mut self, batch: &Batch) -> Vec<u64> {
        let mut documents = vec![0u64; batch.documents.len()];
        for column in &batch.columns {
            let counter = self.counters.entry(column.path.id()).or_insert_with(|| Counter {
                path: column.path.clone(),
                kinds: [0; 8],
                distinct: Distinct::default(),
                standing: 0,
            });
            vectorised(
                #[inline(always)]
                || counter.add(column.cells, &mut documents),
            );
        }
        self.evict();
        documents
    }

    fn evict(&mut self) {
        if self.counters.len() <= 4 * MOST_PATHS {
            return;
        }
        let mut standings: Vec<(u64, u64)> =
            self.counters.iter().map(|(&id, counter)| (counter.standing, id)).collect();
        let least = *standings.select_nth_unstable_by_key(MOST_PATHS, |&standing| Reverse(standing)).1;
        self.counters.retain(|id, counter| {
            let is_kept = (counter.standing, *id) > least || self.pinned.contains(id);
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
                    mine.kinds.iter_mut().zip(theirs.kinds).for_each(|(mine, theirs)| *mine += theirs);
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
        let finish = |Counter { path, kinds, distinct, .. }| {
            let present: u64 = kinds.iter().sum();
            // Null and non-scalars went into the sketch as one value each, which spared a branch.
            let others = [ValueKind::Null, ValueKind::NonScalar].map(|kind| kinds[kind as usize]);
            let markers = others.iter().filter(|&&count| count > 0).count() as u64;
            let distinct = distinct
                .estimate(present - others.iter().sum::<u64>() + markers)
                .map(|count| count - markers as f64);
            PathProfile {
                hint: Hint::of(&path),
                path,
                missing: documents - present,
                kinds,
                distinct,
                role: Role::Category,
                is_personal: false,
                is_unique: false,
                is_identity: false,
                is_coarse: false,
                is_leading: false,
                top_share: 0.0,
            }
        };
        let common =
            self.counters.into_values().filter(|counter| counter.kinds.iter().sum::<u64>() as f64 >= least);
        let mut paths: Vec<PathProfile> = common.map(finish).collect();
        paths.sort_by(|a, b| (a.missing, &a.path).cmp(&(b.missing, &b.path)));
        paths.truncate(MOST_PATHS);
        paths
    }
}
