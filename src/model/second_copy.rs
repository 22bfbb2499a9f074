//! A copy of the container under another key, for the queries that fan out under the first.

use super::{Conditions, Evaluation, Route};
use crate::cosmos::account::Capacity;
use crate::workload::OperationKind;

/// Microsoft gives 50-100% more for replaces and deletes on a container that has a global secondary index.
const SOURCE_SURCHARGE: f64 = 0.75;

#[derive(Clone, Debug)]
pub struct SecondCopy {
    /// The places in the workload of the operations that the copy would serve.
    pub served: Vec<usize>,
    /// The RU/s that those operations no longer need.
    pub saves_ru: f64,
    /// The RU/s that keeps the copy current.
    pub costs_ru: f64,
    pub stored_bytes: f64,
    /// This is negative if the copy costs more than it saves.
    pub monthly_usd_saved: f64,
}

impl SecondCopy {
    /// Each write is read from the source's change feed, and written again to the copy.
    pub fn new(source: &Evaluation, copy: &Evaluation, conditions: &Conditions) -> Self {
        let workload = &conditions.workload;
        let mut served = Vec::new();
        let mut saves_ru = 0.0;
        let mut costs_ru = 0.0;
        for (index, operation) in workload.operations.iter().enumerate() {
            let on_source = source.operations[index];
            let on_copy = copy.operations[index];
            if on_source.route == Route::FanOut && on_copy.route != Route::FanOut {
                served.push(index);
                saves_ru += operation.per_second * (on_source.charge - on_copy.charge);
            } else if operation.kind.is_write() {
                let only_creates =
                    matches!(operation.kind, OperationKind::Create | OperationKind::Transaction);
                let surcharge = if only_creates { 0.0 } else { SOURCE_SURCHARGE };
                let feed_charge = conditions.charges.read() * operation.documents;
                costs_ru += operation.per_second * (on_source.charge * (1.0 + surcharge) + feed_charge);
            }
        }

        let stored_bytes = conditions.scale.stored_bytes();
        let saved_usd = workload.prices.month(workload.account.capacity, saves_ru, 0.0);
        let spent_usd = workload.prices.month(Capacity::Autoscale, costs_ru, stored_bytes);
        let monthly_usd_saved = (saved_usd - spent_usd) * workload.account.billed_regions();
        Self { served, saves_ru, costs_ru, stored_bytes, monthly_usd_saved }
    }
}
