"""Ranks partition keys for a Spark DataFrame.

Executors run the Rust profiler on their Arrow batches, and only merged profiles reach the driver. Each task's
result is a row of its output, so Spark's own rules make a retried task count once.
"""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import pyarrow
from pyspark import TaskContext
from pyspark.sql import DataFrame, functions

from . import AdviceError, Html, _native

__all__ = ["advise", "html"]

_SCHEMA = "partial binary"
# How many profiles one task, or the driver, merges.
_FAN_IN = 16


def advise(dataframe: DataFrame, *options: str) -> dict[str, Any]:
    """The JSON report. The DataFrame is read more than once, so cache one that is dear to compute."""
    report: dict[str, Any] = json.loads(_render(dataframe, options, is_html=False))
    return report


def html(dataframe: DataFrame, *options: str) -> Html:
    """The HTML report, which a notebook shows as it is."""
    return Html(_render(dataframe, options, is_html=True))


def _render(dataframe: DataFrame, options: Sequence[str], is_html: bool) -> str:
    # Bad options are refused before any job runs.
    _native.Driver(list(options), 0, is_html)
    sizes = dataframe.select(functions.spark_partition_id().alias("part")).groupBy("part").count()
    parts, documents = sizes.agg(functions.count("*"), functions.sum("count")).collect()[0]
    if not documents:
        raise AdviceError("there are no rows in the DataFrame")
    driver = _native.Driver(list(options), documents, is_html)
    while True:
        head_rows = max(_native.SURVEY_ROWS // parts, 8) if driver.is_surveying() else None
        report = driver.accept(_one_pass(dataframe, driver.plan(), parts, head_rows))
        if report is not None:
            return report


def _one_pass(dataframe: DataFrame, plan: bytes, parts: int, head_rows: int | None) -> bytes:
    def profile(batches: Iterator[pyarrow.RecordBatch]) -> Iterator[pyarrow.RecordBatch]:
        context = TaskContext.get()
        task = _native.Task(plan, context.partitionId() if context else 0)
        # A survey needs one batch. Asking for two finds a small partition's end, so Spark keeps the worker.
        for batch in list(islice(batches, 2))[:1] if head_rows else batches:
            task.add(pyarrow.Table.from_batches([batch.slice(0, head_rows)]))
        yield _as_row(task)

    def merge(batches: Iterator[pyarrow.RecordBatch]) -> Iterator[pyarrow.RecordBatch]:
        yield _as_row(_merged(plan, (partial.as_py() for batch in batches for partial in batch.column(0))))

    partials = dataframe.mapInArrow(profile, _SCHEMA)
    while parts > _FAN_IN:
        parts = -(-parts // _FAN_IN)
        partials = partials.repartition(parts).mapInArrow(merge, _SCHEMA)
    return _merged(plan, (bytes(row[0]) for row in partials.collect())).partial()


def _merged(plan: bytes, partials: Iterator[bytes]) -> _native.Task:
    task = _native.Task(plan, 0)
    for partial in partials:
        task.merge(partial)
    return task


def _as_row(task: _native.Task) -> pyarrow.RecordBatch:
    return pyarrow.record_batch([pyarrow.array([task.partial()], pyarrow.binary())], names=["partial"])
