"""The numbers or the table in an object of sympy, scipy, statsmodels, polars or pandas. It imports none of them."""

from __future__ import annotations

import sys

from pyforcalc.convert.from_lists import SCALAR_TYPES
from pyforcalc.convert.limits import check_cells_out
from pyforcalc.convert.recognize import is_a
from pyforcalc.wire.cells import MAX_EXACT_INT, NAN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# A real root of a cubic may be written with imaginary parts, which cancel only up to rounding.
_ROUNDING = 1e-18


def unwrapped(value: Any, limit: int) -> Any:
    """Any other value stays as it is."""
    if is_a(value, "sympy", "MatrixBase"):
        check_cells_out(value.rows * value.cols, limit)
        return value.tolist()
    if is_a(value, "sympy", "FiniteSet"):
        return set(value.args)
    if is_a(value, "sympy", "Tuple"):
        return value.args
    if is_a(value, "sympy", "Basic"):
        return _from_sympy(value)
    if is_a(value, "scipy.sparse", "spmatrix", "sparray"):
        check_cells_out(value.shape[0] * (value.shape[1] if value.ndim > 1 else 1), limit)
        return value.toarray()
    if is_a(value, "pandas.io.formats.style", "Styler"):
        return _shown_by_styler(value)
    if is_a(value, "polars", "LazyFrame"):
        return value.head(min(limit, 2**31) + 1).collect()
    if is_a(value, "statsmodels.iolib.table", "SimpleTable"):
        return _printed_rows(value)
    if is_a(value, "statsmodels.iolib.summary", "Summary") or is_a(value, "statsmodels.iolib.summary2", "Summary"):
        return _summary_rows(value)
    return value


def plain_cells(cells: list[Any]) -> list[Any]:
    """With Python's numbers in place of sympy's."""
    basic = getattr(sys.modules.get("sympy"), "Basic", None)
    return [_from_sympy(cell) if isinstance(cell, basic) else cell for cell in cells] if basic else cells


def table_cells(cells: list[Any]) -> list[Any]:
    """For a table's body, where a collection has one cell, and shows as text that is the same in every Python."""
    kinds = set(map(type, cells))
    if kinds <= SCALAR_TYPES:
        return cells
    collections = {kind for kind in kinds if kind in (list, set, frozenset) or _is_array(kind)}
    return plain_cells([_as_text(cell) if type(cell) in collections else cell for cell in cells])


def in_order(members: list[Any]) -> list[Any]:
    try:
        return sorted(members)
    except TypeError:
        # A set's own order changes from one Python to the next.
        numbers = [member for member in members if isinstance(member, (int, float))]
        return sorted(numbers) + sorted((each for each in members if not isinstance(each, (int, float))), key=str)


def is_scipy_result(value: object) -> bool:
    kind = type(value)
    return str(kind.__module__).startswith("scipy.") and kind.__name__.endswith(("Result", "Results"))


def _is_array(kind: type) -> bool:
    if (pandas := sys.modules.get("pandas")) is None:
        return False
    return kind is sys.modules["numpy"].ndarray or issubclass(
        kind, (pandas.Series, pandas.Index, pandas.api.extensions.ExtensionArray)
    )


def _as_text(collection: Any) -> Any:
    if isinstance(collection, (set, frozenset)):
        return "{" + ", ".join(map(_member_text, in_order(list(collection)))) + "}"
    if type(collection) is not list:
        if collection.ndim != 1:
            return collection
        # numpy would give its dates as nanoseconds.
        collection = (sys.modules["pandas"].Index(collection) if collection.dtype.kind in "Mm" else collection).tolist()
    return "[" + ", ".join(map(_member_text, collection)) + "]"


def _member_text(member: object) -> str:
    if is_a(member, "datetime", "date", "time", "timedelta"):
        return str(member).removesuffix(" 00:00:00")
    return str(member) if is_a(member, "numpy", "number", "bool_") else repr(member)


def _from_sympy(value: Any) -> Any:
    """An expression with symbols, and a complex number, stay as they are and show as text."""
    sympy = sys.modules["sympy"]
    if value is sympy.true or value is sympy.false:
        return bool(value)
    if value is sympy.nan or value is sympy.zoo:
        return NAN
    if value.is_Integer:
        return int(value)
    if not value.is_number:
        return value
    try:
        number = complex(value.evalf(30))
    except (TypeError, AttributeError):
        return value
    return number.real if abs(number.imag) <= _ROUNDING * abs(number.real) else value


def _shown_by_styler(styler: Any) -> Any:
    rows, columns = (
        sorted(set(range(count)).difference(hidden)) if len(hidden) else slice(None)
        for count, hidden in zip(styler.data.shape, (styler.hidden_rows, styler.hidden_columns))
    )
    shown = styler.data.iloc[rows, columns]
    return shown.reset_index(drop=True) if all(styler.hide_index_) else shown


def _summary_rows(summary: Any) -> list[list[Any]]:
    """Its tables, and then its warnings, with a blank row between each two."""
    parts = []
    for position, table in enumerate(summary.tables):
        if is_a(table, "pandas", "DataFrame"):
            parts.append(_frame_rows(table, summary.settings[position]))
        else:
            parts.append(_printed_rows(table))
    remarks = summary.extra_txt or []
    if remarks:
        parts.append([[line] for line in (remarks.splitlines() if isinstance(remarks, str) else remarks)])
    return [row for part in parts for row in [[], *part]][1:]


def _frame_rows(frame: Any, shows: dict[str, Any]) -> list[list[Any]]:
    rows = [[None, *frame.columns]] * shows["header"] + [list(row) for row in frame.itertuples()]
    return [list(map(_printed_value, row if shows["index"] else row[1:])) for row in rows]


def _printed_rows(table: Any) -> list[list[Any]]:
    return [list(map(_printed_value, row)) for row in table.data]


def _printed_value(cell: Any) -> Any:
    """statsmodels keeps most of a table's numbers only as the text that it prints."""
    if not isinstance(cell, str):
        return cell
    text = cell.strip()
    if text == "nan":
        return NAN
    if "_" in text or not any(map(str.isdigit, text)):
        return text or None
    try:
        number = float(text)
    except ValueError:
        return text
    return text if text.isdigit() and number > MAX_EXACT_INT else number
