//! Cuts CSV text into blocks of whole rows, and turns a block into columns.

use std::ops::Range;

use csv_core::ReadRecordResult;

use super::Dialect;
use crate::data::{Cell, Column, Document, Value, ValueHash, Values};
use crate::error::{Error, ErrorKind};
use crate::ingest::block::{BLOCK_BYTES, Block, Fault, OnInvalid, Window};
use crate::ingest::json::escaped_length;

/// Cuts a stream at row ends. `emit` returns false to stop early. The result is a remark for the report.
pub fn split<'a>(
    mut window: Window<'a, '_>,
    dialect: &Dialect,
    emit: &mut dyn FnMut(Block<'a>) -> bool,
) -> Result<Option<&'static str>, Fault> {
    window.skip(dialect.start)?;
    loop {
        // Rows are denser than JSON, and their columns have to fit the cache too.
        window.fill(BLOCK_BYTES / 4)?;
        let text = window.text();
        let (last_row_end, open_quote) = outside_quotes(text, dialect.separator);
        match (window.ended, last_row_end, open_quote) {
            (true, None, Some(quote)) => {
                let cause = Error::new(ErrorKind::MalformedInput, "a quoted field is never closed")
                    .help("close it, or export the data again");
                return Err(window.unread.fault(quote, cause));
            }
            (true, _, None) => {
                let totals = totals_row(text, dialect.separator);
                emit(window.take(totals.unwrap_or(text.len())));
                return Ok(totals.map(|_| "The reader left out a row of totals below the table."));
            }
            (_, Some(length), _) if !emit(window.take(length)) => return Ok(None),
            (_, Some(_), _) => {}
            (false, None, _) => window.grow()?,
        }
    }
}

/// Where the last row starts, if it is a spreadsheet's "Total" and then only figures.
fn totals_row(text: &[u8], separator: u8) -> Option<usize> {
    const LABELS: [&str; 8] =
        ["total", "totals", "grand total", "sum", "summe", "gesamt", "totales", "total général"];
    let last_filled = text.iter().rposition(|byte| !byte.is_ascii_whitespace() && *byte != separator)?;
    let start = outside_quotes(&text[..last_filled], separator).0.unwrap_or(0);
    let mut fields = Fields::new(separator);
    let cells = fields
        .read_row(text, start)?
        .0
        .map(|at| String::from_utf8_lossy(fields.get(at)).trim().to_lowercase());
    let mut filled = cells.filter(|cell| !cell.is_empty());
    let is_label = LABELS.contains(&filled.next()?.trim_end_matches(':'));
    (is_label && filled.all(|cell| !cell.contains(char::is_alphabetic))).then_some(start)
}

/// Narrows a block from the middle of a table to what look like some of its whole rows.
pub fn guess_rows(block: &mut Block) -> bool {
    let (first, last) = (memchr::memchr(b'\n', block.text()), memchr::memrchr(b'\n', block.text()));
    let Some((first, last)) = first.zip(last) else { return false };
    block.truncate(last);
    block.advance(first);
    true
}

/// Just past the last line end outside quotes, and a quote that is still open.
fn outside_quotes(text: &[u8], separator: u8) -> (Option<usize>, Option<usize>) {
    let mut quoted: Vec<Range<usize>> = Vec::new();
    let mut open = None;
    for at in memchr::memchr_iter(b'"', text) {
        // A quote opens only at the start of a field, or as the second of a doubled pair.
        let opens = || {
            at == 0
                || [separator, b'\n', b'\r'].contains(&text[at - 1])
                || quoted.last().is_some_and(|last| last.end == at)
        };
        match open.take() {
            Some(start) => quoted.push(start..at + 1),
            None => open = opens().then_some(at),
        }
    }
    let mut end = open.unwrap_or(text.len());
    for field in quoted.into_iter().rev().chain(std::iter::once(0..0)) {
        if let Some(at) = memchr::memrchr2(b'\n', b'\r', &text[field.end..end]) {
            return (Some(field.end + at + 1), open);
        }
        end = field.start;
    }
    (None, open)
}

/// Unquoted fields, end to end.
pub struct Fields {
    reader: csv_core::Reader,
    bytes: Vec<u8>,
    /// Field `i` is `bytes[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<usize>,
    count: usize,
    spaced: bool,
}

