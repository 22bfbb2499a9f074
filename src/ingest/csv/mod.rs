//! CSV and TSV. Every field is a string, so leading zeros are kept, and an empty field is null.

mod dialect;
mod rows;

pub use dialect::Dialect;
pub use rows::{Table, guess_rows, split};
