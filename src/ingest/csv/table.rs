//! Checks the rows of a block, and turns them into columns.

use super::Dialect;
use super::footers::Footer;
use super::furniture::{RowCount, is_footer, is_ruler, stated_rows};
use super::syntax::{Field, Row, StrayQuote, is_null_word};
use crate::data::{Cell, Column, Document, Path, Value, ValueHash, Values, newlines};
use crate::error::{Error, ErrorKind};
use crate::ingest::block::{Block, Fault, OnInvalid, PADDING};
use crate::ingest::json::escaped_length;
use crate::ingest::steps::{Step, Steps};
use crate::units::plural;

/// Marks a text that is in [`Table::unescaped`] rather than in the block.
const UNESCAPED: u32 = 1 << 31;

/// The rows of one block.
#[derive(Default)]
pub struct Table {
    documents: Vec<Document>,
    cells: Vec<Vec<Cell>>,
    /// The start and the length of each cell's text.
    texts: Vec<(u32, u32)>,
    unescaped: Vec<u8>,
    fields: Vec<Field>,
}

/// The values of the block that a table has just read.
pub struct Read<'a> {
    table: &'a Table,
    text: &'a [u8],
    pub count: RowCount,
}

/// What is wrong with a row.
enum Flaw {
    /// Its lines may be rows of their own, so nobody knows how many skipping it would lose.
    MayHideRows,
    Quote,
    Width(usize),
    InMargin,
    OtherHeader,
    OtherTable,
    Encoding,
}

impl Read<'_> {
    pub fn documents(&self) -> &[Document] {
        &self.table.documents
    }

    pub fn columns<'a>(&'a self, dialect: &'a Dialect) -> Vec<Column<'a>> {
        let columns = dialect.columns.iter().zip(&self.table.cells);
        columns
            .filter_map(|(path, cells)| Some(Column { path: path.as_ref()?, cells, values: self }))
            .collect()
    }
}

impl Values for Read<'_> {
    fn scalar(&self, at: u32) -> Value<'_> {
        let (start, length) = self.table.texts[at as usize];
        let source = if start & UNESCAPED == 0 { self.text } else { &self.table.unescaped };
        Value::String(String::from_utf8_lossy(&source[(start & !UNESCAPED) as usize..][..length as usize]))
    }
}

