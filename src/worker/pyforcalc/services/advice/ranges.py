"""The columns that `xl` would give, from the first rows of its range."""

from __future__ import annotations

import ast
from typing import Any

from pyforcalc.convert.xl import xl_value
from pyforcalc.errors import Refusal
from pyforcalc.services.advice.frames import frame_with, texts_in
from pyforcalc.services.advice.values import UNKNOWN, Value
from pyforcalc.wire.cells import BLANK, FLOAT, NONE
from pyforcalc.wire.envelopes import Argument
from pyforcalc.wire.grid import grid_from_rows


class Ranges:
    """`tops` is what the host has read, by reference. `wanted` gathers the references that the answer rests on."""

    def __init__(self, tops: dict[str, Any]) -> None:
        self._tops = tops
        self.wanted: dict[str, None] = {}

    def result_of(self, call: ast.Call) -> Value:
        given = dict(zip(("reference", "headers", "tidy"), call.args))
        given.update({each.arg: each.value for each in call.keywords if each.arg})
        references = texts_in(given.get("reference"))
        if not references:
            return UNKNOWN
        self.wanted[references[0]] = None
        top = self._tops.get(references[0])
        if not top:
            return frame_with()
        if top["role"] == ["cell"]:
            return UNKNOWN
        headers, tidy = (bool(getattr(given.get(switch), "value", False)) for switch in ("headers", "tidy"))
        return frame_with(label for label in _labels(top, headers, tidy) if isinstance(label, str))


def _labels(top: dict[str, Any], headers: bool, tidy: bool) -> list[object]:
    # Only tidying looks below the header, for a title above it.
    rows = top["rows"] if tidy else top["rows"][:2]
    cells = [
        [(cell or (NONE, BLANK)) if isinstance(cell, str) else (FLOAT, float(cell)) for cell in row] for row in rows
    ]
    try:
        frame = xl_value(top["role"], Argument("", grid_from_rows(cells)), 0, "", top["tail"], headers, tidy)
    except Refusal:
        # As when pandas has yet to be installed.
        return [cell for cell in rows[0] if cell] if headers else []
    return list(getattr(frame, "columns", ()))
