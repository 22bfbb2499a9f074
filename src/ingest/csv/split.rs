//! Cuts CSV text into blocks of whole rows.

use super::Dialect;
use super::cell::filled;
use super::footers::Footer;
use super::furniture::is_footer;
use super::syntax::{Syntax, is_line_end};
use crate::data::newlines;
use crate::ingest::MOST_RECORD_BYTES;
use crate::ingest::block::{BLOCK_BYTES, Block, Fault, PADDING, Window};
use crate::ingest::steps::{Step, Steps};

/// Totals and notes are looked for in this many rows at the end, and this much text is kept back to hold them.
const MOST_ROWS_BELOW: usize = 16;
const TAIL_BYTES: usize = BLOCK_BYTES / 128;

/// `emit` returns false to stop early.
pub fn split<'a>(
    mut window: Window<'a, '_>,
    dialect: &Dialect,
    emit: &mut dyn FnMut(Block<'a>) -> bool,
) -> Result<Steps, Fault> {
    window.skip(dialect.start)?;
    // Rows are denser than JSON, and their columns have to fit the cache too.
    window.fill(BLOCK_BYTES / 4)?;
    while !window.ended {
        let filled = filled_length(window.text(), dialect.syntax);
        match last_row_start(window.unread.padded(), filled.saturating_sub(TAIL_BYTES), dialect.syntax) {
            0 if filled == 0
                && !window.text().is_empty()
                && is_line_end(window.text()[window.text().len() - 1]) =>
            {
                window.unread.advance(window.text().len());
            }
            0 if window.text().len() >= MOST_RECORD_BYTES && window.text().contains(&b'\n') => {
                let fault = super::table::stray_quote(dialect, window.text());
                return Err(window.unread.fault(0, fault));
            }
            0 => window.grow()?,
            length => {
                let length = without_empty_rows(&window.text()[..length], dialect.syntax);
                if !emit(window.take(length)) {
                    return Ok(Steps::default());
                }
            }
        }
        window.fill(BLOCK_BYTES / 4)?;
    }
    let mut steps = Steps::default();
    let length = table_length(window.unread.padded(), dialect, &mut steps);
    emit(window.take(length));
    Ok(steps)
}

/// The length of a file's last block, without the totals and notes that end it.
fn table_length(padded: &[u8], dialect: &Dialect, steps: &mut Steps) -> usize {
    let (body, syntax) = (&dialect.body, dialect.syntax);
    let mut length = padded.len() - PADDING;
    let row_before = |end: usize| {
        let filled = filled_length(&padded[..end], syntax);
        let start = last_row_start(padded, filled, syntax);
        // A count of rows has to be checked against the table.
        let is_readable = filled > 0 && !is_footer(&padded[start..end]);
        Some((start, dialect.sound_cells(padded, start).filter(|_| is_readable)?))
    };
    // These are the rows that wait for one above them to show that they are not data.
    let mut pending = Vec::new();
    let mut end = length;
    for _ in 0..MOST_ROWS_BELOW {
        let Some((start, cells)) = row_before(end) else { break };
        let Some(footer) = body.footer(&cells) else { break };
        let is_totals = matches!(footer, Footer::Totals | Footer::PerhapsTotals);
        // In statistics, "Total" is often one more group, with many rows.
        if is_totals
            && row_before(start).is_some_and(|(_, above)| filled(&above).next() == filled(&cells).next())
        {
            break;
        }
        let is_set_apart =
            !body.is_double_spaced && newlines(&padded[filled_length(&padded[..start], syntax)..start]) > 1;
        let is_sure =
            is_set_apart || footer == Footer::Totals || (footer == Footer::Note && pending.is_empty());
        pending.push(if is_totals { Step::LeftOutTotals } else { Step::LeftOutFooters });
        if is_sure {
            pending.drain(..).for_each(|step| steps.add(step, 1));
            length = start;
        }
        end = start;
    }
    length
}

/// Empty rows go with the row below them, which they may set apart. Where a line end can be escaped, they stay.
fn without_empty_rows(text: &[u8], syntax: Syntax) -> usize {
    let filled = filled_length(text, syntax);
    let line_end = memchr::memchr(b'\n', &text[filled..]).filter(|_| filled > 0 && syntax.quote.is_some());
    line_end.map_or(text.len(), |at| filled + at + 1)
}

/// The length of the text without the empty rows at its end.
fn filled_length(text: &[u8], syntax: Syntax) -> usize {
    text.iter()
        .rposition(|&byte| !byte.is_ascii_whitespace() && byte != syntax.delimiter)
        .map_or(0, |at| at + 1)
}

/// Just past the last line end before `end` that is neither quoted nor escaped, or else 0.
fn last_row_start(padded: &[u8], end: usize, syntax: Syntax) -> usize {
    let text = &padded[..padded.len() - PADDING][..end];
    let last_in = |from: usize, to: usize| {
        let is_escaped = |at: usize| {
            let escapes = text[..at].iter().rev().take_while(|&&byte| Some(byte) == syntax.escape);
            syntax.quote.is_none() && escapes.count() % 2 == 1
        };
        let mut line_ends = memchr::memrchr2_iter(b'\n', b'\r', &text[from..to]).map(|at| from + at);
        line_ends.find(|&at| !is_escaped(at)).map(|at| at + 1)
    };
    let Some(quote) = syntax.quote else { return last_in(0, end).unwrap_or(0) };
    let (mut unquoted, mut from, mut at) = (Vec::new(), 0, 0);
    while let Some(open) = text.get(at..).and_then(|rest| memchr::memchr(quote, rest)).map(|found| at + found)
    {
        at = open + 1;
        if syntax.starts_field(text, open) {
            unquoted.push((from, open));
            at = syntax.inside_quotes(padded, open).close + 1;
            from = at.min(end);
        }
    }
    unquoted.push((from, end));
    unquoted.into_iter().rev().find_map(|(from, to)| last_in(from, to)).unwrap_or(0)
}

/// Narrows a block from the middle of a table to what look like some of its whole rows.
pub fn guess_rows(block: &mut Block) -> bool {
    let (first, last) = (memchr::memchr(b'\n', block.text()), memchr::memrchr(b'\n', block.text()));
    let Some((first, last)) = first.zip(last) else { return false };
    block.truncate(last);
    block.advance(first);
    true
}
