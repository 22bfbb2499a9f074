//! Nothing in the documents can be a key.

use crate::rules::Finding;
use crate::rules::check::{Check, Input, ValueNames};

#[derive(Clone, Debug)]
pub struct NoScalarPath;

impl Check for NoScalarPath {
    const MEANING: &str =
        "No document has a string, number or boolean outside an array, so nothing can be a key.";
    const REMEDY: &str =
        "If the documents are inside an array, name it with --unwrap. Otherwise give each document an id.";

    fn check_input(input: &Input) -> Vec<Finding> {
        Vec::from_iter(input.inferences.paths.is_empty().then(|| Finding::error(Self)))
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        "No document has a value outside an array, so nothing can be a key.".into()
    }
}
