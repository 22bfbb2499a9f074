//! Runs of whole records, and the window that cuts them from a stream.

use std::io::Read;
use std::sync::Mutex;

use super::MOST_RECORD_BYTES;
use crate::data::{Places, newlines};
use crate::error::{Error, ErrorKind};

/// Small enough to stay in cache between being read and being parsed. A fuzzer's files have to be cut too.
pub const BLOCK_BYTES: usize = if cfg!(fuzzing) { 128 } else { 1 << 20 };
/// Zeros after the text, so that vector loads never need a scalar tail.
pub const PADDING: usize = 128;

/// Bad input, with enough to find its line later.
#[derive(Clone, Debug)]
pub struct Fault {
    /// Of the block, in the decoded stream.
    pub offset: u64,
    pub first_line: Option<u64>,
    pub lines_in: u64,
    pub cause: Error,
}

impl Fault {
    /// A fault of the file as a whole.
    pub fn of_file(cause: impl Into<Error>) -> Self {
        Self { offset: 0, first_line: Some(0), lines_in: 0, cause: cause.into() }
    }

    /// A fault in the rows of a table that come after this many.
    pub fn of_row(before: u64, cause: Error) -> Self {
        Self { offset: before, first_line: Some(before + 1), lines_in: 0, cause }
    }
}

/// Is told of a bad record, and says whether to go on.
pub type OnInvalid<'a> = &'a mut dyn FnMut(&dyn Fn() -> Fault) -> bool;

pub fn too_large() -> Error {
    Error::new(ErrorKind::UnsupportedInput, format!("a record is longer than {} MB", MOST_RECORD_BYTES >> 20))
        .help("Cosmos DB accepts 2 MB. If the records are inside it, name their place with --unwrap")
}

/// Reused buffers: fresh ones cost a page fault every 4 KB.
#[derive(Default)]
pub struct Pool(Mutex<Vec<Vec<u8>>>);

impl Pool {
    pub fn block(&self) -> Block<'_> {
        let buffer = self.0.lock().expect("not poisoned").pop().unwrap_or_default();
        Block { pool: self, buffer, start: 0, end: 0, offset: 0, first_line: None }
    }
}

pub struct Block<'a> {
    pool: &'a Pool,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    pub offset: u64,
    pub first_line: Option<u64>,
}

impl Drop for Block<'_> {
    fn drop(&mut self) {
        self.pool.0.lock().expect("not poisoned").push(std::mem::take(&mut self.buffer));
    }
}

impl Block<'_> {
    pub fn text(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// The text and then [`PADDING`].
    pub fn padded(&self) -> &[u8] {
        &self.buffer[self.start..self.end + PADDING]
    }

    pub fn places(&self) -> Places<'_> {
        Places::Text { text: self.text(), offset: self.offset, first_line: self.first_line }
    }

    pub fn fault(&self, at: usize, cause: Error) -> Fault {
        Fault {
            offset: self.offset,
            first_line: self.first_line,
            lines_in: newlines(&self.text()[..at]),
            cause,
        }
    }

    /// Lets `fill` append up to `bytes`, and returns how many it did.
    pub fn append<E>(
        &mut self,
        bytes: usize,
        fill: impl FnOnce(&mut [u8]) -> Result<usize, E>,
    ) -> Result<usize, E> {
        if self.buffer.len() < self.end + bytes + PADDING {
            self.buffer.resize(self.end + bytes + PADDING, 0);
        }
        let added = fill(&mut self.buffer[self.end..self.end + bytes])?;
        self.truncate(self.text().len() + added);
        Ok(added)
    }

    pub fn extend(&mut self, text: &[u8]) {
        let Ok(_) = self.append::<std::convert::Infallible>(text.len(), |space| {
            space.copy_from_slice(text);
            Ok(text.len())
        });
    }

    pub fn truncate(&mut self, length: usize) {
        self.end = self.start + length;
        self.buffer[self.end..self.end + PADDING].fill(0);
    }

    pub fn advance(&mut self, length: usize) {
        self.first_line = self.first_line.map(|line| line + newlines(&self.text()[..length]));
        self.start += length;
        self.offset += length as u64;
    }
}

/// The unread part of a stream.
pub struct Window<'a, 'r> {
    reader: Box<dyn Read + 'r>,
    pub unread: Block<'a>,
    pub ended: bool,
}

impl<'a, 'r> Window<'a, 'r> {
    pub fn new(reader: impl Read + 'r, pool: &'a Pool) -> Self {
        let mut unread = pool.block();
        unread.first_line = Some(1);
        unread.extend(&[]);
        Self { reader: Box::new(reader), unread, ended: false }
    }

    pub fn text(&self) -> &[u8] {
        self.unread.text()
    }

    /// Reads until there are `bytes` or the stream ends.
    pub fn fill(&mut self, bytes: usize) -> Result<(), Fault> {
        if self.text().len() < bytes && self.unread.start > 0 {
            let block = &mut self.unread;
            block.buffer.copy_within(block.start..block.end + PADDING, 0);
            (block.start, block.end) = (0, block.end - block.start);
        }
        while !self.ended && self.text().len() < bytes {
            let read = self.unread.append(bytes - self.text().len(), |space| self.reader.read(space));
            self.ended = read.map_err(|error| self.unread.fault(self.text().len(), unreadable(error)))? == 0;
        }
        Ok(())
    }

    pub fn skip(&mut self, bytes: usize) -> Result<(), Fault> {
        self.fill(bytes)?;
        self.unread.advance(bytes.min(self.text().len()));
        Ok(())
    }

    /// Reads on, because the text holds no whole record.
    pub fn grow(&mut self) -> Result<(), Fault> {
        match self.text().len() {
            MOST_RECORD_BYTES.. => Err(self.unread.fault(0, too_large())),
            length => self.fill((length * 2).clamp(BLOCK_BYTES, MOST_RECORD_BYTES)),
        }
    }

    /// Splits off the first `length` bytes, copying whichever side is shorter.
    pub fn take(&mut self, length: usize) -> Block<'a> {
        let mut other = self.unread.pool.block();
        (other.offset, other.first_line) = (self.unread.offset, self.unread.first_line);
        let (taken, rest) = self.unread.text().split_at(length);
        if taken.len() < rest.len() {
            other.extend(taken);
            self.unread.advance(length);
            return other;
        }
        other.extend(rest);
        other.offset += length as u64;
        other.first_line = other.first_line.map(|line| line + newlines(taken));
        self.unread.truncate(length);
        std::mem::replace(&mut self.unread, other)
    }
}

pub fn unreadable(error: std::io::Error) -> Error {
    use std::io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
    match error.kind() {
        UnexpectedEof | InvalidData | InvalidInput => {
            Error::new(ErrorKind::MalformedInput, format!("the file is cut short or damaged ({error})"))
                .help("copy or export it again")
        }
        _ => Error::new(ErrorKind::Io, format!("cannot be read ({error})")),
    }
}
