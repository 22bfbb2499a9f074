//! Where a key sends each request, and what one request is charged.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::cosmos::account::Consistency;
use crate::cosmos::charge::{Charges, QUERY_RU_PER_PARTITION};
use crate::data::{Key, Level, Value};
use crate::workload::{Lookup, Operation, OperationKind, Term};

/// An update that does not say what it changes is taken to change this many indexed values.
const ASSUMED_CHANGES: f64 = 2.0;
/// More suffixes than this reach every partition, and are not placed one by one.
const MOST_NAMED_VALUES: usize = 1000;

/// Where a request goes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Route {
    /// To named key values only.
    Single,
    /// To the partitions that hold named leading levels.
    Prefix,
    /// To every partition, or to every suffix of a synthetic key.
    FanOut,
}

/// A request's visits to the partitions that hold some values of the key's leading levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Visits {
    /// With no level fixed, the request visits every partition.
    pub fixed_levels: usize,
    pub values: usize,
}

/// One part of the container that a request goes to.
pub(super) struct Target {
    pub visits: Visits,
    /// The leading values that the query spells out. With none, the target varies with the caller.
    pub literals: Vec<Value<'static>>,
    /// No parameter narrows the target beyond its literals.
    pub is_all_literal: bool,
}

/// One operation, under one key.
pub(super) struct RoutedOperation {
    pub kind: OperationKind,
    pub route: Route,
    pub per_second: f64,
    /// It is a write, or a read whose caller knows the key, and so it needs no query.
    pub is_point: bool,
    /// The RU that a request pays on each partition that it visits.
    pub visit_charge: f64,
    /// The RU that a request pays for its documents, wherever they are.
    pub document_charge: f64,
    pub targets: Vec<Target>,
}

impl RoutedOperation {
    pub fn new(operation: &Operation, key: &Key, charges: &Charges, consistency: Consistency) -> Self {
        let lookups = operation.filter.lookups(&key.paths());
        let route = if operation.kind.is_write() { Route::Single } else { route(key, lookups.as_deref()) };
        let is_point = route == Route::Single && operation.kind != OperationKind::Query;
        if is_point {
            return Self {
                kind: operation.kind,
                route,
                per_second: operation.per_second,
                is_point,
                visit_charge: 0.0,
                document_charge: point_charge(operation, charges, consistency),
                targets: vec![Target::varying(key.hashed_levels(), 1)],
            };
        }

        // A read whose caller lacks the key becomes a query, so its measured charge no longer applies.
        let measured = operation.ru.filter(|_| operation.kind == OperationKind::Query);
        let charge = measured.unwrap_or(charges.query(operation.documents) * consistency.read_multiplier());
        let visit_charge = charge.min(QUERY_RU_PER_PARTITION * consistency.read_multiplier());
        Self {
            kind: operation.kind,
            route,
            per_second: operation.per_second,
            is_point,
            visit_charge,
            document_charge: charge - visit_charge,
            targets: query_targets(key, route, &lookups.unwrap_or_default()),
        }
    }

    pub fn visits(&self) -> Vec<Visits> {
        merge_visits(&self.targets)
    }
}

impl Target {
    fn varying(fixed_levels: usize, values: usize) -> Self {
        Self { visits: Visits { fixed_levels, values }, literals: Vec::new(), is_all_literal: false }
    }

    /// Every request for a literal goes to the same few values, so a suffix does not cool it.
    fn of_each_suffix(lookup: &Lookup, suffixes: u32) -> Option<Vec<Self>> {
        let Term::Literal(first) = lookup[0] else { return None };
        let target = |suffix: u32| Self {
            literals: vec![first.clone(), Value::Number(suffix.into())],
            is_all_literal: true,
            ..Self::varying(1, 1)
        };
        Some((1..=suffixes).map(target).collect())
    }

    fn of_lookup(key: &Key, lookup: &Lookup) -> Self {
        let literals = leading_literals(key, lookup);
        Self {
            visits: Visits { fixed_levels: lookup.len().min(key.hashed_levels()), values: 1 },
            is_all_literal: literals.len() == lookup.len(),
            literals,
        }
    }
}

/// Counts the values of the targets that fix the same number of levels.
pub(super) fn merge_visits<'a>(targets: impl IntoIterator<Item = &'a Target>) -> Vec<Visits> {
    let mut values_by_levels = BTreeMap::<usize, usize>::new();
    for target in targets {
        *values_by_levels.entry(target.visits.fixed_levels).or_default() += target.visits.values;
    }
    values_by_levels.into_iter().map(|(fixed_levels, values)| Visits { fixed_levels, values }).collect()
}

fn route(key: &Key, lookups: Option<&[Lookup]>) -> Route {
    let Some(lookups) = lookups else { return Route::FanOut };
    if lookups.iter().all(|lookup| lookup.len() == key.levels().len()) {
        Route::Single
    } else if key.is_joined() {
        Route::FanOut
    } else {
        Route::Prefix
    }
}

fn query_targets(key: &Key, route: Route, lookups: &[Lookup]) -> Vec<Target> {
    if route != Route::FanOut {
        return lookups.iter().map(|lookup| Target::of_lookup(key, lookup)).collect();
    }
    // A caller who knows all but the suffix can ask for each of its values in turn.
    if let Some(&Level::Suffix(_, suffixes)) = key.levels().last()
        && !lookups.is_empty()
        && lookups.iter().all(|lookup| lookup.len() + 1 >= key.levels().len())
    {
        let values = lookups.len() * suffixes as usize;
        let named = lookups.iter().map(|lookup| Target::of_each_suffix(lookup, suffixes));
        let named = (values <= MOST_NAMED_VALUES).then(|| named.collect::<Option<Vec<_>>>()).flatten();
        return named.map_or(vec![Target::varying(key.hashed_levels(), values)], |named| {
            named.into_iter().flatten().collect()
        });
    }
    vec![Target::varying(0, 1)]
}

/// The leading levels that a lookup gives as literals, if they are enough to place it in the hash space.
fn leading_literals(key: &Key, lookup: &Lookup) -> Vec<Value<'static>> {
    let literals: Vec<Value> = lookup
        .iter()
        .map_while(|term| match term {
            Term::Literal(value) => Some(value.clone()),
            Term::Parameter(_) => None,
        })
        .collect();
    let is_computed = key.levels().iter().any(|level| level.plain_path().is_none());
    let cannot_be_hashed = key.is_joined() && (is_computed || literals.len() < key.levels().len());
    if cannot_be_hashed { Vec::new() } else { literals }
}

/// The RU of one point read or write. A measured charge wins over the modelled one.
pub fn point_charge(operation: &Operation, charges: &Charges, consistency: Consistency) -> f64 {
    let changes = if operation.changes.is_empty() { ASSUMED_CHANGES } else { operation.changes.len() as f64 };
    let each_document = match operation.kind {
        OperationKind::Read | OperationKind::Query => charges.read() * consistency.read_multiplier(),
        OperationKind::Create | OperationKind::Delete | OperationKind::Transaction => charges.create(),
        OperationKind::Upsert => charges.create().max(charges.replace(changes)),
        OperationKind::Replace => charges.replace(changes),
        OperationKind::Patch => charges.patch(changes),
    };
    operation.ru.unwrap_or(each_document * operation.documents)
}
