//! Why a key ranks where it does, as data.

use super::JudgedKey;
use super::standing::{NEAR_TIE_RATIO, Standing};
use super::tie_breaks::{TIE_BREAKS, TieBreak};
use crate::model::{Evaluation, Route};
use crate::rules::Rule;

/// A cause of higher RU/s is named if it multiplies them by this much, or is the larger of the two.
const NOTABLE_RATIO: f64 = 1.1;

#[derive(Clone, Copy, Debug)]
pub enum Reason {
    Recommended,
    /// The first of its findings says why.
    WorstFinding,
    Dearer(Dearer),
    /// The RU/s are about the same, but it fans out more.
    FansOut(FanOut),
    LostTieBreak(TieBreak),
    Equal,
}

/// A key needs its requests' charges times its skew, so one of the two is behind any difference in RU/s.
#[derive(Clone, Copy, Debug)]
pub struct Dearer {
    /// What it and the best key have to provision, which the service's minimum can make equal.
    pub required_ru: Option<[f64; 2]>,
    /// What they need before that minimum.
    pub needed_ru: [f64; 2],
    pub fan_out: Option<FanOut>,
    /// The place in the workload of the operation that costs it the most more, and its charge under each key.
    pub operation: Option<(usize, [f64; 2])>,
    /// Its busiest partition's load as a multiple of the average.
    pub skew: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub struct FanOut {
    pub share_of_requests: f64,
    pub partitions: usize,
}

impl Reason {
    pub(super) fn for_losing(
        key: &JudgedKey,
        own: &Standing,
        best_key: &JudgedKey,
        best: &Standing,
        near_tie_ratio: f64,
    ) -> Self {
        if !key.findings.is_empty() && (key.fails() || own.tier > best.tier) {
            return Self::WorstFinding;
        }
        let dearer = || Self::Dearer(Dearer::new(&key.evaluation, &best_key.evaluation));
        let fan_out = FanOut::beyond(&key.evaluation, &best_key.evaluation);
        if own.ru > best.ru * if fan_out.is_some() { NEAR_TIE_RATIO } else { near_tie_ratio } {
            return dearer();
        }
        let is_warned_of_size = key
            .findings
            .first()
            .is_some_and(|worst| matches!(worst.rule(), Rule::LogicalPartitionLimit | Rule::PartitionFills));
        let differences = own.tie_breaks.iter().zip(&best.tie_breaks).map(|(own, best)| own - best);
        match TIE_BREAKS.iter().zip(differences).find(|(entry, worse_by)| worse_by.abs() > entry.slack) {
            // It wins the first tie-break that differs, so only its RU/s can have put it behind.
            Some((_, ..0.0)) => dearer(),
            Some((entry, _)) => match (entry.name, fan_out) {
                (TieBreak::FansOutMore, Some(fan_out)) => Self::FansOut(fan_out),
                (TieBreak::MayFill, _) if is_warned_of_size => Self::WorstFinding,
                (name, _) => Self::LostTieBreak(name),
            },
            None => Self::Equal,
        }
    }
}

impl Dearer {
    fn new(own: &Evaluation, best: &Evaluation) -> Self {
        let charge_ratio = own.simulation.layout.charged_ru() / best.simulation.layout.charged_ru();
        let skew_ratio = own.needed_ru() / best.needed_ru() / charge_ratio;
        let is_charged_more =
            charge_ratio >= NOTABLE_RATIO.min(skew_ratio) || own.simulation.layout.skew() < NOTABLE_RATIO;
        let extra_ru = |index: &usize| {
            let cost = own.operations[*index];
            cost.per_second * (cost.charge - best.operations[*index].charge)
        };
        let dearest = (0..own.operations.len()).max_by(|a, b| extra_ru(a).total_cmp(&extra_ru(b)));
        let dearest = dearest.filter(|index| is_charged_more && extra_ru(index) > 0.0);
        let fan_out = FanOut::beyond(own, best)
            .filter(|_| dearest.is_some_and(|index| own.operations[index].route == Route::FanOut));
        let is_more_skewed = dearest.is_none() || skew_ratio >= NOTABLE_RATIO.min(charge_ratio);
        Self {
            required_ru: own
                .simulation
                .full
                .required_ru
                .zip(best.simulation.full.required_ru)
                .map(Into::into),
            needed_ru: [own.needed_ru(), best.needed_ru()],
            operation: dearest
                .filter(|_| fan_out.is_none())
                .map(|index| (index, [own, best].map(|key| key.operations[index].charge))),
            fan_out,
            skew: is_more_skewed.then(|| own.simulation.layout.skew()),
        }
    }
}

impl FanOut {
    /// This is `None` unless the key fans out more than the best, and has partitions to fan out to.
    fn beyond(own: &Evaluation, best: &Evaluation) -> Option<Self> {
        let fan_out = Self {
            share_of_requests: own.share_routed(Route::FanOut),
            partitions: own.physical_partitions(),
        };
        (fan_out.partitions > 1 && fan_out.share_of_requests > best.share_routed(Route::FanOut))
            .then_some(fan_out)
    }
}
