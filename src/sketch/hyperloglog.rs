//! A count of distinct hashes in 32 KB, by HyperLogLog++ (Heule, Nunkesser and Hall 2013).
//!
//! The registers are ours, because the library starts in a sparse mode that is 50 times slower and that
//! cannot be switched off. The estimate, with its tables of bias corrections, is the library's.

use std::hash::{BuildHasherDefault, Hasher};
use std::sync::LazyLock;

use hyperloglogplus::{HyperLogLog as _, HyperLogLogPlus};
use serde::{Deserialize, Serialize};

/// The top bits of a hash, this many of them, choose its register.
const PRECISION: u8 = 15;
const REGISTERS: usize = 1 << PRECISION;
const RANK_BITS: u8 = 64 - PRECISION;
/// This is four standard errors, each of 1.04 / sqrt(2^15).
pub const ERROR: f64 = 0.023;

type Estimator = HyperLogLogPlus<u64, BuildHasherDefault<Unchanged>>;

/// The library turns dense once it has seen enough different hashes. These leave the least possible rank in
/// its first 4,096 registers, which [`HyperLogLog::count`] then overwrites.
static DENSE: LazyLock<Estimator> = LazyLock::new(|| {
    let mut estimator = Estimator::new(PRECISION, Default::default()).expect("the precision is valid");
    for register in 0..4096 {
        for variation in 0..8 {
            estimator.insert(&(hash_with(register, 1) | variation << (RANK_BITS - 4)));
        }
    }
    estimator
});

/// Each register holds the highest rank among its hashes: the place of the first one bit after the top bits.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HyperLogLog {
    ranks: Vec<u8>,
}

impl Default for HyperLogLog {
    fn default() -> Self {
        Self { ranks: vec![0; REGISTERS] }
    }
}

impl HyperLogLog {
    #[inline(always)]
    pub fn insert(&mut self, hash: u64) {
        let rank = (hash << PRECISION | 1 << (PRECISION - 1)).leading_zeros() as u8 + 1;
        let register = &mut self.ranks[(hash >> RANK_BITS) as usize];
        *register = rank.max(*register);
    }

    pub fn merge(&mut self, other: &Self) {
        for (mine, theirs) in self.ranks.iter_mut().zip(&other.ranks) {
            *mine = (*mine).max(*theirs);
        }
    }

    /// The order of the registers does not matter to the estimate, so those in use are handed over first.
    /// At least 4,096 must be in use, as they are from about 5,000 values on.
    pub fn count(&self) -> f64 {
        let mut estimator = DENSE.clone();
        for (register, &rank) in (0..).zip(self.ranks.iter().filter(|&&rank| rank > 0)) {
            estimator.insert(&hash_with(register, rank));
        }
        estimator.count()
    }
}

fn hash_with(register: u64, rank: u8) -> u64 {
    register << RANK_BITS | (1 << RANK_BITS) >> rank
}

/// Hands the library a hash as it is.
#[derive(Default)]
struct Unchanged(u64);

impl Hasher for Unchanged {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, _: &[u8]) {
        unreachable!("only a u64 is inserted");
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::mix;

    #[test]
    fn the_count_is_the_one_that_the_library_gives_by_itself() {
        for values in [30_000, 100_000, 400_000] {
            let mut ours = HyperLogLog::default();
            let mut theirs = Estimator::new(PRECISION, Default::default()).unwrap();
            for hash in (1..=values).map(mix) {
                ours.insert(hash);
                theirs.insert(&hash);
            }
            assert_eq!(ours.count(), theirs.count());
        }
    }
}
