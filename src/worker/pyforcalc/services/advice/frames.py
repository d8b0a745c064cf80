"""What pandas makes of a frame, and which columns that has."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable
from dataclasses import replace

from pyforcalc.services.advice.values import ARRAY, AXES, FRAME, FROM_PANDAS, GROUPS, SERIES, SERIES_GROUPS, Value


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_KEEPING = words(
    "abs add astype bfill clip convert_dtypes copy cummax cummin cumprod cumsum describe diff div drop_duplicates"
    " dropna explode ffill fillna head infer_objects interpolate isin isna isnull mask mul nlargest notna notnull"
    " nsmallest pct_change query rank reindex replace round sample select_dtypes shift sort_index sort_values sub tail"
    " where"
)
_REDUCING = words("all any count first idxmax idxmin last max mean median min nunique prod quantile std sum var")
_RESHAPING = words("corr cov melt pivot pivot_table to_frame transpose unstack")
_OF_SERIES = words("apply between drop duplicated map mode rename set_axis transform value_counts")
_MAKING_FRAMES = words("crosstab get_dummies json_normalize melt pivot pivot_table")
_MAKING_SERIES = words("cut qcut to_datetime to_numeric to_timedelta")
_ACCESSORS = (f"{SERIES}.str", f"{SERIES}.dt", f"{SERIES}.cat")
_PLOTS = (f"{FRAME}.plot", f"{SERIES}.plot")
_INDEXERS = ("loc", "iloc", "at")
_ATTRIBUTES = {"columns": "pandas.Index", "index": "pandas.Index", "values": ARRAY, "dtypes": SERIES, "T": FRAME}


def texts_in(node: ast.expr | None) -> list[str]:
    """The literal strings that it is or lists, or that are its keys."""
    items = node.keys if isinstance(node, ast.Dict) else getattr(node, "elts", [node])
    return [item.value for item in items if isinstance(item, ast.Constant) and isinstance(item.value, str)]


def frame_with(*columns: Iterable[str]) -> Value:
    return Value(made_by=FRAME, columns=tuple(dict.fromkeys(name for each in columns for name in each)))


def attribute_of(value: Value, name: str) -> Value | None:
    """None for a method."""
    if value.made_by in (FRAME, SERIES):
        if name in _ATTRIBUTES:
            return Value(made_by=_ATTRIBUTES[name])
        if (accessor := f"{value.made_by}.{name}") in (*_ACCESSORS, *_PLOTS):
            return Value(made_by=accessor, columns=value.columns)
    if value.made_by in (FRAME, GROUPS) and name in value.columns and name not in _KEEPING | _REDUCING:
        return Value(made_by=SERIES if value.made_by == FRAME else SERIES_GROUPS)
    return None


def item_of(value: Value, index: ast.expr, evaluate: Callable[[ast.expr], Value]) -> Value:
    if value.owner and value.name in _INDEXERS:
        rows, *columns = index.elts if isinstance(index, ast.Tuple) and index.elts else [index]
        if value.name == "at" or isinstance(rows, ast.Constant):
            is_row = value.owner.made_by == FRAME and not columns
            return Value(made_by=SERIES, columns=value.owner.columns) if is_row else FROM_PANDAS
        return item_of(value.owner, columns[0], evaluate) if columns else value.owner
    if value.made_by in (FRAME, GROUPS):
        if isinstance(index, ast.List):
            return replace(value, columns=tuple(texts_in(index)) or value.columns)
        if isinstance(index, (ast.Constant, ast.JoinedStr)) or evaluate(index).made_by == "builtins.str":
            return Value(made_by=SERIES if value.made_by == FRAME else SERIES_GROUPS)
        return value
    if value.made_by in _ACCESSORS or (value.made_by == SERIES and not isinstance(index, ast.Constant)):
        return Value(made_by=SERIES)
    return FROM_PANDAS


def result_of(function: Value, call: ast.Call, evaluate: Callable[[ast.expr], Value]) -> Value:
    given = {each.arg: each.value for each in call.keywords if each.arg}
    first = call.args[0] if call.args else None
    name, owner = function.name, function.owner
    if function.made_by in _PLOTS or (owner and owner.made_by in _PLOTS):
        return Value(made_by=AXES)
    if name in ("merge", "join", "concat") and (not owner or owner.made_by == FRAME):
        parts = [evaluate(part).columns for each in call.args[:2] for part in getattr(each, "elts", [each])]
        return frame_with(owner.columns if owner else (), *parts)
    if owner and owner.made_by in (FRAME, SERIES):
        return _of_table(owner, name, first, given)
    if owner and owner.made_by in (GROUPS, SERIES_GROUPS):
        return _of_groups(owner, name, first, given)
    if owner:
        return Value(made_by=SERIES) if owner.made_by in _ACCESSORS else FROM_PANDAS
    if function.path == FRAME:
        inherited = evaluate(first).columns if first else ()
        keys = texts_in(first) if isinstance(first, ast.Dict) else ()
        return frame_with(texts_in(given.get("columns")) or keys or inherited)
    if name.startswith("read_") or name in _MAKING_FRAMES:
        return frame_with()
    return Value(made_by=SERIES if name in _MAKING_SERIES else function.path or FROM_PANDAS.made_by)


def _of_table(table: Value, name: str, first: ast.expr | None, given: dict[str, ast.expr]) -> Value:
    is_frame = table.made_by == FRAME
    if name in _KEEPING or (not is_frame and name in _OF_SERIES):
        return table
    if name == "groupby":
        return Value(made_by=GROUPS if is_frame else SERIES_GROUPS, columns=table.columns)
    if name == "assign":
        return frame_with(table.columns, given)
    if name in ("drop", "set_index"):
        dropped = texts_in(given.get("columns", first))
        return frame_with(column for column in table.columns if column not in dropped)
    if name == "rename":
        mapping = given.get("columns")
        pairs = zip(mapping.keys, mapping.values) if isinstance(mapping, ast.Dict) else ()
        renamed = {old: new for key, item in pairs for old, new in zip(texts_in(key), texts_in(item))}
        return frame_with(renamed.get(column, column) for column in table.columns)
    if name == "reset_index":
        return table if "drop" in given else frame_with(table.columns, texts_in(given.get("name")))
    if name in _RESHAPING:
        return frame_with()
    if name in ("rolling", "ewm", "expanding", "resample"):
        windows = {"rolling": "window.Rolling", "expanding": "window.Expanding", "resample": "resample.Resampler"}
        return Value(made_by="pandas.core." + windows.get(name, "window.ExponentialMovingWindow"))
    if name in ("to_numpy", "unique"):
        return Value(made_by=ARRAY)
    return Value(made_by=SERIES) if is_frame and name in _REDUCING | {"duplicated", "value_counts"} else FROM_PANDAS


def _of_groups(groups: Value, name: str, first: ast.expr | None, given: dict[str, ast.expr]) -> Value:
    if name in ("agg", "aggregate") and (given or isinstance(first, (ast.Dict, ast.List))):
        return frame_with(texts_in(first), given)
    if name in _KEEPING | _REDUCING | {"agg", "aggregate", "filter", "get_group", "transform"}:
        return frame_with(groups.columns) if groups.made_by == GROUPS else Value(made_by=SERIES)
    return Value(made_by=SERIES) if name in ("size", "cumcount", "ngroup", "value_counts") else FROM_PANDAS
