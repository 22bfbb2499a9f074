//! Reads a value that is wrapped in the name of its type as the plain value that would be loaded.

use super::extended::{closing, first_member, member_after, wrapped_number};
use super::scanner::Scanner;
use super::token::{Problem, Scan, fail, skip_space};
use super::tree::NodeId;
use super::typing::{Holds, Spelling, Typing};
use crate::data::ValueHash;

/// Where in a document a value goes.
#[derive(Clone, Copy)]
struct Slot {
    node: NodeId,
    depth: u32,
}

impl Scanner {
    #[inline(never)]
    pub(super) fn typed<const KEEP: bool>(
        &mut self,
        typing: Typing,
        text: &[u8],
        open: usize,
        node: NodeId,
        depth: u32,
    ) -> Scan {
        let slot = Slot { node, depth };
        let typed_member = |(name, at): (&[u8], usize)| Some((typing.holds(name)?, at));
        let Some(mut member) = first_member(text, open).and_then(typed_member) else {
            return match typing.allows_plain_values() {
                true => self.wrapped_inside::<KEEP>(text, open, slot),
                false => fail(open, Problem::Attribute),
            };
        };
        // A record may start with a field such as `long`.
        if typing == Typing::Avro && closing(text, self.ignore(text, member.1)?).is_none() {
            return self.wrapped_inside::<KEEP>(text, open, slot);
        }
        let (saved_before, mut plain_bytes) = (self.saved, None);
        let end = loop {
            let (holds, at) = member;
            let is_unused = (text[at] == b'n' && typing.lists_unused_types())
                || (typing == Typing::Synapse && plain_bytes.is_some());
            let end = if holds == Holds::Remark || is_unused {
                self.ignore(text, at)?
            } else if plain_bytes.is_some() {
                return fail(at, Problem::Attribute);
            } else {
                self.saved = 0;
                let end = self.held::<KEEP>(holds, text, at, slot)?;
                plain_bytes = Some((end - at).wrapping_sub(self.saved));
                end
            };
            if let Some(end) = closing(text, end) {
                break end;
            }
            let next = member_after(text, end).and_then(typed_member);
            member = next.map_or_else(|| fail(skip_space(text, end), Problem::Attribute), Ok)?;
        };
        let plain_bytes = plain_bytes.unwrap_or_else(|| self.null::<KEEP>(open, slot));
        self.saved = saved_before.wrapping_add(end - open).wrapping_sub(plain_bytes);
        Ok(end)
    }

    /// Reads what stands under a type's name. `saved` comes in as 0, and is left as for any other value.
    #[inline(always)]
    fn held<const KEEP: bool>(&mut self, holds: Holds, text: &[u8], at: usize, slot: Slot) -> Scan {
        match (holds, text[at]) {
            (Holds::Number, b'"') if let Some((hash, end)) = wrapped_number(text, at) => {
                (self.saved, self.leaves) = (2, self.leaves + 1);
                self.put::<KEEP>(slot.node, hash, at + 1);
                Ok(end)
            }
            (Holds::Null, _) => {
                let end = self.ignore(text, at)?;
                self.saved = (end - at).wrapping_sub(self.null::<KEEP>(at, slot));
                Ok(end)
            }
            (Holds::Numbers, b'[') => {
                self.enter::<KEEP>(at, slot.node, slot.depth)?;
                self.array(text, at, |scanner, at| {
                    scanner.saved = scanner.saved.wrapping_add(if text[at] == b'"' { 2 } else { 0 });
                    scanner.scalar::<false>(text, at, slot.node)
                })
            }
            (Holds::WrappedUnder(name), b'{') => self.wrapped_under::<KEEP>(name, text, at, slot),
            (Holds::Plain, b'{' | b'[') => {
                let spelling = std::mem::replace(&mut self.spelling, Spelling::Plain);
                let end = self.nested::<KEEP>(text, at, slot.node, slot.depth);
                self.spelling = spelling;
                end
            }
            _ => self.wrapped_inside::<KEEP>(text, at, slot),
        }
    }

    #[inline(always)]
    fn wrapped_inside<const KEEP: bool>(&mut self, text: &[u8], at: usize, slot: Slot) -> Scan {
        match text[at] {
            b'{' | b'[' => self.nested::<KEEP>(text, at, slot.node, slot.depth),
            _ => self.scalar::<KEEP>(text, at, slot.node),
        }
    }

    fn wrapped_under<const KEEP: bool>(&mut self, name: &str, text: &[u8], open: usize, slot: Slot) -> Scan {
        if let Some(end) = closing(text, open + 1) {
            self.enter::<KEEP>(open, slot.node, slot.depth)?;
            self.saved = end - open - "{}".len();
            return Ok(end);
        }
        let Some((_, at)) = first_member(text, open).filter(|&(found, _)| found == name.as_bytes()) else {
            return fail(open, Problem::Attribute);
        };
        let inner_end = self.wrapped_inside::<KEEP>(text, at, slot)?;
        let Some(end) = closing(text, inner_end) else {
            return fail(skip_space(text, inner_end), Problem::Attribute);
        };
        self.saved = self.saved.wrapping_add((at - open) + (end - inner_end));
        Ok(end)
    }

    /// Puts a null, and returns its length.
    fn null<const KEEP: bool>(&mut self, at: usize, slot: Slot) -> usize {
        self.leaves += 1;
        self.put::<KEEP>(slot.node, ValueHash::NULL, at);
        "null".len()
    }
}
