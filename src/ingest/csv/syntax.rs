//! Reads one row into fields.
//!
//! The `csv` crate takes any text for CSV, so that one stray quote silently joins thousands of rows. This reader
//! says when a quote is out of place, and which fields were quoted.

use std::ops::Range;

use wide::u8x16;

use crate::ingest::block::PADDING;
use crate::ingest::json::special;

/// The marks that a file is written with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Syntax {
    pub delimiter: u8,
    pub quote: Option<u8>,
    /// With a quote, it acts only inside quotes, as Spark's does. With none it acts everywhere, as PostgreSQL's does.
    pub escape: Option<u8>,
}

/// A field's text, without its quotes and with its escapes still in.
#[derive(Clone, Copy)]
pub struct Field {
    start: u32,
    end: u32,
    pub is_quoted: bool,
    pub has_escapes: bool,
    /// JSON would write it just as it is.
    pub is_plain: bool,
}

pub struct Row {
    /// Its fields, among those that it was read into.
    pub fields: Range<usize>,
    /// Its text, without the line end.
    pub text: Range<usize>,
    /// A quoted field holds a line end.
    pub spans_lines: bool,
    pub stray_quote: Option<StrayQuote>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum StrayQuote {
    NeverClosed,
    /// Something other than a delimiter follows the closing quote.
    ClosedTooSoon,
}

impl Field {
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn trimmed(self, text: &[u8]) -> Self {
        let own = &text[self.range()];
        let start = self.end - own.trim_ascii_start().len() as u32;
        Self { start, end: start + own.trim_ascii().len() as u32, ..self }
    }
}

/// The words that databases write for null.
#[inline]
pub fn is_null_word(text: &[u8]) -> bool {
    matches!(text, b"NULL" | b"null" | b"\\N")
}

#[inline]
pub fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

impl Syntax {
    /// Appends the fields of the next row that is not empty. `padded` is the text and then [`PADDING`].
    #[inline(always)]
    pub fn read_row(self, padded: &[u8], mut at: usize, fields: &mut Vec<Field>) -> Option<Row> {
        let text = &padded[..padded.len() - PADDING];
        at += text.get(at..)?.iter().position(|&byte| !is_line_end(byte))?;
        let first = fields.len();
        let mut row = Row { fields: first..first, text: at..at, spans_lines: false, stray_quote: None };
        loop {
            let field = match self.opening_quote(padded, at) {
                Some(open) => self.quoted(padded, open, &mut at, &mut row),
                None => self.unquoted(padded, &mut at),
            };
            fields.push(field);
            if text.get(at) != Some(&self.delimiter) {
                (row.fields.end, row.text.end) = (fields.len(), at);
                return Some(row);
            }
            at += 1;
        }
    }

    /// People and some tools put a space after each delimiter, before the quote.
    #[inline]
    fn opening_quote(self, padded: &[u8], start: usize) -> Option<usize> {
        let open = self.after_spaces(padded, start);
        (Some(padded[open]) == self.quote).then_some(open)
    }

    #[inline]
    fn after_spaces(self, padded: &[u8], mut at: usize) -> usize {
        while padded[at] == b' ' && self.delimiter != b' ' {
            at += 1;
        }
        at
    }

    /// Whether a quote at this offset starts a field, given that it is not inside one that is quoted.
    pub fn starts_field(self, text: &[u8], at: usize) -> bool {
        let before = text[..at].iter().rfind(|&&byte| byte != b' ' || self.delimiter == b' ');
        before.is_none_or(|&byte| byte == self.delimiter || is_line_end(byte))
    }

    #[inline(always)]
    fn unquoted(self, padded: &[u8], at: &mut usize) -> Field {
        let length = padded.len() - PADDING;
        let escape = self.escape.filter(|_| self.quote.is_none());
        let mut field =
            Field { start: *at as u32, end: 0, is_quoted: false, has_escapes: false, is_plain: true };
        loop {
            *at = next_mark(padded, *at, [self.delimiter, escape.unwrap_or(0)]);
            let mark = padded[*at];
            if mark == self.delimiter || is_line_end(mark) || *at == length {
                return Field { end: *at as u32, ..field };
            }
            let is_escape = Some(mark) == escape;
            (field.has_escapes, field.is_plain) = (field.has_escapes | is_escape, false);
            *at = (*at + 1 + usize::from(is_escape)).min(length);
        }
    }

