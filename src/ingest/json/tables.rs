//! JSON that is one table, but has no object for each row. It would pass for a single document.

use serde_json::Value as Json;

use super::envelope::MANY_RECORDS;
use super::head::{Head, outside_strings};
use crate::data::looks::is_spelt_like_id;
use crate::error::{Error, ErrorKind, Result};

/// This has room for the name of a first member.
const FIRST_NAME_BYTES: usize = 128;
/// Kusto's rows are in an object in a list in the response.
const MOST_STEPS_TO_ROWS: u32 = 3;

pub fn refuse_tables(text: &[u8], head: &Head, is_only_file: bool) -> Result<()> {
    let (what, remedy) = if is_by_columns(text, head) {
        (
            "an object for each column, as pandas writes by default",
            "write it with to_json(orient=\"records\", lines=True)",
        )
    } else if is_only_file && is_of_arrays(head) {
        ("an array for each row", "export it as CSV, or with an object for each row")
    } else {
        return Ok(());
    };
    Err(Error::new(ErrorKind::UnsupportedInput, format!("this JSON has {what}"))
        .help(format!("{remedy}; or, if it is one document, pass --unwrap none")))
}

/// Whether the text is one object with an object for each column of a table, whose members are numbered from 0.
fn is_by_columns(text: &[u8], head: &Head) -> bool {
    let start = &text[..text.len().min(FIRST_NAME_BYTES)];
    if memchr::memmem::find(start, b"{\"0\":").is_none() {
        return false;
    }
    let is_column = |member: &Json| {
        member.as_object().is_some_and(|rows| rows.contains_key("0") && rows.contains_key("1"))
    };
    // A column that runs past the text has no whole part, and so leaves nothing to parse.
    let is_one_long_column =
        || start.starts_with(b"{\"") && !outside_strings(text).any(|(_, byte)| b"}\n".contains(&byte));
    match head.values.first() {
        Some(Json::Object(members)) => head.is_single && members.values().all(is_column),
        _ => is_one_long_column(),
    }
}

fn is_of_arrays(head: &Head) -> bool {
    head.is_single
        && head.values.first().is_some_and(|whole| whole.is_object() && holds_rows(whole, MOST_STEPS_TO_ROWS))
}

fn holds_rows(value: &Json, steps_left: u32) -> bool {
    let are_rows = |(name, member): (&String, &Json)| {
        ["data", "rows", "values"].iter().any(|known| name.eq_ignore_ascii_case(known))
            && member
                .as_array()
                .is_some_and(|rows| rows.len() >= MANY_RECORDS && rows.iter().all(Json::is_array))
    };
    match value {
        _ if steps_left == 0 => false,
        Json::Array(items) => matches!(&items[..], [only] if holds_rows(only, steps_left - 1)),
        Json::Object(members) => {
            !members.keys().any(|name| is_spelt_like_id(name))
                && (members.iter().any(are_rows)
                    || members.values().any(|member| holds_rows(member, steps_left - 1)))
        }
        _ => false,
    }
}
