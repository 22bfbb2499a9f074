//! Walks a block from its outermost values, through any envelope, to the documents.

use super::damage::{self, describe};
use super::dialect::Dialect;
use super::envelope::{MANY_RECORDS, OtherRecords, is_bulk_action};
use super::scanner::Scanner;
use super::token::{self, Problem, Scan, Syntax, fail, skip_space};
use super::tree::ROOT;
use crate::data::Value;
use crate::ingest::block::{Block, Fault, OnInvalid};
use crate::ingest::steps::Step;

/// A second list is looked for this far into what stands beside the first.
const MOST_STEPS_TO_A_LIST: u32 = 4;

/// What a block holds.
#[derive(Clone, Copy, Debug)]
pub enum Run {
    /// Top-level values.
    Values,
    /// Array elements with commas between them, this many names into the envelope.
    Elements(usize),
    /// Members of the object that holds the documents under their ids, with commas between them.
    Members,
    /// One value that stands beside the documents.
    Beside(OtherRecords),
}

struct Walk<'a> {
    block: &'a Block<'a>,
    text: &'a [u8],
    dialect: &'a Dialect,
    is_utf8: bool,
    on_invalid: OnInvalid<'a>,
    /// Where the record being read starts.
    record: usize,
    /// The last malformed record is surely only one.
    can_be_skipped: bool,
}

impl Scanner {
    /// Reads a block's documents.
    pub fn scan(
        &mut self,
        block: &Block,
        run: Run,
        dialect: &Dialect,
        on_invalid: OnInvalid,
    ) -> Result<(), Fault> {
        self.clear();
        self.spelling = dialect.spelling;
        let is_utf8 = simdutf8::basic::from_utf8(block.text()).is_ok();
        let mut walk = Walk {
            block,
            text: block.padded(),
            dialect,
            is_utf8,
            on_invalid,
            record: 0,
            can_be_skipped: false,
        };
        let done = match run {
            Run::Values => walk.values(self),
            Run::Elements(level) => walk.elements(self, level),
            Run::Members => walk.members(self),
            Run::Beside(others) => {
                walk.beside(self, 0, others).and_then(|end| walk.expect_end(end, Problem::CommaOrBrace))
            }
        };
        done.map_err(|syntax| describe(block, walk.record, syntax, walk.can_be_skipped))
    }

    /// Reads `padded[at..end]` as a document, if it is one.
    pub fn try_document(&mut self, padded: &[u8], at: usize, end: usize) -> bool {
        let row = self.documents.len();
        let is_document = self.document(padded, at).is_ok_and(|read| read == end);
        if !is_document {
            self.roll_back(row);
        }
        is_document
    }
}

