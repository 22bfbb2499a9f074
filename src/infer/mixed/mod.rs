//! Containers with several types of document, and inputs that are several tables.
//!
//! `types` finds the path that tells the types apart, and what each type has. `sources` chooses the path that each
//! type would fill one key property from, and knows such a property if the data has one. `routes` then says which
//! requests know that property's value. `tables` finds files that only seem to belong together.

mod routes;
mod sources;
mod tables;
mod types;

pub use tables::Table;
pub use types::DocumentType;

use super::names::{self, Naming};
use super::{Inferences, InferredPath};
use crate::data::Path;
use crate::profile::Profile;
use crate::workload::Workload;

#[derive(Clone, Debug)]
pub struct Mixture {
    pub discriminator: Path,
    /// The commonest comes first, and there are two at least.
    pub types: Vec<DocumentType>,
    /// Those that the data has come first, and then the one that we offer, if any.
    pub properties: Vec<SharedProperty>,
}

/// One property that every type has, and that the types fill from different paths.
#[derive(Clone, Debug)]
pub struct SharedProperty {
    pub path: Path,
    /// One for each type.
    pub sources: Vec<Path>,
}

impl Mixture {
    pub fn property(&self, path: &Path) -> Option<&SharedProperty> {
        self.properties.iter().find(|property| property.path == *path)
    }

    pub(super) fn all_have(&self, path: &Path) -> bool {
        self.types.iter().all(|one| one.has(path))
    }

    /// The property that we would add.
    pub fn offered(&self) -> Option<&SharedProperty> {
        self.properties.last().filter(|property| property.path.by_type().is_some())
    }
}

impl Inferences {
    /// Finds the types, and gives the profile's sample a column for any property that we offer. `stated` is the user's
    /// workload, whose queries say what each type is looked up by.
    pub fn with_mixture(mut self, profile: &mut Profile, stated: &Workload) -> Self {
        let Some((discriminator, types)) = self.document_types() else { return self };
        let mut mixture = Mixture { discriminator, types, properties: Vec::new() };
        mixture.properties = self.shared_properties(&mixture);
        mixture.properties.extend(self.property_to_offer(&mixture, stated));

        let facts = mixture.offered().and_then(|property| profile.fill(&property.path));
        self.sample = profile.sample.clone();
        self.offered = facts.map(|facts| InferredPath::of_filled(&facts, &self.sample));
        for path in self.paths.iter_mut().chain(&mut self.offered) {
            if mixture.property(path.path()).is_some() {
                path.take_for_shared_property();
            } else if *path.path() == mixture.discriminator && names::says_type(path.path()) {
                path.naming = path.naming.max(Naming::Kind);
            }
        }
        Self { mixture: Some(mixture), ..self }
    }

    /// The paths of the data, and the property that we offer.
    pub fn key_paths(&self) -> impl Iterator<Item = &InferredPath> {
        self.paths.iter().chain(&self.offered)
    }

    /// Those of them that the types fill in different ways.
    pub fn shared_paths(&self) -> impl Iterator<Item = &InferredPath> {
        self.mixture
            .iter()
            .flat_map(|mixture| &mixture.properties)
            .filter_map(|property| self.path(&property.path))
    }

    /// The paths that a value of this one may have been copied from.
    pub(super) fn copied_paths(&self, path: &Path) -> impl Iterator<Item = &Path> {
        let property = self.mixture.as_ref().and_then(|mixture| mixture.property(path));
        property.into_iter().flat_map(|property| {
            property.sources.iter().chain(property.path.by_type().map(|by_type| &by_type.otherwise))
        })
    }

    /// The property that a key's name stands for, if it says to fill one by this discriminator.
    pub(super) fn filled_by(&self, discriminator: &Path) -> Option<&Path> {
        let mixture = self.mixture.as_ref().filter(|mixture| mixture.discriminator == *discriminator)?;
        Some(&mixture.offered()?.path)
    }
}
