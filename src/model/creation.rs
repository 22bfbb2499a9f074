//! How many physical partitions the container is created with. They are equal ranges of the first level's hash
//! space, and they never merge, so this one choice shapes the load and every day after it.

use super::throughput::ContainerLoad;
use super::{Conditions, Projection, ValueTree};
use crate::cosmos::account::Capacity;
use crate::cosmos::limits::{CONTAINER_RU, PARTITION_RU, PLANNED_PARTITION_BYTES};

/// Hashed values collide, so spreading a load takes a few of them for each partition's worth of it. Three is
/// our own allowance.
pub(super) const VALUES_FOR_EACH_PARTITION: f64 = 3.0;
/// The largest container that is modelled needs about this many partitions for its JSON.
const MOST_RANGES: usize = 300_000;
/// The search for a layout that fits adds about 8% more ranges at each step. It gives up at eight times
/// what the load calls for, and 200 more. These bound its time; they are not the service's figures.
const SEARCH_STEP_DIVISOR: usize = 12;
const SEARCH_MULTIPLE: usize = 8;
const SEARCH_EXTRA_RANGES: usize = 200;

/// The container's contents on the day of its load and at full size, which are the same if a size was given.
pub(super) struct Contents<'a> {
    pub loaded: &'a ValueTree,
    pub full: &'a ValueTree,
    pub first_level: &'a Projection,
}

impl Contents<'_> {
    /// How many partitions' worth of RU/s a load can use while its busiest first-level value is on one of them.
    pub fn partitions_kept_busy(&self) -> f64 {
        let busiest = self.full.busiest_first_level_value();
        1.0 / busiest.map_or(self.first_level.top_share, |node| node.contents.charge_share)
    }
}

/// The fewest ranges that hold the load and serve the workload. A serverless container has no say, and gets one.
pub(super) fn ranges(contents: &Contents, load: &ContainerLoad, conditions: &Conditions) -> usize {
    let account = conditions.workload.account;
    if account.capacity == Capacity::Serverless {
        return 1;
    }
    let for_bought_ru = account.ru.map_or(0.0, |ru| (ru as f64).min(CONTAINER_RU) / PARTITION_RU);
    let fewest = whole(for_storage(contents, conditions).max(for_bought_ru));
    let for_workload = fewest.max(whole(load.demand.routed_ru() / load.limit_ru));
    if load.hot_spot.ru > load.limit_ru {
        return for_workload;
    }
    let most = (SEARCH_MULTIPLE * for_workload + SEARCH_EXTRA_RANGES).min(MOST_RANGES);
    let that_fit = |values: &ValueTree| {
        let finer = std::iter::successors(Some(for_workload), |&ranges| {
            (ranges < most).then_some(ranges + 1 + ranges / SEARCH_STEP_DIVISOR)
        });
        // Splits may give the workload its partitions, so the fewest are tried first.
        let mut candidates = (fewest < for_workload).then_some(fewest).into_iter().chain(finer);
        candidates.find(|&ranges| load.layout(values, ranges).busiest_ru <= load.limit_ru)
    };
    let may_fit_from_the_start = !conditions.scale.is_loaded_whole()
        && load.busiest_when_new_ru(contents.first_level) <= load.limit_ru;
    let from_the_start = may_fit_from_the_start.then(|| that_fit(contents.loaded)).flatten();
    from_the_start.or_else(|| that_fit(contents.full)).unwrap_or(for_workload)
}

/// Whether the largest first-level value outgrows a partition during the load. It starts on one however many
/// there are, and RU/s is divided evenly, so more partitions would be paid for and wait.
pub(super) fn is_staged(first_level: &Projection, conditions: &Conditions) -> bool {
    first_level.largest_stored_bytes.value as f64 * conditions.scale.loaded_share() > PLANNED_PARTITION_BYTES
}

/// Microsoft's scaling guide gives a partition to each 40 GB. For a first level with few values, its advice is to
/// start small and let the partitions split. The quota on RU/s caps how many a container can be created with.
fn for_storage(contents: &Contents, conditions: &Conditions) -> f64 {
    let planned = contents.loaded.stored_bytes() / PLANNED_PARTITION_BYTES;
    let first_level = contents.first_level;
    let kept_busy = if is_staged(first_level, conditions) {
        contents
            .partitions_kept_busy()
            .min(first_level.distinct.value as f64 / VALUES_FOR_EACH_PARTITION)
            .floor()
    } else {
        f64::INFINITY
    };
    planned.min(kept_busy).min(conditions.workload.account.capacity.most_new_partitions())
}

fn whole(ranges: f64) -> usize {
    (ranges.ceil() as usize).clamp(1, MOST_RANGES)
}
