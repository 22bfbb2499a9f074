//! One key's entry in the report.

use std::collections::BTreeSet;

use super::{charts, finding, load_plan, nearest_integer, significant_digits, texts};
use crate::data::{Key, Path};
use crate::model::{self, Conditions, Evaluation, Route};
use crate::profile::Totals;
use crate::rank::{JudgedKey, Reason};
use crate::report::wording::{Masking, computed, reasons};
use crate::report::{
    AtHorizon, Ceilings, Filling, KeyAdvice, KeyByType, LogicalPartition, Projected, Sizes, Throttling,
};
use crate::rules::ValueNames;
use crate::sketch::Estimate;

const TOP_VALUES: usize = 10;

pub fn assemble(
    judged: &JudgedKey,
    reason: Reason,
    best: &Evaluation,
    conditions: &Conditions,
    masking: &Masking,
) -> KeyAdvice {
    let evaluation = &judged.evaluation;
    let simulation = &evaluation.simulation;
    let projection = evaluation.logical_partitions();
    let in_input = projection.in_input();
    let listed = |index| logical_partition(evaluation, index, &conditions.input, masking);
    let operations =
        conditions.workload.operations.iter().map(|operation| &operation.name).zip(&evaluation.operations);
    KeyAdvice {
        name: evaluation.key.to_string(),
        paths: source_paths(&evaluation.key, masking),
        kind: evaluation.key.kind(),
        expression: computed::expression(&evaluation.key, masking),
        by_type: by_type(&evaluation.key, masking),
        verdict: judged.verdict(),
        asked: judged.is_listed,
        why: reasons::why(judged, reason, best, conditions, masking),
        decided_by: matches!(reason, Reason::WorstFinding).then(|| judged.findings[0].rule()),
        distinct: in_input.distinct,
        largest: listed(0),
        most_documents: listed(in_input.index_with_most_documents()),
        top: (0..in_input.listed.len().min(TOP_VALUES)).map(listed).collect(),
        sizes: Sizes {
            p50_bytes: in_input.percentile(0.5),
            p90_bytes: in_input.percentile(0.9),
            p99_bytes: in_input.percentile(0.99),
            skew: significant_digits(in_input.skew(&conditions.input)),
        },
        projected: Projected {
            largest_bytes: projection.largest_bytes,
            largest_stored_bytes: projection.largest_stored_bytes,
            distinct: projection.distinct,
            rows_needed: projection.rows_needed.map(nearest_integer),
        },
        ceilings: Ceilings {
            container_bytes: evaluation.ceilings.container_bytes.map(nearest_integer),
            ru: evaluation.ceilings.container_ru.map(nearest_integer),
            empty_container_ru: evaluation.ceilings.empty_container_ru.map(nearest_integer),
            full_container_ru: evaluation.ceilings.full_container_ru.map(nearest_integer),
        },
        growth: evaluation.filling.as_ref().map(|model::Filling { first: filling, .. }| Filling {
            days: filling.days.map(significant_digits),
            soonest_days: filling.fastest_days.map(significant_digits),
            days_before_overhead: filling.days_before_overhead.map(significant_digits),
            date: filling.days.and_then(|days| masking.date_after(days)),
            values_within_horizon: nearest_integer(filling.values_within_horizon),
        }),
        at_horizon: Some(AtHorizon {
            stored_bytes: nearest_integer(simulation.at_horizon.stored_bytes),
            physical_partitions: simulation.at_horizon.partitions as u64,
            required_ru: simulation.most_required_ru().map(nearest_integer),
            largest_stored_bytes: evaluation.worst_stored_bytes,
        }),
        load: Some(load_plan::cost(&simulation.bulk_load)),
        physical_partitions: evaluation.physical_partitions() as u64,
        required_ru: simulation.full.required_ru.map(nearest_integer),
        needed_ru: nearest_integer(evaluation.needed_ru()),
        monthly_usd: simulation
            .full
            .monthly_usd
            .filter(|_| !conditions.workload.is_assumed)
            .map(significant_digits),
        fan_out_share: significant_digits(evaluation.share_routed(Route::FanOut)),
        moment_share: evaluation.moment_share.map(significant_digits),
        routes: operations.clone().map(|(name, cost)| (name.clone(), cost.route)).collect(),
        charges: operations.map(|(name, cost)| (name.clone(), significant_digits(cost.charge))).collect(),
        throttling: simulation.throttling.as_ref().map(|throttled| throttling(throttled, masking)),
        findings: judged.findings.iter().map(|found| finding(found, masking)).collect(),
        charts: charts::assemble(evaluation, conditions, masking),
    }
}

