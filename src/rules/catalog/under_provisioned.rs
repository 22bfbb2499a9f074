//! The RU/s that the user means to buy is too little for the busiest partition.

use crate::model::Throttling;
use crate::rules::check::{Check, Container, ValueNames};
use crate::rules::{Assumption, Finding};
use crate::units::{count, list};

#[derive(Clone, Debug)]
pub enum UnderProvisioned {
    Throttled { throttling: Throttling, required_ru: Option<f64>, is_unbeatable: bool },
    BelowMinimum { bought_ru: f64, least_ru: f64 },
}

impl Check for UnderProvisioned {
    const MEANING: &str = "RU/s is divided evenly among physical partitions, and the busiest needs more than \
        its part of the RU/s that you mean to buy. Every value on that partition is throttled, not only the \
        busy one. It also warns if that RU/s is under the least that the service allows.";
    const REMEDY: &str = "Buy the RU/s that the report gives, or choose a key that spreads the load better.";

    fn check_container(container: &Container) -> Option<Finding> {
        let Container { evaluation, conditions, .. } = container;
        let simulation = &evaluation.simulation;
        let bought_ru = conditions.workload.account.ru? as f64;
        let throttled = simulation.throttling.clone().map(|throttling| {
            let hangs_on_size =
                conditions.scale.is_assumed && !simulation.when_loaded.is_throttled_at(bought_ru);
            let required_ru = simulation.full.required_ru;
            Finding::warning(Self::Throttled {
                throttling,
                required_ru,
                is_unbeatable: evaluation.is_unbeatable(),
            })
            .resting_on(Assumption::Size, hangs_on_size)
            .resting_on(Assumption::Workload, conditions.workload.is_assumed)
        });
        let least_ru = simulation.when_loaded.least_ru;
        let below_minimum =
            (bought_ru < least_ru).then(|| Finding::warning(Self::BelowMinimum { bought_ru, least_ru }));
        throttled.into_iter().chain(below_minimum).min_by_key(|finding| finding.rests_on.len())
    }

    fn message(&self, names: &dyn ValueNames) -> String {
        let throttling = match self {
            Self::Throttled { throttling, .. } => throttling,
            Self::BelowMinimum { bought_ru, least_ru } => {
                return format!(
                    "{} RU/s is under the least that is allowed after the load, which is {}.",
                    count(*bought_ru),
                    count(*least_ru)
                );
            }
        };
        let which = match throttling.partition {
            Some(index) => format!("partition {} of {}", index + 1, throttling.partitions),
            None => "whichever partition takes the newest writes".into(),
        };
        let mut message = format!(
            "With {} RU/s, {which} gets {} and is asked for {}",
            count(throttling.bought_ru),
            count(throttling.allowance_ru.round()),
            count(throttling.demand_ru.round())
        );
        if let Some(cause) = &throttling.cause {
            message += &format!(", most of all by {}", names.name(cause));
        }
        if !throttling.neighbours.is_empty() {
            let neighbours = throttling.neighbours.iter().map(|neighbour| names.name(neighbour));
            message += &format!(". That also throttles {}", list(neighbours));
        }
        message + "."
    }

    fn remedy(&self) -> String {
        match *self {
            Self::BelowMinimum { least_ru, .. } => format!("Provision {} RU/s at least.", count(least_ru)),
            Self::Throttled { required_ru: None, .. } => "No amount is enough; choose another key.".into(),
            Self::Throttled { required_ru: Some(ru), is_unbeatable: true, .. } => format!(
                "Provision {} RU/s, or make the requests cheaper. The load is even already, so no key would help.",
                count(ru)
            ),
            Self::Throttled { required_ru: Some(ru), .. } => {
                format!("Provision {} RU/s, or choose a key that spreads the load better.", count(ru))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::UnderProvisioned;

    /// A hundred creates a second cost 575 RU/s.
    const WRITING: &str = "--key /shopId --size 1GB --writes 100";

    #[test]
    fn too_little_warns_and_says_how_much_is_enough() {
        let finding = Case::shops().finding(RULE, &format!("{WRITING} --ru 500")).unwrap();
        assert_eq!(finding.severity, Warning);
        assert!(finding.remedy.starts_with("Provision 600 RU/s"), "{}", finding.remedy);
    }

    #[test]
    fn it_rests_on_an_assumed_size_only_if_the_input_itself_would_be_served() {
        let listing = Case::shops().workload("operation = [{ kind = 'query', sql = 'SELECT * FROM c' }]");
        let rests_on = |flags| listing.finding(RULE, flags).unwrap().rests_on;
        assert_eq!(rests_on("--key /id --writes 500 --ru 400"), []);
        assert_eq!(rests_on("--key /id --ru 400"), [Assumption::Size]);
    }

    #[test]
    fn less_than_the_service_allows_warns_whatever_the_workload() {
        let finding = Case::shops().finding(RULE, "--key /id --size 500GB --ru 400").unwrap();
        assert!(
            finding.rests_on.is_empty() && finding.message.contains("least that is allowed"),
            "{finding:?}"
        );
    }

    #[test]
    fn that_amount_is_enough() {
        assert_eq!(Case::shops().severity(RULE, &format!("{WRITING} --ru 600")), None);
    }
}
