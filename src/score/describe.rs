//! Scored keys as the report gives them.

use rayon::prelude::*;

use super::advice::{
    Assumptions, Ceilings, Filling, KeyAdvice, LogicalPartition, OperationSummary, PathAdvice, Projected,
    Route, Sizes, Verdict,
};
use super::charts::Charts;
use super::growth::Pace;
use super::{Context, Scored, rank, rules, summary};
use crate::cosmos::price::PRICES_DATED;
use crate::data::{KeyKind, ValueKind};
use crate::infer::*;
use crate::profile::*;
use crate::sketch::Estimate;
use crate::units::DAY_SECONDS;

const TOP_VALUES: usize = 10;
/// Dependencies are listed among this many of the first paths.
const RELATED_PATHS: usize = 40;

/// To four significant digits, which is more than any model here deserves.
fn rounded(value: f64) -> f64 {
    format!("{value:.3e}").parse().unwrap_or(value)
}

fn whole(value: f64) -> u64 {
    value.round() as u64
}

pub fn assumptions(context: &Context, pace: Option<&Pace>) -> Assumptions {
    let (scale, capacity) = (context.scale, context.workload.account.capacity);
    let summarise = |operation: &crate::workload::Operation| OperationSummary {
        name: operation.name.clone(),
        per_second: operation.per_second,
    };
    Assumptions {
        bytes: whole(scale.bytes),
        documents: whole(scale.documents),
        stored_bytes: whole(scale.stored_bytes()),
        size_assumed: scale.is_assumed,
        workload_assumed: context.is_workload_assumed,
        operations: context.workload.operations.iter().map(summarise).collect(),
        time_path: context.profile.timeline.as_ref().map(|timeline| timeline.path.to_string()),
        horizon_days: pace.map(|pace| whole(pace.horizon_days)),
        capacity,
        partition_limit_ru: whole(capacity.partition_ru()),
        prices_dated: PRICES_DATED.into(),
    }
}

pub fn paths(context: &Context) -> Vec<PathAdvice> {
    let profile = context.profile;
    let describe = |(index, path): (usize, &InferredPath)| {
        let is_cause = index < RELATED_PATHS && path.role == Role::Identifier && !path.is_unique;
        let follows = |other: &&InferredPath| {
            is_cause
                && other.facts.path != path.facts.path
                && other.facts.distinct.value > 1
                && profile.determines(&path.facts.path, &other.facts.path)
        };
        let mut determines: Vec<String> = profile
            .paths
            .iter()
            .take(RELATED_PATHS)
            .filter(follows)
            .map(|other| other.facts.path.to_string())
            .collect();
        determines.sort();
        PathAdvice {
            path: path.facts.path.to_string(),
            role: path.role,
            missing: path.facts.missing,
            null: path.facts.count(ValueKind::Null),
            non_scalar: path.facts.count(ValueKind::NonScalar),
            distinct: path.facts.distinct,
            determines,
        }
    };
    let mut paths: Vec<PathAdvice> = profile.paths.par_iter().enumerate().map(describe).collect();
    paths.sort_by(|a, b| a.path.cmp(&b.path));
    paths
}

fn logical_partition(context: &Context, scored: &Scored, index: usize) -> LogicalPartition {
    let (partitions, levels, totals) =
        (scored.whole().partitions, scored.key.levels(), &context.profile.totals);
    let listed = &partitions.listed[index];
    let (values, bytes, documents) =
        (partitions.values(listed, levels), listed.weight.bytes as f64, listed.weight.documents as f64);
    // The first entry stands for the largest, which could be a value that was not followed.
    let most =
        if index == 0 || !listed.is_exact { bytes.max(partitions.unlisted_bytes as f64) } else { bytes };
    let most_documents = if most > bytes { (most / totals.mean_bytes()).ceil() } else { documents };
    LogicalPartition {
        values: context.namer.json(levels, &values),
        label: context.namer.label(levels, &values),
        epk: context.namer.epk(&scored.key, &values),
        bytes: Estimate::new(bytes, bytes, most),
        documents: Estimate::new(documents, documents, most_documents),
        share: rounded(bytes / totals.weight.bytes as f64),
        projected_stored_bytes: whole(scored.whole().listed[index].stored),
    }
}

