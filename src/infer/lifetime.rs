//! How a key's values grow: they last, as tenants do; they end, as orders do; or they follow the calendar.
//!
//! This is decided for the grouping from all of its values, because one value's burst is not its end.

use super::calendar::CalendarSplit;
use super::turns::Turns;
use super::{Inferences, Timeline, names};
use crate::data::{Grouping, Level};
use crate::profile::LogicalPartitions;
use crate::sketch::ByHash;
use crate::units::DAY_SECONDS;

/// A value, or a whole grouping, needs this many sampled rows that repeat before its times say anything.
const LEAST_ROWS_FOR_A_SPAN: usize = 8;
/// The chance of a value's closing silence averages a half if values last, and next to nothing if they end.
const LEAST_MEAN_CHANCE_IF_LASTING: f64 = 0.25;
/// A value of a calendar outlasts it if it spans this many periods, as the one for a missing date does.
const PERIODS_OUTLASTED: f64 = 2.0;
/// A silence this long is taken for an end, because what comes monthly or quarterly would have broken it.
const LONG_HISTORY_DAYS: f64 = 180.0;
/// Bursts are measured on this many values and stretches. A dispersion under this one may be chance.
const BURST_VALUES: usize = 31;
const BURST_STRETCHES: usize = 32;
const LEAST_BURSTY: f64 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lifetime {
    /// A value keeps its share of the writes.
    Lasting,
    /// A value ends, and more data makes more values.
    Bounded,
    /// A value takes the writes of one period, so its size follows the rate of writes.
    Calendar { days: f64 },
    /// Nothing shows it, so it is taken to last.
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Lifetimes {
    /// That of the grouping's values, taken together.
    pub overall: Lifetime,
    /// That of each listed value. It differs only for one that lasts among values that end, as null can.
    pub listed: Vec<Lifetime>,
    /// The values seem to end, but the input is too short to show it, or they are named as users are, who come back.
    pub may_last: bool,
    /// How many documents of a lasting value come together, as those of one visit do. They count as one draw.
    pub burst_documents: f64,
    /// The time that the input spans.
    pub span_days: Option<f64>,
}

/// Where a value's rows fall in the timeline, counted in rows.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub first: usize,
    pub last: usize,
    pub rows: usize,
}

impl Lifetime {
    pub fn ends(self) -> bool {
        matches!(self, Self::Bounded | Self::Calendar { .. })
    }
}

impl Lifetimes {
    pub fn unknown(partitions: &LogicalPartitions) -> Self {
        let listed = vec![Lifetime::Unknown; partitions.listed.len()];
        Self { overall: Lifetime::Unknown, listed, may_last: false, burst_documents: 1.0, span_days: None }
    }
}

