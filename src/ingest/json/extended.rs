//! MongoDB's Extended JSON, read as the plain values that would be loaded.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value as Json;

use super::scanner::{GENERATED, Scanner};
use super::token::{self, Scan, skip_space};
use super::tree::NodeId;
use crate::data::{Value, ValueHash};
use crate::ingest::block::PADDING;
use crate::ingest::spelling::{date_text, uuid_text};

/// The subtype of binary data that is a UUID, with its bytes in the standard order.
const UUID_SUBTYPE: &str = "4";

/// The first name of the object at `open`, and where its value starts.
#[inline]
pub(super) fn first_member(text: &[u8], open: usize) -> Option<(&[u8], usize)> {
    (text[open] == b'{').then(|| member(text, open + 1))?
}

/// The same, for the member after the value that ends at `end`.
pub(super) fn member_after(text: &[u8], end: usize) -> Option<(&[u8], usize)> {
    let comma = skip_space(text, end);
    (text[comma] == b',').then(|| member(text, comma + 1))?
}

#[inline(always)]
fn member(text: &[u8], at: usize) -> Option<(&[u8], usize)> {
    let quote = skip_space(text, at);
    let length = text[quote + 1..].iter().take(24).position(|&byte| byte == b'"')?;
    let colon = skip_space(text, quote + length + 2);
    (text[quote] == b'"' && text[colon] == b':')
        .then(|| (&text[quote + 1..][..length], skip_space(text, colon + 1)))
}

#[inline]
pub(super) fn closing(text: &[u8], at: usize) -> Option<usize> {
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
                let number = wrapped_number(text, at).and_then(|(hash, end)| {
                    Some(Plain { hash, at: at + 1, bytes: end - at - 2, end: closing(text, end)? })
                });
                number.or_else(|| self.rare_wrapper(text, open))
            }
            b"$uuid" if token::load::<37>(text, at).iter().any(u8::is_ascii_uppercase) => {
                self.rare_wrapper(text, open)
            }
            b"$oid" | b"$uuid" | b"$symbol" => self.wrapped_string(text, at),
            b"$date" => self.wrapped_string(text, at).or_else(|| self.wrapped_milliseconds(text, at)),
            b"$binary"
            | b"$timestamp"
            | b"$regularExpression"
            | b"$regex"
            | b"$code"
            | b"$dbPointer"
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
        Some(self.generate(&date_text(milliseconds as i64).into(), at, closing(text, end)?))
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
            ["$binary"] => binary(inner["base64"].as_str()?, &inner["subType"]).into(),
            ["$binary", "$type"] => binary(inner.as_str()?, &wrapper["$type"]).into(),
            ["$uuid"] => inner.as_str()?.to_ascii_lowercase().into(),
            // A decimal may be spelt ".5" or "+00.5". "Infinity" and "NaN" have no plain spelling, and stay strings.
            [name] if name.starts_with("$number") => {
                let number = inner.as_str()?.parse().ok().and_then(serde_json::Number::from_f64);
                number.map_or_else(|| inner.clone(), Json::Number)
            }
            ["$regularExpression"] => inner["pattern"].as_str()?.into(),
            ["$code"] | ["$code", "$scope"] => inner.as_str()?.into(),
            ["$options", "$regex"] => wrapper["$regex"].as_str()?.into(),
            ["$timestamp"] => (inner["t"].as_u64()? << 32 | inner["i"].as_u64()?).into(),
            ["$undefined" | "$minKey" | "$maxKey" | "$dbPointer"] => Json::Null,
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
}

/// The hash of a number in quotes, and the offset just past them.
#[inline(always)]
pub(super) fn wrapped_number(text: &[u8], at: usize) -> Option<(ValueHash, usize)> {
    quoted_number(text, at, token::number_hash)
}

/// A UUID is spelt as `$uuid` spells it, so that the two forms are one value.
fn binary(base64: &str, subtype: &Json) -> String {
    let is_uuid = subtype.as_str().is_some_and(|hex| hex.trim_start_matches('0') == UUID_SUBTYPE);
    let uuid = is_uuid.then(|| BASE64_STANDARD.decode(base64).ok()?.try_into().ok()).flatten();
    uuid.map_or_else(|| base64.into(), uuid_text)
}
