//! Batches to measurements of paths and of their combinations.
//!
//! A pass fills a [`Partial`] on each thread, following a [`Plan`]. Merged, they make a [`Profile`], which
//! depends only on which documents there are: not on their order, their format or how they were divided.

mod dependency;
mod names;
mod order;
mod partial;
mod partitions;
mod paths;
mod role;
mod sample;
mod shape;
mod timeline;

use std::collections::BTreeMap;

use rayon::prelude::*;

pub use names::Hint;
pub use order::{SHORT_HISTORY_SECONDS, Sorted};
pub use partial::{Partial, Plan, Totals};
pub use partitions::{Listed, Partitions};
pub use paths::{MOST_PATHS, PathProfile};
pub use role::Role;
pub use sample::Sample;
pub use timeline::{Lifetime, Timeline};

use crate::data::{Grouping, Path};
use crate::error::{Error, ErrorKind, Result};
use partial::GroupingCounter;

/// In a sorted input, each block of the survey shows a different value, and any of them may be heavy.
const MOST_WATCHED: usize = 2048;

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
    is_wary: bool,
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
        let (partitions, is_wary) = Default::default();
        let mut profile = Self {
            totals,
            paths,
            containers,
            is_crowded,
            sample,
            timeline,
            partitions,
            is_provisional,
            is_wary,
        };
        profile.summarise(groupings, plan);
        profile
    }

    /// Adds the result of a pass that measured only groupings.
    pub fn extend(&mut self, partial: Partial, plan: &Plan) -> Result<()> {
        if partial.totals.weight != self.totals.weight {
            return Err(Error::new(ErrorKind::InputChanged, "the input changed between two readings")
                .help("run again when nothing writes to it"));
        }
        self.summarise(partial.groupings, plan);
        Ok(())
    }

    fn summarise(&mut self, counters: Vec<GroupingCounter>, plan: &Plan) {
        let summarise = |(counter, (grouping, _)): (_, &(Grouping, _))| {
            (
                grouping.clone(),
                Partitions::new(counter, grouping, &self.totals, &self.sample, self.timeline.as_ref()),
            )
        };
        let summaries: Vec<_> = counters.into_par_iter().zip(&plan.groupings).map(summarise).collect();
        self.partitions.extend(summaries);
    }

    /// For a survey, which may have seen only the start of the input: doubt what a short stretch makes
    /// look true, such as that a user has one visit or a customer one order.
    pub fn be_wary(&mut self) {
        self.is_wary = true;
        self.paths.iter_mut().for_each(|path| path.is_unique &= path.is_identity || path.hint > Hint::Owner);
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

    /// Whether another pass could not change anything about this grouping.
    pub fn is_final(&self, grouping: &Grouping) -> bool {
        self.partitions.get(grouping).is_some_and(|partitions| partitions.missed.is_empty())
    }

    /// Whether the paths and the sample are what any other reading of the same documents would give.
    pub fn is_settled(&self) -> bool {
        !self.is_provisional
    }

    /// The pass that would measure these groupings, given what this one learnt from `share` of the input.
    pub fn plan(&self, groupings: Vec<Grouping>, previous: &Plan, share: f64) -> Plan {
        let with_watch = |grouping: Grouping| {
            let repeated =
                self.sample.tally(&grouping).into_iter().take_while(|(.., weight)| weight.documents > 1);
            let mut watch: Vec<u64> = repeated.take(MOST_WATCHED).map(|(hash, ..)| hash).collect();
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
            is_for_groupings_only: self.is_settled() && !self.is_wary,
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
        let follows = |cause, effect| dependency::determines(&self.sample, cause, effect);
        // Documents name the coarser of two identifiers first.
        let is_doubted =
            || self.is_wary && self.sample.rank(cause) < self.sample.rank(effect) && follows(effect, cause);
        cause == effect || is_unique || (follows(cause, effect) && !is_doubted())
    }

    /// How the input is sorted, if it looks like the start of a longer export.
    pub fn sorted_head(&self) -> Option<Sorted> {
        order::sorted_head(self)
    }
}
