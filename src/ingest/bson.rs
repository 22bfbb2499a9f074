//! mongodump's BSON, rewritten as the plain JSON Lines that would be loaded.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use bson::spec::BinarySubtype;
use bson::{RawBsonRef, RawDocument};

use super::block::{BLOCK_BYTES, Block, Fault, OnInvalid, Window};
use super::spelling::{date_text, uuid_text};
use super::{MOST_DEPTH, MOST_RECORD_BYTES};
use crate::error::{Error, ErrorKind};

const EMPTY_DOCUMENT_BYTES: usize = 5;

fn document_length(bytes: &[u8]) -> Option<usize> {
    bytes.first_chunk().map(|&length| u32::from_le_bytes(length) as usize)
}

pub fn is_bson(head: &[u8]) -> bool {
    let is_type = |tag: &u8| matches!(tag, 1..=0x13 | 0x7f | 0xff);
    document_length(head).is_some_and(|length| {
        let is_closed = head.get(length.wrapping_sub(1)).is_none_or(|&last| last == 0);
        // The first name is text, which UTF-16 would break with a zero.
        let is_named = head.get(4).is_some_and(is_type) && head.get(5).is_some_and(|&byte| byte > b' ');
        (EMPTY_DOCUMENT_BYTES..MOST_RECORD_BYTES).contains(&length) && is_closed && is_named
    })
}

/// Cuts a stream between documents. A block's `first_line` is the number of its first document.
pub fn split<'a>(mut window: Window<'a, '_>, emit: &mut dyn FnMut(Block<'a>) -> bool) -> Result<(), Fault> {
    let mut number = 1;
    window.unread.first_line = None;
    loop {
        window.fill(BLOCK_BYTES)?;
        let (text, mut end, mut count) = (window.text(), 0, 0);
        while let Some(length) = document_length(&text[end..])
            && (EMPTY_DOCUMENT_BYTES..=text.len() - end).contains(&length)
        {
            (end, count) = (end + length, count + 1);
        }
        let is_plausible = |length| (EMPTY_DOCUMENT_BYTES..=MOST_RECORD_BYTES).contains(&length);
        if count > 0 {
            let mut block = window.take(end);
            block.first_line = Some(number);
            number += count;
            if !emit(block) {
                return Ok(());
            }
        } else if text.is_empty() {
            return Ok(());
        } else if !window.ended && document_length(text).is_some_and(is_plausible) {
            window.grow()?;
        } else {
            let cause = Error::new(ErrorKind::MalformedInput, "the BSON is cut short or damaged")
                .help("run mongodump again");
            return Err(Fault { offset: window.unread.offset, first_line: Some(number), lines_in: 0, cause });
        }
    }
}

/// Writes a line for each document. A bad one that may be skipped leaves its line empty.
pub fn to_json(block: &Block, out: &mut Vec<u8>, on_invalid: OnInvalid) -> Result<(), Fault> {
    out.clear();
    let (mut rest, mut lines_in) = (block.text(), 0);
    while let Some((bytes, after)) = document_length(rest).and_then(|length| rest.split_at_checked(length)) {
        let start = out.len();
        let document = RawDocument::from_bytes(bytes).map_err(Into::into);
        if let Err(error) = document.and_then(|document| container(document, b"{}", 0, out)) {
            // A wrong length makes many documents look like one, whose members then stop short of its end.
            let is_surely_one = RawDocument::from_bytes(bytes)
                .is_ok_and(|whole| whole.iter_elements().all(|member| member.is_ok()));
            let skip =
                if is_surely_one { ", or pass --skip-invalid to count such documents and go on" } else { "" };
            let cause =
                Error::new(ErrorKind::MalformedInput, format!("the BSON document is malformed ({error})"))
                    .help(format!("run mongodump again{skip}"));
            let fault = Fault { offset: block.offset, first_line: block.first_line, lines_in, cause };
            if !is_surely_one || !on_invalid(&|| fault.clone()) {
                return Err(fault);
            }
            out.truncate(start);
        }
        out.push(b'\n');
        (rest, lines_in) = (after, lines_in + 1);
    }
    Ok(())
}

type Written = Result<(), Box<dyn std::error::Error>>;

/// An array is stored as a document whose names are its indexes.
fn container(document: &RawDocument, brackets: &[u8; 2], depth: u32, out: &mut Vec<u8>) -> Written {
    if depth > MOST_DEPTH {
        return Err(format!("nesting is deeper than {MOST_DEPTH} levels").into());
    }
    out.push(brackets[0]);
    for member in document.iter_elements() {
        let member = member.as_ref().map_err(ToString::to_string)?;
        if brackets == b"{}" {
            string(member.key().as_str(), out);
            out.push(b':');
        }
        write(member.value().as_ref().map_err(ToString::to_string)?, depth, out)?;
        out.push(b',');
    }
    out.pop_if(|last| *last == b',');
    out.push(brackets[1]);
    Ok(())
}

fn plain(value: impl serde::Serialize, out: &mut Vec<u8>) {
    serde_json::to_writer(out, &value).expect("memory is writable");
}

#[inline]
fn string(text: &str, out: &mut Vec<u8>) {
    if text.bytes().fold(false, |found, byte| found | (byte < b' ') | (byte == b'"') | (byte == b'\\')) {
        return plain(text, out);
    }
    out.push(b'"');
    out.extend_from_slice(text.as_bytes());
    out.push(b'"');
}

#[inline(always)]
fn write(value: &RawBsonRef, depth: u32, out: &mut Vec<u8>) -> Written {
    match *value {
        RawBsonRef::Document(document) => container(document, b"{}", depth + 1, out)?,
        RawBsonRef::Array(array) => {
            container(RawDocument::from_bytes(array.as_bytes())?, b"[]", depth + 1, out)?
        }
        RawBsonRef::String(text) | RawBsonRef::Symbol(text) | RawBsonRef::JavaScriptCode(text) => {
            string(text, out)
        }
        RawBsonRef::JavaScriptCodeWithScope(script) => plain(script.code, out),
        RawBsonRef::RegularExpression(regex) => plain(regex.pattern.as_str(), out),
        RawBsonRef::Boolean(value) => plain(value, out),
        RawBsonRef::Int32(value) => plain(value, out),
        RawBsonRef::Int64(value) => plain(value, out),
        RawBsonRef::Double(value) if value.is_finite() => plain(value, out),
        RawBsonRef::Double(value) => plain(value.to_string().replace("inf", "Infinity"), out),
        RawBsonRef::Decimal128(value) => write!(out, r#"{{"$numberDecimal":"{value}"}}"#)?,
        RawBsonRef::ObjectId(id) => string(&id.to_hex(), out),
        RawBsonRef::Binary(binary) => match binary.bytes.try_into() {
            Ok(uuid) if binary.subtype == BinarySubtype::Uuid => string(&uuid_text(uuid), out),
            _ => plain(BASE64_STANDARD.encode(binary.bytes), out),
        },
        RawBsonRef::Timestamp(stamp) => plain(u64::from(stamp.time) << 32 | u64::from(stamp.increment), out),
        RawBsonRef::DateTime(time) => string(&date_text(time.timestamp_millis()), out),
        RawBsonRef::Null
        | RawBsonRef::Undefined
        | RawBsonRef::MinKey
        | RawBsonRef::MaxKey
        | RawBsonRef::DbPointer(_) => {
            plain((), out);
        }
    }
    Ok(())
}
