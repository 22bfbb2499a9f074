//! A Delta table's live files and rows, as `delta_kernel` finds them in its log. The files themselves are read as
//! any other Parquet is, and `columns` then gives their rows the table's shape.

mod columns;
mod engine;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::RecordBatch;
use delta_kernel::scan::state::ScanFile;
use delta_kernel::{KernelError, Snapshot};
use object_store::ObjectStore;
use object_store::local::LocalFileSystem;
use percent_encoding::percent_decode_str;
use roaring::RoaringTreemap;
use url::Url;

use super::{ByteSource, Located, Location, local, remote};
use crate::error::{Error, ErrorKind, Result};
use columns::Columns;

pub const LOG: &str = "_delta_log/";

/// What the log says of one data file.
pub struct Entry {
    columns: Arc<Columns>,
    /// By the names that the files use.
    partition_values: HashMap<String, String>,
    pub deleted_rows: Option<RoaringTreemap>,
}

impl Entry {
    /// The file's rows, with the columns that the table has today.
    pub fn as_table(&self, batch: &RecordBatch) -> Result<RecordBatch> {
        self.columns.conform(batch, &self.partition_values).map_err(broken)
    }
}

/// The folder of the table whose log holds this file, with its last slash.
pub fn table_of(name: &str) -> Option<&str> {
    name.find(LOG).map(|at| &name[..at]).filter(|table| table.is_empty() || table.ends_with('/'))
}

/// Whether the log is to say if this file counts. A shell's `*` names a table's own files, and nothing else that is
/// named belongs to it.
pub fn may_belong(table: &str, name: &str, is_named: bool) -> bool {
    name.strip_prefix(table).is_some_and(|inside| {
        let is_elsewhere = inside.starts_with("../") || inside.starts_with('/') || remote::is_url(inside);
        let is_tables_own =
            inside.starts_with(LOG) || [".parquet", ".bin", ".crc"].iter().any(|end| inside.ends_with(end));
        !is_elsewhere && (is_tables_own || !is_named)
    })
}

/// Without its log, a part of a table would count rows that have been deleted or rewritten. One file by itself is only
/// that file. `remote` makes the same check as it lists a store.
pub fn refuse_parts_of_tables<'a>(files: impl Iterator<Item = &'a Located>) -> Result<()> {
    let parquet =
        files.filter(|file| file.name.ends_with(".parquet")).filter_map(|file| match &file.location {
            Location::Local(path) => path.parent(),
            Location::Open(_) => None,
        });
    let mut files_by_folder = BTreeMap::<&Path, usize>::new();
    parquet.for_each(|folder| *files_by_folder.entry(folder).or_default() += 1);
    let mut files_by_table = BTreeMap::<PathBuf, usize>::new();
    for (folder, files) in files_by_folder {
        let folder = Path::new(".").join(folder).canonicalize()?;
        if let Some(table) = folder.ancestors().find(|table| table.join(LOG).is_dir()) {
            *files_by_table.entry(table.into()).or_default() += files;
        }
    }
    let table = files_by_table.into_iter().find(|&(_, files)| files > 1);
    table.map_or(Ok(()), |(table, _)| Err(part_of_table(table.display())))
}

pub fn part_of_table(table: impl std::fmt::Display) -> Error {
    let message =
        format!("the input is a part of the Delta table {table}, whose log says which rows are live");
    Error::new(ErrorKind::UnsupportedInput, message).help("name the table's own folder")
}

fn broken(why: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::MalformedInput, format!("the Delta table cannot be read: {why}"))
        .help("copy the whole folder, or write the table out as Parquet")
}

fn refused(error: KernelError) -> Error {
    match error {
        KernelError::Backtraced { source, .. } => refused(*source),
        KernelError::Unsupported(why) => {
            Error::new(ErrorKind::UnsupportedInput, format!("pkadvise does not read this Delta table: {why}"))
                .help("write the table out as Parquet")
        }
        error => broken(remote::redacted(error)),
    }
}

/// `files` is everything in the folder `table`.
pub fn live_files(table: &str, files: Vec<Located>) -> Result<Vec<Located>> {
    // A table inside another has lost its files to that one.
    let Some(any_file) = files.first() else { return Ok(Vec::new()) };
    let (store, root) = store_and_root(table, any_file)?;
    let engine = engine::on(store);
    let snapshot = Snapshot::builder_for(&root).build(&engine).map_err(refused)?;
    let columns = Arc::new(Columns::of(&snapshot));
    let scan = snapshot.scan_builder().without_row_transforms().build().map_err(refused)?;
    let mut live = Vec::new();
    for actions in scan.scan_metadata(&engine).map_err(refused)? {
        live = actions.and_then(|actions| actions.visit_scan_files(live, Vec::push)).map_err(refused)?;
    }
    live.sort_by(|a: &ScanFile, b| a.path.cmp(&b.path));

    let by_name: HashMap<&str, &Located> =
        files.iter().map(|file| (&file.name[table.len()..], file)).collect();
    let locate = |file: ScanFile| {
        let deleted = file.dv_info.get_row_indexes(&engine, &root).map_err(refused)?;
        let located = find(&file.path, &root, &by_name)?;
        let entry = Entry {
            columns: columns.clone(),
            partition_values: file.partition_values,
            deleted_rows: deleted.map(RoaringTreemap::from_iter),
        };
        Ok(Located { delta: Some(Arc::new(entry)), ..located })
    };
    live.into_iter().map(locate).collect()
}

/// The kernel uses only the path of a remote table's URL, so its scheme is of our own making.
fn store_and_root(table: &str, any_file: &Located) -> Result<(Arc<dyn ObjectStore>, Url)> {
    if let Location::Open(ByteSource::Remote(object)) = &any_file.location {
        let (store, path) = object.store_and_path();
        let folder = &path[..path.len() - (any_file.name.len() - table.len())];
        let mut root = Url::parse("store://remote/").expect("it is a URL");
        root.path_segments_mut().expect("it has a path").pop_if_empty().extend(folder.split('/'));
        return Ok((store, root));
    }
    let folder = Path::new(".").join(table).canonicalize()?;
    Ok((Arc::new(LocalFileSystem::new()), Url::from_directory_path(folder).expect("it is absolute")))
}

/// A log may name a file by its whole address, as a shallow clone does. That is followed only on the same disk, or
/// into the table's own folder.
fn find(path: &str, root: &Url, by_name: &HashMap<&str, &Located>) -> Result<Located> {
    let url = root.join(path).map_err(broken)?;
    let is_local = root.scheme() == "file";
    let decoded = |url: &Url| percent_decode_str(url.path()).decode_utf8_lossy().into_owned();
    let (whole, folder) = (decoded(&url), decoded(root));
    let inside =
        if is_local { whole.strip_prefix(&folder) } else { whole.split_once(&folder).map(|(_, rest)| rest) };
    let listed = inside.and_then(|name| by_name.get(name)).map(|&file| file.clone());
    let elsewhere = || {
        let file =
            url.to_file_path().ok().filter(|file| is_local && url.scheme() == "file" && file.is_file())?;
        local::file(&file).ok()
    };
    listed
        .or_else(elsewhere)
        .ok_or_else(|| broken(format!("its log names {}, which is not there", remote::redacted(path))))
}
