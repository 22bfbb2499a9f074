//! The identifiers that callers probably ask for documents by.

use super::{Hint, Inferences, InferredPath, Role, Sign, names};
use crate::data::Path;

/// No more are guessed once there are this many. Those that the user states are all looked up.
const MOST_LOOKUPS: usize = 4;
/// A caller could not rely on a path that more than a fifth of the documents lack.
pub(super) const LEAST_FILLED_SHARE: f64 = 0.8;
/// An identifier with fewer values than this, all of a size, is a site or a district: a way to sort
/// documents into groups, and rarely how a caller asks for them.
pub(super) const MANY_VALUES: u64 = 50;
/// Customers differ in size, where sites do not. That shows from this many values on, when the commonest has
/// this multiple of an even share.
const LEAST_UNEVEN_VALUES: u64 = 5;
const UNEVEN_MULTIPLE: f64 = 2.0;
/// An uneven path that does not lead the document needs this many values, and a name or a giant among them.
const LEAST_TRAILING_VALUES: u64 = 15;
const GIANT_SHARE: f64 = 0.25;
/// A path does not divide the documents if one value has more of them than this.
const MOST_TOP_SHARE: f64 = 0.8;

impl Inferences {
    /// The identifiers that group documents and that callers probably ask by, coarsest first.
    pub fn lookups(&self) -> Vec<&InferredPath> {
        let candidates = self.grouping_identifiers();
        let mut asked_by: Vec<&InferredPath> =
            candidates.iter().copied().filter(|path| path.is_asked_by()).collect();
        // A clerk takes an order, and it is the customer's.
        if asked_by.iter().any(|path| !names::says_actor(path.path())) {
            asked_by.retain(|path| path.is_stated() || !names::says_actor(path.path()));
        }
        if asked_by.iter().any(|path| path.hint == Hint::Owner && !names::says_staff(path.path())) {
            asked_by.retain(|path| path.is_stated() || !names::says_staff(path.path()));
        }
        if asked_by.is_empty() {
            asked_by.extend(self.last_resort(&candidates).or_else(|| self.day_of_a_log()));
        }

        let mut lookups: Vec<&InferredPath> = Vec::new();
        for path in asked_by {
            let is_needed =
                || lookups.len() < MOST_LOOKUPS && !lookups.iter().any(|known| self.are_twins(known, path));
            if path.is_stated() || is_needed() {
                lookups.push(path);
            }
        }
        lookups.sort_by_key(|path| path.values());
        lookups
    }

    /// Whether callers probably ask by one of the paths that pass this test, and not only for want of a better.
    pub(super) fn has_lookup_where(&self, test: impl Fn(&Path) -> bool) -> bool {
        let mut candidates = self.grouping_identifiers().into_iter().filter(|path| !self.is_id(path.path()));
        candidates.any(|path| path.is_asked_by() && !names::says_actor(path.path()) && test(path.path()))
    }

    /// A small table may have one document for each customer, and the customer is still how they are asked for. Failing
    /// that, a small code has to serve, unless it is tiny and there is an id.
    fn last_resort<'a>(&'a self, candidates: &[&'a InferredPath]) -> Option<&'a InferredPath> {
        let is_own_owner =
            |path: &&InferredPath| path.role == Role::Identifier && path.hint.is_owner() && path.is_unique;
        let owners: Vec<&InferredPath> = self.paths.iter().filter(is_own_owner).collect();
        if !owners.is_empty() {
            return owners.into_iter().filter(|path| !self.is_id(path.path())).min_by_key(|path| path.hint);
        }
        let plausible =
            candidates.iter().copied().rev().filter(|path| path.is_leading || path.hint.is_identifier());
        plausible
            .max_by_key(|path| path.values())
            .filter(|path| self.id.is_none() || path.values() >= LEAST_UNEVEN_VALUES)
    }

    /// Those that the user stated come first, and then those whose names are the most telling.
    fn grouping_identifiers(&self) -> Vec<&InferredPath> {
        let mut paths: Vec<&InferredPath> = self
            .paths
            .iter()
            .filter(|path| {
                path.is_repeated_identifier()
                    && (path.values() > 1 || path.signs.contains(&Sign::NamesASeries))
            })
            .filter(|path| path.facts.filled_share() >= LEAST_FILLED_SHARE)
            .filter(|path| {
                path.is_stated() || self.mixture.as_ref().is_none_or(|mixture| mixture.all_have(path.path()))
            })
            .collect();
        // Where identifiers are named as such, an unnamed code is more likely an attribute.
        if paths
            .iter()
            .any(|path| path.hint.is_identifier() && !self.is_id(path.path()) && path.is_asked_by())
        {
            paths.retain(|path| {
                path.hint.is_identifier()
                    || names::says_episode(path.path())
                    || path.is_leading
                    || path.is_stated()
            });
        }
        // Of paths that are named alike, the name itself decides, so that the order of properties does not.
        paths.sort_by_key(|&path| {
            let name = path.hint.is_identifier().then(|| (!names::says_id(path.path()), path.path()));
            (!path.is_stated(), path.hint, path.path().names().len(), name)
        });
        paths
    }

    /// Whether two paths name the same things, as a product's id and its code do.
    fn are_twins(&self, first: &InferredPath, second: &InferredPath) -> bool {
        self.determines(first.path(), second.path()) && self.determines(second.path(), first.path())
    }
}

impl InferredPath {
    /// Whether no one value has nearly all of the documents.
    pub fn divides_documents(&self) -> bool {
        self.values() > 1 && self.facts.top_share <= MOST_TOP_SHARE
    }

    pub(super) fn is_asked_by(&self) -> bool {
        let (values, top_share) = (self.values(), self.facts.top_share);
        let is_uneven = values >= LEAST_UNEVEN_VALUES && top_share * values as f64 > UNEVEN_MULTIPLE;
        let stands_out = (self.is_leading && !self.hint.is_identifier())
            || (values >= LEAST_TRAILING_VALUES && (self.hint.is_identifier() || top_share > GIANT_SHARE));
        self.is_stated()
            || self.signs.contains(&Sign::NamesASeries)
            || self.hint.is_owner()
            || values >= MANY_VALUES
            || (is_uneven && stands_out)
    }
}
