//! From the logical partitions of the input to those of the full container.
//!
//! Multiplying is right only for the heavy values of a random sample. A light value is shrunk toward what its
//! like suggest, a unique one stays one document, and one that the sample holds whole stays as it is.

use std::collections::BTreeMap;

use super::scenario::{Sampling, Scale};
use crate::cosmos::limits::{ITEM_BYTES, LOGICAL_PARTITION_BYTES};
use crate::data::{Grouping, Level};
use crate::infer::*;
use crate::profile::*;
use crate::score::Measurements;
use crate::sketch::mixture::Mixture;
use crate::sketch::poisson::{self, CAUTIOUS_Z};
use crate::sketch::{Estimate, Weight};

/// From this many sampled documents on, a value is simply multiplied.
const HEAVY_DOCUMENTS: u64 = 60;
/// A fitted mixture keeps a faint tail that the data does not call for, and a maximum is drawn to it, so a
/// low quantile of the maximum is used. The calibration sweep checks it.
const LIGHT_QUANTILE: f64 = 0.1;
const TAIL_DOCUMENTS: usize = 30;
/// The window cut some values short, and the rest of history will have larger ones.
const WHOLE_VALUE_MARGIN: f64 = 3.0;

/// A logical partition at full size.
#[derive(Clone, Copy, Debug, Default)]
pub struct Full {
    pub bytes: f64,
    pub documents: f64,
    pub stored: f64,
}

pub struct Projection<'a> {
    pub partitions: &'a LogicalPartitions,
    /// One for each of `partitions.listed`.
    pub listed: Vec<Full>,
    /// The index of the listed partition that is largest at full size.
    pub top: usize,
    /// As JSON, and with system properties and the index.
    pub largest: Estimate,
    pub stored: Estimate,
    pub distinct: Estimate,
    /// The largest share of the documents that one value has.
    pub top_share: f64,
    /// Whether the largest partition grows in step with the container.
    pub scales: bool,
    /// How many sampled rows would settle whether it fits, if these do not.
    pub rows_needed: Option<f64>,
    pub lifetimes: Lifetimes,
}

struct Projector<'a> {
    profile: &'a Measurements,
    partitions: &'a LogicalPartitions,
    scale: Scale,
    sampling: &'a Sampling,
    /// The sample has every document of the values that it has at all.
    has_whole_groups: bool,
    is_unique: bool,
    /// A unique grouping that holds the id is unique by design, not by the luck of the sample.
    has_identity: bool,
    mixture: Option<Mixture>,
    /// For each light count, the count to expect of the same value in another sample.
    shrunk: Vec<f64>,
    /// The share of the variance in document size that is between values rather than within them.
    size_heritability: f64,
    lifetimes: Lifetimes,
}

impl<'a> Projection<'a> {
    /// Whether the largest value is surely among those that were followed.
    pub fn is_top_known(&self) -> bool {
        self.partitions.listed[self.top].weight.bytes >= self.partitions.unlisted_bytes
    }

    /// Whether the largest value at full size is expected to be the one that leads in the input.
    pub fn is_top_named(&self) -> bool {
        self.listed[self.top].stored >= 0.99 * self.stored.value as f64
    }

    pub fn new(profile: &'a Measurements, grouping: &Grouping, scale: Scale, sampling: &'a Sampling) -> Self {
        let partitions = &**profile.measured.partitions(grouping).expect("measured");
        let paths = || {
            grouping
                .levels()
                .iter()
                .filter_map(|level| if let Level::Path(path) = level { Some(path) } else { None })
        };
        let mut projector = Projector {
            profile,
            partitions,
            scale,
            sampling,
            has_whole_groups: matches!(sampling, Sampling::Groups(by) if paths().any(|path| profile.determines(path, by))),
            is_unique: partitions.is_one_document_each(),
            has_identity: profile
                .identity()
                .is_some_and(|identity| paths().any(|path| *path == identity.facts.path)),
            mixture: None,
            lifetimes: profile.lifetimes(partitions),
            shrunk: Vec::new(),
            size_heritability: size_heritability(profile, partitions),
        };
        projector.fit();
        projector.project()
    }
}

