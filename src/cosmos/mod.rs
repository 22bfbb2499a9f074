//! What the service does: its limits, hashing, charges and prices, and the settings of an account. No I/O.

pub mod account;
pub mod charge;
pub mod epk;
pub mod limits;
pub mod price;
