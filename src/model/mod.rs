//! What a container would do under one key. Numbers come in and numbers go out: nothing here reads a file,
//! looks at a row or writes a sentence, so a key is cheap to cost and easy to test.
//!
//! Each step has a file, in this order. The first is taken once for a run and the second once for each grouping.
//! [`Evaluation::new`] takes the rest for one key.
//!
//! 1. `scale`, `growth` and `life`: how much larger the container is than the input, and what it holds on each day.
//! 2. `projection`: each logical partition at full size.
//! 3. `routing` and `demand`: where each request goes, and the RU/s that this asks of a partition.
//! 4. `placement` and `throughput`: logical partitions onto physical ones, and the load on each, at any one size.
//! 5. `simulation`: one container through its `creation`, its `bulk_load`, its full size and the horizon.
//! 6. `throttling` and `ceilings`: where that container stops serving its load.
//! 7. `course` and `filling`: how its largest logical partition grows, and when that is full.
//!
//! `second_copy` costs a copy of the container under another key.
//!
//! Every quantity is an `f64` whose name gives its unit. A name that ends in `_ru` is in RU a second, unless
//! it is said to be the charge of one request. A share is between 0 and 1.

mod bulk_load;
mod ceilings;
mod conditions;
mod course;
mod creation;
mod demand;
mod evaluation;
mod filling;
mod growth;
#[cfg(test)]
mod laws;
mod life;
mod placement;
mod projection;
mod routing;
mod scale;
mod second_copy;
mod simulation;
mod throttling;
mod throughput;

pub use bulk_load::{Bottleneck, BulkLoad};
pub use conditions::Conditions;
pub use evaluation::{Evaluation, KeyMeasurements};
pub use filling::{Filling, Forecast};
use growth::GrowthRate;
pub use growth::{Growth, GrowthBasis, Outlook, Pace};
pub use life::Life;
pub use placement::ValueTree;
pub use projection::{Observed, Projection};
pub use routing::{Route, point_charge};
pub use scale::{MOST_BYTES, Reach, Scale, Size};
pub use second_copy::SecondCopy;
pub use simulation::{Simulation, Snapshot};
pub use throttling::Throttling;
pub use throughput::HotSpotCause;

/// Of equal numbers, the first is taken.
fn index_of_largest(numbers: impl Iterator<Item = f64>) -> Option<usize> {
    numbers.enumerate().min_by(|(_, a), (_, b)| b.total_cmp(a)).map(|(index, _)| index)
}
