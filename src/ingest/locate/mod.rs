//! From what the user typed to the data files that it stands for.

mod bytes;
mod credentials;
mod delta;
mod local;
mod remote;

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use percent_encoding::percent_decode_str;

pub use bytes::{ByteSource, Location};

use super::ReadOptions;
use crate::error::{Error, ErrorKind, Result};

const STDIN: &str = "stdin";

#[derive(Clone)]
pub struct Located {
    /// With `/` between folders. Safe to print: a URL has lost its token.
    pub name: String,
    pub location: Location,
    /// Unknown for a pipe.
    pub bytes: Option<u64>,
    /// Columns that the file's folders give to all its rows. `None` is null.
    pub constants: Vec<(String, Option<String>)>,
    pub delta: Option<Arc<delta::Entry>>,
}

impl Located {
    fn new(name: String, location: Location, bytes: Option<u64>) -> Self {
        Self { name, location, bytes, constants: Vec::new(), delta: None }
    }

    fn file_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }
}

/// What one input stands for.
struct Listing {
    files: Vec<Located>,
    /// The part of each name that the user typed, which is never taken for a hidden folder.
    typed_length: usize,
}

#[derive(Default)]
pub struct Found {
    pub files: Vec<Located>,
    /// The names of markers and manifests.
    pub passed_over: BTreeSet<String>,
    pub delta_tables: usize,
}

/// An input as it may be shown: a URL loses its token and its password.
pub fn shown_name(input: &str) -> String {
    match input {
        "-" => STDIN.into(),
        url if remote::is_url(url) => remote::without_secrets(url),
        path => path.into(),
    }
}

pub fn find(inputs: &[String], options: &ReadOptions) -> Result<Found> {
    let (mut all, mut seen) = (Vec::new(), HashSet::new());
    for input in inputs {
        let listing = match input.as_str() {
            "-" => Listing { files: vec![local::stdin()?], typed_length: STDIN.len() },
            url if remote::is_url(url) => remote::list(url, options.managed_identity)?,
            path => local::list(path)?,
        };
        let fresh = listing
            .files
            .into_iter()
            .filter(|file| seen.insert(file.name.trim_start_matches("./").to_string()));
        all.extend(fresh.map(|file| (listing.typed_length.min(file.name.len()), file)));
    }

    let mut found = Found::default();
    let tables: BTreeSet<String> =
        all.iter().filter_map(|(_, file)| delta::table_of(&file.name)).map(Into::into).collect();
    for table in &tables {
        let inside =
            all.extract_if(.., |(_, file)| file.name.starts_with(table)).map(|(_, file)| file).collect();
        found.files.extend(delta::live_files(table, inside).map_err(|error| error.at(table))?);
        found.delta_tables += 1;
    }
    let is_named_alone =
        inputs.len() == 1 && matches!(&all[..], [(typed, file)] if *typed == file.name.len());
    for (typed_length, mut file) in all {
        if !is_named_alone && is_marker(&file, typed_length, &seen) {
            found.passed_over.insert(file.file_name().into());
            continue;
        }
        file.constants = hive_columns(&file.name);
        found.files.push(file);
    }
    if found.files.len() > crate::data::Place::MOST_FILES {
        return Err(Error::new(ErrorKind::UnsupportedInput, "there are more than a million files")
            .help("name a part of them"));
    }
    Ok(found)
}

/// Whether an exporter or an operating system left this file beside the data.
fn is_marker(file: &Located, typed_length: usize, all_names: &HashSet<String>) -> bool {
    let name = file.file_name().to_lowercase();
    let folders = file.name.get(typed_length..).unwrap_or_default().rsplit('/').skip(1);
    let is_hidden = |part: &str| part.starts_with(['.', '_']) && !part.contains('=') && part != "..";
    let describes_dump = [".metadata.json", ".metadata.json.gz"].iter().any(|ending| {
        let dump = |stem: &str| {
            format!("{}{}", stem.trim_start_matches("./"), ending.replace("metadata.json", "bson"))
        };
        file.name.strip_suffix(ending).is_some_and(|stem| all_names.contains(&dump(stem)))
    });
    describes_dump
        || folders.into_iter().any(is_hidden)
        || (is_hidden(&name)
            && (name.starts_with('.') || !name.contains('.') || name.starts_with("_manifest")))
        || ["manifest-files.", "manifest-summary.", "prelude.json", "readme", "license."]
            .iter()
            .any(|start| name.starts_with(start))
        || [".crc", ".md5", ".sha256", ".md", "_$folder$"].iter().any(|ending| name.ends_with(ending))
        || ["manifest.json", "manifest", "license", "thumbs.db", "desktop.ini"].contains(&name.as_str())
}

/// Spark keeps partition columns only in folder names, such as `year=2021`.
fn hive_columns(name: &str) -> Vec<(String, Option<String>)> {
    let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let pairs = name.rsplit('/').skip(1).filter_map(|folder| folder.split_once('='));
    let mut columns: Vec<_> = pairs
        .map(|(name, value)| (decode(name), (value != "__HIVE_DEFAULT_PARTITION__").then(|| decode(value))))
        .collect();
    columns.reverse();
    columns
}

fn is_glob(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

/// The folders of a glob that come before its first wildcard, with their last slash.
fn literal_prefix(pattern: &str) -> &str {
    let literal = &pattern[..pattern.find(['*', '?', '[']).unwrap_or(pattern.len())];
    &literal[..literal.rfind('/').map_or(0, |slash| slash + 1)]
}
