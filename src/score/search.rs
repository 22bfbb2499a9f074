//! Which keys to measure. Twenty paths make thousands of ordered combinations, and few can win:
//!
//! - a level helps routing only if some request pins it together with the levels before it;
//! - a level that the earlier ones determine divides nothing;
//! - any other level only lifts the size cap, and one or two such levels serve as well as all of them.

use super::Context;
use crate::cosmos::limits::{KEY_LEVELS, LOGICAL_PARTITION_BYTES, WARNING_SHARE};
use crate::data::Key;
use crate::data::{Grouping, Level, Path, Period};
use crate::infer::*;
use crate::profile::*;
use crate::units::{DAY_SECONDS, YEAR_DAYS};
use crate::workload::OperationKind;

const MOST_NAMED_PATHS: usize = 48;
const MOST_PINNED_PATHS: usize = 6;
const MOST_ROUTING_KEYS: usize = 8;
/// How many of the keys that route best also get a last level to divide them.
const MOST_DIVIDED: usize = 3;
const MOST_SUFFIXES: f64 = 1e6;

type Chain<'a> = Vec<&'a Path>;

pub fn shortlist(context: &Context) -> Vec<Key> {
    let profile = context.profile;
    let mut keys: Vec<Key> = context.scenario.keys.iter().map(Key::plain).collect();
    let chains = routing_chains(context);
    keys.extend(single_paths(context).into_iter().map(|path| Key::plain([path])));
    keys.extend(
        chains
            .iter()
            .filter(|chain| chain.len() > 1)
            .take(MOST_ROUTING_KEYS)
            .map(|chain| Key::plain(chain.iter().copied())),
    );

    let can_divide = |chain: &&Chain| chain.len() < KEY_LEVELS && !is_unique(context, chain);
    let best_first_level = chains.first().map(|chain| chain[..1].to_vec());
    let mut divided: Vec<&Chain> = best_first_level.iter().chain(&chains).filter(can_divide).collect();
    let mut seen = std::collections::BTreeSet::new();
    divided.retain(|chain| seen.insert(*chain));
    for chain in divided.into_iter().take(MOST_DIVIDED - usize::from(context.is_workload_assumed)) {
        keys.extend(
            dividers(context, chain).into_iter().map(|last| Key::plain(chain.iter().copied().chain([last]))),
        );
    }
    if !context.is_workload_assumed || profile.identity().is_none() {
        keys.extend(best_first_level.into_iter().flat_map(|chain| synthetic(context, chain[0], &chains)));
    }
    let mut seen = std::collections::BTreeSet::new();
    keys.retain(|key| seen.insert(key.clone()));
    keys
}

fn is_unique(context: &Context, chain: &[&Path]) -> bool {
    chain.iter().any(|path| context.profile.path(path).is_some_and(|path| path.is_unique))
}

fn adds_to(context: &Context, chain: &[&Path], next: &Path) -> bool {
    !chain.iter().any(|path| context.profile.determines(path, next))
}

/// The paths that the workload names, and those that would tempt someone.
fn single_paths<'a>(context: &'a Context) -> Vec<&'a Path> {
    let (profile, mentions) = (context.profile, context.workload.mentions());
    let mut named: Vec<&InferredPath> =
        profile.paths.iter().filter(|path| mentions.contains(&path.facts.path)).collect();
    named.sort_by_cached_key(|path| {
        std::cmp::Reverse(context.workload.rate_pinning(&[&path.facts.path]) as u64)
    });
    named.truncate(MOST_NAMED_PATHS);
    named.extend(profile.identity());
    named.extend(profile.lookups());

    let has_identifier = named.iter().any(|path| path.role == Role::Identifier);
    let mut others: Vec<&InferredPath> = profile
        .paths
        .iter()
        .filter(|path| !named.iter().any(|known| known.facts.path == path.facts.path))
        .collect();
    others.sort_by_key(|path| {
        (path.facts.filled_share() < 0.5, !path.hint.is_identifier(), path.facts.path.names().len())
    });
    let with_role =
        |role| others.iter().copied().filter(move |path| path.role == role && path.facts.distinct.value > 1);
    named.extend(with_role(Role::Identifier).take(3));
    let mut categories: Vec<&InferredPath> =
        with_role(Role::Category).filter(|path| path.facts.filled_share() > 0.5).collect();
    if !has_identifier {
        categories.sort_by_key(|path| std::cmp::Reverse(path.facts.distinct.value.ilog2()));
    }
    named.extend(categories.into_iter().take(if has_identifier { 2 } else { 4 }));
    // A date tempts more than an instant does.
    named.extend(
        with_role(Role::Time).filter(|path| path.is_whole_days && path.facts.filled_share() > 0.5).take(1),
    );
    if named.is_empty() {
        named.extend(others.iter().take(3));
    }
    named.into_iter().map(|path| &path.facts.path).collect()
}

