//! From measurements to advice: projection, placement, cost, rules and ranking. No I/O.
//!
//! Hard limits disqualify a key. The rest rank by the RU/s that they need, and near ties go to the key that
//! routes more requests and is simpler.

pub mod advice;
pub mod audit;
mod charts;
mod demand;
mod describe;
mod disclosure;
mod growth;
mod placement;
mod projection;
mod rank;
mod remedies;
mod rules;
mod scenario;
mod search;
mod summary;
mod throughput;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use crate::data::Key;
pub use disclosure::Disclosure;
pub(crate) use disclosure::Namer;
pub use scenario::{Growth, Sampling, Scenario, Size};
pub(crate) use scenario::{MOST_BYTES, Scale};

use crate::cosmos::charge::Charges;
use crate::data::{Grouping, Value};
use crate::finding::Finding;
use crate::infer::*;
use crate::profile::*;
use crate::workload::Workload;
use advice::{Advice, Route, Verdict};
use demand::Demand;
use growth::{Filling, Pace};
use placement::Tree;
use projection::Projection;
use throughput::{Layout, Load, Throughput};

/// A profile, and what is guessed from it.
pub(crate) struct Measurements {
    pub measured: Profile,
    pub totals: Totals,
    pub inferences: Inferences,
}

impl std::ops::Deref for Measurements {
    type Target = Inferences;

    fn deref(&self) -> &Inferences {
        &self.inferences
    }
}

impl Measurements {
    pub fn new(measured: Profile, scenario: &Scenario) -> Self {
        let stated = Stated { time_path: scenario.time_path.as_ref(), ..Stated::default() };
        Self { totals: measured.totals.clone(), inferences: Inferences::new(&measured, stated), measured }
    }

    pub fn identity(&self) -> Option<&InferredPath> {
        self.path(self.id_path()?)
    }
}

/// All that scoring any key needs.
pub(crate) struct Context<'a> {
    pub profile: &'a Measurements,
    pub scenario: &'a Scenario,
    pub workload: Workload,
    pub is_workload_assumed: bool,
    pub scale: Scale,
    pub charges: Charges,
    pub namer: Namer<'a>,
}

/// One key, measured and judged.
struct Scored<'a> {
    key: Key,
    is_asked: bool,
    /// One for each of the key's prefixes.
    projections: Vec<&'a Projection<'a>>,
    tree: Tree<'a>,
    demand: Demand,
    /// The share of a moment's writes that one first-level value takes, if that value keeps changing.
    moment_share: Option<f64>,
    throughput: Throughput<'a>,
    /// The container with the RU/s that the user means to buy.
    bought: Option<Layout>,
    filling: Option<Filling>,
    findings: Vec<Finding>,
}

impl<'a> Context<'a> {
    /// `share` is the part of the input that the profile saw.
    pub fn new(profile: &'a Measurements, scenario: &'a Scenario, workload: &Workload, share: f64) -> Self {
        Self {
            profile,
            scenario,
            is_workload_assumed: workload.operations.is_empty(),
            workload: profile.complete_workload(workload),
            scale: Scale::new(profile, scenario.size, share),
            charges: Charges::of_mix(&profile.totals.by_size, profile.totals.mean_leaves()),
            namer: Namer { profile, disclosure: scenario.disclosure },
        }
    }

    /// The keys worth measuring on every document. They depend on the row sample, not on earlier measurements.
    pub fn shortlist(&self) -> Vec<Key> {
        search::shortlist(self)
    }

    /// The profile must have measured the [`groupings`] of these keys.
    pub fn advise(&self, keys: Vec<Key>) -> Advice {
        let project = |grouping: Grouping| {
            let projection = Projection::new(self.profile, &grouping, self.scale, &self.scenario.sampling);
            (grouping, projection)
        };
        let projections: BTreeMap<_, _> = groupings(&keys).into_par_iter().map(project).collect();
        let pace = Pace::new(self);
        let scored: Vec<Scored> =
            keys.into_par_iter().map(|key| Scored::new(self, key, &projections, pace.as_ref())).collect();
        let ranked = rank::rank(self, scored);
        Advice {
            assumptions: describe::assumptions(self, pace.as_ref()),
            recommendation: summary::recommendation(self, &ranked, pace.as_ref()),
            findings: rules::of_input(self, &ranked),
            remedies: remedies::remedies(self, &ranked),
            paths: describe::paths(self),
            keys: (0..ranked.len())
                .into_par_iter()
                .map(|index| describe::key(self, &ranked, index, pace.as_ref()))
                .collect(),
        }
    }
}

