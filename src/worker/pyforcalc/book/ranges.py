"""A range of cells."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from pyforcalc.book import values
from pyforcalc.book.area import UNITS_PER_POINT, Area, Block
from pyforcalc.book.known import Strict, choose
from pyforcalc.book.looks import Formatted
from pyforcalc.book.rules import ConditionalFormats, Validation
from pyforcalc.book.tables import Tabular
from pyforcalc.convert.from_lists import is_sequence
from pyforcalc.convert.to_lists import plain_rows
from pyforcalc.notes import note
from pyforcalc.wire.grid import Grid


def _span(key: Any, size: int) -> tuple[int, int]:
    """The start and length that an index or a slice takes of so many."""
    chosen = range(size)[key]
    if isinstance(chosen, int):
        return chosen, 1
    if chosen.step != 1:
        raise ValueError("A range has no gaps, so its slice takes no step")
    return chosen.start, len(chosen)


class _Text(str):
    """What `formula` gives for text that only looks like one, so that it doesn't become one."""

    __slots__ = ()


class Note(Strict):
    def __init__(self, cell: Area) -> None:
        self._cell = cell

    @property
    def text(self) -> str:
        return str(self._cell._ask("comment"))

    @text.setter
    def text(self, text: str) -> None:
        self._cell._ask("set_comment", text=text)

    def delete(self) -> None:
        self.text = ""

    def __repr__(self) -> str:
        return f"<Note {self.text!r}>"


class Lines(Strict):
    """A range's rows, or its columns."""

    def __init__(self, area: Area, are_rows: bool) -> None:
        self._area = area
        self._are_rows = are_rows

    def __len__(self) -> int:
        return self._area._block.rows if self._are_rows else self._area._block.columns

    def __getitem__(self, key: Any) -> Any:
        start, size = _span(key, len(self))
        _, _, rows, columns = self._area._block
        return self._area._part(start, 0, size, columns) if self._are_rows else self._area._part(0, start, rows, size)

    def __call__(self, number: int) -> Any:
        return self[number - 1]

    @property
    def count(self) -> int:
        return len(self)

    @property
    def entire(self) -> Any:
        """The same lines, from edge to edge of the sheet."""
        row, column, rows, columns = self._area._block
        all_rows, all_columns = self._area._sheet._edges
        return self._area._sheet._range(
            Block(row, 0, rows, all_columns) if self._are_rows else Block(0, column, all_rows, columns)
        )

    @property
    def hidden(self) -> bool:
        return all(is_hidden for _, is_hidden in self._area._ask("lines", rows=self._are_rows))

    @hidden.setter
    def hidden(self, is_hidden: bool) -> None:
        self._area._ask("set_lines", rows=self._are_rows, hidden=bool(is_hidden))

    def autofit(self) -> None:
        self._area._ask("set_lines", rows=self._are_rows)


