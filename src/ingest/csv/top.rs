//! What stands above a table's first row of data: titles, a header, a ruler and a row of units.

use std::ops::Range;

use super::cell::{ends_a_sentence, is_missing, is_number};
use super::header::{self, FirstRow};
use super::sniff::{Trial, is_one_word};
use super::titles;
use crate::error::{Error, ErrorKind, Result};
use crate::ingest::{Header, ReadOptions, Unwrap};

const MOST_WORDS_IN_A_NAME: usize = 6;
const LONGEST_UNIT: usize = 4;
/// Fewer rows do not show that a column holds only numbers.
const LEAST_ROWS_UNDER_UNITS: usize = 3;

#[derive(Clone, Debug)]
pub struct Top {
    /// How many rows come before the first of the table.
    pub titles: usize,
    pub first_row: FirstRow,
    /// The line of dashes under the header.
    pub ruler: Option<Range<usize>>,
    pub has_units: bool,
}

impl Top {
    /// `rows` are the cells of the trial's first rows. This is `None` if they are prose, and not a table.
    pub fn find(trial: &Trial, rows: &[Vec<String>], options: &ReadOptions) -> Result<Option<Self>> {
        let Some(titles) = titles::count(trial, rows, options.header)? else { return Ok(None) };
        let (first, below) = (&rows[titles], &rows[titles + 1..]);
        let under_first =
            trial.rows[titles].text.end..trial.rows.get(titles + 1).map_or(usize::MAX, |row| row.text.start);
        let ruler = trial.rulers.iter().find(|ruler| under_first.contains(&ruler.start)).cloned();
        let first_row = match options.header {
            Header::Auto if ruler.is_none() => header::judge(first, below),
            Header::Auto | Header::Yes => FirstRow::Names,
            Header::No => FirstRow::Data,
        };

        let is_guess = options.header == Header::Auto && options.csv.delimiter.is_none();
        if is_guess && first_row != FirstRow::Data && is_prose(first) {
            return Ok(None);
        }
        let is_under_one_word = titles == 1 && matches!(&rows[0][..], [name] if is_one_word(name.as_bytes()));
        if is_guess && first_row < FirstRow::LikelyNames && is_under_one_word {
            let message = "the first line could be a title, or the name of a lone column";
            return Err(Error::new(ErrorKind::MalformedInput, message)
                .help("for one column, pass --delimiter tab; for a title, say with --header whether names follow it"));
        }
        if first_row == FirstRow::Undecided {
            let message = "the first row could be names, or data with a word in place of a missing figure";
            return Err(
                Error::new(ErrorKind::MalformedInput, message).help("pass --header yes or --header no")
            );
        }
        if options.header == Header::Auto && titles::has_stacked_names(&rows[titles..]) {
            let message = "the header seems to be spread over two rows or more";
            return Err(Error::new(ErrorKind::MalformedInput, message)
                .help("put the names in one row; or pass --header yes if the second is data, or --header no if both are"));
        }
        Ok(Some(if first_row == FirstRow::Data {
            let titles = titles::count_over_data(rows, titles, trial.width, options.header == Header::No)?;
            Self { titles, first_row, ruler: None, has_units: false }
        } else {
            let has_units = below.split_first().is_some_and(|(row, rest)| is_units(row, rest));
            Self { titles, first_row, ruler, has_units: has_units && options.unwrap != Unwrap::Nothing }
        }))
    }

    pub fn has_header(&self) -> bool {
        self.first_row != FirstRow::Data
    }

    /// The place of the first row of data among the trial's rows.
    pub fn rows(&self) -> usize {
        self.titles + usize::from(self.has_header()) + usize::from(self.has_units)
    }

    /// The offset at which the data starts.
    pub fn end(&self, trial: &Trial) -> usize {
        match self.has_header() {
            true => {
                self.ruler.as_ref().map_or(0, |ruler| ruler.end).max(trial.rows[self.rows() - 1].text.end)
            }
            false => trial.rows[self.titles].text.start,
        }
    }
}

fn is_prose(cells: &[String]) -> bool {
    let is_sentence =
        |cell: &&String| cell.split_whitespace().count() > MOST_WORDS_IN_A_NAME || ends_a_sentence(cell);
    cells.iter().filter(is_sentence).count() * 2 >= cells.len()
}

/// Whether a row says something only over columns of numbers, and that is neither a number nor a missing one.
pub fn is_units(cells: &[String], below: &[Vec<String>]) -> bool {
    let is_unitless = |cell: &String| cell.is_empty() || cell == "-";
    let is_unit = |(column, cell): (usize, &String)| {
        let is_short = cell.chars().filter(|c| c.is_alphabetic()).count() <= LONGEST_UNIT
            || cell.starts_with(['(', '[']);
        let is_over_numbers = || below.iter().all(|row| row.get(column).is_some_and(|cell| is_number(cell)));
        is_unitless(cell) || (is_short && !is_number(cell) && !is_missing(cell) && is_over_numbers())
    };
    // One word in capitals may as well be the size `XL` among sizes that are numbers.
    let mut units = cells.iter().filter(|cell| !is_unitless(cell));
    let is_plain = units.clone().count() > 1 || units.all(|cell| !cell.starts_with(char::is_uppercase));
    below.len() >= LEAST_ROWS_UNDER_UNITS && is_plain && cells.iter().enumerate().all(is_unit)
}