impl Table {
    pub fn read<'a>(
        &'a mut self,
        block: &'a Block,
        dialect: &Dialect,
        steps: &mut Steps,
        on_invalid: OnInvalid,
    ) -> Result<Read<'a>, Fault> {
        self.documents.clear();
        self.texts.clear();
        self.unescaped.clear();
        self.cells.resize_with(dialect.columns.len(), Vec::new);
        self.cells.iter_mut().for_each(Vec::clear);

        let padded = block.padded();
        let is_utf8 = simdutf8::basic::from_utf8(block.text()).is_ok();
        let paths = dialect.columns.iter().flatten();
        let names: usize = paths.clone().map(|path| escaped_length(path.name().as_bytes()) + 2).sum();
        let empty = Document { bytes: 1 + names as u32, leaves: paths.count() as u32, ..Document::default() };
        let (mut at, mut null_words, mut count) = (0, 0, RowCount::default());
        let mut follows_empty_row = false;
        self.fields.clear();
        while let Some(row) = dialect.syntax.read_row(padded, at, &mut self.fields) {
            let is_first_row = at == 0 && block.offset == dialect.start as u64;
            // With one column, an empty line is how a database writes null.
            let empty_lines = if empty.leaves == 1 { newlines(&padded[at..row.text.start]) } else { 0 };
            steps.add(Step::LeftOutEmptyRows, empty_lines.saturating_sub(u64::from(at > 0 || is_first_row)));
            // A block starts after a line end, and any other row after the end of the last one's text.
            let is_set_apart = follows_empty_row
                || (row.text.start - at > usize::from(at > 0)
                    && newlines(&padded[at..row.text.start]) > u64::from(at > 0));
            at = row.text.end;
            let text = &padded[row.text.clone()];
            let not_data = self.not_data(&row, padded, dialect);
            follows_empty_row = not_data == Some(Step::LeftOutEmptyRows);
            count.found += u64::from(
                not_data.is_none() || (not_data == Some(Step::LeftOutEmptyRows) && self.fields.len() > 1),
            );
            if let Some(step) = not_data {
                steps.add(step, u64::from(!text.trim_ascii().is_empty()));
                count += RowCount { found: 0, stated: stated_rows(text).unwrap_or(0) };
            } else if let Some(flaw) = self.flaw(&row, padded, is_utf8, dialect).or_else(|| {
                (is_set_apart && !is_first_row && starts_another_table(&row, padded, dialect))
                    .then_some(Flaw::OtherTable)
            }) {
                let fault = || block.fault(row.text.start, flaw.error(dialect, text));
                if matches!(flaw, Flaw::MayHideRows | Flaw::OtherHeader | Flaw::OtherTable)
                    || !on_invalid(&fault)
                {
                    return Err(fault());
                }
            } else {
                null_words += self.add(padded, dialect, Document { at: row.text.start as u32, ..empty });
            }
            self.fields.clear();
        }
        steps.add(Step::ReadNullWords, null_words);
        Ok(Read { table: self, text: padded, count })
    }

    #[inline]
    fn not_data(&self, row: &Row, padded: &[u8], dialect: &Dialect) -> Option<Step> {
        let text = &padded[row.text.clone()];
        let is_blank = |field: &Field| padded[field.range()].trim_ascii().is_empty();
        // A writer puts a lone null in quotes just so that it is not taken for an empty line.
        if self.fields.iter().all(is_blank) && !(dialect.columns.len() == 1 && self.fields[0].is_quoted) {
            return Some(Step::LeftOutEmptyRows);
        }
        // Where files were joined, each may bring its byte-order mark.
        let unmarked = text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text);
        if dialect.header.iter().chain(&dialect.titles).any(|top| top == unmarked)
            || self.spells_header(padded, dialect)
        {
            return Some(Step::LeftOutRepeatedHeaders);
        }
        if (self.fields.len() == 1 && is_footer(text))
            || (dialect.is_padded && is_ruler(text, dialect.syntax.delimiter))
        {
            return Some(Step::LeftOutFooters);
        }
        // Among names, a subtotal could not be told from a value.
        let may_be_subtotal =
            dialect.body.starts_with_digits() && padded[self.fields[0].range().start].is_ascii_alphabetic();
        let is_totals = || {
            dialect
                .sound_cells(padded, row.text.start)
                .is_some_and(|cells| dialect.body.footer(&cells) == Some(Footer::Totals))
        };
        (may_be_subtotal && is_totals()).then_some(Step::LeftOutTotals)
    }

    /// Whether the row holds the names of the columns in their order, however they are quoted.
    #[inline]
    fn spells_header(&self, padded: &[u8], dialect: &Dialect) -> bool {
        let is_in_place = |(field, path): (&Field, &Option<Path>)| {
            path.as_ref().is_none_or(|path| path.name().as_bytes() == &padded[field.range()])
        };
        let width = dialect.columns.len();
        dialect.header.is_some()
            && width > 1
            && self.fields.len() >= width
            && self.fields.iter().zip(&dialect.columns).all(is_in_place)
    }

    /// Whether the row holds the names of the columns, in another order than the header.
    #[inline]
    fn is_other_header(&self, padded: &[u8], dialect: &Dialect) -> bool {
        let is_name = |field: &Field| {
            dialect.columns.iter().flatten().any(|path| path.name().as_bytes() == &padded[field.range()])
        };
        self.fields.len() > 1 && self.fields.iter().all(is_name)
    }

    #[inline]
    fn flaw(&self, row: &Row, padded: &[u8], is_utf8: bool, dialect: &Dialect) -> Option<Flaw> {
        let (text, width) = (&padded[row.text.clone()], dialect.columns.len());
        let hides_rows = |width| dialect.doubt.may_hide_rows(text, dialect.syntax, width);
        let is_empty = |extra: &[Field]| extra.iter().all(|field| field.range().is_empty());
        let is_as_long_as_header = dialect.header.as_ref().is_some_and(|header| header.len() == text.len());
        Some(match row.stray_quote {
            Some(StrayQuote::ClosedTooSoon) if !row.spans_lines => Flaw::Quote,
            Some(_) => Flaw::MayHideRows,
            None if row.spans_lines && (hides_rows(width) || hides_rows(self.fields.len())) => {
                Flaw::MayHideRows
            }
            None if !self.fields.get(width..).is_some_and(is_empty) => Flaw::Width(self.fields.len()),
            None if !is_empty(&self.fields[..dialect.margin]) => Flaw::InMargin,
            None if is_as_long_as_header && self.is_other_header(padded, dialect) => Flaw::OtherHeader,
            None if !is_utf8 && str::from_utf8(text).is_err() => Flaw::Encoding,
            None => return None,
        })
    }

    /// Adds the row whose fields have just been read. Returns how many of them were a word for null.
    #[inline]
    fn add(&mut self, padded: &[u8], dialect: &Dialect, mut document: Document) -> u64 {
        let (number, mut null_words) = (self.documents.len() as u32, 0);
        for ((&field, cells), path) in self.fields.iter().zip(&mut self.cells).zip(&dialect.columns) {
            if path.is_none() {
                continue;
            }
            let field = if dialect.is_padded && !field.is_quoted { field.trimmed(padded) } else { field };
            let (written, at) = (&padded[field.range()], self.texts.len() as u32);
            if written.is_empty() || is_null(written, field.is_quoted, &dialect.nulls) {
                null_words += u64::from(!written.is_empty());
                document.bytes += 4;
                cells.push(Cell { hash: ValueHash::NULL, row: number, at });
                self.texts.push((0, 0));
                continue;
            }
            let (source, start, length, mark) = if field.has_escapes {
                let start = self.unescaped.len();
                dialect.syntax.unescape(field, padded, &mut self.unescaped);
                (&self.unescaped[..], start, self.unescaped.len() - start, UNESCAPED)
            } else {
                // bcp writes an empty string as a zero byte, to tell it from null.
                (padded, field.range().start, if written == b"\0" { 0 } else { written.len() }, 0)
            };
            let value = &source[start..];
            document.bytes +=
                if field.is_plain { length + 2 } else { escaped_length(&value[..length]) } as u32;
            cells.push(Cell { hash: ValueHash::of_prefix(value, length), row: number, at });
            self.texts.push((start as u32 | mark, length as u32));
        }
        self.documents.push(document);
        null_words
    }
}