/// By the method of moments: documents of one value are alike in size as far as their totals vary beyond chance.
fn size_heritability(profile: &Measurements, partitions: &LogicalPartitions) -> f64 {
    let (mean, variance) = (profile.totals.mean_bytes(), profile.totals.size_dispersion() - 1.0);
    let listed = partitions
        .listed
        .iter()
        .filter(|_| partitions.sampling_rate < 1.0)
        .map(|listed| (listed.weight, 1.0));
    let values =
        partitions.sample.iter().map(|&weight| (weight, 1.0 / partitions.sampling_rate)).chain(listed);
    let (mut excess, mut pairs) = (0.0, 0.0);
    for (weight, times) in values.filter(|(weight, _)| (2..HEAVY_DOCUMENTS).contains(&weight.documents)) {
        let documents = weight.documents as f64;
        excess += times * ((weight.bytes as f64 / mean - documents).powi(2) - documents * variance);
        pairs += times * documents * (documents - 1.0);
    }
    if pairs > 0.0 && variance > 0.0 { (excess / pairs / variance).clamp(0.0, 1.0) } else { 0.0 }
}

impl<'a> Projector<'a> {
    fn lifetime(&self, listed: &ListedPartition) -> Lifetime {
        self.lifetimes.listed[self.partitions.listed.element_offset(listed).expect("listed")]
    }

    fn fit(&mut self) {
        let mut frequencies = BTreeMap::<u64, f64>::new();
        for weight in self.light() {
            *frequencies.entry(weight.documents).or_default() += 1.0 / self.partitions.sampling_rate;
        }
        if self.scale.factor > 1.0 && !frequencies.is_empty() && !self.stays(self.lifetimes.overall, 1) {
            let most = frequencies.keys().copied().max().unwrap_or(1);
            let mixture = Mixture::fit(&frequencies.into_iter().collect::<Vec<_>>(), 1.0 / self.scale.factor);
            self.shrunk = (0..=most).map(|count| mixture.mean_rate(count)).collect();
            self.mixture = Some(mixture);
        }
    }

    /// Whether a value with this many documents is as large in the input as it will ever be.
    fn stays(&self, lifetime: Lifetime, documents: u64) -> bool {
        // A repeated id is a duplicate, not a group; but documents that lack one do pile up.
        self.is_unique
            || (self.has_identity
                && documents < 4
                && self.partitions.distinct.high * 10 > self.profile.totals.weight.documents * 9)
            || self.has_whole_groups
            || (*self.sampling == Sampling::Window && lifetime == Lifetime::Ending)
    }

    fn full(&self, listed: &ListedPartition) -> Full {
        let (seen, factor) = (listed.weight.documents as f64, self.scale.factor);
        let own_mean = listed.weight.bytes as f64 / seen;
        match self.shrunk.get(listed.weight.documents as usize) {
            _ if factor <= 1.0 => self.sized(own_mean, (seen * factor).max(1.0)),
            _ if self.stays(self.lifetime(listed), listed.weight.documents) => self.sized(own_mean, seen),
            Some(rate) => {
                // A few documents say little about the size of their value's others.
                let trust = seen * self.size_heritability / (1.0 + (seen - 1.0) * self.size_heritability);
                let (mean, unseen) = (
                    trust * own_mean + (1.0 - trust) * self.profile.totals.mean_bytes(),
                    rate * (factor - 1.0),
                );
                self.sized((seen * own_mean + unseen * mean) / (seen + unseen), seen + unseen)
            }
            None => self.sized(own_mean, seen * factor),
        }
    }

    fn sized(&self, mean_bytes: f64, documents: f64) -> Full {
        Full {
            bytes: mean_bytes * documents,
            documents,
            stored: self.scale.stored(mean_bytes * documents, documents),
        }
    }

    /// The largest of the light values, which need not be the one that was luckiest in the sample.
    fn largest_light(&self) -> Option<Full> {
        let rate = self.mixture.as_ref()?.largest_rate(LIGHT_QUANTILE);
        Some(self.sized(self.light_mean_bytes(), (rate * self.scale.factor).max(1.0)))
    }

    fn light(&self) -> impl Iterator<Item = &Weight> {
        self.partitions.sample.iter().filter(|weight| weight.documents < HEAVY_DOCUMENTS)
    }

    fn light_mean_bytes(&self) -> f64 {
        self.light().map(|weight| weight.bytes as f64).sum::<f64>()
            / self.light().map(|weight| weight.documents as f64).sum::<f64>()
    }

    /// The largest value is no smaller than the one that a random document has, and pairs in the sample measure that.
    fn typical_light(&self) -> Option<Full> {
        self.mixture.as_ref().filter(|_| !self.scale.is_blocks && *self.sampling != Sampling::Window)?;
        let pairs = self.light().map(|weight| (weight.documents * (weight.documents - 1) / 2) as f64).sum();
        let documents: f64 = self.light().map(|weight| weight.documents as f64).sum();
        Some(self.sized(
            self.light_mean_bytes(),
            0.9 * 2.0 * poisson::lower(pairs, CAUTIOUS_Z) / documents * self.scale.factor,
        ))
    }

