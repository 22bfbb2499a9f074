//! The steps of creating and filling the container.

use crate::cosmos::account::Capacity;
use crate::cosmos::limits::CONTAINER_RU;
use crate::data::{Key, KeyKind};
use crate::model::{BulkLoad, Conditions};
use crate::units::{bytes, count, dollars, period, plural};

/// `needs_shuffle` is known only after an audit.
pub fn steps(load: &BulkLoad, needs_shuffle: Option<bool>, conditions: &Conditions) -> Vec<String> {
    let shuffle = needs_shuffle.map(|needs_shuffle| shuffle(needs_shuffle, load).to_string());
    let cost = format!("{}, for about {}", period(load.hours / 24.0), dollars(load.usd));
    if conditions.workload.account.capacity == Capacity::Serverless {
        let create = "Create the container. It starts on one physical partition.".to_string();
        return [Some(create), shuffle, Some(format!("Load: {cost}."))].into_iter().flatten().collect();
    }

    let create = format!(
        "Create the container with {} RU/s, which gives {} for {}{}.",
        count(load.create_ru),
        plural(load.partitions, "physical partition"),
        if conditions.scale.is_assumed { "the input's " } else { "" },
        bytes(load.stored_bytes)
    );
    let fill = if load.load_ru > load.create_ru {
        format!("Raise it to {} RU/s and load: {cost}.", count(load.load_ru))
    } else {
        format!("Load: {cost}.")
    };
    let basis =
        if load.is_workload_known { "" } else { ", the least allowed, or to what your workload needs" };
    let settle = format!("Settle to {} RU/s{basis}.", count(load.settle_ru));
    [Some(create), shuffle, Some(fill), Some(settle)].into_iter().flatten().collect()
}

fn shuffle(needs_shuffle: bool, load: &BulkLoad) -> &'static str {
    if !needs_shuffle {
        "The input's order already spreads the writes, so it needs no shuffle."
    } else if load.partitions > 1.0 {
        "Shuffle the input: in its present order, writes would pile on one partition at a time."
    } else {
        "The input is ordered by the key. That is harmless on one partition; shuffle a larger export."
    }
}

/// What else applies to this key.
pub fn notes(key: &Key, load: &BulkLoad) -> Vec<String> {
    let mut notes = vec![
        "A container's key cannot be changed: data that is already in one needs a copy job to a new \
         container."
            .to_string(),
    ];
    if let Some(expression) = key.expression() {
        notes.push(format!("The loader and the application must both write {expression}."));
    }
    if key.kind() == KeyKind::Hierarchical {
        notes.push(
            "Hierarchical keys are for the NoSQL API only, and need SDK versions .NET 3.33, Java 4.42, \
             JavaScript 4.0 or Python 4.6. Data Factory has gaps in its support for them, and a permission \
             cannot cover a prefix."
                .into(),
        );
    }
    if load.exceeds_quota() {
        notes.push(format!(
            "A container stops at {} RU/s unless support raises it. Ask first, or partitions will split during \
             the load.",
            count(CONTAINER_RU)
        ));
    }
    notes
}
