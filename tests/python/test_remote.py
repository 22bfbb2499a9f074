"""Reads from Azurite and an S3 server, both started here on loopback with keys made up for the run."""

import base64
import gzip
import json
import os
import socket
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import boto3
import pyarrow as pa
import pytest
from azure.storage.blob import ContainerClient, generate_blob_sas, generate_container_sas
from deltalake import write_deltalake

HOST = "127.0.0.1"
ACCOUNT = "testaccount"
KEY = base64.b64encode(os.urandom(32)).decode()


@contextmanager
def server(command: Callable[[int], list[str]], **variables: str) -> Iterator[int]:
    with socket.create_server((HOST, 0)) as free:
        port = free.getsockname()[1]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command(port), env=os.environ | variables, stdout=quiet, stderr=quiet) as process:
        try:
            for _ in range(300):
                with suppress(OSError), socket.create_connection((HOST, port)):
                    break
                time.sleep(0.1)
            yield port
        finally:
            process.kill()


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory, samples: Path) -> Path:
    """What the stores are to hold. The largest object takes several ranged reads."""
    root, events = tmp_path_factory.mktemp("objects"), (samples / "events.jsonl").read_bytes()
    objects = {
        "big.jsonl": events * 20,
        "parts/a.json.gz": gzip.compress(events),
        "parts/b.json": b"[" + events.strip().replace(b"\n", b",") + b"]",
        "parts/_SUCCESS": b"",
        "customers.csv": (samples / "customers.csv").read_bytes(),
        "table/year=2026/readings.parquet": (samples / "readings.parquet").read_bytes(),
    }
    for name, content in objects.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    for rows in ({"id": ["a", "b"], "shop": ["x y", "z"]}, {"id": ["c"], "shop": ["x y"]}):
        write_deltalake(root / "delta table", pa.table(rows), mode="overwrite", partition_by=["shop"])
    return root


def objects(folder: Path) -> Iterator[tuple[str, bytes]]:
    return ((file.relative_to(folder).as_posix(), file.read_bytes()) for file in folder.rglob("*") if file.is_file())


def container(port: int) -> ContainerClient:
    return ContainerClient(f"http://{HOST}:{port}/{ACCOUNT}", "data", {"account_name": ACCOUNT, "account_key": KEY})


@pytest.fixture(scope="module")
def azurite(folder: Path) -> Iterator[int]:
    flags = ["--blobHost", HOST, "--inMemoryPersistence", "--disableTelemetry", "--skipApiVersionCheck"]
    with server(
        lambda port: ["azurite-blob", "--blobPort", str(port), *flags], AZURITE_ACCOUNTS=f"{ACCOUNT}:{KEY}"
    ) as port:
        container(port).create_container()
        for name, content in objects(folder):
            container(port).upload_blob(name, content)
        yield port


def azure(port: int) -> dict[str, str]:
    fields = f"AccountName={ACCOUNT};AccountKey={KEY};BlobEndpoint=http://{HOST}:{port}/{ACCOUNT}"
    return {"AZURE_STORAGE_CONNECTION_STRING": fields}


@pytest.fixture(scope="module")
def s3(folder: Path) -> Iterator[dict[str, str]]:
    with server(lambda port: ["moto_server", "--host", HOST, "--port", str(port)]) as port:
        endpoint = f"http://{HOST}:{port}"
        client = boto3.client(
            "s3", "us-east-1", endpoint_url=endpoint, aws_access_key_id="a", aws_secret_access_key=KEY
        )
        client.create_bucket(Bucket="data")
        # A listing holds 1,000 objects a page.
        paged = ((f"many/{number}.json", b'{"id": "%d"}' % number) for number in range(1005))
        for name, content in [*objects(folder), *paged]:
            client.put_object(Bucket="data", Key=name, Body=content)
        yield {"AWS_ENDPOINT_URL": endpoint, "AWS_ACCESS_KEY_ID": "a", "AWS_SECRET_ACCESS_KEY": KEY}


