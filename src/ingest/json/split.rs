//! Cuts JSON text into blocks of whole records, so that threads can scan them independently.

use super::brackets::{Extent, LOOKBACK, Until, extent, last_boundary, next_boundary};
use super::dialect::Dialect;
use super::records::Run;
use super::token::{self, Problem, is_space};
use crate::error::{Error, ErrorKind};
use crate::ingest::MOST_RECORD_BYTES;
use crate::ingest::block::{BLOCK_BYTES, Block, Fault, Pool, Window, too_large, unreadable};
use crate::ingest::locate::ByteSource;

/// Whether the text has records that start on their own lines, so that it can be entered anywhere.
pub fn has_boundaries(head: &[u8]) -> bool {
    next_boundary(head, 0).is_some()
}

/// The records that start in a range of a file whose first record is at `first`.
pub fn range<'a>(
    source: &ByteSource,
    first: u64,
    range: std::ops::Range<u64>,
    pool: &'a Pool,
) -> Result<Block<'a>, Fault> {
    let mut block = pool.block();
    block.offset = range.start.saturating_sub(LOOKBACK as u64);
    let (start, end) = ((range.start - block.offset) as usize, (range.end - block.offset) as usize);
    let read = |block: &mut Block, bytes| {
        let offset = block.offset + block.text().len() as u64;
        block
            .append(bytes, |space| source.read_at(space, offset))
            .map_err(|error| Fault::of_file(unreadable(error)))
    };
    read(&mut block, end + 1024)?;
    let begin = if range.start <= first {
        Some((first - block.offset) as usize)
    } else {
        next_boundary(block.text(), start)
    };
    let Some(begin) = begin.filter(|&begin| begin < end.min(block.text().len())) else {
        block.truncate(0);
        return Ok(block);
    };
    let finish = loop {
        if let Some(boundary) = next_boundary(block.text(), end) {
            break boundary;
        }
        let beyond = block.text().len().saturating_sub(end);
        if beyond >= MOST_RECORD_BYTES {
            return Err(block.fault(last_boundary(block.text()).unwrap_or(begin), too_large()));
        }
        if read(&mut block, beyond.clamp(4096, MOST_RECORD_BYTES / 4))? == 0 {
            break block.text().len();
        }
    };
    block.truncate(finish);
    block.advance(begin);
    Ok(block)
}

/// Narrows a block from the middle of a long array to what look like some of its whole elements.
pub fn guess_elements(block: &mut Block) -> bool {
    loop {
        let text = block.text();
        let is_between = |&comma: &usize| {
            text[..comma].trim_ascii_end().ends_with(b"}")
                && text[comma + 1..].trim_ascii_start().starts_with(b"{")
        };
        let Some(comma) = memchr::memchr_iter(b',', text).find(is_between) else { return false };
        block.advance(comma + 1);
        match extent(block.padded(), Until::End) {
            // That was an array inside a document.
            Extent { closed: Some(end), .. } => block.advance(end),
            Extent { whole, .. } => return whole.map(|length| block.truncate(length)).is_some(),
        }
    }
}

/// Cuts a stream. Values too large for a block are entered along the dialect's wrappings, down to their arrays of records.
pub struct Splitter<'a, 'b> {
    pub window: Window<'a, 'b>,
    pub dialect: &'b Dialect,
    /// Returns false to stop early.
    pub emit: &'b mut dyn FnMut(Block<'a>, Run) -> bool,
}

/// `Err(None)` is an early stop.
type Step<T = ()> = Result<T, Option<Fault>>;

impl Splitter<'_, '_> {
    pub fn run(mut self) -> Result<(), Fault> {
        self.values().or_else(|fault| fault.map_or(Ok(()), Err))
    }

    fn values(&mut self) -> Step {
        while let Some(first) = self.peek()? {
            self.window.fill(BLOCK_BYTES)?;
            let text = self.window.text();
            let whole = || extent(self.window.unread.padded(), Until::End).whole;
            match self.window.ended.then_some(text.len()).or_else(|| last_boundary(text)).or_else(whole) {
                Some(length) => self.send(length, Run::Values)?,
                None if first == b'[' || (first == b'{' && self.dialect.is_wrapped()) => self.enter(0)?,
                None if extent(self.window.unread.padded(), Until::End).too_deep => {
                    self.fail(Problem::Depth)?
                }
                None => self.window.grow()?,
            }
        }
        Ok(())
    }

    fn send(&mut self, length: usize, run: Run) -> Step {
        (self.emit)(self.window.take(length), run).then_some(()).ok_or(None)
    }

