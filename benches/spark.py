"""Times pkadvise.spark beside the same counts done with Spark's own groupBy: `spark.py FILE.parquet`."""

import os
import sys
import time
from collections.abc import Callable

import pkadvise.spark
from pyspark.sql import SparkSession, functions

CORES = 2


def best_of_two(job: Callable[[], object]) -> float:
    seconds = []
    for _ in range(2):
        start = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def main() -> None:
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", SPARK_LOCAL_HOSTNAME="localhost", PYSPARK_PYTHON=sys.executable)
    builder = SparkSession.builder.master(f"local-cluster[{CORES},1,4096]").config("spark.executor.memory", "4g")
    settings = {"spark.ui.enabled": False, "spark.ui.showConsoleProgress": False, "spark.sql.shuffle.partitions": 4}
    spark = builder.config(map=dict(settings)).getOrCreate()
    rows = spark.read.parquet(sys.argv[1])
    report = pkadvise.spark.advise(rows)
    paths = [[entry["path"]] for entry in report["paths"]]
    keys = paths + [key["paths"] for key in report["keys"] if len(key["paths"]) > 1]

    def group_by() -> None:
        """Each path's and each measured key's distinct values and largest count, but no sizes in bytes."""
        for key in keys:
            groups = rows.groupBy(*(path[1:].replace("/", ".") for path in key)).count()
            groups.agg(functions.count("*"), functions.max("count")).collect()

    def hand_over() -> None:
        """The floor: Spark turns the rows into Arrow batches, and Python drops them."""
        rows.mapInArrow(lambda batches: (batch.slice(0, 0) for batch in batches), rows.schema).count()

    megabytes = report["input"]["bytes"] / 1e6
    print(f"{report['input']['documents']:,} rows, {megabytes:.0f} MB as JSON, {len(keys)} groupings")
    jobs = {"pkadvise.spark": lambda: pkadvise.spark.advise(rows), "Arrow alone": hand_over, "groupBy": group_by}
    for name, job in jobs.items():
        seconds = best_of_two(job)
        print(f"| {name} | {seconds:.1f} | {megabytes / seconds / CORES:.0f} |")
    spark.stop()


if __name__ == "__main__":
    main()
