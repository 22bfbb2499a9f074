//! Finds the row at which a table starts, under any titles.

use super::cell::{self, Look, is_labelled, look};
use super::header::{self, FirstRow};
use super::sniff::Trial;
use crate::error::{Error, ErrorKind, Result};
use crate::ingest::Header;

/// A header is looked for under this many titles that fill the table's width.
const MOST_FULL_TITLES: usize = 4;
/// A row of data may have a word in place of one number, but hardly in place of this many.
const COLUMNS_THAT_SHOW_NAMES: usize = 2;
const MOST_MORE_NAME_ROWS: usize = 2;

/// `rows` are the cells of the trial's first rows. This is `None` if they are all titles.
pub fn count(trial: &Trial, rows: &[Vec<String>], header: Header) -> Result<Option<usize>> {
    let Some(sparse) = count_sparse(rows, trial.width) else { return Ok(None) };
    Ok(Some(match header {
        Header::Auto if trial.rulers.is_empty() => count_all(trial, rows, sparse)?,
        // The user says that there is a header, and the only row that could be it leaves most columns unnamed.
        Header::Yes if sparse > 0 && rows[sparse - 1].len() == trial.width => {
            sparse - usize::from(header::judge(&rows[sparse], &rows[sparse + 1..]) == FirstRow::Data)
        }
        _ => sparse,
    }))
}

/// A spreadsheet pads its title to the table's width, so a title is known by how little it fills.
fn count_sparse(rows: &[Vec<String>], width: usize) -> Option<usize> {
    let mut counts: Vec<usize> =
        rows.iter().filter(|row| row.len() == width).map(|row| filled(row)).collect();
    counts.sort_unstable();
    let usual = *counts.get(counts.len() / 2)?;
    let is_title = |row: &Vec<String>| {
        let is_sparse = filled(row) * 2 <= usual.max(2) && filled(row) < usual;
        // pandas gives its index no name.
        let is_over_index = row.len() == width && row[0].is_empty() && filled(row) + 1 == width;
        (is_sparse && !is_over_index)
            || (row.len() != width && (is_comment(row) || (filled(row) <= 2 && filled(row) < usual)))
    };
    rows.iter().position(|row| !is_title(row))
}

/// A title can also have as many commas as the table. It is then known by the header that stands under it.
/// The rows before `top` are titles already.
fn count_all(trial: &Trial, rows: &[Vec<String>], top: usize) -> Result<usize> {
    let telling_columns = |place: usize| {
        let (row, below) = (&rows[place], &rows[place + 1..]);
        let columns = if row.len() == trial.width { header::words_over_values(row, below) } else { 0 };
        let is_header = columns > 0
            && *row != rows[top]
            && !super::top::is_units(row, below)
            && header::judge(row, below) >= FirstRow::LikelyNames;
        if is_header { columns } else { 0 }
    };
    let signs = |place: usize| signs_of_a_title(trial, place, &rows[place]);
    // A header does not come after data.
    let follows_no_data = |place: usize| {
        let heads_its_own =
            place > top + 2 && header::words_over_values(&rows[top], &rows[top + 1..place]) > 0;
        !heads_its_own && !(top..place).any(|above| header::fits_under(&rows[above], &rows[place + 1..]))
    };
    let mut under = (top + 1..rows.len()).take(MOST_FULL_TITLES);
    let Some(place) = under.rfind(|&place| telling_columns(place) > 0 && follows_no_data(place)) else {
        // Over nothing but words, only an empty row and another sign set a title apart.
        let is_set_apart = rows.len() > top + 2
            && trial.is_followed_by_a_gap(top)
            && signs(top) > 1
            && signs(top + 1) == 0
            && header::judge(&rows[top + 1], &rows[top + 2..]) != FirstRow::Data;
        return Ok(top + usize::from(is_set_apart));
    };

    if (top..place).all(|above| signs(above) > signs(place)) {
        Ok(place)
    } else if telling_columns(place) >= COLUMNS_THAT_SHOW_NAMES {
        Err(Error::new(
            ErrorKind::MalformedInput,
            "two rows at the top could each hold the names of the columns",
        )
        .help(
            "remove the one that does not; or, if the first does and the second is data, pass --header yes",
        ))
    } else {
        Ok(top)
    }
}

