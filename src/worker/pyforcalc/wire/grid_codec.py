"""The two encodings of a grid: nested_grid and split_grid."""

from __future__ import annotations

import sys
from struct import Struct

from pyforcalc.contracts import ensures, raises, requires
from pyforcalc.wire.cells import MIXED, TEXT
from pyforcalc.wire.fields import (
    NESTED_GRID,
    SPLIT_GRID,
    U32_PAIR,
    WireError,
    decode_units,
    encode_units,
    expect_end,
    padding,
    read_array,
    read_fields,
)
from pyforcalc.wire.grid import Grid, cells_of, grid_from_cells, u32_array
from pyforcalc.wire.policy import ALWAYS, AUTO, NEVER, cell_count, choose_binary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from pyforcalc.wire.grid import Cell

_NESTED_HEAD = Struct("<4I")
_SPLIT_HEAD = Struct("<6I")
_NUMBER_CELL = Struct("<IId")
_CELL_KINDS = bytes(range(MIXED))
_COLUMN_KINDS = bytes(range(MIXED + 1))


@requires(lambda mode, threshold: mode in (AUTO, ALWAYS, NEVER) and threshold >= 0)
@ensures(lambda result: result[0] in (NESTED_GRID, SPLIT_GRID) and len(result) % 8 == 0)
def pack_grid(grid: Grid, mode: int, threshold: int) -> bytes:
    binary, _ = choose_binary(grid.rows * grid.columns, mode, threshold)
    return pack_split_grid(grid) if binary else pack_nested_grid(grid)


