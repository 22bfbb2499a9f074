//! Last levels that lift a key's size cap, whether or not any request pins them.

use super::divides;
use crate::data::Path;
use crate::infer::{Hint, Inferences, InferredPath, Role};
use crate::workload::Workload;

/// The next finer identifier under a chain, and the path that best tells documents apart.
pub fn after<'a>(chain: &[&Path], inferences: &'a Inferences, workload: &Workload) -> Vec<&'a Path> {
    let child = inferences.lookups().into_iter().map(InferredPath::path).find(|path| {
        divides(path, chain, inferences) && chain.iter().all(|parent| is_parent(parent, path, inferences))
    });
    child.into_iter().chain(finest(inferences, workload)).filter(|last| !chain.contains(last)).collect()
}

/// A tenant or a category can stand above any identifier. Another identifier has to follow from it.
fn is_parent(parent: &Path, child: &Path, inferences: &Inferences) -> bool {
    inferences
        .path(parent)
        .is_some_and(|parent| parent.role != Role::Identifier || parent.hint == Hint::Tenant)
        || inferences.determines(child, parent)
}

/// Without an id the time will do, but only if the user has said what the application does.
fn finest<'a>(inferences: &'a Inferences, workload: &Workload) -> Option<&'a Path> {
    let time_path = inferences.timeline.as_ref().map(|timeline| &timeline.path);
    inferences.id_path().or(time_path.filter(|path| !path.is_system() && !workload.is_assumed))
}
