"""Ranks partition keys for an Azure Cosmos DB container. Options are the command's own, as strings.

>>> pkadvise.advise("export.jsonl", "--size", "2TB")["keys"][0]["paths"]
"""

import json
import os
from collections.abc import Sequence
from typing import Any, Protocol

from . import _native
from ._native import AdviceError

__all__ = ["AdviceError", "Html", "advise", "html"]


class ArrowRows(Protocol):
    """A pyarrow table, or anything else with Arrow's stream interface."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


Location = str | os.PathLike[str]
Source = Location | Sequence[Location] | ArrowRows


class Html(str):
    """The HTML report. A notebook shows it, in a frame so that its styles stay its own."""

    def _repr_html_(self) -> str:
        page = self.replace("&", "&amp;").replace('"', "&quot;")
        return f'<iframe sandbox srcdoc="{page}" style="width:100%;height:900px;border:0"></iframe>'


def advise(source: Source, *options: str) -> dict[str, Any]:
    """The JSON report for files, folders, globs, URLs or an Arrow table."""
    report: dict[str, Any] = json.loads(_render(source, options, is_html=False))
    return report


def html(source: Source, *options: str) -> Html:
    """The HTML report for the same."""
    return Html(_render(source, options, is_html=True))


def _render(source: Source, options: Sequence[str], is_html: bool) -> str:
    if isinstance(source, str | os.PathLike):
        source = [source]
    if isinstance(source, Sequence):
        return _native.advise([os.fspath(location) for location in source], list(options), is_html)
    return _native.advise_rows(source, list(options), is_html)
