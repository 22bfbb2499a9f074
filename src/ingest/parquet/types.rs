//! The Arrow type that each column is read as, where the library's own choice is slow or loses something.

use std::sync::Arc;

use arrow_schema::extension::EXTENSION_TYPE_NAME_KEY;
use arrow_schema::{DataType, FieldRef, Fields, TimeUnit};
use parquet::arrow::{FieldLevels, ProjectionMask, parquet_to_arrow_field_levels, parquet_to_arrow_schema};
use parquet::basic::{ConvertedType, Encoding, Type as Physical};
use parquet::errors::Result;
use parquet::file::metadata::{ColumnChunkMetaData, RowGroupMetaData};
use parquet::schema::types::{SchemaDescriptor, Type, TypePtr};

use crate::ingest::arrow::INTERVAL_EXTENSION;

pub fn field_levels(group: &RowGroupMetaData) -> Result<FieldLevels> {
    let has_intervals = group.columns().iter().any(is_interval);
    let respelt =
        has_intervals.then(|| without_intervals(&group.schema_descr().root_schema_ptr())).transpose()?;
    let respelt = respelt.map(SchemaDescriptor::new);
    let descriptor = respelt.as_ref().unwrap_or(group.schema_descr());
    let mut leaves = group.columns().iter();
    let schema = parquet_to_arrow_schema(descriptor, None)?;
    let fields: Fields = schema.fields().iter().map(|field| best_type(field, false, &mut leaves)).collect();
    parquet_to_arrow_field_levels(descriptor, ProjectionMask::all(), Some(&fields))
}

fn is_interval(leaf: &ColumnChunkMetaData) -> bool {
    leaf.column_descr().converted_type() == ConvertedType::INTERVAL
}

/// The library drops an interval's months, so it is shown only the twelve bytes.
fn without_intervals(node: &TypePtr) -> Result<TypePtr> {
    Ok(Arc::new(match &**node {
        Type::GroupType { basic_info, fields } => Type::GroupType {
            basic_info: basic_info.clone(),
            fields: fields.iter().map(without_intervals).collect::<Result<_>>()?,
        },
        Type::PrimitiveType { basic_info, physical_type, type_length, .. }
            if basic_info.converted_type() == ConvertedType::INTERVAL =>
        {
            let bytes =
                Type::primitive_type_builder(basic_info.name(), *physical_type).with_length(*type_length);
            bytes.with_repetition(basic_info.repetition()).build()?
        }
        Type::PrimitiveType { .. } => return Ok(node.clone()),
    }))
}

/// Keeps dictionaries, so that a value is hashed once, and reads INT96 in a unit that holds any year. Nothing is hashed
/// inside a list, and a Variant has to stay as it is stored.
fn best_type<'a>(
    field: &FieldRef,
    is_inner: bool,
    leaves: &mut impl Iterator<Item = &'a ColumnChunkMetaData>,
) -> FieldRef {
    let is_inner = is_inner || field.extension_type_name().is_some();
    let mut field = field.as_ref().clone();
    let data_type = match field.data_type().clone() {
        DataType::Struct(fields) => {
            DataType::Struct(fields.iter().map(|field| best_type(field, is_inner, leaves)).collect())
        }
        DataType::List(item) => DataType::List(best_type(&item, true, leaves)),
        DataType::Map(entries, is_sorted) => DataType::Map(best_type(&entries, true, leaves), is_sorted),
        plain => match leaves.next() {
            Some(leaf) if leaf.column_type() == Physical::INT96 => {
                DataType::Timestamp(TimeUnit::Microsecond, None)
            }
            Some(leaf) if plain == DataType::Utf8 && !is_inner && is_all_dictionary(leaf) => {
                DataType::Dictionary(DataType::Int32.into(), DataType::Utf8.into())
            }
            Some(leaf) if is_interval(leaf) => {
                field
                    .metadata_mut()
                    .insert(EXTENSION_TYPE_NAME_KEY.to_string(), INTERVAL_EXTENSION.to_string());
                plain
            }
            _ => plain,
        },
    };
    Arc::new(field.with_data_type(data_type))
}

fn is_all_dictionary(leaf: &ColumnChunkMetaData) -> bool {
    let data_pages = leaf.page_encoding_stats_mask().unwrap_or(leaf.encodings_mask());
    !data_pages.is_set(Encoding::PLAIN)
        && (data_pages.is_set(Encoding::RLE_DICTIONARY) || data_pages.is_set(Encoding::PLAIN_DICTIONARY))
}
