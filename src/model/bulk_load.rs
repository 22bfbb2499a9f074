//! The load: what to create the container with, what to buy while it fills, and how long that takes. It
//! follows Microsoft's `scaling-provisioned-throughput-best-practices`.

use super::creation::{self, Contents};
use super::{Conditions, ValueTree};
use crate::cosmos::account::Capacity;
use crate::cosmos::limits::{CONTAINER_RU, PARTITION_RU};
use crate::units::HOUR_SECONDS;

/// A load that is over this soon is not worth more throughput.
const SHORT_LOAD_SECONDS: f64 = 600.0;
/// Few migrations can wait longer than a month for their load.
const LONG_LOAD_HOURS: f64 = 30.0 * 24.0;
/// The input needs a shuffle when its order sends one partition half as much again as an even share. Below
/// this range the measure is noise, and above it any container suffers. The figures are our own.
const TOLERATED_EXCESS: f64 = 0.5;
const LEAST_TOLERATED_CLUSTERING: f64 = 0.02;
const MOST_TOLERATED_CLUSTERING: f64 = 0.1;
/// Skew is named as the bottleneck if the load can use less than this share of the RU/s.
const LEAST_USED_SHARE: f64 = 0.7;

/// The figures of the load plan. In a serverless account, the two settings do not apply.
#[derive(Clone, Copy, Debug)]
pub struct BulkLoad {
    pub stored_bytes: f64,
    /// The physical partitions that `create_ru` gives.
    pub partitions: f64,
    /// Those that there are when the load ends.
    pub partitions_after: f64,
    pub create_ru: f64,
    /// The most that is bought. Until there are partitions enough to serve it, less is.
    pub load_ru: f64,
    pub hours: f64,
    /// The time that it would take if RU/s were raised after every split, as far as the quota.
    pub hours_if_raised: f64,
    /// The time that it would take at `create_ru`, and the RU/s that the container could then settle to.
    pub hours_if_not_raised: f64,
    pub settle_ru_if_not_raised: f64,
    pub usd: f64,
    pub bottleneck: Bottleneck,
}

/// What keeps the load from going faster.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bottleneck {
    /// It is over in minutes.
    Nothing,
    /// Every partition is at its limit.
    Partitions,
    /// The container is at its quota of RU/s.
    Quota,
    /// The partition that holds the largest first-level value is at its limit, and the others are not.
    LargestValue,
}

/// A part of the load during which the partitions stay about the same.
struct Stage {
    share_of_load: f64,
    partitions: f64,
    /// The share of the writes that the busiest partition takes.
    busiest_share: f64,
}

/// How long a load takes, and what is bought meanwhile.
#[derive(Default)]
struct Run {
    hours: f64,
    ru_hours: f64,
}

impl Run {
    /// RU/s is divided evenly, so the load goes as fast as its busiest partition can on its part.
    fn of(stages: &[Stage], total_charge: f64, most_ru: f64, capacity: Capacity) -> Self {
        let mut run = Self::default();
        for stage in stages {
            let bought_ru = most_ru.min(stage.partitions * capacity.partition_ru());
            let used_ru = bought_ru / stage.partitions / stage.busiest_share;
            let hours = total_charge * stage.share_of_load / used_ru / HOUR_SECONDS;
            run.hours += hours;
            run.ru_hours += hours * bought_ru;
        }
        run
    }
}

