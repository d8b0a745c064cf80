"""CalcRange: an argument as the code sees it."""

from __future__ import annotations

import _operator as operator  # `operator` first defines everything again in Python.
import sys

from pyforcalc.convert.recognize import RangeBase, plain
from pyforcalc.convert.to_lists import plain_number, rows_of
from pyforcalc.errors import CalcError
from pyforcalc.wire.cells import FLOAT, MAX_EXACT_INT, to_bits
from pyforcalc.wire.grid import Grid, grid_from_cells

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import FrameType
    from typing import Any

_REDUCTIONS = {"all", "any", "argmax", "argmin", "cumprod", "cumsum", "max", "mean", "min", "prod", "std", "sum", "var"}
_REARRANGEMENTS = {"T", "flatten", "ravel", "reshape", "squeeze", "transpose"}
_NUMBERS = (int, float)
# Loaded by the first argument that is one cell of text. Looking for it is far quicker than importing it again.
_LABEL_MODULE = "pyforcalc.convert.pandas_labels"


def _binary(operation: Callable[[Any, Any], Any], reflected: bool = False) -> Callable[[CalcRange, Any], Any]:
    def method(self: CalcRange, other: Any) -> Any:
        if type(other) in _NUMBERS and self._is_cell and (rows := self._rows):
            return operation(other, rows[0][0]) if reflected else operation(rows[0][0], other)
        if isinstance(other, CalcRange) and other._is_cell:
            other = other.value
        mine = self.value if self._is_cell else self
        left, right = (other, mine) if reflected else (mine, other)
        if self._is_cell and not isinstance(other, CalcRange):
            return operation(left, right)
        from pyforcalc.convert.range_math import apply

        return apply(operation, [left, right])

    return method


def _both_ways(operation: Callable[[Any, Any], Any]) -> tuple[Callable[[CalcRange, Any], Any], ...]:
    return _binary(operation), _binary(operation, reflected=True)


def _unary(operation: Callable[[Any], Any]) -> Callable[[CalcRange], Any]:
    def method(self: CalcRange) -> Any:
        if self._is_cell:
            return operation(self.value)
        from pyforcalc.convert.range_math import apply

        return apply(operation, [self])

    return method


