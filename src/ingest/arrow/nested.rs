//! The JSON size of lists, maps and whatever is inside them.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, StructArray};
use arrow_schema::DataType;

use super::lists::Lists;
use super::scalars;
use crate::ingest::json::escaped_length;

#[derive(Clone, Copy)]
pub struct Size {
    pub bytes: u32,
    pub leaves: u32,
    pub depth: u32,
}

impl Size {
    const NULL: Self = Self::scalar(4);

    #[inline(always)]
    pub const fn scalar(bytes: u32) -> Self {
        Self { bytes, leaves: 1, depth: 0 }
    }

    /// A container before its items are added. Each item brings a comma, and the last one's closes it.
    fn container(is_empty: bool) -> Self {
        Self { bytes: 1 + u32::from(is_empty), leaves: 0, depth: 1 }
    }

    pub fn of_braces(object: &StructArray, row: usize) -> Self {
        if object.is_null(row) { Self::NULL } else { Self::container(object.num_columns() == 0) }
    }

    fn with(self, item: Self) -> Self {
        Self {
            bytes: self.bytes + item.bytes + 1,
            leaves: self.leaves + item.leaves,
            depth: self.depth.max(item.depth + 1),
        }
    }

    fn named(self, name_bytes: u32) -> Self {
        Self { bytes: self.bytes + name_bytes + 1, ..self }
    }
}

fn of_lists(lists: &Lists, rows: usize) -> Vec<Size> {
    let items = match lists.items.as_struct_opt().filter(|_| lists.is_map) {
        Some(entries) => {
            let (names, values) = (entries.column(0), entries.column(1));
            let quotes = if names.data_type().is_numeric() { 2 } else { 0 };
            let members = sizes(names).into_iter().zip(sizes(values));
            members.map(|(name, value)| value.named(name.bytes + quotes)).collect()
        }
        None => sizes(&lists.items),
    };
    let list =
        |items: &[Size]| items.iter().fold(Size::container(items.is_empty()), |list, &item| list.with(item));
    (0..rows).map(|row| list(&items[lists.range(row)])).collect()
}

pub fn sizes(array: &ArrayRef) -> Vec<Size> {
    let mut result = match array.data_type() {
        DataType::Struct(fields) => {
            let mut objects = vec![Size::container(fields.is_empty()); array.len()];
            for (field, member) in fields.iter().zip(array.as_struct().columns()) {
                let name_bytes = escaped_length(field.name().as_bytes()) as u32;
                objects
                    .iter_mut()
                    .zip(sizes(member))
                    .for_each(|(object, size)| *object = object.with(size.named(name_bytes)));
            }
            objects
        }
        _ => match Lists::of(array) {
            Some(lists) => of_lists(&lists, array.len()),
            None => return scalars::lengths(array).into_iter().map(Size::scalar).collect(),
        },
    };
    if let Some(nulls) = array.nulls() {
        result
            .iter_mut()
            .zip(nulls)
            .filter(|(_, is_valid)| !is_valid)
            .for_each(|(size, _)| *size = Size::NULL);
    }
    result
}
