//! Counters that merge, give the same result in any order, and know their own error.

mod distinct;
mod estimate;
mod hyperloglog;
pub mod mixture;
pub mod poisson;
mod tally;

use std::collections::HashMap;
use std::hash::{BuildHasher, Hasher};

use serde::{Deserialize, Serialize};

pub use distinct::Distinct;
pub use estimate::{Estimate, Point};
pub use tally::{Group, Summary, Tally, Weight};

/// A map whose keys are already hashes.
pub type ByHash<V> = HashMap<u64, V, Prehashed>;

/// The hasher for keys that are already hashes.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Prehashed(u64);

impl Hasher for Prehashed {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, _: &[u8]) {
        unreachable!("keys are u64");
    }

    fn write_u64(&mut self, hash: u64) {
        // Samples share their top bits, and values of one type their bottom three. Tables use both ends.
        self.0 = hash.rotate_right(24);
    }
}

impl BuildHasher for Prehashed {
    type Hasher = Self;

    fn build_hasher(&self) -> Self {
        *self
    }
}
