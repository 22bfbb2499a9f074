//! Knows what pkadvise has written, in any release. Such a file is never data, and is the only kind that an output
//! may replace. `tests/suite/outputs.rs` checks every format against this.

use std::io::Read;

use super::format::decoded;

/// The first lines tell.
const HEAD_BYTES: u64 = 2048;

/// Each output starts with the first of a pair, and has the second soon after.
const OPENINGS: [(&str, &str); 9] = [
    ("{\n  \"schema_version\": 1,\n  \"run\": {", "\"version\""),
    ("{\n  \"schema_version\": 1,\n  \"input\": {", "\"documents\""),
    ("<!DOCTYPE html>", "content=\"default-src 'none'; style-src 'unsafe-inline'\">"),
    ("## ", " of JSON, "),
    ("# Create the container", "physical partition"),
    ("// Create the container", "physical partition"),
    ("{\n  \"$schema\": \"https://schema.management.azure.com/", "\"comments\": \"Create the container"),
    ("Recommended key: ", " of JSON, "),
    ("No key passes", " of JSON, "),
];

/// A test in `rules/` checks that none is missing.
const AUDIT_RULES: &str = "duplicate-id empty-key id-in-several-partitions invalid-id item-too-large key-too-long \
    key-variants missing-id missing-key mixed-type-key nesting-too-deep non-finite-number non-scalar-key null-key \
    unsafe-integer-key";

/// A file that cannot be read is not known to be ours.
pub fn is_own_output(file: impl Read) -> bool {
    let mut head = Vec::new();
    _ = decoded(file).take(HEAD_BYTES).read_to_end(&mut head);
    let head = String::from_utf8_lossy(&head).replace("\r\n", "\n");
    let is_of_one_key = || {
        let is_totals = |line: &str| {
            (line.starts_with("From ") || line.starts_with("Checked ")) && line.contains(" of JSON, ")
        };
        ["/", "Go for ", "No go for "].iter().any(|start| head.starts_with(start))
            && head.lines().take(5).any(is_totals)
    };
    OPENINGS.iter().any(|(start, later)| head.starts_with(start) && head.contains(later))
        || is_of_one_key()
        || is_places(&head)
}

/// A linter's log has the same members as a file of places, but other rules.
fn is_places(head: &str) -> bool {
    let first = head.lines().next().and_then(|line| serde_json::from_str::<serde_json::Map<_, _>>(line).ok());
    first.is_some_and(|place| {
        place.keys().eq(["file", "line", "rule"])
            && AUDIT_RULES.split_whitespace().any(|rule| place["rule"] == rule)
    })
}
