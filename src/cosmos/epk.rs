//! The effective partition key: where hash version 2 and MultiHash place a value.

use super::Value;

const BITS: i32 = 126;

/// One level's hash, as the SDKs compute it.
pub fn level(value: &Value) -> u128 {
    let number = |value: f64| [&[5][..], &value.to_le_bytes()].concat();
    let encoded = match *value {
        Value::Absent | Value::NonScalar => vec![0],
        Value::Null => vec![1],
        Value::Bool(value) => vec![2 + u8::from(value)],
        Value::Number(value) => number(value),
        Value::UnsafeInteger(value) => number(value as f64),
        Value::String(ref text) => [&[8], text.as_bytes(), &[0xff]].concat(),
    };
    murmur3::murmur3_x64_128_of_slice(&encoded, 0) & ((1 << BITS) - 1)
}

/// The key as the service prints it: 32 hex digits a level.
pub fn hex(values: &[Value]) -> String {
    values.iter().map(|value| format!("{:032X}", level(value))).collect()
}

/// Where a first-level value falls in the hash space, from 0 to 1.
pub fn position(value: &Value) -> f64 {
    level(value) as f64 / 2f64.powi(BITS)
}

/// Which of a new container's equal ranges holds a position.
pub fn range_of(position: f64, ranges: usize) -> usize {
    ((position * ranges as f64) as usize).min(ranges - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hashes_match_the_sdks() {
        let contoso = Value::String("Contoso".into());
        assert_eq!(
            hex(&[contoso, Value::Absent]),
            "23C3EC20CBEA798430F192F7BB985CAE11622DAA78F835834610ABE56EFF5CB5"
        );
        assert_eq!(level(&Value::integer((1 << 53) + 1)), level(&Value::integer(1 << 53)));
    }
}
