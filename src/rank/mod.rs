//! Which keys are worth measuring, the order that they come in, and what else to do.
//!
//! There is no weighted score, which would let strengths hide a fatal flaw. Keys are sorted into tiers, then
//! by the RU/s that they need, and near ties are settled by the table in `tie_breaks`.

mod candidates;
mod reason;
mod remedies;
mod standing;
mod tie_breaks;

pub use candidates::shortlist;
pub use reason::{Dearer, FanOut, Reason};
pub use remedies::Remedy;
pub use tie_breaks::TieBreak;

use crate::infer::{Inferences, Role};
use crate::model::{Conditions, Evaluation};
use crate::rules::{Finding, Rule, Severity, Verdict};
use crate::sketch::Point;
use standing::{Standing, Tier};

/// Another key is worth moving to for its room only if it lasts this many times as long.
const ROOMIER_MULTIPLE: f64 = 2.0;

/// A key's figures, and what the rules made of them.
pub struct JudgedKey {
    pub evaluation: Evaluation,
    /// The worst comes first.
    pub findings: Vec<Finding>,
    /// The user has it in mind.
    pub is_asked: bool,
    /// The user wants to see it, whatever its rank.
    pub is_listed: bool,
}

pub struct Ranking {
    /// The best comes first.
    pub keys: Vec<JudgedKey>,
    /// There is one for each key.
    pub reasons: Vec<Reason>,
    /// The place of the key that another sample could put first.
    rival: Option<usize>,
    /// The place of a key on another identifier that the workload cannot tell from the first.
    toss_up: Option<usize>,
}

impl JudgedKey {
    pub fn verdict(&self) -> Verdict {
        Verdict::of(&self.findings)
    }

    pub fn fails(&self) -> bool {
        self.verdict() == Verdict::Fail
    }

    /// The rules that it has errors under.
    fn errors(&self) -> impl Iterator<Item = Rule> {
        self.findings.iter().filter(|finding| finding.severity == Severity::Error).map(Finding::rule)
    }

    /// Whether another key is this one's levels in another order.
    fn is_reordering_of(&self, other: &Self) -> bool {
        let (own, other) = (&self.evaluation.key, &other.evaluation.key);
        own.kind() == other.kind() && own.grouping() == other.grouping()
    }
}

impl Ranking {
    /// Only the best order of the same levels is kept, and any other that the user wants to see.
    pub fn new(mut unranked: Vec<JudgedKey>, inferences: &Inferences, conditions: &Conditions) -> Self {
        // A full tie goes to the path that documents write first, whether or not the user named the other.
        unranked.sort_by_cached_key(|judged| {
            let key = &judged.evaluation.key;
            let paths = key.paths().into_iter();
            let positions: Vec<_> =
                paths.map(|path| inferences.paths.iter().position(|known| known.path() == path)).collect();
            (positions, key.clone())
        });
        let near_tie = standing::near_tie_ratio(conditions);

        let mut unranked_standings: Vec<Standing> =
            unranked.iter().map(|key| Standing::new(key, Point::Value, inferences, conditions)).collect();
        let mut keys: Vec<JudgedKey> = Vec::new();
        let mut standings = Vec::new();
        while let Some(index) = standing::best(&unranked_standings, near_tie) {
            let standing = unranked_standings.remove(index);
            let key = unranked.remove(index);
            if key.is_listed || !keys.iter().any(|better| key.is_reordering_of(better)) {
                keys.push(key);
                standings.push(standing);
            }
        }

        let reasons = (0..keys.len()).map(|rank| match rank {
            0 if !keys[0].fails() => Reason::Recommended,
            _ => Reason::for_losing(&keys[rank], &standings[rank], &keys[0], &standings[0], near_tie),
        });
        let toss_up = toss_up(&keys, &standings, inferences, conditions);
        Self { toss_up, reasons: reasons.collect(), rival: rival(&keys, inferences, conditions), keys }
    }

    /// The first key, unless it fails.
    pub fn recommended(&self) -> Option<&JudgedKey> {
        self.keys.first().filter(|first| !first.fails())
    }

    pub fn rival(&self) -> Option<&JudgedKey> {
        self.rival.map(|rank| &self.keys[rank])
    }

    pub fn toss_up(&self) -> Option<&JudgedKey> {
        self.toss_up.map(|rank| &self.keys[rank])
    }

    /// The keys after the first that do not fail.
    fn alternatives(&self) -> impl Iterator<Item = &Evaluation> {
        self.keys.iter().skip(1).filter(|key| !key.fails()).map(|key| &key.evaluation)
    }

    /// The best alternative for a container that outgrows the first key, which is full at this size.
    pub fn roomier_key(&self, full_at_bytes: f64) -> Option<&Evaluation> {
        self.alternatives().find(|key| {
            key.ceilings.container_bytes.is_none_or(|bytes| bytes > ROOMIER_MULTIPLE * full_at_bytes)
        })
    }

    /// The alternatives that are a single identifier other than the first key's own first level.
    pub fn other_identifiers<'a>(
        &'a self,
        inferences: &'a Inferences,
    ) -> impl Iterator<Item = &'a Evaluation> {
        self.alternatives().filter(|other| {
            let path = other.key.first_path();
            other.key.levels().len() == 1
                && path != self.keys[0].evaluation.key.first_path()
                && inferences.path(path).is_some_and(|path| path.role == Role::Identifier)
        })
    }
}

/// A key on another identifier that requests name as often as the first. Only sizes then decide between the two, and
/// those change from sample to sample while saying nothing of what callers know.
fn toss_up(
    keys: &[JudgedKey],
    standings: &[Standing],
    inferences: &Inferences,
    conditions: &Conditions,
) -> Option<usize> {
    let (best, workload) = (keys.first().filter(|best| !best.fails())?, &conditions.workload);
    let rate = |key: &JudgedKey| workload.rate_pinning(&[key.evaluation.key.first_path()]) as f32;
    (1..keys.len()).find(|&rank| {
        let path = keys[rank].evaluation.key.first_path();
        path != best.evaluation.key.first_path()
            && inferences.path(path).is_some_and(|path| path.role == Role::Identifier)
            && rate(&keys[rank]) == rate(best)
            && rate(best) > 0.0
            && workload.rate_pinning(&[path, best.evaluation.key.first_path()]) < f64::from(rate(best))
            && standings[rank].tier == standings[0].tier
            && standings[rank].ru <= standings[0].ru * standing::near_tie_ratio(conditions)
    })
}

/// The key that would come first if the sample had flattered the best one, or had wronged the others.
fn rival(keys: &[JudgedKey], inferences: &Inferences, conditions: &Conditions) -> Option<usize> {
    [(Point::High, Point::Value), (Point::Value, Point::Low)].into_iter().find_map(|(of_first, of_others)| {
        let points = std::iter::once(of_first).chain(std::iter::repeat(of_others));
        let standings: Vec<Standing> = keys
            .iter()
            .zip(points)
            .map(|(key, point)| Standing::new(key, point, inferences, conditions))
            .collect();
        let winner = standing::best(&standings, standing::near_tie_ratio(conditions))?;
        (winner > 0 && standings[winner].tier != Tier::Failed).then_some(winner)
    })
}
