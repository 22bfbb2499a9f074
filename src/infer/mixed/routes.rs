//! Which requests know a shared key property: those that name the source of every type that they can be about.

use std::collections::BTreeMap;

use super::{DocumentType, Mixture, SharedProperty};
use crate::data::Path;
use crate::infer::Inferences;
use crate::workload::{Branch, Filter, Operation, OperationKind, Term, Workload};

impl Mixture {
    /// Each type is listed by its source. Types that have the same source are listed together, at this rate.
    pub(in crate::infer) fn assumed_lists(&self, rate: f64) -> Vec<Operation> {
        let mut types_by_source = BTreeMap::<&Path, Vec<Term>>::new();
        for (one, source) in
            self.types.iter().zip(self.properties.iter().take(1).flat_map(|first| &first.sources))
        {
            types_by_source.entry(source).or_default().push(Term::Literal(one.name.clone()));
        }
        let lists = types_by_source.into_iter().map(|(source, types)| {
            let name = format!("list by {source}, in the types that it keys");
            let list = Operation::knowing(name, OperationKind::Query, rate, vec![source.clone()]);
            Operation { filter: list.filter.and(Filter::among(self.discriminator.clone(), types)), ..list }
        });
        lists.collect()
    }

    pub(super) fn may_concern(&self, request: &Operation, one: &DocumentType) -> bool {
        request.filter.branches().any(|branch| self.admits(branch, one))
            && request.shares.iter().all(|path| one.may_have(path))
    }

    /// A filter on `postId` finds no document without one, whether or not it names a type.
    fn admits(&self, branch: &Branch, one: &DocumentType) -> bool {
        let names_it = |term: &Term| !matches!(term, Term::Literal(name) if name.text() != one.name.text());
        branch.iter().all(|(path, terms)| match *path == self.discriminator {
            true => terms.iter().any(names_it),
            false => one.may_have(path) || path.is_id() || self.property(path).is_some(),
        })
    }
}

impl Inferences {
    /// Adds each shared property to what the requests name, as the application would once it is the key.
    pub(in crate::infer) fn pin_shared_properties(&self, workload: &mut Workload) {
        let Some(mixture) = &self.mixture else { return };
        for property in &mixture.properties {
            for request in &mut workload.operations {
                if !request.shares.is_empty() && self.is_shared_in(request, property, mixture) {
                    request.shares.push(property.path.clone());
                }
                // Whoever holds a document's id was given the rest of its key with it, as we assume for any key.
                if workload.is_assumed && request.kind == OperationKind::Read {
                    request
                        .filter
                        .pin(&property.path, |_| Some(vec![Term::Parameter(property.path.to_string())]));
                }
                request.filter.pin(&property.path, |branch| self.values_named(branch, property, mixture));
            }
        }
    }

    fn values_named(
        &self,
        branch: &Branch,
        property: &SharedProperty,
        mixture: &Mixture,
    ) -> Option<Vec<Term>> {
        let mut values = Vec::new();
        for (one, source) in
            mixture.types.iter().zip(&property.sources).filter(|(one, _)| mixture.admits(branch, one))
        {
            let named =
                branch.get(source).or_else(|| branch.get(self.copy_among(branch.keys(), source, one)?))?;
            values.extend(Vec::from_iter(named.iter().filter(|term| !values.contains(*term)).cloned()));
        }
        (!values.is_empty()).then_some(values)
    }

    fn is_shared_in(&self, transaction: &Operation, property: &SharedProperty, mixture: &Mixture) -> bool {
        let types = mixture.types.iter().zip(&property.sources);
        let mut concerned = types.filter(|(one, _)| mixture.may_concern(transaction, one)).peekable();
        concerned.peek().is_some()
            && concerned.all(|(one, source)| self.copy_among(&transaction.shares, source, one).is_some())
    }

    /// A user's `id` is as good as its `userId`.
    fn copy_among<'a>(
        &self,
        paths: impl IntoIterator<Item = &'a Path>,
        source: &Path,
        one: &DocumentType,
    ) -> Option<&'a Path> {
        paths.into_iter().find(|path| self.holds(source, path, one))
    }
}
