//! Strings, numbers and white space. Text is followed by zeros, which no token accepts.

use wide::u8x16;

use crate::data::{Value, ValueHash};
use crate::error::{Error, ErrorKind};
use crate::ingest::MOST_DEPTH;
use crate::machine::vectorised;

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
pub enum Problem {
    Value,
    Name,
    Colon,
    CommaOrBrace,
    CommaOrBracket,
    Number,
    Escape,
    Surrogate,
    Control,
    Utf8,
    Depth,
    NotAnObject,
    NoRecord,
    Attribute,
    SecondList,
}

/// Small enough to be returned in a register.
#[derive(Clone, Copy, Debug)]
pub struct Syntax {
    pub at: u32,
    pub problem: Problem,
}

pub type Scan<T = usize> = Result<T, Syntax>;

#[cold]
pub fn fail<T>(at: usize, problem: Problem) -> Scan<T> {
    Err(Syntax { at: at as u32, problem })
}

impl Problem {
    pub fn error(self) -> Error {
        Error::new(
            ErrorKind::MalformedInput,
            match self {
                Self::Value => "expected a JSON value",
                Self::Name => "expected a property name in double quotes",
                Self::Colon => "expected `:` after a property name",
                Self::CommaOrBrace => "expected `,` or `}`",
                Self::CommaOrBracket => "expected `,` or `]`",
                Self::Number => "a number is malformed or out of range",
                Self::Escape => "a string has an invalid `\\` escape",
                Self::Surrogate => "a string has half of a `\\u` surrogate pair",
                Self::Control => "a string is not closed, or holds a raw control character",
                Self::Utf8 => "the text is not valid UTF-8",
                Self::Depth => {
                    return Error::new(
                        ErrorKind::UnsupportedInput,
                        format!("nesting is deeper than {MOST_DEPTH} levels"),
                    );
                }
                Self::NotAnObject => "expected a document, which is a JSON object",
                Self::NoRecord => "the wrapper does not hold a document (see --unwrap)",
                Self::Attribute => {
                    "expected a value inside the name of its type, as the first documents have"
                }
                Self::SecondList => {
                    return Error::new(
                        ErrorKind::UnsupportedInput,
                        "the file holds more than one list of records",
                    )
                    .help("name the path of the one to read with --unwrap; another starts on this line");
                }
            },
        )
    }
}

#[inline(always)]
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\n' | b'\r' | b'\t')
}

#[inline(always)]
pub fn skip_space(text: &[u8], mut at: usize) -> usize {
    while text[at] <= b' ' && is_space(text[at]) {
        at += 1;
    }
    at
}

#[inline(always)]
pub fn load<const N: usize>(text: &[u8], at: usize) -> [u8; N] {
    text[at..at + N].try_into().expect("N bytes")
}

/// Lanes that hold a quote, a backslash or a control character.
#[inline(always)]
pub fn special(chunk: u8x16) -> u8x16 {
    let is = |byte| chunk.simd_eq(u8x16::splat(byte));
    is(b'"') | is(b'\\') | chunk.min(u8x16::splat(0x1f)).simd_eq(chunk)
}

#[inline(always)]
fn special_bits<const N: usize>(chunk: &[u8; N]) -> u64 {
    let lanes = chunk.as_chunks::<16>().0.iter();
    lanes.rfold(0, |bits, &lane| bits << 16 | u64::from(special(lane.into()).to_bitmask()))
}

