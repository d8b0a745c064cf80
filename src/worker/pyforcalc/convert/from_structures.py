"""What Python cells and functions show beyond `PY`: sets, records and uneven rows, laid out as cells."""

from __future__ import annotations

import sys

from pyforcalc.convert.from_libraries import in_order, is_scipy_result, plain_cells, table_cells, unwrapped
from pyforcalc.convert.from_lists import (
    SCALAR_TYPES,
    grid_of_mapping,
    grid_of_sequence,
    grid_of_values,
    is_sequence,
    is_table,
    items_within_limits,
    row_cells,
)
from pyforcalc.convert.limits import check_cells_out
from pyforcalc.convert.missing import with_missing_filled
from pyforcalc.convert.recognize import is_a, is_mapping
from pyforcalc.errors import Refusal
from pyforcalc.notes import note
from pyforcalc.wire.envelopes import Table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pyforcalc.wire.grid import Grid

_DEEPEST_RECORD = 4


def simplified(value: Any, limit: int) -> Any:
    """A list for a collection that isn't indexed, and the numbers or the table that a library's object holds."""
    if type(value) in SCALAR_TYPES or type(value) is list or type(value) is tuple:
        return value
    value = unwrapped(value, limit)
    if isinstance(value, (set, frozenset)):
        check_cells_out(len(value), limit)
        return in_order(plain_cells(list(value)))
    if is_a(value, "_collections_abc", "KeysView", "ValuesView") or is_a(value, "collections", "deque"):
        return list(value)
    if is_a(value, "numpy", "ndarray") and value.dtype == object and value.ndim in (1, 2):
        check_cells_out(value.size, limit)
        return value.tolist()
    return value


def envelope_of_structure(value: Any, null_date: int, limit: int, missing: str) -> Grid | Table | None:
    """None for a value that has a converter of its own, such as an array or a frame."""
    layout = _Layout(null_date, limit, missing)
    if is_a(value, "_collections_abc", "ItemsView"):
        return layout.of_pairs(dict(value))
    if is_mapping(value) and not is_scipy_result(value):
        return layout.of_mapping(value)
    if (fields := _fields_of(value)) is not None:
        return layout.of_rows(layout.named_rows(fields, ()))
    if isinstance(value, (list, tuple)) or hasattr(type(value), "__next__"):
        return layout.of_items(value)
    return None


