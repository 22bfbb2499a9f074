//! Finds NaN and infinity, which a table can hold and JSON cannot.

use arrow_array::cast::AsArray;
use arrow_array::types::{Float16Type, Float32Type, Float64Type};
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType};
use arrow_schema::DataType;

use super::lists::Lists;

/// The rows that hold such a number at any depth. A row may come more than once.
pub fn rows(array: &ArrayRef) -> Vec<usize> {
    let mut found = match array.data_type() {
        DataType::Float64 => among::<Float64Type>(array, f64::is_finite),
        DataType::Float32 => among::<Float32Type>(array, f32::is_finite),
        DataType::Float16 => among::<Float16Type>(array, |number| number.is_finite()),
        DataType::Struct(_) => array.as_struct().columns().iter().flat_map(rows).collect(),
        _ => Lists::of(array).map_or(Vec::new(), |lists| {
            rows(&lists.items).into_iter().map(|item| lists.row_of(item)).collect()
        }),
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
