//! The RU/s that a workload asks for, summed by how it spreads over the partitions.
//!
//! Most load follows the data: a value with 2% of the documents is taken to get 2% of the requests. The rest
//! is aimed at values that the workload names, in a query's literal or as a busy value.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::placement::{Contents, PhysicalPartition};
use super::routing::{RoutedOperation, Visits, merge_visits};
use crate::data::{Key, Value};
use crate::infer::BusyKeyValue;
use crate::workload::OperationKind;

/// The load on one value or prefix that the workload names.
pub(super) struct NamedLoad {
    pub values: Vec<Value<'static>>,
    /// Its place in the hash space, at each level that it fixes.
    pub positions: Vec<f64>,
    /// Every partition that holds a part of it pays this in full.
    pub each_partition_ru: f64,
    /// The partitions that hold it divide this among them.
    pub shared_ru: f64,
}

#[derive(Default)]
pub struct Demand {
    /// What queries pay on each partition that they visit.
    visits_ru: BTreeMap<Visits, f64>,
    /// What queries pay for their results, which follows the number of documents.
    results_ru: f64,
    /// What point reads and writes pay, which follows the documents' number and their sizes.
    points_ru: f64,
    /// What makes new documents, which all carry the time of their moment, those of busy values too.
    pub(super) creates_ru: f64,
    pub(super) named: Vec<NamedLoad>,
    /// The most that visits to named values cost one partition. A query visits it once, for however many of them.
    pub(super) most_named_visits_ru: f64,
}

impl NamedLoad {
    pub fn total_ru(&self) -> f64 {
        self.on_each_of(1)
    }

    /// What each of the partitions that hold it is asked for.
    pub fn on_each_of(&self, holders: usize) -> f64 {
        self.each_partition_ru + self.shared_ru / holders as f64
    }
}

impl Demand {
    pub(super) fn new(key: &Key, operations: &[RoutedOperation], busy: Vec<BusyKeyValue>) -> Self {
        let mut demand = Self::default();
        for operation in operations {
            if operation.is_point {
                demand.add_point_operation(operation);
            } else {
                demand.add_query(key, operation);
            }
        }
        demand.move_to_busy_values(key, busy);
        demand
    }

    fn add_point_operation(&mut self, operation: &RoutedOperation) {
        let ru = operation.per_second * operation.document_charge;
        self.points_ru += ru;
        if matches!(operation.kind, OperationKind::Create | OperationKind::Upsert) {
            self.creates_ru += ru;
        }
    }

    fn add_query(&mut self, key: &Key, query: &RoutedOperation) {
        let visit_ru = query.per_second * query.visit_charge;
        let results_ru = query.per_second * query.document_charge;
        let targets = query.targets.len() as f64;

        if query.targets.iter().any(|target| target.is_all_literal && !target.literals.is_empty()) {
            self.most_named_visits_ru += visit_ru;
        }
        let mut named_share = 0.0;
        for target in query.targets.iter().filter(|target| !target.literals.is_empty()) {
            let named = self.named_load(key, &target.literals);
            if target.is_all_literal {
                named.each_partition_ru += visit_ru;
                named.shared_ru += results_ru / targets;
            } else {
                // A parameter picks one place under the literals, so the visits are divided too.
                named.shared_ru += results_ru / targets + visit_ru;
            }
            named_share += 1.0 / targets;
        }
        for visits in merge_visits(query.targets.iter().filter(|target| target.literals.is_empty())) {
            *self.visits_ru.entry(visits).or_default() += visit_ru;
        }
        self.results_ru += results_ru * (1.0 - named_share);
    }

    /// The entry for these values, which is added if it is new.
    fn named_load(&mut self, key: &Key, values: &[Value<'static>]) -> &mut NamedLoad {
        let positions = key.positions(values);
        let known = self.named.iter().position(|named| named.positions == positions);
        let index = known.unwrap_or_else(|| {
            self.named.push(NamedLoad {
                values: values.to_vec(),
                positions,
                each_partition_ru: 0.0,
                shared_ru: 0.0,
            });
            self.named.len() - 1
        });
        &mut self.named[index]
    }

    /// Gives each busy value its share of the routed load, and leaves the rest to follow the data.
    fn move_to_busy_values(&mut self, key: &Key, busy: Vec<BusyKeyValue>) {
        for BusyKeyValue { values, share } in &busy {
            let known_levels = values.len().min(key.hashed_levels());
            let to_all_of_it = self.visits_ru_fixing(1..=known_levels, *share);
            let to_part_of_it = self.visits_ru_fixing(known_levels + 1..=usize::MAX, *share)
                + share * (self.results_ru + self.points_ru);
            let named = self.named_load(key, values);
            named.each_partition_ru += to_all_of_it;
            named.shared_ru += to_part_of_it;
        }

        let rest = 1.0 - busy.iter().map(|busy| busy.share).sum::<f64>();
        for (visits, ru) in &mut self.visits_ru {
            // A query that fans out visits every partition, whichever value it is about.
            if visits.fixed_levels > 0 {
                self.most_named_visits_ru += *ru * (1.0 - rest);
                *ru *= rest;
            }
        }
        self.results_ru *= rest;
        self.points_ru *= rest;
    }

    /// What a value with this share of the requests pays. A query that names several values is that much likelier to
    /// visit it.
    fn visits_ru_fixing(&self, levels: RangeInclusive<usize>, share: f64) -> f64 {
        self.visits_ru
            .iter()
            .filter(|(visits, _)| levels.contains(&visits.fixed_levels))
            .map(|(visits, ru)| ru * (share * visits.values as f64).min(1.0))
            .sum()
    }

    /// The RU/s that follows the data onto this partition. Named values come on top.
    pub(super) fn on(&self, partition: &PhysicalPartition) -> f64 {
        let visits_ru = self.visits_ru.iter().map(|(visits, ru)| {
            let chance_of_a_visit = partition.visited_share[visits.fixed_levels] * visits.values as f64;
            ru * chance_of_a_visit.min(1.0)
        });
        visits_ru.sum::<f64>()
            + self.results_ru * partition.contents.request_share
            + self.points_ru * partition.contents.charge_share
    }

    /// The RU/s that follows the data onto a partition that holds this and nothing else.
    pub(super) fn on_contents(&self, contents: Contents) -> f64 {
        let mut partition = PhysicalPartition { contents, ..Default::default() };
        partition.visited_share.fill(contents.request_share);
        partition.visited_share[0] = 1.0;
        self.on(&partition)
    }

    /// The RU/s that follows the data onto a partition with this share of the documents, of ordinary size.
    pub(super) fn on_share(&self, share: f64) -> f64 {
        self.on_contents(Contents { stored_bytes: 0.0, request_share: share, charge_share: share })
    }

    /// What every partition pays for the queries that visit them all.
    pub fn fan_out_ru(&self) -> f64 {
        self.on_share(0.0)
    }

    /// The RU/s of the whole workload, were it all on one partition.
    pub fn total_ru(&self) -> f64 {
        let visits_ru: f64 = self.named.iter().map(|named| named.each_partition_ru).sum();
        let shared_ru: f64 = self.named.iter().map(|named| named.shared_ru).sum();
        self.on_share(1.0) + visits_ru.min(self.most_named_visits_ru) + shared_ru
    }

    /// The part of the total that more partitions can divide among them.
    pub fn routed_ru(&self) -> f64 {
        self.total_ru() - self.fan_out_ru()
    }
}
