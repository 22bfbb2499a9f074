//! MongoDB's Extended JSON and DynamoDB's attributes, read as the plain values that would be loaded.

use jiff::Timestamp;
use jiff::fmt::temporal::DateTimePrinter;
use serde_json::Value as Json;

use super::scanner::{GENERATED, Scanner};
use super::token::{self, Problem, Scan, fail, skip_space};
use super::tree::NodeId;
use crate::data::{Value, ValueHash};
use crate::ingest::block::PADDING;

/// A date as relaxed Extended JSON spells it, if its year has four digits.
pub fn date_text(milliseconds: i64) -> Option<String> {
    let precision = if milliseconds % 1000 == 0 { 0 } else { 3 };
    let time = Timestamp::from_millisecond(milliseconds).ok()?;
    Some(DateTimePrinter::new().precision(Some(precision)).timestamp_to_string(&time))
}

/// The first name of the object at `open`, and where its value starts.
#[inline]
fn first_member(text: &[u8], open: usize) -> Option<(&[u8], usize)> {
    let quote = skip_space(text, open + 1);
    let length = text[quote + 1..].iter().take(24).position(|&byte| byte == b'"')?;
    let colon = skip_space(text, quote + length + 2);
    let is_member = text[open] == b'{' && text[quote] == b'"' && text[colon] == b':';
    is_member.then(|| (&text[quote + 1..][..length], skip_space(text, colon + 1)))
}

#[inline]
fn closing(text: &[u8], at: usize) -> Option<usize> {
    let brace = skip_space(text, at);
    (text[brace] == b'}').then_some(brace + 1)
}

/// A number in quotes, and the offset just past them.
#[inline]
fn quoted_number<T>(
    text: &[u8],
    at: usize,
    read: impl Fn(&[u8], usize) -> Scan<(T, usize)>,
) -> Option<(T, usize)> {
    let (value, end) = (text[at] == b'"').then(|| read(text, at + 1))?.ok()?;
    (text[end] == b'"').then_some((value, end + 1))
}

/// A wrapper, and the scalar that it stands for.
struct Plain {
    hash: ValueHash,
    at: usize,
    bytes: usize,
    end: usize,
}

impl Scanner {
    /// Reads an Extended JSON wrapper. Anything else, such as `{"$type": "post"}`, is left as an object.
    pub(super) fn extended<const KEEP: bool>(
        &mut self,
        text: &[u8],
        open: usize,
        node: NodeId,
    ) -> Option<usize> {
        let (name, at) = first_member(text, open)?;
        let plain = match name {
            b"$numberInt" | b"$numberLong" | b"$numberDouble" | b"$numberDecimal" => {
                // "Infinity" and "NaN" have no plain spelling, and stay strings.
                wrapped_number(text, at).or_else(|| self.wrapped_string(text, at))
            }
            b"$oid" | b"$uuid" | b"$symbol" => self.wrapped_string(text, at),
            b"$date" => self.wrapped_string(text, at).or_else(|| self.wrapped_milliseconds(text, at)),
            b"$binary"
            | b"$timestamp"
            | b"$regularExpression"
            | b"$regex"
            | b"$code"
            | b"$undefined"
            | b"$minKey"
            | b"$maxKey"
            | b"$type" => self.rare_wrapper(text, open),
            _ => None,
        }?;
        Some(self.accept::<KEEP>(open, node, plain))
    }

    #[inline]
    fn accept<const KEEP: bool>(&mut self, open: usize, node: NodeId, plain: Plain) -> usize {
        self.saved = self.saved.wrapping_add(plain.end - open).wrapping_sub(plain.bytes);
        self.leaves += 1;
        self.put::<KEEP>(node, plain.hash, plain.at);
        plain.end
    }

    #[inline]
    fn wrapped_string(&mut self, text: &[u8], at: usize) -> Option<Plain> {
        let string = (text[at] == b'"').then(|| token::string(text, at, &mut self.scratch))?.ok()?;
        let bytes = string.end - at - string.saved;
        Some(Plain { hash: string.hash(), at, bytes, end: closing(text, string.end)? })
    }

