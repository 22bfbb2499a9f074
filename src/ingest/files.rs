//! Files, local or remote, as a source.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::format::Format;
use super::locate::{self, Located};
use super::{Coverage, Note, ReadOptions, Reading, Source, csv, json, reader};
use crate::data::Sink;
use crate::error::{Error, ErrorKind, Result};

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
        options.csv.check()?;
        let mut found = locate::find(inputs, options)?;
        let is_only_file = found.files.len() == 1;
        // Every file is tried before an error is chosen, so that it is the first file's on any thread count.
        let formats: Vec<_> =
            found.files.par_iter().map(|located| recognise(located, is_only_file, options)).collect();
        let mut files = Vec::new();
        for (located, format) in found.files.into_iter().zip(formats) {
            match format? {
                Some(format) => files.push(DataFile { located, format }),
                None => found.markers.push(located.name),
            }
        }

        agree(&mut files);
        let mut notes = dialect_notes(&files);
        notes.extend(found.has_delta_table.then_some(Note::DeltaLog));
        notes.extend((!found.markers.is_empty()).then_some(Note::Markers(found.markers)));
        notes.extend((!found.named_markers.is_empty()).then_some(Note::NamedMarkers(found.named_markers)));
        notes.extend((!found.aliases.is_empty()).then_some(Note::Aliases(found.aliases)));
        let names = inputs.iter().map(|input| locate::shown_name(input)).collect();
        Ok(Self { names, files, options: options.clone(), notes })
    }
}

/// This is `None` for an output of our own that only lies among the data.
fn recognise(located: &Located, is_only_file: bool, options: &ReadOptions) -> Result<Option<Format>> {
    let opened = located.location.open().map_err(Error::from);
    match opened.and_then(|bytes| Format::detect(&bytes, is_only_file, options)) {
        Ok(None) if located.is_named => {
            Err(Error::new(ErrorKind::UnsupportedInput, "pkadvise wrote this, and it is not data")
                .help("leave it out, or name its folder. `pkadvise show` opens a saved JSON report"))
        }
        format => format,
    }
    .map_err(|error| error.at(&located.name))
}

/// What one file leaves in doubt, the others of its shape may settle.
fn agree(files: &mut [DataFile]) {
    let (mut documents, mut tables) = (Vec::new(), Vec::new());
    for file in files {
        match &mut file.format {
            Format::Json(dialect, _) => documents.push(dialect),
            Format::Avro(file) => documents.extend(&mut file.bodies),
            Format::Csv(dialect, _) => tables.push(dialect),
            _ => {}
        }
    }
    json::Dialect::agree(documents);
    csv::Dialect::agree(tables);
}

fn dialect_notes(files: &[DataFile]) -> Vec<Note> {
    let steps = files.iter().filter_map(|file| file.format.describe(true).zip(file.format.describe(false)));
    let mut files_by_step = BTreeMap::<(String, String), usize>::new();
    for step in steps {
        *files_by_step.entry(step).or_default() += 1;
    }
    let has_several = files.len() > 1;
    files_by_step
        .into_iter()
        .map(|((step, nameless_step), count)| Note::Dialect {
            step,
            nameless_step,
            files: has_several.then_some(count),
        })
        .collect()
}

impl Source for Files {
    fn names(&self) -> Vec<String> {
        self.names.clone()
    }

    fn parts(&self) -> Vec<&str> {
        self.files.iter().map(|file| file.located.name.as_str()).collect()
    }

    fn part_with_doubtful_names(&self) -> Option<&str> {
        let is_in_doubt = |file: &&DataFile| matches!(&file.format, Format::Csv(dialect, _) if dialect.is_header_in_doubt());
        self.files.iter().find(is_in_doubt).map(|file| file.located.name.as_str())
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
