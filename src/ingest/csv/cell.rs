//! What one cell's text looks like. The guesses about a table's header, titles and footers are all made from these.

use super::syntax::is_null_word;
use crate::data::looks::{is_email, is_hex};

/// A name or an address seldom has this many words.
pub const WORDS_OF_A_SENTENCE: usize = 5;

/// As far as that tells a column's name from its values.
#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    /// No column is named so: it is a number, a date, a GUID, an address or a mark for null.
    Value,
    /// Letters and digits, such as `C0014`. Some columns are named so too.
    Code,
    Words,
}

pub fn look(cell: &str) -> Look {
    let digits = cell.bytes().filter(u8::is_ascii_digit).count();
    let is_number_or_date = digits > 0
        && !cell.starts_with(char::is_alphabetic)
        && cell.matches(char::is_alphabetic).count() * 2 < digits;
    let is_structured = cell.starts_with("{\"") || cell.contains("://");
    if is_hex(cell) || is_number_or_date || is_email(cell) || is_null(cell) || is_structured {
        Look::Value
    } else if digits > 0 {
        Look::Code
    } else {
        Look::Words
    }
}

pub fn letters(cell: &str) -> String {
    cell.chars().filter(|c| c.is_alphabetic()).collect()
}

pub fn words(cell: &str) -> usize {
    cell.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count()
}

/// A number, a date or a code.
pub fn is_figure(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit()) && words(cell) <= 1
}

/// A figure with no letters.
pub fn is_number(cell: &str) -> bool {
    is_figure(cell) && words(cell) == 0
}

/// Whether it says what something is, as `Source: the census` and `Made by:` do.
pub fn is_labelled(cell: &str) -> bool {
    cell.ends_with(':') || cell.contains(": ")
}

/// "Inc." and "No." end none.
pub fn ends_a_sentence(cell: &str) -> bool {
    cell.split_whitespace()
        .next_back()
        .is_some_and(|last| last.ends_with('.') && last.starts_with(char::is_lowercase))
}

/// What databases write for null.
pub fn is_null(cell: &str) -> bool {
    is_null_word(cell.as_bytes()) || cell == "\0"
}

/// What people and programs write where they have no value.
pub fn is_missing(cell: &str) -> bool {
    const WORDS: [&str; 8] = ["missing", "na", "nan", "never", "none", "pending", "tbd", "unknown"];
    is_mark_for_missing(cell) || is_one_of(&WORDS, cell)
}

/// Unlike the words for it, these name no column.
pub fn is_mark_for_missing(cell: &str) -> bool {
    is_one_of(&["", "-", "?", "\\n", "#n/a", "(blank)", "(none)", "(not set)", "n/a", "null"], cell)
}

pub fn is_one_of(known: &[&str], cell: &str) -> bool {
    known.iter().any(|known| cell.eq_ignore_ascii_case(known))
}

pub fn filled(cells: &[String]) -> impl Iterator<Item = &String> + Clone {
    cells.iter().filter(|cell| !cell.is_empty())
}
