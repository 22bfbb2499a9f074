//! The RU/s that the user means to buy is too little for the busiest partition.

use crate::model::Throttling;
use crate::rules::check::{Check, Container, ValueNames};
use crate::rules::{Finding, heat};
use crate::units::{count, list};

#[derive(Clone, Debug)]
pub struct UnderProvisioned {
    throttling: Throttling,
    required_ru: Option<f64>,
}

impl Check for UnderProvisioned {
    const MEANING: &str = "RU/s is divided evenly among physical partitions, and the busiest needs more than \
        its part of the RU/s that you mean to buy. Every value on that partition is throttled, not only the \
        busy one.";
    const REMEDY: &str = "Buy the RU/s that the report gives, or choose a key that spreads the load better.";

    fn check_container(container: &Container) -> Option<Finding> {
        let throttling = container.evaluation.throttling.clone()?;
        Some(heat::strain(container, Self { throttling, required_ru: container.evaluation.required_ru }))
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
    fn that_amount_is_enough() {
        assert_eq!(Case::shops().severity(RULE, &format!("{WRITING} --ru 600")), None);
    }
}
