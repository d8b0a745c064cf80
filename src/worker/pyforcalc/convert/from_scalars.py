"""From one Python value to one cell."""

from __future__ import annotations

import sys

from pyforcalc.convert.recognize import RangeBase, is_a
from pyforcalc.errors import CalcError
from pyforcalc.wire.cells import BLANK, BOOL, FLOAT, MAX_EXACT_INT, MISSING_TEXT, NAN, NONE, TEXT, error_mark

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from pyforcalc.wire.grid import Cell

_BLANK_CELL = NONE, BLANK


def encode_cells(values: list[Any], null_date: int) -> tuple[list[float], bytes, list[str]]:
    """Canonical numbers, kinds and texts, as `build_grid` takes them."""
    numbers = []
    kinds = bytearray([FLOAT]) * len(values)
    texts = []
    converters: dict[type, Callable[[Any, int], Cell]] = {}
    for index, value in enumerate(values):
        own_type = type(value)
        if own_type is float and value == value:
            numbers.append(value)
        elif own_type is int and -MAX_EXACT_INT <= value <= MAX_EXACT_INT:
            numbers.append(float(value))
        else:
            convert = converters.get(own_type) or converters.setdefault(own_type, _converter(value))
            cell = convert(value, null_date)
            if isinstance(cell, str):
                texts.append(cell)
                cell = TEXT, BLANK
            kinds[index] = cell[0]
            numbers.append(cell[1])
    return numbers, bytes(kinds), texts


def _to_cell(value: object, null_date: int) -> Cell:
    return _converter(value)(value, null_date)


def _converter(value: object) -> Callable[[Any, int], Cell]:
    """How to convert every value of this one's type. The order matters: NaT is a datetime, timedelta64 an integer."""
    pandas = sys.modules.get("pandas")
    if value is None or (pandas and (value is pandas.NA or value is pandas.NaT)):
        return lambda value, _: _BLANK_CELL
    if isinstance(value, str):
        return lambda value, _: str.__str__(value)
    if isinstance(value, bool) or is_a(value, "numpy", "bool_"):
        return lambda value, _: (BOOL, float(value))
    if is_a(value, "numpy", "datetime64", "timedelta64"):
        from pyforcalc.convert.numpy_times import cell_of_time

        return cell_of_time
    if isinstance(value, int) or is_a(value, "numpy", "integer"):
        return _from_integer
    if isinstance(value, float) or is_a(value, "numpy", "floating"):
        return _from_real
    if is_a(value, "decimal", "Decimal") or is_a(value, "fractions", "Fraction"):
        return _from_real
    if is_a(value, "datetime", "date", "time", "timedelta"):
        from pyforcalc.convert.dates import to_serial

        return to_serial
    if isinstance(value, CalcError):
        return lambda value, _: (NONE, error_mark(value.code))
    if isinstance(value, RangeBase):
        return lambda value, null_date: _to_cell(value.value, null_date) if value._is_cell else str(value)
    if is_a(value, "numpy", "ndarray"):
        return _from_array
    if is_a(value, "pyarrow", "Scalar"):
        return lambda value, null_date: _to_cell(value.as_py(), null_date)
    return lambda value, _: str.__str__(str(value))


def _from_integer(value: Any, null_date: int) -> Cell:
    integer = int(value)
    if -MAX_EXACT_INT <= integer <= MAX_EXACT_INT:
        return FLOAT, float(integer)
    try:
        return str(integer)
    except ValueError:
        from decimal import Decimal  # Has no limit on digits.

        return format(Decimal(integer), "f")


def _from_real(value: Any, null_date: int) -> Cell:
    if value is MISSING_TEXT:
        return _BLANK_CELL
    try:
        number = float(value)
    except (OverflowError, ValueError):  # A huge Fraction, or a signalling Decimal NaN.
        number = NAN
    return FLOAT, number if number == number else NAN


def _from_array(value: Any, null_date: int) -> Cell:
    if value.ndim:
        return str(value.tolist())  # An array's own text leaves out its middle.
    is_masked = is_a(value, "numpy.ma", "MaskedArray") and value.mask.all()
    return _BLANK_CELL if is_masked else _to_cell(value[()], null_date)
