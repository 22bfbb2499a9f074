//! What the workload declares: mutable paths, transactions and uniqueness.

use crate::data::{KeyKind, Path};
use crate::finding::{Finding, Rule, Severity};
use crate::score::{Context, Scored};
use crate::units::list;

pub fn check(context: &Context, scored: &Scored) -> Vec<Finding> {
    let (paths, operations) = (scored.key.paths(), &context.workload.operations);
    let error = |rule: Rule, message: String| rule.standard(Severity::Error, message);

    let mutable = operations.iter().find_map(|operation| {
        let path =
            paths.iter().find(|path| operation.changes.iter().any(|changed| path.is_within(changed)))?;
        let message = format!(
            "\"{}\" changes {path}, and a key cannot change: an upsert would leave two documents.",
            operation.name
        );
        Some(error(Rule::MutableKey, message))
    });

    let split = operations.iter().filter(|operation| !operation.shares.is_empty()).find_map(|operation| {
        // Documents that share an order share its customer. A path that is unique in a sample shows no such thing.
        let follows = |shared: &Path, path: &Path| {
            shared == path || (context.profile.path(shared).is_some_and(|shared| !shared.is_unique) && context.profile.determines(shared, path))
        };
        let path = paths.iter().find(|path| !operation.shares.iter().any(|shared| follows(shared, path)))?;
        let message = format!(
            "The documents of \"{}\" share {} but can differ in {path}, so they would not be in one logical partition.",
            operation.name,
            list(&operation.shares)
        );
        Some(error(Rule::SplitTransaction, message))
    });

    let unenforced = context.workload.unique.iter().find_map(|unique| {
        let path = paths.iter().find(|path| !unique.contains(path))?;
        let message =
            format!("{} must be unique, but could be repeated under another value of {path}.", list(unique));
        Some(error(Rule::UnenforcedUniqueness, message))
    });

    let last = context
        .profile
        .path(paths[paths.len() - 1])
        .filter(|last| context.profile.is_id(last.path()) && last.is_unique);
    let lone = last.filter(|_| scored.key.kind() == KeyKind::Hierarchical && split.is_none()).map(|last| {
        let message = format!(
            "With {} last, a batch, stored procedure or trigger reaches only one document.",
            last.facts.path
        );
        Rule::SingleDocumentTransactions.standard(Severity::Note, message)
    });
    [mutable, split, unenforced, lone].into_iter().flatten().collect()
}
