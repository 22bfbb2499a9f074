//! What the keys were ranked for.

use std::collections::BTreeSet;

use super::{nearest_integer, texts};
use crate::cosmos::price::PRICES_DATED;
use crate::model::Conditions;
use crate::report::wording::{Masking, evidence};
use crate::report::{Assumptions, BusyValue, OperationDetail, OperationSummary};
use crate::workload::Operation;

pub fn assemble(conditions: &Conditions, masking: &Masking) -> Assumptions {
    let Conditions { scale, workload, life, .. } = conditions;
    let timeline = masking.inferences.timeline.as_ref();
    let id = masking.inferences.id.as_ref();
    let busy = workload.busy.iter().map(|busy| BusyValue {
        path: busy.path.to_string(),
        value: masking.json(&busy.path, &busy.value),
        share: busy.share,
    });
    Assumptions {
        bytes: nearest_integer(scale.bytes),
        documents: nearest_integer(scale.documents),
        stored_bytes: nearest_integer(scale.stored_bytes()),
        size_assumed: scale.is_assumed,
        whole_table: conditions.completeness.is_some(),
        size_implied: scale.is_implied,
        workload_assumed: workload.is_assumed,
        operations: workload.operations.iter().map(operation).collect(),
        busy: Some(busy.collect()),
        unique: Some(workload.unique.iter().map(texts).collect()),
        time_path: timeline.map(|timeline| timeline.path.to_string()),
        time_path_evidence: timeline.map(|timeline| evidence::of_time_path(timeline.evidence).into()),
        id_path: id.map(|id| id.path.to_string()),
        id_path_evidence: id.map(|id| evidence::of_id(id.evidence).into()),
        horizon_days: life.map(|life| nearest_integer(life.horizon_days)),
        looks_ahead: conditions.looks_ahead(),
        capacity: workload.account.capacity,
        partition_limit_ru: nearest_integer(conditions.partition_limit_ru()),
        prices_dated: PRICES_DATED.into(),
    }
}

/// A query's text is left out, because its literals are the user's data.
fn operation(operation: &Operation) -> OperationSummary {
    let pins: BTreeSet<_> = operation.mentions.iter().filter(|path| operation.pins(path)).collect();
    let detail = OperationDetail {
        kind: operation.kind,
        literal_pins: texts(pins.iter().filter(|path| operation.filter.literals(path).next().is_some())),
        pins: texts(pins),
        changes: texts(&operation.changes),
        documents: operation.documents,
        measured_ru: operation.ru,
    };
    OperationSummary { name: operation.name.clone(), per_second: operation.per_second, detail: Some(detail) }
}
