//! How the user wants the input read.

use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::data::Path;

/// Where the documents are in a JSON file.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Unwrap {
    /// Recognise envelopes, DynamoDB attributes and JSON strings in Parquet.
    #[default]
    Auto,
    /// Take each top-level object as a document.
    Nothing,
    /// Take the documents from this path. Arrays on the way are flattened.
    At(Path),
}

/// Whether a CSV file's first row names its columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Header {
    /// Judge from the first rows
    #[default]
    Auto,
    /// The first row holds names
    Yes,
    /// The first row is data
    No,
}

/// Is told how far each pass over the input has come.
pub trait Progress: Send + Sync {
    /// Says what the passes that follow are for, in a word such as `Reading`.
    fn announce(&self, _activity: &str) {}
    /// A pass starts. The length of a pipe is unknown.
    fn start(&self, bytes: Option<u64>);
    /// This many more bytes have been read.
    fn advance(&self, bytes: u64);
}

impl fmt::Debug for dyn Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Progress")
    }
}

/// How to read the input.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// Where the documents are in a JSON file.
    pub unwrap: Unwrap,
    /// Whether a CSV file's first row names its columns.
    pub header: Header,
    /// Count malformed records and go on.
    pub skip_invalid: bool,
    /// Ask the cloud's metadata service for credentials.
    pub managed_identity: bool,
    /// Where to report progress.
    pub progress: Option<Arc<dyn Progress>>,
}

impl ReadOptions {
    /// Whether a column's strings are read as the JSON that they hold.
    pub(crate) fn opens_json_strings(&self) -> bool {
        self.unwrap != Unwrap::Nothing
    }
}
