//! The workload or an option names a path that cannot be used as it says.

use crate::data::Path;
use crate::infer::Role;
use crate::rules::check::{Check, Input, ValueNames};
use crate::rules::{Finding, Subject};
use crate::units::{count, plural};

#[derive(Clone, Debug)]
pub enum UnknownPath {
    Absent { path: Path, nearest: Option<Path> },
    HoldsNoScalars(Path),
    HoldsNoTimes(Path),
    IsNoId { path: Path, values: u64, filled: u64, documents: u64 },
}

impl Check for UnknownPath {
    const MEANING: &str = "The workload or an option names a path that no document has, or whose values \
        cannot serve as the option says. Paths are case-sensitive, and a query on an absent one matches nothing.";
    const REMEDY: &str = "Correct the spelling.";

    fn check_input(input: &Input) -> Vec<Finding> {
        let Input { stated, inferences, conditions, .. } = input;
        let mut findings = Vec::new();

        let sampled_by = conditions.sampling.sampled_by();
        for path in conditions.workload.mentions().into_iter().chain(stated.time_path).chain(sampled_by) {
            // Every stored document gains an id and the system properties.
            if inferences.path(path).is_none() && !path.is_system() && !path.is_id() {
                findings.push(absent(input, path));
            }
        }
        for (path, role) in stated.roles {
            if inferences.path(path).is_none() {
                findings.push(absent(input, path));
            } else if inferences.is_non_scalar(path) && *role != Role::Personal {
                findings.push(warning(path, Self::HoldsNoScalars(path.clone())));
            }
        }
        if let Some(path) = stated.id_path.filter(|path| !inferences.is_id(path)) {
            findings.push(match inferences.path(path) {
                None => absent(input, path),
                Some(_) if inferences.is_non_scalar(path) => {
                    warning(path, Self::HoldsNoScalars(path.clone()))
                }
                Some(found) => warning(
                    path,
                    Self::IsNoId {
                        path: path.clone(),
                        values: found.values(),
                        filled: found.facts.scalars(),
                        documents: found.facts.documents(),
                    },
                ),
            });
        }
        if let Some(path) = stated.time_path
            && inferences.path(path).is_some()
            && inferences.timeline.is_none()
        {
            findings.push(warning(path, Self::HoldsNoTimes(path.clone())));
        }
        findings
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        match self {
            Self::Absent { path, .. } => format!("No document has {path}."),
            Self::HoldsNoScalars(path) => {
                format!("{path} holds only objects or arrays, so what you stated about it was not used.")
            }
            Self::HoldsNoTimes(path) => format!(
                "{path} does not hold times that can be read one way only, so heat over time was not \
                 measured."
            ),
            Self::IsNoId { path, values, filled, documents } => format!(
                "{path} has a value in {} of {}, with {}, so it cannot tell them apart and was not taken as \
                 the id.",
                count(*filled as f64),
                plural(*documents as f64, "document"),
                plural(*values as f64, "different value")
            ),
        }
    }

    fn remedy(&self) -> String {
        match self {
            Self::Absent { nearest, .. } => spelling_advice(nearest.as_ref()),
            Self::HoldsNoScalars(_) => "Name a path that holds strings or numbers.".into(),
            Self::HoldsNoTimes(_) => "Name a path with ISO 8601 dates or Unix times.".into(),
            Self::IsNoId { .. } => "Name a path that has a different value in every document.".into(),
        }
    }
}

fn absent(input: &Input, path: &Path) -> Finding {
    let nearest = input.inferences.nearest_path(path).cloned();
    warning(path, UnknownPath::Absent { path: path.clone(), nearest })
}

fn warning(path: &Path, facts: UnknownPath) -> Finding {
    Finding::warning(facts).about(Subject::Path(path.clone()))
}

/// What to do about a path that no document has.
pub(super) fn spelling_advice(nearest: Option<&Path>) -> String {
    match nearest {
        Some(nearest) => format!("Did you mean {nearest}? Paths are case-sensitive."),
        None => "Check the spelling; --format json lists every path.".into(),
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::UnknownPath;

    #[test]
    fn a_path_that_cannot_be_used_warns_whichever_option_names_it() {
        let case = Case::shops().with("tags", |_| json!(["new"]));
        for flags in
            ["--sampled-by /shopid", "--time /shopId", "--id /orderId", "--id /shopId", "--role /tags=text"]
        {
            assert_eq!(case.severity(RULE, flags), Some(Warning), "{flags}");
        }
    }

    #[test]
    fn an_id_that_is_an_object_is_not_called_absent() {
        let case = Case::shops().with("buyer", |number| json!({"number": number}));
        let message = case.finding(RULE, "--id /buyer").unwrap().message;
        assert!(message.starts_with("/buyer holds only objects or arrays"), "{message}");
    }

    #[test]
    fn a_system_property_that_the_service_will_add_is_known() {
        let case = Case::shops().workload("operation = [{ kind = 'read', knows = ['/_ts'] }]");
        assert_eq!(case.severity(RULE, ""), None);
    }
}
