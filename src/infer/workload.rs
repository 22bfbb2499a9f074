//! The workload to rank by when the user gives none.
//!
//! Documents are written, and each identifier is looked up by a caller who also knows its parents: the
//! coarser identifiers that follow from it, such as a user's tenant or an order's customer.

use super::{Hint, Inferences, InferredPath, Role, Shape, dependency, names};
use crate::data::Path;
use crate::units::list;
use crate::workload::{DEFAULT_RATE, Operation, OperationKind, Workload};

/// Applications mostly list documents by whoever they belong to.
const OWNER_RATE: f64 = 3.0 * DEFAULT_RATE;

impl Inferences {
    /// The stated workload, with assumed operations if it has none.
    pub fn complete_workload(&self, stated: &Workload) -> Workload {
        let mut workload = stated.clone();
        if workload.operations.is_empty() {
            (workload.operations, workload.is_assumed) = (self.assumed_operations(), true);
        }
        self.pin_shared_properties(&mut workload);
        workload
    }

    fn assumed_operations(&self) -> Vec<Operation> {
        let mut lookups = self.lookups();
        // A caller asks for a post or for a user, and not for the property that holds either.
        lookups.retain(|lookup| {
            self.mixture.as_ref().is_none_or(|mixture| mixture.property(lookup.path()).is_none())
        });
        let stream = self.stream(&lookups);
        let mut operations = vec![Operation::new("write".into(), OperationKind::Create, DEFAULT_RATE)];
        for lookup in &lookups {
            let known = self.with_parents(lookup.path(), &lookups);
            let rate = if is_home(lookup, &lookups, stream) { OWNER_RATE } else { DEFAULT_RATE };
            operations.push(Operation::knowing(
                format!("list by {}", list(&known)),
                OperationKind::Query,
                rate,
                known,
            ));
        }
        operations.extend(self.mixture.iter().flat_map(|mixture| mixture.assumed_lists(OWNER_RATE)));
        if let Some(id) = self.id_path().filter(|id| self.is_unique(id)) {
            let known = self.with_parents(id, &lookups);
            operations.push(Operation::knowing(
                format!("read by {id}"),
                OperationKind::Read,
                DEFAULT_RATE,
                known,
            ));
        }
        operations
    }

    /// A path whose documents are numbered in turn, and which several owners write to, as they do to an event stream.
    fn stream<'a>(&self, lookups: &[&'a InferredPath]) -> Option<&'a Path> {
        let owners = Vec::from_iter(lookups.iter().filter(|path| path.hint == Hint::Owner));
        let is_shared = |path: &&Path| {
            !owners.is_empty() && owners.iter().all(|owner| !self.determines(path, owner.path()))
        };
        let is_numbered = |path: &&Path| {
            let mut integers = self
                .paths
                .iter()
                .filter(|other| other.shape == Shape::Integer && other.role != Role::Identifier);
            integers.any(|sequence| dependency::numbers(&self.sample, sequence.path(), path))
        };
        lookups.iter().map(|lookup| lookup.path()).filter(is_shared).find(is_numbered)
    }

    fn with_parents(&self, child: &Path, lookups: &[&InferredPath]) -> Vec<Path> {
        // Some systems number each tenant's users from 1, so the tenant need not follow from the user.
        let parents = lookups.iter().filter(|parent| {
            parent.path() != child && (parent.hint == Hint::Tenant || self.determines(child, parent.path()))
        });
        parents.map(|parent| parent.path()).chain([child]).cloned().collect()
    }
}

/// Whether documents belong to this path's values. A message belongs to its chat, and not to the user who wrote it. With
/// no owner, an invoice's lines belong to the invoice, and not to their products.
fn is_home(lookup: &InferredPath, lookups: &[&InferredPath], stream: Option<&Path>) -> bool {
    let has = |is: fn(&InferredPath) -> bool| lookups.iter().any(|other| is(other));
    if has(|other| names::says_thread(other.path())) {
        names::says_thread(lookup.path()) || lookup.hint == Hint::Tenant
    } else if let Some(stream) = stream {
        lookup.path() == stream || lookup.hint == Hint::Tenant
    } else if has(|other| other.hint.is_owner()) {
        lookup.hint.is_owner()
    } else {
        lookups.len() > 1 && names::says_episode(lookup.path())
    }
}