class CalcRange(RangeBase):
    """A two-dimensional range of cells. With one cell, it also acts as that cell's value."""

    ndim = 2
    address: str | None = None
    # Makes pandas leave `frame * cell` to the reflected operators here.
    __pandas_priority__ = 5000

    # The lists that the code can reach and change, and a copy of them as `_grid` has them.
    _rows: list[list[Any]] | None = None
    _rows_in_grid: list[list[Any]] | None = None

    @property
    def values(self) -> list[list[Any]]:
        if self._rows is None:
            self._rows = rows_of(self._as_grid(), self._null_date)
            self._rows_in_grid = [row[:] for row in self._rows]
        return self._rows

    @property
    def value(self) -> Any:
        if not self._is_cell:
            raise TypeError(f"a range of {self.nrows} x {self.ncols} cells has no single value")
        return (self._rows or self.values)[0][0]

    @property
    def shape(self) -> tuple[int, int]:
        if self._rows:
            return len(self._rows), len(self._rows[0])
        grid = self._as_grid()
        return grid.rows, grid.columns

    @property
    def nrows(self) -> int:
        return self.shape[0]

    @property
    def ncols(self) -> int:
        return self.shape[1]

    @property
    def size(self) -> int:
        return self.nrows * self.ncols

    def tolist(self) -> list[list[Any]]:
        return [row[:] for row in self.values]

    def to_numpy(self, dtype: Any = None) -> Any:
        """A new float64 array with NaN for blanks and errors, or an object array if there is any text."""
        from pyforcalc.convert.to_numpy import to_array

        return to_array(self._as_grid(), self._null_date, dtype)

    def to_pandas(
        self,
        header_row: int | None = 0,
        index_col: Any = None,
        parse_strings: bool = False,
        date_cols: Any = False,
        date_origin: Any = None,
    ) -> Any:
        """A new DataFrame. `date_origin` is the day that serial 0 stands for; by default, the workbook's."""
        from pyforcalc.convert.to_pandas import to_frame

        return to_frame(self._as_grid(), self._null_date, header_row, index_col, parse_strings, date_cols, date_origin)

    def _as_grid(self) -> Grid:
        """The cells as they are now, with any change that the code made to the rows."""
        if self._rows is not None and (self._grid is None or not _hold_the_same(self._rows, self._rows_in_grid or [])):
            from pyforcalc.convert.from_lists import grid_of_sequence

            self._grid = grid_of_sequence(self._rows, self._null_date, MAX_EXACT_INT)
            self._rows_in_grid = [row[:] for row in self._rows]
        return self._grid or grid_from_cells(2, 0, 0, [])

    def _view(self) -> Any:
        """Like `to_numpy`, but numbers are not copied, and are read-only."""
        from pyforcalc.convert.to_numpy import to_view

        return to_view(self._as_grid(), self._null_date)

    def _with_rows(self, rows: list[list[Any]]) -> CalcRange:
        """A new range in the same workbook."""
        made = CalcRange()
        made._rows = rows
        made._null_date = self._null_date
        return made

    def __deepcopy__(self, memo: object) -> CalcRange:
        """Grids and cell values never change, so only the rows are copied."""
        made = CalcRange()
        vars(made).update(vars(self))
        if self._rows is not None:
            made._rows = self.tolist()
        return made

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator[Any]:
        if "pandas" in sys.modules and _is_pandas_isin(sys._getframe().f_back):
            return (cell for row in self.values for cell in row)
        return iter(self.values)

    def __contains__(self, item: Any) -> bool:
        item = plain(item)
        if self._is_cell and isinstance(self.value, str) and isinstance(item, str):
            return item in self.value
        return item in self.values if isinstance(item, list) else any(item in row for row in self.values)

    def __getitem__(self, key: Any) -> Any:
        key = tuple(map(plain, key)) if type(key) is tuple else plain(key)
        if _is_position(key) or type(key) is slice:
            return self.values[key]
        if type(key) is tuple and len(key) == 2 and _is_position(key[0]) and _is_position(key[1]):
            return self.values[key[0]][key[1]]
        if isinstance(key, str):
            raise TypeError(f"a range is indexed by position; for a column by name, use .to_pandas()[{key!r}]")
        from pyforcalc.convert.range_math import select

        return select(self, key)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return self._view() if copy is False and dtype is None else self.to_numpy(dtype)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        from pyforcalc.convert.range_math import apply_ufunc

        return apply_ufunc(ufunc, method, inputs, options)

    def __array_function__(self, function: Any, types: Any, args: Any, options: Any) -> Any:
        from pyforcalc.convert.range_math import apply_function

        return apply_function(function, types, args, options)

    def astype(self, dtype: Any) -> Any:
        return self.to_numpy(dtype)

    def __getattr__(self, name: str) -> Any:
        if name in _REDUCTIONS:
            return getattr(self._view(), name)
        if name in _REARRANGEMENTS:
            return getattr(self.to_numpy(), name)
        if not name.startswith("_") and self._is_cell and hasattr(self.value, name):
            return getattr(self.value, name)
        raise AttributeError(f"'CalcRange' object has no attribute {name!r}")

    def __repr__(self) -> str:
        return repr(self.value) if self._is_cell else f"CalcRange({self.values!r})"

    def __str__(self) -> str:
        return str(self.value if self._is_cell else self.values)

    def __format__(self, specification: str) -> str:
        return format(self.value, specification) if specification else str(self)

    def __bool__(self) -> bool:
        if isinstance(self.value, CalcError):
            raise TypeError(f"the cell holds {self.value}, which is neither true nor false")
        return bool(self.value)

    def __hash__(self) -> int:
        return hash(self.value)

    def __int__(self) -> int:
        return int(self.value)

    def __float__(self) -> float:
        return float(self.value)

    def __complex__(self) -> complex:
        return complex(self.value)

    def __index__(self) -> int:
        return int(operator.index(self.value))

    def __trunc__(self) -> Any:
        return self.value.__trunc__()

    def __round__(self, digits: Any = None) -> Any:
        if self._is_cell:
            return round(self.value, digits)
        from pyforcalc.convert.range_math import rounded

        return rounded(self, digits or 0)

    def __matmul__(self, other: Any) -> Any:
        return self._view() @ other

    def __rmatmul__(self, other: Any) -> Any:
        return other @ self._view()

    __add__, __radd__ = _both_ways(operator.add)
    __sub__, __rsub__ = _both_ways(operator.sub)
    __mul__, __rmul__ = _both_ways(operator.mul)
    __truediv__, __rtruediv__ = _both_ways(operator.truediv)
    __floordiv__, __rfloordiv__ = _both_ways(operator.floordiv)
    __mod__, __rmod__ = _both_ways(operator.mod)
    __divmod__, __rdivmod__ = _both_ways(divmod)
    __pow__, __rpow__ = _both_ways(operator.pow)
    __and__, __rand__ = _both_ways(operator.and_)
    __or__, __ror__ = _both_ways(operator.or_)
    __xor__, __rxor__ = _both_ways(operator.xor)
    __lshift__, __rlshift__ = _both_ways(operator.lshift)
    __rshift__, __rrshift__ = _both_ways(operator.rshift)
    __eq__ = _binary(operator.eq)
    __ne__ = _binary(operator.ne)
    __lt__ = _binary(operator.lt)
    __le__ = _binary(operator.le)
    __gt__ = _binary(operator.gt)
    __ge__ = _binary(operator.ge)
    __neg__ = _unary(operator.neg)
    __pos__ = _unary(operator.pos)
    __abs__ = _unary(operator.abs)
    __invert__ = _unary(operator.invert)


