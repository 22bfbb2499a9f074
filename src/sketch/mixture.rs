//! What a sample's counts say about the population: an empirical Bayes Poisson mixture.
//!
//! The largest count in a sample is usually a middling value that got lucky. Fitting the spread of true
//! rates to the frequencies of frequencies (Robbins 1956; Laird 1978) takes that luck out.

const GRID_POINTS: usize = 48;
const ITERATIONS: usize = 150;
/// A sample cannot tell lower rates apart, so the grid spends only one point on them.
const FINEST_RATE: f64 = 1e-3;

/// A fitted spread of rates, each the expected sample count of one value.
pub struct Mixture {
    rates: Vec<f64>,
    /// Among the values that were seen.
    weights: Vec<f64>,
    /// For each observed count: how many values had it, and its likelihood at each rate.
    classes: Vec<(f64, Vec<f64>)>,
}

impl Mixture {
    /// `frequencies` pairs a count with the number of values seen that often. No rate is under `least_rate`.
    pub fn fit(frequencies: &[(u64, f64)], least_rate: f64) -> Self {
        let top = frequencies.iter().map(|&(count, _)| count).max().unwrap_or(1) as f64;
        let top = top + 2.0 * top.sqrt();
        let start = least_rate.max(FINEST_RATE);
        let step = (top / start).powf(1.0 / (GRID_POINTS - 1) as f64);
        let mut rates: Vec<f64> = (0..GRID_POINTS).map(|i| start * step.powi(i as i32)).collect();
        rates[0] = least_rate;
        let classes =
            frequencies.iter().map(|&(count, values)| (values, likelihoods(count, &rates))).collect();
        let mut mixture = Self { weights: vec![1.0 / GRID_POINTS as f64; GRID_POINTS], rates, classes };

        let seen: f64 = frequencies.iter().map(|&(_, values)| values).sum();
        for _ in 0..ITERATIONS {
            let mut next = vec![0.0; GRID_POINTS];
            for (values, likelihoods) in &mixture.classes {
                let shares = mixture.posterior(likelihoods);
                next.iter_mut().zip(shares).for_each(|(next, share)| *next += share * values / seen);
            }
            mixture.weights = next;
        }
        mixture
    }

    fn posterior(&self, likelihoods: &[f64]) -> impl Iterator<Item = f64> {
        let joint = likelihoods.iter().zip(&self.weights).map(|(likelihood, weight)| likelihood * weight);
        let total = joint.clone().sum::<f64>().max(f64::MIN_POSITIVE);
        joint.map(move |joint| joint / total)
    }

    /// The expected rate of a value that was seen this often.
    pub fn mean_rate(&self, count: u64) -> f64 {
        self.posterior(&likelihoods(count, &self.rates))
            .zip(&self.rates)
            .map(|(share, rate)| share * rate)
            .sum()
    }

    /// The rate that the largest value stays under with this probability.
    pub fn largest_rate(&self, probability: f64) -> f64 {
        let mut log_all_under = [0.0; GRID_POINTS];
        for (values, likelihoods) in &self.classes {
            let mut under = 0.0;
            for (log, share) in log_all_under.iter_mut().zip(self.posterior(likelihoods)) {
                under += share;
                *log += values * f64::ln(under);
            }
        }
        self.rates[log_all_under.iter().position(|log| *log >= probability.ln()).unwrap_or(GRID_POINTS - 1)]
    }
}

/// Of a count, given that the value was seen at all, up to a constant factor.
fn likelihoods(count: u64, rates: &[f64]) -> Vec<f64> {
    let logs = rates.iter().map(|&rate| count as f64 * rate.ln() - rate - (-(-rate).exp_m1()).ln());
    let top = logs.clone().fold(f64::MIN, f64::max);
    logs.map(|log| (log - top).exp()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn luck_is_taken_out_of_equal_values_and_a_giant_is_kept() {
        // 10,000 values that all have rate 2.
        let counts = [2707.0, 2707.0, 1804.0, 902.0, 361.0, 120.0, 34.0, 9.0, 2.0];
        let mut frequencies: Vec<(u64, f64)> = (1..).zip(counts).collect();
        assert!(Mixture::fit(&frequencies, 0.01).largest_rate(0.5) < 4.5);
        frequencies.push((60, 1.0));
        assert!((50.0..70.0).contains(&Mixture::fit(&frequencies, 0.01).largest_rate(0.5)));
    }
}
