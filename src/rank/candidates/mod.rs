//! Which keys to measure. Twenty paths make thousands of ordered combinations, and few can win:
//!
//! - a level helps routing only if some request pins it together with the levels before it;
//! - a level that the earlier ones determine divides nothing;
//! - any other level only lifts the size cap, and one or two such levels serve as well as all of them.
//!
//! Each key costs time on every document, so each kind has a budget. The budgets are our own choice.

mod chains;
pub(super) mod dividers;
mod singles;
mod synthetic;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::cosmos::limits::KEY_LEVELS;
use crate::data::{Key, Path};
use crate::infer::Inferences;
use crate::model::Conditions;
use crate::workload::Workload;

const MOST_ROUTING_KEYS: usize = 8;
/// This many of the keys that route best also get a last level to divide them.
const MOST_DIVIDED: usize = 3;
/// So do this many first levels, because the one that routes most may be the one that is hot.
const MOST_FIRST_LEVELS_DIVIDED: usize = 3;
const MOST_DIVIDED_FOR_ASSUMED_WORKLOAD: usize = 2;

/// The paths of a key's levels, in order.
type Chain<'a> = Vec<&'a Path>;

/// The keys worth measuring on every document. They depend on the row sample, and not on earlier measurements.
pub fn shortlist(listed: &[Key], inferences: &Inferences, conditions: &Conditions) -> Vec<Key> {
    if !inferences.tables.is_empty() {
        return without_repeats(listed.to_vec());
    }
    let workload = &conditions.workload;
    let chains = chains::that_route(inferences, workload);

    let mut keys = listed.to_vec();
    let singles = singles::worth_trying(inferences, workload);
    keys.extend(singles.iter().map(|&path| Key::plain([path])));
    // With no request to route and no id to fall back on, the likeliest path still needs a way to make room.
    if chains.is_empty() && inferences.id.is_none() {
        keys.extend(divided_keys(
            &Vec::from_iter(singles.first().map(|&first| vec![first])),
            inferences,
            workload,
        ));
    }
    let hierarchies = chains.iter().filter(|chain| chain.len() > 1).take(MOST_ROUTING_KEYS);
    keys.extend(hierarchies.map(|chain| Key::plain(chain.iter().copied())));
    keys.extend(divided_keys(&chains, inferences, workload));
    // With an id to end a key with, only a stated workload can show the need for a synthetic one.
    if let Some(best) = chains.first().filter(|_| !workload.is_assumed || inferences.id.is_none()) {
        keys.extend(synthetic::keys(best[0], &chains, inferences, conditions));
    }
    without_repeats(keys)
}

/// The best first levels by themselves and the best chains, each with a last level that lifts the size cap.
fn divided_keys(chains: &[Chain], inferences: &Inferences, workload: &Workload) -> Vec<Key> {
    let best_first_level = chains.first().map(|best| &best[..1]);
    let prefixes = best_first_level.into_iter().chain(chains.iter().map(Vec::as_slice));
    let divisible =
        prefixes.filter(|prefix| prefix.len() < KEY_LEVELS && !has_unique_level(prefix, inferences));
    let most = if workload.is_assumed { MOST_DIVIDED_FOR_ASSUMED_WORKLOAD } else { MOST_DIVIDED };

    let mut prefixes = Vec::from_iter(without_repeats(divisible.collect()).into_iter().take(most));
    if !workload.is_assumed {
        let first_levels =
            chains.iter().filter(|chain| chain.len() == 1 && !has_unique_level(chain, inferences));
        prefixes.extend(first_levels.take(MOST_FIRST_LEVELS_DIVIDED).map(Vec::as_slice));
    }

    let mut keys = Vec::new();
    for prefix in prefixes {
        for last in dividers::after(prefix, inferences) {
            keys.push(Key::plain(prefix.iter().copied().chain([last])));
        }
    }
    keys
}

fn has_unique_level(chain: &[&Path], inferences: &Inferences) -> bool {
    chain.iter().any(|path| inferences.is_unique(path))
}

/// Whether a further level would divide the values of a chain.
fn divides(next: &Path, chain: &[&Path], inferences: &Inferences) -> bool {
    !chain.iter().any(|path| inferences.determines(path, next))
}

/// Ties keep their order. Numbers that are not negative sort as their bits do, and the lower precision takes the
/// rounding out of sums that should be equal.
fn sort_by_falling<T>(items: &mut [T], rate: impl Fn(&T) -> f64) {
    items.sort_by_cached_key(|item| Reverse((rate(item).abs() as f32).to_bits()));
}

fn without_repeats<T: Ord + Clone>(mut items: Vec<T>) -> Vec<T> {
    let mut seen = BTreeSet::new();
    items.retain(|item| seen.insert(item.clone()));
    items
}
