//! Works out, from the head of a file, its separator, where the table starts, and the names of its columns.

use std::collections::HashSet;

use super::rows::Fields;
use crate::data::Path;
use crate::ingest::Header;

const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b'|'];
const ROWS_LOOKED_AT: usize = 200;
/// Text whose rows agree less than this on their width is not a table.
const AGREEMENT: f64 = 0.6;

#[derive(Clone, Debug)]
pub struct Dialect {
    pub separator: u8,
    pub columns: Vec<Path>,
    /// The header's fields joined, to know it again where files were concatenated.
    pub header: Option<Vec<u8>>,
    /// The offset of the first row of data.
    pub start: usize,
    /// Every separator is followed by a space.
    pub spaced: bool,
    title_rows: usize,
}

struct Row {
    fields: Vec<String>,
    start: usize,
    end: usize,
}

impl Row {
    fn filled(&self) -> usize {
        self.fields.iter().filter(|field| !field.trim().is_empty()).count()
    }
}

impl Dialect {
    pub fn detect(head: &[u8], is_whole: bool, header: Header) -> Option<Self> {
        let tables = SEPARATORS.map(|separator| {
            let rows = rows(head, separator, is_whole);
            let (width, agreement) = usual_width(&rows);
            (separator, rows, width, agreement)
        });
        // Decimal commas can agree as well as the true separator, but not with the header too.
        let best = tables.iter().rev().filter(|table| table.2 > 1 && table.3 >= AGREEMENT);
        let is_one_column = |rows: &[Row]| {
            rows.len() > 2
                && rows.iter().all(|row| row.fields.len() == 1 && !row.fields[0].trim().contains(' '))
        };
        let (separator, rows, width, _) = best
            .max_by(|a, b| a.3.total_cmp(&b.3).then(a.2.cmp(&b.2)))
            .or_else(|| tables.iter().find(|table| is_one_column(&table.1)))?;

        // A spreadsheet pads its title to the table's width, so a title is known by how little it fills.
        let mut filled: Vec<usize> =
            rows.iter().filter(|row| row.fields.len() == *width).map(Row::filled).collect();
        filled.sort_unstable();
        let usual = filled[filled.len() / 2];
        let starts_table = |row: &Row| {
            row.fields.len() == *width && (row.filled() * 2 > usual.max(2) || row.filled() >= usual)
        };
        let title_rows = rows.iter().position(starts_table)?;
        let (first, body) = rows[title_rows..].split_first()?;
        let is_prose = |field: &String| field.split_whitespace().count() > 6 || field.ends_with('.');
        let has_header = match header {
            Header::Auto => looks_like_header(first, body),
            header => header == Header::Yes,
        };
        if header == Header::Auto
            && has_header
            && first.fields.iter().filter(|field| is_prose(field)).count() * 2 >= *width
        {
            return None;
        }

        let is_used = |&column: &usize| {
            rows.iter().any(|row| row.fields.get(column).is_some_and(|field| !field.is_empty()))
        };
        let used = (0..*width).rfind(is_used)? + 1;
        let names = first.fields[..if has_header { used } else { *width }].iter();
        let units =
            body.split_first().filter(|(row, rest)| has_header && is_units(row, rest)).map(|(row, _)| row);
        Some(Self {
            separator: *separator,
            columns: distinct_paths(names.map(|name| if has_header { name.trim() } else { "" })),
            header: has_header.then(|| first.fields.concat().into_bytes()),
            start: if has_header { units.unwrap_or(first).end } else { first.start },
            spaced: *width > 1 && first.fields[1..].iter().all(|field| field.starts_with(' ')),
            title_rows: title_rows + usize::from(units.is_some()),
        })
    }

    /// The guesses that the user may want to check.
    pub fn describe(&self) -> Option<String> {
        let title = (self.title_rows > 0).then(|| {
            format!("left out {} of titles or units", crate::units::plural(self.title_rows as f64, "row"))
        });
        let unnamed =
            self.header.is_none().then(|| "found no header row, so the columns are numbered".to_string());
        title.into_iter().chain(unnamed).reduce(|a, b| format!("{a} and {b}"))
    }
}

