//! The text that MongoDB's shells print, which looks like JSON and is not.

use super::head::outside_strings;
use crate::error::{Error, ErrorKind};

/// The shells of MongoDB and its tools print values as calls to these.
const SHELL_CALLS: [&str; 11] = [
    "ObjectId(",
    "ISODate(",
    "NumberLong(",
    "NumberInt(",
    "NumberDecimal(",
    "Decimal128(",
    "Long(",
    "UUID(",
    "BinData(",
    "Timestamp(",
    "new Date(",
];

pub fn starts_with_shell_call(text: &[u8]) -> bool {
    SHELL_CALLS.iter().any(|call| text.starts_with(call.as_bytes()))
}

/// Whether the first record is as a MongoDB shell prints it.
pub fn is_shell_text(text: &[u8]) -> bool {
    let starts_so =
        [&b"{"[..], b"[", b"/*", b"//"].iter().any(|start| text.trim_ascii_start().starts_with(start));
    let mut first_record = outside_strings(text).take_while(|&(_, byte)| byte != b'}');
    starts_so
        && first_record.any(|(at, byte)| byte.is_ascii_alphabetic() && starts_with_shell_call(&text[at..]))
}

pub fn shell_text() -> Error {
    Error::new(
        ErrorKind::UnsupportedInput,
        "this is the text of a MongoDB shell, with calls such as ObjectId(...), and not JSON",
    )
    .help("export it with mongoexport or mongodump, or print each document with EJSON.stringify")
}