    /// How much larger than the sample's largest document the container's may be, from the tail of their sizes.
    fn largest_document_multiple(&self, boldness: f64) -> f64 {
        let sizes = &self.partitions.sample[..self.partitions.sample.len().min(TAIL_DOCUMENTS)];
        let least = sizes.last().map_or(1.0, |weight| weight.bytes as f64);
        // Hill's estimator.
        let tail =
            sizes.iter().map(|weight| (weight.bytes as f64 / least).ln()).sum::<f64>() / sizes.len() as f64;
        let room = f64::from(ITEM_BYTES) / f64::from(self.profile.totals.largest_document);
        self.scale.factor.max(1.0).powf(boldness * tail).min(room).max(1.0)
    }

    /// How many independent documents of one size would say as much about this value's bytes.
    fn evidence(&self, weight: Weight) -> f64 {
        let totals = &self.profile.totals;
        let by_size = (weight.documents as f64 / totals.size_dispersion())
            .max(weight.bytes as f64 / f64::from(totals.largest_document));
        let alike = if self.scale.is_blocks { 2.0 * self.partitions.run_length } else { 1.0 };
        (by_size / alike).max(1.0)
    }

    /// The multiple of its sampled size that a value reaches if its true rate is `bound`.
    fn multiple(&self, evidence: f64, bound: f64) -> f64 {
        let factor = self.scale.factor;
        factor * (1.0 + (1.0 - 1.0 / factor).sqrt() * (bound / evidence - 1.0))
    }

    /// The true largest value is no luckier in the sample than any other, so the sample's largest bounds it.
    fn high(&self, weight: Weight, lifetime: Lifetime) -> Full {
        let (mean, evidence) = (weight.bytes as f64 / weight.documents as f64, self.evidence(weight));
        let is_one_of_many = self.is_unique && !self.has_identity && *self.sampling == Sampling::Random;
        let multiple = match () {
            _ if self.scale.factor <= 1.0 => self.scale.factor.max(1.0 / weight.documents as f64),
            _ if self.is_unique && !is_one_of_many => {
                return self.sized(mean * self.largest_document_multiple(1.5), 1.0);
            }
            _ if self.has_whole_groups => self.unseen_group_multiple(),
            _ if self.stays(lifetime, weight.documents) && !is_one_of_many => {
                WHOLE_VALUE_MARGIN.min(self.scale.factor)
            }
            _ => self.multiple(evidence, poisson::upper(evidence, CAUTIOUS_Z)),
        };
        self.sized(mean, weight.documents as f64 * multiple)
    }

    /// The largest of all the groups is rarely among the sampled ones. This extends their log-normal spread.
    fn unseen_group_multiple(&self) -> f64 {
        let logs: Vec<f64> = self.partitions.sample.iter().map(|weight| (weight.bytes as f64).ln()).collect();
        let mean = logs.iter().sum::<f64>() / logs.len() as f64;
        let deviation = (logs.iter().map(|log| (log - mean).powi(2)).sum::<f64>() / logs.len() as f64).sqrt();
        let reach = |groups: f64| (2.0 * groups.ln()).sqrt();
        let seen = self.partitions.distinct.value as f64;
        let extended = (deviation * (reach(seen * self.scale.factor) - reach(seen) + 1.5)).exp();
        if seen < 5.0 { self.scale.factor } else { extended.max(1.5) }
    }

    fn low_multiple(&self, top: &ListedPartition) -> f64 {
        let could_have_ended = *self.sampling == Sampling::Window && self.lifetime(top) != Lifetime::Lasting;
        if self.scale.factor <= 1.0
            || could_have_ended
            || self.stays(self.lifetime(top), top.weight.documents)
        {
            return self.scale.factor.min(1.0);
        }
        // The more values there are near the top, the luckier the top one has probably been.
        let rivals =
            self.partitions.sample.iter().take_while(|weight| weight.bytes * 2 >= top.weight.bytes).count();
        let z = 2.0 + (2.0 * (rivals as f64 / self.partitions.sampling_rate).max(1.0).ln()).sqrt();
        let evidence = self.evidence(top.weight);
        self.multiple(evidence, poisson::lower(evidence, z.max(2.6))).max(1.0)
    }

