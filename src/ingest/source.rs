//! The one trait that every kind of input stands behind.

use super::Step;
use crate::data::Sink;
use crate::error::Result;

/// Documents that can be read more than once, and that are the same each time.
pub trait Source: Send + Sync {
    /// The inputs as the user named them, without any secret. The report records these.
    fn names(&self) -> Vec<String>;

    /// The name of each file, or other part, at the index that its batches carry. An audit shows these,
    /// and refuses a batch whose part has no name.
    fn parts(&self) -> Vec<&str>;

    /// A part whose names for its properties may really be a row of data, as in a CSV file with no header.
    fn part_with_doubtful_names(&self) -> Option<&str> {
        None
    }

    /// How many bytes there are to read, as [`Coverage::Spread`] counts them. With `None`, `--quick` is refused.
    fn bytes(&self) -> Option<u64>;

    /// Makes one pass, on the current rayon pool. There is a sink for each of its threads, and each document
    /// must go to exactly one of them. A source that cannot read a part may read everything, whatever the
    /// coverage. It tells `ReadOptions::progress` how far it has come, or else there is no progress bar.
    fn read(&self, coverage: Coverage, sinks: Vec<&mut dyn Sink>) -> Result<Reading>;
}

/// How much of a source a pass is to read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coverage {
    /// Every document.
    Whole,
    /// Every document, each file from its start, so that line numbers are known.
    InOrder,
    /// About this many bytes, from blocks all over the input, because exports are sorted.
    Spread(u64),
    /// A small spread. Bad input is left for the next pass to report.
    Survey,
}

/// What a pass did.
#[derive(Debug)]
pub struct Reading {
    /// The share of the source that was read, or `None` if its size is not known, which a spread cannot allow.
    pub share: Option<f64>,
    pub notes: Vec<Note>,
}

/// Something that was done to the input, and that the user should know. A rule turns each into a finding.
#[derive(Clone, Debug)]
pub enum Note {
    /// A step that the reader took to get at the documents, and in how many files if there are several.
    /// `nameless_step` says the same with no text from the file.
    Dialect { step: String, nameless_step: String, files: Option<usize> },
    /// A step that was taken for single records, and how often.
    Counted { step: Step, count: u64 },
    /// Only what a Delta log lists as live was read.
    DeltaLog,
    /// The names of markers, manifests and hidden files that were not read.
    Markers(Vec<String>),
    /// The names of files that look like markers, and were read because the user named them.
    NamedMarkers(Vec<String>),
    /// Other names for files that were read once already.
    Aliases(Vec<String>),
    /// Malformed records were left out. `first` follows the file's name with the line and the fault of the first.
    Skipped { records: u64, file: String, first: String },
    /// A spread could read only the start of some compressed files or row groups.
    ReadFromHeads,
}

impl Reading {
    pub fn is_from_heads(&self) -> bool {
        self.notes.iter().any(|note| matches!(note, Note::ReadFromHeads))
    }

    pub fn skipped_records(&self) -> u64 {
        self.notes
            .iter()
            .map(|note| if let Note::Skipped { records, .. } = note { *records } else { 0 })
            .sum()
    }
}

impl dyn Source + '_ {
    /// Makes one pass into a new sink for each thread.
    pub fn read_into<S: Sink>(
        &self,
        coverage: Coverage,
        new_sink: impl Fn() -> S,
    ) -> Result<(Vec<S>, Reading)> {
        let mut sinks: Vec<S> = (0..rayon::current_num_threads()).map(|_| new_sink()).collect();
        let reading = self.read(coverage, sinks.iter_mut().map(|sink| sink as &mut dyn Sink).collect())?;
        Ok((sinks, reading))
    }
}
