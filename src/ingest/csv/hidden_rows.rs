//! Tells a quoted field of several lines from rows that two stray quotes have joined. A writer that does not quote
//! leaves such quotes too, wherever one value starts with a quote and a later one ends with one.

use super::cell::{is_figure, is_number};
use super::syntax::{Syntax, is_line_end};

/// This many lines do not all have the width of the table by chance.
const MANY_LINES: usize = 20;
/// Fewer lines than this can also look like rows by chance, if they hold only words.
const SEVERAL_LINES: usize = 4;

/// How far a quoted field is doubted, if each of its lines could be a row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt {
    /// The user has said that the file is quoted.
    None,
    /// The writer has been seen to quote.
    Slight,
    Full,
}

/// How the later lines compare with the first, cell by cell.
#[derive(Default)]
struct Likeness {
    /// Both have a number, a date or a code.
    matches: usize,
    /// Only one has.
    clashes: usize,
}

impl Doubt {
    /// Whether the lines of a row that spans several would each be a row of this width, were quotes only text.
    pub fn may_hide_rows(self, row: &[u8], syntax: Syntax, width: usize) -> bool {
        let lines = row.split(|&byte| is_line_end(byte)).filter(|line| !line.is_empty());
        let fitting =
            lines.clone().filter(|line| memchr::memchr_iter(syntax.delimiter, line).count() + 1 == width);
        let all = lines.count();
        if self == Self::None || all < 2 || fitting.clone().count() * 10 < all * 9 {
            return false;
        }
        // Lines of prose can have the right number of commas, but their words then stand under numbers.
        let Likeness { matches, clashes } = Likeness::of(fitting, syntax);
        all >= MANY_LINES
            || (matches > 0 && clashes == 0)
            || (matches >= clashes && (self == Self::Full || all >= SEVERAL_LINES))
    }
}

impl Likeness {
    fn of<'a>(mut lines: impl Iterator<Item = &'a [u8]>, syntax: Syntax) -> Self {
        // An empty cell fits any column, and the cells with the quotes are free text.
        let holds_figure = |cell: &[u8]| {
            let says_nothing =
                cell.trim_ascii().is_empty() || syntax.quote.is_some_and(|quote| cell.contains(&quote));
            let cell = String::from_utf8_lossy(cell.trim_ascii());
            // `Apt 2` is a part of an address.
            (!says_nothing).then(|| is_number(&cell) || (is_figure(&cell) && !cell.contains(' ')))
        };
        let figures = |line: &'a [u8]| line.split(move |&byte| byte == syntax.delimiter).map(holds_figure);
        let (first, mut likeness) = (lines.next().unwrap_or_default(), Self::default());
        for pair in lines.flat_map(|line| figures(first).zip(figures(line))) {
            match pair {
                (Some(true), Some(true)) => likeness.matches += 1,
                (Some(true), Some(false)) | (Some(false), Some(true)) => likeness.clashes += 1,
                _ => {}
            }
        }
        likeness
    }
}
