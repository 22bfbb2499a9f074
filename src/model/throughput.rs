//! The RU/s that a key needs.
//!
//! RU/s is divided evenly among physical partitions, so a container needs their number times the busiest
//! one's demand. Storage skew, hot spots and fan-out all land in that one figure.

use super::demand::{Demand, NamedLoad};
use super::placement::{PhysicalPartition, partitions_holding};
use super::{Conditions, Projection, ValueTree};
use crate::cosmos::account::Capacity;
use crate::cosmos::limits::{AUTOSCALE_LEAST_SHARE, KEY_LEVELS};
use crate::data::{Key, KeyValue};
use crate::infer::Lead;
use crate::model::index_of_largest;
use crate::workload::Workload;

/// The load that no number of partitions can divide.
#[derive(Clone, Debug)]
pub struct HotSpot {
    pub ru: f64,
    pub cause: HotSpotCause,
}

#[derive(Clone, Debug, PartialEq)]
pub enum HotSpotCause {
    /// One logical partition.
    Value(KeyValue),
    /// One that has this share of the latest writes, and less of the input as a whole.
    Newcomer { value: KeyValue, share: f64 },
    /// Whichever value of the first level, or of the whole key, is current, with its share of the new documents.
    Moment { share: f64, is_whole_key: bool },
    /// The queries that visit every partition.
    FanOut,
}

/// The physical partitions of a container at one size, and the load on each.
pub struct Layout {
    /// These are in hash order.
    pub partitions: Vec<PhysicalPartition>,
    pub loads_ru: Vec<f64>,
    /// This is at least the largest of `loads_ru`, because light values and the heat of a moment have no
    /// fixed place.
    pub busiest_ru: f64,
}

/// The load that a container has to carry, whatever its size.
pub(super) struct ContainerLoad<'a> {
    pub demand: &'a Demand,
    pub moment_share: Option<f64>,
    pub hot_spot: HotSpot,
    /// The most that one physical partition serves.
    pub limit_ru: f64,
}

impl Layout {
    /// A serverless account pays for each request, and so not for skew.
    pub fn needed_ru(&self, capacity: Capacity) -> f64 {
        match capacity {
            Capacity::Manual | Capacity::Autoscale => self.busiest_ru * self.partitions.len() as f64,
            Capacity::Serverless => self.charged_ru(),
        }
    }

    /// What all the requests are charged.
    pub fn charged_ru(&self) -> f64 {
        self.loads_ru.iter().sum()
    }

    /// Throughput and storage, in every region.
    pub(super) fn monthly_usd(&self, required_ru: f64, workload: &Workload, stored_bytes: f64) -> f64 {
        let account = workload.account;
        let billed_ru = match account.capacity {
            Capacity::Manual | Capacity::Serverless => required_ru,
            // Dynamic scaling bills each partition for its own peak.
            Capacity::Autoscale => {
                let least_ru = AUTOSCALE_LEAST_SHARE * required_ru / self.loads_ru.len() as f64;
                self.loads_ru.iter().map(|load_ru| load_ru.max(least_ru)).sum()
            }
        };
        workload.prices.month(account.capacity, billed_ru, stored_bytes) * account.billed_regions()
    }

    /// The busiest partition's load as a multiple of the average.
    pub fn skew(&self) -> f64 {
        self.busiest_ru * self.partitions.len() as f64 / self.charged_ru()
    }

    /// The first of the partitions with the largest load.
    pub fn busiest_index(&self) -> usize {
        index_of_largest(self.loads_ru.iter().copied()).expect("a layout has a partition")
    }

    /// For each number of fixed levels, how many partitions a request for one value visits on average.
    pub(super) fn partitions_visited(&self) -> [f64; KEY_LEVELS + 1] {
        std::array::from_fn(|fixed_levels| {
            self.partitions
                .iter()
                .map(|partition| partition.visited_share[fixed_levels])
                .sum::<f64>()
                .max(1.0)
        })
    }
}

impl<'a> ContainerLoad<'a> {
    pub fn new(
        demand: &'a Demand,
        moment_share: Option<f64>,
        hot_spot: HotSpot,
        conditions: &Conditions,
    ) -> Self {
        Self { demand, moment_share, hot_spot, limit_ru: conditions.partition_limit_ru() }
    }

