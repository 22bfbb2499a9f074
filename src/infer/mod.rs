//! Guesses about what the measurements mean. These carry their evidence, and the user can overrule them:
//!
//! | Guess | Made in | Overruled by |
//! |---|---|---|
//! | What each path is for | `role/` | `--role`, or `[roles]` in the workload |
//! | Which path tells documents apart | `id.rs` | `--id` |
//! | Which path says when a document was written | `timeline.rs` | `--time` |
//! | How the input was drawn from the whole | `sampling.rs`, `completeness.rs` | `--sampling`, `--sampled-by` |
//! | Which types of document there are, and what would key each | `mixed/` | `--query`, `--workload` |
//! | What the application does | `lookups.rs`, `series.rs`, `workload.rs` | `--query`, `--workload` |
//!
//! The rest are estimated from the row sample, given those:
//!
//! | Estimate | Made in |
//! |---|---|
//! | Which paths follow from which | `dependency.rs` |
//! | Whether values last or end | `lifetime.rs`, from `spans.rs`, with `stuck.rs` and `doubts.rs` |
//! | Which levels follow the calendar | `calendar.rs`, `date_parts.rs`, `spelt_period.rs` |
//! | Which hold a calendar inside them | `inner_calendar.rs`, `turns.rs` |
//! | Who takes the writes to come, and those of a moment | `leaders.rs`, `moment.rs`, `heat_map.rs` |
//! | Where a busy value's requests go | `busy.rs` |
//! | Which documents are sampled together | `clumps.rs` |
//! | What a synthetic key is computed from | `computed.rs` |
//!
//! `harmless.rs` and `map_keys.rs` decide which values and names a report may show.
//!
//! The thresholds in this folder are our own judgement, unless they say otherwise. They were set by trying
//! them on the stories in `tests/suite/` and on public tables, and were not fitted statistically.

mod busy;
mod calendar;
mod clumps;
mod completeness;
mod computed;
mod date_parts;
mod dependency;
mod doubts;
mod harmless;
mod heat_map;
mod id;
mod inner_calendar;
mod leaders;
mod lexicon;
mod lifetime;
mod lookups;
mod map_keys;
mod mixed;
mod moment;
mod names;
mod role;
mod sampling;
mod series;
mod shape;
mod spans;
mod spelt_period;
mod stuck;
mod timeline;
mod turns;
mod workload;

use std::sync::Arc;

pub use busy::BusyKeyValue;
pub use completeness::Completeness;
pub use harmless::is_personal_file_name;
pub use id::{IdEvidence, IdPath};
pub use leaders::{Lead, Leader};
pub use lifetime::{Lifetime, Lifetimes};
pub use map_keys::Withholding;
pub use mixed::{Mixture, SharedProperty};
pub use names::Hint;
pub use role::{InferredPath, Sign};
pub use sampling::{SHORT_HISTORY_DAYS, Sampling, SortedHead};
pub use shape::Shape;
pub use timeline::{TimeEvidence, TimedRow, Timeline};

pub use crate::data::Role;
use crate::data::{Level, Path};
use crate::profile::{PathProfile, Profile, Sample};

/// What the user has said, in place of our guesses.
#[derive(Clone, Copy, Default)]
pub struct Stated<'a> {
    pub roles: &'a [(Path, Role)],
    /// Those of the workload file, which `roles` overrule.
    pub workload_roles: &'a [(Path, Role)],
    pub id_path: Option<&'a Path>,
    pub time_path: Option<&'a Path>,
}

/// Everything that is guessed from one profile.
#[derive(Clone)]
pub struct Inferences {
    /// Every path with a scalar, in the order in which documents write them.
    pub paths: Vec<InferredPath>,
    /// The paths that hold only objects and arrays.
    non_scalar_paths: Vec<InferredPath>,
    /// The paths that the user has called personal.
    stated_personal: Vec<Path>,
    /// How many paths were left out, because their names may be data.
    pub withheld_paths: usize,
    pub id: Option<IdPath>,
    pub timeline: Option<Timeline>,
    /// The types of document, if there are several that differ in their identifiers.
    pub mixture: Option<Mixture>,
    /// The property that we would add for those types. It is no path of the data.
    offered: Option<InferredPath>,
    /// This is empty unless the files hold different tables.
    pub tables: Vec<mixed::Table>,
    /// The rows that the guesses are made from.
    pub sample: Arc<Sample>,
    /// How many documents those rows were drawn from.
    documents: u64,
    is_wary: bool,
}

impl<'a> Stated<'a> {
    pub fn role_of(self, path: &Path) -> Option<Role> {
        self.all_roles().find(|(stated, _)| stated == path).map(|&(_, role)| role)
    }

