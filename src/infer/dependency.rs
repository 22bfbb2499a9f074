//! Which paths follow from which: a user's tenant, a device's firmware.

use super::{Inferences, InferredPath};
use crate::data::Path;
use crate::profile::Sample;

/// One or two pairs can agree by chance.
const LEAST_PAIRS: usize = 3;
/// This many pairs tell 3% of exceptions from 6%, and more would only cost time.
const MOST_PAIRS: usize = 600;
/// Real data has a few exceptions. They are weighed against how often two rows differ anyway.
const EXCEPTIONS: f64 = 0.03;
/// Where this many pairs would agree by chance, it is no accident that none does.
const LEAST_CHANCE_AGREEMENTS: usize = 10;
/// Dependencies are listed among only this many of the first paths, because each pair costs time.
const RELATED_PATHS: usize = 40;

impl Inferences {
    /// The paths that follow from an identifier that repeats. A constant follows from everything, so it is left out.
    pub fn effects_of(&self, cause: &InferredPath) -> Vec<&Path> {
        let related = &self.paths[..self.paths.len().min(RELATED_PATHS)];
        if !cause.is_repeated_identifier() || related.iter().all(|path| path.path() != cause.path()) {
            return Vec::new();
        }
        let others = related.iter().filter(|other| other.values() > 1).map(InferredPath::path);
        let mut effects: Vec<&Path> =
            others.filter(|&other| other != cause.path() && self.determines(cause.path(), other)).collect();
        effects.sort_by_cached_key(|path| path.to_string());
        effects
    }
}

/// Whether rows of the sample that share a value of `cause` also share one of `effect`.
pub fn determines(sample: &Sample, cause: &Path, effect: &Path) -> bool {
    let pairs = &sample.repeats(cause).pairs;
    let Some(effect) = sample.column(effect).filter(|_| pairs.len() >= LEAST_PAIRS) else { return false };
    let effect_in = |row: u32| effect.cell(row as usize % sample.rows()).map(|cell| cell.hash);

    let mut differing = 0.0;
    let mut differing_by_chance = 0.0;
    for &(first, second) in pairs.iter().step_by(pairs.len().div_ceil(MOST_PAIRS)) {
        differing += f64::from(effect_in(first) != effect_in(second));
        // The sample is in random order, so a row's neighbour is an unrelated document.
        differing_by_chance += f64::from(effect_in(first) != effect_in(first + 1));
    }
    differing <= EXCEPTIONS * differing_by_chance
}

/// Whether rows that share a value of `group` never share one of `sequence`, though unrelated rows often do.
pub fn numbers(sample: &Sample, sequence: &Path, group: &Path) -> bool {
    let Some(sequence) = sample.column(sequence) else { return false };
    let number_in = |row: u32| sequence.cell(row as usize % sample.rows()).map(|cell| cell.hash);
    let pairs = &sample.repeats(group).pairs;
    let by_chance = || pairs.iter().filter(|&&(first, _)| number_in(first) == number_in(first + 1)).count();
    pairs.iter().all(|&(first, second)| number_in(first) != number_in(second))
        && by_chance() >= LEAST_CHANCE_AGREEMENTS
}
