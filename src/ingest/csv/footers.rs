//! Totals and notes, which are known by how they differ from the first rows of their table.

use super::header::is_missing;

/// A name or an address seldom has this many words.
const WORDS_OF_A_SENTENCE: usize = 5;
/// Fewer rows do not show what a column holds.
const LEAST_ROWS: usize = 2;
/// A sum with no label has to be this many times any figure in the first rows.
const LEAST_MULTIPLE_IF_UNLABELLED: f64 = 2.0;
const SUMS: [&str; 10] = [
    "total",
    "totals",
    "grand total",
    "subtotal",
    "sum",
    "summe",
    "zwischensumme",
    "gesamt",
    "totales",
    "total général",
];
const OTHER_SUMMARIES: [&str; 7] = ["average", "avg", "count", "max", "mean", "median", "min"];

/// What the first rows of a table hold.
#[derive(Clone, Debug, Default)]
pub struct Body {
    columns: Vec<Column>,
    /// An empty row follows each, so that one sets nothing apart.
    pub is_double_spaced: bool,
}

#[derive(Clone, Debug)]
struct Column {
    is_always_filled: bool,
    /// It holds only numbers, dates or codes.
    holds_figures: bool,
    starts_with_digits: bool,
    /// Some value is worded as a note could be.
    holds_prose: bool,
    /// It has words such as "Total" as values.
    holds_labels: bool,
    largest: Option<f64>,
}

impl Body {
    /// In a short table the footers are among the first rows, so rows are left off the end while they look like any.
    pub fn of(mut rows: &[Vec<String>], is_double_spaced: bool) -> Self {
        let is_odd =
            |row: &Vec<String>| filled(row).next().is_some_and(|cell| is_summary(cell) || is_prose(cell));
        let is_sparse = |row: &Vec<String>| filled(row).count() == 1 && rows[0].len() > 1;
        let mut usual =
            rows.len() - rows.iter().rev().take_while(|row| is_odd(row) || is_sparse(row)).count();
        if usual < LEAST_ROWS {
            usual = rows.len();
        }
        rows = &rows[..usual];
        let width = if rows.len() < LEAST_ROWS { 0 } else { rows[0].len() };
        Self { columns: (0..width).map(|place| Column::of(rows, place)).collect(), is_double_spaced }
    }

    /// Whether a row that starts with a letter is out of place.
    pub fn starts_with_digits(&self) -> bool {
        self.columns.first().is_some_and(|first| first.starts_with_digits)
    }

    /// Figures that stand under a word such as "Total", or with no label where a spreadsheet leaves its sums.
    pub fn is_totals(&self, cells: &[String]) -> bool {
        let Some(first) =
            cells.iter().position(|cell| !cell.is_empty()).filter(|&first| first < self.columns.len())
        else {
            return false;
        };
        let is_label = is_summary(&cells[first]) && !self.columns[first].holds_labels;
        let mut figures = cells
            .iter()
            .zip(&self.columns)
            .skip(first + usize::from(is_label))
            .filter(|(cell, _)| !cell.is_empty());
        if figures.clone().count() == 0 || figures.clone().any(|(cell, _)| words(cell) > 0) {
            return false;
        }
        let gaps = cells
            .iter()
            .zip(&self.columns)
            .filter(|(cell, column)| cell.is_empty() && column.is_always_filled);
        if is_label {
            // A comma may mark thousands or decimals, so a figure with one is not compared.
            let may_be_sum = |(cell, column): (&String, &Column)| {
                cell.contains(',') || size(cell).is_none() || size(cell) >= column.largest
            };
            gaps.count() > 0
                || self.columns[first].starts_with_digits
                || (is_one_of(&SUMS, &cells[first]) && figures.any(may_be_sum))
        } else {
            let is_far_larger = |(cell, column): (&String, &Column)| {
                size(cell)
                    .zip(column.largest)
                    .is_some_and(|(own, largest)| own > LEAST_MULTIPLE_IF_UNLABELLED * largest)
            };
            first > 0 && self.columns[0].is_always_filled && figures.all(is_far_larger)
        }
    }

