//! Documents that come into a sample together, and so count as one draw.

use super::{Inferences, Lifetime, Sampling, Timeline};
use crate::data::{Grouping, Path};
use crate::profile::LogicalPartitions;
use crate::sketch::ByHash;

/// Clumps are measured on this many of the largest values, and the middle one speaks for all, so a newcomer does not.
const VALUES: usize = 31;
/// Bursts are measured on this many stretches. A dispersion under this one may be chance.
const STRETCHES: usize = 32;
const LEAST_BURSTY: f64 = 1.5;

impl Inferences {
    /// How many documents of one value come together. A random sample breaks clumps up, a window keeps a visit
    /// whole, and a sample of tenants keeps all that a tenant wrote on one day.
    pub fn clump_documents(
        &self,
        partitions: &LogicalPartitions,
        lifetime: Lifetime,
        sampling: &Sampling,
    ) -> f64 {
        let in_row_sample = match (sampling, self.passing_time()) {
            (Sampling::Window, Some(timeline)) if lifetime == Lifetime::Lasting => {
                self.burst_rows(partitions, timeline)
            }
            (Sampling::Groups(by), _) => self.rows_of_one_group(partitions, by),
            _ => 1.0,
        };
        // The row sample thins each clump.
        1.0 + (in_row_sample - 1.0) * self.documents as f64 / self.sample.documents() as f64
    }

    /// Counts in equal stretches vary as much as their mean if documents come singly, and `b` times as much if
    /// they come `b` at a time.
    fn burst_rows(&self, partitions: &LogicalPartitions, timeline: &Timeline) -> f64 {
        let hashes = self.sample.hashes(&partitions.grouping);
        let mut counts: ByHash<[f64; STRETCHES]> = for_largest(partitions);
        for (place, timed) in timeline.rows.iter().enumerate() {
            if let Some(counts) = counts.get_mut(&hashes[timed.row]) {
                counts[place * STRETCHES / timeline.rows.len()] += 1.0;
            }
        }
        let dispersion = median(counts.values().map(|counts| {
            let mean = counts.iter().sum::<f64>() / STRETCHES as f64;
            let variance =
                counts.iter().map(|count| (count - mean).powi(2)).sum::<f64>() / (STRETCHES - 1) as f64;
            if mean > 0.0 { variance / mean } else { 1.0 }
        }));
        // Noise must not be multiplied when the thinning is undone.
        if dispersion < LEAST_BURSTY { 1.0 } else { dispersion }
    }

    /// How many of a value's rows are from the same group as one of them that is picked at random.
    fn rows_of_one_group(&self, partitions: &LogicalPartitions, by: &Path) -> f64 {
        let groups = self.sample.hashes(&Grouping::of_path(by));
        let mut counts: ByHash<ByHash<usize>> = for_largest(partitions);
        for (hash, group) in self.sample.hashes(&partitions.grouping).into_iter().zip(groups) {
            if let Some(counts) = counts.get_mut(&hash) {
                *counts.entry(group).or_default() += 1;
            }
        }
        let weighted_mean = |counts: &ByHash<usize>| {
            let squares: usize = counts.values().map(|rows| rows * rows).sum();
            squares.max(1) as f64 / counts.values().sum::<usize>().max(1) as f64
        };
        // One value can be far larger than the rest, as null is, and the range is of the largest.
        median(counts.values().map(weighted_mean)).max(weighted_mean(&counts[&partitions.listed[0].hash]))
    }
}

fn for_largest<T: Default>(partitions: &LogicalPartitions) -> ByHash<T> {
    partitions.listed.iter().take(VALUES).map(|listed| (listed.hash, T::default())).collect()
}

fn median(numbers: impl Iterator<Item = f64>) -> f64 {
    let mut numbers: Vec<f64> = numbers.collect();
    numbers.sort_by(f64::total_cmp);
    numbers[(numbers.len() - 1) / 2]
}
