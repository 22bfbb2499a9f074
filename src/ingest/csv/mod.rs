//! CSV and TSV. Every field is a string, so leading zeros are kept.
//!
//! `syntax` reads one row, given the marks that a file uses. `sniff` works those out from the file's head, and
//! `header` where its table starts; together they make a `Dialect`. `split` cuts a stream into blocks of whole rows,
//! and `table` turns a block into columns.

mod dialect;
mod furniture;
mod header;
mod sniff;
mod split;
mod syntax;
mod table;

pub use dialect::Dialect;
pub use furniture::RowCount;
pub use split::{guess_rows, split};
pub use table::Table;
