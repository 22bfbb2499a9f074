//! The first screen: which key, why, on what assumptions, and what would change the answer.

use super::advice::{Recommendation, Route, Verdict};
use super::growth::Pace;
use super::{Context, Sampling, Scored};
use crate::infer::*;
use crate::profile::*;
use crate::units::{bytes, count, dollars, list, percent, plural, short_count};

pub fn recommendation(context: &Context, ranked: &[Scored], pace: Option<&Pace>) -> Recommendation {
    let best = ranked.first().filter(|best| best.verdict() != Verdict::Fail);
    Recommendation {
        key: best.map(|best| best.key.to_string()),
        reasons: best.map_or_else(Vec::new, |best| reasons(context, best)),
        assumptions: assumptions(context, best, pace),
        would_change: best.map_or_else(Vec::new, |best| would_change(context, best, ranked)),
    }
}

pub fn reasons(context: &Context, best: &Scored) -> Vec<String> {
    let (whole, scale) = (best.whole(), context.scale);
    let mut reasons = Vec::new();
    if context.workload.operations.iter().any(|operation| !operation.kind.is_write()) {
        reasons.push(match best.share(context, Route::FanOut) {
            0.0 => "Every request names the key or its first level, so none fans out.".into(),
            share => format!(
                "{} of the requests name the key or its first level; the rest fan out.",
                percent(1.0 - share)
            ),
        });
    }
    reasons.push(match whole.partitions.is_one_document_each() {
        true => "Every document has its own value, so no logical partition can fill.".into(),
        false if !whole.is_top_known() => format!(
            "It has about {} values in the input, all small: none should store more than {} of its 20 GB at {}.",
            short_count(whole.partitions.distinct.value as f64),
            bytes(whole.stored.high as f64),
            bytes(scale.bytes),
        ),
        false => format!(
            "It has {}{} in the input. The largest{} would store {} of its 20 GB at {}.",
            if whole.partitions.distinct.is_exact() { "" } else { "about " },
            plural(whole.partitions.distinct.value as f64, "value"),
            if whole.is_top_named() { format!(", {},", best.top_label(context)) } else { String::new() },
            bytes(whole.stored.value as f64),
            bytes(scale.bytes),
        ),
    });
    if let Some(ru) = best.throughput.required_ru(context).filter(|_| !context.is_workload_assumed) {
        let partitions = plural(best.throughput.layout.partitions.len() as f64, "physical partition");
        let price = best.throughput.monthly_dollars(context).map(dollars).unwrap_or_default();
        reasons.push(format!("It needs {} RU/s on {partitions}, about {price} a month.", count(ru)));
    }
    reasons
}

fn assumptions(context: &Context, best: Option<&Scored>, pace: Option<&Pace>) -> Vec<String> {
    let (scale, scenario) = (context.scale, context.scenario);
    let drawn = match &scenario.sampling {
        _ if scale.is_blocks => "blocks spread over it".into(),
        Sampling::Random => "a random sample".into(),
        Sampling::Window => "one stretch of its history".into(),
        Sampling::Groups(by) => format!("some whole values of {by}"),
    };
    let stored =
        format!(" Stored with system properties and index, that is {}.", bytes(scale.stored_bytes()));
    let mut lines = vec![match () {
        _ if scale.is_assumed => format!(
            "Size: {}, where the choice starts to matter, with the input as {drawn}. Give --size.",
            bytes(scale.bytes)
        ),
        _ if scale.factor <= 1.001 => {
            format!(
                "Size: {} of JSON, or {} documents.{stored}",
                bytes(scale.bytes),
                short_count(scale.documents)
            )
        }
        _ => format!(
            "Size: {} of JSON, or {} documents, with the input as {drawn}.{stored}",
            bytes(scale.bytes),
            short_count(scale.documents)
        ),
    }];
    let operations = &context.workload.operations;
    lines.push(match context.is_workload_assumed {
        true => {
            let each = operations
                .iter()
                .map(|operation| format!("{} ({}/s)", operation.name, count(operation.per_second)));
            format!(
                "Workload, guessed from the data: {}. Give --query or --workload.",
                each.collect::<Vec<_>>().join("; ")
            )
        }
        false => {
            let rate = operations.iter().map(|operation| operation.per_second).sum();
            format!(
                "Workload: {}, {} requests a second, which follow the data.",
                plural(operations.len() as f64, "operation"),
                count(rate)
            )
        }
    });
    lines.extend(pace.map(|pace| format!("Growth: {}.", pace.describe())));
    if scenario.sampling == Sampling::Window
        && best.is_some_and(|best| best.whole().scales && best.whole().lifetimes.overall == Lifetime::Unknown)
    {
        lines.push("No time path shows whether values come to an end, so all are taken to keep growing. Give --time.".into());
    }
    lines.push(
        "RU/s, prices and index overhead are modelled from Microsoft's published figures, not measured."
            .into(),
    );
    lines
}

fn would_change(context: &Context, best: &Scored, ranked: &[Scored]) -> Vec<String> {
    let usable = || ranked.iter().skip(1).filter(|other| other.verdict() != Verdict::Fail);
    let mut lines = Vec::new();
    if let Some(full) = best.full_at_bytes(context) {
        let is_roomier =
            |other: &&Scored| other.full_at_bytes(context).is_none_or(|other| other > 2.0 * full);
        let instead = usable().find(is_roomier).map(|other| format!(" Beyond that, use {}.", other.key));
        lines.push(format!(
            "More data: the largest value fills when the container reaches {}.{}",
            bytes(full),
            instead.unwrap_or_default()
        ));
    }
    if let Some(ru) = best.throttles_at_ru(context).filter(|ru| *ru < crate::cosmos::limits::CONTAINER_RU) {
        lines.push(format!(
            "More load: the busiest value throttles when the container uses {} RU/s.",
            count(ru)
        ));
    }
    let first = best.key.levels()[0].source();
    let is_other_identifier = |other: &&Scored| {
        other.key.levels().len() == 1
            && other.key.paths() != [first]
            && context.profile.path(other.key.paths()[0]).is_some_and(|path| path.role == Role::Identifier)
    };
    let others: Vec<&Scored> = usable().filter(is_other_identifier).take(2).collect();
    lines.push(match &others[..] {
        [] => format!("Other queries: any that do not name {first} visit every partition."),
        [only] => format!("Other queries: if most name {} but not {first}, use {0}.", only.key),
        _ => format!(
            "Other queries: if most name one of {} but not {first}, use that.",
            list(others.iter().map(|other| &other.key))
        ),
    });
    lines
}
