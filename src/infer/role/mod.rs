//! What each path is for. A key has to be something that callers know and never change, and the paths that
//! spread best (prices, readings, text) are neither.
//!
//! `own` finds the signs in a path's name and values. Where those say little, `context` finds more in what follows from
//! the path and where it stands in the document. `signs` weighs them all.

mod context;
mod own;
mod signs;

use std::ops::RangeInclusive;

use rayon::prelude::*;

pub use signs::Sign;

use super::calendar::PathCalendar;
use super::names::Naming;
use super::shape::{Appearance, Shape};
use super::{Hint, Stated, id, names};
use crate::data::{Path, Role};
use crate::profile::{PathProfile, Sample};
use crate::units::{DAY_SECONDS, YEAR_DAYS};
use context::Table;

/// With fewer values than this, a code is a category.
const FEW_VALUES: u64 = 8;
/// A date of expiry may be some years from a document's other dates, but seldom this many.
const FAR_SECONDS: f64 = 5.0 * YEAR_DAYS * DAY_SECONDS;

/// A path's measurements, and beside them what we take it to be.
#[derive(Clone, Debug)]
pub struct InferredPath {
    pub facts: PathProfile,
    pub role: Role,
    /// What its role was weighed from.
    pub signs: Vec<Sign>,
    /// The signs that it would have later in the document, if they would give it another role.
    signs_if_later: Option<Vec<Sign>>,
    pub hint: Hint,
    /// Its name or some of its values look personal. [`super::Inferences::is_personal`] adds what the user has stated.
    pub(super) looks_personal: bool,
    /// No two documents are taken to share a value.
    pub is_unique: bool,
    /// If it is a time, it is a date, a month or the like, and not an instant.
    pub is_whole_days: bool,
    /// Only identifiers come before it in a document.
    pub is_leading: bool,
    pub(super) calendar: PathCalendar,
    pub(super) naming: Naming,
    pub(super) shape: Shape,
    pub(super) shared_words: Vec<String>,
}

/// What can be seen of one path without looking at any other.
struct Clues<'a> {
    facts: &'a PathProfile,
    appearance: Appearance,
    hint: Hint,
    /// Read as Unix times, its numbers are years from every date that the documents spell out.
    is_far_from_dates: bool,
}

pub(super) fn assign(paths: &[&PathProfile], sample: &Sample, stated: Stated) -> Vec<InferredPath> {
    let mut clues: Vec<Clues> = paths.par_iter().map(|facts| Clues::new(facts, sample)).collect();
    let dates = clues.iter().filter(|path| path.shape() == Shape::Date);
    let dates: Vec<_> = dates.filter_map(|path| path.appearance.seconds.clone()).collect();
    for path in clues.iter_mut().filter(|_| !dates.is_empty()) {
        let is_apart = |own: &RangeInclusive<f64>| {
            dates.iter().all(|date| (own.start() - date.end()).max(date.start() - own.end()) > FAR_SECONDS)
        };
        path.is_far_from_dates = path.appearance.seconds.as_ref().is_some_and(is_apart);
    }
    let mut inferred = Table::new(&clues, sample).guess_roles();
    for path in &mut inferred {
        path.obey(stated);
    }
    inferred
}

impl InferredPath {
    fn new(clues: &Clues, signs: Vec<Sign>, is_leading: bool) -> Self {
        let role = signs::weigh(&signs);
        Self {
            facts: clues.facts.clone(),
            role,
            signs,
            signs_if_later: None,
            hint: clues.hint,
            looks_personal: role == Role::Personal
                || clues.hint == Hint::Personal
                || clues.appearance.has_contacts
                || names::says_handle(&clues.facts.path),
            is_unique: clues.facts.has_no_repeats,
            is_whole_days: clues.appearance.is_whole_days,
            is_leading,
            calendar: PathCalendar::default(),
            shape: clues.shape(),
            naming: Naming::of(&clues.facts.path),
            shared_words: clues.appearance.shared_words.clone(),
        }
    }

