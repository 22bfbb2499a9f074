//! Checks one document's grammar, sizes it, and hashes the values at its paths.
//!
//! Documents mostly repeat their neighbour's property order, so the scanner compares the bytes between two
//! values with those that it saw last time, and reads a name only when they differ.

use super::token::{self, Problem, Scan, fail};
use super::tree::{Guess, NodeId, ROOT, Tree};
use super::typing::Spelling;
use crate::data::{Column, Document, Value, ValueHash, Values};
use crate::ingest::MOST_DEPTH;
use crate::ingest::steps::Steps;
use crate::machine::vectorised;

/// Marks a cell whose value is in [`Scanner::generated`] rather than in the text.
pub(super) const GENERATED: usize = 1 << 31;

#[derive(Default)]
pub struct Scanner {
    pub(super) tree: Tree,
    pub(super) documents: Vec<Document>,
    /// Plain spellings of wrapped values that have none in the text.
    pub(super) generated: Vec<u8>,
    pub(super) scratch: Vec<u8>,
    pub spelling: Spelling,
    /// What has been done to single records, since the caller last took these.
    pub steps: Steps,
    /// How much longer the document's text is than its minified, plain form. It wraps if it is shorter.
    pub(super) saved: usize,
    pub(super) leaves: u32,
    deepest: u32,
}

/// The values of the block that a scanner has just read.
pub struct Scanned<'a> {
    scanner: &'a Scanner,
    padded: &'a [u8],
}

impl Scanned<'_> {
    pub fn documents(&self) -> &[Document] {
        &self.scanner.documents
    }

    pub fn columns(&self) -> Vec<Column<'_>> {
        let used = self.scanner.tree.nodes.iter().filter(|node| !node.cells.is_empty());
        used.map(|node| Column { path: &node.path, cells: &node.cells, values: self }).collect()
    }
}

impl Values for Scanned<'_> {
    fn scalar(&self, at: u32) -> Value<'_> {
        match (at as usize).checked_sub(GENERATED) {
            Some(at) => token::scalar(&self.scanner.generated, at),
            None => token::scalar(self.padded, at as usize),
        }
    }

    fn order(&self, at: u32) -> u32 {
        // A generated value is preceded by its offset in the text.
        let offset = |at: usize| u32::from_le_bytes(token::load(&self.scanner.generated, at - 4));
        (at as usize).checked_sub(GENERATED).map_or(at, offset)
    }
}

impl Scanner {
    pub fn clear(&mut self) {
        self.tree.clear();
        self.documents.clear();
        self.generated.clear();
    }

    pub fn finish<'a>(&'a mut self, padded: &'a [u8]) -> Scanned<'a> {
        self.generated.extend([0; crate::ingest::block::PADDING]);
        Scanned { scanner: self, padded }
    }

    /// Reads the object at `start` as a document.
    pub(super) fn document(&mut self, text: &[u8], start: usize) -> Scan {
        (self.saved, self.leaves, self.deepest) = (0, 0, 0);
        let end = self.object(text, start, ROOT, 0)?;
        let bytes = (end - start).wrapping_sub(self.saved) as u32;
        self.documents.push(Document {
            bytes,
            leaves: self.leaves,
            depth: self.deepest,
            at: start as u32,
            has_non_finite: false,
        });
        Ok(end)
    }

    /// Forgets the documents from `row` on, and any that is half read.
    pub(super) fn roll_back(&mut self, row: usize) {
        self.documents.truncate(row);
        self.tree.erase(ROOT, row as u32);
    }

    /// Checks a value that is no part of a document.
    pub(super) fn ignore(&mut self, text: &[u8], at: usize) -> Scan {
        let before = (std::mem::replace(&mut self.spelling, Spelling::Plain), self.leaves, self.deepest);
        let end = self.value::<false>(text, at, ROOT, 0);
        (self.spelling, self.leaves, self.deepest) = before;
        end
    }

