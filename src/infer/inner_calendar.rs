//! Paths whose values hold a calendar inside them, as `tenant-7_2027-01` does, or one tenant's sprints.
//!
//! A sample has few rows of any such value. So each is taken apart into its period and its stem, which is the part
//! that lasts, and the stem's share is measured over the whole timeline.

use std::collections::HashSet;

use super::calendar::{Period, period_of_runs};
use super::doubts::LONG_HISTORY_DAYS;
use super::spans::{Span, judge};
use super::spelt_period::SpeltPeriod;
use super::turns::Turns;
use super::{Inferences, InferredPath, Lifetime, Shape, TimedRow, Timeline, names};
use crate::data::{Grouping, Level, Path};
use crate::sketch::ByHash;
use crate::units::DAY_SECONDS;

/// The lines of an order that spells its day come together, and a tenant's documents span this much of the day.
const LEAST_SHARE_OF_PERIOD: f64 = 0.5;
/// Of the latest rows in this many, nearly all have to spell their own period. Those of customers who are numbered by
/// the year in which they joined stop doing so at New Year.
const ROWS_FOR_EACH_LATEST: usize = 50;
const LEAST_LATEST_SHARE: f64 = 0.75;
/// Fewer repeats may be stray duplicates.
const LEAST_PAIRS: usize = 5;
/// Each try at a parent costs a walk through the sample.
const MOST_PARENTS: usize = 3;

#[derive(Clone, Debug)]
pub(super) struct InnerCalendar {
    pub period: Period,
    /// A hash for each row of the sample.
    stems: Vec<u64>,
}

impl Inferences {
    pub(super) fn inner_calendar(&self, level: &Level, timeline: &Timeline) -> Option<&InnerCalendar> {
        let found = self.path(level.plain_path()?).filter(|_| self.passing_time().is_some())?;
        let find = || {
            let path = found.path();
            let is_plain_calendar = self.period(level, timeline).is_some() || *path == timeline.path;
            if found.is_unique || is_plain_calendar || self.may_come_round(path) {
                return None;
            }
            let hashes = self.sample.hashes(&Grouping::of_path(path));
            let spans = Span::of_each(&hashes, timeline);
            let seem_to_end = judge(&spans, timeline) == Lifetime::Bounded;
            self.spelt_calendar(path, &hashes, &spans, timeline)
                .or_else(|| seem_to_end.then(|| self.calendar_of_parent(found, &hashes, timeline))?)
                .or_else(|| self.calendar_of_turns(level, &hashes, &spans, timeline))
                .or_else(|| calendar_by_name(path, hashes, timeline).filter(|_| !seem_to_end))
        };
        found.calendar.inner.get_or_init(find).as_ref()
    }

    /// A thin sample has hardly two rows of one tenant's hour. The few that it has show that they are not ids.
    pub(super) fn is_unique_by_luck(&self, path: &Path) -> bool {
        let Some(timeline) = self.passing_time() else { return false };
        let is_time = self.path(path).is_some_and(|found| found.shape == Shape::Date);
        // The spelling rules out nearly every path on a few rows, so it is asked before the repeats are counted.
        let may_be = !self.is_id(path)
            && !is_time
            && self.spelt_period(path, timeline).is_some()
            && self.sample.repeats(path).pairs.len() >= LEAST_PAIRS;
        may_be && {
            let hashes = self.sample.hashes(&Grouping::of_path(path));
            self.spelt_calendar(path, &hashes, &Span::of_each(&hashes, timeline), timeline).is_some()
        }
    }

    /// Each row's hash under these levels, with the stem in place of any value that has one.
    pub(super) fn lasting_hashes(&self, levels: &[Level], timeline: &Timeline) -> Vec<u64> {
        let by_level = levels.iter().map(|level| match self.inner_calendar(level, timeline) {
            Some(inner) => inner.stems.clone(),
            None => self.sample.hashes(&Grouping::new(std::slice::from_ref(level))),
        });
        Grouping::combine_all(by_level)
    }

