//! Last levels that lift a key's size cap, whether or not any request pins them.

use super::divides;
use crate::data::Path;
use crate::infer::{Hint, Inferences, InferredPath, Role};

/// The next finer identifier under a chain, and the path that best tells documents apart.
pub fn after<'a>(chain: &[&Path], inferences: &'a Inferences) -> Vec<&'a Path> {
    let child = inferences.lookups().into_iter().map(InferredPath::path).find(|path| {
        path.by_type().is_none()
            && divides(path, chain, inferences)
            && chain.iter().all(|parent| is_parent(parent, path, inferences))
    });
    child.into_iter().chain(finest(inferences)).filter(|last| !chain.contains(last)).collect()
}

/// A tenant or a category can stand above any identifier. Another identifier has to follow from it.
fn is_parent(parent: &Path, child: &Path, inferences: &Inferences) -> bool {
    inferences
        .path(parent)
        .is_some_and(|parent| parent.role != Role::Identifier || parent.hint == Hint::Tenant)
        || inferences.determines(child, parent)
}

/// Without an id, the time tells the documents of a series apart.
fn finest(inferences: &Inferences) -> Option<&Path> {
    let time_path = inferences.timeline.as_ref().map(|timeline| &timeline.path);
    inferences.id_path().or(time_path.filter(|path| !path.is_system()))
}
