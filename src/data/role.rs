//! What a path is for.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a path is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// Names one thing: a customer, a device, the document itself.
    Identifier,
    /// One of a set of labels: a status, a country.
    Category,
    /// A date or a time.
    Time,
    /// An e-mail address, a person's name, a phone number.
    Personal,
    /// Prose, a title or a URL.
    Text,
    /// A price, a count or a reading.
    Measure,
    /// Assigned by the database.
    System,
}

impl Role {
    /// Whether callers can be expected to know such a value.
    pub(crate) fn suits_a_key(self) -> bool {
        matches!(self, Self::Identifier | Self::Category)
    }
}
