//! What a workload asks of a key: each operation's route and charge, summed by how the load spreads.

use std::collections::BTreeMap;

use super::Context;
use super::advice::Route;
use super::placement::{Mass, Partition};
use crate::cosmos::charge::QUERY_RU_PER_PARTITION;
use crate::data::{Grouping, Key, Level, Value};
use crate::workload::{Busy, Lookup, Operation, OperationKind, Term};

/// Requests that visit partitions by prefix: the levels that they fix, and how many values they name.
type Reach = (usize, usize);

pub struct Routed {
    pub route: Route,
    /// The charge on each partition visited.
    pub visit_ru: f64,
    /// The charge for the documents, wherever they are.
    pub document_ru: f64,
    pub reach: Vec<Reach>,
}

/// Load on one named value or prefix.
pub struct Focus {
    pub values: Vec<Value<'static>>,
    pub positions: Vec<f64>,
    /// Paid by each partition that holds it.
    pub each_ru: f64,
    /// Divided among those partitions.
    pub shared_ru: f64,
}

#[derive(Default)]
pub struct Demand {
    pub operations: Vec<Routed>,
    /// RU/s for visits that follow the data.
    visits: BTreeMap<Reach, f64>,
    /// RU/s for query results, which follow the documents.
    results: f64,
    /// RU/s for point reads and writes, which follow the documents and their sizes.
    points: f64,
    /// The part of `points` that makes new documents, and so follows the data of its moment.
    pub creates: f64,
    pub focused: Vec<Focus>,
}

impl Demand {
    pub fn new(context: &Context, key: &Key) -> Self {
        let mut demand = Self::default();
        for operation in &context.workload.operations {
            demand.add(context, key, operation);
        }
        let busy: Vec<_> = context.workload.busy.iter().flat_map(|busy| follow(context, key, busy)).collect();
        demand.concentrate(key, busy);
        demand
    }

    fn add(&mut self, context: &Context, key: &Key, operation: &Operation) {
        let (rate, depth) = (operation.per_second, key.prefixes().count());
        let lookups = operation.filter.lookups(&key.paths());
        let is_whole =
            |lookups: &Vec<Lookup>| lookups.iter().all(|lookup| lookup.len() == key.levels().len());
        let route = match &lookups {
            _ if operation.kind.is_write() => Route::Single,
            Some(lookups) if is_whole(lookups) => Route::Single,
            Some(_) if !key.is_synthetic() => Route::Prefix,
            _ => Route::FanOut,
        };
        if operation.kind.is_write() || (operation.kind == OperationKind::Read && route == Route::Single) {
            let document_ru = point_charge(context, operation);
            self.points += rate * document_ru;
            self.creates += if matches!(operation.kind, OperationKind::Create | OperationKind::Upsert) {
                rate * document_ru
            } else {
                0.0
            };
            return self.operations.push(Routed {
                route,
                visit_ru: 0.0,
                document_ru,
                reach: vec![(depth, 1)],
            });
        }

        let multiplier = context.workload.account.consistency.read_multiplier();
        let measured = operation.ru.filter(|_| operation.kind == OperationKind::Query);
        let charge = measured.unwrap_or(context.charges.query(operation.documents) * multiplier);
        let visit_ru = charge.min(QUERY_RU_PER_PARTITION * multiplier);
        let document_ru = charge - visit_ru;
        let (mut reach, mut following, mut named) = (BTreeMap::<usize, usize>::new(), BTreeMap::new(), 0.0);
        match (route, lookups, key.levels().last()) {
            // A caller who knows all but the suffix can ask for each of its values.
            (Route::FanOut, Some(lookups), Some(&Level::Suffix(_, count)))
                if lookups.iter().all(|lookup| lookup.len() + 1 >= key.levels().len()) =>
            {
                reach.insert(depth, lookups.len() * count as usize);
                following.clone_from(&reach);
            }
            (Route::Single | Route::Prefix, Some(lookups), _) => {
                for lookup in &lookups {
                    let fixed = lookup.len().min(depth);
                    *reach.entry(fixed).or_default() += 1;
                    let values = literals(key, lookup);
                    if values.is_empty() {
                        *following.entry(fixed).or_default() += 1;
                        continue;
                    }
                    let (visit, documents) = (rate * visit_ru, rate * document_ru / lookups.len() as f64);
                    let is_all_named = values.len() == lookup.len();
                    self.focus(
                        key,
                        values,
                        if is_all_named { visit } else { 0.0 },
                        documents + if is_all_named { 0.0 } else { visit },
                    );
                    named += 1.0 / lookups.len() as f64;
                }
            }
            _ => {
                reach.insert(0, 1);
                following.clone_from(&reach);
            }
        }
        following.into_iter().for_each(|reach| *self.visits.entry(reach).or_default() += rate * visit_ru);
        self.results += rate * document_ru * (1.0 - named);
        self.operations.push(Routed { route, visit_ru, document_ru, reach: reach.into_iter().collect() });
    }

