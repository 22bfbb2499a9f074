//! What the service does: limits, paths, key values, hashing, charges and prices. No I/O.

pub mod charge;
pub mod epk;
pub mod limits;
mod path;
pub mod price;
mod value;

pub use path::Path;
pub use value::{Kind, Value, ValueHash, mix};
