//! Finds where values end by counting brackets outside strings. It does not check grammar.

use wide::u8x16;

use super::token::load;
use crate::ingest::MOST_DEPTH;

/// Envelopes and DynamoDB's wrappers add levels that the document does not have.
const MOST_BRACKETS: u32 = 3 * MOST_DEPTH;

#[derive(Clone, Copy, PartialEq)]
pub enum Until {
    FirstValue,
    End,
}

#[derive(Debug, Default, PartialEq)]
pub struct Extent {
    /// Just past the last whole object or array.
    pub whole: Option<usize>,
    /// A closing bracket that belongs to a container opened before the text.
    pub closed: Option<usize>,
    pub too_deep: bool,
}

/// `padded` ends in zeros.
pub fn extent(padded: &[u8], until: Until) -> Extent {
    const EVEN: u64 = u64::MAX / 3;
    let mut extent = Extent::default();
    let (mut depth, mut escaped_carry, mut string_carry) = (0, false, 0u64);
    for (index, chunk) in padded.as_chunks::<64>().0.iter().enumerate() {
        let lanes = [0, 16, 32, 48].map(|at| u8x16::from(load::<16>(chunk, at)));
        // Setting bit 5 turns square brackets into braces.
        let bits = |byte: u8, fold: u8| {
            let same = |lane: &u8x16| (*lane | u8x16::splat(fold)).simd_eq(u8x16::splat(byte)).to_bitmask();
            lanes.iter().rev().fold(0, |bits, lane| bits << 16 | u64::from(same(lane)))
        };

        // A byte is escaped after an odd run of backslashes; adding finds each run's end (Langdale and Lemire, 2019).
        let backslashes = bits(b'\\', 0) & !u64::from(escaped_carry);
        let after_backslash = backslashes << 1 | u64::from(escaped_carry);
        let run_ends;
        (run_ends, escaped_carry) = (backslashes & !EVEN & !after_backslash).overflowing_add(backslashes);
        let quotes = bits(b'"', 0) & !((EVEN ^ run_ends << 1) & after_backslash);
        let in_string =
            [1, 2, 4, 8, 16, 32].iter().fold(quotes, |bits, shift| bits ^ bits << shift) ^ string_carry;
        string_carry = (in_string as i64 >> 63) as u64;

        let opens = bits(b'{', 0x20);
        let mut brackets = (opens | bits(b'}', 0x20)) & !in_string;
        while brackets != 0 {
            let bit = brackets.trailing_zeros();
            brackets &= brackets - 1;
            depth += (opens >> bit & 1) as i32 * 2 - 1;
            let at = index * 64 + bit as usize;
            if depth == 0 {
                extent.whole = Some(at + 1);
                if until == Until::FirstValue {
                    return extent;
                }
            } else if depth as u32 > MOST_BRACKETS {
                return Extent { closed: (depth < 0).then_some(at), too_deep: depth > 0, ..extent };
            }
        }
    }
    extent
}

/// How far back a record boundary looks for the end of the record before it.
pub const LOOKBACK: usize = 64;

/// Whether a top-level value starts just after this newline. Valid JSON has `}` before `{` nowhere else.
pub fn is_boundary(text: &[u8], newline: usize) -> bool {
    let before = text[(newline + 1).saturating_sub(LOOKBACK)..newline].trim_ascii_end();
    matches!((before.last(), text.get(newline + 1)), (Some(b'}' | b']'), Some(b'{' | b'[')))
}

/// The first boundary at or after `from`.
pub fn next_boundary(text: &[u8], from: usize) -> Option<usize> {
    let from = from.saturating_sub(1);
    let newlines = memchr::memchr_iter(b'\n', text.get(from..)?).map(|at| from + at);
    newlines.into_iter().find(|&at| is_boundary(text, at)).map(|at| at + 1)
}

pub fn last_boundary(text: &[u8]) -> Option<usize> {
    memchr::memrchr_iter(b'\n', text).find(|&at| is_boundary(text, at)).map(|at| at + 1)
}
