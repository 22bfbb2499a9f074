//! How a key's values grow: they last, as tenants do; they end, as orders do; or they follow the calendar.
//!
//! This is decided for the grouping from all of its values, because one value's burst is not its end.

use super::calendar::{CalendarSplit, Period};
use super::turns::Turns;
use super::{Inferences, Timeline, names};
use crate::data::{Grouping, Level};
use crate::profile::LogicalPartitions;
use crate::sketch::ByHash;

/// A value, or a whole grouping, needs this many sampled rows that repeat before its times say anything.
pub(super) const LEAST_ROWS_FOR_A_SPAN: usize = 8;
/// The chance of a value's closing silence averages a half if values last, and next to nothing if they end.
const LEAST_MEAN_CHANCE_IF_LASTING: f64 = 0.25;
/// A silence this long is taken for an end, because what comes monthly or quarterly would have broken it.
const LONG_HISTORY_DAYS: f64 = 180.0;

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
        Self { overall: Lifetime::Unknown, listed, may_last: false, span_days: None }
    }
}

impl Inferences {
    pub fn lifetimes(&self, partitions: &LogicalPartitions) -> Lifetimes {
        let Some(timeline) = self.passing_time() else { return Lifetimes::unknown(partitions) };
        let grouping = &partitions.grouping;
        let spans = self.spans(grouping, timeline);
        let CalendarSplit { period, others } = self.split_calendar(grouping, timeline);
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
        let may_return =
            of_telling == Lifetime::Bounded && telling.iter().all(|level| self.may_return(level, timeline));
        let spelt_days = self.spelt_days(&telling, timeline).filter(|_| !has_unique_level);
        let may_take_turns = spelt_days.is_some() || (of_telling == Lifetime::Bounded && !has_unique_level);
        let turns = may_take_turns.then(|| Turns::find(telling_spans, timeline)).flatten();
        let inner_period = match (&turns, spelt_days) {
            // Values that have all changed with the date that they spell do not come back.
            (Some(turns), Some(days)) if turns.is_seen_whole => Some(Period::exactly(days.min(turns.days))),
            (Some(_), Some(days)) => Some(Period::exactly(days)),
            (Some(turns), None) => {
                Some(Period { days: turns.days, may_be_longer: may_return || !turns.is_seen_whole })
            }
            // With no turn, a date inside a value may as well be the day on which a customer joined.
            (None, Some(days)) if of_telling == Lifetime::Lasting => Some(Period::at_least(days)),
            (None, _) => None,
        };
        let period = Period::shortest(period.into_iter().chain(inner_period))
            .filter(|_| of_telling != Lifetime::Bounded || may_return || turns.is_some());
        let overall = period.map_or(of_telling, |period| Lifetime::Calendar { days: period.days });

        let listed: Vec<u64> = partitions.listed.iter().map(|listed| listed.hash).collect();
        let goes_on = match period {
            Some(period) => self.stuck_in_calendar(&listed, period.days, grouping, &spans, timeline),
            None => {
                let is_long = |hash| spans.get(hash).is_some_and(|span| span.is_long(timeline));
                listed.iter().map(|hash| overall.ends() && is_long(hash)).collect()
            }
        };
        Lifetimes {
            overall,
            listed: goes_on
                .into_iter()
                .map(|goes_on| if goes_on { Lifetime::Lasting } else { overall })
                .collect(),
            may_last: period.map_or(may_return, |period| period.may_be_longer),
            span_days: Some(timeline.span_days()),
        }
    }

    /// The shortest period that any of these levels spells inside its values, as `tenant-7_2027-01` does.
    fn spelt_days(&self, levels: &[Level], timeline: &Timeline) -> Option<f64> {
        let spelt = levels.iter().filter_map(|level| self.spelt_period(level.plain_path()?, timeline));
        spelt.filter(|spelt| spelt.is_finer_than_a_year()).map(|spelt| spelt.days).reduce(f64::min)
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

    pub fn is_long(self, timeline: &Timeline) -> bool {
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
