//! One parallel pass over the input.
//!
//! Each thread takes the next unit. A unit that has to be read in order hands its blocks to idle threads,
//! and decodes them itself when there are none, so one large stream and many small files both fill the cores.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Read};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, MutexGuard};

use rayon::Scope;
use rayon::prelude::*;

use super::block::{Block, Fault, Pool, Window, unreadable};
use super::files::{DataFile, Files};
use super::format::{Entry, Format, decoded, decompressed};
use super::json::split::{self, Splitter};
use super::locate::READ_AHEAD_BYTES;
use super::schedule::{Part, Unit};
use super::steps::Steps;
use super::worker::{Origin, Work, Worker};
use super::{Coverage, Note, Reading, Source, bson, csv};
use crate::data::{Sink, newlines};
use crate::error::{Error, Result};

/// The earliest of several faults, so that the message does not depend on which thread got there first.
#[derive(Default)]
pub(super) struct FirstFault(Option<(u32, Fault)>);

impl FirstFault {
    pub fn precedes(&self, file: u32, offset: u64) -> bool {
        self.0.as_ref().is_some_and(|(first, fault)| (*first, fault.offset) < (file, offset))
    }

    pub fn offer(&mut self, file: u32, fault: Fault) {
        if self.0.as_ref().is_none_or(|(first, known)| {
            (file, fault.offset, fault.lines_in) < (*first, known.offset, known.lines_in)
        }) {
            self.0 = Some((file, fault));
        }
    }
}

struct Pass<'a, 'k> {
    input: &'a Files,
    pool: &'a Pool,
    workers: Vec<Mutex<Worker<'k>>>,
    queued: AtomicUsize,
    bytes_read: AtomicU64,
    failure: Mutex<FirstFault>,
    steps: Mutex<Steps>,
}

pub fn read(input: &Files, coverage: Coverage, sinks: Vec<&mut dyn Sink>) -> Result<Reading> {
    let skip_invalid = input.options.skip_invalid || coverage == Coverage::Survey;
    let pool = Pool::default();
    let pass = Pass {
        input,
        pool: &pool,
        workers: sinks.into_iter().map(|sink| Mutex::new(Worker::new(sink, skip_invalid))).collect(),
        queued: 0.into(),
        bytes_read: 0.into(),
        failure: Mutex::default(),
        steps: Mutex::default(),
    };
    if let Some(progress) = &input.options.progress {
        progress.start(input.bytes().filter(|_| matches!(coverage, Coverage::Whole | Coverage::InOrder)));
    }

    let units = Mutex::new(input.units(coverage));
    let next = || units.lock().expect("not poisoned").next();
    rayon::scope(|scope| {
        for _ in &pass.workers {
            scope.spawn(|scope| std::iter::from_fn(next).for_each(|unit| pass.unit(scope, unit)));
        }
    });
    pass.finish(coverage)
}

/// Puts the file and line before a fault's cause.
fn placed(file: &DataFile, fault: Fault) -> Error {
    let place = within_file(file, &fault).unwrap_or_default();
    fault.cause.at(format!("{}{place}", file.located.name))
}

/// What follows the file's name, such as `, line 7`.
fn within_file(file: &DataFile, fault: &Fault) -> Option<String> {
    let unit = match file.format {
        Format::Parquet(_) | Format::Avro(_) => "row",
        Format::Bson => "document",
        Format::Empty | Format::Json(..) | Format::Csv(..) => "line",
    };
    let line = fault.first_line.or_else(|| line_at(file, fault.offset).ok()).filter(|&line| line > 0)?;
    Some(format!(", {unit} {}", line + fault.lines_in))
}

/// The lines before a range are counted only when a fault in it has to be placed.
fn line_at(file: &DataFile, offset: u64) -> io::Result<u64> {
    let mut before = file.located.location.open()?.reader(0, READ_AHEAD_BYTES).take(offset);
    let mut line = 1;
    while let text @ [_, ..] = before.fill_buf()? {
        let length = text.len();
        line += newlines(text);
        before.consume(length);
    }
    Ok(line)
}

