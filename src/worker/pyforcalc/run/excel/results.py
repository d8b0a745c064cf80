"""What a value becomes by Excel's rules: another value, which the usual converters show as Excel would."""

from __future__ import annotations

import io
import math
from collections.abc import ItemsView, Iterable
from importlib import import_module
from typing import Any

from pyforcalc.convert.from_lists import is_sequence
from pyforcalc.convert.from_structures import simplified
from pyforcalc.convert.limits import check_cells_out
from pyforcalc.convert.pictures import figure_of, picture_of
from pyforcalc.convert.recognize import RangeBase, is_a, is_mapping
from pyforcalc.errors import CalcError
from pyforcalc.notes import note
from pyforcalc.run.excel import hooks
from pyforcalc.run.preview import label_of, shows_as_itself
from pyforcalc.wire.cells import MAX_EXACT_INT

# It isn't known what Excel makes of these, so they are shown as in any other workbook.
_OTHER_KNOWN_CLASSES = {
    "numpy": ("dtype",),
    "pandas": ("Period", "Interval"),
    "pandas.api.extensions": ("ExtensionDtype",),
    "pyarrow": ("Scalar",),
    "sympy": ("Basic",),
}
_ROWS_AND_COLUMNS = 2


def is_picture(value: object) -> bool:
    return is_a(value, "PIL.Image", "Image") or (value is not None and figure_of(value) is not None)


def is_nan(value: object) -> bool:
    return (isinstance(value, float) or is_a(value, "numpy", "floating")) and value != value


def as_object(value: object, picture_bytes: int) -> object:
    """Excel holds a figure as a PIL image, with as many pixels as the figure has on a screen."""
    figure = None if value is None else figure_of(value)
    picture = None if figure is None else picture_of(figure, picture_bytes, figure.dpi)
    if picture is None:
        return value
    image = import_module("PIL.Image").open(io.BytesIO(picture.content))
    image.load()
    return image


class Results:
    """`limit` is that on cells. If the option `missing` is set, it decides on None and NaN in a table."""

    def __init__(self, limit: int, missing: str) -> None:
        self._limit = limit
        self._missing = missing
        self._count = 0

    def of(self, value: Any) -> object:
        if is_picture(value):
            return value
        value = list(value) if isinstance(value, ItemsView) else simplified(value, self._limit)
        if is_a(value, "pandas", "DataFrame", "Series"):
            return self._of_table(value)
        return self._of_part(value, _ROWS_AND_COLUMNS)

    def _of_part(self, value: Any, dimensions: int) -> object:
        """`dimensions` is how many the value may still spread in. What has more is refused when it is converted."""
        if not is_sequence(value) or is_mapping(value):
            return _of_cell(value)
        if not dimensions or hasattr(value, "_fields"):
            return value
        if is_a(value, "pandas", "Series"):
            return self._of_column(value).set_axis(value.index)
        if is_a(value, "numpy", "ndarray"):
            check_cells_out(value.size, self._limit)
            if value.dtype.kind not in "cOS":
                return value.astype(float) if value.dtype.kind in "iu" else value
            value = value.tolist()
        if isinstance(value, (list, tuple)):
            self._count += len(value) if dimensions == 1 else 0
            check_cells_out(max(self._count, len(value)), self._limit)
            return [self._of_item(item, dimensions - 1) for item in value]
        if hasattr(type(value), "__next__"):
            return (self._of_item(item, dimensions - 1) for item in value)
        return value

    def _of_item(self, item: object, dimensions: int) -> object:
        is_plain = type(item) in (float, str) or (type(item) is int and abs(item) <= MAX_EXACT_INT)
        if is_plain and not hooks.chosen["value"]:
            return item
        return self._of_part(simplified(hooks.represented(item, "value"), self._limit), dimensions)

    def _of_table(self, table: Any) -> object:
        """A frame with the index among its columns, and with labels only if they are to be shown."""
        import pandas as pd

        from pyforcalc.convert.from_pandas import labels_and_columns

        labels, columns = labels_and_columns(table, self._limit, True, self._missing, corner="")
        frame = pd.DataFrame({position: self._of_column(column) for position, column in enumerate(columns)})
        if labels is not None:
            # With a name, even labels that count from 0 are shown.
            frame.columns = pd.Index(self._of_cells(labels), dtype=object, name="labels")
        return frame

    def _of_column(self, column: Any) -> Any:
        """`column` is a Series or an Index."""
        import numpy as np
        import pandas as pd

        series = pd.Series(column, dtype=column.dtype).reset_index(drop=True)
        if series.dtype.kind in "cOS":
            return pd.Series(self._of_cells(series.astype(object)), dtype=object)
        if not isinstance(series.dtype, (np.dtype, pd.SparseDtype)) or series.dtype.kind not in "fiu":
            return series
        numbers = pd.Series(np.asarray(series, float))
        # A NaN in a table would be blank. Infinity is #NUM!, and keeps the column one of numbers.
        return numbers if self._missing else numbers.fillna(math.inf)

    def _of_cells(self, cells: Iterable[Any]) -> list[object]:
        return [cell if type(cell) is str else self._of_table_cell(cell) for cell in cells]

    def _of_table_cell(self, cell: Any) -> object:
        cell = hooks.represented(cell, "value")
        if cell is None or is_nan(cell):
            return None if self._missing else 0 if cell is None else CalcError.NUM
        return cell if is_sequence(cell) or isinstance(cell, (set, frozenset)) else _of_cell(cell)


def _of_cell(value: Any) -> object:
    if is_a(value, "numpy", "ndarray") and not is_a(value, "numpy.ma", "MaskedArray"):
        value = value[()]
    if value is None:
        return 0
    if isinstance(value, int) or (is_a(value, "numpy", "integer") and value.dtype.kind != "m"):
        return value if abs(int(value)) <= MAX_EXACT_INT else _rounded(value)
    if shows_as_itself(value) or isinstance(value, RangeBase) or is_a(value, "numpy.ma", "MaskedArray"):
        return value
    if any(is_a(value, module, *names) for module, names in _OTHER_KNOWN_CLASSES.items()):
        return value
    if is_mapping(value):
        return label_of(value)
    note(f"By Excel's rules, a value of type {type(value).__name__} is #N/A. Convert it, or make this an object cell.")
    return CalcError.NA


def _rounded(integer: int) -> float:
    try:
        return float(integer)
    except OverflowError:
        return math.inf
