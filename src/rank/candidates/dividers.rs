//! Last levels that lift a key's size cap, whether or not any request pins them.

use super::divides;
use crate::data::Path;
use crate::infer::{Hint, Inferences, InferredPath, Role};

/// The next finer identifier under a chain, and the path that best tells documents apart.
pub fn after<'a>(chain: &[&Path], inferences: &'a Inferences) -> Vec<&'a Path> {
    let child = inferences.lookups().into_iter().map(InferredPath::path).find(|path| {
        divides(path, chain, inferences) && chain.iter().all(|parent| is_parent(parent, path, inferences))
    });
    child.into_iter().chain(finest(chain, inferences)).filter(|last| !chain.contains(last)).collect()
}

/// A tenant or a category can stand above any identifier. Another identifier has to follow from it.
pub fn is_parent(parent: &Path, child: &Path, inferences: &Inferences) -> bool {
    inferences
        .path(parent)
        .is_some_and(|parent| parent.role != Role::Identifier || parent.hint == Hint::Tenant)
        || inferences.determines(child, parent)
}

/// Without an id, the time tells the documents of a series apart. Failing that, a sort key, a year or a label may.
fn finest<'a>(chain: &[&Path], inferences: &'a Inferences) -> Option<&'a Path> {
    let time_path =
        inferences.timeline.as_ref().map(|timeline| &timeline.path).filter(|path| !path.is_system());
    let is_filled = |path: &&Path| inferences.path(path).is_some_and(|path| !path.facts.has_gaps());
    let finest_other = || {
        let usable = inferences
            .paths
            .iter()
            .filter(|path| matches!(path.role, Role::Identifier | Role::Time | Role::Category));
        let dividing =
            usable.filter(|path| !path.facts.has_gaps() && divides(path.path(), chain, inferences));
        dividing
            .max_by_key(|path| {
                (path.role == Role::Identifier, path.role == Role::Time, path.values(), path.path())
            })
            .map(InferredPath::path)
    };
    inferences.id_path().or(time_path.filter(is_filled)).or_else(finest_other).or(time_path)
}
