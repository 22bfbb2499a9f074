//! The workload to rank by when the user gives none.
//!
//! Documents are written, and each identifier is looked up by a caller who also knows its parents: the
//! coarser identifiers that follow from it, such as a user's tenant or an order's customer.

use super::{Hint, Inferences, InferredPath};
use crate::data::Path;
use crate::units::list;
use crate::workload::{DEFAULT_RATE, Operation, OperationKind, Workload};

/// Applications mostly list documents by whoever they belong to.
const OWNER_RATE: f64 = 3.0 * DEFAULT_RATE;

impl Inferences {
    /// The stated workload, with assumed operations if it has none.
    pub fn complete_workload(&self, stated: &Workload) -> Workload {
        if !stated.operations.is_empty() {
            return stated.clone();
        }
        let lookups = self.lookups();
        let mut operations = vec![Operation::new("write".into(), OperationKind::Create, DEFAULT_RATE)];
        for lookup in &lookups {
            let known = self.with_parents(lookup.path(), &lookups);
            let rate = if lookup.hint.is_owner() { OWNER_RATE } else { DEFAULT_RATE };
            operations.push(Operation::knowing(
                format!("list by {}", list(&known)),
                OperationKind::Query,
                rate,
                known,
            ));
        }
        if let Some(id) = self.id_path().filter(|id| self.is_unique(id)) {
            let known = self.with_parents(id, &lookups);
            operations.push(Operation::knowing(
                format!("read by {id}"),
                OperationKind::Read,
                DEFAULT_RATE,
                known,
            ));
        }
        Workload { operations, is_assumed: true, ..stated.clone() }
    }

    fn with_parents(&self, child: &Path, lookups: &[&InferredPath]) -> Vec<Path> {
        // Some systems number each tenant's users from 1, so the tenant need not follow from the user.
        let parents = lookups.iter().filter(|parent| {
            parent.path() != child && (parent.hint == Hint::Tenant || self.determines(child, parent.path()))
        });
        parents.map(|parent| parent.path()).chain([child]).cloned().collect()
    }
}
