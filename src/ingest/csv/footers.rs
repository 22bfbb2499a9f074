//! Totals and notes, which are known by how they differ from the first rows of their table. A row that could be data
//! is kept, because a note that is counted does less harm than a document that is lost.

use super::cell::{
    WORDS_OF_A_SENTENCE, ends_a_sentence, filled, is_figure, is_labelled, is_missing, is_number, is_one_of,
    words,
};

/// Fewer rows do not show what a column holds.
const LEAST_ROWS: usize = 2;
/// A sum with no label has to be this many times any figure in the first rows, and leave this many columns empty.
const LEAST_MULTIPLE_IF_UNLABELLED: f64 = 10.0;
const LEAST_GAPS_IF_UNLABELLED: usize = 2;
/// What spreadsheets call a row of sums, in the commonest languages.
const SUMS: &str = "total,totals,grand total,subtotal,sum,summe,zwischensumme,gesamt,gesamtsumme,gesamtergebnis,totales,\
    total general,total général,total geral,totale,totale complessivo,totaal,eindtotaal,totalt,totalsumma,suma,razem,\
    итого,всего,общий итог,合計,総計,合计,总计,합계,총합계";
const OTHER_SUMMARIES: &str = "all,average,avg,count,max,mean,median,min";
/// A film's title has a colon too, but none of these before it.
const NOTE_LABELS: [&str; 7] = ["fuente", "nota", "note", "notes", "quelle", "source", "sources"];

/// What a row at the end of a table is, if it may not be data.
#[derive(Clone, Copy, PartialEq)]
pub enum Footer {
    Totals,
    Note,
    /// These two could be data as well, unless an empty row or one of totals stands above them.
    PerhapsTotals,
    PerhapsNote,
}

/// What the first rows of a table hold. The default takes every row for data.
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
    /// Some value is nearly as long as a sentence.
    holds_prose: bool,
    /// It has words such as "Total" as values.
    holds_labels: bool,
    largest: Option<f64>,
}

impl Body {
    /// In a short table the footers are among the first rows, so rows are left off the end while they look like any.
    pub fn of(rows: &[Vec<String>], is_double_spaced: bool) -> Self {
        let is_odd = |row: &&Vec<String>| {
            let is_odd_start =
                |cell: &String| is_summary(cell) || is_labelled(cell) || words(cell) >= WORDS_OF_A_SENTENCE;
            filled(row).next().is_some_and(is_odd_start) || (filled(row).count() == 1 && rows[0].len() > 1)
        };
        let usual = rows.len() - rows.iter().rev().take_while(is_odd).count();
        let rows = if usual < LEAST_ROWS { rows } else { &rows[..usual] };
        let width = if rows.len() < LEAST_ROWS { 0 } else { rows[0].len() };
        Self { columns: (0..width).map(|place| Column::of(rows, place)).collect(), is_double_spaced }
    }

    /// Whether a row that starts with a letter is out of place.
    pub fn starts_with_digits(&self) -> bool {
        self.columns.first().is_some_and(|first| first.starts_with_digits)
    }

    pub fn footer(&self, cells: &[String]) -> Option<Footer> {
        self.as_totals(cells).or_else(|| self.as_note(cells))
    }

    /// Whether a row has words in every cell, and so in some where the table has figures.
    pub fn is_header_of_another(&self, cells: &[String]) -> bool {
        let is_name = |cell: &String| !is_missing(cell) && words(cell) > 0 && !is_figure(cell);
        cells.len() > 1
            && cells.iter().all(is_name)
            && self.columns.iter().take(cells.len()).any(|column| column.holds_figures)
    }