impl Inferences {
    pub fn lifetimes(&self, partitions: &LogicalPartitions) -> Lifetimes {
        let Some(timeline) = self.passing_time() else { return Lifetimes::unknown(partitions) };
        let grouping = &partitions.grouping;
        let spans = self.spans(grouping, timeline);
        let CalendarSplit { mut period_days, others } = self.split_calendar(grouping, timeline);
        let telling: Vec<Level> = others
            .into_iter()
            .filter(|level| !level.plain_path().is_some_and(|path| self.may_come_round(path)))
            .collect();
        let has_unique_level = telling.iter().filter_map(Level::plain_path).any(|path| self.is_unique(path));
        let is_part = telling.len() < grouping.levels().len() && !telling.is_empty() && !has_unique_level;
        let spans_of_part = is_part.then(|| self.spans(&Grouping::new(&telling), timeline));
        let telling_spans = spans_of_part.as_ref().unwrap_or(&spans);
        let of_telling = match telling.len() {
            0 => Lifetime::Lasting,
            some if some < grouping.levels().len() && has_unique_level => Lifetime::Bounded,
            _ => judge(telling_spans, timeline),
        };
        let may_take_turns = of_telling == Lifetime::Bounded && !has_unique_level;
        let turns = may_take_turns.then(|| Turns::find(telling_spans, timeline)).flatten();
        if let Some(turns) = &turns {
            period_days = Some(period_days.map_or(turns.days, |days| days.min(turns.days)));
        }
        let may_return =
            of_telling == Lifetime::Bounded && telling.iter().all(|level| self.may_return(level, timeline));
        let overall = match period_days {
            Some(days) if of_telling != Lifetime::Bounded || may_return || turns.is_some() => {
                Lifetime::Calendar { days }
            }
            _ => of_telling,
        };

        let undated = if period_days.is_some() {
            self.rows_by_value_if_undated(grouping, timeline)
        } else {
            ByHash::default()
        };
        let of_listed = |hash: &u64| match spans.get(hash) {
            Some(span) if overall.ends() && span.is_long(timeline) => match period_days {
                Some(days) if !self.outlasts(*hash, days, grouping, timeline) => overall,
                _ => Lifetime::Lasting,
            },
            // Its rows have no time, so its date is missing or a placeholder.
            None if undated.get(hash).is_some_and(|&rows| rows >= LEAST_ROWS_FOR_A_SPAN) => Lifetime::Lasting,
            _ => overall,
        };
        Lifetimes {
            overall,
            listed: partitions.listed.iter().map(|listed| of_listed(&listed.hash)).collect(),
            may_last: match overall {
                Lifetime::Bounded => may_return,
                Lifetime::Calendar { .. } => {
                    turns.is_some_and(|turns| may_return || !turns.is_seen_whole)
                        || grouping.levels().iter().any(|level| self.has_unknown_period(level, timeline))
                }
                Lifetime::Lasting | Lifetime::Unknown => false,
            },
            burst_documents: if overall == Lifetime::Lasting {
                self.burst_documents(partitions, timeline)
            } else {
                1.0
            },
            span_days: Some(timeline.span_days()),
        }
    }

    /// Counts in equal stretches vary as much as their mean if documents come singly, and `b` times as much if
    /// they come `b` at a time. The middle one of the largest values speaks for all, so a newcomer does not.
    fn burst_documents(&self, partitions: &LogicalPartitions, timeline: &Timeline) -> f64 {
        let hashes = self.sample.hashes(&partitions.grouping);
        let largest = partitions.listed.iter().take(BURST_VALUES);
        let mut counts: ByHash<[f64; BURST_STRETCHES]> =
            largest.map(|listed| (listed.hash, Default::default())).collect();
        for (place, timed) in timeline.rows.iter().enumerate() {
            if let Some(counts) = counts.get_mut(&hashes[timed.row]) {
                counts[place * BURST_STRETCHES / timeline.rows.len()] += 1.0;
            }
        }
        let dispersion = |counts: &[f64; BURST_STRETCHES]| {
            let mean = counts.iter().sum::<f64>() / BURST_STRETCHES as f64;
            let variance =
                counts.iter().map(|count| (count - mean).powi(2)).sum::<f64>() / (BURST_STRETCHES - 1) as f64;
            if mean > 0.0 { variance / mean } else { 1.0 }
        };
        let mut dispersions: Vec<f64> = counts.values().map(dispersion).collect();
        dispersions.sort_by(f64::total_cmp);
        let in_sample = dispersions[(dispersions.len() - 1) / 2];
        // The row sample thins each burst, and its noise must not be multiplied with it.
        let sampled_share = self.sample.documents() as f64 / self.documents as f64;
        if in_sample < LEAST_BURSTY { 1.0 } else { 1.0 + (in_sample - 1.0) / sampled_share }
    }

    /// Whether a value goes on long after its period. Only the middle half of its rows counts, because some
    /// documents arrive late.
    fn outlasts(&self, hash: u64, period_days: f64, grouping: &Grouping, timeline: &Timeline) -> bool {
        let hashes = self.sample.hashes(grouping);
        let own: Vec<_> = timeline.rows.iter().filter(|timed| hashes[timed.row] == hash).collect();
        let middle_days = (own[own.len() * 3 / 4].seconds - own[own.len() / 4].seconds) / DAY_SECONDS;
        2.0 * middle_days > PERIODS_OUTLASTED * period_days
    }

