//! For each rule: how many documents break it, and where.

use std::io::{self, Write};

use super::sorter::Sorter;
use crate::data::Place;
use crate::error::Result;
use crate::finding::Rule;
use crate::ingest::Source;

const EXAMPLES: usize = 5;

#[derive(Clone, Default)]
pub struct Occurrences {
    pub count: u64,
    /// In order.
    pub first: Vec<Place>,
}

impl Occurrences {
    fn note(&mut self, place: Place) {
        if self.first.len() < EXAMPLES || place < self.first[EXAMPLES - 1] {
            self.first.insert(self.first.partition_point(|known| *known < place), place);
            self.first.truncate(EXAMPLES);
        }
    }
}

pub struct Offences {
    by_rule: [Occurrences; Self::RULES.len()],
    every_place: Option<Sorter>,
}

impl Offences {
    /// The rules that are checked on every document, in the order in which to fix them.
    pub const RULES: [Rule; 14] = {
        use Rule::*;
        [
            MissingKey,
            NullKey,
            NonScalarKey,
            KeyTooLong,
            MixedTypeKey,
            UnsafeIntegerKey,
            MissingId,
            InvalidId,
            DuplicateId,
            ItemTooLarge,
            NestingTooDeep,
            EmptyKey,
            KeyVariants,
            IdInSeveralPartitions,
        ]
    };

    pub fn new(keep_places: bool) -> Self {
        Self { by_rule: Default::default(), every_place: keep_places.then(Sorter::default) }
    }

    pub fn add(&mut self, rule: Rule, place: Place) -> io::Result<()> {
        let index = Self::RULES.iter().position(|known| *known == rule).expect("a rule for documents");
        self.by_rule[index].count += 1;
        self.by_rule[index].note(place);
        self.every_place.as_mut().map_or(Ok(()), |sorter| sorter.push([place.0, index as u64, 0]))
    }

    pub fn merge(&mut self, other: Self) {
        for (mine, theirs) in self.by_rule.iter_mut().zip(other.by_rule) {
            mine.count += theirs.count;
            theirs.first.into_iter().for_each(|place| mine.note(place));
        }
        if let (Some(mine), Some(theirs)) = (&mut self.every_place, other.every_place) {
            mine.merge(theirs);
        }
    }

    pub fn found(&self) -> impl Iterator<Item = (Rule, &Occurrences)> {
        Self::RULES.into_iter().zip(&self.by_rule).filter(|(_, occurrences)| occurrences.count > 0)
    }

    pub fn into_places(self, input: &dyn Source) -> Places {
        let quoted = |name: &str| serde_json::Value::from(name).to_string();
        Places(self.every_place.map(|sorter| (sorter, input.parts().into_iter().map(quoted).collect())))
    }
}

/// Every offence, and each file's name as JSON.
#[derive(Debug, Default)]
pub struct Places(Option<(Sorter, Vec<String>)>);

impl Places {
    pub fn write(self, out: &mut dyn Write) -> Result<()> {
        let Some((sorter, files)) = self.0 else { return Ok(()) };
        let rules = Offences::RULES.map(Rule::name);
        for bin in sorter.into_bins() {
            bin.for_each(|[place, rule, _]| {
                let (place, rule) = (Place(place), &rules[rule as usize]);
                writeln!(out, r#"{{"file":{},"line":{},"rule":"{rule}"}}"#, files[place.file()], place.line())
            })?;
        }
        Ok(())
    }
}
