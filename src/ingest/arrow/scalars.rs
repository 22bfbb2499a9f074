//! Arrow scalars as JSON values: dates become ISO 8601 strings, and bytes become text or base64.

use arrow_array::cast::AsArray;
use arrow_array::types::{
    Date32Type, Decimal128Type, Float16Type, Float32Type, Float64Type, Int32Type, Int64Type,
    IntervalMonthDayNanoType,
};
use arrow_array::{
    Array, ArrayRef, StringArray, downcast_dictionary_array, downcast_integer_array, downcast_temporal_array,
};
use arrow_buffer::ArrowNativeType;
use arrow_cast::display::array_value_to_string;
use arrow_schema::{DataType, IntervalUnit, TimeUnit};
use base64::prelude::{BASE64_STANDARD, Engine};

use crate::cosmos::limits::SAFE_INTEGER;
use crate::data::{Value, ValueHash};
use crate::ingest::json::escaped_length;
use crate::ingest::spelling::{clock_text, day_text, interval_text, time_text, uuid_text};
use crate::machine::vectorised;

/// A dictionary's values, hashed and sized once.
#[derive(Default)]
pub struct Dictionary {
    values: Option<ArrayRef>,
    encoded: Vec<(ValueHash, u32)>,
    pub has_json_strings: bool,
}

impl Dictionary {
    pub fn prepare(&mut self, values: &ArrayRef) {
        if !self.values.as_ref().is_some_and(|known| known.to_data().ptr_eq(&values.to_data())) {
            let mut encoded = Encoded::default();
            encoded.fill(values, None);
            self.encoded = encoded.hashes.into_iter().zip(encoded.bytes).collect();
            self.has_json_strings = has_json_strings(values);
            self.values = Some(values.clone());
        }
    }
}

/// Each row's hash and JSON length.
#[derive(Default)]
pub struct Encoded {
    pub hashes: Vec<ValueHash>,
    pub bytes: Vec<u32>,
}

impl Encoded {
    pub fn fill(&mut self, array: &ArrayRef, dictionary: Option<&Dictionary>) {
        self.hashes.resize(array.len(), ValueHash::NULL);
        self.bytes.resize(array.len(), 0);
        vectorised(
            #[inline(always)]
            || self.fill_ignoring_nulls(array, dictionary),
        );
        for row in array
            .nulls()
            .filter(|nulls| nulls.null_count() > 0)
            .map(|nulls| !nulls.inner())
            .iter()
            .flat_map(|nulls| nulls.set_indices())
        {
            (self.hashes[row], self.bytes[row]) = (ValueHash::NULL, 4);
        }
    }

    #[inline(always)]
    fn set<T>(&mut self, values: impl IntoIterator<Item = T>, encode: impl Fn(T) -> (ValueHash, u32)) {
        for ((hash, bytes), value) in self.hashes.iter_mut().zip(&mut self.bytes).zip(values) {
            (*hash, *bytes) = encode(value);
        }
    }

    #[inline(always)]
    fn fill_ignoring_nulls(&mut self, array: &ArrayRef, dictionary: Option<&Dictionary>) {
        match (array.data_type(), dictionary) {
            (DataType::Dictionary(keys, _), Some(Dictionary { encoded, .. }))
                if **keys == DataType::Int32 =>
            {
                // The key under a null can be anything.
                let entry = |&key: &i32| encoded.get(key as usize).copied().unwrap_or((ValueHash::NULL, 4));
                self.set(array.as_dictionary::<Int32Type>().keys().values().iter(), entry);
            }
            (DataType::Utf8, _) => {
                let strings = array.as_string::<i32>();
                let (is_plain, buffer) = (is_plain(strings), strings.value_data());
                self.set(
                    strings.offsets().windows(2),
                    #[inline(always)]
                    |bounds| {
                        let (rest, length) =
                            (&buffer[bounds[0] as usize..], (bounds[1] - bounds[0]) as usize);
                        (
                            ValueHash::of_prefix(rest, length),
                            if is_plain { length + 2 } else { escaped_length(&rest[..length]) } as u32,
                        )
                    },
                );
            }
            (DataType::Int32, _) => self
                .set(array.as_primitive::<Int32Type>().values().iter().map(|&value| value.into()), integer),
            (DataType::Int64, _) => {
                self.set(array.as_primitive::<Int64Type>().values().iter().copied(), integer)
            }
            (DataType::Float64, _) => {
                let values = array.as_primitive::<Float64Type>().values().iter();
                self.set(
                    values,
                    #[inline(always)]
                    |&value| (ValueHash::of_number(value), number_length(value)),
                );
            }
            (DataType::Boolean, _) => self
                .set(array.as_boolean().values(), |value| (ValueHash::of_bool(value), 5 - u32::from(value))),
            _ => self.set(0..array.len(), |row| encode(&value(array, row))),
        }
    }
}

