//! Integers beyond 2^53 that become one key value when the service rounds them to doubles.

use std::io;

use super::sorter::{Record, Sorter};
use crate::cosmos::limits::SAFE_INTEGER;
use crate::data::Value;

pub struct Merging {
    /// How many different integers share their double with another.
    pub integers: u64,
    /// The least two that do.
    pub example: [i128; 2],
}

/// The integer, if it is large enough to share its double with another.
pub fn large_integer(value: &Value) -> Option<i128> {
    match *value {
        Value::UnsafeInteger(integer) => Some(integer),
        // 2^53 is safe itself, but its neighbour rounds to it.
        Value::Number(number) if number.abs() == SAFE_INTEGER as f64 => Some(number as i128),
        _ => None,
    }
}

pub fn record(double_hash: u64, integer: i128) -> Record {
    [double_hash, (integer >> 64) as u64, integer as u64]
}

/// Sorted, the integers of one double lie together, and the copies of one integer.
pub fn find(records: Sorter) -> io::Result<Option<Merging>> {
    let mut integers = 0;
    let mut example: Option<[i128; 2]> = None;
    let mut previous: Option<(u64, i128)> = None;
    let mut last_shared_double = None;
    for bin in records.into_bins() {
        bin.for_each(|[double, high, low]| {
            let integer = i128::from(high as i64) << 64 | i128::from(low);
            if let Some((previous_double, previous_integer)) = previous.replace((double, integer))
                && previous_double == double
                && previous_integer != integer
            {
                // The first pair of a double counts both of its integers.
                integers += if last_shared_double.replace(double) == Some(double) { 1 } else { 2 };
                example = example.into_iter().chain([[previous_integer, integer]]).min();
            }
            Ok(())
        })?;
    }
    Ok(example.map(|example| Merging { integers, example }))
}
