//! What is wrong with a malformed record, and how far it reaches.
//!
//! A record may be skipped only if it surely is one record. A stray quote or bracket can make thousands look like one.

use super::brackets::{Until, extent};
use super::shell::{shell_text, starts_with_shell_call};
use super::token::{Problem, Syntax, is_space, skip_space};
use crate::data::newlines;
use crate::error::{Error, ErrorKind};
use crate::ingest::block::{Block, Fault, PADDING};

/// Where the next top-level value starts, given the text from a malformed one on.
pub fn value_length(rest: &[u8]) -> Option<usize> {
    let length = length_on_line(rest);
    // A record goes on below if what follows is not the start of another.
    let goes_on = rest[..length].trim_ascii() == b"{"
        || matches!(rest[length..], [b'\n', b' ' | b'\t' | b'"' | b']' | b'}', ..] if !rest[..length].trim_ascii().ends_with(b"}"));
    let length = if goes_on { memchr::memmem::find(rest, b"\n{").unwrap_or(rest.len()) } else { length };
    (!has_object_after(b'}', &rest[..length])).then_some(length)
}

/// Up to the end of the line, or to an object that follows on it. A line may hold the whole block, so more of it is
/// looked at only as that is needed.
fn length_on_line(rest: &[u8]) -> usize {
    let mut most = 256;
    loop {
        let part = &rest[..rest.len().min(most)];
        let line = memchr::memchr(b'\n', part).or((part.len() == rest.len()).then_some(rest.len()));
        let padded = [&part[..line.unwrap_or(part.len())], &[0; PADDING]].concat();
        let whole = extent(&padded, Until::FirstValue).whole;
        if let Some(length) = whole.filter(|&end| padded[skip_space(&padded, end)] == b'{').or(line) {
            return length;
        }
        most *= 4;
    }
}

/// The length of a malformed object or array that is an element of an array.
pub fn element_length(padded: &[u8]) -> Option<usize> {
    let text = &padded[..extent(padded, Until::FirstValue).whole?];
    let may_hold_others = has_object_after(b',', text) || has_object_after(b'}', text);
    (!may_hold_others || has_sound_frame(text)).then_some(text.len())
}

fn has_object_after(mark: u8, text: &[u8]) -> bool {
    memchr::memchr_iter(mark, text).any(|at| text[at + 1..].trim_ascii_start().starts_with(b"{"))
}

/// Whether the quotes and brackets are where JSON has them, so that the fault is only inside a name or a value.
fn has_sound_frame(text: &[u8]) -> bool {
    let (mut open, mut previous) = (Vec::new(), b'[');
    let mut bytes = text.iter().copied().filter(|&byte| !is_space(byte));
    while let Some(byte) = bytes.next() {
        let is_in_place = match byte {
            _ if previous == b'"' && !b":,]}".contains(&byte) => false,
            b'"' => {
                while let Some(b'\\') = bytes.find(|byte| b"\"\\".contains(byte)) {
                    bytes.next();
                }
                b"{[:,".contains(&previous)
            }
            b'{' | b'[' => {
                let is_value =
                    if open.last() == Some(&b'{') { previous == b':' } else { b"[,".contains(&previous) };
                open.push(byte);
                is_value
            }
            b'}' => open.pop() == Some(b'{'),
            b']' => open.pop() == Some(b'['),
            _ => true,
        };
        if !is_in_place {
            return false;
        }
        previous = byte;
    }
    true
}

/// `can_be_skipped` says whether to offer `--skip-invalid`.
pub fn describe(block: &Block, record: usize, syntax: Syntax, can_be_skipped: bool) -> Fault {
    let (text, at) = (block.text(), (syntax.at as usize).min(block.text().len()));
    let record = record.min(at);
    let line_end = memchr::memchr(b'\n', &text[record..]).map_or(text.len(), |length| record + length);
    // A cut line swallows the next record, so the grammar fails only later.
    let is_cut_line =
        at >= line_end && text[line_end..].trim_ascii_start().starts_with(b"{") && text[record] == b'{';
    let is_cut = is_cut_line || text[at..].trim_ascii().is_empty();
    let skip = match can_be_skipped {
        true => ", or pass --skip-invalid to count such records and go on",
        false => "; it cannot be skipped, because it may hide any number of documents",
    };
    if syntax.problem == Problem::SecondList {
        return block.fault(at, syntax.problem.error());
    }
    if starts_with_shell_call(&text[at..]) {
        return block.fault(at, shell_text());
    }
    if is_cut && !matches!(syntax.problem, Problem::Depth | Problem::NotAnObject) {
        let at = if is_cut_line { record } else { text.trim_ascii_end().len() };
        let cause =
            Error::new(ErrorKind::MalformedInput, "the JSON is cut short: a record or array is not closed");
        return block.fault(at, cause.help(format!("export the data again{skip}")));
    }
    let mut cause = syntax.problem.error();
    if syntax.problem == Problem::Value
        && [&b"NaN"[..], b"Infinity"].iter().any(|word| text[at..].starts_with(word))
    {
        cause = Error::new(
            ErrorKind::MalformedInput,
            "NaN and Infinity are not JSON, and Cosmos DB refuses them",
        );
    }
    match memchr::memrchr(b'\n', &text[..at]) {
        Some(newline) => cause.message += &format!(" at column {}", at - newline),
        None => cause.message += &format!(" at byte {}", block.offset + at as u64 + 1),
    }
    let lines_back = newlines(&text[record..at]);
    if lines_back > 0 {
        cause.message += &format!(", {} into the record", crate::units::plural(lines_back as f64, "line"));
    }
    let mend = match syntax.problem {
        Problem::Utf8 => "save the file as UTF-8",
        Problem::NoRecord => {
            "name the place with --unwrap, by its members and with no index such as /0; or mend the record"
        }
        _ => "mend the record",
    };
    block.fault(at, cause.help(format!("{mend}{skip}")))
}
