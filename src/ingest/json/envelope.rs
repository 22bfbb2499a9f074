//! Works out, from the head of a file, where its documents are and how their values are spelt.

use serde_json::{Map, Value as Json};

use crate::cosmos::limits::ITEM_BYTES;
use crate::ingest::Unwrap;

type Object = Map<String, Json>;

/// What people call the array of records in a response.
const LIST_NAMES: [&str; 14] = [
    "data",
    "docs",
    "documents",
    "entries",
    "features",
    "hits",
    "items",
    "list",
    "records",
    "response",
    "result",
    "results",
    "rows",
    "value",
];
/// Parts of the names of members that describe a response rather than belong to a document.
const ABOUT_THE_RESPONSE: [&str; 38] = [
    "bbox",
    "bookmark",
    "capacity",
    "context",
    "continuation",
    "count",
    "crs",
    "cursor",
    "error",
    "export",
    "found",
    "generated",
    "lastevaluated",
    "limit",
    "link",
    "max_score",
    "message",
    "meta",
    "more",
    "next",
    "object",
    "odata",
    "offset",
    "pag",
    "prev",
    "request",
    "schema",
    "scroll",
    "seq",
    "shards",
    "size",
    "start",
    "status",
    "success",
    "timed_out",
    "token",
    "took",
    "total",
];
/// An array this long is a table, whatever stands beside it.
const MANY_RECORDS: usize = 20;
const MOST_NAMES: usize = 4;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dialect {
    /// The members that lead from a top-level value to the documents. Arrays on the way are flattened.
    pub names: Vec<String>,
    /// How many of the names lead to the innermost array, if there is one.
    pub list_level: Option<usize>,
    /// Values are DynamoDB attributes.
    pub typed: bool,
    /// Elasticsearch action lines stand between the documents.
    pub bulk: bool,
    /// The length of a first line that describes the backup.
    pub header_bytes: usize,
}

/// What is known of the file beyond its head.
#[derive(Clone, Copy)]
struct Setting {
    /// It has one top-level value, and no other file is being read.
    is_alone: bool,
    /// Its first value is too large to be a document.
    is_huge: bool,
}

impl Dialect {
    /// `head` is the start of a file of at least `file_bytes`.
    pub fn detect(head: &[u8], file_bytes: u64, is_only_file: bool, unwrap: &Unwrap) -> Self {
        let (first, length) = first_value(head);
        let is_single = head[length..].trim_ascii().is_empty();
        let mut dialect = Self { list_level: first.is_array().then_some(0), ..Self::default() };
        let mut record = match unwrap {
            Unwrap::Nothing => return dialect,
            Unwrap::At(path) => {
                dialect.names = path.names().iter().map(ToString::to_string).collect();
                dialect.names.iter().fold(flatten(&first), |value, name| flatten(&value[name]))
            }
            Unwrap::Auto => flatten(&first),
        };
        if *unwrap == Unwrap::Auto {
            if first["name"] == "@cloudant/couchbackup" {
                return Self { header_bytes: length, ..dialect };
            }
            dialect.bulk = is_bulk_action(head.trim_ascii_start()) && !is_single;
            let is_one_object = is_single && first.is_object();
            let mut setting = Setting {
                is_alone: is_one_object && is_only_file,
                is_huge: is_one_object && file_bytes > ITEM_BYTES.into(),
            };
            while let Some(name) = record.as_object().and_then(|object| wrapped_member(object, setting))
                && dialect.names.len() < MOST_NAMES
            {
                dialect.names.push(name.into());
                let is_in_list = record[name].is_array();
                if is_in_list {
                    setting = Setting { is_alone: false, is_huge: false };
                    dialect.list_level = Some(dialect.names.len());
                }
                record = flatten(&record[name]);
                // Inside the list, only an exporter's own wrappers are still envelope.
                if is_in_list && record.as_object().and_then(exporter_member).is_none() {
                    break;
                }
            }
        }
        dialect.typed = record.as_object().is_some_and(is_typed);
        dialect
    }

    /// What was unwrapped, for the report.
    pub fn describe(&self) -> Option<String> {
        let place = self.names.iter().fold(crate::data::Path::default(), |path, name| path.child(name));
        let steps = [
            (!self.names.is_empty(), format!("took the documents from {place}")),
            (self.typed, "read DynamoDB attributes as plain values".into()),
            (self.bulk, "left out Elasticsearch action lines".into()),
            (self.header_bytes > 0, "left out the backup's header line".into()),
        ];
        let taken: Vec<_> = steps.into_iter().filter_map(|(taken, step)| taken.then_some(step)).collect();
        (!taken.is_empty()).then(|| crate::units::list(taken))
    }
}

/// Whether the text starts with `{"index": {"_id": ...` or the like.
pub fn is_bulk_action(text: &[u8]) -> bool {
    fn after<'a>(text: &'a [u8], tokens: &[&str]) -> Option<&'a [u8]> {
        tokens.iter().find_map(|token| text.trim_ascii_start().strip_prefix(token.as_bytes()))
    }
    let steps: [&[&str]; 4] =
        [&["{"], &["\"index\"", "\"create\"", "\"update\"", "\"delete\""], &[":"], &["{"]];
    steps.iter().try_fold(text, |text, tokens| after(text, tokens)).is_some_and(|text| {
        let is_bare = after(text, &["}"]).and_then(|text| after(text, &["}"])).is_some();
        is_bare || after(text, &["\"_", "\"routing\"", "\"pipeline\"", "\"retry_on_conflict\""]).is_some()
    })
}

