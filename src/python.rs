//! The extension module behind the Python package. It only converts arguments.

use std::ffi::OsString;

use arrow_array::RecordBatch;
use arrow_array::ffi_stream::RecordBatchStreamReader;
use arrow_pyarrow::PyArrowType;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::cli::embedded::{self, Embedded};
use crate::report::{Format, Style};
use crate::{Error, ErrorKind, Options, cli, cluster};

pyo3::create_exception!(pkadvise, AdviceError, PyValueError, "Bad options or unreadable input.");

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        AdviceError::new_err(error.to_string())
    }
}

fn format(is_html: bool) -> Format {
    if is_html { Format::Html } else { Format::Json }
}

/// The options for rows that are handed over, where a word that is not an option can only be a mistake.
fn options_for_rows(words: &[String], format: Format) -> Result<Options, Error> {
    let Embedded { options, inputs, .. } = embedded::parse(words, format)?;
    match inputs.first() {
        Some(stray) => Err(Error::new(ErrorKind::InvalidOptions, format!("`{stray}` is not an option"))),
        None => Ok(options),
    }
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
    let format = format(is_html);
    let Embedded { mut options, inputs: more, audit } = embedded::parse(&words, format)?;
    inputs.extend(more);
    options.audit = (is_html && options.quick_bytes.is_none()).then_some(audit);
    Ok(py.detach(|| crate::advise(&inputs, &options))?.render(format, &Style::default()))
}

#[pyfunction]
fn advise_rows(py: Python, rows: ArrowRows, words: Vec<String>, is_html: bool) -> PyResult<String> {
    let format = format(is_html);
    let options = options_for_rows(&words, format)?;
    let batches = batches(rows)?;
    Ok(py.detach(|| cluster::advise(&batches, options))?.render(format, &Style::default()))
}

#[pyclass]
struct Driver {
    driver: cluster::Driver,
    format: Format,
}

#[pymethods]
impl Driver {
    #[new]
    fn new(words: Vec<String>, documents: u64, is_html: bool) -> PyResult<Self> {
        let format = format(is_html);
        Ok(Self { driver: cluster::Driver::new(options_for_rows(&words, format)?, documents)?, format })
    }

    fn plan(&self) -> Vec<u8> {
        self.driver.plan()
    }

    fn is_surveying(&self) -> bool {
        self.driver.is_surveying()
    }

    fn accept(&mut self, py: Python, partial: &[u8]) -> PyResult<Option<String>> {
        Ok(py
            .detach(|| self.driver.accept(partial))?
            .map(|report| report.render(self.format, &Style::default())))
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
    const SURVEY_ROWS: usize = crate::cluster::SURVEY_ROWS;

    #[pymodule_export]
    use super::{AdviceError, Driver, Task, advise, advise_rows, main};
}
