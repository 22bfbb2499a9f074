//! The same pipeline for rows that someone else reads: a driver plans each pass, tasks follow the plan over
//! their Arrow batches, and their partial profiles merge in any order.
//!
//! Plans and partial profiles are a checked wire format between equal versions. They are not for storing.

use std::collections::HashMap;

use arrow_array::RecordBatch;
use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::advisor::{Options, Rounds};
use crate::data::{Batch, Places, Sink};
use crate::error::{Error, ErrorKind, Result};
use crate::ingest::Unwrap;
use crate::ingest::arrow::{Conversion, Rows};
use crate::profile::{Partial, Plan};
use crate::report::Report;

const HEADER: &[u8] = concat!("pkadvise ", env!("CARGO_PKG_VERSION"), "\n").as_bytes();
const BATCH_ROWS: usize = 2048;
const SURVEY_ROWS: usize = 16_384;
const SURVEY_SLICES: usize = 64;

fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = postcard::to_extend(value, HEADER.to_vec()).expect("memory is writable");
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let damaged = || {
        Error::new(ErrorKind::InvalidPartial, "a partial profile or plan was damaged on its way")
            .help("run the job again")
    };
    let (body, _) = bytes
        .split_last_chunk()
        .filter(|(body, sum)| crc32fast::hash(body) == u32::from_le_bytes(**sum))
        .ok_or_else(damaged)?;
    let other_version = || {
        Error::new(ErrorKind::InvalidPartial, "the driver and a task have different versions of pkadvise")
            .help("install the same one on both")
    };
    postcard::from_bytes(body.strip_prefix(HEADER).ok_or_else(other_version)?).map_err(|_| damaged())
}

/// A partial profile, with the checksum of the plan that it followed.
type Stamped = (u32, Partial);

fn same_plan(expected: u32, found: u32) -> Result<()> {
    if expected == found {
        Ok(())
    } else {
        Err(Error::new(ErrorKind::InvalidPartial, "partial profiles from different passes were mixed"))
    }
}

fn stamp(plan: &[u8]) -> u32 {
    plan.last_chunk().map_or(0, |sum| u32::from_le_bytes(*sum))
}

/// Plans the passes and makes the report.
pub struct Driver {
    options: Options,
    rounds: Rounds,
    documents: u64,
}

impl Driver {
    /// `documents` is how many rows there are in all.
    pub fn new(options: Options, documents: u64) -> Result<Self> {
        if options.audit.is_some() || options.quick_bytes.is_some() {
            return Err(Error::new(ErrorKind::InvalidOptions, "an audit and --quick need files")
                .help("write the rows out, or sample them first"));
        }
        Ok(Self { rounds: Rounds::new(&options)?, options, documents })
    }

    /// What every task of the next pass is to follow.
    pub fn plan(&self) -> Vec<u8> {
        encode(&(&self.rounds.plan, self.options.read.unwrap != Unwrap::Nothing))
    }

    /// Whether the next pass needs only a few rows from each part of the data.
    pub fn is_surveying(&self) -> bool {
        self.rounds.is_surveying()
    }

    /// Takes the merged result of a pass, and gives the report unless another pass is needed.
    pub fn accept(&mut self, partial: &[u8]) -> Result<Option<Report>> {
        let (followed, partial): Stamped = decode(partial)?;
        same_plan(stamp(&self.plan()), followed)?;
        self.options.pool(1)?.install(|| self.conclude(partial))
    }

    fn conclude(&mut self, partial: Partial) -> Result<Option<Report>> {
        if !self.is_surveying() && partial.documents() != self.documents {
            return Err(Error::new(
                ErrorKind::InputChanged,
                format!("a pass saw {} rows of {}", partial.documents(), self.documents),
            )
            .help("the data changed between passes; cache it, or write it out first"));
        }
        let share = partial.documents() as f64 / self.documents.max(1) as f64;
        let measured = self.rounds.accept(partial, share, 1.0, &self.options)?;
        measured.map(|measured| measured.report(&self.options, 0, Vec::new(), |_, _, _| Ok(None))).transpose()
    }
}