impl Walk<'_> {
    fn length(&self) -> usize {
        self.block.text().len()
    }

    fn expect_end(&self, at: usize, problem: Problem) -> Scan<()> {
        let at = skip_space(self.text, at);
        if at == self.length() { Ok(()) } else { fail(at, problem) }
    }

    fn values(&mut self, scanner: &mut Scanner) -> Scan<()> {
        let mut at = skip_space(self.text, 0);
        while at < self.length() {
            let row = scanner.documents.len();
            self.record = at;
            let end = match self.value(scanner, at, 0) {
                Ok(end) => end,
                Err(syntax) => {
                    let is_array = self.text[at] == b'[' && self.text[skip_space(self.text, at + 1)] == b'{';
                    let is_page =
                        self.text[at] == b'{' && (self.dialect.is_keyed || self.dialect.holds_many_at(0));
                    if is_array || is_page || scanner.documents.len() > row + 1 {
                        return Err(syntax);
                    }
                    self.record = at;
                    let length = damage::value_length(&self.block.text()[at..]);
                    self.skip(scanner, row, syntax, length.map(|length| at + length))?
                }
            };
            at = skip_space(self.text, end);
        }
        Ok(())
    }

    /// `resume` is where the next record starts, if that is sure.
    fn skip(&mut self, scanner: &mut Scanner, row: usize, syntax: Syntax, resume: Option<usize>) -> Scan {
        let (block, record) = (self.block, self.record);
        self.can_be_skipped = resume.is_some();
        let resume =
            resume.filter(|_| (self.on_invalid)(&|| describe(block, record, syntax, true))).ok_or(syntax)?;
        self.can_be_skipped = false;
        scanner.roll_back(row);
        Ok(resume)
    }

    fn members(&mut self, scanner: &mut Scanner) -> Scan<()> {
        let mut at = skip_space(self.text, 0);
        loop {
            let (_, value) = scanner.name(self.text, at, at == skip_space(self.text, 0), |_, _, _| ())?;
            at = skip_space(self.text, self.keyed_record(scanner, at, value)?);
            if self.text[at] != b',' {
                return self.expect_end(at, Problem::CommaOrBrace);
            }
        }
    }

    fn keyed_record(&mut self, scanner: &mut Scanner, name: usize, value: usize) -> Scan {
        self.check_utf8(name, value)?;
        self.element(scanner, value, self.dialect.wrappings.len())
    }

    fn elements(&mut self, scanner: &mut Scanner, level: usize) -> Scan<()> {
        let mut at = 0;
        loop {
            at = skip_space(self.text, self.element(scanner, skip_space(self.text, at), level)?);
            if self.text[at] != b',' {
                return self.expect_end(at, Problem::CommaOrBracket);
            }
            at += 1;
        }
    }

    fn value(&mut self, scanner: &mut Scanner, at: usize, level: usize) -> Scan {
        let text = self.text;
        match text[at] {
            b'[' => scanner.array(text, at, |scanner, at| self.element(scanner, at, level)),
            b'{' if self.dialect.is_keyed && level == self.dialect.wrappings.len() => {
                scanner.members(text, at, |scanner, name, value| self.keyed_record(scanner, name, value))
            }
            _ => self.object(scanner, at, level),
        }
    }

    fn element(&mut self, scanner: &mut Scanner, at: usize, level: usize) -> Scan {
        let row = scanner.documents.len();
        self.record = at;
        self.object(scanner, at, level).or_else(|syntax| {
            let end = match self.text[at] {
                b'{' if self.dialect.holds_many_at(level) => return Err(syntax),
                // An array among the records is a list of its own.
                b'[' if self.text[skip_space(self.text, at + 1)] == b'{' => None,
                b'{' | b'[' => damage::element_length(&self.text[at..]).map(|length| at + length),
                _ => scanner.scalar::<false>(self.text, at, ROOT).ok(),
            };
            self.skip(scanner, row, syntax, end.filter(|_| scanner.documents.len() <= row + 1))
        })
    }

    #[inline]
    fn object(&mut self, scanner: &mut Scanner, at: usize, level: usize) -> Scan {
        let text = self.text;
        if text[at] != b'{' {
            return scanner.ignore(text, at).and_then(|_| fail(at, Problem::NotAnObject));
        }
        if self.dialect.is_bulk && is_bulk_action(&text[at..]) {
            return self.ignored(scanner, at);
        }
        let is_update =
            self.dialect.is_bulk && level == 0 && text[at + 1..].trim_ascii_start().starts_with(b"\"doc\"");
        let step = self.dialect.wrappings.get(level);
        let Some(wanted) = step.map(|step| step.member.as_str()).or(is_update.then_some("doc")) else {
            let end = scanner.document(text, at)?;
            return self.check_utf8(at, end);
        };
        let (row, tombstone) = (scanner.documents.len(), step.and_then(|step| step.tombstone));
        let (mut is_found, mut is_null, mut is_deleted) = (false, false, false);
        let end = scanner.members(text, at, |scanner, name, value| {
            self.check_utf8(name, value)?;
            let name = token::scalar(text, name);
            if name != Value::String(wanted.into()) {
                is_deleted |= text[value] == b't' && tombstone.is_some_and(|flag| flag == name.text());
                return self.beside(
                    scanner,
                    value,
                    step.map_or(OtherRecords::Ignore, |step| step.other_records(&name.text())),
                );
            } else if text[value] == b'n' {
                is_null = true;
                return self.ignored(scanner, value);
            }
            is_found = true;
            self.value(scanner, value, level + 1)
        })?;
        if !is_found && !is_null && !step.is_some_and(|step| step.may_be_missing) {
            return fail(at, Problem::NoRecord);
        }
        if is_deleted {
            scanner.roll_back(row);
        }
        scanner.steps.add(Step::LeftOutDeletes, u64::from(!is_found || is_deleted));
        Ok(end)
    }

    fn beside(&mut self, scanner: &mut Scanner, at: usize, others: OtherRecords) -> Scan {
        let steps = if others == OtherRecords::Ignore { 0 } else { MOST_STEPS_TO_A_LIST };
        let (records, end) = count_records(scanner, self.text, at, steps)?;
        if records >= MANY_RECORDS && others == OtherRecords::Doubt {
            return fail(at, Problem::SecondList);
        }
        scanner.steps.add(Step::LeftOutOtherRecords, records as u64);
        self.check_utf8(at, end)
    }

    fn ignored(&mut self, scanner: &mut Scanner, at: usize) -> Scan {
        let end = scanner.ignore(self.text, at)?;
        self.check_utf8(at, end)
    }

    #[inline]
    fn check_utf8(&self, start: usize, end: usize) -> Scan {
        match self.is_utf8 {
            true => Ok(end),
            false => str::from_utf8(&self.text[start..end])
                .map_or_else(|error| fail(start + error.valid_up_to(), Problem::Utf8), |_| Ok(end)),
        }
    }
}

/// How many objects a value has in arrays, or under ids, and where it ends.
fn count_records(scanner: &mut Scanner, text: &[u8], at: usize, steps_left: u32) -> Scan<(usize, usize)> {
    let (mut objects, mut inside) = (0, 0);
    let mut item = |scanner: &mut Scanner, at: usize, steps_left: u32| {
        objects += usize::from(text[at] == b'{');
        let (records, end) = count_records(scanner, text, at, steps_left)?;
        inside += records;
        Ok(end)
    };
    let end = match text[at] {
        b'[' if steps_left > 0 => scanner.array(text, at, |scanner, at| item(scanner, at, 0)),
        b'{' if steps_left > 0 => {
            scanner.members(text, at, |scanner, _, at| item(scanner, at, steps_left - 1))
        }
        _ => scanner.ignore(text, at),
    }?;
    Ok((if text[at] == b'[' || objects >= MANY_RECORDS { objects } else { inside }, end))
}
