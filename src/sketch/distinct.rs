//! Distinct counts: exact while small, HyperLogLog++ beyond.

use serde::{Deserialize, Serialize};
use wide::u64x4;

use super::Estimate;
use super::hyperloglog::{ERROR, HyperLogLog};

/// A set of this many fills 128 KB.
const EXACT_VALUES: usize = 8000;
/// Slots compared at once, so that a value that collided costs no mispredicted branch.
const PROBE: usize = 4;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Distinct {
    Exact(HashSet),
    Sketched(HyperLogLog),
}

impl Default for Distinct {
    fn default() -> Self {
        Self::Exact(HashSet::with_slots(4))
    }
}

impl Distinct {
    #[inline(always)]
    pub fn extend(&mut self, hashes: impl IntoIterator<Item = u64>) {
        let mut hashes = hashes.into_iter();
        if let Self::Exact(set) = self {
            loop {
                let Some(hash) = hashes.next() else { return };
                if !set.probably_has(hash) && set.insert(hash) > EXACT_VALUES {
                    break;
                }
            }
            *self = Self::Sketched(set.sketch());
        }
        if let Self::Sketched(sketch) = self {
            for hash in hashes {
                sketch.insert(hash);
            }
        }
    }

    pub fn merge(&mut self, other: Self) {
        match (&mut *self, other) {
            (_, Self::Exact(set)) => self.extend(set.iter()),
            (Self::Sketched(mine), Self::Sketched(theirs)) => mine.merge(&theirs),
            (Self::Exact(_), sketched) => {
                let exact = std::mem::replace(self, sketched);
                self.merge(exact);
            }
        }
    }

    /// The count, which cannot exceed the number of `insertions`.
    pub fn estimate(&self, insertions: u64) -> Estimate {
        match self {
            Self::Exact(set) => Estimate::exact(set.len as u64),
            Self::Sketched(sketch) => {
                let count = sketch.count();
                Estimate::new(count, count * (1.0 - ERROR), count * (1.0 + ERROR))
                    .map(|n| n.min(insertions as f64))
            }
        }
    }
}

/// Linear probing without wrap-around. Zero marks an empty slot.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HashSet {
    slots: Vec<u64>,
    mask: usize,
    len: usize,
}

impl HashSet {
    fn with_slots(slots: usize) -> Self {
        Self { slots: vec![0; slots + PROBE], mask: slots - 1, len: 0 }
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (hash >> 24) as usize & self.mask
    }

    /// False for a new value, and for the few that sit far from home.
    #[inline(always)]
    fn probably_has(&self, hash: u64) -> bool {
        let home = self.home(hash);
        let near: [u64; PROBE] = self.slots[home..home + PROBE].try_into().expect("PROBE slots");
        u64x4::from(near).simd_eq(u64x4::splat(hash)).to_bitmask() != 0
    }

    /// Returns the new length.
    #[inline(never)]
    fn insert(&mut self, hash: u64) -> usize {
        let home = self.home(hash);
        match self.slots[home..].iter_mut().find(|slot| **slot == hash || **slot == 0) {
            Some(slot) if *slot == hash => return self.len,
            Some(slot) => *slot = hash,
            None => self.slots.push(hash),
        }
        self.len += 1;
        if self.len * 2 > self.mask {
            let mut larger = Self::with_slots((self.mask + 1) * if self.mask < 1024 { 4 } else { 2 });
            self.iter().for_each(|hash| _ = larger.insert(hash));
            *self = larger;
        }
        self.len
    }

    #[cold]
    fn sketch(&self) -> HyperLogLog {
        let mut sketch = HyperLogLog::default();
        self.iter().for_each(|hash| sketch.insert(hash));
        sketch
    }

    fn iter(&self) -> impl Iterator<Item = u64> {
        self.slots.iter().copied().filter(|&slot| slot != 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::ValueHash;

    fn count(values: impl Iterator<Item = u64>) -> Distinct {
        let mut distinct = Distinct::default();
        distinct.extend(values.map(|value| ValueHash::of_number(value as f64).0));
        distinct
    }

    #[test]
    fn is_exact_while_small_and_within_its_range_beyond() {
        assert_eq!(count((0..48_000).map(|i| i % 8000)).estimate(u64::MAX), Estimate::exact(8000));
        for (seed, truth) in (0..40).map(|seed| (seed << 32, 8001 + seed * seed * 400)) {
            let estimate = count(seed..seed + truth).estimate(u64::MAX);
            assert!((estimate.low..=estimate.high).contains(&truth), "{truth}: {estimate:?}");
        }
    }

    #[test]
    fn strings_that_differ_in_one_place_are_counted_apart() {
        for (before, after) in [(0, 0), (5, 0), (9, 1), (3, 20), (20, 3), (20, 20), (40, 0), (60, 9)] {
            let mut distinct = Distinct::default();
            let text = |i| format!("{}{i}{}", "a".repeat(before), "b".repeat(after));
            distinct.extend((0..200_000).map(|i| ValueHash::of_string(text(i).as_bytes()).0));
            let estimate = distinct.estimate(u64::MAX);
            assert!((estimate.low..=estimate.high).contains(&200_000), "{before} {after}: {estimate:?}");
        }
    }

    #[test]
    fn any_split_merges_to_the_same_count() {
        for (total, split) in [(8001, 4000), (40_000, 100), (40_000, 39_000), (40_000, 20_000)] {
            let mut merged = count(0..split);
            merged.merge(count((split..total).rev()));
            assert_eq!(merged.estimate(total), count(0..total).estimate(total));
        }
    }
}
