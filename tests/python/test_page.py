"""The HTML report in headless Chromium."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from playwright.sync_api import Page, sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture
def page() -> Iterator[Page]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET).new_page(offline=True)


@pytest.fixture
def address(run: Any, samples: Path, tmp_path: Path) -> str:
    run(
        samples / "events.jsonl", "--size", "1TB", "--workload", samples / "events.toml", "-o", tmp_path / "report.html"
    )
    return (tmp_path / "report.html").as_uri()


def test_it_loads_nothing_and_compares_any_two_keys(page: Page, address: str) -> None:
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address)
    assert "/tenantId,/userId" in page.inner_text("h1")
    page.check("#left2")
    page.check("#right1")
    panels = sorted(page.locator(".panel:visible").all(), key=lambda panel: (panel.bounding_box() or {})["x"])
    assert [panel.locator("h3").inner_text()[:2] for panel in panels] == ["3.", "2."]
    assert requests == [address]


def test_it_fits_a_phone_follows_the_theme_and_prints(page: Page, address: str) -> None:
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(address)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    light = page.evaluate("getComputedStyle(document.body).color")
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).color") != light
    page.emulate_media(media="print")
    assert page.evaluate("getComputedStyle(document.body).color") == light
    assert page.locator(".panel:visible").count() == 2


def test_hostile_text_makes_no_element(page: Page, run: Any, tmp_path: Path) -> None:
    hostile = '"></title></svg></pre><u>'
    rows = (json.dumps({"id": str(n), f"{hostile}Id": f"{hostile}{n % 9}"}) for n in range(500))
    (tmp_path / "data").write_text("\n".join(rows))
    run(tmp_path / "data", "-o", tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    assert page.locator("u").count() == 0
    assert hostile in page.inner_text("main")
