//! Some paths are not in the report, because their names may be data.

use crate::rules::Finding;
use crate::rules::check::{Check, Input, ValueNames};
use crate::units::plural;

#[derive(Clone, Debug)]
pub struct WithheldPaths(usize);

impl Check for WithheldPaths {
    const MEANING: &str = "Some property names look like data: addresses, long numbers or tokens, or with --redact \
        the keys of any map. Their paths are neither shown nor ranked. Sizes and totals still count them.";
    const REMEDY: &str =
        "Name such a path with --key to have it judged, or pass --show-personal to see them all.";

    fn check_input(input: &Input) -> Vec<Finding> {
        let paths = input.inferences.withheld_paths;
        Vec::from_iter((paths > 0).then(|| Finding::note(Self(paths))))
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        format!("The report leaves out {} whose names may be data.", plural(self.0 as f64, "path"))
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::WithheldPaths;

    #[test]
    fn an_address_for_a_name_is_withheld_and_an_annotation_is_not() {
        let with = |name: &str| Case::shops().setting(1, "members", json!({name: 1})).severity(RULE, "");
        assert_eq!((with("ann@example.com"), with("ann@odata.type")), (Some(Note), None));
    }
}
