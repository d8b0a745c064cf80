"""Excel's tables, which Calc calls database ranges."""

from __future__ import annotations

from typing import Any

from pyforcalc.book.known import Collection, Strict
from pyforcalc.notes import note


class NamedTable(Strict):
    def __init__(self, sheet: Any, name: str) -> None:
        self._sheet = sheet
        self._name = name

    name = property(lambda self: self._name)
    range = property(lambda self: self._sheet.book._range_at(self._sheet._ask("tables")[self._name]))

    def resize(self, cells: Any) -> None:
        before, after = self.range, self._sheet.range(cells)
        after._ask("resize_table", name=self._name)
        if after.shape[0] > before.shape[0]:
            for cell in before.rows[-1]:
                if cell._ask("formulas") and not cell.offset(1)._ask("formulas"):
                    note(f"The new rows of {self._name} lack the formula in {cell.address}. Its copy() fills a range.")

    def __repr__(self) -> str:
        return f"<Table {self._name!r}>"


class Tables(Collection[NamedTable]):
    def __init__(self, sheet: Any) -> None:
        self._sheet = sheet

    def _items(self) -> list[NamedTable]:
        return [NamedTable(self._sheet, name) for name in self._sheet._ask("tables")]
