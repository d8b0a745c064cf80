"""The DataFrames of `xl` and of functions: each column has one type, and errors are missing values."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyforcalc import notes
from pyforcalc.convert.to_numpy import Cells, cells_of_grid, note_errors, used_rows
from pyforcalc.convert.to_pandas import distinct_labels, text_or_objects, to_series
from pyforcalc.notes import note
from pyforcalc.wire.cells import DURATION, FLOAT, INT, TIME
from pyforcalc.wire.grid import Grid
from pyforcalc.wire.repeated_ranges import products_of

if TYPE_CHECKING:
    from pyforcalc.convert.structured_reference import TablePart

# So many of a column's texts tell whether they are numbers.
_SAMPLE_SIZE = 300


def _made_once(make: Callable[..., Any]) -> Callable[..., Any]:
    """Each reader of a range that comes again and again gets a copy of one frame, with the notes about it."""

    @functools.wraps(make)
    def frame_of(grid: Grid, *arguments: object, **options: object) -> Any:
        products: dict[object, Any] | None = products_of(grid)
        if products is None:
            return make(grid, *arguments, **options)
        # The type of text depends on an option of pandas, which a cell may set.
        key = repr((make.__name__, arguments, options, pd.Series([""]).dtype))
        if key not in products:
            products.clear()
            earlier, notes.pending[:] = notes.pending[:], []
            try:
                products[key] = make(grid, *arguments, **options), notes.pending[:]
            finally:
                notes.pending[:] = earlier
        original, texts = products[key]
        for text in texts:
            note(text)
        frame = original.copy()
        frame.columns = original.columns.copy(deep=True)
        return frame

    return frame_of


@_made_once
def frame_of_range(
    grid: Grid, null_date: int, name: str, headers: bool, tidy: bool | None, is_open: bool = False
) -> Any:
    """Messages call the range `name`. `tidy` is None where the user can't ask for it."""
    cells = cells_of_grid(grid)
    note_errors(cells, name)
    if tidy:
        from pyforcalc.convert.tidy import tidy_table

        return _frame(*tidy_table(cells, np.arange(grid.rows), null_date, name, headers), null_date)
    if is_open:
        cells = cells[: max(used_rows(cells), int(headers))]
    return _untidied_frame(cells, null_date, name, headers, may_tidy=tidy is not None)


@_made_once
def frame_of_table(grid: Grid, null_date: int, name: str, part: TablePart, headers: bool, tidy: bool | None) -> Any:
    rows = np.arange(part.rows.start, part.rows.stop)
    if headers and part.has_header and 0 not in part.rows:
        rows = np.concatenate([[0], rows])
    cells = cells_of_grid(grid)[rows, part.columns.start : part.columns.stop]
    note_errors(cells, name, rows, part.columns.start)
    if tidy:
        from pyforcalc.convert.tidy import tidy_table

        return _frame(*tidy_table(cells, rows, null_date, name, headers, part.has_header), null_date)
    return _untidied_frame(cells, null_date, name, headers, may_tidy=tidy is not None)


def frame_as_in_excel(grid: Grid, null_date: int, name: str, part: TablePart, headers: bool, is_open: bool) -> Any:
    """The labels are the first row of `part`, even blank or repeated ones. A column of blanks holds None."""
    cells = cells_of_grid(grid)[part.rows.start : part.rows.stop, part.columns.start : part.columns.stop]
    note_errors(cells, name, part.rows, part.columns.start)
    if is_open:
        cells = cells[: max(used_rows(cells), int(headers))]
    frame = _untidied_frame(cells, null_date, name, headers, may_tidy=False)
    body = cells[int(headers) :]
    for label, is_used in zip(frame.columns, body.are_used().any(axis=0)):
        if not is_used:
            frame[label] = pd.Series([None] * len(frame), dtype=object)
    if headers and len(cells.numbers):
        written = cells[0].to_objects(null_date).tolist()
        if written != frame.columns.tolist():
            frame.columns = pd.Index(written, dtype=object)
    return frame


def series_of(column: Cells, null_date: int) -> Any:
    if not len(column.numbers):
        return pd.Series([], dtype=object)
    # The marks of blanks and errors would live on in computed values, and come back as what they were.
    numbers = np.where(np.isnan(column.numbers), np.nan, column.numbers)
    kinds = np.where(column.kinds == TIME, DURATION, np.where(column.kinds == FLOAT, INT, column.kinds))
    return to_series(Cells(numbers, kinds, column.codes, column.strings), null_date)


def note_numbers_in_text(column: Cells, label: object, place: str, remedy: str) -> None:
    codes = column.codes[column.codes >= 0]
    if not codes.size:
        return
    from pyforcalc.convert.text_columns import number_among

    sample = column.strings[codes[:: 1 + len(codes) // _SAMPLE_SIZE]].tolist()
    has_numbers = not np.isnan(column.numbers).all()
    if text := number_among(sample, str(label), has_numbers):
        note(f"{place} holds numbers stored as text, such as {text!r}. {remedy}")


def _untidied_frame(cells: Cells, null_date: int, name: str, headers: bool, may_tidy: bool) -> Any:
    labels = None
    if headers:
        has_row = len(cells.numbers) > 0
        labels = distinct_labels(cells[0].to_objects(null_date).tolist() if has_row else [None] * cells.codes.shape[1])
        cells = cells[1:]
    columns = [cells[:, position] for position in range(cells.codes.shape[1])]
    remedy = "Add tidy=True to convert them" if may_tidy else "They stay text"
    for label, column in zip(labels or range(len(columns)), columns):
        note_numbers_in_text(column, label, f"Column {label!r} of {name}", remedy)
    return _frame(labels, columns, null_date)


def _frame(labels: list[Any] | None, columns: list[Cells], null_date: int) -> Any:
    frame = pd.DataFrame({position: series_of(column, null_date) for position, column in enumerate(columns)})
    if labels is None:
        frame.columns = pd.RangeIndex(len(columns))
    elif len(set(map(type, labels))) == 1:
        frame.columns = text_or_objects(pd.Index, labels)
    else:
        frame.columns = pd.Index(labels, dtype=object)
    return frame
