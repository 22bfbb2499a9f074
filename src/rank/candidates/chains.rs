//! Orders of levels in which each level helps to route some request.

use super::{Chain, dividers, divides, has_unique_level, sort_by_falling};
use crate::cosmos::limits::KEY_LEVELS;
use crate::data::Path;
use crate::infer::{Inferences, InferredPath};
use crate::workload::Workload;

const MOST_PINNED_PATHS: usize = 6;
/// Being routed at all matters most. Each further level that a request pins is worth this much of that.
const NARROWING_WORTH: f64 = 0.1;

/// The chains that route the most come first.
pub fn that_route<'a>(inferences: &'a Inferences, workload: &Workload) -> Vec<Chain<'a>> {
    let pinned = pinned_paths(inferences, workload);
    let mut longest: Vec<Chain> = pinned.iter().map(|&path| vec![path]).collect();
    let mut chains = longest.clone();
    for _ in 1..KEY_LEVELS {
        longest = longest.iter().flat_map(|chain| extensions(chain, &pinned, inferences, workload)).collect();
        chains.extend(longest.iter().cloned());
    }
    sort_by_falling(&mut chains, |chain| worth(chain, workload));

    // Assumed rates can justify only one family of hierarchies, and only its natural members.
    if workload.is_assumed
        && let Some(best_first_level) = chains.first().map(|best| best[0])
    {
        chains.retain(|chain| {
            let is_in_family = chain[0] == best_first_level && !has_unique_level(chain, inferences);
            let is_natural = chain.windows(2).all(|pair| dividers::is_parent(pair[0], pair[1], inferences));
            chain.len() == 1 || (is_in_family && is_natural && !skips_a_parent(chain, &pinned, inferences))
        });
    }
    chains
}

/// The paths that requests pin and that nothing changes, the most often pinned first.
fn pinned_paths<'a>(inferences: &'a Inferences, workload: &Workload) -> Vec<&'a Path> {
    let only_tells_sources_apart = |path: &Path| {
        let mixture = inferences.mixture.as_ref();
        mixture.is_some_and(|mixture| mixture.discriminator == *path && !mixture.properties.is_empty())
    };
    let mut pinned: Vec<&Path> = inferences
        .key_paths()
        .map(InferredPath::path)
        .filter(|path| workload.rate_pinning(&[path]) > 0.0 && !only_tells_sources_apart(path))
        .filter(|path| !workload.operations.iter().any(|operation| operation.changes(path)))
        .collect();
    sort_by_falling(&mut pinned, |path| workload.rate_pinning(&[path]));
    pinned.truncate(MOST_PINNED_PATHS);
    pinned
}

fn extensions<'a>(
    chain: &Chain<'a>,
    pinned: &[&'a Path],
    inferences: &Inferences,
    workload: &Workload,
) -> Vec<Chain<'a>> {
    let longer = pinned
        .iter()
        .filter(|next| next.by_type().is_none() && divides(next, chain, inferences))
        .map(|&next| [&chain[..], &[next]].concat());
    longer.filter(|longer| workload.rate_pinning(longer) > 0.0).collect()
}

fn worth(chain: &Chain, workload: &Workload) -> f64 {
    let narrowed: f64 = (2..=chain.len()).map(|levels| workload.rate_pinning(&chain[..levels])).sum();
    workload.rate_pinning(&chain[..1]) + NARROWING_WORTH * narrowed
}

/// Whether a chain goes from a tenant straight to a session, say, when there is a user between them.
fn skips_a_parent(chain: &Chain, pinned: &[&Path], inferences: &Inferences) -> bool {
    let &[first, second] = &chain[..] else { return false };
    let mut others = pinned.iter().filter(|other| !chain.contains(other));
    others.any(|between| inferences.determines(second, between) && inferences.determines(between, first))
}
