//! The whole container fits one physical partition.

use crate::cosmos::limits::{LOGICAL_PARTITION_BYTES, WARNING_SHARE};
use crate::rules::Finding;
use crate::rules::check::{Check, Input, ValueNames};
use crate::units::bytes;

#[derive(Clone, Debug)]
pub struct SmallContainer {
    bytes: f64,
}

impl Check for SmallContainer {
    const MEANING: &str = "The data and the load fit one physical partition up to the horizon. There a query that does not \
        name the key costs nothing extra.";
    const REMEDY: &str = "Choose the key that the queries name, so that the container can grow.";

    fn check_input(input: &Input) -> Vec<Finding> {
        let conditions = input.conditions;
        let is_one_partition = input.best.is_some_and(|best| best.physical_partitions() == 1);
        // Even a key with one value would have room.
        let fits_any_key = conditions.most_stored_bytes() < WARNING_SHARE * LOGICAL_PARTITION_BYTES;
        Vec::from_iter(
            (is_one_partition && fits_any_key).then(|| Finding::note(Self { bytes: conditions.scale.bytes })),
        )
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        format!(
            "At {} the container fits one physical partition, so the choice of key hardly matters.",
            bytes(self.bytes)
        )
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::SmallContainer;

    #[test]
    fn little_data_and_little_load_are_noted() {
        assert_eq!(Case::shops().severity(RULE, "--size 1GB --writes 100 --ttl 1d"), Some(Note));
    }

    #[test]
    fn the_same_data_under_a_load_for_two_partitions_is_not() {
        assert_eq!(Case::shops().severity(RULE, "--size 1GB --writes 2000 --ttl 1h"), None);
    }

    #[test]
    fn nor_is_a_container_that_will_grow() {
        assert_eq!(Case::shops().severity(RULE, "--size 1GB --writes 100"), None);
    }
}