class _Layout:
    def __init__(self, null_date: int, limit: int, missing: str) -> None:
        self._null_date = null_date
        self._limit = limit
        self._missing = missing

    def of_mapping(self, mapping: Any) -> Grid | Table:
        check_cells_out(len(mapping), self._limit)
        if records := self._records_in(list(mapping.values())):
            return self._table(records, list(mapping))
        return self.of_pairs(mapping)

    def of_pairs(self, mapping: Any) -> Grid:
        _note_lost_labels(mapping.values())
        spread = {key: self._cell_or_row(value) for key, value in mapping.items()}
        return grid_of_mapping(spread, self._null_date, self._limit)

    def of_items(self, sequence: Any) -> Grid | Table:
        if isinstance(sequence, (list, tuple)) and SCALAR_TYPES.issuperset(map(type, sequence)):
            return grid_of_sequence(sequence, self._null_date, self._limit)
        items: list[Any] = []
        records: list[Any] = []
        cells = 0
        # Each item is copied as it comes, since a generator may give the same list or dict again, changed.
        for item in items_within_limits(sequence, self._limit):
            fields = self._record_of(item)
            records.append(fields)
            items.append(self._cell_or_row(item))
            cells += max(1, len(fields) if fields else len(items[-1]) if type(items[-1]) is list else 1)
            check_cells_out(cells, self._limit)
        if any(records) and all(fields is not None or item is None for fields, item in zip(records, items)):
            return self._table([fields or {} for fields in records], None)
        if any(type(item) is list for item in items):
            _note_lost_labels(sequence if isinstance(sequence, (list, tuple)) else ())
            return self.of_rows([item if type(item) is list else [item] for item in items])
        return grid_of_sequence(items, self._null_date, self._limit)

    def of_rows(self, rows: list[list[Any]]) -> Grid:
        width = max(map(len, rows), default=0)
        check_cells_out(len(rows) * width, self._limit)
        return grid_of_sequence([row + [None] * (width - len(row)) for row in rows], self._null_date, self._limit)

    def named_rows(self, fields: dict[Any, Any], outer_names: tuple[str, ...]) -> list[list[Any]]:
        """A field that is a record gives a row for each of its own fields, and a matrix one for each of its rows."""
        rows = []
        for name, value in fields.items():
            names = (*outer_names, str(name))
            if len(names) < _DEEPEST_RECORD and (inner := self._record_of(value)):
                rows += self.named_rows(inner, names)
                continue
            if is_table(value):
                raise Refusal(f"The result is 3-D: its field {name} is a table. Show that field in a cell of its own")
            cells = self._cell_or_row(value)
            if type(cells) is not list:
                cells = [cells]
            lines = [self._cell_or_row(line) for line in cells] if cells and all(map(is_sequence, cells)) else [cells]
            for position, line in enumerate(lines):
                texts = [str(cell) if is_sequence(cell) else cell for cell in line]
                rows.append([None if position else " / ".join(names), *texts])
        return rows

    def _table(self, records: list[dict[Any, Any]], keys: list[Any] | None) -> Table:
        names = list({name: None for record in records for name in record})
        header = names if keys is None else [None, *names]
        check_cells_out((len(records) + 1) * len(header), self._limit)
        values = []
        for position, record in enumerate(records):
            if keys is not None:
                values.append(keys[position])
            values += map(record.get, names)
        return Table(
            grid_of_values(2, 1, len(header), plain_cells(header), self._null_date),
            grid_of_values(2, len(records), len(header), table_cells(values), self._null_date),
        )

    def _cell_or_row(self, value: Any) -> Any:
        """A new list, if the value takes several cells."""
        if type(value) in SCALAR_TYPES:
            return value
        if type(value) is not list and type(value) is not tuple:
            value = with_missing_filled(simplified(value, self._limit), self._missing)
            if not is_sequence(value):
                return value
        return plain_cells(list(row_cells(value, self._limit)))

    def _records_in(self, values: list[Any]) -> list[dict[Any, Any]] | None:
        """The fields of each value, if all are records."""
        records = []
        for value in values:
            if (fields := self._record_of(value)) is None:
                return None
            records.append(fields)
        return records if any(records) else None

    def _record_of(self, value: Any) -> dict[Any, Any] | None:
        """Inside a larger result, a Series with labels is a record too."""
        if not (_is_labelled_series(value) and value.index.is_unique):
            return _fields_of(value)
        check_cells_out(len(value), self._limit)
        return dict(zip(value.index, with_missing_filled(value, self._missing)))


def _is_labelled_series(value: Any) -> bool:
    return (
        type(value).__name__ == "Series"
        and is_a(value, "pandas", "Series")
        and value.index.inferred_type not in ("integer", "empty")
    )


def _note_lost_labels(rows: Any) -> None:
    if "pandas" in sys.modules and any(map(_is_labelled_series, rows)):
        note("A Series among other values fills a row, without its labels. Show it in a cell of its own.")


def _fields_of(value: Any) -> dict[Any, Any] | None:
    """A new dict, if the value is a record: a mapping, a named tuple, a dataclass or a result of scipy's."""
    kind = type(value)
    if kind in SCALAR_TYPES or kind is list or kind is tuple:
        return None
    if is_mapping(value):
        return dict(value)
    if isinstance(value, tuple) and hasattr(kind, "_fields"):
        # scipy's tuples have more fields than items.
        extra = {name: getattr(value, name) for name in getattr(kind, "_extra_fields", ())}
        return {**dict(zip(kind._fields, value)), **extra}
    if hasattr(kind, "__dataclass_fields__"):
        names = [field.name for field in sys.modules["dataclasses"].fields(value)]
        return {name: getattr(value, name, None) for name in names if not name.startswith("_")}
    if is_scipy_result(value):
        return {name: field for name, field in vars(value).items() if not name.startswith("_") and not callable(field)}
    return None
