//! The container needs more RU/s than it may have without a support request.

use crate::cosmos::account::Capacity;
use crate::cosmos::limits::CONTAINER_RU;
use crate::model::Snapshot;
use crate::rules::check::{Check, Container, ValueNames};
use crate::rules::{Assumption, Finding};
use crate::units::{bytes, count};

#[derive(Clone, Debug)]
pub struct ThroughputQuota {
    ru: f64,
    /// The size at which it needs that much. This is `None` for RU/s that the user means to buy.
    stored_bytes: Option<f64>,
}

impl Check for ThroughputQuota {
    const MEANING: &str = "The container needs more than 1,000,000 RU/s, which is its quota \
        unless Azure support raises it. Queries that fan out cost more as the container gains partitions. \
        If only growth or a guessed workload takes it there, it is a note.";
    const REMEDY: &str = "Ask support to raise the quota, or choose a key that needs less.";

    fn check_container(container: &Container) -> Option<Finding> {
        let Container { evaluation, conditions, .. } = container;
        let simulation = &evaluation.simulation;
        if conditions.workload.account.capacity == Capacity::Serverless {
            return None;
        }
        let over = |snapshot: &Snapshot| {
            let ru = snapshot.required_ru.filter(|&ru| ru > CONTAINER_RU)?;
            Some(Self { ru, stored_bytes: Some(snapshot.stored_bytes) })
        };
        let is_for_storage = simulation.when_loaded.least_ru > CONTAINER_RU;
        if let Some(bought_ru) =
            conditions.workload.account.ru.map(|ru| ru as f64).filter(|&ru| ru > CONTAINER_RU)
        {
            return Some(Finding::warning(Self { ru: bought_ru, stored_bytes: None }));
        }
        if conditions.workload.is_assumed && !is_for_storage {
            return over(&simulation.full).map(Finding::note);
        }
        let at_once = over(&simulation.when_loaded).map(Finding::warning);
        let at_full_size = || {
            Some(
                Finding::warning(over(&simulation.full)?)
                    .resting_on(Assumption::Size, conditions.scale.is_assumed),
            )
        };
        at_once.or_else(at_full_size).or_else(|| over(&simulation.at_horizon).map(Finding::note))
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        let who = self
            .stored_bytes
            .map_or("You mean to buy".into(), |stored| format!("With {} stored it needs", bytes(stored)));
        format!("{who} {} RU/s, and a container's quota is {}.", count(self.ru), count(CONTAINER_RU))
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::ThroughputQuota;

    /// A create costs 5.75 RU.
    #[test]
    fn it_warns_over_a_million_and_not_under() {
        let at = |writes| {
            Case::shops().severity(RULE, &format!("--key /id --size 1GB --ttl 1h --writes {writes}"))
        };
        assert_eq!((at(180_000), at(170_000)), (Some(Warning), None));
    }
}
