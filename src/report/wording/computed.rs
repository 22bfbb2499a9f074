//! How to work out a key property that the documents do not have, or that their types fill in different ways.

use super::Masking;
use crate::data::{Key, Level, Path, Period, SYNTHETIC_PROPERTY};
use crate::infer::{Mixture, SharedProperty};

/// This is `None` unless the key is synthetic.
pub fn expression(key: &Key, masking: &Masking) -> Option<String> {
    match shared_property(key, masking) {
        Some((mixture, property)) => {
            Some(format!("{} = {}", property.path.name(), by_type(mixture, property, masking)?))
        }
        None => {
            let parts = Vec::from_iter(key.levels().iter().map(part));
            key.is_joined().then(|| format!("{SYNTHETIC_PROPERTY} = {}", parts.join(" + \"-\" + ")))
        }
    }
}

/// The level of a key that each type fills from a path of its own, if there is one.
pub fn shared_property<'a>(key: &Key, masking: &Masking<'a>) -> Option<(&'a Mixture, &'a SharedProperty)> {
    let mixture = masking.inferences.mixture.as_ref().filter(|_| !key.is_joined())?;
    Some((mixture, key.paths().into_iter().find_map(|path| mixture.property(path))?))
}

fn part(level: &Level) -> String {
    match level {
        Level::Path(path) => path.to_string(),
        Level::Bucket(path, Period::Month) => format!("utc_date({path}, \"yyyy-MM\")"),
        Level::Bucket(path, Period::Day) => format!("utc_date({path}, \"yyyy-MM-dd\")"),
        Level::Suffix(path, count) => format!("(crc32({path}) % {count} + 1)"),
    }
}

fn by_type(mixture: &Mixture, property: &SharedProperty, masking: &Masking) -> Option<String> {
    let otherwise = &property.path.by_type()?.otherwise;
    let mut cases: Vec<(&Path, Vec<String>)> = Vec::new();
    let types = (1..).zip(&mixture.types).zip(&property.sources);
    for ((number, one), source) in types.filter(|(_, source)| *source != otherwise) {
        let name = format!("\"{}\"", masking.numbered(&mixture.discriminator, &one.name, number));
        match cases.iter_mut().find(|(known, _)| *known == source) {
            Some((_, names)) => names.push(name),
            None => cases.push((source, vec![name])),
        }
    }
    let cases = cases
        .iter()
        .map(|(source, names)| format!("{source} if {} is {}, ", mixture.discriminator, names.join(" or ")));
    Some(format!("{}and otherwise {otherwise}", String::from_iter(cases)))
}
