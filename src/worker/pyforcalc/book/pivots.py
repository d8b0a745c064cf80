"""Calc's own pivot tables."""

from __future__ import annotations

from typing import Any

from pyforcalc.book.known import Collection, Strict, choose
from pyforcalc.book.tables import column_positions, listed

_FUNCTIONS = {
    "sum": 2,
    "count": 3,
    "mean": 4,
    "average": 4,
    "max": 5,
    "min": 6,
    "product": 7,
    "std": 9,
    "var": 11,
    "median": 13,
}


class PivotTable(Strict):
    def __init__(self, sheet: Any, name: str) -> None:
        self._sheet = sheet
        self._name = name

    def _read(self, key: str) -> Any:
        return {found["name"]: found for found in self._sheet._ask("pivots")}[self._name][key]

    name = property(lambda self: self._name)
    range = property(lambda self: self._sheet.book._range_at(self._read("range")))
    source = property(lambda self: self._sheet.book._range_at(self._read("source")))
    rows = property(lambda self: self._read("rows"))
    columns = property(lambda self: self._read("columns"))
    filters = property(lambda self: self._read("filters"))
    values = property(lambda self: self._read("values"))

    def delete(self) -> None:
        self._sheet._ask("delete_pivot", name=self._name)

    def __repr__(self) -> str:
        return f"<PivotTable {self._name!r}>"


class PivotTables(Collection[PivotTable]):
    def __init__(self, sheet: Any) -> None:
        self._sheet = sheet

    def _items(self) -> list[PivotTable]:
        return [PivotTable(self._sheet, found["name"]) for found in self._sheet._ask("pivots")]

    def add(
        self,
        source: Any,
        destination: Any = "A1",
        rows: Any = None,
        columns: Any = None,
        values: Any = None,
        filters: Any = None,
        name: str | None = None,
    ) -> PivotTable:
        """`values` has a function for each column, or lists those to sum."""
        table = self._sheet.range(source)._table()
        corner = self._sheet.range(destination)
        functions = values if isinstance(values, dict) else dict.fromkeys(listed(values), "sum")
        taken = {pivot.name for sheet in self._sheet.book.sheets for pivot in sheet.pivot_tables}
        name = name or next(free for number in range(1, len(taken) + 2) if (free := f"Pivot{number}") not in taken)
        was_empty = len(used := corner.sheet.used_range) == 1 and used.value is None
        corner._ask(
            "add_pivot",
            name=name,
            source=table._place(),
            rows=column_positions(table, rows),
            columns=column_positions(table, columns),
            filters=column_positions(table, filters),
            values=[
                [column, choose("A pivot table", function, _FUNCTIONS)]
                for column, function in zip(column_positions(table, functions), functions.values())
            ],
        )
        pivot = PivotTable(corner.sheet, name)
        if was_empty:  # otherwise the widths are somebody's choice
            pivot.range.columns.autofit()
        return pivot
