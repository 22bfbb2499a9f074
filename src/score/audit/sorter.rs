//! Sorts more records than fit in memory.
//!
//! Records are binned by their top byte, so that bins can be finished in parallel and mostly in cache. Past
//! a budget, the bins are sorted and written out as runs, which are merged at the end.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::sync::Arc;

use crate::ingest::ByteSource;

pub type Record = [u64; 3];

const RECORD_BYTES: usize = size_of::<Record>();
const BINS: usize = 256;
/// For all threads together. Vectors can hold twice what they use.
const MEMORY_BYTES: usize = 128 << 20;

#[derive(Debug, Default)]
pub struct Bin {
    /// Unsorted.
    held: Vec<Vec<Record>>,
    runs: Vec<Run>,
}

#[derive(Debug)]
struct Run {
    file: Arc<File>,
    offset: u64,
    records: usize,
}

#[derive(Debug)]
pub struct Sorter {
    filling: Vec<Vec<Record>>,
    bins: Vec<Bin>,
    held: usize,
    budget: usize,
    spill: Option<(Arc<File>, u64)>,
}

impl Default for Sorter {
    fn default() -> Self {
        Self::with_budget(MEMORY_BYTES / RECORD_BYTES / rayon::current_num_threads())
    }
}

impl Sorter {
    fn with_budget(budget: usize) -> Self {
        Self {
            filling: vec![Vec::new(); BINS],
            bins: (0..BINS).map(|_| Bin::default()).collect(),
            held: 0,
            budget,
            spill: None,
        }
    }

    #[inline]
    pub fn push(&mut self, record: Record) -> io::Result<()> {
        self.filling[(record[0] >> 56) as usize].push(record);
        self.held += 1;
        if self.held < self.budget { Ok(()) } else { self.spill() }
    }

    fn spill(&mut self) -> io::Result<()> {
        let full =
            |error| io::Error::other(format!("no room for the audit's temporary file: {error}; set TMPDIR"));
        let (file, offset) = match &mut self.spill {
            Some(spill) => spill,
            none => none.insert((tempfile::tempfile().map_err(full)?.into(), 0)),
        };
        let mut out = BufWriter::with_capacity(1 << 20, &**file);
        for (records, bin) in
            self.filling.iter_mut().zip(&mut self.bins).filter(|(records, _)| !records.is_empty())
        {
            sort(records);
            bin.runs.push(Run { file: file.clone(), offset: *offset, records: records.len() });
            *offset += (records.len() * RECORD_BYTES) as u64;
            records
                .drain(..)
                .try_for_each(|record| out.write_all(record.map(u64::to_le_bytes).as_flattened()))
                .map_err(full)?;
            records.shrink_to(2 * self.budget / BINS);
        }
        self.held = 0;
        out.flush().map_err(full)
    }

    pub fn merge(&mut self, other: Self) {
        for (mine, theirs) in self.bins.iter_mut().zip(other.into_bins()) {
            mine.held.extend(theirs.held);
            mine.runs.extend(theirs.runs);
        }
    }

    /// In order.
    pub fn into_bins(mut self) -> Vec<Bin> {
        self.bins.iter_mut().zip(self.filling).for_each(|(bin, records)| bin.held.push(records));
        self.bins
    }
}

/// Comparing one word is much faster than three, and it nearly always decides.
fn sort(records: &mut [Record]) {
    records.sort_unstable_by_key(|record| record[0]);
    records.chunk_by_mut(|a, b| a[0] == b[0]).filter(|tied| tied.len() > 1).for_each(<[_]>::sort_unstable);
}

impl Bin {
    /// Visits the records in order.
    pub fn for_each(&self, mut visit: impl FnMut(Record) -> io::Result<()>) -> io::Result<()> {
        let mut held = self.held.concat();
        sort(&mut held);
        if self.runs.is_empty() {
            return held.into_iter().try_for_each(visit);
        }
        let buffer_bytes = (MEMORY_BYTES / 16 / self.runs.len()).max(512);
        let read = |run: &Run| -> Box<dyn Iterator<Item = io::Result<Record>>> {
            let mut reader = ByteSource::File(run.file.clone()).reader(run.offset, buffer_bytes);
            Box::new((0..run.records).map(move |_| {
                let mut words = [[0; 8]; 3];
                reader.read_exact(words.as_flattened_mut()).map(|()| words.map(u64::from_le_bytes))
            }))
        };
        let mut sources: Vec<_> = self.runs.iter().map(read).collect();
        sources.push(Box::new(held.into_iter().map(Ok)));
        let mut heads = BinaryHeap::new();
        for (index, source) in sources.iter_mut().enumerate() {
            heads.extend(source.next().transpose()?.map(|record| Reverse((record, index))));
        }
        while let Some(mut least) = heads.peek_mut() {
            let Reverse((record, index)) = *least;
            visit(record)?;
            match sources[index].next().transpose()? {
                Some(next) => *least = Reverse((next, index)),
                None => _ = std::collections::binary_heap::PeekMut::pop(least),
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::mix;

    #[test]
    fn spilled_and_merged_records_come_back_in_order() {
        let mut records: Vec<Record> = (0..50_000).map(|i| [mix(i % 9000), mix(i) % 3, i]).collect();
        let (mut first, mut second) = (Sorter::with_budget(7000), Sorter::with_budget(100_000));
        for (index, &record) in records.iter().enumerate() {
            if index % 3 == 0 { &mut second } else { &mut first }.push(record).unwrap();
        }
        first.merge(second);
        let mut sorted = Vec::new();
        for bin in first.into_bins() {
            bin.for_each(|record| {
                sorted.push(record);
                Ok(())
            })
            .unwrap();
        }
        records.sort_unstable();
        assert_eq!(sorted, records);
    }
}
