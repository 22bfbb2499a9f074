//! One physical partition is asked for more RU/s than it can serve, or nearly so.

use crate::cosmos::limits::WARNING_SHARE;
use crate::data::Path;
use crate::model::HotSpotCause;
use crate::rules::check::{Check, Container, ValueNames};
use crate::rules::{Finding, heat};
use crate::units::{bytes, count, percent, plural};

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
    /// The partitions that a serverless container has too few of, and the bytes that it then stores.
    serverless_partitions: Option<(usize, f64)>,
}

impl Check for HotPartition {
    const MEANING: &str = "One physical partition is asked for more than 10,000 RU/s (5,000 in a serverless \
        account), and more partitions cannot help. Its requests are throttled whatever you buy. The cause is \
        a busy value, a value that takes all the writes of its moment, such as today's date, or queries that \
        visit every partition. A serverless container may also just have too few partitions, because it gains \
        them only with data. It is a warning from 70% of the limit.";
    const REMEDY: &str =
        "Choose a key that spreads the load, add a computed suffix, or make the queries name the key.";

    fn check_container(container: &Container) -> Option<Finding> {
        let evaluation = container.evaluation;
        let simulation = &evaluation.simulation;
        let limit_ru = container.conditions.partition_limit_ru();
        let is_hot = simulation.hot_spot.ru > WARNING_SHARE * limit_ru;
        let lacks_partitions = simulation.lacks_serverless_partitions(container.conditions);
        // Provisioned throughput gives a new container its partitions, which leaves only its first level to blame.
        let worst =
            if lacks_partitions && simulation.full.fits() { simulation.when_loaded } else { simulation.full };
        if worst.fits() && !is_hot {
            return None;
        }
        let is_the_cause = is_hot && (worst.fits() || simulation.hot_spot.ru > limit_ru);
        let cause = is_the_cause.then(|| simulation.hot_spot.cause.clone());
        let facts = Self {
            ru: match cause {
                None => worst.busiest_ru,
                Some(HotSpotCause::FanOut) => evaluation.demand.fan_out_ru(),
                Some(_) => simulation.hot_spot.ru,
            },
            serverless_partitions: lacks_partitions.then_some((worst.partitions, worst.stored_bytes)),
            cause,
            first_level: evaluation.key.first_path().clone(),
            limit_ru,
            fits: worst.fits(),
        };
        Some(heat::overload(container, facts))
    }

    fn message(&self, names: &dyn ValueNames) -> String {
        let ru = count(self.ru);
        if let Some((partitions, stored_bytes)) = self.serverless_partitions {
            return format!(
                "A serverless container gains partitions only with data. With {} stored it has {}, and the busiest \
                 is asked for {ru} RU/s. One serves {}.",
                bytes(stored_bytes),
                plural(partitions as f64, "physical partition"),
                count(self.limit_ru)
            );
        }
        let source = match &self.cause {
            None => format!("The busiest physical partition is asked for {ru} RU/s"),
            Some(HotSpotCause::Value(value)) => format!("{} alone needs {ru} RU/s", names.name(value)),
            Some(HotSpotCause::Newcomer { value, share }) => {
                format!(
                    "{} takes {} of the latest writes, which needs {ru} RU/s",
                    names.name(value),
                    percent(*share)
                )
            }
            Some(HotSpotCause::Moment { share, is_whole_key }) => format!(
                "At any moment one value of {} takes {} of the writes, which needs {ru} RU/s",
                if *is_whole_key { "the key".into() } else { self.first_level.to_string() },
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
        if self.serverless_partitions.is_some() {
            "Use --capacity manual or autoscale, where RU/s buys partitions.".into()
        } else if self.cause == Some(HotSpotCause::FanOut) {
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
    fn a_serverless_container_has_only_the_partitions_that_its_data_gives_it() {
        let flags = "--key /id --capacity serverless --writes 3000 --size";
        assert_eq!(Case::shops().severity(RULE, &format!("{flags} 1GB")), Some(Error));
        assert_eq!(Case::shops().severity(RULE, &format!("{flags} 100GB")), None);
    }

    #[test]
    fn a_value_near_the_limit_is_so_at_any_size() {
        assert_eq!(Case::shops().finding(RULE, "--key /shopId --writes 17000").unwrap().rests_on, []);
    }

    #[test]
    fn a_value_under_seven_tenths_of_the_limit_passes() {
        assert_eq!(at(12_000), None);
    }
}