    #[inline(always)]
    fn quoted(self, padded: &[u8], open: usize, at: &mut usize, row: &mut Row) -> Field {
        let length = padded.len() - PADDING;
        let Inside { close, has_escapes, is_plain, spans_lines } = self.inside_quotes(padded, open);
        row.spans_lines |= spans_lines;
        *at = self.after_spaces(padded, (close + 1).min(length));
        if close == length {
            row.stray_quote = Some(StrayQuote::NeverClosed);
        } else if *at < length && padded[*at] != self.delimiter && !is_line_end(padded[*at]) {
            row.stray_quote = Some(StrayQuote::ClosedTooSoon);
            self.unquoted(padded, at);
        }
        Field { start: open as u32 + 1, end: close as u32, is_quoted: true, has_escapes, is_plain }
    }

    #[inline(always)]
    pub fn inside_quotes(self, padded: &[u8], open: usize) -> Inside {
        let (quote, length) = (padded[open], padded.len() - PADDING);
        let mut inside = Inside { close: open + 1, has_escapes: false, is_plain: true, spans_lines: false };
        loop {
            inside.close = next_mark(padded, inside.close, [quote, self.escape.unwrap_or(0)]);
            let (mark, next) = (padded[inside.close], padded[inside.close + 1]);
            if inside.close == length || (mark == quote && next != quote) {
                return inside;
            }
            let is_pair = self.is_escaped_in_quotes(mark, next) && inside.close + 1 < length;
            inside.has_escapes |= is_pair;
            inside.is_plain = false;
            inside.spans_lines |= is_line_end(mark);
            inside.close += 1 + usize::from(is_pair);
        }
    }

    /// Before anything else, an escape is itself, as in `"C:\temp"`.
    #[inline]
    fn is_escaped_in_quotes(self, mark: u8, next: u8) -> bool {
        let [is_quote, is_escape] = [self.quote, self.escape].map(|own| move |byte| own == Some(byte));
        (is_quote(mark) && is_quote(next))
            || (is_escape(mark) && (is_quote(next) || is_escape(next) || is_line_end(next)))
    }

    /// Appends the text that a field stands for.
    pub fn unescape(self, field: Field, text: &[u8], out: &mut Vec<u8>) {
        let mut bytes = text[field.range()].iter().copied().peekable();
        while let Some(byte) = bytes.next() {
            let is_pair = |&next: &u8| match field.is_quoted {
                true => self.is_escaped_in_quotes(byte, next),
                false => self.quote.is_none() && Some(byte) == self.escape,
            };
            out.push(match bytes.next_if(is_pair) {
                None => byte,
                Some(b'0') => 0,
                Some(b'b') => 8,
                Some(b't') => b'\t',
                Some(b'n') => b'\n',
                Some(b'v') => 11,
                Some(b'f') => 12,
                Some(b'r') => b'\r',
                Some(other) => other,
            });
        }
    }
}

/// What follows an opening quote.
pub struct Inside {
    /// The offset of the closing quote, or the length of the text if there is none.
    pub close: usize,
    has_escapes: bool,
    is_plain: bool,
    spans_lines: bool,
}

/// The offset of the next of these marks, or of the next byte that JSON escapes, as it does a line end. The zeros after
/// the text end the search. Fields are too short for `memchr`.
#[inline(always)]
fn next_mark(padded: &[u8], mut at: usize, marks: [u8; 2]) -> usize {
    loop {
        let chunk = u8x16::from(*padded[at..].first_chunk::<16>().expect("it is padded"));
        let [first, second] = marks.map(|mark| chunk.simd_eq(u8x16::splat(mark)));
        match (first | second | special(chunk)).to_bitmask() {
            0 => at += 16,
            found => return at + found.trailing_zeros() as usize,
        }
    }
}
