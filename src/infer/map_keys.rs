//! Properties whose names are data, as in `"members": {"ann@example.com": "editor"}`. A report shows every path
//! that it knows of, so these are left out before anything is guessed.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use super::harmless::is_opaque;
use crate::data::Path;
use crate::data::looks::is_email;
use crate::profile::{PathProfile, Profile};

/// A name of nothing but this many digits is a phone, card or national number.
const LEAST_DIGITS: usize = 9;
/// A longer run is looked at in pieces of the length of a GUID.
const TOKEN_BYTES: usize = 36;
const LEAST_DIGITS_IN_DATA: usize = 4;
/// Documents of several types have some top-level properties that most lack, but not this many.
const LEAST_RARE_AT_TOP_LEVEL: usize = 12;
/// Two objects of one shape are a billing and a shipping address. This many are records under their names.
const LEAST_ALIKE: usize = 3;

/// Which names to leave out, other than those of `named`, which the user has typed.
#[derive(Clone, Copy)]
pub enum Withholding<'a> {
    Nothing,
    /// Those that look like addresses, long numbers or tokens.
    Personal {
        named: &'a [Path],
    },
    /// Also every name in an object that looks like a map.
    AllData {
        named: &'a [Path],
    },
}

impl Withholding<'_> {
    /// The ids of the paths to leave out.
    pub(super) fn paths(self, profile: &Profile) -> HashSet<u64> {
        let (Self::Personal { named } | Self::AllData { named }) = self else { return HashSet::new() };
        let all: Vec<&PathProfile> = profile.paths.iter().chain(&profile.non_scalar_paths).collect();
        let mut members_of = BTreeMap::<&[Arc<str>], Vec<&PathProfile>>::new();
        for facts in &all {
            members_of.entry(&facts.path.names()[..facts.path.names().len() - 1]).or_default().push(facts);
        }
        let present: BTreeMap<&[Arc<str>], u64> =
            all.iter().map(|facts| (facts.path.names(), facts.kinds.total())).collect();

        let is_strict = matches!(self, Self::AllData { .. });
        let mut entries = HashSet::new();
        for (&object, members) in &members_of {
            let objects = present.get(object).copied().unwrap_or(profile.totals.weight.documents);
            let is_rare = |facts: &PathProfile| facts.kinds.total() * 2 < objects;
            let rare = members.iter().filter(|facts| is_rare(facts)).count();
            let is_map = is_strict
                && if object.is_empty() {
                    rare >= LEAST_RARE_AT_TOP_LEVEL
                } else {
                    let are_all_optional = members.iter().all(|facts| facts.kinds.total() * 10 < objects * 9);
                    (rare > 1 && rare * 2 >= members.len()) || (members.len() > 1 && are_all_optional)
                };
            let inner_names = |facts: &PathProfile| {
                let inner = members_of.get(facts.path.names())?;
                Some(BTreeSet::from_iter(inner.iter().map(|inner| inner.path.name())))
            };
            let mut alike = BTreeMap::<_, usize>::new();
            for names in members.iter().filter(|_| is_strict).filter_map(|facts| inner_names(facts)) {
                *alike.entry(names).or_default() += 1;
            }
            let is_one_of_many_alike = |facts: &PathProfile| {
                is_strict && inner_names(facts).is_some_and(|names| alike[&names] >= LEAST_ALIKE)
            };
            let is_entry = |facts: &&&PathProfile| {
                let name = facts.path.name();
                is_contact_or_number(name)
                    || (is_token(name) && (is_rare(facts) || !object.is_empty()))
                    || (is_strict && !object.is_empty() && !is_programmers(name))
                    || is_one_of_many_alike(facts)
                    || (is_map && (is_rare(facts) || !object.is_empty()))
            };
            entries.extend(members.iter().filter(is_entry).map(|facts| facts.path.names()));
        }
        let is_in_entry =
            |path: &Path| (1..=path.names().len()).any(|depth| entries.contains(&path.names()[..depth]));
        let is_named = |path: &Path| named.iter().any(|named| named.is_within(path));
        all.iter()
            .map(|facts| &facts.path)
            .filter(|path| is_in_entry(path) && !is_named(path))
            .map(Path::id)
            .collect()
    }
}

/// A column's name may be any text, but one inside an object is mostly a word that code can use.
fn is_programmers(name: &str) -> bool {
    !name.contains(' ') && name.bytes().filter(u8::is_ascii_digit).count() < LEAST_DIGITS_IN_DATA
}

/// Whether a name has a long run of random letters and digits in it.
fn is_token(name: &str) -> bool {
    let mut runs = name.split(['.', '_']).flat_map(|run| run.as_bytes().chunks(TOKEN_BYTES));
    runs.any(|run| str::from_utf8(run).is_ok_and(is_opaque))
}

fn is_contact_or_number(name: &str) -> bool {
    let digits = name.bytes().filter(u8::is_ascii_digit).count();
    is_email(name)
        || name.parse::<std::net::IpAddr>().is_ok()
        || (digits >= LEAST_DIGITS && !name.contains(|c: char| c.is_alphabetic() || c == ':'))
}