#[cold]
fn starts_another_table(row: &Row, padded: &[u8], dialect: &Dialect) -> bool {
    !dialect.body.is_double_spaced
        && dialect
            .sound_cells(padded, row.text.start)
            .is_some_and(|cells| dialect.body.is_header_of_another(&cells))
}

/// A writer that quotes a word means the word.
#[inline]
fn is_null(text: &[u8], is_quoted: bool, stated: &[String]) -> bool {
    match stated {
        [] => !is_quoted && is_null_word(text),
        words => words.iter().any(|word| word.as_bytes() == text),
    }
}

impl Flaw {
    fn error(&self, dialect: &Dialect, row: &[u8]) -> Error {
        let skip = "or pass --skip-invalid to count such rows and go on";
        let (message, help) = match self {
            Self::MayHideRows | Self::Quote => return stray_quote(dialect, row),
            Self::Width(fields) => (
                format!(
                    "the row has {}, but the table has {}",
                    plural(*fields as f64, "field"),
                    dialect.columns.len()
                ),
                format!(
                    "mend the row, say how the file is written with --delimiter, --quote or --escape, {skip}"
                ),
            ),
            Self::InMargin => (
                "the row has a value in a column that has no name, and was empty until here".into(),
                format!("give that column a name in the header, {skip}"),
            ),
            Self::OtherHeader => (
                "the header comes again, with its columns in another order".into(),
                "name the files that were joined here, instead of joining them".into(),
            ),
            Self::OtherTable => (
                "a second table seems to start here, below an empty row".into(),
                "save each table as a file of its own; or, if this row is data, remove the empty one".into(),
            ),
            Self::Encoding => (
                "the text is not valid UTF-8".into(),
                format!("save the file as UTF-8 (in Excel, \"CSV UTF-8\"), {skip}"),
            ),
        };
        Error::new(ErrorKind::MalformedInput, message).help(help)
    }
}

/// Says what is wrong with the quotes of this row, and which flag would read it.
pub(super) fn stray_quote(dialect: &Dialect, row: &[u8]) -> Error {
    let read = dialect.syntax.read_row(&[row, &[0; PADDING]].concat(), 0, &mut Vec::new());
    let lines = plural(1.0 + newlines(row) as f64, "line");
    let has_escaped_quote = dialect.syntax.escape.is_none() && memchr::memmem::find(row, b"\\\"").is_some();
    let other_way = match has_escaped_quote {
        true => "if a backslash escapes a quote in this file, pass --escape '\\'",
        false => "if quotes are only text in this file, pass --quote none",
    };
    let (message, mend) = match read.and_then(|row| row.stray_quote) {
        Some(StrayQuote::NeverClosed) => ("a quoted field is never closed".into(), "mend the row"),
        Some(StrayQuote::ClosedTooSoon) => {
            ("a quoted field has text after its closing quote".into(), "mend the row")
        }
        None => (
            format!("a quoted field runs over {lines} that could each be a row"),
            "if it is one field, pass --quote '\"'",
        ),
    };
    Error::new(ErrorKind::MalformedInput, message).help(format!("{mend}; {other_way}"))
}
