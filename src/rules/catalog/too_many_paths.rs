//! There are too many paths to profile them all.

use crate::profile::MOST_PATHS;
use crate::rules::Finding;
use crate::rules::check::{Check, Input, ValueNames};
use crate::units::count;

#[derive(Clone, Debug)]
pub struct TooManyPaths;

impl Check for TooManyPaths {
    const MEANING: &str = "There are more than 4,096 paths, usually because ids are used as property names. Only the paths \
        in at least 1% of the documents are reported. Sizes and totals still count everything.";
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
