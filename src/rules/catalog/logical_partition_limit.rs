//! One key value holds, or may hold, more than a logical partition can at full size.

use crate::cosmos::limits::{LOGICAL_PARTITION_BYTES, LOGICAL_PARTITION_TEXT, WARNING_SHARE};
use crate::data::KeyValue;
use crate::infer::Sampling;
use crate::rules::check::{Check, Container, ValueNames};
use crate::rules::finer_key::FinerKey;
use crate::rules::{Assumption, Finding};
use crate::units::{bytes, count, percent};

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
    Uncertain { most_stored_bytes: f64, rows_needed: Option<f64>, sampling: Sampling },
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
        let facts = Self {
            container_bytes: scale.bytes,
            is_size_assumed: scale.is_assumed,
            largest: largest(container)?,
        };
        if partitions.largest_stored_bytes.value as f64 <= LOGICAL_PARTITION_BYTES {
            return Some(Finding::warning(facts).resting_on(Assumption::Size, scale.is_assumed));
        }
        let in_input = partitions.top_in_input();
        let is_over_already =
            scale.stored(in_input.bytes as f64, in_input.documents as f64) > LOGICAL_PARTITION_BYTES;
        Some(Finding::error(facts).resting_on(Assumption::Size, scale.is_assumed && !is_over_already))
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
            Largest::Uncertain { rows_needed: Some(rows), .. } => {
                format!("About {} random rows would settle it.", count(*rows))
            }
            Largest::Uncertain { sampling: Sampling::Groups(by), .. } => {
                format!("Add the largest values of {by} to the sample, or sample rows at random.")
            }
            Largest::Uncertain { .. } => "Sample a longer stretch, or rows at random.".into(),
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
            finer_key: FinerKey::of(container),
        });
    }
    (stored_bytes.high as f64 > LOGICAL_PARTITION_BYTES).then(|| Largest::Uncertain {
        most_stored_bytes: stored_bytes.high as f64,
        rows_needed: partitions.rows_needed,
        sampling: conditions.sampling.clone(),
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
