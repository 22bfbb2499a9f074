"""Makes the benchmark's inputs. Each shape is a DuckDB query; each way in is the same rows saved differently."""

import gzip
import json
import random
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import bson
import duckdb
import zstandard

Document = dict[str, Any]

HELPERS = """
create macro below(row_id, salt, n) as (hash(salt || '/' || row_id) % n)::bigint;
create macro power_law(row_id, salt, n) as (n ** (below(row_id, salt, 1000000) / 1e6))::bigint;
create macro token(x) as md5(x::varchar);
create macro moment(seconds) as strftime(make_timestamp((1767225600 + seconds)::bigint * 1000000), '%xT%XZ');
"""

CLICKS = """
select token(row_id) as id, 'org-' || org as orgId, 'member-' || org || '.' || seat as memberId,
    token(org || '.' || seat || '.' || row_id // 30000) as visitId, moment(row_id * 2) as occurredAt,
    ['open', 'edit', 'save', 'print', 'share'][power_law('a', 5)] as action,
    {'browser': 'Browser ' || seat % 9, 'width': 320 + seat % 40 * 40, 'touch': seat % 3 = 0} as client,
    'https://example.com/d/' || power_law('b', 80000) as page, below('c', 9000) as elapsedMs,
    ['l' || below('d', 25), 'l' || below('e', 25)] as labels,
    repeat('some more words ', power_law('f', 12)) || row_id as remark
from (select row_id, power_law('g', 3000) as org, power_law('h', 300) as seat from numbers)
"""
LEDGER_COLUMNS = ", ".join(
    f"below('n{n}', {7 << n % 12}) as figure{n}, 'c' || power_law('s{n}', {4 << n % 15}) as label{n}" for n in range(45)
)

# The name, the documents at scale 1, and the query.
SHAPES: dict[str, tuple[int, str]] = {
    "clicks": (1_200_000, CLICKS),
    "meters": (
        3_000_000,
        """select row_id::varchar as id, 'meter-' || meter as meterId, 1767225600 + row_id // 40 as time,
            below('a', 99999) / 100 as kwh, 220 + below('b', 200) / 10 as volts, below('c', 100) - 100 as signal,
            'model-' || meter % 5 as model, below('d', 200) = 0 as tampered
        from (select row_id, below('e', 35000) as meter from numbers)""",
    ),
    "ledger": (
        300_000,
        f"select token(row_id) as id, 'a' || power_law('a', 50000) as accountId, {LEDGER_COLUMNS} from numbers",
    ),
    "posts": (
        100_000,
        """select token(row_id) as id, 'forum-' || power_law('a', 3000) as forumId, moment(row_id * 90) as postedAt,
            repeat('Déjà vu: "' || token(row_id + 1) || '" was quoted over there, twice.' || chr(10),
                10 + below('b', 90)) as content,
            [{'by': 'm' || (row_id * 31 + k) % 400000, 'likes': k, 'says': token(row_id * 64 + k)}
                for k in range(below('c', 30))] as replies
        from numbers""",
    ),
    "integer ids": (
        2_500_000,
        """select row_id as id, power_law('a', 200000) as customerId, below('b', 900) as storeId,
            (hash(row_id) >> 2)::bigint as traceId, below('c', 50000) as cents, below('d', 9) as quantity
        from numbers""",
    ),
    "arrays of objects": (
        500_000,
        """select token(row_id) as id, 'buyer-' || below('a', 90000) as buyerId,
            [{'sku': 'P' || (row_id + k * 977) % 5000, 'count': k + 1, 'price': (row_id + k) % 9000 / 100}
                for k in range(1 + below('b', 20))] as lines
        from numbers""",
    ),
    "sorted by tenant": (1_200_000, f"from ({CLICKS}) order by orgId, memberId"),
}


def compact(document: Any) -> str:
    return json.dumps(document, separators=(",", ":"), ensure_ascii=False)


def shuffled(document: Document) -> str:
    return compact(dict(random.sample(list(document.items()), len(document))))


def optional(document: Document) -> str:
    return compact({k: v for k, v in document.items() if k.lower().endswith("id") or random.random() < 0.6})


def mixed(document: Document) -> str:
    kind = document["action"]
    return compact({k if k.lower().endswith("id") else f"{kind}_{k}": v for k, v in document.items()})


def escaped(document: Document) -> str:
    return json.dumps(document | {"remark": document["remark"].replace("more", "そのほかの")}, separators=(",", ":"))


# Unfriendly ways to write the clicks.
REWRITES: dict[str, Callable[[Document], str]] = {
    "varying order": shuffled,
    "optional properties": optional,
    "several types": mixed,
    "spaces": json.dumps,
    "unicode escapes": escaped,
}


def extended(value: Any) -> Any:
    if isinstance(value, dict):
        return {k: {"$oid": v[:24]} if k == "id" else extended(v) for k, v in value.items()}
    return {"$numberInt": str(value)} if type(value) is int else value