    /// A line such as `Source: the 2026 census`. It starts with prose where the table has none, and has no figure where
    /// the table has them.
    pub fn is_note(&self, cells: &[String]) -> bool {
        let Some((start, first)) = cells.first().zip(self.columns.first()) else { return false };
        let under_figures = || {
            cells
                .iter()
                .zip(&self.columns)
                .skip(1)
                .filter(|(cell, column)| column.holds_figures && !is_missing(cell))
        };
        let figures_in_place = under_figures().filter(|(cell, _)| is_figure(cell)).count();
        // A long name with nothing beside it may well be data.
        let is_worded_as_a_note =
            is_labelled(start) || start.ends_with('.') || under_figures().count() > figures_in_place;
        let is_out_of_place = if first.holds_figures {
            (is_worded_as_a_note || first.starts_with_digits)
                && words(start) > usize::from(!is_labelled(start))
        } else {
            is_worded_as_a_note && !first.holds_prose && is_prose(start)
        };
        // A year may follow a comma in `Source: the census, 2026`.
        let may_have_a_figure = start.ends_with(':') || (start.contains(": ") && first.holds_figures);
        is_out_of_place && figures_in_place <= usize::from(may_have_a_figure)
    }

    /// Below an empty row, any words that stand alone are a note, if the table's own rows never do.
    pub fn is_note_if_set_apart(&self, cells: &[String]) -> bool {
        let is_alone = filled(cells).count() == 1 && filled(cells).all(|cell| words(cell) > 0);
        is_alone && self.columns.iter().filter(|column| column.is_always_filled).count() > 1
    }

    /// Whether a row has words in every cell, and so in some where the table has figures.
    pub fn is_header_of_another(&self, cells: &[String]) -> bool {
        let is_name = |cell: &String| !is_missing(cell) && words(cell) > 0 && !is_figure(cell);
        cells.len() > 1
            && cells.iter().all(is_name)
            && self.columns.iter().take(cells.len()).any(|column| column.holds_figures)
    }
}

impl Column {
    fn of(rows: &[Vec<String>], place: usize) -> Self {
        let cells = rows.iter().filter_map(|row| row.get(place)).filter(|cell| !is_missing(cell));
        // Subtotals say nothing of what a column holds.
        let (labels, values): (Vec<&String>, Vec<&String>) = cells.partition(|cell| is_summary(cell));
        let are_all = |is: fn(&str) -> bool| !values.is_empty() && values.iter().all(|value| is(value));
        let holds_figures = are_all(is_figure);
        Self {
            is_always_filled: labels.len() + values.len() == rows.len(),
            holds_figures,
            starts_with_digits: are_all(|value| value.starts_with(|c: char| c.is_ascii_digit())),
            holds_prose: values
                .iter()
                .any(|value| is_labelled(value) || 2 * words(value) > WORDS_OF_A_SENTENCE + 1),
            holds_labels: !labels.is_empty() && !holds_figures,
            largest: values.iter().filter_map(|value| size(value)).reduce(f64::max),
        }
    }
}

fn filled(cells: &[String]) -> impl Iterator<Item = &String> {
    cells.iter().filter(|cell| !cell.is_empty())
}

fn words(cell: &str) -> usize {
    cell.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count()
}

fn is_one_of(labels: &[&str], cell: &str) -> bool {
    labels.contains(&cell.to_lowercase().trim_end_matches(':'))
}

fn is_summary(cell: &str) -> bool {
    is_one_of(&SUMS, cell) || is_one_of(&OTHER_SUMMARIES, cell)
}

fn is_labelled(cell: &str) -> bool {
    cell.ends_with(':') || cell.contains(": ") || cell.starts_with(['*', '©'])
}

fn is_prose(cell: &str) -> bool {
    is_labelled(cell) || words(cell) >= WORDS_OF_A_SENTENCE
}

fn is_figure(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit()) && words(cell) <= 1
}

/// The whole part of a number.
fn size(cell: &str) -> Option<f64> {
    cell.split(['.', ',']).next()?.parse().ok()
}
