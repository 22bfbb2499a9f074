//! Decides what each pass measures, and when there have been enough. It does not care who does the reading.
//!
//! ```text
//! Survey ──> Measure ──> Refine ──> Done
//!               └────────────────────^
//! ```
//!
//! `Measure` repeats until the paths and the sample have settled, and `Refine` while a tally may have missed
//! a heavy value.

use super::measured::Measured;
use super::{Options, conflicts};
use crate::data::Grouping;
use crate::error::{Error, ErrorKind, Result};
use crate::model::Reach;
use crate::profile::{Partial, Plan, Profile};

/// The first full pass nearly always suffices, and the second nearly always after it. Paths that have not
/// settled after this many are changing under us.
const MOST_PASSES_TO_SETTLE: usize = 6;
/// A tally that still has suspects after this many passes reports them in its range.
const MOST_PASSES_FOR_SUSPECTS: usize = 5;

/// What the next pass is for.
pub enum Stage {
    /// Read a little from all over the input, to guess which keys to measure. It affects only speed.
    Survey,
    /// Read everything: count every path, take the row sample, and tally each planned grouping.
    Measure,
    /// Read everything again for a few groupings, and add them to what has settled.
    Refine(Box<Measured>),
    /// The result or an error has been handed over.
    Done,
}

/// How much of the input a pass read.
#[derive(Clone, Copy)]
pub struct Extent {
    /// This is `None` if the input's size is not known.
    pub share_read: Option<f64>,
    /// The share that a full pass reads, which is less than all of it for a quick look.
    pub share_of_full_pass: f64,
    pub is_from_heads: bool,
}

pub struct Passes {
    stage: Stage,
    plan: Plan,
    full_passes: usize,
}

impl Passes {
    pub fn new() -> Self {
        Self { stage: Stage::Survey, plan: Plan::survey(), full_passes: 0 }
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// What the next pass is to follow.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn is_first_full_pass(&self) -> bool {
        matches!(self.stage, Stage::Measure) && self.full_passes == 0
    }

    /// Takes the merged result of following [`Self::plan`], and gives it back measured unless another pass is needed.
    pub fn accept(
        &mut self,
        partial: Partial,
        extent: Extent,
        options: &Options,
    ) -> Result<Option<Measured>> {
        let measured = match std::mem::replace(&mut self.stage, Stage::Done) {
            Stage::Survey => {
                self.plan_from_survey(partial, extent, options);
                self.stage = Stage::Measure;
                return Ok(None);
            }
            Stage::Measure if partial.documents() == 0 => {
                return Err(Error::new(ErrorKind::NoDocuments, "there are no documents in the input")
                    .help("check that the export finished, and that this is its data"));
            }
            Stage::Measure => Measured::new(Profile::new(partial, &self.plan), extent.reach(), options),
            Stage::Refine(measured) => measured.refined(partial, options)?,
            Stage::Done => {
                return Err(Error::new(
                    ErrorKind::InvalidPartial,
                    "the run is over, and needs no more passes",
                ));
            }
        };
        self.full_passes += 1;
        if measured.profile.is_settled {
            conflicts::check(&measured, options)?;
        }
        self.after_full_pass(measured, extent)
    }

    /// A survey that met no document leaves the plan as it is, so the first full pass serves as the survey.
    fn plan_from_survey(&mut self, partial: Partial, extent: Extent, options: &Options) {
        if partial.documents() > 0 {
            let surveyed = Measured::new(Profile::new(partial, &self.plan), extent.reach(), options);
            let groupings =
                Grouping::behind(surveyed.shortlist.iter().chain(&surveyed.wary_shortlist(options)));
            self.plan = self.plan.next(&surveyed.profile, groupings, extent.share_of_next_pass());
        }
    }

    fn after_full_pass(&mut self, measured: Measured, extent: Extent) -> Result<Option<Measured>> {
        let profile = &measured.profile;
        let mut groupings = Grouping::behind(&measured.shortlist);
        if !profile.is_settled {
            if self.full_passes >= MOST_PASSES_TO_SETTLE {
                return Err(Error::new(
                    ErrorKind::InputChanged,
                    "the input is different each time it is read",
                )
                .help("run again when nothing writes to it"));
            }
            self.plan = self.plan.next(profile, groupings, extent.share_of_next_pass());
            self.stage = Stage::Measure;
            return Ok(None);
        }

        let has_tried_enough =
            self.full_passes >= MOST_PASSES_FOR_SUSPECTS && profile.has_measured(&groupings);
        groupings.retain(|grouping| !profile.is_final(grouping));
        if groupings.is_empty() || has_tried_enough {
            return Ok(Some(measured));
        }
        self.plan = self.plan.next(profile, groupings, extent.share_of_next_pass()).for_groupings_only();
        self.stage = Stage::Refine(Box::new(measured));
        Ok(None)
    }
}

impl Extent {
    /// If the share that was read is not known, what was read stands for all of it.
    pub fn reach(self) -> Reach {
        match self.share_read {
            Some(share) if share > 0.0 && share < 1.0 => Reach { share, is_from_heads: self.is_from_heads },
            _ => Reach::WHOLE,
        }
    }

    /// The share of the next full pass that this one saw, or zero if that is not known.
    fn share_of_next_pass(self) -> f64 {
        (self.share_read.unwrap_or(0.0) / self.share_of_full_pass).min(1.0)
    }
}
