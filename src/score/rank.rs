//! The order of the keys, and the reason for each one's place.

use super::advice::{Route, Verdict};
use super::{Context, Scored, rules};
use crate::cosmos::limits::{LOGICAL_PARTITION_BYTES as LIMIT, WARNING_SHARE};
use crate::data::KeyKind;
use crate::finding::{Rule, Severity};
use crate::infer::*;
use crate::profile::*;
use crate::units::{count, number, percent};

/// RU/s within this ratio of the least are a tie.
const NEAR_TIE: f64 = 1.1;
/// Assumed rates are too rough to separate keys by less than this.
const ASSUMED_NEAR_TIE: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Sound,
    /// It would fail, were our assumptions facts.
    Doubtful,
    Failed,
}

/// What settles a tie, in order: how a key loses, and the difference that is too small to count.
const PREFERENCES: [(&str, f64); 11] = [
    ("sends more of the requests to every partition", 1e-9),
    ("is closer to the 20 GB limit", 0.0),
    ("gives up transactions by ending with the id, and does not need to", 0.0),
    ("has less room to grow", 0.0),
    ("sends its queries to more partitions", 0.2),
    ("has more levels, and gains nothing by them", 0.0),
    ("needs a property that the data does not have", 0.0),
    ("sends fewer requests to a single key value", 1e-9),
    ("is less clearly an identifier that never changes", 0.0),
    ("has a larger largest partition", 0.02),
    ("has fewer first-level values", 0.05),
];

#[derive(Clone, Copy)]
struct Standing {
    tier: Tier,
    ru: f64,
    /// Lower is better. Ratios are logarithms.
    preferences: [f64; PREFERENCES.len()],
}

/// Which end of its ranges to judge a key by.
#[derive(Clone, Copy, PartialEq)]
enum Luck {
    Good,
    Even,
    Bad,
}

fn standing(context: &Context, scored: &Scored, luck: Luck) -> Standing {
    let (whole, is_assumed) = (scored.whole(), context.scale.is_assumed);
    let stored = [whole.stored.low, whole.stored.value, whole.stored.high][luck as usize] as f64;
    let has = |rule, severity| {
        scored.findings.iter().any(|finding| finding.rule == rule && finding.severity == severity)
    };
    let is_broken = |finding: &crate::finding::Finding| {
        finding.severity == Severity::Error && (is_assumed || finding.rule != Rule::LogicalPartitionLimit)
    };
    let is_doubtful = (is_assumed && whole.largest.low as f64 > LIMIT)
        || !scored.throughput.fits
        || (!context.is_workload_assumed && rules::has_too_few_values(context, scored))
        || has(Rule::PartitionFills, Severity::Warning)
        || has(Rule::UnsuitableKey, Severity::Warning);
    let tier = match () {
        _ if scored.findings.iter().any(is_broken) || (!is_assumed && stored > LIMIT) => Tier::Failed,
        _ if is_doubtful => Tier::Doubtful,
        _ => Tier::Sound,
    };

    let layout = &scored.throughput.layout;
    let busiest = &layout.partitions[layout.busiest_index()];
    let placed: f64 = busiest
        .nodes
        .iter()
        .map(|&node| &scored.tree.nodes[node])
        .filter(|node| node.depth == 1)
        .map(|node| node.mass.requests)
        .sum();
    let deviation =
        (placed.min(busiest.mass.requests) / context.profile.totals.weight.documents as f64).sqrt();
    let noise = 2.0 * deviation * (scored.demand.total() - scored.demand.fan_out_ru())
        / layout.busiest.max(f64::MIN_POSITIVE);

    let paths = || scored.key.paths().into_iter().filter_map(|path| context.profile.path(path));
    let is_strained = whole.stored.value as f64 > WARNING_SHARE * LIMIT;
    let rates = || context.workload.operations.iter().map(|operation| operation.per_second);
    let visits = rates().zip(scored.visits()).map(|(rate, visits)| rate * visits).sum::<f64>()
        / rates().sum::<f64>().max(1.0);
    let obscurity = |path: &InferredPath| {
        2 * u8::from(path.role != Role::Identifier)
            + u8::from(path.is_unique && !context.profile.is_id(path.path()))
    };
    let preferences = [
        scored.share(context, Route::FanOut),
        (is_strained && !is_assumed).into(),
        (scored.key.kind() == KeyKind::Hierarchical
            && paths().next_back().is_some_and(|last| last.is_unique))
        .into(),
        is_strained.into(),
        visits.max(1.0).ln(),
        scored.key.levels().len() as f64,
        scored.key.is_synthetic().into(),
        -scored.share(context, Route::Single),
        paths().map(obscurity).max().unwrap_or(0).into(),
        (whole.stored.value as f64).ln(),
        -(scored.projections[0].distinct.value as f64).ln(),
    ];
    Standing { tier, ru: layout.needed_ru() * (1.0 + noise * (luck as i32 - 1) as f64), preferences }
}

