//! Reads some bytes as a file, without profiling them.

use pkadvise::internals::{Batch, Coverage, Sink, open};
use pkadvise::{ReadOptions, Result};

/// Each document's size and values, in the order of their places.
#[derive(Default)]
struct Rows(Vec<(u64, u32, Vec<String>)>);

impl Sink for Rows {
    fn take(&mut self, batch: &Batch) -> Result<()> {
        for (row, document) in batch.documents.iter().enumerate() {
            let values = batch.columns.iter().map(|column| column.value_in(row).text().into_owned());
            self.0.push((batch.sequence(row), document.bytes, values.collect()));
        }
        Ok(())
    }
}

pub fn documents(bytes: &[u8], options: &ReadOptions, coverage: Coverage) -> Result<Vec<(u32, Vec<String>)>> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), bytes).unwrap();
    let source = open(&[file.path().to_string_lossy().into()], options)?;
    let mut rows: Vec<_> =
        source.read_into(coverage, Rows::default)?.0.into_iter().flat_map(|rows| rows.0).collect();
    rows.sort();
    Ok(rows.into_iter().map(|(_, bytes, values)| (bytes, values)).collect())
}
