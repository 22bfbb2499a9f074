//! A transaction's documents would fall in different logical partitions.

use crate::data::Path;
use crate::rules::check::{Check, Constraints, ValueNames};
use crate::rules::{Finding, Subject};
use crate::units::list;

#[derive(Clone, Debug)]
pub struct SplitTransaction {
    operation: String,
    shared: Vec<Path>,
    /// The path of the key that its documents can differ in.
    path: Path,
}

impl Check for SplitTransaction {
    const MEANING: &str = "The documents of a transaction would fall in different logical partitions. \
        Batches, stored procedures and triggers reach only one full key value.";
    const REMEDY: &str = "Use only paths that all the transaction's documents share.";

    fn check_constraints(constraints: &Constraints) -> Option<Finding> {
        let mut transactions =
            constraints.workload.operations.iter().filter(|operation| !operation.shares.is_empty());
        transactions.find_map(|operation| {
            let path = constraints
                .key
                .paths()
                .into_iter()
                .find(|path| !is_shared(constraints, &operation.shares, path))?;
            let facts = Self {
                operation: operation.name.clone(),
                shared: operation.shares.clone(),
                path: path.clone(),
            };
            Some(Finding::error(facts).about(Subject::Path(path.clone())))
        })
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        format!(
            "The documents of \"{}\" share {} but can differ in {}, so they would not be in one logical \
             partition.",
            self.operation,
            list(&self.shared),
            self.path
        )
    }
}

/// Documents that share an order share its customer. A path that is unique in a sample shows no such thing.
fn is_shared(constraints: &Constraints, shared: &[Path], path: &Path) -> bool {
    let inferences = constraints.inferences;
    shared.iter().any(|shared| {
        shared == path || (!inferences.is_unique(shared) && inferences.determines(shared, path))
    })
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::SplitTransaction;

    fn sharing(path: &str) -> Case {
        Case::shops()
            .with("cartId", |number| json!(format!("cart-{}", number % 200)))
            .workload(&format!("operation = [{{ kind = 'transaction', shares = ['{path}'] }}]"))
    }

    #[test]
    fn a_key_finer_than_the_transaction_fails() {
        assert_eq!(sharing("/shopId").severity(RULE, "--key /cartId"), Some(Error));
    }

    #[test]
    fn a_key_that_follows_from_what_is_shared_is_kept_together() {
        assert_eq!(sharing("/cartId").severity(RULE, "--key /shopId"), None);
    }
}
