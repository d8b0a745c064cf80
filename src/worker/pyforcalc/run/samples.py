"""The first cells of an argument's rows and columns. Notes look no further, so their cost doesn't grow with a table."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from pyforcalc.wire.cells import FLOAT, INT
from pyforcalc.wire.grid import Grid

SAMPLE_SIZE = 50


def first_row(grid: Grid) -> list[object]:
    return [_cell(grid, index) for index in range(min(grid.columns, 4 * SAMPLE_SIZE) if grid.rows else 0)]


def columns_labelled(label: object, grids: Sequence[Grid | None]) -> Iterator[list[object]]:
    """The cells that aren't blank under each header with this label."""
    for grid in filter(None, grids):
        for position, header in enumerate(first_row(grid)):
            if header == label:
                yield column_below(grid, position, first=1)


def column_below(grid: Grid, position: int, first: int) -> list[object]:
    cells = (_cell(grid, row * grid.columns + position) for row in range(first, min(grid.rows, SAMPLE_SIZE)))
    return [cell for cell in cells if cell is not None]


def _cell(grid: Grid, index: int) -> object:
    """Text, a float for a plain number, None for a blank or an error, and a tuple for a date, time or logical."""
    number = grid.numbers[index]
    if number == number:
        kind = grid.cell_kinds[index] if grid.cell_kinds else grid.column_kinds[index % grid.columns]
        return number if kind in (INT, FLOAT) else (kind, number)
    place = bisect_left(grid.text_indexes, index)
    is_text = place < len(grid.text_indexes) and grid.text_indexes[place] == index
    return grid.strings[grid.text_numbers[place]] if is_text else None
