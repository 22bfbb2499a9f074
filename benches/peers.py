"""The job that a user would script instead: distinct values and the commonest one, for some named keys.

Run as `peers.py ENGINE FILE KEYS_JSON`. It prints the seconds taken, without the engine's start-up.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

Key = list[list[str]]


def columns(key: Key) -> str:
    return ", ".join(".".join(f'"{name}"' for name in path) for path in key)


def files(path: Path) -> str:
    return f"{path}/*" if path.is_dir() else str(path)


def is_parquet(path: Path) -> bool:
    return "parquet" in path.name


def duckdb_job(path: Path, keys: list[Key]) -> Callable[[], object]:
    import duckdb

    reader = "read_parquet" if is_parquet(path) else "read_csv" if path.suffix == ".csv" else "read_json"
    counts = (f"approx_count_distinct(hash({k})), approx_top_k(hash({k}), 1)" for k in map(columns, keys))
    database = duckdb.connect()
    database.sql("set enable_progress_bar = false")
    return lambda: database.sql(f"select {', '.join(counts)} from {reader}('{files(path)}')").fetchall()


def clickhouse_job(path: Path, keys: list[Key]) -> Callable[[], object]:
    import chdb

    counts = (f"uniq({k}), topK(1)(cityHash64({k}))" for k in map(columns, keys))
    source = f"file('{files(path)}', {'Parquet' if is_parquet(path) else 'JSONEachRow'})"
    return lambda: chdb.query(f"select {', '.join(counts)} from {source}")


def polars_job(path: Path, keys: list[Key]) -> Callable[[], object]:
    import polars

    def column(names: list[str]) -> polars.Expr:
        expression = polars.col(names[0])
        for name in names[1:]:
            expression = expression.struct[name]
        return expression.alias("/".join(names))

    def run() -> object:
        rows = polars.scan_parquet(files(path)) if is_parquet(path) else polars.scan_ndjson(files(path))
        table = rows.select(column(key[0]) for key in keys if len(key) == 1).collect()
        sizes = (table.group_by(["/".join(names) for names in key]).len()["len"] for key in keys)
        return [(len(size), size.max()) for size in sizes]

    return run


ENGINES = {"DuckDB": duckdb_job, "ClickHouse": clickhouse_job, "Polars": polars_job}

if __name__ == "__main__":
    job = ENGINES[sys.argv[1]](Path(sys.argv[2]), json.loads(sys.argv[3]))
    start = time.perf_counter()
    job()
    print(time.perf_counter() - start)
