//! The account is serverless, and has a setting that a serverless account cannot.

use crate::rules::Finding;
use crate::rules::check::{Check, Input, ValueNames};

#[derive(Clone, Debug)]
pub struct ServerlessSettings;

impl Check for ServerlessSettings {
    const MEANING: &str = "The workload's account is serverless, and also gives several regions or an RU/s to \
        buy. A serverless account has one region and no provisioned throughput, so those settings were not used.";
    const REMEDY: &str = "Remove regions and ru from the account, or choose manual or autoscale capacity.";

    fn check_input(input: &Input) -> Vec<Finding> {
        Vec::from_iter(input.conditions.workload.account.is_contradictory().then(|| Finding::warning(Self)))
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        "A serverless account has one region and no RU/s to buy, so the keys are ranked for that.".into()
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::ServerlessSettings;

    #[test]
    fn several_regions_warn_only_in_a_serverless_account() {
        let case = Case::shops().workload("account = { regions = 2 }");
        assert_eq!(case.severity(RULE, "--capacity serverless"), Some(Warning));
        assert_eq!(case.severity(RULE, "--capacity autoscale"), None);
    }
}
