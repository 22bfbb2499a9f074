//! What is throttled when the user buys less RU/s than a key needs.

use super::ValueTree;
use super::placement::partitions_holding;
use super::throughput::{ContainerLoad, Layout};
use crate::data::{Key, KeyValue, Value};

// These three only decide what the report names, and are our own choice.

/// The heat is put down to the moment's writes if it is this far above the load of any fixed partition.
const MOVING_HEAT_RATIO: f64 = 1.05;
/// A value is named as the cause if it asks for this share of its partition's load.
const CAUSE_SHARE: f64 = 0.1;
const NEIGHBOURS_NAMED: usize = 3;

/// The busiest physical partition, when its part of the RU/s is less than it is asked for.
#[derive(Clone, Debug)]
pub struct Throttling {
    pub bought_ru: f64,
    /// Its index in hash order, or `None` if the heat moves with time.
    pub partition: Option<usize>,
    pub partitions: usize,
    /// What each partition is given.
    pub allowance_ru: f64,
    /// What this one is asked for.
    pub demand_ru: f64,
    /// The value that asks for most, if one stands out.
    pub cause: Option<KeyValue>,
    /// The other values on the partition, which are throttled with it.
    pub neighbours: Vec<KeyValue>,
}

/// A value on the busiest partition, and the load that it brings.
struct Resident<'a> {
    values: &'a [Value<'static>],
    ru: f64,
}

impl Throttling {
    pub(super) fn find(
        key: &Key,
        values: &ValueTree,
        load: &ContainerLoad,
        layout: &Layout,
        bought_ru: f64,
    ) -> Option<Self> {
        let allowance_ru = (bought_ru / layout.partitions.len() as f64).min(load.limit_ru);
        if layout.busiest_ru <= allowance_ru {
            return None;
        }
        let index = layout.busiest_index();
        let is_moving =
            load.moment_share.is_some() && layout.busiest_ru > MOVING_HEAT_RATIO * layout.loads_ru[index];

        let mut residents = residents(values, load, layout, index);
        let stands_out = residents.first().is_some_and(|first| first.ru > CAUSE_SHARE * layout.busiest_ru);
        if is_moving || !stands_out {
            residents.clear();
        }
        let mut named = residents.iter().map(|resident| key.value(resident.values.to_vec()));
        Some(Self {
            bought_ru,
            partition: (!is_moving).then_some(index),
            partitions: layout.partitions.len(),
            allowance_ru,
            demand_ru: layout.busiest_ru,
            cause: named.next(),
            neighbours: named.take(NEIGHBOURS_NAMED).collect(),
        })
    }
}

/// The heavy first-level values and the named values on one partition, busiest first.
fn residents<'a>(
    values: &'a ValueTree,
    load: &ContainerLoad<'a>,
    layout: &Layout,
    index: usize,
) -> Vec<Resident<'a>> {
    let demand = load.demand;
    let mut residents: Vec<Resident> = values
        .first_level_values_on(&layout.partitions[index])
        .map(|node| Resident {
            values: &node.values,
            ru: demand.on_contents(node.contents) - demand.fan_out_ru(),
        })
        .collect();
    for named in &demand.named {
        if !partitions_holding(&layout.partitions, &named.positions).contains(&index) {
            continue;
        }
        match residents.iter_mut().find(|resident| resident.values == named.values) {
            Some(resident) => resident.ru += named.total_ru(),
            None => residents.push(Resident { values: &named.values, ru: named.total_ru() }),
        }
    }
    residents.sort_by(|a, b| b.ru.total_cmp(&a.ru));
    residents
}
