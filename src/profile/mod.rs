//! Measured facts about the documents, and nothing guessed.
//!
//! A pass fills a [`Partial`] on each thread, following a [`Plan`]. Merged, they make a [`Profile`], which
//! depends only on which documents there are: not on their order, their format or how they were divided.

mod partial;
mod partitions;
mod path_counters;
mod paths;
mod plan;
mod row_sample;
mod sample;
mod totals;

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

pub use partial::Partial;
pub use partitions::{ListedPartition, LogicalPartitions};
pub use path_counters::MOST_PATHS;
pub use paths::PathProfile;
pub use plan::Plan;
pub use row_sample::SAMPLED_VALUE_BYTES;
pub use sample::{Sample, SampledGroup};
pub use totals::Totals;

use crate::data::{Grouping, Path};
use crate::error::{Error, ErrorKind, Result};
use partial::GroupingCounter;
use path_counters::PathCounters;

pub struct Profile {
    pub totals: Totals,
    /// Every path with a scalar, in the order in which documents write them.
    pub paths: Vec<PathProfile>,
    /// The paths that hold only objects and arrays.
    pub non_scalar_paths: Vec<PathProfile>,
    /// There were too many paths, and only the common ones are kept.
    pub is_crowded: bool,
    pub sample: Arc<Sample>,
    /// The paths and the sample are what any other reading of the same documents would give. If not, a path
    /// was dropped or the sample ran short, and the pass has to be made again.
    pub is_settled: bool,
    partitions: BTreeMap<Grouping, Arc<LogicalPartitions>>,
    /// The properties that a pass has filled by type.
    filled_paths: BTreeMap<Path, PathProfile>,
}

impl Profile {
    /// `partial` must have followed `plan`, and must hold a document.
    pub fn new(partial: Partial, plan: &Plan) -> Self {
        let Partial { totals, paths, filled_paths, sample, groupings, .. } = partial;
        let is_crowded = paths.is_crowded();
        let paths = paths.finish(totals.weight.documents);
        let may_have_lost_counts =
            is_crowded && paths.iter().any(|path| !plan.kept_paths.contains(&path.path.id()));
        let is_settled = !may_have_lost_counts && !sample.ran_short();
        let sample = sample.finish(paths.iter().map(|path| &path.path));

        let (mut paths, non_scalar_paths): (Vec<_>, Vec<_>) =
            paths.into_iter().partition(PathProfile::is_scalar);
        paths.par_iter_mut().for_each(|path| path.measure_repeats(&sample));
        paths.sort_by(|a, b| {
            sample
                .mean_position(&a.path)
                .total_cmp(&sample.mean_position(&b.path))
                .then_with(|| a.path.cmp(&b.path))
        });
        let mut profile = Self {
            totals,
            paths,
            non_scalar_paths,
            is_crowded,
            sample: Arc::new(sample),
            is_settled,
            partitions: BTreeMap::new(),
            filled_paths: BTreeMap::new(),
        };
        profile.add_filled_paths(filled_paths);
        profile.add_partitions(groupings);
        profile
    }

    /// Adds the result of a pass that measured only groupings.
    pub fn extend(&mut self, partial: Partial) -> Result<()> {
        if partial.totals.weight != self.totals.weight {
            return Err(Error::new(ErrorKind::InputChanged, "the input changed between two readings")
                .help("run again when nothing writes to it"));
        }
        self.add_filled_paths(partial.filled_paths);
        self.add_partitions(partial.groupings);
        Ok(())
    }

    fn add_filled_paths(&mut self, counters: PathCounters) {
        for mut facts in counters.finish(self.totals.weight.documents) {
            Arc::make_mut(&mut self.sample).fill(&facts.path);
            facts.measure_repeats(&self.sample);
            self.filled_paths.insert(facts.path.clone(), facts);
        }
    }

    /// Gives the sample a column for a property that is filled by type. Until a pass has counted it, its facts are
    /// those of the sample alone, which serve to plan that pass.
    pub fn fill(&mut self, path: &Path) -> Option<PathProfile> {
        if let Some(counted) = self.filled_paths.get(path) {
            return Some(counted.clone());
        }
        Arc::make_mut(&mut self.sample).fill(path);
        let mut facts = PathCounters::of_sample(self.sample.column(path)?, self.sample.rows());
        facts.measure_repeats(&self.sample);
        Some(facts)
    }

    fn add_partitions(&mut self, counters: Vec<GroupingCounter>) {
        let measured: Vec<LogicalPartitions> = counters
            .into_par_iter()
            .map(|counter| LogicalPartitions::new(counter, &self.totals, &self.sample))
            .collect();
        for partitions in measured {
            self.partitions.insert(partitions.grouping.clone(), Arc::new(partitions));
        }
    }

    /// This is `None` for a grouping that no pass has measured.
    pub fn partitions(&self, grouping: &Grouping) -> Option<&Arc<LogicalPartitions>> {
        self.partitions.get(grouping)
    }

    pub fn has_measured(&self, groupings: &[Grouping]) -> bool {
        groupings.iter().all(|grouping| self.partitions.contains_key(grouping))
    }

    /// Whether another pass could not change anything about this grouping.
    pub fn is_final(&self, grouping: &Grouping) -> bool {
        self.partitions(grouping).is_some_and(|partitions| partitions.missed.is_empty())
    }

    /// Whether the documents carry the properties that the service adds, as an export from it does.
    pub fn has_system_properties(&self) -> bool {
        let has =
            |name| self.paths.iter().chain(&self.non_scalar_paths).any(|known| known.path == Path::top(name));
        has("_etag") && has("_self")
    }
}
