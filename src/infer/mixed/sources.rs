//! The path that each type of document fills a shared key property from.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::{DocumentType, Mixture, SharedProperty};
use crate::data::{ByType, Path};
use crate::infer::{Hint, Inferences, InferredPath, Role, Shape, names};
use crate::workload::Workload;

/// Two paths are compared on this many of a type's rows.
const COMPARED_ROWS: usize = 32;
/// So many of one type's opaque ids have to turn up in another's path before that is taken to refer to them.
const LEAST_REFERENCES: usize = 3;
/// Each try at a property compares it with every identifier of every type.
const MOST_TRIES: usize = 8;

impl Inferences {
    /// The properties that hold a copy of one path in some types and of another in the rest, as `partitionKey` often does.
    pub(super) fn shared_properties(&self, mixture: &Mixture) -> Vec<SharedProperty> {
        let in_every_type = self.paths.iter().filter(|path| {
            let is_other = *path.path() != mixture.discriminator && !self.is_id(path.path());
            is_other && !path.is_unique && path.role.suits_a_key() && mixture.all_have(path.path())
        });
        let mut candidates = Vec::from_iter(in_every_type);
        candidates.sort_by_key(|path| (path.hint, path.path()));
        let shared = candidates.into_iter().take(MOST_TRIES).filter_map(|property| {
            let path = property.path();
            let sources = mixture.types.iter().map(|one| {
                let copied = self.identifiers().filter(|source| {
                    source.path() != path && one.has(source.path()) && self.holds(path, source.path(), one)
                });
                copied
                    .min_by_key(|source| self.doubt_as_source(source, mixture))
                    .map_or(path, InferredPath::path)
            });
            let sources: Vec<Path> = sources.cloned().collect();
            // A customer's `customerId` is its `id` too, and that makes it no less a plain path.
            let copied = HashSet::<&Path>::from_iter(sources.iter().filter(|source| *source != path));
            let is_shared = copied.len() > 1
                || (copied.iter().any(|source| !self.is_id(source)) && sources.contains(path));
            is_shared.then(|| SharedProperty { path: path.clone(), sources })
        });
        shared.collect()
    }

    /// This is `None` if a path that the documents already have would serve as well.
    pub(super) fn property_to_offer(&self, mixture: &Mixture, stated: &Workload) -> Option<SharedProperty> {
        let asked: Vec<Option<&Path>> =
            mixture.types.iter().map(|one| self.most_asked(one, mixture, stated)).collect();
        let has_common_path =
            !mixture.properties.is_empty() || self.has_lookup_where(|path| mixture.all_have(path));
        if has_common_path && asked.iter().all(Option::is_none) {
            return None;
        }
        let usual = |one| self.usual_source(one, mixture, &asked);
        let first_choices: Vec<&Path> = mixture
            .types
            .iter()
            .zip(&asked)
            .map(|(one, asked)| asked.or_else(|| usual(one)))
            .collect::<Option<_>>()?;
        let sources =
            mixture.types.iter().zip(&asked).zip(&first_choices).map(|((one, asked), first_choice)| {
                asked
                    .or_else(|| self.id_as_parent(one, mixture, &first_choices))
                    .unwrap_or(first_choice)
                    .clone()
            });
        let sources: Vec<Path> = sources.collect();

        let serves_as_well = |path: &Path| {
            mixture
                .types
                .iter()
                .zip(&sources)
                .all(|(one, source)| one.has(path) && self.holds(path, source, one))
        };
        if sources.iter().chain(mixture.properties.iter().map(|known| &known.path)).any(serves_as_well) {
            return None;
        }
        // A type that the sample missed is keyed by its id, which fills no partition.
        let otherwise = self.id_path().unwrap_or(&sources[0]).clone();
        let own = mixture.types.iter().zip(&sources).filter(|(_, source)| **source != otherwise);
        let mut own: Vec<(u64, Path)> = own.map(|(one, source)| (one.hash, source.clone())).collect();
        own.sort();
        let by_type = ByType { discriminator: mixture.discriminator.clone(), sources: own, otherwise };
        Some(SharedProperty { path: Path::filled(by_type), sources })
    }

    /// Whether, in this type, a path has the value of `source`, alone or after a prefix such as `USER#`.
    pub(super) fn holds(&self, path: &Path, source: &Path, one: &DocumentType) -> bool {
        let Some((own, copied)) = self.sample.column(path).zip(self.sample.column(source)) else {
            return false;
        };
        one.rows.iter().take(COMPARED_ROWS).all(|&row| {
            let (own, copied) = (own.value_in(row), copied.value_in(row));
            let is_prefix = |prefix: &str| !prefix.ends_with(char::is_alphanumeric);
            own.text().strip_suffix(&*copied.text()).is_some_and(is_prefix)
        })
    }

