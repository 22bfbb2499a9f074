//! Bounds on the rate behind an observed count.
//!
//! The exact bounds (Garwood 1936) are quantiles of the gamma distribution. `z` says how far out to take them,
//! in standard deviations of the normal distribution.

/// This is the one-sided 99.9% point. It is generous, because a key that is wrongly passed cannot be changed.
pub const CAUTIOUS_Z: f64 = 3.1;

pub fn upper(count: f64, z: f64) -> f64 {
    quantile(count + 1.0, z)
}

pub fn lower(count: f64, z: f64) -> f64 {
    if count > 0.0 { quantile(count, -z) } else { 0.0 }
}

/// A gamma distribution's quantile, by Wilson and Hilferty's approximation that its cube root is normal.
fn quantile(shape: f64, z: f64) -> f64 {
    shape * (1.0 - 1.0 / (9.0 * shape) + z / (3.0 * shape.sqrt())).max(0.0).powi(3)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_the_exact_95_percent_interval() {
        assert!((lower(10.0, 1.96) - 4.795).abs() < 0.02);
        assert!((upper(10.0, 1.96) - 18.39).abs() < 0.02);
    }
}