class Contents(Area):
    """What cells hold."""

    _kind: Any = None
    _options: dict[str, Any] = {}  # noqa: RUF012 - replaced, and never changed

    def options(self, convert: Any = None, **options: Any) -> Any:
        values.check_options(options)
        copy = self._sheet._range(self._block)
        copy._kind, copy._options = convert, options
        return copy

    def _grid(self) -> Grid:
        grid: Grid = self._link.exchange("values", None, self._place())[1][0].grid
        return grid

    @property
    def value(self) -> Any:
        same = self._part(0, 0, *self._block[2:])
        source = same.expand(self._options["expand"]) if self._options.get("expand") else same
        return values.from_grid(source._grid(), self._link.null_date, source.address, self._kind, self._options)

    @value.setter
    def value(self, value: Any) -> None:
        self._write(value, are_formulas=False)

    def _write(self, value: Any, are_formulas: bool) -> None:
        if isinstance(value, Area):
            raise TypeError("A cell can't hold a range. Assign its .value, or use its copy()")
        is_one = not is_sequence(value)
        if not is_one and hasattr(value, "__len__") and not len(value) and not hasattr(value, "columns"):
            return
        _, _, rows, columns = self._block
        cells = values.to_cells(self._link, value, self._options, is_column=columns == 1 and rows > 1)
        shape = values.shape_of(cells)
        if 0 in shape:
            return
        if value is None:
            self.clear_contents()
            return
        target = self if is_one and shape == (1, 1) else self._part(0, 0, *shape)
        self._link.ask("write", cells, **target._place(), formulas=are_formulas)

    @property
    def formula(self) -> Any:
        """A cell without one gives its value. The other cells of an array or a spill give None."""
        rows = [
            [_Text(cell) if isinstance(cell, str) and cell.startswith("=") else cell for cell in row]
            for row in plain_rows(self._grid(), self._link.null_date)
        ]
        for entry in self._ask("formulas"):
            top, left, height, width = entry["block"]
            top, left = top - self._block.row, left - self._block.column
            for row in range(max(top, 0), min(top + height, len(rows))):
                for column in range(max(left, 0), min(left + width, len(rows[0]))):
                    rows[row][column] = entry["formula"] if (row, column) == (top, left) else None
        return values.shaped(rows, self._options.get("ndim"))

    @formula.setter
    def formula(self, formula: Any) -> None:
        rows = formula if isinstance(formula, (list, tuple)) else []
        for cell in (cell for row in rows for cell in (row if isinstance(row, (list, tuple)) else [row])):
            if isinstance(cell, _Text):
                raise ValueError(f"{cell!r} was read from a cell as text, and would become a formula. Use copy()")
        self._write(formula, are_formulas=not isinstance(formula, _Text))

    formula2 = formula

    def _first_formula(self) -> dict[str, Any]:
        return next(iter(self._part(0, 0, 1, 1)._ask("formulas")), {})

    @property
    def formula_array(self) -> str | None:
        return entry["formula"] if (entry := self._first_formula()).get("is_array") else None

    @formula_array.setter
    def formula_array(self, formula: str) -> None:
        self._ask("array_formula", formula=formula)

    @property
    def python(self) -> str | None:
        return self._first_formula().get("python")

    @python.setter
    def python(self, code: str) -> None:
        self._write_python(code, is_object=False)

    @property
    def python_object(self) -> str | None:
        return self.python

    @python_object.setter
    def python_object(self, code: str) -> None:
        self._write_python(code, is_object=True)

    def _write_python(self, code: str, is_object: bool) -> None:
        if self._block[2:] != (1, 1):
            raise ValueError("Python code goes into one cell, and its result spills from there")
        self._ask("python_cell", code=code, is_object=is_object)

    def clear_contents(self) -> None:
        self._ask("clear", contents=True)

    def clear_formats(self) -> None:
        self._ask("clear", formats=True)

    def clear(self) -> None:
        self._ask("clear", contents=True, formats=True)


