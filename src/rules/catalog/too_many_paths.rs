//! There are too many paths to profile them all.

use crate::profile::MOST_PATHS;
use crate::rules::Finding;
use crate::rules::check::{Check, Input, ValueNames};
use crate::units::count;

#[derive(Clone, Debug)]
pub struct TooManyPaths;

impl Check for TooManyPaths {
    const MEANING: &str = "There are more than 4,096 paths, usually because ids are used as property names. \
        Only the paths in at least 1% of the documents are reported. Sizes and totals still count \
        everything.";
    const REMEDY: &str = "Store such maps as arrays, or leave them out of the indexing policy.";

    fn check_input(input: &Input) -> Vec<Finding> {
        Vec::from_iter(input.is_crowded.then(|| Finding::warning(Self)))
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        format!(
            "There are more than {} paths, so ids are probably used as property names. Only the common \
             paths were profiled.",
            count(MOST_PATHS as f64)
        )
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::TooManyPaths;

    /// The paths `/id`, `/shopId` and `/votes` come on top of one for each voter.
    fn with_voters(voters: usize) -> Case {
        let votes = (0..voters).map(|voter| (format!("user{voter}"), json!(1))).collect();
        Case::shops().setting(1, "votes", votes)
    }

    #[test]
    fn one_path_over_the_limit_warns() {
        assert_eq!(with_voters(4094).severity(RULE, ""), Some(Warning));
    }

    #[test]
    fn the_limit_itself_does_not() {
        assert_eq!(with_voters(4093).severity(RULE, ""), None);
    }
}
