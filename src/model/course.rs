//! The ways in which one value of a key may grow. The largest logical partition follows the worst of them.

use super::growth::{GrowthBasis, Pace};
use super::projection::HEAVY_DOCUMENTS;
use super::{Conditions, Life, Projection};
use crate::data::{Key, KeyValue};
use crate::infer::{Lead, Leader, Lifetime, Sampling};
use crate::sketch::poisson::{self, CAUTIOUS_Z};
use crate::sketch::{Estimate, Point};

/// A day that is further off than this, about 2,700 years, is taken never to come.
const MOST_DAYS: f64 = 1e6;
/// Halving that span this often finds a day to well within a second.
const HALVINGS: usize = 48;
/// The leader of a thin sample has been lucky, so its share is taken this many deviations lower.
const LUCK_Z: f64 = 1.0;
/// Writes and shares drift, so the range of what is yet to be written reaches a third lower and a quarter higher.
pub(super) const FORECAST_MULTIPLES: [f64; 3] = [2.0 / 3.0, 1.0, 1.25];

/// A value's stored bytes for each byte of JSON in the container, at each [`Point`].
#[derive(Clone, Copy, Debug)]
struct Share([f64; 3]);

#[derive(Clone, Debug)]
pub struct Course {
    /// For a calendar, it has only the other levels, and so may have none.
    pub value: KeyValue,
    pub lead: Lead,
    /// The time for which a value of a calendar takes writes.
    pub period_days: Option<f64>,
    /// The input shows this well enough to fail a key for it.
    pub is_sure: bool,
    of_load: Share,
    of_writes: Share,
}

impl Share {
    const NONE: Self = Self([0.0; 3]);

    fn of(stored_bytes: Estimate, container_bytes: f64) -> Self {
        Self([Point::Low, Point::Value, Point::High].map(|point| point.of(stored_bytes) / container_bytes))
    }

    /// `documents` is the count that the share rests on, if it is from a sample.
    fn counted(share: f64, documents: Option<f64>, conditions: &Conditions) -> Self {
        let multiples = documents.map_or([1.0; 3], |count| {
            let likely = if count < HEAVY_DOCUMENTS as f64 { poisson::lower(count, LUCK_Z) } else { count };
            [poisson::lower(count, CAUTIOUS_Z), likely, poisson::upper(count, CAUTIOUS_Z)]
                .map(|rate| rate / count)
        });
        let overhead = conditions.scale.stored_bytes() / conditions.scale.bytes;
        Self(multiples.map(|multiple| (share * multiple).min(1.0) * overhead))
    }

    /// The largest value's share of what was written in the period for which it took writes.
    fn of_period(full_key: &Projection, period_days: f64, conditions: &Conditions) -> Option<Self> {
        let scale = conditions.scale;
        let share_of_history = (period_days / conditions.outlook.history_days?).min(1.0);
        Some(if conditions.sampling == Sampling::Window || !scale.is_loaded_whole() {
            let top = full_key.top_in_input();
            let share = top.bytes as f64 / conditions.input.weight.bytes as f64;
            // The day of a sale is several average days, so this share can be over one.
            let of_input = Self::counted(share, Some(top.documents as f64), conditions);
            Self(of_input.0.map(|share| share / share_of_history))
        } else {
            Self::of(full_key.largest_stored_bytes, scale.bytes * share_of_history)
        })
    }
}

impl Course {
    pub(super) fn all(key: &Key, full_key: &Projection, conditions: &Conditions) -> Vec<Self> {
        let is_from_writes = conditions.life.is_some_and(|life| life.rate.basis == GrowthBasis::Writes);
        // A busy value's share is of the workload's requests, so it says nothing of other growth.
        let leaders = full_key.leaders().iter().filter(|leader| {
            leader.lead != Lead::Declared || (is_from_writes && leader.share > leader.past_share)
        });
        let mut courses = Vec::from_iter(Self::lasting(key, full_key, conditions));
        courses.extend(leaders.map(|leader| Self::of_leader(leader, full_key, conditions)));
        courses.extend(Self::of_largest_period(full_key, conditions));
        courses.extend(Self::in_case_values_quicken(key, full_key, conditions));
        courses.extend(Self::in_case_values_last(key, full_key, conditions));
        courses
    }

    /// A lasting value keeps its share of everything.
    fn lasting(key: &Key, full_key: &Projection, conditions: &Conditions) -> Option<Self> {
        let lasting = full_key.lasting?;
        let partitions = full_key.in_input();
        let listed = &partitions.listed[lasting.index];
        let scale = conditions.scale;
        // Whole values are not scaled up, so with no size they are a share of the input alone.
        let is_of_input = full_key.has_whole_values() && !scale.is_loaded_whole();
        let share =
            Share::of(lasting.stored_bytes, if is_of_input { scale.loaded_bytes } else { scale.bytes });
        // With no times to go by, a value of a few documents may as well be an order as a customer.
        let is_known_to_last =
            full_key.lifetime() != Lifetime::Unknown || listed.weight.documents >= HEAVY_DOCUMENTS;
        Some(Self {
            value: key.value(partitions.values(listed, key.levels())),
            lead: Lead::Throughout,
            period_days: None,
            is_sure: is_known_to_last && !is_of_input && !full_key.lifetimes().may_end,
            of_load: share,
            of_writes: share,
        })
    }

