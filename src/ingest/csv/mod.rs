//! CSV and TSV. Every field is a string, so leading zeros are kept.
//!
//! `syntax` reads one row, given the marks that a file uses. `sniff` works those out from the file's head, and `top`,
//! with `titles` and `header`, where its data starts; together they make a `Dialect`. `split` cuts a stream into blocks
//! of whole rows, and `table` turns a block into columns. `furniture` and `footers` know what only looks like a row, and
//! `hidden_rows` what only looks like a field.

mod cell;
mod dialect;
mod footers;
mod furniture;
mod header;
mod hidden_rows;
mod sniff;
mod split;
mod syntax;
mod table;
mod titles;
mod top;

pub use dialect::Dialect;
pub use furniture::RowCount;
pub use split::{guess_rows, split};
pub use table::Table;
