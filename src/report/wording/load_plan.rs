//! The steps of creating and filling the container.

use super::Masking;
use crate::cosmos::account::Capacity;
use crate::cosmos::limits::{CONTAINER_RU, LOGICAL_PARTITION_TEXT, PARTITION_RU};
use crate::model::{Bottleneck, BulkLoad, Conditions, Evaluation};
use crate::rules::ValueNames;
use crate::sketch::Point;
use crate::units::{bytes, count, dollars, percent, period, plural};

/// A faster way to load is mentioned if it is this many times as fast.
const WORTHWHILE_SPEEDING: f64 = 1.5;

/// `needs_shuffle` is known only after an audit.
pub fn steps(
    evaluation: &Evaluation,
    needs_shuffle: Option<bool>,
    conditions: &Conditions,
    masking: &Masking,
) -> Vec<String> {
    let load = &evaluation.simulation.bulk_load;
    let is_provisioned = conditions.workload.account.capacity != Capacity::Serverless;
    let steps = [
        Some(create(load, conditions)),
        needs_shuffle.map(|needs_shuffle| shuffle(needs_shuffle, load).to_string()),
        Some(fill(load, is_provisioned) + &bottleneck(evaluation, conditions, masking)),
        is_provisioned.then(|| settle(evaluation, conditions)),
    ];
    steps.into_iter().flatten().collect()
}

fn create(load: &BulkLoad, conditions: &Conditions) -> String {
    if conditions.workload.account.capacity == Capacity::Serverless {
        return "Create the container. It starts on one physical partition, and gains more only with data."
            .into();
    }
    let whose = if conditions.scale.is_loaded_whole() { "" } else { "the input's " };
    let data = format!("{whose}{}", bytes(load.stored_bytes));
    let outcome = if load.partitions_after > load.partitions {
        format!(". Splits bring that to about {} for {data}", count(load.partitions_after))
    } else {
        format!(" for {data}")
    };
    format!(
        "Create the container with {} RU/s, which gives {}{outcome}.",
        count(load.create_ru),
        plural(load.partitions, "physical partition")
    )
}

fn fill(load: &BulkLoad, is_provisioned: bool) -> String {
    let cost = format!("{}, for about {}", period(load.hours / 24.0), dollars(load.usd));
    if !is_provisioned || load.load_ru <= load.create_ru {
        format!("Load: {cost}.")
    } else if load.load_ru > load.partitions * PARTITION_RU {
        format!(
            "Load, and raise it to {} RU/s for each partition as they split, up to {}: {cost}.",
            count(PARTITION_RU),
            count(load.load_ru)
        )
    } else {
        format!("Raise it to {} RU/s and load: {cost}.", count(load.load_ru))
    }
}

fn bottleneck(evaluation: &Evaluation, conditions: &Conditions, masking: &Masking) -> String {
    match evaluation.simulation.bulk_load.bottleneck {
        Bottleneck::Nothing => String::new(),
        Bottleneck::Partitions => {
            format!(
                " The bottleneck is the {} RU/s that each partition serves.",
                count(conditions.partition_limit_ru())
            )
        }
        Bottleneck::Quota => {
            format!(" The bottleneck is the container's quota of {} RU/s.", count(CONTAINER_RU))
        }
        Bottleneck::LargestValue => {
            let (value, share) = evaluation.busiest_first_level_value();
            format!(
                " The bottleneck is the partition of {}, which takes {} of the load.",
                masking.name(&value),
                percent(share)
            )
        }
    }
}

