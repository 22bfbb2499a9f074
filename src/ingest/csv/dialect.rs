//! How one CSV file is written: its marks, where its table starts, and the names of its columns.

use std::collections::HashSet;
use std::iter::repeat_n;
use std::ops::Range;

use super::footers::Body;
use super::header::FirstRow;
use super::hidden_rows::Doubt;
use super::sniff::{Trial, is_one_word, sniff};
use super::syntax::{Field, Syntax};
use super::top::Top;
use crate::data::Path;
use crate::error::Result;
use crate::ingest::block::PADDING;
use crate::ingest::{ReadOptions, Unwrap};
use crate::units::{list, plural};

/// The header is judged against this many rows.
const ROWS_COMPARED: usize = 200;
/// Totals and notes are compared with this many.
const ROWS_OF_A_BODY: usize = 64;
/// After this many rows, an empty one is taken to end the table. Rows are spaced out if most of so many are.
const ROWS_OF_A_TABLE: usize = 8;
/// Storage Explorer gives each property of a table a second column, whose name ends so.
const TYPE_COLUMN_ENDINGS: [&str; 2] = ["@type", "@odata.type"];

#[derive(Clone, Debug)]
pub struct Dialect {
    pub syntax: Syntax,
    /// One for each field of a row. It is `None` for a column that is not data.
    pub columns: Vec<Option<Path>>,
    /// How many empty columns stand to the left of the table.
    pub(super) margin: usize,
    /// The header as it is written, to know it again where files were joined.
    pub header: Option<Vec<u8>>,
    /// The offset of the first row of data.
    pub start: usize,
    /// The spaces round a field only line it up.
    pub is_padded: bool,
    /// What stands for null in place of the usual words.
    pub nulls: Vec<String>,
    pub doubt: Doubt,
    pub(super) body: Body,
    /// The titles as they are written, to know them again where files were joined.
    pub(super) titles: Vec<Vec<u8>>,
    top: Top,
    /// Where the header starts, or the data if there is none.
    start_of_table: usize,
    has_names_of_first_file: bool,
}

impl Dialect {
    /// This is `None` if the head of the file is not a table.
    pub fn detect(head: &[u8], is_whole: bool, options: &ReadOptions) -> Result<Option<Self>> {
        let padded = [head, &[0; PADDING]].concat();
        let Some(trial) = sniff(&padded, is_whole, &options.csv)? else { return Ok(None) };
        let rows = trial.rows.iter().take(ROWS_COMPARED);
        let rows: Vec<Vec<String>> =
            rows.map(|row| cells(trial.syntax, &padded, trial.fields(row))).collect();
        let Some(top) = Top::find(&trial, &rows, options)? else { return Ok(None) };

        let first = &trial.rows[top.titles];
        let follows_space =
            |field: &Field| padded[field.range().start - 2 * usize::from(field.is_quoted)] == b' ';
        let is_spaced = trial.width > 1
            && trial.syntax.delimiter != b' '
            && trial.fields(first)[1..].iter().all(follows_space);
        let used = if top.has_header() { used_columns(&rows[top.titles..]) } else { 0..trial.width };
        Ok(Some(Self {
            syntax: trial.syntax,
            margin: used.start,
            columns: match top.has_header() {
                true => repeat_n(None, used.start).chain(named(&rows[top.titles][used])).collect(),
                false => numbered(trial.width),
            },
            header: top.has_header().then(|| padded[first.text.clone()].to_vec()),
            start: top.end(&trial),
            is_padded: top.ruler.is_some() || is_spaced,
            nulls: options.csv.nulls.clone(),
            doubt: doubt(&trial, options),
            body: if options.unwrap == Unwrap::Nothing {
                Body::default()
            } else {
                body(&trial, &rows, top.rows())
            },
            titles: trial.rows[..top.titles]
                .iter()
                .map(|title| padded[title.text.clone()].to_vec())
                .collect(),
            start_of_table: first.text.start,
            top,
            has_names_of_first_file: false,
        }))
    }

    /// Where a table was cut into files, only the first has the header.
    pub fn agree(mut dialects: Vec<&mut Self>) {
        let Some((first, rest)) = dialects.split_first_mut() else { return };
        let (width, header) = (first.columns.len(), &first.header);
        let is_data = |other: &&mut Self| other.top.first_row == FirstRow::Data;
        // A short last part may have too few rows to show that it starts with data, as the others do.
        let is_continued = |other: &&mut Self| {
            other.columns.len() == width && other.top.first_row < FirstRow::Names && other.header != *header
        };
        if first.top.first_row >= FirstRow::LikelyNames
            && rest.iter().any(is_data)
            && rest.iter().all(is_continued)
        {
            for other in rest {
                other.continue_from(first);
            }
        }
    }

    fn continue_from(&mut self, first: &Self) {
        self.columns.clone_from(&first.columns);
        (self.margin, self.header, self.start) = (first.margin, None, self.start_of_table);
        (self.top.first_row, self.top.has_units) = (FirstRow::Data, false);
        self.has_names_of_first_file = true;
    }

    /// Whether the names of the columns may really be a row of data.
    pub fn is_header_in_doubt(&self) -> bool {
        matches!(self.top.first_row, FirstRow::PerhapsNames | FirstRow::LikelyNames)
    }

    /// The trimmed text of each field of the row at `at`, unless a quote may have joined other rows to it.
    pub(super) fn sound_cells(&self, padded: &[u8], at: usize) -> Option<Vec<String>> {
        let mut fields = Vec::new();
        let row = self.syntax.read_row(padded, at, &mut fields)?;
        let may_hide_rows =
            row.spans_lines && Doubt::Full.may_hide_rows(&padded[row.text], self.syntax, self.columns.len());
        (row.stray_quote.is_none() && !may_hide_rows).then(|| cells(self.syntax, padded, &fields))
    }