    #[inline(always)]
    pub(super) fn space(&mut self, text: &[u8], at: usize) -> usize {
        if text[at] > b' ' {
            return at;
        }
        let end = token::skip_space(text, at);
        self.saved = self.saved.wrapping_add(end - at);
        end
    }

    #[inline(always)]
    pub(super) fn put<const KEEP: bool>(&mut self, node: NodeId, hash: ValueHash, at: usize) {
        if KEEP {
            self.tree.put(node, hash, self.documents.len() as u32, at);
        }
    }

    /// Reads any value. `KEEP` is false inside arrays, where there are no paths.
    #[inline(always)]
    pub(super) fn value<const KEEP: bool>(
        &mut self,
        text: &[u8],
        at: usize,
        node: NodeId,
        depth: u32,
    ) -> Scan {
        match text[at] {
            b'"'..=b'9' | b'f'..=b't' if !matches!(self.spelling, Spelling::Typed(_)) => {
                self.scalar::<KEEP>(text, at, node)
            }
            _ => self.other_value::<KEEP>(text, at, node, depth),
        }
    }

    #[inline(always)]
    pub(super) fn scalar<const KEEP: bool>(&mut self, text: &[u8], at: usize, node: NodeId) -> Scan {
        let (hash, end) = match text[at] {
            b'"' => {
                let string = token::string(text, at, &mut self.scratch)?;
                self.saved = self.saved.wrapping_add(string.saved);
                (if KEEP { string.hash() } else { ValueHash::NULL }, string.end)
            }
            ..=b'9' => token::number_hash(text, at)?,
            _ => match &token::load::<5>(text, at) {
                [b't', b'r', b'u', b'e', _] => (ValueHash::of_bool(true), at + 4),
                b"false" => (ValueHash::of_bool(false), at + 5),
                [b'n', b'u', b'l', b'l', _] => (ValueHash::NULL, at + 4),
                _ => return fail(at, Problem::Value),
            },
        };
        self.leaves += 1;
        self.put::<KEEP>(node, hash, at);
        Ok(end)
    }

    #[inline(never)]
    fn other_value<const KEEP: bool>(&mut self, text: &[u8], at: usize, node: NodeId, depth: u32) -> Scan {
        let at = self.space(text, at);
        match text[at] {
            _ if let Spelling::Typed(typing) = self.spelling => {
                self.typed::<KEEP>(typing, text, at, node, depth)
            }
            b'{' if token::load(text, token::skip_space(text, at + 1)) == *b"\"$"
                && self.spelling == Spelling::Extended
                && let Some(end) = self.extended::<KEEP>(text, at, node) =>
            {
                Ok(end)
            }
            b'{' | b'[' => self.nested::<KEEP>(text, at, node, depth),
            _ => self.scalar::<KEEP>(text, at, node),
        }
    }

    /// Reads an object or array inside a document.
    #[inline(always)]
    pub(super) fn nested<const KEEP: bool>(
        &mut self,
        text: &[u8],
        at: usize,
        node: NodeId,
        depth: u32,
    ) -> Scan {
        self.enter::<KEEP>(at, node, depth)?;
        match text[at] {
            b'[' => self.array(
                text,
                at,
                #[inline(always)]
                |scanner, at| scanner.value::<false>(text, at, node, depth + 1),
            ),
            _ if KEEP => self.object(text, at, node, depth + 1),
            _ => self.members(
                text,
                at,
                #[inline(always)]
                |scanner, _, at| scanner.value::<false>(text, at, node, depth + 1),
            ),
        }
    }

    #[inline(always)]
    pub(super) fn enter<const KEEP: bool>(&mut self, at: usize, node: NodeId, depth: u32) -> Scan<()> {
        self.deepest = self.deepest.max(depth + 1);
        self.put::<KEEP>(node, ValueHash::NON_SCALAR, at);
        if depth < MOST_DEPTH { Ok(()) } else { fail(at, Problem::Depth) }
    }

