//! The first level of a hierarchical key has too few values for the workload or the data.

use crate::cosmos::account::Capacity;
use crate::data::Path;
use crate::rules::check::{Check, Container, ValueNames};
use crate::rules::{Finding, Setback, Subject, heat};
use crate::units::{count, period, plural};

/// With this many values, more of them would not help.
const MANY_VALUES: u64 = 1000;

#[derive(Clone, Debug)]
pub struct LowCardinalityFirstLevel {
    path: Path,
    values: u64,
    trouble: Trouble,
}

#[derive(Clone, Debug)]
enum Trouble {
    Throttles {
        /// The RU/s at which a new container throttles.
        ceiling_ru: f64,
        workload_ru: f64,
        /// What one partition is still asked for at full size, if splits do not relieve it.
        unrelieved_ru: Option<f64>,
    },
    LoadsSlowly {
        partitions: usize,
        hours: f64,
    },
}

impl Check for LowCardinalityFirstLevel {
    const MEANING: &str = "The first level of a hierarchical key has too few values for the workload or for the \
        data, or a giant that makes the load take over a month. Each of them starts on one physical partition, and spreads only after it fills 50 GB and splits, \
        which takes hours. Trouble only in a new container or in its load is a warning; trouble at full size is \
        an error.";
    const REMEDY: &str = "Use a first level with thousands of values, or a synthetic key. Otherwise start on \
        one partition and scale up once data is in; or load at high RU/s, merge partitions and scale down; \
        or redistribute throughput.";

    fn check_container(container: &Container) -> Option<Finding> {
        let Container { evaluation, conditions, .. } = container;
        let simulation = &evaluation.simulation;
        let limit_ru = conditions.partition_limit_ru();
        // If splits cannot help, the fault is not the first level's, and `hot-partition` reports it.
        if !evaluation.is_relieved_by_splits(limit_ru) {
            return None;
        }
        let path = evaluation.key.first_path();
        let facts = |trouble| Self {
            path: path.clone(),
            values: evaluation.first_level().in_input().distinct.value,
            trouble,
        };
        let has_few_values = evaluation.has_few_first_level_values(limit_ru);
        let throttles =
            simulation.busiest_when_new_ru > limit_ru || !simulation.full.fits() || has_few_values;
        // No first level spreads a load over partitions that a serverless container does not have.
        let finding = if throttles && conditions.workload.account.capacity != Capacity::Serverless {
            let trouble = Trouble::Throttles {
                ceiling_ru: evaluation.ceilings.empty_container_ru?,
                workload_ru: evaluation.demand.total_ru(),
                unrelieved_ru: (!simulation.full.fits()).then_some(simulation.full.busiest_ru),
            };
            let finding = heat::overload(container, facts(trouble));
            let is_doubtful = has_few_values && !conditions.workload.is_assumed;
            let setback = finding.setback.max(if is_doubtful { Setback::Doubt } else { Setback::None });
            finding.with_setback(setback)
        } else if evaluation.is_loaded_in_stages(conditions) {
            let partitions = simulation.when_loaded.partitions;
            Finding::warning(facts(Trouble::LoadsSlowly { partitions, hours: simulation.bulk_load.hours }))
        } else {
            return None;
        };
        Some(finding.about(Subject::Path(path.clone())))
    }

    fn remedy(&self) -> String {
        match self.trouble {
            _ if self.values >= MANY_VALUES => {
                "One value has too large a share. Give it a computed suffix, or use another first level."
                    .into()
            }
            Trouble::Throttles { .. } => Self::REMEDY.into(),
            Trouble::LoadsSlowly { .. } => {
                "Follow the load plan, or use a first level with thousands of values, or a synthetic key."
                    .into()
            }
        }
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        let consequence = match self.trouble {
            Trouble::Throttles { ceiling_ru, workload_ru, unrelieved_ru } => {
                let at_full_size = match unrelieved_ru {
                    None if ceiling_ru > workload_ru => {
                        "That is if no two of the values share a partition, and with so few, some probably will.".into()
                    }
                    None => "Splits relieve it by full size, but each takes hours.".into(),
                    Some(ru) => format!("At full size one partition is still asked for {} RU/s.", count(ru)),
                };
                format!(
                    "a new container throttles at {} RU/s; the workload needs {}. {at_full_size}",
                    count(ceiling_ru),
                    count(workload_ru)
                )
            }
            Trouble::LoadsSlowly { partitions, hours } => format!(
                "the container has to start small and split its way to {}. The load takes {}.",
                count(partitions as f64),
                period(hours / 24.0)
            ),
        };
        format!(
            "{} has {} in the input. A value starts on one physical partition, so {consequence}",
            self.path,
            plural(self.values as f64, "value")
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
    fn ten_values_are_too_few_to_load_a_terabyte_at_once() {
        assert_eq!(Case::shops().severity(RULE, "--key /shopId,/id --writes 10 --size 1TB"), Some(Warning));
    }

    #[test]
    fn ten_values_are_enough_for_a_light_load() {
        assert_eq!(Case::shops().severity(RULE, "--key /shopId,/id --writes 1000 --size 1GB"), None);
    }
}
