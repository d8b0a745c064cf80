"""How an object passes from one cell to the next: as it is, as a copy, or by handing over the only one."""

from __future__ import annotations

import enum
import gc
import io
import sys
import types
import weakref
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

from pyforcalc.convert.recognize import is_a, is_resource
from pyforcalc.errors import CalcError
from pyforcalc.run import script
from pyforcalc.run.notebook.definitions import is_definition

_CONSTANT_TYPES = frozenset(
    (type(None), type(...), type(NotImplemented), bool, int, float, complex, str, bytes, range, object, CalcError)
)
_CONSTANT_MODULES = ("datetime", "zoneinfo", "fractions", "pathlib", "uuid", "typing", "pytz", "dateutil.tz", "sympy")
_CONSTANT_CLASSES = {
    "decimal": ("Decimal",),
    "re": ("Pattern", "Match"),
    "numpy": ("number", "bool_", "character", "datetime64", "dtype", "ufunc"),
    "pandas": ("Timestamp", "Timedelta", "Period", "Interval"),
    "pandas._libs.missing": ("NAType",),
    "pandas._libs.tslibs": ("NaTType", "BaseOffset"),
    "pandas.api.extensions": ("ExtensionDtype",),
}
# They can't be pickled, and have no state of their own to change.
_FIXED_TYPES = (
    *(type, enum.Enum, property, staticmethod, classmethod, weakref.ref, memoryview),
    *(types.FunctionType, types.CodeType, types.CellType, types.MappingProxyType, types.TracebackType),
    *(types.MemberDescriptorType, types.GetSetDescriptorType, types.MethodDescriptorType, types.WrapperDescriptorType),
)
# Whatever these hold is data, and never a connection.
_DATA_PACKAGES = frozenset(
    {"__main__", "builtins", "collections", "types", "functools", "itertools", "random", "array", "queue", "pyforcalc"}
    | {"numpy", "pandas", "scipy", "sklearn", "statsmodels", "polars", "pyarrow", "matplotlib", "seaborn"}
)
MOST_OBJECTS_IN_A_CLIENT = 2_000


def _is_constant(kind: type) -> bool:
    """Whether its instances are alike for every cell, and hold nothing of the user's."""
    module = f"{kind.__module__}."
    if kind in _CONSTANT_TYPES or issubclass(kind, types.ModuleType):
        return True
    if module.startswith(tuple(f"{name}." for name in _CONSTANT_MODULES)):
        return not hasattr(kind, "__setitem__")
    classes = [getattr(sys.modules.get(home), name, ()) for home, names in _CONSTANT_CLASSES.items() for name in names]
    return module != "__main__." and issubclass(kind, tuple(classes))


_remembered = lru_cache(maxsize=1024)(_is_constant)
is_constant: Callable[[type], bool] = _remembered
# The cache would keep a cell's classes alive, with all that they hold.
forget_classes = _remembered.cache_clear


def are_constant(values: Iterable[object]) -> bool:
    return all(map(is_constant, set(map(type, values))))


def is_shared(value: Any) -> bool:
    """Whether all cells get this very object: code, a connection or client, or what a library has only one of."""
    kind = type(value)
    if issubclass(kind, _FIXED_TYPES) or is_cache(value) or is_a(value, "functools", "cached_property"):
        return True
    if kind is types.BuiltinFunctionType:
        return value.__self__ is None or isinstance(value.__self__, types.ModuleType)
    if kind.__module__ == "__main__":
        return hasattr(kind, "__del__")
    if id(value) in _objects_of(kind.__module__) or is_a(value, "numpy", "memmap"):
        return True
    if _package_of(kind) == "patsy" and not hasattr(kind, "__array__"):
        return True
    if isinstance(value, io.IOBase):
        return _is_closed(value) or value is sys.stdout or value is sys.stderr
    if is_iterator(value):
        # A database's cursor belongs to its connection.
        return hasattr(kind, "execute")
    if is_resource(kind):
        return True
    return _package_of(kind) not in _DATA_PACKAGES and any(
        is_resource(type(part)) and not is_iterator(part) for part in islice(parts_of(value), MOST_OBJECTS_IN_A_CLIENT)
    )


def is_unique(value: object) -> bool:
    """Whether a copy would be unfaithful, even if one could be made."""
    if is_iterator(value):
        # Python's own iterators over containers copy well, and so do the user's classes.
        return type(value).__module__ not in ("builtins", "__main__") and not isinstance(value, io.StringIO)
    return is_a(value, "matplotlib.artist", "Artist")


def is_iterator(value: object) -> bool:
    return hasattr(type(value), "__next__")


def is_cache(value: object) -> bool:
    return type(value) is type(is_constant)


def has_identity(value: object) -> bool:
    """Whether a change through one name would show through another."""
    kind = type(value)
    if kind in (tuple, frozenset, slice) or is_constant(kind):
        return False
    return _package_of(kind) not in ("pyarrow", "pickle") and not is_a(value, "pandas", "Index")


def parts_of(root: object) -> Iterator[Any]:
    """The object and all that it holds, nearest first, but no constants, and nothing in modules or their classes."""
    seen = {id(root), id(script.current.namespace)}
    pending = [root]
    for value in pending:
        yield value
        if issubclass(type(value), type) and not is_definition(value):
            continue
        parts = gc.get_referents(value)
        if issubclass(type(value), getattr(sys.modules.get("numpy"), "ndarray", ())):
            parts += [value.base, *(value.flat if value.dtype == object else ())]  # type: ignore[attr-defined]
        for part in parts:
            if id(part) not in seen and not is_constant(type(part)) and not (type(part) is dict and "__spec__" in part):
                seen.add(id(part))
                pending.append(part)


def _package_of(kind: type) -> str:
    return str(kind.__module__).partition(".")[0]


def _objects_of(module: str) -> dict[int, object]:
    members = getattr(sys.modules.get(module), "__dict__", {})
    return _objects_by_id(module, len(members))


@lru_cache(maxsize=256)
def _objects_by_id(module: str, size: int) -> dict[int, object]:
    """`size` is only there to renew the answer when the module has grown."""
    return {id(value): value for value in getattr(sys.modules.get(module), "__dict__", {}).values()}


def _is_closed(file: io.IOBase) -> bool:
    try:
        return file.closed
    except ValueError:
        return True