    #[inline(always)]
    pub(super) fn array(
        &mut self,
        text: &[u8],
        open: usize,
        mut element: impl FnMut(&mut Self, usize) -> Scan,
    ) -> Scan {
        let mut at = self.space(text, open + 1);
        if text[at] == b']' {
            return Ok(at + 1);
        }
        loop {
            at = element(self, at)?;
            at = self.space(text, at);
            match text[at] {
                b',' => at = self.space(text, at + 1),
                b']' => return Ok(at + 1),
                _ => return fail(at, Problem::CommaOrBracket),
            }
        }
    }

    /// Gives `member` the offsets of each name and value.
    #[inline(always)]
    pub(super) fn members(
        &mut self,
        text: &[u8],
        open: usize,
        mut member: impl FnMut(&mut Self, usize, usize) -> Scan,
    ) -> Scan {
        let (mut at, mut is_first) = (open + 1, true);
        loop {
            at = self.space(text, at);
            if text[at] == b'}' {
                return Ok(at + 1);
            }
            let (name, value) = self.name(text, at, is_first, |_, at, _| at)?;
            (at, is_first) = (member(self, name, value)?, false);
        }
    }

    /// Reads from the comma, if any, to the start of the value.
    #[inline(always)]
    pub(super) fn name<T>(
        &mut self,
        text: &[u8],
        mut at: usize,
        is_first: bool,
        found: impl FnOnce(&mut Tree, usize, &[u8]) -> T,
    ) -> Scan<(T, usize)> {
        if !is_first {
            if text[at] != b',' {
                return fail(at, Problem::CommaOrBrace);
            }
            at = self.space(text, at + 1);
        }
        if text[at] != b'"' {
            return fail(at, Problem::Name);
        }
        let name = token::string(text, at, &mut self.scratch)?;
        let (found, end) = (found(&mut self.tree, at, name.utf8()), name.end);
        self.saved = self.saved.wrapping_add(name.saved);
        let colon = self.space(text, end);
        if text[colon] == b':' {
            Ok((found, self.space(text, colon + 1)))
        } else {
            fail(colon, Problem::Colon)
        }
    }

    #[inline(never)]
    fn object(&mut self, text: &[u8], open: usize, parent: NodeId, depth: u32) -> Scan {
        vectorised(
            #[inline(always)]
            move || self.properties(text, open, parent, depth),
        )
    }

    #[inline(always)]
    fn properties(&mut self, text: &[u8], open: usize, parent: NodeId, depth: u32) -> Scan {
        let (mut at, mut previous, mut slot) = (open + 1, parent, 0);
        loop {
            let guess = &self.tree.nodes[previous as usize].guesses[slot];
            if guess.matches(text, at) {
                self.saved = self.saved.wrapping_add(guess.saved.into());
                (at, previous) = (at + usize::from(guess.length), guess.node);
            } else {
                let (from, saved_before) = (at, self.saved);
                at = self.space(text, at);
                if text[at] == b'}' {
                    return Ok(at + 1);
                }
                let node;
                (node, at) = self.name(text, at, slot == 0, |tree, _, name| tree.child(parent, name))?;
                let Some(node) = node else { return self.unprofiled_rest(text, at, parent, depth) };
                let saved = self.saved.wrapping_sub(saved_before);
                self.tree.nodes[previous as usize].guesses[slot] = Guess::new(text, from, at, saved, node);
                previous = node;
            }
            (at, slot) = (self.value::<true>(text, at, previous, depth)?, 1);
        }
    }

    /// Finishes an object from the value at `at`, when the tree can take no more paths.
    #[cold]
    fn unprofiled_rest(&mut self, text: &[u8], mut at: usize, parent: NodeId, depth: u32) -> Scan {
        let mut node = None;
        loop {
            at = match node {
                Some(node) => self.value::<true>(text, at, node, depth)?,
                None => self.value::<false>(text, at, parent, depth)?,
            };
            at = self.space(text, at);
            if text[at] == b'}' {
                return Ok(at + 1);
            }
            (node, at) = self.name(text, at, false, |tree, _, name| tree.child(parent, name))?;
        }
    }
}
