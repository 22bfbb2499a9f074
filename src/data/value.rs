//! What a document holds at a path.

use std::borrow::Cow;

use super::ValueHash;
use crate::cosmos::epk::Component;
use crate::cosmos::limits::SAFE_INTEGER;

/// Absent, null and `""` are three values; 1 and 1.0 are one.
#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    Absent,
    Null,
    NonScalar,
    Bool(bool),
    Number(f64),
    /// An integer past 2^53, which the service would round.
    UnsafeInteger(i128),
    String(Cow<'a, str>),
}

impl<'a> Value<'a> {
    #[inline(always)]
    pub fn integer(value: i128) -> Self {
        match value.unsigned_abs() > u128::from(SAFE_INTEGER) {
            true => Self::UnsafeInteger(value),
            false => Self::Number(value as i64 as f64),
        }
    }

    #[inline(always)]
    pub fn hash(&self) -> ValueHash {
        match *self {
            Self::Absent => ValueHash::ABSENT,
            Self::Null => ValueHash::NULL,
            Self::NonScalar => ValueHash::NON_SCALAR,
            Self::Bool(value) => ValueHash::of_bool(value),
            Self::Number(value) => ValueHash::of_number(value),
            Self::UnsafeInteger(value) => ValueHash::of_unsafe_integer(value),
            Self::String(ref text) => ValueHash::of_string(text.as_bytes()),
        }
    }

    /// The value as the service would hold it.
    pub fn rounded(self) -> Self {
        match self {
            Self::UnsafeInteger(value) => Self::Number(value as f64),
            other => other,
        }
    }

    /// What the service hashes. It takes an object or an array for a value that is absent.
    pub fn key_component(&self) -> Component<'_> {
        match *self {
            Self::Absent | Self::NonScalar => Component::Undefined,
            Self::Null => Component::Null,
            Self::Bool(value) => Component::Bool(value),
            Self::Number(value) => Component::Number(value),
            Self::UnsafeInteger(value) => Component::Number(value as f64),
            Self::String(ref text) => Component::String(text),
        }
    }

    pub fn into_owned(self) -> Value<'static> {
        match self {
            Self::Absent => Value::Absent,
            Self::Null => Value::Null,
            Self::NonScalar => Value::NonScalar,
            Self::Bool(value) => Value::Bool(value),
            Self::Number(value) => Value::Number(value),
            Self::UnsafeInteger(value) => Value::UnsafeInteger(value),
            Self::String(text) => Value::String(text.into_owned().into()),
        }
    }

    /// The value as JSON. Absent is `{}`, as in the service's own headers, and a non-scalar is `[]`.
    pub fn to_json(&self) -> serde_json::Value {
        match *self {
            Self::Absent => serde_json::json!({}),
            Self::Null => serde_json::Value::Null,
            Self::NonScalar => serde_json::json!([]),
            Self::Bool(value) => value.into(),
            Self::Number(value) if value as i64 as f64 == value => (value as i64).into(),
            Self::Number(value) => value.into(),
            Self::UnsafeInteger(value) => Self::Number(value as f64).to_json(),
            Self::String(ref text) => text.as_ref().into(),
        }
    }

    /// A string's own text, and anything else as JSON.
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::String(text) => Cow::Borrowed(text),
            Self::UnsafeInteger(value) => value.to_string().into(),
            other => other.to_json().to_string().into(),
        }
    }

    /// Appends a compact form, with a string cut to `most_bytes`.
    pub fn pack(&self, most_bytes: u16, out: &mut Vec<u8>) {
        match *self {
            Self::Absent => out.push(0),
            Self::Null => out.push(1),
            Self::NonScalar => out.push(2),
            Self::Bool(value) => out.push(3 + u8::from(value)),
            Self::Number(value) => {
                out.push(5);
                out.extend((value + 0.0).to_le_bytes());
            }
            Self::UnsafeInteger(value) => {
                out.push(6);
                out.extend(value.to_le_bytes());
            }
            Self::String(ref text) => {
                let length = text.floor_char_boundary(most_bytes.into());
                out.extend([7, length as u8, (length >> 8) as u8]);
                out.extend(&text.as_bytes()[..length]);
            }
        }
    }

    /// The length of the packed value at the start of `packed`.
    pub fn packed_length(packed: &[u8]) -> usize {
        match packed[0] {
            5 => 9,
            6 => 17,
            7 => 3 + usize::from(u16::from_le_bytes([packed[1], packed[2]])),
            _ => 1,
        }
    }

    /// Takes one value that [`Self::pack`] wrote.
    pub fn unpack(packed: &mut &'a [u8]) -> Self {
        let (value, rest) = packed.split_at(Self::packed_length(packed));
        *packed = rest;
        match value[0] {
            0 => Self::Absent,
            1 => Self::Null,
            2 => Self::NonScalar,
            tag @ (3 | 4) => Self::Bool(tag == 4),
            5 => Self::Number(f64::from_le_bytes(value[1..].try_into().expect("8 bytes"))),
            6 => Self::UnsafeInteger(i128::from_le_bytes(value[1..].try_into().expect("16 bytes"))),
            _ => Self::String(str::from_utf8(&value[3..]).unwrap_or_default().into()),
        }
    }
}