    fn focus(&mut self, key: &Key, values: Vec<Value<'static>>, each_ru: f64, shared_ru: f64) {
        let positions: Vec<f64> = key.positions(&values);
        match self.focused.iter_mut().find(|focus| focus.positions == positions) {
            Some(focus) => {
                (focus.each_ru, focus.shared_ru) = (focus.each_ru + each_ru, focus.shared_ru + shared_ru)
            }
            None => self.focused.push(Focus { values, positions, each_ru, shared_ru }),
        }
    }

    /// Moves each busy value's share of the routed load onto it.
    fn concentrate(&mut self, key: &Key, busy: Vec<(Vec<Value<'static>>, f64)>) {
        let rest = 1.0 - busy.iter().map(|(_, share)| share).sum::<f64>();
        for (values, share) in busy {
            let known = key.hashed(&values).len();
            let visits = |depths: std::ops::RangeInclusive<usize>| -> f64 {
                self.visits.iter().filter(|((depth, _), _)| depths.contains(depth)).map(|(_, ru)| ru).sum()
            };
            self.focus(
                key,
                values,
                share * visits(1..=known),
                share * (visits(known + 1..=usize::MAX) + self.results + self.points),
            );
        }
        self.visits.iter_mut().filter(|((depth, _), _)| *depth > 0).for_each(|(_, ru)| *ru *= rest);
        (self.results, self.points, self.creates) =
            (self.results * rest, self.points * rest, self.creates * rest);
    }

    /// The RU/s that a partition is asked for, apart from named values.
    pub fn on(&self, partition: &Partition) -> f64 {
        let visits = self
            .visits
            .iter()
            .map(|(&(depth, values), ru)| ru * (partition.visited[depth] * values as f64).min(1.0));
        visits.sum::<f64>() + self.results * partition.mass.requests + self.points * partition.mass.charge
    }

    /// The same for a partition that holds just this share of the documents.
    pub fn on_share(&self, requests: f64, charge: f64) -> f64 {
        let mut partition = Partition { mass: Mass { stored: 0.0, requests, charge }, ..Default::default() };
        partition.visited.fill(requests);
        partition.visited[0] = 1.0;
        self.on(&partition)
    }

    /// What every partition pays for queries that visit them all.
    pub fn fan_out_ru(&self) -> f64 {
        self.on_share(0.0, 0.0)
    }

    /// The RU/s of the whole workload on one partition.
    pub fn total(&self) -> f64 {
        self.on_share(1.0, 1.0)
            + self.focused.iter().map(|focus| focus.each_ru + focus.shared_ru).sum::<f64>()
    }
}

pub fn point_charge(context: &Context, operation: &Operation) -> f64 {
    let charges = &context.charges;
    let changed = if operation.changes.is_empty() { 2.0 } else { operation.changes.len() as f64 };
    let each = match operation.kind {
        OperationKind::Read | OperationKind::Query => {
            charges.read() * context.workload.account.consistency.read_multiplier()
        }
        OperationKind::Create | OperationKind::Delete | OperationKind::Transaction => charges.create(),
        OperationKind::Upsert => charges.create().max(charges.replace(changed)),
        OperationKind::Replace => charges.replace(changed),
        OperationKind::Patch => charges.patch(changed),
    };
    operation.ru.unwrap_or(each * operation.documents)
}

/// The leading levels that a lookup gives as literals, if they are enough to place it.
fn literals(key: &Key, lookup: &Lookup) -> Vec<Value<'static>> {
    let values: Vec<_> = lookup
        .iter()
        .map_while(|term| if let Term::Literal(value) = term { Some(value.clone()) } else { None })
        .collect();
    let is_computed = key.levels().iter().any(|level| !matches!(level, Level::Path(_)));
    if key.is_synthetic() && (is_computed || values.len() < key.levels().len()) { Vec::new() } else { values }
}

/// The key values that a busy value's requests go to, each with its share of all requests.
fn follow(context: &Context, key: &Key, busy: &Busy) -> Vec<(Vec<Value<'static>>, f64)> {
    context.profile.follow_busy_value(busy, key).into_iter().map(|busy| (busy.values, busy.share)).collect()
}