    /// What the reader does, for the report.
    pub fn describe(&self) -> String {
        let Syntax { delimiter, quote, escape } = self.syntax;
        let marks = [
            Some(if self.columns.len() > 1 {
                format!("{} between fields", mark(delimiter))
            } else {
                "only one column".into()
            }),
            Some(quote.map_or("no quoting".into(), |quote| format!("{} round values", mark(quote)))),
            escape.map(|escape| format!("{} for escapes", mark(escape))),
        ];
        let marks = list(marks.into_iter().flatten());
        let header = match self.top.first_row {
            FirstRow::Names | FirstRow::LikelyNames => "took the first row as names",
            FirstRow::PerhapsNames | FirstRow::Undecided => {
                "guessed that the first row holds names, though nothing shows it"
            }
            FirstRow::Data if self.has_names_of_first_file => "found no header row, so took the first file's",
            FirstRow::Data => "found no header row, so numbered the columns",
        };
        let types = self.columns[self.margin..].iter().filter(|column| column.is_none()).count();
        let title_rows = self.top.titles + usize::from(self.top.has_units);
        let left_out = [
            (title_rows > 0).then(|| format!("{} of titles or units", plural(title_rows as f64, "row"))),
            self.top.ruler.is_some().then(|| "a row of dashes".into()),
            (types > 0).then(|| format!("{} of types", plural(types as f64, "column"))),
        ];
        let left_out: Vec<String> = left_out.into_iter().flatten().collect();
        let ending =
            if left_out.is_empty() { String::new() } else { format!(", and left out {}", list(left_out)) };
        format!("took this for CSV with {marks}. It {header}{ending}")
    }
}

fn mark(byte: u8) -> String {
    match byte {
        b'\t' => "tabs".into(),
        b',' => "commas".into(),
        b';' => "semicolons".into(),
        b'|' => "pipes".into(),
        b'"' => "double quotes".into(),
        b'\\' => "backslashes".into(),
        other => format!("`{}`", other.escape_ascii()),
    }
}

fn cells(syntax: Syntax, padded: &[u8], fields: &[Field]) -> Vec<String> {
    let cell = |&field: &Field| {
        let mut text = padded[field.range()].to_vec();
        if field.has_escapes && text != b"\\N" {
            text.clear();
            syntax.unescape(field, padded, &mut text);
        }
        String::from_utf8_lossy(&text).trim_start_matches('\u{feff}').trim().into()
    };
    fields.iter().map(cell).collect()
}

/// What stands below an empty row may be no part of the table, and titles come again where files were joined.
fn body(trial: &Trial, rows: &[Vec<String>], first: usize) -> Body {
    let gaps = Vec::from_iter((first..rows.len()).filter(|&place| trial.is_followed_by_a_gap(place)));
    let early_rows = (rows.len() - first).saturating_sub(1).min(ROWS_OF_A_TABLE);
    let is_double_spaced =
        2 * gaps.iter().filter(|&&place| place < first + early_rows).count() > early_rows.max(2);
    let may_end_table =
        |place: &usize| place + 1 - first >= ROWS_OF_A_TABLE || rows.len() - place <= ROWS_OF_A_TABLE;
    let last = gaps.into_iter().find(may_end_table).filter(|_| !is_double_spaced);
    let own = rows[first..last.map_or(rows.len(), |last| last + 1)].iter();
    Body::of(
        &Vec::from_iter(own.filter(|row| !rows[..first].contains(row)).take(ROWS_OF_A_BODY).cloned()),
        is_double_spaced,
    )
}

fn doubt(trial: &Trial, options: &ReadOptions) -> Doubt {
    match options.csv.quote {
        Some(_) => Doubt::None,
        None if trial.shows_quoting() => Doubt::Slight,
        None => Doubt::Full,
    }
}

fn numbered(width: usize) -> Vec<Option<Path>> {
    (1..=width).map(|number| Some(Path::top(&format!("column{number}")))).collect()
}

/// A delimiter at the start or the end of each line makes no column. The first of `rows` is the header.
fn used_columns(rows: &[Vec<String>]) -> Range<usize> {
    let is_used =
        |&column: &usize| rows.iter().any(|row| row.get(column).is_some_and(|cell| !cell.is_empty()));
    let mut used = (0..rows[0].len()).filter(is_used);
    let first = used.next().unwrap_or(0);
    first..used.next_back().unwrap_or(first) + 1
}

fn named(names: &[String]) -> Vec<Option<Path>> {
    let all: HashSet<&str> = names.iter().map(String::as_str).collect();
    let mut taken = HashSet::new();
    let path = |(index, name): (usize, &String)| {
        if TYPE_COLUMN_ENDINGS
            .iter()
            .filter_map(|ending| name.strip_suffix(ending))
            .any(|of| all.contains(of))
        {
            return None;
        }
        // NumPy writes its header as a comment.
        let name = match name.strip_prefix("# ") {
            Some(bare) if index == 0 && is_one_word(bare.as_bytes()) => bare.into(),
            _ if name.is_empty() => format!("column{}", index + 1),
            _ => name.clone(),
        };
        let mut spellings = [name.clone()].into_iter().chain((2..).map(|copy| format!("{name}_{copy}")));
        Some(Path::top(&spellings.find(|spelling| taken.insert(spelling.clone())).expect("endless")))
    };
    names.iter().enumerate().map(path).collect()
}
