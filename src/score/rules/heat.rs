//! The limit on one physical partition's RU/s.

use super::error_unless;
use crate::cosmos::limits::WARNING_SHARE;
use crate::data::KeyKind;
use crate::finding::{Finding, Rule, Severity};
use crate::score::advice::Throttling;
use crate::score::placement::holding;
use crate::score::throughput::Cause;
use crate::score::{Context, Scored};
use crate::units::{count, list, percent, plural};

const NEIGHBOURS_NAMED: usize = 3;

pub fn check(context: &Context, scored: &Scored) -> Vec<Finding> {
    [first_level(context, scored), hot(context, scored), under_provisioned(context, scored)]
        .into_iter()
        .flatten()
        .collect()
}

fn limit(context: &Context) -> f64 {
    context.workload.account.capacity.partition_ru()
}

/// Hashed values collide, so spreading a load takes a few of them for each partition's worth.
pub fn has_too_few_values(context: &Context, scored: &Scored) -> bool {
    let partitions = (scored.demand.total() - scored.demand.fan_out_ru()) / limit(context);
    scored.key.kind() == KeyKind::Hierarchical
        && partitions > 1.0
        && (scored.projections[0].distinct.value as f64) < 3.0 * partitions
}

/// Whether more data would relieve the key, by splitting its first-level values.
fn splitting_would_help(context: &Context, scored: &Scored) -> bool {
    scored.key.kind() == KeyKind::Hierarchical && scored.throughput.indivisible.0 <= limit(context)
}

fn severity(context: &Context, scored: &Scored) -> Severity {
    let hangs_on_size = context.scale.is_assumed && splitting_would_help(context, scored);
    error_unless(scored.throughput.fits || context.is_workload_assumed || hangs_on_size)
}

fn first_level(context: &Context, scored: &Scored) -> Option<Finding> {
    let (throughput, first) = (&scored.throughput, scored.projections[0]);
    let is_short =
        throughput.undivided > limit(context) || !throughput.fits || has_too_few_values(context, scored);
    (is_short && splitting_would_help(context, scored)).then(|| {
        let at_full_size = match throughput.fits {
            true => "Splits relieve it by full size, but each takes hours.".to_string(),
            false => format!("At full size one partition is still asked for {} RU/s.", count(throughput.layout.busiest)),
        };
        let message = format!(
            "{} has {}, and each starts on one physical partition, so a new container throttles at {} RU/s; the workload needs {}. {at_full_size}",
            scored.key.levels()[0].source(),
            plural(first.distinct.value as f64, "value"),
            count(limit(context) / first.top_share),
            count(scored.demand.total()),
        );
        Rule::LowCardinalityFirstLevel.standard(severity(context, scored), message)
    })
}

fn hot(context: &Context, scored: &Scored) -> Option<Finding> {
    let (throughput, limit) = (&scored.throughput, limit(context));
    let (ru, cause) = &throughput.indivisible;
    if throughput.fits && *ru <= WARNING_SHARE * limit {
        return None;
    }
    let spread = "Choose a key that spreads this load, or add a computed suffix.";
    let (source, remedy) = match cause {
        _ if *ru <= WARNING_SHARE * limit => (
            format!("The busiest physical partition is asked for {} RU/s", count(throughput.layout.busiest)),
            spread,
        ),
        Cause::Value(values) => (
            format!("{} alone needs {} RU/s", context.namer.label(scored.key.levels(), values), count(*ru)),
            spread,
        ),
        Cause::Moment(share) => {
            let takes = format!(
                "At any moment one value of {} takes {} of the writes",
                scored.key.levels()[0].source(),
                percent(*share)
            );
            (format!("{takes}, which needs {} RU/s", count(*ru)), spread)
        }
        Cause::FanOut => (
            format!(
                "Queries that fan out cost every physical partition {} RU/s",
                count(scored.demand.fan_out_ru())
            ),
            "Choose a key that those queries name, or serve them from a second copy.",
        ),
    };
    let consequence = if throughput.fits { "" } else { ", so it throttles whatever you buy" };
    let message = format!("{source}. One partition serves {}{consequence}.", count(limit));
    Some(Rule::HotPartition.found(severity(context, scored), message, remedy))
}

/// Who suffers, if the RU/s that the user means to buy is not enough.
pub fn throttling(context: &Context, scored: &Scored) -> Option<Throttling> {
    let (layout, ru) = (scored.bought.as_ref()?, context.workload.account.ru? as f64);
    let allowance = (ru / layout.partitions.len() as f64).min(limit(context));
    let index = layout.busiest_index();
    let is_passing = scored.moment_share.is_some() && layout.busiest > 1.05 * layout.loads[index];
    let nodes = layout.partitions[index]
        .nodes
        .iter()
        .map(|&node| &scored.tree.nodes[node])
        .filter(|node| node.depth == 1);
    let mut residents: Vec<(String, f64)> = Vec::new();
    let mut add = |values: &[crate::data::Value], ru: f64| {
        let label = context.namer.label(scored.key.levels(), values);
        // Masked values share a label, and are still different values.
        match residents.iter_mut().find(|(known, _)| *known == label && !label.contains("***")) {
            Some((_, known)) => *known += ru,
            None => residents.push((label, ru)),
        }
    };
    nodes.for_each(|node| {
        add(
            &node.values,
            scored.demand.on_share(node.mass.requests, node.mass.charge) - scored.demand.fan_out_ru(),
        )
    });
    let focused = scored
        .demand
        .focused
        .iter()
        .filter(|focus| holding(&layout.partitions, &focus.positions).contains(&index));
    focused.for_each(|focus| add(&focus.values, focus.each_ru + focus.shared_ru));
    residents.sort_by(|a, b| b.1.total_cmp(&a.1));
    let has_cause = !is_passing && residents.first().is_some_and(|(_, ru)| *ru > 0.1 * layout.busiest);
    let mut labels = residents.into_iter().map(|(label, _)| label).filter(|_| has_cause);
    (layout.busiest > allowance).then(|| Throttling {
        partition: (!is_passing).then_some(index as u64 + 1),
        partitions: layout.partitions.len() as u64,
        allowance_ru: allowance.round() as u64,
        demand_ru: layout.busiest.round() as u64,
        cause: labels.next(),
        neighbours: labels.take(NEIGHBOURS_NAMED).collect(),
    })
}

fn under_provisioned(context: &Context, scored: &Scored) -> Option<Finding> {
    let Throttling { partition, partitions, allowance_ru, demand_ru, cause, neighbours } =
        throttling(context, scored)?;
    let which = partition.map_or("whichever partition takes the newest writes".into(), |number| {
        format!("partition {number} of {partitions}")
    });
    let because = cause.map(|cause| format!(", most of all by {cause}")).unwrap_or_default();
    let others = if neighbours.is_empty() {
        String::new()
    } else {
        format!(" That also throttles {}.", list(neighbours))
    };
    let message = format!(
        "With {} RU/s, {which} gets {} and is asked for {}{because}.{others}",
        count(context.workload.account.ru? as f64),
        count(allowance_ru as f64),
        count(demand_ru as f64),
    );
    let remedy = match scored.throughput.required_ru(context) {
        Some(ru) => format!("Provision {} RU/s, or choose a key that spreads the load better.", count(ru)),
        None => "No amount is enough; choose another key.".into(),
    };
    Some(Rule::UnderProvisioned.found(Severity::Warning, message, remedy))
}