/// Each row's JSON length. Strings inside arrays are many, and need no hash.
pub fn lengths(array: &ArrayRef) -> Vec<u32> {
    if let Some(strings) =
        array.as_string_opt().filter(|strings| strings.null_count() == 0 && is_plain(strings))
    {
        return strings.offsets().lengths().map(|length| length as u32 + 2).collect();
    }
    let mut encoded = Encoded::default();
    encoded.fill(array, None);
    encoded.bytes
}

#[inline(always)]
fn integer(value: i64) -> (ValueHash, u32) {
    let is_safe = value.unsigned_abs() <= SAFE_INTEGER;
    (
        if is_safe {
            ValueHash::of_ordinary_number(value as f64)
        } else {
            Value::integer(value.into()).hash()
        },
        integer_length(value),
    )
}

/// Whether no string needs an escape. One look at the whole buffer is cheaper than one at each string.
fn is_plain(strings: &StringArray) -> bool {
    let offsets = strings.offsets();
    let all = &strings.values()[offsets[0] as usize..offsets[strings.len()] as usize];
    all.chunks(4096).all(|chunk| escaped_length(chunk) == chunk.len() + 2)
}

fn encode(value: &Value) -> (ValueHash, u32) {
    let bytes = match *value {
        Value::Number(number) => number_length(number),
        Value::UnsafeInteger(integer) => itoa::Buffer::new().format(integer).len() as u32,
        Value::String(ref text) => escaped_length(text.as_bytes()) as u32,
        Value::Bool(false) => 5,
        _ => 4,
    };
    (value.hash(), bytes)
}

#[inline(always)]
fn integer_length(value: i64) -> u32 {
    // A number's bits leave two choices for its digits, and one comparison settles it with no branch.
    const BY_BITS: [(u64, u32); 64] = {
        let (mut table, mut bit) = ([(0, 0); 64], 0);
        while bit < 64 {
            let digits = (1u64 << bit).ilog10() + 1;
            table[bit] = (10u64.pow(digits), digits);
            bit += 1;
        }
        table
    };
    let (next_power, digits) = BY_BITS[(value.unsigned_abs() | 1).ilog2() as usize];
    digits + u32::from(value.unsigned_abs() >= next_power) + u32::from(value < 0)
}

#[inline(always)]
fn number_length(value: f64) -> u32 {
    // Most numbers are prices or readings with a few decimals, and need no printing to be measured.
    let scaled = (value.abs() * 1e4 + 0.5) as i64;
    if scaled < 1 << 46 && scaled as f64 / 1e4 == value.abs() {
        let fraction = (scaled % 10_000) as u32;
        let decimals: u32 =
            [10, 100, 1000, 10_000].iter().map(|unit| u32::from(!fraction.is_multiple_of(*unit))).sum();
        return integer_length(scaled / 10_000) + u32::from(value < 0.0) + decimals + u32::from(decimals > 0);
    }
    zmij::Buffer::new().format(value).trim_end_matches(".0").len() as u32
}

