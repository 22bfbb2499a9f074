//! What the ranking took to be true.

use super::evidence;
use crate::infer::{Inferences, Lifetime, Sampling};
use crate::model::{Conditions, Evaluation, Growth, GrowthBasis, Life, MOST_BYTES, Pace, Scale};
use crate::units::{YEAR_DAYS, bytes, count, number, percent, period, plural, short_count};
use crate::workload::Workload;

/// A stated size within rounding of the input's own means that the input is all there is.
const WHOLE_INPUT_FACTOR: f64 = 1.001;
/// Faster growth than this would read as thousands of percent a month.
const FAST_DAILY_FACTOR: f64 = 1.05;

pub fn sentences(
    conditions: &Conditions,
    recommended: Option<&Evaluation>,
    inferences: &Inferences,
) -> Vec<String> {
    let mut sentences = vec![size(conditions)];
    if let Some(sign) =
        conditions.completeness.as_ref().filter(|_| conditions.scale.factor > WHOLE_INPUT_FACTOR)
    {
        sentences.push(format!(
            "No rows were left out of the input, because {}. So more data makes more orders and the like, and larger customers and the \
             like. If it is a sample, give --sampling random.",
            evidence::of_completeness(sign)
        ));
    }
    sentences.push(workload(&conditions.workload));
    let paths =
        recommended.into_iter().flat_map(|best| best.key.paths()).filter_map(|path| inferences.path(path));
    sentences.extend(paths.filter(|path| path.rests_on_position()).map(|path| {
        format!(
            "{} is an identifier, partly because it comes early in each document. If not, give --role.",
            path.path()
        )
    }));
    sentences.push(match conditions.life {
        Some(life) => growth(life, conditions.scale),
        None => "Growth: none is known, so a pass holds only at that size. Give --growth or --writes.".into(),
    });
    if let Some(by) = conditions.sampling.sampled_by() {
        sentences.push(format!(
            "The values of {by} that were not sampled are like those that were. A lone giant among them cannot be seen."
        ));
    }
    let partitions = recommended.map(Evaluation::logical_partitions);
    if conditions.sampling == Sampling::Window
        && partitions.is_some_and(|partitions| {
            partitions.grows_with_container && partitions.lifetime() == Lifetime::Unknown
        })
    {
        sentences.push(
            "No time path shows whether values come to an end, so all are taken to keep growing. \
             Give --time."
                .into(),
        );
    }
    sentences.push(
        "RU/s, prices and index overhead are modelled from Microsoft's published figures, not measured."
            .into(),
    );
    sentences
}

fn size(conditions: &Conditions) -> String {
    let Conditions { scale, ref sampling, .. } = *conditions;
    let size = bytes(scale.bytes);
    let drawn = match sampling {
        _ if scale.is_read_in_blocks() => "blocks spread over it".into(),
        Sampling::Random if conditions.completeness.is_some() => "a whole table".into(),
        Sampling::Random => "a random sample".into(),
        Sampling::Window => "one stretch of its history".into(),
        Sampling::Groups(by) => format!("some whole values of {by}"),
    };
    if scale.is_assumed {
        return format!(
            "Size: {size}, where the choice starts to matter, with the input as {drawn}. Give --size."
        );
    }
    if scale.is_implied {
        return format!(
            "Size: {size} of JSON, which is what the growth keeps within the time to live and the horizon, with the input as \
             {drawn}. Give --size if more than the input is to be loaded."
        );
    }
    let sample = if scale.factor > WHOLE_INPUT_FACTOR {
        format!(", with the input as {drawn}")
    } else {
        String::new()
    };
    format!(
        "Size: {size} of JSON, or {} documents{sample}. Stored with system properties and index, that is {}.",
        short_count(scale.documents),
        bytes(scale.stored_bytes())
    )
}

fn workload(workload: &Workload) -> String {
    let operations = &workload.operations;
    if workload.is_assumed {
        let each: Vec<String> = operations
            .iter()
            .map(|operation| format!("{} ({}/s)", operation.name, count(operation.per_second)))
            .collect();
        return format!("Workload, guessed from the data: {}. Give --query or --workload.", each.join("; "));
    }
    format!(
        "Workload: {}, {} a second, following the data{}.",
        plural(operations.len() as f64, "operation"),
        requests(operations.iter().map(|operation| operation.per_second).sum()),
        if workload.busy.is_empty() {
            String::new()
        } else {
            format!(" apart from {}", plural(workload.busy.len() as f64, "busy value"))
        }
    )
}

fn requests(per_second: f64) -> String {
    format!("{} request{}", number(per_second), if per_second == 1.0 { "" } else { "s" })
}

fn growth(life: Life, scale: Scale) -> String {
    let [least, likely, most] = [Pace::Least, Pace::Likely, Pace::Most].map(|pace| rate(life.rate.at(pace)));
    let basis = match life.rate.basis {
        GrowthBasis::Stated => "from --growth".into(),
        GrowthBasis::Data => "judging by the data's own times".into(),
        GrowthBasis::Size => {
            "as a guess from the size, which the window is far too slow to have made (give --growth or --writes)".into()
        }
        GrowthBasis::Writes if life.rate.is_history_faster => {
            format!("from the workload's writes, though the data's own times show {most}")
        }
        GrowthBasis::Writes if likely != most => format!("judging by the data, or {most} if writes run at their peak all day"),
        GrowthBasis::Writes if likely != least => format!("if writes run at their peak all day, and {least} at least"),
        GrowthBasis::Writes => "from the workload's writes".into(),
    };
    let expiry = life.ttl_days.map(|days| format!("; documents expire after {}", period(days)));
    let peak_bytes = life.peak_bytes(Pace::Likely);
    format!(
        "Growth: {likely}, {basis}{}. Within {} {} reaches {} of JSON{}.",
        expiry.unwrap_or_default(),
        period(life.horizon_days),
        if scale.is_loaded_whole() { "the container" } else { "a container that starts with the input" },
        bytes(peak_bytes),
        if peak_bytes < MOST_BYTES { "" } else { ", the most that is modelled" }
    )
}

fn rate(growth: Growth) -> String {
    match growth {
        Growth::Steady(daily_bytes) => format!("{} a day", bytes(daily_bytes)),
        Growth::Compound(daily_factor @ FAST_DAILY_FACTOR..) => {
            format!("{} a day", percent(daily_factor - 1.0))
        }
        Growth::Compound(daily_factor) => {
            format!("{} a month", percent(daily_factor.powf(YEAR_DAYS / 12.0) - 1.0))
        }
    }
}
