//! Finds NaN and infinity, which a table can hold and JSON cannot.

use arrow_array::cast::AsArray;
use arrow_array::types::{Float16Type, Float32Type, Float64Type};
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType};
use arrow_buffer::ArrowNativeType;
use arrow_schema::DataType;

/// The rows that hold such a number at any depth. A row may come more than once.
pub fn rows(array: &ArrayRef) -> Vec<usize> {
    let mut found = match array.data_type() {
        DataType::Float64 => among::<Float64Type>(array, f64::is_finite),
        DataType::Float32 => among::<Float32Type>(array, f32::is_finite),
        DataType::Float16 => among::<Float16Type>(array, |number| number.is_finite()),
        DataType::Struct(_) => array.as_struct().columns().iter().flat_map(rows).collect(),
        DataType::List(_) => in_lists(array.as_list::<i32>().offsets(), array.as_list::<i32>().values()),
        DataType::LargeList(_) => in_lists(array.as_list::<i64>().offsets(), array.as_list::<i64>().values()),
        DataType::Map(..) => in_lists(array.as_map().offsets(), array.as_map().values()),
        &DataType::FixedSizeList(_, length) => {
            rows(array.as_fixed_size_list().values()).into_iter().map(|item| item / length as usize).collect()
        }
        _ => Vec::new(),
    };
    found.retain(|&row| array.is_valid(row));
    found
}

fn among<T: ArrowPrimitiveType>(array: &ArrayRef, is_finite: impl Fn(T::Native) -> bool) -> Vec<usize> {
    let numbers = array.as_primitive::<T>().values();
    // A fold has no early exit, and so is compiled to vector instructions.
    if numbers.iter().fold(true, |all, &number| all & is_finite(number)) {
        return Vec::new();
    }
    (0..numbers.len()).filter(|&row| !is_finite(numbers[row])).collect()
}

fn in_lists(offsets: &[impl ArrowNativeType], all_items: &ArrayRef) -> Vec<usize> {
    let (first, end) = (offsets[0].as_usize(), offsets[offsets.len() - 1].as_usize());
    let row_of = |item: usize| offsets.partition_point(|offset| offset.as_usize() <= first + item) - 1;
    rows(&all_items.slice(first, end - first)).into_iter().map(row_of).collect()
}
