//! Options that only the data can show to be wrong.

use super::Options;
use super::measured::Measured;
use crate::data::Level;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{MOST_BYTES, Size};
use crate::units::{bytes, count, plural};

/// A size that was rounded down may be this share of the input's own.
const ROUNDED_SHARE: f64 = 0.95;
/// A quick look only estimates the input's size.
const ESTIMATED_SHARE: f64 = 0.5;

pub fn check(measured: &Measured, options: &Options) -> Result<()> {
    check_size(measured, options.scenario.size)?;
    let mut listed = options.scenario.listed_keys().into_iter();
    let Some(key) = listed.find(|key| measured.inferences.complete_key(key).is_none()) else { return Ok(()) };
    Err(match key.levels() {
        [first, ..] if let Some(by_type) = first.source().by_type() => {
            let discriminator = &by_type.discriminator;
            invalid(format!("{key} needs types in {discriminator} that no one path of the data would serve"))
                .help("run without it, and name a key that the ranking prints")
        }
        [_, Level::Bucket(..)] => {
            invalid(format!("{key} needs a path of times that can be read one way only"))
                .help("name it with --time")
        }
        _ => invalid(format!("{key} needs an id to compute its suffix from")).help("name it with --id"),
    })
}

/// Scaling the input down would pass a key that the input itself overfills.
fn check_size(measured: &Measured, size: Option<Size>) -> Result<()> {
    let input = &measured.profile.totals;
    let reach = measured.conditions.scale.reach;
    let input_bytes = input.weight.bytes as f64 / reach.share;
    let stated_bytes = match size {
        None => return Ok(()),
        Some(Size::Bytes(bytes)) => bytes,
        Some(Size::Documents(documents)) => documents * input.mean_bytes(),
    };
    if stated_bytes > MOST_BYTES {
        return Err(invalid("so many documents come to more than 10 PB".into()).help("give fewer"));
    }
    let least_share = if reach.share < 1.0 { ESTIMATED_SHARE } else { ROUNDED_SHARE };
    if stated_bytes >= least_share * input_bytes {
        return Ok(());
    }
    let (stated, own) = match size {
        Some(Size::Documents(documents)) => {
            (plural(documents, "document"), count(input_bytes / input.mean_bytes()))
        }
        _ => (bytes(stated_bytes), format!("{} of JSON", bytes(input_bytes))),
    };
    Err(invalid(format!("the full size of {stated} is less than the input's own {own}"))
        .help("give the size of all the data as minified JSON, with its unit, or leave it out"))
}

fn invalid(problem: String) -> Error {
    Error::new(ErrorKind::InvalidOptions, problem)
}
