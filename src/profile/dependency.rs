//! Which paths follow from which: a user's tenant, a device's firmware.

use super::sample::Sample;
use crate::data::Path;

const LEAST_PAIRS: usize = 3;
const MOST_PAIRS: usize = 600;
/// Real data has a few exceptions. They are weighed against how often two rows differ anyway.
const EXCEPTIONS: f64 = 0.03;

/// Whether rows of the sample that share a value of `cause` also share one of `effect`.
pub fn determines(sample: &Sample, cause: &Path, effect: &Path) -> bool {
    let pairs = &sample.repeats(cause).pairs;
    let Some(effect) = sample.column(effect).filter(|_| pairs.len() >= LEAST_PAIRS) else { return false };
    let pairs = pairs.iter().step_by(pairs.len().div_ceil(MOST_PAIRS));
    let hash = |row: u32| effect.cell(row as usize % sample.rows()).map(|cell| cell.hash);
    let differing = pairs.clone().filter(|&&(a, b)| hash(a) != hash(b)).count();
    // The sample is in random order, so a row's neighbour is an unrelated document.
    let by_chance = pairs.filter(|&&(a, _)| hash(a) != hash(a + 1)).count();
    differing as f64 <= EXCEPTIONS * by_chance as f64
}
