//! Whether the input looks like the first rows of a sorted export, rather than a fair sample of it.
//!
//! Being sorted is not enough, because a fair sample of a sorted table is sorted too.

use super::role::Role;
use super::{PathProfile, Profile};
use crate::data::Grouping;
use crate::data::{Path, Value};
use crate::units::DAY_SECONDS;

const LEAST_ROWS: usize = 50;
/// Less than this is more likely a stretch of a container's history than all of it.
pub const SHORT_HISTORY_SECONDS: f64 = 7.0 * DAY_SECONDS;

pub enum Sorted {
    /// A few values of this path, each whole.
    ByValue(Path),
    /// An unbroken stretch of time, of this many seconds.
    ByTime(Path, f64),
}

pub fn sorted_head(profile: &Profile) -> Option<Sorted> {
    let sample = &profile.sample;
    let mut rows: Vec<usize> = (0..sample.rows()).collect();
    rows.sort_by_key(|&row| sample.sequences[row]);
    let serial_density = serial_density(profile);
    // Gaps in a serial number show that rows were left out along the way.
    if rows.len() < LEAST_ROWS || serial_density.is_some_and(|density| density < 0.3) && rises(profile, &rows)
    {
        return None;
    }

    let is_clustered = |path: &&PathProfile| {
        let hashes = sample.hashes(&Grouping::of_path(&path.path));
        let runs: Vec<usize> = rows.chunk_by(|&a, &b| hashes[a] == hashes[b]).map(<[_]>::len).collect();
        let values = hashes.iter().collect::<std::collections::HashSet<_>>().len();
        // A fair sample also catches the small values, in ones and twos.
        let glimpsed = runs.iter().filter(|&&length| length <= 2).count();
        let is_whole = glimpsed * 5 < runs.len().max(5) && !spans_all_guids(profile, &path.path);
        runs.len() * 10 <= values * 11 && is_whole && (values > 1 || path.hint <= super::Hint::Owner)
    };
    let mut groupings = profile
        .paths
        .iter()
        .filter(|path| path.role == Role::Identifier && !path.is_unique && path.filled() > 0.9);
    if let Some(path) = groupings.find(is_clustered) {
        return Some(Sorted::ByValue(path.path.clone()));
    }

    let timeline = profile.timeline.as_ref()?;
    let mut times: Vec<(u64, f64)> =
        timeline.rows.iter().map(|&(row, time)| (sample.sequences[row], time)).collect();
    times.sort_by_key(|(sequence, _)| *sequence);
    let falls = times.windows(2).filter(|pair| pair[1].1 < pair[0].1).count();
    let span = timeline.span_seconds();
    let is_unbroken = span < SHORT_HISTORY_SECONDS || serial_density.is_some_and(|density| density > 0.9);
    (span > 0.0 && falls * 20 < times.len() && is_unbroken)
        .then(|| Sorted::ByTime(timeline.path.clone(), span))
}

/// The digits that end each document's id.
fn serials(profile: &Profile) -> Option<Vec<f64>> {
    let column = profile.sample.column(&profile.identity()?.path)?;
    let serial = |row| {
        let value = column.value_in(row);
        let text = value.text();
        text.trim_start_matches(|c: char| !c.is_ascii_digit()).parse::<u64>().ok().map(|serial| serial as f64)
    };
    (0..profile.sample.rows()).map(serial).collect()
}

/// The share of the serial numbers between the least and the greatest that are in the input.
fn serial_density(profile: &Profile) -> Option<f64> {
    let (least, most) = serials(profile)?
        .into_iter()
        .fold((f64::MAX, 0.0f64), |(least, most), serial| (least.min(serial), most.max(serial)));
    Some(profile.totals.weight.documents as f64 / (most - least + 1.0))
}

fn rises(profile: &Profile, rows: &[usize]) -> bool {
    serials(profile).is_some_and(|serials| {
        rows.windows(2).filter(|pair| serials[pair[1]] < serials[pair[0]]).count() * 20 < rows.len()
    })
}

/// The head of a list sorted by GUID has only those that start with the lowest digits.
fn spans_all_guids(profile: &Profile, path: &Path) -> bool {
    let Some(column) = profile.sample.column(path) else { return false };
    let first_digit = |cell| match column.value(cell) {
        Value::String(text) if text.len() >= 32 => text.chars().next()?.to_digit(16),
        _ => None,
    };
    let digits: Option<std::collections::BTreeSet<u32>> = column.cells.iter().map(first_digit).collect();
    digits.is_some_and(|digits| digits.first() < Some(&4) && digits.last() > Some(&11))
}