    /// A path that never holds a scalar has no values to judge, like one that is always null.
    pub(super) fn of_non_scalar(facts: &PathProfile) -> Self {
        let clues = Clues {
            facts,
            appearance: Appearance::of(None),
            hint: Hint::of(&facts.path),
            is_far_from_dates: false,
        };
        Self::new(&clues, vec![Sign::Values(Shape::Empty)], false)
    }

    pub(super) fn of_filled(facts: &PathProfile, sample: &Sample) -> Self {
        Self::new(&Clues::new(facts, sample), vec![Sign::FilledByType], false)
    }

    /// A property that is filled from identifiers is one, and is there to be asked by.
    pub(super) fn take_for_shared_property(&mut self) {
        self.add(Sign::FilledByType);
        if self.role == Role::Identifier {
            self.hint = Hint::Owner;
        }
    }

    pub(super) fn add(&mut self, sign: Sign) {
        if !self.signs.contains(&sign) {
            self.signs.push(sign);
        }
        self.signs_if_later = None;
        self.role = signs::weigh(&self.signs);
    }

    pub(super) fn forget_position(&mut self) {
        if let Some(signs) = self.signs_if_later.take() {
            (self.role, self.signs) = (signs::weigh(&signs), signs);
        }
    }

    /// Whether it would have another role if it stood later in the document.
    pub fn rests_on_position(&self) -> bool {
        self.signs_if_later.is_some()
    }

    fn obey(&mut self, stated: Stated) {
        if stated.id_path == Some(self.path()) && id::can_be_id(self) {
            self.overrule(Role::Identifier);
        }
        let is_id_or_time = self.role == Role::Time || (self.role == Role::Identifier && id::can_be_id(self));
        match stated.role_of(self.path()) {
            // It is masked, and still tells documents apart or says when they were written.
            Some(Role::Personal) if is_id_or_time => {}
            Some(role) => self.overrule(role),
            None => {}
        }
    }

    /// The user's word outranks the name's too. Values that look personal stay masked whatever the role.
    fn overrule(&mut self, role: Role) {
        let guessed = self.role;
        (self.signs, self.signs_if_later) = (vec![Sign::Stated(role)], None);
        self.role = role;
        if role == guessed {
            return;
        }
        if role != Role::Identifier {
            self.hint = Hint::None;
        } else if !self.hint.is_identifier() {
            self.hint = Hint::Identifier;
        }
    }

    pub fn path(&self) -> &Path {
        &self.facts.path
    }

    /// How many different scalars it holds.
    pub fn values(&self) -> u64 {
        self.facts.distinct.value
    }

    pub fn is_stated(&self) -> bool {
        matches!(self.signs[0], Sign::Stated(_))
    }

    /// Whether it names something that several documents belong to.
    pub fn is_repeated_identifier(&self) -> bool {
        self.role == Role::Identifier && !self.is_unique
    }
}

impl<'a> Clues<'a> {
    fn new(facts: &'a PathProfile, sample: &Sample) -> Self {
        Self {
            facts,
            appearance: Appearance::of(sample.column(&facts.path)),
            hint: Hint::of(&facts.path),
            is_far_from_dates: false,
        }
    }

    fn shape(&self) -> Shape {
        self.appearance.shape
    }

    fn values(&self) -> u64 {
        self.facts.distinct.value
    }

    fn is_unique(&self) -> bool {
        self.facts.has_no_repeats
    }

    fn distinct_share(&self) -> f64 {
        self.values() as f64 / self.facts.scalars() as f64
    }

    fn is_mostly_distinct(&self) -> bool {
        self.distinct_share() > 0.5 && self.values() >= FEW_VALUES
    }

    /// Whether its values repeat, and most documents have one.
    fn groups_documents(&self) -> bool {
        !self.is_unique() && self.facts.is_mostly_filled()
    }
}