    /// The path that the most requests for this type name, among those that could be its key.
    fn most_asked(&self, one: &DocumentType, mixture: &Mixture, stated: &Workload) -> Option<&Path> {
        let requests =
            Vec::from_iter(stated.operations.iter().filter(|request| mixture.may_concern(request, one)));
        let rate = |path: &Path| -> f64 {
            requests.iter().filter(|request| request.pins(path)).map(|request| request.per_second).sum()
        };
        let usable = self.paths.iter().filter(|path| {
            let is_changed = stated.operations.iter().any(|operation| operation.changes(path.path()));
            *path.path() != mixture.discriminator
                && one.has(path.path())
                && !is_changed
                && rate(path.path()) > 0.0
        });
        // A status or a day may be named in every query of a type, and would still make a poor key.
        let order = |path: &&InferredPath| {
            let requests = Reverse((rate(path.path()) as f32).to_bits());
            (path.role != Role::Identifier, requests, self.doubt_as_source(path, mixture))
        };
        usable.min_by_key(order).map(InferredPath::path)
    }

    /// With no request to go by, a type follows the other types' requests, or else goes with what it belongs to.
    fn usual_source(&self, one: &DocumentType, mixture: &Mixture, asked: &[Option<&Path>]) -> Option<&Path> {
        let own =
            self.identifiers().filter(|path| one.has(path.path()) && *path.path() != mixture.discriminator);
        let order = |path: &&InferredPath| {
            let is_asked = asked.contains(&Some(path.path())) && !self.is_id(path.path());
            (!is_asked, self.doubt_as_source(path, mixture))
        };
        own.min_by_key(order).map(InferredPath::path)
    }

    /// The best source has the least. Its path comes last, so that the order of properties never decides.
    fn doubt_as_source(&self, source: &InferredPath, mixture: &Mixture) -> impl Ord + use<> {
        let path = source.path();
        let kind = match source.hint {
            _ if names::says_actor(path) => 6,
            _ if self.is_id(path) => 4,
            _ if names::says_thread(path) => 0,
            Hint::Tenant | Hint::Owner => 1,
            _ if !source.is_asked_by() => 5,
            _ if names::says_episode(path) => 2,
            hint if hint.is_identifier() => 3,
            _ => 5,
        };
        let types = mixture.types.iter().filter(|one| one.has(path)).count();
        (kind, Reverse(types), Reverse(source.values()), path.clone())
    }

    /// A post stays with its comments. So if another type is keyed by a reference to this one, this gives what it refers to.
    fn id_as_parent<'a>(
        &'a self,
        one: &DocumentType,
        mixture: &Mixture,
        chosen: &[&'a Path],
    ) -> Option<&'a Path> {
        let id = self.id_path().filter(|id| one.has(id));
        let of_others = mixture.types.iter().zip(chosen).filter(|(other, _)| other.hash != one.hash);
        of_others.map(|(_, reference)| *reference).filter(|reference| Some(*reference) != id).find_map(
            |reference| {
                let is_named_for_it = names::is_id_of(reference, &one.name.text());
                match one.has(reference) {
                    true => (is_named_for_it || id.is_some_and(|id| self.holds(reference, id, one)))
                        .then_some(reference),
                    false => id.filter(|id| is_named_for_it || self.refers_to(reference, id, one)),
                }
            },
        )
    }

    /// Small numbers are the ids of every type at once, so they show nothing.
    fn refers_to(&self, reference: &Path, id: &Path, one: &DocumentType) -> bool {
        let Some((references, ids)) = self.sample.column(reference).zip(self.sample.column(id)) else {
            return false;
        };
        let referred = HashSet::<u64>::from_iter(references.cells.iter().map(|cell| cell.hash.0));
        let found =
            one.rows.iter().filter_map(|&row| ids.cell(row)).filter(|cell| referred.contains(&cell.hash.0));
        self.path(reference).is_some_and(|path| path.shape != Shape::Integer)
            && found.count() >= LEAST_REFERENCES
    }
}

impl Mixture {
    pub(in crate::infer) fn all_have(&self, path: &Path) -> bool {
        path.by_type().is_some() || self.types.iter().all(|one| one.has(path))
    }
}
