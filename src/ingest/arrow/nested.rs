//! The JSON size of lists, maps and whatever is inside them.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, StructArray};
use arrow_buffer::ArrowNativeType;
use arrow_schema::DataType;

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

fn part(array: &ArrayRef, range: Range<usize>) -> Vec<Size> {
    sizes(&array.slice(range.start, range.len()))
}

/// A slice of lists still refers to all the items of the whole, so `items` is asked for just its own.
fn lists<O: ArrowNativeType>(offsets: &[O], items: impl FnOnce(Range<usize>) -> Vec<Size>) -> Vec<Size> {
    let first = offsets[0].as_usize();
    let items = items(first..offsets[offsets.len() - 1].as_usize());
    let list =
        |items: &[Size]| items.iter().fold(Size::container(items.is_empty()), |list, &item| list.with(item));
    offsets
        .windows(2)
        .map(|bounds| list(&items[bounds[0].as_usize() - first..bounds[1].as_usize() - first]))
        .collect()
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
        DataType::List(_) => {
            lists(array.as_list::<i32>().offsets(), |range| part(array.as_list::<i32>().values(), range))
        }
        DataType::LargeList(_) => {
            lists(array.as_list::<i64>().offsets(), |range| part(array.as_list::<i64>().values(), range))
        }
        &DataType::FixedSizeList(_, length) => {
            let offsets: Vec<i32> = (0..=array.len() as i32).map(|row| row * length).collect();
            lists(&offsets, |range| part(array.as_fixed_size_list().values(), range))
        }
        DataType::Map(..) => {
            let map = array.as_map();
            let quotes = if map.key_type().is_numeric() { 2 } else { 0 };
            lists(map.offsets(), |range| {
                let members = part(map.keys(), range.clone()).into_iter().zip(part(map.values(), range));
                members.map(|(name, value)| value.named(name.bytes + quotes)).collect()
            })
        }
        _ => {
            return scalars::lengths(array).into_iter().map(Size::scalar).collect();
        }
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
