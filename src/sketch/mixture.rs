//! What a sample's counts say about the population: an empirical Bayes Poisson mixture.
//!
//! The largest count in a sample is usually a middling value that got lucky. Fitting the spread of true
//! rates to the frequencies of frequencies (Robbins 1956; Laird 1978) takes that luck out.

/// The rates lie on a geometric grid of this many points, which are about a quarter apart.
const GRID_POINTS: usize = 48;
/// The fit stops after this many rounds. Like the grid, it was chosen on the calibration sweep.
const ROUNDS: usize = 150;
/// A sample cannot tell lower rates apart, so the grid spends only one point on them.
const FINEST_RATE: f64 = 1e-3;

/// A fitted spread of rates. A value's rate is the number of its documents that a sample is expected to have.
pub struct Mixture {
    rates: Vec<f64>,
    /// For each rate, its share of the values that were seen.
    weights: Vec<f64>,
    classes: Vec<CountClass>,
}

/// The values that were all seen the same number of times.
struct CountClass {
    values: f64,
    /// How likely that count is at each rate.
    likelihoods: Vec<f64>,
}

impl Mixture {
    /// `frequencies` pairs a count with the number of values seen that often. No rate is under `least_rate`.
    ///
    /// This is expectation maximisation. Each round shares every value out among the rates, in proportion to
    /// how well each explains its count, and takes the totals as the new weights.
    pub fn fit(frequencies: &[(u64, f64)], least_rate: f64) -> Self {
        let largest_count = frequencies.iter().map(|&(count, _)| count).max().unwrap_or(1);
        let rates = grid(least_rate, largest_count as f64);
        let classes = frequencies
            .iter()
            .map(|&(count, values)| CountClass { values, likelihoods: likelihoods(count, &rates) });
        let mut mixture =
            Self { classes: classes.collect(), weights: vec![1.0 / GRID_POINTS as f64; GRID_POINTS], rates };

        let values_seen: f64 = mixture.classes.iter().map(|class| class.values).sum();
        for _ in 0..ROUNDS {
            let mut weights = vec![0.0; GRID_POINTS];
            for class in &mixture.classes {
                for (weight, chance) in weights.iter_mut().zip(mixture.posterior(&class.likelihoods)) {
                    *weight += chance * class.values / values_seen;
                }
            }
            mixture.weights = weights;
        }
        mixture
    }

    /// The chance of each rate for a value whose count has these likelihoods, by Bayes' rule.
    fn posterior(&self, likelihoods: &[f64]) -> impl Iterator<Item = f64> {
        let joint = likelihoods.iter().zip(&self.weights).map(|(likelihood, weight)| likelihood * weight);
        let total = joint.clone().sum::<f64>().max(f64::MIN_POSITIVE);
        joint.map(move |joint| joint / total)
    }

    /// The expected rate of a value that was seen this often.
    pub fn mean_rate(&self, count: u64) -> f64 {
        self.posterior(&likelihoods(count, &self.rates))
            .zip(&self.rates)
            .map(|(chance, rate)| chance * rate)
            .sum()
    }

    /// The rate that the largest value stays under with this probability.
    ///
    /// Values are independent, so the chance that all are under a rate is the product of their own chances.
    pub fn largest_rate(&self, probability: f64) -> f64 {
        let mut log_chance_all_under = [0.0; GRID_POINTS];
        for class in &self.classes {
            let mut chance_under = 0.0;
            for (log_chance, chance) in
                log_chance_all_under.iter_mut().zip(self.posterior(&class.likelihoods))
            {
                chance_under += chance;
                *log_chance += class.values * f64::ln(chance_under);
            }
        }
        let first_likely = log_chance_all_under.iter().position(|&log_chance| log_chance >= probability.ln());
        self.rates[first_likely.unwrap_or(GRID_POINTS - 1)]
    }
}

/// The grid reaches two standard deviations past the largest count.
fn grid(least_rate: f64, largest_count: f64) -> Vec<f64> {
    let bottom = least_rate.max(FINEST_RATE);
    let top = largest_count + 2.0 * largest_count.sqrt();
    let step = (top / bottom).powf(1.0 / (GRID_POINTS - 1) as f64);
    let mut rates: Vec<f64> = (0..GRID_POINTS).map(|point| bottom * step.powi(point as i32)).collect();
    rates[0] = least_rate;
    rates
}

/// How likely a count is at each rate, given that the value was seen at all. That is the zero-truncated
/// Poisson, `rate^count e^-rate / (1 - e^-rate)`, scaled so that the likeliest is 1.
fn likelihoods(count: u64, rates: &[f64]) -> Vec<f64> {
    let logs = rates.iter().map(|&rate| count as f64 * rate.ln() - rate - (-(-rate).exp_m1()).ln());
    let likeliest = logs.clone().fold(f64::MIN, f64::max);
    logs.map(|log| (log - likeliest).exp()).collect()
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
