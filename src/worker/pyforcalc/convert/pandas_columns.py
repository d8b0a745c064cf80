"""From a pandas Series, Index or array to a list."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from pyforcalc.convert.to_numpy import are_blank


def values_of_column(column: Any) -> list[Any]:
    """Python values, with None for each that is a blank in Calc."""
    if isinstance(column, pd.MultiIndex):
        return list(column)
    if isinstance(column.dtype, (np.dtype, pd.SparseDtype)) and column.dtype.kind == "f":
        objects = np.asarray(column, np.float64)
        missing = are_blank(objects)
    else:
        # `astype` would take a Categorical of large integers with a gap through float64.
        is_categorical = isinstance(column.dtype, pd.CategoricalDtype)
        objects = _categories_taken(column) if is_categorical else np.asarray(column.astype(object))
        missing = np.asarray(pd.isna(column))
    return list(np.where(missing, np.array(None), objects).tolist())


def _categories_taken(column: Any) -> Any:
    categorical = pd.Categorical(column)
    return np.append(np.asarray(categorical.categories.astype(object)), np.array(None))[categorical.codes]
