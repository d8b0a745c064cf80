"""The functions of the module `excel`, by which code chooses what `xl` gives and how its own types are shown."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pyforcalc.convert.xl import require


def convert_to_scalar(value: object, **keywords: object) -> object:
    """What xl gives for one cell by default: its value."""
    return value


def convert_to_dataframe(rows: Any, headers: bool = False, **keywords: object) -> object:
    """What xl gives for a range by default. With `headers`, the first row has the labels."""
    require("pandas", "A DataFrame")
    import pandas

    rows = list(rows)
    return pandas.DataFrame(rows[1:], columns=rows[0]) if headers and rows else pandas.DataFrame(rows)


DEFAULTS: dict[str, Any] = {"scalar": convert_to_scalar, "array": convert_to_dataframe, "value": {}, "preview": {}}
# These count as a library's settings, so that what a Python cell chooses holds only for the later cells.
# The earlier choice is put back after the cell, and so no value here is ever changed in place.
chosen = DEFAULTS.copy()


def set_xl_scalar_conversion(converter: Callable[..., object]) -> None:
    """From now on, xl gives `converter(value)` for one cell."""
    chosen["scalar"] = _checked(converter)


def set_xl_array_conversion(converter: Callable[..., object]) -> None:
    """From now on, xl gives `converter(rows)` for a range. It gets xl's keywords too."""
    chosen["array"] = _checked(converter)


def register_repr_xl_value(kind: type, function: Callable[[Any], object]) -> None:
    """Cells show `function(value)` for a value of that type."""
    _register("value", kind, function)


def register_repr_xl_preview(kind: type, function: Callable[[Any], object]) -> None:
    """The preview of an object of that type is `function(value)`."""
    _register("preview", kind, function)


IN_EXCEL = (convert_to_scalar, convert_to_dataframe, set_xl_scalar_conversion, set_xl_array_conversion)
IN_EXCEL_REPR = (register_repr_xl_value, register_repr_xl_preview)


def represented(value: Any, purpose: str) -> Any:
    """What stands for the value as a "value" or in a "preview": by a registered function, its method, or itself."""
    method = f"_repr_xl_{purpose}_"
    for kind in type(value).__mro__:
        if kind in chosen[purpose]:
            return chosen[purpose][kind](value)
        if method in vars(kind):
            return getattr(value, method)()
    return value


def _register(purpose: str, kind: type, function: Callable[[Any], object]) -> None:
    if not isinstance(kind, type):
        raise TypeError(f"register_repr_xl_{purpose} takes a type and then a function, but was given {kind!r} first")
    chosen[purpose] = {**chosen[purpose], kind: _checked(function)}


def _checked(function: Callable[..., object]) -> Callable[..., object]:
    if not callable(function):
        raise TypeError(f"expected a function, found {function!r}")
    return function
