"""Sorting, filtering and duplicates, for a range that is a table."""

from __future__ import annotations

from typing import Any

from pyforcalc.book.area import Area, column_letters
from pyforcalc.book.known import choose, nearest
from pyforcalc.book.values import plain_operand

_TESTS = {
    "empty": 0,
    "not empty": 1,
    "==": 2,
    "!=": 3,
    ">": 4,
    ">=": 5,
    "<": 6,
    "<=": 7,
    "top": 8,
    "bottom": 10,
    "contains": 12,
    "not contains": 13,
    "begins with": 14,
    "ends with": 16,
    "=": 2,
    "<>": 3,
}


def listed(items: Any) -> list[Any]:
    return [] if items is None else [items] if isinstance(items, (str, int, Area)) else list(items)


def column_positions(table: Any, columns: Any, has_header: bool = True) -> list[int]:
    """A column is a label, a letter of the sheet, or a position in the table from 0."""
    block = table._block
    first_row = table._part(0, 0, 1, block.columns).options(ndim=1).value if has_header else []
    labels = ["" if label is None else str(label) for label in first_row]
    letters = [column_letters(block.column + position) for position in range(block.columns)]

    def position(column: Any) -> int:
        if not isinstance(column, str):
            if column not in range(block.columns):
                raise IndexError(f"{table.address} has the columns 0 to {block.columns - 1}, and not {column!r}")
            return int(column)
        if labels.count(column) > 1:
            raise KeyError(f"{table.address} has several columns called {column!r}. Give the letter")
        if column not in labels + letters:
            raise KeyError(f"{table.address} has no column {column!r}. {nearest(column, labels or letters)}")
        return (labels if column in labels else letters).index(column)

    return [position(column) for column in listed(columns)]


class Tabular(Area):
    def _table(self) -> Any:
        """Whole columns end where the sheet's contents do."""
        used = self._sheet.used_range._block
        row, column, rows, columns = self._block
        if rows * columns == 1:
            raise ValueError(f"{self.address} is one cell. For the table that starts there, call expand() first")
        last_row, last_column = self._sheet._edges
        rows = rows if row + rows < last_row else max(used.row + used.rows - row, 1)
        return self._part(
            0, 0, rows, columns if column + columns < last_column else max(used.column + used.columns - column, 1)
        )

    def sort(self, by: Any = 0, ascending: Any = True, header: bool = True) -> None:
        table = self._table()
        keys = column_positions(table, by, header)
        orders = list(ascending) if isinstance(ascending, (list, tuple)) else [ascending] * len(keys)
        if len(orders) != len(keys):
            raise ValueError(f"ascending has {len(orders)} items, and by has {len(keys)}")
        if (rows := table._block.rows - bool(header)) > 1:
            body = table._part(int(bool(header)), 0, rows, table._block.columns)
            for column, order in reversed(list(zip(keys, orders))):
                body._ask("sort", column=column, ascending=bool(order))

    def filter(self, conditions: dict[Any, Any] | None = None) -> None:
        """Gives the first row its buttons, and shows the rows for which all conditions hold."""
        table = self._table()
        fields = []
        for column, wanted in zip(column_positions(table, conditions), (conditions or {}).values()):
            fields += [
                {"column": column, "operator": operator, "values": values} for operator, values in self._tests(wanted)
            ]
        table._ask("filter", conditions=fields)

    def _tests(self, wanted: Any) -> list[tuple[int, list[float | str]]]:
        if not isinstance(wanted, tuple):
            values = list(wanted) if isinstance(wanted, (list, set)) else [wanted]
            if values == [None]:
                return self._tests(("empty",))
            return [(_TESTS["=="], [plain_operand(self._link, value) for value in values])]
        if len(wanted) == 3 and wanted[0] == "between":
            return self._tests((">=", wanted[1])) + self._tests(("<=", wanted[2]))
        operator = choose("A filter, besides a list of values and between,", wanted[0], _TESTS)
        if len(wanted) != 1 + (operator > _TESTS["not empty"]):
            raise TypeError(f"Write a filter's test like ('>', 5) or ('empty',), and not {wanted!r}")
        return [(operator, [plain_operand(self._link, value) for value in wanted[1:]] or [""])]

    def remove_duplicates(self, subset: Any = None, header: bool = True) -> int:
        """Keeps the first of equal rows, moves the rest of the table up, and returns how many went."""
        table = self._table()
        start, (_, _, rows, width) = int(bool(header)), table._block
        keys = column_positions(table, subset, header) or range(width)
        first_of: dict[object, int] = {}
        is_repeat = [
            first_of.setdefault(tuple((type(row[key]) is bool, row[key]) for key in keys), number) != number
            for number, row in enumerate(table.options(ndim=2).value[start:])
        ]
        if not (count := sum(is_repeat)):
            return 0
        # Sorting by a mark takes formulas, formats and comments along, and costs the same for any number of repeats.
        self._link.catch_up()
        marks = table._part(start, width, rows - start, 1)
        room = table._part(0, width, 1, 1).columns.entire
        room.insert()
        marks.value = list(map(int, is_repeat))
        table._part(start, 0, rows - start, width + 1)._ask("sort", column=width, ascending=True)
        room.delete()
        table._part(rows - count, 0, count, width).clear()
        return count
