"""Excel's tables, which Calc calls database ranges."""

from __future__ import annotations

from typing import Any

from pyforcalc.book.known import Collection, Strict


class NamedTable(Strict):
    def __init__(self, sheet: Any, name: str) -> None:
        self._sheet = sheet
        self._name = name

    name = property(lambda self: self._name)
    range = property(lambda self: self._sheet.book._range_at(self._sheet._ask("tables")[self._name]))

    def resize(self, cells: Any) -> None:
        self._sheet.range(cells)._ask("resize_table", name=self._name)

    def __repr__(self) -> str:
        return f"<Table {self._name!r}>"


class Tables(Collection[NamedTable]):
    def __init__(self, sheet: Any) -> None:
        self._sheet = sheet

    def _items(self) -> list[NamedTable]:
        return [NamedTable(self._sheet, name) for name in self._sheet._ask("tables")]
