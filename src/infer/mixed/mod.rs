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

use super::{Inferences, InferredPath};
use crate::data::Path;
use crate::profile::PathProfile;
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

    /// The property that we would add.
    pub fn offered(&self) -> Option<&SharedProperty> {
        self.properties.last().filter(|property| property.path.by_type().is_some())
    }
}

impl Inferences {
    /// `stated` is the user's workload, whose queries say what each type is looked up by.
    pub fn find_mixture(&self, stated: &Workload) -> Option<Mixture> {
        let (discriminator, types) = self.document_types()?;
        let mut mixture = Mixture { discriminator, types, properties: Vec::new() };
        mixture.properties = self.shared_properties(&mixture);
        mixture.properties.extend(self.property_to_offer(&mixture, stated));
        Some(mixture)
    }

    /// `offered` is what is known of the offered property, which the sample must have a column for by now.
    pub fn add_mixture(&mut self, mixture: Mixture, offered: Option<&PathProfile>) {
        self.paths.extend(offered.map(|facts| InferredPath::of_filled(facts, &self.sample)));
        for path in self.paths.iter_mut().filter(|path| mixture.property(path.path()).is_some()) {
            path.take_for_shared_property();
        }
        self.mixture = Some(mixture);
    }

    /// The property that a key's name stands for, if it says to fill one by this discriminator.
    pub(super) fn filled_by(&self, discriminator: &Path) -> Option<&Path> {
        let mixture = self.mixture.as_ref().filter(|mixture| mixture.discriminator == *discriminator)?;
        Some(&mixture.offered()?.path)
    }
}
