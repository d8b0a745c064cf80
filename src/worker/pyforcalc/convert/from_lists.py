"""From scalars, sequences and mappings to a grid."""

from __future__ import annotations

from itertools import islice

from pyforcalc.convert.from_scalars import encode_cells
from pyforcalc.convert.limits import check_cells_out, check_text_out
from pyforcalc.convert.recognize import RangeBase, is_a
from pyforcalc.errors import Refusal
from pyforcalc.wire.grid import Grid, build_grid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

SCALAR_TYPES = frozenset((float, int, str, bool, type(None)))


def is_table(value: object) -> bool:
    return (
        is_a(value, "pandas", "DataFrame")
        or is_a(value, "polars", "DataFrame")
        or is_a(value, "pyarrow", "Table", "RecordBatch")
    )


def is_sequence(value: Any) -> bool:
    """Whether the value takes several cells, or a row of them."""
    if type(value) in SCALAR_TYPES:
        return False
    if isinstance(value, (list, tuple, range)) or hasattr(type(value), "__next__"):
        return True
    if isinstance(value, RangeBase):
        return not value._is_cell
    if is_a(value, "numpy", "ndarray"):
        return bool(value.ndim)
    return _is_pandas_column(value) or _is_columnar(value) or is_a(value, "array", "array") or is_table(value)


def grid_of_values(ndim: int, rows: int, columns: int, values: list[Any], null_date: int) -> Grid:
    return build_grid(ndim, rows, columns, *encode_cells(values, null_date))


def grid_of_scalar(value: object, null_date: int) -> Grid:
    return grid_of_values(2, 1, 1, [value], null_date)


def grid_of_sequence(sequence: Any, null_date: int, limit: int) -> Grid:
    items = items_within_limits(sequence, limit)
    head = list(islice(items, 1))
    if head and is_sequence(head[0]):
        return _grid_of_rows(head[0], items, null_date, limit)
    values = head
    # In batches, so that an endless source of rows is found out before it fills the memory.
    while batch := list(islice(items, 1024)):
        if (position := _first_sequence(batch)) is not None:
            fault = "is the list itself" if batch[position] is sequence else "is a sequence, but row 1 is one value"
            raise Refusal(f"The result has ragged rows: row {len(values) + position + 1} {fault}")
        values += batch
        check_cells_out(len(values), limit)
    return grid_of_values(1, len(values), 1, values, null_date)


def grid_of_mapping(mapping: Any, null_date: int, limit: int) -> Grid:
    """A sequence spreads along its key's row, and shorter rows end in blanks."""
    check_cells_out(2 * len(mapping), limit)
    rows = []
    columns = 2
    for key, value in mapping.items():
        cells = row_cells(value, limit) if is_sequence(value) else [value]
        if _first_sequence(cells) is not None:
            raise Refusal(f"The result is 3-D: the value for the key {key!r} has rows and columns of its own")
        columns = max(columns, 1 + len(cells))
        check_cells_out(len(mapping) * columns, limit)
        rows.append([key, *cells])
    values = [cell for row in rows for cell in row + [None] * (columns - len(row))]
    return grid_of_values(2, len(rows), columns, values, null_date)


def items_within_limits(sequence: Any, limit: int) -> Iterator[Any]:
    """Refuses a sequence by its length where it has one, and by the text that it makes as it is read."""
    if isinstance(sequence, (list, tuple, range)):
        check_cells_out(len(sequence[: limit + 1]) if isinstance(sequence, range) else len(sequence), limit)
        return iter(sequence)
    if is_a(sequence, "numpy", "ndarray"):
        check_cells_out(sequence.size, limit)
    return _metered(sequence, limit)


def _metered(items: Any, limit: int) -> Iterator[Any]:
    characters = 0
    for item in items:
        if isinstance(item, str):
            characters += len(item)
            check_text_out(characters, limit)
        elif type(item) is list or type(item) is tuple:
            characters += sum([len(cell) for cell in item if isinstance(cell, str)])
            check_text_out(characters, limit)
        yield item


def _grid_of_rows(first: Any, others: Any, null_date: int, limit: int) -> Grid:
    values = list(row_cells(first, limit))
    columns = len(values)
    rows = 1
    for rows, row in enumerate(others, 2):
        if type(row) is list or type(row) is tuple:
            cells = row
        elif is_sequence(row):
            cells = row_cells(row, limit)
        else:
            raise Refusal(f"The result has ragged rows: row {rows} is one value, but row 1 is a sequence")
        if len(cells) != columns:
            raise Refusal(f"The result has ragged rows: row {rows} has length {len(cells)}, but row 1 has {columns}")
        values += cells
        check_cells_out(len(values) or rows, limit)
    if (position := _first_sequence(values)) is not None:
        inner = values[position]
        if isinstance(inner, list) and any(item is inner for item in inner):
            raise Refusal("The result is a list that contains itself")
        depth = len(inner) if isinstance(inner, (list, tuple)) else "..."
        place = f"row {position // columns + 1}, column {position % columns + 1}"
        raise Refusal(f"The result is 3-D, of shape ({rows}, {columns}, {depth}): {place} holds a sequence")
    return grid_of_values(2, rows if columns else 0, columns, values, null_date)


def row_cells(row: Any, limit: int) -> Any:
    if type(row) is not list and type(row) is not tuple:
        if is_table(row):
            raise Refusal(f"The result is 3-D: it holds a table of shape {tuple(row.shape)}")
        if _is_pandas_column(row):
            from pyforcalc.convert.pandas_columns import values_of_column

            check_cells_out(len(row), limit)
            row = values_of_column(row)
        row = list(islice(items_within_limits(row, limit), min(limit, 2**31) + 1))
    check_cells_out(len(row), limit)
    return row


def _first_sequence(values: Any) -> int | None:
    scalar_types = set(SCALAR_TYPES)
    if scalar_types.issuperset(map(type, values)):
        return None
    for position, value in enumerate(values):
        if type(value) not in scalar_types:
            if is_sequence(value):
                return position
            # An array or a range may be one cell in one place and many in another.
            if not isinstance(value, RangeBase) and not is_a(value, "numpy", "ndarray"):
                scalar_types.add(type(value))
    return None


def _is_pandas_column(value: object) -> bool:
    return is_a(value, "pandas", "Series", "Index") or is_a(value, "pandas.api.extensions", "ExtensionArray")


def _is_columnar(value: object) -> bool:
    return is_a(value, "polars", "Series") or is_a(value, "pyarrow", "Array", "ChunkedArray")