    /// The most that one partition is asked for in a new container, where no first-level value has split.
    pub fn busiest_when_new_ru(&self, first_level: &Projection) -> f64 {
        let busiest_named_ru = self.demand.named.iter().map(NamedLoad::total_ru).fold(0.0, f64::max);
        let busiest_ru =
            self.demand.on_share(first_level.top_share).max(self.demand.fan_out_ru() + busiest_named_ru);
        busiest_ru.max(self.hot_spot.ru)
    }

    /// The container that holds these values, if it was created with this many equal ranges of the hash space.
    pub fn layout(&self, values: &ValueTree, ranges: usize) -> Layout {
        let partitions = values.physical_partitions(ranges);
        let mut loads_ru: Vec<f64> = partitions.iter().map(|partition| self.demand.on(partition)).collect();
        let mut named_visits_ru = vec![0.0; partitions.len()];
        for named in &self.demand.named {
            let holders = partitions_holding(&partitions, &named.positions);
            for index in holders.clone() {
                loads_ru[index] += named.shared_ru / holders.len() as f64;
                named_visits_ru[index] += named.each_partition_ru;
            }
        }
        for (load_ru, visits_ru) in loads_ru.iter_mut().zip(named_visits_ru) {
            *load_ru += visits_ru.min(self.demand.most_named_visits_ru);
        }

        let even_share = 1.0 / partitions.len() as f64;
        // Splits divide a range's light values among its partitions.
        let unlucky_share = values.unluckiest_light_share(ranges) * (ranges as f64 * even_share);
        let moment_ru = self.moment_share.map_or(0.0, |share| {
            self.demand.on_share(even_share) + self.demand.creates_ru * share * (1.0 - even_share)
        });
        let unplaced_ru = self.demand.on_share(unlucky_share).max(moment_ru).max(self.hot_spot.ru);
        let busiest_ru = loads_ru.iter().copied().fold(unplaced_ru, f64::max);
        Layout { partitions, loads_ru, busiest_ru }
    }
}

impl HotSpot {
    /// A logical partition is never split, and all the writes of a moment may carry one value. The hot spot
    /// is whichever of those asks for most, with the fan-out that every partition pays besides.
    pub(super) fn find(
        key: &Key,
        full_key: &Projection,
        placed_values: &ValueTree,
        demand: &Demand,
        moment_share: Option<f64>,
        undivided_moment_share: Option<f64>,
    ) -> Self {
        let fan_out_ru = demand.fan_out_ru();
        let of_value = |ru, values| HotSpot { ru, cause: HotSpotCause::Value(key.value(values)) };

        // This also stands for light values, which are not placed. It loses a tie to a value that is.
        let commonest_ru = demand.on_share(full_key.top_share) * (1.0 - 1e-9);
        let mut candidates = vec![of_value(commonest_ru, full_key.top_values(key.levels()))];

        let placed = placed_values.logical_partitions().map(|node| (demand.on_contents(node.contents), node));
        if let Some((ru, node)) = placed.max_by(|a, b| a.0.total_cmp(&b.0)) {
            candidates.push(of_value(ru, node.values.to_vec()));
        }
        for named in demand.named.iter().filter(|named| named.positions.len() == key.hashed_levels()) {
            let placed = placed_values.logical_partitions().find(|node| *node.values == named.values[..]);
            let from_data_ru = placed.map_or(fan_out_ru, |node| demand.on_contents(node.contents));
            candidates.push(of_value(from_data_ru + named.total_ru(), named.values.clone()));
        }
        for newcomer in full_key.leaders().iter().filter(|leader| leader.lead == Lead::Lately) {
            let cause = HotSpotCause::Newcomer { value: newcomer.value.clone(), share: newcomer.share };
            candidates.push(HotSpot { ru: fan_out_ru + demand.creates_ru * newcomer.share, cause });
        }
        // A tie goes to the later one, which names less of the key.
        for (share, is_whole_key) in [(undivided_moment_share, true), (moment_share, false)] {
            candidates.extend(share.map(|share| HotSpot {
                ru: fan_out_ru + demand.creates_ru * share,
                cause: HotSpotCause::Moment { share, is_whole_key },
            }));
        }

        let hottest =
            candidates.into_iter().max_by(|a, b| a.ru.total_cmp(&b.ru)).expect("there is one at least");
        if fan_out_ru > hottest.ru / 2.0 {
            HotSpot { cause: HotSpotCause::FanOut, ..hottest }
        } else {
            hottest
        }
    }
}
