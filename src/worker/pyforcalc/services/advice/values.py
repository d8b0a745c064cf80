"""What is known of a value without computing it."""

from __future__ import annotations

import ast
from dataclasses import dataclass

FRAME = "pandas.DataFrame"
SERIES = "pandas.Series"
GROUPS = "pandas.core.groupby.DataFrameGroupBy"
SERIES_GROUPS = "pandas.core.groupby.SeriesGroupBy"
ARRAY = "numpy.ndarray"
AXES = "matplotlib.axes.Axes"
RANGE = "pyforcalc.convert.calc_range.CalcRange"


@dataclass(frozen=True)
class Value:
    """With no field set, nothing is known."""

    path: str = ""  # It is this module, or this thing in a module.
    made_by: str = ""  # It comes from calling the thing at this path, which is mostly its class.
    columns: tuple[str, ...] = ()
    owner: Value | None = None  # It is an attribute of this value, and `path` leads through the class.
    definition: ast.FunctionDef | ast.AsyncFunctionDef | None = None
    result: Value | None = None  # of calling that definition
    label: str = ""  # for the list, where the other fields say nothing

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]

    @property
    def is_from_pandas(self) -> bool:
        return (self.path or self.made_by).partition(".")[0] == "pandas"


UNKNOWN = Value()
# pandas made it. jedi would take seconds over that, and seldom find out more.
FROM_PANDAS = Value(made_by="pandas")
