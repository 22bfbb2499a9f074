"""Times pkadvise beside other engines, and through each way in. It prints the tables of docs/performance.md."""

import argparse
import json
import statistics
import subprocess
import sys
import time
from itertools import combinations
from pathlib import Path

from peers import ENGINES
from shapes import REWRITES, SHAPES, Files

ROOT = Path(__file__).parent.parent
PKADVISE = str(ROOT / "target/release/pkadvise")
RUNS = 3


def timed(command: str) -> tuple[float, float]:
    """The median seconds and the peak megabytes of a shell command, after one run to warm the cache."""
    runs = []
    for _ in range(RUNS + 1):
        start = time.perf_counter()
        done = subprocess.run(["time", "-f", "%M", "sh", "-c", command], capture_output=True, text=True, check=False)
        if done.returncode > 1:
            sys.exit(done.stderr)
        runs.append((time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024))
    return statistics.median(seconds for seconds, _ in runs[1:]), max(peak for _, peak in runs)


def ranking(path: Path, *flags: str) -> str:
    return f"{PKADVISE} {path} --format json {' '.join(flags)}"


def megabytes(path: Path) -> float:
    return sum(file.stat().st_size for file in (path.iterdir() if path.is_dir() else [path])) / 1e6


def peer_seconds(engine: str, path: Path) -> float:
    """The peer counts every path, and ten pairs and ten triples that are named for it."""
    report = json.loads(subprocess.check_output(ranking(path), shell=True))
    most_varied = sorted(report["paths"], key=lambda entry: (entry["role"] != "identifier", entry["missing"]))
    paths = [entry["path"].split("/")[1:] for entry in most_varied]
    keys = [[one] for one in paths] + [list(key) for size in (2, 3) for key in combinations(paths[:5], size)]
    command = [sys.executable, str(ROOT / "benches/peers.py"), engine, str(path), json.dumps(keys)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return float(done.stdout) if done.returncode == 0 else float("inf")


def race(title: str, inputs: dict[str, Path]) -> None:
    print(f"\n| {title} | MB | pkadvise, s | Peak MB | Fastest peer, s | Ratio |\n|---|--:|--:|--:|--:|--:|")
    ratios = []
    for name, path in inputs.items():
        seconds, peak = timed(ranking(path))
        peer, engine = min((peer_seconds(engine, path), engine) for engine in ENGINES)
        ratios.append(peer / seconds)
        print(
            f"| {name} | {megabytes(path):.0f} | {seconds:.2f} | {peak:.0f} | {engine} {peer:.2f} | {ratios[-1]:.1f}x |"
        )
    print(f"| **Geometric mean** | | | | | **{statistics.geometric_mean(ratios):.1f}x** |")


def ways(files: Files) -> None:
    inputs = files.ways_in()
    plain = inputs["JSON Lines"]
    print("\n| Way in | MB | Seconds | Peak MB | Time a byte, against JSON Lines | Beside |\n|---|--:|--:|--:|--:|---|")
    base = timed(ranking(plain))[0] / megabytes(plain)

    def row(name: str, path: Path, command: str, beside: str = "") -> None:
        seconds, peak = timed(command)
        size = megabytes(plain if name in ("gzip", "zstd") else path)
        print(
            f"| {name} | {megabytes(path):.0f} | {seconds:.2f} | {peak:.0f} | {seconds / size / base:.1f}x | {beside} |"
        )

    for name, path in inputs.items():
        beside = ""
        if name in ("gzip", "zstd"):
            beside = f"`{name} -t` {timed(f'{name} -tq {path}')[0]:.2f} s"
        elif name not in ("BSON", "DynamoDB JSON", "Extended JSON"):
            beside = f"DuckDB {peer_seconds('DuckDB', path):.2f} s"
        row(name, path, ranking(path), beside)
    row(
        "a pipe",
        plain,
        f"cat {plain} | {ranking(Path('-'))}",
        f"`cat \\| wc -l` {timed(f'cat {plain} | wc -l')[0]:.2f} s",
    )
    row("`audit --key`", plain, f"{PKADVISE} audit {plain} --key orgId,memberId")
    row("`audit`", plain, f"{PKADVISE} audit {plain}")
    row("HTML, with its audit", plain, f"{PKADVISE} {plain} --format html")
    row("200 operations", plain, ranking(plain, "--workload", str(files.workload())))
    row("one thread", plain, ranking(plain, "--threads 1"))
    print(f"\n1,000 documents take {1000 * timed(ranking(files.thousand()))[0]:.0f} ms, as a process.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=["json", "parquet", "ways"], help="json, parquet, ways")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of documents")
    parser.add_argument("--folder", type=Path, default=ROOT / "target/bench-data")
    arguments = parser.parse_args()
    files = Files(arguments.folder, arguments.scale)
    if "json" in arguments.tables:
        race("JSON Lines", {shape: files.lines(shape) for shape in [*SHAPES, *REWRITES]})
    if "parquet" in arguments.tables:
        race("Parquet", {shape: files.parquet(shape) for shape in [*SHAPES, "small files", "one row group"]})
    if "ways" in arguments.tables:
        ways(files)


if __name__ == "__main__":
    main()