@ensures(lambda result, grid: _NESTED_HEAD.unpack_from(result) == (NESTED_GRID, grid.ndim, grid.rows, grid.columns))
@ensures(lambda result: len(result) % 8 == 0)
def pack_nested_grid(grid: Grid) -> bytes:
    parts = [_NESTED_HEAD.pack(NESTED_GRID, grid.ndim, grid.rows, grid.columns)]
    for cell in cells_of(grid):
        if isinstance(cell, str):
            units = encode_units(cell)
            parts += U32_PAIR.pack(TEXT, len(units) // 2), units, padding(len(units))
        else:
            parts.append(_NUMBER_CELL.pack(cell[0], 0, cell[1]))
    return b"".join(parts)


@ensures(lambda result, grid: _NESTED_HEAD.unpack_from(result) == (SPLIT_GRID, grid.ndim, grid.rows, grid.columns))
@ensures(lambda result, grid: len(result) % 8 == 0 and len(result) >= _SPLIT_HEAD.size + 8 * grid.rows * grid.columns)
def pack_split_grid(grid: Grid) -> bytes:
    ends, units = _pack_strings(grid.strings)
    head = _SPLIT_HEAD.pack(SPLIT_GRID, grid.ndim, grid.rows, grid.columns, len(grid.text_indexes), len(grid.strings))
    parts: list[bytes | memoryview] = [head]
    numbers = grid.numbers.cast("B")
    for array in (grid.column_kinds, numbers, grid.cell_kinds, grid.text_indexes, grid.text_numbers, ends, units):
        parts += array, padding(memoryview(array).nbytes)
    return b"".join(parts)


@ensures(lambda result, data: _NESTED_HEAD.unpack_from(data)[1:] == (result.ndim, result.rows, result.columns))
@raises(WireError)
def unpack_grid(data: bytes) -> Grid:
    """Either encoding."""
    grid, position = read_grid(data, 0)
    expect_end(data, position)
    return grid


@ensures(lambda result, data: not result or (data[0] == NESTED_GRID and len(data) >= _NESTED_HEAD.size))
def is_nested_grid(data: bytes) -> bool:
    return is_envelope(data, NESTED_GRID, unpack_grid)


@ensures(lambda result, data: not result or (data[0] == SPLIT_GRID and len(data) >= _SPLIT_HEAD.size))
def is_split_grid(data: bytes) -> bool:
    return is_envelope(data, SPLIT_GRID, unpack_grid)


def is_envelope(data: bytes, tag: int, unpack: Callable[[bytes], object]) -> bool:
    if not data or data[0] != tag:
        return False
    try:
        unpack(data)
    except WireError:
        return False
    return True


def read_grid(data: bytes, position: int) -> tuple[Grid, int]:
    tag, ndim, rows, columns = read_fields(_NESTED_HEAD, data, position)
    if tag not in (NESTED_GRID, SPLIT_GRID):
        raise WireError(f"expected a grid's tag, found {tag}")
    if ndim != 2 and (ndim != 1 or columns != 1):
        raise WireError(f"expected 2 dimensions, or 1 with one column, found {ndim} with {columns} columns")
    if cell_count(rows, columns) is None:
        raise WireError(f"expected a grid of a possible size, found {rows} x {columns}")
    read_body = _read_nested if tag == NESTED_GRID else _read_split
    return read_body(data, position + _NESTED_HEAD.size, ndim, rows, columns)


def _read_nested(data: bytes, position: int, ndim: int, rows: int, columns: int) -> tuple[Grid, int]:
    cells: list[Cell] = []
    for _ in range(rows * columns):
        kind, count = read_fields(U32_PAIR, data, position)
        if kind == TEXT:
            units, position = read_array(data, position + 8, 2 * count)
            cells.append(decode_units(units))
        elif kind < MIXED and count == 0:
            cells.append((kind, read_fields(_NUMBER_CELL, data, position)[2]))
            position += _NUMBER_CELL.size
        else:
            raise WireError(f"expected a cell's kind and 0, found {kind} and {count}")
    return grid_from_cells(ndim, rows, columns, cells), position


def _read_split(data: bytes, position: int, ndim: int, rows: int, columns: int) -> tuple[Grid, int]:
    cells = rows * columns
    text_count, string_count = read_fields(U32_PAIR, data, position)
    per_column, position = _read_kinds(data, position + 8, columns, _COLUMN_KINDS)
    numbers, position = read_array(data, position, 8 * cells)
    per_cell, position = _read_kinds(data, position, cells if MIXED in per_column else 0, _CELL_KINDS)
    indexes, position = _read_u32s(data, position, text_count)
    text_numbers, position = _read_u32s(data, position, text_count)
    ends, position = _read_u32s(data, position, string_count)
    if text_count and (indexes[-1] >= cells or _smallest_step(indexes) < 1):
        raise WireError("expected text indexes that rise and lie inside the grid")
    if text_count and _largest(text_numbers) >= string_count:
        raise WireError(f"expected string numbers below {string_count}, found {_largest(text_numbers)}")
    if _smallest_step(ends) < 0:
        raise WireError("expected string offsets that never fall")
    units, position = read_array(data, position, 2 * ends[-1] if string_count else 0)
    strings = _split_at_once(ends, units) or _unpack_strings(ends.tolist(), units)
    return Grid(ndim, rows, columns, numbers.cast("d"), per_column, per_cell, indexes, text_numbers, strings), position


def _read_kinds(data: bytes, position: int, count: int, allowed: bytes) -> tuple[bytes, int]:
    view, position = read_array(data, position, count)
    kinds = bytes(view)
    if unknown := kinds.translate(None, allowed):
        raise WireError(f"expected a kind up to {allowed[-1]}, found {unknown[0]}")
    return kinds, position


def _read_u32s(data: bytes, position: int, count: int) -> tuple[memoryview, int]:
    view, position = read_array(data, position, 4 * count)
    return view.cast("I"), position


def _smallest_step(numbers: memoryview) -> int:
    if len(numbers) > 256 and (numpy := sys.modules.get("numpy")):
        return int(numpy.diff(numpy.asarray(numbers, "int64")).min())
    return min(map(int.__sub__, numbers[1:], numbers), default=1)


def _largest(numbers: memoryview) -> int:
    if len(numbers) > 256 and (numpy := sys.modules.get("numpy")):
        return int(numpy.asarray(numbers).max())
    return max(numbers)


def _pack_strings(strings: tuple[str, ...]) -> tuple[memoryview, bytes]:
    from itertools import accumulate

    joined = "".join(strings)
    units = encode_units(joined)
    one_unit_each = len(units) == 2 * len(joined)
    lengths = map(len, strings) if one_unit_each else (len(encode_units(string)) // 2 for string in strings)
    return u32_array(list(accumulate(lengths))), units


def _split_at_once(ends: memoryview, units: memoryview) -> tuple[str, ...]:
    """Puts a NUL between the strings and splits there, in a third of the time. Empty where that can't be done."""
    if len(ends) <= 256 or not (numpy := sys.modules.get("numpy")):
        return ()
    separated = numpy.zeros(len(units) // 2 + len(ends) - 1, "<u2")
    is_text = numpy.ones(len(separated), bool)
    is_text[numpy.asarray(ends)[:-1] + numpy.arange(len(ends) - 1)] = False
    separated[is_text] = numpy.frombuffer(units, "<u2")
    strings = decode_units(separated.data.cast("B")).split("\0")
    return tuple(strings) if len(strings) == len(ends) else ()


def _unpack_strings(ends: list[int], units: memoryview) -> tuple[str, ...]:
    joined = decode_units(units)
    spans = zip([0, *ends], ends)
    if 2 * len(joined) == len(units):
        return tuple([joined[start:end] for start, end in spans])
    return tuple([decode_units(units[2 * start : 2 * end]) for start, end in spans])
