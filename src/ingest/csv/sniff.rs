//! Works out a file's delimiter, quote and escape, by reading its head in each way that databases write.

use std::collections::BTreeMap;

use super::furniture::{is_footer, is_ruler};
use super::hidden_rows::Doubt;
use super::syntax::{Field, Row, StrayQuote, Syntax, is_line_end};
use crate::data::newlines;
use crate::error::{Error, ErrorKind, Result};
use crate::ingest::CsvOptions;
use crate::ingest::block::PADDING;

const DELIMITERS: [u8; 4] = *b"\t,;|";
/// Hive's, and one that mainframes like. They are tried only if the usual ones make no table.
const RARE_DELIMITERS: [u8; 2] = [1, b'~'];
/// Lines of two words are far more often one column, such as of names.
const LEAST_SPACED_COLUMNS: usize = 3;
const ROWS_LOOKED_AT: usize = 2000;
/// Text whose rows agree less than this on their width is not a table.
const LEAST_AGREEMENT: f64 = 0.6;
const LEAST_AGREEMENT_UNDER_HEADER: f64 = 0.3;
/// A writer that quotes leaves this many sound fields for each that is damaged. Text that only has quotes in it
/// leaves fewer.
const SOUND_QUOTES_FOR_EACH_STRAY: usize = 3;
/// A lone column holds values, where prose has sentences.
const MOST_WORDS_IN_A_VALUE: usize = 6;

/// The head of a file, read in one way.
pub struct Trial<'a> {
    pub syntax: Syntax,
    padded: &'a [u8],
    fields: Vec<Field>,
    /// Without those that are empty, and without rulers and footers.
    pub rows: Vec<Row>,
    /// Where each ruler starts and ends.
    pub rulers: Vec<std::ops::Range<usize>>,
    /// The commonest number of fields.
    pub width: usize,
    /// The rows of another width, or with a quote out of place.
    misfits: usize,
    /// The lines of one field that come first.
    titles: usize,
}

/// The reading of `padded` as a table, if it is one.
pub fn sniff<'a>(padded: &'a [u8], is_whole: bool, options: &CsvOptions) -> Result<Option<Trial<'a>>> {
    let read = |delimiter| Trial::best(padded, is_whole, delimiter, options);
    if let Some(delimiter) = options.delimiter {
        return Ok(Some(read(delimiter)));
    }
    let present = DELIMITERS.into_iter().filter(|&delimiter| memchr::memchr(delimiter, padded).is_some());
    let mut tables: Vec<Trial> = present.map(read).filter(Trial::is_table).collect();
    let best = tables.iter().map(Trial::agreement).fold(0.0, f64::max);
    tables.retain(|trial| trial.agreement() == best);
    match &tables[..] {
        [] => {
            let fits_throughout = |trial: &Trial| trial.is_table() && trial.agreement() == 1.0;
            let rare = RARE_DELIMITERS.into_iter().map(read).find(fits_throughout);
            let is_spaced = |trial: Trial| trial.width >= LEAST_SPACED_COLUMNS && fits_throughout(&trial);
            if rare.is_none() && is_spaced(read(b' ')) {
                let message = "the lines could be one column, or be divided at their spaces";
                return Err(Error::new(ErrorKind::MalformedInput, message)
                    .help("pass --delimiter ' ' to divide them, or --delimiter tab for one column"));
            }
            Ok(rare.or_else(|| Some(read(b',')).filter(Trial::is_one_column)))
        }
        // Values often hold commas and semicolons, and hardly ever the same number of tabs.
        [_] | [Trial { syntax: Syntax { delimiter: b'\t', .. }, .. }, ..] => Ok(Some(tables.swap_remove(0))),
        [.., last] if last.has_only_decimal_commas() => Ok(tables.pop()),
        _ => choose(tables, &padded[..padded.len() - PADDING]).map(Some),
    }
}

/// Several delimiters give every row one width, so the library judges by the types of the columns that they give.
fn choose<'a>(mut tables: Vec<Trial<'a>>, text: &[u8]) -> Result<Trial<'a>> {
    let whole_rows = &text[..tables[0].rows.last().map_or(0, |row| row.text.end)];
    let suggested =
        csv_nose::Sniffer::new().sniff_bytes(whole_rows).ok().map(|found| found.dialect.delimiter);
    if let Some(place) = tables.iter().position(|trial| Some(trial.syntax.delimiter) == suggested) {
        return Ok(tables.swap_remove(place));
    }
    let marks =
        Vec::from_iter(tables.iter().map(|trial| format!("`{}`", char::from(trial.syntax.delimiter))));
    Err(Error::new(
        ErrorKind::MalformedInput,
        format!("the columns could be divided at {}", marks.join(" or at ")),
    )
    .help("say which with --delimiter"))
}

