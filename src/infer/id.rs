//! Which path tells documents apart, and would serve as their `id`.

use super::{InferredPath, Role};
use crate::data::Path;

/// `/id` is the id even if some documents lack it or repeat it, which the audit then reports.
const LEAST_FILLED_IF_NAMED_ID: f64 = 0.5;
const LEAST_FILLED: f64 = 0.99;

#[derive(Clone, Debug)]
pub struct IdPath {
    pub path: Path,
    pub evidence: IdEvidence,
}

/// The strongest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum IdEvidence {
    Stated,
    /// It is `/id`.
    IsNamedId,
    /// It is unique, and is another system's spelling of the id, such as `/_id`.
    IsSpeltLikeId,
    /// It is unique, and its name says that it is an identifier.
    IsNamedAsIdentifier,
    /// It is unique, and its values look like an identifier's.
    IsUnique,
}

impl IdPath {
    pub fn is_stated(&self) -> bool {
        self.evidence == IdEvidence::Stated
    }
}

/// A stated path that cannot tell documents apart is passed over, and `unknown-path` says so. Were it taken
/// as the id, we would advise a load that overwrites documents.
pub fn find(paths: &[InferredPath], stated: Option<&Path>) -> Option<IdPath> {
    let candidates = paths.iter().filter(|path| path.role == Role::Identifier && can_be_id(path));
    if let Some(stated) = candidates.clone().find(|path| stated == Some(path.path())) {
        return Some(IdPath { path: stated.path().clone(), evidence: IdEvidence::Stated });
    }
    let best = candidates
        .min_by_key(|path| (evidence(path), !path.hint.is_identifier(), path.path().names().len()))?;
    Some(IdPath { path: best.path().clone(), evidence: evidence(best) })
}

pub fn can_be_id(path: &InferredPath) -> bool {
    let filled = path.facts.filled_share();
    if path.path().is_id() {
        filled > LEAST_FILLED_IF_NAMED_ID
    } else {
        path.is_unique && filled > LEAST_FILLED
    }
}

fn evidence(path: &InferredPath) -> IdEvidence {
    if path.path().is_id() {
        IdEvidence::IsNamedId
    } else if path.path().is_spelt_like_id() {
        IdEvidence::IsSpeltLikeId
    } else if path.hint.is_identifier() {
        IdEvidence::IsNamedAsIdentifier
    } else {
        IdEvidence::IsUnique
    }
}