/// Nobody should pay for a workload or a size that we made up, so those come second.
fn settle(evaluation: &Evaluation, conditions: &Conditions) -> String {
    let simulation = &evaluation.simulation;
    let least = count(simulation.when_loaded.least_ru);
    let scale = conditions.scale;
    let size = bytes(scale.bytes);
    let Some(required_ru) = simulation.full.required_ru else {
        return format!(
            "No RU/s serves the workload under this key at {size}. The least allowed is {least}."
        );
    };
    let required = count(required_ru);
    let at_full_size = if scale.is_loaded_whole() { String::new() } else { format!(" at {size}") };
    match simulation.when_loaded.required_ru {
        _ if conditions.workload.is_assumed => format!(
            "Settle to what your workload needs; {least} RU/s is the least allowed. The guessed one needs {required}{at_full_size}."
        ),
        Some(first_ru) if first_ru < required_ru => {
            format!(
                "Settle to {} RU/s, and raise it as the container grows, to {required}{at_full_size}.",
                count(first_ru)
            )
        }
        _ if conditions.workload.account.ru.is_some_and(|bought_ru| bought_ru as f64 > required_ru) => {
            format!("Settle to the RU/s that you mean to buy, or as low as {required}.")
        }
        _ if simulation.full.needed_ru < simulation.full.least_ru => {
            format!("Settle to {required} RU/s, the least that is allowed after this load.")
        }
        _ => format!("Settle to {required} RU/s."),
    }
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
pub fn notes(evaluation: &Evaluation, conditions: &Conditions, masking: &Masking) -> Vec<String> {
    let Evaluation { key, simulation, .. } = evaluation;
    let mut notes = vec![
        "A container's key cannot be changed: data that is already in one needs a copy job to a new \
         container."
            .to_string(),
    ];
    if let Some(expression) = super::computed::expression(key, masking) {
        notes.push(format!("The loader and the application must both write {expression}."));
    }
    if key.is_hierarchical() {
        notes.push(
            "Hierarchical keys are for the NoSQL API only, and need SDK versions .NET 3.33, Java 4.42, \
             JavaScript 4.0 or Python 4.6. Data Factory has gaps in its support for them, and a permission \
             cannot cover a prefix."
                .into(),
        );
    }
    let load = &simulation.bulk_load;
    if evaluation.overfills_when_loaded(Point::Value, conditions) {
        notes.push(format!("The load stops when a value reaches {LOGICAL_PARTITION_TEXT}, so this plan cannot be carried out."));
        return notes;
    }
    if let Some(ttl_days) = conditions.outlook.ttl_days.filter(|&ttl_days| load.hours / 24.0 > ttl_days) {
        notes.push(format!(
            "Documents expire {} after they are written, so the first are gone before the load ends. Load only what \
             is still needed.",
            period(ttl_days)
        ));
    }
    if load.partitions_after > load.partitions {
        notes.push("A split takes hours, which the time of the load leaves out.".into());
    }
    if load.hours_if_raised * WORTHWHILE_SPEEDING < load.hours && load.bottleneck != Bottleneck::Nothing {
        notes.push(format!(
            "Adding {} RU/s after every split cuts the load to {} at about the same cost, and may raise the least \
             RU/s allowed afterwards.",
            count(PARTITION_RU),
            period(load.hours_if_raised / 24.0)
        ));
    }
    if load.settle_ru_if_not_raised < simulation.when_loaded.least_ru && !conditions.workload.is_assumed {
        notes.push(format!(
            "The least RU/s allowed rises for good with the most ever bought. Loading at {} RU/s takes {}, and \
             lets it settle to {}.",
            count(load.create_ru),
            period(load.hours_if_not_raised / 24.0),
            count(load.settle_ru_if_not_raised)
        ));
    }
    let later_ru = simulation.most_required_ru().filter(|&ru| Some(ru) > simulation.full.required_ru);
    let is_provisioned = conditions.workload.account.capacity != Capacity::Serverless;
    if let Some((ru, life)) =
        later_ru.zip(conditions.life).filter(|_| is_provisioned && !conditions.workload.is_assumed)
    {
        notes.push(format!(
            "Within {} it needs {} RU/s on {}.",
            period(life.horizon_days),
            count(ru),
            plural(simulation.at_horizon.partitions as f64, "physical partition")
        ));
    }
    notes
}
