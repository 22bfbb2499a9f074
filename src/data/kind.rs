//! The kinds of value that a path can hold, and how many documents hold each.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    Absent,
    Null,
    NonScalar,
    Bool,
    Number,
    /// An integer past 2^53, which the service would round.
    UnsafeInteger,
    String,
    /// A string that is too long to be a key value.
    LongString,
}

/// A JSON type that a key value can have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScalarType {
    Bool,
    Number,
    String,
}

impl ValueKind {
    /// These are in the order of the tags that a [`super::ValueHash`] carries.
    pub const ALL: [Self; 8] = [
        Self::Absent,
        Self::Null,
        Self::NonScalar,
        Self::Bool,
        Self::Number,
        Self::UnsafeInteger,
        Self::String,
        Self::LongString,
    ];

    #[inline]
    pub fn scalar_type(self) -> Option<ScalarType> {
        match self {
            Self::Absent | Self::Null | Self::NonScalar => None,
            Self::Bool => Some(ScalarType::Bool),
            Self::Number | Self::UnsafeInteger => Some(ScalarType::Number),
            Self::String | Self::LongString => Some(ScalarType::String),
        }
    }

    #[inline]
    pub fn is_scalar(self) -> bool {
        self.scalar_type().is_some()
    }
}

/// A count for each kind.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct KindCounts([u64; ValueKind::ALL.len()]);

impl KindCounts {
    /// Counts the kinds of any number of values. A run of them is counted in one register, with a byte for
    /// each kind, which is several times faster than adding to memory.
    #[inline(always)]
    pub fn add<T>(&mut self, values: &[T], mut kind_of: impl FnMut(&T) -> ValueKind) {
        for run in values.chunks(u8::MAX.into()) {
            let mut counts = 0u64;
            for value in run {
                counts += 1 << (8 * kind_of(value) as u32);
            }
            self.merge(Self(counts.to_le_bytes().map(u64::from)));
        }
    }

    #[inline(always)]
    pub fn merge(&mut self, other: Self) {
        for (mine, theirs) in self.0.iter_mut().zip(other.0) {
            *mine += theirs;
        }
    }

    pub fn of(&self, kind: ValueKind) -> u64 {
        self.0[kind as usize]
    }

    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }

    pub fn scalars(&self) -> u64 {
        ValueKind::ALL.into_iter().filter(|kind| kind.is_scalar()).map(|kind| self.of(kind)).sum()
    }

    fn of_type(&self, wanted: ScalarType) -> u64 {
        let kinds = ValueKind::ALL.into_iter().filter(|kind| kind.scalar_type() == Some(wanted));
        kinds.map(|kind| self.of(kind)).sum()
    }

    /// A tie goes to strings, and then to numbers.
    pub fn commonest_type(&self) -> ScalarType {
        let types = [ScalarType::Bool, ScalarType::Number, ScalarType::String];
        types.into_iter().max_by_key(|&scalar_type| self.of_type(scalar_type)).expect("there are three")
    }

    /// How many scalars do not have the commonest type.
    pub fn of_uncommon_types(&self) -> u64 {
        self.scalars() - self.of_type(self.commonest_type())
    }
}
