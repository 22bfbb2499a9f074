//! Heat that moves: a key value that takes most of the writes of its moment, as today's date does.

use super::{Inferences, TimedRow, Timeline};
use crate::data::{Grouping, Key, Level};
use crate::sketch::{ByHash, poisson};
use crate::workload::Busy;

/// More windows would each be too short to show a share.
const MOST_WINDOWS: usize = 64;
/// A value with less than this share of a window's writes is not worth calling hot.
const LEAST_MOVING_SHARE: f64 = 0.1;
/// The busiest of many values is lucky in every window, so the bar for calling it more than luck is high.
const MOVING_Z: f64 = 4.0;
/// Visits that start at random fill under half of the time without another between their rows, however many there are.
const LEAST_SHARE_IN_TURN: f64 = 0.6;
/// Visits that start at random overlap about as often as the share of the time that they fill. Values take turns if
/// that would make this many overlaps, and there are this many times fewer.
const LEAST_EXPECTED_MINGLINGS: f64 = 8.0;
const FEWER_MINGLINGS_BY: f64 = 25.0;
/// One till writes its orders in turn too, but more writes come from more tills. A job that runs this long is no order.
const LEAST_SECONDS_OF_AN_EPISODES_TURN: f64 = 600.0;
/// Dates alone give too few steps to judge by.
const LEAST_STEPS: usize = 200;
/// This is about the one-sided 97.5% point of the normal distribution.
const STEADY_Z: f64 = 2.0;

impl Inferences {
    /// The share of a moment's writes that the key's busiest first-level value takes, if that value changes
    /// as time passes.
    pub fn moment_share(&self, key: &Key, busy: &[Busy]) -> Option<f64> {
        self.share_of_a_moment(key.first_prefix(), false, busy)
    }

    /// The same for a whole value of a hierarchical key, which no split divides. It counts only if a level is a
    /// calendar or the values take turns, because a window of a few visits would make any fine level look hot.
    pub fn undivided_moment_share(&self, key: &Key, busy: &[Busy]) -> Option<f64> {
        let may_be_hot = key.is_hierarchical() && !self.has_unique_level(key.levels());
        may_be_hot.then(|| self.share_of_a_moment(key.levels(), true, busy))?
    }

    /// A clock has one value at a time, and a suffix divides it evenly. What the other levels do is measured
    /// in windows of the sample: their heat moves if the busiest value of the median window has more of it
    /// than chance would give to the busiest value of all time.
    fn share_of_a_moment(&self, levels: &[Level], needs_clock: bool, busy: &[Busy]) -> Option<f64> {
        let timeline = self.timeline.as_ref()?;
        let mut has_clock = false;
        let mut dilution = 1.0;
        let mut other_levels = Vec::new();
        for level in levels {
            match level {
                Level::Suffix(_, count) => dilution *= f64::from(*count),
                Level::Bucket(..) => has_clock = true,
                Level::Path(path) if let Some(share) = self.share_of_current(path, timeline) => {
                    has_clock = true;
                    dilution /= share;
                }
                Level::Path(_) => {
                    has_clock |= self.inner_calendar(level, timeline).is_some();
                    other_levels.push(level.clone());
                }
            }
        }
        if other_levels.is_empty() {
            return has_clock.then_some(1.0 / dilution);
        }

        let hashes = self.lasting_hashes(&other_levels, timeline);
        let all_time_share = top_share(&timeline.rows, &hashes);
        let declared = self.busiest_declared(&other_levels, busy).filter(|_| has_clock);
        let declared_share = declared.map_or(0.0, |busiest| busiest.share);
        let in_windows =
            || (has_clock || !needs_clock).then(|| moving_share(timeline, &hashes, all_time_share))?;
        let is_of_episodes = self.is_of_episodes(&Grouping::new(&other_levels));
        let least_seconds = if is_of_episodes { LEAST_SECONDS_OF_AN_EPISODES_TURN } else { 0.0 };
        let in_turn = share_in_turn(timeline, &hashes, all_time_share, least_seconds);
        if let Some(share) = in_turn.or_else(in_windows) {
            return Some(share.max(declared_share) / dilution);
        }
        // The commonest value of a thin sample is mostly luck, so its share is taken at its lower bound.
        let rows = timeline.rows.len() as f64;
        has_clock
            .then(|| (poisson::lower(all_time_share * rows, STEADY_Z) / rows).max(declared_share) / dilution)
    }
}

/// Stores that each upload in their own half hour take turns faster than a window can show. The time from one row to
/// the next then mostly passes within one value, where it passes between orders and between visits. Turns
/// that are under `least_seconds` on average do not count.
fn share_in_turn(
    timeline: &Timeline,
    hashes: &[u64],
    all_time_share: f64,
    least_seconds: f64,
) -> Option<f64> {
    let rows = &timeline.rows;
    let (mut steps, mut all_seconds, mut seconds_within) = (0, 0.0, 0.0);
    for pair in rows.windows(2).filter(|pair| pair[1].seconds > pair[0].seconds) {
        let seconds = pair[1].seconds - pair[0].seconds;
        steps += 1;
        all_seconds += seconds;
        if hashes[pair[0].row] == hashes[pair[1].row] {
            seconds_within += seconds;
        }
    }
    let share = seconds_within / all_seconds;
    let value = |timed: &TimedRow| hashes[timed.row];
    let changes = rows.windows(2).filter(|pair| value(&pair[0]) != value(&pair[1])).count();
    if steps < LEAST_STEPS || seconds_within < least_seconds * changes as f64 {
        return None;
    }
    // A thin sample shows less of each turn, and nightly turns leave the day empty. Both still show that no value
    // breaks into another's.
    let mingles =
        |rows: &&[TimedRow]| value(&rows[0]) == value(&rows[2]) && value(&rows[0]) != value(&rows[1]);
    let expected = share * changes as f64;
    let never_mingle = || (rows.windows(3).filter(mingles).count() as f64) * FEWER_MINGLINGS_BY < expected;
    if expected >= LEAST_EXPECTED_MINGLINGS && never_mingle() {
        Some(1.0)
    } else {
        (share >= LEAST_SHARE_IN_TURN.max(all_time_share)).then_some(share)
    }
}

fn moving_share(timeline: &Timeline, hashes: &[u64], all_time_share: f64) -> Option<f64> {
    let mut shares: Vec<f64> =
        timeline.windows(MOST_WINDOWS).map(|window| top_share(window, hashes)).collect();
    shares.sort_by(f64::total_cmp);
    let median = shares[shares.len() / 2];
    let window_rows = timeline.windows(MOST_WINDOWS).next()?.len() as f64;
    let is_beyond_chance = median * window_rows > poisson::upper(all_time_share * window_rows, MOVING_Z);
    (median >= LEAST_MOVING_SHARE && is_beyond_chance).then_some(median)
}

/// The share of these rows that their commonest value has.
fn top_share(rows: &[TimedRow], hashes: &[u64]) -> f64 {
    let mut counts = ByHash::<u32>::with_capacity_and_hasher(rows.len(), Default::default());
    for timed in rows {
        *counts.entry(hashes[timed.row]).or_default() += 1;
    }
    f64::from(counts.into_values().max().unwrap_or(0)) / rows.len() as f64
}
