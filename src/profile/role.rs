//! What each path is for. A key has to be something that callers know and never change, and the paths that
//! spread best (prices, readings, text) are neither.

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use super::dependency::determines;
use super::names::Hint;
use super::paths::PathProfile;
use super::sample::Sample;
use super::shape::{Looks, Shape};

/// With fewer values than this, a code is a category.
const FEW_VALUES: u64 = 8;
/// Percentages, ages and levels have at most this many values.
const SMALL_SCALE: u64 = 101;

/// What a path is for, judged from its values and then its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// Names one thing: a customer, a device, the document itself.
    Identifier,
    /// One of a set of labels: a status, a country.
    Category,
    /// A date or a time.
    Time,
    /// An e-mail address, a person's name, a phone number.
    Personal,
    /// Prose, a title or a URL.
    Text,
    /// A price, a count or a reading.
    Measure,
    /// Assigned by the database.
    System,
}

/// Sorts the paths into document order, and fills in what the sample says about them.
pub fn assign(paths: &mut [PathProfile], sample: &Sample) {
    paths.sort_by(|a, b| {
        sample.rank(&a.path).total_cmp(&sample.rank(&b.path)).then_with(|| a.path.cmp(&b.path))
    });
    let looks: Vec<Looks> = paths.par_iter_mut().map(|path| inspect(path, sample)).collect();
    // A unique e-mail address means that each document is a person, whose other properties describe them.
    let is_person_table = paths
        .iter()
        .zip(&looks)
        .any(|(path, looks)| looks.shape == Shape::Contact && distinct_share(path) > 0.95);
    let is_clear_group = |(path, looks): (&PathProfile, &Looks)| {
        let is_coded = matches!(looks.shape, Shape::Code | Shape::Guid) && path.distinct.value >= FEW_VALUES;
        !path.is_unique
            && path.filled() > 0.5
            && (path.hint.is_identifier() || (is_coded && path.hint == Hint::None))
    };
    let has_clear_group = paths.iter().zip(&looks).any(is_clear_group);

    let (mut is_leading, mut has_repeated) = (true, false);
    for index in 0..paths.len() {
        let place = Place { is_leading, is_first: index == 0, has_repeated, is_person_table };
        let role = evident(&paths[index], &looks[index], place)
            .unwrap_or_else(|| inferred(index, place, paths, &looks, sample));
        let path = &mut paths[index];
        (path.role, path.is_leading) = (role, is_leading);
        path.is_personal |= role == Role::Personal;
        has_repeated |= role == Role::Identifier && !path.is_unique;
        let is_in_passing = role == Role::System
            || path.distinct.value <= 1
            || (role == Role::Time && !has_repeated && !has_clear_group);
        is_leading &= role == Role::Identifier || is_in_passing;
    }
    if !has_repeated && !is_person_table {
        promote_an_integer(paths, &looks, sample);
    }

    let preference = |path: &PathProfile| {
        (
            !path.path.is_id(),
            !path.path.is_spelt_like_id(),
            !path.hint.is_identifier(),
            path.path.names().len(),
        )
    };
    let can_identify = |path: &&mut PathProfile| {
        path.role == Role::Identifier
            && path.filled() > 0.5
            && (path.path.is_id() || path.is_unique && path.filled() > 0.99)
    };
    if let Some(path) = paths.iter_mut().filter(can_identify).min_by_key(|path| preference(path)) {
        path.is_identity = true;
    }
}

fn inspect(path: &mut PathProfile, sample: &Sample) -> Looks {
    let (looks, repeats) = (Looks::of(sample.column(&path.path)), sample.repeats(&path.path));
    if sample.is_whole() {
        path.distinct = crate::sketch::Estimate::exact(repeats.values as u64);
    }
    // A stray duplicate does not make an id a grouping.
    let has_no_repeats = repeats.pairs.len() * 1000 <= sample.rows() && path.scalars() > 0;
    path.is_unique = has_no_repeats && path.distinct.high as f64 >= 0.999 * path.scalars() as f64;
    path.top_share = repeats.top_rows as f64 / sample.rows() as f64;
    path.is_personal = looks.has_contacts || path.hint == Hint::Personal || Hint::says_handle(&path.path);
    path.is_coarse = looks.is_whole_days;
    looks
}

fn distinct_share(path: &PathProfile) -> f64 {
    path.distinct.value as f64 / path.scalars() as f64
}

fn is_mostly_distinct(path: &PathProfile) -> bool {
    distinct_share(path) > 0.5 && path.distinct.value >= FEW_VALUES
}

#[derive(Clone, Copy)]
struct Place {
    is_first: bool,
    is_leading: bool,
    /// An identifier that groups documents comes earlier.
    has_repeated: bool,
    is_person_table: bool,
}

