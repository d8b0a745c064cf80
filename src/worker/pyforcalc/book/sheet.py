"""One sheet."""

from __future__ import annotations

from typing import Any

from pyforcalc.book.area import Area, Block
from pyforcalc.book.charts import Chart, Charts
from pyforcalc.book.known import Strict, choose
from pyforcalc.book.link import BookError, Link
from pyforcalc.book.named_tables import Tables
from pyforcalc.book.pictures import Pictures
from pyforcalc.book.pivots import PivotTables
from pyforcalc.book.ranges import Range


class FreezePanes(Strict):
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet

    def freeze_at(self, frozen_range: Any) -> None:
        """All up to the range's last cell stays in view. Whole rows freeze no column, and whole columns no row."""
        last = self._sheet.range(frozen_range).last_cell
        rows, columns = self._sheet._edges
        self._sheet._range(Block(last.row % rows, last.column % columns, 1, 1))._ask("freeze")

    def unfreeze(self) -> None:
        self._sheet[0, 0]._ask("freeze")

    rows = property(lambda self: self._sheet._ask("frozen")[0])
    columns = property(lambda self: self._sheet._ask("frozen")[1])


class Sheet(Strict):
    """The book has one of these for each sheet, so it follows a new name."""

    def __init__(self, link: Link, book: Any, name: str, edges: tuple[int, int]) -> None:
        self._link = link
        self._book = book
        self._name = name
        self._edges = edges
        self._charts: list[Chart] = []
        self._is_deleted = False

    def _ask(self, operation: str, /, **fields: object) -> Any:
        return self._link.ask(operation, sheet=self.name, **fields)

    def _range(self, block: Block) -> Range:
        return Range(self._link, self, block)

    def __repr__(self) -> str:
        return f"<Sheet {self._name!r}>"

    @property
    def book(self) -> Any:
        return self._book

    @property
    def name(self) -> str:
        if self._is_deleted:
            raise BookError(f"The sheet {self._name} has been deleted")
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        self._ask("rename_sheet", name=name)
        self._name = name

    @property
    def index(self) -> int:
        """From 1, as in xlwings."""
        return int(self._book._sheets.index(self)) + 1

    @property
    def visible(self) -> bool:
        return bool(self._link.ask("book")["sheets"][self.index - 1]["visible"])

    @visible.setter
    def visible(self, is_visible: bool) -> None:
        self._ask("show_sheet", visible=bool(is_visible))

    def range(self, cell1: Any, cell2: Any = None) -> Range:
        """Each is an address, a name, a range, or a row and a column from 1."""
        if not isinstance(cell1, (str, tuple, Area)):
            cell1, cell2 = (cell1, cell2), None
        first = self._corner(cell1)
        if cell2 is None:
            return first
        corners = [first, first.last_cell, last := self._corner(cell2), last.last_cell]
        if last.sheet is not first.sheet:
            raise ValueError("The two corners are on different sheets")
        rows, columns = sorted(cell.row for cell in corners), sorted(cell.column for cell in corners)
        block = Block(rows[0] - 1, columns[0] - 1, rows[-1] - rows[0] + 1, columns[-1] - columns[0] + 1)
        return Range(self._link, first.sheet, block)

    def _corner(self, place: Any) -> Range:
        if isinstance(place, Range):
            return place
        if isinstance(place, str):
            return self._book._range_at(self._ask("resolve", address=place))  # type: ignore[no-any-return]
        if not isinstance(place, tuple) or len(place) != 2 or None in place or min(place) < 1:
            raise ValueError(f"Expected an address such as 'B2', or a row and a column from 1, found {place!r}")
        return self._range(Block(place[0] - 1, place[1] - 1, 1, 1))

    def __getitem__(self, key: Any) -> Any:
        return self.range(key) if isinstance(key, str) else self.cells[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        self[key].value = value

    @property
    def cells(self) -> Range:
        return self._range(Block(0, 0, *self._edges))

    @property
    def used_range(self) -> Range:
        return self._range(Block(*self._ask("used")["block"]))

    tables = property(Tables)
    charts = property(Charts)
    pictures = property(Pictures)
    pivot_tables = property(PivotTables)
    freeze_panes = property(FreezePanes)

    @property
    def filtered_ranges(self) -> list[Range]:
        return [self._range(Block(*place["block"])) for place in self._ask("filters")]

    def show_all_data(self) -> None:
        for table in self.filtered_ranges:
            table._ask("filter", conditions=[])

    def autofit(self, axis: str | None = None) -> None:
        used = self.used_range
        parts = {"columns": used.columns, "c": used.columns, "rows": used.rows, "r": used.rows}
        (choose("autofit", axis, parts) if axis else used).autofit()

    def clear(self) -> None:
        self.cells.clear()

    def clear_contents(self) -> None:
        self.cells.clear_contents()

    def clear_formats(self) -> None:
        self.cells.clear_formats()

    def activate(self) -> None:
        self[0, 0].select()

    select = activate

    def copy(self, before: Any = None, after: Any = None, name: str | None = None) -> Sheet:
        sheets = self._book.sheets
        index, name = sheets._index_for(before, after), name or sheets._free_name(f"{self.name} ")
        self._link.catch_up()
        self._ask("copy_sheet", name=name, index=index)
        self._book._sheets.insert(index, copy := Sheet(self._link, self._book, name, self._edges))
        return copy

    def move(self, before: Any = None, after: Any = None) -> None:
        index, old = self._book.sheets._index_for(before, after), self.index - 1
        self._ask("move_sheet", index=index)
        self._book._sheets.insert(index - (index > old), self._book._sheets.pop(old))

    def delete(self) -> None:
        self._link.catch_up()
        self._ask("delete_sheet")
        self._book._sheets.remove(self)
        self._is_deleted = True