impl BulkLoad {
    /// `steady_ru` is what the workload needs once the load is in, or zero if that is not known.
    pub(super) fn new(contents: &Contents, ranges: usize, steady_ru: f64, conditions: &Conditions) -> Self {
        let Conditions { scale, workload, charges, .. } = conditions;
        let capacity = workload.account.capacity;
        let stored_bytes = contents.loaded.stored_bytes();
        let total_charge = scale.documents * scale.loaded_share() * charges.create();
        let partitions = (ranges as f64).min(capacity.most_new_partitions());
        let create_ru = if ranges == 1 {
            capacity.setting(steady_ru.min(capacity.new_partition_ru()), 0.0, 0.0)
        } else {
            (partitions * capacity.new_partition_ru()).min(CONTAINER_RU)
        };

        let stages = stages(contents.loaded, ranges);
        let partitions_after = stages[0].partitions;
        let is_staged = creation::is_staged(contents.first_level, conditions);
        let usable_partitions = if is_staged {
            contents.partitions_kept_busy().round().min(partitions_after)
        } else {
            partitions
        };
        let usable_ru = (usable_partitions * PARTITION_RU).min(CONTAINER_RU);
        let enough_ru = total_charge / SHORT_LOAD_SECONDS;
        let hours_at = |most_ru| Run::of(&stages, total_charge, most_ru, capacity).hours;
        // Once its partitions have split, a staged load can use more. That is worth the trouble for a long one.
        let most_ru = (partitions_after * PARTITION_RU).min(CONTAINER_RU);
        let mut wanted_ru = usable_ru.min(enough_ru).max(create_ru);
        while wanted_ru < most_ru && hours_at(wanted_ru) > LONG_LOAD_HOURS {
            wanted_ru = (2.0 * wanted_ru).min(most_ru);
        }
        let load_ru = capacity.setting(wanted_ru, stored_bytes, 0.0).min(CONTAINER_RU);

        let most_ru = if capacity == Capacity::Serverless { f64::INFINITY } else { load_ru };
        let Run { hours, ru_hours } = Run::of(&stages, total_charge, most_ru, capacity);
        let used_ru_hours = total_charge / HOUR_SECONDS;
        let billed_ru_hours = match capacity {
            Capacity::Manual | Capacity::Autoscale => ru_hours + (hours.ceil() - hours) * load_ru,
            Capacity::Serverless => used_ru_hours,
        };
        let bottleneck = if enough_ru <= usable_ru {
            Bottleneck::Nothing
        } else if load_ru >= CONTAINER_RU && capacity != Capacity::Serverless {
            Bottleneck::Quota
        } else if is_staged || used_ru_hours < LEAST_USED_SHARE * ru_hours {
            Bottleneck::LargestValue
        } else {
            Bottleneck::Partitions
        };
        let usd = workload.prices.hour(capacity, billed_ru_hours) * workload.account.billed_regions();
        Self {
            stored_bytes,
            partitions,
            partitions_after,
            create_ru,
            load_ru,
            hours,
            hours_if_raised: hours_at(most_ru.max(CONTAINER_RU)),
            hours_if_not_raised: hours_at(create_ru),
            settle_ru_if_not_raised: capacity.setting(steady_ru, stored_bytes, create_ru),
            usd,
            bottleneck,
        }
    }

    pub fn is_long(&self) -> bool {
        self.hours > LONG_LOAD_HOURS
    }

    /// `clustering` is the chance that two documents close together in the input go to one partition,
    /// beyond that of any two.
    pub fn needs_shuffle(&self, clustering: f64) -> bool {
        let tolerated = TOLERATED_EXCESS / self.partitions;
        clustering > tolerated.clamp(LEAST_TOLERATED_CLUSTERING, MOST_TOLERATED_CLUSTERING)
    }
}

/// The last half of the load, the quarter before it, and so on back to the first split. Each is taken at its
/// end, where it has the most partitions to pay for.
fn stages(loaded: &ValueTree, ranges: usize) -> Vec<Stage> {
    let mut stages = Vec::new();
    let mut share_in = 1.0;
    loop {
        let values = loaded.resized(share_in);
        let partitions = values.physical_partitions(ranges);
        let count = partitions.len() as f64;
        let unlucky_share = values.unluckiest_light_share(ranges) * ranges as f64 / count;
        let shares = partitions.iter().map(|partition| partition.contents.charge_share);
        let has_split = partitions.len() > ranges;
        stages.push(Stage {
            share_of_load: if has_split { share_in / 2.0 } else { share_in },
            partitions: count,
            busiest_share: shares.fold(unlucky_share, f64::max).min(1.0),
        });
        if !has_split {
            return stages;
        }
        share_in /= 2.0;
    }
}