/// Every order of levels in which each helps some request, best first.
fn routing_chains<'a>(context: &'a Context) -> Vec<Chain<'a>> {
    let workload = &context.workload;
    let is_pinned = |path: &&Path| workload.rate_pinning(&[path]) > 0.0;
    let is_changed = |path: &&Path| {
        workload
            .operations
            .iter()
            .flat_map(|operation| &operation.changes)
            .any(|changed| path.is_within(changed))
    };
    let mut pinned: Vec<&Path> = context
        .profile
        .paths
        .iter()
        .map(|path| &path.facts.path)
        .filter(is_pinned)
        .filter(|path| !is_changed(path))
        .collect();
    pinned.sort_by_cached_key(|path| std::cmp::Reverse(workload.rate_pinning(&[path]) as u64));
    pinned.truncate(MOST_PINNED_PATHS);

    let mut chains: Vec<Chain> = pinned.iter().map(|&path| vec![path]).collect();
    let mut next = 0;
    while let Some(chain) = chains.get(next).filter(|chain| chain.len() < KEY_LEVELS).cloned() {
        let longer = pinned
            .iter()
            .filter(|path| adds_to(context, &chain, path))
            .map(|&path| [&chain[..], &[path]].concat());
        chains.extend(longer.filter(|longer| workload.rate_pinning(longer) > 0.0));
        next += 1;
    }
    // Being routed at all matters most; each further level that a request pins narrows it a little.
    let worth = |chain: &Chain| {
        let narrowing: f64 = (2..=chain.len()).map(|depth| workload.rate_pinning(&chain[..depth])).sum();
        (workload.rate_pinning(&chain[..1]) + 0.1 * narrowing) as u64
    };
    chains.sort_by_cached_key(|chain| std::cmp::Reverse(worth(chain)));
    // Assumed rates cannot justify a second family of hierarchies.
    let best = chains.first().map(|chain| chain[0]);
    chains.retain(|chain| {
        chain.len() == 1
            || !context.is_workload_assumed
            || (Some(chain[0]) == best && !is_unique(context, chain))
    });
    let skips_a_parent = |chain: &Chain| {
        let is_between = |parent: &&Path| {
            chain.len() == 2
                && !chain.contains(parent)
                && context.profile.determines(chain[1], parent)
                && context.profile.determines(parent, chain[0])
        };
        context.is_workload_assumed && pinned.iter().any(is_between)
    };
    chains.retain(|chain| !skips_a_parent(chain));
    chains
}

/// Last levels that lift the size cap: the next finer identifier, and the document's own.
fn dividers<'a>(context: &'a Context, chain: &[&Path]) -> Vec<&'a Path> {
    let profile = context.profile;
    let is_child = |path: &&InferredPath| {
        let is_parent = |parent: &&Path| {
            profile.determines(&path.facts.path, parent)
                || profile
                    .path(parent)
                    .is_some_and(|parent| parent.role != Role::Identifier || parent.hint == Hint::Tenant)
        };
        adds_to(context, chain, &path.facts.path) && chain.iter().all(is_parent)
    };
    let child = profile.lookups().into_iter().find(is_child).map(|path| &path.facts.path);
    child.into_iter().chain(finest(context)).filter(|last| !chain.contains(last)).collect()
}

/// The path that best tells documents apart.
fn finest<'a>(context: &'a Context) -> Option<&'a Path> {
    let profile = context.profile;
    let instant =
        || profile.timeline.as_ref().map(|timeline| &timeline.path).filter(|path| !path.is_system());
    profile
        .identity()
        .map(|identity| &identity.facts.path)
        .or_else(|| instant().filter(|_| !context.is_workload_assumed))
}

/// Keys computed from the path that most requests name, if that path is too hot or too large by itself.
fn synthetic(context: &Context, path: &Path, chains: &[Chain]) -> Vec<Key> {
    let (profile, level) = (context.profile, Level::Path(path.clone()));
    let (sample, grouping) = (&profile.sample, Grouping::of_path(path));
    let Some(top) =
        sample.commonest(&grouping).first().map(|top| top.weight).filter(|top| top.documents >= 10)
    else {
        return Vec::new();
    };
    let share = top.documents as f64 / sample.documents() as f64;
    let moment = profile.moment_share(&Key::plain([path]));
    let busy = context.workload.busy.iter().filter(|busy| busy.path == *path).map(|busy| busy.share);
    let writes = context
        .workload
        .operations
        .iter()
        .filter(|operation| operation.kind.is_write() || operation.kind == OperationKind::Read);
    let write_ru: f64 =
        writes.map(|operation| operation.per_second * super::demand::point_charge(context, operation)).sum();

    let heat = write_ru * busy.chain(moment).fold(share, f64::max)
        / context.workload.account.capacity.partition_ru();
    let size = share * context.scale.stored_bytes() / LOGICAL_PARTITION_BYTES;
    if heat.max(size) < WARNING_SHARE {
        return Vec::new();
    }

    let mut keys = Vec::new();
    let partner = chains.iter().find(|chain| chain.len() == 2 && chain[0] == path).map(|chain| chain[1]);
    let partner =
        partner.into_iter().chain(dividers(context, &[path])).find(|partner| !is_unique(context, &[partner]));
    keys.extend(partner.map(|partner| Key::synthetic(vec![level.clone(), Level::Path(partner.clone())])));

    // Hashed onto partitions, suffixes collide; with ten to each partition's worth of load, the collisions even out.
    let round_numbers = (0..7).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
    let count = round_numbers
        .into_iter()
        .find(|&count| count >= (10.0 * heat).max(3.0 * size))
        .unwrap_or(MOST_SUFFIXES);
    let source = profile.identity().or(profile
        .lookups()
        .into_iter()
        .rfind(|other| other.facts.path != *path && other.facts.distinct.value as f64 > 2.0 * count));
    keys.extend(source.map(|source| {
        Key::synthetic(vec![level.clone(), Level::Suffix(source.facts.path.clone(), count as u32)])
    }));

    if let Some(timeline) = profile
        .timeline
        .as_ref()
        .filter(|timeline| timeline.is_unambiguous && moment.is_none() && heat < WARNING_SHARE)
    {
        let days = timeline.span_days();
        let periods = [(Period::Month, YEAR_DAYS / 12.0), (Period::Day, 1.0)];
        let period = periods.into_iter().find(|(_, length)| size * length / days < WARNING_SHARE);
        keys.extend(
            period
                .map(|(period, _)| Key::synthetic(vec![level, Level::Bucket(timeline.path.clone(), period)])),
        );
    }
    keys
}
