"""What the user sees of an object that stays in Python. Its cost doesn't grow with a table's size."""

from __future__ import annotations

import reprlib
import sys
from contextlib import suppress
from typing import Any

from pyforcalc.convert.recognize import is_a

_ROWS = 10
_COLUMNS = 8
_LONGEST = 2_000
_PLAIN_CLASSES = {
    "builtins": ("int", "float", "str"),
    "datetime": ("date", "time", "timedelta"),
    "decimal": ("Decimal",),
    "fractions": ("Fraction",),
    "numpy": ("integer", "floating", "bool_", "datetime64"),
    "pandas._libs.missing": ("NAType",),
    "pyforcalc.errors": ("CalcError",),
}


def shows_as_itself(value: object) -> bool:
    return value is None or any(is_a(value, module, *names) for module, names in _PLAIN_CLASSES.items())


def label_of(value: object) -> str:
    """What its cell shows."""
    name = "None" if value is None else type(value).__name__
    if isinstance(value, (list, tuple, dict, set, frozenset)):
        return f"{name} {len(value)}"
    # On a client or proxy, an attribute that the class lacks may be a remote call.
    with suppress(Exception):
        shape = value.shape if hasattr(type(value), "shape") else ()  # type: ignore[attr-defined]
        if isinstance(shape, tuple) and shape and all(isinstance(length, int) for length in shape):
            return name + " " + "\N{MULTIPLICATION SIGN}".join(map(str, shape))
    return name


def preview_of(value: object) -> str:
    """A few lines for the sidebar. Empty if the object can't describe itself."""
    try:
        return _describe(value)[:_LONGEST].encode(errors="replace").decode()
    except Exception:
        return ""


def _describe(value: Any) -> str:
    if (pandas := sys.modules.get("pandas")) and isinstance(value, (pandas.DataFrame, pandas.Series)):
        return _table(value if value.ndim == 2 else value.iloc[: _ROWS + 1].to_frame())
    if (numpy := sys.modules.get("numpy")) and type(value) is numpy.ndarray:
        return f"{value.dtype}\n{numpy.array2string(value, threshold=_ROWS * _COLUMNS)}"
    brief = reprlib.Repr()
    brief.maxlevel = 2
    brief.maxlist = brief.maxtuple = brief.maxdict = brief.maxset = brief.maxfrozenset = _ROWS
    brief.maxstring = brief.maxother = _LONGEST
    return brief.repr(value)


def _table(frame: Any) -> str:
    """pandas' own formatting takes milliseconds, which every such call would pay."""
    corner = frame.iloc[:_ROWS, :_COLUMNS]
    rows = [("", *corner.columns), *zip(corner.index, *corner.astype(object).to_numpy().T)]
    texts = [[f"{cell:.6g}" if isinstance(cell, float) else str(cell)[:24] for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*texts)]
    lines = ["  ".join(map(str.rjust, row, widths)) for row in texts]
    return "\n".join(lines if corner.shape == frame.shape else [*lines, "\N{HORIZONTAL ELLIPSIS}"])