    /// How many sampled rows each value has. It is left empty if every row has a time.
    fn rows_by_value_if_undated(&self, grouping: &Grouping, timeline: &Timeline) -> ByHash<usize> {
        let mut rows = ByHash::default();
        if timeline.rows.len() < self.sample.rows() {
            for hash in self.sample.hashes(grouping) {
                *rows.entry(hash).or_default() += 1;
            }
        }
        rows
    }

    /// The timeline, unless all of its rows are of one moment.
    pub(super) fn passing_time(&self) -> Option<&Timeline> {
        self.timeline.as_ref().filter(|timeline| timeline.last_seconds() > timeline.first_seconds())
    }

    pub(super) fn values_end(&self, grouping: &Grouping) -> bool {
        let Some(timeline) = self.passing_time() else { return false };
        judge(&self.spans(grouping, timeline), timeline) == Lifetime::Bounded
    }

    /// A supplier that writes once a month looks like an order in a month's window, so only a name or a long
    /// history shows that a silence is for good. A suffix ends nothing.
    fn may_return(&self, level: &Level, timeline: &Timeline) -> bool {
        let Some(found) = level.plain_path().and_then(|path| self.path(path)) else { return true };
        let is_known_to_end =
            found.is_unique || names::says_episode(found.path()) || timeline.span_days() >= LONG_HISTORY_DAYS;
        (found.hint.is_owner() && !names::says_episode(found.path())) || !is_known_to_end
    }

    pub(super) fn spans(&self, grouping: &Grouping, timeline: &Timeline) -> ByHash<Span> {
        let hashes = self.sample.hashes(grouping);
        let mut spans = ByHash::<Span>::with_capacity_and_hasher(timeline.rows.len(), Default::default());
        for (place, timed) in timeline.rows.iter().enumerate() {
            let span = spans.entry(hashes[timed.row]).or_insert(Span { first: place, last: place, rows: 0 });
            span.last = place;
            span.rows += 1;
        }
        spans
    }
}

impl Span {
    pub fn length(self) -> usize {
        self.last - self.first
    }

    fn is_long(self, timeline: &Timeline) -> bool {
        self.rows >= LEAST_ROWS_FOR_A_SPAN && self.length() * 2 >= timeline.rows.len()
    }

    /// Were the value still going, its rows after the first would be scattered up to the end of the timeline.
    /// This is the chance that they would all come as early as they do.
    fn chance_of_silence(self, all_rows: usize) -> f64 {
        (self.length() as f64 / (all_rows - 1 - self.first) as f64).powi(self.rows as i32 - 1)
    }
}

/// Values last if either of two signs says so. One is that they are still going at the end, which holds for
/// values that arrived late. The other is that they span much of the time, which holds for those that come in
/// bursts: `n` rows scattered over a period span `(n - 1) / (n + 1)` of it on average.
fn judge(spans: &ByHash<Span>, timeline: &Timeline) -> Lifetime {
    let all_rows = timeline.rows.len();
    let mut repeating: Vec<Span> = spans.values().copied().filter(|span| span.rows > 1).collect();
    if repeating.iter().map(|span| span.rows).sum::<usize>() < LEAST_ROWS_FOR_A_SPAN {
        return Lifetime::Unknown;
    }
    // A sum of floats depends on its order, and a map's order on its capacity.
    repeating.sort_unstable_by_key(|span| span.first);
    let chances: f64 = repeating.iter().map(|span| span.chance_of_silence(all_rows)).sum();
    let spanned: usize = repeating.iter().map(|span| span.length()).sum();
    let expected: usize = repeating.iter().map(|span| all_rows * (span.rows - 1) / (span.rows + 1)).sum();
    if chances >= LEAST_MEAN_CHANCE_IF_LASTING * repeating.len() as f64 || spanned * 2 >= expected {
        Lifetime::Lasting
    } else {
        Lifetime::Bounded
    }
}
