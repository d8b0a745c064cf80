"""Leaves out a table's totals, which a sum would count twice. A row must say so, and add up or look like one."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from pyforcalc.convert.tidy_outdated import Judge, Spans, Verdict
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
    sums, verdicts = _judged(amounts, texts, Judge(rows, labels, amounts))

    def judged_as(verdict: Verdict) -> list[int]:
        return [row for row, given in verdicts.items() if given is verdict]

    def tell(found: list[int], words: str) -> None:
        if found:
            more = f", and {len(found) - 1} more like it" if len(found) > 1 else ""
            note(f"Row {rows.numbers[found[0]]} of {name}{words.replace('LABEL', repr(texts[found[0]]))}{more}")

    for row in judged_as(Verdict.UNDECIDED):
        raise Refusal(
            f"Row {rows.numbers[row]} of {name} says {texts[row]!r}, but the rows above it don't add up to it. "
            "If it is a total, correct or delete it. If it is data, give it another name"
        )
    tell(judged_as(Verdict.TOTAL), ", LABEL, is left out as a total, though the rows above it don't add up to it")
    # Only one total at the foot is beyond doubt. Others may be a category that the code asks for.
    if not (sums == [len(rows) - 1] and _ONLY_TOTAL.fullmatch(texts[sums[0]])):
        tell(sums, ", LABEL, is left out as a sum of the rows above it")
    tell(judged_as(Verdict.SUSPECT), " says LABEL, but is read as data: it is no sum of rows above")
    totals = sums + judged_as(Verdict.TOTAL)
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


def _judged(amounts: Any, labels: dict[int, str], judge: Judge) -> tuple[list[int], dict[int, Verdict]]:
    """The rows that are the sum of all the data above them, or of that since an earlier total; and the others."""
    exact: list[int] = []
    verdicts: dict[int, Verdict] = {}
    counts = Counter(labels.values())
    above = Spans(*np.zeros((2, 1, amounts.shape[1])))
    next_row = 0
    for row, label in labels.items():
        passed = amounts[next_row:row]
        above = Spans(
            above.sums + np.nansum(passed, axis=0), np.fmax(above.peaks, np.fmax.reduce(np.abs(passed), initial=0))
        )
        next_row = row
        is_at_the_foot = row >= len(amounts) - _MOST_SUMMARY_ROWS
        if _AVERAGE.fullmatch(label):
            # It is also a grade, which would come more than once.
            if is_at_the_foot and counts[label] == 1 and not np.isnan(amounts[row]).all():
                verdicts[row] = Verdict.SUSPECT
            continue
        says_only_total = _ONLY_TOTAL.fullmatch(label) is not None
        agree = _agree(above.sums, amounts[row])
        is_sum = (agree & (np.abs(above.sums) > _ROUNDING)).any(axis=1)
        # A row that says only "Total" may hold an average too, but "Total Recall" is a film.
        if not says_only_total:
            is_sum &= (agree | np.isnan(amounts[row])).all(axis=1)
        if is_sum.any():
            exact.append(row)
        else:
            verdicts[row] = judge.verdict(row, above, says_only_total, is_at_the_foot)
        if is_sum.any() or verdicts[row] is Verdict.TOTAL:
            next_row = row + 1
            above = Spans(*map(_with_new_span, above))
    return exact, verdicts


def _with_new_span(spans: Any) -> Any:
    return np.vstack([spans[:1], spans[1:][-_MOST_SUBTOTALS_IN_A_GROUP:], np.zeros_like(spans[:1])])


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