/// The rows that are not blank.
fn rows(head: &[u8], separator: u8, is_whole: bool) -> Vec<Row> {
    let mut fields = Fields::new(separator);
    let (mut rows, mut start) = (Vec::new(), 0);
    while let Some((range, end)) =
        fields.read_row(head, start).filter(|(_, end)| is_whole || *end < head.len())
    {
        let row = Row {
            fields: range.map(|at| String::from_utf8_lossy(fields.get(at)).into()).collect(),
            start,
            end,
        };
        // Excel's `sep=;` line would otherwise pass for a row of two fields.
        if row.filled() > 0 && !(start == 0 && head.starts_with(b"sep=")) {
            rows.push(row);
        }
        start = end;
        if rows.len() == ROWS_LOOKED_AT {
            break;
        }
    }
    rows
}

/// The commonest number of fields, and the share of rows that have it, leaving out one-field titles.
fn usual_width(rows: &[Row]) -> (usize, f64) {
    let count = |width| rows.iter().filter(|row| row.fields.len() == width).count();
    let table = rows.iter().skip_while(|row| row.fields.len() == 1).map(|row| row.fields.len());
    let Some(width) = table.clone().min_by_key(|&width| std::cmp::Reverse(count(width))) else {
        return (1, 0.0);
    };
    let titles = (rows.len() - table.clone().count()) as f64;
    let agreeing = if rows.len() > 1 && count(width) == 1 { 0.0 } else { count(width) as f64 };
    (width, agreeing / (table.count() as f64 + (titles / 4.0).powi(2)))
}

/// Each column votes: a name differs in form from the values under it, and is never one of them.
fn looks_like_header(first: &Row, body: &[Row]) -> bool {
    let has_digit = |field: &str| field.bytes().any(|byte| byte.is_ascii_digit());
    let form = |field: &str| {
        let is_hex = field.len() >= 16 && field.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
        field.chars().filter(|c| c.is_alphabetic() && !is_hex).collect::<String>()
    };
    let votes = first.fields.iter().enumerate().map(|(column, name)| {
        let name = name.trim();
        let values = body.iter().filter_map(|row| row.fields.get(column)).map(|field| field.trim());
        let values: Vec<&str> = values.filter(|value| !value.is_empty()).collect();
        let is_coded = values.iter().filter(|value| has_digit(value)).count() * 2 > values.len();
        match () {
            _ if name.is_empty() || values.is_empty() => 0,
            _ if has_digit(name)
                && values.iter().any(|value| has_digit(value) && form(value) == form(name)) =>
            {
                -1
            }
            _ if is_coded => 2,
            _ if values.contains(&name) && !body.iter().any(|row| row.fields == first.fields) => -1,
            _ => 0,
        }
    });
    votes.sum::<i32>() >= 0
}

/// Whether a row says something only over columns of numbers, and that is neither a number nor a missing one.
fn is_units(row: &Row, below: &[Row]) -> bool {
    let is_number =
        |field: &str| field.contains(|c: char| c.is_ascii_digit()) && !field.contains(char::is_alphabetic);
    let is_unit = |(column, field): (usize, &String)| {
        let field = field.trim().to_lowercase();
        let is_over_numbers =
            || below.iter().all(|row| row.fields.get(column).is_some_and(|field| is_number(field)));
        field.is_empty()
            || (!is_number(&field)
                && !["null", "na", "n/a", "nan", "\\n"].contains(&&*field)
                && is_over_numbers())
    };
    below.len() >= 3 && row.fields.iter().enumerate().all(is_unit)
}

fn distinct_paths<'a>(names: impl Iterator<Item = &'a str>) -> Vec<Path> {
    let mut taken = HashSet::new();
    let named = names.enumerate().map(|(index, name)| {
        let name = if name.is_empty() { format!("column{}", index + 1) } else { name.into() };
        let mut spellings = [name.clone()].into_iter().chain((2..).map(|copy| format!("{name}_{copy}")));
        Path::top(&spellings.find(|spelling| taken.insert(spelling.clone())).expect("endless"))
    });
    named.collect()
}
