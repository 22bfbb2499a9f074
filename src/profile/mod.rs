//! Batches to measurements of paths and of their combinations.
//!
//! A pass fills a [`Partial`] on each thread, following a [`Plan`]. Merged, they make a [`Profile`], which
//! depends only on which documents there are: not on their order, their format or how they were divided.

mod dependency;
mod grouping;
mod names;
mod order;
mod partial;
mod partitions;
mod paths;
mod role;
mod sample;
mod shape;
mod time;
mod timeline;

use std::collections::BTreeMap;

use rayon::prelude::*;

pub use grouping::{Grouping, Level, Period};
pub use names::Hint;
pub use order::Sorted;
pub use partial::{Partial, Plan, Totals};
pub use partitions::{Listed, Partitions};
pub use paths::{MOST_PATHS, PathProfile};
pub use role::Role;
pub use sample::Sample;
pub use timeline::{Lifetime, Timeline};

use crate::cosmos::Path;

pub struct Profile {
    pub totals: Totals,
    /// Every path with a scalar, in the order in which documents write them.
    pub paths: Vec<PathProfile>,
    /// Paths that never hold a scalar.
    pub containers: Vec<PathProfile>,
    /// There were too many paths, and only the common ones are kept.
    pub is_crowded: bool,
    pub sample: Sample,
    pub timeline: Option<Timeline>,
    partitions: BTreeMap<Grouping, Partitions>,
    /// A path was dropped or the sample ran short, so the pass has to be made again.
    is_provisional: bool,
}

impl Profile {
    /// `time_path` overrides the guess at which path tells when a document was written.
    pub fn new(partial: Partial, plan: &Plan, time_path: Option<&Path>) -> Self {
        let Partial { totals, paths, sample, groupings, .. } = partial;
        let is_crowded = paths.is_crowded();
        let paths = paths.finish(totals.weight.documents);
        let lost_counts = is_crowded && paths.iter().any(|path| !plan.pinned_paths.contains(&path.path.id()));
        let is_provisional = lost_counts || sample.ran_short();
        let sample = sample.finish(paths.iter().map(|path| &path.path));

        let (mut paths, containers): (Vec<_>, Vec<_>) = paths.into_iter().partition(PathProfile::is_scalar);
        role::assign(&mut paths, &sample);
        let timeline = Timeline::find(&paths, &sample, time_path);
        let summarise = |(counter, (grouping, _)): (_, &(Grouping, _))| {
            (grouping.clone(), Partitions::new(counter, grouping, &totals, &sample, timeline.as_ref()))
        };
        let partitions = groupings.into_par_iter().zip(&plan.groupings).map(summarise).collect();
        Self { totals, paths, containers, is_crowded, sample, timeline, partitions, is_provisional }
    }

    pub fn path(&self, path: &Path) -> Option<&PathProfile> {
        self.paths.iter().chain(&self.containers).find(|known| known.path.id() == path.id())
    }

    /// Panics unless [`Self::has_measured`] this grouping.
    pub fn partitions(&self, grouping: &Grouping) -> &Partitions {
        &self.partitions[grouping]
    }

    pub fn has_measured(&self, groupings: &[Grouping]) -> bool {
        groupings.iter().all(|grouping| self.partitions.contains_key(grouping))
    }

    /// Whether another pass could change anything about these groupings.
    pub fn is_final(&self, groupings: &[Grouping]) -> bool {
        !self.is_provisional
            && self.has_measured(groupings)
            && groupings.iter().all(|grouping| self.partitions(grouping).missed.is_empty())
    }

    /// The pass that would measure these groupings, given what this one learnt from `share` of the input.
    pub fn plan(&self, groupings: Vec<Grouping>, previous: &Plan, share: f64) -> Plan {
        let with_watch = |grouping: Grouping| {
            let repeated =
                self.sample.tally(&grouping).into_iter().take_while(|(.., weight)| weight.documents > 1);
            let mut watch: Vec<u64> = repeated.take(1024).map(|(hash, ..)| hash).collect();
            watch
                .extend(self.partitions.get(&grouping).into_iter().flat_map(|partitions| &partitions.missed));
            watch.extend(
                previous
                    .groupings
                    .iter()
                    .filter(|(known, _)| *known == grouping)
                    .flat_map(|(_, watch)| watch),
            );
            (grouping, watch)
        };
        let is_common = |path: &&PathProfile| {
            path.missing < self.totals.weight.documents - self.totals.weight.documents / 400
        };
        Plan {
            groupings: groupings.into_par_iter().map(with_watch).collect(),
            pinned_paths: self
                .paths
                .iter()
                .chain(&self.containers)
                .filter(is_common)
                .map(|path| path.path.id())
                .collect(),
            sample_ceiling: if self.is_provisional { u64::MAX } else { self.sample.likely_ceiling(share) },
        }
    }

    /// The path that tells documents apart, and would serve as their `id`.
    pub fn identity(&self) -> Option<&PathProfile> {
        self.paths.iter().find(|path| path.is_identity)
    }

    /// Whether documents that agree on `cause` also agree on `effect`.
    pub fn determines(&self, cause: &Path, effect: &Path) -> bool {
        let is_unique = self.path(cause).is_some_and(|cause| cause.is_unique);
        cause == effect || is_unique || dependency::determines(&self.sample, cause, effect)
    }

    /// How the input is sorted, if it looks like the start of a longer export.
    pub fn sorted_head(&self) -> Option<Sorted> {
        order::sorted_head(self)
    }
}
