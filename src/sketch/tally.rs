//! Bytes and documents for each value, in bounded memory.
//!
//! A tally is exact until it fills. From then on it follows a hash-chosen sample of the values, the values
//! that were heavy when it filled, and those it was told to watch. All else lands in buckets. A value cannot
//! outweigh its bucket, so light buckets prove that no heavy value was missed; a heavy one names a suspect
//! to watch in another pass. Only what any order of input would give reaches the [`Summary`].

use std::cmp::Reverse;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use super::{ByHash, Distinct, Estimate};
use crate::machine::vectorised;

const SAMPLED_VALUES: usize = 4096;
const FOLLOWED_VALUES: usize = 1024;
/// The average bucket is then a quarter of [`HEAVY_SHARE`] at most.
const BUCKETS: usize = 4096;
/// A full tally reports the heaviest [`LISTED_VALUES`] of the values that hold this share of the bytes.
const HEAVY_SHARE: f64 = 0.001;
const LISTED_VALUES: usize = 32;
const LISTED_WHEN_EXACT: usize = 1024;
const FILTER_WORDS: usize = 1024;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Weight {
    pub bytes: u64,
    pub documents: u64,
}

impl AddAssign for Weight {
    fn add_assign(&mut self, other: Self) {
        self.bytes += other.bytes;
        self.documents += other.documents;
    }
}

/// One value, with the label that the caller wrote for it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub hash: u64,
    pub weight: Weight,
    pub label: Vec<u8>,
}