/// What has to be measured to score these keys.
pub(crate) fn groupings(keys: &[Key]) -> Vec<Grouping> {
    let distinct: BTreeSet<Grouping> =
        keys.iter().flat_map(|key| key.prefixes().map(Grouping::new)).collect();
    distinct.into_iter().collect()
}

impl<'a> Scored<'a> {
    fn new(
        context: &Context<'a>,
        key: Key,
        all: &'a BTreeMap<Grouping, Projection<'a>>,
        pace: Option<&Pace>,
    ) -> Self {
        let projections: Vec<&Projection> =
            key.prefixes().map(|levels| &all[&Grouping::new(levels)]).collect();
        let whole = projections[projections.len() - 1];
        let (tree, demand) = (Tree::new(context, &key, &projections), Demand::new(context, &key));
        let moment_share = context.profile.moment_share(&key);

        let load = Load { context, tree: &tree, demand: &demand, moment_share };
        let throughput = load.throughput(
            &projections,
            whole.partitions.values(&whole.partitions.listed[whole.top], key.levels()),
        );
        let bought =
            context.workload.account.ru.map(|ru| load.layout_with(ru as f64, throughput.indivisible.0));
        let mut scored = Self {
            is_asked: context.scenario.keys.iter().any(|asked| Key::plain(asked) == key),
            filling: pace.and_then(|pace| pace.filling(context, whole)),
            key,
            projections,
            tree,
            demand,
            moment_share,
            throughput,
            bought,
            findings: Vec::new(),
        };
        scored.findings = rules::of_key(context, &scored, pace);
        scored
    }

    /// The logical partitions of the whole key.
    fn whole(&self) -> &'a Projection<'a> {
        self.projections[self.projections.len() - 1]
    }

    /// The value that is largest at full size.
    fn top_values(&self) -> Vec<Value<'a>> {
        let whole = self.whole();
        whole.partitions.values(&whole.partitions.listed[whole.top], self.key.levels())
    }

    fn top_label(&self, context: &Context) -> String {
        context.namer.label(self.key.levels(), &self.top_values())
    }

    /// The container's JSON size when the largest logical partition reaches its limit.
    fn full_at_bytes(&self, context: &Context) -> Option<f64> {
        let whole = self.whole();
        whole.scales.then(|| {
            context.scale.bytes * crate::cosmos::limits::LOGICAL_PARTITION_BYTES / whole.stored.value as f64
        })
    }

    /// The container's RU/s when its busiest value is throttled.
    fn throttles_at_ru(&self, context: &Context) -> Option<f64> {
        let steady = if self.whole().scales { self.whole().top_share } else { 0.0 };
        let share = steady.max(self.moment_share.unwrap_or(0.0));
        (share > 0.0).then(|| context.workload.account.capacity.partition_ru() / share)
    }

    fn verdict(&self) -> Verdict {
        Verdict::of(&self.findings)
    }

    /// The share of the requests that take this route.
    fn share(&self, context: &Context, route: Route) -> f64 {
        let rates = context.workload.operations.iter().map(|operation| operation.per_second);
        let taking = rates.clone().zip(&self.demand.operations).filter(|(_, routed)| routed.route == route);
        taking.fold(0.0, |sum, (rate, _)| sum + rate) / rates.sum::<f64>().max(f64::MIN_POSITIVE)
    }

    /// For each operation, how many physical partitions it visits on average.
    fn visits(&self) -> Vec<f64> {
        let partitions = &self.throughput.layout.partitions;
        let by_depth =
            |depth: usize| partitions.iter().map(|partition| partition.visited[depth]).sum::<f64>().max(1.0);
        let by_depth: Vec<f64> = (0..=self.projections.len()).map(by_depth).collect();
        let visits = |routed: &demand::Routed| {
            routed.reach.iter().map(|&(depth, values)| by_depth[depth] * values as f64).sum::<f64>()
        };
        self.demand.operations.iter().map(|routed| visits(routed).min(partitions.len() as f64)).collect()
    }

    /// For each operation, its charge.
    fn charges(&self) -> Vec<f64> {
        self.demand
            .operations
            .iter()
            .zip(self.visits())
            .map(|(routed, visits)| routed.visit_ru * visits + routed.document_ru)
            .collect()
    }
}
