//! Writes a column as JSON text, for the types whose paths differ from row to row: maps, Variant, JSON and unions.
//! The JSON scanner then finds those paths, as it does in any document.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_schema::extension::{ExtensionType, Json};
use arrow_schema::{ArrowError, DataType, Field};
use parquet::variant::{VariantArray, VariantType, unshred_variant, variant_to_json};
use serde::de::IgnoredAny;

use super::lists::Lists;
use super::scalars;
use crate::data::Value;
use crate::ingest::spelling::interval_text;

/// Marks twelve bytes that hold Parquet's months, days and milliseconds.
pub const INTERVAL_EXTENSION: &str = "pkadvise.interval";

type Result<T> = std::result::Result<T, ArrowError>;

/// Each row's JSON, end to end.
#[derive(Default)]
pub struct Texts {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

/// Whether a column can be read only as text. A map in a list has no paths, and is sized without it.
pub fn is_needed(field: &Field) -> bool {
    has_any(field, true)
}

fn has_any(field: &Field, has_paths: bool) -> bool {
    matches!(field.extension_type_name(), Some(VariantType::NAME | Json::NAME | INTERVAL_EXTENSION))
        || match field.data_type() {
            DataType::Struct(members) => members.iter().any(|member| has_any(member, has_paths)),
            DataType::Map(entries, _) => has_paths || has_any(entries, false),
            DataType::List(item) | DataType::LargeList(item) | DataType::FixedSizeList(item, _) => {
                has_any(item, false)
            }
            data_type => matches!(data_type, DataType::Union(..)),
        }
}

impl Texts {
    pub fn of(field: &Field, array: &ArrayRef) -> Result<Self> {
        Ok(match (field.extension_type_name(), array.data_type()) {
            (Some(VariantType::NAME), _) => {
                let json = variant_to_json(&unshred_variant(&VariantArray::try_new(array)?)?.into())?;
                Self::each(&json, |row, out| write_finite(json.value(row), out))
            }
            (Some(Json::NAME), _) => Self::each(array, |row, out| match scalars::value(array, row) {
                Value::String(json) if serde_json::from_str::<IgnoredAny>(&json).is_ok() => {
                    out.extend(json.as_bytes())
                }
                value => write(&value, out),
            }),
            (Some(INTERVAL_EXTENSION), DataType::FixedSizeBinary(12)) => Self::each(array, |row, out| {
                let parts = array.as_fixed_size_binary().value(row).as_chunks().0;
                let [months, days, milliseconds] = [0, 1, 2].map(|part| u32::from_le_bytes(parts[part]));
                write(
                    &Value::String(
                        interval_text(months.into(), days.into(), f64::from(milliseconds) / 1e3).into(),
                    ),
                    out,
                );
            }),
            (_, DataType::Struct(fields)) => {
                let members = fields.iter().zip(array.as_struct().columns());
                let members =
                    members.map(|(field, array)| Ok((quoted(field.name()), Self::of(field, array)?)));
                let members: Vec<_> = members.collect::<Result<_>>()?;
                Self::each(array, |row, out| {
                    enclose(b"{}", &members, out, |(name, values), out| member(name, values.get(row), out));
                })
            }
            (_, DataType::Union(fields, _)) => {
                let union = array.as_union();
                let choices = fields.iter().map(|(id, field)| Ok((id, Self::of(field, union.child(id))?)));
                let choices: std::collections::BTreeMap<_, _> = choices.collect::<Result<_>>()?;
                Self::each(array, |row, out| {
                    out.extend(choices[&union.type_id(row)].get(union.value_offset(row)))
                })
            }
            _ => match Lists::of(array) {
                Some(maps) if maps.is_map => Self::of_maps(array, &maps)?,
                Some(lists) => Self::of_lists(array, &lists)?,
                None => Self::each(array, |row, out| write(&scalars::value(array, row), out)),
            },
        })
    }

    fn of_lists(array: &ArrayRef, lists: &Lists) -> Result<Self> {
        let items = Self::of(lists.item, &lists.items)?;
        Ok(Self::each(array, |row, out| {
            enclose(b"[]", lists.range(row), out, |at, out| out.extend(items.get(at)))
        }))
    }

    fn of_maps(array: &ArrayRef, maps: &Lists) -> Result<Self> {
        let entries = maps.items.as_struct();
        let part = |place: usize| Self::of(&entries.fields()[place], entries.column(place));
        let (names, values) = (part(0)?, part(1)?);
        Ok(Self::each(array, |row, out| {
            enclose(b"{}", maps.range(row), out, |at, out| match names.get(at) {
                name @ [b'"', ..] => member(name, values.get(at), out),
                name => member(&quoted(&String::from_utf8_lossy(name)), values.get(at), out),
            });
        }))
    }

    fn each(array: &dyn Array, write_row: impl Fn(usize, &mut Vec<u8>)) -> Self {
        let mut texts = Self::default();
        for row in 0..array.len() {
            if array.is_null(row) {
                texts.bytes.extend(b"null")
            } else {
                write_row(row, &mut texts.bytes)
            }
            texts.ends.push(texts.bytes.len());
        }
        texts
    }

    pub fn get(&self, row: usize) -> &[u8] {
        &self.bytes[row.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[row]]
    }
}

/// The library writes NaN and infinity as Rust does, which is not JSON. They become null, as in any other column.
fn write_finite(json: &str, out: &mut Vec<u8>) {
    if !json.contains("NaN") && !json.contains("inf") {
        return out.extend(json.as_bytes());
    }
    let (mut rest, mut is_in_string) = (json.as_bytes(), false);
    while let [byte, ..] = *rest {
        let word = ["NaN", "inf", "-inf"]
            .into_iter()
            .find(|word| !is_in_string && rest.starts_with(word.as_bytes()));
        let length = word.map_or(1 + usize::from(byte == b'\\'), str::len).min(rest.len());
        is_in_string ^= byte == b'"';
        out.extend(if word.is_some() { b"null" } else { &rest[..length] });
        rest = &rest[length..];
    }
}

fn enclose<T>(
    brackets: &[u8; 2],
    items: impl IntoIterator<Item = T>,
    out: &mut Vec<u8>,
    write_item: impl Fn(T, &mut Vec<u8>),
) {
    out.push(brackets[0]);
    for item in items {
        write_item(item, out);
        out.push(b',');
    }
    out.pop_if(|last| *last == b',');
    out.push(brackets[1]);
}

fn member(name: &[u8], value: &[u8], out: &mut Vec<u8>) {
    [name, b":", value].into_iter().for_each(|part| out.extend(part));
}

pub fn quoted(text: &str) -> Vec<u8> {
    serde_json::to_vec(text).expect("a string is JSON")
}

/// A number that JSON cannot spell is written as null. `non_finite` finds those that a column stores as numbers.
pub fn write(value: &Value, out: &mut Vec<u8>) {
    let written = match value {
        Value::String(text) => serde_json::to_writer(out, text),
        Value::UnsafeInteger(integer) => serde_json::to_writer(out, integer),
        other => serde_json::to_writer(out, &other.to_json()),
    };
    written.expect("memory is writable");
}