impl<'a> Trial<'a> {
    /// Standard quoting is taken unless another way fits more rows.
    fn best(padded: &'a [u8], is_whole: bool, delimiter: u8, options: &CsvOptions) -> Self {
        let read = |quote, escape| {
            let (quote, escape) = (options.quote.unwrap_or(quote), options.escape.unwrap_or(escape));
            Self::new(
                padded,
                is_whole,
                Syntax { delimiter, quote, escape: escape.filter(|_| escape != quote) },
            )
        };
        let has_backslash = memchr::memchr(b'\\', padded).is_some();
        // A tie goes to the first.
        let better = |first: Self, escape_too: &dyn Fn() -> Self| match first.misfits > 0 && has_backslash {
            true => std::cmp::min_by_key(first, escape_too(), |trial| trial.misfits),
            false => first,
        };
        // SQLite's quote mode writes SQL's strings.
        let first_line = padded.split(|&byte| is_line_end(byte)).next().unwrap_or_default();
        let is_in_apostrophes = matches!(first_line, [b'\'', .., b'\''])
            && memchr::memmem::find(first_line, &[b'\'', delimiter, b'\'']).is_some();
        let quote = if is_in_apostrophes { b'\'' } else { b'"' };
        let quoted = better(read(Some(quote), None), &|| read(Some(quote), Some(b'\\')));
        // PostgreSQL's COPY and MySQL's OUTFILE use tabs, write null as `\N`, and quote nothing.
        let is_copy = delimiter == b'\t' && quoted.unquoted_texts().any(|text| text == b"\\N");
        if (quoted.misfits == 0 && !is_copy) || quoted.needs_quotes(is_copy) {
            return quoted;
        }
        let unquoted = match is_copy {
            true => read(None, Some(b'\\')),
            false => better(read(None, None), &|| read(None, Some(b'\\'))),
        };
        if unquoted.misfits < quoted.misfits + usize::from(is_copy) { unquoted } else { quoted }
    }

    fn new(padded: &'a [u8], is_whole: bool, syntax: Syntax) -> Self {
        let (mut fields, mut rows, mut rulers) = (Vec::new(), Vec::<Row>::new(), Vec::new());
        let (mut at, mut unfinished) = (0, None);
        while let Some(row) = syntax.read_row(padded, at, &mut fields).filter(|_| rows.len() < ROWS_LOOKED_AT)
        {
            let text = &padded[row.text.clone()];
            let is_blank =
                fields[row.fields.clone()].iter().all(|field| padded[field.range()].trim_ascii().is_empty());
            at = row.text.end;
            if at + PADDING == padded.len() && (!is_whole || row.stray_quote == Some(StrayQuote::NeverClosed))
            {
                unfinished = Some(text);
            } else if is_ruler(text, syntax.delimiter) {
                rulers.push(row.text);
            // Excel's `sep=;` line would otherwise pass for a row of two fields.
            } else if !(is_blank || is_footer(text) || (row.text.start == 0 && text.starts_with(b"sep="))) {
                rows.push(row);
            }
        }

        let titles = rows.iter().position(|row| row.fields.len() > 1).unwrap_or(0);
        let mut rows_by_width = BTreeMap::<usize, usize>::new();
        for row in &rows[titles..] {
            *rows_by_width.entry(row.fields.len()).or_default() += 1;
        }
        let first_width = rows.get(titles).map_or(1, |row| row.fields.len());
        let commonest = rows_by_width.into_iter().max_by_key(|&(width, rows)| (rows, width == first_width));
        let width = commonest.map_or(1, |(width, _)| width);
        let is_misfit = |row: &&Row| row.fields.len() != width || row.stray_quote.is_some();
        // The head cuts its last line short, so that one is left out.
        let swallows_the_rest = unfinished.is_some_and(|text| {
            let whole_lines = if is_whole { text.len() } else { memchr::memrchr(b'\n', text).unwrap_or(0) };
            Doubt::Full.may_hide_rows(&text[..whole_lines], syntax, width)
        });
        let misfits = rows[titles..].iter().filter(is_misfit).count() + usize::from(swallows_the_rest);
        Self { syntax, padded, fields, rows, rulers, width, misfits, titles }
    }

    /// If the first row has the width too, fewer need agree, and the reader then says which is the first that does not.
    fn is_table(&self) -> bool {
        let starts_so = self.rows.len() > 4 && self.rows[0].fields.len() == self.width;
        self.width > 1
            && self.agreement() >= if starts_so { LEAST_AGREEMENT_UNDER_HEADER } else { LEAST_AGREEMENT }
    }

