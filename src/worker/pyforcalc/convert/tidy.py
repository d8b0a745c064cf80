"""`tidy=True`: from a table as people keep it to labels, and columns whose cells are what they stand for."""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from pyforcalc.convert.dates import to_serial
from pyforcalc.convert.text_columns import is_always_missing, read_text, settle, trimmed, unlike_pair
from pyforcalc.convert.text_dates import DAY_FIRST, MONTH_FIRST
from pyforcalc.convert.text_numbers import is_code
from pyforcalc.convert.tidy_header import header_position
from pyforcalc.convert.tidy_rows import Rows, without_footnotes, without_repeats
from pyforcalc.convert.tidy_totals import without_totals
from pyforcalc.convert.to_numpy import Cells
from pyforcalc.convert.to_pandas import distinct_labels
from pyforcalc.notes import note
from pyforcalc.wire.cells import BLANK, BOOL, DATETIME, DURATION, FLOAT, NONE

# The kind that each kind of numeric cell counts as, by its number.
_FAMILIES = np.array([FLOAT, FLOAT, FLOAT, BOOL, DATETIME, DATETIME, DURATION, DURATION], np.uint8)
_PLURALS = {FLOAT: "numbers", BOOL: "logicals", DATETIME: "dates", DURATION: "times"}
_LAST_MONTH = 12
_WITH_UNIT = re.compile(r"[-+]?[0-9][0-9.,]* ?(?P<unit>[^0-9.,\s]{1,8})")


# Sums and dates that overflow only fail to match, which needs no warning.
@np.errstate(over="ignore", invalid="ignore")
def tidy_table(
    cells: Cells, row_numbers: Any, null_date: int, name: str, headers: bool, header_is_first: bool = False
) -> tuple[list[Any] | None, list[Cells]]:
    """`row_numbers` say where each row lies in what messages call `name`, counted from 0."""
    cells = _with_trimmed_text(cells)
    readings = [read_text(text) for text in cells.strings[:-1]]
    text_kinds = np.array([kind for kind, _ in readings] + [NONE], np.uint8)
    meanings = np.where(np.isnan(cells.numbers), text_kinds[cells.codes], _FAMILIES[cells.kinds])
    # A row of nothing but dashes is a line that someone drew.
    is_line = np.array([not text.strip("-–—=_ ") for text in cells.strings[:-1]] + [False])
    is_kept = (cells.are_used() & ~is_line[cells.codes]).any(axis=1)
    is_kept[:1] |= headers and header_is_first
    rows = Rows(cells, meanings, row_numbers + 1)[is_kept]
    positions = list(range(meanings.shape[1]))
    labels = None
    if headers and len(rows):
        rows = rows[0 if header_is_first else header_position(rows, name) :]
        rows = without_footnotes(without_repeats(rows), name)
        positions = np.flatnonzero(rows.cells.are_used().any(axis=0) | header_is_first).tolist()
        header = [_label(value) for value in rows.cells[0].to_objects(null_date)]
        labels = [distinct_labels(header)[position] for position in positions]
        rows = rows[1:]
    elif headers:
        labels = distinct_labels([None] * len(positions))
    places = [f"Column {label!r} of {name}" for label in labels or positions]

    def converted(rows: Rows) -> list[Cells]:
        return [_converted(rows[:, each], readings, null_date, place) for each, place in zip(positions, places)]

    return labels, without_totals(rows, converted, name)


def _with_trimmed_text(cells: Cells) -> Cells:
    """Texts that differ only in their padding get one code, and one of only padding is a blank."""
    codes = {"": -1}
    new_codes = [codes.setdefault(trimmed(text), len(codes) - 1) for text in cells.strings[:-1]]
    strings = np.array([*list(codes)[1:], None], object)
    return Cells(cells.numbers, cells.kinds, np.array([*new_codes, -1], np.int32)[cells.codes], strings)


def _label(value: object) -> object:
    return " ".join(value.split()) if isinstance(value, str) else value


def _converted(column: Rows, readings: list[tuple[int, Any]], null_date: int, place: str) -> Cells:
    cells, meanings = column.cells, column.meanings
    is_text = cells.codes >= 0
    if not is_text.any():
        return cells
    counts = {kind: int((meanings == kind).sum()) for kind in _PLURALS}
    kind = max(counts, key=counts.__getitem__)
    strays = np.flatnonzero((meanings != kind) & (meanings != NONE))
    if strays.size:
        stray_texts = cells.strings[cells.codes[strays]]
        if counts[kind] >= strays.size and not any(text and is_code(text) for text in stray_texts):
            stray = cells[strays[:1]].to_objects(null_date)[0]
            shown = repr(stray) if isinstance(stray, str) else stray
            note(f"{place} isn't converted to {_PLURALS[kind]}, as it has {shown} in row {column.numbers[strays[0]]}")
        elif text := _with_common_unit(stray_texts, counts[kind]):
            note(f"{place} isn't converted to numbers, as its cells have a unit, as in {text!r}")
        return cells
    is_value = is_text & (meanings == kind)
    if not counts[kind] and not all(map(is_always_missing, set(cells.strings[cells.codes[is_text]]))):
        return cells
    codes, positions = np.unique(cells.codes[is_value], return_inverse=True)
    found = {cells.strings[code]: readings[code][1] for code in codes.tolist()}
    if pair := unlike_pair(kind, found):
        note(f"{place} isn't converted to {_PLURALS[kind]}, as {pair[0]!r} and {pair[1]!r} have different units")
        return cells
    values = settle(kind, found, place)
    if kind == DATETIME:
        _note_swapped_dates(cells, found, null_date, place)
    serials = values if kind in (FLOAT, BOOL) else [to_serial(value, null_date)[1] for value in values]
    numbers = np.where(is_text, BLANK, cells.numbers)
    numbers[is_value] = np.array(serials, np.float64)[positions]
    return Cells(numbers, np.where(is_text, kind, cells.kinds), np.full(len(numbers), -1), cells.strings)


def _with_common_unit(texts: Any, other_cells: int) -> str | None:
    """One of the texts, if they are most of the column and each is a number with the same word after it."""
    first = _WITH_UNIT.fullmatch(texts[0] or "")
    if not first or len(texts) <= other_cells:
        return None
    matches = (_WITH_UNIT.fullmatch(text or "") for text in set(texts))
    return first[0] if all(match and match["unit"] == first["unit"] for match in matches) else None


def _note_swapped_dates(column: Cells, found: dict[str, Any], null_date: int, place: str) -> None:
    """An import in the wrong order leaves the days above 12 as text, and swaps day and month in all the others."""
    serials = column.numbers[~np.isnan(column.numbers)]
    if not (serials.size and found) or any({DAY_FIRST, MONTH_FIRST} <= each.readings.keys() for each in found.values()):
        return
    days = (np.floor(serials) + null_date).astype("M8[D]")
    if ((days - days.astype("M8[M]")).astype(int) < _LAST_MONTH).all():
        note(
            f"{place} has real dates only up to the 12th of a month, and the rest as text, such as"
            f" {next(iter(found))!r}. Check that the real ones don't have day and month swapped"
        )
