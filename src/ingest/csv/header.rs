//! Tells whether a table's first row names its columns.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::cell::{Look, is_mark_for_missing, is_missing, is_null, letters, look};

/// A column is of a kind if this share of its values are.
const MOST: f64 = 0.8;
/// With fewer values than this, a column cannot show that they repeat, or what style they have.
pub const LEAST_VALUES: usize = 8;
/// The vote of a column of figures whose first cell is a word.
const STRONG_VOTE: i32 = 3;
/// A row of data can have words in place of a figure or two, but hardly of this many.
const SURE_STRONG_VOTES: usize = 3;
const YEARS: Range<u32> = 1800..2100;
/// No row of data counts this far by chance.
const LONG_SERIES: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum FirstRow {
    Data,
    /// It has a word such as `TBD` where the rows below have figures, and nothing else tells it from them.
    Undecided,
    /// Nothing tells it from the rows below, or the signs disagree. Most files have a header.
    PerhapsNames,
    /// An odd value or two in a row of data would look the same.
    LikelyNames,
    Names,
}

/// Each column votes, by how its first cell compares with those under it.
pub fn judge(first: &[String], below: &[Vec<String>]) -> FirstRow {
    // Where files were joined, the header comes again. In a lone column, that is far more likely a value.
    let below: Vec<&Vec<String>> = below.iter().filter(|row| *row != first || first.len() == 1).collect();
    let series = series(first, &below);
    if series.is_empty() && is_over_an_index(first, &below) {
        return FirstRow::PerhapsNames;
    }
    let named =
        first.iter().enumerate().filter(|(column, name)| !name.is_empty() && !series.contains(column));
    let columns: Vec<(&str, Vec<&str>)> =
        named.map(|(column, name)| (name.as_str(), values_in(column, below.iter().copied()))).collect();
    let mut votes: Vec<i32> = columns.iter().map(|(name, values)| vote(name, values)).collect();
    votes.extend((series.len() >= LONG_SERIES).then_some(STRONG_VOTE));

    let strong_votes = votes.iter().filter(|&&vote| vote == STRONG_VOTE).count();
    let has_stand_in = columns.iter().any(|(name, _)| is_missing(name));
    let stands_in_for_a_figure = |(name, values): &(&str, Vec<&str>)| {
        is_missing(name) && are_most(values, |value| look(value) != Look::Words)
    };
    let is_styled_as_a_value = |(name, values): &(&str, Vec<&str>)| {
        are_most(values, |value| look(value) == Look::Words)
            && values.iter().any(|value| style(value) == style(name))
    };
    match votes.iter().sum() {
        ..=-1 => FirstRow::Data,
        _ if strong_votes == 0 && columns.iter().any(stands_in_for_a_figure) => FirstRow::Undecided,
        // A statement starts with a label and whose it is.
        _ if matches!(first, [label, value, ..] if label.ends_with(':') && !value.ends_with(':')) => {
            FirstRow::PerhapsNames
        }
        sum if sum == 0 || votes.iter().any(|&vote| vote < 0) || (has_stand_in && strong_votes == 0) => {
            FirstRow::PerhapsNames
        }
        _ if strong_votes < SURE_STRONG_VOTES && columns.iter().any(is_styled_as_a_value) => {
            FirstRow::LikelyNames
        }
        _ => FirstRow::Names,
    }
}

/// How many columns of numbers, dates or codes have a word in this row, other than one for a missing value.
/// It is 0 unless the row could name every column.
pub fn words_over_values(row: &[String], below: &[Vec<String>]) -> usize {
    let could_name =
        row.iter().skip(1).all(|cell| !cell.is_empty() && !is_missing(cell)) && are_distinct(row);
    let is_over_values = |&(column, cell): &(usize, &String)| {
        !cell.is_empty() && look(cell) == Look::Words && holds_figures(column, below)
    };
    if could_name { row.iter().enumerate().filter(is_over_values).count() } else { 0 }
}

/// Whether a row could be one more of those below, as far as their numbers, dates and codes show.
pub fn fits_under(row: &[String], below: &[Vec<String>]) -> bool {
    let fits = |(column, cell): (usize, &String)| {
        is_missing(cell) || look(cell) != Look::Words || !holds_figures(column, below)
    };
    below.first().is_some_and(|first| first.len() == row.len()) && row.iter().enumerate().all(fits)
}

/// This is asked of several rows of each of many small files, so it looks at only a few values.
fn holds_figures(column: usize, rows: &[Vec<String>]) -> bool {
    are_most(&values_in(column, rows.iter().take(2 * LEAST_VALUES)), |value| look(value) != Look::Words)
}

fn values_in<'a>(column: usize, rows: impl IntoIterator<Item = &'a Vec<String>>) -> Vec<&'a str> {
    let cells = rows.into_iter().filter_map(|row| row.get(column)).map(String::as_str);
    cells.filter(|cell| !cell.is_empty() && !is_null(cell)).collect()
}

