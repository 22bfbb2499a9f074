//! Walks a block from its outermost values, through any envelope, to the documents.

use super::brackets::{Until, extent};
use super::envelope::{Dialect, is_bulk_action};
use super::scanner::Scanner;
use super::token::{self, Problem, Scan, Syntax, fail, skip_space};
use super::tree::ROOT;
use crate::data::{Value, newlines};
use crate::error::{Error, ErrorKind};
use crate::ingest::block::{Block, Fault, OnInvalid, PADDING};

/// What a block holds.
#[derive(Clone, Copy, Debug)]
pub enum Run {
    /// Top-level values.
    Values,
    /// Array elements with commas between them, this many names into the envelope.
    Elements(usize),
    /// One value of the envelope that holds no documents.
    Ignored,
}

struct Walk<'a> {
    block: &'a Block<'a>,
    text: &'a [u8],
    dialect: &'a Dialect,
    is_utf8: bool,
    on_invalid: OnInvalid<'a>,
    /// Where the record being read starts.
    record: usize,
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
        self.typed = dialect.typed;
        let is_utf8 = simdutf8::basic::from_utf8(block.text()).is_ok();
        let mut walk = Walk { block, text: block.padded(), dialect, is_utf8, on_invalid, record: 0 };
        let done = match run {
            Run::Values => walk.values(self),
            Run::Elements(level) => walk.elements(self, level),
            Run::Ignored => walk.ignored(self, 0).and_then(|end| walk.expect_end(end, Problem::CommaOrBrace)),
        };
        done.map_err(|syntax| walk.fault(syntax))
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
                    // Dropping the rest of an array or page would lose an unknown number of documents.
                    let is_array = self.text[at] == b'[' && self.text[skip_space(self.text, at + 1)] == b'{';
                    if is_array || scanner.documents.len() > row + 1 {
                        return Err(syntax);
                    }
                    self.record = at;
                    self.skip(scanner, row, syntax, Some(self.after_bad_value(at)))?
                }
            };
            at = skip_space(self.text, end);
        }
        Ok(())
    }

    fn after_bad_value(&self, start: usize) -> usize {
        let rest = &self.block.text()[start..];
        let line = memchr::memchr(b'\n', rest).unwrap_or(rest.len());
        let is_pretty = rest[..line].trim_ascii() == b"{";
        if is_pretty {
            return start + memchr::memmem::find(rest, b"\n{").unwrap_or(rest.len());
        }
        let mut padded = rest[..line].to_vec();
        padded.resize(line + PADDING, 0);
        let next_on_line =
            extent(&padded, Until::FirstValue).whole.filter(|&end| padded[skip_space(&padded, end)] == b'{');
        start + next_on_line.unwrap_or(line)
    }

    fn skip(&mut self, scanner: &mut Scanner, row: usize, syntax: Syntax, resume: Option<usize>) -> Scan {
        let (block, record) = (self.block, self.record);
        match resume {
            Some(resume) if (self.on_invalid)(&|| describe(block, record, syntax)) => {
                scanner.roll_back(row);
                Ok(resume)
            }
            _ => Err(syntax),
        }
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
            _ => self.object(scanner, at, level),
        }
    }

    fn element(&mut self, scanner: &mut Scanner, at: usize, level: usize) -> Scan {
        let row = scanner.documents.len();
        self.record = at;
        self.object(scanner, at, level).or_else(|syntax| {
            let end = match self.text[at] {
                b'{' | b'[' => extent(&self.text[at..], Until::FirstValue).whole.map(|length| at + length),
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
        if self.dialect.bulk && is_bulk_action(&text[at..]) {
            return self.ignored(scanner, at);
        }
        let is_update =
            self.dialect.bulk && level == 0 && text[at + 1..].trim_ascii_start().starts_with(b"\"doc\"");
        let Some(wanted) = self.dialect.names.get(level).map(String::as_str).or(is_update.then_some("doc"))
        else {
            let end = scanner.document(text, at)?;
            return self.check_utf8(at, end);
        };
        let mut found = false;
        let end = scanner.members(text, at, |scanner, name, value| {
            self.check_utf8(name, value)?;
            if token::scalar(text, name) != Value::String(wanted.into()) {
                return self.ignored(scanner, value);
            }
            found = true;
            self.value(scanner, value, level + 1)
        })?;
        if found { Ok(end) } else { fail(at, Problem::NoRecord) }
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

    fn fault(&self, syntax: Syntax) -> Fault {
        describe(self.block, self.record, syntax)
    }
}

fn describe(block: &Block, record: usize, syntax: Syntax) -> Fault {
    let (text, at) = (block.text(), (syntax.at as usize).min(block.text().len()));
    let record = record.min(at);
    let line_end = memchr::memchr(b'\n', &text[record..]).map_or(text.len(), |length| record + length);
    // A cut line swallows the next record, so the grammar fails only later.
    let is_cut_line =
        at >= line_end && text[line_end..].trim_ascii_start().starts_with(b"{") && text[record] == b'{';
    let is_cut = is_cut_line || text[at..].trim_ascii().is_empty();
    let skip = "or pass --skip-invalid to count such records and go on";
    if is_cut && !matches!(syntax.problem, Problem::Depth | Problem::NotAnObject) {
        let at = if is_cut_line { record } else { text.trim_ascii_end().len() };
        let cause =
            Error::new(ErrorKind::MalformedInput, "the JSON is cut short: a record or array is not closed");
        return block.fault(at, cause.help(format!("export the data again, {skip}")));
    }
    let mut cause = syntax.problem.error();
    if syntax.problem == Problem::Value
        && [&b"NaN"[..], b"Infinity"].iter().any(|word| text[at..].starts_with(word))
    {
        cause = Error::new(
            ErrorKind::MalformedInput,
            "NaN and Infinity are not JSON, and Cosmos DB refuses them",
        );
    }
    match memchr::memrchr(b'\n', &text[..at]) {
        Some(newline) => cause.message += &format!(" at column {}", at - newline),
        None => cause.message += &format!(" at byte {}", block.offset + at as u64 + 1),
    }
    let lines_back = newlines(&text[record..at]);
    if lines_back > 0 {
        cause.message += &format!(", {} into the record", crate::units::plural(lines_back as f64, "line"));
    }
    let mend = if syntax.problem == Problem::Utf8 { "save the file as UTF-8" } else { "mend the record" };
    block.fault(at, cause.help(format!("{mend}, {skip}")))
}
