//! Files, local or remote, as a source.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::format::Format;
use super::locate::{self, Located};
use super::{Coverage, Note, ReadOptions, Reading, Source, reader};
use crate::data::Sink;
use crate::error::{Error, Result};

pub struct DataFile {
    pub located: Located,
    pub format: Format,
}

pub struct Files {
    names: Vec<String>,
    pub files: Vec<DataFile>,
    pub options: ReadOptions,
    /// What finding and recognising the files showed.
    notes: Vec<Note>,
}

impl Files {
    /// Each input is a file, a folder, a glob, a URL, or `-` for standard input.
    pub fn open(inputs: &[String], options: &ReadOptions) -> Result<Self> {
        let found = locate::find(inputs, options)?;
        let is_only_file = found.files.len() == 1;
        // Every file is tried before an error is chosen, so that it is the first file's on any thread count.
        let recognised: Vec<Result<DataFile>> = found
            .files
            .into_par_iter()
            .map(|located| DataFile::recognise(located, is_only_file, options))
            .collect();
        let files = recognised.into_iter().collect::<Result<Vec<_>>>()?;

        let mut notes = dialect_notes(&files);
        if found.delta_tables > 0 {
            notes.push(Note::DeltaLog);
        }
        if !found.passed_over.is_empty() {
            notes.push(Note::Markers(found.passed_over.into_iter().collect()));
        }
        let names = inputs.iter().map(|input| locate::shown_name(input)).collect();
        Ok(Self { names, files, options: options.clone(), notes })
    }
}

impl DataFile {
    fn recognise(located: Located, is_only_file: bool, options: &ReadOptions) -> Result<Self> {
        let opened = located.location.open().map_err(Error::from);
        let format = opened.and_then(|bytes| Format::detect(&bytes, is_only_file, options));
        Ok(Self { format: format.map_err(|error| error.at(&located.name))?, located })
    }
}

fn dialect_notes(files: &[DataFile]) -> Vec<Note> {
    let steps = files.iter().filter_map(|file| match &file.format {
        Format::Json(dialect, _) => dialect.describe(),
        Format::Csv(dialect, _) => dialect.describe(),
        Format::Empty | Format::Bson | Format::Parquet(_) => None,
    });
    let mut files_by_step = BTreeMap::<String, usize>::new();
    for step in steps {
        *files_by_step.entry(step).or_default() += 1;
    }
    let has_several = files.len() > 1;
    files_by_step
        .into_iter()
        .map(|(step, count)| Note::Dialect { step, files: has_several.then_some(count) })
        .collect()
}

impl Source for Files {
    fn names(&self) -> Vec<String> {
        self.names.clone()
    }

    fn parts(&self) -> Vec<&str> {
        self.files.iter().map(|file| file.located.name.as_str()).collect()
    }

    /// The length of a pipe is not known.
    fn bytes(&self) -> Option<u64> {
        self.files.iter().map(|file| file.located.bytes).sum()
    }

    fn read(&self, coverage: Coverage, sinks: Vec<&mut dyn Sink>) -> Result<Reading> {
        let reading = reader::read(self, coverage, sinks)?;
        Ok(Reading { notes: [self.notes.clone(), reading.notes].concat(), ..reading })
    }
}
