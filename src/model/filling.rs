//! How a key's largest logical partition grows through the container's life, and when it is full.

use super::course::Course;
use super::growth::Pace;
use super::{Conditions, Life, Projection};
use crate::cosmos::limits::LOGICAL_PARTITION_BYTES;
use crate::sketch::{Estimate, Point, Weight};

/// A tally lists at least its 32 heaviest values. While under half of those fill, the list has all that do.
const FULLY_LISTED_VALUES: f64 = 16.0;

/// When a key's values are full.
#[derive(Clone, Debug)]
pub struct Filling {
    /// The value that can fill first, or else the one that grows largest.
    pub first: Forecast,
    /// The same among the values whose growth the input shows for sure.
    pub sure: Option<Forecast>,
}

/// When one value is full. A count of days is `None` if that day never comes.
#[derive(Clone, Debug)]
pub struct Forecast {
    pub course: Course,
    pub days: Option<f64>,
    /// The days that it would take without system properties and the index.
    pub days_before_overhead: Option<f64>,
    /// The days at each end of the range of growth.
    pub fastest_days: Option<f64>,
    pub slowest_days: Option<f64>,
    pub values_within_horizon: f64,
}

/// The most that one logical partition stores, from the load to the horizon.
pub(super) fn largest_stored_bytes(
    courses: &[Course],
    full_key: &Projection,
    conditions: &Conditions,
) -> Estimate {
    let Some(life) = &conditions.life else { return full_key.largest_stored_bytes };
    let scale = conditions.scale;
    // A size that we made up is not on the container's timeline.
    let is_on_timeline = scale.is_loaded_whole() || (scale.is_implied && full_key.lasting.is_none());
    let at_rest = if is_on_timeline {
        full_key.largest_stored_bytes
    } else {
        Estimate::exact(full_key.top_stored_bytes_in_input(scale) as u64)
    };
    let worst = |point: Point, pace| {
        let grown = courses.iter().map(|course| course.peak_stored_bytes(point, pace, life));
        grown.fold(point.of(at_rest), f64::max)
    };
    // A sample that wrongs the value and writes that never let up are two long shots, so they are not combined.
    let high = worst(Point::High, Pace::Likely).max(worst(Point::Value, Pace::Most));
    Estimate::new(worst(Point::Value, Pace::Likely), worst(Point::Low, Pace::Least), high)
}

impl Filling {
    /// This is `None` for a key that gains values rather than bytes for each value.
    pub(super) fn new(
        courses: &[Course],
        full_key: &Projection,
        life: &Life,
        conditions: &Conditions,
    ) -> Option<Self> {
        let earliest = |courses: &mut dyn Iterator<Item = &Course>| {
            let ordered = courses.map(|course| {
                let days =
                    course.days_to_reach(LOGICAL_PARTITION_BYTES, Pace::Most, life).unwrap_or(f64::INFINITY);
                (days, course.peak_stored_bytes(Point::Value, Pace::Most, life), course)
            });
            let (_, _, first) = ordered.min_by(|a, b| a.0.total_cmp(&b.0).then(b.1.total_cmp(&a.1)))?;
            Some(Forecast::new(first, full_key, life, conditions))
        };
        Some(Self {
            first: earliest(&mut courses.iter().filter(|course| course.is_expected()))?,
            sure: earliest(&mut courses.iter().filter(|course| course.is_sure)),
        })
    }
}

impl Forecast {
    fn new(course: &Course, full_key: &Projection, life: &Life, conditions: &Conditions) -> Self {
        // A calendar's past values are loaded too, and may be full before any new one is.
        let is_full_already =
            full_key.stored_bytes_when_loaded(Point::Value, conditions.scale) > LOGICAL_PARTITION_BYTES;
        let days = |pace| {
            if is_full_already {
                Some(0.0)
            } else {
                course.days_to_reach(LOGICAL_PARTITION_BYTES, pace, life)
            }
        };
        let overhead = full_key.largest_stored_bytes.value as f64 / full_key.largest_bytes.value as f64;
        Self {
            days: days(Pace::Likely),
            days_before_overhead: course.days_to_reach(
                LOGICAL_PARTITION_BYTES * overhead,
                Pace::Likely,
                life,
            ),
            fastest_days: days(Pace::Most),
            slowest_days: days(Pace::Least),
            values_within_horizon: values_that_fill(course, full_key, life, conditions),
            course: course.clone(),
        }
    }

    /// The days until it is full, if that can be within the horizon. They are at the likely pace of growth, or at
    /// the fastest if only that fills it in time.
    pub fn days_within(&self, life: &Life) -> Option<f64> {
        [self.days, self.fastest_days].into_iter().flatten().find(|&days| days <= life.horizon_days)
    }
}

fn values_that_fill(first: &Course, full_key: &Projection, life: &Life, conditions: &Conditions) -> f64 {
    let largest_bytes = first.peak_stored_bytes(Point::Value, Pace::Likely, life);
    if largest_bytes < LOGICAL_PARTITION_BYTES {
        return 0.0;
    }
    if let Some(period_days) = first.period_days {
        let first_full = first.days_to_reach(LOGICAL_PARTITION_BYTES, Pace::Likely, life).unwrap_or(0.0);
        return ((life.horizon_days - first_full) / period_days).floor() + 1.0;
    }
    let Some(lasting) = full_key.lasting.filter(|_| !full_key.lifetime().ends()) else { return 1.0 };
    let scale = conditions.scale;
    let stored_bytes = |weight: &Weight| scale.stored(weight.bytes as f64, weight.documents as f64);
    let partitions = full_key.in_input();
    // A light value has been drawn toward its like, and the others are taken to shrink with it.
    let multiple = lasting.stored_bytes.value as f64 / stored_bytes(&partitions.listed[lasting.index].weight)
        * life.peak_bytes(Pace::Likely)
        / scale.bytes;
    let fills = |weight: &Weight| stored_bytes(weight) * multiple >= LOGICAL_PARTITION_BYTES;
    let listed = partitions.listed.iter().filter(|listed| fills(&listed.weight)).count() as f64;
    let sampled = partitions.sample.iter().filter(|weight| fills(weight)).count() as f64;
    if listed < FULLY_LISTED_VALUES {
        listed.max(1.0)
    } else {
        listed.max(sampled / partitions.sampling_rate)
    }
}
