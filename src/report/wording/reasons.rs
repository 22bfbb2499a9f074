//! Why the best key is first, why each other key is not, and what would change that.

use super::Masking;
use crate::cosmos::limits::{CONTAINER_RU, LOGICAL_PARTITION_TEXT};
use crate::infer::Inferences;
use crate::model::{Conditions, Evaluation, Route};
use crate::rank::{FanOut, JudgedKey, Ranking, Reason, TieBreak};
use crate::rules::ValueNames;
use crate::units::{bytes, count, dollars, list, number, percent, plural, short_count};

const OTHER_IDENTIFIERS_NAMED: usize = 2;

/// What speaks for the recommended key.
pub fn merits(best: &Evaluation, conditions: &Conditions, masking: &Masking) -> Vec<String> {
    let workload = &conditions.workload;
    let mut merits = Vec::new();
    if workload.operations.iter().any(|operation| !operation.kind.is_write()) {
        merits.push(routing(best));
    }
    merits.push(storage(best, conditions.scale.bytes, masking));
    if let Some((ru, usd)) = best.required_ru.zip(best.monthly_usd).filter(|_| !workload.is_assumed) {
        let partitions = plural(best.physical_partitions() as f64, "physical partition");
        merits.push(format!("It needs {} RU/s on {partitions}, about {} a month.", count(ru), dollars(usd)));
    }
    merits
}

fn routing(best: &Evaluation) -> String {
    match best.share_routed(Route::FanOut) {
        0.0 => "Every request names the key or its first level, so none fans out.".into(),
        share => format!(
            "{} of the requests name the key or its first level; the rest fan out.",
            percent(1.0 - share)
        ),
    }
}

fn storage(best: &Evaluation, container_bytes: f64, masking: &Masking) -> String {
    let partitions = best.logical_partitions();
    let distinct = partitions.in_input().distinct;
    if partitions.in_input().is_one_document_each() {
        return "Every document has its own value, so no logical partition can fill.".into();
    }
    if !partitions.is_top_known() {
        return format!(
            "It has about {} values in the input, all small: none should store more than {} of its \
             {LOGICAL_PARTITION_TEXT} at {}.",
            short_count(distinct.value as f64),
            bytes(partitions.largest_stored_bytes.high as f64),
            bytes(container_bytes),
        );
    }
    let about = if distinct.is_exact() { "" } else { "about " };
    let name = if partitions.is_top_named() {
        format!(", {},", masking.name(&best.largest_value()))
    } else {
        String::new()
    };
    format!(
        "It has {about}{} in the input. The largest{name} would store {} of its {LOGICAL_PARTITION_TEXT} at {}.",
        plural(distinct.value as f64, "value"),
        bytes(partitions.largest_stored_bytes.value as f64),
        bytes(container_bytes),
    )
}

/// Why a key ranks where it does.
pub fn why(key: &JudgedKey, reason: Reason, conditions: &Conditions, masking: &Masking) -> String {
    match reason {
        Reason::Recommended => merits(&key.evaluation, conditions, masking).join(" "),
        Reason::WorstFinding => key.findings[0].facts.message(masking),
        Reason::CostOfFanOut { ru_ratio, fan_out } => {
            format!("It needs {}x the RU/s, because {}.", number(ru_ratio), fanning_out(fan_out))
        }
        Reason::CostOfSkew { ru_ratio, skew } => format!(
            "It needs {}x the RU/s, because its busiest partition carries {}x the average load.",
            number(ru_ratio),
            number(skew)
        ),
        Reason::FansOut(fan_out) => format!("With it, {}.", fanning_out(fan_out)),
        Reason::LostTieBreak(tie_break) => lost(tie_break),
        Reason::SlightlyDearer { excess } => format!("It needs {} more RU/s.", percent(excess)),
        Reason::Equal => "It measures the same, and would serve as well.".into(),
    }
}

fn fanning_out(fan_out: FanOut) -> String {
    format!(
        "{} of the requests fan out to all {} partitions",
        percent(fan_out.share_of_requests),
        count(fan_out.partitions as f64)
    )
}

fn lost(tie_break: TieBreak) -> String {
    match tie_break {
        TieBreak::FansOutMore => "It sends more of the requests to every partition.".into(),
        TieBreak::NearLimitAtStatedSize => format!("It is closer to the {LOGICAL_PARTITION_TEXT} limit."),
        TieBreak::EndsWithId => {
            "It gives up transactions by ending with the id, and does not need to.".into()
        }
        TieBreak::NearLimit => "It has less room to grow.".into(),
        TieBreak::VisitsMorePartitions => "It sends its queries to more partitions.".into(),
        TieBreak::HasMoreLevels => "It has more levels, and gains nothing by them.".into(),
        TieBreak::IsSynthetic => "It needs a property that the data does not have.".into(),
        TieBreak::RoutesFewerToOneValue => "It sends fewer requests to a single key value.".into(),
        TieBreak::LessClearlyAnIdentifier => "It is less clearly an identifier that never changes.".into(),
        TieBreak::LargerLargestPartition => "It has a larger largest partition.".into(),
        TieBreak::FewerFirstLevelValues => "It has fewer first-level values.".into(),
    }
}

/// What would call for another key than `best`.
pub fn would_change(best: &Evaluation, ranking: &Ranking, inferences: &Inferences) -> Vec<String> {
    let mut changes = Vec::new();
    if let Some(full_at_bytes) = best.ceilings.container_bytes {
        let instead =
            ranking.roomier_key(full_at_bytes).map(|other| format!(" Beyond that, use {}.", other.key));
        changes.push(format!(
            "More data: the largest value fills when the container reaches {}.{}",
            bytes(full_at_bytes),
            instead.unwrap_or_default()
        ));
    }
    if let Some(ru) = best.ceilings.container_ru.filter(|&ru| ru < CONTAINER_RU) {
        changes.push(format!(
            "More load: the busiest value throttles when the container uses {} RU/s.",
            count(ru)
        ));
    }
    let first = best.key.first_path();
    let others: Vec<_> =
        ranking.other_identifiers(inferences).take(OTHER_IDENTIFIERS_NAMED).map(|other| &other.key).collect();
    changes.push(match others[..] {
        [] => format!("Other queries: any that do not name {first} visit every partition."),
        [only] => format!("Other queries: if most name {only} but not {first}, use {only}."),
        _ => format!("Other queries: if most name one of {} but not {first}, use that.", list(others)),
    });
    changes
}
