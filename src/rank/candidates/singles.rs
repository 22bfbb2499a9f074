//! Keys of one path: those that the workload names, and those that would tempt someone.

use std::cmp::Reverse;

use super::sort_by_falling;
use crate::data::Path;
use crate::infer::{Inferences, InferredPath, Role};
use crate::workload::Workload;

const MOST_NAMED: usize = 48;
const MOST_OTHER_IDENTIFIERS: usize = 3;
const MOST_CATEGORIES: usize = 2;
const MOST_CATEGORIES_WITHOUT_IDENTIFIER: usize = 4;
const MOST_LAST_RESORTS: usize = 3;

pub fn worth_trying<'a>(inferences: &'a Inferences, workload: &Workload) -> Vec<&'a Path> {
    let mut chosen = named_by_workload(inferences, workload);
    chosen.extend(inferences.id_path().and_then(|id| inferences.path(id)));
    chosen.extend(inferences.lookups());
    chosen.extend(inferences.shared_paths());
    chosen.extend(inferences.paths.iter().filter(|path| path.is_stated() && path.role == Role::Identifier));
    let has_identifier = chosen.iter().any(|path| path.role == Role::Identifier);

    let mut others: Vec<&InferredPath> = inferences
        .paths
        .iter()
        .filter(|path| chosen.iter().all(|known| known.path() != path.path()))
        .collect();
    others.sort_by_key(|path| {
        (path.facts.filled_share() < 0.5, !path.hint.is_identifier(), path.path().names().len())
    });
    chosen.extend(with_role(&others, Role::Identifier).take(MOST_OTHER_IDENTIFIERS));
    chosen.extend(categories(&others, has_identifier));
    // A date tempts more than an instant does.
    chosen.extend(
        with_role(&others, Role::Time).find(|path| path.is_whole_days && path.facts.is_mostly_filled()),
    );
    // A path that only spreads well is there to show why not, so it needs an id to lose to.
    if inferences.id.is_none() {
        chosen.retain(|path| path.role.suits_a_key() || workload.rate_pinning(&[path.path()]) > 0.0);
    }
    if chosen.is_empty() {
        chosen.extend(inferences.paths.iter().take(MOST_LAST_RESORTS));
    }
    chosen.into_iter().map(InferredPath::path).collect()
}

/// Those that the most requests pin come first.
fn named_by_workload<'a>(inferences: &'a Inferences, workload: &Workload) -> Vec<&'a InferredPath> {
    let mentions = workload.mentions();
    let mut named: Vec<&InferredPath> =
        inferences.paths.iter().filter(|path| mentions.contains(path.path())).collect();
    sort_by_falling(&mut named, |path| workload.rate_pinning(&[path.path()]));
    named.truncate(MOST_NAMED);
    named
}

/// Beside an identifier, categories are there to show why not. Without one, those with the most values may win.
fn categories<'a>(paths: &[&'a InferredPath], has_identifier: bool) -> Vec<&'a InferredPath> {
    let mut categories: Vec<_> =
        with_role(paths, Role::Category).filter(|path| path.facts.is_mostly_filled()).collect();
    if has_identifier {
        categories.truncate(MOST_CATEGORIES);
    } else {
        categories.retain(|path| path.divides_documents());
        categories.sort_by_key(|path| Reverse(path.values().ilog2()));
        categories.truncate(MOST_CATEGORIES_WITHOUT_IDENTIFIER);
    }
    categories
}

fn with_role<'a>(paths: &[&'a InferredPath], role: Role) -> impl Iterator<Item = &'a InferredPath> {
    paths.iter().copied().filter(move |path| path.role == role && path.values() > 1)
}