/// Counts what is usual in a title or a row of headings for groups of columns, and rare in a row of names.
fn signs_of_a_title(trial: &Trial, place: usize, cells: &[String]) -> usize {
    let row = &trial.rows[place];
    let has_prose_comma = trial.fields(row).iter().skip(1).any(|&field| trial.text(field).starts_with(b" "));
    let signs = [
        cells.len() != trial.width,
        cells.iter().skip(1).any(String::is_empty),
        !header::are_distinct(cells),
        cells.iter().any(|cell| is_labelled(cell) || look(cell) == Look::Value),
        is_comment(cells),
        has_prose_comma,
        trial.is_followed_by_a_gap(place),
    ];
    signs.into_iter().filter(|&sign| sign).count()
}

/// With no header to show where the table starts, a sparse row of its width is data, unless it has words where the
/// table has figures. `sparse` is the number of such rows, and `is_stated` whether the user said that there is no header.
pub fn count_over_data(rows: &[Vec<String>], sparse: usize, width: usize, is_stated: bool) -> Result<usize> {
    let is_data =
        |row: &Vec<String>| row.len() == width && (is_stated || header::fits_under(row, &rows[sparse..]));
    let titles = rows[..sparse].iter().position(is_data).unwrap_or(sparse);
    let is_unexplained = |row: &&Vec<String>| filled(row) > 1 && !is_comment(row);
    let may_be_names = |row: &&Vec<String>| !is_stated && has_gaps_of_its_own(row, &rows[sparse..]);
    let odd_row =
        rows[..titles].iter().find(is_unexplained).or(rows[titles..sparse].iter().find(may_be_names));
    let Some(row) = odd_row else { return Ok(titles) };
    Err(if row.len() == width {
        Error::new(
            ErrorKind::MalformedInput,
            "the rows at the top are unlike the rest, but none of them names every column",
        )
        .help("put the names in one row; or pass --header yes if the last of those rows has them, or --header no if all are data")
    } else {
        let message =
            format!("a row at the top has {} fields, but the rows under it have {width}", row.len());
        Error::new(ErrorKind::MalformedInput, message).help(
            "mend or remove that row, or say how the file is written with --delimiter, --quote or --escape",
        )
    })
}

/// Whether a row is empty in a column that all of many others fill.
fn has_gaps_of_its_own(row: &[String], others: &[Vec<String>]) -> bool {
    let is_always_filled =
        |column| others.iter().all(|other| other.get(column).is_some_and(|cell: &String| !cell.is_empty()));
    others.len() >= header::LEAST_VALUES
        && row.iter().enumerate().any(|(column, cell)| cell.is_empty() && is_always_filled(column))
}

/// Whether the second of these rows is a part of the header too. A spreadsheet leaves gaps in a row of merged headings,
/// and other tools stack more names or the types over columns of numbers.
pub fn has_stacked_names(rows: &[Vec<String>]) -> bool {
    let [first, second, below @ ..] = rows else { return false };
    // A third row may belong to the header as well.
    let data = below.get(MOST_MORE_NAME_ROWS..).unwrap_or_default();
    let holds_numbers = |&column: &usize| {
        let mut values = data.iter().filter_map(|row| row.get(column)).filter(|cell| !cell.is_empty());
        values.clone().count() > 1 && values.all(|cell| cell::is_number(cell))
    };
    let is_name = |column: usize| !cell::is_missing(&second[column]) && look(&second[column]) != Look::Value;
    let names_over_numbers =
        || (0..second.len()).filter(|&column| is_name(column)).filter(holds_numbers).count();
    (has_gaps_of_its_own(first, below) && header::judge(second, below) == FirstRow::Names)
        || (first != second
            && names_over_numbers() >= COLUMNS_THAT_SHOW_NAMES
            && !super::top::is_units(second, below))
}

fn is_comment(cells: &[String]) -> bool {
    cells[0].starts_with('#')
}

fn filled(cells: &[String]) -> usize {
    cell::filled(cells).count()
}
