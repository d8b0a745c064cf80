"""From pandas objects to a table or a grid."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from pyforcalc.convert.from_lists import grid_of_scalar
from pyforcalc.convert.from_numpy import Block, block_of_array, block_of_values, table_of_blocks
from pyforcalc.convert.limits import check_cells_out
from pyforcalc.convert.pandas_columns import values_of_column
from pyforcalc.wire.envelopes import Table
from pyforcalc.wire.grid import Grid


def envelope_of_pandas(value: Any, null_date: int, limit: int) -> Grid | Table:
    labels: list[Any] | None = None
    if isinstance(value, (pd.DataFrame, pd.Series)):
        is_series = isinstance(value, pd.Series)
        keys = _levels(value.index) if _shows_index(value.index) else []
        if value.name is not None if is_series else not _is_default(value.columns):
            own_labels = [value.name] if is_series else values_of_column(value.columns)
            labels = [_label(label) for label in [*(key.name for key in keys), *own_labels]]
        width = len(keys) + (1 if is_series else value.shape[1])
        check_cells_out((len(value) + (labels is not None)) * width, limit)
        columns = keys + ([value] if is_series else [column for _, column in value.items()])
    else:
        columns = _levels(value) if isinstance(value, pd.Index) else [value]
        check_cells_out(len(value) * len(columns), limit)
    if not columns:
        return grid_of_scalar(None, null_date)
    return table_of_blocks(labels, [_block_of_column(column, null_date) for column in columns], null_date)


def _block_of_column(column: Any, null_date: int) -> Block:
    dtype = column.dtype
    if isinstance(dtype, pd.DatetimeTZDtype):
        return block_of_array(pd.DatetimeIndex(column).tz_localize(None), null_date)
    if isinstance(dtype, np.dtype) and dtype.kind in "fiubMm":
        return block_of_array(column, null_date, keeps_blanks=True)
    storage = getattr(dtype, "numpy_dtype", None)
    if storage is not None and storage.kind in "fiub":
        filled = column.to_numpy(dtype=storage, na_value=storage.type(0))
        return block_of_array(filled, null_date, keeps_blanks=True).blanked(np.asarray(pd.isna(column)))
    return block_of_values(values_of_column(column), (len(column),), null_date)


def _shows_index(index: Any) -> bool:
    if any(name is not None for name in index.names):
        return True
    return len(index) > 0 and index.inferred_type != "integer"


def _is_default(labels: Any) -> bool:
    """Whether column labels only count the columns. Named ones, as `crosstab` and `pivot` make, are values."""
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


def _label(label: Any) -> Any:
    if not isinstance(label, tuple):
        return label
    parts = [str(part) for part in label if not (pd.api.types.is_scalar(part) and pd.isna(part))]
    return " / ".join(filter(None, parts))
