//! How a key's values grow: they last, as tenants do; they end, as orders do; or they follow the calendar.
//!
//! This is decided for the grouping from all of its values, because one value's burst is not its end.

use super::calendar::CalendarSplit;
use super::spans::{Span, judge};
use super::{Inferences, Timeline};
use crate::data::Grouping;
use crate::profile::LogicalPartitions;
use crate::sketch::ByHash;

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
        let hashes = self.sample.hashes(grouping);
        let spans = Span::of_each(&hashes, timeline);
        let (overall, may_go_on) = self.overall_lifetime(grouping, &spans, timeline);

        let listed: Vec<u64> = partitions.listed.iter().map(|listed| listed.hash).collect();
        let is_bounded = overall == Lifetime::Bounded;
        let lasts_among_the_rest = match overall {
            Lifetime::Calendar { days } => {
                self.stuck_in_calendar(&listed, days, grouping, &hashes, &spans, timeline)
            }
            _ => listed
                .iter()
                .map(|hash| is_bounded && spans.get(hash).is_some_and(|span| span.is_long(timeline)))
                .collect(),
        };
        Lifetimes {
            overall,
            listed: lasts_among_the_rest
                .into_iter()
                .map(|lasts| if lasts { Lifetime::Lasting } else { overall })
                .collect(),
            may_last: may_go_on || (is_bounded && self.has_doubtful_value(partitions, &spans, timeline)),
            may_end: overall == Lifetime::Lasting && self.turns_over(grouping, &spans, timeline),
            busy_days: self.busy_days(partitions, &spans, timeline).filter(|_| is_bounded),
            span_days: Some(timeline.span_days()),
        }
    }

    /// The kind of a grouping's values, and whether those that seem to end may go on.
    ///
    /// A calendar ends every value, so the other levels are judged without it. If they surely end too, as an order does,
    /// the calendar adds nothing. A weekday or the like says nothing either way.
    fn overall_lifetime(
        &self,
        grouping: &Grouping,
        spans: &ByHash<Span>,
        timeline: &Timeline,
    ) -> (Lifetime, bool) {
        let CalendarSplit { period, mut others } = self.split_calendar(grouping, timeline);
        others.retain(|level| !level.plain_path().is_some_and(|path| self.may_come_round(path)));
        let of_others = if others.is_empty() {
            Lifetime::Lasting
        } else if others == grouping.levels() && period.is_none() {
            judge(spans, timeline)
        } else if self.has_unique_level(&others) {
            Lifetime::Bounded
        } else {
            judge(&Span::of_each(&self.lasting_hashes(&others, timeline), timeline), timeline)
        };
        let is_bounded = of_others == Lifetime::Bounded;
        let may_return = is_bounded && others.iter().all(|level| self.may_return(level, timeline));
        match period {
            Some(period) if !is_bounded || may_return => {
                (Lifetime::Calendar { days: period.days }, period.may_be_longer)
            }
            _ => (of_others, may_return),
        }
    }

    /// The timeline, unless all of its rows are of one moment.
    pub(super) fn passing_time(&self) -> Option<&Timeline> {
        self.timeline.as_ref().filter(|timeline| timeline.last_seconds() > timeline.first_seconds())
    }
}
