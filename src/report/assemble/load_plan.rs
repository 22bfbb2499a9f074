//! The plan for creating and filling the container under one key.

use super::texts;
use crate::cosmos::account::Capacity;
use crate::data::{Key, SYNTHETIC_PROPERTY};
use crate::model::{BulkLoad, Conditions};
use crate::report::{LoadPlan, wording};
use crate::units::DAY_SECONDS;

/// `clustering` is the audit's measure of the input's order, if there was an audit.
pub fn assemble(
    key: &Key,
    load: BulkLoad,
    clustering: Option<f64>,
    conditions: &Conditions,
    ttl_days: Option<f64>,
) -> LoadPlan {
    let capacity = conditions.workload.account.capacity;
    let shuffle = clustering.map(|clustering| load.needs_shuffle(clustering));
    let is_provisioned = capacity != Capacity::Serverless;
    LoadPlan {
        key: key.to_string(),
        key_paths: if key.is_synthetic() {
            vec![format!("/{SYNTHETIC_PROPERTY}")]
        } else {
            texts(key.paths())
        },
        expression: key.expression(),
        capacity,
        // The service takes a positive 32-bit integer.
        ttl_seconds: ttl_days.map(|days| (days * DAY_SECONDS).clamp(1.0, i32::MAX.into()) as u64),
        stored_bytes: load.stored_bytes as u64,
        physical_partitions: load.partitions as u64,
        create_ru: is_provisioned.then_some(load.create_ru as u64),
        load_ru: is_provisioned.then_some(load.load_ru as u64),
        settle_ru: is_provisioned.then_some(load.settle_ru as u64),
        hours: (load.hours * 1000.0).round() / 1000.0,
        usd: (load.usd * 100.0).round() / 100.0,
        shuffle,
        steps: wording::load_plan::steps(&load, shuffle, conditions),
        notes: wording::load_plan::notes(key, &load),
    }
}
