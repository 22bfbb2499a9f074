//! The path that each type of document fills a shared key property from.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use super::{DocumentType, Mixture, SharedProperty};
use crate::data::{ByType, Path, SYNTHETIC_PROPERTY};
use crate::infer::{Hint, Inferences, InferredPath, Role, Shape, names};
use crate::workload::Workload;

/// Two paths are compared on this many of a type's rows.
const COMPARED_ROWS: usize = 32;
/// So many of one type's opaque ids have to turn up in another's path before that is taken to refer to them.
const LEAST_REFERENCES: usize = 3;
/// Each try at a property compares it with every identifier of every type.
const MOST_TRIES: usize = 8;

/// What a source is, the best first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Tenant,
    Thread,
    Owner,
    Episode,
    ClearIdentifier,
    OwnId,
    Code,
    Actor,
}

/// A path that some types are keyed by, and that may hold the ids of another.
struct Reference<'a> {
    path: &'a Path,
    /// How many types are keyed by it.
    types: usize,
    /// The hashes of its values. Small numbers are the ids of every type at once, so none are kept of those.
    values: HashSet<u64>,
}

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
                // A personal path has to be found too, so that its copies are masked.
                let may_be_copied =
                    self.paths.iter().filter(|path| matches!(path.role, Role::Identifier | Role::Personal));
                let copied = may_be_copied.filter(|source| {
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
        // An order is in the transaction that writes its lines, though it holds their `orderId` as its id.
        let shared = stated.operations.iter().flat_map(|operation| &operation.shares);
        let shared =
            Vec::from_iter(shared.filter_map(|path| Some(self.reference(self.path(path)?.path(), &[]))));
        let in_transaction = |one: &DocumentType| {
            shared
                .iter()
                .filter(|shared| !one.has(shared.path))
                .find_map(|shared| self.target_of(shared, one))
        };
        let asked: Vec<Option<&Path>> = mixture
            .types
            .iter()
            .map(|one| in_transaction(one).or_else(|| self.most_asked(one, mixture, stated)))
            .collect();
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
        let references = BTreeSet::from_iter(first_choices.iter().copied().filter(|path| !self.is_id(path)));
        let references =
            Vec::from_iter(references.into_iter().map(|path| self.reference(path, &first_choices)));
        let source = |place: usize| {
            let (one, own) = (&mixture.types[place], first_choices[place]);
            let mut of_others =
                references.iter().filter(|reference| reference.path != own || reference.types > 1);
            asked[place]
                .or_else(|| of_others.find_map(|reference| self.target_of(reference, one)))
                .unwrap_or(own)
        };
        let sources: Vec<Path> = (0..mixture.types.len()).map(source).cloned().collect();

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
        // A type that the sample missed is keyed by its id, which fills no partition, or else as the commonest is.
        let otherwise = self.id_path().unwrap_or(&sources[0]).clone();
        let own = mixture.types.iter().zip(&sources).filter(|(_, source)| **source != otherwise);
        let mut own: Vec<(u64, Path)> = own.map(|(one, source)| (one.hash, source.clone())).collect();
        own.sort();
        let by_type = ByType { discriminator: mixture.discriminator.clone(), sources: own, otherwise };
        let mut names = [SYNTHETIC_PROPERTY.into()]
            .into_iter()
            .chain((2..).map(|copy| format!("{SYNTHETIC_PROPERTY}{copy}")));
        let name: String = names.find(|name| self.path(&Path::top(name)).is_none())?;
        Some(SharedProperty { path: Path::filled(&name, by_type), sources })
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
        let splits_a_transaction = |path: &Path| {
            requests.iter().any(|request| !request.shares.is_empty() && !request.shares.contains(path))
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
            (
                splits_a_transaction(path.path()),
                path.role != Role::Identifier,
                requests,
                self.doubt_as_source(path, mixture),
            )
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
            _ if names::says_actor(path) => Kind::Actor,
            _ if self.is_id(path) => Kind::OwnId,
            Hint::Tenant => Kind::Tenant,
            _ if names::says_thread(path) => Kind::Thread,
            Hint::Owner => Kind::Owner,
            _ if !source.is_asked_by() => Kind::Code,
            _ if names::says_episode(path) => Kind::Episode,
            hint if hint.is_identifier() || matches!(source.shape, Shape::Guid | Shape::Reference) => {
                Kind::ClearIdentifier
            }
            _ => Kind::Code,
        };
        let types = mixture.types.iter().filter(|one| one.has(path)).count();
        (kind, Reverse(types), Reverse(source.values()), path.clone())
    }

    fn reference<'a>(&self, path: &'a Path, chosen: &[&Path]) -> Reference<'a> {
        let is_opaque = self.path(path).is_some_and(|path| path.shape != Shape::Integer);
        let cells =
            self.sample.column(path).filter(|_| is_opaque).into_iter().flat_map(|column| column.cells);
        let types = chosen.iter().filter(|own| **own == path).count();
        Reference { path, types, values: cells.map(|cell| cell.hash.0).collect() }
    }

    /// A post stays with its comments. So if a reference is to this type, this gives the path of it that is referred to.
    fn target_of<'a>(&'a self, reference: &Reference<'a>, one: &DocumentType) -> Option<&'a Path> {
        let id = self.id_path().filter(|id| one.has(id));
        let is_named_for_it = names::is_id_of(reference.path, &one.name.text());
        if one.has(reference.path) {
            return (is_named_for_it || id.is_some_and(|id| self.holds(reference.path, id, one)))
                .then_some(reference.path);
        }
        let ids = self.sample.column(id?)?;
        let own = one.rows.iter().filter_map(|&row| ids.cell(row));
        id.filter(|_| {
            is_named_for_it
                || own.filter(|cell| reference.values.contains(&cell.hash.0)).count() >= LEAST_REFERENCES
        })
    }
}
