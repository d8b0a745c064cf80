"""From pandas objects to a table or a grid."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from pyforcalc.convert.from_libraries import table_cells
from pyforcalc.convert.from_lists import grid_of_scalar
from pyforcalc.convert.from_numpy import Block, block_of_array, block_of_values, table_of_blocks
from pyforcalc.convert.limits import check_cells_out
from pyforcalc.convert.missing import filled
from pyforcalc.convert.pandas_columns import values_of_column
from pyforcalc.wire.envelopes import Table
from pyforcalc.wire.grid import Grid


def envelope_of_pandas(
    value: Any, null_date: int, limit: int, is_cell: bool, missing: str, types: list[str] | None = None
) -> Grid | Table:
    """Adds the dtype of each column that is shown to `types`."""
    labels: list[Any] | None = None
    if isinstance(value, (pd.DataFrame, pd.Series)):
        labels, columns = labels_and_columns(value, limit, is_cell, missing)
    else:
        columns = _levels(value) if isinstance(value, pd.Index) else [value]
        check_cells_out(len(value) * len(columns), limit)
        missing = ""
    if not columns:
        return grid_of_scalar(None, null_date)
    if types is not None:
        types += [str(column.dtype) for column in columns]
    blocks = [_block_of_column(column, null_date, is_cell).filled(missing) for column in columns]
    return table_of_blocks(labels, blocks, null_date)


def labels_and_columns(
    value: Any, limit: int, is_cell: bool, missing: str, corner: str | None = None
) -> tuple[list[Any] | None, list[Any]]:
    """What is shown of a DataFrame or Series. `corner` is the label of an index that has no name."""
    labels = None
    is_series = isinstance(value, pd.Series)
    keys = _levels(value.index) if shows_index(value.index, is_cell) else []
    if _shows_name(value.name, is_cell) if is_series else not _is_default(value.columns):
        own_labels = [value.name] if is_series else values_of_column(value.columns)
        if missing:
            own_labels = filled(own_labels, "blank")
        key_labels = [corner if key.name is None else key.name for key in keys]
        labels = [label_text(label, is_cell) for label in [*key_labels, *own_labels]]
    width = len(keys) + (1 if is_series else value.shape[1])
    check_cells_out((len(value) + (labels is not None)) * width, limit)
    return labels, keys + ([value] if is_series else [column for _, column in value.items()])


def _block_of_column(column: Any, null_date: int, is_cell: bool) -> Block:
    dtype = column.dtype
    if isinstance(dtype, pd.DatetimeTZDtype):
        return block_of_array(pd.DatetimeIndex(column).tz_localize(None), null_date)
    if isinstance(dtype, np.dtype) and dtype.kind in "fiubMm":
        return block_of_array(column, null_date, keeps_blanks=True)
    storage = getattr(dtype, "numpy_dtype", None)
    if storage is not None and storage.kind in "fiub":
        filled = column.to_numpy(dtype=storage, na_value=storage.type(0))
        return block_of_array(filled, null_date, keeps_blanks=True).blanked(np.asarray(pd.isna(column)))
    values = values_of_column(column)
    return block_of_values(table_cells(values) if is_cell else values, (len(column),), null_date)


def shows_index(index: Any, is_cell: bool) -> bool:
    if any(name is not None for name in index.names):
        return True
    return not _is_default(index) if is_cell else len(index) > 0 and index.inferred_type != "integer"


def _shows_name(name: Any, is_cell: bool) -> bool:
    """The one column of a range without headers is named 0, which only counts it."""
    return name is not None and not (is_cell and pd.api.types.is_integer(name) and name == 0)


def _is_default(labels: Any) -> bool:
    """Whether labels only count the rows or columns. Named ones, as `crosstab` and `pivot` make, are values."""
    if len(labels) == 0:
        return True
    return labels.name is None and labels.inferred_type == "integer" and labels.equals(pd.RangeIndex(len(labels)))


def _levels(index: Any) -> list[Any]:
    if not isinstance(index, pd.MultiIndex):
        return [index]
    # `get_level_values` turns an integer level with a gap into floats.
    return [
        pd.Series(pd.Categorical.from_codes(codes, level), name=name)
        if level.dtype.kind in "iuf" and (codes < 0).any() and not level.hasnans
        else index.get_level_values(position)
        for position, (level, codes, name) in enumerate(zip(index.levels, index.codes, index.names))
    ]


def label_text(label: Any, is_cell: bool) -> Any:
    """A label of several levels becomes one text. Any other stays as it is."""
    if not isinstance(label, tuple):
        return label
    parts = [str(part) for part in label if not (pd.api.types.is_scalar(part) and pd.isna(part))]
    if is_cell:
        parts = [part.removesuffix(" 00:00:00") for part in parts]
    return " / ".join(filter(None, parts))
