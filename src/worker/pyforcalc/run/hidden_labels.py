"""`PY` leaves out an unnamed index of integers, which mostly only numbers the rows. This notes one that says more."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import pandas as pd

from pyforcalc.convert.from_pandas import shows_index
from pyforcalc.notes import note
from pyforcalc.run.samples import SAMPLE_SIZE, first_row
from pyforcalc.wire.grid import Grid

_YEARS = range(1900, 2101)


def note_hidden_labels(source: str, grids: Sequence[Grid | None], table: Any, is_cell: bool) -> None:
    index = table.index
    if not len(index) or isinstance(index, pd.MultiIndex) or shows_index(index, is_cell):
        return
    if isinstance(index, pd.RangeIndex) and index.start == 0 and index.step == 1:
        return
    if is_cell:
        if _are_counted_values(source, table):
            note("The counted values are 0, 1 and so on, and are left out like row numbers. Add .reset_index().")
        return
    labels = index[:SAMPLE_SIZE].tolist()
    if _are_counted_values(source, table) or _are_headers(labels, grids) or _are_years(labels, grids):
        shown = ", ".join(map(str, labels[:3])) + (", ..." if len(index) > 3 else "")
        note(
            f"The row labels ({shown}) are left out, since they are integers with no name. "
            "Add .reset_index(), or use xl in a Python cell, which shows them."
        )


def _are_counted_values(source: str, table: Any) -> bool:
    """pandas 1 gives their index no name. Counts that only select or map rows aren't the result."""
    selects_rows = any(word in source for word in (".map(", ".isin(", ".index"))
    return "value_counts" in source and table.ndim == 1 and not selects_rows


def _are_headers(labels: list[int], grids: Sequence[Grid | None]) -> bool:
    """As after `.T` or `.sum()`. Small numbers could as well be the positions of rows."""
    return any(max(labels) >= grid.rows and set(first_row(grid)).issuperset(labels) for grid in filter(None, grids))


def _are_years(labels: list[int], grids: Sequence[Grid | None]) -> bool:
    rows = sum(grid.rows for grid in filter(None, grids))
    return all(grids) and 1 < rows < _YEARS.start and all(label in _YEARS for label in labels)
