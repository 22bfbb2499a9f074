//! Divides a pass over the input into units that threads take in turn.

use std::ops::Range;

use super::block::BLOCK_BYTES;
use super::format::{Entry, Format};
use super::input::{DataFile, Input};
use super::locate::{Location, Source};
use super::parquet::GroupSize;

const SURVEY_BYTES: Range<u64> = 2 << 20..4 << 20;
const SURVEY_ROWS: u64 = 4096;
/// In a sorted file, this many meet every value that holds a thousandth of it.
const PROBES: Range<u64> = 1200..16_384;
const LEAST_REMOTE_PROBES: u64 = 200;
const LEAST_GUESSED_BYTES: u64 = 32 << 10;
const PROBE_BYTES: u64 = 256 << 10;
/// Opening a row group decodes a page of every column, so a few rows cost as much as this.
const ROW_GROUP_COST_BYTES: u64 = 2 << 20;
const SURVEYED_ROW_GROUPS: u64 = 4;
/// A request takes longer to start than a local block takes to read.
const REMOTE_RANGE_BYTES: u64 = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coverage {
    /// Every document.
    Whole,
    /// Every document, each file from its start, so that line numbers are known.
    InOrder,
    /// About this many bytes, from blocks all over the input, because exports are sorted.
    Spread(u64),
    /// A small spread. Bad input is left for the next pass to report.
    Survey,
}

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

impl Input {
    pub(super) fn units(&self, coverage: Coverage) -> Box<dyn Iterator<Item = Unit> + Send + '_> {
        let total = self.bytes();
        let budget = match coverage {
            Coverage::Spread(bytes) => bytes,
            Coverage::Survey => (total.unwrap_or(u64::MAX) / 64).clamp(SURVEY_BYTES.start, SURVEY_BYTES.end),
            _ => u64::MAX,
        };
        let is_small = total.is_some_and(|total| total <= budget);
        // A small archive can still hold a great deal, and a survey is no reason to read it twice.
        if budget == u64::MAX || (is_small && coverage != Coverage::Survey) {
            let whole = move |(index, file)| whole_file(file, coverage).map(move |part| (index, part));
            return Box::new((0..).zip(&self.files).flat_map(whole));
        }
        Box::new(self.spread(budget, coverage).into_iter())
    }

    /// Spends the budget evenly over the input. A part that is dear to open waits until enough has accrued.
    fn spread(&self, budget: u64, coverage: Coverage) -> Vec<Unit> {
        let length = |file: &DataFile| file.located.bytes.unwrap_or(budget);
        let rate = budget as f64 / self.files.iter().map(length).sum::<u64>().max(1) as f64;
        let least_probes = if self.files.iter().any(is_remote) { LEAST_REMOTE_PROBES } else { PROBES.start };
        let probe = (budget / (budget / PROBE_BYTES).clamp(least_probes, PROBES.end)).max(1024);
        let (mut units, mut credit, mut is_first) = (Vec::new(), 0.0, true);
        let mut afford = |bytes: u64, least: u64| {
            credit += bytes as f64 * rate;
            let spent = credit.max(least as f64);
            (credit >= least as f64 || std::mem::take(&mut is_first)).then(|| {
                (credit, is_first) = ((credit - spent).max(0.0), false);
                spent as u64
            })
        };
        for (index, file) in (0..).zip(&self.files) {
            let mut add = |part| units.push((index, part));
            match &file.format {
                Format::Empty => {}
                Format::Json(_, entry) | Format::Csv(_, entry)
                    if matches!(entry, Entry::Exact(_))
                        || (*entry == Entry::Guessed && length(file) > budget) =>
                {
                    // A probe loses the records at both its ends, so it has to be longer.
                    let probe = if *entry == Entry::Guessed { probe.max(LEAST_GUESSED_BYTES) } else { probe };
                    let stride = ((probe as f64 / rate) as u64).max(probe);
                    for start in (0..length(file)).step_by(stride as usize) {
                        let room = stride.min(length(file) - start);
                        if let Some(bytes) = afford(room, (probe * 9 / 10).min(room)) {
                            let parts = ranges(file, start..start + bytes.min(room));
                            parts
                                .map(if *entry == Entry::Guessed { Part::Probe } else { Part::Range })
                                .for_each(&mut add);
                        }
                    }
                }
                Format::Parquet(parquet) => {
                    let least = if coverage == Coverage::Survey {
                        budget / SURVEYED_ROW_GROUPS
                    } else {
                        ROW_GROUP_COST_BYTES
                    };
                    for (index, size) in parquet.groups().enumerate() {
                        let Some(bytes) = afford(size.stored_bytes, least.min(size.stored_bytes)) else {
                            continue;
                        };
                        let rows_in =
                            |whole: u64| (size.rows as f64 * bytes as f64 / whole as f64).ceil() as u64;
                        let most_rows = match coverage {
                            Coverage::Survey => (2 * rows_in(size.decoded_bytes)).min(SURVEY_ROWS),
                            _ => rows_in(size.stored_bytes),
                        };
                        add(Part::RowGroup { index, most_rows, size });
                    }
                }
                _ => {
                    if let Some(most_bytes) = afford(length(file), length(file).min(BLOCK_BYTES as u64)) {
                        add(Part::Stream { most_bytes });
                    }
                }
            }
        }
        units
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
    matches!(file.located.location, Location::Open(Source::Remote(_)))
}

fn ranges(file: &DataFile, whole: Range<u64>) -> impl Iterator<Item = Range<u64>> + use<> {
    let step = if is_remote(file) { REMOTE_RANGE_BYTES } else { BLOCK_BYTES as u64 };
    whole.clone().step_by(step as usize).map(move |start| start..whole.end.min(start + step))
}