impl Fields {
    pub fn new(separator: u8) -> Self {
        let reader = csv_core::ReaderBuilder::new().delimiter(separator).build();
        Self { reader, bytes: Vec::new(), bounds: vec![0; 64], count: 0, spaced: false }
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[u8] {
        let field = &self.bytes[self.bounds[index]..self.bounds[index + 1]];
        if self.spaced { field.trim_ascii_start() } else { field }
    }

    fn joined(&self, fields: &Range<usize>) -> &[u8] {
        &self.bytes[self.bounds[fields.start]..self.bounds[fields.end]]
    }

    /// Appends the row at `at`. Returns its fields and where it ends.
    pub fn read_row(&mut self, text: &[u8], mut at: usize) -> Option<(Range<usize>, usize)> {
        let (first, base) = (self.count, self.bounds[self.count]);
        self.bytes.resize(self.bytes.len().max(text.len() + 1), 0);
        let mut written = base;
        loop {
            let (result, read, bytes, fields) = self.reader.read_record(
                &text[at..],
                &mut self.bytes[written..],
                &mut self.bounds[self.count + 1..],
            );
            (at, written, self.count) = (at + read, written + bytes, self.count + fields);
            match result {
                ReadRecordResult::Record => break,
                ReadRecordResult::End => return None,
                ReadRecordResult::OutputEndsFull => self.bounds.resize(self.bounds.len() * 2, 0),
                ReadRecordResult::InputEmpty | ReadRecordResult::OutputFull => {}
            }
        }
        self.bounds[first + 1..=self.count].iter_mut().for_each(|bound| *bound += base);
        Some((first..self.count, at))
    }
}

impl Values for Fields {
    fn scalar(&self, at: u32) -> Value<'_> {
        Value::String(String::from_utf8_lossy(self.get(at as usize)))
    }
}

/// The rows of one block.
pub struct Table {
    fields: Fields,
    separator: u8,
    pub documents: Vec<Document>,
    /// The index of each document's first field.
    firsts: Vec<u32>,
    cells: Vec<Vec<Cell>>,
}

impl Default for Table {
    fn default() -> Self {
        Self {
            fields: Fields::new(b','),
            separator: b',',
            documents: Vec::new(),
            firsts: Vec::new(),
            cells: Vec::new(),
        }
    }
}

impl Table {
    pub fn read(&mut self, block: &Block, dialect: &Dialect, on_invalid: OnInvalid) -> Result<(), Fault> {
        if self.separator != dialect.separator {
            (self.fields, self.separator) = (Fields::new(dialect.separator), dialect.separator);
        }
        self.fields.reader.reset();
        (self.fields.count, self.fields.spaced) = (0, dialect.spaced);
        self.documents.clear();
        self.firsts.clear();

        let (text, width) = (block.text(), dialect.columns.len());
        let is_utf8 = simdutf8::basic::from_utf8(text).is_ok();
        let names: usize =
            dialect.columns.iter().map(|path| escaped_length(path.name().as_bytes()) + 2).sum();
        let mut end = 0;
        while let Some((fields, next)) = self.fields.read_row(text, end) {
            let at = end + text[end..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
            end = next;
            let joined = self.fields.joined(&fields);
            if joined.trim_ascii().is_empty() || Some(joined) == dialect.header.as_deref() {
                continue;
            }
            let extra = fields.start + width..fields.end;
            let problem = if fields.len() < width || !self.fields.joined(&extra).is_empty() {
                Some((
                    format!("the row has {} fields, but the table has {width}", fields.len()),
                    "mend the row",
                ))
            } else if !is_utf8 && str::from_utf8(&text[at..end]).is_err() {
                Some((
                    "the text is not valid UTF-8".into(),
                    "save the file as UTF-8 (in Excel, \"CSV UTF-8\")",
                ))
            } else {
                None
            };
            if let Some((message, mend)) = problem {
                let help = format!("{mend}, or pass --skip-invalid to count such rows and go on");
                let fault = || block.fault(at, Error::new(ErrorKind::MalformedInput, &message).help(&help));
                if on_invalid(&fault) {
                    continue;
                }
                return Err(fault());
            }
            let escapes = escaped_length(joined) - joined.len() - 2;
            let bytes = (1 + names + escapes) as u32;
            self.documents.push(Document { bytes, leaves: width as u32, depth: 0, at: at as u32 });
            self.firsts.push(fields.start as u32);
        }
        self.hash(width);
        Ok(())
    }

    fn hash(&mut self, width: usize) {
        self.cells.resize_with(width, Vec::new);
        for (column, cells) in (0..).zip(&mut self.cells) {
            cells.clear();
            cells.extend((0..).zip(&self.firsts).zip(&mut self.documents).map(|((row, first), document)| {
                let at = first + column;
                let (hash, bytes) = match self.fields.get(at as usize) {
                    [] => (ValueHash::NULL, 4),
                    field => {
                        let start = self.fields.bounds[at as usize + 1] - field.len();
                        (ValueHash::of_prefix(&self.fields.bytes[start..], field.len()), field.len() + 2)
                    }
                };
                document.bytes += bytes as u32;
                Cell { hash, row, at }
            }));
        }
    }

    pub fn columns<'a>(&'a self, dialect: &'a Dialect) -> Vec<Column<'a>> {
        dialect
            .columns
            .iter()
            .zip(&self.cells)
            .map(|(path, cells)| Column { path, cells, values: &self.fields })
            .collect()
    }
}
