"""A formula's argument as the value that a function gets."""

from __future__ import annotations

from datetime import date, time, timedelta
from typing import Any

from pyforcalc.convert.annotations import ANYTHING, Choice, Wanted
from pyforcalc.convert.recognize import RangeBase, is_a
from pyforcalc.convert.scalar_arguments import as_scalar
from pyforcalc.convert.to_lists import plain_cell, plain_rows
from pyforcalc.convert.xl import require
from pyforcalc.errors import CalcError
from pyforcalc.wire.envelopes import Argument
from pyforcalc.wire.grid import Grid

_SEQUENCES = {"list": list, "tuple": tuple}
_LIBRARIES = {"ndarray": "numpy", "Series": "pandas", "DataFrame": "pandas"}
_SCALARS = {
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "bool": "TRUE or FALSE",
    "date": "a date",
    "datetime": "a date",
    "time": "a time of day",
    "timedelta": "a duration",
}
_DESCRIPTIONS = {
    **_SCALARS,
    "list": "a list",
    "tuple": "a tuple",
    "ndarray": "an array",
    "Series": "one row or column",
    "DataFrame": "a table with a header row",
    "CalcError": "an error",
    "None": "blank",
}
_LONGEST_QUOTE = 40


class Unsuitable(Exception):
    """Its message goes on from the argument's name."""


class ErrorInArgument(Exception):
    """As with Calc's own functions, the error becomes the result."""

    def __init__(self, error: CalcError) -> None:
        self.error = error


def argument_value(role: list[str], argument: object, wanted: Wanted, null_date: int, name: str) -> object:
    """`argument` is an `Argument` or a handle's object. Notes call it `name`."""
    if isinstance(argument, RangeBase):
        grid = argument._as_grid()
    elif isinstance(argument, Argument):
        grid = argument.grid
    else:
        return _of_value(argument, wanted, null_date)
    has_one_cell = grid.rows == grid.columns == 1
    is_cell = has_one_cell and role[0] in ("cell", "value", "omitted")
    types = [choice.type for choice in wanted]
    blocks = [choice for choice in wanted if choice.type in _SEQUENCES or choice.type in _LIBRARIES]
    if is_cell or (has_one_cell and not blocks and "Any" not in types):
        value = plain_cell(grid, 0, null_date)
        takes_scalar = not blocks or "Any" in types or not _SCALARS.keys().isdisjoint(types)
        if takes_scalar or isinstance(value, CalcError) or (value is None and "None" in types):
            return _of_value(value, wanted, null_date)
    fault = Unsuitable(f"must be {_describe(wanted)}, but is a range of {grid.rows} x {grid.columns} cells")
    for choice in [Choice("list", ANYTHING)] if "Any" in types else blocks:
        try:
            return _of_block(role, grid, choice, null_date, name)
        except Unsuitable as unsuitable:
            fault = unsuitable
    raise fault


def _of_block(role: list[str], grid: Grid, choice: Choice, null_date: int, name: str) -> object:
    has_header, has_totals = (role[1] == "1", role[2] == "1") if role[0] == "table" else (False, False)
    data_rows = slice(int(has_header), grid.rows - has_totals)
    if choice.type in _SEQUENCES:
        rows = plain_rows(grid, null_date)[data_rows]
        while role[0] == "open" and rows and rows[-1].count(None) == grid.columns:
            rows.pop()
        if any(item.type in _SEQUENCES for item in choice.items):
            return _of_items(rows, choice, null_date, "row")
        if grid.columns == 1 or (grid.rows == 1 and role[0] != "table"):
            return _of_items([cell for row in rows for cell in row], choice, null_date, "cell")
        if choice.items == ANYTHING:
            return _of_items(rows, choice, null_date, "row")
        raise _no_line(grid)
    require(_LIBRARIES[choice.type], f"The {name}")
    if choice.type == "DataFrame":
        from pyforcalc.convert.frames import frame_of_range, frame_of_table
        from pyforcalc.convert.structured_reference import select

        if role[0] == "table":
            part = select(grid, null_date, name, "", has_header, has_totals)
            return frame_of_table(grid, null_date, f"the {name}", part, headers=True, tidy=None)
        return frame_of_range(grid, null_date, f"the {name}", headers=True, tidy=None, is_open=role[0] == "open")
    from pyforcalc.convert.to_numpy import cells_of_grid, note_errors, typed_array, used_rows

    cells = cells_of_grid(grid)[data_rows]
    note_errors(cells, f"the {name}", range(grid.rows)[data_rows])
    if role[0] == "open":
        cells = cells[: used_rows(cells)]
    if grid.columns == 1:
        cells = cells[:, 0]
    elif len(cells.numbers) == 1 == grid.rows:
        cells = cells[0]
    if choice.type == "ndarray":
        return typed_array(cells, null_date)
    if cells.numbers.ndim != 1:
        raise _no_line(grid)
    from pyforcalc.convert.frames import note_numbers_in_text, series_of

    note_numbers_in_text(cells, "", f"The {name}", "They stay text")
    return series_of(cells, null_date)


