//! A property name in the key has to be quoted.

use crate::data::Path;
use crate::rules::Finding;
use crate::rules::check::{Check, KeyLevel, ValueNames};

#[derive(Clone, Debug)]
pub struct UnusualPath {
    path: Path,
}

impl Check for UnusualPath {
    const MEANING: &str = "A property name in the key has characters other than letters, digits and \
        underscores. It has to be quoted in the container definition, and some SDKs and tools mishandle it.";
    const REMEDY: &str = "Copy the value to a property with a plain name during the load.";

    fn check_level(level: &KeyLevel) -> Option<Finding> {
        // A synthetic key is written to a property of its own, with a plain name.
        let is_in_definition = level.found.is_some() && !level.key.is_joined();
        let is_plain = level.path.names().iter().all(|name| Path::is_plain(name));
        (is_in_definition && !is_plain).then(|| Finding::warning(Self { path: level.path.clone() }))
    }

    fn remedy(&self) -> String {
        let is_kept = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let plain = self.path.name().replace(|c| !is_kept(c), "_");
        if !plain.contains(|c: char| c.is_ascii_alphabetic()) {
            return Self::REMEDY.into();
        }
        format!("Copy the value to a property with a plain name, such as /{plain}, and use that as the key.")
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        format!("{} has to be quoted, and some SDKs and tools mishandle such names.", self.path)
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::UnusualPath;

    #[test]
    fn a_hyphen_is_unusual() {
        let case = Case::shops().with("cart-id", |number| json!(number % 100));
        assert_eq!(case.severity(RULE, "--key /cart-id"), Some(Warning));
    }

    #[test]
    fn an_underscore_is_not() {
        let case = Case::shops().with("cart_id", |number| json!(number % 100));
        assert_eq!(case.severity(RULE, "--key /cart_id"), None);
    }
}
