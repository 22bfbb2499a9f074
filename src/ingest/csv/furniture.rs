//! The rows that tools put round a table, and that are not data.

use crate::error::{Error, ErrorKind, Result};
use crate::units::plural;

/// The line of dashes that sqlcmd and psql draw under a header.
pub fn is_ruler(row: &[u8], delimiter: u8) -> bool {
    memchr::memmem::find(row, b"--").is_some()
        && row.iter().all(|byte| b"-+ ".contains(byte) || *byte == delimiter)
}

/// The count of rows that sqlcmd, SSMS, psql and mysql add.
pub fn stated_rows(row: &[u8]) -> Option<u64> {
    let text = str::from_utf8(row).ok()?.trim();
    let (count, words) = text.trim_start_matches('(').split_once(" row")?;
    let words = words.trim_start_matches("(s)").trim_start_matches('s');
    count.parse().ok().filter(|_| matches!(words, ")" | " affected)") || words.starts_with(" in set"))
}

/// Such a count, SSMS's time of completion, and the end marks of COPY and of DOS.
#[inline]
pub fn is_footer(row: &[u8]) -> bool {
    let row = row.trim_ascii();
    let may_be_count = row.ends_with(b")") || row.ends_with(b" in set");
    matches!(row, b"\\." | b"\x1a")
        || row.starts_with(b"Completion time: ")
        || (may_be_count && stated_rows(row).is_some())
}

/// The rows that a file has, and how many its footers say that it has.
#[derive(Clone, Copy, Default)]
pub struct RowCount {
    pub found: u64,
    pub stated: u64,
}

impl std::ops::AddAssign for RowCount {
    fn add_assign(&mut self, other: Self) {
        (self.found, self.stated) = (self.found + other.found, self.stated.saturating_add(other.stated));
    }
}

impl RowCount {
    /// The tools that write a count do not quote, so a line end in a value makes a row too many.
    pub fn check(self) -> Result<()> {
        if self.stated == 0 || self.stated == self.found {
            return Ok(());
        }
        let message = format!(
            "the table has {}, but its footer says {}",
            plural(self.found as f64, "row"),
            self.stated
        );
        Err(Error::new(ErrorKind::MalformedInput, message).help(
            "a value may hold a line end; export it as quoted CSV, or remove the footer if it is wrong",
        ))
    }
}
