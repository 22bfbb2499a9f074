//! Logical partitions onto physical ones.
//!
//! Heavy values go where their real hash puts them. The rest is spread evenly, because hashing a few sampled
//! ids onto many partitions would show a skew that the full data does not have.

mod pieces;
mod splits;
mod value_tree;

use std::ops::Range;

pub use value_tree::ValueTree;

use crate::cosmos::limits::KEY_LEVELS;

/// A place in the hash space, as a fraction of each level's range.
type Position = [f64; KEY_LEVELS];

/// What a part of the hash space holds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contents {
    pub stored_bytes: f64,
    /// Its share of the documents, and so of the requests.
    pub request_share: f64,
    /// Its share of the charge for reads and writes, which is more where documents are larger.
    pub charge_share: f64,
}

impl Contents {
    /// Adds a multiple of `other`. Values are projected one by one, so taking children from their parent
    /// could otherwise leave less than nothing.
    fn plus(self, other: Self, multiple: f64) -> Self {
        Self {
            stored_bytes: (self.stored_bytes + other.stored_bytes * multiple).max(0.0),
            request_share: (self.request_share + other.request_share * multiple).max(0.0),
            charge_share: (self.charge_share + other.charge_share * multiple).max(0.0),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct PhysicalPartition {
    pub start: Position,
    pub contents: Contents,
    /// Among the requests that fix this many levels, the share that visits this partition.
    pub visited_share: [f64; KEY_LEVELS + 1],
    /// The heavy values and prefixes that it holds in whole or in part, as nodes of the [`ValueTree`].
    pub nodes: Vec<usize>,
}

/// The partitions that hold a value or a prefix, given its position at each level that it fixes.
pub fn partitions_holding(partitions: &[PhysicalPartition], prefix: &[f64]) -> Range<usize> {
    let starting_by = |later_levels: f64| {
        let bound: Position = std::array::from_fn(|level| prefix.get(level).copied().unwrap_or(later_levels));
        partitions.partition_point(|partition| partition.start <= bound).max(1)
    };
    starting_by(0.0) - 1..starting_by(1.0)
}
