//! What divides documents into logical partitions.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Column, Key, Level, Path, mix};
use crate::cosmos::limits::KEY_VALUE_BYTES;

/// A label keeps a few bytes more than the limit, so that a value that is too long still shows it.
const LABEL_BYTES: u16 = KEY_VALUE_BYTES as u16 + 4;

/// A set of levels. Their order matters to where a document is placed, but not to which documents share a
/// logical partition, so `/a,/b` and `/b,/a` are measured once.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Grouping(Vec<Level>);

impl Grouping {
    pub fn new(levels: &[Level]) -> Self {
        let mut levels = levels.to_vec();
        levels.sort();
        Self(levels)
    }

    pub fn of_path(path: &Path) -> Self {
        Self(vec![Level::Path(path.clone())])
    }

    pub fn of_paths(paths: &[&Path]) -> Self {
        Self::new(&Vec::from_iter(paths.iter().map(|&path| Level::Path(path.clone()))))
    }

    /// What has to be measured to evaluate these keys: every prefix of each, once.
    pub fn behind<'a>(keys: impl IntoIterator<Item = &'a Key>) -> Vec<Self> {
        let distinct: BTreeSet<Self> =
            keys.into_iter().flat_map(|key| key.prefixes().map(Self::new)).collect();
        distinct.into_iter().collect()
    }

    pub fn levels(&self) -> &[Level] {
        &self.0
    }

    /// The paths of those levels that are not computed.
    pub fn plain_paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().filter_map(Level::plain_path)
    }

    /// Folds the next level's hashes into those of the levels before it.
    pub fn combine(hashes: &mut [u64], next: &[u64]) {
        for (hash, next) in hashes.iter_mut().zip(next) {
            *hash = mix(hash.rotate_left(23) ^ next);
        }
    }

    /// Each row's hash under all the levels, given its hash under each.
    pub fn combine_all(by_level: impl Iterator<Item = Vec<u64>>) -> Vec<u64> {
        let combined = by_level.reduce(|mut hashes, next| {
            Self::combine(&mut hashes, &next);
            hashes
        });
        combined.expect("a grouping has a level")
    }

    /// Appends one row's values, packed. `columns` has one for each level.
    pub fn label<'a>(
        &self,
        columns: impl Iterator<Item = Option<Column<'a>>>,
        row: usize,
        out: &mut Vec<u8>,
    ) {
        for (level, column) in self.0.iter().zip(columns) {
            level.value(column, row).pack(LABEL_BYTES, out);
        }
    }
}
