"""Where a range is."""

from __future__ import annotations

from typing import Any, NamedTuple

from pyforcalc.book.known import Strict
from pyforcalc.book.link import Link

# The office counts in 1/100 mm.
UNITS_PER_POINT = 2540 / 72


class Block(NamedTuple):
    """`row` and `column` count from 0."""

    row: int
    column: int
    rows: int
    columns: int


def column_letters(column: int) -> str:
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


class Area(Strict):
    """A block of one sheet. It stays where it is when cells are inserted or deleted."""

    def __init__(self, link: Link, sheet: Any, block: Block) -> None:
        self._link = link
        self._sheet = sheet
        self._block = block

    def _place(self) -> dict[str, object]:
        return {"sheet": self._sheet.name, "block": self._block}

    def _ask(self, operation: str, /, **fields: object) -> Any:
        return self._link.ask(operation, **self._place(), **fields)

    def _part(self, row: int, column: int, rows: int, columns: int) -> Any:
        """From this one's first cell. It may reach past this one."""
        block = Block(self._block.row + row, self._block.column + column, rows, columns)
        if min(block.row, block.column, rows - 1, columns - 1) < 0:
            raise IndexError("The range would be empty, or start before the sheet does")
        return self._sheet._range(block)

    @property
    def address(self) -> str:
        return self.get_address()

    def get_address(
        self, row_absolute: bool = True, column_absolute: bool = True, include_sheetname: bool = False
    ) -> str:
        def corner(row: int, column: int) -> str:
            return f"{'$' * column_absolute}{column_letters(column)}{'$' * row_absolute}{row + 1}"

        row, column, rows, columns = self._block
        text = corner(row, column) + (f":{corner(row + rows - 1, column + columns - 1)}" if rows * columns > 1 else "")
        sheet = self._sheet.name.replace("'", "''")
        return f"'{sheet}'!{text}" if include_sheetname else text

    def __repr__(self) -> str:
        return f"<Range {self.get_address(include_sheetname=True)}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Area) and (self._sheet, self._block) == (other._sheet, other._block)

    def __hash__(self) -> int:
        return hash(self._block)
