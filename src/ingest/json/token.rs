//! Strings, numbers and white space. Text is followed by zeros, which no token accepts.

use wide::u8x16;

use crate::cosmos::Value;
use crate::error::Error;
use crate::ingest::MOST_DEPTH;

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
        Error::new(match self {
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
            Self::Depth => return Error::new(format!("nesting is deeper than {MOST_DEPTH} levels")),
            Self::NotAnObject => "expected a document, which is a JSON object",
            Self::NoRecord => "the wrapper does not hold a document (see --unwrap)",
            Self::Attribute => "expected a DynamoDB attribute such as {\"S\": \"text\"}",
        })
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
fn special(chunk: u8x16) -> u8x16 {
    let is = |byte| chunk.simd_eq(u8x16::splat(byte));
    is(b'"') | is(b'\\') | chunk.min(u8x16::splat(0x1f)).simd_eq(chunk)
}

#[inline(always)]
fn special_bits(chunk: &[u8; 32]) -> u32 {
    let half = |at| special(load::<16>(chunk, at).into()).to_bitmask();
    half(0) | half(16) << 16
}

/// The length of text as a JSON string, quotes included.
pub fn escaped_length(text: &[u8]) -> usize {
    let extra = |byte: &u8| match byte {
        b'"' | b'\\' | b'\n' | b'\r' | b'\t' | 8 | 12 => 1,
        0..0x20 => 5,
        _ => 0,
    };
    let (chunks, tail) = text.as_chunks::<16>();
    let mut length = text.len() + 2 + tail.iter().map(extra).sum::<usize>();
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
    pub utf8: &'a [u8],
    /// Just past the closing quote.
    pub end: usize,
    /// How much shorter the shortest spelling is.
    pub saved: usize,
}

/// Reads the string whose opening quote is at `quote`.
#[inline(always)]
pub fn string<'a>(text: &'a [u8], quote: usize, scratch: &'a mut Vec<u8>) -> Scan<Text<'a>> {
    let mut at = quote + 1;
    loop {
        let bits = special_bits(&load(text, at));
        if bits != 0 {
            at += bits.trailing_zeros() as usize;
            break;
        }
        at += 32;
    }
    match text[at] {
        b'"' => Ok(Text { utf8: &text[quote + 1..at], end: at + 1, saved: 0 }),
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

#[inline(never)]
fn unescape<'a>(text: &[u8], mut at: usize, out: &'a mut Vec<u8>) -> Scan<Text<'a>> {
    let (mut length, mut saved) = (0, 0);
    loop {
        if out.len() < length + 64 {
            out.resize(2 * length + 64, 0);
        }
        let chunk = load::<32>(text, at);
        out[length..length + 32].copy_from_slice(&chunk);
        let plain = special_bits(&chunk).trailing_zeros() as usize;
        (at, length) = (at + plain, length + plain);
        if plain == 32 {
            continue;
        }
        match (text[at], text[at + 1]) {
            (b'\\', code) if SHORT_ESCAPES[usize::from(code)] != 0 => {
                out[length] = SHORT_ESCAPES[usize::from(code)];
                (at, length) = (at + 2, length + 1);
            }
            (b'"', _) => return Ok(Text { utf8: &out[..length], end: at + 1, saved }),
            (b'\\', code @ (b'/' | b'u')) => {
                let (c, spelt) = if code == b'/' { ('/', 2) } else { unicode_escape(text, at)? };
                let utf8 = c.encode_utf8(&mut out[length..]).as_bytes();
                saved += spelt - if c.is_ascii() { escaped_length(utf8) - 2 } else { utf8.len() };
                (at, length) = (at + spelt, length + utf8.len());
            }
            (b'\\', _) => return fail(at + 1, Problem::Escape),
            _ => return fail(at, Problem::Control),
        }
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

/// Folds digits into `value` eight at a time, with no branch on how many there are.
#[inline(always)]
fn digits(text: &[u8], mut at: usize, value: &mut u64) -> usize {
    const EACH: u64 = u64::MAX / 255;
    loop {
        let word = u64::from_le_bytes(load(text, at)) ^ (EACH * 0x30);
        let count = ((word.wrapping_add(EACH * 0x76) | word) & (EACH * 0x80)).trailing_zeros() / 8;
        let word = word.unbounded_shl(64 - 8 * count);
        let pairs = (word.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
        let eight = fours.wrapping_mul(10_000 << 32 | 1) >> 32;
        *value = value.wrapping_mul(POWERS_OF_TEN[count as usize]).wrapping_add(eight);
        at += count as usize;
        if count < 8 {
            return at;
        }
    }
}

/// Reads a number, and gives it to `found`. Passing it on keeps the common case in registers.
#[inline(always)]
pub fn number<T>(text: &[u8], start: usize, found: impl Fn(Value<'static>) -> T) -> Scan<(T, usize)> {
    let negative = text[start] == b'-';
    let first = start + usize::from(negative);
    let mut mantissa = 0;
    let point = digits(text, first, &mut mantissa);
    if (point == first) | ((text[first] == b'0') & (point > first + 1)) {
        return fail(point, if point == start { Problem::Value } else { Problem::Number });
    }
    let (mut end, mut value) = (point, mantissa as i64 as f64);
    if text[point] == b'.' {
        end = digits(text, point + 1, &mut mantissa);
        if end == point + 1 {
            return fail(end, Problem::Number);
        }
        value = mantissa as i64 as f64 / POWERS_OF_TEN[(end - point - 1) % 16] as i64 as f64;
    }
    // Up to 15 digits, both sides of the division are exact, so it rounds correctly.
    if end - first > 15 || text[end] | 0x20 == b'e' {
        return long_number(text, start, end).map(|(value, end)| (found(value), end));
    }
    let signed = f64::from_bits(value.to_bits() | u64::from(negative) << 63);
    Ok((found(Value::Number(signed)), end))
}

#[inline(never)]
fn long_number(text: &[u8], start: usize, mut end: usize) -> Scan<(Value<'static>, usize)> {
    if text[end] | 0x20 == b'e' {
        end = digits(text, end + 1 + usize::from(matches!(text[end + 1], b'+' | b'-')), &mut 0);
    }
    let spelt = str::from_utf8(&text[start..end]).unwrap_or_default();
    let float = || spelt.parse().ok().filter(|value: &f64| value.is_finite()).map(Value::Number);
    match spelt.parse().ok().map(Value::integer).or_else(float) {
        Some(value) => Ok((value, end)),
        None => fail(end, Problem::Number),
    }
}

/// Decodes a scalar that has been scanned before.
pub fn scalar(text: &[u8], at: usize) -> Value<'_> {
    match text[at] {
        b'"' => {
            let mut scratch = Vec::new();
            let Text { utf8, end, .. } = string(text, at, &mut scratch).expect("scanned before");
            Value::String(match utf8.len() == end - at - 2 {
                true => simdutf8::basic::from_utf8(&text[at + 1..end - 1]).expect("scanned before").into(),
                false => String::from_utf8_lossy(utf8).into_owned().into(),
            })
        }
        first @ (b't' | b'f') => Value::Bool(first == b't'),
        _ => number(text, at, |value| value).expect("scanned before").0,
    }
}