/// The length of text as a JSON string, quotes included.
pub fn escaped_length(text: &[u8]) -> usize {
    let extra = |byte: &u8| match byte {
        b'"' | b'\\' | b'\n' | b'\r' | b'\t' | 8 | 12 => 1,
        0..0x20 => 5,
        _ => 0,
    };
    let (chunks, tail) = text.as_chunks::<16>();
    let is_tail_plain =
        text.last_chunk().is_some_and(|&last| special(u8x16::from_array(last)).to_bitmask() == 0);
    let mut length = text.len() + 2 + if is_tail_plain { 0 } else { tail.iter().map(extra).sum() };
    for run in chunks.chunks(255) {
        let (mut counts, mut rare) = (u8x16::splat(0), u8x16::splat(0));
        for chunk in run.iter().map(|&chunk| u8x16::from(chunk)) {
            let is = |byte| chunk.simd_eq(u8x16::splat(byte));
            let common = is(b'"') | is(b'\\') | is(b'\n');
            counts -= common;
            rare |= special(chunk) ^ common;
        }
        length += match rare.to_bitmask() {
            0 => counts.to_array().iter().map(|&count| usize::from(count)).sum::<usize>(),
            _ => run.as_flattened().iter().map(extra).sum(),
        };
    }
    length
}

pub struct Text<'a> {
    /// Starts with the string.
    buffer: &'a [u8],
    length: usize,
    /// Just past the closing quote.
    pub end: usize,
    /// How much shorter the shortest spelling is.
    pub saved: usize,
}

impl Text<'_> {
    #[inline(always)]
    pub fn utf8(&self) -> &[u8] {
        &self.buffer[..self.length]
    }

    #[inline(always)]
    pub fn hash(&self) -> ValueHash {
        ValueHash::of_prefix(self.buffer, self.length)
    }
}

/// Reads the string whose opening quote is at `quote`.
#[inline(always)]
pub fn string<'a>(text: &'a [u8], quote: usize, scratch: &'a mut Vec<u8>) -> Scan<Text<'a>> {
    let buffer = &text[quote + 1..];
    let mut length = special(load::<16>(buffer, 0).into()).to_bitmask().trailing_zeros() as usize;
    if length >= 16 {
        length = 16;
        loop {
            let bits = special_bits(&load::<32>(buffer, length));
            if bits != 0 {
                length += bits.trailing_zeros() as usize;
                break;
            }
            length += 32;
        }
    }
    match buffer[length] {
        b'"' => Ok(Text { buffer, length, end: quote + length + 2, saved: 0 }),
        _ => unescape(text, quote + 1, scratch),
    }
}

/// What follows a backslash, for the escapes that are already their shortest spelling.
const SHORT_ESCAPES: [u8; 256] = {
    let mut table = [0; 256];
    (table[b'"' as usize], table[b'\\' as usize], table[b'n' as usize]) = (b'"', b'\\', b'\n');
    (table[b'r' as usize], table[b't' as usize]) = (b'\r', b'\t');
    (table[b'b' as usize], table[b'f' as usize]) = (8, 12);
    table
};

/// Finds a chunk's escapes all at once, and copies the text between them in fixed-size pieces.
#[inline(never)]
fn unescape<'a>(text: &[u8], at: usize, out: &'a mut Vec<u8>) -> Scan<Text<'a>> {
    vectorised(
        #[inline(always)]
        move || unescape_chunks(text, at, out),
    )
}