    fn has_only_decimal_commas(&self) -> bool {
        let fields = self
            .rows
            .iter()
            .skip(1)
            .flat_map(|row| self.fields(row))
            .map(|&field| self.text(field).trim_ascii());
        let is_decimal = |text: &[u8]| {
            memchr::memchr_iter(b',', text).count() == 1
                && text.iter().all(|byte| b"0123456789,.- ".contains(byte))
        };
        self.syntax.delimiter == b';' && fields.filter(|text| text.contains(&b',')).all(is_decimal)
    }

    /// The share of the rows that fit. A few titles count for little, and many for much.
    fn agreement(&self) -> f64 {
        let table = self.rows.len() - self.titles;
        let fitting = if self.rows.len() > 1 && table == 1 + self.misfits {
            0
        } else {
            table.saturating_sub(self.misfits)
        };
        fitting as f64 / (table as f64 + (self.titles as f64 / 4.0).powi(2))
    }

    pub fn fields(&self, row: &Row) -> &[Field] {
        &self.fields[row.fields.clone()]
    }

    pub fn text(&self, field: Field) -> &'a [u8] {
        &self.padded[field.range()]
    }

    /// Whether an empty row stands between this row and the next.
    pub fn is_followed_by_a_gap(&self, place: usize) -> bool {
        let gap = |next: &Row| &self.padded[self.rows[place].text.end..next.text.start];
        self.rows.get(place + 1).is_some_and(|next| newlines(gap(next)) > 1)
    }

    fn unquoted_texts(&self) -> impl Iterator<Item = &[u8]> {
        self.fields.iter().filter(|field| !field.is_quoted).map(|&field| self.text(field))
    }

    /// Whether the quotes are the writer's, and not a part of the values.
    fn needs_quotes(&self, is_copy: bool) -> bool {
        let quoted = self
            .sound_rows()
            .filter(|row| !row.spans_lines)
            .flat_map(|row| self.fields(row))
            .filter(|field| field.is_quoted);
        (0..self.width).any(|column| self.is_quoted_throughout(column))
            || (!is_copy && quoted.count() > SOUND_QUOTES_FOR_EACH_STRAY * self.misfits)
    }

    /// Whether some field on one line holds a delimiter or a quote, which shows that the writer quotes such fields.
    pub fn shows_quoting(&self) -> bool {
        let on_one_line = self.rows.iter().filter(|row| !row.spans_lines && row.stray_quote.is_none());
        let mut quoted = on_one_line.flat_map(|row| self.fields(row)).filter(|field| field.is_quoted);
        quoted.any(|&field| field.has_escapes || self.text(field).contains(&self.syntax.delimiter))
            || (0..self.width).any(|column| self.is_quoted_throughout(column))
    }

    fn sound_rows(&self) -> impl Iterator<Item = &Row> + Clone {
        self.rows.iter().filter(|row| row.stray_quote.is_none() && row.fields.len() == self.width)
    }

    fn is_quoted_throughout(&self, column: usize) -> bool {
        let values = self.sound_rows().skip(1).map(|row| self.fields(row)[column]);
        let mut filled = values.filter(|&field| !matches!(self.text(field), b"" | b"\\N"));
        filled.clone().count() > 1 && filled.all(|field| field.is_quoted)
    }

    fn is_one_column(&self) -> bool {
        let is_value = |row: &Row| {
            let text = self.padded[row.text.clone()].trim_ascii();
            let words = text.split(u8::is_ascii_whitespace).count();
            row.fields.len() == 1 && (words == 1 || (words <= MOST_WORDS_IN_A_VALUE && !text.ends_with(b".")))
        };
        // A ruler in several parts is sqlcmd's, with its columns lined up by spaces.
        let is_lined_up =
            self.rulers.iter().any(|ruler| self.padded[ruler.clone()].trim_ascii().contains(&b' '));
        let Some(first) = self.rows.first() else { return false };
        let name = self.fields(first).first().map_or(&b""[..], |&field| self.text(field));
        let is_named = is_one_word(name) && self.padded[first.text.end..].trim_ascii_start().len() > PADDING;
        let has_delimiter = self.padded[first.text.clone()].iter().any(|byte| DELIMITERS.contains(byte));
        let are_values = self.rows.len() > 2 && self.rows.iter().all(is_value);
        !has_delimiter
            && !is_lined_up
            && (are_values || (is_named && self.rows.iter().all(|row| row.fields.len() == 1)))
    }
}

/// Whether a text could be the name of a column in a database.
pub fn is_one_word(text: &[u8]) -> bool {
    text.first().is_some_and(u8::is_ascii_alphabetic)
        && text.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
}
