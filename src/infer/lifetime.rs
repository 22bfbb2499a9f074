//! How a key's values grow: they last, as tenants do; they end, as orders do; or they follow the calendar.
//!
//! This is decided for the grouping from all of its values, because one value's burst is not its end.

use super::calendar::CalendarSplit;
use super::{Inferences, Timeline, names};
use crate::data::{Grouping, Level};
use crate::profile::LogicalPartitions;
use crate::sketch::ByHash;
use crate::units::DAY_SECONDS;

/// A value, or a whole grouping, needs this many sampled rows that repeat before its times say anything.
pub(super) const LEAST_ROWS_FOR_A_SPAN: usize = 8;
/// The chance of a value's closing silence averages a half if values last, and next to nothing if they end.
const LEAST_MEAN_CHANCE_IF_LASTING: f64 = 0.25;
/// So few rows that span much of the input are a hint, and so many show a value's start and end.
const FEW_ROWS: usize = 3;
const MANY_ROWS: usize = 30;
/// A giant has this many times the documents of the middle one of this many of the largest values.
const GIANT_MULTIPLE: u64 = 10;
const COMPARED_VALUES: usize = 32;
/// Values turn over if one in this many has a silence with less than this chance.
const VALUES_FOR_EACH_ENDED: usize = 5;
const NO_CHANCE: f64 = 1e-4;
/// A silence this long is taken for an end, because what comes monthly or quarterly would have broken it.
pub(super) const LONG_HISTORY_DAYS: f64 = 180.0;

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
    /// The values seem to last, but many end within a short input, so all may.
    pub may_end: bool,
    /// For values that end and are not named as orders are: the days for which the largest took writes. If writes speed
    /// up, each may take more of them, as a sprint would.
    pub busy_days: Option<f64>,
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
        Self {
            overall: Lifetime::Unknown,
            listed,
            may_last: false,
            may_end: false,
            busy_days: None,
            span_days: None,
        }
    }
}

