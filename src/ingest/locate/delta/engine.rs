//! The kernel's default engine, kept to one store. Left to itself, it fetches any signed URL that a log names.

use std::sync::Arc;

use delta_kernel::schema::SchemaRef;
use delta_kernel::{
    Engine, EngineData, EvaluationHandler, FileDataReadResultIterator, FileMeta, FileSize, JsonHandler,
    KernelError, KernelResult, KernelResultIteratorStatic, ParquetFooter, ParquetHandler, PredicateRef,
    StorageHandler,
};
use delta_kernel_default_engine::DefaultEngineBuilder;
use object_store::ObjectStore;
use url::Url;

#[derive(Clone)]
pub struct OneStore(Arc<dyn Engine>);

pub fn on(store: Arc<dyn ObjectStore>) -> OneStore {
    OneStore(Arc::new(DefaultEngineBuilder::new(store).build()))
}

fn check(file: &FileMeta) -> KernelResult<()> {
    match file.location.query() {
        None => Ok(()),
        Some(_) => Err(KernelError::unsupported("its log names a signed URL")),
    }
}

impl Engine for OneStore {
    fn evaluation_handler(&self) -> Arc<dyn EvaluationHandler> {
        self.0.evaluation_handler()
    }

    fn storage_handler(&self) -> Arc<dyn StorageHandler> {
        self.0.storage_handler()
    }

    fn json_handler(&self) -> Arc<dyn JsonHandler> {
        self.0.json_handler()
    }

    fn parquet_handler(&self) -> Arc<dyn ParquetHandler> {
        Arc::new(self.clone())
    }
}

impl ParquetHandler for OneStore {
    fn read_parquet_files(
        &self,
        files: &[FileMeta],
        schema: SchemaRef,
        predicate: Option<PredicateRef>,
    ) -> KernelResult<FileDataReadResultIterator> {
        files.iter().try_for_each(check)?;
        self.0.parquet_handler().read_parquet_files(files, schema, predicate)
    }

    fn read_parquet_footer(&self, file: &FileMeta) -> KernelResult<ParquetFooter> {
        check(file)?;
        self.0.parquet_handler().read_parquet_footer(file)
    }

    fn write_parquet_file(
        &self,
        _: Url,
        _: KernelResultIteratorStatic<Box<dyn EngineData>>,
    ) -> KernelResult<FileSize> {
        Err(KernelError::unsupported("pkadvise only reads"))
    }
}
