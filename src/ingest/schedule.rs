//! Divides a pass over the input into units that threads take in turn.

use std::ops::Range;

use super::block::BLOCK_BYTES;
use super::files::{DataFile, Files};
use super::format::{Entry, Format};
use super::locate::{ByteSource, Location};
use super::parquet::GroupSize;
use super::{Coverage, Source};

const SURVEY_BYTES: Range<u64> = 2 << 20..4 << 20;
const SURVEY_ROWS: u64 = 4096;
/// In a sorted file, this many meet every value that holds a thousandth of it.
const PROBES: Range<u64> = 1200..16_384;
const LEAST_REMOTE_PROBES: u64 = 200;
const LEAST_GUESSED_BYTES: u64 = 32 << 10;
const LEAST_PROBE_BYTES: u64 = 1024;
const PROBE_BYTES: u64 = 256 << 10;
/// Opening a row group decodes a page of every column, so a few rows cost as much as this.
const ROW_GROUP_COST_BYTES: u64 = 2 << 20;
const SURVEYED_ROW_GROUPS: u64 = 4;
/// A request takes longer to start than a local block takes to read.
const REMOTE_RANGE_BYTES: u64 = 4 << 20;

pub(super) enum Part {
    Range(Range<u64>),
    /// Whatever whole records seem to lie in this range.
    Probe(Range<u64>),
    Stream {
        most_bytes: u64,
    },
    RowGroup {
        index: usize,
        most_rows: u64,
        size: GroupSize,
    },
}

pub(super) type Unit = (u32, Part);

impl Files {
    pub(super) fn units(&self, coverage: Coverage) -> Box<dyn Iterator<Item = Unit> + Send + '_> {
        let total = self.bytes();
        let budget = match coverage {
            Coverage::Spread(bytes) => bytes,
            Coverage::Survey => (total.unwrap_or(u64::MAX) / 64).clamp(SURVEY_BYTES.start, SURVEY_BYTES.end),
            Coverage::Whole | Coverage::InOrder => u64::MAX,
        };
        let is_small = total.is_some_and(|total| total <= budget);
        // A small archive can still hold a great deal, and a survey is no reason to read it twice.
        if budget == u64::MAX || (is_small && coverage != Coverage::Survey) {
            let whole = move |(index, file)| whole_file(file, coverage).map(move |part| (index, part));
            return Box::new((0..).zip(&self.files).flat_map(whole));
        }
        let mut spread = Spread::new(&self.files, budget, coverage);
        let parts = (0..)
            .zip(&self.files)
            .flat_map(move |(index, file)| spread.parts(file).into_iter().map(move |part| (index, part)));
        Box::new(parts)
    }

    /// Whether a spread leaves out all but the start of something. A sorted file's start is not like its rest.
    pub(super) fn reads_only_heads(&self, coverage: Coverage) -> bool {
        let Coverage::Spread(budget) = coverage else { return false };
        let is_probed = |file: &DataFile| match &file.format {
            Format::Empty | Format::Json(_, Entry::Exact(_)) => true,
            Format::Json(_, Entry::Guessed) | Format::Csv(_, Entry::Guessed) => {
                file.located.bytes.is_some_and(|length| length > budget)
            }
            Format::Json(..) | Format::Csv(..) | Format::Bson | Format::Avro(_) | Format::Parquet(_) => false,
        };
        !self.files.iter().all(is_probed)
    }
}

/// Spends a budget of bytes evenly over the input. Passing over some of it earns credit, and a part that is
/// dear to open waits until enough has accrued.
struct Spread {
    coverage: Coverage,
    budget: u64,
    /// The share of the input that the budget covers.
    rate: f64,
    probe_bytes: u64,
    credit: f64,
    has_spent: bool,
}

impl Spread {
    fn new(files: &[DataFile], budget: u64, coverage: Coverage) -> Self {
        let total: u64 = files.iter().map(|file| file.located.bytes.unwrap_or(budget)).sum();
        let least_probes = if files.iter().any(is_remote) { LEAST_REMOTE_PROBES } else { PROBES.start };
        let probes = (budget / PROBE_BYTES).clamp(least_probes, PROBES.end);
        Self {
            coverage,
            budget,
            rate: budget as f64 / total.max(1) as f64,
            probe_bytes: (budget / probes).max(LEAST_PROBE_BYTES),
            credit: 0.0,
            has_spent: false,
        }
    }

