//! Why the best key is first, why each other key is not, and what would change that.

use super::Masking;
use crate::cosmos::limits::{CONTAINER_RU, LOGICAL_PARTITION_BYTES, LOGICAL_PARTITION_TEXT};
use crate::infer::Inferences;
use crate::model::{Conditions, Evaluation, Route};
use crate::rank::{Dearer, FanOut, JudgedKey, Ranking, Reason, TieBreak};
use crate::rules::ValueNames;
use crate::sketch::Point;
use crate::units::{bytes, count, dollars, list, number, percent, period, plural, short_count};

const OTHER_IDENTIFIERS_NAMED: usize = 2;
/// A smaller ratio would be printed as 1x.
const LEAST_RATIO_SHOWN: f64 = 1.005;

/// What speaks for the recommended key.
pub fn merits(best: &Evaluation, conditions: &Conditions, masking: &Masking) -> Vec<String> {
    let workload = &conditions.workload;
    let mut merits = Vec::new();
    if workload.operations.iter().any(|operation| !operation.kind.is_write()) {
        merits.push(routing(best));
    }
    merits.push(storage(best, conditions, masking));
    let full = best.simulation.full;
    if let Some((ru, usd)) = full.required_ru.zip(full.monthly_usd).filter(|_| !workload.is_assumed) {
        let partitions = plural(full.partitions as f64, "physical partition");
        merits.push(format!("It needs {} RU/s on {partitions}, about {} a month.", count(ru), dollars(usd)));
    }
    merits
}

/// When a key fills a logical partition, if that is within the horizon.
pub fn deadline(evaluation: &Evaluation, conditions: &Conditions, masking: &Masking) -> Option<String> {
    let key = &evaluation.key;
    let days = evaluation.days_to_fill(conditions);
    if days == Some(0.0) || evaluation.overfills_when_loaded(Point::Value, conditions) {
        return Some(format!("{key} fills a logical partition before its load ends."));
    }
    let days = days?;
    let is_sure =
        evaluation.filling.as_ref()?.sure.as_ref().is_some_and(|sure| sure.slowest_days == Some(days));
    let date = masking.date_after(days).map(|date| format!(" ({date}, counting from the newest document)"));
    Some(format!(
        "{key} {} a logical partition {} after its load{}.",
        if is_sure { "fills" } else { "can fill" },
        period(days),
        date.unwrap_or_default()
    ))
}

fn routing(best: &Evaluation) -> String {
    match best.share_routed(Route::FanOut) {
        0.0 => "Every request names the key or its first level, so none fans out.".into(),
        ..0.001 => "Nearly every request names the key or its first level.".into(),
        share => format!(
            "{} of the requests name the key or its first level; the rest fan out.",
            percent(1.0 - share)
        ),
    }
}

fn storage(best: &Evaluation, conditions: &Conditions, masking: &Masking) -> String {
    let partitions = best.logical_partitions();
    if partitions.is_unique_by_id() {
        return "Every document has its own value, so no logical partition can fill.".into();
    }
    let (largest, when) = match conditions.life.filter(|_| conditions.looks_ahead()) {
        Some(life) => (best.worst_stored_bytes, format!("within {}", period(life.horizon_days))),
        None => (partitions.largest_stored_bytes, format!("at {}", bytes(conditions.scale.bytes))),
    };
    let distinct = partitions.in_input().distinct;
    let is_surely_small = largest.high as f64 <= LOGICAL_PARTITION_BYTES;
    if partitions.in_input().is_one_document_each() {
        let bound = is_surely_small
            .then(|| format!(" None should store more than {} {when}.", bytes(largest.high as f64)));
        return format!("Every document of the input has its own value.{}", bound.unwrap_or_default());
    }
    if !partitions.is_top_known() && is_surely_small {
        return format!(
            "It has about {} values in the input, all small: none should store more than {} of its \
             {LOGICAL_PARTITION_TEXT} {when}.",
            short_count(distinct.value as f64),
            bytes(largest.high as f64),
        );
    }
    let about = if distinct.is_exact() { "" } else { "about " };
    let top = best.largest_value();
    let stays_top = best.filling.as_ref().is_none_or(|filling| filling.first.course.value == top);
    let name = if partitions.is_top_named() && stays_top {
        format!(", {},", masking.name(&top))
    } else {
        String::new()
    };
    format!(
        "It has {about}{} in the input. The largest{name} would store {} of its {LOGICAL_PARTITION_TEXT} {when}.",
        plural(distinct.value as f64, "value"),
        bytes(largest.value as f64),
    )
}

/// Why a key ranks where it does.
pub fn why(
    key: &JudgedKey,
    reason: Reason,
    best: &Evaluation,
    conditions: &Conditions,
    masking: &Masking,
) -> String {
    let why = match reason {
        Reason::Recommended => merits(&key.evaluation, conditions, masking).join(" "),
        Reason::WorstFinding => key.findings[0].facts.message(masking),
        Reason::Dearer(dearer) => self::dearer(dearer, conditions),
        Reason::FansOut(fan_out) => format!("With it, {}.", fanning_out(fan_out)),
        Reason::LostTieBreak(tie_break) => lost(tie_break),
        Reason::Equal => "It measures the same, and would serve as well.".into(),
    };
    let (own, best) = (key.evaluation.simulation.full, best.simulation.full);
    let only_seems_cheaper = own.required_ru.is_some_and(|ru| ru < best.least_ru) && !key.fails();
    if only_seems_cheaper {
        why + " Its RU/s is lower only because a slower load leaves a lower minimum."
    } else {
        why
    }
}

/// The ratio is of the figures that the table shows, unless the service's minimum has levelled those.
fn dearer(dearer: Dearer, conditions: &Conditions) -> String {
    let causes = [
        dearer.fan_out.map(fanning_out),
        dearer.operation.map(|(index, [own, best])| {
            let name = &conditions.workload.operations[index].name;
            format!("\"{name}\" costs {} RU and not {}", number(own), number(best))
        }),
        dearer.skew.map(|skew| format!("its busiest partition carries {}x the average load", number(skew))),
    ];
    let causes = Vec::from_iter(causes.into_iter().flatten()).join(", and ");
    match dearer.required_ru {
        Some([own, best]) if own > best * LEAST_RATIO_SHOWN => {
            format!("It needs {}x the RU/s, because {causes}.", number(own / best))
        }
        _ => {
            let [own, best] = dearer.needed_ru.map(count);
            format!(
                "It uses {own} RU/s against {best}, because {causes}. The table shows what has to be bought, which has a minimum."
            )
        }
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
        TieBreak::HasGaps => "Some documents have no value for it.".into(),
        TieBreak::MayFill => format!("It comes closer to the {LOGICAL_PARTITION_TEXT} limit."),
        TieBreak::HasIdleLevel => {
            "It has a level that routes no request, and that every read would have to know.".into()
        }
        TieBreak::EndsWithId => "It gives up transactions by ending with the id.".into(),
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
    // A calendar's values follow the rate of writes, and not the container's size.
    if best.logical_partitions().period_days().is_some_and(|days| days >= 1.0) {
        changes
            .push("Faster writes: each value takes those of its period, so it grows with their rate.".into());
    } else if let Some(full_at_bytes) = best.ceilings.container_bytes {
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
