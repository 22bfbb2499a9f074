//! Why a key ranks where it does, as data.

use super::JudgedKey;
use super::standing::{NEAR_TIE_RATIO, Standing};
use super::tie_breaks::{TIE_BREAKS, TieBreak};
use crate::model::Route;

#[derive(Clone, Copy, Debug)]
pub enum Reason {
    Recommended,
    /// The first of its findings says why.
    WorstFinding,
    /// It needs this multiple of the best key's RU/s, because it fans out more.
    CostOfFanOut {
        ru_ratio: f64,
        fan_out: FanOut,
    },
    /// It needs this multiple of the best key's RU/s, and its busiest partition has `skew` times the average.
    CostOfSkew {
        ru_ratio: f64,
        skew: f64,
    },
    /// The RU/s are about the same, but it fans out more.
    FansOut(FanOut),
    LostTieBreak(TieBreak),
    /// It wins the first tie-break that differs, so only this share more RU/s can have put it behind.
    SlightlyDearer {
        excess: f64,
    },
    Equal,
}

#[derive(Clone, Copy, Debug)]
pub struct FanOut {
    pub share_of_requests: f64,
    pub partitions: usize,
}

impl Reason {
    pub(super) fn for_losing(key: &JudgedKey, own: &Standing, best: &Standing, near_tie_ratio: f64) -> Self {
        if !key.findings.is_empty() && (key.fails() || own.tier > best.tier) {
            return Self::WorstFinding;
        }
        let evaluation = &key.evaluation;
        let differences = || {
            TIE_BREAKS.iter().zip(own.tie_breaks.iter().zip(&best.tie_breaks).map(|(own, best)| own - best))
        };
        let fan_out = FanOut {
            share_of_requests: evaluation.share_routed(Route::FanOut),
            partitions: evaluation.physical_partitions(),
        };
        // On one partition, fanning out costs nothing.
        let fans_out_more = fan_out.partitions > 1
            && differences().any(|(entry, worse_by)| entry.name == TieBreak::FansOutMore && worse_by > 0.0);

        let ru_ratio = own.ru / best.ru;
        if fans_out_more && own.ru > best.ru * NEAR_TIE_RATIO {
            return Self::CostOfFanOut { ru_ratio, fan_out };
        }
        if own.ru > best.ru * near_tie_ratio {
            return Self::CostOfSkew { ru_ratio, skew: evaluation.throughput.layout.skew() };
        }
        match differences().find(|(entry, worse_by)| worse_by.abs() > entry.slack) {
            Some((entry, _)) if entry.name == TieBreak::FansOutMore && fans_out_more => {
                Self::FansOut(fan_out)
            }
            Some((entry, worse_by)) if worse_by > 0.0 => Self::LostTieBreak(entry.name),
            Some(_) => Self::SlightlyDearer { excess: (ru_ratio - 1.0).max(0.0) },
            None => Self::Equal,
        }
    }
}