#[inline(always)]
fn unescape_chunks<'a>(text: &[u8], mut at: usize, out: &'a mut Vec<u8>) -> Scan<Text<'a>> {
    const CHUNK: usize = 64;
    let (mut length, mut saved) = (0, 0);
    loop {
        if out.len() < length + 3 * CHUNK {
            out.resize(2 * length + 3 * CHUNK, 0);
        }
        let window: &[u8; 2 * CHUNK] = text[at..].first_chunk().expect("padded");
        let space: &mut [u8; 3 * CHUNK] = out[length..].first_chunk_mut().expect("just resized");
        let (mut bits, mut read, mut written) = (special_bits(&load::<CHUNK>(window, 0)), 0, 0);
        while read < CHUNK {
            space[written % (2 * CHUNK)..][..CHUNK].copy_from_slice(&window[read..][..CHUNK]);
            let next = bits.trailing_zeros() as usize;
            written += next - read;
            if bits == 0 {
                read = CHUNK;
                break;
            }
            match (window[next], window[next + 1]) {
                (b'\\', code) if SHORT_ESCAPES[usize::from(code)] != 0 => {
                    space[written % (2 * CHUNK)] = SHORT_ESCAPES[usize::from(code)];
                    (read, written) = (next + 2, written + 1);
                }
                (b'"', _) => {
                    return Ok(Text { buffer: out, length: length + written, end: at + next + 1, saved });
                }
                (b'\\', code @ (b'/' | b'u')) => {
                    let (c, spelt) = if code == b'/' { ('/', 2) } else { unicode_escape(text, at + next)? };
                    let utf8 = c.encode_utf8(&mut space[written..]).as_bytes();
                    saved += spelt - if c.is_ascii() { escaped_length(utf8) - 2 } else { utf8.len() };
                    (read, written) = (next + spelt, written + utf8.len());
                }
                (b'\\', _) => return fail(at + next + 1, Problem::Escape),
                _ => return fail(at + next, Problem::Control),
            }
            bits &= u64::MAX.unbounded_shl(read as u32);
        }
        (at, length) = (at + read, length + written);
    }
}

/// The character of a `\u` escape or surrogate pair, and the length of its spelling.
#[inline]
fn unicode_escape(text: &[u8], at: usize) -> Scan<(char, usize)> {
    let unit = |at: usize| {
        let digits = load::<4>(text, at + 2).map(|digit| char::from(digit).to_digit(16));
        digits.into_iter().try_fold(0, |unit, digit| Some(unit << 4 | digit? as u16))
    };
    let Some(first) = unit(at) else { return fail(at, Problem::Escape) };
    let second = || unit(at + 6).filter(|_| text[at + 6..].starts_with(b"\\u"));
    match char::from_u32(first.into()) {
        Some(c) => Ok((c, 6)),
        None => match char::decode_utf16([first].into_iter().chain(second())).next() {
            Some(Ok(c)) => Ok((c, 12)),
            _ => fail(at, Problem::Surrogate),
        },
    }
}

const POWERS_OF_TEN: [u64; 16] = {
    let (mut powers, mut i) = ([1; 16], 1);
    while i < 16 {
        powers[i] = powers[i - 1] * 10;
        i += 1;
    }
    powers
};

/// A bit for each byte that is not a digit, and every bit after the sixteenth.
#[inline(always)]
fn non_digits(bytes: [u8; 16]) -> u32 {
    let from_zero = u8x16::from(bytes) - u8x16::splat(b'0');
    !from_zero.min(u8x16::splat(9)).simd_eq(from_zero).to_bitmask()
}

/// The value of the first `count` bytes of a word, which are digits.
#[inline(always)]
fn eight_digits(word: u64, count: u32) -> u64 {
    let digits = (word & 0x0f0f_0f0f_0f0f_0f0f).unbounded_shl(64 - 8 * count);
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}

/// A valid number of up to 15 characters with no exponent, which is nearly every number. Its digits and its
/// power of ten are exact doubles, so dividing one by the other rounds correctly. It is never -0.
#[inline(always)]
fn short_number(text: &[u8], start: usize) -> Option<(f64, usize)> {
    let mut window: &[u8; 48] = text[start..].first_chunk().expect("padded");
    let is_negative = window[0] == b'-';
    if is_negative {
        window = text[start + 1..].first_chunk().expect("padded");
    }
    let word = |at: usize| u64::from_le_bytes(load(window, at % 32));
    let others = non_digits(load(window, 0));
    let point = others.trailing_zeros() % 32;
    if point == 0 || ((window[0] == b'0') & (point > 1)) {
        return None;
    }
    let (mut length, mut count, mut words) = (point, point, u128::from(word(0)) | u128::from(word(8)) << 64);
    if window[point as usize] == b'.' {
        length = (others & (others - 1)).trailing_zeros() % 32;
        count = length - 1;
        // Closing the gap over the point leaves one run of digits.
        let before = (1u128 << (8 * point % 128)) - 1;
        words = words & before | (words >> 8) & !before;
    }
    if (length > 15) | (length == point + 1) | (window[length as usize] | 0x20 == b'e') {
        return None;
    }
    let mantissa = match count {
        ..=8 => eight_digits(words as u64, count),
        _ => {
            eight_digits(words as u64, 8) * POWERS_OF_TEN[count as usize % 8]
                + eight_digits((words >> 64) as u64, count - 8)
        }
    } as i64;
    let whole = (if is_negative { -mantissa } else { mantissa }) as f64;
    let value = if length == point {
        whole
    } else {
        whole / POWERS_OF_TEN[(count - point) as usize % 16] as i64 as f64
    };
    Some((value, start + usize::from(is_negative) + length as usize))
}

