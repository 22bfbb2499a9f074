//! One key value holds, or may hold, more than a logical partition can at full size.

use crate::cosmos::limits::{LOGICAL_PARTITION_BYTES, LOGICAL_PARTITION_TEXT, WARNING_SHARE};
use crate::data::KeyValue;
use crate::rules::better_sample::BetterSample;
use crate::rules::check::{Check, Container, ValueNames};
use crate::rules::finer_key::FinerKey;
use crate::rules::{Assumption, Finding, Setback};
use crate::sketch::Point;
use crate::units::{bytes, percent};

#[derive(Clone, Debug)]
pub struct LogicalPartitionLimit {
    container_bytes: f64,
    is_size_assumed: bool,
    largest: Largest,
}

#[derive(Clone, Debug)]
enum Largest {
    /// The best figure is near the limit or over it.
    Known { value: KeyValue, share: f64, stored_bytes: f64, full_at_bytes: Option<f64>, finer_key: FinerKey },
    /// Only the top of the range is over the limit.
    Uncertain { most_stored_bytes: f64, better_sample: BetterSample },
}

impl Check for LogicalPartitionLimit {
    const MEANING: &str = "One key value holds, or will hold, more than 20 GB, counting system properties \
        and the index. Writes to that value then fail with status 403, however large the container may grow. \
        It is a warning from 70% of the limit, when only the top of the range is over it, and when the size \
        is assumed.";
    const REMEDY: &str =
        "Add a finer level to the key, end it with /id, or expire old documents with a time to live.";

    fn check_container(container: &Container) -> Option<Finding> {
        let scale = container.conditions.scale;
        let partitions = container.evaluation.logical_partitions();
        let overfills = container.evaluation.overfills_when_loaded(Point::Value, container.conditions);
        // A size that growth comes to has a date, which `partition-fills` gives.
        let has_a_date = container.evaluation.days_to_fill(container.conditions).is_some();
        if scale.is_implied && has_a_date && !overfills {
            return None;
        }
        let is_input_near_limit =
            partitions.top_stored_bytes_in_input(scale) > WARNING_SHARE * LOGICAL_PARTITION_BYTES;
        let facts = Self {
            container_bytes: scale.bytes,
            is_size_assumed: scale.is_assumed,
            largest: largest(container)?,
        };
        let finding = if partitions.largest_stored_bytes.value as f64 <= LOGICAL_PARTITION_BYTES {
            let is_unread = scale.reach.is_from_heads
                && scale.stored_bytes() * scale.loaded_share() > LOGICAL_PARTITION_BYTES;
            let holds_for_input = is_input_near_limit || is_unread;
            Finding::warning(facts).resting_on(Assumption::Size, scale.is_assumed && !holds_for_input)
        } else if overfills {
            Finding::error(facts)
        } else if scale.is_implied {
            Finding::warning(facts).with_setback(Setback::Limit)
        } else {
            Finding::warning(facts)
                .with_setback(Setback::Doubt)
                .resting_on(Assumption::Size, !is_input_near_limit)
        };
        Some(finding)
    }

    fn message(&self, names: &dyn ValueNames) -> String {
        let assumed = if self.is_size_assumed { "the assumed " } else { "" };
        let size = bytes(self.container_bytes);
        match &self.largest {
            Largest::Known { value, share, stored_bytes, full_at_bytes, .. } => {
                let fills = full_at_bytes.map(|full| {
                    format!(" and fills its partition when the container reaches {}", bytes(full))
                });
                format!(
                    "{} holds {} of the data{}. At {assumed}{size} it stores {} with its index, and its \
                     writes fail at {LOGICAL_PARTITION_TEXT}.",
                    names.name(value),
                    percent(*share),
                    fills.unwrap_or_default(),
                    bytes(*stored_bytes)
                )
            }
            Largest::Uncertain { most_stored_bytes, .. } => format!(
                "This sample cannot tell whether every value stays under {LOGICAL_PARTITION_TEXT} at \
                 {assumed}{size}: the largest could store up to {}.",
                bytes(*most_stored_bytes)
            ),
        }
    }

    fn remedy(&self) -> String {
        match &self.largest {
            Largest::Known { finer_key, .. } => finer_key.remedy(),
            Largest::Uncertain { better_sample, .. } => better_sample.remedy(),
        }
    }
}

fn largest(container: &Container) -> Option<Largest> {
    let Container { evaluation, conditions, .. } = container;
    let partitions = evaluation.logical_partitions();
    let stored_bytes = partitions.largest_stored_bytes;
    if stored_bytes.value as f64 > WARNING_SHARE * LOGICAL_PARTITION_BYTES {
        return Some(Largest::Known {
            value: evaluation.largest_value(),
            share: partitions.largest_bytes.value as f64 / conditions.scale.bytes,
            stored_bytes: stored_bytes.value as f64,
            full_at_bytes: evaluation.ceilings.container_bytes,
            finer_key: FinerKey::of(&evaluation.largest_value(), container),
        });
    }
    (stored_bytes.high as f64 > LOGICAL_PARTITION_BYTES).then(|| Largest::Uncertain {
        most_stored_bytes: stored_bytes.high as f64,
        better_sample: BetterSample::of(partitions.rows_needed, conditions),
    })
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::LogicalPartitionLimit;

    #[test]
    fn a_value_fails_over_the_limit_and_warns_near_it() {
        assert_eq!(Case::shops().severity(RULE, "--key /shopId --documents 900M"), Some(Error));
        assert_eq!(Case::shops().severity(RULE, "--key /shopId --documents 650M"), Some(Warning));
    }

    #[test]
    fn a_size_that_we_assumed_only_warns() {
        let finding = Case::shops().finding(RULE, "--key /shopId").unwrap();
        assert_eq!((finding.severity, finding.rests_on), (Warning, vec![Assumption::Size]));
    }

    #[test]
    fn a_value_whose_whole_range_is_under_the_limit_passes() {
        assert_eq!(Case::shops().severity(RULE, "--key /shopId --documents 450M"), None);
    }
}