#[derive(Debug, PartialEq)]
pub struct Summary {
    pub distinct: Estimate,
    /// Values whose totals are exact, heaviest first.
    pub listed: Vec<Group>,
    /// The heaviest single document, if its value is not listed.
    pub stray: Option<Group>,
    /// The totals of a fair sample of the values, heaviest first.
    pub sample: Vec<Weight>,
    /// The chance that a value is in `sample`.
    pub sampling_rate: f64,
    /// The most that a value outside `listed` can plausibly weigh.
    pub unlisted_bytes: u64,
    /// Values that another pass must watch before `listed` can be trusted.
    pub missed: Vec<u64>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Entry {
    weight: Weight,
    label_start: u32,
    label_length: u16,
    is_followed: bool,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Bucket {
    bytes: u64,
    suspect: u64,
    lead: u64,
}

impl Bucket {
    /// The Boyer-Moore majority vote, weighted.
    #[inline(always)]
    fn vote(&mut self, hash: u64, bytes: u64) {
        let against = std::hint::select_unpredictable(self.suspect == hash, bytes.wrapping_neg(), bytes);
        let lead = self.lead.wrapping_sub(against) as i64;
        self.suspect = std::hint::select_unpredictable(lead < 0, hash, self.suspect);
        self.lead = lead.unsigned_abs();
    }
}

/// What a tally needs once it has filled.
#[derive(Debug, Serialize, Deserialize)]
struct Overflow {
    distinct: Distinct,
    buckets: Vec<Bucket>,
    /// A bit for each followed value, so that most documents need no table lookup.
    filter: Vec<u64>,
    sampled: usize,
}

impl Overflow {
    #[inline(always)]
    fn drop_value(&mut self, hash: u64, bytes: u64) {
        let bucket = &mut self.buckets[(hash >> 8) as usize % BUCKETS];
        bucket.bytes += bytes;
        bucket.vote(hash, bytes);
    }
}

#[inline(always)]
fn filter_bit(hash: u64) -> (usize, u64) {
    ((hash >> 26) as usize % FILTER_WORDS, 1 << ((hash >> 20) % 64))
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Tally {
    entries: ByHash<Entry>,
    labels: Vec<u8>,
    capacity: usize,
    watch: Vec<u64>,
    /// Values that hash to this or less are in the sample.
    ceiling: u64,
    overflow: Option<Overflow>,
    heaviest: Group,
}

impl Tally {
    pub fn new(capacity: usize, watch: Vec<u64>) -> Self {
        Self {
            entries: ByHash::default(),
            labels: Vec::new(),
            capacity,
            watch,
            ceiling: u64::MAX,
            overflow: None,
            heaviest: Group::default(),
        }
    }

    /// Counts a batch. `label` appends the label of a row's value, and is called for few rows.
    pub fn add(&mut self, hashes: &[u64], sizes: &[u32], label: &dyn Fn(usize, &mut Vec<u8>)) {
        vectorised(
            #[inline(always)]
            || self.add_steps(hashes, sizes, label),
        );
    }

    #[inline(always)]
    fn add_steps(&mut self, hashes: &[u64], sizes: &[u32], label: &dyn Fn(usize, &mut Vec<u8>)) {
        self.note_heaviest(hashes, sizes, label);
        const STEP: usize = 256;
        for (step, (hashes, sizes)) in hashes.chunks(STEP).zip(sizes.chunks(STEP)).enumerate() {
            let label = |row: usize, out: &mut Vec<u8>| label(step * STEP + row, out);
            let Some(overflow) = &mut self.overflow else {
                for (row, (&hash, &size)) in hashes.iter().zip(sizes).enumerate() {
                    self.count(hash, size, row, &label);
                }
                continue;
            };
            overflow.distinct.extend(hashes.iter().copied());
            // Sorting rows without a branch is cheaper than mispredicting half of them.
            let (mut wanted, mut wanted_rows) = ([0u8; STEP], 0);
            let (mut others, mut other_rows) = ([0u8; STEP], 0);
            for (row, &hash) in hashes.iter().enumerate() {
                let (word, bit) = filter_bit(hash);
                let is_wanted = (hash <= self.ceiling) | (overflow.filter[word] & bit != 0);
                wanted[wanted_rows % STEP] = row as u8;
                others[other_rows % STEP] = row as u8;
                wanted_rows += usize::from(is_wanted);
                other_rows += usize::from(!is_wanted);
            }
            for row in others[..other_rows].iter().map(|&row| usize::from(row)) {
                overflow.drop_value(hashes[row], sizes[row].into());
            }
            for row in wanted[..wanted_rows].iter().map(|&row| usize::from(row)) {
                self.count(hashes[row], sizes[row], row, &label);
            }
        }
    }

    #[inline(always)]
    fn note_heaviest(&mut self, hashes: &[u64], sizes: &[u32], label: &dyn Fn(usize, &mut Vec<u8>)) {
        let bytes = sizes.iter().copied().max().unwrap_or(0);
        if u64::from(bytes) < self.heaviest.weight.bytes {
            return;
        }
        let tied = (0..sizes.len()).filter(|&row| sizes[row] == bytes);
        if let Some(row) = tied.min_by_key(|&row| hashes[row]) {
            let weight = Weight { bytes: bytes.into(), documents: 1 };
            let mut group = Group { hash: hashes[row], weight, label: Vec::new() };
            label(row, &mut group.label);
            self.offer_heaviest(group);
        }
    }

    fn offer_heaviest(&mut self, group: Group) {
        if order(group.hash, group.weight) < order(self.heaviest.hash, self.heaviest.weight) {
            self.heaviest = group;
        }
    }

    #[inline(always)]
    fn count(&mut self, hash: u64, bytes: u32, row: usize, label: &dyn Fn(usize, &mut Vec<u8>)) {
        let weight = Weight { bytes: bytes.into(), documents: 1 };
        match self.entries.get_mut(&hash) {
            Some(entry) if entry.weight.documents > 0 => entry.weight += weight,
            _ => self.count_new(hash, weight, &|out| label(row, out)),
        }
    }

    #[inline(never)]
    fn count_new(&mut self, hash: u64, weight: Weight, label: &dyn Fn(&mut Vec<u8>)) {
        if let Some(overflow) = &mut self.overflow {
            // The tally may have filled partway through a step.
            overflow.distinct.extend([hash]);
            if hash > self.ceiling && !self.entries.contains_key(&hash) {
                return overflow.drop_value(hash, weight.bytes);
            }
            overflow.sampled += usize::from(hash <= self.ceiling);
        }
        self.insert(hash, weight, label);
        self.make_room();
    }

    fn insert(&mut self, hash: u64, weight: Weight, label: &dyn Fn(&mut Vec<u8>)) {
        let entry = self.entries.entry(hash).or_default();
        if entry.weight.documents == 0 {
            let start = self.labels.len();
            label(&mut self.labels);
            (entry.label_start, entry.label_length) = (start as u32, (self.labels.len() - start) as u16);
        }
        entry.weight += weight;
    }

    fn make_room(&mut self) {
        match &self.overflow {
            None if self.entries.len() > self.capacity => self.fill(),
            Some(overflow) if overflow.sampled > SAMPLED_VALUES => {}
            _ => return,
        }
        self.shrink();
    }

    fn fill(&mut self) {
        let mut distinct = Distinct::default();
        distinct.extend(self.entries.keys().copied());
        let total: u64 = self.entries.values().map(|entry| entry.weight.bytes).sum();
        let is_notable = |weight: Weight| weight.documents > 1 || weight.bytes > total / BUCKETS as u64;
        let mut notable: Vec<_> =
            self.entries.values_mut().filter(|entry| is_notable(entry.weight)).collect();
        if notable.len() > FOLLOWED_VALUES {
            notable.select_nth_unstable_by_key(FOLLOWED_VALUES, |entry| Reverse(entry.weight));
        }
        notable.into_iter().take(FOLLOWED_VALUES).for_each(|entry| entry.is_followed = true);
        self.watch.iter().for_each(|&hash| self.entries.entry(hash).or_default().is_followed = true);
        let buckets = vec![Bucket::default(); BUCKETS];
        self.overflow = Some(Overflow { distinct, buckets, filter: Vec::new(), sampled: 0 });
    }

    /// Halves the sampling rate until the sample fits, and drops what that leaves out.
    fn shrink(&mut self) {
        let Some(overflow) = &mut self.overflow else { return };
        loop {
            let sampled =
                |(hash, entry): &(&u64, &Entry)| **hash <= self.ceiling && entry.weight.documents > 0;
            overflow.sampled = self.entries.iter().filter(sampled).count();
            if overflow.sampled <= SAMPLED_VALUES {
                break;
            }
            self.ceiling >>= 1;
        }
        overflow.filter = vec![0; FILTER_WORDS];
        let labels = std::mem::take(&mut self.labels);
        self.entries.retain(|&hash, entry| {
            if entry.is_followed {
                let (word, bit) = filter_bit(hash);
                overflow.filter[word] |= bit;
            } else if hash > self.ceiling {
                overflow.drop_value(hash, entry.weight.bytes);
                return false;
            }
            let label = entry.label(&labels);
            entry.label_start = self.labels.len() as u32;
            self.labels.extend(label);
            true
        });
        self.entries.shrink_to(SAMPLED_VALUES + FOLLOWED_VALUES);
    }

    pub fn merge(&mut self, mut other: Self) {
        if self.overflow.is_none() && other.overflow.is_some() {
            std::mem::swap(self, &mut other);
        }
        self.offer_heaviest(std::mem::take(&mut other.heaviest));
        if let Some(mine) = &mut self.overflow {
            match other.overflow.take() {
                None => mine.distinct.extend(other.entries.keys().copied()),
                Some(theirs) => {
                    mine.distinct.merge(theirs.distinct);
                    for (mine, theirs) in mine.buckets.iter_mut().zip(theirs.buckets) {
                        mine.bytes += theirs.bytes;
                        mine.vote(theirs.suspect, theirs.lead);
                    }
                }
            }
            // A total is whole only if both sides followed the value.
            let unfollowed =
                |hash: &u64, by: &ByHash<Entry>, ceiling| *hash > ceiling && !by.contains_key(hash);
            self.entries
                .extract_if(|hash, _| unfollowed(hash, &other.entries, other.ceiling))
                .for_each(|(hash, entry)| mine.drop_value(hash, entry.weight.bytes));
            other
                .entries
                .extract_if(|hash, _| unfollowed(hash, &self.entries, self.ceiling))
                .for_each(|(hash, entry)| mine.drop_value(hash, entry.weight.bytes));
        }
        for (&hash, entry) in &other.entries {
            self.insert(hash, entry.weight, &|out| out.extend(entry.label(&other.labels)));
            self.entries.entry(hash).and_modify(|mine| mine.is_followed |= entry.is_followed);
        }
        self.ceiling = self.ceiling.min(other.ceiling);
        self.shrink();
        self.make_room();
    }

    /// `required` names values that must be listed whatever they weigh.
    pub fn summarise(self, total: Weight, required: &[u64]) -> Summary {
        let Self { entries, labels, ceiling, overflow, heaviest, .. } = self;
        let mut ranked: Vec<_> = entries.iter().filter(|(_, entry)| entry.weight.documents > 0).collect();
        ranked.sort_unstable_by_key(|(hash, entry)| order(**hash, entry.weight));
        let group = |(&hash, entry): (&u64, &Entry)| Group {
            hash,
            weight: entry.weight,
            label: entry.label(&labels).into(),
        };
        let sample =
            ranked.iter().filter(|(hash, _)| **hash <= ceiling).map(|(_, entry)| entry.weight).collect();

        let Some(mut overflow) = overflow else {
            let busiest = ranked
                .iter()
                .skip(LISTED_WHEN_EXACT)
                .min_by_key(|(_, entry)| Reverse(entry.weight.documents));
            return Summary {
                distinct: Estimate::exact(ranked.len() as u64),
                listed: ranked.iter().take(LISTED_WHEN_EXACT).chain(busiest).copied().map(group).collect(),
                stray: None,
                sample,
                sampling_rate: 1.0,
                unlisted_bytes: 0,
                missed: Vec::new(),
            };
        };

        let last_listed = ranked.get(LISTED_VALUES - 1).map_or(0, |(_, entry)| entry.weight.bytes);
        let floor = last_listed.max((total.bytes as f64 * HEAVY_SHARE).ceil() as u64);
        let suspects =
            overflow.buckets.iter().filter(|bucket| bucket.bytes >= floor).map(|bucket| bucket.suspect);
        let missed =
            suspects.chain(required.iter().copied()).filter(|hash| !entries.contains_key(hash)).collect();

        let (mut listed, mut sampled) = (Vec::new(), 0);
        for (rank, (hash, entry)) in ranked.into_iter().enumerate() {
            sampled += usize::from(*hash <= ceiling);
            let is_heavy = rank < LISTED_VALUES && entry.weight.bytes >= floor;
            if is_heavy || (*hash <= ceiling && sampled <= LISTED_VALUES) || required.contains(hash) {
                listed.push(group((hash, entry)));
            } else {
                overflow.drop_value(*hash, entry.weight.bytes);
            }
        }
        // The rest of a value's bucket is almost surely no lighter than the lightest bucket.
        let loads = overflow.buckets.iter().map(|bucket| bucket.bytes);
        let spread = loads.clone().max().unwrap_or(0) - loads.min().unwrap_or(0);
        Summary {
            distinct: overflow.distinct.estimate(total.documents),
            stray: listed.iter().all(|group| group.hash != heaviest.hash).then_some(heaviest),
            listed,
            sample,
            sampling_rate: ceiling as f64 / u64::MAX as f64,
            unlisted_bytes: spread.min(floor),
            missed,
        }
    }
}

impl Entry {
    fn label<'a>(&self, labels: &'a [u8]) -> &'a [u8] {
        &labels[self.label_start as usize..][..self.label_length.into()]
    }
}

/// Heaviest first, with ties broken the same way every time.
fn order(hash: u64, weight: Weight) -> (Reverse<Weight>, u64) {
    (Reverse(weight), hash)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::mix;

    /// Zipf-like values, and one value with three huge documents.
    fn rows() -> Vec<(u64, u32)> {
        let value = |i: u64| 200_000f64.powf(mix(i) as f64 / u64::MAX as f64) as u64;
        let light = (0..120_000).map(|i| (mix(value(i)), 100 + (i % 50) as u32));
        light.chain([(mix(1 << 40), 300_000); 3]).collect()
    }

    fn summarise(rows: &[(u64, u32)], parts: usize) -> Summary {
        let bytes = rows.iter().map(|row| u64::from(row.1)).sum();
        let mut watch = Vec::new();
        loop {
            let mut merged = Tally::new(5000, watch.clone());
            for part in rows.chunks(rows.len().div_ceil(parts)) {
                let (hashes, sizes): (Vec<_>, Vec<_>) = part.iter().copied().unzip();
                let mut tally = Tally::new(5000, watch.clone());
                tally.add(&hashes, &sizes, &|row, out| out.extend(hashes[row].to_le_bytes()));
                merged.merge(tally);
            }
            let summary = merged.summarise(Weight { bytes, documents: rows.len() as u64 }, &[]);
            if summary.missed.is_empty() {
                return summary;
            }
            watch.extend(summary.missed);
        }
    }

    #[test]
    fn the_heaviest_values_are_found_and_counted_exactly() {
        let mut truth = ByHash::<Weight>::default();
        for (hash, bytes) in rows() {
            *truth.entry(hash).or_default() += Weight { bytes: bytes.into(), documents: 1 };
        }
        let mut truth: Vec<_> = truth.into_iter().collect();
        truth.sort_by_key(|&(hash, weight)| order(hash, weight));
        let summary = summarise(&rows(), 3);
        for (group, (hash, weight)) in summary.listed.iter().zip(&truth[..LISTED_VALUES]) {
            assert_eq!((group.weight, &group.label[..]), (*weight, &hash.to_le_bytes()[..]));
        }
        assert!((summary.distinct.low..=summary.distinct.high).contains(&(truth.len() as u64)));
    }

    #[test]
    fn order_and_splits_do_not_change_the_summary() {
        let mut sorted = rows();
        sorted.sort_unstable();
        let expected = summarise(&rows(), 1);
        for parts in [1, 2, 7, 100] {
            assert_eq!(summarise(&sorted, parts), expected, "sorted, in {parts}");
            assert_eq!(summarise(&rows(), parts), expected, "in {parts}");
        }
    }
}
