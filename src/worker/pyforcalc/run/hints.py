"""What to write instead, for the failures whose cause can be told from the exception and its frames."""

from __future__ import annotations

import builtins
import re
import traceback
from collections.abc import Iterable, Iterator
from types import FrameType
from typing import Any

from pyforcalc.convert.calc_range import CalcRange
from pyforcalc.convert.recognize import is_a
from pyforcalc.run.program import READY_MODULES

_MOST_CANDIDATES = 2_000
_MOST_LISTED = 8
_SHORTEST_GUESSED = 4
_ADDRESS = re.compile(r"[A-Z]{1,2}[1-9][0-9]{0,6}")
_DEFINITION = re.compile(r"^(?:def|class) +(\w+)|(?:^|; *)(\w+) *=(?!=)", re.MULTILINE)
_UNDEFINED = re.compile(r"name '(\w+)' is not defined")
_NO_PACKAGE = re.compile(r"No module named '[A-Za-z]\w*'")
_NO_ATTRIBUTE = re.compile(r"'(?:DataFrame|DataFrameGroupBy)' object has no attribute '(\w+)'")
_ZEROS_AND_ONES = re.compile(r"None of \[\w*Index\(\[(?:(?:-?[012]|\.\.\.),?\s*)+\]")
_IN_A_CELL = "or use xl in a Python cell"
# What people write for a ready module, or without one.
_SPELLED_OUT = {
    **{module: short for short, module in READY_MODULES.items() if module != short and "." not in module},
    **{"stats": "st", "pyplot": "plt", "true": "True", "false": "False", "null": "None", "nan": "math.nan"},
    **{name: f"pd.{name}" for name in ("DataFrame", "Series", "Timestamp", "Timedelta", "to_datetime", "concat")},
    **{name: f"np.{name}" for name in ("array", "arange", "linspace")},
    **{name: f"dt.{name}" for name in ("date", "timedelta")},
    **{name: f"math.{name}" for name in ("sqrt", "pi", "exp", "log", "sin", "cos", "tan", "floor", "ceil", "inf")},
    **{name: f"statistics.{name}" for name in ("mean", "median", "stdev")},
    **{name: f"collections.{name}" for name in ("Counter", "defaultdict", "namedtuple", "deque")},
}
_IMPORTS = {
    **{name: f"import {name}" for name in ("os", "sys", "time", "string", "glob", "sqlite3", "calendar", "functools")},
    **{name: f"import {name}" for name in ("scipy", "sklearn", "matplotlib", "hashlib", "io", "decimal", "operator")},
    "Decimal": "from decimal import Decimal",
    "Fraction": "from fractions import Fraction",
    "Path": "from pathlib import Path",
    "dataclass": "from dataclasses import dataclass",
    "reduce": "from functools import reduce",
    "pl": "import polars as pl",
}


def hint_for(error: BaseException, script: str, cells: Iterable[str]) -> str:
    """A sentence or two, or nothing. `script` and `cells` are the sources that may have defined a name."""
    try:
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__) if _module_of(frame) != "pyforcalc"]
        own = [frame for frame in frames if frame.f_code.co_filename.startswith(("<cell", "<initialization script"))]
        if not own:
            return ""
        detail = str(error)
        if isinstance(error, NameError) and (undefined := _UNDEFINED.match(detail)):
            if str(type(error).__module__).startswith("pandas."):
                return _for_column([undefined[1]], frames, own)
            sources = [script] if _is_formula(own[-1]) else [script, *cells]
            names = ["".join(found) for source in sources for found in _DEFINITION.findall(source)]
            return _for_name(undefined[1], own[-1], names)
        if isinstance(error, ModuleNotFoundError) and _NO_PACKAGE.fullmatch(detail):
            return "To get its package, choose Python > Install Packages"
        if isinstance(error, KeyError) and error.args:
            if _ZEROS_AND_ONES.match(str(error.args[0])):
                return "If these 1s and 0s stand for TRUE and FALSE, compare them with == 1" + _or_in_a_cell(own)
            if hint := _for_column(_missing_keys(error.args[0]), frames, own):
                return hint
        if isinstance(error, AttributeError) and (attribute := _NO_ATTRIBUTE.match(detail)):
            return _for_column([attribute[1]], frames, own, is_attribute=True)
        return _for_dates(detail, own) or _for_range(error, detail, frames, own)
    except Exception:
        # An object of the code's may fail in any way when it is looked at, and the failure must still be told.
        return ""


