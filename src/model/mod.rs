//! What a container would do under one key. Numbers come in and numbers go out: nothing here reads a file,
//! looks at a row or writes a sentence, so a key is cheap to cost and easy to test.
//!
//! Each step has a file, in this order. The first is taken once for a run and the second once for each grouping.
//! [`Evaluation::new`] takes the rest for one key.
//!
//! 1. `scale`: how much larger the container is than the input.
//! 2. `projection`: each logical partition at that size.
//! 3. `placement`: logical partitions onto physical ones.
//! 4. `routing` and `demand`: where each request goes, and the RU/s that this asks of a partition.
//! 5. `throughput`, `throttling` and `ceilings`: the RU/s to buy, and where the key stops working.
//! 6. `growth`: when the largest logical partition fills.
//!
//! `bulk_load` and `second_copy` cost two things that can be done with an evaluated key.
//!
//! Every quantity is an `f64` whose name gives its unit. A name that ends in `_ru` is in RU a second, unless
//! it is said to be the charge of one request. A share is between 0 and 1.

mod bulk_load;
mod ceilings;
mod conditions;
mod demand;
mod evaluation;
mod growth;
#[cfg(test)]
mod laws;
mod placement;
mod projection;
mod routing;
mod scale;
mod second_copy;
mod throttling;
mod throughput;

pub use bulk_load::BulkLoad;
pub use conditions::Conditions;
pub use evaluation::{Evaluation, KeyMeasurements};
pub use growth::{ContainerGrowth, Growth, GrowthBasis, Outlook};
pub use placement::ValueTree;
pub use projection::{Observed, Projection};
pub use routing::{Route, point_charge};
pub use scale::{MOST_BYTES, Scale, Size};
pub use second_copy::SecondCopy;
pub use throttling::Throttling;
pub use throughput::HotSpotCause;

/// Of equal numbers, the first is taken.
fn index_of_largest(numbers: impl Iterator<Item = f64>) -> Option<usize> {
    numbers.enumerate().min_by(|(_, a), (_, b)| b.total_cmp(a)).map(|(index, _)| index)
}