class Range(Contents, Formatted, Tabular):
    @property
    def sheet(self) -> Any:
        return self._sheet

    @property
    def row(self) -> int:
        return self._block.row + 1

    @property
    def column(self) -> int:
        return self._block.column + 1

    @property
    def shape(self) -> tuple[int, int]:
        return self._block.rows, self._block.columns

    @property
    def count(self) -> int:
        return len(self)

    size = count

    @property
    def rows(self) -> Lines:
        return Lines(self, are_rows=True)

    @property
    def columns(self) -> Lines:
        return Lines(self, are_rows=False)

    def __len__(self) -> int:
        return self._block.rows * self._block.columns

    def __iter__(self) -> Iterator[Range]:
        return (self[index] for index in range(len(self)))

    def __getitem__(self, key: Any) -> Any:
        _, _, rows, columns = self._block
        if isinstance(key, slice):
            if rows > 1 and columns > 1:
                raise IndexError("A range of several rows and columns takes two slices, as in [1:, :]")
            key = (key, 0) if columns == 1 else (0, key)
        elif not isinstance(key, tuple):
            key = divmod(range(len(self))[key], columns)
        (row, height), (column, width) = _span(key[0], rows), _span(key[1], columns)
        return self._part(row, column, height, width)

    def __call__(self, row: int, column: int | None = None) -> Any:
        return self[row - 1] if column is None else self._part(row - 1, column - 1, 1, 1)

    def offset(self, row_offset: int = 0, column_offset: int = 0) -> Any:
        return self._part(row_offset, column_offset, *self.shape)

    def resize(self, row_size: int | None = None, column_size: int | None = None) -> Any:
        rows, columns = self.shape
        return self._part(0, 0, rows if row_size is None else row_size, columns if column_size is None else column_size)

    @property
    def last_cell(self) -> Any:
        return self[-1, -1]

    @property
    def current_region(self) -> Any:
        return self._sheet._range(Block(*self._ask("surroundings")["block"]))

    @property
    def merge_area(self) -> Any:
        return self._sheet._range(Block(*self._ask("surroundings", merged=True)["block"]))

    def _filled_runs(self, is_vertical: bool) -> list[list[int]]:
        """In the first cell's column or row: the first and last of each run, counted from that cell."""
        line = (self[0, 0].columns if is_vertical else self[0, 0].rows).entire
        start = self._block[not is_vertical]
        return [[first - start, last - start] for first, last in line._ask("filled_runs")]

    def expand(self, mode: str = "table") -> Any:
        """Up to the first blank in the first column, and in the first row. The first cell itself may be blank."""
        down, right = choose("expand", mode, {"table": (True, True), "down": (True, False), "right": (False, True)})

        def reach(is_vertical: bool) -> int:
            return next((last + 1 for first, last in self._filled_runs(is_vertical) if first <= 1 <= last), 1)

        wider = self.resize(reach(True) if down else None, reach(False) if right else None)
        return wider.options(self._kind, **self._options)

    def end(self, direction: str) -> Any:
        """Where Ctrl and an arrow key would go."""
        ways = {"down": (True, 1), "up": (True, -1), "right": (False, 1), "left": (False, -1)}
        is_vertical, sign = choose("end", direction, ways)
        start = self._block[not is_vertical]
        steps = self._sheet._edges[not is_vertical] - 1 - start if sign > 0 else start
        for near, far in sorted(sorted((first * sign, last * sign)) for first, last in self._filled_runs(is_vertical)):
            if far > 0:
                steps = far if near <= 0 else near
                break
        return self._part(steps * sign, 0, 1, 1) if is_vertical else self._part(0, steps * sign, 1, 1)

    def _shift(self, shift: str | None, directions: tuple[str, str], deletes: bool) -> bool:
        """True if it was up or down. Without a direction, a tall range shifts sideways, as in Excel."""
        rows, columns = self.shape
        ways = dict(zip(directions, (True, False)))
        is_vertical = choose("shift", shift, ways) if shift else columns == self._sheet._edges[1] or rows <= columns
        self._link.catch_up()
        self._ask("shift", vertical=is_vertical, deletes=deletes)
        return bool(is_vertical)

    def insert(self, shift: str | None = None) -> None:
        if self._shift(shift, ("down", "right"), deletes=False):
            self._note_short_totals()

    def _note_short_totals(self) -> None:
        """A range takes in rows that are inserted inside it, and not those between it and its total."""
        ends_just_above = re.compile(rf"[(;,]\$?[A-Z]+\$?\d+:\$?[A-Z]+\$?{self.row - 1}\b")
        for entry in self._part(self._block.rows, 0, 1, self._block.columns)._ask("formulas"):
            if ends_just_above.search(entry["formula"]):
                cell = self._sheet._range(Block(*entry["block"])).get_address(False, False, True)
                note(f"When rows were inserted above {cell}, its {entry['formula']} did not take them in.")
                return

    def delete(self, shift: str | None = None) -> None:
        self._shift(shift, ("up", "left"), deletes=True)

    def copy(self, destination: Any) -> None:
        """A destination that is several times as large is filled with copies."""
        target, (rows, columns) = self._sheet.range(destination), self.shape
        all_rows, all_columns = target.shape
        if len(target) == 1 or all_rows % rows or all_columns % columns:
            target._ask("copy", source=self._place())
            return
        if len(target) > self._link.settings.cells_out:
            raise ValueError(f"{target.address} has more cells than one write may have")
        target[0, 0]._ask("copy", source=self._place())
        while columns < all_columns:
            target[:rows, : min(columns, all_columns - columns)].copy(target[0, columns])
            columns *= 2
        while rows < all_rows:
            target[: min(rows, all_rows - rows), :].copy(target[rows, 0])
            rows *= 2

    def select(self) -> None:
        self._ask("select")

    @property
    def conditional_formats(self) -> ConditionalFormats:
        return ConditionalFormats(self)

    @property
    def validation(self) -> Validation:
        return Validation(self)

    @property
    def note(self) -> Note | None:
        return Note(self) if self._ask("comment") else None

    @note.setter
    def note(self, text: str | None) -> None:
        Note(self).text = text or ""

    @property
    def name(self) -> Any:
        return next((name for name in self._sheet.book.names if name._range() == self), None)

    @name.setter
    def name(self, name: str) -> None:
        self._sheet.book.names.add(name, self)

    def _measure(self, index: int) -> float:
        return float(self._ask("rectangle")[index] / UNITS_PER_POINT)

    left = property(lambda self: self._measure(0))
    top = property(lambda self: self._measure(1))
    width = property(lambda self: self._measure(2))
    height = property(lambda self: self._measure(3))