def nearest(word: str, candidates: Iterable[str]) -> str | None:
    """Short words are all near each other, so they match only up to case and spaces."""
    from difflib import get_close_matches

    by_folded = {_folded(candidate): candidate for candidate in candidates if candidate != word}
    folded = _folded(word)
    if folded in by_folded or len(folded) < _SHORTEST_GUESSED:
        return by_folded.get(folded)
    return next(map(by_folded.get, get_close_matches(folded, by_folded, n=1, cutoff=0.75)), None)


def _folded(word: str) -> str:
    return "".join(word.casefold().replace("_", " ").split())


def _for_name(name: str, frame: FrameType, defined: Iterable[str]) -> str:
    is_formula = _is_formula(frame)
    if name in ("data", "ranges") and frame.f_code.co_filename.startswith("<cell"):
        return "A Python cell reads cells with xl, as in xl('A1:C9', headers=True)."
    known = {*frame.f_globals, *frame.f_locals, *defined}
    if meant := nearest(name, sorted(each for each in known if not each.startswith("__"))[:_MOST_CANDIDATES]):
        return f"Did you mean {meant}?"
    if _ADDRESS.fullmatch(name):
        if is_formula:
            return f"For the cell {name}, pass it as an argument and read data, or write xl('{name}') in a Python cell."
        return f"For the cell {name}, write xl('{name}')." if frame.f_code.co_filename.startswith("<cell") else ""
    if name == "datetime":
        return "That module is ready as dt, as in dt.datetime and dt.date."
    if name in _IMPORTS:
        return f"It needs `{_IMPORTS[name]}`."
    lower_builtins = [each for each in vars(builtins) if each.islower() and not each.startswith("_")]
    meant = _SPELLED_OUT.get(name) or nearest(name, [*lower_builtins, "True", "False", "None", *READY_MODULES])
    return f"Did you mean {meant}?" if meant else ""


def _missing_keys(argument: object) -> list[Any]:
    """pandas gives the key itself, or one of several sentences about it."""
    if not isinstance(argument, str):
        return [argument]
    if argument.startswith("Column not found: "):
        return [argument.removeprefix("Column not found: ")]
    if re.search(r"not in index$|not found in axis$|^None of \[|do not exist$|^Columns not found: ", argument):
        return re.findall(r"'([^']*)'", argument.partition("dtype=")[0])
    return [argument]


def _for_column(keys: list[Any], frames: list[FrameType], own: list[FrameType], is_attribute: bool = False) -> str:
    tables = list(_tables_in(frames))
    if not tables and (applying := _applying_frame(frames)):
        tables = [applying.f_locals["self"]]
        if applying.f_locals.get("axis") in (0, "index"):
            is_column = any(_is_same(key, label) for key in keys for label in _labels_of(tables[0]))
            return "apply gives the function each column; for each row, add axis=1." if is_column else ""
    if len(keys) == 1 and is_a(keys[0], "pandas", "Index"):
        keys = list(keys[0][:_MOST_LISTED])
    for key in keys:
        lacking = [table for table in tables if not any(_is_same(key, label) for label in _labels_of(table))]
        is_row = any(map(_looks_up_rows, frames))
        for table in lacking:
            rows = [label for label in table.index[:_MOST_CANDIDATES] if isinstance(label, str)] if is_row else []
            if isinstance(key, str) and (row := nearest(key, rows)):
                return f"Did you mean the row {row!r}?"
            if hint := _for_key(key, table, _is_formula(own[-1]), is_attribute):
                return hint
        if lacking and not is_attribute and not is_row:
            labels = _labels_of(lacking[0])
            listed = ", ".join(map(repr, labels[:_MOST_LISTED])) + (", ..." if len(labels) > _MOST_LISTED else "")
            return f"The columns are {listed}." if labels else ""
    return ""


def _for_key(key: Any, table: Any, is_formula: bool, is_attribute: bool) -> str:
    labels = _labels_of(table)
    if isinstance(key, str) and key in table.index.names:
        return f"{key!r} is in the index; .reset_index() makes it a column."
    if isinstance(key, tuple) and all(part in labels for part in key):
        return f"Several columns take two pairs of brackets: [{list(key)!r}]."
    by_text = {str(label): label for label in labels}
    text = str(key) if str(key) in by_text else nearest(str(key), by_text) if isinstance(key, str) else None
    if text is not None:
        label = by_text[text]
        return f"Did you mean the column [{label!r}]?" if is_attribute else f"Did you mean the column {label!r}?"
    for position in range(min(len(table), _MOST_LISTED) if isinstance(key, str) else 0):
        if any(_is_same(key, cell) for cell in table.iloc[position, :_MOST_CANDIDATES]):
            if position == 0 and labels == list(range(len(labels))):
                remedy = "data.to_pandas()" if is_formula else "xl(..., headers=True)"
                return f"The headers are in the first row of the data; write {remedy}."
            if not is_formula and any(str(label).startswith("col_") for label in labels):
                return "The headers are below a title; write xl(..., headers=True, tidy=True)."
    return ""