impl<'a, 'k> Pass<'a, 'k> {
    fn finish(self, coverage: Coverage) -> Result<Reading> {
        let files = &self.input.files;
        let bytes_read = self.bytes_read.into_inner() as f64;
        let share = self.input.bytes().map(|total| (bytes_read / total.max(1) as f64).min(1.0));
        if coverage == Coverage::Survey {
            return Ok(Reading { share, notes: Vec::new() });
        }
        // A change explains any fault better than the fault does.
        files.par_iter().find_map_first(|file| file.located.change()).map_or(Ok(()), Err)?;
        if let FirstFault(Some((file, fault))) = self.failure.into_inner().expect("not poisoned") {
            return Err(placed(&files[file as usize], fault));
        }

        let mut steps = self.steps.into_inner().expect("not poisoned");
        let mut skipped_records = 0;
        let mut first_skipped = FirstFault::default();
        let mut row_counts = BTreeMap::<u32, csv::RowCount>::new();
        for worker in self.workers {
            let mut worker = worker.into_inner().expect("not poisoned");
            steps.merge(worker.take_steps());
            worker
                .row_counts()
                .iter()
                .for_each(|(&file, &count)| *row_counts.entry(file).or_default() += count);
            skipped_records += worker.skips.records;
            if let FirstFault(Some((file, fault))) = worker.skips.first {
                first_skipped.offer(file, fault);
            }
        }
        for (file, count) in row_counts.into_iter().filter(|_| !matches!(coverage, Coverage::Spread(_))) {
            count.check().map_err(|error| error.at(&files[file as usize].located.name))?;
        }
        let mut notes: Vec<Note> =
            steps.counts().map(|(step, count)| Note::Counted { step, count }).collect();
        if let FirstFault(Some((file, fault))) = first_skipped {
            let file = &files[file as usize];
            let first = within_file(file, &fault).unwrap_or_default() + ": " + &fault.cause.message;
            notes.push(Note::Skipped { records: skipped_records, file: file.located.name.clone(), first });
        }
        if self.input.reads_only_heads(coverage) {
            notes.push(Note::ReadFromHeads);
        }
        Ok(Reading { share, notes })
    }

    fn unit<'s>(&'s self, scope: &Scope<'s>, (index, part): Unit)
    where
        'a: 's,
    {
        let start = if let Part::Range(range) = &part { range.start.saturating_sub(64) } else { 0 };
        if self.is_wanted(index, start)
            && let Err(fault) = self.produce(scope, index, part)
        {
            self.failure.lock().expect("not poisoned").offer(index, fault);
        }
    }

    /// Work that comes before a fault still runs, in case it holds an earlier one.
    fn is_wanted(&self, file: u32, offset: u64) -> bool {
        !self.failure.lock().expect("not poisoned").precedes(file, offset)
    }

    fn advance(&self, bytes: u64) {
        self.bytes_read.fetch_add(bytes, Relaxed);
        self.input.options.progress.iter().for_each(|progress| progress.advance(bytes));
    }

