//! From a WHERE clause to the values that it fixes. What is not known to route is taken to fan out.

use std::collections::HashMap;

use crate::data::{Path, Value};
use crate::workload::{Filter, Term};

/// How many values a list passed as a parameter is taken to hold.
const LIST_PARAMETER_VALUES: usize = 5;

/// What each alias stands for. `None` is something with no path, such as an array's element.
pub type Aliases<'a> = HashMap<&'a str, Option<Path>>;

#[derive(Clone, Debug)]
pub struct Reference<'a> {
    pub alias: &'a str,
    pub at: usize,
    pub names: Vec<String>,
    /// An index or a computed name follows the names.
    pub is_indexed: bool,
}

impl Reference<'_> {
    /// The outer `None` means that the alias is not among these.
    pub fn resolve(&self, aliases: &Aliases) -> Option<Option<Path>> {
        let in_any_case = || {
            aliases
                .iter()
                .filter(|(alias, _)| alias.eq_ignore_ascii_case(self.alias))
                .min()
                .map(|(_, base)| base)
        };
        let base = aliases.get(self.alias).or_else(in_any_case)?;
        Some(base.clone().map(|base| self.names.iter().fold(base, |path, name| path.child(name))))
    }
}

#[derive(Debug)]
pub enum Expression<'a> {
    Reference(Reference<'a>),
    Term(Term),
    List(Vec<Expression<'a>>),
    /// The first equals one of the rest.
    Among(Vec<Expression<'a>>),
    And(Vec<Expression<'a>>),
    Or(Vec<Expression<'a>>),
    Other,
}

impl<'a> Expression<'a> {
    pub fn literal(value: Value<'static>) -> Self {
        Self::Term(Term::Literal(value))
    }

    pub fn equals(left: Self, right: Self) -> Self {
        Self::Among(if matches!(left, Self::Term(_)) { vec![right, left] } else { vec![left, right] })
    }

    pub fn call(function: &str, arguments: Vec<Self>) -> Self {
        let mut arguments = arguments.into_iter();
        let (subject, values) = match (function.to_uppercase().as_str(), arguments.next(), arguments.next()) {
            ("IS_NULL", Some(subject), None) => (subject, vec![Self::literal(Value::Null)]),
            ("IS_BOOL", Some(subject), None) => {
                (subject, [true, false].map(|value| Self::literal(Value::Bool(value))).into())
            }
            ("ARRAY_CONTAINS", Some(Self::List(values)), Some(subject)) => (subject, values),
            ("ARRAY_CONTAINS", Some(Self::Term(Term::Parameter(list))), Some(subject)) => (
                subject,
                (0..LIST_PARAMETER_VALUES)
                    .map(|at| Self::Term(Term::Parameter(format!("{list}[{at}]"))))
                    .collect(),
            ),
            _ => return Self::Other,
        };
        Self::Among([subject].into_iter().chain(values).collect())
    }

    pub fn filter(&self, aliases: &Aliases) -> Filter {
        let path = |expression: &Self| match expression {
            Self::Reference(reference) if !reference.is_indexed => {
                reference.resolve(aliases)?.filter(|path| !path.names().is_empty())
            }
            _ => None,
        };
        let term =
            |expression: &Self| if let Self::Term(term) = expression { Some(term.clone()) } else { None };
        let pinned = match self {
            Self::And(parts) => parts.iter().map(|part| part.filter(aliases)).reduce(Filter::and),
            Self::Or(parts) => parts.iter().map(|part| part.filter(aliases)).reduce(Filter::or),
            Self::Among(parts)
                if let [subject, values @ ..] = &parts[..]
                    && !values.is_empty() =>
            {
                path(subject)
                    .zip(values.iter().map(term).collect())
                    .map(|(path, terms)| Filter::among(path, terms))
            }
            reference => {
                path(reference).map(|path| Filter::among(path, vec![Term::Literal(Value::Bool(true))]))
            }
        };
        pinned.unwrap_or_else(Filter::any)
    }
}
