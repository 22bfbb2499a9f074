//! Keys computed from the path that most requests name, for when it is too hot or too large by itself.

use super::{Chain, dividers};
use crate::cosmos::limits::{LOGICAL_PARTITION_BYTES, WARNING_SHARE};
use crate::data::{Grouping, Key, Level, MOST_SUFFIXES, Path, Period};
use crate::infer::Inferences;
use crate::model::{Conditions, point_charge};
use crate::units::{YEAR_DAYS, round_numbers};
use crate::workload::OperationKind;

/// With fewer sampled documents, the commonest value's share is mostly luck.
const LEAST_TOP_DOCUMENTS: u64 = 10;
/// Hashed onto partitions, suffixes collide. With this many for each partition's worth of load, that evens out.
const SUFFIXES_FOR_EACH_PARTITION_OF_LOAD: f64 = 10.0;
/// This leaves each suffix a third full.
const SUFFIXES_FOR_EACH_PARTITION_OF_DATA: f64 = 3.0;

/// What a path's commonest value would ask of one partition, as multiples of the limits.
struct LimitShares {
    heat: f64,
    size: f64,
    /// The heat moves from value to value with time.
    is_moving: bool,
}

pub fn keys(path: &Path, chains: &[Chain], inferences: &Inferences, conditions: &Conditions) -> Vec<Key> {
    let Some(shares) = LimitShares::of(path, inferences, conditions) else { return Vec::new() };
    if shares.heat.max(shares.size) < WARNING_SHARE {
        return Vec::new();
    }
    let second_parts = [
        partner(path, chains, inferences).map(|partner| Level::Path(partner.clone())),
        Some(suffix(shares.heat, shares.size)),
        // Queries visit every suffix, so as many as the size calls for may be more than they can afford.
        (shares.heat >= WARNING_SHARE).then(|| suffix(shares.heat, 0.0)),
        time_bucket(&shares, inferences, conditions),
    ];
    second_parts
        .into_iter()
        .flatten()
        .filter_map(|second| inferences.complete_key(&Key::joined(vec![Level::Path(path.clone()), second])))
        .collect()
}

impl LimitShares {
    /// This is a rough figure from the row sample, because the path has not been measured yet.
    fn of(path: &Path, inferences: &Inferences, conditions: &Conditions) -> Option<Self> {
        let workload = &conditions.workload;
        let top_documents = inferences.sample.commonest(&Grouping::of_path(path)).first()?.weight.documents;
        if top_documents < LEAST_TOP_DOCUMENTS {
            return None;
        }
        let data_share = top_documents as f64 / inferences.sample.documents() as f64;
        let moment_share = inferences.moment_share(&Key::plain([path]), &workload.busy);
        let busy_shares = workload.busy.iter().filter(|busy| busy.path == *path).map(|busy| busy.share);
        let size_share = busy_shares.fold(data_share, f64::max);
        let request_share = moment_share.map_or(size_share, |share| share.max(size_share));

        // A second part spreads reads and writes. It does nothing for a query that does not name it.
        let point_operations =
            workload.operations.iter().filter(|operation| operation.kind != OperationKind::Query);
        let point_ru: f64 = point_operations
            .map(|operation| {
                operation.per_second
                    * point_charge(operation, &conditions.charges, workload.account.consistency)
            })
            .sum();
        Some(Self {
            heat: point_ru * request_share / conditions.partition_limit_ru(),
            size: size_share * conditions.most_stored_bytes() / LOGICAL_PARTITION_BYTES,
            is_moving: moment_share.is_some(),
        })
    }
}

/// A path that requests pin together with this one, or else one that divides it.
fn partner<'a>(path: &Path, chains: &[Chain<'a>], inferences: &'a Inferences) -> Option<&'a Path> {
    let pinned_with = chains.iter().find(|chain| chain.len() == 2 && chain[0] == path).map(|chain| chain[1]);
    let mut partners = pinned_with.into_iter().chain(dividers::after(&[path], inferences));
    let is_time = |path: &Path| inferences.timeline.as_ref().is_some_and(|timeline| timeline.path == *path);
    // A time is joined on as a bucket, unless requests name it.
    partners
        .find(|partner| !inferences.is_unique(partner) && (!is_time(partner) || pinned_with == Some(partner)))
}

fn suffix(heat: f64, size: f64) -> Level {
    let needed = (SUFFIXES_FOR_EACH_PARTITION_OF_LOAD * heat).max(SUFFIXES_FOR_EACH_PARTITION_OF_DATA * size);
    let count = round_numbers(6).find(|&count| count >= needed);
    Level::Suffix(Path::default(), count.map_or(MOST_SUFFIXES, |count| count as u32))
}

/// The longest period that keeps a value small. All of a moment's writes share it, so it cannot cure heat.
fn time_bucket(shares: &LimitShares, inferences: &Inferences, conditions: &Conditions) -> Option<Level> {
    let is_cool = !shares.is_moving && shares.heat < WARNING_SHARE;
    let timeline = inferences.timeline.as_ref().filter(|_| is_cool)?;
    let past_days = timeline.span_days() * conditions.most_stored_bytes() / conditions.scale.stored_bytes();
    let history_days = conditions.life.map_or(past_days, |life| life.days_to_write_peak().min(past_days));
    let mut periods = [(Period::Month, YEAR_DAYS / 12.0), (Period::Day, 1.0)].into_iter();
    let (period, _) = periods.find(|(_, days)| shares.size * days / history_days < WARNING_SHARE)?;
    Some(Level::Bucket(timeline.path.clone(), period))
}
