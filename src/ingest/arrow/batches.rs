//! Arrow record batches that are already in memory, as a source.

use arrow_array::RecordBatch;
use rayon::prelude::*;

use super::Rows;
use crate::data::{Batch, Places, Sink};
use crate::error::Result;
use crate::ingest::{Coverage, ReadOptions, Reading, Source};

/// This many rows stay in cache between being converted and being counted.
const SLICE_ROWS: usize = 2048;
/// A survey takes about this many rows, from the heads of slices or of a cluster's partitions.
pub const SURVEY_ROWS: usize = 16_384;
const SURVEY_SLICES: usize = 64;

pub struct Batches {
    slices: Vec<RecordBatch>,
    unwraps: bool,
}

/// Feeds the record batches of one part of a table to a sink. It numbers their rows, so a part needs just one.
pub struct Feeder {
    rows: Rows,
    unwraps: bool,
    part: u32,
    rows_before: u64,
}

impl Batches {
    pub fn new(batches: &[RecordBatch], options: &ReadOptions) -> Self {
        Self { slices: batches.iter().flat_map(slices).collect(), unwraps: options.unwraps_values() }
    }

    fn survey(&self) -> Vec<RecordBatch> {
        let spread = self.slices.iter().step_by(self.slices.len().div_ceil(SURVEY_SLICES).max(1));
        spread.map(|slice| slice.slice(0, slice.num_rows().min(SURVEY_ROWS / SURVEY_SLICES))).collect()
    }
}

impl Source for Batches {
    fn names(&self) -> Vec<String> {
        Vec::new()
    }

    /// A table's rows are divided among the threads as it suits, so it has no parts to name, and no audit.
    fn parts(&self) -> Vec<&str> {
        Vec::new()
    }

    fn bytes(&self) -> Option<u64> {
        None
    }

    fn read(&self, coverage: Coverage, sinks: Vec<&mut dyn Sink>) -> Result<Reading> {
        let slices = if coverage == Coverage::Survey { self.survey() } else { self.slices.clone() };
        let parts = slices.par_chunks(slices.len().div_ceil(sinks.len()).max(1));
        parts.zip(sinks).enumerate().try_for_each(|(part, (slices, sink))| {
            let mut feeder = Feeder::new(part as u32, self.unwraps);
            slices.iter().try_for_each(|slice| feeder.feed(slice, sink))
        })?;
        let share = count_rows(&slices) as f64 / count_rows(&self.slices).max(1) as f64;
        Ok(Reading { share: Some(share), notes: Vec::new() })
    }
}

impl Feeder {
    /// `part` is this part's place among the others. `unwraps` is [`ReadOptions::unwraps_values`].
    pub fn new(part: u32, unwraps: bool) -> Self {
        Self { rows: Rows::default(), unwraps, part, rows_before: 0 }
    }

    pub fn feed(&mut self, batch: &RecordBatch, sink: &mut dyn Sink) -> Result<()> {
        for slice in slices(batch) {
            let places = Places::Rows { before: self.rows_before };
            self.rows.convert(&slice, self.unwraps, |documents, columns| {
                sink.take(&Batch { documents, columns, file: self.part, places })
            })??;
            self.rows_before += slice.num_rows() as u64;
        }
        Ok(())
    }
}

fn slices(batch: &RecordBatch) -> impl Iterator<Item = RecordBatch> {
    let starts = (0..batch.num_rows()).step_by(SLICE_ROWS);
    starts.map(|start| batch.slice(start, SLICE_ROWS.min(batch.num_rows() - start)))
}

fn count_rows(batches: &[RecordBatch]) -> usize {
    batches.iter().map(RecordBatch::num_rows).sum()
}