fn are_most(values: &[&str], is: impl Fn(&str) -> bool) -> bool {
    !values.is_empty() && values.iter().filter(|value| is(value)).count() as f64 >= MOST * values.len() as f64
}

/// This is positive for a name, and negative for one more value.
fn vote(name: &str, values: &[&str]) -> i32 {
    match look(name) {
        // Dates name the columns of a table of figures.
        Look::Value
            if name.contains(['/', '-'])
                && !is_decimal(name)
                && name.len() <= "2027-01-31".len()
                && are_most(values, is_decimal) =>
        {
            STRONG_VOTE
        }
        Look::Value => -STRONG_VOTE,
        _ if is_mark_for_missing(name) => -STRONG_VOTE,
        _ if is_missing(name) => 0,
        Look::Code
            if values.len() >= LEAST_VALUES
                && values.iter().all(|value| value.len() == name.len() && look(value) != Look::Value) =>
        {
            -2
        }
        Look::Code
            if values.iter().any(|value| letters(value) == letters(name) && look(value) == Look::Code) =>
        {
            -2
        }
        // One value may be a name by chance, as in a table that describes tables.
        _ if values.iter().filter(|value| **value == name).count() > 1 => -1,
        _ if values.contains(&name) => 0,
        Look::Code => i32::from(are_most(values, |value| look(value) != Look::Code)),
        Look::Words if are_most(values, |value| look(value) != Look::Words) => STRONG_VOTE,
        Look::Words if values.len() < LEAST_VALUES => 0,
        Look::Words => {
            i32::from(nearly_all_repeat(values) || values.iter().all(|value| style(value) != style(name)))
        }
    }
}

/// pandas and R leave the index of the rows unnamed, and the names of the other columns may be any numbers.
fn is_over_an_index(first: &[String], below: &[&Vec<String>]) -> bool {
    let [corner, names @ ..] = first else { return false };
    corner.is_empty()
        && !names.is_empty()
        && names.iter().all(|name| is_decimal(name))
        && are_distinct(names)
        && below.len() >= LEAST_VALUES
        && below.iter().all(|row| !row[0].is_empty())
        && are_distinct(below.iter().map(|row| &row[0]))
}

pub fn are_distinct<'a>(cells: impl IntoIterator<Item = &'a String>) -> bool {
    let mut seen = HashSet::new();
    cells.into_iter().all(|cell| seen.insert(cell))
}

/// The columns that are named for years in turn, or numbered, as hours are and as pandas does it.
fn series(first: &[String], below: &[&Vec<String>]) -> Range<usize> {
    let number = |cell: &String| cell.parse::<u32>().ok();
    let is_year = |cell: &String| number(cell).is_some_and(|year| YEARS.contains(&year));
    // A census comes every ten years.
    let counts_on = |a: &String, b: &String| {
        let step = number(a).zip(number(b)).and_then(|(a, b)| b.checked_sub(a));
        step == Some(1) || (step > Some(1) && is_year(a) && is_year(b))
    };
    let mut end = 0;
    let runs = first.chunk_by(counts_on).map(|run| {
        end += run.len();
        end - run.len()..end
    });
    let Some(run) = runs.max_by_key(ExactSizeIterator::len) else { return 0..0 };
    let counts_too = |row: &&Vec<String>| row.get(run.clone()).is_some_and(|own| own.is_sorted_by(counts_on));
    let is_series = match (number(&first[run.start]), run.len()) {
        (Some(0), _) if run == (1..first.len()) && first[0].is_empty() => true,
        (Some(year), 2..) if YEARS.contains(&year) => {
            below.is_empty() || !below.iter().all(|row| row.get(run.start).is_some_and(is_year))
        }
        (Some(0 | 1), LONG_SERIES..) => below.is_empty() || !below.iter().all(counts_too),
        (Some(0), 3..) => below.iter().any(|row| row.last().is_some_and(|cell| cell.contains('.'))),
        _ => false,
    };
    if is_series { run } else { 0..0 }
}

/// A date has digits and no letters too.
fn is_decimal(cell: &str) -> bool {
    cell.parse::<f64>().is_ok()
}

/// Whether it starts with a capital, has one later on, has a space, and has an underscore.
fn style(cell: &str) -> [bool; 4] {
    let has_inner_capital = cell.chars().skip(1).any(char::is_uppercase);
    [cell.starts_with(char::is_uppercase), has_inner_capital, cell.contains(' '), cell.contains('_')]
}

/// The share of values that were seen once is about the chance that one more row holds a new one.
fn nearly_all_repeat(values: &[&str]) -> bool {
    let mut counts = HashMap::<&str, usize>::new();
    for value in values {
        *counts.entry(value).or_default() += 1;
    }
    counts.values().filter(|&&count| count == 1).count() * 50 < values.len()
}
