//! What the ranking took to be true.

use crate::infer::{Lifetime, Sampling};
use crate::model::{Conditions, ContainerGrowth, Evaluation, Growth, GrowthBasis, Scale};
use crate::units::{YEAR_DAYS, bytes, count, percent, period, plural, short_count};
use crate::workload::Workload;

/// A stated size within rounding of the input's own means that the input is all there is.
const WHOLE_INPUT_FACTOR: f64 = 1.001;

pub fn sentences(conditions: &Conditions, recommended: Option<&Evaluation>) -> Vec<String> {
    let mut sentences = vec![size(conditions.scale, &conditions.sampling), workload(&conditions.workload)];
    sentences.extend(conditions.growth.map(growth));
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

fn size(scale: Scale, sampling: &Sampling) -> String {
    let size = bytes(scale.bytes);
    let drawn = match sampling {
        _ if scale.is_read_in_blocks => "blocks spread over it".into(),
        Sampling::Random => "a random sample".into(),
        Sampling::Window => "one stretch of its history".into(),
        Sampling::Groups(by) => format!("some whole values of {by}"),
    };
    if scale.is_assumed {
        return format!(
            "Size: {size}, where the choice starts to matter, with the input as {drawn}. Give --size."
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
        "Workload: {}, {} requests a second, which follow the data.",
        plural(operations.len() as f64, "operation"),
        count(operations.iter().map(|operation| operation.per_second).sum())
    )
}

fn growth(growth: ContainerGrowth) -> String {
    let rate = match growth.rate {
        Growth::Steady(daily_bytes) => format!("{} a day", bytes(daily_bytes)),
        Growth::Compound(daily_factor) => {
            format!("{} a month", percent(daily_factor.powf(YEAR_DAYS / 12.0) - 1.0))
        }
    };
    let basis = match growth.basis {
        GrowthBasis::Stated => "as you gave it",
        GrowthBasis::Writes => "if the workload's creates run all day",
        GrowthBasis::Data => "judging by the data's own times",
    };
    let expiry = growth.ttl_days.map(|days| format!("; documents expire after {}", period(days)));
    format!("Growth: {rate}, {basis}{}.", expiry.unwrap_or_default())
}