fn ceilings(context: &Context, scored: &Scored) -> Ceilings {
    let limit = context.workload.account.capacity.partition_ru();
    let for_hierarchy = |share: f64| {
        (scored.key.kind() == KeyKind::Hierarchical)
            .then(|| whole(limit / share.max(scored.moment_share.unwrap_or(0.0))))
    };
    let shares = scored.throughput.layout.partitions.iter().map(|partition| partition.mass.requests);
    Ceilings {
        container_bytes: scored.full_at_bytes(context).map(whole),
        ru: scored.throttles_at_ru(context).map(whole),
        empty_container_ru: for_hierarchy(scored.projections[0].top_share),
        full_container_ru: for_hierarchy(shares.fold(0.0, f64::max).min(scored.projections[0].top_share)),
    }
}

pub fn key(context: &Context, ranked: &[Scored], index: usize, pace: Option<&Pace>) -> KeyAdvice {
    let scored = &ranked[index];
    let (projection, throughput, partitions) =
        (scored.whole(), &scored.throughput, scored.whole().partitions);
    let names = || context.workload.operations.iter().map(|operation| operation.name.clone());
    let busiest = (0..partitions.listed.len())
        .rev()
        .max_by_key(|&index| partitions.listed[index].weight.documents)
        .unwrap_or(0);
    let mean_bytes = context.profile.totals.weight.bytes as f64 / partitions.distinct.value as f64;
    let date = |days: f64| {
        crate::data::time::date(context.profile.timeline.as_ref()?.last_seconds() + days * DAY_SECONDS)
    };
    let is_recommended = index == 0 && scored.verdict() != Verdict::Fail;
    KeyAdvice {
        name: scored.key.to_string(),
        paths: scored.key.paths().iter().map(ToString::to_string).collect(),
        kind: scored.key.kind(),
        expression: scored.key.expression(),
        verdict: scored.verdict(),
        asked: scored.is_asked,
        why: if is_recommended {
            summary::reasons(context, scored).join(" ")
        } else {
            rank::reason(context, scored, &ranked[0])
        },
        distinct: partitions.distinct,
        largest: logical_partition(context, scored, 0),
        most_documents: logical_partition(context, scored, busiest),
        top: (0..partitions.listed.len().min(TOP_VALUES))
            .map(|index| logical_partition(context, scored, index))
            .collect(),
        sizes: Sizes {
            p50_bytes: partitions.percentile(0.5),
            p90_bytes: partitions.percentile(0.9),
            p99_bytes: partitions.percentile(0.99),
            skew: rounded(partitions.listed[0].weight.bytes as f64 / mean_bytes),
        },
        projected: Projected {
            largest_bytes: projection.largest,
            largest_stored_bytes: projection.stored,
            distinct: projection.distinct,
            rows_needed: projection.rows_needed.map(whole),
        },
        ceilings: ceilings(context, scored),
        growth: scored.filling.as_ref().map(|filling| Filling {
            days: filling.days.map(rounded),
            days_before_overhead: filling.days_before_overhead.map(rounded),
            date: filling.days.and_then(date),
            values_within_horizon: whole(filling.values),
        }),
        physical_partitions: throughput.layout.partitions.len() as u64,
        required_ru: throughput.required_ru(context).map(whole),
        needed_ru: whole(throughput.layout.needed_ru()),
        monthly_usd: throughput
            .monthly_dollars(context)
            .filter(|_| !context.is_workload_assumed)
            .map(rounded),
        fan_out_share: rounded(scored.share(context, Route::FanOut)),
        moment_share: scored.moment_share.map(rounded),
        routes: names().zip(scored.demand.operations.iter().map(|routed| routed.route)).collect(),
        charges: names().zip(scored.charges().into_iter().map(rounded)).collect(),
        throttling: rules::throttling(context, scored),
        findings: scored.findings.clone(),
        charts: Charts::new(context, scored, pace),
        key: scored.key.clone(),
        first_level_share: scored.projections[0].top_share,
    }
}
