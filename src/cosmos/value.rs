//! What a document holds at a path, and a hash that is equal when the values are.

use std::borrow::Cow;

use rapidhash::v3::rapidhash_v3;

use super::limits::{KEY_VALUE_BYTES, SAFE_INTEGER};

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Absent,
    Null,
    NonScalar,
    Bool,
    Number,
    UnsafeInteger,
    String,
    /// Too long to be a key value.
    LongString,
}

impl Kind {
    pub const ALL: [Kind; 8] = {
        use Kind::*;
        [Absent, Null, NonScalar, Bool, Number, UnsafeInteger, String, LongString]
    };

    pub fn is_scalar(self) -> bool {
        self as u8 > Kind::NonScalar as u8
    }
}

/// The SplitMix64 finaliser.
#[inline(always)]
pub const fn mix(mut x: u64) -> u64 {
    x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

/// A value's identity. The low three bits are its [`Kind`], so counting types needs no values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ValueHash(pub u64);

impl ValueHash {
    pub const ABSENT: Self = Self::tagged(mix(1), Kind::Absent);
    pub const NULL: Self = Self::tagged(mix(2), Kind::Null);
    pub const NON_SCALAR: Self = Self::tagged(mix(3), Kind::NonScalar);

    #[inline(always)]
    const fn tagged(hash: u64, kind: Kind) -> Self {
        Self(hash & !7 | kind as u64)
    }

    #[inline(always)]
    pub fn kind(self) -> Kind {
        Kind::ALL[(self.0 & 7) as usize]
    }

    #[inline(always)]
    pub const fn of_bool(value: bool) -> Self {
        Self::tagged(if value { mix(4) } else { mix(5) }, Kind::Bool)
    }

    #[inline(always)]
    pub fn of_number(value: f64) -> Self {
        // Adding zero turns -0 into 0.
        Self::of_ordinary_number(if value.is_nan() { f64::NAN } else { value + 0.0 })
    }

    /// For a number that is known to be neither -0 nor NaN.
    #[inline(always)]
    pub fn of_ordinary_number(value: f64) -> Self {
        Self::tagged(scramble(value.to_bits(), 0), Kind::Number)
    }

    #[inline(always)]
    pub fn of_string(utf8: &[u8]) -> Self {
        Self::of_prefix(utf8, utf8.len())
    }

    /// The string in the first `length` bytes. The bytes after it let a short one be hashed without a branch.
    #[inline(always)]
    pub fn of_prefix(buffer: &[u8], length: usize) -> Self {
        const MASKS: [u128; 17] = {
            let (mut masks, mut length) = ([0; 17], 1);
            while length <= 16 {
                masks[length] = u128::MAX >> (128 - 8 * length);
                length += 1;
            }
            masks
        };
        let hash = match length {
            0..=16 => {
                let bytes =
                    buffer.first_chunk().map_or_else(|| widen(buffer), |&bytes| u128::from_le_bytes(bytes));
                let bytes = bytes & MASKS[length];
                scramble(bytes as u64, (bytes >> 64) as u64).wrapping_add((length as u64) << 32)
            }
            17..=48 => {
                let word = |at: usize| u64::from_le_bytes(*buffer[at..].first_chunk().expect("8 bytes"));
                let (middle, end) = (length / 2 - 8, length - 16);
                let first = scramble(word(0), word(8)) ^ length as u64;
                scramble(scramble(word(middle) ^ first, word(middle + 8)) ^ word(end), word(end + 8))
            }
            _ => return Self::of_long(&buffer[..length]),
        };
        Self::tagged(hash, Kind::String)
    }

    #[inline(never)]
    fn of_long(utf8: &[u8]) -> Self {
        Self::tagged(
            rapidhash_v3(utf8),
            if utf8.len() > KEY_VALUE_BYTES { Kind::LongString } else { Kind::String },
        )
    }
}

/// Two folded multiplications. Each constant starts with bytes that UTF-8 never holds and that make a NaN,
/// so no value can zero a factor.
#[inline(always)]
fn scramble(low: u64, high: u64) -> u64 {
    let fold = |a: u64, b: u64| {
        let product = u128::from(a) * u128::from(b);
        product as u64 ^ (product >> 64) as u64
    };
    fold(fold(low ^ 0xfff5_8dcc_aa6c_78a5, high ^ 0xfff8_4b93_962e_acc9), 0x9e37_79b9_7f4a_7c15)
}

#[inline(never)]
fn widen(short: &[u8]) -> u128 {
    short.iter().rfold(0, |bytes, &byte| bytes << 8 | u128::from(byte))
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
            Self::UnsafeInteger(value) => {
                ValueHash::tagged(mix(value as u64 ^ mix((value >> 64) as u64)), Kind::UnsafeInteger)
            }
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
