//! One key, costed from end to end.

use std::sync::Arc;

use super::ceilings::Ceilings;
use super::course::{Course, FORECAST_MULTIPLES};
use super::creation::{self, VALUES_FOR_EACH_PARTITION};
use super::demand::Demand;
use super::filling::{self, Filling};
use super::placement::partitions_holding;
use super::projection::rows_needed;
use super::routing::RoutedOperation;
use super::throughput::{ContainerLoad, HotSpot, Layout};
use super::{Conditions, Pace, Projection, Route, Simulation, ValueTree};
use crate::cosmos::limits::LOGICAL_PARTITION_BYTES;
use crate::data::{Key, KeyValue};
use crate::infer::BusyKeyValue;
use crate::sketch::{Estimate, Point};

/// A first level has few values if the average one has to split over this many partitions.
const PARTITIONS_FOR_EACH_OF_FEW_VALUES: f64 = 3.0;
/// A busiest partition within this multiple of the average is as even as the modelled charges can tell.
const EVEN_SKEW: f64 = 1.1;

/// What the input says about one key.
pub struct KeyMeasurements {
    /// There is one for each of [`Key::prefixes`]. Keys with a prefix in common share its projection.
    pub projections: Vec<Arc<Projection>>,
    /// The share of a moment's writes that one first-level value takes, if that value changes with time.
    pub moment_share: Option<f64>,
    /// The same for one logical partition of a hierarchical key.
    pub undivided_moment_share: Option<f64>,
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
    pub simulation: Simulation,
    /// The most that one logical partition stores before the horizon.
    pub worst_stored_bytes: Estimate,
    pub ceilings: Ceilings,
    /// This is `None` without a rate of growth, and for a key that gains values rather than bytes.
    pub filling: Option<Filling>,
}

impl Evaluation {
    pub fn new(key: Key, measurements: KeyMeasurements, conditions: &Conditions) -> Self {
        let KeyMeasurements { projections, moment_share, undivided_moment_share, busy } = measurements;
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

        let hot_spot = HotSpot::find(&key, full_key, &values, &demand, moment_share, undivided_moment_share);
        let load = ContainerLoad::new(&demand, moment_share, hot_spot, conditions);
        let simulation = Simulation::run(&key, &values, first_level, load, conditions);
        let courses = Course::all(&key, full_key, conditions);
        Self {
            operations: operation_costs(&routed, &simulation.layout),
            ceilings: Ceilings::new(
                &key,
                first_level,
                full_key,
                &demand,
                moment_share.into_iter().chain(undivided_moment_share).reduce(f64::max),
                &simulation,
                conditions,
            ),
            worst_stored_bytes: filling::largest_stored_bytes(&courses, full_key, conditions),
            filling: conditions.life.and_then(|life| Filling::new(&courses, full_key, &life, conditions)),
            key,
            projections,
            moment_share,
            values,
            demand,
            simulation,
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
        self.simulation.full.partitions
    }

    /// The index, in hash order, of the physical partition that a logical partition is on.
    pub fn partition_holding(&self, value: &KeyValue) -> usize {
        partitions_holding(&self.simulation.layout.partitions, &self.key.positions(&value.values)).start
    }

    /// The RU/s that keys are compared by, before the service's minimum and steps.
    pub fn needed_ru(&self) -> f64 {
        self.simulation.full.needed_ru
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
        visits.sum::<f64>() / self.requests_per_second().max(f64::MIN_POSITIVE)
    }

    fn requests_per_second(&self) -> f64 {
        self.operations.iter().map(|operation| operation.per_second).sum()
    }

    /// Whether a hierarchical key has too few first-level values to spread the load of a new container.
    pub fn has_few_first_level_values(&self, limit_ru: f64) -> bool {
        let partitions_needed = self.demand.routed_ru() / limit_ru;
        self.key.is_hierarchical()
            && partitions_needed > 1.0
            && (self.first_level().distinct.value as f64) < VALUES_FOR_EACH_PARTITION * partitions_needed
    }

    /// Whether a hierarchical key's load has to wait for splits, because its first level has few values or a giant.
    pub fn is_loaded_in_stages(&self, conditions: &Conditions) -> bool {
        let values = self.first_level().distinct.value as f64;
        let has_few =
            PARTITIONS_FOR_EACH_OF_FEW_VALUES * values < self.simulation.when_loaded.partitions as f64;
        self.key.is_hierarchical()
            && creation::is_staged(self.first_level(), conditions)
            && (has_few || self.simulation.bulk_load.is_long())
    }

    /// The first-level value that takes the most of a load's charge, and its share of that.
    pub fn busiest_first_level_value(&self) -> (KeyValue, f64) {
        match self.values.busiest_first_level_value() {
            Some(node) => (self.key.value(node.values.to_vec()), node.contents.charge_share),
            None => (
                self.key.value(self.first_level().top_values(self.key.first_prefix())),
                self.first_level().top_share,
            ),
        }
    }

    /// The days until a logical partition is full, if that can be within the horizon.
    pub fn days_to_fill(&self, conditions: &Conditions) -> Option<f64> {
        self.filling.as_ref()?.first.days_within(conditions.life.as_ref()?)
    }

    /// Whether the load alone overfills a logical partition, at this point of the sample's range.
    pub fn overfills_when_loaded(&self, point: Point, conditions: &Conditions) -> bool {
        self.logical_partitions().stored_bytes_when_loaded(point, conditions.scale) > LOGICAL_PARTITION_BYTES
    }

    /// How many sampled rows would settle whether the largest partition fits until the horizon, if these do not.
    pub fn rows_needed_for_life(&self, conditions: &Conditions) -> Option<f64> {
        let Conditions { input, scale, sampling, .. } = conditions;
        // More rows show nothing new of values that may come back, or of how writes vary from period to period.
        let partitions = self.logical_partitions();
        let is_a_matter_of_rows = !partitions.lifetime().ends() && scale.factor > 1.0;
        // No number of rows takes away the margin on what is yet to be written.
        let margin = FORECAST_MULTIPLES[Point::High as usize];
        let worst = Estimate {
            value: (self.worst_stored_bytes.value as f64 * margin) as u64,
            ..self.worst_stored_bytes
        };
        let multiple = conditions.peak_multiple(Pace::Likely) * margin;
        rows_needed(worst, multiple, input, *scale, sampling)
            .filter(|_| is_a_matter_of_rows && worst.value as f64 <= LOGICAL_PARTITION_BYTES)
    }

    /// Whether the load is even and nothing fans out, so that no key could need much less RU/s.
    pub fn is_unbeatable(&self) -> bool {
        let fans_out = self.physical_partitions() > 1 && self.share_routed(Route::FanOut) > 0.0;
        !fans_out && self.simulation.layout.skew() < EVEN_SKEW
    }

    /// Whether more data would relieve the key, by splitting its first-level values over partitions.
    pub fn is_relieved_by_splits(&self, limit_ru: f64) -> bool {
        self.key.is_hierarchical() && self.simulation.hot_spot.ru <= limit_ru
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
