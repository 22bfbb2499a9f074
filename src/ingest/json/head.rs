//! The first few records of a file, parsed whole, to recognise its envelope by.

use serde_json::Value as Json;

/// One odd record among this many does not decide how a file is read.
pub const RECORDS_LOOKED_AT: usize = 7;

pub struct Head {
    /// The top-level values that could be parsed.
    pub values: Vec<Json>,
    /// The length of the first.
    pub first_length: usize,
    /// As far as the head shows, the file has just one.
    pub is_single: bool,
}

impl Head {
    pub fn of(text: &[u8]) -> Self {
        let (first, first_length) = first_value(text);
        let mut rest = &text[first_length..];
        let is_single = rest.trim_ascii().is_empty();
        let later = std::iter::from_fn(|| {
            // A line is a better guess than its brackets are at where a malformed record ends.
            let mut values = serde_json::Deserializer::from_slice(rest).into_iter::<Json>();
            let value = values.next()?.ok();
            let line = || memchr::memmem::find(&rest[1..], b"\n{").map_or(rest.len(), |at| at + 1);
            rest = &rest[if value.is_some() { values.byte_offset() } else { line() }..];
            Some(value)
        });
        Self {
            values: first.into_iter().chain(later.take(RECORDS_LOOKED_AT - 1).flatten()).collect(),
            first_length,
            is_single,
        }
    }
}

/// The first value and its length. One that runs past the text is closed at its last whole part.
fn first_value(text: &[u8]) -> (Option<Json>, usize) {
    let (mut open, mut cut, mut elements) = (Vec::new(), (0, Vec::new()), 0);
    for (at, byte) in outside_strings(text) {
        match byte {
            // Each closing bracket is two after its opening one in ASCII.
            b'{' | b'[' => open.push(byte + 2),
            b'}' | b']' => {
                open.pop();
                cut.0 = at + 1;
                cut.1.clone_from(&open);
                elements += usize::from(open == b"]");
                if open.is_empty() || elements == RECORDS_LOOKED_AT {
                    break;
                }
            }
            _ => {}
        }
        if open.len() > crate::ingest::MOST_DEPTH as usize {
            break;
        }
    }
    let closed: Vec<u8> = text[..cut.0].iter().chain(cut.1.iter().rev()).copied().collect();
    let value = serde_json::from_slice(&closed).ok();
    let first_line = memchr::memmem::find(text, b"\n{").filter(|_| value.is_none());
    (value, first_line.unwrap_or(if open.is_empty() { cut.0 } else { text.len() }))
}

pub fn outside_strings(text: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    let (mut in_string, mut is_escaped) = (false, false);
    text.iter().copied().enumerate().filter(move |&(_, byte)| {
        let was_escaped = std::mem::replace(&mut is_escaped, false);
        match byte {
            _ if was_escaped => {}
            b'\\' => is_escaped = true,
            b'"' => in_string = !in_string,
            _ => return !in_string,
        }
        false
    })
}
