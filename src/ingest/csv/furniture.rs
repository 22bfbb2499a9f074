//! The rows that tools and people put round a table, and that are not data.

use super::header::is_missing;
use crate::error::{Error, ErrorKind, Result};
use crate::units::plural;

const LONGEST_UNIT: usize = 4;
/// A name or an address seldom has this many words.
const WORDS_OF_A_SENTENCE: usize = 5;
/// Fewer rows do not show what a column holds.
const LEAST_ROWS_COMPARED: usize = 2;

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

/// A spreadsheet's "Total", and then only figures, of which one is as large as any in the first rows of its column.
pub fn is_totals(cells: &[String], first_rows: &[Vec<String>]) -> bool {
    const LABELS: [&str; 8] =
        ["total", "totals", "grand total", "sum", "summe", "gesamt", "totales", "total général"];
    let mut filled = cells.iter().filter(|cell| !cell.is_empty());
    let is_label =
        filled.next().is_some_and(|cell| LABELS.contains(&cell.to_lowercase().trim_end_matches(':')));
    // A comma may mark thousands or decimals, so a figure with one is not compared.
    let size = |cell: &String| cell.split(['.', ',']).next().unwrap_or_default().parse::<f64>().ok();
    let could_be_a_sum = |(column, cell): (usize, &String)| {
        let mut above =
            first_rows.iter().filter(|row| *row != cells).filter_map(|row| size(row.get(column)?));
        let is_grouped = cell.contains(',') || size(cell).is_none();
        cell.contains(|c: char| c.is_ascii_digit())
            && (is_grouped || above.all(|value| Some(value) <= size(cell)))
    };
    is_label
        && filled.all(|cell| !cell.contains(char::is_alphabetic))
        && cells.iter().enumerate().any(could_be_a_sum)
}

/// A line such as `Source: the 2026 census`. It starts with prose where the table has none, and has no figure where
/// the table has them.
pub fn is_note(cells: &[String], first_rows: &[Vec<String>]) -> bool {
    let words =
        |cell: &str| cell.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count();
    let is_labelled = |cell: &str| cell.ends_with(':') || cell.contains(": ") || cell.starts_with(['*', '©']);
    let is_figure = |cell: &str| cell.contains(|c: char| c.is_ascii_digit()) && words(cell) <= 1;
    let Some((start, rest)) = cells.split_first() else { return false };

    // In a short table, the notes are among the first rows themselves.
    let is_prose = |cell: &str| is_labelled(cell) || words(cell) >= WORDS_OF_A_SENTENCE;
    let above = first_rows.iter().take_while(|row| *row != cells).count();
    let notes_above = first_rows[..above].iter().rev().take_while(|row| is_prose(&row[0])).count();
    let table = &first_rows[..if above < first_rows.len() { above - notes_above } else { above }];
    let column =
        |place: usize| table.iter().filter_map(move |row| row.get(place)).filter(|cell| !is_missing(cell));
    let holds_figures = |place: usize| column(place).count() > 0 && column(place).all(|cell| is_figure(cell));

    let is_out_of_place = if holds_figures(0) {
        words(start) >= 2 || (words(start) == 1 && is_labelled(start))
    } else {
        is_prose(start)
            && column(0)
                .all(|cell| !is_labelled(cell) && 2 * words(cell) <= words(start).max(WORDS_OF_A_SENTENCE))
    };
    let figures_in_place =
        rest.iter().zip(1..).filter(|&(cell, place)| is_figure(cell) && holds_figures(place)).count();
    // A year may follow a comma in `Source: the census, 2026`.
    let may_be_data =
        figures_in_place > usize::from(start.ends_with(':') || (start.contains(": ") && holds_figures(0)));
    table.len() >= LEAST_ROWS_COMPARED && is_out_of_place && !may_be_data
}

/// Whether a row says something only over columns of numbers, and that is neither a number nor a missing one.
pub fn is_units(cells: &[String], below: &[Vec<String>]) -> bool {
    let is_number =
        |cell: &str| cell.contains(|c: char| c.is_ascii_digit()) && !cell.contains(char::is_alphabetic);
    let is_unit = |(column, cell): (usize, &String)| {
        let is_short = cell.chars().filter(|c| c.is_alphabetic()).count() <= LONGEST_UNIT
            || cell.starts_with(['(', '[']);
        let is_over_numbers = || below.iter().all(|row| row.get(column).is_some_and(|cell| is_number(cell)));
        cell.is_empty() || (is_short && !is_number(cell) && !is_missing(cell) && is_over_numbers())
    };
    below.len() >= 3 && cells.iter().enumerate().all(is_unit)
}
