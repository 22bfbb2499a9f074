//! What a pass is to measure, given what the last one showed.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Profile;
use crate::data::Grouping;

/// In a sorted input, each block of the survey shows a different value, and any of them may be heavy.
const MOST_WATCHED: usize = 2048;
/// A path is always kept if one document in this many has it. That is a quarter of the share that gets it
/// reported, because a survey's count is rough.
const DOCUMENTS_FOR_EACH_KEPT: u64 = 400;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    pub(super) groupings: Vec<PlannedGrouping>,
    /// The ids of the paths that are kept however many others there are.
    pub(super) kept_paths: BTreeSet<u64>,
    /// This spares copying rows that would only be pushed out of the sample later.
    pub(super) sample_ceiling: u64,
    /// An earlier pass has settled the paths and the sample.
    pub(super) is_for_groupings_only: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct PlannedGrouping {
    pub grouping: Grouping,
    /// The hashes of the values to count exactly.
    pub watched: Vec<u64>,
}

impl Plan {
    /// Counts the paths and takes a row sample, and nothing more.
    pub fn survey() -> Self {
        Self {
            groupings: Vec::new(),
            kept_paths: BTreeSet::new(),
            sample_ceiling: u64::MAX,
            is_for_groupings_only: false,
        }
    }

    /// The plan for the pass after this one, which gave `profile` from `share` of what the next will read.
    pub fn next(&self, profile: &Profile, groupings: Vec<Grouping>, share: f64) -> Self {
        let documents = profile.totals.weight.documents;
        let paths = profile.paths.iter().chain(&profile.non_scalar_paths);
        let common = paths.filter(|path| path.kinds.total() > documents / DOCUMENTS_FOR_EACH_KEPT);
        Self {
            groupings: groupings
                .into_par_iter()
                .map(|grouping| PlannedGrouping {
                    watched: self.values_to_watch(profile, &grouping),
                    grouping,
                })
                .collect(),
            kept_paths: common.map(|path| path.path.id()).collect(),
            sample_ceiling: if profile.is_settled { profile.sample.likely_ceiling(share) } else { u64::MAX },
            is_for_groupings_only: false,
        }
    }

    /// The same plan without the paths and the row sample.
    pub fn for_groupings_only(self) -> Self {
        Self { is_for_groupings_only: true, ..self }
    }

    /// The same plan for a part of the input, which a ceiling meant for the whole would leave almost unsampled.
    pub fn with_whole_sample(&self) -> Self {
        Self { sample_ceiling: u64::MAX, ..self.clone() }
    }

    /// Those that repeat in the sample, those that the last tally may have missed, and those watched before.
    fn values_to_watch(&self, profile: &Profile, grouping: &Grouping) -> Vec<u64> {
        let repeated =
            profile.sample.commonest(grouping).into_iter().take_while(|value| value.weight.documents > 1);
        let mut watched: Vec<u64> = repeated.take(MOST_WATCHED).map(|value| value.hash).collect();
        if let Some(partitions) = profile.partitions(grouping) {
            watched.extend(&partitions.missed);
        }
        if let Some(before) = self.groupings.iter().find(|planned| planned.grouping == *grouping) {
            watched.extend(&before.watched);
        }
        watched
    }
}
