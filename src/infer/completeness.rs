//! Whether the input is a whole table rather than rows drawn at random. A sample leaves gaps, and a table has none.
//!
//! It matters for values that end. In a sample, an order with three lines stands for a far larger one. In a whole table it
//! has three lines, and a larger container has more orders.

use super::sampling::density;
use super::shape::extremes;
use super::{Inferences, InferredPath, Lifetime, Lifetimes, Role, Shape, dependency, names};
use crate::data::{Grouping, Path};
use crate::profile::LogicalPartitions;

/// Fewer documents can lack a gap by chance.
const LEAST_DOCUMENTS: u64 = 50;
/// Some rows of any table have been deleted.
const LEAST_SHARE_PRESENT: f64 = 0.9;
/// A sample would miss this many of a path's numbers at least, and the input has to miss this many times fewer.
const LEAST_EXPECTED_GAPS: f64 = 10.0;
const FEWER_GAPS_BY: f64 = 4.0;
/// Where groups are smaller than this, nearly every line is a first line in a sample too.
const LEAST_LINES: f64 = 1.5;
/// A value with more documents than this may be a job or an event that goes on, whatever it is called.
const MOST_LINES: u64 = 100;
/// Each try at a column of line numbers costs a walk through the sample.
const MOST_TRIES: usize = 4;

/// The sign that no rows have been left out.
#[derive(Clone, Debug)]
pub enum Completeness {
    /// This path's serial numbers have no gaps.
    NoGaps(Path),
    /// Every value of `group` has its first line.
    LineNumbers { group: Path, line: Path },
}

impl Inferences {
    pub fn completeness(&self) -> Option<Completeness> {
        if self.documents < LEAST_DOCUMENTS {
            return None;
        }
        // A data frame numbers its rows afresh after it is sampled, and gives that column no telling name.
        let id =
            self.id_path().and_then(|id| self.path(id)).filter(|id| id.is_unique && id.hint.is_identifier());
        let mut episodes = self
            .paths
            .iter()
            .filter(|path| path.is_repeated_identifier() && names::says_episode(path.path()));
        let by_id = id.filter(|id| self.share_present(id).is_some_and(|share| share > LEAST_SHARE_PRESENT));
        let by_episode = |group: &InferredPath| {
            let no_gaps =
                self.has_fewer_gaps_than_a_sample(group).then(|| Completeness::NoGaps(group.path().clone()));
            no_gaps.or_else(|| {
                Some(Completeness::LineNumbers {
                    line: self.line_numbers_of(group)?.clone(),
                    group: group.path().clone(),
                })
            })
        };
        by_id.map(|id| Completeness::NoGaps(id.path().clone())).or_else(|| episodes.find_map(by_episode))
    }

    /// In a whole table with no times to go by, the name of an order or the like shows that its values end.
    pub fn end_episodes(&self, partitions: &LogicalPartitions, lifetimes: &mut Lifetimes) {
        let grouping = &partitions.grouping;
        let are_small = partitions.listed.iter().all(|listed| listed.weight.documents <= MOST_LINES);
        if lifetimes.overall == Lifetime::Unknown
            && are_small
            && grouping.plain_paths().any(names::says_episode)
        {
            lifetimes.overall = Lifetime::Bounded;
            lifetimes.listed.fill(Lifetime::Bounded);
            // The documents that lack the path pile up, and would be the largest value.
            lifetimes.may_last =
                grouping.plain_paths().any(|path| self.path(path).is_none_or(|path| path.facts.has_gaps()));
        }
    }

    /// The share of the numbers between a path's least and greatest that it holds, if its values are all serial numbers.
    fn share_present(&self, path: &InferredPath) -> Option<f64> {
        let serials = self.serial_numbers(path.path(), 0..self.sample.rows())?;
        Some(density(path.values(), &serials)).filter(|&share| share * LEAST_SHARE_PRESENT < 1.0)
    }

    /// If a sample has `m` rows of each order on average, it has none of about one in `e^m`.
    fn has_fewer_gaps_than_a_sample(&self, group: &InferredPath) -> bool {
        let expected_share = (-(self.documents as f64) / group.values() as f64).exp();
        group.facts.distinct.is_exact()
            && expected_share * group.values() as f64 >= LEAST_EXPECTED_GAPS
            && self
                .share_present(group)
                .is_some_and(|share| (1.0 - share).abs() * FEWER_GAPS_BY < expected_share)
    }

    /// A sample has the first line of only some of its orders, and a whole table has as many first lines as orders.
    fn line_numbers_of(&self, group: &InferredPath) -> Option<&Path> {
        let groups = group.values() as f64;
        let is_numbering = |line: &&InferredPath| {
            let Some(numbers) = self.serial_numbers(line.path(), 0..self.sample.rows()) else { return false };
            let (first, _) = extremes(&numbers);
            let first_share =
                numbers.iter().filter(|&&number| number == first).count() as f64 / numbers.len() as f64;
            first <= 1.0
                && first_share * self.documents as f64 > LEAST_SHARE_PRESENT * groups
                && !dependency::determines(&self.sample, group.path(), line.path())
                && self.sample.commonest(&Grouping::of_paths(&[group.path(), line.path()]))[0]
                    .weight
                    .documents
                    == 1
        };
        let integers = self.paths.iter().filter(|line| {
            line.shape == Shape::Integer
                && line.role != Role::Time
                && (2..group.values()).contains(&line.values())
        });
        let mut integers = Vec::from_iter(integers.filter(|_| self.documents as f64 >= LEAST_LINES * groups));
        integers.sort_by_key(|line| (!line.hint.is_identifier(), line.values(), line.path()));
        integers.into_iter().take(MOST_TRIES).find(is_numbering).map(InferredPath::path)
    }
}