    fn of_leader(leader: &Leader, full_key: &Projection, conditions: &Conditions) -> Self {
        let period_days = full_key.period_days();
        // A share of some whole values is diluted by all those that were not sampled.
        let is_diluted = full_key.has_whole_values()
            && leader.lead != Lead::Declared
            && conditions.scale.is_loaded_whole();
        let dilution = if is_diluted { conditions.scale.factor } else { 1.0 };
        let of_load = Share::counted(leader.past_share / dilution, None, conditions);
        let mut of_writes = Share::counted(leader.share / dilution, leader.documents, conditions);
        let is_sure = leader.lead == Lead::Throughout;
        if !is_sure {
            of_writes.0[Point::Low as usize] = 0.0;
        }
        Self {
            value: leader.value.clone(),
            lead: leader.lead,
            period_days,
            is_sure,
            of_load: if period_days.is_some() { Share::NONE } else { of_load },
            of_writes,
        }
    }

    /// Writes are not even, and the input's largest period shows by how much a busy one passes the average.
    fn of_largest_period(full_key: &Projection, conditions: &Conditions) -> Option<Self> {
        let period_days = full_key.period_days().filter(|_| full_key.is_top_ending())?;
        let share = Share::of_period(full_key, period_days, conditions)?;
        // The largest of many periods is lucky, so only its lower bound is evidence. Whole values have no luck.
        let of_writes =
            if full_key.has_whole_values() { share } else { Share([share.0[Point::Low as usize]; 3]) };
        let beside_calendar =
            &full_key.leaders().iter().find(|leader| leader.lead == Lead::Throughout)?.value.levels;
        Some(Self {
            value: KeyValue { levels: beside_calendar.clone(), values: full_key.top_values(beside_calendar) },
            lead: Lead::Throughout,
            period_days: Some(period_days),
            is_sure: false,
            of_load: Share::NONE,
            of_writes,
        })
    }

    /// More writes may make more values that end, or larger ones. This widens the range for the latter.
    fn in_case_values_quicken(key: &Key, full_key: &Projection, conditions: &Conditions) -> Option<Self> {
        let period_days = full_key.lifetimes().busy_days.filter(|_| full_key.is_top_ending())?;
        let share = Share::of_period(full_key, period_days, conditions)?;
        Some(Self {
            value: key.value(full_key.top_values(key.levels())),
            lead: Lead::Throughout,
            period_days: Some(period_days),
            is_sure: false,
            of_load: Share::NONE,
            of_writes: Share([0.0, 0.0, share.0[Point::Value as usize]]),
        })
    }

    /// This widens the range of values that only seem to end, or that are unique only in this sample.
    fn in_case_values_last(key: &Key, full_key: &Projection, conditions: &Conditions) -> Option<Self> {
        let share = Share([0.0, 0.0, full_key.stored_bytes_if_lasting? / conditions.scale.bytes]);
        Some(Self {
            value: key.value(full_key.top_values(key.levels())),
            lead: Lead::Throughout,
            period_days: None,
            is_sure: false,
            of_load: share,
            of_writes: share,
        })
    }

    /// Whether it counts toward the best figure, and not only toward the top of the range.
    pub(super) fn is_expected(&self) -> bool {
        self.of_writes.0[Point::Value as usize] > 0.0
    }

    /// The value's share of the writes to come.
    pub fn share_of_writes(&self, conditions: &Conditions) -> f64 {
        (self.of_writes.0[Point::Value as usize] * conditions.scale.bytes / conditions.scale.stored_bytes())
            .min(1.0)
    }

    /// The container's life as this value's documents see it.
    fn own_life(&self, life: &Life) -> Life {
        if self.lead == Lead::Unexpiring { life.without_expiry() } else { *life }
    }

    /// The most that it stores before the horizon.
    pub fn peak_stored_bytes(&self, point: Point, pace: Pace, life: &Life) -> f64 {
        self.stored_bytes(point, pace, self.own_life(life).peak_day(), life)
    }

    /// For a calendar, this is the value whose period ends on that day.
    pub fn stored_bytes(&self, point: Point, pace: Pace, day: f64, life: &Life) -> f64 {
        let life = self.own_life(life);
        let written_bytes = match self.period_days {
            Some(period_days) => life.recent_bytes(pace, day, period_days),
            None => life.added_bytes(pace, day),
        };
        self.of_load.0[point as usize] * life.loaded_bytes(day)
            + self.of_writes.0[point as usize] * written_bytes * FORECAST_MULTIPLES[point as usize]
    }

    /// A value never shrinks while the container grows, so the day can be found by halving.
    pub(super) fn days_to_reach(&self, stored_bytes: f64, pace: Pace, life: &Life) -> Option<f64> {
        let is_reached = |day| self.stored_bytes(Point::Value, pace, day, life) >= stored_bytes;
        let mut days = 0.0..self.own_life(life).last_day_of_growth().min(MOST_DAYS);
        if is_reached(days.start) {
            return Some(0.0);
        }
        if !is_reached(days.end) {
            return None;
        }
        for _ in 0..HALVINGS {
            let middle = days.start.midpoint(days.end);
            days = if is_reached(middle) { days.start..middle } else { middle..days.end };
        }
        Some(days.end)
    }
}
