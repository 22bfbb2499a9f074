//! What settles a near tie in RU/s. This table is the product's policy: to change it, reorder it.

use super::candidates::dividers;
use crate::cosmos::limits::{LOGICAL_PARTITION_BYTES, WARNING_SHARE};
use crate::data::Level;
use crate::infer::{Inferences, Role};
use crate::model::{Conditions, Evaluation, Route};

/// The way in which a key lost. `report::wording` has a sentence for each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TieBreak {
    FansOutMore,
    HasGaps,
    MayFill,
    HasIdleLevel,
    EndsWithId,
    NearLimit,
    VisitsMorePartitions,
    HasMoreLevels,
    IsSynthetic,
    RoutesFewerToOneValue,
    LessClearlyAnIdentifier,
    LargerLargestPartition,
    FewerFirstLevelValues,
}

pub struct Entry {
    pub name: TieBreak,
    /// Lower is better. A ratio is measured as its logarithm, so a slack of 0.05 is about 5%.
    pub measure: fn(&Contender) -> f64,
    /// A difference of this much or less does not count.
    pub slack: f64,
}

pub struct Contender<'a> {
    pub evaluation: &'a Evaluation,
    pub inferences: &'a Inferences,
    pub conditions: &'a Conditions,
}

/// Shares that are sums of the same rates can differ by this much.
const ROUNDING: f64 = 1e-9;

/// The first entry that tells two keys apart decides. The slacks are our own judgement.
pub const TIE_BREAKS: &[Entry] = &[
    Entry {
        name: TieBreak::FansOutMore,
        measure: |key| key.evaluation.share_routed(Route::FanOut),
        slack: ROUNDING,
    },
    Entry { name: TieBreak::HasGaps, measure: |key| key.has_gaps().into(), slack: 0.0 },
    // Room under the limit is worth giving up transactions for, but not at a size that we made up.
    Entry { name: TieBreak::MayFill, measure: |key| key.may_fill().into(), slack: 0.0 },
    Entry { name: TieBreak::HasIdleLevel, measure: |key| key.has_idle_level().into(), slack: 0.0 },
    Entry { name: TieBreak::EndsWithId, measure: |key| key.has_unique_level().into(), slack: 0.0 },
    Entry { name: TieBreak::NearLimit, measure: |key| key.is_near_limit().into(), slack: 0.0 },
    Entry {
        name: TieBreak::VisitsMorePartitions,
        measure: |key| key.evaluation.mean_partitions_visited().max(1.0).ln(),
        slack: 0.2,
    },
    Entry {
        name: TieBreak::HasMoreLevels,
        measure: |key| key.evaluation.key.levels().len() as f64,
        slack: 0.0,
    },
    Entry {
        name: TieBreak::IsSynthetic,
        measure: |key| key.evaluation.key.is_synthetic().into(),
        slack: 0.0,
    },
    Entry {
        name: TieBreak::RoutesFewerToOneValue,
        measure: |key| -key.evaluation.share_routed(Route::Single),
        slack: ROUNDING,
    },
    Entry { name: TieBreak::LessClearlyAnIdentifier, measure: |key| key.doubt_of_paths().into(), slack: 0.0 },
    Entry {
        name: TieBreak::LargerLargestPartition,
        measure: |key| key.largest_stored_bytes().ln(),
        slack: 0.02,
    },
    Entry {
        name: TieBreak::FewerFirstLevelValues,
        measure: |key| -(key.evaluation.first_level().distinct.value as f64).ln(),
        slack: 0.05,
    },
];

impl Contender<'_> {
    fn largest_stored_bytes(&self) -> f64 {
        self.evaluation.logical_partitions().largest_stored_bytes.value as f64
    }

    /// Whether it comes near the limit before the horizon. A range that reaches over the limit is no reason to give
    /// up the key that callers name. But a last level that none names is there only to make room, so it has to be
    /// shown to. And where it is unknown how values grow, the best figure says little.
    fn may_fill(&self) -> bool {
        let worst = self.evaluation.worst_stored_bytes;
        let is_named = |level: &Level| {
            level.plain_path().is_some_and(|path| self.conditions.workload.rate_pinning(&[path]) > 0.0)
        };
        let only_makes_room = matches!(self.evaluation.key.levels(), [_, .., last] if !is_named(last));
        let lifetimes = self.evaluation.logical_partitions().lifetimes();
        let needs_proof = only_makes_room || lifetimes.may_last || lifetimes.busy_days.is_some();
        let is_on_timeline = !self.conditions.scale.is_assumed || self.conditions.life.is_some();
        is_on_timeline
            && (worst.value as f64 > WARNING_SHARE * LOGICAL_PARTITION_BYTES
                || (needs_proof && worst.high as f64 > LOGICAL_PARTITION_BYTES))
    }

    /// Whether some documents have no value for one of its levels.
    fn has_gaps(&self) -> bool {
        let mut paths = self.evaluation.key.paths().into_iter().filter_map(|path| self.inferences.path(path));
        paths.any(|path| path.facts.has_gaps())
    }

    fn is_near_limit(&self) -> bool {
        self.largest_stored_bytes() > WARNING_SHARE * LOGICAL_PARTITION_BYTES
    }

    /// A level that neither routes nor is a natural part of those before it makes room as the id would. But every
    /// read has to know it too, and the transactions that it keeps are of documents that nothing else joins.
    fn has_idle_level(&self) -> bool {
        let (key, workload) = (&self.evaluation.key, &self.conditions.workload);
        let paths = key.paths();
        let is_idle = |place: usize| {
            // The assumed read knows every identifier, which does not make a driver a part of a rider.
            let is_natural = || dividers::is_parent(paths[place - 1], paths[place], self.inferences);
            (workload.rate_pinning(&paths[..=place]) == 0.0 || (workload.is_assumed && !is_natural()))
                && !dividers::after(&paths[..place], self.inferences).contains(&paths[place])
        };
        key.is_hierarchical() && (1..paths.len()).any(is_idle)
    }

    fn has_unique_level(&self) -> bool {
        let key = &self.evaluation.key;
        key.is_hierarchical() && key.paths().into_iter().any(|path| self.inferences.is_unique(path))
    }

    /// The doubt about its worst path. Not being an identifier counts for more than being a second id.
    fn doubt_of_paths(&self) -> u8 {
        let paths = self.evaluation.key.paths().into_iter().filter_map(|path| self.inferences.path(path));
        let doubts = paths.map(|path| {
            let is_second_id = path.is_unique && !self.inferences.is_id(path.path());
            2 * u8::from(path.role != Role::Identifier) + u8::from(is_second_id)
        });
        doubts.max().unwrap_or(0)
    }
}