    fn spelt_calendar(
        &self,
        path: &Path,
        hashes: &[u64],
        spans: &ByHash<Span>,
        timeline: &Timeline,
    ) -> Option<InnerCalendar> {
        let spelt = self.spelt_period(path, timeline)?;
        if !span_their_period(spans, spelt, timeline).unwrap_or_else(|| !names::says_episode(path)) {
            return None;
        }
        let column = self.sample.column(path)?;
        let stem_in = |timed: &TimedRow| spelt.stem(&column.value_in(timed.row).text(), timed.seconds);
        let by_value: ByHash<u64> = spans
            .iter()
            .filter_map(|(&hash, span)| Some((hash, stem_in(&timeline.rows[span.first])?)))
            .collect();

        let latest =
            &timeline.rows[timeline.rows.len() - timeline.rows.len().div_ceil(ROWS_FOR_EACH_LATEST)..];
        let is_current =
            latest.iter().filter_map(stem_in).count() as f64 >= LEAST_LATEST_SHARE * latest.len() as f64;
        // Until it has changed, a date inside a value may as well be the day on which a customer joined.
        let has_changed = HashSet::<&u64>::from_iter(by_value.values()).len() < by_value.len();
        is_current.then(|| InnerCalendar {
            period: Period { days: spelt.days, may_be_longer: !has_changed },
            stems: hashes.iter().map(|hash| *by_value.get(hash).unwrap_or(hash)).collect(),
        })
    }

    /// Each tenant has one sprint under way at a time, though their sprints start on different days. A vehicle has one
    /// trip at a time too, but more writes make more trips.
    fn calendar_of_parent(
        &self,
        child: &InferredPath,
        hashes: &[u64],
        timeline: &Timeline,
    ) -> Option<InnerCalendar> {
        let column = self.sample.column(child.path()).filter(|_| !names::says_episode(child.path()))?;
        let is_parent = |parent: &&InferredPath| {
            parent.role.suits_a_key()
                && (2..child.values() / 2).contains(&parent.values())
                && self.determines(child.path(), parent.path())
        };
        self.paths.iter().filter(is_parent).take(MOST_PARENTS).find_map(|parent| {
            let stems = self.sample.hashes(&Grouping::of_path(parent.path()));
            let commonest = self.sample.commonest_among(&stems, 0..self.sample.rows()).first()?.hash;
            let is_own = |timed: &&TimedRow| {
                stems[timed.row] == commonest
                    && column.cell(timed.row).is_some_and(|cell| cell.hash.kind().is_scalar())
            };
            let rows: Vec<TimedRow> = timeline.rows.iter().filter(is_own).copied().collect();
            Some(InnerCalendar { period: period_of_runs(&rows, hashes, timeline.span_days())?, stems })
        })
    }

    /// Nothing says which value follows which, so the largest of each turn are taken to have one stem, and so on down.
    fn calendar_of_turns(
        &self,
        level: &Level,
        hashes: &[u64],
        spans: &ByHash<Span>,
        timeline: &Timeline,
    ) -> Option<InnerCalendar> {
        let turns = Turns::find(spans, timeline)?;
        let ranks = turns.ranks(spans);
        Some(InnerCalendar {
            period: Period {
                days: turns.days,
                may_be_longer: !turns.is_seen_whole || self.may_return(level, timeline),
            },
            stems: hashes.iter().map(|hash| *ranks.get(hash).unwrap_or(hash)).collect(),
        })
    }
}

/// Sprints and billing cycles seem to last in a window that is no longer than they are.
fn calendar_by_name(path: &Path, stems: Vec<u64>, timeline: &Timeline) -> Option<InnerCalendar> {
    let days = timeline.span_days();
    (names::says_round(path) && days < LONG_HISTORY_DAYS)
        .then(|| InnerCalendar { period: Period::at_least(days), stems })
}

/// Whether values take writes all through their period. This is `None` if the times are too coarse to show it.
fn span_their_period(spans: &ByHash<Span>, spelt: SpeltPeriod, timeline: &Timeline) -> Option<bool> {
    let is_dated_by_day = timeline.rows.iter().all(|timed| timed.seconds % DAY_SECONDS == 0.0);
    if is_dated_by_day && spelt.days <= 1.0 {
        return None;
    }
    let period_seconds = spelt.days.min(timeline.span_days()) * DAY_SECONDS;
    // Whole seconds add up alike in any order.
    let (mut spanned, mut expected) = (0, 0);
    for span in spans.values() {
        let seconds = span.days(timeline) * DAY_SECONDS;
        spanned += seconds.min(period_seconds) as usize;
        expected += span.expected_part_of(period_seconds as usize);
    }
    Some(spanned as f64 >= LEAST_SHARE_OF_PERIOD * expected as f64)
}
