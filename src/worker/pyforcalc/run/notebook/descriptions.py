"""What the sidebar and completion are told about a cell's variables.

It asks the library's class and not the value, so that no property of a user's class runs.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

_MOST_COLUMNS = 500
_MOST_CHARACTERS = 50_000
_FITS_IN_A_FIELD = re.compile(r"[^\t\n\r\ud800-\udfff]{1,200}")
_CONTAINERS: tuple[Any, ...] = (list, tuple, dict, set, frozenset)
_SHAPED = (("pandas", "DataFrame"), ("pandas", "Series"), ("numpy", "ndarray"))


def variable_remarks(names: Iterable[str], namespace: dict[str, Any]) -> list[str]:
    """One line for each name that has a value, until they are too long. Equal values give equal lines."""
    lines = []
    room = _MOST_CHARACTERS
    for name in sorted(namespace.keys() & names):
        value = namespace[name]
        fields = ["variable", name, "object", ""]
        # A description is a convenience, and the cell must not fail for it.
        with suppress(Exception):
            fields[2:] = _type_name(value), " ".join(map(str, _shape(value)))
            fields += _columns(value)
        line = "\t".join(fields)
        lines.append(line if len(line) <= room else "\t".join(fields[:4]))
        if (room := room - len(lines[-1])) < 0:
            break
    return lines


def _type_name(value: object) -> str:
    kind = type(value)
    name = "None" if value is None else "class" if issubclass(kind, type) else kind.__name__
    return name if _FITS_IN_A_FIELD.fullmatch(name) else "object"


def _library_class(value: object, module: str, name: str) -> Any:
    """That class, if the value is of it. `isinstance` would ask the value for its `__class__`."""
    kind = getattr(sys.modules.get(module), name, None)
    return kind if kind and issubclass(type(value), kind) else None


def _shape(value: object) -> tuple[int, ...]:
    for kind in _CONTAINERS:
        if issubclass(type(value), kind):
            return (kind.__len__(value),)
    for module, name in _SHAPED:
        if kind := _library_class(value, module, name):
            return tuple(map(int, kind.shape.__get__(value)))
    return ()


def _columns(value: object) -> list[str]:
    frame = _library_class(value, "pandas", "DataFrame")
    labels = frame.columns.__get__(value)[:_MOST_COLUMNS].tolist() if frame else []
    return [label for label in labels if type(label) is str and _FITS_IN_A_FIELD.fullmatch(label)]
