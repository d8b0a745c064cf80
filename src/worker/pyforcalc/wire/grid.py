"""A grid in memory. It has a split_grid's layout, whichever encoding carries it."""

from __future__ import annotations

from struct import pack

from pyforcalc.contracts import ensures, invariant, raises, requires
from pyforcalc.wire.cells import BLANK, MIXED, NONE, TEXT, canonical
from pyforcalc.wire.fields import decode_units, encode_units
from pyforcalc.wire.policy import cell_count, column_kinds, settle_kinds

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Union

    Cell = Union[str, tuple[int, float]]

NO_INDEXES = memoryview(b"").cast("I")


@invariant(lambda self: self.ndim == 2 or (self.ndim == 1 and self.columns == 1))
@invariant(lambda self: self.numbers.nbytes == 8 * self.rows * self.columns)
@invariant(lambda self: len(self.column_kinds) == self.columns)
@invariant(lambda self: len(self.cell_kinds) == (len(self.numbers) if MIXED in self.column_kinds else 0))
@invariant(lambda self: len(self.text_indexes) == len(self.text_numbers))
@invariant(lambda self: not self.text_indexes or self.text_indexes[-1] < len(self.numbers))
class Grid:
    """Immutable. Cell `text_indexes[i]` holds `strings[text_numbers[i]]`."""

    __slots__ = (
        "cell_kinds",
        "column_kinds",
        "columns",
        "ndim",
        "numbers",
        "rows",
        "strings",
        "text_indexes",
        "text_numbers",
    )

    def __init__(
        self,
        ndim: int,
        rows: int,
        columns: int,
        numbers: memoryview[float],
        column_kinds: bytes,
        cell_kinds: bytes = b"",
        text_indexes: memoryview = NO_INDEXES,
        text_numbers: memoryview = NO_INDEXES,
        strings: tuple[str, ...] = (),
    ) -> None:
        self.ndim = ndim
        self.rows = rows
        self.columns = columns
        self.numbers = numbers
        self.column_kinds = column_kinds
        self.cell_kinds = cell_kinds
        self.text_indexes = text_indexes
        self.text_numbers = text_numbers
        self.strings = strings


@requires(lambda ndim, rows, columns: _contract_is_shape(ndim, rows, columns))
@requires(lambda rows, columns, numbers, kinds: len(numbers) == len(kinds) == rows * columns)
@requires(lambda kinds, texts: MIXED not in kinds and max(kinds, default=0) <= TEXT and kinds.count(TEXT) == len(texts))
@ensures(lambda result, texts: len(result.text_indexes) == len(texts))
def build_grid(ndim: int, rows: int, columns: int, numbers: list[float], kinds: bytes, texts: list[str]) -> Grid:
    """A grid from canonical cells in row order. `texts` has one item for each cell of kind TEXT."""
    settled = settle_kinds(columns, numbers, kinds)
    per_column = column_kinds(columns, settled)
    indexes = [index for index, kind in enumerate(kinds) if kind == TEXT] if texts else []
    text_numbers, strings = number_strings(texts)
    buffer = memoryview(pack(f"<{len(numbers)}d", *numbers)).cast("d")
    per_cell = settled if MIXED in per_column else b""
    return Grid(ndim, rows, columns, buffer, per_column, per_cell, u32_array(indexes), text_numbers, strings)


@requires(lambda ndim, rows, columns: _contract_is_shape(ndim, rows, columns))
@requires(lambda rows, columns, cells: len(cells) == rows * columns)
@requires(lambda cells: all(isinstance(cell, str) or NONE <= cell[0] < MIXED for cell in cells))
@ensures(lambda result, rows, columns: (result.rows, result.columns) == (rows, columns))
def grid_from_cells(ndim: int, rows: int, columns: int, cells: list[Cell]) -> Grid:
    """A grid from cells in row order: each a text, or a kind and a float64."""
    pairs = [(TEXT, BLANK) if isinstance(cell, str) else canonical(*cell) for cell in cells]
    texts = [cell for cell in cells if isinstance(cell, str)]
    return build_grid(ndim, rows, columns, [pair[1] for pair in pairs], bytes(pair[0] for pair in pairs), texts)


@requires(lambda rows: all(isinstance(cell, str) or NONE <= cell[0] < MIXED for row in rows for cell in row))
@ensures(lambda result, rows: result.rows == len(rows) and all(len(row) == result.columns for row in rows))
@raises(ValueError)
def grid_from_rows(rows: list[list[Cell]]) -> Grid:
    columns = len(rows[0]) if rows else 0
    for number, row in enumerate(rows, 1):
        if len(row) != columns:
            raise ValueError(f"ragged rows: expected {columns} cells in row {number}, found {len(row)}")
    return grid_from_cells(2, len(rows), columns, [cell for row in rows for cell in row])


@ensures(lambda result, grid: len(result) == grid.rows * grid.columns)
def cells_of(grid: Grid) -> list[Cell]:
    cells: list[Cell] = list(map(canonical, kinds_of(grid), grid.numbers))
    for index, number in zip(grid.text_indexes, grid.text_numbers):
        cells[index] = grid.strings[number]
    return cells


@ensures(lambda result, grid: len(result) == grid.rows * grid.columns)
def kinds_of(grid: Grid) -> bytes:
    """The kind under which each cell's float64 is read, unless it is a mark."""
    return grid.cell_kinds or grid.column_kinds * grid.rows


@ensures(lambda result, grid: result == (len(grid.text_indexes) == 0))
def is_numeric_grid(grid: Grid) -> bool:
    """Whether the float64 buffer holds the whole grid."""
    return not grid.text_indexes


@requires(lambda grid: is_numeric_grid(grid))
@ensures(lambda result: type(result).__name__ == "ndarray" and result.dtype == "float64")
@ensures(lambda result, grid: result.shape == (grid.rows, grid.columns)[: grid.ndim])
@raises(ImportError)
def unpack_ndarray(grid: Grid) -> Any:
    """A view of the grid's buffer, with no copy."""
    import numpy

    return numpy.frombuffer(grid.numbers, numpy.float64).reshape((grid.rows, grid.columns)[: grid.ndim])


def u32_array(numbers: list[int]) -> memoryview:
    return memoryview(pack(f"<{len(numbers)}I", *numbers)).cast("I")


def number_strings(texts: list[str]) -> tuple[memoryview, tuple[str, ...]]:
    """Each text's number, and the distinct strings in order of first use."""
    table: dict[str, int] = {}
    numbers = [table.setdefault(text, len(table)) for text in texts]
    try:
        # One by one: the size of the text hasn't been checked yet.
        for string in table:
            if not string.isascii():
                string.encode()
    except UnicodeEncodeError:
        # Two surrogates and the character that they spell are one string on the wire.
        strings, table = table, {}
        merged = [table.setdefault(decode_units(encode_units(string)), len(table)) for string in strings]
        numbers = [merged[number] for number in numbers]
    return u32_array(numbers), tuple(table)


def _contract_is_shape(ndim: int, rows: int, columns: int) -> bool:
    if min(rows, columns) < 0 or cell_count(rows, columns) is None:
        return False
    return ndim == 2 or (ndim == 1 and columns == 1)
