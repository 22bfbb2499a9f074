//! Documents with no identifier to be asked by: readings that a label and a time tell apart, and logs with only a date.

use std::collections::HashSet;

use super::lookups::LEAST_FILLED_SHARE;
use super::{Hint, Inferences, InferredPath, Role, Shape, Sign};
use crate::data::{Grouping, Level, Path};

/// A clock that counts whole seconds gives some readings of one source the same time.
const LEAST_DISTINCT_READINGS: f64 = 0.9;
/// Each try costs a walk through the sample.
const MOST_TRIES: usize = 4;

impl Inferences {
    /// A label that names the source of a series is an identifier, if the documents have no other to be asked by. It
    /// also displaces a reading that passed for an identifier by coming first, and that tells fewer documents apart.
    pub(super) fn mark_source_of_series(&mut self) {
        let Some(time) = self.timeline.as_ref().filter(|_| self.id.is_none()).map(|timeline| &timeline.path)
        else {
            return;
        };
        let rivals = Vec::from_iter(self.lookups().into_iter().filter(|path| path.role == Role::Identifier));
        if !rivals.iter().all(|rival| rival.rests_on_position()) {
            return;
        }
        let Some(source) = self.source_of_series(time).cloned() else { return };
        let share = |path: &Path| self.distinct_share(&[path, time]);
        if rivals.iter().any(|rival| share(rival.path()) >= share(&source)) {
            return;
        }
        for path in &mut self.paths {
            if *path.path() == source {
                path.add(Sign::NamesASeries);
            } else if path.rests_on_position() {
                path.forget_position();
            }
        }
    }

    /// Events that name nothing can only be asked for by their date.
    pub(super) fn day_of_a_log(&self) -> Option<&InferredPath> {
        let time = self.path(&self.timeline.as_ref()?.path)?;
        let has_other = self.paths.iter().any(|path| path.role.suits_a_key() && path.divides_documents());
        (time.is_whole_days && !time.is_unique && !has_other).then_some(time)
    }

    /// A table with one row a day is no set of series, so a label there has to be called a name.
    fn source_of_series(&self, time: &Path) -> Option<&Path> {
        let tell_apart = |paths: &[&Path]| self.distinct_share(paths) >= LEAST_DISTINCT_READINGS;
        let is_daily = self.path(time)?.is_whole_days && tell_apart(&[time]);
        let labels = self.paths.iter().filter(|path| {
            path.role == Role::Category
                && !path.is_unique
                && !path.is_stated()
                && (path.hint == Hint::Text || (path.hint == Hint::None && !is_daily && path.values() > 1))
                && matches!(path.shape, Shape::Code | Shape::Handle | Shape::Name)
                && path.facts.filled_share() >= LEAST_FILLED_SHARE
        });
        labels.map(InferredPath::path).take(MOST_TRIES).find(|label| tell_apart(&[label, time]))
    }

    /// How many different values these paths have together, for each row of the sample.
    fn distinct_share(&self, paths: &[&Path]) -> f64 {
        let levels = Vec::from_iter(paths.iter().map(|&path| Level::Path(path.clone())));
        HashSet::<u64>::from_iter(self.sample.hashes(&Grouping::new(&levels))).len() as f64
            / self.sample.rows() as f64
    }
}