@contextmanager
def relay(target: int, on_large_response: Callable[[], bool]) -> Iterator[int]:
    """Passes connections on. After each megabyte of a response, it asks whether to drop that connection."""

    def pump(source: socket.socket, sink: socket.socket) -> None:
        passed = 0
        with suppress(OSError):
            while chunk := source.recv(1 << 16):
                passed += len(chunk)
                if passed >> 20 > (passed - len(chunk)) >> 20 and on_large_response():
                    break
                sink.sendall(chunk)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)

    def accept(listener: socket.socket) -> None:
        with suppress(OSError):
            while client := listener.accept()[0]:
                store = socket.create_connection((HOST, target))
                for ends in ((client, store), (store, client)):
                    threading.Thread(target=pump, args=ends, daemon=True).start()

    with socket.create_server((HOST, 0)) as listener:
        threading.Thread(target=accept, args=[listener], daemon=True).start()
        yield listener.getsockname()[1]


@pytest.mark.parametrize("name", ["big.jsonl", "parts", "parts/*.json*", "customers.csv", "table/", "delta table"])
def test_objects_prefixes_and_globs(report: Any, folder: Path, azurite: int, s3: dict[str, str], name: str) -> None:
    def report_below(root: str, **variables: str) -> str:
        return json.dumps(report(f"{root}/{name}", **variables)).replace(root, "")

    expected = report_below(str(folder))
    assert report_below("az://data", **azure(azurite)) == expected
    assert report_below(f"abfss://data@{ACCOUNT}.dfs.core.windows.net", **azure(azurite)) == expected
    assert report_below("s3://data", **s3) == expected


def test_a_part_of_a_delta_table_is_refused(run: Any, azurite: int, s3: dict[str, str]) -> None:
    for done in (run("az://data/delta table/shop=*", **azure(azurite)), run("s3://data/delta table/shop=x*", **s3)):
        assert done.returncode == 2 and "a part of the Delta table" in done.stderr


def test_a_listing_of_several_pages(report: Any, s3: dict[str, str]) -> None:
    assert report("s3://data/many/", **s3)["input"]["documents"] == 1005


def test_a_quick_look_reads_part(report: Any, azurite: int) -> None:
    assert 5_000 < report("az://data/big.jsonl", "--quick", "2MB", **azure(azurite))["input"]["documents"] < 20_000


def test_sas_urls_work_and_their_tokens_stay_out_of_sight(run: Any, azurite: int) -> None:
    root, expiry = f"http://{HOST}:{azurite}/{ACCOUNT}/data", datetime.now(UTC) + timedelta(hours=1)
    listing = generate_container_sas(ACCOUNT, "data", KEY, permission="rl", expiry=expiry)
    one_blob = generate_blob_sas(ACCOUNT, "data", "customers.csv", account_key=KEY, permission="r", expiry=expiry)
    cases = [("parts", listing, 1), ("customers.csv", one_blob, 0), ("big.jsonl", one_blob, 2), ("none/*", listing, 2)]
    for name, token, status in cases:
        done = run("audit", f"{root}/{name}?{token}", "--format", "json")
        assert done.returncode == status, done.stderr
        assert "sig=" not in done.stdout + done.stderr
        assert token.split("sig=")[1][:12] not in done.stdout + done.stderr


def test_missing_credentials_are_refused_before_any_request(run: Any) -> None:
    # Every address that could be asked, the metadata service's included, is this listener.
    with socket.create_server((HOST, 0)) as listener:
        here = f"http://{HOST}:{listener.getsockname()[1]}"
        names = ["AZURE_STORAGE_ENDPOINT", "AZURE_MSI_ENDPOINT", "AWS_ENDPOINT_URL", "AWS_METADATA_ENDPOINT"]
        for url in ("az://data/x", "s3://data/x"):
            done = run(url, AZURE_STORAGE_ACCOUNT=ACCOUNT, **dict.fromkeys(names, here))
            assert (done.returncode, "credentials were found" in done.stderr) == (2, True)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_a_dropped_connection_is_survived(report: Any, folder: Path, azurite: int) -> None:
    drops = [True] * 3
    with relay(azurite, lambda: bool(drops) and drops.pop()) as port:
        assert report("az://data/big.jsonl", **azure(port)) == report(folder / "big.jsonl")
    assert not drops


def test_an_object_that_changes_is_an_error(run: Any, folder: Path, azurite: int) -> None:
    content = (folder / "big.jsonl").read_bytes()
    container(azurite).upload_blob("changing.jsonl", content)

    def cut_it_short() -> bool:
        container(azurite).upload_blob("changing.jsonl", content[: len(content) // 2], overwrite=True)
        return False

    with relay(azurite, cut_it_short) as port:
        done = run("az://data/changing.jsonl", "--threads", "1", **azure(port))
    assert (done.returncode, done.stdout) == (2, "")
    assert "changed while it was being read" in done.stderr
