//! What the ranking took to be true.

use crate::infer::{Lifetime, Sampling};
use crate::model::{Conditions, Evaluation, Growth, GrowthBasis, Life, Pace, Scale};
use crate::units::{YEAR_DAYS, bytes, count, percent, period, plural, short_count};
use crate::workload::Workload;

/// A stated size within rounding of the input's own means that the input is all there is.
const WHOLE_INPUT_FACTOR: f64 = 1.001;

pub fn sentences(conditions: &Conditions, recommended: Option<&Evaluation>) -> Vec<String> {
    let mut sentences = vec![size(conditions.scale, &conditions.sampling), workload(&conditions.workload)];
    sentences.extend(conditions.life.map(growth).or_else(|| no_growth(conditions.scale)));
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

fn size(scale: Scale, sampling: &Sampling) -> String {
    let size = bytes(scale.bytes);
    let drawn = match sampling {
        _ if scale.is_read_in_blocks() => "blocks spread over it".into(),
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
            "Size: {size} of JSON, which is what the growth and the time to live come to, with the input as \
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
        "Workload: {}, {} requests a second, which follow the data.",
        plural(operations.len() as f64, "operation"),
        count(operations.iter().map(|operation| operation.per_second).sum())
    )
}

/// With no size either, the report already asks for one.
fn no_growth(scale: Scale) -> Option<String> {
    (!scale.is_assumed).then(|| {
        "Growth: none is known, so a pass holds only at this size. Give --growth or --writes.".into()
    })
}

fn growth(life: Life) -> String {
    let [least, likely, most] = [Pace::Least, Pace::Likely, Pace::Most].map(|pace| rate(life.rate.at(pace)));
    let basis = match life.rate.basis {
        GrowthBasis::Stated => "as you gave it".into(),
        GrowthBasis::Data => "judging by the data's own times".into(),
        GrowthBasis::Writes if likely != most => {
            format!("judging by the data, or {most} if writes run at their peak all day")
        }
        GrowthBasis::Writes if likely != least => {
            format!("if writes run at their peak all day, and {least} at least")
        }
        GrowthBasis::Writes => "from the workload's writes".into(),
    };
    let expiry = life.ttl_days.map(|days| format!("; documents expire after {}", period(days)));
    format!(
        "Growth: {likely}, {basis}{}. Within {} the container reaches {}.",
        expiry.unwrap_or_default(),
        period(life.horizon_days),
        bytes(life.peak_bytes(Pace::Likely))
    )
}

fn rate(growth: Growth) -> String {
    match growth {
        Growth::Steady(daily_bytes) => format!("{} a day", bytes(daily_bytes)),
        Growth::Compound(daily_factor) => {
            format!("{} a month", percent(daily_factor.powf(YEAR_DAYS / 12.0) - 1.0))
        }
    }
}
