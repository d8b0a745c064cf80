"""Tells what a value is without importing its class: a library's would be slow, and CalcRange's would be a cycle."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pyforcalc.wire.grid import Grid


class RangeBase:
    """What the converters use of a CalcRange, which in turn is built on them. It has no other subclass."""

    _is_cell = False
    _grid: Grid | None = None
    _null_date: int

    if TYPE_CHECKING:

        @property
        def value(self) -> Any: ...
        @property
        def values(self) -> list[list[Any]]: ...
        def _as_grid(self) -> Grid: ...
        def _view(self) -> Any: ...
        def _with_rows(self, rows: list[list[Any]]) -> RangeBase: ...


def plain(value: Any) -> Any:
    """A one-cell range's value; anything else as it is."""
    return value.value if isinstance(value, RangeBase) and value._is_cell else value


def is_mapping(value: object) -> bool:
    return isinstance(value, dict) or is_a(value, "_collections_abc", "Mapping")


def is_a(value: object, module_name: str, *class_names: str) -> bool:
    """`isinstance` that imports nothing: a module that isn't loaded has no instances."""
    module = sys.modules.get(module_name)
    return module is not None and isinstance(value, tuple([getattr(module, name, ()) for name in class_names]))


def is_resource(kind: type, other_signs: tuple[str, ...] = ()) -> bool:
    """Whether its objects stand for something like an open file, going by the names of its methods."""
    # Images and labelled arrays have `close` too.
    is_data = any(hasattr(kind, name) for name in ("__array__", "__array_interface__"))
    signs = ("close", "__exit__", "__aexit__", "__del__", *other_signs)
    return not is_data and any(hasattr(kind, name) for name in signs)
