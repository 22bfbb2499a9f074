//! The rows that tools and people put round a table, and that are not data.

/// The line of dashes that sqlcmd and psql draw under a header.
pub fn is_ruler(row: &[u8], delimiter: u8) -> bool {
    memchr::memmem::find(row, b"--").is_some()
        && row.iter().all(|byte| b"-+ ".contains(byte) || *byte == delimiter)
}

/// The count of rows that sqlcmd, SSMS and psql add, SSMS's time of completion, and the end mark of COPY.
#[inline]
pub fn is_footer(row: &[u8]) -> bool {
    const COUNTED: [&[u8]; 5] =
        [b" rows affected)", b" row affected)", b" row(s) affected)", b" rows)", b" row)"];
    match row.trim_ascii() {
        [b'(', rest @ ..] => COUNTED
            .iter()
            .filter_map(|words| rest.strip_suffix(*words))
            .any(|count| !count.is_empty() && count.iter().all(u8::is_ascii_digit)),
        row => row == b"\\." || row.starts_with(b"Completion time: "),
    }
}

/// A spreadsheet's "Total", and then only figures.
pub fn is_totals(cells: &[String]) -> bool {
    const LABELS: [&str; 8] =
        ["total", "totals", "grand total", "sum", "summe", "gesamt", "totales", "total général"];
    let mut filled = cells.iter().filter(|cell| !cell.is_empty());
    let is_label =
        filled.next().is_some_and(|cell| LABELS.contains(&cell.to_lowercase().trim_end_matches(':')));
    cells.len() > 1 && is_label && filled.all(|cell| !cell.contains(char::is_alphabetic))
}

/// Whether a row says something only over columns of numbers, and that is neither a number nor a missing one.
pub fn is_units(cells: &[String], below: &[Vec<String>]) -> bool {
    let is_number =
        |cell: &str| cell.contains(|c: char| c.is_ascii_digit()) && !cell.contains(char::is_alphabetic);
    let is_unit = |(column, cell): (usize, &String)| {
        let is_missing = ["null", "na", "n/a", "nan", "\\n"].contains(&&*cell.to_lowercase());
        let is_over_numbers = || below.iter().all(|row| row.get(column).is_some_and(|cell| is_number(cell)));
        cell.is_empty() || (!is_number(cell) && !is_missing && is_over_numbers())
    };
    below.len() >= 3 && cells.iter().enumerate().all(is_unit)
}
