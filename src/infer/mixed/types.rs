//! Which path says what type a document is of, and which paths each type has.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::data::{Path, Value};
use crate::infer::{Inferences, InferredPath, Role, names};
use crate::sketch::ByHash;

const MOST_TYPES: u64 = 200;
/// A type has a path if this share of its documents hold a value there. The discriminator is held to it too.
const NEARLY_ALL: f64 = 0.95;
/// A path that nothing in its name marks as a type needs this many rows of a type to show what the type lacks.
const LEAST_TELLING_ROWS: usize = 20;
/// Each try costs a walk through the sample.
const MOST_TRIES: usize = 4;

#[derive(Clone, Debug)]
pub struct DocumentType {
    pub name: Value<'static>,
    /// Its share of the sampled documents.
    pub share: f64,
    pub(super) hash: u64,
    /// Its rows of the sample.
    pub(super) rows: Vec<usize>,
    /// The ids of the paths that nearly all of its documents fill, and of those that any does.
    filled: BTreeSet<u64>,
    seen: BTreeSet<u64>,
}

impl DocumentType {
    pub(in crate::infer) fn has(&self, path: &Path) -> bool {
        self.filled.contains(&path.id())
    }

    pub(super) fn may_have(&self, path: &Path) -> bool {
        self.seen.contains(&path.id())
    }
}

impl Inferences {
    pub(super) fn document_types(&self) -> Option<(Path, Vec<DocumentType>)> {
        // Types that differ in no identifier are keyed as one type is. Most inputs end here, at no cost.
        if !self.identifiers().any(|path| path.facts.has_gaps()) {
            return None;
        }
        let mut candidates: Vec<&InferredPath> =
            self.paths.iter().filter(|path| may_name_types(path)).collect();
        candidates.sort_by_key(|path| {
            (!names::says_type(path.path()), path.path().names().len(), Reverse(path.values()), path.path())
        });
        candidates.into_iter().take(MOST_TRIES).find_map(|candidate| {
            let types = self.types_by(candidate.path())?;
            self.are_types(&types, names::says_type(candidate.path()))
                .then(|| (candidate.path().clone(), types))
        })
    }

    pub(super) fn identifiers(&self) -> impl Iterator<Item = &InferredPath> + Clone {
        self.paths.iter().filter(|path| path.role == Role::Identifier)
    }

    /// An order gains a tracking number when it is shipped, and is an order still. So unless the name says that these
    /// are types, each of two has to have an identifier that the other never has.
    fn are_types(&self, types: &[DocumentType], is_named_so: bool) -> bool {
        let has_own = |one: &DocumentType, other: &DocumentType| {
            self.identifiers().any(|path| one.has(path.path()) && !other.may_have(path.path()))
        };
        let telling = types.iter().filter(|one| is_named_so || one.rows.len() >= LEAST_TELLING_ROWS);
        telling.clone().any(|one| {
            telling.clone().any(|other| has_own(one, other) && (is_named_so || has_own(other, one)))
        })
    }

    fn types_by(&self, discriminator: &Path) -> Option<Vec<DocumentType>> {
        let column = self.sample.column(discriminator)?;
        let (mut types, mut places) = (Vec::new(), ByHash::<usize>::default());
        let mut type_of_row = vec![None; self.sample.rows()];
        let all_documents = self.sample.documents() as f64;
        for cell in column.cells.iter().filter(|cell| cell.hash.kind().is_scalar()) {
            let place = *places.entry(cell.hash.0).or_insert_with(|| {
                types.push(DocumentType {
                    name: column.value(cell).into_owned(),
                    share: 0.0,
                    hash: cell.hash.0,
                    rows: Vec::new(),
                    filled: BTreeSet::new(),
                    seen: BTreeSet::new(),
                });
                types.len() - 1
            });
            let row = cell.row as usize;
            types[place].rows.push(row);
            types[place].share += self.sample.weights[row].documents as f64 / all_documents;
            type_of_row[row] = Some(place);
        }
        for column in self.paths.iter().filter_map(|path| self.sample.column(path.path())) {
            let mut counts = vec![0; types.len()];
            let scalars = column.cells.iter().filter(|cell| cell.hash.kind().is_scalar());
            scalars.filter_map(|cell| type_of_row[cell.row as usize]).for_each(|place| counts[place] += 1);
            for (one, count) in types.iter_mut().zip(counts).filter(|&(_, count)| count > 0) {
                one.seen.insert(column.path.id());
                if f64::from(count) >= NEARLY_ALL * one.rows.len() as f64 {
                    one.filled.insert(column.path.id());
                }
            }
        }
        types.sort_by(|a, b| b.share.total_cmp(&a.share).then(a.hash.cmp(&b.hash)));
        Some(types)
    }
}

/// A status changes, and a key that was filled by it would have to change too.
fn may_name_types(path: &InferredPath) -> bool {
    (2..=MOST_TYPES).contains(&path.values())
        && path.facts.filled_share() >= NEARLY_ALL
        && (path.role == Role::Category || names::says_type(path.path()))
        && !names::says_status(path.path())
}
