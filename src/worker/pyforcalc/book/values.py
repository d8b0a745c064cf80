"""A range's values to and from Python, under its options."""

from __future__ import annotations

from datetime import date, time, timedelta
from typing import Any

from pyforcalc.book.known import nearest
from pyforcalc.book.link import Link
from pyforcalc.convert.dates import to_serial
from pyforcalc.convert.recognize import is_a
from pyforcalc.convert.result import to_envelope
from pyforcalc.convert.to_lists import plain_rows
from pyforcalc.wire.envelopes import Image, Table
from pyforcalc.wire.grid import Grid, cells_of, grid_from_cells

OPTIONS = ("index", "header", "ndim", "transpose", "expand", "empty", "numbers", "tidy", "dtype", "chunksize")


def check_options(options: dict[str, Any]) -> None:
    for name in options.keys() - set(OPTIONS):
        raise TypeError(f"options has no {name!r}. {nearest(name, OPTIONS)}")
    if options.get("header", 0) not in (0, 1):
        raise ValueError("header is True or False: only one row can hold the labels")


def from_grid(grid: Grid, null_date: int, name: str, kind: Any, options: dict[str, Any]) -> Any:
    if options.get("transpose"):
        grid = _transposed(grid)
    kind_name = getattr(kind, "__name__", kind)
    if kind_name in ("DataFrame", "Series", "df"):
        return _pandas_of(grid, null_date, name, kind_name == "Series", options)
    rows = plain_rows(grid, null_date)
    if "empty" in options or "numbers" in options:
        number, empty = options.get("numbers", lambda same: same), options.get("empty")
        rows = [
            [empty if cell is None else number(cell) if type(cell) in (int, float) else cell for cell in row]
            for row in rows
        ]
    if kind is dict:
        if grid.columns != 2:
            raise ValueError(f"A dict needs a range of two columns, and {name} has {grid.columns}")
        return {row[0]: row[1] for row in rows}
    if kind_name in ("array", "ndarray"):
        import numpy

        filled = [[numpy.nan if cell is None else cell for cell in row] for row in rows]
        has_text = bool(grid.text_indexes)  # numpy would make text of the numbers too
        return numpy.array(shaped(filled, options.get("ndim")), options.get("dtype", object if has_text else None))
    if kind not in (None, list):
        raise TypeError(f"options can't convert to {kind!r}. It has list, dict, np.array, pd.DataFrame and pd.Series")
    return shaped(rows, options.get("ndim"))


def shaped(rows: list[list[Any]], ndim: int | None = None) -> Any:
    """One cell is a value, and one row or column a flat list, unless `ndim` asks for more."""
    is_flat = len(rows) <= 1 or len(rows[0]) == 1
    if ndim == 1 and not is_flat:
        raise ValueError("ndim=1 needs a single row or column")
    if ndim == 2 or not is_flat:
        return rows
    flat = [cell for row in rows for cell in row]
    return flat[0] if len(flat) == 1 and ndim is None else flat


def _pandas_of(grid: Grid, null_date: int, name: str, is_series: bool, options: dict[str, Any]) -> Any:
    from pyforcalc.convert.frames import frame_of_range

    frame = frame_of_range(grid, null_date, name, bool(options.get("header", True)), options.get("tidy", False))
    if keys := int(options.get("index", frame.shape[1] > 1)):
        frame = frame.set_index(list(frame.columns[:keys]))
    if is_series and frame.shape[1] != 1:
        raise ValueError(f"A Series needs one column besides its index, and {name} has {frame.shape[1]}")
    return frame.iloc[:, 0] if is_series else frame


def to_cells(link: Link, value: Any, options: dict[str, Any], is_column: bool) -> Grid | Table:
    """A flat list is a row, as in xlwings, unless the range that it is given to `is_column`."""
    is_pandas = is_a(value, "pandas", "DataFrame", "Series")
    if is_pandas and "index" in options:
        from pyforcalc.convert.from_pandas import shows_index

        if not options["index"]:
            value = value.reset_index(drop=True)
        elif not shows_index(value.index, is_cell=True):
            value = value.rename_axis("")
    cells = to_envelope(value, link.null_date, link.settings, is_cell=True)
    if isinstance(cells, Image):
        raise TypeError("A cell can't hold a picture. Use sheet.pictures.add")
    if isinstance(cells, Table) and not options.get("header", True):
        cells = cells.body
    is_flat = isinstance(cells, Grid) and cells.ndim == 1 and not is_a(value, "pandas", "Series")
    is_turned = bool(options.get("transpose"))
    return _transposed(cells) if (not (is_turned or is_column) if is_flat else is_turned) else cells


def shape_of(cells: Grid | Table) -> tuple[int, int]:
    return (cells.body.rows + 1, cells.body.columns) if isinstance(cells, Table) else (cells.rows, cells.columns)


def _transposed(cells: Grid | Table) -> Grid:
    rows, columns = shape_of(cells)
    flat = cells_of(cells.labels) + cells_of(cells.body) if isinstance(cells, Table) else cells_of(cells)
    return grid_from_cells(2, columns, rows, [cell for column in range(columns) for cell in flat[column::columns]])


def plain_operand(link: Link, value: Any) -> float | str:
    """Text, or the number that Calc holds for the value."""
    if isinstance(value, (date, time, timedelta)):
        return to_serial(value, link.null_date)[1]
    return value if isinstance(value, str) else float(value)


def as_formula(link: Link, value: Any) -> str | None:
    """For a rule. Only text that starts with = is a formula."""
    if value is None:
        return None
    operand = plain_operand(link, value)
    if isinstance(operand, float):
        return f"={operand!r}"
    return operand if operand.startswith("=") else '="' + operand.replace('"', '""') + '"'
