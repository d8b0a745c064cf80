"""Tells a table's data from the rows around and among it: titles, repeated headers, totals and footnotes.

A row is left out only on clear evidence. One that may be data stays, with a note.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from pyforcalc.convert.to_numpy import Cells
from pyforcalc.notes import note
from pyforcalc.wire.cells import FLOAT, NONE, TEXT, TIME

_MOST_TITLE_ROWS = 30
_YEARS = range(1900, 2101)
_TOTAL = r"(?:(?:grand|sub|overall)[- ]?)?(?:totals?|sum)|(?:gesamt|zwischen)?summe|(?:ins)?gesamt|totale|totaal|result"
_ONLY_TOTAL = re.compile(rf"\W*(?:{_TOTAL}|total result)\W*", re.IGNORECASE)
_WITH_TOTAL = re.compile(rf"\b(?:{_TOTAL})\b", re.IGNORECASE)
_AVERAGE = re.compile(r"\W*(?:average|mean|durchschnitt|mittelwert)\W*", re.IGNORECASE)
_FOOTNOTE = re.compile(r"[*†‡¹²³#]+ ?[^\W\d]+ |(?:sources?|notes?|quelle|hinweis) ?:", re.IGNORECASE)
_WORDS_IN_A_SENTENCE = 4
# A total may be rounded to cents.
_ROUNDING = 0.0051


class Rows:
    """`meanings` has the kind that each cell stands for, and `numbers` each row's number in the range."""

    def __init__(self, cells: Cells, meanings: Any, numbers: Any) -> None:
        self.cells = cells
        self.meanings = meanings
        self.numbers = numbers

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, key: Any) -> Rows:
        return Rows(self.cells[key], self.meanings[key], self.numbers[key[0] if isinstance(key, tuple) else key])

    def are_values(self) -> Any:
        return (self.meanings != TEXT) & (self.meanings != NONE)

    def value_columns(self) -> Any:
        """Which columns hold numbers or dates rather than words."""
        values = self.are_values().sum(axis=0)
        return (values > 0) & (values >= (self.meanings == TEXT).sum(axis=0))

    def follows_a_gap(self, row: int) -> bool:
        return bool(self.numbers[row] > self.numbers[row - 1] + 1)

    def texts(self, row: int) -> list[str]:
        return list(filter(None, self.cells.strings[self.cells.codes[row]]))


def header_position(rows: Rows, name: str) -> int:
    """The first row that fills more than half of the table's width, unless a later one is evidently the header."""
    widths = rows.cells.are_used().sum(axis=1)
    header = first = int(np.argmax(2 * widths > widths.max()))
    is_value, is_word = rows.are_values(), rows.meanings == TEXT
    value_columns = rows[first + 1 :].value_columns()
    if not value_columns.any():
        value_columns = rows[first:].value_columns()

    def labels_the_values(row: int) -> bool:
        return bool(value_columns.any() and is_word[row, value_columns].all() and not is_value[row].any())

    def may_be_data(row: int) -> bool:
        return bool(is_value[row, value_columns].any()) and not any(text.endswith(":") for text in rows.texts(row))

    for row in range(first + 1, min(len(rows) - 1, first + _MOST_TITLE_ROWS)):
        widest = widths[header:row].max()
        is_set_apart = (
            rows.follows_a_gap(row) and widths[row] == widest and not any(map(may_be_data, range(first, row)))
        )
        is_wider = widths[row] > widest and not (labels_the_values(header) and may_be_data(row - 1))
        if labels_the_values(row) and (is_wider or is_set_apart):
            header = row
        # Among nothing but words, only the layout tells.
        if not value_columns.any() and widths[row] > widest and rows.follows_a_gap(row):
            header = row
    if header and may_be_data(header):
        # Columns of text may have no label, as in the corner of a cross table.
        if labels_the_values(header - 1) and not (is_word[header - 1, 0] and widths[header - 1] == 1):
            return header - 1
        labels = rows.cells[header][rows.meanings[header] == FLOAT]
        if not all(text in map(str, _YEARS) if text else number in _YEARS for text, number in _contents(labels)):
            note(f"Row {rows.numbers[header]} of {name} is taken for the header, though it holds numbers")
    elif header and not value_columns.any() and widths[header - 1] > 1 and not rows.follows_a_gap(header):
        note(f"Row {rows.numbers[header]} of {name} is taken for the header, as the row above it is half empty")
    elif not value_columns.any() and is_word[header, 0] and (widths[header + 1 : header + 2] > widths[header]).any():
        note(f"Row {rows.numbers[header]} of {name} is taken for the header, though it has fewer cells than the next")
    return header


def without_repeats(rows: Rows) -> Rows:
    """The header is the first row. Printed reports have it again on each page."""
    cells = rows.cells
    are_blank = np.isnan(cells.numbers)
    is_repeat = (
        (cells.codes == cells.codes[0]) & ((cells.numbers == cells.numbers[0]) | are_blank & are_blank[0])
    ).all(1)
    is_repeat[0] = False
    # In a list of words or a table of numbers, a row may equal the header by chance.
    is_word = rows.meanings[0] == TEXT
    is_evident = is_word.any() and (cells[0].are_used().sum() > 1 or rows[~is_repeat][1:].value_columns().any())
    return rows[~is_repeat] if is_evident else rows


