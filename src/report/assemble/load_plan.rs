//! The plan for creating and filling the container under one key.

use super::texts;
use crate::cosmos::account::Capacity;
use crate::data::{Path, SYNTHETIC_PROPERTY};
use crate::model::{BulkLoad, Conditions, Evaluation};
use crate::report::wording::{self, Masking};
use crate::report::{LoadCost, LoadPlan};
use crate::units::DAY_SECONDS;

/// `clustering` is the audit's measure of the input's order, if there was an audit.
pub fn assemble(
    evaluation: &Evaluation,
    clustering: Option<f64>,
    conditions: &Conditions,
    masking: &Masking,
) -> LoadPlan {
    let Evaluation { key, simulation, .. } = evaluation;
    let load = &simulation.bulk_load;
    let least_ru = simulation.when_loaded.least_ru;
    let LoadCost { hours, usd } = cost(load);
    let capacity = conditions.workload.account.capacity;
    let shuffle = clustering.map(|clustering| load.needs_shuffle(clustering));
    let is_provisioned = capacity != Capacity::Serverless;
    LoadPlan {
        key: key.to_string(),
        key_paths: if key.is_joined() {
            vec![format!("/{SYNTHETIC_PROPERTY}")]
        } else {
            texts(key.paths().into_iter().map(Path::stored))
        },
        expression: wording::computed::expression(key, masking),
        capacity,
        // The service takes a positive 32-bit integer.
        ttl_seconds: conditions
            .outlook
            .ttl_days
            .map(|days| (days * DAY_SECONDS).clamp(1.0, i32::MAX.into()) as u64),
        stored_bytes: load.stored_bytes as u64,
        physical_partitions: load.partitions as u64,
        create_ru: is_provisioned.then_some(load.create_ru as u64),
        load_ru: is_provisioned.then_some(load.load_ru as u64),
        settle_ru: simulation.full.required_ru.filter(|_| is_provisioned).map(|ru| ru as u64),
        least_ru: is_provisioned.then_some(least_ru as u64),
        hours,
        usd,
        shuffle,
        deadline: wording::reasons::deadline(evaluation, conditions, masking),
        steps: wording::load_plan::steps(evaluation, shuffle, conditions, masking),
        notes: wording::load_plan::notes(evaluation, conditions, masking),
    }
}

pub fn cost(load: &BulkLoad) -> LoadCost {
    LoadCost { hours: (load.hours * 1000.0).round() / 1000.0, usd: (load.usd * 100.0).round() / 100.0 }
}