impl Inferences {
    pub fn lifetimes(&self, partitions: &LogicalPartitions) -> Lifetimes {
        let Some(timeline) = self.passing_time() else { return Lifetimes::unknown(partitions) };
        let grouping = &partitions.grouping;
        let spans = Span::of_each(&self.sample.hashes(grouping), timeline);
        let CalendarSplit { period, others } = self.split_calendar(grouping, timeline);
        let telling: Vec<Level> = others
            .into_iter()
            .filter(|level| !level.plain_path().is_some_and(|path| self.may_come_round(path)))
            .collect();
        let has_unique_level = telling.iter().filter_map(Level::plain_path).any(|path| self.is_unique(path));
        let is_own_grouping = telling.len() == grouping.levels().len() && period.is_none();
        let of_telling = if telling.is_empty() {
            Lifetime::Lasting
        } else if is_own_grouping {
            judge(&spans, timeline)
        } else if has_unique_level {
            Lifetime::Bounded
        } else {
            judge(&Span::of_each(&self.lasting_hashes(&telling, timeline), timeline), timeline)
        };
        let is_bounded = of_telling == Lifetime::Bounded;
        let may_return = is_bounded && telling.iter().all(|level| self.may_return(level, timeline));
        let period = period.filter(|_| !is_bounded || may_return);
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
            may_last: match period {
                Some(period) => period.may_be_longer,
                None => may_return || (is_bounded && self.has_doubtful_value(partitions, &spans, timeline)),
            },
            may_end: overall == Lifetime::Lasting && self.turns_over(grouping, &spans, timeline),
            busy_days: (overall == Lifetime::Bounded && !telling.iter().any(|level| self.is_episode(level)))
                .then(|| spans.get(&listed[0]).map(|span| span.days(timeline)).filter(|&days| days > 0.0))
                .flatten(),
            span_days: Some(timeline.span_days()),
        }
    }

    /// Whether one value among those that end may be a placeholder or a job's, on too little evidence to say that it is.
    fn has_doubtful_value(
        &self,
        partitions: &LogicalPartitions,
        spans: &ByHash<Span>,
        timeline: &Timeline,
    ) -> bool {
        let largest = &partitions.listed[..partitions.listed.len().min(COMPARED_VALUES)];
        let is_scattered = |span: &Span| {
            (FEW_ROWS..LEAST_ROWS_FOR_A_SPAN).contains(&span.rows) && span.length() * 2 >= timeline.rows.len()
        };
        let (top, usual) = (&largest[0], &largest[largest.len() / 2]);
        // A weekly job looks like one long visit in a window of ten days.
        let is_lone_giant = timeline.span_days() < LONG_HISTORY_DAYS
            && top.weight.documents >= GIANT_MULTIPLE * usual.weight.documents
            && !spans.get(&top.hash).is_some_and(|span| span.is_long(timeline));
        // A time that all of a large value's documents share may be that of the value itself.
        let is_timeless = !partitions.grouping.levels().iter().any(|level| self.is_episode(level))
            && spans
                .get(&usual.hash)
                .is_some_and(|span| span.rows >= MANY_ROWS && span.days(timeline) == 0.0);
        is_lone_giant
            || is_timeless
            || largest.iter().filter_map(|value| spans.get(&value.hash)).any(is_scattered)
    }

    /// Whether many values have plainly ended within a short input, as projects do. Owners are only taken to be away.
    fn turns_over(&self, grouping: &Grouping, spans: &ByHash<Span>, timeline: &Timeline) -> bool {
        let is_owner = |path| self.path(path).is_some_and(|path| path.hint.is_owner());
        let telling = spans.values().filter(|span| span.rows >= MANY_ROWS);
        let has_ended = |span: &&Span| {
            span.chance_of_silence(timeline.rows.len()) < NO_CHANCE
                && span.last * 10 < timeline.rows.len() * 9
        };
        timeline.span_days() < LONG_HISTORY_DAYS
            && !grouping.plain_paths().all(is_owner)
            && telling.clone().filter(has_ended).count() * VALUES_FOR_EACH_ENDED
                > telling.count().max(COMPARED_VALUES / 2)
    }

    /// The timeline, unless all of its rows are of one moment.
    pub(super) fn passing_time(&self) -> Option<&Timeline> {
        self.timeline.as_ref().filter(|timeline| timeline.last_seconds() > timeline.first_seconds())
    }

    pub(super) fn values_end(&self, grouping: &Grouping) -> bool {
        let Some(timeline) = self.passing_time() else { return false };
        judge(&Span::of_each(&self.sample.hashes(grouping), timeline), timeline) == Lifetime::Bounded
    }

    /// A supplier that writes once a month looks like an order in a month's window, so only a name or a long
    /// history shows that a silence is for good. A suffix ends nothing.
    pub(super) fn may_return(&self, level: &Level, timeline: &Timeline) -> bool {
        let Some(found) = level.plain_path().and_then(|path| self.path(path)) else { return true };
        let is_known_to_end = found.is_unique || timeline.span_days() >= LONG_HISTORY_DAYS;
        !names::says_episode(found.path()) && (found.hint.is_owner() || !is_known_to_end)
    }

    /// Whether a level's values are things that happen once, so that more writes make more of them.
    fn is_episode(&self, level: &Level) -> bool {
        level.plain_path().is_some_and(|path| self.is_unique(path) || names::says_episode(path))
    }
}

impl Span {
    /// `hashes` has the value of each row of the sample.
    pub fn of_each(hashes: &[u64], timeline: &Timeline) -> ByHash<Self> {
        let mut spans = ByHash::<Self>::with_capacity_and_hasher(timeline.rows.len(), Default::default());
        for (place, timed) in timeline.rows.iter().enumerate() {
            let span = spans.entry(hashes[timed.row]).or_insert(Self { first: place, last: place, rows: 0 });
            span.last = place;
            span.rows += 1;
        }
        spans
    }

    pub fn days(self, timeline: &Timeline) -> f64 {
        (timeline.rows[self.last].seconds - timeline.rows[self.first].seconds) / DAY_SECONDS
    }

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
