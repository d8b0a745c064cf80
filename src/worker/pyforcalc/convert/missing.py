"""What a missing value in a DataFrame or Series becomes: the option `missing`, which is "" while it is unset."""

from __future__ import annotations

from pyforcalc.convert.recognize import is_a
from pyforcalc.errors import CalcError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FILLERS = {"blank": None, "num": CalcError.NUM, "na": CalcError.NA}


def filled(values: list[Any], missing: str) -> list[Any]:
    """`values` are a column's, with None or NaN where one is missing."""
    filler = FILLERS[missing]
    return [filler if value is None or (type(value) is float and value != value) else value for value in values]


def with_missing_filled(value: Any, missing: str) -> Any:
    """A list for a Series, which is to be a row of a larger result. Any other value stays as it is."""
    if is_a(value, "pandas", "Series"):
        from pyforcalc.convert.pandas_columns import values_of_column

        return filled(values_of_column(value), missing)
    return filled(value.to_list(), missing) if is_a(value, "polars", "Series") else value