/// Ranks the keys of batches that are in this process, with a task on each thread.
pub fn advise(batches: &[RecordBatch], options: Options) -> Result<Report> {
    let slices: Vec<RecordBatch> = batches.iter().flat_map(slices).collect();
    let pool = options.pool(1)?;
    let mut driver = Driver::new(options, slices.iter().map(|slice| slice.num_rows() as u64).sum())?;
    pool.install(|| {
        loop {
            let head =
                |slice: &RecordBatch| slice.slice(0, slice.num_rows().min(SURVEY_ROWS / SURVEY_SLICES));
            let rows: Vec<RecordBatch> = match driver.is_surveying() {
                true => {
                    slices.iter().step_by(slices.len().div_ceil(SURVEY_SLICES).max(1)).map(head).collect()
                }
                false => slices.clone(),
            };
            let (plan, share) = (driver.plan(), rows.len().div_ceil(rayon::current_num_threads()).max(1));
            let follow = |(part, slices): (usize, &[RecordBatch])| {
                let mut task = Task::new(&plan, part as u32)?;
                slices.iter().try_for_each(|slice| task.add(slice)).map(|()| task.partial)
            };
            let mut partials = rows.par_chunks(share).enumerate().map(follow).collect::<Result<Vec<_>>>()?;
            partials.push(Partial::new(&driver.rounds.plan));
            if let Some(report) = driver.conclude(Partial::merge_all(partials))? {
                return Ok(report);
            }
        }
    })
}

/// Small enough to stay in cache.
fn slices(batch: &RecordBatch) -> impl Iterator<Item = RecordBatch> {
    (0..batch.num_rows())
        .step_by(BATCH_ROWS)
        .map(|start| batch.slice(start, BATCH_ROWS.min(batch.num_rows() - start)))
}

/// Follows a plan over one part of the rows.
pub struct Task {
    stamp: u32,
    partial: Partial,
    open_json_strings: bool,
    rows: Rows,
    part: u32,
    before: u64,
}

impl Task {
    /// `part` is this part's place among the others.
    pub fn new(plan: &[u8], part: u32) -> Result<Self> {
        let (decoded, open_json_strings): (Plan, bool) = decode(plan)?;
        Ok(Self {
            stamp: stamp(plan),
            partial: Partial::new(&decoded),
            open_json_strings,
            rows: Rows::default(),
            part,
            before: 0,
        })
    }

    /// Counts a batch.
    pub fn add(&mut self, batch: &RecordBatch) -> Result<()> {
        let how = Conversion { renames: &HashMap::new(), open_json_strings: self.open_json_strings };
        for slice in slices(batch) {
            let places = Places::Rows { before: self.before };
            self.rows.convert(&slice, &how, |documents, columns| {
                self.partial.take(&Batch { documents, columns, file: self.part, places })
            })?;
            self.before += slice.num_rows() as u64;
        }
        Ok(())
    }

    /// Adds another task's partial profile of the same pass.
    pub fn merge(&mut self, partial: &[u8]) -> Result<()> {
        let (followed, other): Stamped = decode(partial)?;
        same_plan(self.stamp, followed)?;
        self.partial.merge(other);
        Ok(())
    }

    /// The partial profile of all that was added and merged.
    pub fn partial(&self) -> Vec<u8> {
        encode(&(self.stamp, &self.partial))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damage_and_other_versions_are_refused() {
        let mut bytes = encode(&7u32);
        assert_eq!(decode::<u32>(&bytes).unwrap(), 7);
        bytes[HEADER.len()] ^= 1;
        assert!(decode::<u32>(&bytes).unwrap_err().message.contains("damaged"));

        let mut other = b"pkadvise 0.0.0\n\x07".to_vec();
        other.extend(crc32fast::hash(&other).to_le_bytes());
        assert!(decode::<u32>(&other).unwrap_err().message.contains("different versions"));
    }
}
