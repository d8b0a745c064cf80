"""From polars and Arrow objects to a table or a grid. Neither library needs numpy, so this doesn't either."""

from __future__ import annotations

from importlib.util import find_spec
from typing import Any

from pyforcalc.convert.from_lists import grid_of_scalar, grid_of_values, is_table
from pyforcalc.convert.limits import check_cells_out
from pyforcalc.convert.missing import filled
from pyforcalc.convert.recognize import is_a
from pyforcalc.wire.envelopes import Table
from pyforcalc.wire.grid import Grid


def envelope_of_columnar(value: Any, null_date: int, limit: int, missing: str) -> Grid | Table:
    labels: list[str] | None
    if is_a(value, "polars", "DataFrame"):
        labels, columns = value.columns, value.get_columns()
    elif is_table(value):
        labels, columns = value.schema.names, value.columns
    else:
        labels, columns = [value.name] if getattr(value, "name", "") else None, [value]
    check_cells_out((len(value) + (labels is not None)) * len(columns), limit)
    if not columns:
        return grid_of_scalar(None, null_date)
    if find_spec("numpy"):
        from pyforcalc.convert.from_numpy import table_of_blocks

        return table_of_blocks(labels, [_block(column, null_date).filled(missing) for column in columns], null_date)
    values = [cell for row in zip(*map(_values, columns)) for cell in row]
    body = grid_of_values(2, len(value), len(columns), filled(values, missing) if missing else values, null_date)
    return body if labels is None else Table(grid_of_values(2, 1, len(labels), labels, null_date), body)


def _values(column: Any) -> list[Any]:
    values: list[Any] = column.to_list() if is_a(column, "polars", "Series") else column.to_pylist()
    return values


def _block(column: Any, null_date: int) -> Any:
    import numpy as np

    from pyforcalc.convert.from_numpy import block_of_array, block_of_values

    type_name = str(column.dtype if is_a(column, "polars", "Series") else column.type).lower()
    if type_name.rstrip("0123456789") in ("int", "uint", "float", "double") and not type_name.endswith("128"):
        # Filled first: with nulls, integers would come out as floats.
        block = block_of_array(np.asarray(column.fill_null(0)), null_date, keeps_blanks=True)
        return block.blanked(np.asarray(column.is_null(), bool))
    return block_of_values(_values(column), (len(column),), null_date)
