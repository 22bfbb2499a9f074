//! The sample in the order of its business time, which is the order in which it was written.

use super::names::Hint;
use super::paths::PathProfile;
use super::role::Role;
use super::sample::Sample;
use crate::data::time::{self, DateOrder};
use crate::data::{Grouping, Level, Path};
use crate::sketch::{ByHash, poisson};

/// Fewer rows would show chance, or one order's lines, as heat.
const WINDOW_ROWS: usize = 100;
const MOST_WINDOWS: usize = 64;
/// A value with this many sampled rows is judged by itself.
const TELLING_ROWS: usize = 8;

/// Whether a key's values keep gaining documents (tenants, devices) or come to an end (orders, visits).
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lifetime {
    Lasting,
    Ending,
    Unknown,
}

pub struct Timeline {
    pub path: Path,
    /// Sample rows and their times in seconds, earliest first.
    pub rows: Vec<(usize, f64)>,
    /// Paths whose value is the same for all the writes of one second.
    clocks: Vec<Path>,
    /// The path needs no date order to be read.
    pub is_unambiguous: bool,
}

/// A path's times, unless too many are missing or they can be read two ways.
fn times(sample: &Sample, path: &Path, most_rows: usize) -> Option<(Vec<(usize, f64)>, DateOrder)> {
    let column = sample.column(path)?;
    let cells = || column.cells.iter().take_while(|cell| (cell.row as usize) < most_rows);
    let read = |order| -> Vec<_> {
        cells()
            .filter_map(|cell| Some((cell.row as usize, time::parse(&column.value(cell), order)?)))
            .collect()
    };
    let is_enough = |times: &Vec<_>| times.len() * 2 > sample.rows().min(most_rows);
    let plain = read(DateOrder::Unknown);
    if is_enough(&plain) {
        return Some((plain, DateOrder::Unknown));
    }
    let [day, month] = [DateOrder::DayFirst, DateOrder::MonthFirst].map(|order| (read(order), order));
    match day.0.len().cmp(&month.0.len()) {
        std::cmp::Ordering::Equal => None,
        order => Some(if order.is_gt() { day } else { month }).filter(|(times, _)| is_enough(times)),
    }
}

