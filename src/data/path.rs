//! Property paths, spelt as in a container definition.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use rapidhash::v3::rapidhash_v3;
use serde::{Deserialize, Serialize};

use super::{ByType, mix};
use crate::cosmos::limits::{KEY_LEVELS, SYSTEM_PROPERTIES};

/// A path is offered as a correction if up to three letters in ten differ. One with the same name under another
/// parent counts as one letter in ten. Both figures are our own judgement.
const LEAST_LIKENESS: f64 = 0.7;
const MOVED_LIKENESS: f64 = 0.9;

/// What stands between a filled property and its discriminator in a key's name.
pub(super) const FILLED_BY: &str = " by ";

/// A property outside arrays, such as `/address/city` or `/"first name"`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Path {
    names: Arc<[Arc<str>]>,
    id: u64,
    /// The documents do not have this property, and would be given it so.
    by_type: Option<Arc<ByType>>,
}

impl Path {
    /// The path of a top-level property.
    pub fn top(name: &str) -> Self {
        Self::default().child(name)
    }

    /// The path of a property of the object at this path.
    pub fn child(&self, name: &str) -> Self {
        let names = self.names.iter().cloned().chain([name.into()]).collect();
        Self { names, id: Self::child_id(self.id, name.as_bytes()), by_type: None }
    }

    /// The path of a new property. Its id depends on how it is filled, so it is never taken for one of the data's own.
    pub(crate) fn filled(name: &str, by_type: ByType) -> Self {
        let names = by_type.sources.iter().map(|&(name, _)| name);
        let plain = Self::top(name);
        let id = by_type.inputs().map(Self::id).chain(names).fold(plain.id, |id, next| mix(id) ^ next);
        Self { id, by_type: Some(Arc::new(by_type)), ..plain }
    }

    pub(crate) fn by_type(&self) -> Option<&ByType> {
        self.by_type.as_deref()
    }

    /// The paths that the documents have to hold for this one to have a value.
    pub(crate) fn inputs(&self) -> Vec<&Path> {
        self.by_type().map_or(vec![self], |by_type| by_type.inputs().collect())
    }

    /// The path as a container definition writes it, with no word of how it is filled.
    pub(crate) fn stored(&self) -> Self {
        self.by_type().map_or(self.clone(), |_| Self::top(self.name()))
    }

    pub(crate) fn child_id(parent: u64, name: &[u8]) -> u64 {
        mix(parent) ^ rapidhash_v3(name)
    }

    /// A hash that is the same in every thread and process.
    pub(crate) fn id(&self) -> u64 {
        self.id
    }

    /// The property names, outermost first.
    pub fn names(&self) -> &[Arc<str>] {
        &self.names
    }

    /// The innermost property name.
    pub fn name(&self) -> &str {
        self.names.last().map_or("", |name| name)
    }

    pub(crate) fn is_id(&self) -> bool {
        matches!(self.names(), [name] if &**name == "id")
    }

    /// Whether it is the id, or another system's spelling of it, such as `_id` or `Id`.
    pub(crate) fn is_spelt_like_id(&self) -> bool {
        self.names().len() == 1 && super::looks::is_spelt_like_id(self.name())
    }

    pub(crate) fn is_system(&self) -> bool {
        matches!(self.names(), [name] if SYSTEM_PROPERTIES.contains(&&**name))
    }

    /// Whether this is `other` or lies inside it.
    pub(crate) fn is_within(&self, other: &Path) -> bool {
        self.names.starts_with(&other.names)
    }