def attribute(value: Any) -> Document:
    if isinstance(value, dict):
        return {"M": {k: attribute(v) for k, v in value.items()}}
    if isinstance(value, list):
        return {"L": [attribute(item) for item in value]}
    return {"BOOL": value} if isinstance(value, bool) else {"S" if isinstance(value, str) else "N": str(value)}


class Files:
    """Makes each input the first time that it is asked for."""

    def __init__(self, folder: Path, scale: float) -> None:
        self.folder, self.scale = folder / f"x{scale:g}", scale
        self.folder.mkdir(parents=True, exist_ok=True)

    def made(self, name: str, make: Callable[[Path], object]) -> Path:
        path, draft = self.folder / name.replace(" ", "-"), self.folder / "draft"
        if not path.exists():
            make(draft)
            draft.rename(path)
        return path

    def copied(self, shape: str, name: str, options: str, select: str = "from rows") -> Path:
        def make(path: Path) -> None:
            count, query = SHAPES[shape]
            database = duckdb.connect()
            database.sql("set enable_progress_bar = false")
            database.sql(f"create view numbers as select range as row_id from range({int(count * self.scale)})")
            database.sql(HELPERS)
            # A macro cannot see the row, so the queries' shorthand is filled in here.
            query = query.replace("below(", "below(row_id, ").replace("power_law(", "power_law(row_id, ")
            database.sql(f"copy (with rows as ({query}) {select}) to '{path}' ({options})")

        return self.made(name, make)

    def lines(self, shape: str) -> Path:
        if shape in REWRITES:
            return self.rewritten(f"{shape}.jsonl", lambda document: REWRITES[shape](document) + "\n")
        return self.copied(shape, f"{shape}.jsonl", "format json")

    def parquet(self, shape: str) -> Path:
        if shape == "one row group":
            return self.copied("clicks", "one-group.parquet", "format parquet, row_group_size 100000000")
        if shape == "small files":
            options = "format parquet, row_group_size 2048, row_groups_per_file 1"
            return self.copied("clicks", "small-parquet", options)
        return self.copied(shape, f"{shape}.parquet", "format parquet")

    def clicks(self) -> Iterator[Document]:
        with self.lines("clicks").open() as lines:
            yield from map(json.loads, lines)

    def rewritten(self, name: str, spell: Callable[[Document], str | bytes]) -> Path:
        def make(path: Path) -> None:
            random.seed(1)
            with path.open("wb") as out:
                out.writelines(text.encode() if isinstance(text, str) else text for text in map(spell, self.clicks()))

        self.lines("clicks")
        return self.made(name, make)

    def ways_in(self) -> dict[str, Path]:
        plain = self.lines("clicks")

        def array(path: Path) -> None:
            path.write_bytes(b"[" + plain.read_bytes().rstrip().replace(b"\n", b",") + b"]")

        def packed(opener: Callable[[Path], Any]) -> Callable[[Path], None]:
            def make(path: Path) -> None:
                with plain.open("rb") as source, opener(path) as out:
                    shutil.copyfileobj(source, out)

            return make

        def many(path: Path) -> None:
            lines = plain.read_bytes().splitlines(keepends=True)
            path.mkdir()
            for number in range(10_000):
                (path / f"{number}.jsonl").write_bytes(b"".join(lines[number::10_000]))

        flat = "select * exclude (client, labels), unnest(client) from rows"
        return {
            "JSON Lines": plain,
            "one-line array": self.made("array.json", array),
            "pretty-printed": self.rewritten("pretty.json", lambda document: json.dumps(document, indent=2) + "\n"),
            "gzip": self.made("clicks.jsonl.gz", packed(lambda path: gzip.open(path, "wb", 6))),
            "zstd": self.made("clicks.jsonl.zst", packed(lambda path: zstandard.open(path, "wb"))),
            "10,000 files": self.made("many", many),
            "CSV": self.copied("clicks", "clicks.csv", "format csv", flat),
            "BSON": self.rewritten("clicks.bson", bson.encode),
            "Extended JSON": self.rewritten("extended.json", lambda document: compact(extended(document)) + "\n"),
            "DynamoDB JSON": self.rewritten("dynamo.json", lambda d: compact({"Item": attribute(d)["M"]}) + "\n"),
        }

    def workload(self) -> Path:
        paths = ["orgId", "memberId", "visitId", "id", "action", "page", "client.browser", "elapsedMs"]
        filters = (f"c.{paths[n % 8]} = @a AND c.{paths[n // 8 % 8]} IN ('x{n}', @b)" for n in range(200))
        return self.made(
            "workload.sql", lambda p: p.write_text("".join(f"SELECT * FROM c WHERE {f};\n" for f in filters))
        )

    def thousand(self) -> Path:
        plain = self.lines("clicks")
        return self.made("thousand.jsonl", lambda p: p.write_text("".join(plain.open().readlines(600_000)[:1000])))
