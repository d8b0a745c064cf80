"""Arithmetic and indexing on a range: numpy's where it is installed, else cell by cell."""

from __future__ import annotations

from pyforcalc.convert.recognize import RangeBase, plain
from pyforcalc.errors import CalcError
from pyforcalc.wire.cells import NAN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# Not ufuncs, but here too one cell should add no dimensions.
_BROADCASTING_FUNCTIONS = {"where", "linspace", "logspace", "geomspace", "interp", "isclose"}


def apply(operation: Callable[..., Any], operands: list[Any]) -> Any:
    if _has_numpy():
        return operation(*[item._view() if isinstance(item, RangeBase) else item for item in operands])
    # The result is a range, since on lists `data * 2 * 2` would repeat the rows.
    first_range = next(item for item in operands if isinstance(item, RangeBase))
    tables = [_as_rows(item) for item in operands]
    rows = [[_on_cells(operation, cells) for cells in _broadcast(row)] for row in _broadcast(tables)]
    return first_range._with_rows(rows)


def rounded(cells: RangeBase, digits: int) -> Any:
    return cells._view().round(digits) if _has_numpy() else apply(lambda cell: round(cell, digits), [cells])


def apply_ufunc(ufunc: Any, method: str, inputs: tuple[Any, ...], options: dict[str, Any]) -> Any:
    if any(isinstance(item, RangeBase) for item in (*options.get("out", ()), *inputs[: method == "at"])):
        raise TypeError("numpy can't write into a range; use its .to_numpy()")
    by_cell = method == "__call__" and ufunc.signature is None

    def operand(item: Any) -> Any:
        if not isinstance(item, RangeBase):
            return item
        # As a 1 x 1 array, one cell would turn a column that it meets into a row.
        return _as_element(item.value) if by_cell and item._is_cell else item._view()

    return getattr(ufunc, method)(*map(operand, inputs), **{name: operand(item) for name, item in options.items()})


def apply_function(function: Any, types: Any, args: Any, options: dict[str, Any]) -> Any:
    import numpy

    if function.__name__ in _BROADCASTING_FUNCTIONS:
        args, options = tuple(map(_number_if_cell, args)), {name: _number_if_cell(v) for name, v in options.items()}
    others = tuple(kind for kind in types if not issubclass(kind, RangeBase))
    # An array's own method runs numpy's implementation, unless another library's type has a say.
    return numpy.empty(0).__array_function__(function, others, args, options)


def select(cells: RangeBase, key: Any) -> Any:
    if _has_numpy():
        from pyforcalc.convert.to_numpy import select_cells

        return select_cells(cells._as_grid(), cells._null_date, key)
    if type(key) is not tuple or len(key) != 2:
        raise TypeError("without numpy, a range takes a row and a column, each a position or a slice")
    rows, columns = key
    return [row[columns] for row in cells.values[rows]] if isinstance(rows, slice) else cells.values[rows][columns]


def _has_numpy() -> bool:
    try:
        __import__("numpy")
    except ImportError:
        return False
    return True


def _as_element(value: Any) -> Any:
    """A cell as a float64 array would hold it."""
    if value is None or isinstance(value, CalcError):
        return NAN
    return float(value) if type(value) is int else value


def _number_if_cell(operand: Any) -> Any:
    value = plain(operand)
    return NAN if value is not operand and (value is None or isinstance(value, CalcError)) else value


def _as_rows(operand: Any) -> list[Any]:
    if isinstance(operand, RangeBase):
        return operand.values
    if not isinstance(operand, (list, tuple)):
        return [[operand]]
    return list(operand) if operand and isinstance(operand[0], (list, tuple)) else [list(map(plain, operand))]


def _broadcast(sequences: Any) -> list[tuple[Any, ...]]:
    lengths = {len(sequence) for sequence in sequences} - {1}
    if len(lengths) > 1:
        raise ValueError(f"operands could not be broadcast together with lengths {min(lengths)} and {max(lengths)}")
    length = lengths.pop() if lengths else 1
    return list(zip(*[sequence * length if len(sequence) == 1 else sequence for sequence in sequences]))


def _on_cells(operation: Callable[..., Any], cells: tuple[Any, ...]) -> Any:
    has_text = any(isinstance(cell, str) for cell in cells)
    try:
        result = operation(*(cells if has_text else map(_as_element, cells)))
    except (ZeroDivisionError, OverflowError):
        return NAN
    return NAN if isinstance(result, complex) else result
