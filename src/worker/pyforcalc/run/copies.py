"""Copies of held values, so that one cell's changes reach no other."""

from __future__ import annotations

import copy
import sys
from collections import deque
from types import BuiltinFunctionType, FunctionType, ModuleType, SimpleNamespace

from pyforcalc.convert.calc_range import CalcRange
from pyforcalc.convert.recognize import is_a, is_resource
from pyforcalc.errors import CalcError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

_UNCHANGING = frozenset(
    (type(None), bool, int, float, complex, str, bytes, range, frozenset, object, type, CalcError)
) | {FunctionType, BuiltinFunctionType, ModuleType}
_UNCHANGING_MODULES = ("datetime", "decimal", "fractions")
# A copy of one of these would be a second owner of a file, a connection or a position in a stream.
_SHARED_CLASSES = {
    # Copies would give every cell the same numbers.
    "random": ("Random",),
    "numpy.random": ("Generator", "RandomState", "BitGenerator"),
    "numpy": ("memmap",),
    "matplotlib.artist": ("Artist",),
}


def private_copy(value: object) -> object:
    return value.__deepcopy__(None) if type(value) is CalcRange else Copier().copy(value)


class Copier:
    """A deep copy that shares what can't or shouldn't be copied. What was one object stays one across its copies."""

    def __init__(self) -> None:
        self._copies: dict[int, Any] = {}
        # An id is unique only while its object lives.
        self._originals: list[object] = []

    def copy(self, value: Any) -> Any:
        if _is_unchanging(type(value)):
            return value
        if id(value) not in self._copies:
            self._originals.append(value)
            is_plain = type(value) is list or type(value) is dict
            self._copies[id(value)] = self._copy_items(value, value.copy()) if is_plain else self._make_copy(value)
        return self._copies[id(value)]

    def _make_copy(self, value: Any) -> Any:
        if any(is_a(value, module, *names) for module, names in _SHARED_CLASSES.items()):
            return value
        if is_a(value, "numpy", "ndarray"):
            return self._copy_array(value)
        if is_a(value, "pandas", "DataFrame", "Series"):
            return self._copy_pandas(value)
        if is_resource(type(value), other_signs=("__next__", "__anext__")):
            return value
        if isinstance(value, tuple):
            return self._copy_tuple(value)
        if isinstance(value, (list, dict, set, deque, SimpleNamespace)) or hasattr(type(value), "__dataclass_fields__"):
            return self._copy_container(value)
        return self._copy_whole(value)

    def _copy_tuple(self, value: tuple[Any, ...]) -> Any:
        if _are_unchanging(value):
            return value
        items = [self.copy(item) for item in value]
        if all(map(lambda new, old: new is old, items, value)):
            return value
        is_plain = type(value) is tuple or hasattr(value, "_fields")
        return tuple.__new__(type(value), items) if is_plain else self._copy_whole(value)

    def _copy_container(self, value: Any) -> Any:
        """Member by member, so that a connection inside doesn't keep the rest from being copied."""
        try:
            made = copy.copy(value)
        except MemoryError:
            raise
        except Exception:
            return self._copy_whole(value)
        if made is value:
            return value
        self._copy_items(value, made)
        for name in {*getattr(value, "__dict__", ()), *getattr(type(value), "__dataclass_fields__", ())}:
            member = getattr(value, name, None)
            if (member_copy := self.copy(member)) is not member:
                object.__setattr__(made, name, member_copy)
        return made

    def _copy_items(self, value: Any, made: Any) -> Any:
        self._copies[id(value)] = made
        if isinstance(value, (list, deque)) and not _are_unchanging(value):
            self._replace_items(made, enumerate(value))
        elif isinstance(value, dict) and not _are_unchanging(value.values()):
            self._replace_items(made, value.items())
        return made

    def _replace_items(self, made: Any, items: Iterable[tuple[Any, Any]]) -> None:
        for key, item in items:
            if (item_copy := self.copy(item)) is not item:
                made[key] = item_copy

    def _copy_array(self, value: Any) -> Any:
        if value.dtype != object:
            return self._copy_whole(value)
        made = self._copies[id(value)] = value.copy("K")
        self._copy_cells(made)
        return made

    def _copy_cells(self, array: Any) -> None:
        numpy = sys.modules["numpy"]
        cells = numpy.asarray(array)
        if not _are_unchanging(cells.flat):
            self._replace_items(cells, numpy.ndenumerate(cells))

    def _copy_pandas(self, value: Any) -> Any:
        """pandas' own deep copy shares the labels, and the lists and dicts in cells."""
        made = self._copies[id(value)] = value.copy(deep=True)
        made.index = value.index.copy(deep=True)
        made.attrs = self.copy(value.attrs)
        if made.ndim == 2:
            made.columns = value.columns.copy(deep=True)
        for position, dtype in enumerate(made.dtypes if made.ndim == 2 else [made.dtype]):
            if dtype == "object":
                cells = (made.iloc[:, position] if made.ndim == 2 else made).to_numpy()
                # A view of the new frame's own cells, which pandas may have marked read-only.
                cells.flags.writeable = True
                self._copy_cells(cells)
        return made

    def _copy_whole(self, value: Any) -> Any:
        """All or nothing: half a copy of an unknown object, such as a client without its socket, would misbehave."""
        known = len(self._copies)
        try:
            return copy.deepcopy(value, self._copies)
        except MemoryError:
            raise
        except Exception:
            while len(self._copies) > known:
                self._copies.popitem()
            return value


def _is_unchanging(kind: type) -> bool:
    return kind in _UNCHANGING or kind.__module__ in _UNCHANGING_MODULES


def _are_unchanging(values: Iterable[object]) -> bool:
    return all(map(_is_unchanging, set(map(type, values))))