def _of_items(items: list[Any], choice: Choice, null_date: int, noun: str) -> object:
    if choice.items != ANYTHING:
        for position, item in enumerate(items):
            try:
                items[position] = _of_value(item, choice.items, null_date)
            except Unsuitable as fault:
                raise Unsuitable(f"has a {noun} {position + 1} that {fault}") from None
    return _SEQUENCES[choice.type](items)


def _of_value(value: Any, wanted: Wanted, null_date: int) -> object:
    """A cell's plain value, a row of those, or an object."""
    types = [choice.type for choice in wanted]
    if isinstance(value, CalcError) and "CalcError" not in types:
        raise ErrorInArgument(value)
    own_type = "None" if value is None else type(value).__name__
    if "Any" in types or (own_type in types and own_type not in _SEQUENCES and own_type not in _LIBRARIES):
        return value
    # A whole number is a float before it is text or a date.
    for choice in sorted(wanted, key=lambda choice: choice.type != "float") if len(wanted) > 1 else wanted:
        if choice.type in _SCALARS:
            converted = as_scalar(value, choice.type, null_date)
        else:
            converted = _as_collection(value, choice, null_date)
        if converted is not None:
            return converted
    raise Unsuitable(f"must be {_describe(wanted)}, but is {_describe_value(value)}")


def _as_collection(value: Any, choice: Choice, null_date: int) -> object:
    """None if the object can't stand for one."""
    if choice.type in _LIBRARIES and is_a(value, _LIBRARIES[choice.type], choice.type):
        return value
    is_array = is_a(value, "numpy", "ndarray") and value.ndim > 0 or is_a(value, "pandas", "Series", "Index")
    is_sequence = is_array or isinstance(value, (list, tuple, range))
    if choice.type in _SEQUENCES and is_sequence:
        return _of_items(value.tolist() if is_array else list(value), choice, null_date, "cell")
    if choice.type == "ndarray" and (is_sequence or is_a(value, "pandas", "DataFrame")):
        require("numpy", "An array")
        import numpy

        return numpy.asarray(value)
    if choice.type == "Series" and is_sequence and getattr(value, "ndim", 1) == 1:
        require("pandas", "A Series")
        import pandas

        return pandas.Series(value)
    return None


def _no_line(grid: Grid) -> Unsuitable:
    return Unsuitable(f"must be one row or column, but is a range of {grid.rows} x {grid.columns} cells")


def _describe(wanted: Wanted) -> str:
    return " or ".join(dict.fromkeys(_DESCRIPTIONS.get(choice.type, "anything") for choice in wanted))


def _describe_value(value: object) -> str:
    if value is None:
        return "blank"
    if isinstance(value, str):
        return f"the text {value[:_LONGEST_QUOTE] + '...' * (len(value) > _LONGEST_QUOTE)!r}"
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, (int, float, date, time, timedelta)):
        return str(value).removesuffix(" 00:00:00")
    return f"an object of type {type(value).__name__}"
