"""The rows of a table that is being tidied, and those among them that are no data: repeated headers and footnotes."""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from pyforcalc.convert.to_numpy import Cells
from pyforcalc.notes import note
from pyforcalc.wire.cells import NONE, TEXT

_FOOTNOTE = re.compile(r"[*†‡¹²³#]+ ?[^\W\d]+ |(?:sources?|notes?|quelle|hinweis) ?:", re.IGNORECASE)
_WORDS_IN_A_SENTENCE = 4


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
    # Where the data has rows like these too, only a footnote's mark tells them apart.
    are_unusual = not is_lone_text[1:start].any()
    names = rows.cells.strings[np.unique(rows.cells.codes[1:start, columns[0]])]
    most_words = max((len(text.split()) for text in names if text), default=0)
    for row in range(start, len(rows)):
        (text,) = rows.texts(row)
        is_sentence = are_unusual and len(text.split()) >= max(_WORDS_IN_A_SENTENCE, 2 * most_words)
        if _FOOTNOTE.match(text) or (rows.follows_a_gap(row) and (is_sentence or is_below_values)):
            return rows[:row]
        if are_unusual and (rows.follows_a_gap(row) or is_sentence):
            note(f"Row {rows.numbers[row]} of {name} is read as data, but may be a footnote: {text[:60]!r}")
            break
    return rows
