//! Each path's counts, and what it was taken to be.

use rayon::prelude::*;

use super::texts;
use crate::data::ValueKind;
use crate::infer::{Inferences, InferredPath};
use crate::report::PathAdvice;
use crate::report::wording::evidence;

/// Dependencies are listed among only this many of the first paths, because each pair costs time.
const RELATED_PATHS: usize = 40;

pub fn assemble(inferences: &Inferences) -> Vec<PathAdvice> {
    let paths = inferences.paths.par_iter().enumerate().map(|(index, path)| PathAdvice {
        path: path.path().to_string(),
        role: path.role,
        evidence: Some(evidence::of_role(path.evidence)),
        missing: path.facts.missing,
        null: path.facts.count(ValueKind::Null),
        non_scalar: path.facts.count(ValueKind::NonScalar),
        distinct: path.facts.distinct,
        determines: if index < RELATED_PATHS && path.is_repeated_identifier() {
            effects_of(path, inferences)
        } else {
            Vec::new()
        },
    });
    let mut paths: Vec<PathAdvice> = paths.collect();
    paths.sort_by(|a, b| a.path.cmp(&b.path));
    paths
}

/// A constant follows from everything, so it is left out.
fn effects_of(cause: &InferredPath, inferences: &Inferences) -> Vec<String> {
    let others = inferences
        .paths
        .iter()
        .take(RELATED_PATHS)
        .filter(|other| other.values() > 1)
        .map(InferredPath::path);
    let mut effects =
        texts(others.filter(|&other| other != cause.path() && inferences.determines(cause.path(), other)));
    effects.sort();
    effects
}
