//! The RU/s that the user means to buy is too little for the busiest partition.

use crate::model::Throttling;
use crate::rules::check::{Check, Container, ValueNames};
use crate::rules::{Assumption, Finding};
use crate::units::{count, list};

#[derive(Clone, Debug)]
pub struct UnderProvisioned {
    throttling: Throttling,
    required_ru: Option<f64>,
    is_unbeatable: bool,
}

impl Check for UnderProvisioned {
    const MEANING: &str = "RU/s is divided evenly among physical partitions, and the busiest needs more than \
        its part of the RU/s that you mean to buy. Every value on that partition is throttled, not only the \
        busy one.";
    const REMEDY: &str = "Buy the RU/s that the report gives, or choose a key that spreads the load better.";

    fn check_container(container: &Container) -> Option<Finding> {
        let Container { evaluation, conditions, .. } = container;
        let simulation = &evaluation.container;
        let throttling = simulation.throttling.clone()?;
        let hangs_on_size =
            conditions.scale.is_assumed && !simulation.when_loaded.is_throttled_at(throttling.bought_ru);
        let facts = Self {
            throttling,
            required_ru: simulation.full.required_ru,
            is_unbeatable: evaluation.is_unbeatable(),
        };
        let finding = Finding::warning(facts).resting_on(Assumption::Size, hangs_on_size);
        Some(finding.resting_on(Assumption::Workload, conditions.workload.is_assumed))
    }

    fn message(&self, names: &dyn ValueNames) -> String {
        let throttling = &self.throttling;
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
        match self.required_ru {
            Some(ru) if self.is_unbeatable => format!(
                "Provision {} RU/s, or make the requests cheaper. The load is even already, so no key would help.",
                count(ru)
            ),
            Some(ru) => {
                format!("Provision {} RU/s, or choose a key that spreads the load better.", count(ru))
            }
            None => "No amount is enough; choose another key.".into(),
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
    fn that_amount_is_enough() {
        assert_eq!(Case::shops().severity(RULE, &format!("{WRITING} --ru 600")), None);
    }
}
