//! How to create and fill the container, after Microsoft's `scaling-provisioned-throughput-best-practices`.
//!
//! This sizes the container at its creation, by that guide's formula. [`super::throughput`] sizes it when it
//! is full, after splits and after any ranges that a hot partition calls for, and so may count more.

use super::{Conditions, Evaluation};
use crate::cosmos::account::Capacity;
use crate::cosmos::limits::{
    CONTAINER_RU, MANUAL_RU_PER_NEW_PARTITION, PARTITION_RU, PLANNED_PARTITION_BYTES,
};
use crate::cosmos::price::Prices;
use crate::units::HOUR_SECONDS;

/// A load that is over this soon is not worth more throughput.
const SHORT_LOAD_SECONDS: f64 = 600.0;
/// The input needs a shuffle when its order sends one partition half as much again as an even share. Below
/// this range the measure is noise, and above it any container suffers. The figures are our own.
const TOLERATED_EXCESS: f64 = 0.5;
const LEAST_TOLERATED_CLUSTERING: f64 = 0.02;
const MOST_TOLERATED_CLUSTERING: f64 = 0.1;

/// What is to be loaded, and into what.
#[derive(Clone, Copy)]
struct LoadInputs {
    stored_bytes: f64,
    /// The RU that writing every document costs.
    total_charge: f64,
    /// What the workload needs afterwards, or zero if that is not known.
    steady_ru: f64,
    /// The largest share of the documents that starts on one partition.
    top_share: f64,
    capacity: Capacity,
    prices: Prices,
    regions: f64,
}

/// The figures of the load plan. In a serverless account, the three settings do not apply.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BulkLoad {
    pub stored_bytes: f64,
    pub partitions: f64,
    pub create_ru: f64,
    pub load_ru: f64,
    pub settle_ru: f64,
    /// Whether `settle_ru` serves a known workload, rather than being only the least that is allowed.
    pub is_workload_known: bool,
    pub hours: f64,
    pub usd: f64,
}

impl BulkLoad {
    /// Plans for the full size if the user gave one, and otherwise for the input.
    pub fn new(evaluation: &Evaluation, conditions: &Conditions) -> Self {
        let Conditions { scale, workload, .. } = conditions;
        let share_loaded = if scale.is_assumed { 1.0 / scale.factor } else { 1.0 };
        let steady_ru = match workload.account.ru {
            Some(bought_ru) => bought_ru as f64,
            None if evaluation.throughput.fits && !workload.is_assumed => evaluation.needed_ru().round(),
            None => 0.0,
        };
        let inputs = LoadInputs {
            stored_bytes: scale.stored_bytes() * share_loaded,
            total_charge: scale.documents * share_loaded * conditions.charges.create(),
            steady_ru,
            top_share: evaluation.first_level().top_share,
            capacity: workload.account.capacity,
            prices: workload.prices,
            regions: workload.account.regions.into(),
        };
        inputs.plan()
    }

    /// `clustering` is the chance that two documents close together in the input go to one partition,
    /// beyond that of any two.
    pub fn needs_shuffle(&self, clustering: f64) -> bool {
        let tolerated = TOLERATED_EXCESS / self.partitions;
        clustering > tolerated.clamp(LEAST_TOLERATED_CLUSTERING, MOST_TOLERATED_CLUSTERING)
    }

    /// Whether loading at full speed would take more RU/s than a container may have.
    pub fn exceeds_quota(&self) -> bool {
        self.partitions * PARTITION_RU > CONTAINER_RU
    }
}

impl LoadInputs {
    fn plan(&self) -> BulkLoad {
        let for_storage = self.stored_bytes / PLANNED_PARTITION_BYTES;
        let partitions = for_storage.max(self.steady_ru / PARTITION_RU).ceil().max(1.0);
        let load_ru = self.load_ru(partitions);
        let hours = self.total_charge / self.usable_ru(partitions, load_ru) / HOUR_SECONDS;
        let usd_in_one_region = match self.capacity {
            Capacity::Manual | Capacity::Autoscale => self.prices.hour(self.capacity, load_ru) * hours.ceil(),
            Capacity::Serverless => self.prices.hour(self.capacity, self.total_charge / HOUR_SECONDS),
        };
        BulkLoad {
            stored_bytes: self.stored_bytes,
            partitions,
            create_ru: self.create_ru(partitions),
            load_ru,
            settle_ru: self.capacity.setting(self.steady_ru, self.stored_bytes, load_ru),
            is_workload_known: self.steady_ru > 0.0,
            hours,
            usd: usd_in_one_region * self.regions,
        }
    }

    /// The RU/s that a container is created with decides how many partitions it starts with.
    fn create_ru(&self, partitions: f64) -> f64 {
        let each_ru =
            if self.capacity == Capacity::Manual { MANUAL_RU_PER_NEW_PARTITION } else { PARTITION_RU };
        if partitions == 1.0 {
            self.capacity.setting(self.steady_ru.min(each_ru), self.stored_bytes, 0.0)
        } else {
            (partitions * each_ru).min(CONTAINER_RU)
        }
    }

    /// This is the most that the partitions serve without splitting, unless the load is small.
    fn load_ru(&self, partitions: f64) -> f64 {
        if partitions == 1.0 {
            let enough_ru = (self.total_charge / SHORT_LOAD_SECONDS).max(self.steady_ru);
            self.capacity.setting(enough_ru.min(PARTITION_RU), self.stored_bytes, 0.0)
        } else {
            (partitions * PARTITION_RU).min(CONTAINER_RU)
        }
    }

    /// A load goes no faster than its largest first-level value can be written to one partition.
    fn usable_ru(&self, partitions: f64, load_ru: f64) -> f64 {
        let limit_ru = self.capacity.partition_ru();
        let available_ru = match self.capacity {
            Capacity::Manual | Capacity::Autoscale => load_ru,
            // A serverless container starts on one partition, and gains more only by filling. The k-th part
            // of the load runs on k partitions, and the sum of 1/k is about 1 + ln(n).
            Capacity::Serverless => limit_ru * partitions / (1.0 + partitions.ln()),
        };
        available_ru.min(limit_ru / self.top_share)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::units::GB;

    #[test]
    fn a_terabyte_follows_microsofts_worked_example() {
        let inputs = LoadInputs {
            stored_bytes: 1000.0 * GB,
            total_charge: 1e9 * 10.0,
            steady_ru: 0.0,
            top_share: 1e-9,
            capacity: Capacity::Manual,
            prices: Prices::default(),
            regions: 1.0,
        };
        let BulkLoad { partitions, create_ru, load_ru, settle_ru, hours, .. } = inputs.plan();
        assert_eq!((partitions, create_ru, load_ru, settle_ru), (25.0, 150_000.0, 250_000.0, 2500.0));
        assert!((hours - 11.1).abs() < 0.05, "{hours}");
        assert_eq!(LoadInputs { capacity: Capacity::Autoscale, ..inputs }.plan().create_ru, 250_000.0);
    }
}
