//! The values that a request fixes, and where a key sends it as a result.

use std::collections::BTreeMap;

use crate::data::{Path, Value};

/// Microsoft's own client gives up on routing at this many combinations.
const MOST_LOOKUPS: usize = 1024;
/// Past this, an AND of ORs drops its later parts, which can only widen the route.
const MOST_BRANCHES: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Literal(Value<'static>),
    Parameter(String),
}

pub type Branch = BTreeMap<Path, Vec<Term>>;

/// An OR of branches, each of which holds some paths to a list of values.
#[derive(Clone, Debug, PartialEq)]
pub struct Filter(Vec<Branch>);

/// Values for a key's leading levels.
pub type Lookup<'a> = Vec<&'a Term>;

impl Filter {
    pub fn any() -> Self {
        Self(vec![Branch::new()])
    }

    pub fn among(path: Path, terms: Vec<Term>) -> Self {
        Self(vec![Branch::from([(path, terms)])])
    }

    pub fn knowing(paths: &[Path]) -> Self {
        Self(vec![paths.iter().map(|path| (path.clone(), vec![Term::Parameter(path.to_string())])).collect()])
    }

    pub fn and(self, other: Self) -> Self {
        if self.0.len() * other.0.len() > MOST_BRANCHES.max(self.0.len()).max(other.0.len()) {
            return self;
        }
        let both = |mine: &Branch, theirs: &Branch| {
            let mut branch = mine.clone();
            for (path, terms) in theirs {
                let known = branch.entry(path.clone()).or_insert_with(|| terms.clone());
                if terms.len() < known.len() {
                    known.clone_from(terms);
                }
            }
            branch
        };
        Self(self.0.iter().flat_map(|mine| other.0.iter().map(move |theirs| both(mine, theirs))).collect())
    }

    pub fn or(mut self, other: Self) -> Self {
        for branch in other.0 {
            match self.0.last_mut() {
                // `a = 1 OR a = 2` is `a IN (1, 2)`.
                Some(last) if last.len() == 1 && last.keys().eq(branch.keys()) => {
                    last.values_mut().zip(branch.into_values()).for_each(|(terms, more)| terms.extend(more));
                }
                _ => self.0.push(branch),
            }
        }
        if self.0.len() > MOST_LOOKUPS { Self::any() } else { self }
    }

    pub fn branches(&self) -> impl Iterator<Item = &Branch> {
        self.0.iter()
    }

    /// Holds a path to the values that follow from each branch, if any do and the branch names none itself.
    pub fn pin(&mut self, path: &Path, values: impl Fn(&Branch) -> Option<Vec<Term>>) {
        for branch in self.0.iter_mut().filter(|branch| !branch.contains_key(path)) {
            branch.extend(values(branch).map(|terms| (path.clone(), terms)));
        }
    }

    /// Whether every branch names values of this path.
    pub fn pins(&self, path: &Path) -> bool {
        self.0.iter().all(|branch| branch.contains_key(path))
    }

    /// The values that it names for this path and that are the same in every request.
    pub fn literals(&self, path: &Path) -> impl Iterator<Item = &Value<'static>> {
        let terms = self.0.iter().filter_map(move |branch| branch.get(path)).flatten();
        terms.filter_map(|term| if let Term::Literal(value) = term { Some(value) } else { None })
    }

    /// The most values that it names for one path.
    pub fn widest(&self) -> usize {
        self.0
            .iter()
            .map(|branch| branch.values().map(Vec::len).max().unwrap_or(1))
            .max()
            .unwrap_or(1)
            .max(self.0.len())
    }

    /// The key values and prefixes that the request goes to, or `None` if it goes everywhere.
    pub fn lookups(&self, levels: &[&Path]) -> Option<Vec<Lookup<'_>>> {
        let mut all: Vec<Lookup> = Vec::new();
        for branch in &self.0 {
            let mut lookups = vec![Lookup::new()];
            for terms in levels.iter().map_while(|level| branch.get(level)) {
                if all.len() + lookups.len() * terms.len() > MOST_LOOKUPS {
                    return None;
                }
                lookups = lookups
                    .iter()
                    .flat_map(|start| terms.iter().map(move |term| [&start[..], &[term]].concat()))
                    .collect();
            }
            for lookup in lookups {
                if lookup.is_empty() {
                    return None;
                } else if !all.iter().any(|known| lookup.starts_with(known)) {
                    all.retain(|known| !known.starts_with(&lookup));
                    all.push(lookup);
                }
            }
        }
        Some(all)
    }
}
