//! One physical partition is asked for more RU/s than it can serve, or nearly so.

use crate::cosmos::limits::WARNING_SHARE;
use crate::data::Path;
use crate::model::HotSpotCause;
use crate::rules::check::{Check, Container, ValueNames};
use crate::rules::{Finding, heat};
use crate::units::{count, percent};

#[derive(Clone, Debug)]
pub struct HotPartition {
    /// This is `None` if no one thing is to blame, and the heat is from values that share a partition.
    cause: Option<HotSpotCause>,
    /// The RU/s that the cause asks of the partition.
    ru: f64,
    first_level: Path,
    limit_ru: f64,
    /// Whether some amount of RU/s is enough.
    fits: bool,
}

impl Check for HotPartition {
    const MEANING: &str = "One physical partition is asked for more than 10,000 RU/s (5,000 in a serverless \
        account), and more partitions cannot help. Its requests are throttled whatever you buy. The cause is \
        a busy value, a value that takes all the writes of its moment, such as today's date, or queries that \
        visit every partition. It is a warning from 70% of the limit.";
    const REMEDY: &str =
        "Choose a key that spreads the load, add a computed suffix, or make the queries name the key.";

    fn check_container(container: &Container) -> Option<Finding> {
        let evaluation = container.evaluation;
        let throughput = &evaluation.throughput;
        let limit_ru = container.conditions.partition_limit_ru();
        let is_hot = throughput.hot_spot.ru > WARNING_SHARE * limit_ru;
        if throughput.fits && !is_hot {
            return None;
        }
        let cause = is_hot.then(|| throughput.hot_spot.cause.clone());
        let ru = match cause {
            None => throughput.layout.busiest_ru,
            Some(HotSpotCause::FanOut) => evaluation.demand.fan_out_ru(),
            Some(HotSpotCause::Value(_) | HotSpotCause::Moment { .. }) => throughput.hot_spot.ru,
        };
        let first_level = evaluation.key.first_path().clone();
        Some(heat::overload(container, Self { cause, ru, first_level, limit_ru, fits: throughput.fits }))
    }

    fn message(&self, names: &dyn ValueNames) -> String {
        let ru = count(self.ru);
        let source = match &self.cause {
            None => format!("The busiest physical partition is asked for {ru} RU/s"),
            Some(HotSpotCause::Value(value)) => format!("{} alone needs {ru} RU/s", names.name(value)),
            Some(HotSpotCause::Moment { share }) => format!(
                "At any moment one value of {} takes {} of the writes, which needs {ru} RU/s",
                self.first_level,
                percent(*share)
            ),
            Some(HotSpotCause::FanOut) => {
                format!("Queries that fan out cost every physical partition {ru} RU/s")
            }
        };
        let consequence = if self.fits { "" } else { ", so it throttles whatever you buy" };
        format!("{source}. One partition serves {}{consequence}.", count(self.limit_ru))
    }

    fn remedy(&self) -> String {
        if self.cause == Some(HotSpotCause::FanOut) {
            "Choose a key that those queries name, or serve them from a second copy.".into()
        } else {
            "Choose a key that spreads this load, or add a computed suffix.".into()
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::HotPartition;

    /// A create costs 5.75 RU, so one shop in ten reaches 10,000 RU/s at 17,391 writes a second.
    fn at(writes: u32) -> Option<crate::rules::Severity> {
        Case::shops().severity(RULE, &format!("--key /shopId --size 1GB --writes {writes}"))
    }

    #[test]
    fn one_value_fails_over_the_limit_and_warns_near_it() {
        assert_eq!((at(18_000), at(17_000)), (Some(Error), Some(Warning)));
    }

    #[test]
    fn a_value_under_seven_tenths_of_the_limit_passes() {
        assert_eq!(at(12_000), None);
    }
}
