//! The workload changes a path of the key.

use crate::data::Path;
use crate::rules::check::{Check, Constraints, ValueNames};
use crate::rules::{Finding, Subject};

#[derive(Clone, Debug)]
pub struct MutableKey {
    operation: String,
    path: Path,
}

impl Check for MutableKey {
    const MEANING: &str = "An operation in the workload changes a path of the key. A document's key cannot \
        change: moving it is a create and a delete, which are not atomic, and an upsert leaves two \
        documents.";
    const REMEDY: &str = "Choose paths that never change.";

    fn check_constraints(constraints: &Constraints) -> Option<Finding> {
        constraints.workload.operations.iter().find_map(|operation| {
            let path = constraints.key.paths().into_iter().find(|path| operation.changes(path))?;
            let facts = Self { operation: operation.name.clone(), path: path.clone() };
            Some(Finding::error(facts).about(Subject::Path(path.clone())))
        })
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        let Self { operation, path } = self;
        format!(
            "\"{operation}\" changes {path}, and a key cannot change: an upsert would leave two documents."
        )
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::MutableKey;

    fn patching(path: &str) -> Case {
        Case::shops().workload(&format!("operation = [{{ kind = 'patch', changes = ['{path}'] }}]"))
    }

    #[test]
    fn a_key_that_is_patched_fails() {
        assert_eq!(patching("/shopId").severity(RULE, "--key /id,/shopId"), Some(Error));
    }

    #[test]
    fn a_patch_to_a_path_that_only_starts_the_same_is_harmless() {
        assert_eq!(patching("/shop").severity(RULE, "--key /shopId"), None);
    }
}