#[inline(always)]
pub fn number_hash(text: &[u8], start: usize) -> Scan<(ValueHash, usize)> {
    match short_number(text, start) {
        Some((value, end)) => Ok((ValueHash::of_ordinary_number(value), end)),
        None => number(text, start).map(|(value, end)| (value.hash(), end)),
    }
}

#[inline(never)]
pub fn number(text: &[u8], start: usize) -> Scan<(Value<'static>, usize)> {
    if let Some((value, end)) = short_number(text, start) {
        return Ok((Value::Number(value), end));
    }
    let digit_count = |at: usize| {
        let runs = text[at..].as_chunks().0.iter().map(|&lane| non_digits(lane).trailing_zeros() as usize);
        runs.enumerate().find(|(_, run)| *run < 16).map_or(0, |(lanes, run)| 16 * lanes + run)
    };
    let some_digits = |at: usize| match digit_count(at) {
        count @ 1.. => Ok(at + count),
        _ => fail(at, if at == start { Problem::Value } else { Problem::Number }),
    };
    let first = start + usize::from(text[start] == b'-');
    let mut end = some_digits(first)?;
    if text[first] == b'0' && end > first + 1 {
        return fail(first + 1, Problem::Number);
    }
    let is_integer = text[end] != b'.' && text[end] | 0x20 != b'e';
    if text[end] == b'.' {
        end = some_digits(end + 1)?;
    }
    if text[end] | 0x20 == b'e' {
        end = some_digits(end + 1 + usize::from(matches!(text[end + 1], b'+' | b'-')))?;
    }
    // 64-bit ids are common, and the standard parser takes them a digit at a time.
    if is_integer && end - first <= 19 {
        let eights =
            (first..end).step_by(8).map(|at| (u64::from_le_bytes(load(text, at)), (end - at).min(8)));
        let magnitude = i128::from(
            eights
                .fold(0, |sum, (word, count)| sum * POWERS_OF_TEN[count] + eight_digits(word, count as u32)),
        );
        return Ok((Value::integer(if first > start { -magnitude } else { magnitude }), end));
    }
    let spelt = str::from_utf8(&text[start..end]).unwrap_or_default();
    let float = || spelt.parse().ok().filter(|value: &f64| value.is_finite()).map(Value::Number);
    match is_integer.then(|| spelt.parse().ok()).flatten().map(Value::integer).or_else(float) {
        Some(value) => Ok((value, end)),
        None => fail(end, Problem::Number),
    }
}

/// Decodes a scalar that has been scanned before.
pub fn scalar(text: &[u8], at: usize) -> Value<'_> {
    fn checked(utf8: &[u8]) -> &str {
        simdutf8::basic::from_utf8(utf8).expect("scanned before")
    }
    match text[at] {
        b'"' => {
            let mut scratch = Vec::new();
            let found = string(text, at, &mut scratch).expect("scanned before");
            Value::String(match found.length == found.end - at - 2 {
                true => checked(&text[at + 1..found.end - 1]).into(),
                false => checked(found.utf8()).to_owned().into(),
            })
        }
        first @ (b't' | b'f') => Value::Bool(first == b't'),
        _ => number(text, at).expect("scanned before").0,
    }
}
