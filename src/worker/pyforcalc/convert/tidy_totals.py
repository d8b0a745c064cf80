"""Leaves out a table's totals, which a sum would count twice. A row must say so, and add up or look like one."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from pyforcalc.convert.tidy_rows import Rows
from pyforcalc.convert.to_numpy import Cells
from pyforcalc.errors import Refusal
from pyforcalc.notes import note
from pyforcalc.wire.cells import FLOAT, NONE, TEXT, TIME

_TOTAL = r"(?:(?:grand|sub|overall)[- ]?)?(?:totals?|sum)|(?:gesamt|zwischen)?summe|(?:ins)?gesamt|totale|totaal"
# Calc's own subtotals and pivot tables say "Result".
_ONLY_TOTAL = re.compile(rf"\W*(?:{_TOTAL}|total result)\W*", re.IGNORECASE)
_WITH_TOTAL = re.compile(rf"^(?:{_TOTAL})\b|\b(?:{_TOTAL}|result)\W*$", re.IGNORECASE)
_AVERAGE = re.compile(r"\W*(?:average|mean|durchschnitt|mittelwert)\W*", re.IGNORECASE)
_MOST_SUBTOTALS_IN_A_GROUP = 50
_MOST_SUMMARY_ROWS = 3
_MINUTES_PER_DAY = 1440
# A total may be rounded to cents.
_ROUNDING = 0.0051
_NEAR = 0.2
_NEARLY_ALL = 0.8


def without_totals(rows: Rows, converted: Callable[[Rows], list[Cells]], name: str) -> list[Cells]:
    """The columns of the data rows. `converted` reads the columns of some rows."""
    labels = _labels(rows)
    if not labels:
        columns = converted(rows)
        _note_total_without_label(rows, _amounts(columns, len(rows)), name)
        return columns
    # A label may stand in a column of dates or numbers, which must be read without it.
    unlabelled = rows[np.arange(len(rows))]
    for row, (column, _) in labels.items():
        unlabelled.cells.codes[row, column], unlabelled.meanings[row, column] = -1, NONE
    amounts = _amounts(converted(unlabelled), len(rows))
    texts = {row: text for row, (_, text) in labels.items()}
    totals, outdated = _total_rows(amounts, texts, _unlike_the_data(rows, labels, amounts))
    if outdated:
        said = f"Row {rows.numbers[outdated[0]]} of {name}, {texts[outdated[0]]!r}"
        note(f"{said}, is left out as a total, though the rows above it don't add up to it")
    # Only one total at the foot is beyond doubt. Others may be a category that the code asks for.
    elif totals and not (totals == [len(rows) - 1] and _ONLY_TOTAL.fullmatch(texts[totals[0]])):
        note(
            f"Row {rows.numbers[totals[0]]} of {name}, {texts[totals[0]]!r}, is left out as a sum of the rows above it"
            + (f", and {len(totals) - 1} more like it" if len(totals) > 1 else "")
        )
    for row in sorted(texts.keys() - set(totals)):
        if _looks_like_a_summary(row, texts, len(rows)) and not np.isnan(amounts[row]).all():
            said = f"Row {rows.numbers[row]} of {name} says {texts[row]!r}"
            if _may_be_an_outdated_total(
                row, texts, np.delete(amounts[: row + 1], [t for t in totals if t < row], axis=0)
            ):
                raise Refusal(
                    f"{said}, but the rows above it don't add up to it. If it is a total, correct or delete it. "
                    "If it is data, give it another name"
                )
            note(f"{said}, but is read as data: it is no sum of rows above")
            break
    return converted(rows[np.delete(np.arange(len(rows)), totals)])


def _labels(rows: Rows) -> dict[int, tuple[int, str]]:
    """For each row that speaks of a total or an average, the column and the words."""
    strings, codes = rows.cells.strings, rows.cells.codes

    def matches(test: Callable[[str], object], cells: Any) -> Any:
        return cells & np.isin(codes, [code for code in np.unique(codes[cells]).tolist() if test(strings[code])])

    is_word = rows.meanings == TEXT
    is_first_word = is_word & (is_word.cumsum(axis=1) == 1)
    is_label = matches(_ONLY_TOTAL.fullmatch, is_word)
    is_label |= matches(lambda text: _WITH_TOTAL.search(text) or _AVERAGE.fullmatch(text), is_first_word)
    return {row: (column, strings[codes[row, column]]) for row, column in np.argwhere(is_label).tolist()}


def _unlike_the_data(rows: Rows, labels: dict[int, tuple[int, str]], amounts: Any) -> set[int]:
    """The labelled rows that lack a word or date which the others have, or whose label stands in place of a value."""
    others = np.delete(rows.meanings, list(labels), axis=0)
    if len(others) < 2:
        return set()
    describes = ((others != NONE).mean(axis=0) >= _NEARLY_ALL) & ((others == FLOAT).mean(axis=0) < 1 - _NEARLY_ALL)
    holds_values = ((others != NONE) & (others != TEXT)).mean(axis=0) >= _NEARLY_ALL
    return {
        row
        for row, (column, _) in labels.items()
        if not np.isnan(amounts[row]).all()
        and (holds_values[column] or (describes & (rows.meanings[row] == NONE)).any())
    }


def _total_rows(amounts: Any, labels: dict[int, str], unlike_the_data: set[int]) -> tuple[list[int], list[int]]:
    """All totals, and those that don't add up, as after a correction to a file in which they are plain numbers.

    A total is the sum of all the data above it, or of that since an earlier total.
    """
    totals: list[int] = []
    outdated: list[int] = []
    # For the top and for each total, the sums of the data from there on.
    sums = np.zeros((1, amounts.shape[1]))
    next_row = 0
    for row, label in labels.items():
        sums += np.nansum(amounts[next_row:row], axis=0)
        next_row = row
        agree = _agree(sums, amounts[row])
        is_sum = (agree & (np.abs(sums) > _ROUNDING)).any(axis=1)
        # A row that says only "Total" may hold an average too, but "Total Recall" is a film.
        if not _ONLY_TOTAL.fullmatch(label):
            is_sum &= (agree | np.isnan(amounts[row])).all(axis=1)
        is_near = (np.abs(sums - amounts[row]) < _NEAR * np.abs(sums)).any()
        is_outdated = not is_sum.any() and row in unlike_the_data and (is_near or _ONLY_TOTAL.fullmatch(label))
        if (is_sum.any() or is_outdated) and not _AVERAGE.fullmatch(label):
            totals.append(row)
            outdated += [row] if is_outdated else []
            next_row = row + 1
            sums = np.vstack([sums[:1], sums[1:][-_MOST_SUBTOTALS_IN_A_GROUP:], np.zeros_like(sums[:1])])
    return totals, outdated


def _may_be_an_outdated_total(row: int, labels: dict[int, str], amounts_to_row: Any) -> bool:
    """A category comes more than once, and a company called Total is about as large as the others."""
    label, (*above, own) = labels[row], np.abs(amounts_to_row)
    if not _ONLY_TOTAL.fullmatch(label) or list(labels.values()).count(label) > 1 or len(above) < 2:
        return False
    return bool((own > np.fmax.reduce(above))[~np.isnan(own)].mean() >= 1 / 2)


def _looks_like_a_summary(row: int, labels: dict[int, str], count: int) -> bool:
    label, is_at_the_foot = labels[row], row >= count - _MOST_SUMMARY_ROWS
    if _AVERAGE.fullmatch(label):  # It is also a grade, which would come more than once.
        return is_at_the_foot and list(labels.values()).count(label) == 1
    return _ONLY_TOTAL.fullmatch(label) is not None or row == count - 1


def _note_total_without_label(rows: Rows, amounts: Any, name: str) -> None:
    if len(rows) < 3:
        return
    is_sum = _agree(np.nansum(amounts[:-1], axis=0), amounts[-1]) & ((np.abs(amounts[:-1]) > 0).sum(axis=0) > 1)
    is_sum &= np.abs(amounts[-1]) > _ROUNDING
    is_used = rows.cells.are_used()
    is_set_apart = rows.follows_a_gap(len(rows) - 1) or (is_used[:-1].all(axis=0) & ~is_used[-1]).any()
    # Among a few small numbers, one is often the sum of the others by chance.
    if is_sum.any() and (is_set_apart or is_sum.sum() > 1 or len(rows) > 4):
        note(f"Row {rows.numbers[-1]} of {name} is read as data, but holds the sum of the rows above it")


def _agree(sums: Any, amounts: Any) -> Any:
    return np.abs(sums - amounts) <= _ROUNDING + 1e-12 * np.abs(sums)


def _amounts(columns: list[Cells], count: int) -> Any:
    """The numbers, and the durations in minutes, side by side. All else is NaN."""
    amounts = np.full((count, len(columns)), np.nan)
    for position, column in enumerate(columns):
        is_duration = column.kinds >= TIME
        is_amount = ((column.kinds <= FLOAT) | is_duration) & np.isfinite(column.numbers)
        amounts[is_amount, position] = column.numbers[is_amount] * np.where(is_duration[is_amount], _MINUTES_PER_DAY, 1)
    return amounts