    fn project(self) -> Projection<'a> {
        let (partitions, scale) = (self.partitions, self.scale);
        let listed: Vec<Full> = partitions.listed.iter().map(|listed| self.full(listed)).collect();
        let top = (0..listed.len())
            .rev()
            .max_by(|&a, &b| listed[a].stored.total_cmp(&listed[b].stored))
            .expect("never empty");
        let document = self
            .is_unique
            .then(|| self.sized(listed[top].bytes * self.largest_document_multiple(0.6).min(2.0), 1.0));
        let values = || listed.iter().copied().chain(self.largest_light()).chain(document);

        let unlisted = (partitions.unlisted_bytes > 0
            && !(self.is_unique && self.has_identity && scale.factor > 1.0))
            .then(|| {
                let documents =
                    (partitions.unlisted_bytes as f64 / self.profile.totals.mean_bytes()).ceil() as u64;
                self.high(Weight { bytes: partitions.unlisted_bytes, documents }, self.lifetimes.overall)
            });
        let highs: Vec<Full> = partitions
            .listed
            .iter()
            .map(|listed| self.high(listed.weight, self.lifetime(listed)))
            .chain(unlisted)
            .collect();
        let Weight { bytes, documents } = partitions.listed[top].weight;
        let low = self.sized(
            bytes as f64 / documents as f64,
            (documents as f64 * self.low_multiple(&partitions.listed[top])).max(1.0),
        );
        let typical = self.typical_light();

        let estimate = |of: fn(Full) -> f64, whole: f64| {
            let most =
                |all: &mut dyn Iterator<Item = Full>| all.map(of).fold(0.0, f64::max).min(whole.max(of(low)));
            Estimate::new(
                most(&mut values()),
                of(low).max(typical.map_or(0.0, of)),
                most(&mut highs.iter().copied()),
            )
        };
        let stored = estimate(|full| full.stored, scale.stored_bytes());
        let top_listed = &partitions.listed[top];
        Projection {
            partitions,
            largest: estimate(|full| full.bytes, scale.bytes),
            stored,
            distinct: self.distinct(),
            top_share: (values().map(|full| full.documents).fold(0.0, f64::max) / scale.documents).min(1.0),
            scales: !self.stays(self.lifetime(top_listed), top_listed.weight.documents),
            rows_needed: self.rows_needed(stored),
            top,
            lifetimes: self.lifetimes.clone(),
            listed,
        }
    }

    fn distinct(&self) -> Estimate {
        let (seen, factor) = (self.partitions.distinct, self.scale.factor);
        let seen_times = |times| {
            self.light().filter(|weight| weight.documents == times).count() as f64
                / self.partitions.sampling_rate
        };
        let once = seen_times(1);
        let (value, low, high) = (seen.value as f64, seen.low as f64, seen.high as f64);
        let estimate = match () {
            _ if factor <= 1.0 => seen,
            _ if self.is_unique && !self.has_identity => Estimate::new(value * factor, low, high * factor),
            _ if self.stays(self.lifetimes.overall, 1) => {
                Estimate::new(value * factor, low * factor, high * factor)
            }
            _ => {
                // Chao's count of the unseen values, and the part of them that the full size would show.
                let unseen =
                    (once * (once - 1.0).max(0.0) / (2.0 * (seen_times(2) + 1.0))).max(f64::MIN_POSITIVE);
                let found = unseen * -(-once * (factor - 1.0) / unseen).exp_m1();
                // Each document outside the sample is a new value no more often than one inside it was.
                Estimate::new(value + found, low, high + poisson::upper(once, 2.0) * (factor - 1.0))
            }
        };
        estimate.map(|count| count.min(self.scale.documents.max(1.0)))
    }

    fn rows_needed(&self, stored: Estimate) -> Option<f64> {
        let (value, limit) = (stored.value as f64, LOGICAL_PARTITION_BYTES);
        if !(stored.low as f64..stored.high as f64).contains(&limit) || *self.sampling != Sampling::Random {
            return None;
        }
        let rows = self.profile.totals.weight.documents as f64;
        let is_settled = |more_rows: &f64| {
            let document = self.scale.stored_bytes() / more_rows * self.profile.totals.size_dispersion();
            let count = (value / document).max(2.0);
            if value < limit {
                poisson::upper(count, CAUTIOUS_Z) * document < limit
            } else {
                poisson::lower(count, CAUTIOUS_Z) * document > limit
            }
        };
        let round_numbers = (2..15).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
        let needed = round_numbers.filter(|more| *more >= 2.0 * rows).find(is_settled);
        Some(needed.unwrap_or(f64::MAX).min(self.scale.documents))
    }
}
