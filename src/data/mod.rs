//! The nouns that every later step shares: paths, values, keys, and the batches that documents travel in.

mod batch;
mod by_type;
mod grouping;
mod hash;
mod key;
mod kind;
mod level;
pub mod looks;
mod path;
mod place;
mod role;
pub mod time;
mod value;

pub use batch::{Batch, Cell, Column, Document, Places, Sink, Values};
pub use by_type::ByType;
pub use grouping::Grouping;
pub use hash::{ValueHash, mix};
pub use key::{Key, KeyKind, KeyValue, MOST_SUFFIXES, SYNTHETIC_PROPERTY};
pub use kind::{KindCounts, ScalarType, ValueKind};
pub use level::{Level, Period};
pub use path::Path;
pub use place::{Place, newlines};
pub use role::Role;
pub use value::Value;
