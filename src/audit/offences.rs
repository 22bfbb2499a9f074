//! For each test: how many documents fail it, and where.

use std::io;

use rayon::prelude::*;

use super::sorter::{Bin, Sorter};
use super::{AuditPlan, Comparison, Test};
use crate::data::Place;

const EXAMPLES: usize = 5;

/// The documents that fail one test.
#[derive(Clone, Debug, Default)]
pub struct Offenders {
    pub count: u64,
    /// The places of the first few, in input order.
    pub first: Vec<Place>,
}

impl Offenders {
    fn offer_example(&mut self, place: Place) {
        if self.first.len() < EXAMPLES || place < self.first[EXAMPLES - 1] {
            self.first.insert(self.first.partition_point(|known| *known < place), place);
            self.first.truncate(EXAMPLES);
        }
    }
}

pub struct Offences {
    plan: AuditPlan,
    by_test: Vec<Offenders>,
    /// Each offence's place and test, if the plan keeps them all.
    every_place: Option<Sorter>,
}

impl Offences {
    pub fn new(plan: &AuditPlan) -> Self {
        Self {
            plan: plan.clone(),
            by_test: vec![Offenders::default(); plan.tests.len()],
            every_place: plan.keep_places.then(Sorter::default),
        }
    }

    /// Finds offences in each bin of a sorter, in parallel. Each thread gets a share of the bins and one set
    /// of offences, because a set may hold a sorter's memory.
    pub fn in_bins(
        sorter: Sorter,
        plan: &AuditPlan,
        find: impl Fn(Bin, &mut Self) -> io::Result<()> + Sync,
    ) -> io::Result<Self> {
        let bins = sorter.into_bins();
        let bins_a_thread = bins.len().div_ceil(rayon::current_num_threads());
        let shares = bins.into_par_iter().chunks(bins_a_thread).map(|bins| {
            let mut offences = Self::new(plan);
            bins.into_iter().try_for_each(|bin| find(bin, &mut offences)).map(|()| offences)
        });
        let mut all = Self::new(plan);
        for offences in shares.collect::<Vec<_>>() {
            all.merge(offences?);
        }
        Ok(all)
    }

    /// `test` is an index into the plan's tests.
    pub fn add(&mut self, test: usize, place: Place) -> io::Result<()> {
        self.by_test[test].count += 1;
        self.by_test[test].offer_example(place);
        self.every_place.as_mut().map_or(Ok(()), |sorter| sorter.push([place.0, test as u64, 0]))
    }

    /// Adds an offence to every test that takes this comparison's result.
    pub fn add_compared(&mut self, comparison: Comparison, place: Place) -> io::Result<()> {
        for test in 0..self.by_test.len() {
            if matches!(self.plan.tests[test], Test::Comparing(taken) if taken == comparison) {
                self.add(test, place)?;
            }
        }
        Ok(())
    }

    pub fn merge(&mut self, other: Self) {
        for (mine, theirs) in self.by_test.iter_mut().zip(other.by_test) {
            mine.count += theirs.count;
            for place in theirs.first {
                mine.offer_example(place);
            }
        }
        if let (Some(mine), Some(theirs)) = (&mut self.every_place, other.every_place) {
            mine.merge(theirs);
        }
    }

    pub fn finish(self) -> (Vec<Offenders>, Option<EveryOffence>) {
        (self.by_test, self.every_place.map(|sorter| EveryOffence(sorter.into_bins())))
    }
}

/// Every offence of an audit. There may be more than fit in memory, and then they are in a temporary file.
#[derive(Debug)]
pub struct EveryOffence(Vec<Bin>);

impl EveryOffence {
    /// Visits each offence's place and the index of its test, in input order.
    pub fn for_each(&self, mut visit: impl FnMut(Place, usize) -> io::Result<()>) -> io::Result<()> {
        self.0.iter().try_for_each(|bin| bin.for_each(|[place, test, _]| visit(Place(place), test as usize)))
    }
}
