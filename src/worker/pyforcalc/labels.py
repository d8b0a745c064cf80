"""What a cell shows for an object that stays in Python."""

from __future__ import annotations

from contextlib import suppress


def label_of(value: object) -> str:
    name = "None" if value is None else type(value).__name__
    if isinstance(value, (list, tuple, dict, set, frozenset)):
        return f"{name} {len(value)}"
    # On a client or proxy, an attribute that the class lacks may be a remote call.
    with suppress(Exception):
        shape = value.shape if hasattr(type(value), "shape") else ()  # type: ignore[attr-defined]
        if isinstance(shape, tuple) and shape and all(isinstance(length, int) for length in shape):
            return name + " " + "\N{MULTIPLICATION SIGN}".join(map(str, shape))
    return name
