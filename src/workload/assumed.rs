//! The workload to rank by when the user gives none.
//!
//! Documents are written, and each identifier is looked up by a caller who also knows its parents: the
//! coarser identifiers that follow from it, such as a user's tenant or an order's customer.

use super::{DEFAULT_RATE, Operation, OperationKind, Workload};
use crate::data::Path;
use crate::profile::{Hint, PathProfile, Profile, Role};
use crate::units::list;

const MOST_LOOKUPS: usize = 4;
/// An identifier with fewer values than this, all of a size, is a site or a district: a way to sort
/// documents into groups, and rarely how a caller asks for them.
const MANY_VALUES: u64 = 50;
/// Applications mostly list documents by whoever they belong to.
const OWNER_RATE: f64 = 3.0 * DEFAULT_RATE;

/// The identifiers that group documents and that callers probably ask by, coarsest first.
pub fn lookups(profile: &Profile) -> Vec<&PathProfile> {
    let groups = |path: &&PathProfile| {
        path.role == Role::Identifier && !path.is_unique && path.filled() >= 0.8 && path.distinct.value > 1
    };
    let mut candidates: Vec<&PathProfile> = profile.paths.iter().filter(groups).collect();
    // Where identifiers are named as such, an unnamed code is more likely an attribute.
    if candidates.iter().any(|path| path.hint.is_identifier() && !path.is_identity) {
        candidates.retain(|path| path.hint.is_identifier() || path.is_leading);
    }
    candidates.sort_by_key(|path| (path.hint, path.path.names().len()));
    let is_asked_by = |path: &&PathProfile| {
        let values = path.distinct.value;
        let is_uneven = values >= 5 && path.top_share * values as f64 > 2.0;
        let stands_out =
            path.is_leading || (values >= 15 && (path.hint.is_identifier() || path.top_share > 0.25));
        values >= MANY_VALUES || path.hint <= Hint::Owner || (is_uneven && stands_out)
    };
    let mut asked_by: Vec<&PathProfile> = candidates.iter().copied().filter(is_asked_by).collect();
    if asked_by.is_empty() {
        asked_by.extend(
            candidates
                .iter()
                .rev()
                .filter(|path| path.is_leading || path.hint.is_identifier())
                .max_by_key(|path| path.distinct.value),
        );
    }

    let mut chosen: Vec<&PathProfile> = Vec::new();
    for path in asked_by {
        let is_twin = |known: &&PathProfile| {
            profile.determines(&known.path, &path.path) && profile.determines(&path.path, &known.path)
        };
        if chosen.len() < MOST_LOOKUPS && !chosen.iter().any(is_twin) {
            chosen.push(path);
        }
    }
    chosen.sort_by_key(|path| path.distinct.value);
    chosen
}

impl Workload {
    /// This workload, with assumed operations if it has none.
    pub(crate) fn or_assumed(&self, profile: &Profile) -> Self {
        if !self.operations.is_empty() {
            return self.clone();
        }
        let lookups = lookups(profile);
        let with_parents = |child: &PathProfile| -> Vec<Path> {
            let is_parent = |parent: &&&PathProfile| {
                // Some systems number each tenant's users from 1, so the tenant need not follow from the user.
                parent.path != child.path
                    && (parent.hint == Hint::Tenant || profile.determines(&child.path, &parent.path))
            };
            lookups.iter().filter(is_parent).chain([&child]).map(|path| path.path.clone()).collect()
        };
        let mut operations = vec![Operation::new("write".into(), OperationKind::Create, DEFAULT_RATE)];
        for path in &lookups {
            let (known, rate) =
                (with_parents(path), if path.hint <= Hint::Owner { OWNER_RATE } else { DEFAULT_RATE });
            operations.push(Operation::knowing(
                format!("list by {}", list(&known)),
                OperationKind::Query,
                rate,
                known,
            ));
        }
        if let Some(identity) = profile.identity().filter(|identity| identity.is_unique) {
            operations.push(Operation::knowing(
                format!("read by {}", identity.path),
                OperationKind::Read,
                DEFAULT_RATE,
                with_parents(identity),
            ));
        }
        Self { operations, ..self.clone() }
    }
}
