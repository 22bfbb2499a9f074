//! Values that must be unique could be repeated in another logical partition.

use crate::data::Path;
use crate::rules::check::{Check, Constraints, ValueNames};
use crate::rules::{Finding, Subject};
use crate::units::list;

#[derive(Clone, Debug)]
pub struct UnenforcedUniqueness {
    unique: Vec<Path>,
    /// A path of the key that is not among those.
    path: Path,
}

impl Check for UnenforcedUniqueness {
    const MEANING: &str = "The workload needs values to be unique across the container, and unique keys hold \
        only inside one logical partition. Two documents with the same values could be stored under \
        different keys.";
    const REMEDY: &str = "Partition by one of the unique paths, or keep those values as the id in a second \
        container partitioned by /id.";

    fn check_constraints(constraints: &Constraints) -> Option<Finding> {
        constraints.workload.unique.iter().find_map(|unique| {
            let path = constraints.key.paths().into_iter().find(|path| !unique.contains(path))?;
            let facts = Self { unique: unique.clone(), path: path.clone() };
            Some(Finding::error(facts).about(Subject::Path(path.clone())))
        })
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        format!(
            "{} must be unique, but could be repeated under another value of {}.",
            list(&self.unique),
            self.path
        )
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::UnenforcedUniqueness;

    #[test]
    fn a_key_outside_the_unique_paths_fails() {
        let case = Case::shops().workload("unique = [{ paths = ['/id'] }]");
        assert_eq!(case.severity(RULE, "--key /shopId"), Some(Error));
    }

    #[test]
    fn a_key_among_them_enforces_them() {
        let case = Case::shops().workload("unique = [{ paths = ['/shopId', '/id'] }]");
        assert_eq!(case.severity(RULE, "--key /shopId"), None);
    }
}
