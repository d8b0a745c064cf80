"""Leaves notes on a call that computed, but fell into a known pitfall. Code with no sign of one isn't parsed."""

from __future__ import annotations

import sys

from pyforcalc.convert.recognize import RangeBase, is_a
from pyforcalc.wire.envelopes import Argument

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from pyforcalc.run.pitfalls import Pitfalls
    from pyforcalc.wire.grid import Grid

_SIGNS = ("to_datetime", ".loc[", "sort", "diff", "corrcoef", "cov(", "for ", "len(", "[:", ":]")
_SIGNS_BESIDE_TEXT = ("sum", "mean")
_SIGNS_OF_FILES = ("glob(", "listdir", "scandir", "iterdir", "walk(", "sqlite", "to_sql", "create table")
_UNFINISHED_TYPES = frozenset(
    (
        "method",
        "builtin_function_or_method",
        "DataFrameGroupBy",
        "SeriesGroupBy",
        "DatetimeIndexResampler",
        "Rolling",
        "Expanding",
    )
)
_MOST_REMEMBERED = 1024

# By source, and by whether an argument has text. None if the code has no sign.
_found: dict[tuple[str, bool], Pitfalls | None] = {}


def prepare_review(source: str) -> None:
    """Call it once for each program, before it runs."""
    if any(map(source.lower().__contains__, _SIGNS_OF_FILES)):
        from pyforcalc.run.sandbox_notes import watch_for_missing_files

        watch_for_missing_files(source)


def review_formula(source: str, arguments: Sequence[object], value: object, is_shown: bool = True) -> None:
    """For `PY` and `PY.OBJECT`, whose arguments are ranges or the objects of handles."""
    grids = [argument._grid if isinstance(argument, RangeBase) else None for argument in arguments]
    if pitfalls := _pitfalls_of(source, grids):
        pitfalls.review_data(grids)
        pitfalls.review_columns(grids, is_cell=False)
        pitfalls.review_totals(grids, value)
    if is_shown:
        _review_shown(source, grids, value, is_cell=False)


def review_cell(source: str, arguments: Sequence[object], value: object, is_shown: bool) -> None:
    """For a Python cell, with what it reads through `xl`."""
    grids = [argument.grid if isinstance(argument, Argument) else None for argument in arguments]
    if "pandas" in sys.modules and (pitfalls := _pitfalls_of(source, grids)):
        pitfalls.review_columns(grids, is_cell=True)
    if is_shown:
        _review_shown(source, grids, value, is_cell=True)


def _review_shown(source: str, grids: Sequence[Grid | None], value: object, is_cell: bool) -> None:
    kind = type(value).__name__
    if kind in _UNFINISHED_TYPES or (value is None and ".info(" in source):
        from pyforcalc.run.unfinished import note_unfinished

        note_unfinished(source, value)
    elif kind in ("DataFrame", "Series") and is_a(value, "pandas", kind):
        from pyforcalc.run.hidden_labels import note_hidden_labels

        note_hidden_labels(source, grids, value, is_cell)


def _pitfalls_of(source: str, grids: Sequence[Grid | None]) -> Pitfalls | None:
    has_text = None
    for grid in grids:
        if grid is not None:
            has_text = has_text or bool(grid.strings)
    if has_text is None:
        return None
    key = source, has_text
    if key not in _found:
        if len(_found) >= _MOST_REMEMBERED:
            del _found[next(iter(_found))]
        _found[key] = None
        if any(sign in source for sign in _SIGNS + _SIGNS_BESIDE_TEXT * has_text):
            from pyforcalc.run.pitfalls import Pitfalls

            _found[key] = Pitfalls(source)
    return _found[key]
