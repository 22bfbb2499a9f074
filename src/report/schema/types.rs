//! The types of document in a container that has several.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A key property that each type of document fills from a path of its own. A type whose name could be private is
/// given as `***` and a number.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct KeyByType {
    /// The path that says which type a document is of.
    pub path: String,
    /// The property that they fill.
    pub property: String,
    /// By type: the path that fills the property.
    pub sources: BTreeMap<String, String>,
    /// By type: its share of the documents, in the row sample.
    pub shares: BTreeMap<String, f64>,
    /// The source for a type that the row sample did not show. Null if the documents already have the property.
    pub otherwise: Option<String>,
}

impl KeyByType {
    /// Each type's name, share and source, the commonest first.
    pub(crate) fn types(&self) -> Vec<(&str, f64, &str)> {
        let mut types = Vec::from_iter(self.sources.iter().map(|(name, source)| {
            (name.as_str(), self.shares.get(name).copied().unwrap_or(0.0), source.as_str())
        }));
        types.sort_by(|a, b| b.1.total_cmp(&a.1));
        types
    }
}
