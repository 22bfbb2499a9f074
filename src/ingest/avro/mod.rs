//! Avro container files to Arrow batches, and the message bodies that Event Hubs Capture and IoT Hub keep in them.

mod container;

use arrow_array::RecordBatch;
use arrow_array::cast::AsArray;
use arrow_avro::compression::CompressionCodec;
use arrow_avro::errors::AvroError;
use arrow_avro::reader::{Decoder, DecoderMode, HeaderInfo, ReaderBuilder, read_header_info};
use arrow_avro::schema::SchemaStore;

use super::block::Fault;
use super::locate::ByteSource;
use super::panics::guarded;
use super::{Unwrap, json};
use crate::error::{Error, ErrorKind, Result};
use container::Blocks;

pub const MAGIC: &[u8] = b"Obj\x01";
/// About how long a body is, at most.
pub const ROOM_FOR_A_BODY: u64 = 4096;
const FORMAT: &str = "Avro";
const BODY: &str = "Body";
/// Both services put this beside each message's body.
const BESIDE_BODY: &str = "EnqueuedTimeUtc";
const NO_BODY: &[u8] = b"null";
const BATCH_ROWS: usize = 2048;
/// Batches stay in cache between being decoded and being hashed.
const BATCH_BYTES: usize = 1 << 20;

pub struct File {
    header: HeaderInfo,
    /// How the bodies are written, if they are the documents.
    pub bodies: Option<json::Dialect>,
}

impl File {
    pub fn open(source: &ByteSource, unwrap: &Unwrap) -> Result<Self> {
        let mut file =
            Self { header: guarded(FORMAT, || read_header_info(source.reader(0, 1024)))?, bodies: None };
        let schema = guarded(FORMAT, || Ok::<_, AvroError>(file.decoder()))?.map_err(unsupported)?.schema();
        if *unwrap != Unwrap::Nothing
            && [BODY, BESIDE_BODY].iter().all(|name| schema.field_with_name(name).is_ok())
        {
            let mut lines = Vec::new();
            let first_batch = &mut |batch: RecordBatch, _| {
                lines = bodies_as_lines(&batch);
                false
            };
            file.read(source, &|_| (), first_batch).map_err(|fault| fault.cause)?;
            let mut bodies = lines.split(|&byte| byte == b'\n');
            let is_json = bodies
                .find(|&body| body != NO_BODY)
                .is_some_and(|body| matches!(body, [] | [b'{' | b'[', ..]));
            file.bodies = is_json.then(|| json::Dialect::detect(&lines, false, unwrap));
        }
        Ok(file)
    }

    fn decoder(&self) -> std::result::Result<Decoder, AvroError> {
        if matches!(self.header.compression()?, Some(CompressionCodec::Bzip2 | CompressionCodec::Xz)) {
            return Err(AvroError::NYI("its codec is not deflate, Snappy or zstd".into()));
        }
        let mut schemas = SchemaStore::new();
        schemas.register(self.header.writer_schema()?)?;
        let builder = ReaderBuilder::new().with_batch_size(BATCH_ROWS).with_writer_schema_store(schemas);
        Ok(builder.with_decoder_mode(DecoderMode::UnframedDatum).build_decoder()?)
    }

    /// Gives `emit` each batch and the number of rows before it, until it returns false. `count` is told of the
    /// bytes that are read.
    pub fn read(
        &self,
        source: &ByteSource,
        count: &dyn Fn(u64),
        emit: &mut dyn FnMut(RecordBatch, u64) -> bool,
    ) -> std::result::Result<(), Fault> {
        let mut decoder = guarded(FORMAT, || self.decoder()).map_err(Fault::of_file)?;
        let mut blocks = Blocks::new(source, &self.header, count);
        let mut before = 0;
        loop {
            let batch = guarded(FORMAT, || next_batch(&mut blocks, &mut decoder))
                .map_err(|cause| Fault::of_row(before, cause))?;
            let Some(batch) = batch else { return Ok(()) };
            let rows = batch.num_rows() as u64;
            if !emit(batch, before) {
                return Ok(());
            }
            before += rows;
        }
    }

    pub fn describe(&self, names_members: bool) -> Option<String> {
        let more = self.bodies.as_ref()?.describe(names_members).map(|steps| format!(", and {steps}"));
        Some(format!("took only the JSON in each message's {BODY}{}", more.unwrap_or_default()))
    }
}

fn unsupported(why: AvroError) -> Error {
    Error::new(ErrorKind::UnsupportedInput, format!("pkadvise does not read this Avro file ({why})"))
        .help("write it out as JSON Lines, as `avro-tools tojson` and `fastavro` do")
}

fn next_batch(
    blocks: &mut Blocks,
    decoder: &mut Decoder,
) -> std::result::Result<Option<RecordBatch>, AvroError> {
    let mut bytes = 0;
    while !decoder.batch_is_full()
        && bytes < BATCH_BYTES
        && let Some(rest) = blocks.next_record()?
    {
        let length = decoder.decode(rest)?;
        blocks.advance(length);
        bytes += length;
    }
    decoder.flush()
}

/// A line for each message, so that a line's number is its row's. One with no body is a malformed record.
pub fn bodies_as_lines(batch: &RecordBatch) -> Vec<u8> {
    let (bodies, mut lines) = (batch.column_by_name(BODY), Vec::new());
    for row in 0..batch.num_rows() {
        let body = bodies.filter(|bodies| bodies.is_valid(row)).and_then(|bodies| {
            let text = || Some(bodies.as_string_opt::<i32>()?.value(row).as_bytes());
            bodies.as_binary_opt::<i32>().map(|bytes| bytes.value(row)).or_else(text)
        });
        let body = body.map(<[u8]>::trim_ascii).filter(|body| !body.is_empty()).unwrap_or(NO_BODY);
        lines.extend(body.iter().map(|&byte| if byte == b'\n' { b' ' } else { byte }));
        lines.push(b'\n');
    }
    lines
}
