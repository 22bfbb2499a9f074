//! The files to read, each with its format.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::format::Format;
use super::locate::{self, Located};
use crate::data::{Path, Place};
use crate::error::{Error, Result};
use crate::units::{list, plural};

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
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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
    /// A pass starts. The length of a pipe is unknown.
    fn start(&self, bytes: Option<u64>);
    /// This many more bytes have been read.
    fn advance(&self, bytes: u64);
}

/// How to read the input.
#[derive(Clone, Default)]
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

pub(super) struct DataFile {
    pub located: Located,
    pub format: Format,
}

/// Something done to the input that the user should know.
pub enum Note {
    Unwrapped(String),
    PassedOver(String),
}

pub struct Input {
    pub(super) files: Vec<DataFile>,
    pub(super) options: ReadOptions,
    pub notes: Vec<Note>,
}

impl Input {
    pub fn open(inputs: &[String], options: &ReadOptions) -> Result<Self> {
        let found = locate::find(inputs, options)?;
        let is_only_file = found.files.len() == 1;
        let detect = |located: Located| {
            let format = located
                .location
                .open()
                .map_err(Error::from)
                .and_then(|source| Format::detect(&source, is_only_file, options));
            Ok(DataFile { format: format.map_err(|error| error.at(&located.name))?, located })
        };
        let detected: Vec<Result<DataFile>> = found.files.into_par_iter().map(detect).collect();
        let files = detected.into_iter().collect::<Result<Vec<_>>>()?;

        let mut steps = BTreeMap::<String, usize>::new();
        for file in &files {
            let step = match &file.format {
                Format::Json(dialect, _) => dialect.describe(),
                Format::Csv(dialect, _) => dialect.describe(),
                _ => None,
            };
            step.into_iter().for_each(|step| *steps.entry(step).or_default() += 1);
        }
        let describe = |(step, count): (String, usize)| match is_only_file {
            true => Note::Unwrapped(format!("The reader {step}.")),
            false => Note::Unwrapped(format!("In {}, the reader {step}.", plural(count as f64, "file"))),
        };
        let mut notes: Vec<Note> = steps.into_iter().map(describe).collect();
        if found.delta_tables > 0 {
            notes.push(Note::PassedOver(
                "Only the files and rows that the Delta log lists as live were read.".into(),
            ));
        }
        if !found.passed_over.is_empty() {
            let more =
                (found.passed_over.len() > 3).then(|| plural((found.passed_over.len() - 3) as f64, "other"));
            let names = list(found.passed_over.into_iter().take(3).chain(more));
            notes.push(Note::PassedOver(format!(
                "Markers, manifests and hidden files were not read: {names}."
            )));
        }
        Ok(Self { files, options: options.clone(), notes })
    }

    /// Unknown if there is a pipe.
    pub fn bytes(&self) -> Option<u64> {
        self.files.iter().map(|file| file.located.bytes).sum()
    }

    pub fn file_name(&self, place: Place) -> &str {
        &self.files[place.file()].located.name
    }

    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.located.name.as_str())
    }
}
