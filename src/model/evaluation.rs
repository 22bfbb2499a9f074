//! One key, costed from end to end.

use std::sync::Arc;

use super::ceilings::Ceilings;
use super::demand::Demand;
use super::growth::Filling;
use super::placement::partitions_holding;
use super::routing::RoutedOperation;
use super::throughput::{ContainerLoad, Layout, Throughput};
use super::{Conditions, Projection, Route, Throttling, ValueTree};
use crate::data::{Key, KeyKind, KeyValue};
use crate::infer::BusyKeyValue;

/// Hashed values collide, so spreading a load takes a few of them for each partition's worth of it. Three is
/// our own allowance.
const VALUES_FOR_EACH_PARTITION: f64 = 3.0;

/// What the input says about one key.
pub struct KeyMeasurements {
    /// There is one for each of [`Key::prefixes`]. Keys with a prefix in common share its projection.
    pub projections: Vec<Arc<Projection>>,
    /// The share of a moment's writes that one first-level value takes, if that value changes with time.
    pub moment_share: Option<f64>,
    /// Where the requests for the workload's busy values go under this key.
    pub busy: Vec<BusyKeyValue>,
}

/// One operation of the workload, under one key.
#[derive(Clone, Copy, Debug)]
pub struct OperationCost {
    pub route: Route,
    pub per_second: f64,
    /// How many physical partitions a request visits, on average.
    pub partitions_visited: f64,
    /// The RU of one request.
    pub charge: f64,
}

/// Every modelled figure of one key. Rules, the ranking and the report read these and add none.
pub struct Evaluation {
    pub key: Key,
    projections: Vec<Arc<Projection>>,
    pub moment_share: Option<f64>,
    /// The values that are known well enough to place, at their places in the hash space.
    pub values: ValueTree,
    /// These are in the workload's order.
    pub operations: Vec<OperationCost>,
    pub demand: Demand,
    pub throughput: Throughput,
    /// What to provision, with the service's minimum and steps. It is `None` if no amount is enough.
    pub required_ru: Option<f64>,
    pub monthly_usd: Option<f64>,
    /// What suffers, if the RU/s that the user means to buy is too little.
    pub throttling: Option<Throttling>,
    pub ceilings: Ceilings,
    /// This is `None` without a rate of growth, and for a key that gains values rather than bytes.
    pub filling: Option<Filling>,
}

impl Evaluation {
    pub fn new(key: Key, measurements: KeyMeasurements, conditions: &Conditions) -> Self {
        let KeyMeasurements { projections, moment_share, busy } = measurements;
        let Conditions { scale, workload, charges, .. } = conditions;
        let first_level = &projections[0];
        let full_key = &projections[projections.len() - 1];

        let values = ValueTree::new(&key, &projections, &conditions.input, *scale, charges);
        let routed: Vec<RoutedOperation> = workload
            .operations
            .iter()
            .map(|operation| RoutedOperation::new(operation, &key, charges, workload.account.consistency))
            .collect();
        let demand = Demand::new(&key, &routed, busy);

        let load = ContainerLoad::new(&values, &demand, moment_share, conditions);
        let throughput = load.throughput(&key, first_level, full_key);
        let required_ru = throughput.required_ru(workload.account.capacity, scale.stored_bytes());
        Self {
            operations: operation_costs(&routed, &throughput.layout),
            required_ru,
            monthly_usd: required_ru.map(|ru| throughput.monthly_usd(ru, workload, scale.stored_bytes())),
            throttling: workload
                .account
                .ru
                .and_then(|ru| Throttling::find(&key, &load, throughput.hot_spot.ru, ru as f64)),
            ceilings: Ceilings::new(&key, first_level, full_key, &load, &throughput.layout, scale.bytes),
            filling: conditions.growth.as_ref().and_then(|growth| growth.filling(full_key, *scale)),
            key,
            projections,
            moment_share,
            values,
            demand,
            throughput,
        }
    }

    /// The values of the first level, at full size.
    pub fn first_level(&self) -> &Projection {
        &self.projections[0]
    }

    /// The logical partitions, which are the values of the full key, at full size.
    pub fn logical_partitions(&self) -> &Projection {
        &self.projections[self.projections.len() - 1]
    }

    /// The value whose logical partition is the largest at full size.
    pub fn largest_value(&self) -> KeyValue {
        self.key.value(self.logical_partitions().top_values(self.key.levels()))
    }

    pub fn physical_partitions(&self) -> usize {
        self.throughput.layout.partitions.len()
    }

    /// The index, in hash order, of the physical partition that a logical partition is on.
    pub fn partition_holding(&self, value: &KeyValue) -> usize {
        partitions_holding(&self.throughput.layout.partitions, &self.key.positions(&value.values)).start
    }

    /// The RU/s that keys are compared by, before the service's minimum and steps.
    pub fn needed_ru(&self) -> f64 {
        self.throughput.layout.needed_ru()
    }

    /// The share of the requests that take this route.
    pub fn share_routed(&self, route: Route) -> f64 {
        let taking = self.operations.iter().filter(|operation| operation.route == route);
        // An empty `sum` is minus zero, which a report would print.
        let per_second = taking.fold(0.0, |sum, operation| sum + operation.per_second);
        per_second / self.requests_per_second().max(f64::MIN_POSITIVE)
    }

    /// How many physical partitions the average request visits.
    pub fn mean_partitions_visited(&self) -> f64 {
        let visits =
            self.operations.iter().map(|operation| operation.per_second * operation.partitions_visited);
        visits.sum::<f64>() / self.requests_per_second().max(1.0)
    }

    fn requests_per_second(&self) -> f64 {
        self.operations.iter().map(|operation| operation.per_second).sum()
    }

    /// Whether a hierarchical key has too few first-level values to spread the load of a new container.
    pub fn has_few_first_level_values(&self, limit_ru: f64) -> bool {
        let partitions_needed = self.demand.routed_ru() / limit_ru;
        self.key.kind() == KeyKind::Hierarchical
            && partitions_needed > 1.0
            && (self.first_level().distinct.value as f64) < VALUES_FOR_EACH_PARTITION * partitions_needed
    }

    /// Whether more data would relieve the key, by splitting its first-level values over partitions.
    pub fn is_relieved_by_splits(&self, limit_ru: f64) -> bool {
        self.key.kind() == KeyKind::Hierarchical && self.throughput.hot_spot.ru <= limit_ru
    }
}

fn operation_costs(routed: &[RoutedOperation], layout: &Layout) -> Vec<OperationCost> {
    let by_fixed_levels = layout.partitions_visited();
    let cost = |operation: &RoutedOperation| {
        let visits = operation.visits().into_iter();
        let visited: f64 =
            visits.map(|visits| by_fixed_levels[visits.fixed_levels] * visits.values as f64).sum();
        let partitions_visited = visited.min(layout.partitions.len() as f64);
        OperationCost {
            route: operation.route,
            per_second: operation.per_second,
            partitions_visited,
            charge: operation.visit_charge * partitions_visited + operation.document_charge,
        }
    };
    routed.iter().map(cost).collect()
}
