//! The signs that values may grow otherwise than they seem to. None changes a best figure. Each widens a range, or
//! keeps a key from failing.

use super::spans::{LEAST_ROWS_FOR_A_SPAN, Span};
use super::{Inferences, Timeline, names};
use crate::data::{Grouping, Level};
use crate::profile::LogicalPartitions;
use crate::sketch::ByHash;

/// A silence this long is taken for an end, because what comes monthly or quarterly would have broken it.
pub(super) const LONG_HISTORY_DAYS: f64 = 180.0;
/// So few rows that span much of the input are a hint, and so many show a value's start and end.
const FEW_ROWS: usize = 3;
const MANY_ROWS: usize = 30;
/// A giant has this many times the documents of the middle one of this many of the largest values.
const GIANT_MULTIPLE: u64 = 10;
const COMPARED_VALUES: usize = 32;
/// A value has plainly ended if its silence has less than this chance, and fills this share of the timeline. A shorter
/// one may be a weekend.
const NO_CHANCE: f64 = 1e-4;
const LEAST_SILENT_SHARE: f64 = 0.1;
/// Values turn over if more than one in this many has ended, and this many at least.
const VALUES_FOR_EACH_ENDED: usize = 5;
const LEAST_ENDED: usize = 4;

impl Inferences {
    /// A supplier that writes once a month looks like an order in a month's window, so only a name or a long
    /// history shows that a silence is for good. A suffix ends nothing.
    pub(super) fn may_return(&self, level: &Level, timeline: &Timeline) -> bool {
        let Some(found) = level.plain_path().and_then(|path| self.path(path)) else { return true };
        let is_known_to_end = found.is_unique || timeline.span_days() >= LONG_HISTORY_DAYS;
        !names::says_episode(found.path()) && (found.hint.is_owner() || !is_known_to_end)
    }

    /// Whether one value among those that end may be a placeholder or a job's, on too little evidence to say that it is.
    pub(super) fn has_doubtful_value(
        &self,
        partitions: &LogicalPartitions,
        spans: &ByHash<Span>,
        timeline: &Timeline,
    ) -> bool {
        let largest = &partitions.listed[..partitions.listed.len().min(COMPARED_VALUES)];
        let is_scattered = |span: &Span| {
            (FEW_ROWS..LEAST_ROWS_FOR_A_SPAN).contains(&span.rows) && span.covers_half(timeline)
        };
        let (top, usual) = (&largest[0], &largest[largest.len() / 2]);
        // A weekly job looks like one long visit in a window of ten days.
        let is_lone_giant = timeline.span_days() < LONG_HISTORY_DAYS
            && top.weight.documents >= GIANT_MULTIPLE * usual.weight.documents
            && !spans.get(&top.hash).is_some_and(|span| span.is_long(timeline));
        // A time that all of a large value's documents share may be that of the value itself.
        let is_timeless = !self.is_of_episodes(&partitions.grouping)
            && spans
                .get(&usual.hash)
                .is_some_and(|span| span.rows >= MANY_ROWS && span.days(timeline) == 0.0);
        is_lone_giant
            || is_timeless
            || largest.iter().filter_map(|value| spans.get(&value.hash)).any(is_scattered)
    }

    /// Whether many values have plainly ended within a short input, as projects do. Owners are only taken to be away.
    pub(super) fn turns_over(&self, grouping: &Grouping, spans: &ByHash<Span>, timeline: &Timeline) -> bool {
        let is_owner = |path| self.path(path).is_some_and(|path| path.hint.is_owner());
        let telling = spans.values().filter(|span| span.rows >= MANY_ROWS);
        let has_ended = |span: &&Span| {
            let silent_share = 1.0 - span.last as f64 / timeline.rows.len() as f64;
            silent_share > LEAST_SILENT_SHARE && span.chance_of_silence(timeline) < NO_CHANCE
        };
        let ended = telling.clone().filter(has_ended).count();
        timeline.span_days() < LONG_HISTORY_DAYS
            && !grouping.plain_paths().all(is_owner)
            && ended >= LEAST_ENDED
            && ended * VALUES_FOR_EACH_ENDED > telling.count()
    }

    /// The days for which the largest of some values that end took writes, unless more writes surely make only more values.
    pub(super) fn busy_days(
        &self,
        partitions: &LogicalPartitions,
        spans: &ByHash<Span>,
        timeline: &Timeline,
    ) -> Option<f64> {
        let days = spans.get(&partitions.listed[0].hash)?.days(timeline);
        (days > 0.0 && !self.is_of_episodes(&partitions.grouping)).then_some(days)
    }

    /// Whether a level's values are things that happen once, as orders do.
    pub(super) fn is_of_episodes(&self, grouping: &Grouping) -> bool {
        grouping.plain_paths().any(|path| self.is_unique(path) || names::says_episode(path))
    }
}
