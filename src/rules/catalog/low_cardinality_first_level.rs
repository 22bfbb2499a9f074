//! The first level of a hierarchical key has too few values for the load.

use crate::data::Path;
use crate::rules::check::{Check, Container, ValueNames};
use crate::rules::{Finding, Subject, heat};
use crate::units::{count, plural};

#[derive(Clone, Debug)]
pub struct LowCardinalityFirstLevel {
    path: Path,
    values: u64,
    /// The RU/s at which a new container throttles.
    ceiling_ru: f64,
    workload_ru: f64,
    /// What one partition is still asked for at full size, if splits do not relieve it.
    unrelieved_ru: Option<f64>,
}

impl Check for LowCardinalityFirstLevel {
    const MEANING: &str = "The first level of a hierarchical key has too few values for the load. Each of \
        them starts on one physical partition, and spreads only after it fills 50 GB and splits, which takes \
        hours. Trouble only in a new container is a warning; trouble at full size is an error.";
    const REMEDY: &str = "Use a first level with thousands of values, or a synthetic key. Otherwise start on \
        one partition and scale up once data is in; or load at high RU/s, merge partitions and scale down; \
        or redistribute throughput.";

    fn check_container(container: &Container) -> Option<Finding> {
        let evaluation = container.evaluation;
        let throughput = &evaluation.throughput;
        let limit_ru = container.conditions.partition_limit_ru();
        let is_short = throughput.busiest_when_new_ru > limit_ru
            || !throughput.fits
            || evaluation.has_few_first_level_values(limit_ru);
        // If splits cannot help, the fault is not the first level's, and `hot-partition` reports it.
        if !is_short || !evaluation.is_relieved_by_splits(limit_ru) {
            return None;
        }
        let path = evaluation.key.first_path();
        let facts = Self {
            path: path.clone(),
            values: evaluation.first_level().distinct.value,
            ceiling_ru: evaluation.ceilings.empty_container_ru?,
            workload_ru: evaluation.demand.total_ru(),
            unrelieved_ru: (!throughput.fits).then_some(throughput.layout.busiest_ru),
        };
        Some(heat::overload(container, facts).about(Subject::Path(path.clone())))
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        let at_full_size = match self.unrelieved_ru {
            None => "Splits relieve it by full size, but each takes hours.".into(),
            Some(ru) => format!("At full size one partition is still asked for {} RU/s.", count(ru)),
        };
        format!(
            "{} has {}, and each starts on one physical partition, so a new container throttles at {} \
             RU/s; the workload needs {}. {at_full_size}",
            self.path,
            plural(self.values as f64, "value"),
            count(self.ceiling_ru),
            count(self.workload_ru)
        )
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::LowCardinalityFirstLevel;

    #[test]
    fn it_fails_if_the_container_never_splits_and_warns_if_it_does() {
        let flags = "--key /shopId,/id --writes 30000 --size";
        assert_eq!(Case::shops().severity(RULE, &format!("{flags} 1GB")), Some(Error));
        assert_eq!(Case::shops().severity(RULE, &format!("{flags} 1TB")), Some(Warning));
    }

    #[test]
    fn ten_values_are_enough_for_a_light_load() {
        assert_eq!(Case::shops().severity(RULE, "--key /shopId,/id --writes 1000 --size 1GB"), None);
    }
}
