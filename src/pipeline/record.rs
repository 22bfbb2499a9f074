//! The options of a run, as its report records them.

use super::Options;
use crate::data::Path;
use crate::infer::Sampling;
use crate::ingest::Unwrap;
use crate::model::{Growth, Size};
use crate::report::{Run, RunOptions, SamplingKind};

/// The number of threads and the like are left out, because they change nothing in a report.
pub fn run(inputs: Vec<String>, options: &Options) -> Run {
    let Options { read, scenario, workload, audit, quick_bytes, threads: _ } = options;
    let (size_bytes, documents) = match scenario.size {
        Some(Size::Bytes(bytes)) => (Some(bytes.round() as u64), None),
        Some(Size::Documents(documents)) => (None, Some(documents.round() as u64)),
        None => (None, None),
    };
    let (growth_bytes_a_day, growth_factor_a_day) = match scenario.growth {
        Some(Growth::Steady(bytes)) => (Some(bytes), None),
        Some(Growth::Compound(factor)) => (None, Some(factor)),
        None => (None, None),
    };
    let options = RunOptions {
        keys: scenario.asked_keys().iter().map(ToString::to_string).collect(),
        also_list: scenario.also_list.iter().map(ToString::to_string).collect(),
        size_bytes,
        documents,
        sampling: match scenario.sampling {
            Sampling::Random => SamplingKind::Random,
            Sampling::Window => SamplingKind::Window,
            Sampling::Groups(_) => SamplingKind::WholeValues,
        },
        sampled_by: scenario.sampling.sampled_by().map(Path::to_string),
        growth_bytes_a_day,
        growth_factor_a_day,
        ttl_days: scenario.ttl_days,
        horizon_days: scenario.horizon_days,
        time_path: scenario.time_path.as_ref().map(Path::to_string),
        id_path: scenario.id_path.as_ref().map(Path::to_string),
        roles: options.stated().all_roles().map(|(path, role)| (path.to_string(), *role)).collect(),
        capacity: workload.account.capacity,
        consistency: workload.account.consistency,
        regions: workload.account.regions,
        ru: workload.account.ru,
        prices: workload.prices,
        unwrap: match &read.unwrap {
            Unwrap::Auto => "auto".into(),
            Unwrap::Nothing => "none".into(),
            Unwrap::At(path) => path.to_string(),
        },
        header: read.header,
        delimiter: read.csv.delimiter.map(Some).map(mark),
        quote: read.csv.quote.map(mark),
        escape: read.csv.escape.map(mark),
        nulls: read.csv.nulls.clone(),
        skip_invalid: read.skip_invalid,
        quick_bytes: *quick_bytes,
        accept: audit.as_ref().map_or_else(Vec::new, |audit| audit.accept.clone()),
        disclosure: scenario.disclosure,
    };
    Run { version: env!("CARGO_PKG_VERSION").into(), inputs, options }
}

fn mark(byte: Option<u8>) -> String {
    byte.map_or("none".into(), |byte| char::from(byte).into())
}