/// A property that is filled by type is no path of the data, so its sources stand for it.
fn source_paths(key: &Key, masking: &Masking) -> Vec<String> {
    let offered = computed::shared_property(key, masking).filter(|_| key.is_synthetic());
    let own = key.paths().into_iter().filter(|path| path.by_type().is_none());
    let mut paths: Vec<&Path> =
        offered.into_iter().flat_map(|(_, property)| &property.sources).chain(own).collect();
    let mut seen = BTreeSet::new();
    paths.retain(|path| offered.is_none() || seen.insert(*path));
    texts(paths)
}

fn by_type(key: &Key, masking: &Masking) -> Option<KeyByType> {
    let (mixture, property) = computed::shared_property(key, masking)?;
    let names = (1..)
        .zip(&mixture.types)
        .map(|(number, one)| masking.numbered(&mixture.discriminator, &one.name, number));
    Some(KeyByType {
        path: mixture.discriminator.to_string(),
        property: property.path.stored().to_string(),
        sources: names.clone().zip(texts(&property.sources)).collect(),
        shares: names.zip(mixture.types.iter().map(|one| significant_digits(one.share))).collect(),
        otherwise: property.path.by_type().map(|by_type| by_type.otherwise.to_string()),
    })
}

/// `index` is among the listed partitions.
fn logical_partition(
    evaluation: &Evaluation,
    index: usize,
    input: &Totals,
    masking: &Masking,
) -> LogicalPartition {
    let projection = evaluation.logical_partitions();
    let in_input = projection.in_input();
    let listed = &in_input.listed[index];
    let value = evaluation.key.value(in_input.values(listed, evaluation.key.levels()));
    let bytes = listed.weight.bytes as f64;
    let documents = listed.weight.documents as f64;
    // The first entry stands for the largest, which could be a value that was not followed.
    let is_open_ended = index == 0 || !listed.is_exact;
    let most_bytes = if is_open_ended { bytes.max(in_input.unlisted_bytes as f64) } else { bytes };
    let most_documents =
        if most_bytes > bytes { (most_bytes / input.mean_bytes()).ceil() } else { documents };
    let epk = masking.epk(&evaluation.key, &value);
    LogicalPartition {
        physical_partition: epk.is_some().then(|| evaluation.partition_holding(&value) as u64 + 1),
        values: value.parts().map(|(path, value)| masking.json(path, value)).collect(),
        label: masking.name(&value),
        epk,
        bytes: Estimate::new(bytes, bytes, most_bytes),
        documents: Estimate::new(documents, documents, most_documents),
        share: significant_digits(bytes / input.weight.bytes as f64),
        projected_stored_bytes: nearest_integer(projection.listed[index].stored_bytes),
    }
}

fn throttling(throttling: &model::Throttling, masking: &Masking) -> Throttling {
    Throttling {
        partition: throttling.partition.map(|index| index as u64 + 1),
        partitions: throttling.partitions as u64,
        allowance_ru: nearest_integer(throttling.allowance_ru),
        demand_ru: nearest_integer(throttling.demand_ru),
        cause: throttling.cause.as_ref().map(|cause| masking.name(cause)),
        neighbours: throttling.neighbours.iter().map(|neighbour| masking.name(neighbour)).collect(),
    }
}
