//! Documents with no identifier to be asked by: readings that a label and a time tell apart, records of things that
//! have only names, and logs with only a date.

use std::collections::HashSet;

use super::lookups::{LEAST_FILLED_SHARE, MANY_VALUES};
use super::{Hint, Inferences, InferredPath, Role, Shape, Sign, names};
use crate::data::{Grouping, Path};

/// A clock that counts whole seconds gives some readings of one source the same time.
const LEAST_DISTINCT_READINGS: f64 = 0.9;
/// Each try costs a walk through the sample.
const MOST_TRIES: usize = 4;

impl Inferences {
    /// Where the documents have no id and no sure identifier, a label may be what they belong to. It displaces a reading
    /// that passed for an identifier only by coming first.
    pub(super) fn promote_a_label(&mut self) {
        if self.id.is_some() {
            return;
        }
        let rivals = Vec::from_iter(self.lookups().into_iter().filter(|path| path.role == Role::Identifier));
        if !rivals.iter().all(|rival| rival.rests_on_position()) {
            return;
        }
        let rivals = Vec::from_iter(rivals.into_iter().map(InferredPath::path));
        let of_series = self.source_of_series(&rivals).map(|source| (source.clone(), Sign::NamesASeries));
        let of_group = || self.name_of_group(&rivals).map(|name| (name.clone(), Sign::NamesAGroup));
        let Some((label, sign)) = of_series.or_else(of_group) else { return };
        for path in &mut self.paths {
            if *path.path() == label { path.add(sign) } else { path.forget_position() }
        }
    }

    /// Inspections that give only the name of each business are asked for by that name, unless it follows from a rival.
    fn name_of_group(&self, rivals: &[&Path]) -> Option<&Path> {
        let names = self.paths.iter().filter(|path| {
            matches!(path.role, Role::Category | Role::Text)
                && !path.is_stated()
                && names::says_name(path.path())
                && (MANY_VALUES..path.facts.scalars() / 2).contains(&path.values())
                && path.facts.filled_share() >= LEAST_FILLED_SHARE
        });
        let name = names.max_by_key(|path| (path.values(), path.path()))?.path();
        rivals.iter().all(|rival| !self.determines(rival, name)).then_some(name)
    }

    /// Events that name nothing can only be asked for by their date.
    pub(super) fn day_of_a_log(&self) -> Option<&InferredPath> {
        let time = self.path(&self.timeline.as_ref()?.path)?;
        let has_other = self.paths.iter().any(|path| path.role.suits_a_key() && path.divides_documents());
        (time.is_whole_days && !time.is_unique && !has_other).then_some(time)
    }

    /// A table with one row a day is no set of series, so a label there has to be called a name.
    /// With the time, it has to tell more documents apart than any rival does.
    fn source_of_series(&self, rivals: &[&Path]) -> Option<&Path> {
        let time = &self.timeline.as_ref()?.path;
        let tell_apart = |paths: &[&Path]| self.distinct_share(paths) >= LEAST_DISTINCT_READINGS;
        let is_daily = self.path(time)?.is_whole_days && tell_apart(&[time]);
        let labels = self.paths.iter().filter(|path| {
            path.role == Role::Category
                && !path.is_unique
                && !path.is_stated()
                && (path.hint == Hint::Text || (path.hint == Hint::None && !is_daily && path.values() > 1))
                && !names::says_category(path.path())
                && matches!(path.shape, Shape::Code | Shape::Handle | Shape::Name)
                && path.facts.filled_share() >= LEAST_FILLED_SHARE
        });
        let source =
            labels.map(InferredPath::path).take(MOST_TRIES).find(|label| tell_apart(&[label, time]))?;
        let share = |path: &Path| self.distinct_share(&[path, time]);
        rivals.iter().all(|rival| share(rival) < share(source)).then_some(source)
    }

    /// How many different values these paths have together, for each row of the sample.
    fn distinct_share(&self, paths: &[&Path]) -> f64 {
        HashSet::<u64>::from_iter(self.sample.hashes(&Grouping::of_paths(paths))).len() as f64
            / self.sample.rows() as f64
    }
}
