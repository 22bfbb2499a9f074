"""Real Spark, with executors in their own processes, gives the report of one process."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pkadvise
import pkadvise.spark
import pytest
from pyspark import TaskContext
from pyspark.sql import DataFrame, SparkSession

OPTIONS = ("--size", "1TB")
ROWS = 120_000


@pytest.fixture(scope="module")
def spark(tmp_path_factory: pytest.TempPathFactory) -> Iterator[SparkSession]:
    os.environ.update(
        SPARK_LOCAL_IP="127.0.0.1",
        SPARK_LOCAL_HOSTNAME="localhost",
        SPARK_WORKER_DIR=str(tmp_path_factory.mktemp("workers")),
        PYSPARK_PYTHON=sys.executable,
    )
    settings = {"spark.driver.host": "127.0.0.1", "spark.ui.enabled": "false", "spark.sql.shuffle.partitions": "4"}
    session = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings).getOrCreate()
    yield session
    session.stop()


@pytest.fixture(scope="module")
def events(spark: SparkSession, tmp_path_factory: pytest.TempPathFactory) -> tuple[DataFrame, dict[str, Any]]:
    """More users than are counted exactly, and the report that one process gives for the same rows."""
    folder = str(tmp_path_factory.mktemp("events") / "rows")
    spark.sql(f"""
        select concat('e', id) as id, concat('tenant-', tenant) as tenantId,
            concat('user-', tenant, '-', pmod(hash(id), 700)) as userId,
            named_struct('ms', id % 977, 'tags', array('a', string(id % 7))) as detail,
            timestamp_seconds(1767225600 + pmod(hash(id, 1), 30000000)) as createdAt
        from (select id, int(pow(200, rand(1))) as tenant from range(0, {ROWS}, 1, 2))
    """).write.parquet(folder)
    rows = spark.read.parquet(folder)
    return rows, pkadvise.advise(rows.toArrow(), *OPTIONS)


@pytest.mark.parametrize("partitions", [1, 7, 200])
def test_any_number_of_partitions(events: Any, partitions: int) -> None:
    rows, expected = events
    assert (expected["input"]["documents"], expected["recommendation"]["key"]) == (ROWS, "/tenantId,/userId")
    assert pkadvise.spark.advise(rows.repartition(partitions), *OPTIONS) == expected


def test_sorted_input(events: Any) -> None:
    rows, expected = events
    report = pkadvise.spark.advise(rows.repartitionByRange(7, "tenantId").sortWithinPartitions("userId"), *OPTIONS)
    assert [report[part] for part in ("input", "keys", "paths")] == [
        expected[part] for part in ("input", "keys", "paths")
    ]


def test_a_task_that_fails_once_is_counted_once(events: Any, tmp_path: Path) -> None:
    rows, expected = events

    def flaky(batches: Iterator[Any]) -> Iterator[Any]:
        context = TaskContext.get()
        yield from batches
        if context and context.partitionId() == 2 and context.attemptNumber() == 0:
            (tmp_path / f"failed-in-stage-{context.stageId()}").touch()
            raise OSError("a planted failure, after the rows were handed on")

    assert pkadvise.spark.advise(rows.repartition(5).mapInArrow(flaky, rows.schema), *OPTIONS) == expected
    assert len(list(tmp_path.iterdir())) >= 2


def test_html_and_mistakes(events: Any) -> None:
    rows, _ = events
    assert "/tenantId" in pkadvise.spark.html(rows.limit(2000))
    with pytest.raises(pkadvise.AdviceError, match="no rows"):
        pkadvise.spark.advise(rows.limit(0))
