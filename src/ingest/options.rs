//! How the user wants the input read.

use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::data::Path;
use crate::error::{Error, ErrorKind, Result};

/// Where the documents are in a JSON file.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Unwrap {
    /// Recognise envelopes, typed values and JSON strings in Parquet.
    #[default]
    Auto,
    /// Take each top-level object as a document, just as it is written.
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

/// How a CSV file is written. Whatever is `None` is worked out from the head of each file.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CsvOptions {
    /// The ASCII character between fields.
    pub delimiter: Option<u8>,
    /// The ASCII character round a field. `Some(None)` says that fields are never quoted.
    pub quote: Option<Option<u8>>,
    /// The ASCII character before a quote, or before a delimiter if there are no quotes. `Some(None)` says that
    /// there is none, and a quote inside quotes is doubled.
    pub escape: Option<Option<u8>>,
    /// The words that stand for null, in place of `NULL`, `null` and `\N`. An empty field always does.
    pub nulls: Vec<String>,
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
    /// How a CSV file is written.
    pub csv: CsvOptions,
    /// Count malformed records and go on.
    pub skip_invalid: bool,
    /// Ask the cloud's metadata service for credentials.
    pub managed_identity: bool,
    /// Where to report progress.
    pub progress: Option<Arc<dyn Progress>>,
}

impl CsvOptions {
    pub(crate) fn check(&self) -> Result<()> {
        let (quote, escape) = (self.quote.flatten(), self.escape.flatten());
        let is_mark =
            |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric() && !b"\0\r\n".contains(byte);
        let problem = if ![self.delimiter, quote, escape].iter().flatten().all(is_mark) {
            "a delimiter, a quote or an escape is one ASCII character, and not a letter, a digit or a line end"
        } else if self.delimiter.is_some() && [quote.or(Some(b'"')), escape].contains(&self.delimiter) {
            "the delimiter cannot also be the quote or the escape"
        } else {
            return Ok(());
        };
        Err(Error::new(ErrorKind::InvalidOptions, problem))
    }
}

impl ReadOptions {
    /// Whether typed wrappers, and strings that hold JSON, are read as the values that they stand for.
    pub(crate) fn unwraps_values(&self) -> bool {
        self.unwrap != Unwrap::Nothing
    }
}
