//! Each of Arrow's kinds of list, and its map, as rows of items.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_buffer::ArrowNativeType;
use arrow_schema::{DataType, Field};

pub struct Lists<'a> {
    /// The items of all the rows, end to end. Those of a map are structs of a key and a value.
    pub items: ArrayRef,
    pub item: &'a Field,
    pub is_map: bool,
    /// Where each row's items start, and then where the last one's end.
    starts: Vec<usize>,
}

impl<'a> Lists<'a> {
    /// This is `None` for any other type of array.
    pub fn of(array: &'a ArrayRef) -> Option<Self> {
        fn widened(offsets: &[impl ArrowNativeType]) -> Vec<usize> {
            offsets.iter().map(|offset| offset.as_usize()).collect()
        }
        let (item, mut starts, all_items): (_, _, ArrayRef) = match array.data_type() {
            DataType::List(item) => {
                let lists = array.as_list::<i32>();
                (item, widened(lists.offsets()), lists.values().clone())
            }
            DataType::LargeList(item) => {
                let lists = array.as_list::<i64>();
                (item, widened(lists.offsets()), lists.values().clone())
            }
            DataType::FixedSizeList(item, length) => {
                let starts = (0..=array.len()).map(|row| row * *length as usize).collect();
                (item, starts, array.as_fixed_size_list().values().clone())
            }
            DataType::Map(entry, _) => {
                let map = array.as_map();
                (entry, widened(map.offsets()), Arc::new(map.entries().clone()))
            }
            _ => return None,
        };
        // A slice of lists still refers to all the items of the whole.
        let first = starts[0];
        starts.iter_mut().for_each(|start| *start -= first);
        let items = all_items.slice(first, starts[starts.len() - 1]);
        Some(Self { items, item, is_map: matches!(array.data_type(), DataType::Map(..)), starts })
    }

    /// The places of a row's items.
    pub fn range(&self, row: usize) -> Range<usize> {
        self.starts[row]..self.starts[row + 1]
    }

    pub fn row_of(&self, item: usize) -> usize {
        self.starts.partition_point(|&start| start <= item) - 1
    }
}
