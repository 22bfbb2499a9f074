//! What to do when no plain key serves every need.

use super::advice::{Remedy, RemedyKind, Route, Verdict};
use super::{Context, Scored};
use crate::cosmos::account::Capacity;
use crate::finding::Rule;
use crate::units::{bytes, count, dollars, period};
use crate::workload::OperationKind;

const MOST_COPIES: usize = 3;
/// Microsoft gives 50-100% more for replaces and deletes on a container that has a global secondary index.
const SOURCE_SURCHARGE: f64 = 0.75;

pub fn remedies(context: &Context, ranked: &[Scored]) -> Vec<Remedy> {
    let remedy = |kind, message: String| Remedy { kind, message, key: None, saves_ru: None, costs_ru: None };
    let Some(best) = ranked.first() else { return Vec::new() };
    let mut remedies = Vec::new();

    let is_in_trouble = |scored: &Scored| scored.is_asked && scored.verdict() == Verdict::Fail;
    let is_wanted = best.key.is_synthetic()
        || best.share(context, Route::FanOut) > 0.0
        || ranked.iter().any(is_in_trouble);
    if let Some(synthetic) = ranked
        .iter()
        .find(|scored| is_wanted && scored.key.is_synthetic() && scored.verdict() != Verdict::Fail)
    {
        let message = format!(
            "A synthetic key spreads the load: write {} on every document. Only requests that can compute it are routed.",
            synthetic.key.expression().unwrap_or_default()
        );
        remedies.push(Remedy {
            key: Some(synthetic.key.to_string()),
            ..remedy(RemedyKind::SyntheticKey, message)
        });
    }
    if context.profile.identity().is_none() && best.verdict() != Verdict::Pass {
        let message = "No property tells documents apart. Give each a unique id during the load: /id, alone or as a last level, never fills.";
        remedies.push(remedy(RemedyKind::AddId, message.into()));
    } else if best.verdict() == Verdict::Fail {
        let message = "No key meets every need. Split the documents between containers with different keys, or relax the need that each fails.";
        remedies.push(remedy(RemedyKind::SplitContainer, message.into()));
    }
    let fills = best.findings.iter().any(|finding| finding.rule == Rule::PartitionFills);
    if let Some(days) =
        best.filling.as_ref().and_then(|filling| filling.days).filter(|_| fills && context.scale.is_assumed)
    {
        remedies.push(remedy(
            RemedyKind::Expiry,
            format!("A time to live of under {} keeps every value below 20 GB.", period(days)),
        ));
    }
    if !context.is_workload_assumed && best.throughput.layout.partitions.len() > 1 {
        let mut copies: Vec<Remedy> =
            ranked.iter().filter_map(|other| second_copy(context, best, other)).collect();
        copies.sort_by_key(|copy| std::cmp::Reverse(copy.saves_ru));
        let mut served = std::collections::HashSet::new();
        copies.retain(|copy| served.insert(copy.message.split(':').next().map(str::to_string)));
        remedies.extend(copies.into_iter().take(MOST_COPIES));
    }
    remedies
}

/// A copy of the container under another key, for the queries that fan out under the best one.
fn second_copy(context: &Context, best: &Scored, other: &Scored) -> Option<Remedy> {
    // The copy is read-only, so transactions and uniqueness do not bind its key.
    let is_fatal = |finding: &crate::finding::Finding| {
        finding.severity == crate::finding::Severity::Error
            && ![Rule::SplitTransaction, Rule::UnenforcedUniqueness, Rule::MutableKey].contains(&finding.rule)
    };
    if other.findings.iter().any(is_fatal) {
        return None;
    }
    let (here, there) = (best.charges(), other.charges());
    let (mut names, mut saves, mut costs) = (Vec::new(), 0.0, 0.0);
    for (index, operation) in context.workload.operations.iter().enumerate() {
        let is_fan_out = |scored: &Scored| scored.demand.operations[index].route == Route::FanOut;
        if is_fan_out(best) && !is_fan_out(other) {
            names.push(format!("\"{}\"", operation.name));
            saves += operation.per_second * (here[index] - there[index]);
        } else if operation.kind.is_write() {
            let surcharge = if matches!(operation.kind, OperationKind::Create | OperationKind::Transaction) {
                0.0
            } else {
                SOURCE_SURCHARGE
            };
            costs += operation.per_second
                * (here[index] * (1.0 + surcharge) + context.charges.read() * operation.documents);
        }
    }
    let (prices, stored) = (context.workload.prices, context.scale.stored_bytes());
    let net = (prices.month(context.workload.account.capacity, saves, 0.0)
        - prices.month(Capacity::Autoscale, costs, stored))
        * f64::from(context.workload.account.regions);
    let more = if names.len() > 3 { format!(" and {} more", names.len() - 3) } else { String::new() };
    (saves >= 1.0).then(|| Remedy {
        kind: RemedyKind::SecondCopy,
        message: format!(
            "For {}{more}: a global secondary index or second copy keyed by {} saves {} RU/s, and costs {} RU/s of writes and {} of storage. That is about {} a month {}.",
            names[..names.len().min(3)].join(", "),
            other.key,
            count(saves),
            count(costs),
            bytes(stored),
            dollars(net.abs()),
            if net > 0.0 { "cheaper" } else { "dearer" },
        ),
        key: Some(other.key.to_string()),
        saves_ru: Some(saves.round() as u64),
        costs_ru: Some(costs.round() as u64),
    })
}