    fn produce<'s>(&'s self, scope: &Scope<'s>, index: u32, part: Part) -> std::result::Result<(), Fault>
    where
        'a: 's,
    {
        let file = &self.input.files[index as usize];
        let source = file.located.location.open().map_err(|error| Fault::of_file(unreadable(error)))?;
        let most_bytes = match (part, &file.format) {
            (Part::Range(range), &Format::Json(_, Entry::Exact(first))) => {
                self.advance(range.end - range.start);
                self.consume(
                    index,
                    Work::Json(split::range(&source, first, range, self.pool)?, super::json::Run::Values),
                );
                return Ok(());
            }
            (Part::RowGroup { index: group, most_rows, size }, Format::Parquet(parquet)) => {
                let mut rows = 0;
                return parquet.read_group(&source, group, most_rows, &mut |batch, before| {
                    let bytes_in =
                        |rows: u64| (size.stored_bytes as f64 * rows as f64 / size.rows.max(1) as f64) as u64;
                    self.advance(bytes_in(rows + batch.num_rows() as u64) - bytes_in(rows));
                    rows += batch.num_rows() as u64;
                    self.hand_on(scope, index, before, Work::Rows { batch, before })
                });
            }
            (Part::Probe(range), format) => {
                let mut block = self.pool.block();
                block.offset = range.start;
                block
                    .append((range.end - range.start) as usize, |space| source.read_at(space, range.start))
                    .map_err(|error| Fault::of_file(unreadable(error)))?;
                let is_found = if matches!(format, Format::Csv(..)) {
                    csv::guess_rows(&mut block)
                } else {
                    split::guess_elements(&mut block)
                };
                if is_found {
                    self.advance(block.text().len() as u64);
                    self.worker().consume_guess(self.origin(index), block);
                }
                return Ok(());
            }
            (Part::Stream { most_bytes }, Format::Avro(avro)) => {
                let read = std::cell::Cell::new(0);
                let count = |bytes| {
                    read.set(read.get() + bytes);
                    self.advance(bytes);
                };
                return avro.read(&source, &count, &mut |batch, before| {
                    self.hand_on(scope, index, before, Work::Rows { batch, before })
                        && read.get() < most_bytes
                });
            }
            (Part::Stream { most_bytes }, _) => most_bytes,
            _ => unreachable!("a part fits its file's format"),
        };

        let counted =
            Counted { inner: source.reader(0, READ_AHEAD_BYTES), count: &|bytes| self.advance(bytes as u64) };
        let bytes = decompressed(counted).map_err(|error| Fault::of_file(unreadable(error)))?;
        let emit = |block: Block<'a>, work: &dyn Fn(Block<'a>) -> Work<'a>| {
            let (start, end) = (block.offset, block.offset + block.text().len() as u64);
            self.hand_on(scope, index, start, work(block)) && end < most_bytes
        };
        match &file.format {
            Format::Bson => bson::split(Window::new(bytes, self.pool), &mut |block| emit(block, &Work::Bson)),
            Format::Csv(dialect, _) => {
                let steps = csv::split(Window::new(decoded(bytes), self.pool), dialect, &mut |block| {
                    emit(block, &Work::Csv)
                })?;
                self.steps.lock().expect("not poisoned").merge(steps);
                Ok(())
            }
            Format::Json(dialect, _) => {
                let mut window = Window::new(decoded(bytes), self.pool);
                window.skip(dialect.header_bytes)?;
                Splitter {
                    window,
                    dialect,
                    emit: &mut |block, run| emit(block, &|block| Work::Json(block, run)),
                }
                .run()
            }
            Format::Empty | Format::Parquet(_) | Format::Avro(_) => unreachable!("it is not text"),
        }
    }

    /// Returns whether the rest of the unit is wanted.
    fn hand_on<'s>(&'s self, scope: &Scope<'s>, file: u32, offset: u64, work: Work<'a>) -> bool
    where
        'a: 's,
    {
        if self.queued.load(Relaxed) < 2 * (self.workers.len() - 1) && !work.is_small() {
            self.queued.fetch_add(1, Relaxed);
            scope.spawn(move |_| {
                self.queued.fetch_sub(1, Relaxed);
                self.consume(file, work);
            });
        } else {
            self.consume(file, work);
        }
        self.is_wanted(file, offset)
    }

    fn worker(&self) -> MutexGuard<'_, Worker<'k>> {
        self.workers[rayon::current_thread_index().unwrap_or(0)].lock().expect("not poisoned")
    }

    fn origin(&self, index: u32) -> Origin<'a> {
        Origin { file: &self.input.files[index as usize], index, options: &self.input.options }
    }

    fn consume(&self, index: u32, work: Work) {
        if let Err(fault) = self.worker().consume(self.origin(index), work) {
            self.failure.lock().expect("not poisoned").offer(index, fault);
        }
    }
}

/// Reports the bytes that are taken from a reader, rather than those that it has read ahead.
struct Counted<'a, R> {
    inner: R,
    count: &'a dyn Fn(usize),
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, space: &mut [u8]) -> io::Result<usize> {
        self.inner.read(space).inspect(|&bytes| (self.count)(bytes))
    }
}

impl<R: BufRead> BufRead for Counted<'_, R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.inner.fill_buf()
    }

    fn consume(&mut self, bytes: usize) {
        (self.count)(bytes);
        self.inner.consume(bytes);
    }
}