def _one_cell() -> CalcRange:
    made = CalcRange()
    made._is_cell = True
    # pandas takes whatever has an `__iter__` attribute for a list, and would pair one cell with one row or column.
    # An instance attribute hides the method from that test, while `iter` still finds it on the class.
    made.__iter__ = None  # type: ignore[assignment, method-assign]
    return made


def range_of_grid(grid: Grid, address: str, null_date: int) -> CalcRange:
    made = _one_cell() if grid.rows == 1 == grid.columns else CalcRange()
    if made._is_cell and grid.strings and _LABEL_MODULE not in sys.modules:
        from pyforcalc.convert.pandas_labels import accept_cells_as_labels

        accept_cells_as_labels()
    made._grid = grid
    made._null_date = null_date
    made.address = address or None
    return made


def range_of_number(number: float, null_date: int) -> CalcRange:
    if not number and to_bits(number):  # An int can't hold the sign of -0, which an array shows.
        return range_of_grid(grid_from_cells(2, 1, 1, [(FLOAT, number)]), "", null_date)
    made = _one_cell()
    made._null_date = null_date
    made._rows = [[plain_number(number)]]
    return made


def _hold_the_same(rows: list[list[Any]], others: list[list[Any]]) -> bool:
    """By identity, because == misses a 1 that became True."""
    from itertools import chain

    try:
        if list(map(len, rows)) != list(map(len, others)):
            return False
    except TypeError:  # The code put one value in place of a row.
        return False
    return all(map(operator.is_, chain.from_iterable(rows), chain.from_iterable(others)))


def _is_pandas_isin(caller: FrameType | None) -> bool:
    """`isin` compares each value with the items that it iterates over. Given rows, it silently matches nothing."""
    if caller is None or caller.f_code.co_name != "isin":
        return False
    return str(caller.f_globals.get("__name__")).startswith("pandas.")


def _is_position(key: object) -> bool:
    return type(key) is int or (hasattr(key, "__index__") and not hasattr(key, "__len__"))
