from pathlib import Path
from typing import Any

import pkadvise
import pyarrow.json
import pyarrow.parquet
import pytest


def test_the_command_runs_the_main_job(run: Any, samples: Path) -> None:
    assert run(samples / "orders.jsonl").stdout.startswith("Recommended key: /customerId")
    assert run("nowhere.json").returncode == 2


def test_paths_and_tables_give_the_commands_report(report: Any, samples: Path) -> None:
    file = samples / "readings.parquet"
    expected = report(file, "--size", "1TB")
    assert pkadvise.advise(pyarrow.parquet.read_table(file), "--size", "1TB") == expected
    expected["run"]["inputs"] = [str(file)]
    for source in (file, str(file), [file]):
        assert pkadvise.advise(source, "--size", "1TB") == expected


def test_flags_for_the_output_are_obeyed_or_refused(samples: Path) -> None:
    file = samples / "orders.jsonl"
    assert pkadvise.advise(file, "--format", "json")["schema_version"] == 1
    with pytest.raises(pkadvise.AdviceError, match="--format"):
        pkadvise.advise(file, "--format", "markdown")
    assert "No go for /absent" in pkadvise.html(file, "--key", "/absent")
    assert "No go" not in pkadvise.html(file, "--key", "/absent", "--accept", "missing-key")


def test_a_table_with_lists_counts_as_its_json(report: Any, samples: Path) -> None:
    table = pyarrow.json.read_json(samples / "orders.jsonl")
    expected = report(samples / "orders.jsonl")["input"]
    assert pkadvise.advise(table)["input"] == pytest.approx(expected, rel=0.01)


def test_the_html_report_shows_in_a_notebook(samples: Path) -> None:
    page = pkadvise.html(samples / "orders.jsonl")
    assert page.startswith("<!DOCTYPE html>")
    assert page._repr_html_().startswith("<iframe sandbox")


def test_mistakes_raise(samples: Path) -> None:
    with pytest.raises(pkadvise.AdviceError, match="such as 500GB"):
        pkadvise.advise(samples / "orders.jsonl", "--size", "big")
    with pytest.raises(pkadvise.AdviceError, match="no documents"):
        pkadvise.advise(pyarrow.table({"id": pyarrow.array([], pyarrow.string())}))
