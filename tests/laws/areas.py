"""Cells and blocks of cells. Rows and columns count from 0."""

import re
from typing import NamedTuple

CORNER = re.compile(r"(?:\$?(\w+)\.)?\$?([A-Z])\$?(\d+)")


class Cell(NamedTuple):
    sheet: str
    row: int
    column: int

    def __str__(self):
        return f"{self.sheet}.{_name(self.row, self.column)}"

    def area(self, height=1, width=1):
        return Area(self.sheet, self.row, self.column, self.row + height - 1, self.column + width - 1)


class Area(NamedTuple):
    sheet: str
    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def parse(cls, text, sheet=None):
        """`sheet` is that of an address that names none."""
        corners = [CORNER.fullmatch(part).groups() for part in text.split(":")]
        rows = [int(row) - 1 for _, _, row in corners]
        columns = [ord(column) - ord("A") for _, column, _ in corners]
        return cls(corners[0][0] or sheet, min(rows), min(columns), max(rows), max(columns))

    def __str__(self):
        return f"{self.sheet}.{self.address()}"

    def address(self, dollar=""):
        first, last = _name(self.top, self.left, dollar), _name(self.bottom, self.right, dollar)
        return first if first == last else f"{first}:{last}"

    @property
    def first(self):
        return Cell(self.sheet, self.top, self.left)

    @property
    def shape(self):
        return self.bottom - self.top + 1, self.right - self.left + 1

    def cells(self):
        columns = range(self.left, self.right + 1)
        return [Cell(self.sheet, row, column) for row in range(self.top, self.bottom + 1) for column in columns]

    def meets(self, other):
        return (
            self.sheet == other.sheet
            and self.top <= other.bottom
            and other.top <= self.bottom
            and self.left <= other.right
            and other.left <= self.right
        )

    def joined(self, other):
        top, left = min(self.top, other.top), min(self.left, other.left)
        return Area(self.sheet, top, left, max(self.bottom, other.bottom), max(self.right, other.right))

    def cuts(self, other):
        """Whether it holds a part of `other`, but not all."""
        return self.meets(other) and self.joined(other) != self


def _name(row, column, dollar=""):
    return f"{dollar}{chr(ord('A') + column)}{dollar}{row + 1}"
