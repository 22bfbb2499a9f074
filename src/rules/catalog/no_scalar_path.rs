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

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::NoScalarPath;

    fn only_arrays() -> Case {
        Case::shops().with("id", |number| json!([number])).with("shopId", |_| json!([]))
    }

    #[test]
    fn documents_of_nothing_but_arrays_fail() {
        assert_eq!(only_arrays().severity(RULE, "--unwrap none"), Some(Error));
    }

    #[test]
    fn one_scalar_is_enough() {
        assert_eq!(only_arrays().setting(1, "id", json!("x")).severity(RULE, "--unwrap none"), None);
    }
}