/// The role that the values or the name leave in no doubt.
fn evident(path: &PathProfile, looks: &Looks, place: Place) -> Option<Role> {
    let is_serial =
        looks.shape == Shape::Integer && place.is_first && path.is_unique && path.hint != Hint::Time;
    Some(match (looks.shape, path.hint) {
        _ if path.path.is_system() || path.path.name() == "_rev" => Role::System,
        _ if path.path.is_id() => Role::Identifier,
        (Shape::Bool | Shape::Empty, _) => Role::Category,
        (Shape::Contact, _) | (_, Hint::Personal) => Role::Personal,
        (Shape::Date, _) => Role::Time,
        (_, Hint::None | Hint::Time) if looks.is_epoch && !is_serial => Role::Time,
        (Shape::Fraction, _) => Role::Measure,
        (Shape::Text, _) if path.distinct.value >= FEW_VALUES || path.is_unique => Role::Text,
        (Shape::Text, _) => Role::Category,
        (Shape::Name, Hint::Owner) if is_mostly_distinct(path) => Role::Personal,
        (_, hint) if hint.is_identifier() => Role::Identifier,
        (Shape::Guid, _) => Role::Identifier,
        (Shape::Integer, Hint::Time) => Role::Time,
        (Shape::Integer, Hint::Measure) => Role::Measure,
        (_, Hint::Text) if is_mostly_distinct(path) => Role::Text,
        (_, Hint::Category | Hint::Text | Hint::Time | Hint::Measure) => Role::Category,
        _ => return None,
    })
}

/// With no help from the name: identifiers come first in a document, are dense, and have things follow from them.
fn inferred(index: usize, place: Place, all: &[PathProfile], all_looks: &[Looks], sample: &Sample) -> Role {
    let (path, looks) = (&all[index], &all_looks[index]);
    let values = path.distinct.value;
    let is_grouping = |other: &&PathProfile| !other.is_unique && other.filled() > 0.5;
    let others = || all.iter().filter(is_grouping).take(32);
    let has_children = || {
        others().any(|child| child.distinct.value > 2 * values && determines(sample, &child.path, &path.path))
    };
    // A score determines its own roundings and grades; an identifier determines things that have names.
    let has_attributes = || {
        let is_label = |(other, looks): &(&PathProfile, &Looks)| {
            let is_worded = matches!(looks.shape, Shape::Code | Shape::Guid | Shape::Handle | Shape::Name);
            is_grouping(other)
                && is_worded
                && other.top_share < 0.8
                && (2..values / 2).contains(&other.distinct.value)
        };
        all.iter()
            .zip(all_looks)
            .filter(is_label)
            .take(32)
            .any(|(label, _)| determines(sample, &path.path, &label.path))
    };
    let has_parent = || {
        let is_parent = |other: &&PathProfile| {
            other.role == Role::Identifier && (2..values).contains(&other.distinct.value)
        };
        others().filter(is_parent).any(|parent| determines(sample, &path.path, &parent.path))
    };
    let is_leading_parent = || place.is_leading && values >= 3 && has_children();
    let is_identifier = match looks.shape {
        Shape::Integer if looks.least < 0.0 || values < 3 => false,
        Shape::Integer if path.is_unique => place.is_leading,
        Shape::Integer if place.is_leading => {
            // A price that follows the id repeats only by chance, and so is nearly always different.
            let is_first_group = !place.has_repeated && !place.is_person_table && distinct_share(path) < 0.8;
            (values > FEW_VALUES && (is_first_group || has_parent() || has_attributes()))
                || is_leading_parent()
        }
        Shape::Integer => {
            values > SMALL_SCALE
                && !place.is_person_table
                && looks.most < 20.0 * values as f64
                && has_attributes()
        }
        Shape::Code if place.is_person_table => path.is_unique || (place.is_leading && values >= FEW_VALUES),
        Shape::Code => values >= FEW_VALUES || path.is_unique || is_leading_parent(),
        Shape::Handle => {
            is_mostly_distinct(path) || (place.is_leading && values > SMALL_SCALE) || is_leading_parent()
        }
        _ => place.is_leading && values >= FEW_VALUES && !place.has_repeated && has_children(),
    };
    match looks.shape {
        _ if is_identifier => Role::Identifier,
        Shape::Integer if values >= FEW_VALUES => Role::Measure,
        Shape::Name if is_mostly_distinct(path) => {
            if place.is_person_table {
                Role::Personal
            } else {
                Role::Text
            }
        }
        _ => Role::Category,
    }
}

/// When nothing else groups the documents, a repeated integer that counts up from a round number probably does.
fn promote_an_integer(paths: &mut [PathProfile], looks: &[Looks], sample: &Sample) {
    let is_counter = |(path, looks): &(&mut PathProfile, &Looks)| {
        let (values, width) = (path.distinct.value as f64, looks.most - looks.least);
        let start = 10f64.powi(looks.least.max(1.0).log10() as i32);
        let starts_round =
            looks.least >= 0.0 && (looks.least < 0.05 * width || looks.least - start < 0.05 * width);
        let is_unnamed_integer =
            looks.shape == Shape::Integer && path.role == Role::Measure && path.hint == Hint::None;
        let is_dense = values > SMALL_SCALE as f64 && (0.8 * width..1.3 * width).contains(&values);
        // A measure bunches round its mean, and an identifier does not.
        let is_flat = path.top_share * sample.rows() as f64 <= 12.0 + 2.0 * sample.rows() as f64 / values;
        is_unnamed_integer && starts_round && is_dense && is_flat && !is_mostly_distinct(path)
    };
    if let Some((path, _)) = paths.iter_mut().zip(looks).find(is_counter) {
        path.role = Role::Identifier;
    }
}
