"""From a grid to plain Python values."""

from __future__ import annotations

from pyforcalc.errors import ERROR_BY_CODE
from pyforcalc.wire.cells import BOOL, FLOAT, INT, MAX_EXACT_INT, NONE, error_code, is_blank
from pyforcalc.wire.grid import Grid, kinds_of
from pyforcalc.wire.policy import is_whole

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def rows_of(grid: Grid, null_date: int) -> list[list[Any]]:
    columns = grid.columns
    values: list[Any] = [
        number if kind == FLOAT and number == number else value_of(kind, number, null_date)
        for kind, number in zip(kinds_of(grid), _without_text(grid))
    ]
    strings = [string or None for string in grid.strings]
    for index, number in zip(grid.text_indexes, grid.text_numbers):
        values[index] = strings[number]
    return [values[row * columns : (row + 1) * columns] for row in range(grid.rows)]


def plain_rows(grid: Grid, null_date: int) -> list[list[Any]]:
    """As `rows_of`, but a whole number is an int whatever else its column holds."""
    return [
        [int(value) if type(value) is float and is_whole(value) else value for value in row]
        for row in rows_of(grid, null_date)
    ]


def plain_cell(grid: Grid, index: int, null_date: int) -> object:
    """One cell, counted in row order, as `plain_rows` gives it."""
    if grid.text_indexes:
        from bisect import bisect_left

        place = bisect_left(grid.text_indexes, index)
        if place < len(grid.text_indexes) and grid.text_indexes[place] == index:
            return grid.strings[grid.text_numbers[place]] or None
    kind = grid.cell_kinds[index] if grid.cell_kinds else grid.column_kinds[index % grid.columns]
    return value_of(INT if kind in (NONE, FLOAT) else kind, grid.numbers[index], null_date)


def plain_number(number: float) -> float:
    return int(number) if number.is_integer() and -MAX_EXACT_INT <= number <= MAX_EXACT_INT else number


def value_of(kind: int, number: float, null_date: int) -> object:
    if number != number:
        return None if is_blank(number) else ERROR_BY_CODE.get(error_code(number), number)
    if kind == INT:
        return plain_number(number)
    if kind in (FLOAT, NONE):
        return number
    if kind == BOOL:
        return number != 0
    return _temporal(kind, number, null_date)


def _without_text(grid: Grid) -> list[float]:
    """The numbers, with 0 under text: telling marks apart is slow."""
    numbers: list[Any] = grid.numbers.tolist()
    for index in grid.text_indexes:
        numbers[index] = 0.0
    return numbers


def _temporal(kind: int, serial: float, null_date: int) -> object:
    from pyforcalc.convert.dates import from_serial

    return from_serial(kind, serial, null_date)
