//! The extension module behind the Python package. It only converts arguments.

use std::ffi::OsString;

use arrow_array::RecordBatch;
use arrow_array::ffi_stream::RecordBatchStreamReader;
use arrow_pyarrow::PyArrowType;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::report::{Format, Style};
use crate::{Error, ErrorKind, Options, cli, cluster};

pyo3::create_exception!(pkadvise, AdviceError, PyValueError, "Bad options or unreadable input.");

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        AdviceError::new_err(error.to_string())
    }
}

fn options(words: &[String], is_html: bool) -> Result<(Options, Vec<String>, Format), Error> {
    let (options, inputs) = cli::options::parse(words)?;
    Ok((options, inputs, if is_html { Format::Html } else { Format::Json }))
}

fn options_alone(words: &[String], is_html: bool) -> Result<(Options, Format), Error> {
    let (options, inputs, format) = options(words, is_html)?;
    inputs.first().map_or(Ok((options, format)), |stray| {
        Err(Error::new(ErrorKind::InvalidOptions, format!("`{stray}` is not an option")))
    })
}

/// Any object with Arrow's stream interface.
type ArrowRows = PyArrowType<RecordBatchStreamReader>;

fn batches(rows: ArrowRows) -> Result<Vec<RecordBatch>, Error> {
    rows.0.collect::<Result<_, _>>().map_err(|error| Error::new(ErrorKind::MalformedInput, error))
}

#[pyfunction]
fn main(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| cli::run(arguments))
}

#[pyfunction]
fn advise(py: Python, mut inputs: Vec<String>, words: Vec<String>, is_html: bool) -> PyResult<String> {
    let (mut options, more, format) = options(&words, is_html)?;
    inputs.extend(more);
    options.audit = (is_html && options.quick_bytes.is_none()).then(Default::default);
    Ok(py.detach(|| crate::advise(&inputs, &options))?.render(format, &Style::default()))
}

#[pyfunction]
fn advise_rows(py: Python, rows: ArrowRows, words: Vec<String>, is_html: bool) -> PyResult<String> {
    let ((options, format), batches) = (options_alone(&words, is_html)?, batches(rows)?);
    Ok(py.detach(|| cluster::advise(&batches, options))?.render(format, &Style::default()))
}

#[pyclass]
struct Driver(cluster::Driver, Format);

#[pymethods]
impl Driver {
    #[new]
    fn new(words: Vec<String>, documents: u64, is_html: bool) -> PyResult<Self> {
        let (options, format) = options_alone(&words, is_html)?;
        Ok(Self(cluster::Driver::new(options, documents)?, format))
    }

    fn plan(&self) -> Vec<u8> {
        self.0.plan()
    }

    fn is_surveying(&self) -> bool {
        self.0.is_surveying()
    }

    fn accept(&mut self, py: Python, partial: &[u8]) -> PyResult<Option<String>> {
        Ok(py.detach(|| self.0.accept(partial))?.map(|report| report.render(self.1, &Style::default())))
    }
}

#[pyclass]
struct Task(cluster::Task);

#[pymethods]
impl Task {
    #[new]
    fn new(plan: &[u8], part: u32) -> PyResult<Self> {
        Ok(Self(cluster::Task::new(plan, part)?))
    }

    fn add(&mut self, py: Python, rows: ArrowRows) -> PyResult<()> {
        let batches = batches(rows)?;
        Ok(py.detach(|| batches.iter().try_for_each(|batch| self.0.add(batch)))?)
    }

    fn merge(&mut self, py: Python, partial: &[u8]) -> PyResult<()> {
        Ok(py.detach(|| self.0.merge(partial))?)
    }

    fn partial(&self) -> Vec<u8> {
        self.0.partial()
    }
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{AdviceError, Driver, Task, advise, advise_rows, main};
}