    /// Every path that something is stated about.
    pub fn paths(self) -> impl Iterator<Item = &'a Path> {
        self.all_roles().map(|(path, _)| path).chain(self.id_path).chain(self.time_path)
    }

    /// Each path once, with the role that counts.
    pub fn all_roles(self) -> impl Iterator<Item = &'a (Path, Role)> {
        let is_not_overruled =
            move |(path, _): &&(Path, Role)| self.roles.iter().all(|(other, _)| other != path);
        self.roles.iter().chain(self.workload_roles.iter().filter(is_not_overruled))
    }
}

impl Inferences {
    pub fn new(profile: &Profile, stated: Stated, withholding: Withholding) -> Self {
        let withheld = withholding.paths(profile);
        let is_kept = |facts: &&PathProfile| !withheld.contains(&facts.path.id());
        let paths =
            role::assign(&Vec::from_iter(profile.paths.iter().filter(is_kept)), &profile.sample, stated);
        let stated_personal = stated.all_roles().filter(|(_, role)| *role == Role::Personal);
        let mut inferences = Self {
            non_scalar_paths: profile
                .non_scalar_paths
                .iter()
                .filter(is_kept)
                .map(InferredPath::of_non_scalar)
                .collect(),
            withheld_paths: withheld.len(),
            stated_personal: stated_personal.map(|(path, _)| path.clone()).collect(),
            id: id::find(&paths, stated.id_path),
            timeline: Timeline::find(&paths, &profile.sample, stated.time_path),
            paths,
            mixture: None,
            offered: None,
            tables: Vec::new(),
            sample: profile.sample.clone(),
            documents: profile.totals.weight.documents,
            is_wary: false,
        };
        for place in 0..inferences.paths.len() {
            let path = &inferences.paths[place];
            inferences.paths[place].is_unique = path.is_unique && !inferences.is_unique_by_luck(path.path());
        }
        inferences.promote_a_label();
        inferences.tables = inferences.different_tables();
        inferences
    }

    /// A survey may have seen only the start of the input. These are the guesses that remain if we doubt what
    /// a short stretch makes look true, such as that a user has one visit or a customer one order.
    pub fn wary(&self) -> Self {
        let mut wary = Self { is_wary: true, ..self.clone() };
        for path in wary.paths.iter_mut().filter(|path| path.hint.is_owner() && !self.is_id(path.path())) {
            path.is_unique = false;
        }
        // What was worked out rests on the guesses that are now in doubt.
        wary.paths.iter_mut().chain(&mut wary.offered).for_each(|path| path.calendar = Default::default());
        wary
    }

    /// This is `None` for a path that no document has.
    pub fn path(&self, path: &Path) -> Option<&InferredPath> {
        self.key_paths().chain(&self.non_scalar_paths).find(|known| known.path().id() == path.id())
    }

    /// Whether this path holds only objects and arrays.
    pub fn is_non_scalar(&self, path: &Path) -> bool {
        self.non_scalar_paths.iter().any(|known| known.path() == path)
    }

    /// Whether this path looks personal, or the user has said that it is, or an object around it, or a path
    /// that it copies.
    pub fn is_personal(&self, path: &Path) -> bool {
        [path].into_iter().chain(self.copied_paths(path)).any(|input| {
            self.path(input).is_some_and(|input| input.looks_personal)
                || self.stated_personal.iter().any(|personal| input.is_within(personal))
        })
    }

    /// The path that tells documents apart, and would serve as their `id`.
    pub fn id_path(&self) -> Option<&Path> {
        self.id.as_ref().map(|id| &id.path)
    }

    pub fn is_id(&self, path: &Path) -> bool {
        self.id_path() == Some(path)
    }

    /// Whether no two documents are taken to share a value of this path.
    pub fn is_unique(&self, path: &Path) -> bool {
        self.path(path).is_some_and(|path| path.is_unique)
    }

    fn has_unique_level(&self, levels: &[Level]) -> bool {
        levels.iter().filter_map(Level::plain_path).any(|path| self.is_unique(path))
    }

    /// Whether documents that agree on `cause` also agree on `effect`.
    pub fn determines(&self, cause: &Path, effect: &Path) -> bool {
        cause == effect
            || self.is_unique(cause)
            || (dependency::determines(&self.sample, cause, effect) && !self.doubts_that(cause, effect))
    }

    /// In a short stretch, each of two identifiers can seem to follow from the other. Documents name the
    /// coarser of the two first, so that one is doubted as a cause.
    fn doubts_that(&self, cause: &Path, effect: &Path) -> bool {
        self.is_wary
            && self.sample.mean_position(cause) < self.sample.mean_position(effect)
            && dependency::determines(&self.sample, effect, cause)
    }

    /// The path that the user most likely meant by one that no document has.
    pub fn nearest_path(&self, path: &Path) -> Option<&Path> {
        path.nearest(self.paths.iter().map(InferredPath::path))
    }
}