    fn wrapped_milliseconds(&mut self, text: &[u8], at: usize) -> Option<Plain> {
        let (value, end) = match first_member(text, at) {
            Some((b"$numberLong", at)) => {
                let (value, end) = quoted_number(text, at, token::number)?;
                (value, closing(text, end)?)
            }
            _ => token::number(text, at).ok()?,
        };
        let Value::Number(milliseconds) = value.rounded() else { return None };
        let plain = date_text(milliseconds as i64).map_or((milliseconds as i64).into(), Json::String);
        Some(self.generate(&plain, at, closing(text, end)?))
    }

    fn rare_wrapper(&mut self, text: &[u8], open: usize) -> Option<Plain> {
        // `$type` opens many ordinary objects; a legacy binary gives it two hex digits.
        if let Some((b"$type", at)) = first_member(text, open)
            && token::load::<4>(text, at)[3] != b'"'
        {
            return None;
        }
        let mut values = serde_json::Deserializer::from_slice(&text[open..]).into_iter::<Json>();
        let wrapper = values.next()?.ok()?;
        let mut names: Vec<&str> = wrapper.as_object()?.keys().map(String::as_str).collect();
        names.sort_unstable();
        let inner = &wrapper[names[0]];
        let plain: Json = match names[..] {
            ["$binary"] => inner["base64"].as_str()?.into(),
            ["$regularExpression"] => inner["pattern"].as_str()?.into(),
            ["$binary", "$type"] | ["$code"] | ["$code", "$scope"] => inner.as_str()?.into(),
            ["$options", "$regex"] => wrapper["$regex"].as_str()?.into(),
            ["$timestamp"] => (inner["t"].as_u64()? << 32 | inner["i"].as_u64()?).into(),
            ["$undefined" | "$minKey" | "$maxKey"] => Json::Null,
            _ => return None,
        };
        Some(self.generate(&plain, open, open + values.byte_offset()))
    }

    fn generate(&mut self, plain: &Json, offset: usize, end: usize) -> Plain {
        self.generated.extend((offset as u32).to_le_bytes());
        let at = self.generated.len();
        serde_json::to_writer(&mut self.generated, plain).expect("memory is writable");
        let bytes = self.generated.len() - at;
        self.generated.extend([0; PADDING]);
        let hash = if plain.is_null() { ValueHash::NULL } else { token::scalar(&self.generated, at).hash() };
        self.generated.truncate(at + bytes + 1);
        Plain { hash, at: at + GENERATED, bytes, end }
    }

    /// Reads a DynamoDB attribute, such as `{"N": "7"}`.
    #[inline(never)]
    pub(super) fn attribute<const KEEP: bool>(
        &mut self,
        text: &[u8],
        open: usize,
        node: NodeId,
        depth: u32,
    ) -> Scan {
        let Some((tag, at)) = first_member(text, open) else { return fail(open, Problem::Attribute) };
        let mut unquoted = 0;
        let end = match (tag, text[at]) {
            (b"S" | b"B", b'"') | (b"BOOL", b't' | b'f') => self.scalar::<KEEP>(text, at, node)?,
            (b"N", _) if let Some(plain) = wrapped_number(text, at) => {
                return Ok(self.accept::<KEEP>(open, node, plain));
            }
            (b"NULL", _) if let (b"true", Some(end)) = (&token::load(text, at), closing(text, at + 4)) => {
                return Ok(self.accept::<KEEP>(
                    open,
                    node,
                    Plain { hash: ValueHash::NULL, at, bytes: 4, end },
                ));
            }
            (b"M", b'{') | (b"L", b'[') => self.nested::<KEEP>(text, at, node, depth)?,
            (b"SS" | b"BS" | b"NS", b'[') => {
                self.enter::<KEEP>(at, node, depth)?;
                self.array(text, at, |scanner, at| {
                    unquoted += if tag == b"NS" { 2 } else { 0 };
                    scanner.scalar::<false>(text, at, node)
                })?
            }
            _ => return fail(at, Problem::Attribute),
        };
        let Some(after) = closing(text, end) else { return fail(skip_space(text, end), Problem::Attribute) };
        self.saved = self.saved.wrapping_add((at - open) + (after - end) + unquoted);
        Ok(after)
    }
}

#[inline]
fn wrapped_number(text: &[u8], at: usize) -> Option<Plain> {
    let (hash, end) = quoted_number(text, at, token::number_hash)?;
    Some(Plain { hash, at: at + 1, bytes: end - at - 2, end: closing(text, end)? })
}