    /// The path among `known` that the user most likely meant.
    pub(crate) fn nearest<'a>(&self, known: impl IntoIterator<Item = &'a Path>) -> Option<&'a Path> {
        let scored = known.into_iter().map(|path| (self.likeness(path), path));
        let close = scored.filter(|(likeness, _)| *likeness >= LEAST_LIKENESS);
        close.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, path)| path)
    }

    /// This is 1 for paths that differ only in case and punctuation, and falls to 0 with each edit.
    fn likeness(&self, other: &Path) -> f64 {
        let spelling =
            strsim::normalized_damerau_levenshtein(&folded(&self.to_string()), &folded(&other.to_string()));
        if folded(self.name()) == folded(other.name()) { spelling.max(MOVED_LIKENESS) } else { spelling }
    }

    /// Reads the levels of a key: `/a`, or `/a,/b,/c`.
    pub fn parse_key(text: &str) -> Result<Vec<Path>, String> {
        let mut rest = text;
        let mut paths = vec![take_path(&mut rest)?];
        while let Some(after) = rest.strip_prefix(',') {
            rest = after;
            paths.push(take_path(&mut rest)?);
        }
        Self::check_key(&paths).map(|()| paths)
    }

    /// Says why these paths cannot be the levels of a key, if they cannot.
    pub(super) fn check_key(paths: &[Path]) -> Result<(), String> {
        if paths.len() > KEY_LEVELS {
            return Err("a key has at most three levels".into());
        }
        if paths.is_empty() || paths.iter().any(Path::is_root) {
            return Err("a key needs a property name at each level, such as /tenantId".into());
        }
        match (1..paths.len()).find(|&level| paths[..level].contains(&paths[level])) {
            Some(level) => Err(format!("{} is in the key twice", paths[level])),
            None => Ok(()),
        }
    }

    /// Whether this is the default path, which is the document itself and not a property of it.
    pub(crate) fn is_root(&self) -> bool {
        self.names.is_empty()
    }

    /// Whether a name can be written without quotes.
    pub(crate) fn is_plain(name: &str) -> bool {
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    }
}

fn folded(text: &str) -> String {
    text.to_lowercase().replace(['_', '-', ' ', '"'], "")
}

/// Reads up to a comma or the end.
fn take_path(rest: &mut &str) -> Result<Path, String> {
    *rest = rest.trim_start();
    *rest = rest.strip_prefix('/').unwrap_or(rest);
    let mut path = Path::default();
    loop {
        path = path.child(&take_name(rest)?);
        match rest.strip_prefix('/') {
            Some(after) => *rest = after,
            None if rest.is_empty() || rest.starts_with(',') => return Ok(path),
            None => return Err("expected / or , after a quoted name".into()),
        }
    }
}

fn take_name(rest: &mut &str) -> Result<String, String> {
    let Some(quote) = rest.chars().next().filter(|c| matches!(c, '"' | '\'')) else {
        let (name, after) = rest.split_at(rest.find(['/', ',']).unwrap_or(rest.len()));
        *rest = after;
        return match name.trim() {
            "" => Err("a property name is missing; a path looks like /address/city".into()),
            "*" | "?" => Err("a path cannot hold a wildcard".into()),
            name if name.ends_with(']') => Err("a key cannot be inside an array".into()),
            name => Ok(name.into()),
        };
    };
    let mut name = String::new();
    let mut chars = rest[1..].chars();
    while let Some(c) = chars.next() {
        if c == quote {
            *rest = chars.as_str().trim_start();
            return Ok(name);
        }
        let escapes = c == '\\' && chars.as_str().starts_with([quote, '\\']);
        name.extend(if escapes { chars.next() } else { Some(c) });
    }
    Err("a quoted name is not closed".into())
}

impl FromStr for Path {
    type Err = String;

    fn from_str(mut text: &str) -> Result<Self, String> {
        let path = take_path(&mut text)?;
        if text.is_empty() { Ok(path) } else { Err("expected one path".into()) }
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.names.iter().try_for_each(|name| match Self::is_plain(name) {
            true => write!(f, "/{name}"),
            false => write!(f, "/\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\"")),
        })?;
        self.by_type().map_or(Ok(()), |by_type| write!(f, "{FILLED_BY}{}", by_type.discriminator))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_survives_being_written_and_read() {
        for name in ["a", "first name", "a/b", "a,b", "say \"hi\"", "end\\", "", "名前", "*", "x[0]"] {
            let path = Path::top("outer").child(name);
            assert_eq!(path.to_string().parse(), Ok(path));
        }
    }

    #[test]
    fn a_key_is_split_outside_quotes() {
        let key = Path::parse_key("tenant, /\"a,b\"/c").unwrap();
        assert_eq!(key, [Path::top("tenant"), Path::top("a,b").child("c")]);
        for bad in ["", "/a/", "/a,/a", "a,b,c,d", "/tags[0]", "/a/*", "/\"open"] {
            assert!(Path::parse_key(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn near_matches_are_close_or_absent() {
        let known = [Path::top("userId"), Path::top("geo").child("city")];
        assert_eq!(Path::top("user_id").nearest(&known), Some(&known[0]));
        assert_eq!(Path::top("city").nearest(&known), Some(&known[1]));
        assert_eq!(Path::top("price").nearest(&known), None);
    }
}
