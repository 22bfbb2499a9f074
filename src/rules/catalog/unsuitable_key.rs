//! A path of the key is something that callers do not know, or that changes.

use crate::data::Path;
use crate::infer::{InferredPath, Role, Sign};
use crate::rules::check::{Check, KeyLevel, ValueNames};
use crate::rules::{Finding, Setback, Severity};
use crate::units::percent;

#[derive(Clone, Debug)]
pub struct UnsuitableKey {
    path: Path,
    role: Role,
    /// The user gave the role, so it is not a guess.
    is_stated: bool,
    /// Its role is only a guess from a name that applications use too.
    is_brokers: bool,
    /// The share of the documents that its commonest value has, if that is nearly all.
    lopsided_share: Option<f64>,
}

impl Check for UnsuitableKey {
    const MEANING: &str = "The path looks like a measure, a time, text, personal data, a system property, or a category that is nearly all one value. \
        Such paths spread well, but callers do not know them, or they change. This is a guess from the \
        values and the name, so it is a warning, which ranks the key behind the sound ones. It is an \
        error for a system property, and if the data has no identifier or category at all.";
    const REMEDY: &str = "Choose an identifier. If callers do ask by this path, give that query with \
        --query, which overrides the guess.";

    fn check_level(level: &KeyLevel) -> Option<Finding> {
        // A month or a suffix can be computed from a path that would not serve as it is.
        level.key.levels()[level.depth].plain_path()?;
        let found = level.found?;
        let is_pinned = !level.workload.is_assumed && level.workload.rate_pinning(&[level.path]) > 0.0;
        let is_brokers = found.signs.contains(&Sign::BrokersPartition);
        let severity = match found.role {
            Role::System if !is_brokers => Severity::Error,
            _ if is_pinned => return None,
            Role::Identifier => return None,
            // As a later level, a time only divides what the earlier levels have placed.
            Role::Time if level.depth > 0 => return None,
            Role::Category if found.divides_documents() || level.depth > 0 => Severity::Note,
            Role::Category => Severity::Warning,
            Role::Time if level.workload.rate_pinning(&[level.path]) > 0.0 => Severity::Warning,
            // Where nothing suits, a warning would leave this key recommended for want of a better one.
            _ if !level.inferences.paths.iter().any(may_be_a_key) => Severity::Error,
            // The user may know better than our guess, so it stops no audit.
            Role::Time | Role::Measure | Role::Text | Role::Personal | Role::System => Severity::Warning,
        };
        let lopsided_share =
            (found.role == Role::Category && severity == Severity::Warning).then_some(found.facts.top_share);
        let facts = Self {
            path: level.path.clone(),
            role: found.role,
            is_stated: found.is_stated(),
            is_brokers,
            lopsided_share,
        };
        let setback = match severity {
            Severity::Note => Setback::None,
            _ if lopsided_share.is_some() => Setback::Lopsided,
            _ => Setback::Doubt,
        };
        Some(Finding::new(severity, facts).with_setback(setback))
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        if let Some(share) = self.lopsided_share {
            return format!(
                "{} is a category, and one value has {} of the documents.",
                self.path,
                percent(share)
            );
        }
        let verb = if self.is_stated || (self.role == Role::System && !self.is_brokers) {
            "is"
        } else {
            "looks like"
        };
        let what = match self.role {
            Role::System if self.is_brokers => "a message broker's partition, which callers do not know",
            Role::System => "assigned by the database, so callers cannot choose it",
            Role::Time => {
                "a time: callers ask for ranges of it, and each value takes all the writes of its moment"
            }
            Role::Measure => "a measure, which callers do not look documents up by",
            Role::Text => "text, which callers do not know exactly, and which gets edited",
            Role::Personal => "personal data, which changes, and which a key would put into logs",
            Role::Category => "a category, and an export cannot show that it never changes",
            Role::Identifier => "an identifier",
        };
        format!("{} {verb} {what}.", self.path)
    }

    fn remedy(&self) -> String {
        if self.is_stated {
            "Choose an identifier, or correct the --role.".into()
        } else {
            Self::REMEDY.into()
        }
    }
}

fn may_be_a_key(path: &InferredPath) -> bool {
    path.role.suits_a_key() && path.values() > 1
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::UnsuitableKey;

    fn priced() -> Case {
        Case::shops().with("price", |number| json!(number as f64 + 0.5))
    }

    #[test]
    fn a_measure_warns_and_a_system_property_fails() {
        assert_eq!(priced().severity(RULE, "--key /price"), Some(Warning));
        assert_eq!(
            Case::shops().with("_ts", |number| json!(number)).severity(RULE, "--key /_ts"),
            Some(Error)
        );
    }

    #[test]
    fn a_query_or_a_stated_role_overrules_the_guess() {
        let queried = priced().workload("operation = [{ kind = 'read', knows = ['/price'] }]");
        assert_eq!(queried.severity(RULE, "--key /price"), None);
        assert_eq!(priced().severity(RULE, "--key /price --role /price=identifier"), None);
    }
}
