//! Service limits, from <https://learn.microsoft.com/azure/cosmos-db/concepts-limits> unless noted.

use crate::units::GB;

/// Data plus index under one full key value.
pub const LOGICAL_PARTITION_BYTES: f64 = 20.0 * GB;
/// That limit, as sentences give it.
pub const LOGICAL_PARTITION_TEXT: &str = "20 GB";
/// A physical partition splits at this size.
pub const PHYSICAL_PARTITION_BYTES: f64 = 50.0 * GB;
/// What Microsoft's scaling guide loads into each physical partition.
pub const PLANNED_PARTITION_BYTES: f64 = 40.0 * GB;
/// The most that one physical or logical partition serves.
pub const PARTITION_RU: f64 = 10_000.0;
/// The most that one serves in a serverless account.
pub const SERVERLESS_PARTITION_RU: f64 = 5_000.0;
/// A new container with manual throughput gets one physical partition for each of these.
pub const MANUAL_RU_PER_NEW_PARTITION: f64 = 6_000.0;
/// Autoscale never goes below this share of its maximum.
pub const AUTOSCALE_LEAST_SHARE: f64 = 0.1;
/// A container needs a support request to go higher.
pub const CONTAINER_RU: f64 = 1_000_000.0;
/// Microsoft's sample storage alert fires at this share of a limit.
pub const WARNING_SHARE: f64 = 0.7;

pub const ITEM_BYTES: u32 = 2 << 20;
pub const NESTING: u32 = 128;
pub const ID_BYTES: usize = 1023;
/// The longest key value, with hash version 2.
pub const KEY_VALUE_BYTES: usize = 2048;
pub const KEY_LEVELS: usize = 3;
/// Numbers are IEEE doubles, which hold every integer up to here.
pub const SAFE_INTEGER: u64 = 1 << 53;

/// Properties that the server assigns.
pub const SYSTEM_PROPERTIES: [&str; 6] = ["_rid", "_self", "_etag", "_attachments", "_ts", "_lsn"];
/// Their JSON, counted from a typical response.
pub const SYSTEM_PROPERTY_BYTES: f64 = 205.0;
/// The middle of the 10-20% that Microsoft gives for the default index.
pub const INDEX_SHARE: f64 = 0.15;