    fn fail<T>(&self, problem: Problem) -> Step<T> {
        let cause = match self.window.text().is_empty() {
            true => Error::new(
                ErrorKind::MalformedInput,
                "the JSON is cut short: an array or object is not closed",
            ),
            false => problem.error(),
        };
        Err(Some(self.window.unread.fault(0, cause.help("mend the file, or export the data again"))))
    }

    /// The next byte that is not white space.
    fn peek(&mut self) -> Step<Option<u8>> {
        loop {
            let spaces = self.window.text().iter().take_while(|&&byte| is_space(byte)).count();
            self.window.unread.advance(spaces);
            if self.window.ended || !self.window.text().is_empty() {
                return Ok(self.window.text().first().copied());
            }
            self.window.fill(BLOCK_BYTES)?;
        }
    }

    fn eat(&mut self, byte: u8) -> Step<bool> {
        let found = self.peek()? == Some(byte);
        self.window.unread.advance(usize::from(found));
        Ok(found)
    }

    /// Reads the items of a container whose opening bracket is next.
    fn container(&mut self, close: u8, problem: Problem, mut item: impl FnMut(&mut Self) -> Step) -> Step {
        self.window.unread.advance(1);
        if self.eat(close)? {
            return Ok(());
        }
        loop {
            item(self)?;
            if self.eat(close)? {
                return Ok(());
            } else if !self.eat(b',')? {
                return self.fail(problem);
            }
        }
    }

    fn enter(&mut self, level: usize) -> Step {
        match self.peek()? {
            Some(b'[') => self.container(b']', Problem::CommaOrBracket, |splitter| splitter.elements(level)),
            Some(b'{') if self.dialect.is_keyed && level == self.dialect.wrappings.len() => {
                self.container(b'}', Problem::CommaOrBrace, Self::members)
            }
            _ => self.element(level),
        }
    }

    fn members(&mut self) -> Step {
        self.peek()?;
        self.window.fill(BLOCK_BYTES)?;
        loop {
            let found = extent(self.window.unread.padded(), Until::End);
            // With no whole object, the scanner says what is wrong with what there is.
            let rest = self.window.ended.then_some(self.window.text().len());
            match found.whole.or(found.closed).or(rest) {
                _ if found.too_deep => return self.fail(Problem::Depth),
                Some(length) => return self.send(length, Run::Members),
                None => self.window.grow()?,
            }
        }
    }

    fn elements(&mut self, level: usize) -> Step {
        self.peek()?;
        self.window.fill(BLOCK_BYTES)?;
        match extent(self.window.unread.padded(), Until::End).whole {
            Some(length) => self.send(length, Run::Elements(level)),
            None => self.element(level),
        }
    }

    fn element(&mut self, level: usize) -> Step {
        let dialect = self.dialect;
        // An entry of a log holds one document at most, so it is never entered.
        let step = dialect.wrappings.get(level).filter(|step| !step.may_be_missing);
        let (Some(step), Some(b'{')) = (step, self.peek()?) else {
            let length = self.value_length()?;
            return self.send(length, Run::Elements(level));
        };
        let mut found = false;
        self.container(b'}', Problem::CommaOrBrace, |splitter| {
            let length = splitter.value_length()?;
            let Ok(name) = serde_json::from_slice::<String>(&splitter.window.text()[..length]) else {
                return splitter.fail(Problem::Name);
            };
            splitter.window.unread.advance(length);
            if !splitter.eat(b':')? {
                return splitter.fail(Problem::Colon);
            }
            if name == step.member {
                found = true;
                return splitter.enter(level + 1);
            }
            let length = splitter.value_length()?;
            splitter.send(length, Run::Beside(step.other_records(&name)))
        })?;
        if found { Ok(()) } else { self.fail(Problem::NoRecord) }
    }

    /// Reads until the next value is whole. One that never is runs to the end, where the scanner says why.
    fn value_length(&mut self) -> Step<usize> {
        let Some(first) = self.peek()? else { return self.fail(Problem::Value) };
        loop {
            let (text, padded) = (self.window.text(), self.window.unread.padded());
            let length = match first {
                b'{' | b'[' => match extent(padded, Until::FirstValue) {
                    found if found.too_deep => return self.fail(Problem::Depth),
                    found => found.whole,
                },
                b'"' => token::string(padded, 0, &mut Vec::new()).ok().map(|string| string.end),
                _ => text.iter().position(|byte| b",]}".contains(byte)),
            };
            match length {
                Some(0) => return self.fail(Problem::Value),
                Some(length) => return Ok(length),
                None if self.window.ended => return Ok(text.len()),
                None => self.window.grow()?,
            }
        }
    }
}
