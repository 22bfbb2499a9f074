//! From what the user typed to the data files that it stands for.

mod bytes;
mod credentials;
mod delta;
mod local;
mod markers;
mod remote;
mod stamp;

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use percent_encoding::percent_decode_str;

pub use bytes::{ByteSource, Cursor, Location};

use super::ReadOptions;
use crate::error::{Error, ErrorKind, Result};
use stamp::Stamp;

/// How much of a stream to ask a store for before it is needed.
pub const READ_AHEAD_BYTES: usize = 8 << 20;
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
    /// The user gave this very name, and not a folder or a pattern.
    pub is_named: bool,
    /// A local file as it was when it was found.
    stamp: Option<Stamp>,
}

impl Located {
    fn new(name: String, location: Location, bytes: Option<u64>) -> Self {
        Self { name, location, bytes, constants: Vec::new(), delta: None, is_named: false, stamp: None }
    }

    /// The error, if a local file is no longer as it was found. A store refuses to read an object that has changed.
    pub fn change(&self) -> Option<Error> {
        let now = || self.location.metadata().ok().map(|metadata| Stamp::of(&metadata, &self.location));
        (self.stamp.is_some() && self.stamp != now()).then(|| {
            Error::new(ErrorKind::InputChanged, "the file changed while it was being read")
                .at(&self.name)
                .help("run again when nothing writes to it, or read a copy")
        })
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
    /// The names of the markers and manifests that are not to be read.
    pub markers: Vec<String>,
    /// The names of those that are, because the user gave them.
    pub named_markers: Vec<String>,
    /// Second names of files, as links give them.
    pub aliases: Vec<String>,
    pub has_delta_table: bool,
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
    let mut all = Vec::new();
    for input in inputs {
        let listing = match input.as_str() {
            "-" => Listing { files: vec![local::stdin()?], typed_length: STDIN.len() },
            url if remote::is_url(url) => remote::list(url, options.managed_identity)?,
            path => local::list(path)?,
        };
        all.extend(listing.files.into_iter().map(|file| (listing.typed_length.min(file.name.len()), file)));
    }

    let mut found = Found::default();
    let visible_table = |(typed_length, file): &(usize, Located)| {
        let table = delta::table_of(&file.name)?;
        (!markers::is_in_hidden_folder(table.get(*typed_length..).unwrap_or_default()))
            .then(|| table.to_string())
    };
    for table in &BTreeSet::from_iter(all.iter().filter_map(visible_table)) {
        let is_inside = |(typed_length, file): &mut (usize, Located)| {
            delta::may_belong(table, &file.name, *typed_length == file.name.len())
        };
        let inside = all.extract_if(.., is_inside).map(|(_, file)| file).collect();
        found.files.extend(delta::live_files(table, inside).map_err(|error| error.at(table))?);
        found.has_delta_table = true;
    }
    let names: HashSet<String> = all.iter().map(|(_, file)| file.name.clone()).collect();
    for (typed_length, mut file) in all {
        let below = file.name.get(typed_length..).unwrap_or_default();
        file.is_named = below.is_empty();
        file.constants = hive_columns(below);
        if markers::is_marker(&file.name, below, &names) {
            if !file.is_named {
                found.markers.push(file.name);
                continue;
            }
            found
                .named_markers
                .extend((inputs.len() > 1 && file.bytes != Some(0)).then(|| file.name.clone()));
        }
        found.files.push(file);
    }
    found.drop_repeats();
    delta::refuse_parts_of_tables(found.files.iter().filter(|file| file.delta.is_none()))?;
    if found.files.len() > crate::data::Place::MOST_FILES {
        return Err(Error::new(ErrorKind::UnsupportedInput, "there are more than a million files")
            .help("name a part of them"));
    }
    Ok(found)
}

impl Found {
    /// A file counts once, however many inputs or links lead to it.
    fn drop_repeats(&mut self) {
        let (mut names, mut stamps) = (HashSet::new(), HashSet::new());
        self.files.retain(|file| {
            let is_new_name = names.insert(file.name.clone());
            let is_alias = is_new_name && file.stamp.clone().is_some_and(|stamp| !stamps.insert(stamp));
            self.aliases.extend(is_alias.then(|| file.name.clone()));
            is_new_name && !is_alias
        });
        self.markers.retain(|marker| names.insert(marker.clone()));
    }
}

/// Spark keeps partition columns only in folder names, such as `year=2021`. `name` is the part of the file's name
/// below the input, because the folders above that only say where the data is kept.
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
