//! Gives a data file's rows the table's columns: renamed, without those that were dropped or are hidden, with
//! nulls for those that were added, and with the partition values in their own types.
//!
//! The kernel's own transform would do so too, but it cannot keep the dictionaries that make Parquet quick to count.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{
    Array, ArrayRef, ListArray, MapArray, NullArray, RecordBatch, RecordBatchOptions, StructArray,
};
use arrow_schema::{DataType, Field, FieldRef, Fields, Schema};
use delta_kernel::engine::arrow_conversion::TryIntoArrow;
use delta_kernel::schema::{ColumnMetadataKey, DataType as DeltaType, SchemaRef, StructField, StructType};
use delta_kernel::table_features::ColumnMappingMode;
use delta_kernel::{KernelResult, Snapshot};
use parquet::arrow::PARQUET_FIELD_ID_META_KEY;
use parquet::variant::VariantType;

pub struct Columns {
    schema: SchemaRef,
    mapping: ColumnMappingMode,
    partitions: Vec<String>,
}

type Column = (FieldRef, ArrayRef);

impl Columns {
    pub fn of(snapshot: &Snapshot) -> Self {
        let configuration = snapshot.table_configuration();
        Self {
            schema: snapshot.schema(),
            mapping: configuration.column_mapping_mode(),
            partitions: configuration.logical_partition_columns().to_vec(),
        }
    }

    pub fn conform(
        &self,
        batch: &RecordBatch,
        partition_values: &HashMap<String, String>,
    ) -> KernelResult<RecordBatch> {
        let stored = StructArray::from(batch.clone());
        let column = |wanted: &StructField| match wanted.data_type() {
            DeltaType::Primitive(kind) if self.partitions.contains(wanted.name()) => {
                let text =
                    partition_values.get(wanted.physical_name(self.mapping)).map_or("", String::as_str);
                Ok(named(wanted.name(), kind.parse_scalar(text)?.to_array(stored.len())?))
            }
            _ => self.member(wanted, &stored),
        };
        let (fields, arrays): (Vec<_>, Vec<_>) =
            self.schema.fields().map(column).collect::<KernelResult<_>>()?;
        let options = RecordBatchOptions::new().with_row_count(Some(stored.len()));
        Ok(RecordBatch::try_new_with_options(Schema::new(fields).into(), arrays, &options)?)
    }

    fn member(&self, wanted: &StructField, stored: &StructArray) -> KernelResult<Column> {
        let id = wanted.get_config_value(&ColumnMetadataKey::ColumnMappingId).map(ToString::to_string);
        let is_it = |field: &FieldRef| match field.metadata().get(PARQUET_FIELD_ID_META_KEY) {
            Some(own) if self.mapping == ColumnMappingMode::Id => Some(own) == id.as_ref(),
            // Delta's names ignore case, and a converted table's files may spell them otherwise.
            _ => field.name().eq_ignore_ascii_case(wanted.physical_name(self.mapping)),
        };
        match stored.fields().iter().position(is_it) {
            Some(place) => self.value(wanted.name(), wanted.data_type(), stored.column(place)),
            None => Ok(named(wanted.name(), Arc::new(NullArray::new(stored.len())))),
        }
    }

    fn value(&self, name: &str, wanted: &DeltaType, stored: &ArrayRef) -> KernelResult<Column> {
        let array: ArrayRef = match (wanted, stored.data_type()) {
            (DeltaType::Variant(_), _) => {
                let mut field = Field::new(name, stored.data_type().clone(), true);
                field.try_with_extension_type(VariantType)?;
                return Ok((field.into(), stored.clone()));
            }
            (DeltaType::Struct(wanted), DataType::Struct(_)) => {
                Arc::new(self.object(wanted, stored.as_struct())?)
            }
            (DeltaType::Array(wanted), DataType::List(_)) => {
                let list = stored.as_list::<i32>();
                let (field, items) = self.value("item", wanted.element_type(), list.values())?;
                Arc::new(ListArray::try_new(field, list.offsets().clone(), items, list.nulls().cloned())?)
            }
            (DeltaType::Map(wanted), DataType::Map(..)) => {
                let map = stored.as_map();
                let keys = (map.entries().fields()[0].clone(), map.keys().clone());
                let entries =
                    StructArray::from(vec![keys, self.value("value", wanted.value_type(), map.values())?]);
                let field = Field::new("entries", entries.data_type().clone(), false).into();
                Arc::new(MapArray::try_new(
                    field,
                    map.offsets().clone(),
                    entries,
                    map.nulls().cloned(),
                    false,
                )?)
            }
            // These are spelt otherwise in JSON once their column is widened, or has its time zone.
            (
                DeltaType::Primitive(_),
                DataType::Float32 | DataType::Date32 | DataType::Timestamp(_, None),
            ) => arrow_cast::cast(stored, &wanted.try_into_arrow()?)?,
            _ => stored.clone(),
        };
        Ok(named(name, array))
    }

    fn object(&self, wanted: &StructType, stored: &StructArray) -> KernelResult<StructArray> {
        let members = wanted.fields().map(|field| self.member(field, stored));
        let (fields, arrays): (Vec<_>, Vec<_>) = members.collect::<KernelResult<_>>()?;
        Ok(StructArray::try_new_with_length(
            Fields::from(fields),
            arrays,
            stored.nulls().cloned(),
            stored.len(),
        )?)
    }
}

fn named(name: &str, array: ArrayRef) -> Column {
    (Field::new(name, array.data_type().clone(), true).into(), array)
}
