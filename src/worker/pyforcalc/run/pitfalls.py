"""Finds what may be a mistake in the code, once, and then checks each call's arguments for whether it is one."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any, Optional

from pyforcalc.convert.recognize import is_a
from pyforcalc.notes import note
from pyforcalc.run.quiet_parse import statements_of
from pyforcalc.run.samples import SAMPLE_SIZE, column_below, columns_labelled
from pyforcalc.wire.grid import Grid

Grids = Sequence[Optional[Grid]]
# An argument as the code reaches it: `data` itself is None, and `data[1]` or `ranges[1]` is 1.
Place = tuple[str, Optional[int]]

_ALONG_ROWS = ("sort", "argsort", "diff")
_BETWEEN_ROWS = ("corrcoef", "cov")
_TOTALS = ("sum", "cumsum", "mean", "nansum")
# Code with one of these words may have changed a column's type before it uses the column.
_CONVERSIONS = ("astype", "to_numeric", "parse_strings", "date_cols", "tidy")
_MAPPINGS = ("map", "applymap", "apply", "transform", "replace", "eval")
_IN_A_CELL = "or use xl in a Python cell"


class Pitfalls:
    def __init__(self, source: str) -> None:
        tree = ast.Module(statements_of(source), [])
        # Columns by label, with what the code does to them.
        self._dates: set[object] = set()
        self._masks: set[object] = set()
        self._totals: set[object] = set()
        # Arguments, with what the code does to them.
        self._date_arguments: set[Place] = set()
        self._along_rows: dict[Place, str] = {}
        self._rows_as_values: set[Place] = set()
        self._cell_as_text: set[Place] = set()
        self._read_by_rows: set[Place] = set()

        nodes = list(ast.walk(tree))
        words = {word for node in nodes for word in _words_of(node)}
        self._adds = not words.isdisjoint(_TOTALS) and "join" not in words
        self._places = _places_by_name(tree, nodes)
        for node in nodes:
            self._find_in_data(node)
        if not words.isdisjoint(_CONVERSIONS):
            self._adds = False
            return
        assigned: set[object] = set()
        for statement in tree.body:
            own = list(ast.walk(statement))
            written = {_label_of(node) for node in own if isinstance(getattr(node, "ctx", None), ast.Store)}
            written.update(node.arg for node in own if isinstance(node, ast.keyword))
            # In a loop or a function, the assignment may come first.
            earlier = assigned if isinstance(statement, (ast.Assign, ast.Expr)) else assigned | written
            for node in own:
                self._find_in_columns(node, earlier)
            assigned |= written
        if not words.isdisjoint(_MAPPINGS):
            self._totals.clear()

    def review_data(self, grids: Grids) -> None:
        for place, function in self._along_rows.items():
            if (grid := _grid_at(place, grids)) and grid.columns == 1 < grid.rows:
                note(
                    f"A range of one column still has two dimensions, so np.{function} takes each row by itself. "
                    f"Give it {_name_of(place)}.ravel(), {_IN_A_CELL}."
                )
        for place in self._rows_as_values:
            if (grid := _grid_at(place, grids)) and grid.columns == 1 < grid.rows:
                name = _name_of(place)
                note(
                    f"A loop over a range gives rows, each a list, even of one column. "
                    f"For the values, write `for (v,) in {name}`, {_IN_A_CELL}."
                )
        for place in self._cell_as_text - self._read_by_rows:
            if (grid := _grid_at(place, grids)) and grid.columns == 1 == grid.rows and grid.strings:
                note(
                    f"One cell is still a range, so len and slices count its one row. "
                    f"For its text, write {_name_of(place)}.value, {_IN_A_CELL}."
                )
        for place in self._date_arguments:
            if (grid := _grid_at(place, grids)) and _are_numbers(column_below(grid, 0, first=0)):
                note(
                    "Dates arrive as serial numbers, which pd.to_datetime takes for nanoseconds after 1970. "
                    f"Pass them through PY.RANGE, {_IN_A_CELL}."
                )

    def review_columns(self, grids: Grids, is_cell: bool) -> None:
        for label in self._dates:
            if _all_labelled(label, grids, _are_numbers):
                remedy = f"Write to_pandas(date_cols=[{label!r}]), {_IN_A_CELL}."
                note(
                    f"The column {label!r} holds numbers, which pd.to_datetime takes for nanoseconds after 1970. "
                    + ("Format its cells as dates, or give format= or unit=." if is_cell else remedy)
                )
        for label in self._masks:
            if _all_labelled(label, grids, lambda cells: bool(cells) and {0, 1}.issuperset(cells)):
                note(
                    f"The column {label!r} holds 1 and 0, which .loc takes for row labels. "
                    + ("Compare it with == 1." if is_cell else f"Compare it with == 1, {_IN_A_CELL}.")
                )

    def review_totals(self, grids: Grids, value: object) -> None:
        remedy = "Write to_pandas(parse_strings=True), or xl(..., tidy=True) in a Python cell."
        joined = [label for label in self._totals if _all_labelled(label, grids, _has_numbers_as_text)]
        for label in joined:
            note(f"The column {label!r} holds numbers stored as text, which are joined and not added. {remedy}")
        if self._adds and not joined and (text := _joined_numbers_in(value, grids)):
            note(f"Numbers stored as text were joined to {text[:20]!r}, and not added. {remedy}")

    def _find_in_columns(self, node: ast.AST, assigned: set[object]) -> None:
        found, column = None, None
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            if node.func.attr == "to_datetime" and node.args and not _has_keyword(node, "unit", "origin", "format"):
                found, column = self._dates, node.args[0]
                if place := self._place_of(column, ("to_numpy", "ravel", "flatten")):
                    self._date_arguments.add(place)
            elif node.func.attr in _TOTALS:
                found, column = self._totals, node.args[0] if _is_numpy(node.func) and node.args else node.func.value
        elif isinstance(node, ast.Subscript) and isinstance(node.value, ast.Attribute) and node.value.attr == "loc":
            found, column = self._masks, node.slice.elts[0] if isinstance(node.slice, ast.Tuple) else node.slice
        if found is not None and (label := _label_of(column)) is not None and label not in assigned:
            found.add(label)

    def _find_in_data(self, node: ast.AST) -> None:
        if isinstance(node, ast.Call) and node.args:
            function = node.func
            if isinstance(function, ast.Name) and function.id == "len":
                self._add_cell_as_text(node.args[0])
            elif isinstance(function, ast.Attribute) and _is_numpy(function):
                has_axis = _has_keyword(node, "axis", "rowvar") or len(node.args) > 1 + (function.attr != "sort")
                place = self._place_of(node.args[0], ("to_numpy", "values", "tolist", "array", "asarray"))
                if place and not has_axis and function.attr in _ALONG_ROWS + _BETWEEN_ROWS:
                    self._along_rows[place] = function.attr
        elif isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice):
            self._add_cell_as_text(node.value)
        elif isinstance(node, ast.Subscript) and (place := self._place_of(node.value, ("values",))):
            self._read_by_rows.add(place)
        for loop in [node] if isinstance(node, ast.For) else getattr(node, "generators", ()):
            if place := self._place_of(loop.iter, ("values", "tolist")):
                self._read_by_rows.add(place)
                if isinstance(loop.target, ast.Name) and _is_used_as_value(loop.target.id, node):
                    self._rows_as_values.add(place)

    def _add_cell_as_text(self, node: ast.expr) -> None:
        if place := self._place_of(node, ()):
            self._cell_as_text.add(place)

    def _place_of(self, node: ast.AST, through: tuple[str, ...]) -> Place | None:
        """The argument that an expression is, also after the attributes and functions named in `through`."""
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in through:
            return self._place_of(node.args[0] if _is_numpy(node.func) and node.args else node.func.value, through)
        if isinstance(node, ast.Attribute) and node.attr in through:
            return self._place_of(node.value, through)
        if isinstance(node, ast.Name) and node.id in self._places:
            meaning = self._places[node.id]
            return self._place_of(meaning, through) if isinstance(meaning, ast.AST) else meaning
        if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant):
            whole = self._place_of(node.value, ())
            if whole and whole[1] is None and type(node.slice.value) is int:
                return whole[0], node.slice.value
        return None


def _places_by_name(tree: ast.Module, nodes: list[ast.AST]) -> dict[str, Place | ast.expr]:
    """What `data` and `ranges` stand for, and each name that is assigned only once."""
    bound = [node.id for node in nodes if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)]
    bound += [node.arg for node in nodes if isinstance(node, ast.arg)]
    places: dict[str, Place | ast.expr] = {name: (name, None) for name in ("data", "ranges") if name not in bound}
    for statement in tree.body:
        if not isinstance(statement, ast.Assign):
            continue
        target, value = statement.targets[0], statement.value
        used = {node.id for node in ast.walk(value) if isinstance(node, ast.Name)}
        # Each name rests on earlier ones alone, so following them comes to an end.
        if not used.intersection(bound).issubset(places):
            continue
        pairs: list[tuple[ast.expr, ast.expr]] = [(target, value)]
        if isinstance(target, ast.Tuple) and not any(isinstance(item, ast.Starred) for item in target.elts):
            pairs = [(item, ast.Subscript(value, ast.Constant(at), ast.Load())) for at, item in enumerate(target.elts)]
        for name, meaning in pairs:
            if isinstance(name, ast.Name) and name.id not in ("data", "ranges") and bound.count(name.id) == 1:
                places[name.id] = meaning
    return places


def _grid_at(place: Place, grids: Grids) -> Grid | None:
    name, position = place
    if position is None:
        return grids[0] if name == "data" and len(grids) == 1 else None
    is_list = name == "ranges" or len(grids) > 1
    return grids[position] if is_list and position < len(grids) else None


def _name_of(place: Place) -> str:
    return place[0] if place[1] is None else f"{place[0]}[{place[1]}]"


def _words_of(node: ast.AST) -> Iterator[object]:
    for field in ("id", "attr", "arg"):
        yield getattr(node, field, None)
    if isinstance(node, ast.Constant):
        yield node.value


def _label_of(node: ast.AST | None) -> object:
    """The `x` of `frame.x` or `frame['x']`."""
    if isinstance(node, ast.Attribute):
        return node.attr
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant) and isinstance(node.slice.value, str):
        return node.slice.value
    return None


def _is_numpy(function: ast.Attribute) -> bool:
    return isinstance(function.value, ast.Name) and function.value.id in ("np", "numpy")


def _has_keyword(call: ast.Call, *names: str) -> bool:
    return any(keyword.arg is None or keyword.arg in names for keyword in call.keywords)


def _is_used_as_value(name: str, loop: ast.AST) -> bool:
    """Whether the loop does to its variable what a list takes in silence, and never treats it as a row."""

    def is_it(node: ast.AST) -> bool:
        return isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Load)

    is_used = False
    for node in ast.walk(loop):
        if isinstance(node, (ast.Subscript, ast.Starred, ast.Assign)) and is_it(node.value):
            return False
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
            is_used |= is_it(node.left) or is_it(node.right)
        elif isinstance(node, ast.Compare):
            is_used |= is_it(node.left) and isinstance(node.comparators[0], ast.Constant)
        elif isinstance(node, ast.FormattedValue):
            is_used |= is_it(node.value)
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in ("str", "len"):
            is_used |= any(map(is_it, node.args))
        elif isinstance(node, ast.comprehension):
            is_used |= any(map(is_it, node.ifs))
        elif isinstance(node, (ast.If, ast.IfExp)):
            is_used |= is_it(node.test)
    return is_used


def _all_labelled(label: object, grids: Grids, test: Callable[[list[object]], bool]) -> bool:
    columns = list(columns_labelled(label, grids))
    return bool(columns) and all(map(test, columns))


def _are_numbers(cells: list[object]) -> bool:
    """Not counting 0 and what is as large as nanoseconds since 1970 really are."""
    return bool(cells) and all(type(cell) is float and 0 < cell < 1e15 for cell in cells)


def _is_number_as_text(cell: object) -> bool:
    return isinstance(cell, str) and cell.translate({ord(mark): None for mark in " +-.,"}).isdigit()


def _has_numbers_as_text(cells: list[object]) -> bool:
    return len(cells) > 1 and all(map(_is_number_as_text, cells))


def _joined_numbers_in(value: Any, grids: Grids) -> str | None:
    """Text in the result that no argument has, and that is made of an argument's numbers stored as text."""
    texts = [cell for cell in _first_cells(value, depth=2) if _is_number_as_text(cell)]
    for grid in filter(None, grids if texts else ()):
        pieces = tuple(filter(_is_number_as_text, grid.strings[: 20 * SAMPLE_SIZE]))
        for text in texts:
            starts = (piece for piece in pieces if text.startswith(piece))
            if any(text[len(piece) :].startswith(pieces) for piece in starts):
                return None if any(text in each.strings for each in filter(None, grids)) else str(text)
    return None


def _first_cells(value: Any, depth: int) -> list[Any]:
    if is_a(value, "pandas", "DataFrame", "Series"):
        value = value.head(10).to_numpy()
    if is_a(value, "numpy", "ndarray"):
        return list(value.flat[:SAMPLE_SIZE]) if value.dtype == object else []
    if depth and isinstance(value, (list, tuple, dict)):
        items = islice(value.values() if isinstance(value, dict) else value, 10)
        return [cell for item in items for cell in _first_cells(item, depth - 1)]
    return [value]