    fn parts(&mut self, file: &DataFile) -> Vec<Part> {
        let length = file.located.bytes.unwrap_or(self.budget);
        match &file.format {
            Format::Empty => Vec::new(),
            Format::Parquet(parquet) => {
                parquet.groups().enumerate().filter_map(|(index, size)| self.row_group(index, size)).collect()
            }
            Format::Json(_, Entry::Exact(_)) => {
                self.probes(file, length, self.probe_bytes).map(Part::Range).collect()
            }
            // A guess loses the records at both its ends, so it has to be longer.
            Format::Json(_, Entry::Guessed) | Format::Csv(_, Entry::Guessed) if length > self.budget => self
                .probes(file, length, self.probe_bytes.max(LEAST_GUESSED_BYTES))
                .map(Part::Probe)
                .collect(),
            Format::Json(..) | Format::Csv(..) | Format::Bson | Format::Avro(_) => {
                let head = self.afford(length, length.min(BLOCK_BYTES as u64));
                Vec::from_iter(head.map(|most_bytes| Part::Stream { most_bytes }))
            }
        }
    }

    /// Ranges of about `probe_bytes`, evenly spaced over a file.
    fn probes(&mut self, file: &DataFile, length: u64, probe_bytes: u64) -> impl Iterator<Item = Range<u64>> {
        let stride = ((probe_bytes as f64 / self.rate) as u64).max(probe_bytes);
        (0..length).step_by(stride as usize).flat_map(move |start| {
            let room = stride.min(length - start);
            // Rounding leaves a stride's credit a little short of a whole probe.
            let bytes = self.afford(room, (probe_bytes * 9 / 10).min(room)).unwrap_or(0);
            ranges(file, start..start + bytes.min(room))
        })
    }

    fn row_group(&mut self, index: usize, size: GroupSize) -> Option<Part> {
        let is_survey = self.coverage == Coverage::Survey;
        let least = if is_survey { self.budget / SURVEYED_ROW_GROUPS } else { ROW_GROUP_COST_BYTES };
        let bytes = self.afford(size.stored_bytes, least.min(size.stored_bytes))?;
        let rows_in = |group_bytes: u64| (size.rows as f64 * bytes as f64 / group_bytes as f64).ceil() as u64;
        let most_rows = if is_survey {
            (2 * rows_in(size.decoded_bytes)).min(SURVEY_ROWS)
        } else {
            rows_in(size.stored_bytes)
        };
        Some(Part::RowGroup { index, most_rows, size })
    }

    /// Passes over some bytes, and returns how many may now be read, if that is `least` or more. The first
    /// part is read whatever it costs, so that no budget reads nothing.
    fn afford(&mut self, passed_bytes: u64, least: u64) -> Option<u64> {
        self.credit += passed_bytes as f64 * self.rate;
        if self.has_spent && self.credit < least as f64 {
            return None;
        }
        self.has_spent = true;
        Some(std::mem::take(&mut self.credit).max(least as f64) as u64)
    }
}

fn whole_file(file: &DataFile, coverage: Coverage) -> Box<dyn Iterator<Item = Part> + Send + '_> {
    match (&file.format, file.located.bytes) {
        (Format::Empty, _) => Box::new(std::iter::empty()),
        (Format::Json(_, Entry::Exact(_)), Some(bytes)) if coverage != Coverage::InOrder => {
            Box::new(ranges(file, 0..bytes).map(Part::Range))
        }
        (Format::Parquet(parquet), _) => {
            Box::new(parquet.groups().enumerate().map(|(index, size)| Part::RowGroup {
                index,
                most_rows: u64::MAX,
                size,
            }))
        }
        _ => Box::new(std::iter::once(Part::Stream { most_bytes: u64::MAX })),
    }
}

fn is_remote(file: &DataFile) -> bool {
    matches!(file.located.location, Location::Open(ByteSource::Remote(_)))
}

fn ranges(file: &DataFile, whole: Range<u64>) -> impl Iterator<Item = Range<u64>> + use<> {
    let step = if is_remote(file) { REMOTE_RANGE_BYTES } else { BLOCK_BYTES as u64 };
    whole.clone().step_by(step as usize).map(move |start| start..whole.end.min(start + step))
}
