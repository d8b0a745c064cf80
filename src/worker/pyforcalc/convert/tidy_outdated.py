"""Judges a row that is labelled as a total and doesn't add up.

In a file, a total is a plain number, so rounding or a correction to the rows above it leaves it off. But Total is
also a company, a kind of loss and the start of a film's title.
"""

from __future__ import annotations

import enum
from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from pyforcalc.convert.tidy_rows import Rows
from pyforcalc.wire.cells import FLOAT, NONE, TEXT

_VERY_NEAR = 0.05
_NEAR = 0.2
_NEARLY_ALL = 0.8


class Verdict(enum.Enum):
    TOTAL = enum.auto()
    UNDECIDED = enum.auto()
    SUSPECT = enum.auto()
    DATA = enum.auto()


class Spans(NamedTuple):
    """From the top and from each total down to the present row: the data's sums and largest sizes, by column."""

    sums: Any
    peaks: Any

    def come_within(self, share: float, amounts: Any) -> float:
        """The largest part of a row's amounts that are near one span's sums, and larger than each of its rows."""
        is_near = (np.abs(self.sums - amounts) <= share * np.abs(self.sums)) & (np.abs(amounts) > self.peaks)
        # One row's amount is no sum.
        is_near &= np.abs(self.sums) > self.peaks
        return float(is_near[:, ~np.isnan(amounts)].mean(axis=1).max())


class Judge:
    def __init__(self, rows: Rows, labels: dict[int, tuple[int, str]], amounts: Any) -> None:
        self._meanings, self._labels, self._amounts = rows.meanings, labels, amounts
        others = np.delete(rows.meanings, list(labels), axis=0)

        def mostly(cells: Any) -> Any:
            return cells.sum(axis=0) >= max(2, _NEARLY_ALL * len(others))

        self._describes = mostly((others != NONE) & (others != FLOAT))
        self._holds_values = mostly((others != NONE) & (others != TEXT))
        self._peaks = np.fmax.reduce(np.abs(np.delete(amounts, list(labels), axis=0)), initial=0)
        self._complete_rows = Counter(text for row, (_, text) in labels.items() if not self._has_gap(row))

    def verdict(self, row: int, above: Spans, says_only_total: bool, is_at_the_foot: bool) -> Verdict:
        (column, label), amounts = self._labels[row], self._amounts[row]
        if np.isnan(amounts).all():
            return Verdict.DATA
        has_gap = self._has_gap(row)
        is_near = above.come_within(_NEAR, amounts) >= 1 / 2
        follows_a_total = len(above.sums) > 1
        # A category's name comes in other rows too.
        is_alone = self._complete_rows[label] == (0 if has_gap else 1)
        is_larger = (np.abs(amounts) > (1 + _NEAR) * self._peaks) & (self._peaks > 0)
        towers = says_only_total and is_alone and is_larger[~np.isnan(amounts)].mean() >= 1 / 2
        if (
            self._holds_values[column]
            or above.come_within(_VERY_NEAR, amounts) >= (1 / 2 if says_only_total else 1)
            or (has_gap and is_alone and (is_near or towers))
            or (is_near and follows_a_total)
        ):
            return Verdict.TOTAL
        if towers and (is_near or is_at_the_foot) and row >= 2:
            return Verdict.UNDECIDED
        is_suspect = says_only_total or has_gap or is_near or row == len(self._amounts) - 1
        return Verdict.SUSPECT if is_suspect or is_larger.any() else Verdict.DATA

    def _has_gap(self, row: int) -> bool:
        """Whether it lacks a word or date that the data has."""
        return bool((self._describes & (self._meanings[row] == NONE)).any())