def _is_same(key: object, label: object) -> bool:
    return isinstance(label, (str, int, float, tuple)) and isinstance(key, (str, int, float, tuple)) and key == label


def _labels_of(table: Any) -> list[Any]:
    return list(table.columns[:_MOST_CANDIDATES].get_level_values(0).tolist())


def _tables_in(frames: list[FrameType]) -> Iterator[Any]:
    """The DataFrames that pandas was working on, innermost first."""
    for frame in reversed(frames):
        if _module_of(frame) not in ("pandas", "seaborn"):
            return
        subject = frame.f_locals.get("self")
        holds_table = type(subject).__name__ in ("DataFrameGroupBy", "_LocIndexer", "_AtIndexer")
        for table in (
            vars(subject).get("obj") if holds_table else subject,
            *map(frame.f_locals.get, ("obj", "data", "frame")),
        ):
            if is_a(table, "pandas", "DataFrame"):
                yield table


def _applying_frame(frames: list[FrameType]) -> FrameType | None:
    """That of `DataFrame.apply`, if the function that it called failed in pandas."""
    for frame in reversed(frames if _module_of(frames[-1]) == "pandas" else []):
        if frame.f_code.co_name == "apply" and is_a(frame.f_locals.get("self"), "pandas", "DataFrame"):
            return frame
    return None


def _looks_up_rows(frame: FrameType) -> bool:
    """With `.loc` and `drop`, the key may be a row's."""
    return frame.f_code.co_name == "drop" or frame.f_globals.get("__name__") == "pandas.core.indexing"


def _for_dates(detail: str, own: list[FrameType]) -> str:
    if "Can only use .dt accessor" in detail or "Only valid with DatetimeIndex" in detail:
        if "DatetimeIndex" in detail and "but got an instance of 'RangeIndex'" in detail:
            return "Name the column of dates with on=, or make it the index."
        if _is_formula(own[0]):
            return f"Dates arrive as serial numbers; write to_pandas(date_cols=True), {_IN_A_CELL}."
        return "If the dates are stored as text, xl(..., tidy=True) converts them."
    return ""


def _for_range(error: BaseException, detail: str, frames: list[FrameType], own: list[FrameType]) -> str:
    """For code that takes an argument of `PY` for a list of values, a frame or a plain value."""
    ranges = (
        [each for each in own[0].f_globals.get("ranges", ()) if type(each) is CalcRange] if _is_formula(own[0]) else []
    )
    if not ranges or not isinstance(error, (TypeError, AttributeError, ValueError)):
        return ""
    if lacking := re.match(r"'CalcRange' object has no attribute '(\w+)'", detail):
        if all(each._is_cell for each in ranges):
            return ""
        return f"For a DataFrame's {lacking[1]}, write .to_pandas() first, {_IN_A_CELL}."
    if re.search(r"'list'|list found|not list|concatenate list|\"list\"", detail) and _reads_rows(own):
        if any(each.ncols == 1 < each.nrows for each in ranges):
            return f"A range gives rows, each a list, even of one column. For its values, write .ravel(), {_IN_A_CELL}."
        if any(each.nrows == 1 < each.ncols for each in ranges):
            return f"A range gives rows, each a list, even if it has one. For its values, write .ravel(), {_IN_A_CELL}."
    if "CalcRange" not in detail and any(_holds_a_cell(frame) for frame in frames[-1:] if _module_of(frame) == "re"):
        return f"One cell is still a range; write .value, {_IN_A_CELL}."
    return ""


def _reads_rows(own: list[FrameType]) -> bool:
    return any(name in frame.f_code.co_names for frame in own for name in ("data", "ranges"))


def _holds_a_cell(frame: FrameType) -> bool:
    return any(type(local) is CalcRange and local._is_cell for local in frame.f_locals.values())


def _or_in_a_cell(own: list[FrameType]) -> str:
    return f", {_IN_A_CELL}." if _is_formula(own[0]) else "."


def _is_formula(frame: FrameType) -> bool:
    """Whether the frame runs in the namespace of a `PY` call."""
    return type(frame.f_globals.get("ranges")) is list and "data" in frame.f_globals


def _module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]