    /// Numbers that stand after a word such as "Total", or with no label where a spreadsheet leaves its sums.
    fn as_totals(&self, cells: &[String]) -> Option<Footer> {
        let in_columns = cells.iter().zip(&self.columns);
        let gaps =
            in_columns.clone().filter(|(cell, column)| cell.is_empty() && column.is_always_filled).count();
        let mut numbers = in_columns.filter(|(cell, _)| !cell.is_empty()).peekable();
        let label = numbers.next_if(|(cell, column)| is_summary(cell) && !column.holds_labels);
        numbers.peek()?;
        if !numbers.clone().all(|(cell, _)| is_number(cell)) {
            return None;
        }
        let Some((label, its_column)) = label else {
            let is_far_larger = |(cell, column): (&String, &Column)| {
                size(cell)
                    .zip(column.largest)
                    .is_some_and(|(own, largest)| own > LEAST_MULTIPLE_IF_UNLABELLED * largest)
            };
            let is_sum =
                cells[0].is_empty() && gaps >= LEAST_GAPS_IF_UNLABELLED && numbers.all(is_far_larger);
            return is_sum.then_some(Footer::Totals);
        };
        let may_be_sum =
            |(cell, column): (&String, &Column)| size(cell).is_none() || size(cell) >= column.largest;
        let is_sum = is_labelled_as(SUMS, label) && (gaps > 0 || numbers.any(may_be_sum));
        Some(if is_sum || its_column.starts_with_digits { Footer::Totals } else { Footer::PerhapsTotals })
    }

    /// Words that stand alone in their row, or that run on into columns of figures.
    fn as_note(&self, cells: &[String]) -> Option<Footer> {
        let (start, first) = cells.first().zip(self.columns.first())?;
        let under_figures = cells
            .iter()
            .zip(&self.columns)
            .skip(1)
            .filter(|(cell, column)| column.holds_figures && !is_missing(cell));
        let runs_on =
            under_figures.clone().count() > 0 && under_figures.clone().all(|(cell, _)| !is_figure(cell));
        let is_alone = filled(cells).count() == 1 && filled(cells).all(|cell| words(cell) > 0);
        let is_sentence = !first.holds_prose
            && words(start) >= WORDS_OF_A_SENTENCE
            && (runs_on || (is_alone && ends_a_sentence(start)));

        // A year may follow a comma in `Source: the census, 2026`.
        let has_known_label = start.split_once(':').is_some_and(|(label, _)| is_one_of(&NOTE_LABELS, label));
        let is_out_of_place = first.holds_figures
            && words(start) > 0
            && ((is_labelled(start) && under_figures.count() <= 1)
                || (words(start) > 1 && (runs_on || (is_alone && first.starts_with_digits))));
        // Where rows fill only one column themselves, any of them looks like a note.
        let has_several = self.columns.iter().filter(|column| column.is_always_filled).count() > 1;
        if is_out_of_place || (has_several && (is_sentence || (has_known_label && (is_alone || runs_on)))) {
            Some(Footer::Note)
        } else {
            (has_several && is_alone).then_some(Footer::PerhapsNote)
        }
    }
}

impl Column {
    fn of(rows: &[Vec<String>], place: usize) -> Self {
        let cells = rows.iter().filter_map(|row| row.get(place)).filter(|cell| !is_missing(cell));
        // Subtotals say nothing of what a column holds.
        let (labels, values): (Vec<&String>, Vec<&String>) = cells.partition(|cell| is_summary(cell));
        let are_all = |is: fn(&str) -> bool| !values.is_empty() && values.iter().all(|value| is(value));
        let holds_figures = are_all(is_figure);
        let sizes: Option<Vec<f64>> = values.iter().map(|value| size(value)).collect();
        Self {
            is_always_filled: labels.len() + values.len() == rows.len(),
            holds_figures,
            starts_with_digits: are_all(|value| value.starts_with(|c: char| c.is_ascii_digit())),
            holds_prose: values.iter().any(|value| words(value) + 1 >= WORDS_OF_A_SENTENCE),
            holds_labels: !labels.is_empty() && !holds_figures,
            largest: sizes.and_then(|sizes| sizes.into_iter().reduce(f64::max)),
        }
    }
}

fn is_summary(cell: &str) -> bool {
    is_labelled_as(SUMS, cell) || is_labelled_as(OTHER_SUMMARIES, cell)
}

fn is_labelled_as(labels: &str, cell: &str) -> bool {
    cell.starts_with(char::is_alphabetic) && {
        let label = cell.trim_end_matches(':').to_lowercase();
        labels.split(',').any(|known| known == label)
    }
}

/// A comma may mark thousands or decimals, so a number with one has no size to compare.
fn size(cell: &str) -> Option<f64> {
    cell.parse().ok().map(f64::abs)
}
