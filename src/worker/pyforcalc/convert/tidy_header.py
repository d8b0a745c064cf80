"""Finds a table's header below its titles."""

from __future__ import annotations

import numpy as np

from pyforcalc.convert.tidy_rows import Rows
from pyforcalc.notes import note
from pyforcalc.wire.cells import DATETIME, TEXT

_MOST_TITLE_ROWS = 30
_YEARS = {year: year for year in range(1900, 2101)} | {str(year): year for year in range(1900, 2101)}


def header_position(rows: Rows, name: str) -> int:
    """The first row that fills more than half of the table's width, unless another is evidently the header."""
    layout = _Layout(rows)
    header = layout.first_wide_row
    for row in range(header + 1, min(len(rows) - 1, header + _MOST_TITLE_ROWS)):
        if layout.is_better_header(row, header):
            header = row
    if header and layout.may_be_data(header) and not layout.names_periods(header):
        # The header is the narrower row where a column has no label, as in the corner of a cross table.
        above = [row for row in range(header) if layout.labels_the_values(row) and not layout.is_title(row)]
        if above:
            return above[-1]
    if doubt := layout.doubt_about(header):
        note(f"Row {rows.numbers[header]} of {name} is taken for the header, though {doubt}")
    return header


class _Layout:
    def __init__(self, rows: Rows) -> None:
        self._rows = rows
        self._widths = rows.cells.are_used().sum(axis=1)
        self._is_value, self._is_word = rows.are_values(), rows.meanings == TEXT
        self.first_wide_row = first = int(np.argmax(2 * self._widths > self._widths.max()))
        below = rows[first + 1 :].value_columns()
        self._value_columns = below if below.any() else rows[first:].value_columns()

    def is_title(self, row: int) -> bool:
        return bool(self._widths[row] == 1 and self._is_word[row, 0])

    def labels_the_values(self, row: int) -> bool:
        """It has words above every column of numbers or dates, and no such value itself."""
        columns = self._value_columns
        return bool(columns.any() and self._is_word[row, columns].all() and not self._is_value[row].any())

    def may_be_data(self, row: int) -> bool:
        is_a_fact = any(text.endswith(":") for text in self._rows.texts(row))  # As in "Year:" beside 2024.
        return bool(self._is_value[row, self._value_columns].any()) and not is_a_fact

    def names_periods(self, row: int) -> bool:
        """Its values are several dates, or years in a row, above numbers."""
        is_value = self._is_value[row]
        if is_value.sum() < 2:
            return False
        if (self._rows.meanings[row, is_value] == DATETIME).all():
            return not (self._rows.meanings[row + 1 :, is_value] == DATETIME).any()
        years = [_YEARS.get(value, 0) for value in self._rows.cells[row, is_value].to_objects(0)]
        return all(years) and set(np.diff(years).tolist()) in ({1}, {-1})

    def is_better_header(self, row: int, header: int) -> bool:
        spare_cells = self._widths[row] - self._widths[header:row].max()
        follows_a_gap = self._rows.follows_a_gap(row)
        if not self._value_columns.any():
            return follows_a_gap and bool(spare_cells > 0)
        if not (self.labels_the_values(row) or (self.names_periods(row) and not self.labels_the_values(header))):
            return False
        follows_data = any(map(self.may_be_data, range(self.first_wide_row, row)))
        if spare_cells > 0:
            return not (follows_data and (self.labels_the_values(header) or self.names_periods(header)))
        return follows_a_gap and bool(spare_cells == 0) and not follows_data

    def doubt_about(self, header: int) -> str:
        widths = self._widths
        if self._value_columns.any():
            is_doubtful = header and self.may_be_data(header) and not self.names_periods(header)
            return "it holds numbers or dates, as the rows below it do" if is_doubtful else ""
        if header and widths[header - 1] > 1 and not self._rows.follows_a_gap(header):
            return "the row above it has labels too"
        if self._is_word[header, 0] and (widths[header + 1 : header + 2] > widths[header]).any():
            return "it has fewer cells than the next"
        return ""
