//! Where in the hash space a key's writes land as time passes.

use super::Inferences;
use crate::cosmos::epk;
use crate::data::{Grouping, Key};
use crate::sketch::ByHash;

/// This many rows give a share to within a few points, which is all that a shade can show.
const MOST_ROWS_OF_A_WINDOW: usize = 150;

impl Inferences {
    /// For each window of time, the share of its writes in each of some equal ranges of the hash space.
    pub fn writes_by_range(&self, key: &Key, ranges: usize, most_windows: usize) -> Vec<Vec<f64>> {
        let Some(timeline) = &self.timeline else { return Vec::new() };
        let levels = key.first_prefix();
        let hashes = self.sample.hashes(&Grouping::new(levels));
        let range_of_row = |row| epk::range_of(key.positions(&self.sample.values(levels, row))[0], ranges);
        let mut range_by_hash = ByHash::default();

        let mut windows = Vec::new();
        for window in timeline.windows(most_windows) {
            let rows = window.iter().step_by(window.len().div_ceil(MOST_ROWS_OF_A_WINDOW));
            let share_of_a_row = 1.0 / rows.len() as f64;
            let mut shares = vec![0.0; ranges];
            for timed in rows {
                let range = range_by_hash.entry(hashes[timed.row]).or_insert_with(|| range_of_row(timed.row));
                shares[*range] += share_of_a_row;
            }
            windows.push(shares);
        }
        windows
    }
}