fn near_tie(context: &Context) -> f64 {
    if context.is_workload_assumed { ASSUMED_NEAR_TIE } else { NEAR_TIE }
}

fn best(context: &Context, standings: &[Standing]) -> Option<usize> {
    let mut left: Vec<usize> = (0..standings.len()).collect();
    let mut keep_near_least = |measure: &dyn Fn(&Standing) -> f64, slack: f64| {
        let least = left.iter().map(|&index| measure(&standings[index])).fold(f64::MAX, f64::min);
        left.retain(|&index| measure(&standings[index]) <= least + slack);
    };
    keep_near_least(&|standing| f64::from(standing.tier as u8), 0.0);
    keep_near_least(&|standing| standing.ru.max(1e-9).ln(), near_tie(context).ln());
    for (index, (_, slack)) in PREFERENCES.into_iter().enumerate() {
        keep_near_least(&|standing| standing.preferences[index], slack);
    }
    left.first().copied()
}

pub fn rank<'a>(context: &Context, mut unranked: Vec<Scored<'a>>) -> Vec<Scored<'a>> {
    // A full tie goes to the path that documents write first, whether or not the user named the other.
    let place =
        |path: &crate::data::Path| context.profile.paths.iter().position(|known| known.facts.path == *path);
    unranked.sort_by_cached_key(|scored| {
        (scored.key.paths().into_iter().map(place).collect::<Vec<_>>(), scored.key.clone())
    });
    let mut standings: Vec<Standing> =
        unranked.iter().map(|scored| standing(context, scored, Luck::Even)).collect();
    let mut ranked: Vec<Scored> = Vec::new();
    while let Some(index) = best(context, &standings) {
        standings.remove(index);
        let scored = unranked.remove(index);
        let is_reordering = |better: &Scored| {
            better.key.kind() == scored.key.kind() && better.key.grouping() == scored.key.grouping()
        };
        if scored.is_asked || !ranked.iter().any(is_reordering) {
            ranked.push(scored);
        }
    }
    ranked
}

/// The key that would come first if the sample had been kind to the best one, or unkind to the others.
pub fn rival<'r, 'a>(context: &Context, ranked: &'r [Scored<'a>]) -> Option<&'r Scored<'a>> {
    [(Luck::Bad, Luck::Even), (Luck::Even, Luck::Good)].into_iter().find_map(|(first, others)| {
        let luck = |index| if index == 0 { first } else { others };
        let standings: Vec<Standing> =
            ranked.iter().enumerate().map(|(index, scored)| standing(context, scored, luck(index))).collect();
        best(context, &standings)
            .filter(|&index| index > 0 && standings[index].tier != Tier::Failed)
            .map(|index| &ranked[index])
    })
}

/// Why a key lost to the best one.
pub fn reason(context: &Context, scored: &Scored, winner: &Scored) -> String {
    let (own, best) = (standing(context, scored, Luck::Even), standing(context, winner, Luck::Even));
    if let Some(finding) =
        scored.findings.first().filter(|_| scored.verdict() == Verdict::Fail || own.tier > best.tier)
    {
        return finding.message.clone();
    }
    let (layout, fan_out) = (&scored.throughput.layout, scored.share(context, Route::FanOut));
    let fans_out = format!(
        "{} of the requests fan out to all {} partitions",
        percent(fan_out),
        count(layout.partitions.len() as f64)
    );
    let fans_out_more = own.preferences[0] > best.preferences[0] && layout.partitions.len() > 1;
    if own.ru > best.ru * NEAR_TIE && (fans_out_more || own.ru > best.ru * near_tie(context)) {
        let cause = match fans_out_more {
            true => fans_out,
            false => format!(
                "its busiest partition carries {}x the average load",
                number(layout.needed_ru() / layout.loads.iter().sum::<f64>())
            ),
        };
        return format!("It needs {}x the RU/s, because {cause}.", number(own.ru / best.ru));
    }
    match (0..PREFERENCES.len())
        .find(|&index| (own.preferences[index] - best.preferences[index]).abs() > PREFERENCES[index].1)
    {
        Some(0) if fans_out_more => format!("With it, {fans_out}."),
        Some(index) if own.preferences[index] > best.preferences[index] => {
            format!("It {}.", PREFERENCES[index].0)
        }
        Some(_) => format!("It needs {} more RU/s.", percent((own.ru / best.ru - 1.0).max(0.0))),
        None => "It measures the same, and would serve as well.".into(),
    }
}
