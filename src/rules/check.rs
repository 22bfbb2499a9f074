//! What a rule has to supply, and what it is shown.

use super::Finding;
use crate::audit::{self, Merging};
use crate::data::{Key, KeyValue, Path, ValueKind};
use crate::infer::{Inferences, InferredPath, Stated};
use crate::ingest::Note;
use crate::model::{Conditions, Evaluation};
use crate::profile::{PathProfile, Totals};
use crate::workload::Workload;

/// A rule. The type that implements it holds the figures of one finding, and the rule fills in only the
/// checks that it needs.
pub trait Check {
    /// When it is raised, and what happens if it is ignored. `pkadvise explain` and the manual show this.
    const MEANING: &str;
    /// What to do, in general.
    const REMEDY: &str;
    /// What an audit counts for it, on every document.
    const AUDIT: Option<AuditCheck> = None;

    /// Checks a key against what the workload declares.
    fn check_constraints(_: &Constraints) -> Option<Finding> {
        None
    }

    /// Checks one level of a key. The finding's subject becomes that level's path.
    fn check_level(_: &KeyLevel) -> Option<Finding> {
        None
    }

    /// Checks what the model says of the container under a key.
    fn check_container(_: &Container) -> Option<Finding> {
        None
    }

    /// Checks one thing that the reader did to the input.
    fn check_note(_: &Note) -> Option<Finding> {
        None
    }

    /// Checks the input, the options and the ranking as a whole.
    fn check_input(_: &Input) -> Vec<Finding> {
        Vec::new()
    }

    /// What was found, and what follows from it. In an audit, the report puts "3 documents: " before it.
    fn message(&self, names: &dyn ValueNames) -> String;

    /// What to do about this finding.
    fn remedy(&self) -> String {
        Self::REMEDY.into()
    }
}

/// The only way for a message to show a key value, so that masking cannot be forgotten.
pub trait ValueNames {
    fn name(&self, value: &KeyValue) -> String;
    /// The name of a file can hold values too.
    fn file(&self, name: &str) -> String;
    /// Whether even the name of a member that a reader stepped through is to be left out.
    fn hides_all_text(&self) -> bool;
}

#[derive(Clone, Copy)]
pub struct AuditCheck {
    /// Which documents break the rule.
    pub test: audit::Test,
    /// The finding to raise if any do. Its subject becomes those documents.
    pub finding: fn(&AuditContext) -> Finding,
}

pub struct Constraints<'a> {
    pub key: &'a Key,
    pub workload: &'a Workload,
    pub inferences: &'a Inferences,
}

pub struct KeyLevel<'a> {
    pub key: &'a Key,
    /// The first level has depth 0.
    pub depth: usize,
    pub path: &'a Path,
    /// This is `None` if no document has the path.
    pub found: Option<&'a InferredPath>,
    pub workload: &'a Workload,
    pub inferences: &'a Inferences,
}

pub struct Container<'a> {
    pub evaluation: &'a Evaluation,
    pub conditions: &'a Conditions,
    /// The path that tells documents apart.
    pub id_path: Option<&'a Path>,
}

pub struct Input<'a> {
    /// There were too many paths, and only the common ones were kept.
    pub is_crowded: bool,
    /// An audit follows, whose exact counts replace what the profile suggests of the documents.
    pub is_audited: bool,
    /// The user has named the keys to judge, so which ranks first decides nothing.
    pub has_named_keys: bool,
    pub stated: Stated<'a>,
    pub inferences: &'a Inferences,
    pub conditions: &'a Conditions,
    /// The names of the input's files, or of its other parts.
    pub parts: &'a [&'a str],
    /// The key that ranks first.
    pub best: Option<&'a Evaluation>,
    /// The key that another sample could put first.
    pub rival: Option<&'a Evaluation>,
    /// A key on another identifier that the workload names as often.
    pub toss_up: Option<&'a Evaluation>,
}

/// What is known when an audit has found documents that break a rule.
pub struct AuditContext<'a> {
    pub key: &'a Key,
    pub inferences: &'a Inferences,
    pub input: &'a Totals,
    pub merging: Option<&'a Merging>,
}

impl KeyLevel<'_> {
    /// How many documents hold this kind of value at the level's path, if any do.
    pub fn documents_holding(&self, kind: ValueKind) -> Option<u64> {
        Some(self.found?.facts.count(kind)).filter(|&documents| documents > 0)
    }
}

/// The paths of a key that some offence lies at.
#[derive(Clone, Debug)]
pub struct Blamed(Vec<Path>);

impl AuditContext<'_> {
    /// A path that the profile did not keep may be to blame for anything.
    pub fn blame(&self, is_guilty: impl Fn(&PathProfile) -> bool) -> Blamed {
        let paths = self.key.paths().into_iter();
        let guilty =
            paths.filter(|path| self.inferences.path(path).is_none_or(|found| is_guilty(&found.facts)));
        Blamed(guilty.cloned().collect())
    }

    pub fn paths_holding(&self, kind: ValueKind) -> Blamed {
        self.blame(|path| path.count(kind) > 0)
    }
}

impl Blamed {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl std::fmt::Display for Blamed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let paths: Vec<String> = self.0.iter().map(Path::to_string).collect();
        f.write_str(&paths.join(" or "))
    }
}

/// What a rule means.
pub struct Explanation {
    /// When it is raised, and what happens if it is ignored.
    pub meaning: &'static str,
    /// What to do.
    pub remedy: &'static str,
}

/// One rule's [`Check`] as a value, so that the rules can be run in a loop.
pub(super) struct Hooks {
    pub explanation: Explanation,
    pub audit: Option<AuditCheck>,
    pub check_constraints: fn(&Constraints) -> Option<Finding>,
    pub check_level: fn(&KeyLevel) -> Option<Finding>,
    pub check_container: fn(&Container) -> Option<Finding>,
    pub check_note: fn(&Note) -> Option<Finding>,
    pub check_input: fn(&Input) -> Vec<Finding>,
}

impl Hooks {
    pub fn of<R: Check>() -> Self {
        Self {
            explanation: Explanation { meaning: R::MEANING, remedy: R::REMEDY },
            audit: R::AUDIT,
            check_constraints: R::check_constraints,
            check_level: R::check_level,
            check_container: R::check_container,
            check_note: R::check_note,
            check_input: R::check_input,
        }
    }
}