pub fn value(array: &dyn Array, row: usize) -> Value<'_> {
    let parsed = |text: &str| {
        text.parse().map_or_else(|_| Value::Number(text.parse().unwrap_or(f64::NAN)), Value::integer)
    };
    let shown = || array_value_to_string(array, row).unwrap_or_default();
    if array.is_null(row) {
        return Value::Null;
    }
    match array.data_type() {
        DataType::Utf8 => Value::String(array.as_string::<i32>().value(row).into()),
        DataType::LargeUtf8 => Value::String(array.as_string::<i64>().value(row).into()),
        DataType::Utf8View => Value::String(array.as_string_view().value(row).into()),
        DataType::Dictionary(..) => downcast_dictionary_array!(
            array => value(array.values(), array.keys().value(row).as_usize()),
            _ => unreachable!("it is a dictionary")
        ),
        DataType::Null => Value::Null,
        DataType::Boolean => Value::Bool(array.as_boolean().value(row)),
        DataType::Float64 => Value::Number(array.as_primitive::<Float64Type>().value(row)),
        // Written as JSON, 1.1f32 is 1.1, not the 1.100000023841858 that widening gives.
        DataType::Float32 => {
            parsed(zmij::Buffer::new().format(array.as_primitive::<Float32Type>().value(row)))
        }
        DataType::Float16 => {
            parsed(zmij::Buffer::new().format(array.as_primitive::<Float16Type>().value(row).to_f32()))
        }
        &DataType::Decimal128(_, scale @ 1..=22)
            if let units = array.as_primitive::<Decimal128Type>().value(row)
                && units.unsigned_abs() <= SAFE_INTEGER.into() =>
        {
            Value::Number(units as i64 as f64 / 10f64.powi(scale.into()))
        }
        DataType::Decimal32(..)
        | DataType::Decimal64(..)
        | DataType::Decimal128(..)
        | DataType::Decimal256(..) => parsed(&shown()),
        DataType::Binary => bytes(array.as_binary::<i32>().value(row)),
        DataType::LargeBinary => bytes(array.as_binary::<i64>().value(row)),
        DataType::BinaryView => bytes(array.as_binary_view().value(row)),
        DataType::FixedSizeBinary(_) => {
            let fixed = array.as_fixed_size_binary().value(row);
            fixed.try_into().map_or_else(|_| bytes(fixed), |uuid| Value::String(uuid_text(uuid).into()))
        }
        DataType::Date32 => {
            Value::String(day_text(array.as_primitive::<Date32Type>().value(row).into()).into())
        }
        DataType::Interval(IntervalUnit::MonthDayNano) => {
            let interval = array.as_primitive::<IntervalMonthDayNanoType>().value(row);
            let seconds = interval.nanoseconds as f64 / 1e9;
            Value::String(interval_text(interval.months.into(), interval.days.into(), seconds).into())
        }
        DataType::Time32(unit) | DataType::Time64(unit) => {
            let ticks =
                || downcast_temporal_array!(array => array.value(row).to_i64(), _ => None).unwrap_or(0);
            let text = Some(shown()).filter(|text| text.starts_with(|c: char| c.is_ascii_digit()));
            Value::String(text.unwrap_or_else(|| clock_text(ticks() / ticks_per_second(*unit))).into())
        }
        DataType::Timestamp(unit, zone) => timestamp(array, row, *unit, zone.is_some()),
        _ => {
            downcast_integer_array!(array => Value::integer(array.value(row).into()), _ => Value::String(shown().into()))
        }
    }
}

fn bytes(bytes: &[u8]) -> Value<'_> {
    Value::String(str::from_utf8(bytes).map_or_else(|_| BASE64_STANDARD.encode(bytes).into(), Into::into))
}

fn ticks_per_second(unit: TimeUnit) -> i64 {
    match unit {
        TimeUnit::Second => 1,
        TimeUnit::Millisecond => 1_000,
        TimeUnit::Microsecond => 1_000_000,
        TimeUnit::Nanosecond => 1_000_000_000,
    }
}

fn timestamp(array: &dyn Array, row: usize, unit: TimeUnit, is_utc: bool) -> Value<'static> {
    use arrow_array::types::{
        TimestampMicrosecondType, TimestampMillisecondType, TimestampNanosecondType, TimestampSecondType,
    };
    let ticks = match unit {
        TimeUnit::Second => array.as_primitive::<TimestampSecondType>().value(row),
        TimeUnit::Millisecond => array.as_primitive::<TimestampMillisecondType>().value(row),
        TimeUnit::Microsecond => array.as_primitive::<TimestampMicrosecondType>().value(row),
        TimeUnit::Nanosecond => array.as_primitive::<TimestampNanosecondType>().value(row),
    };
    let per_second = ticks_per_second(unit);
    let nanoseconds = ticks.rem_euclid(per_second) * (1_000_000_000 / per_second);
    let mut text = time_text(ticks.div_euclid(per_second), nanoseconds as i32, None);
    text.extend(is_utc.then_some('Z'));
    Value::String(text.into())
}

pub fn looks_like_json(text: &[u8]) -> bool {
    matches!(text, [b'{', .., b'}'] | [b'[', .., b']'])
}

pub fn has_json_strings(array: &ArrayRef) -> bool {
    match array.data_type() {
        DataType::Utf8 => {
            let strings = array.as_string::<i32>();
            let (offsets, buffer) = (strings.offsets(), strings.value_data());
            let opens = |start: &i32| buffer.get(*start as usize).is_some_and(|first| first | 0x20 == b'{');
            offsets.iter().any(opens) && strings.iter().flatten().any(|text| looks_like_json(text.as_bytes()))
        }
        DataType::LargeUtf8 | DataType::Utf8View => (0..array.len())
            .any(|row| matches!(value(array, row), Value::String(text) if looks_like_json(text.as_bytes()))),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_are_sized_by_their_shortest_spelling() {
        for spelt in
            ["0", "150", "-0.5", "19.99", "0.0001", "1234.5678", "0.30000000000000004", "-90", "1e+21"]
        {
            assert_eq!(super::number_length(spelt.parse().unwrap()) as usize, spelt.len(), "{spelt}");
        }
    }
}
