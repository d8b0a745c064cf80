"""From a grid to numpy arrays."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyforcalc.convert.to_lists import value_of
from pyforcalc.errors import ERROR_BY_CODE
from pyforcalc.notes import note
from pyforcalc.wire.cells import (
    BLANK_BITS,
    BOOL,
    ERROR_BITS,
    ERROR_CODES,
    FLOAT,
    INT,
    MAX_EXACT_INT,
    NONE,
    WITHOUT_SIGN,
)
from pyforcalc.wire.grid import Grid, is_numeric_grid, kinds_of, unpack_ndarray


class Cells:
    """Some of a grid's cells, as arrays of one shape. `codes` index `strings`, and are -1 where there is no text."""

    def __init__(self, numbers: Any, kinds: Any, codes: Any, strings: Any) -> None:
        self.numbers = numbers
        self.kinds = kinds
        self.codes = codes
        self.strings = strings

    def __getitem__(self, key: Any) -> Cells:
        return Cells(self.numbers[key], self.kinds[key], self.codes[key], self.strings)

    def has_text(self) -> bool:
        return bool((self.codes >= 0).any())

    def are_used(self) -> Any:
        return ~are_blank(self.numbers) | (self.codes >= 0)

    def to_objects(self, null_date: int) -> Any:
        """Python values, with None for blanks and errors."""
        objects = self.strings[self.codes]
        present = ~np.isnan(self.numbers)
        whole = present & (self.kinds == INT) & are_whole(self.numbers)
        objects[whole] = self.numbers[whole].astype(np.int64)
        fractional = present & ~whole & np.isin(self.kinds, (NONE, INT, FLOAT))
        objects[fractional] = self.numbers[fractional]
        typed = present & ~whole & ~fractional
        pairs = zip(self.kinds[typed].tolist(), self.numbers[typed].tolist())
        objects[typed] = np.array([value_of(kind, number, null_date) for kind, number in pairs], object)
        return objects


def cells_of_grid(grid: Grid) -> Cells:
    shape = grid.rows, grid.columns
    strings = np.empty(len(grid.strings) + 1, object)
    strings[:-1] = grid.strings
    if grid.text_indexes:
        own_codes = np.asarray(grid.text_numbers).astype(np.int32)
        if not all(grid.strings):
            own_codes[(strings == "")[own_codes]] = -1
        codes = np.full(len(grid.numbers), -1, np.int32)
        codes[np.asarray(grid.text_indexes)] = own_codes
        codes = codes.reshape(shape)
    else:
        codes = np.broadcast_to(np.int32(-1), shape)
    numbers = np.frombuffer(grid.numbers, np.float64).reshape(shape)
    return Cells(numbers, np.frombuffer(kinds_of(grid), np.uint8).reshape(shape), codes, strings)


def are_whole(numbers: Any) -> Any:
    return (np.trunc(numbers) == numbers) & (np.abs(numbers) <= MAX_EXACT_INT)


def are_blank(numbers: Any) -> Any:
    return numbers.view(np.uint64) & np.uint64(WITHOUT_SIGN) == np.uint64(BLANK_BITS)


def used_rows(cells: Cells) -> int:
    """The number of rows, without the blank ones at the end."""
    if cells[-1:].are_used().any():
        return len(cells.numbers)
    return int(np.flatnonzero(cells.are_used().any(axis=1)).max(initial=-1)) + 1


def note_errors(cells: Cells, name: str, rows: Any = None, first_column: int = 0) -> None:
    """If the cells are only a part of what is called `name`, `rows` and `first_column` say where they lie in it."""
    codes = (cells.numbers.view(np.uint64) & np.uint64(WITHOUT_SIGN)) - np.uint64(ERROR_BITS)
    places = np.argwhere((codes >= ERROR_CODES.start) & (codes < ERROR_CODES.stop))
    if len(places):
        row, column = places[0]
        error = ERROR_BY_CODE[int(codes[row, column])]
        place = f"row {(row if rows is None else rows[row]) + 1}, column {first_column + column + 1}"
        if len(places) == 1:
            note(f"The {error} in {place} of {name} is read as a missing value")
        else:
            note(f"{len(places)} errors in {name} are read as missing values. The first is the {error} in its {place}")


def to_view(grid: Grid, null_date: int) -> Any:
    if is_numeric_grid(grid):
        return unpack_ndarray(grid)
    cells = cells_of_grid(grid)
    return cells.to_objects(null_date) if cells.has_text() else cells.numbers


def to_array(grid: Grid, null_date: int, dtype: Any) -> Any:
    wanted = None if dtype is None else np.dtype(dtype)
    if wanted is not None and wanted.kind in "OUSMm":
        return cells_of_grid(grid).to_objects(null_date).astype(wanted)
    view = to_view(grid, null_date)
    if wanted is not None and wanted.kind in "iub":
        _check_fits(view.astype(np.float64), wanted)
    return np.array(view, wanted)


def typed_array(cells: Cells, null_date: int) -> Any:
    """A new array: float64 for numbers, with NaN for what is missing; bool for logicals; else Python's objects."""
    missing = np.isnan(cells.numbers)
    if not cells.has_text() and (cells.kinds[~missing] <= FLOAT).all():
        return np.where(missing, np.nan, cells.numbers)
    if not missing.any() and (cells.kinds == BOOL).all():
        return cells.numbers != 0
    return cells.to_objects(null_date)


def select_cells(grid: Grid, null_date: int, key: Any) -> Any:
    """A new array. It is float64 unless the chosen cells hold text, so a header row doesn't spoil `data[1:, 0]`."""
    if is_numeric_grid(grid):
        return unpack_ndarray(grid)[key].copy()
    cells = cells_of_grid(grid)[key]
    if not cells.has_text():
        return cells.numbers.copy()
    return cells.to_objects(null_date) if cells.codes.ndim else cells.strings[cells.codes]


def _check_fits(numbers: Any, dtype: Any) -> None:
    """numpy would silently make up a value."""
    if np.isnan(numbers).any():
        raise ValueError(f"the range holds a blank or an error, which {dtype} can't hold")
    if dtype.kind != "b" and numbers.size:
        bounds = np.iinfo(dtype)
        if float(numbers.min()) < bounds.min or float(numbers.max()) > bounds.max:
            raise ValueError(f"the range holds a number that {dtype} can't hold")