def without_footnotes(rows: Rows, name: str) -> Rows:
    """The header is the first row. A footnote is among the last rows, and has nothing but words in the first column."""
    is_used = rows.cells.are_used()
    columns = np.flatnonzero(is_used.any(axis=0))
    if not columns.size:
        return rows
    is_lone_text = (is_used.sum(axis=1) == 1) & (rows.meanings[:, columns[0]] == TEXT)
    start = int(np.flatnonzero(~is_lone_text).max(initial=0)) + 1
    if start == 1:
        return rows
    is_below_values = rows[1:start].value_columns()[columns[0]]
    for row in range(start, len(rows)):
        (text,) = rows.texts(row)
        is_sentence = len(text.split()) >= _WORDS_IN_A_SENTENCE or ": " in text
        if _FOOTNOTE.match(text) or (rows.follows_a_gap(row) and (is_sentence or is_below_values)):
            return rows[:row]
        if rows.follows_a_gap(row) or is_sentence:
            note(f"Row {rows.numbers[row]} of {name} is read as data, but may be a footnote: {text[:60]!r}")
            break
    return rows


def without_totals(rows: Rows, converted: Callable[[Rows], list[Cells]], name: str) -> list[Cells]:
    """The columns of the data rows. `converted` reads the columns of some rows."""
    labels = _total_labels(rows)
    if not labels:
        columns = converted(rows)
        _note_total_without_label(rows, _amounts(columns, len(rows)), name)
        return columns
    # A label may stand in a column of dates or numbers, which must be read without it.
    unlabelled = Rows(
        Cells(rows.cells.numbers, rows.cells.kinds, rows.cells.codes.copy(), rows.cells.strings),
        rows.meanings.copy(),
        rows.numbers,
    )
    for row, (column, _) in labels.items():
        unlabelled.cells.codes[row, column], unlabelled.meanings[row, column] = -1, NONE
    amounts = _amounts(converted(unlabelled), len(rows))
    running = np.vstack([np.zeros(amounts.shape[1]), np.nancumsum(amounts, axis=0)])
    left_out = np.zeros(amounts.shape[1])
    is_kept = np.ones(len(rows), bool)
    # Where the data since each earlier total began, as the sums of all the data above that point.
    starts = [running[0]]
    for row, (_, label) in labels.items():
        above = running[row] - left_out
        sums = above - np.array(starts[:1] + starts[1:][-_MOST_TITLE_ROWS:])
        is_filled = ~np.isnan(amounts[row])
        agree = np.isclose(sums, amounts[row], rtol=1e-12, atol=_ROUNDING)
        is_plain = _ONLY_TOTAL.fullmatch(label) is not None
        # "Total Recall" is a film, and a total's row may hold an average too.
        is_sum = (agree & (sums != 0)).any() if is_plain else is_filled.any() and agree[:, is_filled].all(axis=1).any()
        if is_sum and not _AVERAGE.fullmatch(label) and is_kept[:row].any():
            is_kept[row] = False
            left_out += np.nan_to_num(amounts[row])
            starts.append(above)
        elif is_filled.any() and _looks_like_a_summary(rows, row, label):
            note(
                f"Row {rows.numbers[row]} of {name} says {label!r}, but is read as data: it is no sum of the rows above"
            )
    return converted(rows[is_kept])


def _total_labels(rows: Rows) -> dict[int, tuple[int, str]]:
    """For each row whose first words speak of a total or an average, their column and the words."""
    is_word = rows.meanings == TEXT
    if not is_word.any():
        return {}
    columns = is_word.argmax(axis=1)
    codes = np.where(is_word.any(axis=1), rows.cells.codes[np.arange(len(rows)), columns], -1)
    strings = rows.cells.strings
    chosen = [
        code
        for code in np.unique(codes[codes >= 0]).tolist()
        if _WITH_TOTAL.search(strings[code]) or _AVERAGE.fullmatch(strings[code])
    ]
    return {row: (columns[row], strings[codes[row]]) for row in np.flatnonzero(np.isin(codes, chosen)).tolist()}


def _looks_like_a_summary(rows: Rows, row: int, label: str) -> bool:
    is_last = row == len(rows) - 1
    if _AVERAGE.fullmatch(label):
        # It is also a grade.
        return row >= len(rows) - 3 and int((rows.cells.strings[rows.cells.codes] == label).sum()) == 1
    return _ONLY_TOTAL.fullmatch(label) is not None or (is_last and _WITH_TOTAL.match(label) is not None)


def _note_total_without_label(rows: Rows, amounts: Any, name: str) -> None:
    if len(rows) < 3:
        return
    is_sum = np.isclose(np.nansum(amounts[:-1], axis=0), amounts[-1], rtol=1e-12, atol=_ROUNDING)
    is_sum &= (np.nan_to_num(amounts[:-1]) != 0).sum(axis=0) > 1
    is_used = rows.cells.are_used()
    is_set_apart = rows.follows_a_gap(len(rows) - 1) or (is_used[:-1].all(axis=0) & ~is_used[-1]).any()
    # Among a few small numbers, one is often the sum of the others by chance.
    if is_sum.any() and (is_set_apart or is_sum.sum() > 1 or len(rows) > 4):
        note(f"Row {rows.numbers[-1]} of {name} is read as data, but holds the sum of the rows above it")


def _amounts(columns: list[Cells], count: int) -> Any:
    """The numbers and durations side by side, with NaN for all else."""
    amounts = np.full((count, len(columns)), np.nan)
    for position, column in enumerate(columns):
        is_amount = ((column.kinds <= FLOAT) | (column.kinds >= TIME)) & np.isfinite(column.numbers)
        amounts[is_amount, position] = column.numbers[is_amount] * np.where(column.kinds >= TIME, 1440, 1)[is_amount]
    return amounts


def _contents(cells: Cells) -> list[tuple[str | None, float]]:
    return list(zip(cells.strings[cells.codes], cells.numbers.tolist()))