fn flatten(value: &Json) -> &Json {
    if value.is_array() { &value[0] } else { value }
}

fn is_typed(item: &Object) -> bool {
    let is_attribute =
        |value: &Json| match value.as_object().map(|object| (object.len(), object.iter().next())) {
            Some((1, Some((tag, inner)))) => match tag.as_str() {
                "S" | "N" | "B" => inner.is_string(),
                "BOOL" | "NULL" => inner.is_boolean(),
                "L" | "SS" | "NS" | "BS" => inner.is_array(),
                tag => tag == "M" && inner.is_object(),
            },
            _ => false,
        };
    !item.is_empty() && item.values().all(is_attribute)
}

/// The member that a known exporter puts its documents in.
fn exporter_member(object: &Object) -> Option<&'static str> {
    let has = |name: &str| object.contains_key(name);
    let holds_item =
        |name: &str| object.get(name).and_then(|value| flatten(value).as_object()).is_some_and(is_typed);
    let known = [
        ("_source", has("_index") || has("_id")),
        ("doc", has("id") && (has("key") && has("value") || has("changes"))),
        ("features", object.get("type").is_some_and(|kind| kind == "FeatureCollection")),
        ("Documents", has("_rid") && !has("id")),
        ("DataModel", has("ModelName")),
        ("TableData", has("TableName")),
        ("PutRequest", object.len() == 1),
        ("Item", holds_item("Item")),
        ("Items", holds_item("Items")),
        ("NewImage", holds_item("NewImage")),
    ];
    known
        .into_iter()
        .find(|&(name, fits)| {
            fits && object.get(name).is_some_and(|value| value.is_object() || value.is_array())
        })
        .map(|(name, _)| name)
}

fn wrapped_member(object: &Object, setting: Setting) -> Option<&str> {
    exporter_member(object).or_else(|| list_member(object, setting).map(|(name, _)| name))
}

/// The member that holds the records, if the object is only a wrapping round them, and how many there are.
fn list_member(object: &Object, setting: Setting) -> Option<(&str, usize)> {
    if object.keys().any(|name| name.trim_start_matches('_').eq_ignore_ascii_case("id")) {
        return None;
    }
    let is_list_name = |name: &str| LIST_NAMES.contains(&name.to_lowercase().as_str());
    let records = |name: &str, value: &Json| match value {
        Json::Array(items) if items.is_empty() => is_list_name(name).then_some(0),
        Json::Array(items) => items.iter().all(Json::is_object).then_some(items.len()),
        Json::Object(inner) if is_list_name(name) || object.len() == 1 => {
            list_member(inner, setting).map(|(_, n)| n)
        }
        _ => None,
    };
    let lists = object.iter().filter_map(|(name, value)| Some((name.as_str(), records(name, value)?)));
    let (name, count) = lists.max_by_key(|&(name, count)| (count, is_list_name(name)))?;

    let mut others = object.keys().filter(|other| *other != name).map(|other| other.to_lowercase());
    let is_about_response = |other: &str| {
        let is_part = |part: &&str| other.starts_with(part) || other.contains(&format!("_{part}"));
        other.starts_with(['_', '@', '$'])
            || ["ok", "kind", "version", "hasmore", "scannedcount", "numfound", "responseheader"]
                .contains(&other)
            || (ABOUT_THE_RESPONSE.iter().any(is_part) && !other.starts_with("country"))
    };
    let is_only_wrapping = others.clone().all(|other| is_about_response(&other));
    let names_an_entity = others.any(|other| other.ends_with("id") && !is_about_response(&other));
    let is_request = object[name][0].get("PutRequest").is_some();
    let is_wrapper = (is_only_wrapping
        && (is_list_name(name) || is_request || setting.is_alone || count >= MANY_RECORDS))
        || (!names_an_entity
            && (setting.is_huge
                || (setting.is_alone && (count >= MANY_RECORDS || is_list_name(name) && count > 1))));
    is_wrapper.then_some((name, count))
}

/// The first value in the head and its length. One that runs past the head is closed at its last whole part.
fn first_value(head: &[u8]) -> (Json, usize) {
    let (mut open, mut in_string, mut escaped) = (Vec::new(), false, false);
    let mut cut = (0, 0);
    for (at, &byte) in head.iter().enumerate() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'{' | b'[' => open.push(byte + 2),
            b'}' | b']' => {
                open.pop();
                cut = (at + 1, open.len());
                // Of a top-level array, the first element is enough.
                if open.is_empty() || open == b"]" {
                    break;
                }
            }
            _ => {}
        }
    }
    let closers = open[..cut.1].iter().rev();
    let closed: Vec<u8> = head[..cut.0].iter().chain(closers).copied().collect();
    (serde_json::from_slice(&closed).unwrap_or_default(), if open.is_empty() { cut.0 } else { head.len() })
}
