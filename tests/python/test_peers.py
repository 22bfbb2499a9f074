"""Files that other engines wrote count as those engines count them."""

import json
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import DeltaTable, write_deltalake

ROWS = """
    SELECT 'e' || n AS id, CASE WHEN n % 7 > 0 THEN 'shop "' || n % 40 || '", ltd' || chr(10) END AS shop,
           {'city': 'c' || n % 9} AS place, MAP {'k' || n % 3: n % 5} AS tags
    FROM range(5000) AS numbers(n)
"""


def counts(report: Any) -> Any:
    paths = {path["path"]: (path["distinct"]["value"], path["null"], path["missing"]) for path in report["paths"]}
    return report["input"], paths


def as_json(rows: list[dict[str, Any]], file: Path) -> Path:
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return file


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ("*", "FORMAT parquet"),
        ("id, shop, place::VARIANT AS place, tags::JSON AS tags", "FORMAT parquet, COMPRESSION zstd"),
        ("id, shop", "FORMAT csv"),
        ("id, shop", "FORMAT csv, DELIMITER '|', ESCAPE '\\', NULL 'NULL'"),
    ],
)
def test_duckdb(report: Any, tmp_path: Path, columns: str, options: str) -> None:
    query = f"SELECT {columns} FROM ({ROWS})"
    duckdb.sql(f"COPY ({query}) TO '{tmp_path}/table' ({options}); COPY ({query}) TO '{tmp_path}/rows' (FORMAT json)")
    assert counts(report(tmp_path / "table")) == counts(report(tmp_path / "rows"))


@pytest.mark.parametrize("rows", [1000, 500_000])
def test_pyarrows_page_checksums(run: Any, report: Any, tmp_path: Path, rows: int) -> None:
    file = tmp_path / "table"
    table = pa.table({"id": [f"value-{number:090}" for number in range(rows)]})
    pq.write_table(table, file, write_page_checksum=True, compression="none", write_statistics=False)
    assert report(file)["input"]["documents"] == rows
    file.write_bytes(file.read_bytes().replace(b"0000999", b"0000998"))
    assert "checksum" in run(file).stderr


def test_deltalake(report: Any, tmp_path: Path) -> None:
    folder = tmp_path / "table"
    write_deltalake(folder, pa.table({"id": ["a", "b", "c"], "shop": [1, 2, None]}), partition_by=["shop"])
    more = pa.table({"id": ["d"], "shop": [2], "note": ["new"]})
    write_deltalake(folder, more, mode="append", schema_mode="merge", partition_by=["shop"])
    DeltaTable(folder).create_checkpoint()
    DeltaTable(folder).delete("id = 'b'")
    rows = DeltaTable(folder).to_pyarrow_table().to_pylist()
    assert counts(report(folder)) == counts(report(as_json(rows, tmp_path / "rows")))
