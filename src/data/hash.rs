//! A hash that is equal when two values are. It is ours, and has nothing to do with where the service puts them.

use rapidhash::v3::rapidhash_v3;

use super::ValueKind;
use crate::cosmos::limits::KEY_VALUE_BYTES;

/// The SplitMix64 finaliser.
#[inline(always)]
pub const fn mix(mut x: u64) -> u64 {
    x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

/// A value's identity. The low three bits are its [`ValueKind`], so counting types needs no values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ValueHash(pub u64);

impl ValueHash {
    pub const ABSENT: Self = Self::tagged(mix(1), ValueKind::Absent);
    pub const NULL: Self = Self::tagged(mix(2), ValueKind::Null);
    pub const NON_SCALAR: Self = Self::tagged(mix(3), ValueKind::NonScalar);

    #[inline(always)]
    const fn tagged(hash: u64, kind: ValueKind) -> Self {
        Self(hash & !7 | kind as u64)
    }

    #[inline(always)]
    pub fn kind(self) -> ValueKind {
        ValueKind::ALL[(self.0 & 7) as usize]
    }

    #[inline(always)]
    pub const fn of_bool(value: bool) -> Self {
        Self::tagged(if value { mix(4) } else { mix(5) }, ValueKind::Bool)
    }

    #[inline(always)]
    pub fn of_number(value: f64) -> Self {
        // Adding zero turns -0 into 0.
        Self::of_ordinary_number(if value.is_nan() { f64::NAN } else { value + 0.0 })
    }

    /// For a number that is known to be neither -0 nor NaN.
    #[inline(always)]
    pub fn of_ordinary_number(value: f64) -> Self {
        Self::tagged(scramble(value.to_bits(), 0), ValueKind::Number)
    }

    #[inline(always)]
    pub fn of_unsafe_integer(value: i128) -> Self {
        Self::tagged(mix(value as u64 ^ mix((value >> 64) as u64)), ValueKind::UnsafeInteger)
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
        Self::tagged(hash, ValueKind::String)
    }

    #[inline(never)]
    fn of_long(utf8: &[u8]) -> Self {
        Self::tagged(
            rapidhash_v3(utf8),
            if utf8.len() > KEY_VALUE_BYTES { ValueKind::LongString } else { ValueKind::String },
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
