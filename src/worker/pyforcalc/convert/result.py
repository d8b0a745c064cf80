"""From a cell's value to the envelope that carries it into Calc."""

from __future__ import annotations

import sys

from pyforcalc.convert.from_lists import (
    SCALAR_TYPES,
    grid_of_mapping,
    grid_of_scalar,
    grid_of_sequence,
    is_sequence,
    is_table,
)
from pyforcalc.convert.limits import check_cells_out, check_text_out
from pyforcalc.convert.recognize import RangeBase, is_a, is_mapping
from pyforcalc.wire.envelopes import Image, Table
from pyforcalc.wire.grid import Grid
from pyforcalc.wire.messages import Settings

# In a trial, the dtype of each column of the last result, if pandas made that. None in a workbook's worker.
trial_types: list[str] | None = None


def to_envelope(
    value: object, null_date: int, settings: Settings, *, is_cell: bool = False, missing: str = ""
) -> Grid | Table | Image:
    """`is_cell` is for Python cells and functions. `missing` is that option's value, or "" if it is unset."""
    if trial_types:
        trial_types.clear()
    if ("matplotlib" in sys.modules or "PIL.Image" in sys.modules) and not isinstance(value, (str, int, float)):
        from pyforcalc.convert.pictures import picture_of

        if picture := picture_of(value, settings.picture_bytes):
            return picture
    result = None
    if is_cell and type(value) not in SCALAR_TYPES:
        from pyforcalc.convert.from_structures import envelope_of_structure, simplified

        missing = missing or "blank"
        value = simplified(value, settings.cells_out)
        result = envelope_of_structure(value, null_date, settings.cells_out, missing)
    elif missing:
        value = _with_rows_filled(value, missing)
    if result is None:
        result = _to_cells(value, null_date, settings.cells_out, is_cell, missing)
    grid = result.labels if isinstance(result, Table) else result
    check_cells_out(max(1, grid.rows * grid.columns), settings.cells_out)
    body_characters = _characters_in(result.body) if isinstance(result, Table) else 0
    check_text_out(_characters_in(grid) + body_characters, settings.cells_out)
    if not (grid.rows and grid.columns):
        result = grid_of_scalar(None, null_date)
    if is_sequence(value) and isinstance(result, Grid) and result.rows == result.columns == 1:
        return _as_array(result)
    return result


def _with_rows_filled(value: object, missing: str) -> object:
    """Applies the option to each Series in a list or dict."""
    from pyforcalc.convert.missing import with_missing_filled

    if isinstance(value, dict):
        return {key: with_missing_filled(row, missing) for key, row in value.items()}
    if isinstance(value, (list, tuple)) and value and is_sequence(value[0]):
        return [with_missing_filled(row, missing) for row in value]
    return value


def _as_array(cell: Grid) -> Grid:
    """A single value travels as one cell in two dimensions, so one dimension tells the host that this is an array."""
    texts = cell.text_indexes, cell.text_numbers, cell.strings
    return Grid(1, 1, 1, cell.numbers, cell.column_kinds, cell.cell_kinds, *texts)


def _characters_in(grid: Grid) -> int:
    """A string counts for each cell that holds it, as it will in Calc."""
    return sum(map(list(map(len, grid.strings)).__getitem__, grid.text_numbers)) if grid.strings else 0


def _to_cells(value: object, null_date: int, limit: int, is_cell: bool, missing: str) -> Grid | Table:
    if type(value) in SCALAR_TYPES or isinstance(value, float):
        return grid_of_scalar(value, null_date)
    if isinstance(value, (list, tuple)):
        return grid_of_sequence(value, null_date, limit)
    if isinstance(value, RangeBase):
        return value._as_grid()
    if is_a(value, "numpy", "ndarray"):
        from pyforcalc.convert.from_numpy import envelope_of_array

        return envelope_of_array(value, null_date, limit)
    if is_a(value, "pandas", "DataFrame", "Series", "Index") or is_a(value, "pandas.api.extensions", "ExtensionArray"):
        from pyforcalc.convert.from_pandas import envelope_of_pandas

        return envelope_of_pandas(value, null_date, limit, is_cell, missing, trial_types)
    if is_table(value) or is_a(value, "polars", "Series") or is_a(value, "pyarrow", "Array", "ChunkedArray"):
        from pyforcalc.convert.from_columnar import envelope_of_columnar

        return envelope_of_columnar(value, null_date, limit, missing)
    if is_mapping(value):
        return grid_of_mapping(value, null_date, limit)
    if is_sequence(value):
        return grid_of_sequence(value, null_date, limit)
    return grid_of_scalar(value, null_date)