impl Timeline {
    pub(super) fn find(paths: &[PathProfile], sample: &Sample, chosen: Option<&Path>) -> Option<Self> {
        // `_ts` may record only a past bulk load, so it comes last.
        let mut candidates: Vec<&PathProfile> =
            paths.iter().filter(|path| path.role == Role::Time || path.path.name() == "_ts").collect();
        candidates.sort_by_key(|path| {
            let is_other = Hint::says_other_time(&path.path);
            (
                path.role == Role::System,
                is_other,
                !Hint::says_created(&path.path),
                std::cmp::Reverse(path.distinct.value.max(1).ilog10()),
            )
        });
        let read = |path: &Path| Some((path.clone(), times(sample, path, usize::MAX)?));
        let (path, (mut rows, order)) = match chosen {
            Some(path) => read(path),
            None => candidates.iter().find_map(|candidate| read(&candidate.path)),
        }?;
        let mut by_row = vec![f64::NAN; sample.rows()];
        rows.iter().for_each(|&(row, time)| by_row[row] = time);
        rows.sort_unstable_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));

        let keeps_step = |candidate: &Path| {
            times(sample, candidate, 400).is_some_and(|(times, _)| {
                let opposed = times
                    .windows(2)
                    .filter(|pair| (pair[1].1 - pair[0].1) * (by_row[pair[1].0] - by_row[pair[0].0]) < 0.0);
                opposed.count() * 200 <= times.len() && times.iter().all(|(_, time)| time.fract() == 0.0)
            })
        };
        let clocks = candidates
            .iter()
            .map(|candidate| &candidate.path)
            .chain([&path])
            .filter(|path| keeps_step(path))
            .cloned()
            .collect();
        Some(Self { path, rows, clocks, is_unambiguous: order == DateOrder::Unknown })
    }

    pub fn last(&self) -> f64 {
        self.rows[self.rows.len() - 1].1
    }

    /// From the first time to one tick after the last.
    pub fn span_seconds(&self) -> f64 {
        let ticks = self.rows.chunk_by(|a, b| a.1 == b.1).count() as f64;
        (self.last() - self.rows[0].1) * ticks / (ticks - 1.0).max(1.0)
    }

    pub fn date(seconds: f64) -> Option<String> {
        time::date(seconds)
    }

    /// Runs of rows that are close in time.
    pub fn windows(&self, most: usize) -> impl Iterator<Item = &[(usize, f64)]> {
        self.rows.chunks_exact(self.rows.len().div_ceil(most).max(WINDOW_ROWS).min(self.rows.len()))
    }

    /// The share of a moment's writes that its busiest value takes, if that value changes as time passes.
    pub fn moment_share(&self, sample: &Sample, grouping: &Grouping) -> Option<f64> {
        let (mut has_clock, mut buckets, mut others) = (false, 1.0, Vec::new());
        for level in grouping.levels() {
            match level {
                Level::Suffix(_, count) => buckets *= f64::from(*count),
                Level::Path(path) if !self.clocks.contains(path) => others.push(level.clone()),
                _ => has_clock = true,
            }
        }
        let hashes = sample.hashes(&Grouping::new(&others));
        let top_share = |rows: &[(usize, f64)]| {
            let mut counts = ByHash::<u32>::with_capacity_and_hasher(rows.len(), Default::default());
            rows.iter().for_each(|(row, _)| *counts.entry(hashes[*row]).or_default() += 1);
            f64::from(counts.into_values().max().unwrap_or(0)) / rows.len() as f64
        };
        let mut shares: Vec<f64> = self.windows(MOST_WINDOWS).map(top_share).collect();
        shares.sort_by(f64::total_cmp);
        let (steady, usual) = (top_share(&self.rows), shares[shares.len() / 2]);
        let window_rows = self.windows(MOST_WINDOWS).next().map_or(1, <[_]>::len) as f64;
        let is_moving = usual >= 0.1 && usual * window_rows > poisson::upper(steady * window_rows, 4.0);
        // The commonest value of a thin sample is mostly luck.
        let steady = poisson::lower(steady * self.rows.len() as f64, 2.0) / self.rows.len() as f64;
        let share = if others.is_empty() {
            1.0
        } else if is_moving {
            usual
        } else {
            steady
        };
        (has_clock || is_moving).then_some(share / buckets)
    }

    /// For the grouping as a whole, and for each value that has enough rows to speak for itself.
    pub(super) fn lifetimes(&self, hashes: &[u64]) -> (Lifetime, ByHash<Lifetime>) {
        let mut spans =
            ByHash::<(usize, usize, usize)>::with_capacity_and_hasher(self.rows.len(), Default::default());
        for (place, (row, _)) in self.rows.iter().enumerate() {
            let (_, last, count) = spans.entry(hashes[*row]).or_insert((place, place, 0));
            (*last, *count) = (place, *count + 1);
        }
        // Were a value's n rows scattered over the whole period, they would span (n - 1) / (n + 1) of it.
        let reach = |&(first, last, count): &(usize, usize, usize)| {
            (last - first, self.rows.len() * (count - 1) / (count + 1))
        };
        let judge = |(span, expected): (usize, usize)| {
            if span * 2 >= expected { Lifetime::Lasting } else { Lifetime::Ending }
        };
        let repeated = spans.values().filter(|(.., count)| *count > 1);
        let total = repeated
            .clone()
            .map(reach)
            .fold((0, 0), |sum, (span, expected)| (sum.0 + span, sum.1 + expected));
        let is_telling =
            self.span_seconds() > 0.0 && repeated.map(|(.., count)| count).sum::<usize>() >= TELLING_ROWS;
        let own = spans.iter().filter(|(_, (.., count))| is_telling && *count >= TELLING_ROWS);
        (
            if is_telling { judge(total) } else { Lifetime::Unknown },
            own.map(|(&hash, span)| (hash, judge(reach(span)))).collect(),
        )
    }
}
