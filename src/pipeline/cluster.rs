//! The same pipeline for rows that someone else reads: a driver plans each pass, tasks follow the plan over
//! their Arrow batches, and their partial profiles merge in any order.
//!
//! Plans and partial profiles are a checked wire format between equal versions. They are not for storing.

use arrow_array::RecordBatch;
use serde::{Deserialize, Serialize};

use super::passes::{Extent, Passes, Stage};
use super::{Options, conclusion, threads, wire};
use crate::error::{Error, ErrorKind, Result};
use crate::ingest::arrow::{Batches, Feeder};
use crate::profile::{Partial, Plan};
use crate::report::Report;

/// About how many rows a survey should see, over all the tasks together.
pub const SURVEY_ROWS: usize = crate::ingest::arrow::SURVEY_ROWS;

/// Ranks the keys of batches that are in this process.
pub fn advise(batches: &[RecordBatch], options: Options) -> Result<Report> {
    check(&options)?;
    let source = Batches::new(batches, &options.read);
    threads::pool(options.threads, &[])?.install(|| conclusion::advise(&source, &options))
}

fn check(options: &Options) -> Result<()> {
    if options.audit.is_some() || options.quick_bytes.is_some() {
        return Err(Error::new(ErrorKind::InvalidOptions, "an audit and --quick need files")
            .help("write the rows out, or sample them first"));
    }
    options.check()
}

/// What the driver sends to each task.
#[derive(Serialize, Deserialize)]
struct Orders {
    plan: Plan,
    unwraps: bool,
}

/// What a task sends back.
#[derive(Serialize, Deserialize)]
struct Answer {
    /// The checksum of the orders that it followed.
    followed: u32,
    partial: Partial,
}

impl Answer {
    fn decode(bytes: &[u8], orders_checksum: u32) -> Result<Partial> {
        let answer: Self = wire::decode(bytes)?;
        if answer.followed != orders_checksum {
            return Err(Error::new(
                ErrorKind::InvalidPartial,
                "partial profiles from different passes were mixed",
            ));
        }
        Ok(answer.partial)
    }
}

/// Plans the passes and makes the report.
pub struct Driver {
    options: Options,
    passes: Passes,
    documents: u64,
}

impl Driver {
    /// `documents` is how many rows there are in all.
    pub fn new(options: Options, documents: u64) -> Result<Self> {
        check(&options)?;
        Ok(Self { options, passes: Passes::new(), documents })
    }

    /// What every task of the next pass is to follow.
    pub fn plan(&self) -> Vec<u8> {
        wire::encode(&Orders {
            plan: self.passes.plan().clone(),
            unwraps: self.options.read.unwraps_values(),
        })
    }

    /// Whether the next pass needs only a few rows from each part of the data.
    pub fn is_surveying(&self) -> bool {
        matches!(self.passes.stage(), Stage::Survey)
    }

    /// Takes the merged result of a pass, and gives the report unless another pass is needed.
    pub fn accept(&mut self, partial: &[u8]) -> Result<Option<Report>> {
        let partial = Answer::decode(partial, wire::checksum(&self.plan()))?;
        if !self.is_surveying() && partial.documents() != self.documents {
            let problem = format!("a pass saw {} rows of {}", partial.documents(), self.documents);
            return Err(Error::new(ErrorKind::InputChanged, problem)
                .help("the data changed between passes; cache it, or write it out first"));
        }
        let share_read = Some(partial.documents() as f64 / self.documents.max(1) as f64);
        threads::pool(self.options.threads, &[])?.install(|| {
            let measured = self.passes.accept(
                partial,
                Extent { share_read, share_of_full_pass: 1.0, is_from_heads: false },
                &self.options,
            )?;
            Ok(measured.map(|measured| conclusion::conclude(&measured, &self.options)))
        })
    }
}

/// Follows a plan over one part of the rows.
pub struct Task {
    answer: Answer,
    feeder: Feeder,
}

impl Task {
    /// `part` is this part's place among the others.
    pub fn new(plan: &[u8], part: u32) -> Result<Self> {
        let orders: Orders = wire::decode(plan)?;
        Ok(Self {
            answer: Answer { followed: wire::checksum(plan), partial: Partial::new(&orders.plan) },
            feeder: Feeder::new(part, orders.unwraps),
        })
    }

    /// Counts a batch.
    pub fn add(&mut self, batch: &RecordBatch) -> Result<()> {
        self.feeder.feed(batch, &mut self.answer.partial)
    }

    /// Adds another task's partial profile of the same pass.
    pub fn merge(&mut self, partial: &[u8]) -> Result<()> {
        self.answer.partial.merge(Answer::decode(partial, self.answer.followed)?);
        Ok(())
    }

    /// The partial profile of all that was added and merged.
    pub fn partial(&self) -> Vec<u8> {
        wire::encode(&self.answer)
    }
}
