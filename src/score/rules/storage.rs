//! The 20 GB limit on a logical partition, today and as the container grows.

use super::error_unless;
use crate::cosmos::limits::{KEY_LEVELS, LOGICAL_PARTITION_BYTES as LIMIT, WARNING_SHARE};
use crate::data::Value;
use crate::finding::{Finding, Rule, Severity};
use crate::score::growth::{Basis, Pace};
use crate::score::{Context, Sampling, Scored};
use crate::units::{YEAR_DAYS, bytes, count, percent, period, plural};

pub fn check(context: &Context, scored: &Scored, pace: Option<&Pace>) -> Vec<Finding> {
    size(context, scored).into_iter().chain(pace.and_then(|pace| growth(context, scored, pace))).collect()
}

fn divide(context: &Context, scored: &Scored) -> String {
    let is_gap = scored.top_values().iter().any(|value| matches!(value, Value::Absent | Value::Null));
    match context.profile.identity().filter(|identity| !scored.key.paths().contains(&&identity.facts.path)) {
        _ if is_gap => {
            "Fill the property in before the load, or choose a path that every document has.".into()
        }
        _ if scored.key.levels().len() == KEY_LEVELS || scored.key.is_synthetic() => {
            "Replace the last level with a finer one.".into()
        }
        Some(identity) => {
            format!("Add a finer level, or {} as the last one, or expire old documents.", identity.facts.path)
        }
        None => "Add a finer level, or give each document an id and add /id as the last one.".into(),
    }
}

fn size(context: &Context, scored: &Scored) -> Option<Finding> {
    let (whole, scale) = (scored.whole(), context.scale);
    let (stored, top) = (whole.stored.value as f64, whole.partitions.listed[whole.top].weight);
    let at_size = format!("{}{}", if scale.is_assumed { "the assumed " } else { "" }, bytes(scale.bytes));
    if stored > WARNING_SHARE * LIMIT {
        let is_over_already = scale.stored(top.bytes as f64, top.documents as f64) > LIMIT;
        let severity = if stored > LIMIT {
            error_unless(scale.is_assumed && !is_over_already)
        } else {
            Severity::Warning
        };
        let fills = scored
            .full_at_bytes(context)
            .map(|full| format!(" and fills its partition when the container reaches {}", bytes(full)));
        let message = format!(
            "{} holds {} of the data{}. At {at_size} it stores {} with its index, and its writes fail at 20 GB.",
            scored.top_label(context),
            percent(whole.largest.value as f64 / scale.bytes),
            fills.unwrap_or_default(),
            bytes(stored),
        );
        return Some(Rule::LogicalPartitionLimit.found(severity, message, divide(context, scored)));
    }
    (whole.stored.high as f64 > LIMIT).then(|| {
        let message = format!(
            "This sample cannot tell whether every value stays under 20 GB at {at_size}: the largest could store up to {}.",
            bytes(whole.stored.high as f64)
        );
        let remedy = match (whole.rows_needed, &context.scenario.sampling) {
            (Some(rows), _) => format!("About {} random rows would settle it.", count(rows)),
            (_, Sampling::Groups(by)) => format!("Add the largest values of {by} to the sample, or sample rows at random."),
            _ => "Sample a longer stretch, or rows at random.".into(),
        };
        Rule::LogicalPartitionLimit.found(Severity::Warning, message, remedy)
    })
}

fn growth(context: &Context, scored: &Scored, pace: &Pace) -> Option<Finding> {
    let filling = scored.filling.as_ref()?;
    let days = filling.days.filter(|days| (f64::MIN_POSITIVE..=pace.horizon_days).contains(days))?;
    // A workload's rates are peaks, so they overstate growth; a stated size outranks them.
    let is_sure = pace.basis == Basis::Stated
        || context.scale.is_assumed
        || (pace.basis == Basis::Data && context.scenario.sampling == Sampling::Window);
    let severity = match context.scenario.horizon_days {
        Some(_) => Severity::Error,
        None if days < YEAR_DAYS && is_sure => Severity::Warning,
        None => Severity::Note,
    };
    let followers = (filling.values > 1.0).then(|| {
        format!(", and {} within {}", plural(filling.values - 1.0, "other value"), period(pace.horizon_days))
    });
    let message = format!(
        "{} reaches 20 GB in about {}{}.",
        scored.top_label(context),
        period(days),
        followers.unwrap_or_default()
    );
    Some(Rule::PartitionFills.found(severity, message, divide(context, scored)))
}
