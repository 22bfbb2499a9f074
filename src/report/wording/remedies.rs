//! What to do beyond choosing a plain key, and what it costs.

use super::{Masking, computed};
use crate::cosmos::limits::LOGICAL_PARTITION_TEXT;
use crate::data::Key;
use crate::model::SecondCopy;
use crate::rank::Remedy;
use crate::units::{bytes, count, dollars, number, percent, period, plural};
use crate::workload::Workload;

const OPERATIONS_NAMED: usize = 3;

pub fn message(remedy: &Remedy, workload: &Workload, masking: &Masking) -> String {
    match remedy {
        Remedy::SyntheticKey(key) => format!(
            "A synthetic key spreads the load: write {} on every document. Only requests that can compute it \
             are routed.",
            computed::expression(key, masking).unwrap_or_default()
        ),
        Remedy::AddId => "No property tells documents apart. Give each a unique id during the load: /id, \
            alone or as a last level, never fills."
            .into(),
        Remedy::Provision => {
            "No key can give a serverless container more partitions. Use --capacity manual or \
            autoscale, where RU/s buys them."
                .into()
        }
        Remedy::LighterLoad { key, served_share } => format!(
            "No key serves this workload; {key} serves about {} of it. Cache the answers for the busiest values, have \
             queries name a finer level, or serve some of them from a second copy.",
            percent(*served_share)
        ),
        Remedy::SplitContainer => "No key meets every need. Split the documents between containers with \
            different keys, or relax the need that each fails."
            .into(),
        Remedy::Expiry { days } => {
            format!(
                "A time to live of under {} keeps every value below {LOGICAL_PARTITION_TEXT}.",
                period(*days)
            )
        }
        Remedy::CheaperWrites { charge, index_charge, document_bytes, indexed_values } => format!(
            "No key makes a write cheaper. One costs {} RU: {} for the document's size of {}, and {} for indexing \
             its {}. Leave the paths that no query uses out of the index, or store smaller documents.",
            number(*charge),
            number(charge - index_charge),
            bytes(*document_bytes),
            number(*index_charge),
            plural(*indexed_values, "value")
        ),
        Remedy::SecondCopy { key, copy } => second_copy(key, copy, workload),
    }
}

fn second_copy(key: &Key, copy: &SecondCopy, workload: &Workload) -> String {
    let named = copy
        .served
        .iter()
        .take(OPERATIONS_NAMED)
        .map(|&index| format!("\"{}\"", workload.operations[index].name));
    let more = match copy.served.len().saturating_sub(OPERATIONS_NAMED) {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    format!(
        "For {}{more}: a global secondary index or second copy keyed by {key} saves {} RU/s, and costs {} RU/s \
         of writes and {} of storage. That is about {} a month {}.",
        named.collect::<Vec<_>>().join(", "),
        count(copy.saves_ru),
        count(copy.costs_ru),
        bytes(copy.stored_bytes),
        dollars(copy.monthly_usd_saved.abs()),
        if copy.monthly_usd_saved > 0.0 { "cheaper" } else { "dearer" },
    )
}
