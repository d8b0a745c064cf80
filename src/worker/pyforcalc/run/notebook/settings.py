"""The global settings of libraries. What a Python cell sets holds for the later cells, and for nothing else."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from pyforcalc.run.excel import hooks
from pyforcalc.run.notebook.imports import when_imported

SETTINGS = "<settings>"

_DECIMAL_FIELDS = ("prec", "rounding", "Emin", "Emax", "capitals", "clamp")
# matplotlib sets these by itself when it first draws.
_BACKEND_KEYS = ("backend", "backend_fallback", "interactive")


class Library(NamedTuple):
    read: Callable[[], dict[Any, Any]]
    write: Callable[[Any, Any], object]


Changes = dict[Library, dict[Any, Any]]

EXCEL_HOOKS = Library(hooks.chosen.copy, hooks.chosen.__setitem__)

_libraries = [EXCEL_HOOKS]
_running: list[Overrides] = []


class Overrides:
    """Around one run of a cell, which starts with the `changes` of earlier cells."""

    def __init__(self, changes: Changes) -> None:
        self._changes = changes
        self._outer: Changes = {}

    def __enter__(self) -> Overrides:
        for library in _libraries:
            self.take_over(library)
        _running.append(self)
        return self

    def take_over(self, library: Library) -> None:
        self._outer[library] = library.read()
        _write(library, self._changes.get(library, {}))

    def outcome(self) -> Changes | None:
        """The changes for later cells, if this one has made any."""
        changes = {}
        for library, outer in self._outer.items():
            given = self._changes.get(library, {})
            if own := _differences(library, {**outer, **given}):
                changes[library] = {**given, **own}
        return {**self._changes, **changes} if changes else None

    def __exit__(self, *error: object) -> None:
        _running.remove(self)
        for library, outer in self._outer.items():
            _write(library, {key: outer[key] for key in _differences(library, outer)})


def _differences(library: Library, earlier: dict[Any, Any]) -> dict[Any, Any]:
    """A value may be an array, which has no plain `==`."""
    return {
        key: value
        for key, value in library.read().items()
        if (old := earlier.get(key, value)) is not value and repr(old) != repr(value)
    }


def _write(library: Library, values: dict[Any, Any]) -> None:
    for key, value in values.items():
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            library.write(key, value)


def _of_pandas(pandas: Any) -> Library:
    def flat(options: dict[str, Any], prefix: str) -> dict[str, Any]:
        found = {}
        for key, value in options.items():
            found.update(flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value})
        return found

    return Library(lambda: flat(pandas.options.d, ""), pandas.set_option)


def _of_matplotlib(matplotlib: Any) -> Library:
    def read() -> dict[str, Any]:
        return {key: value for key, value in dict.items(matplotlib.rcParams) if key not in _BACKEND_KEYS}

    return Library(read, partial(dict.__setitem__, matplotlib.rcParams))


def _of_numpy(numpy: Any) -> Library:
    def write(key: str, options: dict[str, Any]) -> None:
        if key == "errors":
            numpy.seterr(**options)
        else:
            numpy.set_printoptions(**options)

    return Library(lambda: {"errors": numpy.geterr(), "printing": numpy.get_printoptions()}, write)


def _of_decimal(decimal: Any) -> Library:
    def read() -> dict[str, Any]:
        context = decimal.getcontext()
        return {"traps": dict(context.traps), **{field: getattr(context, field) for field in _DECIMAL_FIELDS}}

    return Library(read, lambda field, value: setattr(decimal.getcontext(), field, value))


def _watch(describe: Callable[[Any], Library], module: Any) -> None:
    try:
        library = describe(module)
        library.read()
    except AttributeError:
        return  # A version that keeps its settings elsewhere must still load.
    _libraries.append(library)
    for overrides in _running:
        overrides.take_over(library)


when_imported("pandas", partial(_watch, _of_pandas))
when_imported("matplotlib", partial(_watch, _of_matplotlib))
when_imported("numpy", partial(_watch, _of_numpy))
when_imported("decimal", partial(_watch, _of_decimal))
